"""The Sphinx extension that lists each page's exercises and questions, for the reader's counts."""

import json
import re
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from boostbook.classroom.cells import described

QUESTION = re.compile(r'(?:<details class="choice">.*?</details>\s*)+', re.S)
OPENING = '<script type="application/json" id="bb-tasks">'


def questions_in(html: str) -> list[dict[str, str]]:
    """A question is named by its choices, so that its answer outlasts a change to their order."""
    found: dict[str, dict[str, str]] = {}
    for question in QUESTION.findall(html):
        summaries = BeautifulSoup(question, "html.parser").select("summary")
        name = "|".join(sorted(summary.get_text() for summary in summaries))
        while name in found:
            name += "+"
        found[name] = {"kind": "question", "name": name}
        for summary in summaries:
            if summary.find_next_siblings()[0].get_text().startswith("Right."):
                found[name]["right"] = summary.get_text()
    return [*found.values()]


def list_tasks(app: Sphinx, page: str, template: str, context: dict, doctree: Any) -> None:
    tasks = questions_in(context.get("body", ""))
    if app.config.boostbook_runtime and context.get("page_source_suffix") == ".ipynb":
        cells = described(nbformat.read(app.env.doc2path(page), as_version=4).cells)
        tasks += [{"kind": "cell", "name": cell["name"]} for cell in cells if cell["check"]]
    if tasks:
        text = json.dumps(tasks).replace("<", "\\u003c")
        context["body"] += f"{OPENING}{text}</script>"


def gather_tasks(app: Sphinx, error: Exception | None) -> None:
    """Write all the pages' lists into one script, for the map."""
    if error or app.builder.name != "html":
        return
    tasks = {}
    for page in sorted(app.env.found_docs):
        html = Path(app.outdir, f"{page}.html").read_text(encoding="utf-8")
        if found := re.search(f"{OPENING}(.*?)</script>", html):
            tasks[Path(page).name] = json.loads(found[1])
    script = f"window.boostbook.tasks = {json.dumps(tasks)};\n"
    Path(app.outdir, "_static", "tasks.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("html-page-context", list_tasks)
    app.connect("build-finished", gather_tasks)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
