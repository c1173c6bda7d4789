"""Towards XGBoost."""

from random import Random

import numpy as np

from boostbook.problems.problem import (
    Part,
    Problem,
    errors_of_cuts,
    has_one_best,
    is_round,
    n,
    squared_error,
    term,
    whole_numbers,
)
from boostbook.words import listed

TOWNS = ["Ash", "Birch", "Cedar", "Dale"]


def newton_step(rng: Random) -> Problem | None:
    rows = rng.choice([4, 5, 8, 10, 16, 20])
    yeses = rng.randint(1, rows - 1)
    total, curvature = yeses - rows / 2, rows / 4
    step, exact = total / curvature, np.log(yeses / (rows - yeses))
    if abs(exact - step) < 0.02:
        return None
    return Problem(
        "A Newton step",
        f"A leaf holds {rows} calls, of which {yeses} connected. Every score F is now zero. A "
        "row's log loss is L = ln(1 + e^(F)) − yF, and its probability is p = 1/(1 + e^(−F)).",
        parts=[
            Part(
                3,
                "Derive the residual r = −dL/dF and the Hessian h = d²L/dF², in terms of y and p.",
                "dL/dF = e^(F)/(1 + e^(F)) − y = p − y, so r = y − p. "
                "Then h = dp/dF = e^(−F)/(1 + e^(−F))² = p(1 − p).",
            ),
            Part(
                3,
                "Find the leaf's sums R and H, its Newton step, and the new probability.",
                f"Every p is a half. So R = {yeses} − {rows}/2 = **{n(total)}**, and H = {rows}/4 "
                f"= **{n(curvature)}**. The step is R/H = **{n(step)}**, and its sigmoid is "
                f"**{n(1 / (1 + np.exp(-step)), 2)}**.",
            ),
            Part(
                1,
                "Which score would further steps approach?",
                f"The leaf's log-odds: ln({yeses}/{rows - yeses}) ≈ **{n(exact, 2)}**.",
            ),
        ],
    )


def penalty(rng: Random) -> Problem | None:
    sums = np.array([rng.randint(2, 9), -rng.randint(2, 9)])
    hessians, l2 = whole_numbers(rng, 1, 8, 2), rng.randint(1, 4)
    values, parent = sums / (hessians + l2), sums.sum() ** 2 / (hessians.sum() + l2)
    worths = sums * values
    if not (is_round(values, parent, places=1) and parent):
        return None
    return Problem(
        "The penalty",
        f"A split makes two leaves with these sums. The penalty is λ = {l2}. "
        "A leaf's value v changes the objective by −Rv + ½(H + λ)v².",
        table={"Leaf": ["left", "right"], "Residuals, R": sums, "Hessians, H": hessians},
        parts=[
            Part(
                3,
                "Derive the best v, and show that the objective falls by half of the worth R²/(H "
                "+ λ).",
                "The derivative, −R + (H + λ)v, is zero at v = R/(H + λ). There the objective is "
                "−R²/(H + λ) + ½R²/(H + λ), which is minus half of the worth.",
            ),
            Part(
                3,
                "Find the two leaves' values, and the split's gain: the worth that it adds.",
                f"The values are {sums[0]}/{hessians[0] + l2} and "
                f"{n(sums[1])}/{hessians[1] + l2}, or **{n(values)}**. Their worths are "
                f"{n(worths)}. The parent's is {term(sums.sum())}²/{hessians.sum() + l2} = "
                f"{n(parent)}, so the gain is **{n(worths.sum() - parent)}**.",
            ),
        ],
    )


