#!/bin/sh
# What `make test` runs, with the project's Python environment on PATH.
set -eux

ruff check .
ruff format --check .
mypy
lint-imports
find c_ref harness proofs tests -name '*.[ch]' -exec clang-format --dry-run --Werror {} +

lockproof doctor --fetch
lockproof check
lockproof mutate --once
pytest --numprocesses 2 --dist worksteal -m "not slow"
