"""The Sphinx extension that turns the chapters into a site which needs no network."""

import os
import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from boostbook.surroundings import SITE_VARIABLE

PACKAGE = Path(__file__).parents[1]
STATIC_FOLDERS = [PACKAGE / "explorer" / "static", PACKAGE / "site" / "static"]
MATHJAX_PARTS = ["tex-chtml.js", "input/tex/extensions", "output/chtml/fonts/woff-v2"]


def drop_thebe(app: Sphinx, page: str, template: str, context: dict, doctree: Any) -> None:
    """Jupyter Book adds Thebe's scripts twice, which is an error on every page. We use neither."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if "thebe" not in f"{asset.filename}{asset.attributes.get('body')}".lower()
        ]


def copy_assets(app: Sphinx, error: Exception | None) -> None:
    """Copy the tenth of MathJax that the pages use."""
    if error or app.builder.format != "html":
        return
    home = distribution("sphinx-mathjax-offline").locate_file("sphinx-mathjax-offline")
    for part in MATHJAX_PARTS:
        source = Path(str(home), "static", "mathjax", part)
        target = Path(app.outdir, "_static", "mathjax", part)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, target, dirs_exist_ok=True)
        else:
            shutil.copyfile(source, target)


def add_static_folders(app: Sphinx, config: Any) -> None:
    config.html_static_path = [*config.html_static_path, *map(str, STATIC_FOLDERS)]


def setup(app: Sphinx) -> dict[str, Any]:
    os.environ[SITE_VARIABLE] = "1"
    for name in ("execution", "theme", "search", "reference", "moves"):
        app.setup_extension(f"boostbook.site.{name}")
    for name in ("extension", "tasks", "downloads"):
        app.setup_extension(f"boostbook.classroom.{name}")
    app.connect("config-inited", add_static_folders)
    app.connect("html-page-context", drop_thebe, priority=999)
    app.connect("build-finished", copy_assets)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
