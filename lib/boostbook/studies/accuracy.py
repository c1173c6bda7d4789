"""The accuracy contest on California housing: the recipe against equally tuned CatBoost."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from boostbook.datasets import load_california
from boostbook.neighbours import NeighbourColumns
from boostbook.recipe import MOST_TREES, PATIENCE
from boostbook.studies.error import rmse
from boostbook.studies.peers import CatBoost
from boostbook.studies.problems import Problem, Split, table_problem
from boostbook.studies.runner import prediction_error, run_study

TUNING_SPLIT = 0  # both models were tuned on this split's validation rows


def tuned_catboost() -> CatBoost:
    """CatBoost's best settings, from the same search that found the recipe."""
    trees = {"iterations": MOST_TREES, "early_stopping_rounds": PATIENCE, "learning_rate": 0.05}
    best = {"depth": 7, "l2_leaf_reg": 4, "subsample": 1.0, "rsm": 0.5, "random_strength": 0.1}
    return CatBoost({**trees, **best, "leaf_estimation_method": "Gradient"})


def california(validation_size: float = 0.2) -> Problem:
    """A fifth of the rows for testing, and by default a fifth of the rest for stopping."""
    return table_problem("California", *load_california(), validation_size=validation_size)


def with_neighbours(problem: Problem) -> Problem:
    """The same splits, with columns that describe each row's neighbours among the training rows."""

    def split(seed: int) -> Split:
        rows, step = problem.split(seed), NeighbourColumns()
        X_train = step.fit_transform(rows.X_train, rows.y_train)
        X_test, X_val = step.transform(rows.X_test), step.transform(rows.X_val)
        return rows._replace(X_train=X_train, X_test=X_test, X_val=X_val)

    return Problem(f"{problem.name} with neighbours", split, problem.overlapping)


def on_tuning_split(
    problems: Sequence[Problem], models: Mapping[str, Any], seeds: int = 5
) -> pd.DataFrame:
    """The test RMSE of one model, averaged over seeds, and of the seeds' averaged prediction."""

    def keep_misses(model: Any, split: Split) -> dict[str, Any]:
        misses = model.predict(split.X_test) - split.y_test
        return {**prediction_error(model, split), "misses": misses}

    def fixed(problem: Problem) -> Problem:
        rows = problem.split(TUNING_SPLIT)
        return problem._replace(split=lambda seed: rows)  # the seed now moves only the model

    results = run_study([*map(fixed, problems)], models, seeds, keep_misses)
    summary = {
        "one model": ("error", "mean"),
        "averaged": ("misses", lambda misses: rmse(np.mean([*misses], axis=0), 0)),
    }
    return results.groupby(["problem", "model"], sort=False).agg(**summary).reset_index()
