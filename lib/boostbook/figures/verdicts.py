"""A study's verdicts as tables and sentences, whatever problems and models it holds."""

import pandas as pd

from boostbook.page import say, show_table
from boostbook.studies.paired import in_words
from boostbook.words import VERDICTS, capitalized, listed


def as_name(problem: str) -> str:
    """A problem in a sentence. One such as "by chance" is quoted, or it would read as prose."""
    return f"“{problem}”" if problem[:1].islower() else problem


def contrast_names(differences: pd.DataFrame, baseline: str = "baseline") -> pd.Series:
    """Each row's model, and its rival too unless that is the baseline."""
    rival = " vs " + differences["against"]
    return differences["model"] + rival.where(differences["against"] != baseline, "")


def show_verdicts(differences: pd.DataFrame) -> None:
    """Every change with its interval and verdict, two problems to a table so that it fits."""
    cells = differences.assign(
        model=contrast_names(differences), words=[in_words(row) for row in differences.itertuples()]
    )
    table = cells.pivot_table("words", "model", "problem", aggfunc="first", sort=False)
    for first in range(0, table.shape[1], 2):
        part = table.iloc[:, first : first + 2].rename_axis(columns=None)
        show_table(part.reset_index(), "Change in test error, with its 95% interval")


def say_verdicts(differences: pd.DataFrame) -> None:
    """A sentence for each model and rival, which names the problems under each verdict."""
    for _, rows in differences.groupby(["model", "against"], sort=False):
        problems = rows["problem"].map(as_name)
        clauses = [
            f"{phrases.clause} on {listed(list(problems[rows['verdict'] == verdict]))}"
            for verdict, phrases in VERDICTS.items()
            if verdict in set(rows["verdict"])
        ]
        say(f"{capitalized(contrast_names(rows).iloc[0])}: {'; '.join(clauses)}.")


def gains_in_words(differences: pd.DataFrame) -> str:
    """The models that help, problem by problem. The first row's rival goes without saying."""
    named = differences.assign(name=contrast_names(differences, differences["against"].iloc[0]))
    return " ".join(
        f"On {problem}: {listed(list(rows['name'][rows['verdict'] == 'helps']) or ['none'])}."
        for problem, rows in named.groupby("problem", sort=False)
    )
