"""Books of a few made-up cells, to test the build and the pages without running the chapters."""

import os
import re
import shutil
import subprocess
import sys

from nbformat import v4, write

from chapters import ROOT

text = v4.new_markdown_cell
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
GUIDE = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
QUESTION = re.search(r"```markdown\n(.*?)```", GUIDE, re.S)[1]


def code(source, *tags):
    return v4.new_code_cell(source, metadata={"tags": [*tags]})


def write_book(folder, **pages):
    """Write a notebook for each list of cells. The first is the front page."""
    (folder / "book").mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "_config.yml", folder)
    shutil.copy(ROOT / "book" / "run-it-yourself.md", folder / "book")
    for name, cells in pages.items():
        notebook = v4.new_notebook(cells=[text(f"# {name}"), *cells])
        notebook.metadata.kernelspec = KERNEL
        write(notebook, folder / "book" / f"{name}.ipynb")
    root, *others = [*pages, "run-it-yourself"]
    chapters = "".join(f"- file: book/{name}\n" for name in others)
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: book/{root}\nchapters:\n{chapters}")


def python(*arguments, cwd, packages=ROOT / "lib", succeeds=True, **environment):
    """Run Python with boostbook taken from `packages`, and return all that it prints."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(packages), **environment},
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def build(folder, *flags, **options):
    command = "from jupyter_book.cli.main import main; main()"
    return python("-c", command, "build", ".", *flags, cwd=folder, **options)
