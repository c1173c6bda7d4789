"""The claims of the chapter in which the reader's booster meets the big three."""

import sys

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostError, CatBoostRegressor
from lightgbm import LGBMRegressor
from scipy import stats
from xgboost import XGBRegressor

from boostbook.classroom.library import sources
from boostbook.datasets.contest import N_PARTS, contest_part
from boostbook.exercises import big_three, xgboost_results
from chapters import Answers, Chapter, numbers, run
from lessons import edited

QUIET = {"verbose": False, "allow_writing_files": False, "thread_count": 1}
SHORT = {
    "n_train=3000": "n_train=100",
    '"n_estimators": 50,': '"n_estimators": 3,',
    '"CatBoost": CatBoost()': '"CatBoost": CatBoost({"iterations": 5})',
    "CatBoostRegressor(5000": "CatBoostRegressor(5",
}


@pytest.fixture(scope="module")
def chapter():
    return Chapter("11-big-three")


def exam(chapter, old="", new=""):
    (cell,) = (cell.source for cell in chapter.cells if "exam_rows()" in cell.source)
    return run(cell.replace(old, new), dict(chapter.names))[0]


def test_the_program_passes_the_exam_and_only_with_its_settings(chapter):
    assert exam(chapter).startswith("All 300")
    assert "differ" in exam(chapter, "l2_regularization=5", "l2_regularization=4")
    for weight, words in ((1, "All 300"), (0, "differ")):
        assert words in exam(chapter, "loss=", f"dropout_proba=0.5, dropout_weight={weight}, loss=")


def test_the_page_gets_xgboost_s_own_numbers():
    exec(sources()["boostbook/exercises/xgboost_results.py"], names := {})
    assert names["results"]() == xgboost_results.results()


def test_where_the_gaps_in_error_come_from(chapter):
    standings = chapter["standings"].set_index(["problem", "model"])
    matched, defaults = standings.loc["matched"], standings.loc["defaults"]
    assert matched["difference"].drop("CatBoost").abs().max() < 1
    assert matched.loc["CatBoost", "verdict"] == "hurts"
    assert defaults["difference"].idxmin() == "CatBoost"
    assert defaults["difference"].idxmax() == "XGBoost"


def test_catboost_trails_for_its_symmetric_trees_and_xgboost_overfits(chapter):
    X, y, X_test, y_test = chapter["california"].split(0)[:4]

    def error(model, X_new=X_test, y_new=y_test):
        return np.sqrt(np.mean((y_new - model.fit(X, y).predict(X_new)) ** 2))

    settings = chapter["matched"]["CatBoost"].settings | QUIET
    free = CatBoostRegressor(**settings, grow_policy="Depthwise")
    assert error(free) < 0.99 * error(CatBoostRegressor(**settings))
    default = XGBRegressor(n_jobs=1)
    assert error(default, X, y) < error(default) / 3
    assert error(XGBRegressor(n_jobs=1, learning_rate=0.1, max_depth=4)) < error(default)


def test_goss_is_steadier_from_a_fifth_of_the_rows(chapter):
    for percent in (5, 10, 20, 40, 80):
        even, goss = numbers(chapter["goss_explorer"].caption(percent=percent))
        assert (goss < even) == (percent >= 20)


def test_what_is_off_by_default_and_what_is_offered():
    X, y, *_ = contest_part(0)
    assert CatBoostRegressor(5, **QUIET).fit(X, y).get_all_params()["boosting_type"] == "Plain"
    plain = LGBMRegressor(verbose=-1).fit(X, y)
    assert "[data_sample_strategy: bagging]" in plain.booster_.model_to_string()
    for usual, other in (
        (CatBoostRegressor(5, **QUIET), CatBoostRegressor(5, boosting_type="Ordered", **QUIET)),
        (plain, LGBMRegressor(boosting_type="dart", verbose=-1)),
        (XGBRegressor(n_estimators=9), XGBRegressor(n_estimators=9, booster="dart", rate_drop=0.5)),
    ):
        assert not np.allclose(usual.fit(X, y).predict(X), other.fit(X, y).predict(X))


