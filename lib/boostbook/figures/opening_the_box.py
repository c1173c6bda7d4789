"""The figures of the chapter on importance, dependence, Shapley values and constraints."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from boostbook.arrays import Floats
from boostbook.explorer import INK, Choice, Explorer, Slider, dots
from boostbook.figures.baseline import changed
from boostbook.figures.palette import BASELINE, DROPOUT, LINEAR, PERCENTILE, SUBSAMPLE
from boostbook.figures.ranges import span
from boostbook.figures.waterfall import cell_labels, draw_waterfall
from boostbook.studies.importance import shuffled, shuffling_cost, squared_error
from boostbook.words import written

DEPTHS, LIKENESSES = [1, 2, 3, 4, 6, 8], [0.0, 0.5, 0.8, 0.9, 0.97, 0.99, 1.0]
DIRECTIONS = {"none": 0, "only rising": 1, "only falling": -1}
N_TEST, N_CURVES, N_SEEDS = 1000, 30, 5

Maker = Callable[..., tuple[Floats, Floats]]


def _bars(ax: Axes, names: Sequence[str], sizes: Any, color: str, most: float, label: str) -> None:
    ax.barh(range(len(names)), sizes, height=0.6, color=color)
    for place, size in enumerate(sizes):
        text = written(size, "z.1f")
        ax.text(max(size, 0) + 0.02 * most, place, text, va="center", fontsize=11)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlim=(-0.03 * most, 1.2 * most), ylim=(len(names) - 0.5, -0.5), xlabel=label)


def two_importances(model: Any, names: list[str], train: Any, test: Any) -> Explorer:
    """Gain beside permutation importance, by depth, and with a copy of the first column."""

    def measure(depth: int, with_copy: bool) -> pd.DataFrame:
        columns = [*range(len(names)), *[0] * with_copy]
        X, y, gains, costs = test[0][:, columns], test[1], [], []
        for seed in range(N_SEEDS):  # one fit hangs on the columns that its first trees drew
            fitted = changed(model, max_depth=depth, random_state=seed)
            gains.append(100 * fitted.fit(train[0][:, columns], train[1]).feature_importances_)
            costs.append([shuffling_cost(fitted, X, y, [j]) for j in range(len(columns))])
        table = pd.DataFrame({"gain": np.mean(gains, axis=0), "cost": np.mean(costs, axis=0)})
        return table.reindex(range(len(names) + 1), fill_value=0.0)

    depth = Slider("max_depth", DEPTHS, model.max_depth)
    tables = {state: measure(*state) for state in product(depth.values, (False, True))}
    most = pd.concat(tables.values()).max()

    def draw(gains: Axes, costs: Axes, max_depth: int, copy: str) -> str:
        table, labels = tables[max_depth, copy == "added"], [*names, f"{names[0]} again"]
        _bars(gains, labels, table["gain"], BASELINE, most["gain"], "share of the gain (%)")
        gains.set_title("Gain, on training rows")
        _bars(costs, labels, table["cost"], LINEAR, most["cost"], "rise in squared error")
        costs.set_title("Shuffling, on test rows")
        last = table.iloc[len(names) - 1]
        return (
            f"The column {names[-1]} has {last['gain']:.1f}% of the gain. Shuffling it changes "
            f"the squared error by {last['cost']:+z.2f}."
        )

    return Explorer(
        draw,
        depth,
        Choice("copy", ["absent", "added"], "absent", title=f"a copy of {names[0]}"),
        alt="Two bar charts of the columns' importance: by gain, and by shuffling test rows.",
        panels=2,
        height=205,
    )


def twin_columns(model: Any, make: Maker, n_rows: int, likeness: float) -> Explorer:
    """What shuffling and refitting say of size (column 0), as heating (1) grows more like it."""

    def measure(likeness: float) -> tuple[Floats, dict[str, float]]:
        X, y = make(n_rows, likeness=likeness, random_state=0)
        X_test, y_test = make(N_TEST, likeness=likeness, random_state=1)
        fitted, without = changed(model).fit(X, y), changed(model).fit(X[:, 1:], y)
        sets = {"shuffle size": [0], "shuffle heating": [1], "shuffle both": [0, 1]}
        costs = {name: shuffling_cost(fitted, X_test, y_test, of) for name, of in sets.items()}
        error = squared_error(fitted, X_test, y_test)
        costs["refit, no size"] = squared_error(without, X_test[:, 1:], y_test) - error
        return X_test[:150], costs

    slider = Slider("likeness", LIKENESSES, likeness, title="correlation")
    states = {value: measure(value) for value in slider.values}
    most = max(max(costs.values()) for _, costs in states.values())
    sizes, bills = (span(*(X[:, j] for X, _ in states.values())) for j in (0, 1))

    def draw(rows: Axes, bars: Axes, likeness: float) -> str:
        X, costs = states[likeness]
        mixed = shuffled(X, [0], seed=0)
        dots(rows, mixed[:, 0], mixed[:, 1], DROPOUT, label="size shuffled")
        dots(rows, X[:, 0], X[:, 1], label="test rows")
        rows.set(xlim=sizes, ylim=bills, xlabel="size (m²)", ylabel="heating bill")
        rows.set_title("What the model is asked")
        _bars(bars, [*costs], [*costs.values()], LINEAR, most, "rise in squared error")
        bars.set_title("What it costs")
        return (
            f"Shuffling size costs {costs['shuffle size']:z.1f}, and doing without it costs "
            f"{costs['refit, no size']:z.1f}."
        )

    alt = "Shuffling size scatters flats off the line on which size and heating lie together."
    return Explorer(draw, slider, alt=alt, panels=2, height=205)


def row_curves(model: Any, X: pd.DataFrame, columns: list[str], by: str) -> Explorer:
    """Single rows' curves along a column, coloured by a yes-or-no column, and their mean."""
    rows = X.sample(min(len(X), 300), random_state=0)
    is_yes = rows[by].to_numpy() > 0

    @cache
    def curves_along(column: str) -> tuple[Floats, Floats]:
        grid = np.unique(np.quantile(X[column], np.linspace(0, 1, 60), method="nearest"))
        return grid, np.array([model.predict(rows.assign(**{column: at})) for at in grid])

    def draw(ax: Axes, column: str, show: str) -> str:
        grid, curves = curves_along(column)
        heights = span(curves[:, :N_CURVES], curves.mean(axis=1))
        for answer, color in [(True, SUBSAMPLE), (False, PERCENTILE)]:
            own = curves[:, :N_CURVES][:, is_yes[:N_CURVES] == answer]
            if show != "the mean" and own.size:
                lines = ax.plot(grid, own, color=color, linewidth=1, alpha=0.6)
                lines[0].set_label(f"{by}: {'yes' if answer else 'no'}")
        mean = curves.mean(axis=1)
        ax.plot(grid, mean, color=INK, linewidth=3, label="partial dependence")
        ax.set(xlim=span(grid), ylim=heights, xlabel=column, ylabel="predicted bikes an hour")
        swings = np.ptp(curves, axis=0)
        return (
            f"Along {column}, the mean moves by {np.ptp(mean):.0f} bikes. Single rows move by "
            f"{swings.min():.0f} to {swings.max():.0f}."
        )

    return Explorer(
        draw,
        Choice("column", columns, columns[0]),
        Choice("show", ["the mean", "single rows too"], "the mean"),
        alt=f"The mean predicted number of bikes, as {columns[0]} is set to each of its values.",
        height=260,
    )


