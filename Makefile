PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

LOWEST = .venv-lowest
# One file's tests stay together, because they share servers and other slow fixtures.
# The workers fill the cores, so BLAS's own threads would only spin.
PYTEST = -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile
PLATFORMS = macosx_13_0_arm64 macosx_13_0_x86_64 win_amd64

.PHONY: demo test test-lowest wheels docs lint peers benchmarks validator

demo: $(VENV)/.installed
	$(BIN)/texturist report src/texturist/samples/gravel.png -o build/report.html

test: $(VENV)/.installed
	OPENBLAS_NUM_THREADS=1 $(BIN)/python $(PYTEST)

# The same tests, less those in a browser, with every dependency at its floor. The floors have wheels
# for Python 3.11.
test-lowest: $(LOWEST)/.installed
	OPENBLAS_NUM_THREADS=1 NUMBA_CACHE_DIR=$(abspath $(LOWEST))/numba \
		$(LOWEST)/bin/python $(PYTEST) -m "not browser"

# Builds our wheel, and checks that it installs on Macs and Windows without a compiler.
wheels: $(VENV)/.installed
	rm -rf build/wheel
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir build/wheel .
	for platform in $(PLATFORMS); do for version in 3.11 3.13; do \
		echo "Resolving for $$platform, Python $$version"; \
		$(BIN)/python -m pip install --quiet --dry-run --ignore-installed --only-binary :all: \
			--platform $$platform --python-version $$version --target build/unused \
			build/wheel/*.whl || exit; \
	done; done

docs: $(VENV)/.docs
	rm -rf build/docs build/doctrees docs/api docs/gallery
	$(BIN)/python -m sphinx --quiet --fail-on-warning --doctree-dir build/doctrees docs build/docs
	@echo "Open build/docs/index.html"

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

$(LOWEST)/.installed: pyproject.toml
	$(PYTHON) -m venv $(LOWEST)
	$(PYTHON) .ci/floors.py >$(LOWEST)/floors.txt
	$(LOWEST)/bin/python -m pip install --quiet --no-compile --constraint $(LOWEST)/floors.txt \
		--editable ".[test]"
	touch $@

$(VENV)/.docs $(VENV)/.lint $(VENV)/.peers $(VENV)/.benchmarks: $(VENV)/.%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
