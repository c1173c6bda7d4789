"""One HTML document of a whole site: a title, the contents, the pages, and the solutions."""

import json
from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import urljoin

from boostbook.pdf.pages import Page, fragment, prepare, read_pages
from boostbook.pdf.solutions import PAGE_NUMBER, label_of, take_solutions
from boostbook.site.search import words_of

STYLE = Path(__file__).with_name("paper.css")
LEGEND = """<p>Each figure with controls is shown as it starts, with their values.
To move them, or to run the code, use the website.</p>"""


def bind(site: Path) -> str:
    pages = read_pages(site)
    for page in pages:
        prepare(page, pages)
    title, head = escape(pages[0].title), head_of(pages)
    pages += back_pages(pages)
    for box in (box for page in pages for box in page.article.select("details:not(.choice)")):
        box["open"] = ""
        if label_of(box) == "Run this chapter yourself":
            box.extract()
    running_heads = ""
    for number, page in enumerate(pages):
        page.article.attrs |= {"id": page.anchor(), "style": f"page: p{number}"}
        words = json.dumps(page.title, ensure_ascii=False).replace("<", "\\3c ")
        running_heads += f"@page p{number} {{ @bottom-left {{ content: {words} }} }}"
    return f"""<!doctype html><html lang="en" data-theme="light">
<head><meta charset="utf-8"><title>{title}</title>{head}
<style>{STYLE.read_text(encoding="utf-8")}{running_heads}</style></head>
<body><main class="bd-main"><div class="bd-content"><div class="bd-article-container">
<article class="bd-article bb-cover"><img alt="" src="{(site / "_static/logo.svg").as_uri()}">
<p class="bb-title">{title}</p>{credit_of(pages[0])}{LEGEND}</article>
<article class="bd-article bb-contents"><h1>Contents</h1>{contents_of(pages)}</article>
{"".join(str(page.article) for page in pages)}
</div></div></main></body></html>"""


def head_of(pages: list[Page]) -> str:
    """The site's style sheets, and its scripts that set formulas.

    Pages from different builds give one file different checksums, and MathJax must load only once.
    """
    tags = []
    for page in pages:
        for tag in page.soup.select("head :is(link[rel=stylesheet], script)"):
            for address in {"href", "src"} & set(tag.attrs):
                tag[address] = urljoin(page.url, str(tag[address]).partition("?")[0])
            if tag.name == "link" or any(w in str(tag) for w in ("athJax", "mathjax", "formulas")):
                tags.append(str(tag))
    return "".join(dict.fromkeys(tags))


def credit_of(front: Page) -> str:
    lines = front.soup.select(".component-author, .copyright")
    return "".join(f"<p>{escape(words_of(line))}</p>" for line in lines)


def back_pages(pages: list[Page]) -> list[Page]:
    """The solutions, and the reader's program at its last stage."""
    solutions = "".join(map(take_solutions, pages))
    panels = [panel.extract() for page in pages for panel in page.article.select(".bb-program")]
    program = "".join(str(part) for last in panels[-1:] for part in last.select(".bb-whole > div"))
    backs = {"Solutions": solutions, "The finished program": program}
    return [
        Page(
            url=title.lower().replace(" ", "-"),
            part="At the back",
            soup=fragment(f'<article class="bd-article bb-back"><h1>{title}</h1>{html}</article>'),
        )
        for title, html in backs.items()
        if html
    ]


def contents_of(pages: list[Page]) -> str:
    """Each page, and in one run of text its sections."""
    html = ""
    for part, members in groupby(pages, lambda page: page.part):
        html += f'<p class="bb-part-name">{escape(part)}</p>'
        for page in members:
            sections = " ".join(
                f'<a href="#{section["id"]}">{escape(words_of(section.select("h2")[0]))}'
                f"&nbsp;{PAGE_NUMBER}</a>"
                for section in page.article.select("section:has(> h2)")
            )
            html += f'<div><a href="#{page.anchor()}"><b>{escape(page.title)}</b>{PAGE_NUMBER}</a>'
            html += f"<p>{sections}</p></div>"
    return html
