PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint peers benchmarks validator

demo: $(VENV)/.installed
	$(BIN)/texturist report src/texturist/samples/gravel.png -o build/report.html

test: $(VENV)/.installed
	$(BIN)/python -m pytest

lint: $(VENV)/.lint
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports

# For the reference tests, which skip without them.
peers: $(VENV)/.peers

# Khronos's glTF validator, for one test. It needs Node.js.
validator: $(VENV)/.installed
	npm install --silent --no-save --prefix $(VENV) gltf-validator

# Installs what the scripts in benchmarks/ need.
benchmarks: peers $(VENV)/.benchmarks

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@

$(VENV)/.lint $(VENV)/.peers $(VENV)/.benchmarks: $(VENV)/.%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
