"""Fair marks, and a reader's work as one file."""

import json

import pytest
from playwright.sync_api import expect

from editors import run_cell, type_in
from pieces import OTHERWISE
from reading import PHONE

pytestmark = pytest.mark.usefixtures("runtime")

RIGHT = "def mean_minus_spread(m, c):\n    return m.mean(0) - c * m.std(0)\n"
WRONG = RIGHT.replace(" - ", " + ")
CHECK = "check_mean_minus_spread(mean_minus_spread)\n"
KEY = "cell/bagging/mean_minus_spread"
STORED = "() => ({ ...localStorage })"


@pytest.fixture
def open_chapter(visit, served):
    """Each call is another browser."""
    return lambda **options: visit(served, "book/04-bagging.html", **options)


def exercise(page):
    return page.locator(".tag_exercise").last


def export(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export my work").click()
    return download.value.path().read_bytes()


def bring_in(page, data):
    status = page.locator(".bb-transfer [role=status]")
    status.evaluate("status => status.textContent = ''")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import").click()
    chooser.value.set_files({"name": "<i>.json", "mimeType": "application/json", "buffer": data})
    expect(status).not_to_be_empty()
    return status.text_content()


def file_of(work, **changes):
    return json.dumps({"format": "boostbook work", "version": 2, "work": work} | changes).encode()


def test_credit_comes_from_the_check_alone_and_says_when_it_was_earlier(open_chapter):
    cell = exercise(page := open_chapter())
    status, tally = cell.get_by_role("status"), page.locator(".bb-tally")
    assert "Not yet." in run_cell(cell, f"{WRONG}print('Correct.')")
    expect(status).to_have_text("Not solved by this code.")
    expect(tally).to_contain_text("0 of 6")

    asked_for = page.locator("pre", has_text="print(regret(").text_content()
    for code in (RIGHT + CHECK + asked_for, RIGHT):
        assert run_cell(cell, code).startswith("Correct.")
        expect(cell.locator(".bb-right")).to_be_visible()
        expect(tally).to_contain_text("1 of 6")
    page.reload()
    expect(status).to_have_text("Solved.")

    type_in(cell, WRONG)
    expect(status).to_have_text("Solved earlier.")
    page.reload()
    expect(status).to_have_text("Solved earlier.")
    run_cell(cell)
    expect(status).to_have_text("Not solved by this code. Solved earlier.")
    expect(tally).to_contain_text("1 of 6")


def test_the_map_is_true_though_the_editor_never_loaded(open_chapter, served):
    page = open_chapter()
    page.route("**/editor.js*", lambda route: None)  # it never answers
    page.reload(wait_until="domcontentloaded")
    for summary in page.locator(".choice:has(> p > strong:text-is('Right.')) > summary").all():
        summary.click()
    assert page.locator(".bb-run").count() == 0
    page.goto(f"{served}book/intro.html")
    expect(page.locator("[data-chapter='04-bagging'] .bb-progress")).to_have_text("4 of 6")


def test_work_moves_to_another_browser_and_loses_nothing_there(open_chapter, served):
    home, away = open_chapter(), open_chapter()
    run_cell(home.locator(".tag_exercise").first, OTHERWISE["bag"])
    run_cell(exercise(home), RIGHT + "# <img src=x onerror=alert(1)> λ")
    home.get_by_text("More than 380").click()
    type_in(exercise(away), "mine = '<b>'")
    away.get_by_text("Smaller samples", exact=True).click()

    for _ in range(2):
        assert bring_in(away, export(home)).startswith("Imported.")
        expect(away.locator(".bb-leftovers pre")).to_have_text("mine = '<b>'")
    expect(exercise(away)).to_contain_text("<img src=x")
    expect(exercise(away).get_by_role("status")).to_have_text("Solved.")
    expect(away.locator(".bb-owners")).to_contain_text("your bag")
    assert away.workers == [] and away.locator("img[src=x]").count() == 0

    away.goto(f"{served}book/intro.html")
    expect(away.locator("[data-chapter='04-bagging'] .bb-progress")).to_have_text("4 of 6")
    everything = export(away)
    bring_in(empty := open_chapter(), everything)
    assert json.loads(export(empty)) == json.loads(everything)


def test_an_older_draft_does_not_displace_a_solution(open_chapter):
    type_in(cell := exercise(page := open_chapter()), "draft = 1")
    older = export(page)
    run_cell(cell, RIGHT)
    assert bring_in(page, older).endswith("chapter: bagging.")
    expect(cell.locator(".cm-content")).to_contain_text("m.mean(0)")
    expect(page.locator(".bb-leftovers pre")).to_have_text("draft = 1")


def test_a_file_that_is_damaged_or_does_not_fit_changes_nothing(open_chapter):
    type_in(exercise(page := open_chapter()), "mine = 1")
    before, good = page.evaluate(STORED), {KEY: {"code": "theirs = 2"}}
    for data, cause in [
        (b"", "cut short"),
        (file_of(good)[:-9], "cut short"),
        (b"null", "not a file of exported work"),
        (b'{"cells": []}', "not a file of exported work"),
        (file_of(good, version=3), "later edition"),
        (file_of([]), "damaged"),
        (file_of(good | {"question/a/b": {"tried": "c"}}), "damaged at “question/a/b”"),
        (file_of(good | {"piece/bag": None}), "damaged at"),
        (file_of(good | {"constructor/a": {}}), "damaged at"),
        (file_of(good | {"cell/a/b": {"code": "x" * 6_000_000}}), "no room"),
        (b" " * 10_000_001, "over 10 MB"),
    ]:
        said = bring_in(page, data)
        assert said.startswith("<i>.json was not imported") and cause in said
        assert page.evaluate(STORED) == before
    as_windows_saves_it = b"\xef\xbb\xbf" + file_of(good).replace(b", ", b",\r\n")
    assert bring_in(page, as_windows_saves_it).startswith("Imported.")


def test_a_handout_has_none_of_the_lecturers_work(open_chapter):
    def on_paper():
        page.emulate_media(media="print")
        marks = "all => all.map(e => getComputedStyle(e, '::before').content)"
        text = page.locator(".bd-article").inner_text()
        printed = text, page.locator(".choice > summary").evaluate_all(marks)
        page.emulate_media(media="screen")
        return printed

    page = open_chapter()
    expect(exercise(page).locator(".bb-run")).to_be_visible()
    page.wait_for_function("document.querySelector('div.math .bb-terms')")
    clean = on_paper()
    assert "raise NotImplementedError" in clean[0] and "clicks in 1000 rows" in clean[0]
    work = {"cell/bagging/outlier": {"code": "mine = 1"}, "cell/bagging/gone": {"code": "old"}}
    bring_in(page, file_of(work | {KEY: {"code": RIGHT, "solved": True}}))
    page.get_by_text("More than 380").click()
    page.get_by_text("Solution", exact=True).last.click()
    page.get_by_text("Hint 1").click()
    assert on_paper() == clean


def test_on_a_phone_line_numbers_cover_the_code_that_scrolls_under_them(open_chapter):
    editor = open_chapter(**PHONE).locator(".bb-run").first
    colour = "e => getComputedStyle(e).backgroundColor"
    assert editor.locator(".cm-gutters").evaluate(colour) == editor.evaluate(colour)
    assert not editor.evaluate(colour).startswith("rgba")
