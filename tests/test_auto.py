"""The automatic models."""

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from sklearn.calibration import calibration_curve
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold
from sklearn.utils import estimator_checks

from boostbook import AutoBoostingClassifier, AutoBoostingRegressor, BoostingRegressor
from boostbook.auto import ensemble
from boostbook.datasets import load_california


@estimator_checks.parametrize_with_checks(
    [AutoBoostingRegressor(n_folds=2), AutoBoostingClassifier(n_folds=2)],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": "Folds count rows, not weights."
        for kind in ("dense", "sparse")
    },
)
def test_scikit_learns_checks(estimator, check, few_trees):
    check(estimator)


@pytest.fixture(scope="module")
def houses():
    X, y = load_california()
    order = np.random.default_rng(0).permutation(len(y))
    X, y = np.asarray(X)[order], np.asarray(y)[order]
    return AutoBoostingRegressor(verbose=False).fit(X[:2000], y[:2000]), X, y


def test_it_beats_one_default_booster(houses):
    model, X, y = houses
    ones = [BoostingRegressor(random_state=seed).fit(X[:2000], y[:2000]) for seed in range(5)]
    scores = [each.score(X[2000:], y[2000:]) for each in (model, *ones)]
    assert scores[0] > np.mean(scores[1:])


def test_it_is_the_weighted_sum_of_its_members_and_says_so(houses):
    model, X, _ = houses
    members = [member.predict(X[:50]) for member in model.estimators_]
    assert model.predict(X[:50]) == pytest.approx(model.intercept_ + model.weights_ @ members)
    *kinds, blend = model.choices_
    assert blend["weight"] == pytest.approx(model.weights_.sum())
    assert blend["error"] <= min(kind["error"] for kind in kinds)
    assert all(f"{kind['weight']:.2f}" in model.summary() for kind in kinds)


@pytest.mark.parametrize("coverage", [0.5, 0.9, 0.99])
def test_intervals_cover_new_rows(houses, coverage):
    model, X, y = houses
    low, high = model.predict_interval(X[2000:], coverage).T
    covered = np.mean((low <= y[2000:]) & (y[2000:] <= high))
    assert covered == pytest.approx(coverage, abs=4 * (coverage * (1 - coverage) / 2000) ** 0.5)


def test_intervals_cover_on_small_tables_too():
    covered = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(1080, 3))
        y = X[:, 0] + rng.standard_t(3, 1080)
        model = AutoBoostingRegressor(verbose=False).fit(X[:80], y[:80])
        low, high = model.predict_interval(X[80:]).T
        covered.append(np.mean((low <= y[80:]) & (y[80:] <= high)))
    assert np.mean(covered) == pytest.approx(0.9, abs=0.03)
    assert np.isinf(model.predict_interval(X[:1], coverage=0.999)).all()
    with pytest.raises(ValueError, match="coverage must be"):
        model.predict_interval(X, coverage=90)


def test_probabilities_are_calibrated():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(44_000, 5))
    truth = 1 / (1 + np.exp(1 - 2 * X[:, 0] - X[:, 1] * X[:, 2]))
    y = rng.random(len(X)) < truth
    got = AutoBoostingClassifier(verbose=False).fit(X[:4000], y[:4000]).predict_proba(X[4000:])
    seen, said = calibration_curve(y[4000:], got[:, 1], n_bins=10, strategy="quantile")
    assert np.abs(seen - said).mean() < 0.02
    assert log_loss(y[4000:], got) < 1.05 * log_loss(y[4000:], truth[4000:])


def test_groups_keep_twins_from_flattering_the_model():
    rng = np.random.default_rng(0)
    patient = np.arange(600) // 6
    X, y = rng.normal(size=(100, 3))[patient], rng.normal(size=100)[patient]  # nothing to learn
    names, weights = pd.Series(patient).map("p{}".format), 1.0 * (np.arange(600) % 6 > 0)
    fooled, found, told = (
        AutoBoostingRegressor(cv=cv).fit(X, y, weights, groups=groups).choices_[-1]["error"]
        for cv, groups in [(KFold(shuffle=True, random_state=0), None), (None, None), (None, names)]
    )
    assert fooled < 0.3 * y.std() and min(found, told) > 0.9 * y.std()
    with pytest.raises(ValueError, match="groups must have one value for each row"):
        AutoBoostingRegressor().fit(X, y, groups=names[1:])
    with pytest.raises(ValueError, match="two groups"):
        AutoBoostingRegressor().fit(X, y, groups=np.ones(600))


def test_weights_count(table):
    X, odd = table[0], np.arange(300) % 2
    model = AutoBoostingRegressor(verbose=False).fit(X, 1.0 * odd, 1 + 8 * odd)
    assert model.predict(X).mean() == pytest.approx(0.9, abs=0.03)


def test_a_class_of_one_row_keeps_its_column(table):
    X, y = table[0], np.where(table[1] > 0, "up", "down").astype(object)
    y[0] = "odd"
    model = AutoBoostingClassifier(verbose=False).fit(X, y)
    assert model.predict_proba(X).shape == (300, 3) and model.score(X, y) > 0.85


def test_threads_and_dask_change_nothing(table):
    X, y = (
        pd.DataFrame({"x": table[0][:, 0], "c": np.where(table[0][:, 1] > 0, "a", "b")}),
        table[1],
    )
    wanted = AutoBoostingRegressor(verbose=False).fit(X, y).predict(X)
    model = AutoBoostingRegressor(n_jobs=2, verbose=False)
    assert np.array_equal(model.fit(X, y).predict(X), wanted)
    with (
        Client(
            processes=False, protocol="tcp", host="127.0.0.1", n_workers=1, dashboard_address=None
        ) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert np.array_equal(model.fit(X, y).predict(X), wanted)
        assert client.run(lambda dask_worker: dask_worker.state.executed_count).popitem()[1] > 0


@pytest.mark.parametrize(
    ("verbose", "long_fit", "shown"),
    [(True, 1e9, True), (False, 0, False), ("auto", 1e9, False), ("auto", 1e-9, True)],
)
def test_progress_shows_on_long_fits(table, capsys, monkeypatch, verbose, long_fit, shown):
    monkeypatch.setattr(ensemble, "LONG_FIT", long_fit)
    AutoBoostingRegressor(verbose=verbose).fit(*table)
    assert ("/35" in capsys.readouterr().err) == shown
