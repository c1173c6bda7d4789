"""The examples and links in the README and the docs."""

import importlib
import re

import nbformat
import pytest

from chapters import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("book/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def example(text):
    names = {}
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], names)
    return names


def test_the_readmes_example():
    names = example((ROOT / "README.md").read_text(encoding="utf-8"))
    assert names["model"].score(names["X"], names["y"]) > 0.8


def test_the_example_of_an_explorer():
    explorer = example((ROOT / "docs" / "maintaining.md").read_text(encoding="utf-8"))["explorer"]
    assert explorer.paint([0]) != explorer.paint([2])


def test_the_lecture_plans_add_up():
    plans = (ROOT / "book" / "lecturers.md").read_text(encoding="utf-8").split("\n## ")[2:4]
    assert [sum(map(int, re.findall(r"^\| (\d+) ", plan, re.M))) for plan in plans] == [90, 240]


def test_every_cited_author_is_in_the_references():
    references = (ROOT / "book" / "references.md").read_text(encoding="utf-8")
    prose = " ".join(c.source for p in ROOT.glob("book/*.ipynb") for c in nbformat.read(p, 4).cells)
    cited = re.findall(r"\[([A-Z][\w-]+)[^\]]*?(\d{4})\)?\]\(references.md\)", prose)
    assert len(cited) > 15
    assert [c for c in cited if not re.search(rf"{c[0]}.*\({c[1]}\)", references)] == []


def test_the_benchmark_tables_are_those_of_the_stored_results(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    report = importlib.import_module("report")
    for page in report.PAGES:
        text = page.read_text(encoding="utf-8")
        assert "<!-- end -->" in text and report.filled(text) == text
