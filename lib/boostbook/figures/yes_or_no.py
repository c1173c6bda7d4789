"""The figures of chapter 6: scores and probabilities, softmax, thresholds and calibration."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from scipy import stats
from sklearn.metrics import log_loss

from boostbook.arrays import Floats, Ints
from boostbook.datasets.events import MASTS, TOWN
from boostbook.explorer import INK, PAPER, Choice, Explorer, Slider, dots, drag_handle, label_curves
from boostbook.figures.baseline import changed
from boostbook.figures.palette import BASELINE, LINEAR, PERCENTILE
from boostbook.figures.ranges import span
from boostbook.figures.split_plot import split_plot
from boostbook.figures.town import EDGES, LINE, PLACES, as_map, draw_calls, tint
from boostbook.losses.links import log_odds
from boostbook.page import say
from boostbook.studies.mailing import Mailing, calibration, corrected
from boostbook.studies.paired import in_words, paired_differences
from boostbook.studies.problems import Split
from boostbook.words import signed, written

TREE_COUNTS = [0, 1, 2, 3, 5, 8, 12, 20, 50, 100, 300]
CLASS_COLORS, CLASS_MARKERS, CLASS_NAMES = [BASELINE, PERCENTILE, LINEAR], "os^", "ABC"
THRESHOLDS = [step / 40 for step in range(25)]
WEIGHTS = [1, 3, 9, 27]


def chances_after(model: Any, X: Any, y: Ints, rows: Any, counts: list[int]) -> dict[int, Floats]:
    """Each class's probability for `rows`, from a copy of the model after each count of rounds."""
    fitted = changed(model, n_estimators=max(counts)).fit(X, y)
    staged = enumerate(fitted.staged_predict_proba(rows), start=1)
    start = np.tile(np.bincount(y) / len(y), (len(rows), 1))
    return {0: start} | {count: p for count, p in staged if count in counts}


def draw_street(ax: Axes, p: Floats, true: Floats, reach: int) -> None:
    """Two plots in one panel: the score, from −reach to reach, above the probability."""
    upper = 1.45  # the height at which the score's plot begins; each plot is 1 high

    def as_score(chance: Floats) -> Floats:
        return upper + 0.5 + log_odds(chance) / (2 * reach)

    for name, bottom, height in (("score", upper, as_score), ("probability", 0, np.asarray)):
        ax.axhline(bottom + 0.5, color=INK, linewidth=0.8, alpha=0.5)
        ax.plot(LINE, height(true), "--", color=INK, linewidth=1, label="truth")
        ax.plot(LINE, height(p), color=BASELINE, label="booster")
        ax.text(TOWN / 2, bottom + 1.07, name, ha="center", weight="bold")
    ticks = [bottom + up for bottom in (0, upper) for up in (0, 0.5, 1)]
    ax.set_yticks(ticks, ["0", "0.5", "1", f"−{reach}", "0", f"{reach}"])
    ax.set(xlim=EDGES, ylim=(-0.05, upper + 1.25), xlabel="east (km)")


def score_by_score(model: Any, X: Floats, y: Ints, truth: Callable[[Floats], Floats]) -> Explorer:
    """The score and the probability along one street, beside the boundary on the whole map."""
    counts = sorted({*TREE_COUNTS, model.n_estimators})
    staged = chances_after(model, X, y, np.vstack([PLACES, X]), counts)
    true = as_map(truth(PLACES))

    def draw(along: Axes, town: Axes, trees: int, street: float) -> str:
        p, fitted = np.split(staged[trees][:, 1], [len(PLACES)])
        row = abs(LINE - street).argmin()
        reach = 5 * int(np.ceil(abs(log_odds(np.append(p, true))).max() / 5))
        draw_street(along, as_map(p)[row], true[row], reach)

        tint(town, 0.7 * p)
        draw_calls(town, X, y)
        if p.min() < 0.5 < p.max():
            town.contour(LINE, LINE, as_map(p), [0.5], colors=INK, linewidths=1.5)
        town.plot(*MASTS[:2].T, "*", color=INK, markersize=13, markeredgecolor=PAPER)
        town.axhline(street, color=INK, linewidth=1, linestyle=":")
        drag_handle(town, "street", TOWN - 0.7, street, along="y")
        on_new_calls = -np.mean(true.ravel() * np.log(p) + (1 - true.ravel()) * np.log(1 - p))
        return f"Log loss: {log_loss(y, fitted):.2f} in training, {on_new_calls:.2f} on new calls."

    return Explorer(
        draw,
        Slider("trees", counts, start=model.n_estimators, play=True),
        Slider("street", [1.0, 2.0, 3.0, 4.0, 5.0, 6.5, 8.0, 9.0], start=3.0),
        alt="Along one street, the booster's score and its probability rise near a mast. On the "
        "map, a boundary of straight pieces surrounds the places where calls tend to connect.",
        panels=2,
        height=225,
    )


