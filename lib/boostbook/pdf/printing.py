"""Has Chromium print the bound book, until every page number in it is true."""

import os
import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from pypdf import PdfReader

MOST_PRINTINGS = 8
PATIENCE = 300_000  # milliseconds
IS_SET = "Promise.resolve(window.MathJax?.startup.promise).then(() => document.fonts.ready)"
CHROMIUMS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
    "chromium-headless-shell",
]
FILL_IN = """pages => {
  for (const place of document.querySelectorAll(".bb-page")) {
    place.textContent = pages[place.closest("a").hash.slice(1)];
  }
}"""


def find_chromium() -> str | None:
    found = filter(None, map(shutil.which, CHROMIUMS))
    return os.environ.get("BOOSTBOOK_CHROMIUM") or next(found, None)


def print_book(html: str, chromium: str, paper: str) -> bytes:
    """A browser cannot say on which page a link's target falls, but the PDF that it prints can."""
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        (file := Path(folder, "book.html")).write_text(html, encoding="utf-8")
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(PATIENCE)
        page.emulate_media(media="print")
        page.goto(file.as_uri())
        page.wait_for_function(IS_SET)
        filled_in: dict[str, int] = {}
        for _ in range(MOST_PRINTINGS):
            pdf = page.pdf(format=paper, print_background=True, outline=True, tagged=True)
            if (pages := pages_of_targets(pdf)) == filled_in:
                return pdf
            page.evaluate(FILL_IN, filled_in := pages)
    raise RuntimeError("The page numbers did not settle. Try the other size of paper.")


def pages_of_targets(pdf: bytes) -> dict[str, int]:
    reader = PdfReader(BytesIO(pdf))
    return {
        name.removeprefix("/"): (reader.get_destination_page_number(target) or 0) + 1
        for name, target in reader.named_destinations.items()
    }
