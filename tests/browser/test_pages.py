"""What must hold on every page. Loading one is the main cost, so each test checks many things."""

import gzip
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from reading import PAGES, PHONE, read

each_page = pytest.mark.parametrize("name", PAGES)

OPEN_ALL = "document.querySelectorAll('.bd-article details').forEach(d => d.open = true)"

# Each of these lists what is at fault.
IDLE_CONTROLS = """() => [...document.querySelectorAll(".bb-control [name]")].filter(c => {
    const panels = c.closest(".bb-explorer").querySelector(".bb-panels"), start = c.value;
    const drawingAt = value => {
        c.value = value;
        c.dispatchEvent(new Event("input", {bubbles: true}));
        return panels.innerHTML;
    };
    const drawings = Array.from({length: c.length ?? Number(c.max) + 1}, (_, i) => drawingAt(i));
    drawingAt(start);
    return c.disabled || new Set(drawings).size < 2;
}).map(control => control.name)"""

CUT_OFF_WHEN_FOCUSED = """async () => {
    const faults = [], frame = () => new Promise(requestAnimationFrame);
    for (const explorer of document.querySelectorAll(".bb-explorer")) {
        explorer.querySelector("input, select").focus();
        await frame(), await frame();
        const {top, bottom} = explorer.getBoundingClientRect();
        const header = document.querySelector(".bd-header-article").getBoundingClientRect();
        if (top < header.bottom - 1 || bottom > innerHeight + 1) faults.push(explorer.id);
    }
    return faults;
}"""

SLIDES_THAT_OVERFLOW = """async () => {
    const faults = [], slides = boostbook.findSlides(), one = css => document.querySelector(css);
    if (!slides.length) return faults;
    boostbook.present(slides[0].source);
    for (const {title} of slides) {
        if (one(".bb-slide").scrollHeight > one(".bb-slide").clientHeight + 1) faults.push(title);
        one("[aria-label='Next slide']").click();
    }
    await new Promise(done => setTimeout(document.onfullscreenchange = done, 10_000));
    one(".bb-presenter").close();
    return faults;
}"""

TOO_BIG_OR_SMALL_FOR_A_PHONE = """() => {
    const all = css => [...document.querySelectorAll(css)], box = e => e.getBoundingClientRect();
    const room = innerHeight - box(all(".bd-header-article")[0]).height;
    const height = e => box(e.querySelector(".bb-caption")).bottom - box(e).top;
    const size = t => parseFloat(getComputedStyle(t).fontSize) * t.ownerSVGElement.getScreenCTM().a;
    return [
        ...all(".bb-explorer").filter(e => height(e) > room).map(e => `${e.id}: ${height(e)} tall`),
        ...all(".bb-control input").filter(e => box(e).width < 150).map(e => `slider ${e.name}`),
        ...all(".bb-panels text").filter(t => size(t) < 9.5).map(t => `text ${t.textContent}`),
        ...all("div.math").filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent),
        ...all(".bd-article p").filter(e => !e.closest("table") && box(e).right > innerWidth)
            .map(e => e.textContent),
    ];
}"""

# axe takes long over a page's thousands of code tokens and ticks. One of each look is enough.
DROP_REPEATS = """() => {
    const all = css => document.querySelector(".bd-article").querySelectorAll(css);
    const look = e => e.matches("section") ? "" :
        [e.tagName, e.getAttribute("class"), e.getAttribute("style"), look(e.parentElement)].join();
    const seen = new Set();
    for (const shape of all(".bb-panels :is(path, use, image, defs)")) shape.remove();
    for (const e of all(":is(pre span, .cm-line span, .cm-gutterElement, svg text, mjx-c)")) {
        if (e.children.length) continue;
        if (seen.has(look(e))) e.remove();
        else seen.add(look(e));
    }
}"""


def serious_axe_faults(page):
    page.evaluate(OPEN_ALL)
    page.wait_for_timeout(400)  # the theme waits 300 ms before it gives scrolling boxes a tab stop

    def violations(**options):
        options |= {"preload": False, "resultTypes": ["violations"]}
        return Axe().run(page, ".bd-article", options).response["violations"]

    found = violations(runOnly=["scrollable-region-focusable"])  # which needs the true widths
    page.evaluate(DROP_REPEATS)
    found += violations()
    serious = [rule for rule in found if rule["impact"] in ("serious", "critical")]
    return [(rule["id"], rule["nodes"][0]["html"][:200]) for rule in serious]


@each_page
def test_the_page_on_a_desktop(visit, site, name):
    page = read(visit, site, name)
    article = page.locator(".bd-article")
    assert article.locator(".math").count() == article.locator(".math mjx-container").count()
    assert article.locator("mjx-merror, .stderr, .traceback, details[open]").count() == 0
    assert not re.search(r"<[\w.]+ (object )?at 0x|```|\*\*\w.*\w\*\*\s", article.inner_text())
    for picture in article.locator(".bb-picture > [role=img]").all():
        assert len(picture.get_attribute("aria-label").split()) >= 8

    html = (site / "book" / f"{name}.html").read_bytes()
    assert len(gzip.compress(html)) < 1_000_000
    without_script = [
        p.get_text() for p in BeautifulSoup(html, "html.parser").select(".bb-picture")
    ]
    assert article.locator(".bb-picture").all_text_contents() == without_script

    assert page.evaluate(IDLE_CONTROLS) == []
    assert article.locator(".math[tabindex='0'], .math [tabindex='0']").count() == 0
    page.keyboard.press("Tab")  # from now on the browser treats focus as the keyboard's
    assert page.evaluate(CUT_OFF_WHEN_FOCUSED) == []
    assert page.evaluate(SLIDES_THAT_OVERFLOW) == []
    assert serious_axe_faults(page) == []


@each_page
def test_the_page_on_a_dark_phone(visit, site, name):
    page = read(visit, site, name, **PHONE, color_scheme="dark")
    page.evaluate(OPEN_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate(TOO_BIG_OR_SMALL_FOR_A_PHONE) == []
    assert page.get_by_text("Back to top").count() == 0
    assert serious_axe_faults(page) == []


def test_the_thinned_page_still_shows_a_faint_kind_of_token(visit, site):
    page = read(visit, site, "11-big-three")
    page.add_style_tag(content=".bd-article .highlight .mi { color: #ddd !important }")
    assert [rule for rule, _ in serious_axe_faults(page)] == ["color-contrast"]
