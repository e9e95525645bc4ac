PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-shared lint bench

demo: .venv/product
	$(BIN)/grader demo

test: .venv/tools
	$(BIN)/python -m compileall -q grader
	$(BIN)/pytest -q -n auto --dist loadfile

# Checks against other people's reference files, which are kept in ../shared.
test-shared: .venv/tools
	$(BIN)/pytest -q -m shared

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/tools
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/exporting.py
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/fairness.py
	$(BIN)/python benchmarks/following.py
	$(BIN)/python benchmarks/close_fits.py
	$(BIN)/python benchmarks/printing.py
	$(BIN)/python benchmarks/practice.py
	$(BIN)/python benchmarks/deadline.py
	$(BIN)/python benchmarks/routes.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/peer.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/product
