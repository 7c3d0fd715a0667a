PYTHON ?= python3
BIN := .venv/bin

check: .venv/installed
	$(BIN)/lockproof check

test: .venv/installed-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" sh ci/test.sh

test-all: test
	$(BIN)/lockproof mutate
	$(BIN)/pytest -m slow

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c ci/constraints.txt -e .
	touch $@

.venv/installed-dev: .venv/installed ci/constraints.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -c ci/constraints.txt -e '.[dev]'
	touch $@

.PHONY: check test test-all
