"""The three ways to a number of trees: as given, stopped early, or chosen and then refitted."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, tee
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split

from boostbook.arrays import Floats
from boostbook.booster.data import Data
from boostbook.booster.holdout.plan import ENOUGH_HELD_OUT, Holdout, Split
from boostbook.booster.refit import Growth, Refit
from boostbook.booster.settings import Settings
from boostbook.booster.training import Training
from boostbook.boosting.stopping import watch
from boostbook.columns import ColumnReader
from boostbook.forest import Model
from boostbook.losses import Loss, QuantileLoss, TweedieLoss, weighted_quantile
from boostbook.losses.own import CheckedLoss
from boostbook.progress import progress_bar
from boostbook.threads import Threads

MAX_AUTO_TREES = 10_000
TREES_WITHOUT_EVIDENCE = 100  # for a table too small to hold a row out
ROWS_TO_REFIT_BESIDE = 3000
CLEARLY_LOWER = 0.95  # a held-out loss, as a share of another
TOLERANCE = 5e-4  # under "auto", a fall by less than this share of the loss is no progress
SURE_PROGRESS = 2.5  # rate × trees: it leaves e^-2.5, a twelfth, of what a tree can see


class Fitted(NamedTuple):
    model: Model
    validation_loss: Floats
    settings: Settings
    first_trial: float = np.nan  # its lowest loss


@dataclass
class Fitting:
    """All that the runs of one fit share."""

    reader: ColumnReader
    loss: Loss
    classes: Any
    settings: Settings
    threads: Threads

    def as_given(self, data: Data) -> Fitted:
        return Fitted(self._grow(data, self.settings.n_estimators), np.empty(0), self.settings)

    def stop_early(self, data: Data, held_out: Data, is_doubtful: bool = False) -> Fitted:
        training = self._training(data)
        losses = self._watch(training.losses_on(held_out))
        model = training.model(self._best(losses, is_doubtful), self.classes)
        return Fitted(model, losses, self.settings)

    def stop_on_a_share(self, holdout: Holdout) -> Fitted:
        """The textbook's early stopping, whose model never learns from the held-out share."""
        data, share = holdout.data, self.settings.validation_fraction
        try:
            if holdout.units is None:
                seed, rows = self.settings.random_state % 2**32, np.arange(len(data.table))
                split = train_test_split(
                    rows, test_size=share, random_state=seed, stratify=data.classes
                )
            elif not (split := next(iter(holdout.trials(share)), None)):
                raise ValueError("there are too few groups")
        except ValueError as error:
            raise ValueError(f"early_stopping cannot hold out rows: {error}") from error
        rows, held = split
        return self.stop_early(data.take(rows), data.take(held), holdout.is_doubtful)

    def choose_and_refit(self, holdout: Holdout) -> Fitted:
        """Grow all trials in step and watch their mean loss. Then grow one model on all rows."""
        data, is_quantile = holdout.data, isinstance(self.loss, QuantileLoss)
        enough = ENOUGH_HELD_OUT * (3 if is_quantile else 1)  # to know a share within a point
        splits = holdout.trials(self.settings.validation_fraction, enough)
        if not splits:
            return Fitted(self._grow(data, TREES_WITHOUT_EVIDENCE), np.empty(0), self.settings)
        most = np.inf if self.settings.n_estimators == "auto" else self.settings.n_estimators

        def for_all_rows(n_rounds: int) -> int:
            return int(min(trees_for_all_rows(n_rounds, splits, len(data.table)), most))

        n_beside = self.threads.count // 2 if self._may_refit_beside(data) else 0
        with (
            Threads(self.threads.count - n_beside) as threads,
            Refit(partial(self._training, data), n_beside, self.threads) as refit,
        ):
            trials = [self._training(data.take(split.training), threads) for split in splits]
            held = [data.take(split.held_out) for split in splits]
            each = list(map(Training.losses_on, trials, held))
            each[0], of_first = tee(each[0])
            means = (sum(losses) / len(losses) for losses in zip(*each, strict=True))
            losses = self._watch(refit.following(means, for_all_rows))
            best = self._best(losses, holdout.is_doubtful)
            model = self._finish(refit.so_far(), for_all_rows(best))

        if is_quantile:
            parts = [
                trial.model(best, None).scores_in_blocks(rows.table, self.threads)
                for trial, rows in zip(trials, held, strict=True)
            ]
            model = shifted(
                model, aim(self.loss, holdout.of_held_out(splits).data, np.hstack(parts))
            )
        elif isinstance(self.loss, TweedieLoss):
            scores = model.scores_in_blocks(data.table, self.threads)
            model = shifted(model, aim(self.loss, data, scores))
        return Fitted(model, losses, self.settings, min(islice(of_first, len(losses))))

    def try_too(self, other: Settings, holdout: Holdout, fitted: Fitted) -> Fitted:
        """The fit with `other` settings, if one trial and then all find them clearly better."""
        rival, data = replace(self, settings=other), holdout.data
        for split in holdout.trials(other.validation_fraction)[:1]:
            pilot = rival.stop_early(data.take(split.training), data.take(split.held_out))
            if pilot.validation_loss.min() < CLEARLY_LOWER * fitted.first_trial:
                full = rival.choose_and_refit(holdout)
                if full.validation_loss.min() < CLEARLY_LOWER * fitted.validation_loss.min():
                    return full
        return fitted

    def _grow(self, data: Data, n_rounds: int) -> Model:
        return self._finish(Growth.of(self._training(data)), n_rounds)

    def _finish(self, growth: Growth, n_rounds: int) -> Model:
        left = n_rounds - len(growth.training.grown)
        for _ in self._shown(islice(growth.rounds, left), total=left):
            pass
        return growth.training.model(n_rounds, self.classes)

    def _best(self, losses: Floats, is_doubtful: bool) -> int:
        """The number of rounds with the lowest loss.

        Where groups were only guessed at, new rows may come from the same ones. So the trees go
        at least far enough to learn most of what sets a group apart.
        """
        least = int(SURE_PROGRESS / self.settings.learning_rate) if is_doubtful else 1
        skipped = max(min(least, len(losses)) - 1, 0)
        return 1 + skipped + int(np.argmin(np.nan_to_num(losses[skipped:], nan=np.inf)))

    def _watch(self, losses: Iterable[float]) -> Floats:
        patience, most = self.settings.n_iter_no_change, self.settings.n_estimators
        if most != "auto":
            return watch(self._shown(islice(losses, most), total=most), patience, tolerance=0)
        # A round costs a tree for each class, so with many it must bring more.
        tolerance = TOLERANCE * (1 if self.classes is None else max(1, len(self.classes) / 4))
        taken = watch(self._shown(islice(losses, MAX_AUTO_TREES), total=None), patience, tolerance)
        if len(taken) == MAX_AUTO_TREES:
            warnings.warn(
                f"The held-out loss was still falling after {MAX_AUTO_TREES:,} trees. Raise "
                "learning_rate or max_depth, or give n_estimators a larger number.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return taken

    def _may_refit_beside(self, data: Data) -> bool:
        """Small trees spend their time in Python. And a user's code may not expect two callers."""
        is_ours = isinstance(self.settings.leaf_model, str) and not isinstance(
            self.loss, CheckedLoss
        )
        return is_ours and len(data.table) >= ROWS_TO_REFIT_BESIDE

    def _training(self, data: Data, threads: Threads | None = None) -> Training:
        return Training(self.reader, data, self.loss, self.settings, threads or self.threads)

    def _shown(self, rounds: Iterable[Any], total: int | None) -> Iterable[Any]:
        return progress_bar(rounds, total=total, unit="tree") if self.settings.verbose else rounds


def trees_for_all_rows(n_trees: float, splits: list[Split], n_rows: int) -> int:
    """More rows bear a few more trees."""
    unused = 1 - np.mean([len(split.training) for split in splits]) / n_rows
    return round(n_trees * (1 + round(unused, 2)))


def aim(loss: Loss, data: Data, scores: Floats) -> float:
    """What to add to the scores so that a quantile has its share below it, or means their total.

    Trees that stop early leave a logarithm too low, and a quantile hugs the rows that it saw.
    """
    if isinstance(loss, QuantileLoss):
        return weighted_quantile(data.y - scores, data.weights, loss.level)
    total = (data.y * data.weights).sum()
    if isinstance(loss, TweedieLoss) and total > 0:
        return float(np.log(total / (np.exp(scores) * data.weights).sum()))
    return 0.0


def shifted(model: Model, shift: float) -> Model:
    return replace(model, start=model.start + shift)
