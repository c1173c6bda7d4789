"""Time every step of every control, from the input to the new picture: on the site, and in Lab."""

from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from boostbook.pdf.printing import find_chromium
from lab import run_in_lab
from storage import Row, store

ROOT = Path(__file__).parents[1]
NO_WAITING_FOR_THE_SCREEN = ["--disable-frame-rate-limit", "--disable-gpu-vsync"]

# Walks a control down to its first value, up to its last and back to where it started.
WALK = """async control => {
  const root = control.closest('.bb-explorer, .bb-live');
  const inLab = root.matches('.bb-live'), knob = control.noUiSlider;
  const painted = () => new Promise(done => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = done;
    channel.port2.postMessage(0);
  }));
  const changed = () => new Promise(done => {
    new MutationObserver(() => done(true))
      .observe(root.lastChild, {childList: true, subtree: true});
    setTimeout(done, 2000);  // two states may share a picture
  });
  const field = control.length ? 'selectedIndex' : 'value';
  const start = Number(knob ? knob.get() : control[field]);
  const last = knob ? knob.options.range.max : Number(control.max ?? control.length - 1);
  root.scrollIntoView();
  await new Promise(done => setTimeout(done, 100));
  const times = [];
  let at = start;
  for (const goal of [0, last, start]) while (at !== goal) {
    const step = Math.sign(goal - at), arrived = inLab && changed(), began = performance.now();
    at += step;
    if (knob) {
      const key = new KeyboardEvent('keydown', {key: step > 0 ? 'ArrowRight' : 'ArrowLeft'});
      control.querySelector('[role=slider]').dispatchEvent(key);
    } else {
      control[field] = at;
      control.dispatchEvent(new Event(inLab ? 'change' : 'input', {bubbles: true}));
    }
    if (inLab && !await arrived) continue;
    await painted();
    times.push(performance.now() - began);
  }
  return times;
}"""


def walk(page: Any, controls: str) -> Row:
    times = np.concatenate([control.evaluate(WALK) for control in page.locator(controls).all()])
    return {"moves": len(times), "median": float(np.median(times)), "worst": float(times.max())}


def main() -> None:
    rows = []
    with sync_playwright() as playwright:
        launch = playwright.chromium.launch
        for notebook in sorted(ROOT.glob("book/*.ipynb")):
            with launch(executable_path=find_chromium(), args=NO_WAITING_FOR_THE_SCREEN) as browser:
                page = browser.new_page()
                page.goto((ROOT / "_build/html/book" / f"{notebook.stem}.html").as_uri())
                page.wait_for_timeout(1500)
                on_site = walk(page, ".bb-explorer :is(input, select)")
            with (
                launch(executable_path=find_chromium()) as browser,
                run_in_lab(browser, notebook) as page,
            ):
                page.set_viewport_size({"width": 1280, "height": 900})
                in_lab = walk(page, ".bb-live :is(.noUi-target, select)")
            rows.append({"page": notebook.stem, "site": on_site, "lab": in_lab})
            print(rows[-1], flush=True)
    store("sliders", rows)


if __name__ == "__main__":
    main()
