"""Bets, inventions and relatives."""

from random import Random

import numpy as np

from boostbook.problems.problem import Part, Problem, has_one_best, is_round, n, whole_numbers

ITEMS = ["A", "B", "C"]


def safe_bet(rng: Random) -> Problem | None:
    scores = np.array([whole_numbers(rng, 1, 20, 6) for _ in ITEMS])
    means, cautious = scores.mean(axis=1), np.sort(scores)[:, 1]
    if not (is_round(means) and has_one_best(means) and has_one_best(cautious)):
        return None
    if means.argmax() == cautious.argmax():
        return None
    return Problem(
        "A safe bet",
        "Six members score three items. Of six scores, the 20th percentile is the second lowest.",
        table={f"Item {item}": row for item, row in zip(ITEMS, scores, strict=True)},
        parts=[
            Part(
                3,
                "Which item does the bag's mean recommend, and which its 20th percentile?",
                f"The means are **{n(means)}**, which choose {ITEMS[means.argmax()]}. "
                f"The percentiles are **{n(cautious)}**, which choose {ITEMS[cautious.argmax()]}.",
            ),
            Part(
                1,
                "What does a recommender lose by always taking the safe bet?",
                "Good items with few rows, which are never shown and so never earn more.",
            ),
        ],
    )


def many_inventions(rng: Random) -> Problem | None:
    tries, percent = rng.randint(6, 30), rng.choice([2.5, 5, 10])
    chance = percent / 100
    return Problem(
        "Many inventions",
        f"A class tests J = {tries} useless ideas, each on its own table. Each is wrongly found to "
        f"help with chance p = {chance}.",
        parts=[
            Part(
                3,
                "How many wins should they expect? Derive the chance of at least one, and find it.",
                f"They expect Jp = **{n(tries * chance)}**. The tests are independent, so none "
                f"wins with chance (1 − p)^(J). That leaves 1 − {n(1 - chance)}^({tries}) ≈ "
                f"**{n(1 - (1 - chance) ** tries, 2)}**.",
            ),
            Part(
                2,
                "Show that testing each at p/J keeps that chance at most p, even on a shared "
                "table.",
                "The chance of at least one win is at most the sum of the J chances, however the "
                "tests depend on each other. That sum is p.",
            ),
        ],
    )


def adaboost(rng: Random) -> Problem | None:
    count = rng.choice([5, 6, 7, 9, 10])
    labels, cut = np.array([rng.choice([-1, 1]) for _ in range(count)]), rng.randint(2, count - 2)
    wrong = labels != np.where(np.arange(count) < cut, 1, -1)
    n_wrong, n_right = wrong.sum(), count - wrong.sum()
    agreements = [abs(labels[:other].sum() - labels[other:].sum()) for other in range(count)]
    if n_right - n_wrong < max(agreements):  # AdaBoost would choose another stump
        return None
    if not 0 < n_wrong < n_right or not is_round(0.5 / n_wrong, 0.5 / n_right, places=4):
        return None
    return Problem(
        "AdaBoost",
        f"These rows have equal weights that add up to one. A stump says +1 up to x = {cut}, and "
        "−1 after.",
        table={"x": range(1, count + 1), "Label": labels},
        parts=[
            Part(
                3,
                "With weighted error ε and a say of α, a stump multiplies the loss by (1 − "
                "ε)e^(−α) + εe^(α). Derive the best α.",
                "The derivative is zero where εe^(α) = (1 − ε)e^(−α). So e^(2α) = (1 − ε)/ε, "
                "and α = ½ ln((1 − ε)/ε).",
            ),
            Part(
                2,
                "Find this stump's say.",
                f"It is wrong on {n_wrong} of {count} rows. So α = ½ ln({n_right}/{n_wrong}) ≈ "
                f"**{n(np.log(n_right / n_wrong) / 2, 2)}**.",
            ),
            Part(
                2,
                "Find the new weight of a wrong row and of a right one, scaled to add up to one.",
                "By the first part's equation, the wrong rows together now weigh as much as the "
                f"right ones. So each gets 0.5/{n_wrong} or 0.5/{n_right}: "
                f"**{n([0.5 / n_wrong, 0.5 / n_right])}**.",
            ),
        ],
    )


def forest(rng: Random) -> Problem | None:
    variance, trees = 5 * rng.randint(2, 12), rng.choice([4, 5, 10, 20])
    correlation = rng.choice([0.1, 0.2, 0.3, 0.4, 0.6])
    floor = correlation * variance
    total = floor + (variance - floor) / trees
    if not is_round(total, places=2):
        return None
    return Problem(
        "The variance of a forest",
        f"At one point, each of B = {trees} trees has variance V = {variance}. Any two have "
        f"correlation ρ = {correlation}. Take as given that the variance of their sum is V for "
        "each tree, plus 2ρV for each pair, and that dividing by B divides a variance by B².",
        parts=[
            Part(
                3,
                "Derive the variance of their mean, and find it.",
                "There are B(B − 1)/2 pairs, so the sum has variance BV + B(B − 1)ρV. Dividing "
                f"by B² gives ρV + (1 − ρ)V/B = {n(floor)} + {n(variance - floor)}/{trees} = "
                f"**{n(total)}**.",
            ),
            Part(
                2,
                "How low can more trees take it? How does a random forest get lower still?",
                f"To ρV = **{n(floor)}**. A forest offers each split only some of the columns, "
                "which makes its trees less alike and so lowers ρ.",
            ),
        ],
    )


MAKERS = [safe_bet, many_inventions, adaboost, forest]
