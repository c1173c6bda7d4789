"""Paired intervals and verdicts, against SciPy, arithmetic and simulation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from boostbook.studies import paired_differences
from boostbook.studies.paired import in_words, interval
from boostbook.words import verdict

quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)
score = st.integers(1, 1000).map(float)
score_pairs = st.lists(st.tuples(score, score), min_size=2, max_size=8)


def table(overlap=0.0, problem="toy", **errors):
    return pd.DataFrame(
        {"problem": problem, "split": split, "model": model, "error": error, "overlap": overlap}
        for model, values in errors.items()
        for split, error in enumerate(values)
    )


def compare(results, against="old", **how):
    return paired_differences(results, against, **how).iloc[0]


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
def test_without_overlap_it_is_scipys_paired_t_interval(level):
    new, old = np.random.default_rng(0).normal(size=(2, 7))
    reference = stats.ttest_rel(new, old).confidence_interval(level)
    assert interval(new - old, 0.0, level) == pytest.approx(tuple(reference))


def test_the_table_gives_scipys_interval_whatever_the_order_of_its_rows():
    new, old = np.random.default_rng(0).normal(5, 1, size=(2, 7))
    row = compare(table(new=new, old=old).sample(frac=1, random_state=0), percent=False)
    reference = stats.ttest_rel(new, old).confidence_interval()
    assert (row.low, row.high) == pytest.approx(tuple(reference))


def test_the_correction_by_hand():
    # The differences are -8%, 0%, 0% and 0%: mean -2, standard deviation 4. From a table of
    # Student's t, 3 degrees of freedom give 3.182.
    row = compare(table(0.25, new=[36, 60, 45, 55], old=[40, 60, 45, 55]))
    half = 3.182 * 4 * (1 / 4 + 0.25) ** 0.5
    assert [row.difference, row.low, row.high] == pytest.approx([-2, -2 - half, -2 + half], 1e-3)
    assert (row.wins, row.splits, row.verdict) == (1, 4, "cannot tell")


def coverage(studies, overlap):
    low, high = np.array([interval(differences, overlap) for differences in studies]).T
    return np.mean((low <= 0) & (high >= 0))


def test_independent_splits_are_covered_95_times_in_100():
    studies = np.random.default_rng(0).normal(size=(2000, 5))
    assert coverage(studies, 0.0) == pytest.approx(0.95, abs=0.015)


def test_splits_of_one_table_need_the_correction():
    rng = np.random.default_rng(0)
    tables = rng.normal(size=(1000, 1, 100))  # each row's gain, whose true mean is 0
    studies = rng.permuted(tables.repeat(20, axis=1), axis=2)[:, :, :20].mean(axis=2)
    assert coverage(studies, 20 / 80) == pytest.approx(0.95, abs=0.02)
    assert coverage(studies, 0.0) < 0.7


@pytest.mark.parametrize(
    ("low", "high", "margin", "wanted"),
    [
        (-3, -2, 1, "helps"),
        (-3, -0.1, 1, "helps"),
        (0.1, 3, 1, "hurts"),
        (-0.9, -0.1, 1, "too small to matter"),
        (-1, 1, 1, "too small to matter"),
        (-0.5, 1.5, 1, "cannot tell"),
        (-3, 0, 1, "cannot tell"),
        (-0.9, -0.1, 0, "helps"),
        (0, 0, 0, "too small to matter"),
    ],
)
def test_verdicts(low, high, margin, wanted):
    assert verdict(low, high, margin) == wanted


def test_each_problem_has_its_own_scale_and_overlap():
    errors = {"new": np.array([9.0, 8.0, 9.5]), "old": np.array([10.0, 10.0, 10.0])}
    larger = {name: 1000 * values for name, values in errors.items()}
    results = pd.concat([table(0.0, "z", **errors), table(1.0, "a", **larger)])
    fresh, shared = paired_differences(results, "old").itertuples()
    assert (fresh.problem, shared.problem) == ("z", "a")
    assert shared.difference == pytest.approx(fresh.difference)
    assert shared.high - shared.low == pytest.approx(2 * (fresh.high - fresh.low))


def test_each_model_can_have_its_own_control():
    results = table(a=[1, 2], b=[3, 4], c=[7, 8])
    found = paired_differences(results, {"a": "b", "b": "c"}, percent=False)
    assert found[["model", "against", "difference"]].to_numpy().tolist() == [
        ["a", "b", -2],
        ["b", "c", -4],
    ]


def test_a_higher_score_can_be_the_better_one():
    results = table(new=[0.8, 0.9, 0.85], old=[0.5, 0.61, 0.54]).rename(columns={"error": "hits"})
    row = compare(results, metric="hits", percent=False, higher_is_better=True)
    assert (row.difference, row.wins, row.verdict) == (pytest.approx(0.3), 3, "helps")


def test_two_perfect_models_do_not_differ():
    row = compare(table(new=[0, 0], old=[0, 0]))
    assert (row.low, row.high, row.verdict) == (0, 0, "too small to matter")


@quick
@given(score_pairs)
def test_swapping_the_models_mirrors_the_result(pairs):
    new, old = np.array(pairs).T
    results = table(0.25, new=new, old=old)
    one, other = (compare(results, name, percent=False, margin=5) for name in ("old", "new"))
    assert (one.low, one.high) == pytest.approx((-other.high, -other.low))
    assert other.verdict == {"helps": "hurts", "hurts": "helps"}.get(one.verdict, one.verdict)
    assert one.wins + other.wins == (new != old).sum()


@quick
@given(score_pairs)
def test_a_splits_difficulty_cancels(pairs):
    gain, difficulty = np.array(pairs).T
    row = compare(table(new=difficulty - gain, old=difficulty), percent=False)
    assert (row.low, row.high) == pytest.approx(interval(-gain, 0.0))


@pytest.mark.parametrize(
    ("results", "words"),
    [
        (table(new=[1], old=[2]), "at least 2 splits; got 1"),
        (table(new=[1, 2], odd=[2, 3]), r"No results for \['old'\]"),
        (table(new=[1, 2], old=[2, 3, 4]), r"On toy, \['new'\] lack"),
        (table(new=[1, 2, 3], old=[2, np.nan, 4]), r"\['old'\] lack a value of 'error'"),
        (pd.concat([table(new=[1, 2], old=[2, 3]), table(0, "b", old=[2, 3])]), "On b, "),
        (pd.concat([table(new=[1, 2], old=[2, 3])] * 2), "several rows for one split"),
    ],
)
def test_results_that_cannot_be_paired_are_refused(results, words):
    with pytest.raises(ValueError, match=words):
        paired_differences(results, "old")


def test_a_gap_in_a_model_that_is_not_compared_does_no_harm():
    results = table(new=[1, 2], old=[2, 3], other=[np.nan, 1])
    assert compare(results, {"new": "old"}, percent=False).difference == -1


def test_a_row_in_words():
    row = pd.Series({"difference": -1.24, "low": -2.96, "high": 0.48, "verdict": "cannot tell"})
    assert in_words(row) == "−1.2% (−3.0 to +0.5): cannot tell"
    assert in_words(row, " points", 2) == "−1.24 points (−2.96 to +0.48): cannot tell"
