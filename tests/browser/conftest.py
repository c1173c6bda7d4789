"""The built site, and Chromium to read it with."""

import os
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from boostbook.classroom.runtime import runtime_folder
from boostbook.pdf.printing import find_chromium
from chapters import ROOT


@pytest.fixture(scope="session")
def site(tmp_path_factory, testrun_uid):
    """The site's folder, brought up to date once for all workers. Any warning fails the build."""
    built = tmp_path_factory.getbasetemp().parent / f"site-{testrun_uid}"
    command = [Path(sys.executable).with_name("jupyter-book"), "build", ROOT, "-W", "-n"]
    with FileLock(f"{built}.lock"):
        if not built.exists():
            done = subprocess.run(command, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            built.touch()
    return ROOT / "_build" / "html"


@pytest.fixture(scope="module")
def served(site):
    """The site's address under a sub-path, as on GitHub Pages."""
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)
    )
    Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
    server.shutdown()


def give_up(reason):
    (pytest.fail if os.environ.get("BOOSTBOOK_REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def runtime():
    if not runtime_folder(ROOT).exists():
        give_up("No Python for the page. Install npm, and run `python -m boostbook.classroom`.")
    return runtime_folder(ROOT)


@pytest.fixture(scope="session")
def firefox():
    return shutil.which("firefox-esr") or give_up("No Firefox. Run `apt install firefox-esr`.")


@pytest.fixture(scope="module")
def browser():
    quickest = not os.environ.get("BOOSTBOOK_CHROMIUM") and shutil.which("chromium-headless-shell")
    if not (path := quickest or find_chromium()):
        give_up("No Chromium. Run `apt install chromium`, or set BOOSTBOOK_CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a page. Afterwards, any error or request beyond `home` fails the test."""
    pages, faults = [], []

    def open_page(home, path, **options):
        def stay_home(route):
            if route.request.url.startswith(home):
                return route.continue_()
            faults.append(f"outside request: {route.request.url}")
            route.abort()

        page = browser.new_page(**options)
        pages.append(page)
        page.route("**/*", stay_home)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: m.type == "error" and faults.append(f"{m.text} {m.location}"))
        page.goto(f"{home}{path}")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
