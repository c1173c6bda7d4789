"""The playground: maps of a surface as two models learn it, tree by tree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from sklearn.base import clone

from boostbook.arrays import Floats
from boostbook.columns.checks import seed_parameters
from boostbook.explorer import GREY, INK, Choice, Explorer, Slider
from boostbook.studies import Split, rmse
from boostbook.studies.surfaces import SIDE, Surface, predict_stages, tree_counts
from boostbook.words import written

# Every cell is opaque, so a map looks the same on a light and on a dark page.
HEIGHT_COLORS = colormaps["viridis"](np.linspace(0.05, 1, 9))
MISS_COLORS = to_rgba_array(["#2166ac", "#92c5de", "#f0f0f0", "#f4a582", "#b2182b"])

START = 12  # trees: enough to show the surface, and few enough to show the rectangles

Box = tuple[float, float, float, float]  # left, right, bottom, top
MAP: Box = (0, 1, 0, 1)
UPPER: Box = (1.06, 1.47, 0.51, 0.92)
LOWER: Box = (1.06, 1.47, 0, 0.41)


def colored(values: Floats, levels: Floats, colors: Floats) -> Any:
    """The colour of the level nearest to each value. Few colours keep the page small."""
    nearest = np.digitize(values, (levels[1:] + levels[:-1]) / 2)
    return np.round(255 * colors).astype(np.uint8)[nearest]


def short(number: float) -> str:
    return written(number, "z.4g")


@dataclass
class Scale:
    """The heights and the misses that the colours stand for."""

    heights: Floats
    misses: Floats

    @classmethod
    def of(cls, surfaces: Iterable[Surface]) -> Self:
        """One scale for all these surfaces, from their lowest point to their highest, rounded."""
        truths = np.array([surface.truth() for surface in surfaces])
        middle, reach = (truths.min() + truths.max()) / 2, np.ptp(truths) / 2 or 1
        digits = 1 - int(np.floor(np.log10(2 * reach)))
        low, high = round(middle - reach, digits), round(middle + reach, digits)
        misses = 0.3 * (high - low) * np.linspace(-1, 1, len(MISS_COLORS))
        return cls(np.linspace(low, high, len(HEIGHT_COLORS)), misses)

    def height_map(self, heights: Floats) -> Any:
        return colored(heights.reshape(SIDE, SIDE), self.heights, HEIGHT_COLORS)

    def miss_map(self, misses: Floats) -> Any:
        """Each cell shows the largest of four misses, so that a narrow spike stays in sight."""
        half = SIDE // 2
        fours = misses.reshape(half, 2, half, 2).swapaxes(1, 2).reshape(half, half, 4)
        largest = np.take_along_axis(fours, abs(fours).argmax(axis=2, keepdims=True), axis=2)
        return colored(largest[..., 0], self.misses, MISS_COLORS)

    def rows_map(self, split: Split) -> Any:
        """The training rows in their targets' colours, one to a cell. Empty cells are grey."""
        side = SIDE // 2
        image = np.full((side, side, 4), (160, 160, 160, 255), np.uint8)
        column, row = (split.X_train * side).astype(int).T
        image[row, column] = colored(split.y_train, self.heights, HEIGHT_COLORS)
        return image


def draw_tile(ax: Axes, image: Any, box: Box, label: str = "") -> None:
    ax.imshow(image, extent=box)
    if label:
        ax.text(box[0], box[3] + 0.02, label)


def draw_model(ax: Axes, scale: Scale, name: str, prediction: Floats, truth: Floats) -> None:
    """A large map of the prediction, and a small one of its miss. Colour is kept for the scales."""
    draw_tile(ax, scale.height_map(prediction), MAP)
    draw_tile(ax, scale.miss_map(prediction - truth), LOWER, "miss")
    ax.plot([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], color=GREY, linewidth=1, clip_on=False)
    ax.set_title(name, x=0.5 / UPPER[1])
    ax.set(xlim=(0, UPPER[1]), ylim=(0, 1), xticks=[0, 1], yticks=[0, 1])
    ax.set_xlabel("x1", x=0.5 / UPPER[1], labelpad=-12)
    ax.set_ylabel("x2", labelpad=-6)
    ax.grid(False)
    ax.spines[:].set_visible(False)


def draw_legend(ax: Axes, scale: Scale) -> None:
    entries = dict(zip(map(short, scale.heights[::4]), HEIGHT_COLORS[::4], strict=True))
    for label, color in {**entries, "too low": MISS_COLORS[0], "too high": MISS_COLORS[-1]}.items():
        ax.fill([0], [0], color=color, label=label, visible=False)


