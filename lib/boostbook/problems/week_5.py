"""A model of your own."""

from math import ceil
from random import Random

import numpy as np

from boostbook.problems.problem import Part, Problem, added, is_round, n, term, whole_numbers


def shapley_values(rng: Random) -> Problem | None:
    base, (large, central, both) = rng.randint(5, 12), 2 * whole_numbers(rng, 1, 5, 3)
    rents = base + np.array([[0, central], [large, large + central + both]])
    mean, own = rents.mean(), rents[1, 1]
    guesses = np.array([rents[1].mean(), rents[:, 1].mean()])  # knowing size alone, or place
    first, second = guesses - mean, own - guesses[::-1]
    if not is_round(mean) or large == central:
        return None
    return Problem(
        "Shapley values",
        "A model gives these rents, and the four kinds of flat are equally common. "
        "Explain its rent for a large, central flat.",
        table={"Place": ["outer", "central"], "Small": rents[0], "Large": rents[1]},
        parts=[
            Part(
                2,
                "Find the best guess of the rent knowing nothing, only that it is large, and "
                "only that it is central.",
                f"Average the flats that fit what is known: **{n([mean, *guesses])}**.",
            ),
            Part(
                3,
                "Find the Shapley values of size and of place.",
                f"Size adds {n(first[0])} if it is learned first, and {n(second[0])} if second. "
                f"Place adds {n([first[1], second[1]])}. The means are "
                f"**{n((first + second) / 2)}**.",
            ),
            Part(
                2,
                "Prove that Shapley values always add up to the prediction less the mean.",
                "In any one order, the columns' steps lead from the mean to the prediction, so "
                "they add up to the difference. The values are averages of those steps over the "
                "orders.",
            ),
        ],
    )


def what_stumps_cannot_learn(rng: Random) -> Problem | None:
    y = whole_numbers(rng, 1, 16, 4).reshape(2, 2)
    fit = y.mean(axis=0) + y.mean(axis=1)[:, None] - y.mean()
    if not is_round(fit, y.mean()) or np.allclose(fit, y) or fit.min() < 0:
        return None
    return Problem(
        "What stumps cannot learn",
        "These four targets depend on two columns, each of them low or high.",
        table={"Second column": ["low", "high"], "First is low": y[0], "First is high": y[1]},
        parts=[
            Part(
                3,
                "Prove that no sum of stumps fits all four.",
                "Each stump asks about one column, so the sum is a(first) + b(second). Then both "
                "diagonals of the table add up to the same four terms. Here they are "
                f"**{n([np.trace(y), y[0, 1] + y[1, 0]])}**.",
            ),
            Part(
                3,
                "The best such sum is the row's mean plus the column's, less the overall mean. "
                "Find it, row by row, and its RMSE.",
                f"The rows' means are {n(y.mean(axis=1))}, the columns' {n(y.mean(axis=0))}, and "
                f"the overall mean is {n(y.mean())}. That gives **{n(fit)}**. Each misses by "
                f"**{n(abs(y - fit)[0, 0])}**, which is therefore the RMSE.",
            ),
        ],
    )


def shuffled_column(rng: Random) -> Problem | None:
    x, weight = np.array(rng.sample(range(1, 8), 4)), rng.randint(2, 4)
    misses, order = whole_numbers(rng, -2, 2, 4), rng.sample(range(4), 4)
    y, shuffled = weight * x + misses, x[order]
    after = y - weight * shuffled
    errors = np.mean(misses**2), np.mean(after**2)
    if not is_round(errors, places=1) or errors[1] <= errors[0] or abs(after).max() > 12:
        return None
    return Problem(
        "A shuffled column",
        f"A model predicts {weight} times x. These are its test rows, and one shuffle of x.",
        table={"Target": y, "x": x, "x, shuffled": shuffled},
        parts=[
            Part(
                3,
                "By how much does the shuffle raise the mean squared error?",
                f"Before, it is [{added(misses, '²')}]/4 = {n(errors[0])}. After, it is "
                f"[{added(after, '²')}]/4 = {n(errors[1])}. It rises by "
                f"**{n(errors[1] - errors[0])}**.",
            ),
            Part(
                1,
                "An exact copy of x, which the model ignores, is shuffled instead. What happens, "
                "and what does that show?",
                "Nothing. Importance tells what this model relies on, and not what predicts or "
                "causes the target.",
            ),
        ],
    )


def conformal_interval(rng: Random) -> Problem | None:
    count, percent = rng.randint(9, 14), rng.choice([70, 75, 80, 90])
    misses = np.array([size * rng.choice([-1, 1]) for size in rng.sample(range(1, 25), count)])
    rank, prediction = ceil(percent * (count + 1) / 100), rng.randint(40, 90)
    reach = np.sort(abs(misses))[rank - 1]
    return Problem(
        "A conformal interval",
        f"On rows that it never saw, a model misses by {n(misses)}.",
        parts=[
            Part(
                3,
                "A new row is drawn like those c rows. Show that, without ties, the size of its "
                "miss is below their j-th smallest with chance j/(c + 1).",
                "The c + 1 sizes are alike, so the new one is equally likely to take each rank "
                "among them. It is below the j-th of the others just when its own rank is j or "
                "less.",
            ),
            Part(
                3,
                f"Give the narrowest such interval with at least {percent}% coverage, around a "
                f"prediction of {prediction}.",
                f"The least j with j/{count + 1} ≥ {n(percent / 100)} is **{rank}**. That miss "
                f"has size {term(reach)}, so the interval is **{prediction - reach} to "
                f"{prediction + reach}**.",
            ),
            Part(
                1,
                "Does the promise hold for next year's rows?",
                "Not if they differ from this year's. The proof needs the new row to be drawn "
                "like the others.",
            ),
        ],
    )


MAKERS = [shapley_values, what_stumps_cannot_learn, shuffled_column, conformal_interval]
