"""Trees and boosting."""

from random import Random

import numpy as np

from boostbook.problems.problem import (
    Part,
    Problem,
    added,
    errors_of_cuts,
    has_one_best,
    is_round,
    n,
    squared_error,
    term,
    whole_numbers,
)


def best_split(rng: Random) -> Problem | None:
    sizes = np.sort(rng.sample(range(30, 130, 10), 6))
    rents = np.sort(rng.sample(range(4, 28), 6))
    residuals = rents - rents.mean()
    counts, sums = np.arange(1, 6), residuals.cumsum()[:-1]
    gains = sums**2 * 6 / (counts * (6 - counts))
    cut = int(gains.argmax()) + 1
    leaves = rents[:cut].mean(), rents[cut:].mean()
    if not (is_round(residuals, leaves) and is_round(gains, places=2) and has_one_best(gains)):
        return None
    return Problem(
        "The best split",
        "A tree with one split is to predict these rents from the sizes.",
        table={"Size (m²)": sizes, "Rent": rents},
        parts=[
            Part(
                2,
                "Find the mean rent, and the sum of the squared errors about it.",
                f"The mean is {n(rents.sum())}/6 = **{n(rents.mean())}**. "
                f"The error is {added(residuals, '²')} = **{n(squared_error(rents))}**.",
            ),
            Part(
                3,
                "A cut's gain is how much it lowers that sum. Find the gains of the five cuts.",
                "If the k errors on the left add up to S, those on the right add up to −S, and the "
                f"gain is S²/k + S²/(6 − k). From the left, S is {n(sums)}. "
                f"So the gains are **{n(gains)}**.",
            ),
            Part(
                2,
                "Give the best threshold, midway between two sizes, and the two leaves.",
                f"The largest gain is between {sizes[cut - 1]} and {sizes[cut]}, so the threshold "
                f"is **{n(sizes[cut - 1 : cut + 1].mean())}**. "
                f"The leaves are the two sides' means, **{n(leaves)}**.",
            ),
        ],
    )


def three_folds(rng: Random) -> Problem | None:
    depths, errors = [2, 4, 8], whole_numbers(rng, 3, 15, 9).reshape(3, 3)
    means = errors.mean(axis=0)
    if not (is_round(means) and has_one_best(-means) and has_one_best(-errors[0])):
        return None
    if errors[0].argmin() == means.argmin():
        return None
    return Problem(
        "Three folds",
        "These are the validation errors of trees of three depths.",
        table={
            "Depth": depths,
            "First fold": errors[0],
            "Second fold": errors[1],
            "Third fold": errors[2],
        },
        parts=[
            Part(
                2,
                "Which depth does cross-validation choose, and which would the first fold alone?",
                f"The mean errors are **{n(means)}**, which choose depth "
                f"**{depths[means.argmin()]}**. The first fold chooses "
                f"**{depths[errors[0].argmin()]}**.",
            ),
            Part(
                1,
                "Why does the winner's mean error flatter it, as a guide to new rows?",
                "It was chosen for being the lowest of several noisy numbers, and so partly for "
                "its luck. Only rows that took no part in the choice can measure it fairly.",
            ),
        ],
    )


