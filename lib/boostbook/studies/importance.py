"""Permutation importance, of one column or of several together."""

from typing import Any

import numpy as np

from boostbook.arrays import Floats
from boostbook.studies.error import rmse

REPEATS = 3


def squared_error(model: Any, X: Floats, y: Floats) -> float:
    return rmse(y, model.predict(X)) ** 2


def shuffled(X: Floats, columns: list[int], seed: int) -> Floats:
    """A copy in which each row has these columns from one other row."""
    mixed = X.copy()
    mixed[:, columns] = np.random.default_rng(seed).permutation(X[:, columns])
    return mixed


def shuffling_cost(model: Any, X: Floats, y: Floats, columns: list[int]) -> float:
    """How much the mean squared error rises when these columns are shuffled together."""
    errors = [squared_error(model, shuffled(X, columns, seed), y) for seed in range(REPEATS)]
    return float(np.mean(errors)) - squared_error(model, X, y)
