"""The built site as a whole: its links, its search and its downloads."""

import re
from urllib.parse import unquote, urldefrag, urljoin

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from chapters import NOTEBOOKS, ROOT
from reading import PHONE, read

each_notebook = pytest.mark.parametrize("name", [path.stem for path in NOTEBOOKS])


def test_every_internal_link_leads_somewhere_under_a_sub_path(site):
    home = "https://example.org/sub-path/"
    pages = {
        f"{home}book/{path.name}": BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in site.glob("book/*.html")
    }
    links = {urljoin(url, a["href"]) for url, page in pages.items() for a in page.select("a[href]")}
    anchors = {(url, tag["id"]) for url, page in pages.items() for tag in page.select("[id]")}
    for link, anchor in (urldefrag(link) for link in links if "//example.org" in link):
        assert link.startswith(home) and (site / unquote(link.removeprefix(home))).exists(), link
        assert not anchor or (link, unquote(anchor)) in anchors


def test_search_puts_the_section_first_and_quotes_clean_prose(visit, site):
    page = visit(f"{site.as_uri()}/", "search.html?q=learning+rate")
    first = page.locator("#search-results li").first
    expect(first.locator("a")).to_contain_text("Learning rate")
    assert "01-baseline.html#" in first.locator("a").get_attribute("href")
    expect(first.locator("mark").first).to_have_text("learning", ignore_case=True)
    excerpts = " ".join(page.locator("#search-results p").all_inner_texts())
    assert not re.search(r"\\|[_^]\{|0\.0 ?0\.2 ?0\.4|Show the code", excerpts)

    field = page.locator(".bb-search input")
    for query, target in (
        ("n_iter_no_change", "api.html#"),
        ("Stumps?", "#"),
        ("xgboost vs lightgbm", "11-big-three"),
    ):
        field.fill(query)
        assert page.locator(f"#search-results a[href*='{target}']").count()
    field.fill("<img src=x> (zzz")
    expect(page.get_by_role("status")).to_contain_text("none")

    for query, target in {
        "classification": "06-yes-or-no",
        "hyperparameter": "00-a-tree",
        "hyper-parameters": "00-a-tree",
        "shrinkage": "01-baseline",
        "regularisation": "01-baseline",
        "optimiser's curse": "04-bagging",
        "SHAP": "#shapley-values-by-hand",
        "shap": "#shapley-values-by-hand",
        "shapes": "#three-shapes-of-tree",
        "cross-entropy": "06-yes-or-no",
        "eta": "01-baseline",
        "class imbalance": "06-yes-or-no",
        "how many trees": "01-baseline",
        "time series": "12-forecasting",
    }.items():
        field.fill(query)
        assert target in first.locator("a").get_attribute("href"), query
    field.fill("neighbors")
    expect(first.locator("mark").first).to_contain_text("neighbour", ignore_case=True)
    expect(page.locator(".bb-elsewhere")).to_be_hidden()
    field.fill("conformal interval zzz")
    assert "conformal" in first.inner_text().lower()
    field.fill("hesian")
    page.locator(".bb-elsewhere a").first.click()
    expect(page.locator(":target > h3")).to_contain_text("Hessian")


def test_search_and_the_phones_menu_work_under_a_sub_path(visit, served):
    page = visit(served, "book/references.html", **PHONE)
    page.locator(".search-button__button:visible").click()
    page.keyboard.type("conformal\n")
    page.locator("#search-results a[href*='16-spread']").first.click()
    page.locator(".primary-toggle:visible").click()
    page.locator(".bd-sidenav a:visible", has_text="Glossary").click()
    expect(page.locator(".bd-article h1")).to_contain_text("Glossary")


def test_the_contents_lead_to_a_section_and_get_out_of_the_way(visit, site):
    page = read(visit, site, "04-bagging", **PHONE)
    page.locator(".secondary-toggle").tap()
    page.locator("dialog[open]").get_by_role("link", name="Summary").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#summary > h2")).to_be_in_viewport()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.locator(".bb-sections").get_by_role("link", name="Quiz").click()
    expect(page.locator("#quiz > h2")).to_be_in_viewport()


def test_a_glossary_link_lands_on_its_section(visit, site):
    page = read(visit, site, "glossary")
    page.locator("#learning-rate-shrinkage p a").first.click()
    expect(page.locator("section:target > h2")).to_contain_text("Learning rate")
    expect(page.locator("section:target > h2")).to_be_in_viewport()


def test_the_reference_can_be_pasted_and_keeps_its_anchors(visit, site):
    page = read(visit, site, "api")
    exec(page.locator("#boostingregressor pre").first.inner_text(), {})
    assert page.locator("[id='boostbook.BoostingRegressor']").count() == 1
    assert not re.search(r"“[a-z_]+”|:class:|autoclass", page.locator(".bd-article").inner_text())


def test_a_chapter_prints_as_a_handout_even_from_the_dark_theme(visit, site):
    page = read(visit, site, "01-baseline", color_scheme="dark")
    brightness = """() => [".bb-panels text", ".highlight .n", ".bd-article p"].map(
        css => parseInt(getComputedStyle(document.querySelector(css)).color.slice(4)))"""
    assert min(page.evaluate(brightness)) > 128
    page.evaluate(f"addEventListener('beforeprint', () => window.onPaper = ({brightness})())")
    page.pdf(page_ranges="1")
    assert max(page.evaluate("onPaper")) < 128 < min(page.evaluate(brightness))

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 670, "height": 1000})  # A4, less its margins
    code = page.locator(".bd-article pre")
    assert not code.evaluate_all("all => all.some(pre => pre.scrollWidth > pre.clientWidth)")
    expect(page.locator(".bb-explorer").first).to_have_css("break-inside", "avoid")
    expect(page.locator(".bb-tools:visible, .bb-control input:visible")).to_have_count(0)


@each_notebook
def test_the_download_is_the_notebook(site, name):
    html = (site / "book" / f"{name}.html").read_text(encoding="utf-8")
    link = re.search(r'<a href="([^"]*)"[^>]*btn-download-source-button', html)[1]
    assert nbformat.read(site / "book" / link, 4) == nbformat.read(
        ROOT / "book" / f"{name}.ipynb", 4
    )


def test_sliders_of_trees_play(site):
    html = "".join(path.read_text(encoding="utf-8") for path in site.glob("book/*.html"))
    assert html.count('name="n_estimators"') == html.count("Step through n_estimators") > 0