def second_round(rng: Random) -> Problem | None:
    sizes, rents = np.sort(rng.sample(range(30, 130, 10), 4)), np.sort(rng.sample(range(4, 30), 4))
    first = rents - rents.mean()
    leaves = first.reshape(2, 2).mean(axis=1)
    second = first - leaves.repeat(2) / 2
    errors = errors_of_cuts(second)
    cut = int(errors.argmin()) + 1
    next_leaves = second[:cut].mean(), second[cut:].mean()
    before, middle, after = errors_of_cuts(first)
    is_best_first = middle < min(before, after)
    if not (is_round(first, second, next_leaves) and has_one_best(-errors) and is_best_first):
        return None
    return Problem(
        "Two rounds of boosting",
        "A booster starts from the mean rent, and adds half of each stump. "
        "Its first stump parts the two smaller flats from the two larger.",
        table={"Size (m²)": sizes, "Rent": rents},
        parts=[
            Part(
                3,
                "Find that stump's leaves, and the residuals once half of it is added.",
                f"The mean is {n(rents.mean())}, which leaves residuals of {n(first)}. The leaves "
                f"are **{n(leaves)}**. Taking off half of each gives **{n(second)}**.",
            ),
            Part(
                3,
                "Find the second stump's threshold and leaves.",
                f"The three cuts of those residuals leave squared errors of {n(errors, 2)}. The "
                f"best is at **{n(sizes[cut - 1 : cut + 1].mean())}**, with leaves of "
                f"**{n(next_leaves)}**.",
            ),
            Part(
                1,
                "What does the booster now predict for a flat of 300 m²?",
                f"It goes right in both stumps: {n(rents.mean())} + {term(leaves[1])}/2 + "
                f"{term(next_leaves[1])}/2 = "
                f"**{n(rents.mean() + (leaves[1] + next_leaves[1]) / 2)}**, as for the largest "
                "flat in the table.",
            ),
        ],
    )


def what_a_step_gains(rng: Random) -> Problem | None:
    rows, mean, rate = rng.randint(4, 20), rng.randint(2, 6), rng.choice([0.1, 0.2, 0.3, 0.4, 0.5])
    return Problem(
        "What a step gains",
        "A leaf has k residuals r with mean m. It adds a value v to the prediction of each row.",
        parts=[
            Part(
                3,
                "Show that the sum of squared residuals falls by k(2mv − v²). Deduce the best v.",
                "Σr² − Σ(r − v)² = 2vΣr − kv² = k(2mv − v²) = km² − k(v − m)². "
                "That is largest at v = m: the leaf's mean.",
            ),
            Part(
                2,
                "Let v = ηm. For which learning rates η does the training error fall?",
                "The fall is η(2 − η)km². Unless m is zero, it is positive for η between **0 and "
                "2**.",
            ),
            Part(
                1,
                f"Find the fall for k = {rows}, m = {mean} and η = {rate}.",
                f"{rate} × {n(2 - rate)} × {rows} × {mean}² = "
                f"**{n(rate * (2 - rate) * rows * mean**2)}**.",
            ),
        ],
    )


def dropouts_step(rng: Random) -> Problem | None:
    residuals, rate = np.array(rng.sample(range(1, 13), 4)), rng.choice([0.1, 0.2, 0.4])
    chance, mean = rng.choice([0.2, 0.25, 0.4, 0.5]), residuals.mean()
    if not is_round(mean):
        return None
    return Problem(
        "Dropout's step",
        f"A leaf has residuals {n(residuals)}, and the learning rate is η = {rate}. Each residual "
        f"is set to zero with chance p = {chance}, and its row still counts.",
        parts=[
            Part(
                2,
                "Find the step if none is dropped, and if only the last is.",
                f"{rate} × {residuals.sum()}/4 = **{n(rate * mean)}**, and "
                f"{rate} × {residuals[:3].sum()}/4 = **{n(rate * residuals[:3].sum() / 4)}**.",
            ),
            Part(
                3,
                "Derive the expected step of any leaf, and find it for this one.",
                "The step is (η/k)Σdr, where each d is 0 with chance p and otherwise 1. Only the "
                "d are random, and each has mean 1 − p. So the expected step is η(1 − p) times "
                f"the mean residual: {rate} × {n(1 - chance)} × {n(mean)} = "
                f"**{n(rate * (1 - chance) * mean)}**.",
            ),
            Part(
                1,
                "Which learning rate makes a booster without dropout a fair rival?",
                f"The one with the same expected step: η(1 − p) = **{n(rate * (1 - chance))}**.",
            ),
        ],
    )


MAKERS = [best_split, three_folds, second_round, what_a_step_gains, dropouts_step]
