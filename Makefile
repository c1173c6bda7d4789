# Every target sets up .venv first. To choose the interpreter: make book PYTHON=python3.12
PYTHON ?= python3
LOWEST_PYTHON ?= python3.11
LOWEST_TESTS := $(addprefix tests/, test_estimators.py test_columns.py test_changed_types.py \
  test_unseen_levels.py test_neighbours.py test_threads.py forest/test_masks.py forest/test_saving.py)
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book pdf lab test lowest lint bench accuracy california sliders latency clean

# Without the runtime the site still builds, and sends readers to JupyterLab to run code.
book: .venv/ready
	-$(BIN)/python -m boostbook.classroom
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going

pdf: book
	$(BIN)/python -m boostbook.pdf

lab: .venv/ready
	$(BIN)/jupyter lab book/intro.ipynb

# The tests of a chapter's claims read its studies from the build.
test: book
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

# The estimators, at the lowest versions of Python and the packages that pyproject.toml allows.
lowest: .venv/lowest/ready
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 .venv/lowest/bin/pytest $(LOWEST_TESTS)

lint: .venv/ready node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

bench: .venv/bench-ready
	$(BIN)/python benchmarks/speed.py $(ARGS)
	$(BIN)/python benchmarks/report.py

accuracy: .venv/bench-ready
	$(BIN)/python benchmarks/accuracy.py $(ARGS)
	$(BIN)/python benchmarks/report.py

california: .venv/ready
	$(BIN)/python benchmarks/california.py

sliders: book
	PYTHONPATH=tests $(BIN)/python benchmarks/sliders.py 2>_build/jupyterlab.log
	$(BIN)/python benchmarks/report.py

latency: book
	PYTHONPATH=tests $(BIN)/python benchmarks/latency.py
	$(BIN)/python benchmarks/report.py

clean:
	rm -rf _build

.venv/ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 14) or sys.exit("This needs Python 3.11 to 3.14. Name one: make PYTHON=python3.14")'
	@$(PYTHON) -c 'import platform, sys; (sys.platform, platform.machine()) != ("darwin", "x86_64") or sys.exit("The pinned numba has no build for Intel Macs. On Apple silicon, use a native Python.")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/lowest/ready: requirements.txt pyproject.toml tests/lowest.py
	$(LOWEST_PYTHON) -m venv --clear .venv/lowest
	$(LOWEST_PYTHON) tests/lowest.py > .venv/lowest/requirements.txt
	.venv/lowest/bin/pip install --quiet --disable-pip-version-check -r .venv/lowest/requirements.txt -e .
	touch $@

node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@

.venv/bench-ready: .venv/ready benchmarks/requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -r benchmarks/requirements.txt
	touch $@
