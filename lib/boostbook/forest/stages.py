"""Prediction: send rows down fitted trees, and add up what their leaves say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from boostbook.arrays import Floats, Ints, Records, record_type
from boostbook.compiled import kernel, of_fixed_types, step, unsigned
from boostbook.instructions import borrowed
from boostbook.leaves.base import Leaves, have_slopes
from boostbook.trees.grower import Placement
from boostbook.trees.tree import Tree, find_leaves, leaves_of

# Rows that pass through all the trees together, while they are in the cache. Trees with level sets
# go node by node, and need more.
BLOCK, LONG_BLOCK = 128, 2048

# Where one tree's part begins in each of a forest's arrays.
START = record_type(node="i8", level_set="i8", leaf="i8")


class Stage(NamedTuple):
    """One tree and its fitted leaves."""

    tree: Tree
    leaves: Leaves

    def add_to(self, X: Floats, rate: float, out: Floats) -> None:
        """Add `rate` times the tree's prediction to `out`."""
        leaf_of_row, (values, _, lines, _) = leaves_of(X, self.tree), self.leaves
        room = np.empty_like(leaf_of_row)
        add_leaves(X, leaf_of_row, 0, values, lines, have_slopes(lines), rate, room, out)
        self._add_models(X, rate, out, leaf_of_row)

    def add_to_placed(self, X: Floats, rate: float, out: Floats, placement: Placement) -> None:
        """The same for the rows that the tree grew on, which saves 5% of a fit with lines."""
        add_placed(X, placement, self.leaves.values, self.leaves.lines, rate, out)
        self._add_models(X, rate, out, placement.leaf_of_row)

    def _add_models(self, X: Floats, rate: float, out: Floats, leaf_of_row: Ints) -> None:
        for leaf, model in enumerate(self.leaves.models):
            if model is not None and (inside := leaf_of_row == leaf).any():
                out[inside] += rate * model.predict(X[inside])


@step
def rise(line: Any, value: float) -> float:
    """How far a line lies above its leaf's constant, at this value of its column."""
    return line.slope * (min(max(value, line.low), line.high) - line.centre)


@kernel
def add_placed(
    X: Floats, placement: Placement, values: Floats, lines: Records, rate: float, out: Floats
) -> None:
    """Add `rate` times each row's leaf value to `out`, and then each leaf's lines to its rows."""
    leaf_of_row, order, starts = placement
    for row in range(len(out)):
        out[row] += rate * values[leaf_of_row[row]]
    for leaf in range(len(lines)):
        for k in range(lines.shape[1]):
            line = lines[leaf, k]
            if line.slope != 0:
                for i in range(unsigned(starts[leaf]), unsigned(starts[leaf + 1])):
                    out[order[i]] += rate * rise(line, X[order[i], line.column])


@kernel
def add_leaves(
    X: Floats,
    leaf_of_row: Ints,
    first_leaf: int,
    values: Floats,
    lines: Records,
    has_slopes: Ints,
    rate: float,
    on_slopes: Ints,
    out: Floats,
) -> None:
    """Add `rate` times each row's leaf value and lines to `out`. `on_slopes` is working space."""
    first = unsigned(first_leaf)
    if len(has_slopes) == 0:
        for row in range(len(out)):
            out[row] += rate * values[first + leaf_of_row[row]]
        return
    count = unsigned(0)
    for row in range(len(out)):  # set rows aside without an `if`, which would be mispredicted
        leaf = first + leaf_of_row[row]
        on_slopes[count] = row
        count += unsigned(has_slopes[leaf])
        out[row] += rate * values[leaf] * (1 - has_slopes[leaf])
    for i in range(count):
        row, leaf = on_slopes[i], first + leaf_of_row[on_slopes[i]]
        height = values[leaf]
        for k in range(lines.shape[1]):
            line = lines[leaf, k]
            height += rise(line, X[row, line.column])
        out[row] += rate * height


class Trees(NamedTuple):
    """What compiled code needs of a `Forest`."""

    rate: float
    starts: Records
    nodes: Records
    level_sets: Ints
    values: Floats
    lines: Records
    has_slopes: Ints


@of_fixed_types
@kernel
def walk_trees(X: Floats, trees: Trees, room: Ints, out: Floats) -> None:
    """Add all the trees to `out`, for as many rows at a time as each half of `room` can hold."""
    X, trees, room, out = borrowed((X, trees, room, out))
    rate, starts, nodes, level_sets, values, lines, has_slopes = trees
    leaves, on_slopes, size = room[0], room[1], room.shape[1]
    for first in range(0, len(X), size):
        block, total = X[first : first + size], out[first : first + size]
        for tree in range(len(starts) - 1):
            start, end = starts[tree], starts[tree + 1]
            sets = level_sets[start.level_set : end.level_set]
            find_leaves(block, nodes[start.node : end.node], sets, leaves)
            add_leaves(block, leaves, start.leaf, values, lines, has_slopes, rate, on_slopes, total)


@dataclass(frozen=True, eq=False)
class Forest:
    """A sequence of stages, packed into a few arrays so that one call can predict with all."""

    rate: float
    starts: Records  # one for each tree, and one for the ends of the arrays
    nodes: Records
    level_sets: Ints
    values: Floats
    weights: Floats
    lines: Records
    models: tuple[tuple[Any, ...], ...]  # for each tree, its leaves' models of the user's, if any

    @classmethod
    def of(cls, stages: Sequence[Stage], rate: float) -> Self:
        """Pack the stages."""
        trees, leaves = [stage.tree for stage in stages], [stage.leaves for stage in stages]
        starts = np.zeros(len(stages) + 1, START)
        starts["node"][1:] = np.cumsum([len(tree.nodes) for tree in trees])
        starts["level_set"][1:] = np.cumsum([len(tree.level_sets) for tree in trees])
        starts["leaf"][1:] = np.cumsum([len(fitted.values) for fitted in leaves])
        return cls(
            rate=rate,
            starts=starts,
            nodes=_join([tree.nodes for tree in trees]),
            level_sets=_join([tree.level_sets for tree in trees]),
            values=_join([fitted.values for fitted in leaves]),
            weights=_join([fitted.weights for fitted in leaves]),
            lines=_join([fitted.lines for fitted in leaves]),
            models=tuple(fitted.models for fitted in leaves),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[Stage]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Stage:
        start, end = self.starts[:-1][index], self.starts[1:][index]
        sets = self.level_sets[start.level_set : end.level_set]
        own = slice(start.leaf, end.leaf)
        leaves = Leaves(self.values[own], self.weights[own], self.lines[own], self.models[index])
        return Stage(Tree(self.nodes[start.node : end.node], sets), leaves)

    @cached_property
    def trees(self) -> Trees:
        arrays = self.starts, self.nodes, self.level_sets, self.values, self.lines
        return Trees(float(self.rate), *arrays, have_slopes(self.lines))

    def add_to(self, X: Floats, out: Floats) -> None:
        """Add every tree's prediction to `out`."""
        if self.models[0]:  # Python objects, which compiled code cannot call
            for stage in self:
                stage.add_to(X, self.rate, out)
            return
        size = min(LONG_BLOCK if len(self.level_sets) else BLOCK, len(X) + 1)
        walk_trees(X, self.trees, np.empty((2, size), np.uint32), out)


def _join(arrays: Sequence[Records]) -> Records:
    """`np.concatenate`, without its slow comparison of record types."""
    shape = (sum(map(len, arrays)), *arrays[0].shape[1:])
    return np.ndarray(shape, arrays[0].dtype, bytearray().join(a.tobytes() for a in arrays))
