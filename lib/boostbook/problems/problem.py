"""What a problem is made of, and how its numbers are drawn and written.

Texts are plain, but for **an answer** in a key and `^(…)` for an exponent.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import numpy as np

from boostbook.words import listed, written


class Part(NamedTuple):
    marks: int
    question: str
    working: str


@dataclass
class Problem:
    title: str
    setting: str
    parts: list[Part]
    table: dict[str, Iterable[Any]] = field(default_factory=dict)  # each row, by its heading


# It returns None if its draw has a tie, or would be tedious by hand.
Maker = Callable[[Random], Problem | None]


def drawn(make: Maker, seed: int) -> Problem:
    """Each problem has a stream of its own, so that a change to one leaves the others alone."""
    rng = Random(f"{seed} {make.__name__}")
    while not (problem := make(rng)):
        pass
    return problem


def whole_numbers(rng: Random, low: int, high: int, count: int) -> Any:
    return np.array([rng.randint(low, high) for _ in range(count)])


def is_round(*values: Any, places: int = 0) -> bool:
    """Whether all of these numbers, or arrays, end within so many decimals."""
    flat = np.hstack([np.ravel(value) for value in values])
    return bool(np.allclose(flat, flat.round(places), rtol=0, atol=1e-9))


def has_one_best(merits: Any) -> bool:
    return int(np.isclose(merits, np.max(merits)).sum()) == 1


def squared_error(*groups: Any) -> float:
    """Of each group about its own mean, added up."""
    return float(sum(np.size(group) * np.var(group) for group in groups))


def errors_of_cuts(rows: Any) -> Any:
    """The squared error that each cut of these rows leaves."""
    return np.array([squared_error(rows[:cut], rows[cut:]) for cut in range(1, len(rows))])


def n(value: Any, places: int = 4) -> str:
    """A number, or a list of them, without needless zeros."""
    texts = [written(round(float(each), places), "z,.10g") for each in np.ravel(value)]
    return listed(texts)


def term(value: float) -> str:
    """A number inside a formula."""
    return f"({n(value)})" if value < 0 else n(value)


def added(values: Any, power: str = "") -> str:
    """Such as "3 + (−1)", or with a power "3² + (−1)²"."""
    return " + ".join(term(value) + power for value in values)
