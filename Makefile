PYTHON ?= python3
BIN := .venv/bin
# The development install is a tree of links, so a new or removed file needs a new one.
SOURCES := $(sort $(shell find api app assets components compute -type f -not -path '*/__pycache__/*'))
LINKED := build/linked-$(firstword $(shell echo $(SOURCES) | cksum))

.PHONY: run test test-slow lint lint-js bench install

run: $(LINKED)  ## The dashboard: make run [FILE=table.csv] [ARGS="--port 9000"]
	@$(BIN)/mapcheck $(if $(FILE),"$$FILE") $(ARGS)

test: install
	$(BIN)/pytest -n 2 --dist loadgroup -m "not slow" $(ARGS)

test-slow: install
	$(BIN)/pytest -n 2 --dist loadgroup -m slow $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js:
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings .

bench: install  ## The speed table: make bench [ARGS="tsne umap"]
	$(BIN)/pip install --quiet -c constraints.txt -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.speed $(ARGS)

install: .venv/dev-tools $(LINKED)

.venv/libraries: requirements.txt constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mapcheck needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	@echo "Installing libraries into .venv (once, about a minute)"
	$(BIN)/pip install --quiet -c constraints.txt -r requirements.txt
	@touch $@

.venv/dev-tools: .venv/libraries requirements-dev.txt
	$(BIN)/pip install --quiet -c constraints.txt -r requirements-dev.txt
	@touch $@

$(LINKED): .venv/libraries pyproject.toml setup.py
	@rm -rf build/linked-* *.egg-info
	$(BIN)/pip install --quiet -c constraints.txt --editable ".[all]" --config-settings editable_mode=strict
	@touch $@
