"""One run of the boosting loop: settings in, parts for the loop built, a `Model` out."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

import numpy as np

from boostbook.arrays import Floats, Ints
from boostbook.booster.data import (
    DROPOUT_STREAM,
    ENCODING_STREAM,
    SAMPLING_STREAM,
    THRESHOLD_STREAM,
    Data,
)
from boostbook.booster.settings import Settings, directions_of
from boostbook.booster.start import start_of
from boostbook.boosting import boost
from boostbook.boosting.dropout import Dropout
from boostbook.boosting.pruning import VariancePruner
from boostbook.boosting.sampling import Sampler
from boostbook.boosting.stopping import held_out_losses
from boostbook.columns import ColumnReader
from boostbook.columns.encoding import learn_encoding
from boostbook.forest import Forest, Model, Stage
from boostbook.forest.model import starting_scores
from boostbook.forest.unseen import STAND_INS, choose_stand_ins
from boostbook.leaves.base import LeafModel
from boostbook.leaves.constant import ConstantLeaves, RobustLeaves
from boostbook.leaves.custom import CustomLeaves
from boostbook.leaves.linear import LinearLeaves, LineRules, robust_scale
from boostbook.leaves.monotone import MonotoneLeaves
from boostbook.losses import Loss, RobustLoss
from boostbook.threads import Threads
from boostbook.trees.binning import make_bins
from boostbook.trees.exact import SklearnGrower
from boostbook.trees.grower import Grower, Limits
from boostbook.trees.histogram import HistogramGrower
from boostbook.trees.lanes import MOST_BINS

MAX_PATH_COLUMNS = 12
HELD_OUT_COPIES, FEWEST_STAND_INS = 16_384, 4  # many held-out rows with unseen levels get fewer


class Training:
    """Boosts on one set of rows. Take `rounds()` to grow trees, then ask for the `model`."""

    def __init__(
        self, reader: ColumnReader, data: Data, loss: Loss, settings: Settings, threads: Threads
    ) -> None:
        self.reader, self.data, self.loss = reader, data, loss
        self.settings, self.threads = settings, threads
        self.rate = float(settings.learning_rate)
        self.max_depth = int(min(settings.max_depth or len(data.table), 2**31))
        self.start, self.prediction, residuals, hessians = start_of(data, loss)
        self.has_hessians = hessians is not None
        n_levels = [len(levels) for levels in reader.levels]
        self.stand_ins = partial(choose_stand_ins, data.table, n_levels, residuals, data.weights)
        self.encoder, self.X, self.line_column, self.output_of_column = learn_encoding(
            data.table,
            n_levels,
            residuals,
            data.weights,
            for_lines=settings.leaf_model != "constant",
            seed=[settings.random_state, ENCODING_STREAM],
        )
        self.features = self.encoder.features[: len(self.line_column)]  # those that trees split on
        self.directions = directions_of(settings, reader, len(data.y))[self.features["source"]]
        self.grown: list[list[Stage]] = []

    def rounds(self) -> Generator[list[Stage]]:
        """Grow and keep one round of trees after another, without end."""
        for stages in boost(
            self.X,
            self.data.y,
            self.data.weights,
            self.prediction,
            loss=self.loss,
            sampler=self._sampler(),
            dropout=self._dropout(),
            grower=self._grower(),
            leaf_model=self._leaf_model(),
            learning_rate=self.rate,
        ):
            self.grown.append(stages)
            yield stages

    def losses_on(self, held_out: Data) -> Iterator[float]:
        """Grow rounds, and yield the loss on other rows after each."""
        n_unseen = self.stand_ins().unseen(held_out.table).any(axis=1).sum()
        count = np.clip(HELD_OUT_COPIES // (n_unseen or 1), FEWEST_STAND_INS, STAND_INS)
        spread = self.stand_ins(count).spread(held_out.table)
        return held_out_losses(
            self.rounds(),
            self.encoder.encode(spread.table),
            held_out.y,
            held_out.weights,
            starting_scores(self.start, len(spread.table)),
            spread=spread,
            loss=self.loss,
            learning_rate=self.rate,
        )

    def model(self, n_rounds: int, classes: Any) -> Model:
        """The model of the first `n_rounds` rounds."""
        if not np.isfinite(self.prediction).all():
            raise ValueError(f"The fit diverged. Lower learning_rate, now {self.rate}.")
        of_each_output = zip(*self.grown[:n_rounds], strict=True)
        forests = tuple(Forest.of(stages, self.rate) for stages in of_each_output)
        return Model(
            self.reader,
            self.encoder,
            self.start,
            forests,
            self.loss.link,
            classes,
            self.stand_ins(),
        )

    def _sampler(self) -> Sampler:
        return Sampler(
            subsample=float(self.settings.subsample),
            max_features=float(self.settings.max_features),
            source_of_column=self.features["source"].copy(),
            output_of_column=self.output_of_column,
            max_depth=self.max_depth,
            shrink_depth_every=self.settings.shrink_depth_every,
            rng=np.random.default_rng([self.settings.random_state, SAMPLING_STREAM]),
        )

    def _dropout(self) -> Dropout:
        return Dropout(
            proba=self.settings.dropout_proba,
            weight=self.settings.dropout_weight,
            iteration=self.settings.dropout_iteration,
            after=self.settings.apply_dropout_after,
            rng=np.random.default_rng([self.settings.random_state, DROPOUT_STREAM]),
        )

    def _grower(self) -> Grower:
        settings, n_rows = self.settings, len(self.X)
        limits = Limits(
            min_samples_leaf=int(min(settings.min_samples_leaf, n_rows)),
            min_child_weight=float(settings.min_child_weight),
            l2_regularization=float(settings.l2_regularization),
            min_split_gain=float(settings.min_split_gain),
        )
        exact = settings.tree_method == "sklearn"
        max_bins = n_rows if exact else int(min(settings.max_bins, MOST_BINS))
        bins = make_bins(self.X, self.features["n_levels"], max_bins, self.threads)
        bins.columns["direction"] = self.directions
        grower: Grower
        if exact:
            grower = SklearnGrower(bins, limits)
        else:
            weighted = self.has_hessians or bool((self.data.weights != 1).any())
            stream = [settings.random_state, THRESHOLD_STREAM]
            rng = np.random.default_rng(stream) if settings.random_thresholds else None
            grower = HistogramGrower(
                bins,
                limits,
                weighted=weighted,
                max_depth=self.max_depth,
                threads=self.threads,
                rng=rng,
            )
        if settings.min_samples_variance:
            return VariancePruner(grower, self.X, settings.min_samples_variance)
        return grower

    def _leaf_model(self) -> LeafModel:
        settings, penalty = self.settings, float(self.settings.l2_regularization)
        constant = ConstantLeaves(penalty, self.loss.max_step)
        columns = self.line_column[self.line_column >= 0]
        if settings.leaf_model == "constant" or len(columns) == 0:
            leaves = (
                RobustLeaves(self.loss, penalty) if isinstance(self.loss, RobustLoss) else constant
            )
            return MonotoneLeaves(leaves, self.directions) if self.directions.any() else leaves
        # Only an unsplit root can be smaller than `min_samples_leaf`. It too predicts its mean.
        min_rows = int(min(max(settings.min_samples_linear, settings.min_samples_leaf), 2**31))
        if settings.leaf_model in ("univariate", "ridge"):
            return self._linear_leaves(constant, columns, min_rows)
        return CustomLeaves(
            settings.leaf_model, self.X, columns, constant, min_rows, settings.extrapolate
        )

    def _linear_leaves(self, constant: ConstantLeaves, columns: Ints, min_rows: int) -> LeafModel:
        settings = self.settings
        ridge = settings.leaf_model == "ridge"
        on_path = ridge and settings.ridge_columns == "path"
        n_lines = len(columns) if ridge else min(len(columns), settings.top_k)
        if on_path:
            n_lines = min(n_lines, self.max_depth, MAX_PATH_COLUMNS)
        penalties: Floats = np.zeros(self.X.shape[1])
        if ridge and settings.ridge_alpha != "auto":
            penalties[columns] = settings.ridge_alpha * robust_scale(self.X[:, columns]) ** 2
        rules = LineRules(
            n_lines=int(n_lines),
            min_rows=min_rows,
            extrapolate=bool(settings.extrapolate),
            max_step=constant.max_step,
            ridge=ridge,
            by_variance=settings.feature_ranking == "variance",
            adaptive=settings.ridge_alpha == "auto",
            l2_regularization=constant.l2_regularization,
        )
        return LinearLeaves(
            self.X, self.line_column, on_path, penalties, rules, constant, self.threads
        )
