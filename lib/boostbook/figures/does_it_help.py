"""The figures of the chapter that puts every trick on trial."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from boostbook.arrays import Floats
from boostbook.explorer import INK, Choice, Explorer, Slider, dots
from boostbook.figures.forest_plot import ERROR_LABEL, describe, draw_forest, typical_limits
from boostbook.figures.palette import BASELINE, DROPOUT, color_of
from boostbook.figures.ranges import span
from boostbook.figures.verdicts import contrast_names
from boostbook.studies import paired_differences
from boostbook.studies.false_alarms import N_TEST, N_TRAIN, twin_differences
from boostbook.studies.paired import verdict
from boostbook.words import VERDICTS, signed

Interval = Callable[[Floats, float], tuple[float, float]]  # from the differences and the overlap


def by_split(results: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each split's errors, and the other models' changes in percent of the baseline's mean."""
    errors = results.pivot(index="split", columns="model", values="error")
    errors = errors[results["model"].unique()]
    changes = errors.drop(columns="baseline").sub(errors["baseline"], axis=0)
    return errors, 100 * changes / errors["baseline"].mean()


def seed_picks_winner(results: pd.DataFrame) -> Explorer:
    """One split's test errors, beside the paired differences of all the splits up to it."""
    errors, changes = by_split(results)
    winners, rows, seeds = errors.idxmin(axis=1), range(errors.shape[1]), errors.index.tolist()
    reach, largest = changes.abs().max().max(), errors.max().max()
    nudges = np.linspace(-0.6, 0.6, changes.shape[1] + 2)[1:-1]

    def tally(last_seed: int) -> str:
        return ", ".join(f"{name} {(winners.loc[:last_seed] == name).sum()}" for name in errors)

    def draw(scores: Axes, paired: Axes, random_state: int) -> str:
        now, winner = errors.loc[random_state], winners[random_state]
        scores.barh(rows, now, height=0.6, color=[color_of(name) for name in errors])
        for row, (name, error) in enumerate(now.items()):
            words = f"{error:#.5g}" + (" wins" if name == winner else "")
            scores.text(error + 0.025 * largest, row, words, verticalalignment="center")
        scores.set_yticks(rows, list(errors))
        scores.set(title="This split", xlabel="test RMSE")
        scores.set(xlim=(0, 1.7 * largest), ylim=(len(rows) - 0.5, -0.5))
        paired.axhline(0, color=BASELINE, label="baseline")
        paired.axvline(random_state, color=INK, alpha=0.12, linewidth=9)
        for name, nudge in zip(changes, nudges, strict=True):
            so_far = changes.loc[:random_state, name]
            dots(paired, so_far.index + nudge, so_far, color_of(name), size=6, label=name)
        paired.set(title="All splits so far", xlabel="the split's seed", ylabel=ERROR_LABEL)
        paired.set(xlim=(seeds[0] - 1, seeds[-1] + 1), ylim=span(-reach, reach))
        return f"The winner here: {winner}. Wins so far: {tally(random_state)}."

    return Explorer(
        draw,
        Slider("random_state", seeds, start=seeds[0], play=True),
        alt=f"Bars of the models' test errors. On the first split the winner is "
        f"{winners[seeds[0]]}. Wins in all {len(seeds)} splits: {tally(seeds[-1])}.",
        panels=2,
    )


def adding_splits(results: pd.DataFrame, interval: Interval, trick: str) -> Explorer:
    """The plain and the corrected interval for one trick, as splits are added."""
    changes, overlap = by_split(results)[1], results["overlap"].mean()
    most = len(changes)
    limits = span(0, 1.3 * changes)

    def in_words(splits: int, model: str) -> str:
        seen = changes[model].to_numpy()[:splits]
        ends = {"Plain": interval(seen, 0), "Corrected": interval(seen, overlap)}
        return " ".join(
            f"{name}: {low:+.2f}% to {high:+.2f}%, which "
            + ("includes zero." if low <= 0 <= high else "excludes zero.")
            for name, (low, high) in ends.items()
        )

    def draw(ax: Axes, splits: int, model: str) -> str:
        seen, color = changes[model].to_numpy()[:splits], color_of(model)
        counts = np.arange(2, splits + 1)
        plain = np.array([interval(seen[:count], 0) for count in counts])
        corrected = np.array([interval(seen[:count], overlap) for count in counts])
        ax.axhline(0, color=INK, linewidth=1)
        ax.fill_between(counts, *plain.T, color=color, alpha=0.35, lw=0, label="plain interval")
        ax.plot(counts, corrected, "--", color=color, linewidth=1.5, label="corrected interval")
        dots(ax, np.arange(1, splits + 1), seen, alpha=0.6, label="one split")
        ax.set(xlabel="splits", ylabel=ERROR_LABEL, xlim=(0, most + 1), ylim=limits)
        return in_words(splits, model)

    steps = [count for count in (3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 50, 100) if count < most]
    return Explorer(
        draw,
        Slider("splits", steps, start=most, play=True),
        Choice("model", list(changes), start=trick),
        alt=f"Two intervals for {trick} as splits are added, up to {most}. {in_words(most, trick)}",
        height=260,
    )


def draw_intervals(ax: Axes, rows: pd.DataFrame, **style: Any) -> None:
    """An upright line from `low` to `high` at each row's index, all as one artist."""
    ends = rows[["low", "high"]].assign(pen_up=np.nan)
    ax.plot(rows.index.repeat(3), ends.to_numpy().ravel(), **style)


