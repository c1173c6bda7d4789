"""From a leaf's moments to the slopes of its lines."""

from typing import NamedTuple

import numpy as np

from boostbook.arrays import Floats, Ints
from boostbook.compiled import step
from boostbook.leaves.moments import Moments


class Solution(NamedTuple):
    """Room for one leaf's lines while they are worked out."""

    chosen: Ints  # each line's place among the leaf's columns
    slopes: Floats
    penalties: Floats


def make_solution(n_lines: int) -> Solution:
    return Solution(np.arange(n_lines), slopes=np.empty(n_lines), penalties=np.empty(n_lines))


@step
def univariate_slopes(moments: Moments, by_variance: bool, chosen: Ints, slopes: Floats) -> int:
    """Choose the best columns, give each its least-squares slope over their number; count them."""
    spread, with_residual = moments.spread, moments.with_residual
    n_lines = 0
    while n_lines < len(chosen):
        best, best_merit = -1, -1.0
        for j in range(len(spread)):
            is_free = spread[j] > 0  # a constant column has no line
            for k in range(n_lines):
                is_free &= chosen[k] != j
            if is_free:
                # This is the squared correlation, up to a factor that the leaf's columns share.
                merit = (
                    spread[j] if by_variance else with_residual[j] / spread[j] * with_residual[j]
                )
                if merit > best_merit:
                    best, best_merit = j, merit
        if best < 0:
            break
        chosen[n_lines] = best
        n_lines += 1
    for k in range(n_lines):
        slopes[k] = with_residual[chosen[k]] / spread[chosen[k]] / n_lines
    return n_lines


@step
def ridge_slopes(moments: Moments, penalties: Floats, slopes: Floats) -> float:
    """Solve (covariances + penalties) × slopes = covariances with the residual. Return the gain.

    This is Gaussian elimination on a symmetric matrix, of which `between` holds the lower half.
    """
    matrix, n_columns, gain = moments.between, len(slopes), 0.0
    for j in range(n_columns):
        # The slight extra penalty keeps duplicate columns solvable even without any other.
        varies = moments.spread[j] > 0
        matrix[j, j] = moments.spread[j] * (1 + 1e-10) + penalties[j] if varies else np.inf
        slopes[j] = moments.with_residual[j]
    for j in range(n_columns):
        for below in range(n_columns - 1, j, -1):
            factor = matrix[below, j] / matrix[j, j]
            for k in range(j + 1, below + 1):
                matrix[below, k] -= factor * matrix[k, j]
            slopes[below] -= factor * slopes[j]
    for j in range(n_columns - 1, -1, -1):
        for below in range(j + 1, n_columns):
            slopes[j] -= matrix[below, j] * slopes[below]
        slopes[j] /= matrix[j, j]
        gain += slopes[j] * moments.with_residual[j]
    return gain
