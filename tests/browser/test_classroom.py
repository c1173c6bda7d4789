"""Editors, questions, saved work and downloads, on a small book of their own."""

import shutil
from zipfile import ZipFile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from boostbook.course import course_files
from editors import PATIENCE, run_cell, type_in
from lab import run_in_lab
from small_book import QUESTION, build, code, text, write_book

MAP = '<ul class="bb-map"><li data-chapter="lesson"><span class="bb-progress"></span></li></ul>'
STUB = """def double(x):
    raise NotImplementedError


Check(lambda f: compare(f, [{"x": 1}, {"x": 3}], lambda x: 2 * x))(double)"""
SOLVED = STUB.replace("raise NotImplementedError", "return 2 * x")
FOLDED = "def offset():\n    return 1"
IMPORTS = """import pandas as pd
from boostbook.datasets import load_california, make_wave
from boostbook.exercises.checking import Check, compare
from boostbook.figures.sentences import say_agreement
from boostbook.figures.sketch import sketch"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, runtime):
    """Built first without the runtime, which is kept as `plain`, and then again with it."""
    book = tmp_path_factory.mktemp("small book")
    lesson = [
        code(IMPORTS, "hide-input"),
        code(FOLDED, "runnable", "hide-input"),
        code("X, y = make_wave(80, random_state=0)", "runnable"),
        code("print(len(y), 'rows')", "runnable"),
        code(STUB, "exercise"),
        code("say_agreement(y, y)"),
        code("print('of no cell above')"),
        text(QUESTION),
    ]
    write_book(book, front=[text(MAP)], lesson=lesson)
    assert "will send readers to JupyterLab" in build(book, "-W")
    shutil.copytree(book / "_build" / "html", book / "_build" / "plain")
    shutil.copytree(runtime, book / "_runtime" / runtime.name)
    assert "Executing notebook" not in build(book, "-W")
    return book / "_build" / "html"


@pytest.fixture
def page(visit, site):
    page = visit(f"{site.as_uri()}/", "book/lesson.html")
    page.locator(".bb-run").last.wait_for()
    return page


def cells(page):
    expect(page.locator(".bb-live")).to_have_count(4)
    folded, *others = page.locator(".bb-live").all()
    return *others, folded


def test_python_loads_at_the_first_run_under_a_sub_path(visit, served):
    page = visit(served, "book/lesson.html")
    data, count, *_ = cells(page)
    assert page.locator("script[src*='runtime/python'], script[src*='library']").count() == 0
    assert page.workers == []
    expect(count.locator(".cell_output")).to_be_visible()

    type_in(data, "X, y = make_wave(7)")
    count.locator(".cm-content").press("Shift+Enter")
    expect(count.get_by_role("status")).to_contain_text("Python")
    expect(count.locator(".bb-output")).to_have_text("7 rows", timeout=PATIENCE)
    expect(count.locator(".cell_output")).to_be_hidden()


def test_errors_are_text_and_name_the_readers_line(page):
    data, cell, exercise, _ = cells(page)
    told = run_cell(cell, "print('<b>hi</b>')\ndef f():\n    return 1 / 0\nf()")
    assert told.splitlines() == [
        "<b>hi</b>",
        "Line 4: f()",
        "Line 3: return 1 / 0",
        "ZeroDivisionError: division by zero",
    ]
    assert run_cell(cell, "x = 1\nif x\n    pass").startswith("Line 2: if x\nSyntaxError")
    assert "Only NumPy" in run_cell(cell, "import scipy")
    assert "Only NumPy" in run_cell(cell, "pd.Series([1])")
    assert "RecursionError" in run_cell(cell, "def f():\n    return f()\nf()")
    assert "SystemExit" in run_cell(cell, "raise SystemExit")
    assert "OSError" in run_cell(cell, "input()")
    assert run_cell(cell, "import numpy\nint(numpy.linalg.det([[2.0]]))") == "2"
    assert "NameError on line 2" in run_cell(exercise, SOLVED.replace("return 2", "return k"))

    type_in(data, "y = 1 / 0")
    assert "Line 1 of a cell above" in run_cell(cell, "y")
    assert run_cell(exercise, SOLVED) == "Correct."  # it does not need the broken cell


def test_a_syntax_error_in_a_folded_cell_is_named_and_opened(page):
    _, _, exercise, folded = cells(page)
    folded.locator("summary").click()
    type_in(folded, "def offset()\n    return 1")
    folded.locator("summary").click()
    told = run_cell(exercise, SOLVED.replace("2 * x", "2 * x * offset()", 1))
    assert told.startswith("Line 1 of a cell above: def offset()\nSyntaxError")
    expect(folded.locator(".cm-content")).to_be_visible()
    exercise.get_by_role("button", name="the cell above that defines offset").click()
    expect(folded.locator(".cm-content")).to_be_focused()


def test_no_output_passes_for_that_of_code_which_did_not_make_it(page):
    data, count, exercise, _ = cells(page)
    agreement = page.locator(".cell", has_text="With the book's code, our predictions agree")
    type_in(data, "X, y = make_wave(7)")
    expect(page.locator(".bb-not-yours")).to_have_count(2)
    expect(agreement).to_contain_text("This came from the book's code.")
    expect(count).to_contain_text("Run shows what yours does.")

    assert run_cell(count) == "7 rows" and run_cell(exercise, SOLVED) == "Correct."
    data.get_by_role("button", name="Reset").click()
    expect(count.get_by_role("status")).to_have_text("The code has changed since this run.")
    expect(page.locator(".bb-outdated")).to_have_count(1)
    expect(page.locator(".bb-not-yours")).to_have_count(0)


def test_a_cell_draws(page):
    cell = cells(page)[1]
    run_cell(cell, "sketch((X, y), {'<b>fit</b>': ([0, 9], [1, 2])})")
    picture = cell.get_by_role("img", name="80 points; <b>fit</b>, highest at 9")
    expect(picture).to_have_js_property("naturalWidth", 400)


def test_stop_ends_an_endless_loop_and_python_comes_back(page):
    _, cell, exercise, _ = cells(page)
    type_in(cell, "while True:\n    print('again')")
    cell.get_by_role("button", name="Run").click()
    expect(cell.locator(".bb-output")).to_contain_text("output is not shown", timeout=PATIENCE)
    type_in(exercise, SOLVED)
    exercise.get_by_role("button", name="Run").click()
    expect(exercise.get_by_role("status")).to_contain_text("Waiting")
    cell.get_by_role("button", name="Stop").click()
    expect(cell.get_by_role("status")).to_have_text("Stopped.")
    expect(exercise.locator(".bb-output")).to_have_text("Correct.", timeout=PATIENCE)


def test_work_survives_a_reload_reaches_the_map_and_resets(page):
    lesson, front = page.url, page.url.replace("lesson", "front")
    exercise = cells(page)[2]
    assert run_cell(exercise, SOLVED) == "Correct."
    page.goto(front)
    expect(page.locator(".bb-progress")).to_have_text("1 of 2")

    page.goto(lesson)
    expect(exercise).to_contain_text("return 2 * x")
    expect(exercise.get_by_role("status")).to_have_text("Solved.")
    page.get_by_text("About twice as many").click()
    page.goto(front)
    expect(page.locator(".bb-finished .bb-progress")).to_have_text("Finished")

    page.goto(lesson)
    exercise.get_by_role("button", name="Reset").click()
    expect(exercise.locator(".cm-content")).to_contain_text("NotImplementedError")
    expect(exercise.get_by_role("status")).to_have_text("Solved earlier.")
    expect(page.locator(".bb-leftovers pre")).to_contain_text("return 2 * x")
    exercise.locator(".cm-content").press("ControlOrMeta+z")
    expect(exercise.locator(".cm-content")).to_contain_text("return 2 * x")


def test_stored_work_of_format_1_opens_though_the_book_has_changed(page):
    page.evaluate("""() => {
      localStorage.clear();
      localStorage["boostbook/1/cell/07-lesson/double"] = '{"code": "mine = 1", "original": "old"}';
      localStorage["boostbook/1/cell/lesson/X"] = "not JSON";
      localStorage["boostbook/1/cell/lesson/gone"] = '{"code": "<b>mine</b>"}';
    }""")
    page.reload()
    data, _, exercise, _ = cells(page)
    expect(exercise.locator(".cm-content")).to_have_text("mine = 1")
    expect(exercise.get_by_role("status")).to_contain_text("The book has changed this cell")
    expect(data.locator(".cm-content")).to_contain_text("make_wave")
    expect(page.locator(".bb-leftovers pre")).to_have_text("<b>mine</b>")

    exercise.get_by_role("button", name="Reset").click()
    page.reload()
    expect(exercise.locator(".cm-content")).to_contain_text("NotImplementedError")  # copied once


def test_two_editions_on_one_host_do_not_share_work(page, site, tmp_path):
    type_in(cells(page)[0], "mine = 1")
    shutil.copytree(site, tmp_path / "other")
    first = page.url
    page.unroute("**/*")
    page.goto((tmp_path / "other" / "book" / "lesson.html").as_uri())
    expect(cells(page)[0].locator(".cm-content")).to_contain_text("make_wave")
    page.goto(first)
    expect(cells(page)[0].locator(".cm-content")).to_have_text("mine = 1")


def test_a_script_is_awaited_before_anything_reads_the_storage(site):
    html = (site / "book" / "lesson.html").read_text(encoding="utf-8")
    assert html.index('classroom/load.js"></script>') < html.index("localStorage")


def test_a_browser_that_refuses_storage_says_so(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    type_in(cell := cells(page)[0], "mine = 1")
    expect(cell.get_by_role("status")).to_contain_text("not saving")


def test_a_question_is_marked_explained_and_remembered(page):
    marking, wrong = page.locator(".bb-marking"), page.locator(".choice").first
    wrong.locator("summary").press("Enter")
    expect(wrong.get_by_text("Each tree now corrects less")).to_be_visible()
    expect(marking).to_contain_text("Not that one")
    page.get_by_text("About twice as many").click()
    page.reload()
    expect(marking).to_contain_text("Right, on try 2")
    expect(wrong).to_have_attribute("data-mark", "wrong")
    marking.get_by_role("button").click()
    expect(marking).to_contain_text("Choose an answer")


def test_a_question_takes_an_answer_in_jupyterlab_too(browser, tmp_path):
    picture = code("%%html\n<p class='bb-picture'>run_in_lab waits for this</p>")
    write_book(tmp_path, lesson=[text(QUESTION), picture])
    with run_in_lab(browser, tmp_path / "book" / "lesson.ipynb") as lab:
        shown = lab.locator(".jp-RenderedMarkdown")
        expect(shown.get_by_text("Two half steps")).to_be_hidden()
        shown.get_by_text("About twice as many").click()
        expect(shown.get_by_text("Two half steps")).to_be_visible()
        expect(shown.get_by_text("Each tree now corrects less")).to_be_hidden()


def test_tab_passes_an_editor_by_until_the_reader_types(page):
    cell = cells(page)[0]
    editor, run = cell.locator(".cm-content"), cell.get_by_role("button", name="Run")
    editor.press("Tab")
    expect(run).to_be_focused()
    for key in ("Shift+Tab", "End", "Enter", "Tab", "z", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(run).to_be_focused()
    assert editor.locator(".cm-line").last.text_content() == "    z"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone_it_fits_and_passes_axe(visit, site, scheme):
    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
    page = visit(f"{site.as_uri()}/", "book/lesson.html", color_scheme=scheme, **phone)
    assert run_cell(cells(page)[2], SOLVED) == "Correct."
    page.get_by_text("About half as many").tap()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    found = Axe().run(page, ".bb-run, .choice, .bb-marking", {"preload": False})
    assert found.violations_count == 0, found.generate_report()


def test_without_the_runtime_or_scripts_an_exercise_says_where_to_run_it(visit, site):
    for folder, scripts in ((site.with_name("plain"), True), (site, False)):
        page = visit(f"{folder.as_uri()}/", "book/lesson.html", java_script_enabled=scripts)
        assert page.locator(".bb-run").count() == 0 and "Not tried" not in page.content()
        page.get_by_role("link", name="run the chapter in JupyterLab").click()
        expect(page.locator(".bd-article h1")).to_contain_text("Run it yourself")


@pytest.mark.parametrize("from_file", [True, False])
def test_downloads_save(visit, site, served, from_file):
    page = visit(f"{site.as_uri()}/" if from_file else served, "book/lesson.html")

    def saved(link, name):
        page.locator(".dropdown-download-buttons > button").click()
        with page.expect_download() as download:
            page.locator(link).click()
        assert download.value.suggested_filename == name
        return download.value.path()

    notebook = saved(".btn-download-source-button", "lesson.ipynb")
    assert notebook.read_bytes() == (site.parents[1] / "book" / "lesson.ipynb").read_bytes()
    page.goto(page.url.replace("lesson", "run-it-yourself"))
    for link in (".btn-download-course-button", ".bd-article a[download]"):
        with ZipFile(saved(link, "boostbook-course.zip")) as course:
            files = {name.split("/", 1)[1]: course.read(name) for name in course.namelist()}
        assert files == course_files()


def test_the_licences_come_with_the_runtime(site):
    notices = (site / "_static/runtime/licences.txt").read_text(encoding="utf-8")
    for words in ("Mozilla Public License", "NumPy Developers", "@codemirror/view"):
        assert words in notices
