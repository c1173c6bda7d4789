"""Each entry's code, run as printed, against what the entry claims for it."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.impute import KNNImputer
from sklearn.model_selection import KFold, train_test_split
from sklearn.pipeline import make_pipeline

from boostbook import AutoBoostingRegressor, BoostingClassifier, BoostingRegressor
from boostbook.datasets import (
    click_rate,
    load_bikeshare,
    load_california,
    load_caravan,
    make_clicks,
)
from boostbook.datasets.events import claim_rate, make_policies
from boostbook.studies import rmse
from boostbook.studies.bands import GRID
from boostbook.studies.trial import TRICKS, trial_booster
from chapters import ROOT

PAGE = (ROOT / "book" / "which-trick-when.md").read_text(encoding="utf-8")
ENTRIES = dict(re.findall(r"^### (.*)\n((?s:.*?))(?=^##)", PAGE, re.M))
SHUFFLED = KFold(shuffle=True, random_state=0)


def entry(words):
    (text,) = (text for title, text in ENTRIES.items() if words in title)
    return text


def as_printed(words, X, y, **others):
    """The variables after the page's imports and one entry's lines."""
    names = {"X": X, "y": y, **others}
    for text in (PAGE, entry(words)):
        exec(re.search(r"```python\n(.*?)```", text, re.S)[1], names)
    return names


def error_ratios(words, tables, *rivals):
    """The entry's mean test error over each rival's. A table is (X, y, X_test, y_test)."""
    errors = []
    for X, y, X_test, y_test in tables:
        models = [as_printed(words, X, y)["model"], *(rival.fit(X, y) for rival in rivals)]
        errors.append([rmse(y_test, model.predict(X_test)) for model in models])
    ours, *theirs = np.mean(errors, axis=0)
    return ours / np.array(theirs)


def friedman(rows, noise, seeds):
    return [
        (
            *make_friedman1(rows, noise=noise, random_state=seed),
            *make_friedman1(random_state=999, n_samples=2000, noise=noise),
        )
        for seed in range(seeds)
    ]


def california(rows):
    X, y = load_california(as_frame=True)
    train, test = np.split(np.random.default_rng(0).permutation(len(y))[: 2 * rows], 2)
    return [(X.iloc[train], y.iloc[train], X.iloc[test], y.iloc[test])]


@pytest.mark.parametrize("words", ENTRIES)
def test_an_entry_runs_on_a_real_table_with_gaps_text_and_dates(words):
    X, y = (part[::40] for part in load_bikeshare())
    X = X[["day", "hr", "temp", "mnth"]].assign(
        weather=X["weathersit"].astype(str),
        date=pd.Timestamp("2010-12-31") + pd.to_timedelta(X["day"], "D"),
    )
    X = X.assign(patient=X["day"] // 7, postcode=X["hr"], size=X["temp"])
    gaps = np.random.default_rng(0).random(X.shape) < 0.1
    X = X.mask(gaps & (X.columns != "patient"))
    y = y > y.median() if "yes is rare" in words else y
    others = {
        "X_new": X[1::2],
        "y_new": y[1::2],
        "cost": 1,
        "reward": 3,
        "exposure": y[::2] * 0 + 2,
    }
    names = as_printed(words, X[::2], y[::2], **others)
    answers = [names[name] for name in ("act", "forecast") if name in names]
    answers += [names[name].predict(X[1::2]) for name in ("model", "bag", "low") if name in names]
    assert answers and np.isfinite(answers).all()


def test_an_open_number_of_trees_beats_a_fixed_one_on_a_small_noisy_table():
    fixed = BoostingRegressor(100), BoostingRegressor(500)
    assert (error_ratios("much noise", friedman(300, 5.0, seeds=5), *fixed) < [1, 0.98]).all()


def test_shallow_trees_on_half_the_rows_suit_a_smooth_target():
    tables = friedman(2000, 0.5, seeds=2)
    rivals = trial_booster(early_stopping=True), BoostingRegressor(100), BoostingRegressor()
    plain, capped, default = error_ratios("smooth target", tables, *rivals)
    assert max(plain, capped) < 0.9 and default < 1.03
    assert as_printed("smooth target", *tables[0][:2])["model"].n_estimators_ > 150


def test_on_a_smooth_target_dropout_rivals_subsampling_and_beats_a_lower_rate():
    tables, errors = friedman(2500, 0.5, seeds=3), {}
    for trick in ("baseline", "dropout always", "subsampling", "matched rate"):
        model = trial_booster(early_stopping=True, validation_fraction=0.2, **TRICKS[trick])
        errors[trick] = np.mean([rmse(y, model.fit(*train).predict(X)) for *train, X, y in tables])
    dropout = errors["dropout always"]
    assert dropout < 0.96 * min(errors["baseline"], errors["matched rate"])
    assert dropout == pytest.approx(errors["subsampling"], rel=0.03)


def test_lines_help_a_few_shallow_trees():
    constants = BoostingRegressor(30, max_depth=2)
    assert error_ratios("few shallow trees", california(3000), constants) < 0.97


def test_ridge_leaves_beat_constants_and_a_weak_penalty():
    rivals = (
        BoostingRegressor(leaf_model="constant"),
        trial_booster(early_stopping=True, leaf_model="ridge", ridge_alpha=1.0),
    )
    assert (error_ratios("several columns", friedman(2000, 0.5, seeds=1), *rivals) < 0.95).all()


def test_the_huber_loss_withstands_wild_targets():
    tables = friedman(600, 1.0, seeds=3)
    assert error_ratios("wildly", friedman(2000, 1.0, seeds=3), BoostingRegressor()) > 1
    for _, y, *_ in tables:
        y[:30] += np.tile([30, -30], 15)
    assert error_ratios("wildly", tables, BoostingRegressor()) < 0.85


def test_large_leaves_and_a_low_percentile_both_resist_a_lucky_click():
    delivered = []
    for seed in range(5):
        X, y = make_clicks(random_state=seed)
        names = as_printed("highest scores", X, y)
        loose = BoostingRegressor(100, max_depth=3, min_samples_leaf=1, max_bins=1000).fit(X, y)
        scores = [model.predict(GRID[:, None]) for model in (names["model"], names["bag"], loose)]
        delivered.append([click_rate(GRID[score == score.max()]).mean() for score in scores])
    large_leaves, percentile, loose = np.mean(delivered, axis=0)
    assert min(large_leaves, percentile) > 0.43 > 0.33 > loose


@pytest.mark.parametrize("load", [load_california, load_bikeshare])
def test_two_quantiles_hold_about_four_new_outcomes_in_five(load):
    X, X_new, y, y_new = train_test_split(*load(), train_size=2000, test_size=5000, random_state=0)
    names = as_printed("a range", X, y)
    inside = (names["low"].predict(X_new) <= y_new) & (y_new <= names["high"].predict(X_new))
    assert inside.mean() == pytest.approx(0.8, abs=0.04)


def test_a_rare_real_value_needs_both_fine_bins_and_small_leaves():
    X, y = np.arange(2000.0)[:, None], 10.0 * (np.arange(2000) >= 1997)
    assert as_printed("extreme value", X, y)["model"].predict(X)[-1] > 9
    for one_alone in ({"max_bins": 2000}, {"min_samples_leaf": 1}):
        assert BoostingRegressor(100, **one_alone).fit(X, y).predict(X)[-1] < 9


def test_neighbours_help_on_a_map():
    ((X, y, X_test, y_test),) = california(3000)
    rng = np.random.default_rng(0)
    X, X_test = (
        rows.mask(rng.random(rows.shape) < 0.02).assign(agent=rng.choice([*"abc"], len(rows)))
        for rows in (X, X_test)
    )
    assert error_ratios("on a map", [(X, y, X_test, y_test)], BoostingRegressor()) < 0.97


def test_the_blend_gains_a_little_over_one_booster():
    assert 0.85 < error_ratios("can wait", friedman(300, 2.0, seeds=2), BoostingRegressor()) < 1


def test_a_threshold_from_the_costs_pays_and_weights_spoil_the_probabilities():
    X, y = (np.asarray(part, float) for part in load_caravan())
    X, y, X_new, y_new = X[::2], y[::2], X[1::2], y[1::2]
    act = as_printed("yes is rare", X, y, X_new=X_new, cost=1, reward=10)["act"]
    at_one_half = BoostingClassifier().fit(X, y).predict(X_new)
    profit = 10 * y_new - 1
    assert profit @ act > max(profit @ at_one_half, 0) + 100
    weighted = BoostingClassifier(class_weight={1: 9}).fit(X, y)
    assert weighted.predict_proba(X_new)[:, 1].mean() > 3 * y_new.mean()


def test_exposure_as_a_weight_finds_the_true_rate():
    errors = []
    for seed in range(4):
        age, claims, years = make_policies(random_state=seed)
        models = [as_printed("count events", age, claims, exposure=years)["model"]]
        models += [BoostingRegressor(loss="poisson").fit(age, y) for y in (claims / years, claims)]
        errors.append([rmse(claim_rate(age[:, 0]), model.predict(age)) for model in models])
    weighted, *others = np.mean(errors, axis=0)
    assert weighted < min(others)


def test_many_labels_do_better_as_a_category_than_as_codes():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"postcode": rng.integers(200, size=2000), "size": rng.normal(size=2000)})
    y = rng.normal(size=200)[X["postcode"]] + X["size"] + rng.normal(size=2000)
    tables = [(X[:1000], y[:1000], X[1000:], y[1000:])]
    assert error_ratios("many labels", tables, BoostingRegressor()) < 0.97


def test_a_filled_gap_hides_its_warning():
    rng = np.random.default_rng(0)
    X, gap = rng.normal(size=(1200, 2)), rng.random(1200) < 0.3
    y = X[:, 0] - 3 * gap + rng.normal(size=1200)
    X[gap, 0] = np.nan
    filled = make_pipeline(KNNImputer(), BoostingRegressor())
    assert error_ratios("missing", [(X[:600], y[:600], X[600:], y[600:])], filled) < 0.9


def test_only_whole_groups_tell_the_error_on_new_groups():
    rng, patient = np.random.default_rng(0), np.arange(600) // 6
    X = pd.DataFrame({"patient": patient, "height": rng.normal(size=100)[patient]})
    y = rng.normal(size=100)[patient] + rng.normal(0, 0.3, 600)
    models = as_printed("in groups", X[:300], y[:300])["model"], AutoBoostingRegressor(cv=SHUFFLED)
    models[1].fit(X[:300], y[:300])
    grouped, mixed = (m.choices_[-1]["error"] / rmse(y[300:], m.predict(X[300:])) for m in models)
    assert mixed < 0.6 < 0.75 < grouped < 1.25


def test_the_latest_rows_flatter_less_than_random_ones():
    X, y = (part[::4] for part in load_bikeshare())
    known = X["day"] <= 292
    models = as_printed("in time", X[known], y[known])["model"], BoostingRegressor(cv=SHUFFLED)
    models[1].fit(X[known], y[known])
    latest, random = (
        np.sqrt(2 * model.validation_loss_.min()) / rmse(y[~known], model.predict(X[~known]))
        for model in models
    )
    assert random < 0.8 and abs(latest - 1) < abs(random - 1)


def test_a_line_carries_a_trend_on_for_better_or_worse():
    month = np.arange(120.0)
    table = pd.DataFrame({"day": 30 * month, "month": month % 12})
    X, X_new = table[:72], table[72:]
    season = 3 * np.sin(month * np.pi / 6) + np.random.default_rng(0).normal(size=120)
    growing, stopped = season + month / 2, season + np.minimum(month, 72) / 2
    forecast = as_printed("trend", X, growing[:72], X_new=X_new)["forecast"]
    flat = BoostingRegressor().fit(X, growing[:72]).predict(X_new)
    assert rmse(growing[72:], forecast) < rmse(growing[72:], flat) / 2
    assert rmse(stopped[72:], forecast) > rmse(stopped[72:], flat)


def test_a_constraint_holds_even_if_it_is_false():
    X = pd.DataFrame({"size": np.linspace(0, 10, 300)})
    steps = np.diff(
        as_printed("never fall", X, np.sin(X["size"]) + X["size"] / 2)["model"].predict(X)
    )
    assert steps.min() >= 0 and steps.sum() > 2


def test_shuffling_sees_through_a_column_of_noise_and_gain_does_not():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(2, size=1500), rng.random(1500)])  # a lift, and an id
    y = X[:, 0] + rng.normal(size=1500)
    names = as_printed("columns matter", X[:500], y[:500], X_new=X[500:], y_new=y[500:])
    lift, noise = names["importances"]
    assert noise < lift / 10
    assert BoostingRegressor(100).fit(X[:500], y[:500]).feature_importances_[1] > 0.25
