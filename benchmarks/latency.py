"""Time Python in the page, from pressing Run to the result: a page's first run, and later ones."""

import nbformat
from playwright.sync_api import sync_playwright

from boostbook.pdf.printing import find_chromium
from chapters import NOTEBOOKS, ROOT, exercises
from editors import type_in
from storage import store

RUN = """button => new Promise(done => {
  const began = performance.now();
  new MutationObserver(() => button.textContent === 'Run' && done(performance.now() - began))
    .observe(button, {childList: true});
  button.click();
})"""


def main() -> None:
    rows = []
    with sync_playwright() as playwright:
        for notebook in NOTEBOOKS:
            if not (found := [*exercises(nbformat.read(notebook, 4).cells)]):
                continue
            with playwright.chromium.launch(executable_path=find_chromium()) as browser:
                page = browser.new_page()
                page.goto((ROOT / "_build/html/book" / f"{notebook.stem}.html").as_uri())
                page.wait_for_timeout(1500)
                for exercise, cell in zip(found, page.locator(".tag_exercise").all(), strict=True):
                    type_in(cell, exercise.answered(exercise.solution))
                buttons = page.locator(".bb-go").all()
                first, *later = (button.evaluate(RUN) for button in [buttons[0], *buttons])
            rows.append({"page": notebook.stem, "first": first, "later": later})
            print(rows[-1], flush=True)
    store("latency", rows)


if __name__ == "__main__":
    main()
