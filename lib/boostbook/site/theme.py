"""The book's look and the page's behaviour: what is laid over Jupyter Book's theme."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

HERE = Path(__file__).parent
LOGO = str(HERE / "static" / "logo.svg")
STYLE_SHEETS = ["type", "frame", "book", "front-page", "picture", "explorer", "presenter", "print"]
EXPLORER_SCRIPTS = ["explorer", "play", "links", "focus", "drag"]
PAGE_SCRIPTS = ["contents", "formulas", "scrolling", "slides", "presenter", "print"]


def configure(app: Sphinx, config: Config) -> None:
    config.templates_path = [*config.templates_path, str(HERE / "templates")]
    config.html_logo = config.html_favicon = LOGO
    config.html_theme_options |= {
        "logo": {"text": config.html_title},
        "home_page_in_toc": False,  # the logo leads there
        "back_to_top_button": False,  # on a phone it lies over the text
        "use_fullscreen_button": False,  # presenter.js brings its own
    }
    # Otherwise each formula is a stop for the Tab key.
    config.mathjax3_config = {"options": {"menuOptions": {"settings": {"inTabOrder": False}}}}


def mark_map(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Give each chapter on the front page's map a place for the reader's progress."""
    entry = r'<li><p>(<a [^>]*href="([\w-]+)\.html".*?)</p>'
    marked = r'<li data-chapter="\2"><p>\1<span class="bb-progress"></span></p>'
    if found := re.search(r'<div class="bb-map">.*?</div>', context.get("body", ""), re.S):
        context["body"] = context["body"].replace(
            found[0], re.sub(entry, marked, found[0], flags=re.S)
        )


def setup(app: Sphinx) -> dict[str, bool]:
    for name in STYLE_SHEETS:
        app.add_css_file(f"{name}.css", priority=900)
    for name in EXPLORER_SCRIPTS + PAGE_SCRIPTS:
        app.add_js_file(f"{name}.js")
    app.connect("config-inited", configure, priority=400)  # before Sphinx checks the logo
    app.connect("html-page-context", mark_map)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
