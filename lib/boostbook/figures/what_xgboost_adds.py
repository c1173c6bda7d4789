"""The figures of chapter 7: the parabola, the three brakes, exposure, and the shapes of trees."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from boostbook.arrays import Floats, Ints
from boostbook.datasets.events import claim_rate
from boostbook.explorer import INK, PAPER, Choice, Explorer, Slider, dots, drag_handle
from boostbook.figures.baseline import changed
from boostbook.figures.diagram import Box, draw_boxes
from boostbook.figures.palette import BASELINE, LINEAR
from boostbook.figures.town import EDGES, PLACES, draw_calls, tint
from boostbook.figures.tree import shade_of
from boostbook.losses import LogLoss
from boostbook.losses.links import sigmoid
from boostbook.scratch import Rows, Tree, grow
from boostbook.studies import rmse
from boostbook.studies.exposure import AGES, TARGETS, RateModel
from boostbook.studies.shapes import SHAPES, GrowingTree, Node, gain_of
from boostbook.words import signed

COLUMNS = ["east", "north"]


def parabola(y: Ints) -> Explorer:
    """One leaf's log loss, and the parabola that stands in for it at the present score."""
    grid = np.linspace(-5, 6, 111)

    def loss(score: Any) -> Any:
        return LogLoss().value(y, np.asarray(score)[..., None]).sum(axis=-1)

    top = 1.05 * loss(grid).max()

    def draw(ax: Axes, score: float, l2: float) -> str:
        p = sigmoid(np.full(len(y), score))
        residuals, curvature = np.sum(y - p), np.sum(p * (1 - p)) + l2
        step, moves = residuals / curvature, grid - score
        model = loss(score) - residuals * moves + curvature * moves**2 / 2
        ax.plot(grid, loss(grid), "--", color=INK, linewidth=1.3, label="true loss")
        ax.plot(grid, model, color=BASELINE, label="parabola")
        landing = np.clip(score + step, grid[0], grid[-1])
        marker = "o" if landing == score + step else "<" if step < 0 else ">"
        ax.axvline(landing, color=BASELINE, linewidth=1, alpha=0.6)
        height = min(loss(score + step), top)  # the loss where it lands, even off the picture
        ax.plot(landing, height, marker, color=BASELINE, clip_on=False, label="new score")
        ax.set(xlabel="score", ylabel="the leaf's loss", xlim=(grid[0], grid[-1]), ylim=(0, top))
        drag_handle(ax, "score", score, loss(score))
        return (
            f"Step: {signed(step, 2)}. The loss goes from {loss(score):.2f} "
            f"to {loss(score + step):.2f}."
        )

    return Explorer(
        draw,
        Slider("score", [half / 2 for half in range(-8, 9)], start=0.0),
        Slider("l2", [0.0, 0.3, 1.0, 3.0], start=0.0, title="λ"),
        alt="A parabola touches a leaf's loss at the present score. From a score of 0, its lowest "
        "point is close to that of the true loss.",
        height=260,
    )


def rows_for(X: Floats, y: Ints, p: Floats) -> Rows:
    """What a classifier's next tree is grown from, if it now gives these probabilities."""
    return Rows(X, y - p, p * (1 - p))


def braked_tree(rows: Rows, depth: int, l2: float, gamma: float, least: float) -> Tree:
    tree = Tree(depth, l2_regularization=l2, min_split_gain=gamma, min_child_weight=least)
    return grow(tree, rows)


def boxes_of(tree: Tree, rows: Rows, answer: str = "") -> Box:
    """Each split with its gain, and each leaf with its value and its sum of Hessians."""
    if tree.is_leaf:
        phrases = [signed(tree.value), f"H {rows.hessians.sum():.2g}"]
        return Box(phrases, answer, shade=shade_of(tree.value, [-3, 3]))
    yes = tree.says_yes(rows.X)
    left, right = rows.where(yes), rows.where(~yes)
    gain = gain_of(rows, [left, right], tree.l2_regularization)
    phrases = [f"{COLUMNS[tree.column]} ≤ {tree.threshold:g}?", f"gain {gain:.1f}"]
    children = [boxes_of(tree.left, left, "yes"), boxes_of(tree.right, right, "no")]
    return Box(phrases, answer, children)


def three_brakes(rows: Rows, depth: int) -> Explorer:
    """One tree, grown on the same rows under each choice of brakes."""

    def draw(ax: Axes, l2: float, gamma: float, least: float) -> str:
        tree = braked_tree(rows, depth, l2, gamma, least)
        draw_boxes(ax, boxes_of(tree, rows))
        n_leaves, largest = len(set(tree.apply(rows.X))), abs(tree.predict(rows.X)).max()
        return f"Leaves: {n_leaves}. Largest value: {largest:.1f}."

    return Explorer(
        draw,
        Slider("l2", [0.0, 1.0, 5.0, 20.0], start=0.0, title="λ"),
        Slider("gamma", [0.0, 1.0, 3.0, 6.0], start=0.0, title="γ"),
        Slider("least", [0.0, 1.0, 4.0, 10.0], start=0.0, title="least H"),
        alt="A tree shows the gain of each split, and each leaf's value and sum of Hessians. With "
        "no brakes, its largest value is in the leaf with the smallest sum.",
        height=270,
    )


