"""The four estimators as members of scikit-learn's world."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.ensemble import BaggingRegressor, GradientBoostingRegressor
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import boostbook
from boostbook import BoostingClassifier, BoostingRegressor
from boostbook.booster.rules import RULES

CLASSES = [
    BoostingClassifier,
    BoostingRegressor,
    boostbook.PercentileBaggingClassifier,
    boostbook.PercentileBaggingRegressor,
]
each_estimator = pytest.mark.parametrize("estimator", CLASSES)
WEIGHT_CHECK = "check_sample_weight_equivalence_on_dense_data"
WHY = "Leaf sizes and draws count rows, so a weight of 2 is not quite a repeated row."


ASKS = "It fits two equally common text labels, and a bag asks which one to be cautious about."
TEXT_LABEL_CHECKS = ["check_classifiers_classes"]


def expected_failures(estimator):
    failures = dict.fromkeys([WEIGHT_CHECK, WEIGHT_CHECK.replace("dense", "sparse")], WHY)
    if isinstance(estimator, boostbook.PercentileBaggingClassifier):
        failures |= dict.fromkeys(TEXT_LABEL_CHECKS, ASKS)
    return failures


@estimator_checks.parametrize_with_checks(
    [BoostingRegressor(), BoostingClassifier()]
    + [kind(n_estimators=30) for kind in CLASSES]
    + [BoostingRegressor(30, leaf_model="ridge", tree_method="sklearn")]
    + [BoostingClassifier(30, leaf_model="univariate", dropout_proba=0.1)],
    expected_failed_checks=expected_failures,
)
def test_scikit_learns_checks(estimator, check, few_trees):
    check(estimator)


@pytest.mark.parametrize("counterpart", [GradientBoostingRegressor, BaggingRegressor])
def test_scikit_learns_counterparts_fail_that_check_too(counterpart):
    with pytest.raises(AssertionError, match="not equivalent"):
        getattr(estimator_checks, WEIGHT_CHECK)("counterpart", counterpart())


@each_estimator
def test_model_selection_and_inspection(table, estimator):
    model = estimator(n_estimators=15, random_state=0)
    X = pd.DataFrame(table[0], columns=list("abcd"))
    y = table[1] > 0 if is_classifier(model) else table[1]
    pipeline = make_pipeline(StandardScaler(), model)
    assert cross_val_score(pipeline, X, y, cv=3).min() > 0.3
    search = GridSearchCV(model, {"n_estimators": [1, 15]}, cv=2, error_score="raise").fit(X, y)
    assert search.predict(X).shape == (300,)

    X["d"] = pd.Categorical(X["d"] > 0)
    model.fit(X, y)
    assert model.feature_names_in_.tolist() == list("abcd")
    importances = permutation_importance(model, X, y, n_repeats=2, random_state=0)
    assert importances.importances_mean.argmax() == 0
    curve = partial_dependence(model, X, ["a"], grid_resolution=3)["average"][0]
    assert curve[0] < curve[1] < curve[2]


@each_estimator
def test_every_parameter_refuses_nonsense_by_name(table, estimator):
    X, y = table[0], 1 * (table[1] > 0)
    for name in estimator().get_params():
        assert name in RULES
        for bad in ([2], "nonsense", -7.5, np.nan):
            with pytest.raises(ValueError, match=name):
                estimator(**{name: bad}).fit(X, y)


@each_estimator
def test_every_parameter_is_documented(estimator):
    text = "".join(base.__doc__ for base in estimator.__mro__ if "boostbook" in base.__module__)
    assert [name for name in estimator().get_params() if f"{name} : " not in text] == []


@each_estimator
def test_the_progress_bar_is_optional(table, estimator, capsys):
    for verbose in (False, True):
        estimator(n_estimators=7, verbose=verbose).fit(table[0], 1 * (table[1] > 0))
        assert ("7/7" in capsys.readouterr().err) == verbose
