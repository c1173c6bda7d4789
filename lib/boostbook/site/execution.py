"""The Sphinx extension that runs the outdated notebooks, side by side, before they are read."""

import os
import shutil
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event
from typing import Any

import nbformat
import zmq
from joblib import cpu_count
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.logging import getLogger

from boostbook.site.fingerprints import Fingerprints
from boostbook.surroundings import RECORD_VARIABLE

MOST_KERNELS = 4  # each holds its own copy of the libraries and the data


class PageFailed(SphinxError):
    category = "A notebook failed"


class Execution:
    def __init__(self) -> None:
        self.executed: dict[str, str] = {}  # notebooks with their outputs, until Sphinx reads them

    def outdated(self, app: Sphinx, env: Any, *_: set[str]) -> list[str]:
        """Sphinx watches only a page's own file, and saves `env` only if all pages were read."""
        before, fingerprints = getattr(env, "boostbook_fingerprints", {}), Fingerprints()
        now = {page: fingerprints.of(Path(env.doc2path(page))) for page in env.found_docs}
        env.boostbook_fingerprints = now
        return [page for page in now if now[page] != before.get(page)]

    def run_all(self, app: Sphinx, env: Any, pages: list[str]) -> None:
        if app.config.nb_execution_mode != "force":
            return
        paths = {page: Path(env.doc2path(page)) for page in pages}
        notebooks = {page: path for page, path in paths.items() if path.suffix == ".ipynb"}
        n_kernels = min(cpu_count(), MOST_KERNELS, len(notebooks) or 1)
        over, timeout, cores = Event(), app.config.nb_execution_timeout, cpu_count() // n_kernels
        with ThreadPoolExecutor(n_kernels) as pool:
            jobs = {
                pool.submit(execute, path, fresh_record(app, page), cores, timeout, over): page
                for page, path in notebooks.items()
            }
            try:
                for job in as_completed(jobs):
                    self.executed[jobs[job]] = job.result()
            finally:
                over.set()

    def hand_over(self, app: Sphinx, page: str, source: list[str]) -> None:
        source[0] = self.executed.pop(page, source[0])


def fresh_record(app: Sphinx, page: str) -> Path:
    """Where the page keeps its studies: under its fingerprint, so that none is ever read stale."""
    folder = Path(app.doctreedir).parent / "studies" / page
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    return folder / app.env.boostbook_fingerprints[page]  # type: ignore[attr-defined]


def execute(path: Path, record: Path, cores: int, timeout: int, over: Event) -> str:
    """The notebook with its outputs, marked so that MyST-NB does not run it again.

    It keeps to its share of the `cores`, so that no page disturbs another's timings.
    """
    notebook, log = nbformat.read(path, as_version=4), getLogger(__name__)

    def go_on(**_: Any) -> None:
        if over.is_set():
            raise CancelledError

    client = NotebookClient(notebook, timeout=timeout, record_timing=False, on_cell_execute=go_on)
    client.config.KernelManager.transport_encryption = "auto" if zmq.has("curve") else "disabled"
    limits = dict.fromkeys(["LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS"], str(cores))
    go_on()
    log.info(f"Executing notebook {path.name}")
    began = time.monotonic()
    try:
        client.execute(
            cwd=str(path.parent), env=os.environ | limits | {RECORD_VARIABLE: str(record)}
        )
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise PageFailed(f"{path}\n{error}") from None
    log.info(f"Executed {path.name} in {time.monotonic() - began:.0f} seconds")
    notebook.metadata.setdefault("mystnb", {})["execution_mode"] = "off"
    return nbformat.writes(notebook)


def unwritten(app: Sphinx, env: Any) -> list[str]:
    """The pages that an interrupted build, or one for another format, ran after their last HTML."""
    if app.builder.name != "html":
        return []
    pages = []
    for page in env.all_docs:
        read, written = Path(app.doctreedir, f"{page}.doctree"), Path(app.outdir, f"{page}.html")
        if written.exists() and written.stat().st_mtime < read.stat().st_mtime:
            pages.append(page)
    return pages


def setup(app: Sphinx) -> dict[str, Any]:
    execution = Execution()
    app.connect("env-get-outdated", execution.outdated)
    app.connect("env-before-read-docs", execution.run_all)
    app.connect("source-read", execution.hand_over, priority=100)  # before any edit to the source
    app.connect("env-updated", unwritten)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
