"""Computed verdicts, which stay true when a reader edits the cells above them."""

import numpy as np
import pandas as pd

from boostbook.arrays import Floats
from boostbook.page import say
from boostbook.studies.paired import in_words
from boostbook.surroundings import building_site
from boostbook.words import VERDICTS, capitalized, written


def say_agreement(ours: Floats, theirs: Floats, whose: str = "the library's") -> None:
    """Say whether two sets of predictions are the same, but for rounding.

    On the site the sentence outlasts a reader's edits, so there it says whose code it judged.
    """
    subject = "With the book's code, our predictions" if building_site() else "Our predictions"
    gap = abs(ours - theirs).max()
    if gap <= 1e-9 * np.abs(theirs).max():
        say(f"{subject} agree with {whose}: the largest gap is {written(gap, '.1g')}.")
    else:
        say(f"{subject} differ from {whose} by up to {gap:.2g}. That is more than rounding.")


def say_changes(changes: pd.DataFrame) -> None:
    """Say what each row of `paired_differences` found, with its 95% interval."""
    for row in changes.itertuples():
        change = in_words(row._replace(verdict=VERDICTS[row.verdict].standing))
        say(
            f"{capitalized(row.model)} against {row.against}. The test error changes by {change}. "
            f"It is lower on {row.wins} of {row.splits} splits."
        )
