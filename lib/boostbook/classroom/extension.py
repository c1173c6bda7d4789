"""The Sphinx extension that puts editors, Python and marked questions into the pages."""

import json
import shutil
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from boostbook.classroom.cells import dependence, described, imports, stages_of
from boostbook.classroom.library import sources
from boostbook.classroom.runtime import runtime_folder

HERE = Path(__file__).parent
SCRIPTS = ["store", "migration", "work", "transfer", "progress", "questions", "python", "program"]
SCRIPTS += ["outputs", "cells", "leftovers", "downloads"]
ELSEWHERE = (
    '<p class="bb-sentence">This page cannot run code. To try your answer, '
    '<a href="{root}book/run-it-yourself.html">run the chapter in JupyterLab</a>.</p>'
)


def find_runtime(app: Sphinx, config: Any) -> None:
    config.html_static_path = [*config.html_static_path, str(HERE / "static")]
    folder = runtime_folder(Path(app.srcdir))
    config.boostbook_runtime = folder.name if folder.exists() else ""
    if not folder.exists():
        getLogger(__name__).info(
            "The site will send readers to JupyterLab to run code. To run it in the page, "
            "install npm, run `python -m boostbook.classroom`, and build again."
        )


def say_where_to_run(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Replace each exercise's "Not tried yet". Where an editor appears, it hides this too."""
    note = ELSEWHERE.format(root="../" * page.count("/"))
    for cell in list(doctree.findall(nodes.container)):
        if "tag_exercise" in cell["classes"] and "cell_output" in cell[-1]["classes"]:
            cell[-1].children = [nodes.raw("", note, format="html")]


def number_cells(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for cell in doctree.findall(nodes.container):
        if "cell_index" in cell:
            cell["classes"].append(f"bb-cell-{cell['cell_index']}")


def load_first(app: Sphinx, page: str, template: str, context: dict, doctree: Any) -> None:
    """Make the page wait for a script before the theme first reads `localStorage`.

    From `file://`, a busy Chromium can give a page that reads it at once an empty stand-in, in
    which the reader's saved work is missing.
    """
    address = context["pathto"]("_static/classroom/load.js", resource=True)
    context["metatags"] = f'{context.get("metatags", "")}<script src="{address}"></script>'


@cache
def library_script() -> bytes:
    worker = (HERE / "worker.mjs").read_text(encoding="utf-8")
    parts = json.dumps({"worker": worker, "library": sources()})
    return f"Object.assign(window.boostbook, {parts});\n".encode()


def describe_cells(app: Sphinx, page: str, template: str, context: dict, doctree: Any) -> None:
    if not app.config.boostbook_runtime or context.get("page_source_suffix") != ".ipynb":
        return
    cells = nbformat.read(app.env.doc2path(page), as_version=4).cells
    home, version = (
        context["pathto"]("_static/runtime", resource=True),
        app.config.boostbook_runtime,
    )
    data = {
        "cells": described(cells),
        "imports": imports(cells),
        "dependence": dependence(cells),
        "stages": stages_of(cells),
        "editorScript": f"{home}/editor.js?v={version}",
        "scripts": [
            f"{home}/python.js?v={version}",
            f"{home}/library.js?v={crc32(library_script()):x}",
        ],
    }
    if data["cells"]:
        text = json.dumps(data).replace("<", "\\u003c")
        context["body"] += f'<script type="application/json" id="bb-cells">{text}</script>'


def copy_runtime(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html" and app.config.boostbook_runtime:
        target = Path(app.outdir, "_static", "runtime")
        shutil.copytree(runtime_folder(Path(app.srcdir)), target, dirs_exist_ok=True)
        (target / "library.js").write_bytes(library_script())


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("boostbook_runtime", "", "html")  # a change writes the pages again
    app.add_css_file("classroom/classroom.css", priority=910)
    for name in SCRIPTS:
        app.add_js_file(f"classroom/{name}.js")
    app.connect("config-inited", find_runtime)
    app.connect("doctree-resolved", say_where_to_run)
    app.connect("doctree-resolved", number_cells)
    app.connect("html-page-context", load_first)
    app.connect("html-page-context", describe_cells)
    app.connect("build-finished", copy_runtime)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
