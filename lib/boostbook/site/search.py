"""The search index: the prose of each section, which static/search.js ranks and quotes.

Sphinx's own search finds pages rather than sections, quotes axis labels and LaTeX, and fetches its
excerpts, which fails from file://.
"""

import json
import re
from html import unescape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

# Folded boxes hold answers. The rest is not prose.
LEFT_OUT = "details, .bb-explorer, .bb-picture, .bb-table, .headerlink, script, button"


def plain_formula(tex: str) -> str:
    """A formula of letters and signs as plain text, and an ellipsis for any other."""
    text = re.sub(r"\\[(),;]|(?<=\w)_(?=\w)", "", tex)
    text = re.sub(r"\\([A-Za-z]+)", lambda name: unescape(f"&{name[1]};"), text)
    return "…" if re.search(r"[\\{}&;^]", text) else text


def words_of(*tags: Tag) -> str:
    return " ".join(" ".join(tag.get_text() for tag in tags).split())


def sections_of(html: str, page: str) -> list[dict[str, Any]]:
    """A record for each section of a built page, without the sections inside it."""
    article = BeautifulSoup(html, "html.parser").select("article.bd-article")[0]
    for tag in article.select(LEFT_OUT):
        tag.extract()
    for formula in article.select(".math"):
        formula.string = plain_formula(formula.get_text())
        formula.name = "p" if formula.name == "div" else "span"
    chapter = words_of(*article.select("h1")[:1])
    records = []
    for section in reversed(article.select("section")):  # the inner ones first
        section.extract()
        is_term = page.endswith("/glossary.html")
        links = [link.extract() for link in section.select("a[href*='.html#']") if is_term]
        title = words_of(*section.select("h1, h2, h3, h4, h5")[:1])
        terms = [*title.split(", "), *map(words_of, section.select("em"))] if links else []
        unquoted = words_of(*[tag.extract() for tag in section.select("pre, table")])
        records.append(
            {
                "url": f"{page}#{section['id']}",
                "chapter": chapter,
                "title": title,
                "terms": terms,  # a glossary entry's, with those in italics
                "text": words_of(*section.select("p")).rstrip(", "),
                "unquoted": " ".join(sorted(set(re.findall(r"\w{3,}", unquoted)))),
                "explainedIn": [f"{Path(page).parent}/{link['href']}" for link in links],
            }
        )
    return records[::-1]


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    records = []
    for page in sorted(f"{name}.html" for name in app.env.found_docs):
        records += sections_of(Path(app.outdir, page).read_text(encoding="utf-8"), page)
    script = f"window.bookSections = {json.dumps(records)};"
    Path(app.outdir, "_static", "sections.js").write_text(script, encoding="utf-8")


def replace_sphinx_search(app: Sphinx) -> None:
    if app.builder.name == "html":
        app.builder.search = False  # type: ignore[attr-defined]
        app.config.html_additional_pages["search"] = "search.html"


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("build-finished", write_index)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
