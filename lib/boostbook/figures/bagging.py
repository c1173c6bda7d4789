"""The figures of the bagging chapter, apart from the one that it shares with the front page."""

from functools import cache, partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.base import clone

from boostbook import BoostingRegressor
from boostbook.arrays import Floats, Ints
from boostbook.explorer import INK, Explorer, Slider, dots, label_curves
from boostbook.figures.outlier import HEIGHT, draw_toy
from boostbook.figures.palette import BAG_MEAN, BASELINE, PERCENTILE
from boostbook.studies.click_toy import CANDIDATES, OUTLIER, chance_to_miss, lone_click
from boostbook.studies.ranking import percentile_name
from boostbook.words import written

MEMBER_COUNTS = [*range(1, 13), 15, 20, 30, 50, 75]
OTHER_CLICK = 0.25  # about the click rate of a sample's leftmost row, if it is not the planted one


def fit_member(
    member: BoostingRegressor, X: Floats, y: Floats, number: int, max_samples: int
) -> tuple[Ints, Floats]:
    """The rows that the library's bag, seeded with 0, draws for one member, and its scores."""
    rng = np.random.default_rng([0, number])
    rows = (rng.random(max_samples) * len(y)).astype(int)
    return rows, clone(member).fit(X[rows], y[rows]).predict(CANDIDATES[:, None])


def member_by_member(
    X: Floats,
    y: Floats,
    member: BoostingRegressor,
    outlier: float | None = OUTLIER,
    n_estimators: int = 100,
    max_samples: int = 100,
    percentile: float = 20,
) -> Explorer:
    """The newest member's sample and fit, beside all the scores so far for the lone click."""
    fitted = cache(partial(fit_member, member, X, y))
    lone, planted = lone_click(X, y, outlier), outlier is not None
    nearest = abs(CANDIDATES - X[lone, 0]).argmin()
    click = "the planted click" if planted else "the outermost click"

    def draw(newest: Axes, vote: Axes, n_estimators: int, max_samples: int) -> str:
        members = [fitted(number, max_samples) for number in range(n_estimators)]
        rows, curve = members[-1]
        draw_toy(newest, X, y, np.unique(rows), planted)
        newest.plot(CANDIDATES, curve, color=PERCENTILE, linewidth=1.2, label="newest member")
        newest.set_title("The newest member")

        scores = np.array([curve[nearest] for _, curve in members])
        drew = np.array([lone in rows for rows, _ in members])
        place = 100 * (scores.argsort().argsort() + 0.5) / len(scores)
        cautious, mean = np.percentile(scores, percentile), scores.mean()
        width = 80 / len(scores)
        for group, color, label in ((~drew, PERCENTILE, "missed it"), (drew, INK, "drew it")):
            # Each member is a bar: one outline for all of them draws far faster than `bar`.
            x = (place[group, None] + width * np.array([-0.5, -0.5, 0.5, 0.5])).ravel()
            top = (scores[group, None] * np.array([0, 1, 1, 0])).ravel()
            vote.fill([0, *x], [0, *top], color=color, alpha=0.6, linewidth=0, label=label)
        corner = [percentile, percentile, 0], [0, cautious, cautious]
        vote.plot(*corner, color=PERCENTILE, label=percentile_name(percentile))
        vote.plot(percentile, cautious, "o", color=PERCENTILE, markeredgecolor=INK)
        (level,) = vote.plot([0, 100], [mean, mean], ":", color=BAG_MEAN, label="mean")
        vote.set(title=f"The vote on {click}", xlim=(0, 100), ylim=(0, 1.05), yticks=[0, 0.5, 1])
        ylabel = f"score at x = {written(CANDIDATES[nearest])}"
        vote.set(xlabel="members, lowest score first (%)", ylabel=ylabel)
        label_curves(vote, level, x=0)
        return (
            f"{drew.sum()} of {n_estimators} drew {click}. Mean score there: {mean:.2f}. "
            f"Percentile: {cautious:.2f}."
        )

    counts = [count for count in MEMBER_COUNTS if count < n_estimators]
    return Explorer(
        draw,
        Slider("n_estimators", counts, start=n_estimators, play=True),
        Slider("max_samples", [len(y), 2 * len(y)], start=max_samples),
        alt=f"One member's curve, and a bar for every member's score at {click}, lowest first. "
        "The bars of the members that drew it are marked, and so are the mean and the percentile.",
        panels=2,
        height=HEIGHT,
        slow=True,
    )


def breaking_point(
    sweep: pd.DataFrame, n_rows: int, gbdt_regret: float, percentile: float = 20
) -> Explorer:
    """The share of sceptical members against its formula, and the regret, by sample size.

    `sweep` is a study measured by `judge_percentiles`.
    """
    sizes = np.linspace(0, 1.05 * sweep["max_samples"].max(), 60)
    missed, ends = 100 * chance_to_miss(n_rows, sizes), (-0.02 * sizes[-1], sizes[-1])

    def draw(vote: Axes, cost: Axes, percentile: float) -> str:
        runs = sweep[sweep["percentile"] == percentile]
        means = runs.groupby("max_samples")[["sceptics", "regret"]].mean()
        limit = np.log(percentile / 100) // np.log(1 - 1 / n_rows) if percentile else np.inf
        vote.plot(sizes, missed, "--", color=INK, linewidth=1.2, label="chance to miss the click")
        expected = (1 - OTHER_CLICK) * missed
        vote.plot(sizes, expected, color=INK, linewidth=1.2, label="three quarters of it")
        (line,) = vote.plot(ends, [percentile] * 2, color=PERCENTILE, label="percentile")
        (single,) = cost.plot(ends, [gbdt_regret] * 2, color=BASELINE, label="one GBDT")
        for ax, column in ((vote, "sceptics"), (cost, "regret")):
            dots(ax, runs["max_samples"], runs[column], PERCENTILE, alpha=0.45, label="one table")
            ax.plot(means[column], "o", color=INK, markersize=5, label="mean of the tables")
            ax.axvspan(
                min(limit, ends[1]), ends[1], color=INK, alpha=0.1, lw=0, label="past the limit"
            )
            ax.set(xlim=ends, xlabel="rows for each member (max_samples)")
        vote.set(title="Who doubts the click", ylabel="sceptics (%)", ylim=(-4, 102))
        cost.set(title="What it costs", ylabel="regret", ylim=(-0.012, 0.33))
        label_curves(vote, line)
        label_curves(cost, single, x=0)
        return (
            f"The limit is {limit:,.0f} rows. The lowest mean regret is "
            f"{means['regret'].min():.3f}, with {means['regret'].idxmin():,} rows."
        )

    return Explorer(
        draw,
        Slider("percentile", sorted(set(sweep["percentile"])), start=percentile),
        alt="The share of sceptical members at each sample size, beside the curves that the "
        "formula gives. A second panel shows the percentile's regret, and that of one GBDT.",
        panels=2,
        height=HEIGHT,
    )
