"""Runs a chapter's cells in this process, so that tests can hold its prose to its results."""

import ast
import json
import linecache
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from html import unescape
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import nbformat
from myst_parser.mdit_to_docutils.base import default_slugify

from boostbook.classroom.cells import CHECK_PIECE, imports, kind_of, stages_of
from boostbook.classroom.library import sources
from boostbook.exercises.checking import BROKEN, CORRECT, UNTRIED
from boostbook.program.source import books_piece
from boostbook.site.fingerprints import Fingerprints
from boostbook.studies.records import description, recorded
from boostbook.studies.runner import run_trials
from mutants import mutants

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "book").glob("*.ipynb"))


def sections_of(notebook):
    """Each heading's anchor, with the heading and its prose down to the next of its rank."""
    cells = nbformat.read(ROOT / "book" / notebook, 4).cells
    text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    text = re.sub(r"```.*?```", "", text, flags=re.S)
    sections = {}
    for heading in re.finditer(r"^(#+) (.*)", text, re.M):
        rank = max(len(heading[1]), 2)  # the title's section is the opening
        prose = re.split(rf"^#{{1,{rank}}} ", text[heading.end() :], flags=re.M)[0]
        sections[default_slugify(heading[2])] = heading[2] + prose
    return sections


def numbers(text):
    """The numbers in a caption or a sentence, in order."""
    found = re.findall(r"[-+]?\d+(?:,\d{3})*(?:\.\d+)?", unescape(text).replace("−", "-"))
    return [float(number.replace(",", "")) for number in found]


def run(source, names):
    """Run a cell, and return the plain text of every sentence and table that it shows.

    A sketch gives its alt text. The reader has no saved pieces, and those that pass are not kept.
    """
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
    with (
        TemporaryDirectory() as folder,
        patch("boostbook.program.shelf.FOLDER", Path(folder)),
        patch("boostbook.program.view.display"),
        patch("boostbook.page.display") as display,
    ):
        exec(compile(source, "<cell>", "exec"), names)
    shown = [call.args[0].data for call in display.call_args_list]
    return [unescape(re.sub('<img [^>]*alt="(.*?)"[^>]*>|<[^>]+>', r"\1", html)) for html in shown]


@dataclass
class Answers:
    """What readers might type for one exercise, besides its printed solution."""

    mistake: str  # a typical one; the browser tests type it too
    told: str  # words that its feedback must hold
    right: Sequence[str] = ()  # other valid answers
    wrong: Sequence[str] = ()  # other answers that must fail
    harmless: Sequence[str] = ()  # mutated lines of the solution that are still right


@dataclass
class Exercise:
    source: str
    check: str  # the name of its check, or of the stage whose piece it is
    call: str  # its last line, which calls the check
    solution: str

    @property
    def is_piece(self):
        return self.call == CHECK_PIECE

    def answered(self, answer):
        """The cell, with an answer that replaces the stub."""
        stub = "" if self.is_piece and answer else self.source.removesuffix(self.call)
        return f"{stub}{answer.strip()}\n\n\n{self.call}"


def exercises(cells):
    for cell, after in zip(cells, cells[1:], strict=False):
        if kind_of(cell) == "exercise" and cell.source.endswith(CHECK_PIECE):
            stage = stages_of(cells)[-1]
            yield Exercise(cell.source, stage, CHECK_PIECE, books_piece(stage))
        elif kind_of(cell) == "exercise":
            call = ast.parse(cell.source).body[-1].value
            solution = re.search(r"<details>.*?```python\n(.*?)```", after.source, re.S)[1]
            last = ast.get_source_segment(cell.source, call)
            yield Exercise(cell.source, call.func.id, last, solution)


def file_that_tests(notebook):
    """The file that tests a chapter, and holds its `ANSWERS`."""
    name = re.sub(r"^\d+-", "", notebook.stem).replace("-", "_")
    return ROOT / "tests" / "book" / f"test_{name}.py"