def share_it_out(model: Any, X: Floats, y: Ints, truth: Callable[[Floats], Floats]) -> Explorer:
    """The likeliest of three classes on the map, and all three probabilities at one place."""
    counts, north = sorted({0, 1, 2, 5, 10, 100, model.n_estimators}), 5.5
    staged = chances_after(model, X, y, PLACES, counts)
    colors = np.array([to_rgb(color) for color in CLASS_COLORS])

    def draw(town: Axes, bars: Axes, rounds: int, east: float) -> str:
        p = staged[rounds]
        tint(town, 0.85 * (p.max(axis=1) - 1 / 3), colors[p.argmax(axis=1)])
        for mast, (color, marker) in enumerate(zip(CLASS_COLORS, CLASS_MARKERS, strict=True)):
            style: dict[str, Any] = {"color": color, "markersize": 3, "label": CLASS_NAMES[mast]}
            town.plot(*X[y == mast].T, marker, **style)
            x, height = MASTS[mast]
            town.text(x, height, CLASS_NAMES[mast], ha="center", va="center", weight="bold")
        drag_handle(town, "east", east, north)

        place = np.array([[east, north]])
        here = p[abs(PLACES - place).sum(axis=1).argmin()]
        bars.bar(range(3), here, color=CLASS_COLORS, alpha=0.8)
        across = (np.arange(3)[:, None] + [-0.4, 0.4, np.nan]).ravel()
        bars.plot(across, truth(place).repeat(3), "--", color=INK, linewidth=1.3, label="truth")
        bars.set_xticks(range(3), list(CLASS_NAMES))
        bars.set(xlabel="mast", ylabel="probability at the ring", ylim=(0, 1.03))
        scores = np.log(here) - np.log(here).mean()
        listed = ", ".join(map(signed, scores))
        return f"Centred scores: {listed}. Trees: {3 * rounds}."

    return Explorer(
        draw,
        Slider("rounds", counts, start=model.n_estimators, play=True),
        Slider("east", [float(km) for km in range(1, 10)], start=3.0),
        alt="Three masts share the map, whose colour fades where their regions meet. Three bars "
        "show each mast's probability at one place, and always add up to 1.",
        panels=2,
        height=205,
    )


def weighted_chances(model: Any, split: Split) -> dict[int, dict[int, Floats]]:
    """The test rows' probabilities of a yes, by the weight on the yeses and the number of trees."""
    counts, found = sorted({5, 20, 150, 400, model.n_estimators}), {}
    for weight in WEIGHTS:
        weighted = changed(model, class_weight={1: weight})
        staged = chances_after(weighted, split.X_train, split.y_train, split.X_test, counts)
        found[weight] = {count: staged[count][:, 1] for count in counts}
    return found


def choose_a_threshold(
    chances: dict[int, dict[int, Floats]], y: Ints, trees: int, mailing: Mailing
) -> Explorer:
    """Where buyers and others lie along the probability, beside the profit of each threshold."""
    edges, stops = np.linspace(0, 1, 41), [*THRESHOLDS, 0.7, 0.8, 0.9]

    @cache
    def profits(weight: int) -> list[float]:
        return [mailing.profit(y, chances[weight][trees] > edge) for edge in edges]

    top = 1.3 * max(1.0, *(max(profits(weight)) for weight in chances))
    bottom = min(-0.3 * top, *(min(profits(weight)) for weight in chances))

    def draw(spread: Axes, money: Axes, threshold: float, weight: int) -> str:
        p = chances[weight][trees]
        others, buyers = (np.histogram(p[y == k], edges)[0] / np.sum(y == k) for k in (0, 1))
        spread.step(edges, [0, *(100 * others)], color=INK, linewidth=1.2, label="others")
        spread.stairs(100 * buyers, edges, color=BASELINE, fill=True, alpha=0.6, label="buyers")
        tallest = max(50, 105 * others.max(), 105 * buyers.max())
        spread.set(xlabel="predicted probability", ylabel="share of each (%)", ylim=(0, tallest))

        chosen = p > threshold
        profit = mailing.profit(y, chosen)
        money.axhline(0, color=INK, linewidth=0.8, alpha=0.5)
        money.plot(edges, profits(weight), color=BASELINE)
        money.set(xlabel="threshold", ylabel="profit per 1,000", ylim=span([bottom, top]))
        for ax, height in ((spread, 42), (money, profit)):
            ax.axvline(threshold, color=INK, linewidth=1, alpha=0.6)
            ax.set(xlim=(-0.03, 1))
            drag_handle(ax, "threshold", threshold, height)
        return (
            f"Letters: {chosen.sum():,}. They reach {y[chosen].sum()} of {y.sum()} buyers. "
            f"Profit: {written(profit * len(y) / 1000, 'z,.0f')}, "
            f"or {written(profit, 'z,.0f')} per 1,000 customers. "
            f"Accuracy: {np.mean(chosen == y):.1%}."
        )

    return Explorer(
        draw,
        Slider("threshold", stops, start=0.5),
        Choice("weight", [1, 9], start=1, title="weight on buyers"),
        alt="Buyers get somewhat higher probabilities than other customers, but almost nobody "
        "reaches one half. The profit peaks at a far lower threshold.",
        panels=2,
        height=190,
    )


