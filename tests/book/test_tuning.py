"""What the chapter on tuning says. Its table of settings has a test file of its own."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from boostbook import AutoBoostingRegressor, BoostingRegressor
from boostbook.datasets import load_california, make_wave
from boostbook.figures.tuning import STOPPED, excess_errors
from boostbook.neighbours import NeighbourColumns
from boostbook.program.stages import STAGES
from boostbook.studies import paired_differences, rmse, tuning
from boostbook.studies.ladder import BLEND, first_fits_only
from chapters import Answers, Chapter, numbers
from lessons import agrees, edited, starts

ANSWERS = {
    "check_delivered": Answers(
        mistake="def delivered(losses, n): return losses[:, :n].mean(axis=1).min()",
        told="promised",
        right=["def delivered(L, n): return min(L, key=lambda row: sum(row[:n]))[n:].mean()"],
        wrong=[
            "def delivered(L, n): return L[:, n:].mean(axis=1).min()",
            "def delivered(L, n): return L[L.mean(axis=1).argmin(), n:].mean()",
        ],
        harmless=["winner = losses[:, :n_validation].sum(axis=1).argmin()"],
    ),
}


@pytest.fixture(scope="module")
def chapter():
    return Chapter("10-tuning")


def by_name(differences):
    return differences.set_index(["problem", "model"])


def test_our_cross_validation_is_scikit_learns_and_the_folds_disagree(chapter):
    curves, fold = chapter["curves"], chapter["fold_of_row"]
    folds = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(5)]
    model, X, y = chapter["booster"], chapter["X"], chapter["y"]
    theirs = cross_val_score(model, X, y, cv=folds, scoring="neg_mean_squared_error")
    assert curves[:, -1] == pytest.approx(-theirs)
    alone = [numbers(chapter["fold_explorer"].caption(fold=k))[1] for k in range(1, 6)]
    assert max(alone) > 3 * min(alone) and (fold == 0).sum() == 12
    assert curves.mean(axis=0)[-1] > 1.05 * curves.mean(axis=0).min()


def test_the_finished_program_stops_early_and_gains_by_it(chapter):
    never, early = chapter["fits"].values()
    errors = [rmse(chapter["y_new"], fit.predict(chapter["X_new"])) for fit in (never, early)]
    assert len(early.trees) < len(never.trees) / 2 and errors[1] < errors[0]
    assert agrees(chapter) and len(chapter["mine"].trees) < 100
    assert chapter["my"].stage == [*STAGES.values()][-1]


def test_parts_share_no_row_and_keep_days_whole(chapter):
    for table, n_train in zip(chapter["tables"], (1000, 1000, 800), strict=True):
        splits = [table.split(part) for part in range(5)]
        sides = [side for split in splits for side in (split.X_train, split.X_test)]
        assert pd.concat(sides).index.is_unique
        assert [len(split.y_train) for split in splits] == pytest.approx([n_train] * 5, rel=0.05)
        if table.name == "Bikeshare":
            assert sum(side["day"].nunique() for side in sides) == 365


def test_parts_refuse_what_they_cannot_give():
    X, y = make_wave(100, random_state=0)
    with pytest.raises(ValueError, match="only about 20 rows"):
        tuning.in_parts("Wave", X, y, n_train=21)
    with pytest.raises(ValueError, match="only 5 parts"):
        tuning.in_parts("Wave", X, y, n_train=10).split(5)


def test_no_fixed_number_of_trees_suits_all(chapter):
    stops = by_name(chapter["stops"])
    change = stops["difference"]
    assert stops["low"]["Bikeshare", "30 trees"] > 2
    assert stops["low"]["Caravan", "1,000 trees"] > 50
    for table, disaster in [("Bikeshare", "30 trees"), ("Caravan", "1,000 trees")]:
        assert change[table, "stop on one fold"] < change[table, disaster]
    assert change[:, "stop on one fold"].max() < 10 and change.min() > 0


@pytest.mark.parametrize("table", ["California", "Bikeshare"])
def test_the_best_rate_falls_as_trees_are_added_and_the_valley_is_wide(chapter, table):
    caption = chapter["surface_explorer"].caption
    rates = [numbers(caption(trees=n, table=table))[0] for n in (3, 10, 30, 100, 200, 400)]
    assert rates == sorted(rates, reverse=True) and rates[0] >= 10 * rates[-1]
    assert (excess_errors(chapter["grid"], table, STOPPED).loc[4] < 4).sum() >= 3


def test_depth_and_rate_must_be_judged_together(chapter):
    assert excess_errors(chapter["grid"], "Bikeshare", STOPPED).loc[[1, 2]].min(axis=None) > 20
    full_steps = excess_errors(chapter["grid"], "California", 400)[1.0]
    assert 0 < 3 * full_steps[1] < full_steps[8]


def test_one_knob_stands_out(chapter):
    change = by_name(chapter["knobs"])["difference"]
    assert change["Bikeshare", "max_depth 2"] > 15 and change.min() > -2
    assert change.drop(("Bikeshare", "max_depth 2")).max() < 5


def test_a_search_promises_more_than_it_delivers(chapter):
    def found(**state):
        return numbers(chapter["search_explorer"].caption(**state))[:2]

    assert abs(np.diff(found(candidates=1))) < np.diff(found(rows=50)) / 4
    promised, delivered = np.transpose([found(rows=rows) for rows in (50, 200, 1000)])
    assert promised[0] < -4 and delivered.min() > 0
    assert (np.diff(delivered - promised) < 0).all() and delivered[2] - promised[2] < 1.5


def test_ridge_leaves_are_what_the_search_lacks(chapter):
    misses, table = chapter["misses"], chapter["tables"][0]
    constant = tuning.squared_misses(table, [BoostingRegressor(leaf_model="constant")])
    untuned = np.mean([part[0].mean() for part in misses]) ** 0.5
    delivered = numbers(chapter["search_explorer"].caption(rows=1000))[1]
    without_lines = 100 * (np.mean([part.mean() for part in constant]) ** 0.5 / untuned - 1)
    assert without_lines > 0.75 * delivered > 0  # they explain most of what the search lacks


def test_among_equal_candidates_the_whole_lead_is_luck():
    misses = np.random.default_rng(0).exponential(size=(5, 21, 4000))
    promised, delivered = tuning.replay_searches(misses, 50).mean(axis=0)[:, -1]
    assert promised < -10 and abs(delivered) < 1.5


def test_what_each_step_brings(chapter):
    errors = chapter["ladder"].groupby(["problem", "model"], sort=False)["error"].mean()
    falls = -errors.drop("default CatBoost", level="model").groupby("problem").diff().dropna()
    assert list(falls["Caravan"].index[-2:]) == [BLEND, "automatic model"]
    assert falls["Caravan", "cross-validate"] > 0.85 * falls["Caravan"].sum()
    assert falls["California"].idxmax() == "sample"
    bagged = paired_differences(chapter["ladder"], {"bag over folds": "ridge leaves"})
    assert "helps" not in set(bagged["verdict"])


def test_the_verdict_against_catboost(chapter):
    assert list(chapter["final"]["verdict"]) == ["cannot tell", "cannot tell", "helps"]
    assert chapter["ladder_explorer"].caption(step=6, table="Caravan").endswith(": clearly better.")
    assert (chapter["ladder"].query("model == 'default CatBoost'")["trees"] == 1000).all()


def test_the_blend_before_the_last_step_has_one_member_of_each_kind():
    X, y = make_wave(100, random_state=0)
    model = AutoBoostingRegressor(verbose=False).fit(X, y)
    blend = first_fits_only(model)
    n_kinds = sum(choice["weight"] > 0 for choice in model.choices_[:-1])
    assert len(model.estimators_) == 2 * len(blend.estimators_) == 2 * n_kinds <= 10
    assert {member.random_state for member in blend.estimators_} == {0}
    assert blend.weights_.sum() == pytest.approx(model.weights_.sum())
    assert BoostingRegressor().fit(X, y).settings_.leaf_model == "ridge"


def test_neighbours_gain_more_than_any_knob_given_enough_rows(chapter):
    assert NeighbourColumns().fit(*(side[::10] for side in load_california())).pair_ == [6, 7]
    assert list(chapter["columns"]["verdict"]) == ["cannot tell", "helps"]
    assert chapter["columns"]["high"][1] < chapter["knobs"]["difference"].min()


def test_neighbours_leak_when_many_rows_share_a_spot():
    rng = np.random.default_rng(0)
    spots, noise = rng.normal(size=(4, 2)).repeat(26, axis=0), rng.normal(size=104)
    step = NeighbourColumns().fit(spots, noise)
    mean = [*step.get_feature_names_out()].index("target_mean_of_25")
    one_spot = step.fit_transform(spots, noise)[:26, mean]
    assert np.corrcoef(one_spot, noise[:26])[0, 1] == pytest.approx(-1)


def test_the_lesson_follows_edits():
    edits = {
        "make_wave(60, noise=0.5": "make_wave(300, noise=3",
        "= 5, 40, 0.3, 2": "= 3, 7, 1.0, 4",
        "small_tables(n_train=1000)": "small_tables(n_train=60)[:1]",
        "[0.01, 0.03, 0.1, 0.3, 1.0], [1, 2, 4, 8]": "[0.5, 0.2], [3]",
        "BoostingRegressor(400,": "BoostingRegressor(25,",
        "n_iter=32": "n_iter=3",
        "Automatic(verbose=False)": "Automatic(n_folds=2, verbose=False)",
        "CatBoost(classify=classify)": "CatBoost({'iterations': 5})",
        "(1000, 2500)": "(60,)",
        "enriched}, splits=5": "enriched}, splits=2",
    }
    chapter = edited("10-tuning", edits)
    assert agrees(chapter) and starts(chapter["search_explorer"])["candidates"] == 3
    assert numbers(chapter["fold_explorer"].caption(fold=3, n_trees=7))[0] == pytest.approx(
        chapter["curves"][2, -1], abs=0.001
    )
    assert chapter["ladder_explorer"].caption(step=6).endswith(": clearly better.")


def test_exercises(chapter):
    chapter.prove_exercises(ANSWERS)
