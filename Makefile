# Needs only Python 3.11+ and make. Without uv, a copy is installed in .tools.
PYTHON ?= python3
UV := $(if $(shell uv --version 2>/dev/null),uv,.tools/bin/uv)
SYNC := $(UV) sync --frozen --inexact
BIN := .venv/bin
# One more than there are cores, since tests also wait.
WORKERS ?= $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1)

# Otherwise each of the many processes that tests start compiles all that it imports.
unexport PYTHONDONTWRITEBYTECODE
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --maxprocesses 8 --dist worksteal

.PHONY: help run test test-slow bench lint generate install install-dev

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

run: install ## Serve games, with one of bots to watch; ARGS adds flags
	@exec $(BIN)/citadels serve --exhibition $(ARGS)

test: install-dev ## Run the tests, but for the slow ones
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: install-dev ## Run the rest: browsers, examples, old databases, the grids and the operator's drills
	$(PYTEST) -m slow $(ARGS)

bench: install-dev ## Measure the server beside its peers
	$(BIN)/python -m benchmarks $(ARGS)

lint: install-dev ## Check style, types and imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

generate: install-dev ## Write the API's Python code from its .proto files
	sh proto/generate.sh

install: $(filter .tools/%,$(UV)) ## Install the citadels command in .venv/bin
	@$(SYNC) --no-dev --extra nats

install-dev: $(filter .tools/%,$(UV))
	@$(SYNC)

.tools/bin/uv:
	@$(PYTHON) scripts/install_uv.py
