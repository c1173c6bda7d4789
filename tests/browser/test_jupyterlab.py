"""Pages in real JupyterLab."""

import re

import nbformat
from playwright.sync_api import expect

from chapters import ROOT
from lab import TALL, lab_on, run_all, run_in_lab
from reading import drag
from small_book import code, write_book

SLOW = 120_000
STUDY = """from boostbook import BoostingRegressor
from boostbook.datasets import make_wave
from boostbook.explorer import Explorer
from boostbook.studies import run_study, synthetic_problem

run_study(synthetic_problem("wave", make_wave, 50, 50), {"one": BoostingRegressor(3)}, n_jobs=1)
BoostingRegressor(3, verbose=True).fit(*make_wave())
Explorer(lambda ax: ax.plot([0, 1], label="rising") and "A caption.", alt="A line")"""


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def test_a_slider_redraws_and_solutions_stay_folded(browser):
    with run_in_lab(browser, ROOT / "book" / "01-baseline.ipynb") as page:
        expect(page.locator(".bb-sentence", has_text="Not tried yet").first).to_be_attached()
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

        explorer = page.locator(".bb-live", has=page.get_by_role("slider")).first
        before = explorer.locator(".bb-panels").inner_html()
        explorer.get_by_role("slider").first.press("ArrowRight")
        expect(explorer.locator(".bb-panels")).not_to_have_js_property(
            "innerHTML", before, timeout=SLOW
        )

        solution = page.locator("details:has(pre)", has_text="Solution").first
        expect(solution.locator("pre")).to_be_hidden()
        solution.locator("summary").click()
        expect(solution.locator("pre")).to_be_visible()


def test_a_handle_drags_and_a_page_reopened_without_its_kernel_shows_a_still(browser):
    with run_in_lab(browser, ROOT / "book" / "intro.ipynb") as page:
        still = page.locator(".bb-still")
        expect(still).to_be_hidden()
        drag(page, page.locator(".bb-live .bb-handle").first, right=450)
        expect(page.locator(".widget-readout").first).to_have_text("4.5")
        expect(page.locator(".bb-caption")).to_contain_text(re.compile(r"\d to 5"), timeout=SLOW)

        for name in ("docmanager:save", "notebook:shutdown-kernel", "application:close-all"):
            command(page, name)
        command(page, "docmanager:open", path="intro.ipynb")
        error = page.get_by_text("Error displaying widget")
        expect(error).to_be_attached(timeout=SLOW)
        expect(error).to_be_hidden()
        expect(still).to_contain_text("Run All Cells")
        expect(still.locator("img").first).to_be_visible()
        expect(still.locator("img").first).to_have_js_property("naturalWidth", 360)


def test_a_students_saved_notebook_reads_well_untrusted(browser, tmp_path):
    write_book(tmp_path, lesson=[code(STUDY)])
    with lab_on(tmp_path) as address, browser.new_page(viewport=TALL) as page:
        run_all(page, address("book/lesson.ipynb"))
        output = page.locator(".jp-Cell-outputArea")
        expect(output.locator(".bb-panels")).to_be_visible(timeout=SLOW)
        expect(output.locator("img:visible")).to_have_count(0)
        command(page, "docmanager:save")
        saved = nbformat.read(tmp_path / "book" / "lesson.ipynb", 4)
        assert "widget-view" not in str(saved) and "stderr" not in str(saved.cells[1].outputs)

        saved.cells[0].source = "# Handed in"  # which breaks its signature
        nbformat.write(saved, tmp_path / "theirs.ipynb")
        command(page, "application:close-all")
        command(page, "docmanager:open", path="theirs.ipynb")
        expect(output.get_by_role("img", name="A line")).to_have_js_property("naturalWidth", 360)
        expect(output.locator("img:visible")).to_have_count(2)  # with the legend's sample
        assert output.inner_text().split("]")[-1].split() == ["rising", "A", "caption."]
