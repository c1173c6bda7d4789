"""What the chapter in which the reader invents says."""

import re

import numpy as np
import pytest

from boostbook import BoostingRegressor
from boostbook.datasets import make_wave
from boostbook.figures.your_turn import leaves_per_tree
from boostbook.studies import paired_differences, run_study
from boostbook.studies.paired import in_words
from chapters import Answers, Chapter, numbers
from lessons import edited, starts


@pytest.fixture(scope="module")
def chapter():
    return Chapter("18-your-turn")


def by_problem(differences, model):
    return differences[differences["model"] == model].set_index("problem")


def solution(chapter, name):
    prose = "\n".join(cell.source for cell in chapter.cells if cell.cell_type == "markdown")
    names = dict(chapter.names)
    exec(re.search(rf"```python\n(class {name}.*?)```", prose, re.S)[1], names)
    return names[name]()


def leaves_on_smooth(chapter, **ideas):
    split = chapter["problems"][-1].split(0)
    model = BoostingRegressor(300, **ideas).fit(split.X_train, split.y_train)
    return leaves_per_tree(model)


def test_what_the_three_ideas_do_on_one_draw(chapter):
    caption = chapter["ideas_explorer"].caption
    assert chapter["problems"][-1].name == "Smooth"
    error, baseline, *_ = numbers(caption())
    assert error == pytest.approx(baseline, rel=0.03)
    assert numbers(caption(shrink_depth_every=None, subsample=0.5))[0] < 0.97 * baseline
    mild, strict = (
        numbers(caption(shrink_depth_every=None, min_samples_variance=rule))[0] for rule in (10, 40)
    )
    assert mild == pytest.approx(baseline, rel=0.04) and strict > 1.1 * baseline
    sizes = [leaves_on_smooth(chapter, min_samples_variance=rule).mean() for rule in (0, 40)]
    assert sizes[1] < 0.7 * sizes[0]


def test_shrinking_depth_makes_smaller_trees(chapter):
    plain, slow, fast = (leaves_on_smooth(chapter, shrink_depth_every=k) for k in (None, 100, 25))
    assert slow[200:].mean() < 0.7 * plain[200:].mean()
    assert fast[124] > 2 and fast[125:].max() == 2


def test_the_rule_takes_a_step_for_noise_and_is_then_stuck(chapter):
    assert chapter["plain_fit"][-1] == pytest.approx(10)
    longer = chapter["stump"].set_params(n_estimators=50).fit(chapter["x"], chapter["stairs"])
    assert np.ptp(chapter["ruled_fit"]) == np.ptp(longer.predict(chapter["x"])) == 0


def test_subsampling_helps_on_smooth_and_hurts_on_california(chapter):
    for table in ("changes", "verdicts"):
        verdict = by_problem(chapter[table], "subsampling")["verdict"]
        assert verdict[verdict == "helps"].index.tolist() == ["Smooth"]
        assert verdict[verdict == "hurts"].index.tolist() == ["California"]
    assert by_problem(chapter["changes"], "control: 40 rows")["verdict"]["Smooth"] == "helps"


def test_shrinking_depth_beats_the_baseline_nowhere(chapter):
    assert "helps" not in set(by_problem(chapter["changes"], "shrinking depth")["verdict"])
    assert by_problem(chapter["changes"], "control: depth 4")["verdict"]["Smooth"] == "helps"
    assert by_problem(chapter["verdicts"], "shrinking depth")["verdict"]["Smooth"] == "hurts"
    assert by_problem(chapter["verdicts"], "shrinking depth")["verdict"]["Bikeshare"] == "helps"
    assert by_problem(chapter["changes"], "control: depth 4")["verdict"]["Bikeshare"] == "hurts"
    small = by_problem(chapter["results"], "shrinking depth").loc["Small and noisy"]
    assert small["trees"].max() < 100


