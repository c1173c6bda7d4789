"""The problem sheets: right for any seed, doable by hand, and apart from their keys."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import solvers
from boostbook.problems.problem import drawn
from boostbook.problems.sheets import WEEKS, files_for
from chapters import numbers
from small_book import python

MAKERS = [make for week in WEEKS for make in week.MAKERS]


@pytest.mark.parametrize("make", MAKERS, ids=lambda make: make.__name__)
@given(seed=st.integers())
def test_a_key_is_right_and_its_numbers_are_short(make, seed):
    problem = drawn(make, seed)
    wording = " ".join([problem.setting, *(part.question for part in problem.parts)])
    rows = [np.array(row) for row in problem.table.values()]
    solved = getattr(solvers, make.__name__)(numbers(wording), *rows)

    working = " ".join(part.working for part in problem.parts)
    bold = " ".join(re.findall(r"\*\*(.*?)\*\*", working))
    is_rounded = re.search(r"≈ \*\*|sigmoid|±", working)
    tolerance = (0.0501 if re.search("±|√", working) else 0.00501) if is_rounded else 1e-4
    assert numbers(bold) == pytest.approx(solved, abs=tolerance)
    for number in numbers(f"{wording} {working} {' '.join(map(str, rows))}"):
        assert len(f"{abs(number):g}".replace(".", "").strip("0")) <= 5 and abs(number) < 10_000


@pytest.mark.parametrize("make", MAKERS, ids=lambda make: make.__name__)
def test_a_problem_has_many_forms(make):
    assert len({repr(drawn(make, seed)) for seed in range(30)}) >= 15


def test_a_sheet_has_derivations_and_neither_answers_nor_the_seed():
    files = files_for(987654321)
    for week in range(1, 7):
        sheet, key = (
            BeautifulSoup(files[name], "html.parser").main
            for name in (f"sheets/week-{week}.html", f"keys/week-{week}-key.html")
        )
        assert len(sheet.select("h2")) in (4, 5)
        assert len(re.findall("Derive|Prove|Show that", sheet.get_text())) >= 2
        assert not sheet.select("b, .working") and "987654321" not in f"{sheet}{key}"
        assert len(key.select(".working")) == len(sheet.select(".marks"))
        assert not re.search(r"\*\*|\^|[{}]|\d-|-\d|np\.", key.get_text())
        tag, marks = re.search(r"(Set \w+)\. (\d+) marks", sheet.get_text()).groups()
        assert tag in key.get_text()
        assert int(marks) == sum(numbers(str(sheet.select(".marks"))))
    rubric = BeautifulSoup(files["sheets/project.html"], "html.parser").select("tr")
    assert [len(row.select("th, td")) for row in rubric] == [4] * 7


def test_the_command_repeats_itself_and_overwrites_nothing(tmp_path):
    command = ["-m", "boostbook.problems", "my problems", "--seed"]
    python(*command, 5, cwd=tmp_path)

    def written():
        folder = tmp_path / "my problems"
        return {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in folder.glob("*/*")}

    assert written() == files_for(5)
    assert "nothing was written" in python(*command, 6, cwd=tmp_path, succeeds=False)
    assert written() == files_for(5)
