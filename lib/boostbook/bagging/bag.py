"""What both bags share: drawing the samples, fitting the members, and asking them all."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import Tags, get_tags

from boostbook.arrays import Floats, Ints
from boostbook.bagging.defaults import rare_share, sample_size
from boostbook.bagging.shortlist import best_rows
from boostbook.booster.data import Rows
from boostbook.booster.ensemble import Ensemble
from boostbook.booster.rules import check_parameter, check_parameters, is_whole
from boostbook.columns import ColumnReader
from boostbook.columns.cells import names_of
from boostbook.columns.checks import (
    check_data,
    columns_seen,
    make_seed,
    require_names,
    seed_parameters,
    take_rows,
)
from boostbook.estimators import BoostingClassifier, BoostingRegressor
from boostbook.forest.checks import require
from boostbook.progress import progress_bar
from boostbook.threads import Threads

BOOSTERS = (BoostingRegressor, BoostingClassifier)
MAX_BAG_CELLS = 100_000_000
STEPS_PER_MEMBER = 100  # the rough cost of asking one member about one row


@dataclass(repr=False, eq=False)
class PercentileBagging(Ensemble):
    """The parameters, attributes and methods that both bags have.

    Parameters
    ----------
    estimator : scikit-learn estimator, optional
        The model that each member copies. By default a booster that grows with its sample: from
        40 trees of depth 3 on 100 rows to 60 trees of depth 6 on 6,400 or more. For a rare outcome
        it has 70 shallower trees with ridge leaves.
    n_estimators : int, default=100
        Number of members.
    max_samples : int, float or "auto", default="auto"
        Rows for each member, drawn with replacement: a count (int) or a share (float), which may
        exceed the number of rows. "auto" is the largest of a tenth of the rows, 25 times their
        square root, and enough to expect 100 of a rare outcome (a rare class, or targets far from
        the rest). It stops at 60% of the rows, so that most members miss any one row, unless a
        member would then expect fewer than five of the rare outcome.
    percentile : float, default=20
        The percentile of the members' predictions to report. Changing it needs no refit.
    random_state : int, RandomState or None, default=0
        Seeds the draws and the members. None draws a fresh seed.
    n_jobs : int or None, default=None
        Number of threads, counted as for a booster. It never changes a result.
    verbose : bool, default=False
        Show a progress bar.

    Attributes
    ----------
    estimators_ : list
        The fitted members.
    max_samples_ : int
        The number of rows that each member drew.
    """

    estimator: Any = None
    n_estimators: int = 100
    max_samples: int | float | str = "auto"
    percentile: float = 20
    random_state: Any = 0
    n_jobs: int | None = None
    verbose: bool = False

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the members. Weights set each row's chance of being drawn, and are not passed on."""
        self._begin_fit()
        X, y, weights = check_data(self, X, y, sample_weight)
        rare = rare_share(self._outcome(y, weights), weights)
        self.max_samples_ = size = self._sample_size(X, rare)
        template = (
            self._default_member(size, rare) if self.estimator is None else clone(self.estimator)
        )
        # The book's own boosters share one reading of the table. Other members each get the table.
        self._shares_reading = type(template) in BOOSTERS
        if self._shares_reading:
            check_parameters(template)
            if template.cv is not None:
                raise ValueError("A member cannot have cv, since it sees a sample of the rows.")
            reader, table = ColumnReader.learn(X)
        self._names = None if self._shares_reading else names_of(X)  # scikit-learn checks only text
        seeded = seed_parameters(template)
        seed, ladder = make_seed(self.random_state), np.cumsum(weights)
        members: list[Any] = [None] * self.n_estimators

        def fit_member(number: int) -> None:
            rng = np.random.default_rng([seed, number])
            rows = np.searchsorted(ladder, rng.random(size) * ladder[-1])
            member = _seeded_copy(template, seeded, int(rng.integers(2**31 - 1)))
            if self._shares_reading:
                task = member.task_for(y[rows])
                data = task.data(Rows(table[rows], y[rows], np.ones(size)))
                member.fit_data(reader, task, data)
                vars(member).update(columns_seen(self))
            else:
                if (y[rows] == y[rows[0]]).all():  # many models refuse a target of one value
                    member = self._constant_member()
                member.fit(take_rows(X, rows), y[rows])
            members[number] = member
            bar.update()

        with (
            progress_bar(total=self.n_estimators, unit="member", disable=not self.verbose) as bar,
            Threads(self.n_jobs) as threads,
        ):
            # Tiny members spend their time in Python, where threads only get in each other's way.
            threads.each(fit_member, range(self.n_estimators), steps=20 * size * X.shape[1])
        self.estimators_ = members
        return self

    def predict_members(self, X: Any) -> Floats:
        """Every member's prediction, of shape (members, rows)."""
        return self._ask_members(X, summarize=lambda predictions: predictions)

    def shortlist(self, X: Any, k: int, groups: Any = None) -> Any:
        """The positions of the ``k`` safest bets: the rows with the highest percentile, best first.

        Of rows with equal percentiles, the higher mean of the members comes first, and then the
        earlier row. If there are fewer than ``k`` rows, all are listed. Given ``groups``, a label
        for each row, the result is a dict with such a list for each label.

        Examples
        --------
        >>> from boostbook import PercentileBaggingRegressor
        >>> from boostbook.datasets import make_clicks
        >>> bag = PercentileBaggingRegressor().fit(*make_clicks(random_state=0))
        >>> offers = [[-4.0], [0.0], [0.2], [3.0]]
        >>> best = bag.shortlist(offers, k=1, groups=["ann", "ann", "bo", "bo"])
        >>> {user: rows.tolist() for user, rows in best.items()}
        {'ann': [1], 'bo': [2]}
        """
        check_parameter("percentile", self.percentile)
        if not is_whole(k) or k < 1:
            raise ValueError(f"k must be a whole number of at least 1; got {k!r}.")

        def percentile_and_mean(members: Floats) -> Floats:
            return np.array([np.percentile(members, self.percentile, axis=0), members.mean(axis=0)])

        scores, means = self._ask_members(X, summarize=percentile_and_mean)
        return best_rows(scores, tie_breaks=means, k=k, groups=groups)

    def predict_contributions(self, X: Any) -> NoReturn:
        """Refused, since a percentile is no sum of trees. Explain a member of ``estimators_``."""
        raise ValueError(
            "A percentile is no sum of trees, so it has no exact contributions. Explain the "
            "members in estimators_: the mean of theirs explains their mean raw score."
        )

    def check_loaded(self) -> None:
        require(type(self._shares_reading) is bool, "it does not say how its members read")
        if self._names is not None:
            self._require_columns(self._names)
        self._require_members(self._shares_reading)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = (
            self.estimator is None or get_tags(self.estimator).input_tags.allow_nan
        )
        return tags

    def _percentile(self, X: Any) -> Floats:
        check_parameter("percentile", self.percentile)
        return self._ask_members(
            X, summarize=lambda rows: np.percentile(rows, self.percentile, axis=0)
        )

    def _ask_members(self, X: Any, summarize: Callable[[Floats], Floats]) -> Floats:
        """Summarize the members' predictions a block of rows at a time, never holding them all."""
        X, members = self._checked(X), self.estimators_
        require_names(names_of(X), self._names)
        if self._shares_reading:
            X = members[0].model_.reader.read(X)

        def ask(rows: Ints) -> Floats:
            block = take_rows(X, rows)
            if self._shares_reading:
                return summarize(
                    self._means(np.array([m.model_.scores(block)[0] for m in members]))
                )
            return summarize(np.array([self._ask(member, block) for member in members]))

        with Threads(self.n_jobs) as threads:
            return threads.by_blocks(ask, np.arange(len(X)), STEPS_PER_MEMBER * len(members))

    def _sample_size(self, X: Any, rare: float) -> int:
        if isinstance(self.max_samples, str):
            return sample_size(len(X), rare)
        size = self.max_samples if is_whole(self.max_samples) else self.max_samples * len(X)
        if size > 10 * len(X) and size > MAX_BAG_CELLS / X.shape[1]:
            raise ValueError(
                f"max_samples={self.max_samples} asks for {size:,.0f} rows a member. The limit is "
                f"ten times the table, or {MAX_BAG_CELLS:,} values if that is more."
            )
        return max(1, round(size))

    def _default_member(self, n_rows: int, rare: float) -> Any:
        raise NotImplementedError

    def _outcome(self, y: Any, weights: Floats) -> Floats:
        """Check the target, and return it as numbers."""
        raise NotImplementedError

    def _constant_member(self) -> Any:
        raise NotImplementedError

    def _ask(self, member: Any, X: Any) -> Floats:
        """One member's predictions."""
        raise NotImplementedError

    def _means(self, scores: Floats) -> Floats:
        """All members' predictions, from their raw scores."""
        raise NotImplementedError


def _seeded_copy(template: Any, seeded: list[str], seed: int) -> Any:
    if seeded == ["random_state"] and type(template) in BOOSTERS:
        return replace(template, random_state=seed)  # the general way takes as long as a tiny fit
    return deepcopy(template).set_params(**dict.fromkeys(seeded, seed))
