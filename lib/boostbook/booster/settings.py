"""From a booster's parameters to its settings: every "auto" resolved before the first tree."""

from collections.abc import Iterator, Mapping
from math import log10
from typing import Any

import numpy as np

from boostbook.arrays import Ints
from boostbook.booster.data import Data
from boostbook.booster.start import start_of
from boostbook.columns import ColumnReader
from boostbook.columns.checks import by_name
from boostbook.losses import Loss, QuantileLoss, RobustLoss
from boostbook.losses.own import CheckedLoss

MAX_ALL_COLUMNS, MAX_AUTO_ALL_COLUMNS = 500, 100  # in a ridge leaf, whose cost is their square
MANY_CLASSES, LARGE_TABLE = 8, 100_000
SMALL_TABLE = 2500
SMALL_LEAF = 5  # what is left of a dozen rows once some are held out, and some not drawn
SHARP = {"min_samples_leaf": 1, "max_features": 1.0, "max_depth": 6}

TEXTBOOK = {
    "learning_rate": 0.1,
    "max_depth": 6,
    "subsample": 1.0,
    "max_features": 1.0,
    "random_thresholds": False,
    "leaf_model": "constant",
    "validation_fraction": 0.1,
    "n_iter_no_change": 10,
}


class Settings(Mapping[str, Any]):
    """A frozen record of a booster's parameters. Read one as `settings.name` or by key."""

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"There is no setting named {name!r}.")

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(
            "Settings record a fit. To change one, use the estimator's set_params."
        )

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{name}={value!r}' for name, value in self.items())})"


def resolve(parameters: dict[str, Any], reader: ColumnReader, data: Data, loss: Loss) -> Settings:
    """Settle every "auto" but the number of trees, and refuse combinations that cannot work."""
    chosen = {**TEXTBOOK, "min_samples_leaf": _leaf_size(data), **_penalties(data, loss)}
    n_columns = len(reader.names)
    few_columns = parameters["ridge_alpha"] != "auto" and n_columns <= MAX_AUTO_ALL_COLUMNS
    chosen["ridge_columns"] = "all" if few_columns else "path"
    if parameters["n_estimators"] == "auto":
        chosen |= _suited_to_table(parameters, data, loss)
        is_free = parameters["min_samples_leaf"] == "auto"
        if is_free and len(data.y) == 1 and not isinstance(loss, RobustLoss):  # medians need rows
            chosen |= _small_shy_leaves(chosen)
    settings = Settings(
        **parameters | {name: value for name, value in chosen.items() if parameters[name] == "auto"}
    )
    if isinstance(loss, RobustLoss) and settings.leaf_model != "constant":
        raise ValueError(
            f"leaf_model={settings.leaf_model!r} fits by least squares, which would undo a loss "
            "whose leaves are medians or quantiles. Use leaf_model='constant' with this loss."
        )
    if settings.random_thresholds and settings.tree_method != "hist":
        raise ValueError("random_thresholds needs tree_method='hist'.")
    uses_all_columns = settings.leaf_model == "ridge" and settings.ridge_columns == "all"
    if uses_all_columns and n_columns > MAX_ALL_COLUMNS:
        raise ValueError(
            f"ridge_columns='all' takes up to {MAX_ALL_COLUMNS} columns, and X has {n_columns:,}. "
            "Use ridge_columns='path'."
        )
    return settings


def sharper(
    parameters: dict[str, Any], settings: Settings, data: Data, loss: Loss
) -> Settings | None:
    """Settings worth a trial on a small table, where a few rows may be all that shows a pattern.

    They find sharp interactions, such as rush hours on working days, and otherwise fit noise.
    """
    changes = {**SHARP, "l2_regularization": settings.l2_regularization * 3 / 8}
    is_free = all(parameters[name] == "auto" for name in [*changes, "n_estimators"])
    is_plain = len(data.y) == 1 and not isinstance(loss, RobustLoss | CheckedLoss)
    is_small = len(data.table) <= SMALL_TABLE
    return Settings(**{**settings, **changes}) if is_free and is_plain and is_small else None


