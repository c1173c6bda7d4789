"""When a model predicts by leaf masks, and how they are laid out. The answers are the same."""

from typing import NamedTuple

import numpy as np

from boostbook.arrays import Floats, Ints, Records
from boostbook.columns import ColumnEncoder
from boostbook.forest.masks import (
    ALL_BITS,
    BLOCK,
    GROUP_BITS,
    SPAN,
    Masks,
    add_by_masks,
    write_masks,
)
from boostbook.forest.stages import Forest
from boostbook.instructions import MASK_WORDS
from boostbook.trees.binning import assign_bins, lay_out

FEWEST_ROWS = 32  # in one call
ROWS_TO_REPAY = 1500  # on the bundled tables, masks that pay at all do so after 1,000 to 4,000
MOST_COLUMNS, MOST_BINS, MOST_BYTES = 200, 20_000, 200_000_000


class MaskedForests(NamedTuple):
    """The bins that the trees' own thresholds make, and each forest's masks for them."""

    columns: Records
    edges: Floats
    forests: list[tuple[Forest, Masks]]

    def add_to(self, X: Floats, scores: Floats) -> None:
        by_column = np.empty((len(self.columns), len(X)), np.uint16)
        assign_bins(X, self.columns, self.edges, by_column, 0, len(X))
        firsts = self.columns["first_bin"].copy()
        bits, room = _aligned(BLOCK * MASK_WORDS), np.zeros((2, BLOCK), np.uint32)
        for (forest, masks), out in zip(self.forests, scores, strict=True):
            add_by_masks(X, by_column, firsts, forest.trees, masks, bits, room, out)


class Shortcut:
    """Writes a model's masks once it has been asked about enough rows to repay them."""

    def __init__(self, forests: tuple[Forest, ...], encoder: ColumnEncoder) -> None:
        self.forests, self.encoder = forests, encoder
        self.n_rows = 0
        self.masked: MaskedForests | None = None

    def masks_for(self, n_rows: int) -> MaskedForests | None:
        if n_rows < FEWEST_ROWS:
            return None
        before, self.n_rows = self.n_rows, self.n_rows + n_rows
        if before < ROWS_TO_REPAY <= self.n_rows:
            self.masked = mask_forests(self.forests, self.encoder)
        return self.masked


def mask_forests(forests: tuple[Forest, ...], encoder: ColumnEncoder) -> MaskedForests | None:
    """None if the trees are too large for masks, or ask too many different questions."""
    if forests[0].models[0]:  # Python objects, which compiled code cannot call
        return None
    column, threshold, level_set = (
        np.concatenate([forest.nodes[name][forest.nodes["leaf"] < 0] for forest in forests])
        for name in ("column", "threshold", "level_set")
    )
    used, sizes = np.unique(column), [np.diff(forest.starts["leaf"]) for forest in forests]
    if not 0 < len(used) <= MOST_COLUMNS or max(map(np.max, sizes)) > GROUP_BITS:
        return None
    edges_of, examples, n_levels = [], [], np.zeros(len(used), int)
    for place, j in enumerate(used):
        if level_set[own := column == j].any():
            feature = encoder.features[j]
            levels = encoder.lookups[feature["first_entry"] :][: feature["n_entries"]]
            n_levels[place] = levels.max() + 1
            edges_of.append(np.empty(0))
            examples.append(np.arange(n_levels[place]))
        else:
            edges_of.append(np.unique(threshold[own]))
            examples.append(np.append(edges_of[-1], [np.inf, np.nan]))
    n_bins = sum(map(len, examples))
    if n_bins > MOST_BINS or n_bins * sum(map(np.sum, sizes)) / 8 > MOST_BYTES:
        return None
    may_have_gaps = np.ones(len(used), bool)
    columns, edges = lay_out(used, edges_of, n_levels, may_have_gaps)
    place_of = np.searchsorted(used, np.arange(len(encoder.features)))
    masked = [(f, _blank_masks(size, n_bins)) for f, size in zip(forests, sizes, strict=True)]
    values, spans = np.concatenate(examples, dtype=float), np.empty(2 * GROUP_BITS, SPAN)
    for forest, masks in masked:
        write_masks(forest.trees, columns, place_of, values, spans, masks)
    return MaskedForests(columns, edges, masked)


def _blank_masks(n_leaves: Ints, n_bins: int) -> Masks:
    """A tree's bits lie within one word, or begin with one; and within one group."""
    first_bits, end = [], 0
    for size in n_leaves.tolist():
        for unit in (64, GROUP_BITS):
            if end % unit + size > unit:
                end += -end % unit
        first_bits.append(end)
        end += size
    n_groups = -(-end // GROUP_BITS)
    table = _aligned(n_groups * n_bins * MASK_WORDS)
    table.fill(ALL_BITS)
    return Masks(
        first_bits=np.array(first_bits),
        first_trees=np.searchsorted(first_bits, GROUP_BITS * np.arange(n_groups + 1)),
        table=table.reshape(n_groups, n_bins, MASK_WORDS),
        leaf_at=np.zeros(n_groups * GROUP_BITS + 65, np.uint32),
        step_at=np.zeros(n_groups * GROUP_BITS),
    )


def _aligned(n_words: int) -> Ints:
    """Words that begin with a line of the processor's cache, so that no mask takes one more."""
    words = np.empty(n_words + 8, np.uint64)
    return words[-words.ctypes.data % 64 // 8 :][:n_words]
