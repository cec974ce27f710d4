PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed
# It formats and lints the JavaScript. `check --write` in place of `ci` corrects the layout.
BIOME := npx --yes @biomejs/biome@2.6.12
RECHECK := $(BIN)/python -m scripts.recheck --course solutions
# The tests start hundreds of Pythons, and each would compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-all test-release recheck lint notebooks

install: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --only-binary :all: --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/statml demo --course solutions

test: $(READY)
	$(BIN)/pytest -n auto -m 'not slow'

test-all: $(READY)
	$(BIN)/pytest -n auto
	$(RECHECK)

# Runs the mutants and the second seed of each problem that changed, and records those that pass.
recheck: $(READY)
	$(RECHECK) --record

test-release: lint
	STATML_NO_SKIPS=1 $(BIN)/pytest -n auto
	$(RECHECK) --record --all

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIOME) ci --error-on-warnings
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python scripts/update_notebooks.py --check

notebooks: $(READY)
	$(BIN)/python scripts/update_notebooks.py
