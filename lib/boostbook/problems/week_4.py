"""The finished booster."""

from random import Random

import numpy as np

from boostbook.problems.problem import Part, Problem, added, is_round, n, term, whole_numbers


def subtraction(rng: Random) -> Problem | None:
    counts, sums = whole_numbers(rng, 1, 6, 3), whole_numbers(rng, -9, 9, 3)
    small_counts, small_sums = whole_numbers(rng, 1, 3, 3), whole_numbers(rng, -5, 5, 3)
    left, n_left = sums.cumsum()[:-1], counts.cumsum()[:-1]
    right, n_right = sums.sum() - left, counts.sum() - n_left
    worths, whole = left**2 / n_left + right**2 / n_right, sums.sum() ** 2 / counts.sum()
    if not is_round(left / n_left, right / n_right, whole, places=1) or worths[0] == worths[1]:
        return None
    if counts.sum() <= small_counts.sum():
        return None
    sides = [
        f"{term(left[k])}²/{n_left[k]} + {term(right[k])}²/{n_right[k]} − {n(whole)}"
        for k in (0, 1)
    ]
    return Problem(
        "The subtraction trick",
        "A node has been split. Here are its histogram and its smaller child's, for another "
        "column.",
        table={
            "Bin": ["low", "middle", "high"],
            "Node: rows": counts + small_counts,
            "Node: sum of residuals": sums + small_sums,
            "Child: rows": small_counts,
            "Child: sum of residuals": small_sums,
        },
        parts=[
            Part(
                2,
                "Find the other child's histogram.",
                f"Subtract, bin by bin. The rows are **{n(counts)}**, and the sums **{n(sums)}**.",
            ),
            Part(
                3,
                "Find the gains of that child's two cuts, under squared error with no penalty.",
                f"A leaf is worth its sum squared over its rows, and the whole child {n(whole)}. "
                f"The gains are {sides[0]} = **{n(worths[0] - whole)}**, and {sides[1]} = "
                f"**{n(worths[1] - whole)}**.",
            ),
        ],
    )


def patience(rng: Random) -> Problem | None:
    errors = rng.randint(30, 60) + np.cumsum(
        [rng.choice([-4, -3, -2, -1, 1, 2]) for _ in range(10)]
    )
    lows = [k for k in range(10) if errors[k] < errors[:k].min(initial=100)]
    waits = np.diff(lows)  # the trees from each low to the next
    wait = rng.choice([2, 3])
    stops = np.flatnonzero(waits > wait)
    if not len(stops) or lows[stops[0]] < 2 or errors.min() <= 0:
        return None
    kept = lows[stops[0]] + 1
    return Problem(
        "Patience",
        f"Early stopping ends a fit once {wait} trees in a row have brought no new low. A tie is "
        "no new low.",
        table={"Trees": range(1, 11), "Validation error": errors},
        parts=[
            Part(
                2,
                "How many trees are grown, and how many are kept?",
                f"The low of {errors[kept - 1]} stands for the next {wait} trees. "
                f"So **{kept + wait}** are grown, and **{kept}** kept.",
            ),
            Part(
                1,
                "What is the least patience that reaches the table's lowest error?",
                f"New lows come at trees {n(np.add(lows, 1))}. The patience must span the longest "
                f"step between two of them: **{waits.max()}**.",
            ),
        ],
    )


def lucky_winner(rng: Random) -> Problem | None:
    truth, luck, count = rng.randint(10, 40), rng.randint(1, 6), rng.randint(2, 4)
    return Problem(
        "A lucky winner",
        f"A search tries J = {count} candidates, each with a true error of t = {truth}. By the "
        f"toss of its own coin, each one's validation error is s = {luck} lower or higher than "
        "that.",
        parts=[
            Part(
                3,
                "Derive the winner's expected validation error for any J, and find it.",
                "It is t + s only if every coin is unlucky, which has chance 1/2^(J), and "
                f"otherwise t − s. The mean is t − s + 2s/2^(J) = {truth} − {luck} + "
                f"{2 * luck}/{2**count} = **{n(truth - luck + 2 * luck / 2**count)}**.",
            ),
            Part(
                1,
                "What error does the winner deliver on new rows? What would a longer search "
                "change?",
                f"**{truth}**, like every candidate. More candidates would improve only the "
                "promise.",
            ),
        ],
    )


def one_sided_sampling(rng: Random) -> Problem | None:
    large, small = (
        [rng.randint(7, 12), -rng.randint(6, 9)],
        whole_numbers(rng, -2, 3, rng.choice([6, 8])),
    )
    residuals, weight = [*large, *small], len(small) / 2
    estimate = sum(large) + weight * small[:2].sum()
    if estimate == sum(residuals) or not small[:2].all():
        return None
    return Problem(
        "One-sided sampling",
        f"A leaf's residuals are {n(residuals)}. GOSS keeps the two that are largest in size, and "
        "draws two of the others without replacement.",
        parts=[
            Part(
                3,
                "Of k small rows, j are drawn. Derive the weight that makes their sum right on "
                "average, and find it here.",
                "Each is drawn with chance j/k, so with weight w it adds wrj/k on average. That is "
                f"its residual r if w = k/j. Here it is {len(small)}/2 = **{n(weight)}**.",
            ),
            Part(
                2,
                "The third and fourth rows are drawn. Find the leaf's weighted sum, and its true "
                "sum.",
                f"{added(large)} + {n(weight)} × [{added(small[:2])}] = **{n(estimate)}**. "
                f"The true sum is **{n(sum(residuals))}**.",
            ),
        ],
    )


def naive_forecast(rng: Random) -> Problem | None:
    first, growth = np.array(rng.sample(range(10, 41), 3)), rng.randint(2, 6)
    second = first + growth + whole_numbers(rng, -1, 1, 3)
    third = second + growth + whole_numbers(rng, -1, 1, 3)
    forecasts = np.array([second, 2 * second - first])
    misses = third - forecasts
    errors = np.sqrt(np.mean(misses**2, axis=1))
    if errors[1] >= errors[0]:
        return None
    naive, by_differences = (
        f"**{n(forecast)}**. The misses are {n(miss)}, so the RMSE is √({miss @ miss}/3) ≈ "
        f"**{n(error, 1)}**."
        for forecast, miss, error in zip(forecasts, misses, errors, strict=True)
    )
    return Problem(
        "A naive forecast",
        "These sales have three terms to a year. Forecast the third year from the first two.",
        table={
            "Term": ["spring", "summer", "autumn"],
            "First year": first,
            "Second year": second,
            "Third year": third,
        },
        parts=[
            Part(
                2,
                "Give the seasonal naive forecast, and its RMSE.",
                f"It repeats the second year: {naive}",
            ),
            Part(
                2,
                "Do the same if each term's last yearly change is added again.",
                f"Now it is {by_differences}",
            ),
            Part(
                1,
                "Why would trees on the date alone fail to follow the growth?",
                "Every later date falls in the same leaves as the last training row, so they are "
                "flat.",
            ),
        ],
    )


MAKERS = [subtraction, patience, lucky_winner, one_sided_sampling, naive_forecast]
