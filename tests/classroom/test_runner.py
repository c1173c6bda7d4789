"""Which earlier cells a run in the page takes, and what it hands back."""

import pytest

from boostbook.classroom.runner import run
from pieces import OTHERWISE, PIECES


def above(*codes):
    return [{"code": code, "source": code} for code in codes]


PROGRAM = above(
    "import numpy as np", "from boostbook.program import Program", "my = Program('tree')"
)


@pytest.mark.parametrize(
    ("source", "earlier", "taken"),
    [
        ("b", ["a = 1", "c = 1 / 0", "b = a"], [0, 2]),
        ("def f(y):\n    return y + g()", ["y = 1", "def g(): ..."], [1]),
        ("n += 1", ["n = 1"], [0]),
        ("n = 2", ["n = 1"], []),
        ("y", ["y = [0]", "y[0] = 9", "def f(y):\n    y[0] = 1"], [0, 1]),
        ("[np.e for _ in 'a']", ["import numpy as np", "import scipy"], [0]),
    ],
)
def test_only_the_cells_that_are_needed_run(source, earlier, taken):
    assert run(source, above(*earlier), {}).ran == taken


def test_a_run_shows_only_its_own_output_and_keeps_nothing(capsys):
    assert run("x += 1\nx", above("x = 1\nprint('above')"), {}).error is None
    assert capsys.readouterr().out == "2\n"
    assert run("\nx", [], {}).error == "Line 2: x\nNameError: name 'x' is not defined"
    assert run("x = (", [], {}).error.startswith("Line 1: x = (\nSyntaxError")


def test_a_half_typed_cell_is_blamed_only_by_those_that_need_it():
    earlier = [*above("k = 1"), {"code": "\ndeff f(): 1", "source": "def f(): return k"}]
    page = run("f()", earlier, {})
    assert page.blamed == 1
    assert page.error.startswith("Line 2 of a cell above: deff f(): 1\nSyntaxError")
    assert run("k", earlier, {}).error is None
    assert run("k / 0", earlier, {}).blamed is None


def test_the_verdict_and_a_piece_travel_apart_from_the_output():
    for ending in ("my.check()\nprint('more')", "# my.check()"):
        page = run(f"{OTHERWISE['tree']}\n{ending}", PROGRAM, {}, "my.check()")
        assert page.solved and page.pieces == {"tree": OTHERWISE["tree"]}


CHECKS = above(
    "import numpy as np",
    "from boostbook.exercises.baseline import check_log_cosh as check",
    "from boostbook.exercises.checking import Check",
)
RIGHT, WRONG = "def f(y, F): return np.tanh(y - F)\n", "def f(y, F): return y - F\n"


@pytest.mark.parametrize(
    ("source", "solved", "error"),
    [
        (RIGHT, True, None),
        (RIGHT + "check( f )\ncheck(np.subtract)", True, None),
        (RIGHT + "check(f)\n1 / 0", True, "Line 3: 1 / 0"),
        (WRONG + "print('Correct.')", False, None),
        (WRONG + "check(lambda y, F: np.tanh(y - F))", False, None),
        (WRONG + "check(f)\nCheck(id)(f)", False, None),  # as another exercise's would
        (WRONG + "Check(id)(f)\ncheck = print", False, None),
        (RIGHT.replace("f(", "g("), False, "Line 3: check(f)"),
        ("def f(y, F):", False, "Line 1: def f(y, F):"),
    ],
)
def test_only_the_exercises_own_check_marks_it(source, solved, error):
    page = run(source, CHECKS, {}, "check(f)")
    assert (page.solved, page.error and page.error.splitlines()[0]) == (solved, error)


def test_a_cell_without_its_check_line_still_shows_its_last_value(capsys):
    assert run(RIGHT + "6 * 7", CHECKS, {}, "check(f)").solved
    assert capsys.readouterr().out.startswith("42\n")


def test_a_saved_piece_runs_unless_it_no_longer_passes(capsys):
    assert run("list(my.pieces)", PROGRAM, {"tree": OTHERWISE["tree"]}).failing == []
    assert run("list(my.pieces)", PROGRAM, {"tree": PIECES["tree"].mistake}).failing == ["tree"]
    assert capsys.readouterr().out == "['tree']\n[]\n"
    error = run("my.grow(None, None)", PROGRAM, {"tree": OTHERWISE["tree"]}).error
    assert "Line 5 of your tree: node.is_leaf = True" in error
