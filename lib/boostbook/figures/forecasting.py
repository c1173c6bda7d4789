"""The figures of the chapter on forecasting."""

from collections.abc import Callable, Mapping
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from boostbook.arrays import Floats
from boostbook.datasets.series import make_monthly_sales
from boostbook.explorer import GREY, INK, Choice, Explorer, Slider, dots
from boostbook.figures.forest_plot import with_room
from boostbook.figures.palette import BASELINE, CONTROL, DROPOUT
from boostbook.studies import rmse

FUTURES = ["steady growth", "growth has stopped", "one wild month"]
N_DRAWS = 10  # of the sales' noise

Forecaster = Callable[[pd.Series], Floats]


def promised_and_delivered(scores: pd.DataFrame) -> Explorer:
    """For each `table`, the error `promised` by each way to `hold out`, and that `delivered`."""
    tables = list(scores["table"].unique())

    def draw(ax: Axes, table: str) -> str:
        own = scores[scores["table"] == table]
        delivered, places = own["delivered"].iloc[0], -np.arange(len(own))
        ax.barh(places, own["promised"], 0.55, color=BASELINE, label="promised")
        ax.axvline(delivered, color=INK, linestyle="--", label="delivered")
        ax.set(yticks=places, yticklabels=own["hold out"], ylim=(0.4 - len(own), 0.6))
        ax.set(xlabel="RMSE", xlim=(0, 1.1 * max(delivered, own["promised"].max())))
        shares = zip(own["hold out"], own["promised"] / delivered, strict=True)
        listed = "; ".join(f"{way}, {share:.0%}" for way, share in shares)
        return f"The promised error, as a share of the delivered one: {listed}."

    alt = "Random rows promise a far lower error than the model delivers on rows that are new."
    return Explorer(draw, Choice("table", tables, start=tables[0]), alt=alt, height=160)


def days_ahead(series: pd.Series, origins: range, forecasts: Mapping[str, Floats]) -> Explorer:
    """One forecast of each kind, and all their errors. Each array has a row for each origin."""
    n_steps = next(iter(forecasts.values())).shape[1]
    steps, values = np.arange(1, n_steps + 1), series.to_numpy()
    actual = values[np.array(origins)[:, None] + steps]
    styles = list(zip((BASELINE, DROPOUT, GREY), ("-", "-.", ":"), strict=True))
    errors = {
        name: np.sqrt(np.nanmean((made - actual) ** 2, axis=0)) for name, made in forecasts.items()
    }

    def draw(one: Axes, every: Axes, forecast: int) -> str:
        origin, shown = origins[forecast - 1], np.arange(-n_steps, n_steps + 1)
        dots(one, shown, values[origin + shown], label="rented")
        one.axvline(0, color=INK, linewidth=0.8)
        for (name, made), (color, dashes) in zip(forecasts.items(), styles, strict=False):
            one.plot(steps, made[forecast - 1], dashes, color=color, label=name)
            every.plot(steps, errors[name], dashes, color=color)
        one.set(xlabel="hours from now", ylabel="bikes", title="One forecast")
        one.set(xlim=(-n_steps, n_steps), ylim=(0, 1.05 * np.nanmax(values)))
        every.set(xlabel="horizon (hours)", ylabel="RMSE", title=f"All {len(origins)} forecasts")
        every.set(xlim=(0, n_steps), ylim=(0, 1.1 * max(map(np.max, errors.values()))))
        overall = "; ".join(f"{n}, {np.sqrt(np.mean(e**2)):.0f}" for n, e in errors.items())
        return f"Now is {series.index[origin]:%a %d %B, %H:%M}. RMSE of all forecasts: {overall}."

    return Explorer(
        draw,
        Slider("forecast", range(1, len(origins) + 1, 4), start=1, play=True),
        alt="Forecasts of the next day's bike rentals, and their error, which rises with the "
        "horizon.",
        panels=2,
        height=195,
    )


def seven_years(future: str, seed: int) -> pd.Series:
    """Growth may stop after four years, or the sixth end with a wild month."""
    sales = make_monthly_sales(84, 48 if future == "growth has stopped" else 84, seed)
    sales[71] += 150 * (future == "one wild month")
    return sales


def next_year(ways: Mapping[str, Forecaster]) -> Explorer:
    """Each way's forecast of the last twelve months, and its error over draws of the noise."""

    def trial(future: str, way: str) -> tuple[pd.Series, Floats, float]:
        draws = [seven_years(future, seed) for seed in range(N_DRAWS)]
        made = [np.asarray(ways[way](sales[:-12])) for sales in draws]
        actual = np.concatenate([sales[-12:] for sales in draws])
        return draws[0], made[0], rmse(actual, np.concatenate(made))

    trials = {state: trial(*state) for state in product(FUTURES, ways)}

    def draw(path: Axes, bars: Axes, way: str, sales: str) -> str:
        series, made, error = trials[sales, way]
        dots(path, series.index, series, label="sales")
        path.plot(series.index[-12:], made, color=BASELINE, label="forecast")
        path.axvline(len(series) - 12.5, color=INK, linewidth=0.8)
        every = np.concatenate([series, *(trials[sales, other][1] for other in ways)])
        path.set(xlabel="month", ylabel="sales", ylim=with_room(every.min(), every.max()))
        errors, places = [trials[sales, other][2] for other in ways], -np.arange(len(ways))
        bars.barh(places, errors, 0.55, color=[BASELINE if w == way else CONTROL for w in ways])
        bars.set(yticks=places, yticklabels=[*ways], xlabel=f"RMSE over {N_DRAWS} draws")
        bars.set(xlim=(0, 1.1 * max(errors)))
        return f"RMSE {error:.1f}. The best here is “{[*ways][int(np.argmin(errors))]}”."

    return Explorer(
        draw,
        Choice("way", [*ways], start=[*ways][0]),
        Choice("sales", FUTURES, start=FUTURES[0]),
        alt="Sales keep rising, while the forecast of plain trees stays at last year's level.",
        panels=2,
        height=195,
    )
