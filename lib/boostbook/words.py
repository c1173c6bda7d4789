"""How the book words numbers, lists and verdicts."""

from collections.abc import Sequence
from typing import NamedTuple


class Phrases(NamedTuple):
    """The ways to say one verdict."""

    clause: str  # of a change
    standing: str  # of a model, beside its rival's name
    comparison: str  # between the two names


VERDICTS = {
    "helps": Phrases("it helps", "clearly better", "is better than"),
    "hurts": Phrases("it hurts", "clearly worse", "is worse than"),
    "too small to matter": Phrases(
        "the change is too small to matter", "too small to matter", "is about as good as"
    ),
    "cannot tell": Phrases("we cannot tell", "we cannot tell", "cannot be told from"),
}


def verdict(low: float, high: float, margin: float) -> str:
    """Judge an interval for a change in error. Changes within ±`margin` are too small to matter."""
    if -margin <= low and high <= margin:
        return "too small to matter"
    if high < 0:
        return "helps"
    return "hurts" if low > 0 else "cannot tell"


def written(value: float, form: str = "g") -> str:
    """A number in a format such as ".2f", with a true minus sign, at which no line breaks."""
    return format(value, form).replace("-", "−")


def signed(value: float, digits: int = 1) -> str:
    return written(value, f"+z.{digits}f")


def change_text(change: float, low: float, high: float, unit: str = "%", digits: int = 1) -> str:
    """Such as "−1.2% (−2.0 to −0.4)". A limit that rounds to 0 keeps its sign, which decides."""
    form = f"+.{digits}f"
    return f"{written(change, form)}{unit} ({written(low, form)} to {written(high, form)})"


def listed(names: Sequence[str], last_word: str = "and") -> str:
    """Names as in a sentence: "a, b and c"."""
    last = f" {last_word} "
    comma = "," if any(last in name for name in names) else ""
    return (comma + last).join(filter(None, [", ".join(names[:-1]), names[-1]]))


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves a name such as CatBoost alone."""
    return text[0].upper() + text[1:]
