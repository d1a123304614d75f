PYTHON ?= python3
BIN := .venv/bin
# They need no Debian package and no server, and calibrate little.
FAST_TESTS := tests/common tests/docs/test_pages.py tests/families/test_new_family.py tests/macromodels/test_regression.py \
	tests/explorer/keys tests/explorer/sweeps $(patsubst %,tests/explorer/test_%.py,budget inputs scopes stages workloads) \
	tests/native/targets $(patsubst %,tests/native/meters/test_%.py,core_rules memory_timing riscv_timing thumb_timing)

.PHONY: run stack setup packages lowest check test lint bench pin

run: setup  ## Rank a TLS 1.3 connection on an nRF52840, then serve the dashboard and the API
	$(BIN)/cyclescout serve --example $(if $(PORT),--port $(PORT))

stack: setup  ## The API, a worker, PostgreSQL and Redis, as in docker-compose.yml but without Docker
	scripts/install-packages postgresql redis-server
	$(BIN)/python -m scripts.stack $(if $(PORT),--port $(PORT)) $(if $(WORKERS),--workers $(WORKERS))

setup: .venv/installed  ## Install into .venv

packages:  ## Debian packages for the tests and benchmarks: installed as root, otherwise named
	scripts/install-packages postgresql redis-server chromium-headless-shell verilator g++ gcc-riscv64-unknown-elf \
		openssl libcrypto++-dev gcc-arm-none-eabi libnewlib-arm-none-eabi cmake libmbedtls-dev nginx

lowest: .venv/lowest/installed  ## Install into .venv/lowest the lowest version of each dependency that we allow

check: lint  ## Lint and the fast tests, in two minutes
	$(BIN)/pytest --numprocesses 2 --dist loadfile --quiet $(FAST_TESTS)

test:  ## Every check that CI runs
	$(MAKE) --jobs 2 --output-sync lint packages lowest
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup packages  ## Measure the figures that the docs quote, or those of ONLY="commands scaling"
	scripts/install-packages dpkg-dev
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

.venv/lowest/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(@D)
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --resolution lowest-direct --only-binary :all: \
		--requirement pyproject.toml
	$(BIN)/uv pip install --quiet --python $(@D)/bin/python --no-deps --editable .
	touch $@
