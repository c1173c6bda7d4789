"""The forest plot: a dot for each paired difference, and a line for its interval."""

from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes

from boostbook.explorer import INK, Explorer
from boostbook.figures.palette import color_of
from boostbook.words import written

ERROR_LABEL = "change in test error (%)"


def with_room(low: float, high: float) -> tuple[float, float]:
    """An axis's limits, a little beyond the values that it must show."""
    room = 0.06 * (high - low) or 1
    return low - room, high + room


def typical_limits(differences: pd.DataFrame, margin: float = 0.0) -> tuple[float, float]:
    """Limits around zero that hold most of the intervals, so that a huge one hides no others."""
    ends = differences[["low", "high"]].abs().max(axis=1)
    reach = max(min(ends.max(), 3 * ends.median()), margin)
    return with_room(-reach, reach)


def draw_forest(
    ax: Axes,
    differences: pd.DataFrame,
    xlabel: str = ERROR_LABEL,
    margin: float = 0.0,
    label: str = "model",
    limits: tuple[float, float] | None = None,
) -> None:
    """Draw rows of `paired_differences`, named by the column `label`.

    A dot beyond `limits` becomes an arrow with its value.
    """
    if limits is None:
        low, high = min(differences["low"].min(), -margin), max(differences["high"].max(), margin)
        limits = with_room(low, high)
    ax.axvline(0, color=INK, linewidth=1)
    if margin:
        ax.axvspan(-margin, margin, color=INK, alpha=0.1, linewidth=0, label="too small to matter")
    for y, row in enumerate(differences.itertuples()):
        color, x = color_of(row.model), min(max(row.difference, limits[0]), limits[1])
        ax.plot([row.low, row.high], [y, y], color=color)
        marker = "o" if x == row.difference else "<" if x == limits[0] else ">"
        ax.plot(x, y, marker, color=color, clip_on=False)
        if marker != "o":
            side = "left" if marker == "<" else "right"
            inward = (0.04 if marker == "<" else -0.04) * (limits[1] - limits[0])
            value = written(row.difference, "+.0f")
            ax.text(x + inward, y - 0.15, value, horizontalalignment=side)
    ax.set_yticks(range(len(differences)), [fill(name, 20) for name in differences[label]])
    ax.set(xlim=limits, ylim=(len(differences) - 0.4, -0.6), xlabel=xlabel)
    ax.locator_params(axis="x", nbins=5)


def describe(differences: pd.DataFrame, label: str = "model") -> str:
    """The plot's findings in words."""
    return " ".join(
        f"{row[label]} against {row['against']}: {row['difference']:+.2g} "
        f"({row['low']:+.2g} to {row['high']:+.2g}), {row['verdict']}."
        for _, row in differences.iterrows()
    )


def forest_plot(
    differences: pd.DataFrame,
    xlabel: str = ERROR_LABEL,
    margin: float = 0.0,
    limits: tuple[float, float] | None = None,
) -> Explorer:
    """A figure of `paired_differences`, with a panel for each problem."""
    problems = list(differences.groupby("problem", sort=False))
    controls = " or ".join(differences["against"].unique())

    def draw(*axes: Axes) -> str:
        for ax, (problem, rows) in zip(axes, problems, strict=True):
            draw_forest(ax, rows, xlabel, margin, limits=limits)
            ax.set_title(fill(str(problem), 26))
        return f"Mean difference from {controls} on the same splits, with its 95% interval."

    findings = " ".join(f"On {problem}: {describe(rows)}" for problem, rows in problems)
    row_height = 30 if differences["model"].str.len().max() > 20 else 22
    height = 80 + row_height * max(len(rows) for _, rows in problems)
    return Explorer(
        draw, alt=f"Forest plot of the {xlabel}. {findings}", panels=len(problems), height=height
    )
