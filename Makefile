BIN := .venv/bin

.PHONY: demo test lint
demo: .venv/installed
	$(BIN)/dcli dedupe examples/customers.csv -o .venv/clustered.csv
	@head -n 6 .venv/clustered.csv
	$(BIN)/dcli eval .venv/clustered.csv --truth examples/customers-truth.csv

test: .venv/installed
	$(BIN)/pytest -q -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml constraints.txt
	python3 -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e ".[test,lint]"
	touch $@