@contextmanager
def patience(seconds):
    """Interrupts a mutant that loops for ever. It counts processor time, not time on the clock."""

    def interrupt(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


NUMPY_ONLY = """
import contextlib, io, json, sys
class Absent:
    def find_spec(name, path, target=None):
        if path is None and name not in {*sys.stdlib_module_names, "numpy", "boostbook"}:
            raise ModuleNotFoundError(f"No module named {name!r}")
import numpy.random, numpy.testing
sys.meta_path.insert(0, Absent)
from boostbook.classroom.runner import run
results = []
for source, earlier in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        page = run(source, [{"code": code, "source": code} for code in earlier], {})
    results.append([page.error, printed.getvalue() + str([p["alt"] for p in page.pictures])])
print(json.dumps(results))
"""


def as_in_the_page(jobs):
    """The error and the printed text of each (source, earlier cells), run with NumPy alone."""
    with TemporaryDirectory() as folder:
        for name, text in sources().items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        command = [sys.executable, "-c", NUMPY_ONLY]
        printed = subprocess.check_output(command, input=json.dumps(jobs), cwd=folder, text=True)
    return json.loads(printed)


def feedback(exercise, answer, names):
    names = dict(names)
    if exercise.is_piece:
        run(f"my = Program({exercise.check!r})", names)
    return run(exercise.answered(answer), names)[-1]


def prove_check(exercise, answers, names):
    assert feedback(exercise, "", names).startswith(UNTRIED)
    for answer in (exercise.solution, *answers.right):
        assert (told := feedback(exercise, answer, names)).startswith(CORRECT), answer + told
    for answer in (answers.mistake, *answers.wrong):
        assert (told := feedback(exercise, answer, names)).startswith("Not yet."), answer + told
    assert answers.told in (told := feedback(exercise, answers.mistake, names)), told

    passed = set()
    for line, mutant in mutants(exercise.solution):
        with patience(seconds=5):
            told = feedback(exercise, mutant, names)
        assert not told.startswith(BROKEN), f"{line}\n{told}"
        if told.startswith(CORRECT):
            passed.add(line)
    assert passed == set(answers.harmless), f"{exercise.check} accepts {sorted(passed)}"


def built_studies(notebook):
    """What the build found, if the page, the library and the packages are still the same."""
    folder = ROOT / "_build" / "studies" / "book" / notebook.stem
    return recorded(folder / Fingerprints().of(notebook))


def replaying(studies):
    def replay(trials, *others):
        built = studies.get(description(trials))
        return built.pop(0) if built else run_trials(trials, *others)

    return patch("boostbook.studies.runner.run_trials", replay)


class Chapter:
    """`chapter["results"]` is that variable after the last cell; `said` is the text it showed.

    `edits` maps pieces of the code to what a reader types in their place.
    """

    def __init__(self, name, edits=None):
        self.cells = nbformat.read(ROOT / "book" / f"{name}.ipynb", 4).cells
        self.names, self.said = {"__name__": "__main__"}, []
        code = [cell.source for cell in self.cells if cell.cell_type == "code"]
        for old, new in (edits or {}).items():
            assert sum(source.count(old) for source in code) == 1, old
            code = [source.replace(old, new) for source in code]
        studies = {} if edits else built_studies(ROOT / "book" / f"{name}.ipynb")
        self.shown = {}  # the lines that each cell printed or said, by its source
        for source in code:
            with redirect_stdout(StringIO()) as printed, replaying(studies):
                said = run(source, self.names)
            self.said += said
            self.shown[source] = printed.getvalue().splitlines() + said

    def __getitem__(self, name):
        return self.names[name]

    def feedback(self, exercise, answer):
        return feedback(exercise, answer, self.names)

    def prove_exercises(self, answers):
        """Hold each check to `answers`, a dict of `Answers` by its name, and to mutants.

        The check of the chapter's piece is proved in `tests/program/`.
        """
        found = [exercise for exercise in exercises(self.cells) if not exercise.is_piece]
        for piece in (exercise for exercise in exercises(self.cells) if exercise.is_piece):
            assert self.feedback(piece, "").startswith(UNTRIED)
        assert {exercise.check for exercise in found} == set(answers)
        for exercise in found:
            prove_check(exercise, answers[exercise.check], self.names)
        self.prove_in_the_page()

    def prove_in_the_page(self):
        """With NumPy alone, runnable cells show what they show in Jupyter, and solutions pass."""
        solved = {each.source: each.answered(each.solution) for each in exercises(self.cells)}
        earlier, jobs, wanted = imports(self.cells), [], []
        for source in (cell.source for cell in self.cells if kind_of(cell)):
            jobs.append([solved.get(source, source), earlier])
            wanted.append([CORRECT] if source in solved else self.shown[source])
            earlier = [*earlier, source]
        for job, lines, (error, printed) in zip(jobs, wanted, as_in_the_page(jobs), strict=True):
            assert error is None, f"{job[0]}\n{error}"
            assert all(line in printed for line in lines), f"{job[0]}\n{printed}"
