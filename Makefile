# Each target sets up what it needs, in .venv. Only `lint` needs Node.js.
.DEFAULT_GOAL := run
PYTHON ?= python3
BIN := .venv/bin
GOAL ?= configs/goal.toml

.PHONY: studio run dashboard test lint benchmark

studio: .venv/base
	@$(BIN)/autotune studio $(FILE)

run: .venv/base
	@$(BIN)/autotune run $(GOAL)

dashboard: .venv/base
	@$(BIN)/autotune dashboard $(STUDY)

# The tests start Python some hundred times, so it must keep its bytecode.
test: .venv/with-test
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/with-test .venv/with-lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict autotune
	$(BIN)/lint-imports
	npm run --silent lint

node_modules: package-lock.json
	npm ci --silent --no-audit --no-fund
	@touch $@

benchmark: .venv/with-test .venv/with-peers
	$(BIN)/python -m benchmarks $(ARGS)

.venv/base: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"autotune needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/with-%: .venv/base
	$(BIN)/pip install -q --disable-pip-version-check -e '.[$*]'
	@touch $@
