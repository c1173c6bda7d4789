"""The claims of the chapter on forecasting."""

import numpy as np
import pandas as pd
import pytest

from boostbook import BoostingRegressor
from boostbook.datasets.series import make_monthly_sales
from boostbook.figures.forecasting import FUTURES
from boostbook.studies import rmse
from chapters import Answers, Chapter, numbers
from lessons import edited


@pytest.fixture(scope="module")
def chapter():
    return Chapter("12-forecasting")


def test_random_rows_flatter_and_what_is_new_comes_nearest(chapter):
    scores = chapter["scores"].set_index(["table", "hold out"])
    shares = scores["promised"] / scores["delivered"]
    assert shares[:, "random rows"].max() < 0.65
    assert shares["bikes"].is_monotonic_increasing and 0.75 < shares["bikes", "later dates"] < 1
    assert shares["customers", "whole customers"] == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize("horizon", [1, 24, 168, 200])
def test_no_column_knows_the_future(chapter, horizon):
    series, now = chapter["series"], 3000
    changed = series.where(np.arange(len(series)) <= now, -5)
    before, after = (chapter["known_columns"](s, horizon, 168) for s in (series, changed))
    pd.testing.assert_frame_equal(before[: now + horizon + 1], after[: now + horizon + 1])
    assert not before[: now + horizon + 2].equals(after[: now + horizon + 2])


def test_a_backtest_s_forecast_is_the_one_that_could_have_been_made(chapter):
    series, booster, now = chapter["series"][:3000], chapter["booster"], 2900
    replayed = chapter["backtest"](booster, series, 24, 168, start=now + 24, every=1000)
    made = chapter["forecast"](booster, series[: now + 1], 24, 168)
    assert list(made.index) == list(series.index[now + 1 : now + 25])
    assert made.iloc[-1] == pytest.approx(replayed["forecast"][made.index[-1]])


@pytest.mark.parametrize(("freq", "season"), [("D", 7), ("MS", 12), ("30min", 48)])
def test_the_recipe_takes_other_calendars_and_a_default_booster(chapter, freq, season):
    steps, rng = np.arange(30 * season), np.random.default_rng(0)
    values = 10 * np.sin(2 * np.pi * steps / season) + rng.normal(size=len(steps))
    series = pd.Series(values, pd.date_range("1990-01-01", periods=len(steps), freq=freq))
    made = chapter["forecast"](BoostingRegressor(), series[:-season], season, season)
    assert rmse(series[made.index], made) < 2.5


def test_the_booster_beats_the_naive_forecast_and_the_leak_collapses(chapter):
    tested, leak = chapter["tested"], chapter["leak"]
    assert tested.index[0].month == 4 and chapter["later"].index[0].month == 7
    assert rmse(tested["actual"], tested["forecast"]) < 0.9 * rmse(
        tested["actual"], tested["naive"]
    )
    assert 2 * leak["leaky, in the test"] < leak["honest columns"] < leak["leaky, in use"]


def test_direct_and_recursive_begin_alike_and_direct_does_better(chapter):
    made = chapter["forecasts"]
    assert made["direct"][:, 0] == pytest.approx(made["recursive"][:, 0])
    direct, recursive, naive = numbers(chapter["horizon_explorer"].caption())[-3:]
    assert direct < 0.96 * min(recursive, naive)


def test_where_each_way_with_a_trend_fails(chapter):
    explorer = chapter["trend_explorer"]
    errors = pd.DataFrame(
        {
            way: [numbers(explorer.caption(way=way, sales=sales))[0] for sales in FUTURES]
            for way in explorer.controls[0].values
        }
    )
    steady, stopped, wild = (errors.loc[place] for place in range(3))
    assert stopped.idxmin() == "plain trees" and stopped.idxmax() == "line beneath"
    assert min(steady["plain trees"], steady["short lines"]) > 4 * steady.min()
    assert errors["differences"][:2].max() < 8 and wild.idxmax() == "differences"
    assert wild["short lines"] > 1.5 * wild["plain trees"]
    losses = errors.div(errors.min(axis=1), axis=0).max()
    assert losses.idxmin() == "long lines" and losses.min() < 2


def test_only_recent_errors_keep_their_coverage(chapter):
    once, recent = chapter["coverage"].T.to_numpy()
    assert once.max() < 65 and recent == pytest.approx(80, abs=4)


def test_refitting_matters_more_than_the_window(chapter):
    drift = chapter["drift"]
    assert np.ptp(drift, axis=0).min() > 3 * np.ptp(drift, axis=1).max()
    assert (drift["all"] < 1.02 * drift.min(axis=1)).all()


def test_an_hour_ahead_the_leak_still_flatters():
    edits = {
        "= 168, 24": "= 168, 1",
        "BoostingRegressor(150": "BoostingRegressor(40",
        "[2, 13, 39]": "[39]",
    }
    leak = edited("12-forecasting", edits)["leak"]
    assert leak["leaky, in the test"] < 0.9 * min(leak["honest columns"], leak["leaky, in use"])


ANSWERS = {
    "check_known_mean": Answers(
        mistake="def known_mean(s, date, horizon, width): return s[date - width : date].mean()",
        told="horizon of 1",
        right=["def known_mean(s, d, h, w): return sum(s[d - h - k] for k in range(w)) / w"],
    ),
}


def test_exercises(chapter):
    chapter.prove_exercises(ANSWERS)


def test_the_recipe_follows_a_trend_only_on_differences(chapter):
    sales = make_monthly_sales(84, growth_ends=84, random_state=0)
    sales.index = pd.date_range("2020-01-01", periods=len(sales), freq="MS")
    past, forecast, model = sales[:-12], chapter["forecast"], chapter["booster"]
    on_differences = forecast(model, past.diff(12), 12, 12) + past[-12:].to_numpy()
    assert rmse(sales[-12:], on_differences) < rmse(sales[-12:], forecast(model, past, 12, 12)) / 2
