"""What the chapter that puts every trick on trial says."""

import re

import numpy as np
import pytest

from boostbook import BoostingRegressor
from boostbook.studies import paired_differences, run_study
from boostbook.studies.false_alarms import twin_differences
from boostbook.studies.trial import MARGIN, MOST_TREES, PATIENCE, trial_booster
from boostbook.words import verdict
from chapters import Answers, Chapter, numbers
from lessons import edited, starts

PROBLEMS = CALIFORNIA, BIKESHARE, NOISY, SMOOTH = (
    "California",
    "Bikeshare",
    "Small and noisy",
    "Smooth",
)
HELPS, HURTS, SMALL, OPEN = {"helps"}, {"hurts"}, {"too small to matter"}, {"cannot tell"}

# In the order of PROBLEMS.
VERDICTS = {
    ("dropout always", "baseline"): [OPEN, OPEN, OPEN, HELPS],
    ("dropout always", "matched rate"): [OPEN, OPEN, OPEN, HELPS],
    ("subsampling", "baseline"): [HURTS, OPEN, OPEN, HELPS],
    ("lines by correlation", "baseline"): [OPEN, OPEN, OPEN, HELPS],
    ("CatBoost", "baseline"): [HELPS, OPEN, OPEN, HELPS],
}


@pytest.fixture(scope="module")
def chapter():
    return Chapter("05-does-it-help")


@pytest.fixture(scope="module")
def found(chapter):
    """The contrasts with the baseline, by problem and model."""
    return chapter["differences"].query("against == 'baseline'").set_index(["problem", "model"])


def test_the_seed_picks_the_winner(chapter):
    errors, caption = chapter["errors"], chapter["seed_explorer"].caption
    assert errors.loc[0].idxmax() == errors.loc[4].idxmin() == "baseline"
    assert "here: baseline" in caption(random_state=4)
    wins = numbers(caption(random_state=29))
    assert sum(wins) == 30 and min(wins) >= 3


def test_pairing_cancels_most_of_the_luck(chapter):
    assert chapter["d"].std() < chapter["percent"]["baseline"].std() / 3


def test_the_interval_by_hand_is_the_librarys(chapter):
    library = chapter["library"]
    assert (chapter["low"], chapter["high"]) == pytest.approx((library.low, library.high))


@pytest.mark.parametrize("model", ["linear leaves", "dropout"])
def test_only_the_plain_interval_keeps_narrowing(chapter, model):
    caption = chapter["splits_explorer"].caption
    ends = {J: np.reshape(numbers(caption(splits=J, model=model)), (2, 2)) for J in (10, 12, 30)}
    width = {J: np.ptp(both, axis=1) for J, both in ends.items()}
    assert ends[30][1, 0] < 0 < ends[30][1, 1]
    plain, corrected = width[30] / width[10]
    assert plain < 0.7 < corrected
    assert width[12][1] / width[12][0] == pytest.approx(2, abs=0.02)  # exercise 1


def test_the_ends_wander(chapter):
    d, interval = chapter["d"], chapter["paired_interval"]
    steps = np.diff([interval(d[:J], 0)[1] for J in range(5, 31)])
    assert steps.min() < -0.1 and steps.max() > 0.1


def test_the_derivation_of_the_correction():
    rho, J = 0.2, 10
    covariance = rho + (1 - rho) * np.eye(J)
    d = np.random.default_rng(0).multivariate_normal(np.zeros(J), covariance, 50_000)
    s2 = d.var(axis=1, ddof=1).mean()
    assert s2 == pytest.approx(1 - rho, rel=0.02)
    assert d.mean(axis=1).var() == pytest.approx(s2 * (1 / J + 20 / 80), rel=0.02)


def test_more_splits_bring_more_false_alarms_unless_corrected(chapter):
    caption = chapter["alarm_explorer"].caption
    _, plain, corrected = np.array([numbers(caption(splits=J)) for J in (2, 5, 10, 30, 100)]).T
    assert (np.diff(plain) > 0).all() and 20 < plain[2] < 30 and plain[-1] > 60
    assert corrected == pytest.approx(5, abs=2)


def test_nine_wins_in_ten_are_commoner_than_nine_heads():
    wins = (twin_differences(2000, 10) < 0).sum(axis=1)
    assert (wins >= 9).mean() > 3 * 11 / 1024


def test_the_examples_of_verdicts(chapter):
    text = "\n".join(cell.source for cell in chapter.cells)
    examples = re.findall(r"\| ([a-z ]+) \| (\S+ to \S+) \|", text)
    assert len(examples) == 4 and MARGIN == 1
    for word, ends in [*examples, ("cannot tell", "−4 to +0.5")]:
        assert verdict(*numbers(ends), MARGIN) == word


