"""Points and curves from a cell, drawn without Matplotlib, so in the page as in JupyterLab."""

from collections.abc import Mapping
from html import escape
from itertools import cycle
from typing import Any

import numpy as np

from boostbook.arrays import Floats
from boostbook.figures.palette import BASELINE, DROPOUT, LINEAR, OTHER, RIDGE, color_of
from boostbook.page import show_picture
from boostbook.words import written

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 400, 58, 388, 10, 220  # of the picture, and of its axes
MOST_POINTS = 20_000
DASHES = ["none", "none", "7 3", "2 3"]  # so that curves differ by more than colour
# An image cannot see the page's colours, so it brings a background that suits its own ink.
STYLE = """svg { color: #1f2328; background: #fbfaf7; font: 13px system-ui, sans-serif }
@media (prefers-color-scheme: dark) { svg { color: #dde1e6; background: #14181d } }
text { fill: currentColor } path { fill: none; stroke: currentColor }"""


def sketch(
    points: tuple[Any, Any] | None = None,
    curves: Mapping[str, tuple[Any, Any]] | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
) -> None:
    """Draw `points`, a pair (x, y), and `curves`, a pair (x, y) for each name.

    An x may be a table of one column. Values that are missing or infinite are left out.
    """
    lines = {str(name): pairs(xy, f"The curve {name!r}") for name, xy in (curves or {}).items()}
    dots = np.empty((0, 2)) if points is None else pairs(points, "`points`")
    everything = np.vstack([dots, *lines.values()])
    if not len(everything):
        raise ValueError("There is nothing to draw: give `points` or `curves` with finite values.")
    if len(everything) > MOST_POINTS:
        raise ValueError(f"A sketch holds {MOST_POINTS:,} points at most. Draw a sample.")
    low, high = everything.min(axis=0), everything.max(axis=0)
    margin = np.where(high > low, (high - low) / 25, np.maximum(abs(high), 1) / 10)
    low, high = low - margin, high + margin

    def pixels(xy: Floats) -> Floats:
        return [LEFT, BOTTOM] + (xy - low) / (high - low) * [RIGHT - LEFT, TOP - BOTTOM]

    shapes = [f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"/>']
    for tick in ticks(low[0], high[0]):
        x = pixels(np.array([tick, low[1]]))[0]
        shapes += [f'<path d="M{x:.1f} {BOTTOM}v4"/>', text(x, BOTTOM + 18, number(tick))]
    for tick in ticks(low[1], high[1]):
        y = pixels(np.array([low[0], tick]))[1]
        shapes += [f'<path d="M{LEFT} {y:.1f}h-4"/>', text(LEFT - 7, y + 4, number(tick), "end")]
    shapes.append(text((LEFT + RIGHT) / 2, BOTTOM + 36, xlabel))
    shapes.append(f'<g transform="rotate(-90)">{text(-(TOP + BOTTOM) / 2, 13, ylabel)}</g>')
    spots = "".join(f"M{x:.1f} {y:.1f}h0" for x, y in pixels(dots))
    shapes.append(f'<path d="{spots}" stroke-width="4" stroke-linecap="round" opacity=".4"/>')

    height = BOTTOM + 44
    for (name, xy), style in zip(lines.items(), styles([*lines]), strict=True):
        route = " ".join(f"{x:.1f} {y:.1f}" for x, y in pixels(xy))
        shapes.append(f'<path d="M{LEFT} {height + 8}h26{f"M{route}" * bool(route)}" {style}/>')
        shapes.append(text(LEFT + 34, height + 12, name, "start"))
        height += 19
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        f'height="{height}"><style>{STYLE}</style>{"".join(shapes)}</svg>'
    )
    drawn = [f"{len(dots):,} points"] * bool(len(dots)) + [*map(described, lines, lines.values())]
    show_picture(svg, f"A plot of {ylabel} against {xlabel}: {'; '.join(drawn)}.")


def pairs(xy: tuple[Any, Any], what: str) -> Floats:
    parts = [np.asarray(part, float).ravel() for part in xy]
    if len(parts) != 2 or len(parts[0]) != len(parts[1]):
        raise ValueError(f"{what} must be a pair (x, y) with as many values in x as in y.")
    table = np.column_stack(parts)
    return table[np.isfinite(table).all(axis=1)]


def ticks(low: float, high: float) -> Floats:
    """A few round numbers."""
    steps = 10 ** np.floor(np.log10((high - low) / 6)) * np.array([1, 2, 5, 10])
    step = steps[np.argmax((high - low) / steps <= 6)]
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step


def number(value: float) -> str:
    return written(value, "z.5g")


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(str(words))}</text>'


def styles(names: list[str]) -> list[str]:
    """The truth is dashed ink, a model has the book's colour for it, and the rest what is left."""
    colors = [color_of(name) for name in names]
    spare = cycle([c for c in (BASELINE, DROPOUT, LINEAR, RIDGE) if c not in colors] or [RIDGE])
    found, dashes = [], cycle(DASHES)
    for position, (name, color) in enumerate(zip(names, colors, strict=True)):
        if "truth" in name.lower():
            found.append('stroke-width="1.5" stroke-dasharray="4 3"')
            continue
        color = next(spare) if color in (OTHER, *colors[:position]) else color
        found.append(f'style="stroke: {color}" stroke-width="2" stroke-dasharray="{next(dashes)}"')
    return found


def described(name: str, xy: Floats) -> str:
    if not len(xy):
        return f"{name}, with no finite value"
    x, y = xy[xy[:, 1].argmax()]
    return f"{name}, highest at {number(round(x, 2))}, where it is {number(round(y, 2))}"
