"""The figures of the primer on trees."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from boostbook.arrays import Floats
from boostbook.explorer import INK, Choice, Explorer, Slider, dots, drag_handle, label_curves
from boostbook.figures.diagram import Box, draw_boxes, shade_of
from boostbook.figures.palette import BASELINE
from boostbook.figures.ranges import grid_over, round_stops, span
from boostbook.figures.wording import phrases_of, threshold_text
from boostbook.scratch import Tree
from boostbook.studies import rmse
from boostbook.words import written

DEPTHS = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12]


def drag_a_threshold(x: Floats, y: Floats) -> Explorer:
    """Two leaves and their misses, beside the squared error of every threshold."""

    def misses(threshold: float) -> Floats:
        yes = x <= threshold
        return y - np.where(yes, y[yes].mean(), y[~yes].mean())

    values, unsplit = np.unique(x), len(y) * y.var()
    errors = np.array([np.sum(misses(value) ** 2) for value in values[:-1]])
    stops = round_stops(x.min(), x.max(), 40)
    best = values[errors.argmin() : errors.argmin() + 2].mean()
    stops[abs(np.array(stops) - best).argmin()] = float(f"{best:.4g}")

    def draw(fit: Axes, cost: Axes, threshold: float) -> str:
        missed = misses(threshold)
        leaves, error = y - missed, np.sum(missed**2)
        sticks = np.column_stack([y, leaves, np.full(len(y), np.nan)]).ravel()
        fit.plot(x.repeat(3), sticks, color=BASELINE, alpha=0.45, linewidth=1, label="miss")
        dots(fit, x, y, alpha=0.6, label="training rows")
        steps = leaves[[x.argmin(), x.argmax()]].repeat(2)
        ends = [x.min(), threshold, threshold, x.max()]
        fit.plot(ends, steps, color=BASELINE, linewidth=3, label="each side's mean")
        fit.set(title="Two leaves", xlabel="x", ylabel="y", ylim=span(y))
        drag_handle(fit, "threshold", threshold, y.min())

        cost.step(values, [*errors, errors[-1]], where="post", color=BASELINE)
        cost.plot(span(x), [unsplit] * 2, ":", color=INK, linewidth=1.2, label="no split")
        cost.set(title="The price of each threshold", xlabel="threshold", ylabel="squared error")
        cost.set(ylim=(0, 1.2 * unsplit))
        drag_handle(cost, "threshold", threshold, error)
        for ax in (fit, cost):
            ax.axvline(threshold, color=INK, linewidth=1, alpha=0.6)
            ax.set(xlim=span(x))
        label_curves(cost)
        verdict = f"The best threshold gains {unsplit - errors.min():.1f}"
        if np.isclose(error, errors.min()):
            verdict = "No threshold does better"
        return f"Squared error: {error:.1f}, a gain of {unsplit - error:.1f}. {verdict}."

    return Explorer(
        draw,
        Slider("threshold", stops, start=stops[len(stops) // 4]),
        alt="A threshold parts the rows, and each side is predicted by its mean. A second panel "
        "shows the squared error of every threshold, which is never above that of no split.",
        panels=2,
    )


def scratch_leaves(tree: Tree) -> list[float]:
    """The values of the leaves of the primer's tree, from left to right."""
    return [tree.value] if tree.is_leaf else scratch_leaves(tree.left) + scratch_leaves(tree.right)


def scratch_boxes(tree: Tree, names: Sequence[str], row: Floats | None = None) -> Box:
    """The diagram of the primer's tree."""
    values = scratch_leaves(tree)

    def box(node: Tree, answer: str, row: Floats | None) -> Box:
        on_path = row is not None
        if node.is_leaf:
            value = written(node.value, "z.2f")
            return Box([value], answer, shade=shade_of(node.value, values), on_path=on_path)
        x = [] if row is None else [row[node.column]]
        left, right = (row, None) if x and x[0] <= node.threshold else (None, row)
        children = [box(node.left, "yes", left), box(node.right, "no", right)]
        asked = phrases_of(names[node.column], f"≤ {threshold_text(node.threshold, x)}?")
        return Box(asked, answer, children, on_path=on_path)

    return box(tree, "", row)


def regions(tree: Tree, low: Floats, high: Floats) -> Iterator[tuple[float, Floats, Floats]]:
    """Each leaf's value, and the two corners of its part of the box from `low` to `high`."""
    if tree.is_leaf:
        yield tree.value, low, high
    else:
        asked = np.arange(len(low)) == tree.column
        yield from regions(tree.left, low, np.where(asked, tree.threshold, high))
        yield from regions(tree.right, np.where(asked, tree.threshold, low), high)


