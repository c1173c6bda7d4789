"""The figures of the chapter on tuning."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from sklearn.base import clone

from boostbook.arrays import Floats, Ints
from boostbook.explorer import INK, Choice, Explorer, Slider, dots, drag_handle
from boostbook.figures.forest_plot import draw_forest, typical_limits
from boostbook.figures.palette import BASELINE, CATBOOST, DROPOUT
from boostbook.figures.ranges import grid_over, span
from boostbook.studies.paired import in_words, paired_differences
from boostbook.studies.tuning import replay_searches
from boostbook.words import VERDICTS, signed

STOPPED = "best"
THINNED = 3  # one search in so many is drawn


def counts_up_to(most: int, n_stops: int) -> list[int]:
    """Whole numbers from 1 to `most`, evenly spaced on a log scale."""
    return np.unique(np.geomspace(1, most, n_stops).round().astype(int)).tolist()


def fold_by_fold(booster: Any, X: Floats, y: Floats, fold_of_row: Ints, curves: Floats) -> Explorer:
    """The fit that leaves one fold out, beside every fold's squared error after each tree."""
    grid, trees = grid_over(X[:, 0]), np.arange(1, curves.shape[1] + 1)
    mean = curves.mean(axis=0)
    best = int(mean.argmin()) + 1

    @cache
    def stages(fold: int) -> list[Floats]:
        rows = fold_of_row != fold - 1
        return list(clone(booster).fit(X[rows], y[rows]).staged_predict(grid[:, None]))

    def draw(fit: Axes, errors: Axes, fold: int, n_trees: int) -> str:
        held, own = fold_of_row == fold - 1, curves[fold - 1]
        dots(fit, X[~held, 0], y[~held], alpha=0.35, label="training rows")
        dots(fit, X[held, 0], y[held], color=DROPOUT, size=6, label="held-out fold")
        fit.plot(grid, stages(fold)[n_trees - 1], color=BASELINE, label="booster")
        fit.set(title="One fold sits out", xlabel="x", ylabel="y", ylim=span(y))

        errors.plot(trees, curves.T, color=INK, alpha=0.25, linewidth=1)
        errors.plot(trees, own, color=DROPOUT)
        errors.plot(trees, mean, color=INK, linewidth=2.5, label="mean of the folds")
        errors.axvline(best, color=INK, linestyle=":", label="lowest point")
        errors.axvline(own.argmin() + 1, color=DROPOUT, linestyle=":")
        errors.set(title="Each fold's held-out error", xlabel="trees", ylabel="mean squared error")
        errors.set(xscale="log", ylim=span(curves))
        drag_handle(errors, "n_trees", n_trees, own[n_trees - 1])
        return (
            f"This fold's error is {own[n_trees - 1]:.3f}. Alone, it would stop at tree "
            f"{own.argmin() + 1}. The mean of the folds stops at tree {best}."
        )

    return Explorer(
        draw,
        Slider("fold", range(1, len(curves) + 1), start=1),
        Slider("n_trees", counts_up_to(len(trees), 14), start=best, title="trees"),
        alt="A booster is fitted to all folds but one. A second panel shows each fold's held-out "
        "error after each tree, and their mean.",
        panels=2,
        height=205,
    )


def excess_errors(curves: pd.DataFrame, table: str, trees: int | str) -> pd.DataFrame:
    """By depth and rate, the percent by which the error exceeds the table's lowest anywhere."""
    rows = curves[curves["problem"] == table]
    errors = np.array([*rows["curve"]])
    now = errors.min(axis=1) if isinstance(trees, str) else errors[:, trees - 1]
    excess = rows.assign(excess=100 * (now / errors.min() - 1))
    return excess.pivot(index="depth", columns="rate", values="excess")


def surface(curves: pd.DataFrame) -> Explorer:
    """The error over learning rates and depths, as trees are added."""
    tables, most = list(curves["problem"].unique()), len(curves["curve"].iloc[0])
    counts = [count for count in (3, 10, 30, 100, 200) if count < most]

    def draw(ax: Axes, trees: int | str, table: str) -> str:
        excess = excess_errors(curves, table, trees)
        cells = excess.to_numpy()
        for (row, column), value in np.ndenumerate(cells):
            cell = Rectangle((column - 0.47, row - 0.46), 0.94, 0.92, edgecolor=INK)
            cell.set(facecolor=(BASELINE, 0.6 / (1 + value / 8)))
            cell.set(linewidth=2 if value == cells.min() else 0)
            ax.add_artist(cell)
            ax.text(column, row, f"{value:.0f}", ha="center", va="center", color=INK)
        ax.set_xticks(range(cells.shape[1]), [f"{rate:g}" for rate in excess.columns])
        ax.set_yticks(range(len(cells)), [f"{depth:g}" for depth in excess.index])
        ax.set(xlim=(-0.5, cells.shape[1] - 0.5), ylim=(-0.5, len(cells) - 0.5))
        ax.set(title="RMSE above the lowest found (%)", xlabel="learning_rate", ylabel="max_depth")
        ax.grid(False)
        row, column = np.unravel_index(cells.argmin(), cells.shape)
        return (
            f"Best here: rate {excess.columns[column]:g} at depth {excess.index[row]:g}. "
            f"Within 5% of the lowest error: {(cells <= 5).sum()} of {cells.size} settings."
        )

    return Explorer(
        draw,
        Slider("trees", [*counts, most, STOPPED], start=min(10, most), play=True),
        Choice("table", tables, start=tables[0]),
        alt="A grid of learning rates and depths, each shaded and labelled by how far its error "
        "lies above the lowest found. A stronger shade is a lower error.",
    )