def false_alarms(interval: Interval, tables: int = 1000) -> Explorer:
    """Many studies of two equally good models, and how often each interval misses the truth."""
    counts, start, shown = [2, 3, 5, 10, 20, 30, 50, 100], 10, min(40, tables)
    differences = twin_differences(tables, counts[-1])
    overlaps = {"Plain": 0.0, "Corrected": N_TEST / N_TRAIN}

    @cache
    def studies(splits: int, kind: str) -> pd.DataFrame:
        ends = [interval(study[:splits], overlaps[kind]) for study in differences]
        found = pd.DataFrame(ends, index=range(1, tables + 1), columns=["low", "high"])
        return found.assign(alarm=(found["low"] > 0) | (found["high"] < 0))

    def in_words(splits: int) -> str:
        plain, corrected = (studies(splits, kind)["alarm"].mean() for kind in overlaps)
        return f"False alarms in {tables:,} tables: plain {plain:.0%}, corrected {corrected:.0%}."

    def draw(left: Axes, right: Axes, splits: int) -> str:
        for ax, kind in zip((left, right), overlaps, strict=True):
            first = studies(splits, kind).head(shown)
            ax.axhline(0, color=INK, linestyle="--", linewidth=1, label="truth")
            sound, false = first[~first["alarm"]], first[first["alarm"]]
            draw_intervals(ax, sound, color=INK, alpha=0.4, linewidth=1.5, label="includes it")
            draw_intervals(ax, false, color=DROPOUT, linewidth=3.5, label="false alarm")
            ax.set(title=f"{kind} intervals", xlabel="table", ylabel="difference in RMSE")
            ax.set(xlim=(0, shown + 1), ylim=(-0.8, 0.8))
        return in_words(splits)

    return Explorer(
        draw,
        Slider("splits", counts, start=start, play=True),
        alt=f"Intervals from {start} splits, around a true difference of zero. {in_words(start)}",
        panels=2,
        height=220,
    )


def forest_by_problem(differences: pd.DataFrame, margin: float) -> Explorer:
    """The trial's contrasts on one problem, and their verdicts under a margin."""
    named = differences.assign(name=contrast_names(differences))
    problems = list(named["problem"].unique())
    margins = Slider("margin", [0.5, 2.0, 3.0, 5.0], start=margin)

    def draw(ax: Axes, problem: str, margin: float) -> str:
        rows = named[named["problem"] == problem]
        limits = typical_limits(rows, max(margins.values))
        draw_forest(ax, rows, margin=margin, label="name", limits=limits)
        found = np.array([verdict(row.low, row.high, margin) for row in rows.itertuples()])
        return " ".join(
            f"{word.capitalize()}: {', '.join(rows['name'][found == word])}."
            for word in VERDICTS
            if word in found
        )

    first = named[named["problem"] == problems[0]]
    return Explorer(
        draw,
        Choice("problem", problems, start=problems[0]),
        margins,
        alt=f"Forest plot of the {ERROR_LABEL} on {problems[0]}. {describe(first)}",
        height=80 + 26 * len(first),
    )


def cost_beside_error(results: pd.DataFrame) -> Explorer:
    """What each model costs, as a multiple of the baseline's cost, beside its change in error."""
    # Medians, because a worker's first fit also pays for loading the libraries.
    costs = results.groupby(["problem", "model"], sort=False)[["seconds", "trees"]].median()
    multiples = costs / costs.xs("baseline", level="model")
    limits = (min(0.4, 0.8 * multiples.min().min()), 6 * multiples.max().max())
    problems, names = list(results["problem"].unique()), list(results["model"].unique())

    @cache
    def changes(problem: str) -> list[str]:
        found = paired_differences(results[results["problem"] == problem], "baseline")
        change = dict(zip(found["model"], found["difference"], strict=True))
        return [f"{signed(change[name])}%" if name in change else "" for name in names]

    def draw(ax: Axes, problem: str, cost: str) -> str:
        multiple, rows = multiples.loc[problem, cost][names], range(len(names))
        ax.barh(rows, multiple - 1, 0.6, left=1, color=[color_of(name) for name in names])
        ax.axvline(1, color=BASELINE)
        for row, words in enumerate(changes(problem)):
            ax.text(limits[1], row, words or "error", ha="right", va="center")
        ax.set(xscale="log", xlim=limits, ylim=(len(names) - 0.4, -0.6))
        ax.set_xticks([tick for tick in (0.5, 1, 2, 5, 20, 100) if tick < limits[1] / 3])
        ax.set_yticks(rows, names)
        ax.set_xlabel(f"{cost} (baseline = 1)")
        seconds, trees = costs.loc[(problem, "baseline")]
        return (
            f"The baseline's median fit keeps {trees:.0f} trees and takes {seconds:.2f} seconds. "
            f"Costliest in {cost}: {multiple.idxmax()}, at {multiple.max():.1f} times that."
        )

    times = multiples.loc[problems[0], "seconds"]
    findings = "; ".join(
        f"{name} {times[name]:.1f} times, {words}"
        for name, words in zip(names, changes(problems[0]), strict=True)
        if words
    )
    return Explorer(
        draw,
        Choice("problem", problems, start=problems[0]),
        Choice("cost", ["seconds", "trees"], start="seconds"),
        alt=f"Time to fit and change in error on {problems[0]}, against the baseline: {findings}.",
        height=70 + 22 * len(names),
    )
