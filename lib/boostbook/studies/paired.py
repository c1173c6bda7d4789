"""Paired differences between models, with intervals and verdicts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from boostbook.arrays import Floats
from boostbook.words import change_text, verdict


def half_widths(differences: Floats, overlap: float, level: float = 0.95) -> Floats:
    """Half the width of a t interval for the mean difference, with splits along the last axis.

    Splits of one table share rows, so their results agree more than independent ones would.
    Nadeau and Bengio (2003) add `overlap`, test rows over training rows, to the usual 1/splits.
    """
    n = np.shape(differences)[-1]
    if n < 2:
        raise ValueError(f"An interval needs at least 2 splits; got {n}.")
    error = np.std(differences, axis=-1, ddof=1) * np.sqrt(1 / n + overlap)
    return stats.t.ppf((1 + level) / 2, n - 1) * error


def interval(differences: Floats, overlap: float, level: float = 0.95) -> tuple[float, float]:
    """The ends of that interval, for one study."""
    half = half_widths(differences, overlap, level)
    return float(np.mean(differences) - half), float(np.mean(differences) + half)


def in_words(row: Any, unit: str = "%", digits: int = 1) -> str:
    """A row of `paired_differences`, such as "−1.2% (−2.0 to −0.4): helps"."""
    return f"{change_text(row.difference, row.low, row.high, unit, digits)}: {row.verdict}"


def _pair_up(part: pd.DataFrame, metric: str, models: list[str], problem: object) -> pd.DataFrame:
    """One problem's results, with a row for each split and a column for each model."""
    if part.duplicated(["split", "model"]).any():
        raise ValueError(
            f"{problem} has several rows for one split and model. Select one, or average them."
        )
    scores = part.pivot(index="split", columns="model", values=metric)
    # Left alone, a gap would pass for the verdict "cannot tell".
    if gaps := {name for name in models if name not in scores or scores[name].isna().any()}:
        raise ValueError(f"On {problem}, {sorted(gaps)} lack a value of {metric!r} for some split.")
    return scores


def paired_differences(
    results: pd.DataFrame,
    against: str | Mapping[str, str],
    metric: str = "error",
    percent: bool = True,
    margin: float = 0.0,
    higher_is_better: bool = False,
    level: float = 0.95,
) -> pd.DataFrame:
    """Compare models split by split, within each problem.

    Parameters
    ----------
    results : DataFrame
        From ``run_study``, with one row for each problem, split and model.
    against : str or dict
        The model that all others are compared with, or ``{model: its control}``.
    metric : str, default="error"
        The column to compare.
    percent : bool, default=True
        Give differences in percent of the control's mean.
    margin : float, default=0.0
        The largest difference that does not matter, in the same units.
    higher_is_better : bool, default=False
        Which direction counts as helping.
    level : float, default=0.95
        The share of such intervals that should include the true difference.

    Returns
    -------
    DataFrame
        ``problem``, ``model``, ``against``, the mean ``difference`` (model minus control), its
        interval from ``low`` to ``high``, the model's ``wins`` in ``splits``, and a
        ``verdict``: "helps", "hurts", "too small to matter" or "cannot tell".
    """
    names = list(results["model"].unique())
    if isinstance(against, str):
        against = {name: against for name in names if name != against}
    if unknown := {*against, *against.values()} - {*names}:
        raise ValueError(f"No results for {sorted(unknown)}. The models are {names}.")
    sign, rows = -1 if higher_is_better else 1, []
    for problem, part in results.groupby("problem", sort=False):
        scores = _pair_up(part, metric, [*against, *against.values()], problem)
        for model, control in against.items():
            change = (scores[model] - scores[control]).to_numpy(float)
            if percent:
                change = 100 * change / (abs(scores[control].mean()) or 1)
            low, high = interval(change, part["overlap"].mean(), level)
            worse_by = sorted([sign * low, sign * high])
            rows.append(
                {
                    "problem": problem,
                    "model": model,
                    "against": control,
                    "difference": change.mean(),
                    "low": low,
                    "high": high,
                    "wins": int((sign * change < 0).sum()),
                    "splits": len(change),
                    "verdict": verdict(worse_by[0], worse_by[1], margin),
                }
            )
    return pd.DataFrame(rows)
