"""The figure of AdaBoost's weights."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from boostbook.arrays import Floats, Ints
from boostbook.explorer import INK, Choice, Explorer, Slider, dots
from boostbook.figures.palette import DROPOUT, SUBSAMPLE
from boostbook.figures.ranges import span
from boostbook.words import written

COLORS = {1: SUBSAMPLE, -1: DROPOUT}  # no model in this chapter has either colour
ROUNDS = [*range(1, 11), 12, 15, 20, 25, 30, 40, 60, 100]
PIXELS = 90  # along each side of a shaded panel


def draw_weights(ax: Axes, X: Floats, y: Ints, weights: Floats) -> None:
    """Dots whose areas are their weights, with the diameters rounded so that few artists do."""
    diameters = np.maximum(np.round(5 * np.sqrt(weights * len(y))), 1)
    for label, color in COLORS.items():
        for diameter in np.unique(diameters[y == label]):
            rows = (y == label) & (diameters == diameter)
            dots(ax, X[rows, 0], X[rows, 1], color, diameter, alpha=0.85)


def heavy_rows(
    X: Floats, y: Ints, adaboost: Callable, total_vote: Callable, n_rounds: int
) -> Explorer:
    """Each round's weights and stump beside the vote so far. The first labels may be flipped."""
    across, up = span(X[:, 0]), span(X[:, 1])
    mesh = np.meshgrid(np.linspace(*across, PIXELS), np.linspace(*up, PIXELS))
    grid = np.column_stack([side.ravel() for side in mesh])

    @cache
    def boosted(n_wrong: int) -> tuple[Ints, list[dict]]:
        labels = np.where(np.arange(len(y)) < n_wrong, -y, y)
        return labels, adaboost(X, labels, n_rounds)

    def draw(left: Axes, right: Axes, round: int, n_wrong: int) -> str:
        labels, rounds = boosted(n_wrong)
        so_far, last = rounds[:round], rounds[round - 1]
        draw_weights(left, X, labels, last["weights"])
        for label, color in COLORS.items():
            name = written(label, "+")
            dots(right, X[labels == label, 0], X[labels == label, 1], color, label=name)
        panels = [
            (left, "This round's weights and stump", last["stump"](grid)),
            (right, "The total vote so far", total_vote(so_far, grid)),
        ]
        for ax, title, votes in panels:
            shades = np.where(
                votes[:, None] > 0, to_rgba(COLORS[1], 0.25), to_rgba(COLORS[-1], 0.1)
            )
            ax.imshow(shades.reshape(PIXELS, PIXELS, 4), extent=(*across, *up))
            if n_wrong:
                x, height = X[:n_wrong].T
                ax.plot(x, height, "o", color=INK, fillstyle="none", ms=11, label="wrong label")
            ax.set(title=title, xlabel="first column", ylabel="second column", xlim=across, ylim=up)
            ax.grid(False)
        missed = np.sum(np.sign(total_vote(so_far, X)) != labels)
        caption = (
            f"Weighted error: {last['error']:.2f}. Say: {last['alpha']:.2f}. "
            f"Rows that the total vote gets wrong: {missed}."
        )
        if n_wrong:
            caption += f" The ringed rows hold {last['weights'][:n_wrong].sum():.0%} of the weight."
        return caption

    stops = [stop for stop in ROUNDS if stop < n_rounds] + [n_rounds]
    return Explorer(
        draw,
        Slider("round", stops, start=1, play=True),
        Choice("n_wrong", [0, 5], start=0, title="wrong labels"),
        alt="Rows of two classes are drawn as dots whose areas are their weights, over one stump's "
        "vote. A second panel shows the total vote of all the stumps so far.",
        panels=2,
        height=205,
    )
