"""Chromium and a JupyterLab of our own, for the browser tests and the slider benchmark."""

import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_server.serverapp import list_running_servers

TALL = {"width": 1200, "height": 16_000}  # JupyterLab draws only the cells in view


@contextmanager
def lab_on(folder):
    """Serves a folder, and yields a function from a notebook's name to its address."""
    homes = {f"JUPYTER_{n}_DIR": str(Path(folder, n)) for n in ("CONFIG", "RUNTIME", "DATA")}
    token = secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"]
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command = [sys.executable, "-m", "jupyterlab", *options, *offline]
    environment = {**os.environ, **homes, "JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            while not (running := [*list_running_servers(homes["JUPYTER_RUNTIME_DIR"])]):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            yield lambda name: f"{running[0]['url']}lab/tree/{name}?token={token}&reset"
        finally:
            server.terminate()


def run_all(page, address):
    page.set_default_timeout(180_000)
    page.goto(address)
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    page.evaluate("async () => { await jupyterapp.commands.execute('runmenu:run-all') }")


@contextmanager
def run_in_lab(browser, notebook):
    """A page on which JupyterLab has run all the cells of a copy of the notebook."""
    with TemporaryDirectory() as folder:
        shutil.copy(notebook, folder)
        with lab_on(folder) as address, browser.new_page(viewport=TALL) as page:
            run_all(page, address(notebook.name))
            page.locator(".bb-picture").first.wait_for()
            yield page
