"""Two more tricks, and their trial."""

from random import Random

import numpy as np

from boostbook.problems.problem import Part, Problem, added, is_round, n, term, whole_numbers
from boostbook.words import VERDICTS, verdict

T_FOR_FIVE_SPLITS = 2.78


def line_in_a_leaf(rng: Random) -> Problem | None:
    x, residuals = np.sort(rng.sample(range(1, 10), 4)), whole_numbers(rng, -6, 12, 4)
    dx, dr, wild = x - x.mean(), residuals - residuals.mean(), rng.choice([40, 50, 60, 100])
    slope = dx @ dr / (dx @ dx)
    if not (is_round(dx, dr, 2 * slope) and slope):
        return None
    free, clamped = residuals.mean() + slope * (np.array([wild, x[-1]]) - x.mean())
    return Problem(
        "A line in a leaf",
        "A leaf holds these rows. Its line goes through the means of x and r.",
        table={"x": x, "Residual r": residuals},
        parts=[
            Part(
                3,
                "Let u and v be x and r less their means. Derive the slope b that minimizes Σ(v "
                "− bu)².",
                "The derivative in b is −2Σu(v − bu). It is zero at b = Σuv/Σu², and that is a "
                "minimum, as the second derivative, 2Σu², is positive.",
            ),
            Part(
                2,
                "Find this leaf's slope.",
                f"The means are {n(x.mean())} and {n(residuals.mean())}. So u is {n(dx)}, and v is "
                f"{n(dr)}. The slope is {n(dx @ dr)}/{n(dx @ dx)} = **{n(slope)}**.",
            ),
            Part(
                2,
                f"What does it predict at x = {wild}, without a clamp and with one?",
                f"{n(residuals.mean())} + {term(slope)} × ({wild} − {n(x.mean())}) = "
                f"**{n(free)}**. The clamp moves x to the leaf's largest, {x[-1]}, which gives "
                f"**{n(clamped)}**.",
            ),
        ],
    )


def missing_the_click(rng: Random) -> Problem | None:
    rows, percentile = 100 * rng.randint(4, 30), rng.choice([5, 10, 15, 20, 25, 30, 40])
    sample = round(rows * rng.choice([0.1, 0.2, 0.3, 0.5, 0.8]))
    return Problem(
        "Missing the click",
        f"One of n = {rows:,} rows is a lucky click, which fools every member that draws it. Each "
        f"member of a large bag draws m = {sample:,} rows with replacement. The bag reports "
        f"percentile q = {percentile}.",
        parts=[
            Part(
                3,
                "Show that a member misses the click with a chance of about e^(−m/n), and find it.",
                "The draws are independent, and each misses with chance 1 − 1/n. So all miss "
                "with chance (1 − 1/n)^(m). For large n, ln(1 − 1/n) ≈ −1/n, which gives "
                f"e^(−m/n). Here that is e^(−{n(sample / rows)}) ≈ "
                f"**{n(np.exp(-sample / rows), 2)}**.",
            ),
            Part(
                3,
                "Derive the sample size beyond which the click fools the percentile. Find it, to "
                "the nearest ten.",
                "More than q percent of the members must miss it: e^(−m/n) > q/100, or m < n "
                f"ln(100/q). Here {rows:,} × ln(100/{percentile}) ≈ "
                f"**{n(rows * np.log(100 / percentile), -1)}**.",
            ),
            Part(
                1,
                "Do ten times as many members raise that limit?",
                "No. They make the vote steadier, but the share that misses the click stays the "
                "same.",
            ),
        ],
    )


def bias_and_variance(rng: Random) -> Problem | None:
    truth = rng.randint(8, 30)
    fits = truth + whole_numbers(rng, -5, 6, 4)
    bias = fits.mean() - truth
    if not (is_round(bias) and bias and fits.var()):
        return None
    return Problem(
        "Bias and variance",
        f"At one point the truth is {truth}. Fitted to four tables, a model predicts {n(fits)}.",
        parts=[
            Part(
                3,
                "Find the squared bias, the variance (dividing by four) and the mean squared "
                "error.",
                f"The mean is {n(fits.mean())}, so the squared bias is **{n(bias**2)}**. The "
                f"variance is [{added(fits - fits.mean(), '²')}]/4 = **{n(fits.var())}**. The "
                f"mean squared error is [{added(fits - truth, '²')}]/4 = "
                f"**{n(np.mean((fits - truth) ** 2))}**.",
            ),
            Part(
                2,
                "Prove that the first two always add up to the third.",
                "Write each miss as d + b, where d is the fit less the fits' mean, and b is the "
                "bias. Its square is d² + 2db + b². The d average zero, so the middle term drops "
                "out.",
            ),
        ],
    )


def two_intervals(rng: Random) -> Problem | None:
    changes = whole_numbers(rng, -9, 3, 5)
    mean, variance = changes.mean(), changes.var(ddof=1)
    halves = T_FOR_FIVE_SPLITS * np.sqrt(variance * np.array([1 / 5, 1 / 5 + 1 / 4]))
    if not (is_round(mean) and 0 < variance < 15 and halves[0] + 0.2 < -mean):
        return None
    if mean + halves[1] < 0.2:  # the correction must change the verdict, whatever the rounding
        return None
    plain, corrected = (
        f"{n(mean)} ± {n(half, 2)}, or **{n(mean - half, 1)} to {n(mean + half, 1)}**: "
        f"{VERDICTS[verdict(mean - half, mean + half, margin=1)].clause}."
        for half in halves
    )
    return Problem(
        "Two intervals",
        f"On five random splits of one table, a trick changes the test error by {n(changes)} "
        "percent. Each split tests on a quarter as many rows as it trains on. Take t* = "
        f"{T_FOR_FIVE_SPLITS}, and a margin of 1 percent.",
        parts=[
            Part(
                3,
                "Find the mean change and its plain interval, to one decimal. What is the verdict?",
                f"The mean is **{n(mean)}**, and s² = [{added(changes - mean, '²')}]/4 = "
                f"{n(variance)}. Adding ± t*√(s²/5) gives {plain}",
            ),
            Part(
                2,
                "Find the corrected interval, and its verdict.",
                f"Now 1/5 becomes 1/5 + 1/4, which gives {corrected}",
            ),
            Part(
                1,
                "Why does the corrected interval not shrink to nothing with more splits?",
                "All the splits reuse one table, and share its luck. Only the term 1/5 shrinks.",
            ),
        ],
    )


MAKERS = [line_in_a_leaf, missing_the_click, bias_and_variance, two_intervals]
