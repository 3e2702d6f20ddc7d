PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The tested versions, so that a library's next release cannot break a club's install.
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt
# The tests start the program hundreds of times, and it must not be compiled anew for each.
PYTEST := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 2 --dist loadfile
JS := tests/web/javascript

.PHONY: install demo test test-quick check constraints bench soak accuracy

install: $(VENV)/.installed

demo: $(VENV)/.installed
	$(BIN)/vision-ref demo $(ARGS)

# Without npm the JavaScript checks are skipped, and say so.
test: check $(if $(shell command -v npm),$(JS)/node_modules/.installed)
	$(PYTEST) $(ARGS)

test-quick: $(VENV)/.installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins what pyproject.toml has gained. ARGS=--upgrade moves every pin to the newest release.
constraints: | $(BIN)/python
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --extra dev pyproject.toml \
		--custom-compile-command 'make constraints' --output-file constraints.txt $(ARGS)

bench: $(VENV)/.installed-train $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.speed $(ARGS)
	$(BIN)/python -m benchmarks.four_tables

soak: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.soak $(ARGS)

accuracy: $(VENV)/.installed
	$(BIN)/python -m benchmarks.first_hits $(ARGS)
	$(BIN)/python -m benchmarks.hidden_shots $(ARGS)
	$(BIN)/python -m benchmarks.segment_shots $(ARGS)
	$(BIN)/python -m benchmarks.fair_shots $(ARGS)

$(JS)/node_modules/.installed: $(JS)/package.json
	cd $(JS) && npm install --no-package-lock --no-audit --no-fund --loglevel=error
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	touch $@
