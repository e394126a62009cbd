PYTHON ?= python3
VENV ?= .venv
BIN := "$(abspath $(VENV))"/bin
PYTEST := pytest -n auto --dist worksteal
SOURCE := engine events replays cli
INSTALLED := pyproject.toml setup.py $(wildcard engine/solver/kernel/*.py)

.PHONY: demo test test-lowest lint bench clean

demo: $(VENV)/.run
	@$(BIN)/cardlog demo

test: $(VENV)/.test
	$(BIN)/$(PYTEST)

# The same, with each library at the lowest version that pyproject.toml allows.
test-lowest: $(VENV)/pyvenv.cfg
	$(PYTHON) -m venv $(VENV)/lowest
	sed -n '/^dependencies/,/^dev = /p' pyproject.toml | grep -o '"[^"]*>=[^"]*"' | \
		sed 's/"//g; s/\[.*\]//; s/>=/==/' >$(VENV)/lowest/pins.txt
	$(VENV)/lowest/bin/python -m pip install --quiet --disable-pip-version-check \
		--constraint $(VENV)/lowest/pins.txt --editable '.[test]'
	$(VENV)/lowest/bin/$(PYTEST)

# mypy needs the checkout to be called cardlog, so it is reached through a link.
lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	link=$$(mktemp -d) && trap 'rm -r "$$link"' EXIT && ln -s "$(CURDIR)" "$$link/cardlog" && \
		cd "$$link" && $(BIN)/mypy --strict --config-file cardlog/pyproject.toml \
		$(addprefix cardlog/,$(SOURCE))
	$(BIN)/lint-imports

# Every benchmark, or as in `make bench ONLY="peers growth"` just some.
bench: $(VENV)/.dev
	$(BIN)/python benchmarks/all.py $(ONLY)

clean:
	rm -rf $(VENV) build dist *.egg-info

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cardlog needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: $(INSTALLED) | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: $(INSTALLED) | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ $(VENV)/.run $(VENV)/.test
