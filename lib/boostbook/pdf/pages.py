"""The pages of a built site, in the order of its contents and fit to stand in one document."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urldefrag, urljoin
from urllib.request import url2pathname

from bs4 import BeautifulSoup, Tag

from boostbook.site.search import words_of

NOT_FOR_PAPER = "script, noscript, .headerlink, details.hide, .toctree-wrapper"


@dataclass
class Page:
    url: str
    part: str  # the caption above it in the contents
    soup: BeautifulSoup

    @property
    def article(self) -> Tag:
        return self.soup.select("article.bd-article")[0]

    @property
    def title(self) -> str:
        return words_of(self.article.select("h1")[0])

    def anchor(self, name: str = "") -> str:
        """What an id of this page is called in the whole book. Without one, the page's own."""
        return re.sub(r"[^\w.-]", "_", f"{Path(self.url).stem}.{name}", flags=re.ASCII)


def fragment(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def read_page(url: str, part: str = "") -> Page:
    path = Path(url2pathname(url.removeprefix("file:")))
    return Page(url, part, fragment(path.read_text(encoding="utf-8")))


def read_pages(site: Path) -> list[Page]:
    index = read_page((site / "index.html").as_uri())
    refresh = str(index.soup.select("meta[http-equiv]")[0]["content"])
    front = read_page(urljoin(index.url, refresh.partition("url=")[2]))
    pages, part = [front], ""
    for entry in front.soup.select(".bd-docs-nav :is(.caption-text, a.internal)"):
        if entry.name == "a":
            pages.append(read_page(urljoin(front.url, str(entry["href"])), part))
        else:
            part = words_of(entry)
    return pages


def prepare(page: Page, pages: list[Page]) -> None:
    """Drop what works only on a screen, and lead each link to its place in the book."""
    article, by_url = page.article, {each.url: each for each in pages}
    for tag in article.select(NOT_FOR_PAPER):
        tag.extract()
    for tag in article.select("[id]:not(svg *)"):
        tag["data-id"], tag["id"] = tag["id"], page.anchor(str(tag["id"]))
    for image in article.select("img"):
        image["src"] = urljoin(page.url, str(image["src"]))
    for link in article.select("a[href]:not([href^=http])"):
        url, name = urldefrag(urljoin(page.url, str(link["href"])))
        if url not in by_url:  # a download
            link.unwrap()
            continue
        link["href"] = f"#{by_url[url].anchor(name)}"
        if url != page.url and not url.endswith("/references.html"):
            link.append(fragment('<sup class="bb-page">000</sup>'))