def rates_by_age(booster: Any, samples: Sequence[tuple[Floats, Ints, Floats]]) -> Explorer:
    """What a booster makes of the same policies, when exposure is ignored or used."""
    truth, numbers = claim_rate(AGES[:, 0]), range(1, len(samples) + 1)

    @cache
    def fit(target: str, trees: int, sample: int) -> Floats:
        age, claims, years = samples[sample - 1]
        model = RateModel(changed(booster, n_estimators=trees), target)
        return model.fit(age, np.column_stack([claims, years])).predict(AGES)

    def draw(ax: Axes, target: str, trees: int, sample: int) -> str:
        age, claims, years = samples[sample - 1]
        fitted = fit(target, trees, sample)
        ax.plot(AGES, truth, "--", color=INK, linewidth=1.3, label="true rate")
        ax.plot(AGES, fitted, color=BASELINE, drawstyle="steps-mid", label="booster")
        highest = max(fit(target, trees, number).max() for number in numbers)
        top = max(2 * truth.max(), np.ceil(1.05 * highest))
        ax.set(xlabel="age (years)", ylabel="claims a year", ylim=(0, top))
        expected = years @ np.interp(age[:, 0], AGES[:, 0], fitted)
        return (
            f"RMSE against the true rate: {rmse(truth, fitted):.3f}. Read as a rate, it expects "
            f"{expected:,.0f} claims. There were {claims.sum():,}."
        )

    return Explorer(
        draw,
        Choice("target", TARGETS, start="count"),
        Slider("trees", [5, 15, 200], start=booster.n_estimators),
        Slider("sample", numbers, start=1),
        alt="The true rate of claims is highest for the youngest drivers. A booster that is fitted "
        "to bare counts instead rates the oldest highest.",
    )


def positions(node: Node, left: int = 0) -> dict[Node, float]:
    """How far right to draw each node: leaves are a step apart, and a split is between its two."""
    if not node.children:
        return {node: left}
    yes, no = node.children
    found = positions(yes, left)
    found |= positions(no, left + sum(not below.children for below in found))
    return found | {node: (found[yes] + found[no]) / 2}


def cuts(tree: GrowingTree) -> Iterator[tuple[Floats, Floats]]:
    """The two ends of each split's line on the map, in the order of growth."""
    corners = {tree.root: np.array([EDGES, EDGES]).T}  # of each rectangle: the low, the high
    for node in tree.splits:
        assert node.question is not None
        column, threshold, _ = node.question
        yes, no = corners[node].copy(), corners[node].copy()
        yes[1, column] = no[0, column] = np.clip(threshold, *corners[node][:, column])
        corners.update(zip(node.children, (yes, no), strict=True))
        yield no[0], yes[1]


def three_shapes(X: Floats, y: Ints, l2: float, n_leaves: int) -> Explorer:
    """A first tree of each shape as it grows split by split, beside the regions that it cuts."""
    rows = rows_for(X, y, np.full(len(y), y.mean()))
    whole = [grow_shape(rows, n_leaves, l2) for grow_shape in SHAPES.values()]
    budget = min(len(tree.leaves) for tree in whole)
    deepest = max(leaf.depth for tree in whole for leaf in tree.leaves)

    def draw(outline: Axes, town: Axes, shape: str, leaves: int) -> str:
        tree = SHAPES[shape](rows, leaves, l2)
        points = {
            node: ((x + 0.5) / leaves, node.depth) for node, x in positions(tree.root).items()
        }
        forks = [
            (points[node.children[0]], points[node], points[node.children[1]])
            for node in tree.splits
        ]
        for ax, lines in ((outline, forks), (town, list(cuts(tree)))):
            joined = [point for line in lines for point in (*line, (np.nan, np.nan))]
            ax.plot(*np.reshape(joined, (-1, 2)).T, color=INK, linewidth=1)
            for line in lines[-1:]:
                ax.plot(*np.transpose(line), color=LINEAR, linewidth=3.5, label="newest split")
        across, down = np.transpose([points[leaf] for leaf in tree.leaves])
        empty = np.array([len(leaf.rows.y) == 0 for leaf in tree.leaves])
        dots(outline, across[~empty], down[~empty], BASELINE, 8, zorder=3)
        if empty.any():
            ring: dict[str, Any] = {"color": BASELINE, "markerfacecolor": PAPER, "markersize": 7}
            outline.plot(across[empty], down[empty], "o", **ring, label="empty leaf")
        outline.set(xlim=(0, 1), ylim=(deepest + 0.4, -0.4), xticks=[], ylabel="depth")
        outline.set_yticks(range(0, deepest + 1, 1 + deepest // 8))
        outline.spines["bottom"].set_visible(False)

        tint(town, 0.7 * sigmoid(tree.predict(PLACES)))
        draw_calls(town, X, y)
        gain = gain_of(rows, [leaf.rows for leaf in tree.leaves], l2)
        return f"Total gain: {gain:.0f}. Depth: {down.max():.0f}."

    return Explorer(
        draw,
        Choice("shape", list(SHAPES), start="level-wise"),
        Slider("leaves", range(2, budget + 1), start=min(8, budget), play=True),
        alt="The outline of a tree stands beside the rectangles that it cuts on the map. A "
        "level-wise tree fills each level before it starts the next.",
        panels=2,
        height=205,
    )