def _leaf_size(data: Data) -> int:
    size = min(20, len(data.table) // 10)
    if len(data.y) > 2:  # a typical class must be able to fill a few leaves
        size = min(size, int(np.median(data.y.sum(axis=1))) // 3)
    return max(1, size)


def _penalties(data: Data, loss: Loss) -> dict[str, float]:
    """Guards for the Newton step, in the units that the loss has on this target."""
    start = start_of(data, loss)
    if start.hessians is None:
        return {"l2_regularization": 0.0, "min_child_weight": 0.0}
    hessian = float((start.hessians * data.weights).mean())
    penalty = {"identity": 0.0, "logit": 1.0, "softmax": 1.0}.get(loss.link)
    if penalty is None:  # as under log loss, a prior variance of 1 for each leaf's step
        penalty = float((start.residuals**2 * data.weights).mean()) / (hessian or 1.0)
    return {"l2_regularization": penalty, "min_child_weight": hessian / 10}


def _small_shy_leaves(chosen: dict[str, Any]) -> dict[str, Any]:
    """A leaf may be small enough to find a rare, strong effect, and a penalty keeps it honest."""
    row = 10 * chosen["min_child_weight"] or 1.0  # an average row's Hessian
    return {
        "min_samples_leaf": min(SMALL_LEAF, chosen["min_samples_leaf"]),
        "l2_regularization": 3 * chosen["l2_regularization"] or 8 * row,
    }


def _suited_to_table(parameters: dict[str, Any], data: Data, loss: Loss) -> dict[str, Any]:
    """What "auto" stands for when held-out rows choose the number of trees."""
    size = max(1, len(data.table) / LARGE_TABLE)  # beyond it, longer steps keep the trees few
    suited = {
        "learning_rate": min(0.08 * size**0.35, 0.25),
        "max_depth": 5 + round(log10(size) * 1.5),
        "subsample": 0.8,
        "max_features": min(1.0, max(0.6, 5 / data.table.shape[1])),
        "validation_fraction": 0.2,
    }
    if isinstance(loss, QuantileLoss):  # its residuals have no size, so a tree learns less
        suited["learning_rate"] *= 0.625
        suited["max_depth"] += 2
        suited["max_features"] = max(suited["max_features"], 0.85)
    if len(data.y) > MANY_CLASSES:
        # Each class costs a tree a round, so steps are longer, and cheaper. And a class with few
        # rows leaves wide margins, of which the best threshold would hug one side.
        suited |= {
            "learning_rate": min(0.04 * len(data.y) ** 0.5, 0.3),
            "max_depth": 4,
            "random_thresholds": parameters["tree_method"] == "hist",
        }
    elif not isinstance(loss, RobustLoss) and parameters["monotonic_cst"] is None:
        suited["leaf_model"] = "ridge"
    rate = parameters["learning_rate"]
    rate = suited["learning_rate"] if rate == "auto" else rate
    return suited | {"n_iter_no_change": int(np.clip(2.5 / rate, 10, 200))}


def directions_of(settings: Settings, reader: ColumnReader, n_outputs: int) -> Ints:
    """`monotonic_cst` as 1, -1 or 0 for each column. Refuses what could not keep the promise."""
    given, names = by_name(settings.monotonic_cst), reader.names
    if given is None:
        given = {}
    if isinstance(given, dict):
        if unknown := [name for name in given if name not in names]:
            raise ValueError(f"monotonic_cst names {unknown}, but X has no such column.")
        given = [given.get(name, 0) for name in names]
    directions = np.array(given, np.int8)
    if len(directions) != len(names):
        raise ValueError(f"monotonic_cst has {len(given)} entries, but X has {len(names)} columns.")
    for column in np.flatnonzero(directions).tolist():
        if obstacle := _obstacle(column, settings, reader, n_outputs):
            raise ValueError(f"monotonic_cst cannot hold with {obstacle}.")
    return directions


def _obstacle(column: int, settings: Settings, reader: ColumnReader, n_outputs: int) -> str | None:
    if reader.levels[column]:
        return f"column {reader.names[column]!r}, a category, whose levels have no order"
    if n_outputs > 1:
        return "more than two classes, whose probabilities depend on each other"
    if settings.leaf_model != "constant":
        return "lines or models in leaves. Use leaf_model='constant'"
    if settings.tree_method != "hist":
        return "scikit-learn's trees. Use tree_method='hist'"
    return None
