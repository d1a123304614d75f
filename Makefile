PYTHON ?= python3
BIN := .venv/bin

.PHONY: run stack setup packages test lint bench pin

run: setup  ## Print the paper's winners, then serve the dashboard and the API
	$(BIN)/cyclescout serve --example $(if $(PORT),--port $(PORT))

stack: setup  ## The API, a worker, PostgreSQL and Redis, as in docker-compose.yml but without Docker
	scripts/install-packages postgresql redis-server
	$(BIN)/python -m scripts.stack $(if $(PORT),--port $(PORT)) $(if $(WORKERS),--workers $(WORKERS))

setup: .venv/installed  ## Install into .venv

packages:  ## Debian packages for the tests and benchmarks: installed as root, otherwise named
	scripts/install-packages postgresql redis-server chromium verilator g++ gcc-riscv64-unknown-elf openssl \
		libcrypto++-dev gcc-arm-none-eabi cmake libmbedtls-dev

test:  ## Every check that CI runs
	$(MAKE) --jobs 2 --output-sync lint packages
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup packages  ## Measure the figures that the docs quote, or those of ONLY="commands scaling"
	scripts/install-packages dpkg-dev libnewlib-dev
	$(BIN)/python -m benchmarks $(ONLY)

pin: $(BIN)/uv  ## Refresh requirements.txt after a change of dependencies
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q src
	touch $@
