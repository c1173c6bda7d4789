"""The package outside the checkout. Nothing here needs the network."""

import json
import shutil
import subprocess
from importlib.metadata import distributions

import nbformat
import pytest
from packaging.requirements import Requirement

from boostbook.course import course_files
from chapters import NOTEBOOKS, ROOT
from small_book import build, python

PRIVATE = "/home/reader/salaries.csv"


def leave_traces(book):
    """What a reader's clone holds once they have run a chapter on their own table."""
    notebook = nbformat.read(book / "intro.ipynb", 4)
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
    cell.outputs, cell.execution_count = [nbformat.v4.new_output("stream", text=PRIVATE)], 1
    notebook.metadata.widgets = {"state": PRIVATE}
    nbformat.write(notebook, book / "intro.ipynb")
    nbformat.write(notebook, book / "Untitled.ipynb")
    (book / "salaries.csv").write_text(PRIVATE)


def install(route, folder):
    """Install a copy of the project into a folder of its own, and return that folder."""
    project, packages = folder / "project", folder / "packages"
    made = shutil.ignore_patterns(".*", "_build", "_runtime", "node_modules", "__pycache__")
    shutil.copytree(ROOT, project, ignore=made)
    leave_traces(project / "book")
    here = {"packages": "", "cwd": folder}
    if route == "wheel":  # by way of the source archive, as `python -m build` goes
        python("-m", "build", "--no-isolation", project, **here)
        source = next(project.glob("dist/*.whl"))
    else:
        git = ["git", "-C", project, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
            subprocess.run([*git, *step], check=True, capture_output=True)
        source = f"git+{project.as_uri()}"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    python("-m", "pip", "install", *offline, "--target", packages, source, **here)
    shutil.rmtree(project)
    return packages


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    return install("wheel", tmp_path_factory.mktemp("wheel"))


def test_an_install_from_git_is_the_same_as_from_a_wheel(packages, tmp_path):
    def files(folder):
        paths = [*folder.glob("*.dist-info/METADATA"), *folder.glob("boostbook/**/*.*")]
        return {
            p.relative_to(folder): p.read_bytes() for p in paths if "__pycache__" not in p.parts
        }

    assert files(install("git", tmp_path)) == files(packages)


def test_the_bare_install_is_small_and_enough(packages, tmp_path):
    (installed,) = distributions(path=[str(packages)])
    needs = {need.name for need in map(Requirement, installed.requires) if need.marker is None}
    brought_anyway = {"joblib", "llvmlite", "narwhals", "numpy", "scipy"}  # by the others
    assert needs == {"numba", "scikit-learn", "tqdm"} | brought_anyway
    code = """
import sys
class Absent:
    def find_spec(name, *rest):
        if name in ("pandas", "matplotlib", "IPython", "ipywidgets", "catboost", "pyarrow"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent)
import boostbook, boostbook.datasets, boostbook.recipe
X, y = boostbook.datasets.load_california()
print(boostbook.__file__, boostbook.BoostingRegressor().fit(X, y).score(X, y) > 0.8)
"""
    printed = python("-c", code, packages=packages, cwd=tmp_path)
    assert printed.startswith(str(packages)) and printed.splitlines()[0].endswith("True")


def test_the_book_is_written_once_and_builds(packages, tmp_path):
    book, here = tmp_path / "my book", {"packages": packages, "cwd": tmp_path}
    python("-m", "boostbook", book, **here)
    files = {p.relative_to(book).as_posix(): p.read_bytes() for p in book.rglob("*") if p.is_file()}
    assert files == course_files()  # so none of the reader's traces
    assert "requirements.txt" in files and not [*packages.rglob("salaries.csv")]
    for source in NOTEBOOKS:
        assert nbformat.read(book / "book" / source.name, 4) == nbformat.read(source, 4)

    my_toc = "format: jb-book\nroot: book/intro\n"  # one page proves the route
    (book / "_toc.yml").write_text(my_toc)
    assert "already exists" in python("-m", "boostbook", book, **here, succeeds=False)
    assert (book / "_toc.yml").read_text() == my_toc

    build(book, packages=packages)
    assert "bb-explorer" in (book / "_build/html/book/intro.html").read_text(encoding="utf-8")
    for asset in ("explorer.js", "book.css", "mathjax/tex-chtml.js"):
        assert (book / "_build/html/_static" / asset).is_file()


def test_the_course_installs_as_its_requirements_say_and_runs(tmp_path):
    course, packages = tmp_path / "course", tmp_path / "packages"
    python("-m", "boostbook", course, cwd=tmp_path)
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--target", packages]
    assert (course / "requirements.txt").read_text().endswith("\n-e .\n")
    python("-m", "pip", "install", *offline, "-e", ".", packages="", cwd=course)
    code = f"""
import site, sys
before = len(sys.path)
site.addsitedir({str(packages)!r})
sys.path[:0] = sys.path[before:]
from boostbook import __file__, course, datasets
print(__file__, len(datasets.load_california()[1]), len(course.course_files()))
"""
    home = course / "lib" / "boostbook" / "__init__.py"
    assert python("-c", code, packages="", cwd=tmp_path) == f"{home} 20640 {len(course_files())}\n"


def test_without_npm_the_fetch_names_it_and_leaves_nothing(tmp_path):
    (tmp_path / "_config.yml").touch()
    told = python("-m", "boostbook.classroom", cwd=tmp_path, succeeds=False, PATH="")
    assert "npm is not installed" in told and not (tmp_path / "_runtime").exists()


@pytest.mark.parametrize("folder", [".", "lib/boostbook/classroom/pins"])
def test_every_npm_package_is_pinned_by_hash_and_not_by_address(folder):
    _, *locked = json.loads((ROOT / folder / "package-lock.json").read_text())["packages"].values()
    assert locked and all("integrity" in each and "resolved" not in each for each in locked)
