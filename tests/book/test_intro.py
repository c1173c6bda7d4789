"""What the front page says, and the README's copy of its picture."""

import re
from runpy import run_path
from xml.etree import ElementTree

import pytest

import boostbook
from boostbook.figures.outlier import front_page_explorer
from boostbook.studies.click_toy import chance_to_miss
from chapters import ROOT, Chapter, numbers


@pytest.fixture(scope="module")
def page():
    return Chapter("intro")


@pytest.fixture(scope="module")
def prose(page):
    return "\n".join(cell.source for cell in page.cells if cell.cell_type == "markdown")


def picks(explorer, **state):
    """For the big model and the bag: the ends of the range picked, and its true rate in percent."""
    big, small, _ = re.split("The small|The best", explorer.caption(**state))
    return [(found[0], found[-2], found[-1]) for found in map(numbers, (big, small))]


@pytest.mark.parametrize("lucky_x", [-4.0, 4.0])
def test_at_either_edge_the_click_fools_the_big_model_and_not_the_bag(page, lucky_x):
    (low, high, rate), (*_, bags_rate) = picks(page["explorer"], lucky_x=lucky_x)
    assert low <= lucky_x <= high and rate < 25 and bags_rate > 44
    assert chance_to_miss(len(page["y"]), page["bag"].max_samples) > 0.8


def test_in_the_crowd_the_click_is_let_go_for_another_fluke(page):
    (low, high, rate), _ = picks(page["explorer"], lucky_x=-0.5)
    assert not low <= -0.5 <= high and rate < 30


def test_the_optimists_pick_a_fluke(page):
    _, (*_, rate) = picks(page["explorer"], percentile=95)
    assert rate < 30


def test_the_figure_follows_edits_to_its_cell():
    edits = {
        "n_rows=1000": "n_rows=300",
        "lucky_x=-4.0": "lucky_x=4.2",
        "n_estimators=100, max_samples=100, percentile=20": "n_estimators=15, max_samples=900, "
        "percentile=30",
    }
    explorer = Chapter("intro", edits)["explorer"]
    assert all(low <= 4.2 <= high for low, high, _ in picks(explorer))  # large samples hold it
    drawn = str(explorer.start)
    assert "Ask 15 small ones" in drawn and "30th percentile" in drawn


def test_the_figure_needs_no_arguments(page):
    assert front_page_explorer().start == page["explorer"].start


def test_every_page_is_linked(prose):
    pages = re.findall(r"file: book/(\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))
    assert set(re.findall(r"\]\(([\w-]+)\.(?:ipynb|md)\)", prose)) == set(pages)


def test_the_example_runs_and_the_estimators_exist(prose):
    names = {}
    exec(re.search(r"```python\n(.*?)```", prose, re.S)[1], names)
    assert names["model"].score(names["X"], names["y"]) > 0.8
    for name in re.findall(r"`(\w+)Regressor`", prose):
        assert hasattr(boostbook, f"{name}Regressor") and hasattr(boostbook, f"{name}Classifier")


def test_the_readmes_figure_is_small_and_has_the_drawings_words():
    def words(svg):
        return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]

    saved = (ROOT / "docs" / "outlier.svg").read_text(encoding="utf-8")
    fresh = run_path(str(ROOT / "docs" / "make_figure.py"))["outlier_svg"]()
    assert words(saved) == words(fresh)
    assert {"Ask one big model", "20th percentile", "truth", "lucky click"} <= set(words(saved))
    assert len(saved) < 100_000
