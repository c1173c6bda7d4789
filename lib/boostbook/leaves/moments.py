"""The means, ranges and covariances inside one leaf: all that least squares needs."""

from typing import NamedTuple

import numpy as np

from boostbook.arrays import Floats, Ints
from boostbook.compiled import summing_step, unsigned

BLOCK = 256  # rows copied together, few enough to stay in the processor's cache


class Moments(NamedTuple):
    """Statistics of a leaf's columns. A row counts with its weight times its Hessian, w."""

    centre: Floats
    low: Floats
    high: Floats
    spread: Floats  # sum of w × (x − centre)²
    with_residual: Floats  # sum of weight × residual × (x − centre)
    between: Floats  # sum of w × (x − centre) × (x' − centre') for x' before x, if it has rows
    block: Floats  # working space, for a block of rows


def make_moments(n_columns: int, pairs: bool) -> Moments:
    """Room for the moments of so many columns, and for those of their `pairs` if asked."""
    return Moments(
        centre=np.empty(n_columns),
        low=np.empty(n_columns),
        high=np.empty(n_columns),
        spread=np.empty(n_columns),
        with_residual=np.empty(n_columns),
        between=np.empty((n_columns if pairs else 0, n_columns)),
        block=np.empty((n_columns + 2, BLOCK + 8)),  # padded, or its rows compete for cache slots
    )


@summing_step
def measure_leaf(
    X: Floats,
    residuals: Floats,
    hessians: Floats | None,
    weights: Floats,
    rows: Ints,
    columns: Ints,
    moments: Moments,
) -> tuple[float, float]:
    """Fill `moments` for some rows and columns. Return the sum of w, and the residuals' noise."""
    centre, low, high, spread, with_residual, between, block = moments
    n_columns = len(columns)
    n_paired = min(n_columns, len(between))
    w, pulls = block[-1], block[-2]
    origin = rows[0]  # measuring from one of the leaf's rows keeps the digits of close values
    for j in range(n_columns):
        low[j] = high[j] = X[origin, columns[j]]
        centre[j] = spread[j] = with_residual[j] = 0.0
    for j in range(n_paired):
        for k in range(j):
            between[j, k] = 0.0
    total_w = total_pull = pull_squares = cross = w_squares = 0.0

    for first in range(0, len(rows), BLOCK):
        size = min(BLOCK, len(rows) - first)
        for i in range(size):
            row = rows[unsigned(first + i)]
            w[i] = weights[row] if hessians is None else weights[row] * hessians[row]
            pulls[i] = weights[row] * residuals[row]
        for j in range(n_columns):
            column = unsigned(columns[j])
            zero, least, most = X[origin, column], low[j], high[j]
            for i in range(size):
                value = X[rows[unsigned(first + i)], column]
                least, most = min(least, value), max(most, value)
                block[j, i] = value - zero
            low[j], high[j] = least, most
        for i in range(size):
            total_w += w[i]
            total_pull += pulls[i]
            pull_squares += pulls[i] * pulls[i]
            cross += pulls[i] * w[i]
            w_squares += w[i] * w[i]
        for j in range(n_columns):
            total = squares = products = 0.0
            for i in range(size):
                x = block[j, i]
                total += w[i] * x
                squares += w[i] * x * x
                products += pulls[i] * x
            centre[j] += total
            spread[j] += squares
            with_residual[j] += products
        for j in range(n_paired):
            for k in range(j):
                products = 0.0
                for i in range(size):
                    products += w[i] * block[j, i] * block[k, i]
                between[j, k] += products

    # So far the sums are about the origin, and `centre` holds the sum of w × x. Recentre them.
    total_w = max(total_w, 1e-300)
    for j in range(n_paired):
        for k in range(j):
            between[j, k] -= centre[j] / total_w * centre[k]
    for j in range(n_columns):
        mean = centre[j] / total_w
        spread[j] -= mean * centre[j]
        with_residual[j] -= mean * total_pull
        centre[j] = X[origin, columns[j]] + mean
    step = total_pull / total_w
    return total_w, max(pull_squares - 2 * step * cross + step * step * w_squares, 0.0) / total_w
