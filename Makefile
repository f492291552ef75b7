PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Installing skips bytecode, which is quicker only if each library is then compiled just once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: report full-report test test-slow test-oldest lint notebooks refresh-notebooks

report: $(VENV)/.has-core
	$(BIN)/theorycheck run --out reports/latest

# The run that is kept in the repository.
full-report: $(VENV)/.has-core
	rm -rf reports/latest
	$(BIN)/theorycheck run --effort full --out reports/latest
	rm -rf reports/certificates
	cp -r reports/latest/certificates reports/latest/report.html reports/latest/report.md reports/latest/results.json reports/
	$(BIN)/python -m benchmarks.paper_proofs reports/certificates

test: $(VENV)/.has-test
	$(BIN)/pytest -q -n auto -m "not slow"

test-slow: $(VENV)/.has-test
	$(BIN)/pytest -q -n auto -m slow

# The tests again, with each dependency of the package at the least version that it allows.
test-oldest:
	$(PYTHON) -m venv $(VENV)-oldest
	sed -n '/^dependencies/,/^]/s/ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml > $(VENV)-oldest/pins
	PIP_CONSTRAINT=$(VENV)-oldest/pins $(MAKE) test VENV=$(VENV)-oldest

lint: $(VENV)/.has-test $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: $(VENV)/.has-notebooks
	$(BIN)/jupyter notebook notebooks

refresh-notebooks: $(VENV)/.has-test
	$(BIN)/python notebooks/refresh.py

$(VENV)/.has-core: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("error: Python 3.11 or later is needed; name one with: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile --editable .
	touch $@

# One stamp for each extra of pyproject.toml.
$(VENV)/.has-%: $(VENV)/.has-core
	$(BIN)/pip install --quiet --no-compile --editable '.[$*]'
	touch $@