def playground(surfaces: Mapping[str, Surface], tricks: Mapping[str, Any], plain: Any) -> Explorer:
    """The `plain` booster beside a trick, starting on the first surface and the first trick.

    A trick is an unfitted `BoostingRegressor`, or a `PercentileBaggingRegressor` of them.
    """
    if not surfaces or not tricks:
        raise ValueError("A playground needs at least one surface and one trick.")
    surfaces, tricks = dict(surfaces), dict(tricks)  # later edits must not outdate the cache
    first_surface, first_trick = next(iter(surfaces)), next(iter(tricks))
    scale, counts = Scale.of(surfaces.values()), tree_counts(plain, *tricks.values())
    start = min(START, counts[-1])

    @cache
    def sample(surface: str) -> Split:
        return surfaces[surface].split(0)

    @cache
    def stages(surface: str, trick: str | None) -> Floats:
        model, split = clone(plain if trick is None else tricks[trick]), sample(surface)
        model.set_params(**dict.fromkeys(seed_parameters(model), 0))
        return predict_stages(model.fit(split.X_train, split.y_train), split.X_test, counts)

    def score(surface: str, trick: str, stage: int) -> str:
        truth = sample(surface).y_test
        without, with_trick = (rmse(truth, stages(surface, t)[stage]) for t in (None, trick))
        return f"RMSE against the truth: plain booster {without:.3f}, {trick} {with_trick:.3f}."

    def draw(left: Axes, right: Axes, surface: str, trick: str, n_estimators: int) -> str:
        truth, stage = sample(surface).y_test, counts.index(n_estimators)
        without, with_trick = stages(surface, None)[stage], stages(surface, trick)[stage]
        draw_tile(left, scale.height_map(truth), UPPER, "truth")
        draw_tile(right, scale.rows_map(sample(surface)), UPPER, "training rows")
        draw_model(left, scale, "plain booster", without, truth)
        draw_model(right, scale, trick, with_trick, truth)
        draw_legend(left, scale)
        return score(surface, trick, stage)

    return Explorer(
        draw,
        Choice("surface", list(surfaces), start=first_surface),
        Choice("trick", list(tricks), start=first_trick),
        Slider("n_estimators", counts, start=start, play=True),
        alt=f"Two maps of the {first_surface}, pieced together from rectangles by {start} trees. "
        + score(first_surface, first_trick, counts.index(start)),
        panels=2,
        height=256,
    )


def atlas(surfaces: Mapping[str, Surface]) -> Explorer:
    """The true map of every surface, beside the keys to the colours."""
    scale = Scale.of(surfaces.values())

    def draw(maps: Axes, keys: Axes) -> None:
        for place, (name, surface) in enumerate(surfaces.items()):
            left, top = 1.1 * (place % 3), -1.25 * (place // 3)
            maps.imshow(scale.height_map(surface.truth()), extent=(left, left + 1, top - 1, top))
            maps.text(left + 0.5, top + 0.05, name, horizontalalignment="center")
        maps.set(xlim=(0, 3.2), ylim=(top - 1, 0.2))
        scales = [
            ("Height", scale.heights, HEIGHT_COLORS, 0.62, 2),
            ("Miss: prediction minus truth", scale.misses, MISS_COLORS, 0.2, 1),
        ]
        for title, levels, colors, bottom, every in scales:
            keys.imshow(colors[None], extent=(0.05, 0.95, bottom, bottom + 0.12))
            keys.text(0.05, bottom + 0.16, title, color=INK)
            for place in range(0, len(levels), every):
                x = 0.05 + 0.9 * (place + 0.5) / len(levels)
                keys.text(x, bottom - 0.08, short(levels[place]), horizontalalignment="center")
        keys.set(xlim=(0, 1), ylim=(0, 1))
        for ax in (maps, keys):
            ax.set_axis_off()

    return Explorer(
        draw,
        alt=f"Maps of the surfaces: {', '.join(surfaces)}. Height runs from purple at "
        f"{short(scale.heights[0])} through teal to yellow at {short(scale.heights[-1])}. "
        "A miss is blue if too low, pale if small and red if too high.",
        panels=2,
        height=256,
    )


def lucky_wins(results: pd.DataFrame, plain: str) -> list[str]:
    """The three largest wins in a study's first sample that some other sample turns into a loss."""
    errors = results.pivot(index=["problem", "model"], columns="split", values="error")
    changes = 100 * (errors / errors.xs(plain, level="model") - 1)
    first = changes.columns[0]
    doubtful = changes[(changes[first] < 0) & (changes.max(axis=1) > 0)]
    return [
        f"On the {surface}, the change with {trick} is {change[first]:+.0f}% in the first sample. "
        f"Over all {len(change)}, it runs from {change.min():+.0f}% to {change.max():+.0f}%."
        for (surface, trick), change in doubtful.nsmallest(3, first).iterrows()
    ]