def edit_a_row(model: Any, row: pd.DataFrame, edits: dict[str, list[Any]]) -> Explorer:
    """The waterfall of a one-row table, with a slider for each column in `edits`."""
    sliders = [Slider(name, values, row[name].item()) for name, values in edits.items()]
    states = list(product(*(slider.values for slider in sliders)))
    rows = row.iloc[[0] * len(states)].assign(**dict(zip(edits, np.array(states).T, strict=True)))
    parts = model.predict_contributions(rows)
    edited = [row.columns.get_loc(name) for name in edits]
    others = [j for j in np.argsort(-abs(parts[:, :-1]).mean(axis=0)) if j not in edited]
    shown = edited + others[:2]  # in one order, so that each bar keeps its place
    sizes = np.column_stack([parts[:, shown], parts[:, others[2:]].sum(axis=1)])
    cells = cell_labels(row)
    names = [*edits, *(cells[j] for j in others[:2]), f"{len(others[2:])} others"]
    expected = parts[0, -1]
    limits = span(expected, expected + sizes.cumsum(axis=1))

    def draw(ax: Axes, **state: Any) -> str:
        own = sizes[states.index(tuple(state[name] for name in edits))]
        draw_waterfall(ax, names, own, expected, limits)
        ax.set_xlabel("bikes an hour")
        return f"From {expected:.0f} bikes expected to {expected + own.sum():z.0f} predicted."

    alt = "A waterfall from the expected number of bikes to one hour's prediction."
    return Explorer(draw, *sliders, alt=alt, height=260)


def constrain_size(model: Any, make: Maker, n_rows: int) -> Explorer:
    """Three flats' predicted rents along size (column 0), under each constraint on it."""
    X_test, y_test = make(N_TEST, random_state=1)
    grid = np.linspace(X_test[:, 0].min(), X_test[:, 0].max(), 200)
    flats = X_test[:3].repeat(len(grid), axis=0)
    flats[:, 0] = np.tile(grid, 3)

    def draw(ax: Axes, constraint: str, rows: int) -> str:
        X, y = make(rows, random_state=0)
        fitted = changed(model, monotonic_cst={0: DIRECTIONS[constraint]}).fit(X, y)
        curves = fitted.predict(flats).reshape(3, -1)
        dots(ax, X[:300, 0], y[:300], size=3, alpha=0.3, label="training rows")
        ax.plot(grid, curves.T, color=BASELINE)[0].set_label("three flats, resized")
        ax.set(xlim=span(grid, X[:, 0]), ylim=span(y_test, y), xlabel="size (m²)")
        ax.set_ylabel("rent (hundreds)")
        error = squared_error(fitted, X_test, y_test) ** 0.5
        drops = np.count_nonzero(np.diff(curves) < 0)
        return f"Downward steps in the curves: {drops}. The test RMSE is {error:.2f}."

    return Explorer(
        draw,
        Choice("constraint", list(DIRECTIONS), "none"),
        Slider("rows", [50, 100, 200, 500, 2000], n_rows, title="training rows"),
        alt="With no constraint, a flat's predicted rent rises with its size, but with dips.",
        height=260,
    )
