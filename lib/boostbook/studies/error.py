"""The measure of a regression, in NumPy alone, so that it works in the page too."""

from typing import Any

import numpy as np


def rmse(y: Any, prediction: Any) -> float:
    """The root of the mean squared error."""
    return float(np.sqrt(np.mean((np.asarray(y) - prediction) ** 2)))
