"""What the automatic regressor and classifier share: folds, members, and their blend."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from boostbook.arrays import Floats
from boostbook.auto.blend import Blend, kinds_for, mean_loss
from boostbook.auto.members import Job, Kind, Members
from boostbook.booster.ensemble import Ensemble
from boostbook.booster.fitting import trees_for_all_rows
from boostbook.booster.holdout.plan import Split, plan
from boostbook.booster.intake import take_in
from boostbook.booster.task import Task
from boostbook.columns.checks import columns_seen, make_seed
from boostbook.forest.checks import require
from boostbook.forest.contributions import contributions
from boostbook.losses import Loss
from boostbook.progress import progress_bar
from boostbook.threads import Threads

LONG_FIT = 10  # seconds
REFITS = 2  # of each kind on all rows: as good as one and the five of its folds, and smaller


@dataclass(repr=False, eq=False, kw_only=True)
class AutoBoosting(Ensemble):
    """The parameters, attributes and methods that both automatic models have.

    Three kinds of booster (the default one, a shallow one and a deep one) are each fitted once
    for each fold, and stop on that fold. Their out-of-fold predictions set each kind's weight.
    Each kind that earns one is fitted twice on all rows, and those two members share it. Up to
    2,500 rows and two classes, a sharp and a smooth kind are tried too. With more than eight
    classes, only the first kind is.

    Parameters
    ----------
    n_folds : int, default=5
        Number of cross-validation folds, if there are that many rows and groups.
    cv : splitter or list of splits, optional
        Folds of your own, such as ``TimeSeriesSplit()``, to choose the trees, the weights and the
        intervals. The final model still learns from all rows. By default copies, groups and runs
        in time are looked for and held out whole: see ``holdout_``.
    monotonic_cst : array or dict, optional
        As for a booster. The blend obeys it too.
    random_state : int, RandomState or None, default=0
        Seeds the folds and the members. None draws a fresh seed.
    n_jobs : int or None, default=None
        Number of members fitted at once, counted as for a booster. They run through joblib,
        so ``joblib.parallel_config(backend="dask")`` sends them to a cluster. It never changes
        a result.
    verbose : bool or "auto", default="auto"
        Show a progress bar: always, never, or once the fit has taken ten seconds.

    Attributes
    ----------
    estimators_ : list
        The fitted boosters.
    weights_ : ndarray
        Their weights. The raw score is ``intercept_`` plus the weighted sum of theirs.
    intercept_ : float
        The part of the raw score that comes from no member.
    holdout_ : str
        How rows were held out, and why.
    choices_ : list of dict
        For each kind, and last for the blend: its ``name``, ``weight``, mean number of ``trees``
        and out-of-fold ``error`` (RMSE, or else the loss). ``summary()`` puts them into words.
    """

    _measure = "log loss"

    n_folds: int = 5
    cv: Any = None
    monotonic_cst: Any = None
    random_state: Any = 0
    n_jobs: int | None = None
    verbose: bool | str = "auto"

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Fit and blend the members.

        Parameters
        ----------
        X, y, sample_weight
            As for a booster.
        groups : array of shape (rows,), optional
            Rows with the same value, such as one patient's visits, are never split between folds.
        """
        self._begin_fit()
        reader, task, data, advice = take_in(self, X, y, sample_weight, groups)
        holdout = plan(data, reader, advice, make_seed(self.random_state))
        folds, recipes = holdout.folds(self.n_folds), kinds_for(data)
        with self._progress_bar(len(recipes) * (len(folds) + REFITS)) as bar:
            members = Members(reader, holdout, task, self.n_jobs, bar)
            blend = Blend.of(self._fit_kinds(recipes, folds, members), folds, members)
            bar.update(REFITS * np.sum(blend.weights == 0))
            estimators, self.weights_ = self._refit(blend, members)
            self.intercept_, self.holdout_ = blend.intercept, holdout.account
            self.choices_ = self._choices(blend, task.loss)
            self._finish(estimators, blend, members)
        for member in estimators:
            vars(member).update(columns_seen(self))
        self.estimators_ = estimators
        return self

    def predict_contributions(self, X: Any) -> Floats:
        """Each column's part in each row's raw score, laid out as a booster's are.

        The members are blended before the link, so these are exact too. They add up to a
        regressor's prediction, a second class's log-odds, or scores whose softmax is the chances.
        """
        table, last = self._read(X), self.estimators_[-1].model_

        def blend(block: Floats) -> Floats:
            parts: Any = sum(
                weight * contributions(member.model_, block, threads)
                for weight, member in zip(self.weights_, self.estimators_, strict=True)
            )
            parts[:, -1] += self.intercept_
            return parts

        with Threads(self.n_jobs) as threads:
            parts = last.stand_ins.parts(blend, table, last.link)
        return parts[:, :, 0] if parts.shape[2] == 1 else parts

    def summary(self) -> str:
        """What the fit chose, as a few lines of text."""
        check_is_fitted(self)
        *kinds, blend = self.choices_
        lines = [
            f"The {kind['name']} booster, of about {kind['trees']:,} trees, has weight "
            f"{kind['weight']:.2f}. Alone, its error is {_error_text(kind['error'])}."
            for kind in kinds
        ]
        total = sum(round(kind["weight"], 2) for kind in kinds)  # of the weights as printed
        lines.append(
            f"The total weight is {total:.2f}: above 1 it stretches the scores, and below 1 it "
            "shrinks them."
        )
        error = _error_text(blend["error"])
        last = f"The blend's error is {error}. Errors are the {self._measure} on held-out folds."
        return "\n".join([*lines, last, self.holdout_])

    def task_for(self, y: Any) -> Task:
        return self._booster().task_for(y)

    def check_loaded(self) -> None:
        self._require_members(share_a_reader=True)
        outputs = {(len(member.model_.forests), member.model_.link) for member in self.estimators_}
        require(len(outputs) == 1, "its members' scores differ in kind")
        require(self.weights_.shape == (len(self.estimators_),), "a member has no weight")
        require(type(self.intercept_) is float, "its intercept is no number")
        require(np.isfinite(self.weights_ + self.intercept_), "a weight is not finite")
        self.summary()  # which reads all of `choices_`

    def _fit_kinds(self, recipes: dict, folds: list[Split], members: Members) -> list[Kind]:
        jobs = [
            Job(self._booster(random_state=members.holdout.seed + number, **changes), fold)
            for changes in recipes.values()
            for number, fold in enumerate(folds, start=1)
        ]
        fitted = iter(members.fit(jobs))
        return [Kind(name, [next(fitted) for _ in folds]) for name in recipes]

    def _refit(self, blend: Blend, members: Members) -> tuple[list[Any], Floats]:
        """The final members and their weights."""
        chosen = [blend.kinds[k] for k in np.flatnonzero(blend.weights)]
        n_rows, seed = len(members.holdout.data.table), members.holdout.seed
        sizes = [trees_for_all_rows(kind.n_trees, blend.folds, n_rows) for kind in chosen]
        jobs = [
            Job(kind.again(size, seed + copy))
            for kind, size in zip(chosen, sizes, strict=True)
            for copy in range(REFITS)
        ]
        return members.fit(jobs), blend.weights[blend.weights > 0].repeat(REFITS) / REFITS

    def _choices(self, blend: Blend, loss: Loss) -> list[dict[str, Any]]:
        """How each kind, and their blend, did out of fold."""

        def choice(name: str, weight: float, n_trees: float, scores: Floats) -> dict[str, Any]:
            error = self._error(mean_loss(loss, blend.held_out, scores))
            return {"name": name, "weight": float(weight), "trees": round(n_trees), "error": error}

        choices = [
            choice(kind.name, weight, kind.n_trees, scores)
            for kind, weight, scores in zip(blend.kinds, blend.weights, blend.scores, strict=True)
        ]
        n_trees = sum(kind.n_trees for kind in blend.kinds) / len(blend.kinds)
        return [*choices, choice("blend", blend.weights.sum(), n_trees, blend.out_of_fold)]

    def _progress_bar(self, total: int) -> Any:
        delay = LONG_FIT if self.verbose == "auto" else 0
        return progress_bar(total=total, unit="member", disable=not self.verbose, delay=delay)

    def _read(self, X: Any) -> Floats:
        X = self._checked(X)
        return self.estimators_[0].model_.reader.read(X)

    def _scores(self, table: Floats, members: list[Any]) -> Floats:
        models = [member.model_ for member in members]

        def blend(block: Floats) -> Any:
            weighted = zip(self.weights_, models, strict=True)
            return self.intercept_ + sum(weight * model.scores(block) for weight, model in weighted)

        def averaged(block: Floats) -> Floats:  # after the blend, whose weights may sharpen scores
            return models[-1].stand_ins.scores(blend, block, models[-1].link)

        with Threads(self.n_jobs) as threads:
            return threads.by_blocks(averaged, table, sum(model.steps_per_row for model in models))

    def _booster(self, **parameters: Any) -> Any:
        raise NotImplementedError

    def _error(self, loss: float) -> float:
        """A mean loss, as the error that people know."""
        return loss

    def _finish(self, estimators: list[Any], blend: Blend, members: Members) -> None:
        """Learn what else the out-of-fold scores can teach."""


def _error_text(error: float) -> str:
    """Four digits, or all of those before the point: a price should read as one."""
    return f"{error:,.0f}" if 1000 <= error < 1e15 else f"{error:.4g}"
