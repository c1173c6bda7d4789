"""Checks for the chapter in which the reader's booster meets the big three."""

from collections.abc import Callable
from typing import Any

import numpy as np

from boostbook.arrays import Floats
from boostbook.datasets.contest import N_PARTS, contest_part
from boostbook.exercises import xgboost_results
from boostbook.exercises.checking import Check, compare
from boostbook.page import say
from boostbook.studies.error import rmse
from boostbook.words import VERDICTS, change_text, verdict

SINGLE_PRECISION = 1e-5  # XGBoost keeps about seven digits
T_FOR_TEN_PARTS = 2.262  # of a 95% interval; the page has no SciPy to work it out
NO_XGBOOST = "XGBoost could not be loaded, so there is nothing to compare with."


def compare_with_xgboost(chances: Any) -> None:
    """Say whether these are XGBoost's probabilities for the exam's rows."""
    if (stored := xgboost_results.results()) is None:
        return say(NO_XGBOOST)
    theirs = np.array(stored["chances"])
    if np.shape(chances) != theirs.shape:
        raise ValueError(f"Give one probability for each of the {len(theirs)} rows.")
    gaps = abs(chances - theirs)
    if gaps.max() < SINGLE_PRECISION:
        say(f"All {len(theirs)} probabilities are XGBoost's, to five decimals.")
    else:
        n_apart = np.sum(~(gaps < SINGLE_PRECISION))
        say(f"{n_apart} of {len(theirs)} differ from XGBoost's, by up to {gaps.max():.2g}.")


def challenge_xgboost(model: Any, final: bool = False) -> None:
    """Fit the model to ten fresh parts, and judge its RMSE against default XGBoost's."""
    if (stored := xgboost_results.results()) is None:
        return say(NO_XGBOOST)
    numbers = np.arange(N_PARTS) + N_PARTS * bool(final)
    theirs, ours = np.array(stored["errors"])[numbers], np.empty(N_PARTS)
    for place, (X, y, X_test, y_test) in enumerate(map(contest_part, numbers.tolist())):
        ours[place] = rmse(y_test, model.fit(X, y).predict(X_test))
    changes = 100 * (ours - theirs) / theirs.mean()
    half = T_FOR_TEN_PARTS * changes.std(ddof=1) / np.sqrt(N_PARTS)
    low, mean, high = changes.mean() + np.array([-half, 0, half])
    standing = VERDICTS[verdict(low, high, margin=0)].standing
    figures = f"{change_text(mean, low, high)}: {standing}"
    rows = "final" if final else "practice"
    say(f"On the {rows} parts, your error against default XGBoost's is {figures}.")


def goss_weights(residuals: Floats, cut: float, draws: Floats, chance: float) -> Floats:
    return np.where(abs(residuals) > cut, 1.0, (draws < chance) / chance)


@Check
def check_goss(answer: Callable) -> None:
    """Tries the weights of gradient-based one-side sampling."""
    rng = np.random.default_rng(0)
    cases = [
        {
            "residuals": np.array([-5.0, 1.0, 2.0, -0.5, 4.0]),
            "cut": 2.0,
            "draws": np.array([0.9, 0.1, 0.2, 0.25, 0.1]),
            "chance": 0.25,
        },
        {"residuals": rng.normal(size=30), "cut": 1.2, "draws": rng.random(30), "chance": 0.4},
    ]
    slips = {
        "A drawn row must also stand in for those that were not.": (
            lambda r, cut, draws, chance: 1.0 * ((abs(r) > cut) | (draws < chance))
        ),
        "A residual far below 0 is large too.": (
            lambda r, cut, draws, chance: np.where(r > cut, 1.0, (draws < chance) / chance)
        ),
    }
    compare(answer, cases, goss_weights, slips)