def exposure(rng: Random) -> Problem | None:
    claims = np.array([rng.randint(1, 2), rng.randint(0, 3), rng.randint(0, 2)])
    years = np.array(
        [rng.choice([0.1, 0.2, 0.25, 0.5]), rng.randint(1, 4), rng.randint(10, 40) / 10]
    )
    rates, pooled = claims / years, claims.sum() / years.sum()
    if not (is_round(rates, rates.mean(), pooled, places=2) and rates.mean() > 2 * pooled):
        return None
    return Problem(
        "Exposure",
        "Three drivers share a leaf, and so a yearly rate c. A driver with y claims in d years "
        "has the Poisson loss cd − y ln(cd).",
        table={"Claims, y": claims, "Years, d": years},
        parts=[
            Part(
                3,
                "Derive the rate with the lowest total loss, and find it.",
                "The derivative in c is Σd − Σy/c, which is zero at c = Σy/Σd. "
                f"Here that is {claims.sum()}/{n(years.sum())} = **{n(pooled)}**.",
            ),
            Part(
                2,
                "Find the mean of the drivers' own rates. Why is it the worse estimate?",
                f"They are {n(rates)}, with mean **{n(rates.mean())}**. It gives a few months of "
                "evidence as much say as several years.",
            ),
        ],
    )


def four_towns(rng: Random) -> Problem | None:
    means, spreads = np.array(rng.sample(range(6, 21), 4)), whole_numbers(rng, 1, 2, 4)
    rents, order = np.array([means - spreads, means + spreads]).T, means.argsort()
    by_name, by_mean = errors_of_cuts(rents), errors_of_cuts(rents[order])
    overall, imaginary = rents.mean(), rng.choice([2, 3, 8])
    if not (is_round(overall, by_name, by_mean) and has_one_best(-by_mean)):
        return None
    if by_mean.min() >= by_name.min() or means[0] == overall:
        return None
    encoding = (rents[0].sum() + imaginary * overall) / (2 + imaginary)
    return Problem(
        "Four towns",
        "Each town has two flats, with these rents.",
        table={"Town": TOWNS, "One flat": rents[:, 0], "The other": rents[:, 1]},
        parts=[
            Part(
                2,
                "The towns are coded in the order of the alphabet. What is the least squared "
                "error that one cut can leave?",
                f"Without a cut it is {n(squared_error(rents))}. The three cuts leave "
                f"{n(by_name)}, so **{n(by_name.min())}**.",
            ),
            Part(
                2,
                "And if the towns are sorted by their mean rent?",
                f"The order is {listed([TOWNS[town] for town in order])}. The cuts leave "
                f"{n(by_mean)}, so **{n(by_mean.min())}**.",
            ),
            Part(
                2,
                f"Find Ash's target encoding with {imaginary} imaginary flats. Why should Ash's "
                "own rows not be trained on it?",
                f"({rents[0].sum()} + {imaginary} × {n(overall)})/{2 + imaginary} = "
                f"**{n(encoding)}**. It holds their own rents, so a tree would trust it more than "
                "it deserves on new rows.",
            ),
        ],
    )


def two_gaps(rng: Random) -> Problem | None:
    small, large = np.sort(rng.sample(range(4, 12), 2)), np.sort(rng.sample(range(14, 25), 2))
    gaps = np.sort(rng.sample(range(4, 25), 2))
    left, right = [*small, *gaps], [*large, *gaps]
    errors = squared_error(left, large), squared_error(small, right)
    if (
        not is_round(small.mean(), large.mean(), np.mean(left), np.mean(right))
        or errors[0] == errors[1]
    ):
        return None
    side, joined = ("left", left) if errors[0] < errors[1] else ("right", right)
    return Problem(
        "Two gaps",
        f"A split on size sends flats with rents of {n(small)} left, and flats with rents of "
        f"{n(large)} right. Two more, with rents of {n(gaps)}, have no recorded size.",
        parts=[
            Part(
                3,
                "Find the squared error with the gaps sent left, and sent right. What will a new "
                "flat of unknown size be predicted?",
                f"Sent left, the means are {n([np.mean(left), large.mean()])}, and the error is "
                f"**{n(errors[0])}**. Sent right, they are {n([small.mean(), np.mean(right)])}, "
                f"and it is **{n(errors[1])}**. So gaps go {side}, and get "
                f"**{n(np.mean(joined))}**.",
            ),
        ],
    )


MAKERS = [newton_step, penalty, exposure, four_towns, two_gaps]
