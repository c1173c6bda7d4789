"""What is shown in the chapter in which the reader's booster meets the big three."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from boostbook.arrays import Floats
from boostbook.exercises.big_three import goss_weights
from boostbook.explorer import GREY, INK, Choice, Explorer, Slider
from boostbook.figures.forest_plot import with_room
from boostbook.figures.palette import BASELINE, CONTROL, SUBSAMPLE, color_of
from boostbook.page import say
from boostbook.studies.rivals import rival_module

MARKERS = "osD^vP"
N_SAMPLES, N_SHOWN, N_THRESHOLDS = 200, 12, 40


def load_rival(library: str, name: str) -> Any:
    """A class of XGBoost or LightGBM. If that cannot be loaded, says so and returns None."""
    if module := rival_module(library):
        return getattr(module, name)
    say(
        f"{library} could not be loaded, so this chapter goes on without it. It needs "
        f"“pip install {library.lower()}”, and on a Mac also “brew install libomp”."
    )
    return None


def time_and_error(results: pd.DataFrame) -> Explorer:
    """Each model's time and test error, in each of the races that `problem` names."""
    means = results.groupby(["problem", "model"], sort=False)[["seconds", "error"]].mean()
    races, models = list(results["problem"].unique()), list(results["model"].unique())
    colors = {"yours": CONTROL, "the library": BASELINE}

    def draw(ax: Axes, settings: str) -> str:
        race = means.loc[settings]
        for name, (seconds, error) in race.iterrows():
            color, marker = colors.get(name, color_of(name)), MARKERS[models.index(name) % 6]
            ax.plot(1000 * seconds, error, marker, color=color, markersize=9, label=name)
        ax.set(xscale="log", xlabel="time to fit (ms)", ylabel="test RMSE")
        ax.set(xlim=(500 * means["seconds"].min(), 2000 * means["seconds"].max()))
        ax.set(ylim=with_room(means["error"].min(), means["error"].max()))
        seconds, errors = race["seconds"], race["error"]
        return (
            f"Fastest: {seconds.idxmin()}, {seconds.max() / seconds.min():,.0f} times as fast as "
            f"{seconds.idxmax()}. Lowest error: {errors.idxmin()}. The highest, that of "
            f"{errors.idxmax()}, is {errors.max() / errors.min() - 1:.1%} more."
        )

    alt = "Each booster is a point, placed by its time to fit and its test error."
    return Explorer(draw, Choice("settings", races, start=races[0]), alt=alt)


def sampled_gains(x: Floats, residuals: Floats, xlabel: str) -> Explorer:
    """The gain of each threshold as samples of the rows see it, drawn evenly or by GOSS."""
    order = x.argsort()
    x, residuals = x[order], residuals[order] - residuals.mean()
    ends = np.linspace(0.03 * len(x), 0.97 * len(x), N_THRESHOLDS).astype(int)
    draws = np.random.default_rng(0).random((N_SAMPLES, len(x)))

    def gains(weights: Floats) -> Floats:
        R, H = np.cumsum(weights * residuals, axis=-1), np.cumsum(weights, axis=-1)
        left, n_left, whole, n_whole = R[..., ends], H[..., ends], R[..., -1:], H[..., -1:]
        sides = left**2 / n_left.clip(1) + (whole - left) ** 2 / (n_whole - n_left).clip(1)
        return sides - whole**2 / n_whole.clip(1)

    def one_sided(share: float) -> Floats:
        cut = float(np.quantile(abs(residuals), 1 - share / 2))
        return goss_weights(residuals, cut, draws, chance=share / (2 - share))

    exact = gains(np.ones(len(x)))

    def draw(left: Axes, right: Axes, percent: int) -> str:
        share, misses = percent / 100, []
        ways = {"drawn evenly": (draws < share) / share, "GOSS": one_sided(share)}
        for ax, color, (title, weights) in zip(
            (left, right), (GREY, SUBSAMPLE), ways.items(), strict=True
        ):
            seen = gains(weights)
            ax.plot(x[ends], seen[:N_SHOWN].T, color=color, alpha=0.5, linewidth=1)
            ax.plot(x[ends], exact, "--", color=INK, label="from all rows")
            ax.set(title=title, xlabel=xlabel, ylabel="gain", ylim=(0, 2 * exact.max()))
            misses.append(abs(seen - exact).mean() / exact.max())
        return (
            f"A sample's gains are off by {misses[0]:.1%} of the best gain if drawn evenly, "
            f"and by {misses[1]:.1%} under GOSS."
        )

    return Explorer(
        draw,
        Slider("percent", [5, 10, 20, 40, 80], start=20, title="rows kept (%)"),
        alt="Twelve samples' curves of gain scatter around the curve from all rows: on the left "
        "for rows drawn evenly, and on the right for GOSS.",
        panels=2,
        height=190,
    )