def tree_and_map(
    tree: Tree, X: Floats, y: Floats, names: Sequence[str], rows: Mapping[str, Sequence[float]]
) -> Explorer:
    """A tree on two columns beside the regions that it cuts, with the path of one of `rows`."""
    low, high = np.transpose([span(*column) for column in np.vstack([X, *rows.values()]).T])

    @cache
    def grown(max_depth: int) -> Tree:
        return type(tree)(max_depth, tree.min_samples_leaf).fit(X, y)

    def draw(diagram: Axes, plane: Axes, max_depth: int, row: str) -> str:
        fitted, point = grown(max_depth), np.array(rows[row])
        boxes, values = scratch_boxes(fitted, names, point), scratch_leaves(fitted)
        draw_boxes(diagram, boxes)
        for value, corner, opposite in regions(fitted, low, high):
            region = Rectangle(tuple(corner), *(opposite - corner), edgecolor=INK)
            inside = ((corner < point) & (point <= opposite)).all()
            region.set(facecolor=(BASELINE, shade_of(value, values)))
            region.set(linewidth=2.2 if inside else 0.6, zorder=2 if inside else 1)
            plane.add_artist(region)
        dots(plane, X[:, 0], X[:, 1], size=2, alpha=0.35, label="training rows")
        plane.plot(*point, "*", color=INK, markersize=13, label=row)
        plane.set(xlabel=names[0], ylabel=names[1], xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        plane.grid(False)
        answers = [box.answer for box in boxes.walk() if box.on_path][1:]
        return (
            f"{row} answers {', '.join(answers) or 'no question'}, and is given "
            f"{fitted.predict(point[None])[0]:.2f}. Leaves: {len(values)}."
        )

    return Explorer(
        draw,
        Slider("max_depth", range(6), start=tree.max_depth, play=True),
        Choice("row", list(rows), start=next(iter(rows))),
        alt="A tree of questions stands beside a map. Each leaf is a rectangle of the map in the "
        "same shade, and the chosen row's path and rectangle have a thick line.",
        panels=2,
    )


def how_deep(
    tree: Tree, samples: Sequence[tuple[Floats, Floats]], truth: Callable[[Floats], Floats]
) -> Explorer:
    """A tree of each depth on several samples of one curve, beside its two errors."""
    grid = grid_over(np.concatenate([X for X, _ in samples]))
    heights = span(truth(grid), *(y for _, y in samples))
    top = 1.1 * max(y.std() for _, y in samples)
    depth = Slider("max_depth", DEPTHS, start=tree.max_depth, play=True)
    depths = [value for value in depth.values if value is not None]

    @cache
    def fit(sample: int, max_depth: int, least: int) -> tuple[Floats, float, float]:
        X, y = samples[sample - 1]
        fitted = type(tree)(max_depth, least).fit(X, y)
        curve = fitted.predict(grid[:, None])
        return curve, rmse(y, fitted.predict(X)), rmse(truth(grid), curve)

    def draw(ax: Axes, errors: Axes, max_depth: int, min_samples_leaf: int, sample: int) -> str:
        curve, training, true = fit(sample, max_depth, min_samples_leaf)
        X, y = samples[sample - 1]
        dots(ax, X[:, 0], y, alpha=0.45, label="training rows")
        ax.plot(grid, truth(grid), "--", color=INK, linewidth=1, label="truth")
        ax.plot(grid, curve, color=BASELINE, label="tree")
        ax.set(title="The fit", xlabel="x", ylabel="y", xlim=span(grid), ylim=heights)

        _, trainings, trues = zip(*(fit(sample, d, min_samples_leaf) for d in depths), strict=True)
        (dotted,) = errors.plot(depths, trainings, ":", color=BASELINE, label="training rows")
        (solid,) = errors.plot(depths, trues, color=BASELINE, label="truth")
        errors.plot([max_depth] * 2, [training, true], "o", color=INK, markersize=5)
        errors.set(title="The error against…", xlabel="max_depth", ylabel="RMSE")
        errors.set(xlim=span(depths), ylim=(-0.13 * top, top))
        label_curves(errors, solid)
        label_curves(errors, dotted, below=True)
        return f"RMSE against the training rows: {training:.2f}. Against the truth: {true:.2f}."

    return Explorer(
        draw,
        depth,
        Choice("min_samples_leaf", [1, 5], start=tree.min_samples_leaf),
        Slider("sample", range(1, len(samples) + 1), start=1),
        alt="A tree's fit is a staircase. A second panel shows its error at each depth, against "
        "the training rows and against the truth.",
        panels=2,
        height=205,
    )
