"""Made-up surfaces over the unit square, and models' predictions of them tree by tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from boostbook import BoostingRegressor, PercentileBaggingRegressor
from boostbook.arrays import Floats
from boostbook.studies.error import rmse
from boostbook.studies.problems import Problem, Split

TREE_COUNTS = (0, 1, 2, 3, 5, 8, 12, 20, 35, 60, 100)
SIDE = 60  # a map has this many cells along each axis
SPIKE = 5.0  # what is added to the target of a spiked row

_CENTRES = (np.arange(SIDE) + 0.5) / SIDE
GRID = np.stack(np.meshgrid(_CENTRES, _CENTRES), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Surface:
    """`height(x1, x2)` is the truth, for arrays of positions from 0 to 1.

    A sample has `rows` rows at random positions, with normal noise of standard deviation `noise`.
    The targets of `spikes` of them are also raised by `SPIKE`.
    """

    height: Callable[[Floats, Floats], Any]
    rows: int = 600
    noise: float = 0.2
    spikes: int = 0

    def __post_init__(self) -> None:
        if self.rows < 1 or self.noise < 0 or not 0 <= self.spikes <= self.rows:
            raise ValueError(
                "A surface needs rows >= 1, noise >= 0 and spikes from 0 to rows; got "
                f"rows={self.rows}, noise={self.noise} and spikes={self.spikes}."
            )
        self.truth()

    def truth(self, X: Floats = GRID) -> Floats:
        """The height at each row of `X`: by default, at the centre of every cell of the map."""
        height = np.array(self.height(*X.T.copy()), dtype=float)
        if height.shape != (len(X),) or not np.isfinite(height).all():
            raise ValueError(
                f"height must return one finite number for each of {len(X)} positions, but "
                f"returned {np.array2string(height, threshold=5)} of shape {height.shape}."
            )
        return height

    def split(self, seed: int) -> Split:
        """Noisy training rows, as many validation rows, and the true map as the test rows."""
        rng = np.random.default_rng(seed)
        return Split(*self._sample(rng), GRID, self.truth(), *self._sample(rng))

    def problem(self, name: str) -> Problem:
        """The surface as a study's problem, with fresh rows for every seed."""
        return Problem(name, self.split, overlapping=False)

    def _sample(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        X = rng.random((self.rows, 2))
        y = self.truth(X) + self.noise * rng.normal(size=self.rows)
        y[: self.spikes] += SPIKE
        return X, y


def tree_counts(*models: Any) -> list[int]:
    """Ever larger numbers of trees, up to the most that one of these boosters or bags asks for."""
    boosters = [getattr(model, "estimator", model) for model in models]
    asked = [getattr(booster, "n_estimators", None) for booster in boosters]
    most = max(count if isinstance(count, int) else TREE_COUNTS[-1] for count in asked)
    return [count for count in (*TREE_COUNTS, 200, 350, 600, 1000) if count < most] + [most]


def predict_stages(model: Any, X: Floats, counts: Sequence[int] = TREE_COUNTS) -> Floats:
    """The predictions of a fitted booster, or bag of boosters, after each count of trees.

    A booster that has fewer trees stays as its last tree left it.
    """
    if isinstance(model, PercentileBaggingRegressor):
        members = [predict_stages(member, X, counts) for member in model.estimators_]
        return np.percentile(members, model.percentile, axis=0)
    if not isinstance(model, BoostingRegressor):
        raise ValueError(f"Only a BoostingRegressor, or a bag of them, has stages; got {model!r}.")
    stages = [np.full(len(X), model.start_), *model.staged_predict(X)]
    return np.array([stages[min(count, len(stages) - 1)] for count in counts])


def error_at_best_stage(model: Any, split: Split) -> dict[str, Any]:
    """The test `error` after the number of `trees` that does best on the validation rows."""
    counts = tree_counts(model)
    stages = predict_stages(model, np.vstack([split.X_val, split.X_test]), counts)
    on_validation, on_test = np.split(stages, [len(split.X_val)], axis=1)
    best = np.argmin([rmse(split.y_val, prediction) for prediction in on_validation])
    return {"error": rmse(split.y_test, on_test[best]), "trees": counts[best]}
