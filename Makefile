# Each target makes the environment it needs. `make run PORT=9000` serves on another port.
PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/pip install --disable-pip-version-check --constraint requirements.lock

.PHONY: run test lint faults benchmark lock

run: .venv/.installed
	exec $(BIN)/diarize-web serve --port $(PORT)

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses=2

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

faults: .venv/.installed-dev
	$(BIN)/python -m benchmarks.faults

# `make benchmark SECTIONS="published speed"` runs only those.
benchmark: .venv/.installed-dev .venv/.installed-benchmark
	$(BIN)/python -m benchmarks $(SECTIONS)

# Writes the versions that every other target installs, the same on each Python. `make lock UPGRADE=1` takes the newest.
lock: | $(BIN)/pip
	$(INSTALL) uv
	$(BIN)/uv pip compile pyproject.toml --extra dev --extra benchmark $(if $(UPGRADE),--upgrade) --quiet \
		--universal --python-version 3.11 --fork-strategy fewest --no-annotate \
		--custom-compile-command 'make lock' --output-file requirements.lock

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml requirements.txt requirements.lock | $(BIN)/pip
	$(INSTALL) --editable .
	touch $@

# An extra of pyproject.toml, such as .installed-dev.
.venv/.installed-%: pyproject.toml requirements.txt requirements.lock | $(BIN)/pip
	$(INSTALL) --editable '.[$*]'
	touch .venv/.installed $@
