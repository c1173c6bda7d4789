"""Which pages a build runs, and which of their cells run at the same time."""

import os
import re

import pytest
from joblib import cpu_count

from boostbook.course import PACKAGE
from boostbook.site.fingerprints import Fingerprints
from chapters import ROOT, Chapter, built_studies
from small_book import build, code, python, write_book


def ran(book, **options):
    return set(re.findall(r"Executing notebook (\w+)", build(book, "-W", **options)))


def test_a_page_runs_again_when_what_it_uses_changes_and_only_then(tmp_path):
    packages, book = tmp_path / "course" / "lib", tmp_path / "book"
    python("-m", "boostbook", "course", cwd=tmp_path)
    figures = packages / "boostbook" / "figures"
    (figures / "outer.py").write_text("def value():\n    from . import inner\n    return inner.n")
    (inner := figures / "inner.py").write_text("n = 1234")
    user = [code("from boostbook.figures.outer import value\nprint(value())")]
    write_book(book, user=user, other=[code("import boostbook.arrays")])

    assert ran(book, packages=packages) == {"user", "other"}
    assert ran(book, packages=packages) == set()
    inner.write_text("n = 56789")
    os.utime(inner, (0, 0))  # as a file restored from a backup: its date says that nothing is new
    assert ran(book, packages=packages) == {"user"}
    assert "56789" in (book / "_build/html/book/user.html").read_text(encoding="utf-8")

    inner.write_text("n = 24680")
    build(book, "--builder", "singlehtml", packages=packages)  # runs the page, for another output
    assert ran(book, packages=packages) == set()
    assert "24680" in (book / "_build/html/book/user.html").read_text(encoding="utf-8")

    inner.write_text("n = 1 / 0")
    assert "ZeroDivisionError" in build(book, packages=packages, succeeds=False)


def test_a_chapter_depends_on_its_own_figures_and_the_data_but_not_on_all_figures():
    used = Fingerprints().used_by(ROOT / "book" / "01-baseline.ipynb")
    assert {PACKAGE / "figures/baseline.py", PACKAGE / "datasets/california.csv.gz"} <= used
    assert PACKAGE / "figures/your_own_data.py" not in used


def test_a_page_whose_imports_cannot_be_read_depends_on_every_module(tmp_path):
    write_book(tmp_path, magic=[code("%run other.py")], named=[code("__import__(name)")])
    for page in tmp_path.glob("book/*.ipynb"):
        assert PACKAGE / "figures/baseline.py" in Fingerprints().used_by(page)


@pytest.mark.skipif(cpu_count() < 2, reason="one core runs one page at a time")
def test_pages_run_side_by_side_each_on_its_share_of_the_cores(tmp_path):
    def page(name, other):
        note = f"Path({name!r}).write_text(str(joblib.effective_n_jobs(-1)))"
        meet = f"while not Path({other!r}).exists():\n    time.sleep(0.01)"
        return [code(f"import joblib, time\nfrom pathlib import Path\n{note}\n{meet}")]

    write_book(tmp_path, a=page("a", "b"), b=page("b", "a"))  # neither can end without the other
    build(tmp_path, "-W")
    assert sum(int((tmp_path / "book" / name).read_text()) for name in "ab") <= cpu_count()


def test_a_built_pages_studies_are_reused_until_it_changes(tmp_path, monkeypatch):
    study = """from sklearn.dummy import DummyRegressor
from boostbook.datasets import make_wave
from boostbook.studies import run_study, synthetic_problem
wave = synthetic_problem("wave", make_wave, 9, 9)
models = [{"guess": DummyRegressor(strategy=way)} for way in ("mean", "median")]
errors = [run_study(wave, each, n_jobs=1)["error"].sum() for each in models]"""
    write_book(tmp_path, page=[code(study)])
    monkeypatch.setattr("chapters.ROOT", tmp_path)
    fitted = Chapter("page")["errors"]
    build(tmp_path, "-W")
    monkeypatch.delattr("chapters.run_trials")
    assert Chapter("page")["errors"] == fitted
    write_book(tmp_path, page=[code(study.replace("9, 9", "8, 8"))])
    assert built_studies(tmp_path / "book" / "page.ipynb") == {}
