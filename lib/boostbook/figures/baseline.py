"""The figures of the baseline chapter."""

from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.base import clone

from boostbook import BoostingRegressor
from boostbook.arrays import Floats
from boostbook.datasets import wave
from boostbook.explorer import INK, Explorer, Slider, dots, label_curves
from boostbook.figures.palette import BASELINE, CONTROL
from boostbook.figures.ranges import grid_over, span
from boostbook.figures.tree import draw_tree
from boostbook.studies import Split, rmse
from boostbook.words import written

TREE_COUNTS = [0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200]
ON_THE_WAVE = BoostingRegressor(50, 0.3, 2, min_samples_leaf=1)
ON_HOUSES = BoostingRegressor(400, 0.1, 6, min_samples_leaf=5)


def changed(model: BoostingRegressor, **settings: Any) -> BoostingRegressor:
    """An unfitted copy of the chapter's model, with the settings that an explorer varies."""
    return clone(model).set_params(**settings)


def tree_by_tree(
    X: Floats,
    y: Floats,
    model: BoostingRegressor = ON_THE_WAVE,
    truth: Callable[[Floats], Floats] = wave,
) -> Explorer:
    """The fit to one column so far, beside its residuals and the tree that is fitted to them."""
    grid, counts = grid_over(X), sorted({*TREE_COUNTS, int(model.n_estimators)})

    @cache
    def stages(rate: float) -> tuple[Floats, Floats]:
        fitted = changed(model, n_estimators=counts[-1] + 1, learning_rate=rate).fit(X, y)
        points = np.concatenate([grid, X[:, 0]])[:, None]
        staged = np.array([np.full(len(points), y.mean()), *fitted.staged_predict(points)])
        return staged[:, : len(grid)], staged[:, len(grid) :]

    def draw(fit: Axes, rest: Axes, n_estimators: int, learning_rate: float) -> str:
        curves, at_rows = stages(learning_rate)
        curve, residuals = curves[n_estimators], y - at_rows[n_estimators]
        next_tree = (curves[n_estimators + 1] - curve) / learning_rate
        dots(fit, X[:, 0], y, alpha=0.45, label="training rows")
        fit.plot(grid, truth(grid), "--", color=INK, linewidth=1, label="truth")
        fit.plot(grid, curve, color=BASELINE, label="booster so far")
        fit.set(title="The fit", xlabel="x", ylabel="y", ylim=span(y, truth(grid)))
        dots(rest, X[:, 0], residuals, alpha=0.45)
        rest.plot(grid, next_tree, color=CONTROL, label="next tree")
        rest.set(title="What is left", xlabel="x", ylabel="residual", ylim=span(y - y.mean()))
        return (
            f"RMSE against the training rows: {rmse(residuals, 0):.2f}. "
            f"Against the truth: {rmse(truth(grid), curve):.2f}."
        )

    return Explorer(
        draw,
        Slider("n_estimators", counts, start=1, play=True),
        Slider("learning_rate", [0.1, 0.3, 1.0], start=model.learning_rate),
        alt="After one tree the booster is a few steps. A second panel shows the residuals that "
        "it leaves, and the next tree, which follows them.",
        panels=2,
    )


def follow_a_row(model: BoostingRegressor, X: Floats, y: Floats) -> Explorer:
    """Each of a fitted booster's first trees on one column, beside what it adds for one row."""
    along = X[:, 0].argsort()[(len(y) * np.array([0.1, 0.3, 0.5, 0.7, 0.9])).astype(int)]
    rows = {float(f"{X[row, 0]:.3g}"): row for row in along}
    totals = np.array([np.full(len(y), model.start_), *islice(model.staged_predict(X), 12)])
    last, rate = len(totals) - 1, model.learning_rate

    def draw(diagram: Axes, total: Axes, tree: int, x: float) -> str:
        row = rows[x]
        draw_tree(diagram, model, tree - 1, row=X[row], names=["x"])
        before, after = totals[tree - 1 : tree + 1, row]
        (goal,) = total.plot([0, last], [y[row]] * 2, "--", color=INK, linewidth=1)
        goal.set_label("the row's y")
        total.plot(totals[: tree + 1, row], "o-", color=BASELINE, markersize=4)
        total.plot(tree, after, "o", color=BASELINE, markersize=9)
        total.set(title="The row's prediction", xlabel="trees", ylabel="y")
        total.set(xlim=span([0, last]), ylim=span(y, totals))
        total.locator_params(axis="x", integer=True)
        label_curves(total, goal, x=0, below=bool(y[row] < model.start_))
        return (
            f"Tree {tree} sends the row to a leaf of {written((after - before) / rate, '+.3g')}. "
            f"Adding {rate:g} of that takes it from {written(before, '.2f')} "
            f"to {written(after, '.2f')}."
        )

    return Explorer(
        draw,
        Slider("tree", range(1, last + 1), start=1, play=True),
        Slider("x", list(rows), start=list(rows)[-1]),
        alt="The first tree is drawn with one row's path to its leaf. A second panel shows the "
        "row's prediction, which moves from the mean by a fraction of that leaf.",
        panels=2,
    )


def error_curve(model: BoostingRegressor, X: Floats, y: Floats) -> Floats:
    """The RMSE on these rows after each tree."""
    return np.array([rmse(y, prediction) for prediction in model.staged_predict(X)])


def learning_curves(model: BoostingRegressor, split: Split) -> tuple[Floats, Floats]:
    """Fit the model, and return its training error and its test error after each tree."""
    model.fit(split.X_train, split.y_train)
    train = error_curve(model, split.X_train, split.y_train)
    return train, error_curve(model, split.X_test, split.y_test)


def plot_by_tree(ax: Axes, errors: Floats, *style: str, **keywords: Any) -> Any:
    """Draw a learning curve, on a logarithmic axis of trees. Returns the line."""
    ax.set(xscale="log", xlim=(1, 1.1 * len(errors)), xlabel="trees", ylabel="RMSE ($100,000)")
    return ax.plot(np.arange(1, len(errors) + 1), errors, *style, **keywords)[0]


def rate_and_depth(split: Split, model: BoostingRegressor = ON_HOUSES) -> Explorer:
    """Training and test error after every tree, for each learning rate and depth."""

    @cache
    def curves(**settings: Any) -> tuple[Floats, Floats]:
        return learning_curves(changed(model, **settings), split)

    def draw(ax: Axes, **settings: Any) -> str:
        train, test = curves(**settings)
        best = test.argmin()
        dotted = plot_by_tree(ax, train, ":", color=BASELINE, label="training error")
        solid = plot_by_tree(ax, test, color=BASELINE, label="test error")
        ax.plot(best + 1, test[best], "o", color=INK, label="lowest test error")
        top = 1.05 * max(split.y_test.std(), test.max())
        ax.set(ylim=(-0.1 * top, top))  # with room for a label below a curve that ends at 0
        label_curves(ax, solid)
        label_curves(ax, dotted, below=True)
        return (
            f"Lowest test error: {test[best]:.3f}, at tree {best + 1}. "
            f"After the last tree: test {test[-1]:.3f}, training {train[-1]:.3f}."
        )

    return Explorer(
        draw,
        Slider("learning_rate", [0.01, 0.03, 0.1, 0.3, 1.0], start=model.learning_rate),
        Slider("max_depth", [1, 2, 3, 4, 6, 8], start=model.max_depth),
        alt="Training and test error against the number of trees. Training error keeps falling; "
        "a dot marks where the test error is lowest.",
    )
