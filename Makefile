PYTHON ?= python3
BIN := .venv/bin

.PHONY: run setup test lint bench pin

run: setup  ## Rank the paper's 450 configurations and print the winners
	$(BIN)/cyclescout explore ssl-handset --target handset

setup: .venv/installed  ## Install into .venv

test: lint  ## Every check that CI runs
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup  ## Measure the figures that the docs quote
	$(BIN)/python -m benchmarks

pin: $(BIN)/uv  ## Refresh requirements.txt after a change of dependencies
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.txt --editable .
	touch $@