def test_the_problems_are_as_described(chapter):
    results, splits = chapter["results"], [problem.split(0) for problem in chapter["problems"]]
    assert tuple(problem.name for problem in chapter["problems"]) == PROBLEMS
    assert (len(results), len(chapter["differences"])) == (240, 20)
    assert [sum(map(len, split[1::2])) for split in splits[:2]] == [20640, 8645]
    days = [set(X["day"]) for X in splits[1][::2]]
    assert sum(map(len, days)) == len(set.union(*days)) == 365
    for split in splits:
        assert len(split.y_val) / len(split.y_train) == pytest.approx(1 / 4, abs=0.01)
    for split, rows, noise in [(splits[2], 240, 5), (splits[3], 2000, 0.5)]:
        a, b, c, d, e = split.X_test.T[:5]
        formula = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
        assert split.X_train.shape == (rows, 10)
        assert np.std(split.y_test - formula) == pytest.approx(noise, rel=0.05)
    overlap = results.groupby("problem", sort=False)["overlap"].mean()
    assert overlap.tolist() == pytest.approx([0.25, 0.25, 0, 0], abs=0.01)


def test_the_models_are_as_described(chapter):
    models = dict(chapter["planned"])
    assert len(chapter["models"]) == 6 and len(models) == 10  # so 9 + 1 comparisons a problem
    assert models.pop("CatBoost").settings["learning_rate"] == 0.1
    usual = models["baseline"].get_params()
    changes = {
        name: {key: value for key, value in model.get_params().items() if value != usual[key]}
        for name, model in models.items()
    }
    half = {"dropout_proba": 0.5}
    assert changes == {
        "baseline": {},
        "dropout early": {**half, "dropout_iteration": 21, "apply_dropout_after": False},
        "dropout late": {**half, "dropout_iteration": 20},
        "dropout always": half,
        "matched rate": {"learning_rate": 0.05},
        "subsampling": {"subsample": 0.5},
        "lines by variance": {"leaf_model": "univariate", "feature_ranking": "variance"},
        "lines by correlation": {"leaf_model": "univariate"},
        "ridge leaves": {"leaf_model": "ridge"},
    }
    small = chapter["problems"][2].split(0)
    used = trial_booster(n_estimators=1).fit(small.X_train, small.y_train).settings_
    assert (used.max_depth, used.learning_rate, used.top_k, used.min_samples_leaf) == (
        6,
        0.1,
        3,
        20,
    )
    assert (MOST_TREES, PATIENCE) == (1500, 30)


def test_muting_shortens_the_step_and_subsampling_does_not():
    X = np.repeat([0.0, 1.0], 2000)[:, None]
    muted, sampled = (
        np.ptp(BoostingRegressor(1, 1.0, **trick).fit(X, X[:, 0]).predict(X))
        for trick in ({"dropout_proba": 0.5}, {"subsample": 0.5})
    )
    assert muted == pytest.approx(0.5, abs=0.05) and sampled == pytest.approx(1)


@pytest.mark.parametrize(("model", "against"), VERDICTS)
def test_each_verdict(chapter, model, against):
    rows = chapter["differences"].query("model == @model and against == @against")
    assert tuple(rows["problem"]) == PROBLEMS
    for row, allowed in zip(rows.itertuples(), VERDICTS[model, against], strict=True):
        assert row.verdict in allowed, row


def test_the_plans_lines_by_variance_hurt_on_the_smooth_problem(chapter):
    pair = {name: chapter["planned"][name] for name in ("baseline", "lines by variance")}
    results = run_study(chapter["problems"][3], pair, splits=10)
    assert set(paired_differences(results, "baseline", margin=MARGIN)["verdict"]) == HURTS


def test_the_sizes_of_the_changes(found):
    assert found.loc[CALIFORNIA, "difference"].abs().max() < 3
    smooth = found.loc[SMOOTH, "difference"]
    assert smooth["dropout always"] < -7
    assert smooth["subsampling"] == pytest.approx(smooth["dropout always"], abs=2)
    assert smooth["lines by correlation"] > -3
    assert smooth["CatBoost"] < 2 * smooth.drop("CatBoost").min()
    assert found.loc[NOISY].drop("CatBoost")["difference"].min() > -2
    widths = (found["high"] - found["low"]).groupby("problem").mean()
    assert widths.idxmax() == BIKESHARE


def test_the_margin_changes_the_verdicts(chapter):
    caption = chapter["forest_explorer"].caption
    assert caption().startswith("Helps: CatBoost.")
    assert re.findall(r"([A-Z][a-z ]+):", caption(margin=5.0)) == ["Too small to matter"]