def promises_kept(chances: dict[int, dict[int, Floats]], y: Ints, trees: int) -> Explorer:
    """A calibration curve on logarithmic axes, with an interval for each group's true share."""
    least, ticks = 0.05, [0.1, 1, 10, 100]

    def percent(share: Floats) -> Floats:
        return np.maximum(100 * share, 1.2 * least)

    def draw(ax: Axes, weight: int, trees: int, correct: str) -> str:
        p = corrected(chances[weight][trees], weight if correct == "yes" else 1)
        promised, observed, sizes = calibration(y, p, n_groups=6)
        yeses = observed * sizes
        low, high = stats.beta.ppf([[0.025], [0.975]], yeses + 0.5, sizes - yeses + 0.5)
        ends = [least, 100]
        (diagonal,) = ax.plot(ends, ends, "--", color=INK, linewidth=1, label="calibrated")
        sticks = np.column_stack([percent(low), percent(high), np.full(len(low), np.nan)]).ravel()
        ax.plot(percent(promised).repeat(3), sticks, color=BASELINE, linewidth=1)
        ax.plot(percent(promised), percent(observed), color=BASELINE, alpha=0.5)
        dots(ax, percent(promised), percent(observed), BASELINE, 7, label="a sixth of the rows")
        ax.set(xscale="log", yscale="log", xlim=(least, 100), ylim=(least, 100))
        ax.set(xlabel="promised (%)", ylabel="really bought (%)")
        ax.set_xticks(ticks, map(str, ticks))
        ax.set_yticks(ticks, map(str, ticks))
        ax.minorticks_off()
        label_curves(ax, diagonal, x=60)
        return (
            f"Buyers promised: {p.sum():,.0f}. Real buyers: {y.sum()}. "
            f"Log loss: {log_loss(y, p):.3f}."
        )

    return Explorer(
        draw,
        Slider("weight", list(chances), start=9, title="weight on buyers"),
        Slider("trees", list(chances[1]), start=trees),
        Choice("correct", ["no", "yes"], start="no", title="subtract log(weight)"),
        alt="With a weight on buyers, all six groups of customers lie to the right of the "
        "diagonal: far fewer really bought than the model promised.",
        height=270,
    )


def by_plan(results: pd.DataFrame) -> pd.DataFrame:
    """The trial's profits, with each way to choose the letters as a model of its own."""
    plain, weighted = (results[results["model"] == name] for name in ("baseline", "weighted"))
    plans = [
        plain.assign(model="baseline at 0.5", profit=plain["profit at 0.5"]),
        plain.assign(model="baseline at break-even", profit=plain["profit at break-even"]),
        weighted.assign(model="weighted at 0.5", profit=weighted["profit at 0.5"]),
    ]
    return pd.concat(plans)


def profit_plot(results: pd.DataFrame) -> Explorer:
    return split_plot(by_plan(results), "profit per 1,000", metric="profit")


def say_findings(results: pd.DataFrame) -> dict[str, Any]:
    """Say what the threshold and the weights changed. Returns each comparison by its metric."""
    rising: dict[str, Any] = {"percent": False, "higher_is_better": True}
    controls = {
        "baseline at break-even": "baseline at 0.5",
        "weighted at 0.5": "baseline at break-even",
    }
    profits = paired_differences(by_plan(results), controls, "profit", **rising)
    for row in profits.itertuples():
        say(f"Profit of the {row.model}, against the {row.against}: {in_words(row, '', 0)}.")
    findings = {"profit": profits}
    for metric in ("AUC", "log loss", "corrected log loss"):
        options, unit, digits = (rising, "", 3) if metric == "AUC" else ({}, "%", 1)
        findings[metric] = paired_differences(results, "baseline", metric, **options)
        for row in findings[metric].itertuples():
            say(f"Change in {metric}, {row.model} against baseline: {in_words(row, unit, digits)}.")
    return findings
