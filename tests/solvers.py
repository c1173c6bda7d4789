"""Solves each problem from its printed numbers alone, by scikit-learn, SciPy or brute force.

A solver gets the numbers of the wording, then the table's rows, and returns the key's bold ones.
"""

from itertools import combinations, permutations, product
from types import SimpleNamespace

import numpy as np
from scipy import optimize, special, stats
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss, mean_squared_error, root_mean_squared_error
from sklearn.tree import DecisionTreeRegressor

from boostbook.boosting.stopping import watch


def error(*groups):
    return sum(np.sum((group - np.mean(group)) ** 2) for group in map(np.ravel, groups))


def cuts(rows):
    return np.array([error(rows[:cut], rows[cut:]) for cut in range(1, len(rows))])


def stump(model):
    return model.tree_.threshold[0], *model.tree_.value.ravel()[1:]


def lowest(function, low=-30, high=30):
    found = optimize.minimize_scalar(function, bounds=(low, high), options={"xatol": 1e-9})
    return SimpleNamespace(x=found.x, value=found.fun)


def best_split(given, sizes, rents):
    tree = DecisionTreeRegressor(max_depth=1).fit(sizes[:, None], rents)
    return rents.mean(), error(rents), *error(rents) - cuts(rents), *stump(tree)


def three_folds(given, depths, *folds):
    means = np.mean(folds, axis=0)
    return *means, depths[means.argmin()], depths[folds[0].argmin()]


def second_round(given, sizes, rents):
    model = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5, max_depth=1)
    first, _ = model.fit(sizes[:, None], rents).staged_predict(sizes[:, None])
    one, two = map(stump, model.estimators_.ravel())
    return *one[1:], *rents - first, *two, *model.predict([given])


def what_a_step_gains(given):
    *_, rows, mean, rate = given
    residuals = mean + np.linspace(-3, 3, int(rows))

    def fall(rate):
        return np.sum(residuals**2 - (residuals - rate * mean) ** 2)

    return optimize.brentq(fall, -1, 1), optimize.brentq(fall, 1, 9), fall(rate)


def dropouts_step(given):
    *residuals, rate, chance = given
    masks = np.array([*product([0, 1], repeat=4)])
    steps = rate * (masks * residuals).mean(axis=1)
    expected = steps @ stats.bernoulli.pmf(masks, 1 - chance).prod(axis=1)
    return steps[-1], steps[-2], expected, expected / np.mean(residuals)


def line_in_a_leaf(given, x, residuals):
    line = np.polyfit(x, residuals, 1)
    return line[0], *np.polyval(line, [given[-1], x.max()])


def missing_the_click(given):
    rows, sample, percentile = given
    limit = optimize.brentq(lambda m: stats.poisson.pmf(0, m / rows) - percentile / 100, 1, 1e5)
    return stats.poisson.pmf(0, sample / rows), round(limit, -1)


def bias_and_variance(given):
    truth, *fits = given
    return (np.mean(fits) - truth) ** 2, np.var(fits), mean_squared_error([truth] * 4, fits)


def two_intervals(given):
    *changes, t, _ = given
    assert t == round(stats.t.ppf(0.975, 4), 2)
    mean, plain = np.mean(changes), t * stats.sem(changes)
    corrected = plain * np.sqrt(1 + 5 / 4)
    return mean, mean - plain, mean + plain, mean - corrected, mean + corrected


def newton_step(given):
    y = np.arange(given[0]) < given[1]

    def loss(score):
        return log_loss(y, np.full(len(y), special.expit(score)), normalize=False)

    below, at, above = map(loss, (-1e-3, 0, 1e-3))
    R, H = (below - above) / 2e-3, (below - 2 * at + above) / 1e-6
    return R, H, R / H, special.expit(R / H), special.logit(y.mean())


def penalty(given, _, sums, hessians):
    left, right, parent = (
        lowest(lambda v, R=R, H=H: -R * v + (H + given[0]) * v**2 / 2)
        for R, H in [*zip(sums, hessians, strict=True), (sums.sum(), hessians.sum())]
    )
    return left.x, right.x, 2 * (parent.value - left.value - right.value)


