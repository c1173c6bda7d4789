"""Runs a cell inside the page's Python, after the earlier cells that it needs."""

import ast
import json
import linecache
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import asdict
from io import StringIO
from typing import Any

from boostbook import surroundings
from boostbook.exercises.checking import CORRECT
from boostbook.names import Names, names_in, needed
from boostbook.surroundings import Page

OWN = "<your code>"
ABOVE = "<cell above {}>"
ONLY_NUMPY = "Only NumPy is installed in this page. For other packages, run the chapter in Jupyter."

Cell = dict[str, str]  # its `code` as it stands, and the book's `source`


def run_json(job: str) -> str:
    return json.dumps(asdict(run(**json.loads(job))))


def run(source: str, earlier: list[Cell], pieces: dict[str, str], check: str = "") -> Page:
    """Print what the cell prints, then its last value.

    Every run starts afresh, so the result depends only on the page's code and the reader's pieces.
    An exercise is marked by its `check` statement alone, which runs last if the cell has lost it.
    """
    names: dict[str, Any] = {"__name__": "__main__"}
    page = surroundings.page = Page(pieces)
    try:
        _statements(source, OWN)  # so that a syntax error is never found in the check's line
        page.ran = needed(names_in(f"{source}\n{check}"), [*map(_names_of, earlier)])
        for position in page.ran:
            page.blamed = position
            with redirect_stdout(StringIO()):
                filename = ABOVE.format(position)
                for statement in _statements(earlier[position]["code"], filename):
                    _execute(statement, filename, names)
        page.blamed, page.pictures = None, []
        _run_own(source, check, names, page)
    except BaseException as error:  # exit() too
        page.error = explain(error)
    finally:
        surroundings.page = None
        sys.stdout.flush()
    return page


def _run_own(source: str, check: str, names: dict[str, Any], page: Page) -> None:
    typed = [*map(ast.unparse, _statements(source, OWN))]
    whole = source if check in typed else f"{source}\n{check}"
    for number, statement in enumerate(_statements(whole, OWN), start=1):
        page.verdict = ""
        value = _execute(statement, OWN, names)
        if ast.unparse(statement) == check:
            page.solved = page.verdict == CORRECT
        if number == len(typed) and value is not None:
            print(repr(value))


def _names_of(cell: Cell) -> Names:
    """A half-typed cell is taken to set what the book's does, so that it gets the blame."""
    try:
        return names_in(cell["code"])
    except SyntaxError:
        return names_in(cell["source"])._replace(used=frozenset())


def explain(error: BaseException) -> str:
    """The error, under the lines of the reader's own that led to it."""
    steps = [
        f"Line {step.lineno}{place}: {step.line}"
        for step in traceback.extract_tb(error.__traceback__)
        if (place := _place(step.filename)) is not None
    ]
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and (place := _place(str(error.filename))) is not None:
        steps = [f"Line {error.lineno}{place}: {(error.text or '').strip()}"]
        message = f"{type(error).__name__}: {error.msg}"
    advice = [ONLY_NUMPY] if isinstance(error, ModuleNotFoundError) else []
    return "\n".join([*steps[-6:], message, *advice])


def _place(filename: str) -> str | None:
    if filename == OWN:
        return ""
    if filename.startswith("<your "):  # a piece
        return f" of {filename.strip('<>')}"
    return " of a cell above" if filename.startswith("<cell above") else None


def _statements(source: str, filename: str) -> list[ast.stmt]:
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return ast.parse(source, filename).body


def _execute(statement: ast.stmt, filename: str, names: dict[str, Any]) -> Any:
    """Run a statement, and return its value if it is an expression."""
    if isinstance(statement, ast.Expr):
        return eval(compile(ast.Expression(statement.value), filename, "eval"), names)
    exec(compile(ast.Module([statement], []), filename, "exec"), names)