def test_each_recipe_learns_from_categories_and_gaps(chapter):
    X, y = chapter["test"]
    assert X["temp"].isna().any() and len(X.select_dtypes("category").columns) == 2
    assert len(chapter["errors"]) == 3 and max(chapter["errors"].values()) < y.std() / 2.5


def test_integer_codes_count_as_numbers():
    codes = pd.DataFrame({"level": np.arange(600) % 6})
    stump = {"n_estimators": 1, "learning_rate": 1, "max_depth": 1}
    for model in (
        XGBRegressor(**stump, enable_categorical=True),
        LGBMRegressor(**stump, verbose=-1),
    ):
        as_numbers, as_labels = (
            np.std(codes["level"] % 2 - model.fit(X, codes["level"] % 2).predict(X))
            for X in (codes, codes.astype("category"))
        )
        assert as_numbers > 0.4 and as_labels < 0.1


def test_catboost_s_traps():
    with pytest.raises(CatBoostError, match="NaN"):
        labels = pd.DataFrame({"label": pd.Categorical(["a", "b", None, "a"])})
        CatBoostRegressor(2, cat_features=["label"], **QUIET).fit(labels, [1, 2, 3, 4])
    x = np.r_[np.arange(100.0), np.full(50, np.nan)][:, None]
    stump = CatBoostRegressor(1, 1, depth=1, **QUIET).fit(x, ~(x[:, 0] < 50))
    low, gap, high = stump.predict([[0], [np.nan], [99]])
    assert low == gap != high
    X, y, *_ = contest_part(0)
    few, many, few_with_penalty, many_with_penalty = (
        CatBoostRegressor(n_trees, l2_leaf_reg=penalty, **QUIET).fit(X, y).learning_rate_
        for penalty in (None, 3)
        for n_trees in (20, 200)
    )
    assert few > many and few_with_penalty == many_with_penalty


def test_the_challenge_is_lost_at_first_and_won_the_printed_way(chapter):
    assert chapter.said[-1].endswith(": clearly worse.")
    (hint,) = (cell.source for cell in chapter.cells if "One way" in cell.source)
    model = hint.split("`")[1]
    (said,) = run(f"challenge_xgboost({model}, final=True)", names := dict(chapter.names))
    assert said.endswith(": clearly better.") and "final" in said
    ours, theirs = np.array(
        [
            [
                np.sqrt(np.mean((v - m.fit(X, y).predict(V)) ** 2))
                for m in (eval(model, names), XGBRegressor())
            ]
            for X, y, V, v in map(contest_part, range(N_PARTS, 2 * N_PARTS))
        ]
    ).T
    wanted = 100 * np.array(stats.ttest_rel(ours, theirs).confidence_interval()) / theirs.mean()
    assert numbers(said)[1:] == pytest.approx(wanted, abs=0.06)


def test_without_the_two_libraries_the_chapter_says_so_and_runs(monkeypatch):
    for name in ("xgboost", "lightgbm"):
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setattr(xgboost_results, "results", xgboost_results.results.__wrapped__)
    chapter = edited("11-big-three", SHORT)
    assert all("libomp" in said for said in chapter.said[:2])
    assert chapter.said.count(big_three.NO_XGBOOST) == 2 and [*chapter["errors"]] == ["CatBoost"]


ANSWERS = {
    "check_goss": Answers(
        mistake="def goss(r, cut, draws, chance): return (abs(r) > cut) | (draws < chance)",
        told="stand in",
        right=[
            "def goss(r, c, d, p): return [1 if abs(a) > c else (b < p) / p for a, b in zip(r, d)]"
        ],
        wrong=["def goss(r, cut, draws, chance): return (draws < chance) / chance"],
    ),
}


def test_exercises(chapter):
    chapter.prove_exercises(ANSWERS)
