"""Sampling, groups, the leak check, the payoff of a list, and the words for the results."""

import numpy as np
import pandas as pd
import pytest

from boostbook.own_data import Table, TableError, load_table
from boostbook.own_data.trial import own_problem, single_column_gains, trial_rows
from boostbook.own_data.verdicts import SUSPICIOUS_GAIN, choose_model, leak_verdict, trial_verdict
from boostbook.studies import paired_differences
from boostbook.studies.trial import MARGIN, trial_models


def table_of(y, wanted=None, **columns):
    X = pd.DataFrame({"noise": np.random.default_rng(0).random(len(y)), **columns})
    return Table("table.csv", X, pd.Series(y, name="y"), wanted, None, None, "", X.astype(str))


def test_a_large_table_is_sampled_with_its_rare_class_and_says_so():
    table = table_of(["a"] * 75_000 + ["b"] * 24_988 + ["rare"] * 12, "b")
    sizes = table.y.iloc[trial_rows(table)].value_counts()
    assert sizes.to_dict() == {"a": 15_000, "b": 4998, "rare": 10}
    assert "sample of 20,008 of the 100,000 rows" in own_problem(table)[1]
    assert "all 100,000 rows" in own_problem(table, max_rows=100_000)[1]


def test_groups_stay_together():
    split = own_problem(table_of(np.arange(200.0), shop=np.arange(200) // 5), "Shop")[0].split(0)
    train, val, test = (set(X["shop"]) for X in (split.X_train, split.X_val, split.X_test))
    assert len(train) + len(val) + len(test) == 40


def test_a_column_that_is_left_out_still_makes_groups():
    patient = np.arange(200) // 1.5
    visits = pd.DataFrame({"patient": [f"P{p:g}" for p in patient], "x": patient / 2, "y": patient})
    table = load_table(visits, "y")
    split = own_problem(table, "patient")[0].split(0)
    assert list(table.X) == ["x"] and not set(split.y_train) & set(split.y_test)


def test_too_few_groups_are_refused():
    with pytest.raises(TableError, match="makes 2 groups"):
        own_problem(table_of(np.arange(200.0), shop=np.arange(200) % 2), "shop")
    table = table_of(["rare"] * 10 + ["usual"] * 190, "rare", shop=np.arange(200) // 10)
    problem, _ = own_problem(table, "shop")
    with pytest.raises(TableError, match="Too few groups have the class 'rare'"):
        for seed in range(10):
            problem.split(seed)


@pytest.mark.parametrize("classify", [False, True])
def test_a_leak_is_pointed_out_and_noise_is_not(classify):
    leak = np.random.default_rng(1).random(500)
    y, wanted = (np.where(leak > 0.7, "yes", "no"), "yes") if classify else (3 * leak, None)
    gains = single_column_gains(own_problem(table_of(y, wanted, leak=leak))[0], classify)
    assert leak_verdict(gains).startswith("Suspicious: 'leak'")
    assert gains.iloc[1, 1] < 5 and leak_verdict(gains[1:]).startswith("No column")


@pytest.mark.parametrize("n_rows", [100, 600])
@pytest.mark.parametrize("seed", range(3))
def test_a_leak_in_a_skewed_target_is_pointed_out(n_rows, seed):
    rng = np.random.default_rng(seed)
    y = rng.lognormal(6, 2.5, n_rows)
    table = table_of(y, vat=y / 5, inverse=-np.log(y), honest=y * rng.lognormal(0, 2, n_rows))
    gains = single_column_gains(own_problem(table)[0], False).set_index("column").iloc[:, 0]
    assert set(gains.index[gains >= SUSPICIOUS_GAIN]) == {"vat", "inverse"}


@pytest.mark.parametrize("group", ["customer_id", None])
def test_a_customers_rows_stay_together_whether_named_or_not(group):
    rng = np.random.default_rng(0)
    customer = rng.permutation(400) // 5
    orders = pd.DataFrame({"customer_id": 7 * customer, "x": rng.random(400)})
    table = load_table(orders.assign(y=rng.random(80)[customer]), "y")
    problem, words = own_problem(table, group)
    split = problem.split(0)
    assert "'customer_id'" in words and not set(split.y_train) & {*split.y_test, *split.y_val}


def results_with(errors):
    rows = [
        {"split": split, "model": name, "error": errors.get(name, [100, 100])[split % 2]}
        for split in range(10)
        for name in trial_models()
    ]
    return pd.DataFrame(rows).assign(problem="table", overlap=0.25)


def test_only_a_clear_gain_displaces_the_baseline():
    unclear = {"subsampling": [60, 120], "dropout late": [99.5, 99.5], "CatBoost": [80, 80]}
    assert choose_model(results_with(unclear))[0] == "baseline"
    results = results_with({**unclear, "ridge leaves": [95, 95], "dropout early": [97, 97]})
    choice, reason = choose_model(results)
    assert choice == "ridge leaves" and "−5.0%" in reason and "CatBoost's is 80" in reason
    words = trial_verdict(paired_differences(results, "baseline", margin=MARGIN))
    assert words.startswith("Better than the baseline: dropout early, ridge leaves, CatBoost.")
    assert words.endswith("Cannot be told from the baseline: subsampling.")
