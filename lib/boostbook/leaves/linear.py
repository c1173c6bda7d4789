"""Leaves that predict with straight lines.

Each line passes through the leaf's centre at the height of the constant leaf. So only slopes
need fitting, and a leaf without slopes predicts its constant.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boostbook.arrays import Floats, Ints, Records
from boostbook.compiled import kernel, unsigned
from boostbook.leaves.base import LINE, Leaves
from boostbook.leaves.constant import ConstantLeaves
from boostbook.leaves.moments import Moments, make_moments, measure_leaf
from boostbook.leaves.slopes import Solution, make_solution, ridge_slopes, univariate_slopes
from boostbook.threads import Threads
from boostbook.trees.grower import Placement, Task
from boostbook.trees.tree import Tree


class LineRules(NamedTuple):
    """How each leaf's lines are fitted."""

    n_lines: int  # the most in one leaf
    min_rows: int
    extrapolate: bool
    max_step: float
    ridge: bool = False  # one regression; otherwise the mean of one-column lines
    by_variance: bool = False
    adaptive: bool = False  # each ridge leaf sets its own penalty
    l2_regularization: float = 0.0


@kernel
def path_columns(nodes: Records, line_column: Ints, paths: Ints, of_leaf: Ints) -> None:
    """List the first columns that are split on above each node and leaf. `paths` starts as -1."""
    for index in range(len(nodes)):
        node = nodes[index]
        new = line_column[node.column]
        for k in range(paths.shape[1]):
            column = paths[index, k]
            if node.leaf >= 0:
                of_leaf[node.leaf, k] = column
                continue
            if column < 0:
                column = new
            if column == new:
                new = -1
            paths[node.left, k] = paths[node.left + 1, k] = column


@kernel
def fit_lines(
    X: Floats,
    residuals: Floats,
    hessians: Floats | None,
    weights: Floats,
    placement: Placement,
    drawn: Ints,
    candidates: Ints,
    column_penalties: Floats,
    rules: LineRules,
    moments: Moments,
    solution: Solution,
    lines: Records,
    start: int,
    end: int,
) -> None:
    """Fit the `lines` of the leaves whose rows begin in `placement.order[start:end]`.

    `candidates` holds the columns of each leaf, or one row of them for all leaves. `drawn` is
    working space, as long as the rows.
    """
    chosen, slopes, penalties = solution
    order, starts = placement.order, placement.starts
    for leaf in range(len(lines)):
        columns, n_lines = candidates[leaf % len(candidates)], 0
        for k in range(len(columns)):
            n_lines += columns[k] >= 0
        if not start <= starts[leaf] < end or n_lines == 0:
            continue
        last = unsigned(starts[leaf])
        for i in range(unsigned(starts[leaf]), unsigned(starts[leaf + 1])):
            drawn[last] = order[i]
            last += unsigned(weights[order[i]] > 0)
        rows = drawn[starts[leaf] : np.int64(last)]
        if len(rows) < rules.min_rows:
            continue
        total_w, noise = measure_leaf(
            X, residuals, hessians, weights, rows, columns[:n_lines], moments
        )
        shrink = 1.0
        if rules.ridge:
            # An adaptive leaf acts as if it had one more row for each column, with no slope.
            extra = n_lines / len(rows) + rules.l2_regularization / total_w
            for k in range(n_lines):
                fixed = column_penalties[columns[k]]
                penalties[k] = extra * moments.spread[k] if rules.adaptive else fixed
            gain = ridge_slopes(moments, penalties, slopes[:n_lines])
            if rules.adaptive and gain > 0:  # by luck alone, each column gains `noise`
                shrink = max(0.0, 1 - n_lines * noise / gain)
        else:
            n_lines = univariate_slopes(moments, rules.by_variance, chosen, slopes)
        swing = 0.0  # how far the lines can take a training row from the constant
        for k in range(n_lines):
            centre, low, high = (
                moments.centre[chosen[k]],
                moments.low[chosen[k]],
                moments.high[chosen[k]],
            )
            swing += abs(slopes[k]) * max(high - centre, centre - low)
        if shrink == 0 or not np.isfinite(swing):  # or values so large that their squares overflow
            continue
        if swing * shrink > rules.max_step:  # the lines get the same guard as the Newton step
            shrink = rules.max_step / swing
        for k in range(n_lines):
            line, j = lines[leaf, k], chosen[k]
            line.column, line.slope, line.centre = columns[j], shrink * slopes[k], moments.centre[j]
            line.low = -np.inf if rules.extrapolate else moments.low[j]
            line.high = np.inf if rules.extrapolate else moments.high[j]


@dataclass
class LinearLeaves:
    """Univariate or ridge leaves, on the columns of `X` that `line_column` names."""

    X: Floats
    line_column: Ints  # for each column that trees split on, its form for a line, or -1
    on_path: bool  # whether a leaf uses only the columns that are split on above it
    penalties: Floats  # on each column's slope, in a ridge leaf
    rules: LineRules
    constant: ConstantLeaves
    threads: Threads

    def fit(self, task: Task, tree: Tree, placement: Placement) -> Leaves:
        if self.on_path:
            paths = np.full((len(tree.nodes), self.rules.n_lines), -1)
            candidates = np.empty((tree.n_leaves, self.rules.n_lines), np.int64)
            path_columns(tree.nodes, self.line_column, paths, candidates)
        else:
            candidates = self.line_column[None, self.line_column >= 0]
        drawn = np.empty_like(placement.order)
        lines = np.zeros((tree.n_leaves, self.rules.n_lines), LINE)
        lines["column"] = self.line_column.max()  # an unused line must not meet a gap either

        def fit_some(start: int, end: int) -> None:
            moments = make_moments(candidates.shape[1], self.rules.ridge)
            solution = make_solution(self.rules.n_lines)
            fit_lines(
                self.X, task.residuals, task.hessians, task.weights, placement, drawn, candidates,
                self.penalties, self.rules, moments, solution, lines, start, end,
            )  # fmt: skip

        self.threads.share(fit_some, size=len(drawn), steps=len(drawn) * candidates.shape[1])
        constant = self.constant.fit(task, tree, placement)
        return Leaves(constant.values, constant.weights, lines)


def robust_scale(X: Floats) -> Floats:
    """Each column's standard deviation, judged by its median so that wild values cannot sway it.

    Values equal to the median are left out, or a column of mostly zeros would have no scale.
    """
    scale = np.ones(X.shape[1])
    for column, values in enumerate(X.T):
        distance = np.abs(values - np.median(values))
        if distance.any():
            scale[column] = 1.4826 * np.median(distance[distance > 0])  # 1 for a standard normal
    return scale
