# Set-up only: `snakemake --cores N` is what runs the workflow.
PYTHON ?= python3
BIN = .venv/bin

.PHONY: all test test-browser lint bench

all: .venv/with-test
	$(BIN)/snakemake --cores all

test: .venv/with-test
	$(BIN)/pytest --numprocesses auto --dist loadfile

# Needs Chromium and npm.
test-browser: .venv/with-test .venv/with-browser
	$(BIN)/pytest -m browser

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/lint-imports --no-cache

bench: .venv/with-bench
	$(BIN)/python benchmarks/run.py

# Installs vuma with one of its extras.
.venv/with-%: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	touch $@