def test_the_variance_rule_hurts_and_a_gentler_one_does_nothing(chapter):
    for table in ("changes", "verdicts"):
        rule = by_problem(chapter[table], "variance rule")
        assert len(rule) == 4 and (rule["low"] > 0).all()
    assert not {"helps", "hurts"} & set(chapter["mended"]["verdict"])
    assert not set(chapter["mend_results"]["split"]) & set(chapter["results"]["split"])


def test_the_inventions_beside_their_control(chapter):
    change = chapter["judged"]
    shy = by_problem(change, "shy leaf")
    assert (shy["low"] < 0).all() and (shy["high"] > 0).all()
    assert by_problem(change, "soft absolute")["high"]["Wild"] < -20


def test_the_soft_loss_has_the_right_derivative(chapter):
    loss, y, F = chapter["SoftAbsolute"](), np.linspace(-9, 9, 20), np.ones(20)
    slope = (loss.value(y, F + 1e-6) - loss.value(y, F - 1e-6)) / 2e-6
    assert loss.residuals(y, F, F) == pytest.approx(-slope, abs=1e-6)


def test_the_quiz_on_a_wrong_sign_and_a_tenfold_loss(chapter):
    X, y = make_wave(200, random_state=0)

    def stages(factor, learning_rate):
        class Scaled(chapter["SoftAbsolute"]):
            def residuals(self, y, prediction, weights):
                return factor * super().residuals(y, prediction, weights)

        model = BoostingRegressor(10, learning_rate, loss=Scaled()).fit(X, y)
        return np.array(list(model.staged_predict(X)))

    assert (np.diff(((y - stages(-1, 0.1)) ** 2).mean(axis=1)) > 0).all()
    assert stages(10, 0.01) == pytest.approx(stages(1, 0.1))


def test_the_trimmed_leaf_falls_far_short_of_the_soft_loss(chapter):
    models = {"soft absolute": chapter["inventions"]["soft absolute"]}
    models["trimmed"] = chapter["trial_booster"](leaf_model=solution(chapter, "TrimmedLeaf"))
    results = run_study(chapter["wild"], models, n_jobs=1)
    assert paired_differences(results, {"trimmed": "soft absolute"}).low[0] > 15


SHORT_STUDIES = {
    "problems = trial_problems()": "problems = trial_problems()[2:3]",
    "models, splits=10": "models, splits=2",
    "range(10, 20)": "range(10, 12)",
}


def test_a_readers_inventions_get_their_own_verdicts():
    edits = {
        "sample_weight @ y / (sample_weight.sum() + 20)": "np.median(y)",
        '"shy leaf": trial': '"one tree": trial_booster(n_estimators=1), "shy leaf": trial',
        "inventions, splits=10": "inventions, splits=4",
    }
    chapter = edited("18-your-turn", SHORT_STUDIES | edits)
    assert by_problem(chapter["judged"], "one tree")["verdict"]["Wild"] == "hurts"
    assert all(in_words(row) in "".join(chapter.said) for row in chapter["judged"].itertuples())


def test_other_models_reach_the_figures():
    edits = {
        "300, max_depth=6, shrink_depth_every=100": "30, max_depth=2, subsample=0.7",
        "inventions, splits=10": "inventions, splits=2",
    }
    chapter = edited("18-your-turn", SHORT_STUDIES | edits)
    assert starts(chapter["ideas_explorer"])["subsample"] == 0.7
    assert max(numbers(chapter["ideas_explorer"].caption())[2:]) <= 4


def trimmed(step):
    return (
        "class TrimmedLeaf:\n"
        f"    def fit(self, X, y, sample_weight): self.step = {step}\n"
        "    def predict(self, X): return np.full(len(X), self.step)"
    )


ANSWERS = {
    "check_trimmed_leaf": Answers(
        mistake=trimmed("y[1:-1].mean()"),
        told="Sort",
        right=[trimmed("(y.sum() - y.min() - y.max()) / (len(y) - 2)")],
        wrong=[trimmed("np.sort(y)[1:4].mean()"), trimmed("np.unique(y)[1:-1].mean()")],
    ),
}


def test_exercises(chapter):
    chapter.prove_exercises(ANSWERS)
