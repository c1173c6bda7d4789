"""A tree's splits and leaves, in the words of the table that it was fitted on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np

from boostbook.arrays import Floats, Records
from boostbook.columns.labels import UNSEEN
from boostbook.forest import Model
from boostbook.trees.tree import Tree, goes_right
from boostbook.words import listed, written

MOST_LEVELS, MOST_LINES = 12, 8  # listed in one box; the rest are counted
DAY = 86_400  # seconds, in which dates and durations are read


def number_text(value: float, digits: int = 3, sign: str = "-") -> str:
    """So many significant digits, but all those before the point: 20240131 may be a date."""
    if 1 <= abs(value) < 1e15:
        digits = max(digits, len(str(int(abs(value)))))
    return written(value, f"{sign}z.{digits}g")


def threshold_text(threshold: float, neighbours: Iterable[float]) -> str:
    """A threshold, rounded no further than keeps each of `neighbours` on its own side of it."""
    others = np.array([value for value in neighbours if np.isfinite(value)])
    for digits in range(4, 18):
        text = number_text(threshold, digits)
        rounded = float(text.replace("−", "-"))
        if (np.sign(others - rounded) == np.sign(others - threshold)).all():
            break
    return text


def time_text(seconds: float, kind: str) -> str:
    """A "date" or a "duration", to the microsecond."""
    length = timedelta(seconds=abs(seconds))
    if kind == "duration":
        return f"{'−' * bool(seconds < 0)}{length}".removesuffix(", 0:00:00")
    return str(datetime(1970, 1, 1) + (length if seconds > 0 else -length)).removesuffix(
        " 00:00:00"
    )


def phrases_of(name: str, test: str) -> list[str]:
    """A question's lines. A long name gets one of its own."""
    return [f"{name} {test}"] if len(name) < 3 else [name, test]


class Question(NamedTuple):
    phrases: list[str]
    left: str  # the answer that leads to the left child
    right: str


@dataclass
class Wording:
    """Describes the parts of one tree. `row`, as the model's reader read it, is to be traced."""

    model: Model
    tree: Tree
    names: Sequence[str]
    row: Floats | None

    def question(self, node: Any) -> Question:
        source = self.model.encoder.features[node["column"]]["source"]
        is_category = self.model.reader.kinds[source] == "category"
        return self._about_levels(node, source) if is_category else self._about_size(node, source)

    def lines(self, lines: Records) -> list[str]:
        """The terms that a linear leaf adds to its value."""
        terms = [self._term(line) for line in lines if line["slope"]]
        if len(terms) > MOST_LINES:
            terms[MOST_LINES - 1 :] = [f"and {len(terms) - MOST_LINES + 1:,} more lines"]
        return terms

    def _goes_right(self, node: Any, source: int, values: Any) -> Any:
        """The side that each of these values of a column is sent to, as in prediction."""
        table = np.zeros((len(values), len(self.names)))
        table[:, source] = values
        encoded = self.model.encoder.encode(table)[:, node["column"]]
        return np.array([goes_right(node, value, self.tree.level_sets) for value in encoded])

    def _about_size(self, node: Any, source: int) -> Question:
        name, kind, threshold = (
            self.names[source],
            self.model.reader.kinds[source],
            node["threshold"],
        )
        (gap_right,) = self._goes_right(node, source, [np.nan])
        if np.isinf(threshold):
            return Question(
                phrases_of(name, "missing?"), *(["no", "yes"] if gap_right else ["yes", "no"])
            )
        own = [] if self.row is None else [self.row[source]]
        alike = self.tree.nodes[self.tree.nodes["column"] == node["column"]]
        if kind == "number":
            limit = threshold_text(threshold, [*own, *(set(alike["threshold"]) - {threshold})])
        else:
            limit = time_text(threshold, kind)
        phrases = phrases_of(name, f"≤ {limit}?")
        trained_on_gaps = np.isnan(self.model.encoder.features[node["column"]]["if_missing"])
        if not (trained_on_gaps or np.isnan(own).any()):
            return Question(phrases, "yes", "no")
        return Question(phrases, *(["yes", "no, gap"] if gap_right else ["yes, gap", "no"]))

    def _about_levels(self, node: Any, source: int) -> Question:
        """Lists the side with fewer levels, with the traced row's own level first."""
        labels = {code: label for label, code in self.model.reader.levels[source].items()}
        codes = np.array(list(labels))
        right = self._goes_right(node, source, codes)
        lists_right = 0 < right.sum() < (~right).sum() or right.all()
        own = None if self.row is None else self.row[source]
        named = sorted(codes[right == lists_right], key=lambda code: code != own)
        words = ["a gap" if labels[code] is None else one_line(labels[code]) for code in named]
        if len(words) > MOST_LEVELS:
            words[MOST_LEVELS - 1 :] = [f"{len(words) - MOST_LEVELS + 1:,} more"]
        test = listed(words, "or")
        yes, no = "yes", "no"
        has_one_path = source not in self.model.stand_ins.columns or own == UNSEEN
        if has_one_path and self._goes_right(node, source, [UNSEEN])[0] == lists_right:
            yes = "yes, unseen"
        phrases = [self.names[source], *wrap(f"is {test}?", 18)]
        return Question(phrases, *([no, yes] if lists_right else [yes, no]))

    def _term(self, line: Any) -> str:
        source = self.model.encoder.features[line["column"]]["source"]
        name, kind = self.names[source], self.model.reader.kinds[source]
        slope, centre = line["slope"], line["centre"]
        if kind in ("date", "duration"):
            start = time_text(round(centre), kind)
            return f"{number_text(slope * DAY, sign='+')} × ({name} − {start}) in days"
        if kind == "category":
            name = f"level mean of {name}"
        shift = f"{'+' if centre < 0 else '−'} {number_text(abs(centre), 4)}"
        return f"{number_text(slope, sign='+')} × ({name} {shift})"


def one_line(text: Any) -> str:
    """A user's name or label, which may be blank or hold line breaks."""
    return " ".join(str(text).split()) or repr(text)