def test_the_costs_in_trees(chapter):
    trees = chapter["results"].groupby(["problem", "model"])["trees"].median()
    multiple = trees[CALIFORNIA] / trees[CALIFORNIA, "baseline"]
    assert multiple[["dropout always", "matched rate"]].min() > 1.4
    assert trees[SMOOTH, "subsampling"] < 0.8 * trees[SMOOTH, "dropout always"]
    shown = numbers(chapter["cost_explorer"].caption(cost="trees"))
    assert shown[0] == pytest.approx(trees[CALIFORNIA, "baseline"], abs=0.5)
    assert shown[-1] == pytest.approx(multiple.max(), abs=0.05)


def test_the_second_look(chapter):
    first, (dropout, ridge, smooth_ridge) = chapter["first"], chapter["again"].itertuples()
    for look in (first, chapter["again"]):
        assert list(look["problem"]) == [NOISY, NOISY, SMOOTH]
        assert list(look["model"]) == ["dropout early", "ridge leaves", "ridge leaves"]
    assert list(first["splits"]) == [10] * 3 and list(chapter["again"]["splits"]) == [50, 50, 5]
    assert list(first["verdict"]) == ["helps", "hurts", "hurts"] and first["high"].iloc[0] > -0.5
    assert dropout.difference > first["difference"].iloc[0]
    assert {dropout.verdict} == SMALL
    assert ridge.high < MARGIN and smooth_ridge.verdict == "helps"


def test_stopping_gains_more_than_any_trick(chapter, found):
    stopped = chapter["stopped"].set_index("model")
    assert np.ptp(stopped.loc[["100 trees", "early stopping"], "difference"]) < 2
    assert (stopped["high"] < found.loc[NOISY, "difference"].min()).all()


def test_bonferronis_rule_doubles_the_width(chapter):
    usual, family = (
        np.ptp(chapter["paired_interval"](np.arange(10), 0, 1 - 0.05 / k)) for k in (1, 40)
    )
    assert family / usual == pytest.approx(2, abs=0.1)


SHORT_TRIAL = {
    "trial_problems(), trial_models()": "trial_problems()[2:3], trial_models()",
    "models, splits=10": "models, splits=2",
    "range(10), range(10)": "2, 2",
    "range(10, 60), range(10, 15)": "2, 2",
    "unaided, stoppers": "unaided, stoppers, 2",
    "tables=1000": "tables=60",
}


def test_other_rivals_seeds_and_rows_reach_the_figures():
    chapter = edited(
        "05-does-it-help",
        {
            **SHORT_TRIAL,
            "len(y), 2000": "len(y), 150",
            "y[sample], test_size=0.2": "1000 * y[sample], test_size=0.5",
            '"linear leaves": Boo': '"stumps": BoostingRegressor(9, max_depth=1), "mine": Boo',
            "rivals, splits=30": "rivals, splits=range(5, 12)",
            "contrasts = [": "MARGIN = 50.0\ncontrasts = [",
        },
    )
    library = chapter["library"]
    assert (chapter["low"], chapter["high"]) == pytest.approx((library.low, library.high))
    assert starts(chapter["splits_explorer"]) == {"splits": 7, "model": "mine"}
    assert sum(numbers(chapter["seed_explorer"].caption(random_state=11))) == 7
    assert starts(chapter["forest_explorer"]) == {"margin": 50}
    assert set(chapter["differences"]["verdict"]) == SMALL


def test_the_readers_own_interval_reaches_the_figures():
    edits = {"rivals, splits=30": "rivals, splits=2", "overlap, level=0.95": "overlap, level=0.5"}
    chapter = edited("05-does-it-help", SHORT_TRIAL | edits)
    ends = numbers(chapter["splits_explorer"].caption())[2:]
    assert ends == pytest.approx([chapter["low"], chapter["high"]], abs=0.01)
    assert numbers(chapter["alarm_explorer"].caption())[-1] > 30


ANSWERS = {
    "check_family_interval": Answers(
        mistake="def family_interval(d, overlap, k): return paired_interval(d, overlap, 0.95 / k)",
        told="not the 95%",
        right=[
            "def family_interval(d, o, k): return np.array(paired_interval(d, o, 1 - 0.05 / k))"
        ],
        wrong=[
            "def family_interval(d, o, k): return paired_interval(d, 0.25, 1 - 0.05 / k)",
            "def family_interval(d, o, k): return paired_interval(d, o, 1 - 0.05 / 8)",
        ],
    ),
}


def test_exercises(chapter):
    chapter.prove_exercises(ANSWERS)
