"""The whole book on paper."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from boostbook.classroom.downloads import PDF
from boostbook.pdf.binding import bind
from boostbook.pdf.pages import fragment
from chapters import NOTEBOOKS, ROOT
from reading import PAGES, read
from small_book import QUESTION, build, code, python, text, write_book

SOLUTION = "<details><summary>Solution</summary>\n\nSquare the circle.\n\n</details>"
EXPLORER = """from boostbook.explorer import Explorer, Slider
Explorer(lambda ax, k: ax.plot([0, k]) and f"Slope: {k}.", Slider("k", [1, 2], 2), alt="Up")"""


def test_the_bound_book_has_everything_and_its_answers_only_at_the_back(site):
    book = fragment(bind(site))
    _, _, *pages, solutions, program = book.select("article")
    assert sorted(page["id"] for page in pages) == sorted(f"{name}." for name in PAGES)
    assert len(book.select("script[src*='tex-chtml']")) == 1 and not book.select("[src*='?v=']")
    ids = {tag["id"] for tag in book.select("[id]")}
    assert {link["href"] for link in book.select("a[href^='#']")} <= {f"#{each}" for each in ids}

    sources = "".join(path.read_text(encoding="utf-8") for path in NOTEBOOKS)
    front, back = "".join(page.get_text() for page in pages), solutions.get_text()
    assert not re.search(r"Right\.|Hint \d|Run this chapter yourself", front)
    assert back.count("Right.") == sources.count("**Right.**")
    assert len(solutions.select(".bb-solution")) == len(book.select(".bb-pointer"))
    assert "def stop_early" in back and "def stop_early" in program.get_text()
    html = "".join((site / f"book/{name}.html").read_text(encoding="utf-8") for name in PAGES)
    assert len(book.select(".bb-picture")) == html.count('<div class="bb-picture')


def test_the_map_prints_its_words(visit, site):
    page = read(visit, site, "intro")
    page.emulate_media(media="print")
    covers = "all => all.map(link => getComputedStyle(link, '::after').content)"
    assert set(page.locator(".bb-map li a").evaluate_all(covers)) == {"none"}


@pytest.mark.usefixtures("browser")
def test_page_numbers_are_true_and_the_site_links_to_a_fresh_pdf(visit, tmp_path):
    long = [text("Words, and more words.\n\n" * 90), text("## Far down\n\n$$a^2 = b$$")]
    front = [text("See [far down](lesson.ipynb#far-down). <!-- pdf -->")]
    write_book(
        tmp_path, front=front, lesson=[*long, code(EXPLORER), text(QUESTION), text(SOLUTION)]
    )
    assert "no built site" in python("-m", "boostbook.pdf", cwd=tmp_path, succeeds=False)
    assert "without encryption" not in build(tmp_path, "-W")
    site = tmp_path / "_build" / "html"
    page = read(visit, site, "front")
    link = page.get_by_role("link", name="Get the whole book as a PDF.")
    expect(link).to_have_count(0)

    python("-m", "boostbook.pdf", cwd=tmp_path)
    texts = [" ".join(each.extract_text().split()) for each in PdfReader(site / PDF).pages]

    def page_of(words):
        return next(number for number, text in enumerate(texts[2:], start=3) if words in text)

    far = page_of("Far down")
    assert 5 < far <= page_of("Slope: 2.") and f"Far down {far}" in texts[1]
    assert f"p.{far}" in texts[2].replace(" ", "")
    back = page_of("Square the circle.")
    assert back == page_of("Two half steps") == len(texts)
    assert f"is on page {back}." in texts[page_of("You halve") - 1]
    assert all(text.startswith(str(number)) for number, text in enumerate(texts[1:], start=2))
    assert "a^2" not in "".join(texts)

    build(tmp_path, "-W")
    page.reload()
    assert link.evaluate("link => link.href") == (site / PDF).as_uri()
    expect(page.locator(".dropdown-download-buttons")).to_contain_text("Book (PDF)")
    shutil.copy(ROOT / "book" / "references.md", tmp_path / "book" / "run-it-yourself.md")
    build(tmp_path)
    page.reload()
    expect(link).to_have_count(0)
