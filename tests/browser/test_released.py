"""Links and saved work from commit 1d9ac66, as `tests/stored/browser-1` holds them.

The links are to every section, and to every explorer with each control moved. The work was saved by
typing a comment into every editor, and opening the first choice of every question.
"""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from chapters import NOTEBOOKS, ROOT

LINKS, WORK = (
    json.loads((ROOT / "tests/stored/browser-1" / name).read_text(encoding="utf-8"))
    for name in ("links.json", "work.json")
)
STATE = """explorer => {
  const {labels} = JSON.parse(explorer.querySelector('script').textContent);
  const fields = [...explorer.querySelectorAll('.bb-controls :is(input, select)')];
  return Object.fromEntries(fields.map((field, i) => [field.name, labels[i][field.value]]));
}"""


def present(name):
    found = [path for path in NOTEBOOKS if path.stem[3:] == name[3:].removesuffix(".html")]
    return f"{found[0].stem}.html" if found else name


@pytest.mark.parametrize("name", LINKS)
def test_old_links_arrive(visit, site, name):
    page = visit(f"{site.as_uri()}/", f"book/{name}")
    page.wait_for_url(f"**/{present(name)}")
    for slow in ("**/tex-chtml.js*", "**/classroom/cells.js*"):  # on which no link depends
        page.route(slow, lambda route: route.fulfill(content_type="text/javascript"))
    html = BeautifulSoup((site / "book" / present(name)).read_bytes(), "html.parser")
    kept = [anchor for anchor in LINKS[name]["sections"] if html.find(id=anchor)]
    for anchor in [kept[-1], *(each for each in LINKS[name]["sections"] if each not in kept)]:
        page.goto("about:blank")
        page.goto(f"{site.as_uri()}/book/{name}#{anchor}", wait_until="commit")
        expect(page.locator(":target"), anchor).to_be_attached()

    for link in LINKS[name]["explorers"]:
        page.goto("about:blank")
        page.goto(f"{site.as_uri()}/book/{name}{link}", wait_until="commit")
        explorer = page.locator(f"#{urlsplit(link).fragment}")
        expect(explorer, link).to_be_attached()
        wanted = {key.partition(".")[2]: value for key, value in parse_qsl(urlsplit(link).query)}
        assert wanted.items() <= explorer.evaluate(STATE).items(), link


@pytest.mark.usefixtures("runtime")
def test_old_work_opens_whole(visit, site):
    page = visit(f"{site.as_uri()}/", "book/references.html")
    page.evaluate("work => { localStorage.clear(); Object.assign(localStorage, work) }", WORK)
    shown, answered = "", 0
    for notebook in (path for path in NOTEBOOKS if path.name[0].isdigit()):
        page.goto(f"{site.as_uri()}/book/{notebook.stem}.html")
        page.locator(".bb-run").last.wait_for(state="attached")
        shown += page.locator(".bd-article").text_content()
        answered += page.locator(".bb-marking button:visible").count()

    typed = re.findall(r"# mine: [\w-]+, cell \d+", json.dumps(WORK))
    assert len(typed) > 80 and [code for code in typed if code not in shown] == []
    choices = {key.split("/", 4)[4] for key in WORK if "/question/" in key}
    assert answered > 0.7 * len(choices)  # the others have been replaced
    assert page.evaluate("work => Object.keys(work).every(k => localStorage[k] === work[k])", WORK)
