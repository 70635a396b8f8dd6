# Each target sets up what it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
GOAL ?= configs/goal.toml

.PHONY: run dashboard test lint benchmark

run: .venv/base
	@$(BIN)/autotune run $(GOAL)

dashboard: .venv/base
	@$(BIN)/autotune dashboard $(STUDY)

test: .venv/with-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(ARGS)

lint: .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict autotune
	$(BIN)/lint-imports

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
