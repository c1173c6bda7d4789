"""What the chapter on boosting's relatives says."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.base import clone

from boostbook.figures.relatives import stages
from chapters import Answers, Chapter, numbers
from lessons import agrees, edited, lines, starts

REWEIGHT = """
def reweight(w, y, votes):
    error = {}
    new = np.where(y == votes, w, w * (1 - error) / error)
    return np.log(1 / error - 1) / 2, new / new.sum()
"""
ANSWERS = {
    "check_reweight": Answers(
        mistake=REWEIGHT.format("np.mean(y != votes)"),
        told="share of the weight",
        right=[REWEIGHT.format("np.average(y != votes, weights=w)")],
        wrong=[REWEIGHT.format("w @ (y != votes)")],
        harmless=[  # dividing by ±1 is multiplying by it
            "new = weights * np.exp(-alpha * y / votes)",
            "new = weights * np.exp(-alpha / y * votes)",
        ],
    ),
}


@pytest.fixture(scope="module")
def chapter():
    return Chapter("19-relatives")


def test_adaboost_by_hand(chapter):
    X, y, (first, second, _) = chapter["X_five"], chapter["y_five"], chapter["three"]
    assert np.sign(first["stump"](X)).tolist() == [1, 1, -1, -1, -1]
    assert (first["error"], first["alpha"]) == pytest.approx((0.2, np.log(2)))
    assert 8 * second["weights"] == pytest.approx([1, 1, 1, 4, 1])
    assert (np.sign(chapter["total_vote"](chapter["three"], X)) == y).all()
    assert np.exp(-y * chapter["total_vote"]([first], X)).mean() == pytest.approx(0.8)
    assert agrees(chapter)


@pytest.mark.parametrize("done", [1, 5, 20])
def test_a_weight_is_a_loss_and_the_say_is_the_best_step(chapter, done):
    X, y, rounds = chapter["X"], chapter["y"], chapter["rounds"]
    losses = np.exp(-y * chapter["total_vote"](rounds[:done], X))
    assert rounds[done]["weights"] == pytest.approx(losses / losses.sum())
    agreement = y * np.sign(rounds[done]["stump"](X))
    best = minimize_scalar(lambda alpha: losses @ np.exp(-alpha * agreement))
    assert rounds[done]["alpha"] == pytest.approx(best.x, abs=1e-5)
    assert rounds[done + 1]["weights"][agreement < 0].sum() == pytest.approx(0.5)


def test_weight_moves_to_the_rim_and_to_wrong_labels(chapter):
    caption, rounds = chapter["weights_explorer"].caption, chapter["rounds"]
    assert starts(chapter["weights_explorer"])["round"] == 1  # so that Play shows the closing in
    assert numbers(caption(round=1))[2] > 30 and numbers(caption(round=40))[2] <= 2
    assert (rounds[0]["stump"](chapter["X"]) < 0).all()
    assert min(each["error"] for each in rounds) > 0.15
    from_rim = abs(np.hypot(*chapter["X"].T) - 0.75)
    assert rounds[-1]["weights"] @ from_rim < 0.85 * from_rim.mean()
    assert numbers(caption(round=40, n_wrong=5))[3] > 3 * 5
    X, y = chapter["X"], chapter["y"]
    misled = chapter["adaboost"](X, np.r_[-y[:5], y[5:]], 40)
    clean, bent = (np.sign(chapter["total_vote"](each, X)) != y for each in (rounds, misled))
    assert bent.sum() > clean.sum()


def test_a_stump_that_errs_on_a_tenth_leaves_its_mistakes_half_the_weight(chapter):
    y = np.array([1, 1, 1, 1, 1, -1, -1, -1, -1, 1])
    first, second = chapter["adaboost"](np.arange(10)[:, None], y, 2)
    assert (first["error"], np.exp(first["alpha"])) == pytest.approx((0.1, 3))
    assert second["weights"][-1] == pytest.approx(0.5)


def test_the_reader_s_booster_is_gentle_adaboost(chapter):
    X, y, gentle = chapter["X"], chapter["y"], chapter["gentle"]
    score = np.zeros(len(y))
    for _ in range(gentle.n_estimators):
        score += chapter["fit_stump"](X, y, np.exp(-y * score))(X)
    assert gentle.predict(X) == pytest.approx(score)


def test_each_forecaster_has_its_own_colour(chapter):
    explorer, colours = chapter["trend_explorer"], set()
    for name in chapter["forecasters"]:
        explorer.caption(model=name)
        colours.add(explorer.painter.panels[0].ax.lines[0].get_color())
    assert len(colours) == 3


def test_the_race(chapter):
    def curves(table, rate=0.1):
        training, test = lines(chapter["race_explorer"], table=table, learning_rate=rate, trees=300)
        return training[2], test[0], test[2]

    for problem in chapter["problems"]:
        training, forest, booster = curves(problem.name)
        assert (np.diff(training) < 0).all() and forest[4] < 1.02 * booster[4] + 0.1 * forest[-1]
        assert forest[-1] < 1.02 * forest.min() and np.ptp(forest[100:]) < 0.03 * forest[-1]
    _, forest, booster = curves("smooth formula")
    assert (booster[:10] > forest[:10]).all() and (booster[50:] < forest[50:]).all()
    slow, middling, fast = (curves("diabetes", rate)[2] for rate in (0.03, 0.1, 0.5))
    assert slow.argmin() > middling.argmin() > fast.argmin() and slow[-1] > 1.03 * slow.min()


def test_a_forests_last_stage_is_its_prediction(chapter):
    forest, X = chapter["small"], chapter["X_wave"]
    assert stages(forest, X)[-1] == pytest.approx(forest.predict(X))


def test_ten_races(chapter):
    changes = chapter["changes"].set_index(["problem", "model"])
    assert changes["high"]["smooth formula", "baseline booster"] < -15
    assert changes["verdict"]["diabetes", "baseline booster"] == "hurts"
    assert changes["verdict"]["diabetes", "baseline, stopped early"] != "hurts"
    diabetes = changes["difference"]["diabetes"]
    assert diabetes.idxmin() == "linear model" and diabetes.min() < 0


def test_bias_and_variance(chapter):
    def parts(model, depth, trees):
        caption = chapter["bias_explorer"].caption(model=model, max_depth=depth, trees=trees)
        return np.array(numbers(caption)[:2])

    one, twenty, fifty = (parts("forest", 8, trees) for trees in (1, 20, 50))
    assert abs(one[0] - fifty[0]) < 0.005 and 1 / 3 < fifty[1] / one[1] < 2 / 3
    assert twenty == pytest.approx(fifty, abs=0.004)
    assert parts("forest", 1, 50)[0] > 0.9 * parts("forest", 1, 1)[0] > 0.1
    assert fifty[0] < parts("forest", 1, 50)[0] / 10
    bias, variance = parts("booster", 1, 50) - parts("booster", 1, 1)
    assert bias < -0.5 and 0 < variance < 0.02
    assert parts("booster", 8, 50)[1] > 1.5 * fifty[1]


def test_beyond_the_data(chapter):
    caption = chapter["trend_explorer"].caption
    for today in (24, 48, 72, 96):
        booster, line, both = numbers(caption(today=today))
        assert booster > line > both
    booster, *others = numbers(caption(today=72, growth="stops at month 72"))
    assert 3 * booster < min(others)
    assert chapter["trend_changes"]["verdict"].tolist() == ["helps"] * 2 + ["hurts"] * 2

    X, y = chapter["futures"]["keeps growing"](120)
    years = clone(chapter["trees"]).fit(X[:72], y[:72]).predict(X[72:]).reshape(4, 12)
    assert (years == years[0]).all()


def test_the_lesson_follows_edits():
    edits = {
        "(100, 2)": "(60, 2)",
        "n_rounds=40": "n_rounds=7",
        "noise = 0.3": "noise = 2",
        "n_estimators=300": "n_estimators=15",
        "range(20)": "range(3)",
        "sales.to_numpy()": "100 - 5 * sales.to_numpy()",
        "models, splits=10": "models, splits=2",
    }
    assert agrees(edited("19-relatives", edits))


def test_exercises(chapter):
    chapter.prove_exercises(ANSWERS)
