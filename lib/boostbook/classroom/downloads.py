"""The Sphinx extension that offers the whole course, and lets downloads save from `file://`."""

import json
from base64 import b64encode
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sphinx.application import Sphinx

from boostbook.course import course_files

ARCHIVE = "_course/boostbook-course.zip"
PDF = "_course/boostbook.pdf"
PDF_LINKS = "classroom/pdf-links.js"


def add_links(app: Sphinx, page: str, source: list[str]) -> None:
    """In JupyterLab and in the course's README, where there is no site, it stays a comment."""
    address = "../" * page.count("/") + ARCHIVE
    link = f'<a href="{address}" download>Download the course (.zip)</a>, and unpack it.'
    source[0] = source[0].replace("<!-- download -->", link)
    source[0] = source[0].replace("<!-- pdf -->", "<span class='bb-pdf'></span>")


def add_button(app: Sphinx, page: str, template: str, context: dict, doctree: Any) -> None:
    button = {
        "type": "link",
        "url": context["pathto"](ARCHIVE, resource=True),
        "text": "Course",
        "tooltip": "Download all the chapters and the library",
        "icon": "fas fa-file-zipper",
        "label": "download-course-button",
    }
    for group in context.get("header_buttons", []):
        if group.get("label") == "download-buttons":
            group["buttons"].append(button)


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    archive = Path(app.outdir, ARCHIVE)
    archive.parent.mkdir(exist_ok=True)
    with ZipFile(archive, "w", ZIP_DEFLATED) as course:
        for name, data in course_files().items():
            course.writestr(f"{archive.stem}/{name}", data)
    pages = [path for path in Path(app.outdir, "_sources").rglob("*.*") if path.suffix != ".js"]
    for path in (archive, *pages):  # the twins that downloads.js loads
        key, encoded = json.dumps(f"file {path.name}"), b64encode(path.read_bytes()).decode()
        Path(f"{path}.js").write_text(f'window.boostbook[{key}] = "{encoded}";\n')


def withdraw_stale_pdf(app: Sphinx, error: Exception | None) -> None:
    """The site links to its PDF only until a page is written again."""
    if error is None and app.builder.name == "html":
        site, pdf = Path(app.outdir), Path(app.outdir, PDF)
        written = max((site / f"{page}.html").stat().st_mtime for page in app.env.found_docs)
        link_pdf(site, is_linked=pdf.exists() and pdf.stat().st_mtime >= written)


def link_pdf(site: Path, is_linked: bool) -> None:
    script = (Path(__file__).with_name("static") / PDF_LINKS).read_bytes()
    (site / "_static" / PDF_LINKS).write_bytes(script if is_linked else b"")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_js_file(PDF_LINKS)
    app.connect("source-read", add_links)
    app.connect("html-page-context", add_button, priority=600)  # after the theme's own
    app.connect("build-finished", write_downloads)
    app.connect("build-finished", withdraw_stale_pdf)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
