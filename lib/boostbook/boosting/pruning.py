"""A minimum leaf size that rises with the variance of the leaf's residuals."""

from dataclasses import dataclass

import numpy as np

from boostbook.arrays import Floats, Ints
from boostbook.trees.grower import Grower, Placement, Task
from boostbook.trees.tree import Tree, assemble, leaves_of


@dataclass
class VariancePruner:
    """Wraps a grower, and removes each leaf that has too few rows for its noise.

    A leaf needs `rows_per_variance` × (variance of its residuals / variance of all residuals)
    rows. That caps the standard error of every leaf's mean at one common value.
    """

    grower: Grower
    X: Floats
    rows_per_variance: float

    def grow(self, task: Task, columns: Ints, max_depth: int) -> tuple[Tree, Placement]:
        tree, placement = self.grower.grow(task, columns, max_depth)
        leaf_of_row, n_grown = placement.leaf_of_row, tree.n_leaves
        overall = _variances(task, np.zeros_like(leaf_of_row))
        while tree.n_leaves > 1:
            n_rows = np.bincount(leaf_of_row, task.weights > 0)
            too_small = n_rows * overall < self.rows_per_variance * _variances(task, leaf_of_row)
            if not too_small.any():
                break
            tree = without_leaves(tree, too_small)
            leaf_of_row = leaves_of(self.X, tree)
        return tree, placement if tree.n_leaves == n_grown else Placement.of(tree, leaf_of_row)


def _variances(task: Task, group_of_row: Ints) -> Floats:
    weight = np.bincount(group_of_row, task.weights)
    total = np.bincount(group_of_row, task.weights * task.residuals)
    squares = np.bincount(group_of_row, task.weights * task.residuals**2)
    return squares / weight - (total / weight) ** 2


def without_leaves(tree: Tree, unwanted: Ints) -> Tree:
    """Put each unwanted leaf's sibling in their parent's place, so that it takes the rows of both.

    The sibling keeps its own splits. Dropping those too would often leave no tree at all.
    """
    nodes = tree.nodes.copy()
    gone = (nodes["leaf"] >= 0) & unwanted[nodes["leaf"]]
    for parent in reversed(np.flatnonzero(nodes["leaf"] < 0)):  # from below
        left = nodes[parent].left
        if gone[left]:
            nodes[parent] = nodes[left + 1]
        elif gone[left + 1]:
            nodes[parent] = nodes[left]
    left = np.where(nodes["leaf"] < 0, nodes["left"].astype(int), -1)
    kept = ("column", "threshold", "gain", "level_set", "gaps_right")
    nodes, _ = assemble(left, left + 1, **{name: nodes[name] for name in kept})
    return Tree(nodes, tree.level_sets)