def search_luck(misses: Sequence[Floats]) -> Explorer:
    """What a search's winner promises on its validation rows, and delivers on other rows."""
    n_candidates, n_rows = len(misses[0]) - 1, min(part.shape[1] for part in misses)
    sizes = [size for size in (50, 200, 1000) if size < n_rows]
    searches = {size: replay_searches(misses, size) for size in sizes}
    tried = np.arange(1, n_candidates + 1)
    heights = span(0, *(found.mean(axis=0) for found in searches.values()))

    def draw(means: Axes, each: Axes, candidates: int, rows: int) -> str:
        promised, delivered = searches[rows].mean(axis=0)
        means.plot(tried, delivered, color=BASELINE, label="delivered")
        means.plot(tried, promised, ":", color=DROPOUT, label="promised")
        means.set(title="The winner, on average", xlabel="candidates tried", xscale="log")
        means.set(ylabel="against untuned (%)", ylim=heights)
        drag_handle(means, "candidates", candidates, promised[candidates - 1])

        winners, ends = searches[rows][:, :, candidates - 1], span(0, searches[rows][::THINNED])
        dots(each, winners[::THINNED, 0], winners[::THINNED, 1], color=BASELINE, alpha=0.4)
        each.plot(ends, ends, "--", color=INK, linewidth=1, label="equal")
        each.set(title="Single searches", xlim=ends, ylim=ends)
        each.set(xlabel="promised on validation rows (%)", ylabel="on new rows (%)")
        each.axvline(0, color=INK, linewidth=1)
        for ax in (means, each):
            ax.axhline(0, color=INK, linewidth=1)
        seems, is_better = (winners < 0).mean(axis=0)
        return (
            f"The winner promises {signed(promised[candidates - 1])}% and delivers "
            f"{signed(delivered[candidates - 1])}%. It seems to beat the untuned booster in "
            f"{seems:.0%} of searches, and does in {is_better:.0%}."
        )

    return Explorer(
        draw,
        Slider("candidates", counts_up_to(n_candidates, 8), start=n_candidates, play=True),
        Slider("rows", sizes, start=sizes[0], title="validation rows"),
        alt="The error of a search's winner against the number of candidates, on the validation "
        "rows and on new rows. A second panel sets the two against each other for single searches.",
        panels=2,
        height=190,
    )


def step_by_step(results: pd.DataFrame, rival: str) -> Explorer:
    """Each part's error against the rival's, step by step, beside what the last step changed."""
    steps = [name for name in results["model"].unique() if name != rival]
    tables = list(results["problem"].unique())
    standings = paired_differences(results, rival).set_index(["problem", "model"])
    standings["verdict"] = [VERDICTS[verdict].standing for verdict in standings["verdict"]]
    before = {later: earlier for earlier, later in pairwise(steps)}
    changes = paired_differences(results, before)
    errors = results.pivot(index=["problem", "split"], columns="model", values="error")

    def draw(path: Axes, last: Axes, step: int, table: str) -> str:
        name, own = steps[step], errors.loc[table]
        gaps = 100 * own[steps].sub(own[rival], axis=0).to_numpy() / own[rival].mean()
        path.axhline(0, color=CATBOOST, linewidth=2, label=rival)
        path.plot(gaps[:, : step + 1].T, ".-", color=BASELINE, alpha=0.3, linewidth=1)
        path.plot(gaps.mean(axis=0)[: step + 1], "o-", color=BASELINE, label="mean of the parts")
        path.set(xlabel="step", ylabel="test error (%)", title=f"Against {rival}")
        path.set(xticks=range(len(steps)), xlim=(-0.3, len(steps) - 0.7), ylim=span(0, gaps))
        drag_handle(path, "step", step, gaps[:, step].mean())
        rows = changes[changes["model"] == name].assign(model="baseline")  # for its colour
        draw_forest(last, rows, label="problem", limits=typical_limits(changes))
        last.set_title("What this step changed")
        return f"Step {step}, {name}. Against {rival}: {in_words(standings.loc[table, name])}."

    return Explorer(
        draw,
        Slider("step", range(1, len(steps)), start=1, play=True),
        Choice("table", tables, start=tables[0]),
        alt=f"Lines follow the test error against {rival} as steps are added. A second panel "
        "shows the change that the latest step made on each table, with its 95% interval.",
        panels=2,
        height=195,
    )
