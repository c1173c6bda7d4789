"""Runs a check on the reader's answer, and says what is wrong with it. It needs only NumPy."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from boostbook import surroundings
from boostbook.arrays import Floats
from boostbook.page import say

CORRECT = "Correct."
UNTRIED = "Not tried yet: replace the line that raises NotImplementedError, and run the cell again."
BROKEN = "The check itself failed, which is no verdict on your answer."

Case = Mapping[str, Any]  # an answer's arguments, in order, under the names that the reader sees


class Mistake(Exception):
    """Raised by a check, with the words for the reader."""


class Check:
    """Decorates a function that tries an answer and raises `Mistake` if it is wrong.

    It must reach the reader's code through `compare` or `attempt`. Any other error is the check's.
    """

    def __init__(self, examine: Callable[[Any], None]) -> None:
        self.examine, self.__doc__ = examine, examine.__doc__

    def feedback(self, answer: Any) -> str:
        return verdict_of(lambda: self.examine(answer))

    def __call__(self, answer: Any) -> None:
        announce(self.feedback(answer))


def verdict_of(trial: Callable[[], None]) -> str:
    try:
        with np.errstate(all="ignore"):  # slips divide by zero, too
            trial()
    except NotImplementedError:
        return UNTRIED
    except Mistake as mistake:
        return f"Not yet. {mistake}"
    except Exception as error:
        return f"{BROKEN} {type(error).__name__}: {error}"
    return CORRECT


def announce(verdict: str, more: str = "") -> None:
    if surroundings.page:
        surroundings.page.verdict = verdict
    say(verdict + more)


def attempt(answer: Callable, case: Case) -> Any:
    """What the reader's code returns for a copy of the case, which it must leave unchanged."""
    arguments = deepcopy(dict(case))
    try:
        got = answer(*arguments.values())
    except (NotImplementedError, Mistake):
        raise
    except Exception as error:
        where = f"Your code raised {type(error).__name__}{_readers_line(error)}"
        raise Mistake(f"{where}: {str(error).rstrip('.')}.{_given(case)}") from error
    for name, before in case.items():
        if isinstance(before, np.ndarray) and before.tobytes() != arguments[name].tobytes():
            raise Mistake(f"Your code changes `{name}`, which its caller still needs. Use a copy.")
    if got is None:
        raise Mistake(f"Your code returned None. Is a `return` missing?{_given(case)}")
    return got


def compare(
    answer: Callable,
    cases: Sequence[Case],
    right: Callable,
    slips: Mapping[str, Callable] | None = None,
) -> None:
    """Raise `Mistake` unless `answer` agrees with `right` on every case.

    `slips` maps the explanation of each typical mistake to a function that makes it. The reader is
    told an explanation only if their answer agrees with that function on every case.
    """
    results = [attempt(answer, case) for case in cases]

    def results_of(function: Callable) -> list[Any]:
        return [function(*deepcopy(dict(case)).values()) for case in cases]

    wanted = results_of(right)
    if all(map(same, results, wanted)):
        return
    for explanation, slip in (slips or {}).items():
        if all(map(same, results, results_of(slip))):
            raise Mistake(explanation)
    for case, got, expected in zip(cases, results, wanted, strict=True):
        if not same(got, expected):
            raise Mistake(_difference(got, expected) + _given(case))


def numbers(got: Any, shape: tuple[int, ...]) -> Floats:
    """A result as finite numbers of the given shape, ready for a check of its properties."""
    array = _array(got)
    if array.dtype.kind not in "biuf":
        raise Mistake(f"The result should be numbers, but yours is {_brief(got)}.")
    if array.shape != shape:
        raise Mistake(f"The result should be {_shaped(shape)}, not {_shaped(array.shape)}.")
    if not np.isfinite(array).all():
        raise Mistake("The result holds NaN or an infinity.")
    return array.astype(float)


def same(got: Any, wanted: Any) -> bool:
    """Whether two results are equal, but for rounding. Either may be anything at all."""
    if isinstance(wanted, tuple):  # its parts may differ in shape
        listed = isinstance(got, tuple | list) or _array(got).ndim > 0
        return listed and len(got) == len(wanted) and all(map(same, got, wanted))
    got, wanted = _array(got), _array(wanted)
    if got.shape != wanted.shape:
        return False
    if got.dtype.kind in "biuf" and wanted.dtype.kind in "biuf":
        return np.allclose(got, wanted, rtol=1e-6, atol=1e-9, equal_nan=True)
    return got.dtype.kind == wanted.dtype.kind != "O" and np.array_equal(got, wanted)


def _array(value: Any) -> np.ndarray:
    try:
        return np.asarray(value)
    except ValueError:  # its parts differ in length
        return np.array(None)


def _difference(got: Any, wanted: Any) -> str:
    if isinstance(wanted, tuple) and isinstance(got, tuple | list) and len(got) == len(wanted):
        part = [*map(same, got, wanted)].index(False)
        return f"Look at item {part + 1} of the {len(got)}. {_difference(got[part], wanted[part])}"
    ours, theirs = _array(wanted), _array(got)
    if ours.shape != theirs.shape and "O" not in (ours.dtype.kind, theirs.dtype.kind):
        return f"The result should be {_shaped(ours.shape)}, not {_shaped(theirs.shape)}."
    if ours.shape == theirs.shape and "..." in _brief(wanted):  # the fault may be in what is elided
        at = next((at for at in np.ndindex(ours.shape) if not same(theirs[at], ours[at])), ())
        return f"At {list(at)} the result should be {_brief(ours[at])}, not {_brief(theirs[at])}."
    return f"The result should be {_brief(wanted)}, but yours is {_brief(got)}."


def _shaped(shape: tuple[int, ...]) -> str:
    if len(shape) == 1:
        return f"an array of length {shape[0]}"
    return f"an array of shape {shape}" if shape else "a single value"


def _given(case: Case) -> str:
    """An argument that is some object is left out: its class would tell the reader nothing."""
    plain = {n: v for n, v in case.items() if v is None or _array(v).dtype.kind != "O"}
    shown = ", ".join(f"{name} = {_brief(value)}" for name, value in plain.items())
    return f" It was given {shown}." if shown else ""


def _brief(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, tuple):
        return f"({', '.join(map(_brief, value))})"
    if _array(value).dtype.kind == "O":
        return f"a {type(value).__name__}"
    with np.printoptions(threshold=12, edgeitems=2, formatter={"float_kind": "{:.7g}".format}):
        text = np.array2string(_array(value), separator=", ")
    return " ".join(text.split()).replace("[ ", "[")


def _readers_line(error: Exception) -> str:
    """The last line of a cell that the error passed through: cells run as `__main__`."""
    where, step = "", error.__traceback__
    while step:
        is_piece = step.tb_frame.f_code.co_filename.startswith("<your ")
        if is_piece or step.tb_frame.f_globals.get("__name__") == "__main__":
            where = f" on line {step.tb_lineno}, in `{step.tb_frame.f_code.co_name}`"
        step = step.tb_next
    return where
