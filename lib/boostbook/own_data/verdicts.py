"""The results in words, whatever the table."""

import pandas as pd

from boostbook.own_data.safe_bets import NO_RANKING
from boostbook.own_data.table import Table
from boostbook.studies import paired_differences
from boostbook.studies.ranking import percentile_name
from boostbook.studies.trial import MARGIN
from boostbook.words import VERDICTS, capitalized, change_text, written

SUSPICIOUS_GAIN = 80  # percent of the error, removed by one column


def amount(value: float, sign: str = "") -> str:
    """Three digits or so, whatever the target's scale."""
    return written(value, f"{sign},.0f" if abs(value) >= 100 else f"{sign}.3g")


def leak_verdict(gains: pd.DataFrame) -> str:
    name, gain = gains.iloc[0]
    if gain >= SUSPICIOUS_GAIN:
        return (
            f"Suspicious: '{name}' alone removes {gain:.0f}% of the error. Unless it is known "
            f"before the target is, add kinds={{{name!r}: 'left out'}} to load_table."
        )
    return (
        f"No column alone removes {SUSPICIOUS_GAIN}% of the error. That makes a crude leak "
        "unlikely, but does not rule out a subtle one."
    )


def trial_verdict(differences: pd.DataFrame) -> str:
    """The models, sorted by their verdict against one control."""
    control = differences["against"].iloc[0].replace("baseline", "the baseline")
    models = differences.groupby("verdict")["model"].agg(", ".join)
    return " ".join(
        f"{capitalized(phrases.comparison.removeprefix('is '))} {control}: {models[verdict]}."
        for verdict, phrases in VERDICTS.items()
        if verdict in models
    )


def choose_model(results: pd.DataFrame) -> tuple[str, str]:
    """The baseline, or the best of the tricks that clearly beat it; and the reason."""
    ours = results[results["model"] != "CatBoost"]
    differences = paired_differences(ours, "baseline", margin=MARGIN)
    better = differences[differences["verdict"] == "helps"].sort_values("difference")
    if better.empty:
        choice, reason = "baseline", "No trick clearly beats the baseline, so we keep the baseline."
    else:
        best = better.iloc[0]
        choice = best.model
        reason = (
            f"We choose {choice}: its error differs from the baseline's by "
            f"{change_text(best.difference, best.low, best.high)}, at 95% confidence."
        )
    errors = results.groupby("model")["error"].mean()
    return choice, (
        f"{reason} Its mean test error is {amount(errors[choice])}, and CatBoost's is "
        f"{amount(errors['CatBoost'])}."
    )


def safe_bet_verdict(
    table: Table, payoffs: pd.Series, rivals: pd.DataFrame, percentile: int, k: int
) -> str:
    """`payoffs` has each ranking's mean at this k, and `rivals` the percentile's differences."""
    name = percentile_name(percentile)
    top, everyone = amount(payoffs[name]), amount(payoffs[NO_RANKING])
    if table.classify:
        words = f"Of the top {k} by the {name}, {top}% are '{table.wanted}'"
        words += f", against {everyone}% of all test rows."
    else:
        words = f"The top {k} by the {name} have a mean '{table.y.name}' of {top}"
        words += f", against {everyone} for all test rows."
    comparisons = [
        f"{VERDICTS[row.verdict].comparison} the {row.against}'s" for row in rivals.itertuples()
    ]
    return f"{words} That {' and '.join(comparisons)}."
