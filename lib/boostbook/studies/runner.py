"""Fit named models on shared splits, and return one tidy table."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, parallel_config
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.utils.validation import has_fit_parameter

from boostbook.columns.checks import seed_parameters
from boostbook.progress import progress_bar
from boostbook.studies.error import rmse
from boostbook.studies.problems import Problem, Split
from boostbook.studies.records import record
from boostbook.surroundings import building_site

Measure = Callable[[Any, Split], dict[str, Any] | list[dict[str, Any]]]


def prediction_error(model: Any, split: Split) -> dict[str, Any]:
    """The test `error` (RMSE, or log loss for a classifier), and the number of `trees` kept."""
    if hasattr(model, "classes_"):
        error = log_loss(split.y_test, model.predict_proba(split.X_test), labels=model.classes_)
    else:
        error = rmse(split.y_test, model.predict(split.X_test))
    return {"error": error, "trees": getattr(model, "n_estimators_", np.nan)}


def fit_on(model: Any, split: Split, seed: int) -> Any:
    """Fit a copy of the model, seeded by the split, stopping on its validation rows if it can."""
    model = clone(model)
    model.set_params(**dict.fromkeys(seed_parameters(model), seed))
    if split.X_val is not None and has_fit_parameter(model, "X_val"):
        return model.fit(split.X_train, split.y_train, X_val=split.X_val, y_val=split.y_val)
    return model.fit(split.X_train, split.y_train)


class Trial(NamedTuple):
    problem: Problem
    seed: int
    name: str
    model: Any


def _rows_of(trial: Trial, measure: Measure) -> list[dict]:
    problem, seed, name, model = trial
    split = problem.split(seed)
    with parallel_config(n_jobs=1):  # so that times compare, whichever models would use threads
        started = perf_counter()
        fitted = fit_on(model, split, seed)
        seconds = perf_counter() - started
    n_fitted = len(split.y_train) + (0 if split.y_val is None else len(split.y_val))
    overlap = len(split.y_test) / n_fitted if problem.overlapping else 0.0
    measured = measure(fitted, split)
    key = {"problem": problem.name, "split": seed, "model": name}
    return [
        {**key, **row, "seconds": seconds, "overlap": overlap}
        for row in (measured if isinstance(measured, list) else [measured])
    ]


def run_study(
    problems: Problem | Sequence[Problem],
    models: Mapping[str, Any],
    splits: int | Sequence[int] = 10,
    measure: Measure = prediction_error,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Fit every model on the same splits of every problem, in parallel through joblib.

    Parameters
    ----------
    problems : Problem or list of them
        From ``table_problem`` or ``synthetic_problem``.
    models : dict
        Unfitted scikit-learn estimators by name. Each is seeded with the split's seed.
    splits : int or list of int, default=10
        The splits' seeds; a number stands for 0, 1, 2 and so on.
    measure : function
        Given a fitted model and its split, returns a dict of figures or a list of such dicts.
    n_jobs : int, default=-1
        Number of joblib workers.

    Returns
    -------
    DataFrame
        A row for each dict, with ``problem``, ``split``, ``model``, the fit's ``seconds``, and
        ``overlap``: test rows over fitted rows, or 0 where every split has fresh rows.
    """
    problems = [problems] if isinstance(problems, Problem) else problems
    seeds = range(splits) if isinstance(splits, int | np.integer) else splits
    trials = [
        Trial(problem, seed, name, model)
        for problem, seed, (name, model) in product(problems, seeds, models.items())
    ]
    if not trials:
        raise ValueError("A study needs at least one of each: problems, models and splits.")
    results = run_trials(trials, measure, n_jobs)
    record(trials, results)
    return results


def run_trials(trials: list[Trial], measure: Measure, n_jobs: int) -> pd.DataFrame:
    jobs = [delayed(_rows_of)(trial, measure) for trial in trials]
    finished = Parallel(n_jobs, return_as="generator")(jobs)
    watched = progress_bar(
        finished, total=len(trials), unit="fit", leave=False, disable=building_site()
    )
    return pd.DataFrame([row for rows in watched for row in rows])