def exposure(given, claims, years):
    best = lowest(lambda rate: -stats.poisson.logpmf(claims, rate * years).sum(), low=0.01)
    return best.x, np.mean(claims / years)


def four_towns(given, _, *flats):
    towns = np.transpose(flats)
    best = min(cuts(towns[[*order]]).min() for order in permutations(range(4)))
    return cuts(towns).min(), best, np.mean([*towns[0], *[towns.mean()] * int(given[0])])


def two_gaps(given):
    small, large, gaps = np.reshape(given, (3, 2))
    left, right = error([*small, *gaps], large), error(small, [*large, *gaps])
    return left, right, np.mean([*(small if left < right else large), *gaps])


def subtraction(given, _, rows, sums, child_rows, child_sums):
    rows, sums = rows - child_rows, sums - child_sums
    residuals = np.repeat(sums / rows, rows)
    return *rows, *sums, *error(residuals) - cuts(residuals)[rows.cumsum()[:2] - 1]


def patience(given, _, errors):
    seen = watch(errors.astype(float), int(given[0]), tolerance=0)
    enough = next(k for k in range(1, 10) if min(watch(1.0 * errors, k, 0)) == errors.min())
    return len(seen), np.argmin(seen) + 1, enough


def lucky_winner(given):
    count, truth, luck = given
    errors = np.array([*product([truth - luck, truth + luck], repeat=int(count))])
    return errors.min(axis=1).mean(), errors.mean()


def one_sided_sampling(given):
    large, small = given[:2], given[2:]
    assert min(map(abs, large)) > max(map(abs, small))
    draws = [*combinations(range(len(small)), 2)]
    weight = len(draws) / sum(0 in draw for draw in draws)
    return weight, sum(large) + weight * sum(small[:2]), sum(given)


def naive_forecast(given, _, first, second, third):
    again = second + (second - first)
    return (
        *second,
        root_mean_squared_error(third, second),
        *again,
        root_mean_squared_error(third, again),
    )


def shapley_values(given, _, *rents):
    flats, rents = np.array([*product([0, 1], repeat=2)]), np.ravel(rents)

    def guess(*known):
        return rents[flats[:, list(known)].all(axis=1)].mean()

    values = [(guess(j) - guess() + guess(0, 1) - guess(1 - j)) / 2 for j in (0, 1)]
    return guess(), guess(0), guess(1), *values


def what_stumps_cannot_learn(given, _, *rows):
    X, y = np.array([*product([0, 1], repeat=2)]), np.ravel(rows)
    fit = LinearRegression().fit(X, y).predict(X)
    return y[0] + y[3], y[1] + y[2], *fit, root_mean_squared_error(y, fit)


def shuffled_column(given, y, x, shuffled):
    assert sorted(x) == sorted(shuffled)
    return [mean_squared_error(y, given[0] * shuffled) - mean_squared_error(y, given[0] * x)]


def conformal_interval(given):
    *misses, _, percent, prediction = given
    rank = next(j for j in range(1, len(misses) + 1) if 100 * j >= percent * (len(misses) + 1))
    reach = sorted(map(abs, misses))[rank - 1]
    return rank, prediction - reach, prediction + reach


def safe_bet(given, *items):
    return *np.mean(items, axis=1), *np.percentile(items, 20, axis=1)


def many_inventions(given):
    wins = stats.binom(int(given[0]), given[1])
    return wins.mean(), wins.sf(0)


def adaboost(given, x, labels):
    agreement = labels * np.where(x <= given[1], 1, -1)
    best = DecisionTreeRegressor(max_depth=1).fit(x[:, None], labels).predict(x[:, None])
    assert agreement.sum() >= labels @ np.sign(best)
    say = lowest(lambda say: np.exp(-say * agreement).sum()).x
    weights = special.softmax(-say * agreement)
    return say, weights.max(), weights.min()


def forest(given):
    trees, variance, correlation, _ = given
    covariances = variance * np.where(np.eye(int(trees)), 1, correlation)
    return covariances.mean(), covariances[0, 1]
