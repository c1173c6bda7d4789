"""Short visits in Firefox: a slider, marks, downloads, and work that moves."""

import json
import shutil

import nbformat
import pytest

from chapters import ROOT, exercises
from firefox import eventually, launch

CHAPTER = ROOT / "book" / "01-baseline.ipynb"
ARROW_RIGHT = "\ue014"


STATUS = "$('.tag_exercise [role=status]')?.textContent"


def run_exercise(tab, code):
    editor = "$('.tag_exercise .cm-content')"
    eventually(lambda: tab.evaluate(f"{editor} !== null"))
    tab.evaluate(f"""{{
      const paste = new ClipboardEvent('paste', {{bubbles: true, cancelable: true}});
      const text = {json.dumps(code)};
      Object.defineProperty(paste, 'clipboardData', {{value: {{getData: () => text}}}});
      {editor}.focus();
      {editor}.dispatchEvent(new KeyboardEvent('keydown', {{key: 'a', ctrlKey: true}}));
      {editor}.dispatchEvent(paste);
      $('.tag_exercise .bb-go').click();
    }}""")
    eventually(lambda: tab.evaluate("$('.tag_exercise .bb-go').textContent") == "Run")
    return tab.evaluate(STATUS)


def bring_in(tab, path):
    status = "$('.bb-transfer [role=status]').textContent"
    tab.evaluate(f"{status} = ''")
    tab.choose_file(".bb-transfer input", path)
    return eventually(lambda: tab.evaluate(status))


@pytest.mark.usefixtures("runtime")
@pytest.mark.parametrize("from_file", [True, False])
def test_firefox(firefox, site, served, tmp_path, from_file):
    with launch(firefox, tmp_path) as tab:
        address = f"{site.as_uri() + '/' if from_file else served}book/{CHAPTER.stem}.html"
        tab.goto(address)

        picture = "$('.bb-explorer:has([type=range]) .bb-panels').innerHTML"
        before = tab.evaluate(picture)
        tab.evaluate("$('.bb-explorer [type=range]').focus()")
        tab.press(ARROW_RIGHT)
        eventually(lambda: tab.evaluate(picture) != before)

        exercise = next(exercises(nbformat.read(CHAPTER, 4).cells))
        assert run_exercise(tab, "print('Correct.')") == "Not solved by this code."
        assert run_exercise(tab, f"{exercise.solution}\nprint('more')") == "Solved."
        run_exercise(tab, "broken = 1")
        tab.goto(address)
        assert eventually(lambda: tab.evaluate(STATUS)) == "Solved earlier."

        tab.evaluate("$('.bb-transfer button').click()")
        work, damaged = tmp_path / "boostbook-work.json", tmp_path / "damaged.json"
        eventually(lambda: work.exists() and work.read_bytes().endswith(b"}"))
        damaged.write_bytes(work.read_bytes()[:-20])
        tab.evaluate("localStorage.clear()")
        tab.goto(address)
        assert "was not imported" in bring_in(tab, damaged)
        assert " 0 of " in tab.evaluate("$('.bb-tally').textContent")
        assert bring_in(tab, work).startswith("Imported.")
        assert eventually(lambda: tab.evaluate(STATUS)) == "Solved earlier."

        tab.evaluate("$('.bb-program a[download]').click()")
        mine = tmp_path / "my_booster.py"
        eventually(lambda: mine.exists() and "# Your loop" in mine.read_text(encoding="utf-8"))

        tab.evaluate("$('.btn-download-source-button').click()")
        saved = tmp_path / CHAPTER.name
        eventually(lambda: saved.exists() and saved.read_bytes() == CHAPTER.read_bytes())

        tab.goto(address.replace(CHAPTER.stem, "intro"))
        if from_file:  # where each page has a storage of its own
            bring_in(tab, work)
        count = f"$('[data-chapter=\"{CHAPTER.stem}\"] .bb-progress').textContent"
        assert eventually(lambda: tab.evaluate(count)).startswith("1 of ")


@pytest.mark.usefixtures("runtime")
def test_work_saved_under_a_files_old_name_is_found(firefox, site, tmp_path):
    """From a folder, each file has a storage of its own."""
    book = tmp_path / "site" / "book"
    shutil.copytree(site, book.parent, ignore=shutil.ignore_patterns("_sources", "_course"))
    old = book / "17-tuning.html"
    redirect = old.read_bytes()
    old.write_text("<p>The page that was here</p>")
    with launch(firefox, tmp_path) as tab:
        tab.goto(old.as_uri())
        work = json.dumps({"code": "# mine"})
        tab.evaluate(f"localStorage.setItem('boostbook/1/cell/17-tuning/delivered', '{work}')")
        old.write_bytes(redirect)
        tab.goto(next(page for page in book.glob("*-tuning.html") if page != old).as_uri())
        eventually(lambda: "# mine" in tab.evaluate("$('.bd-article').textContent"))
