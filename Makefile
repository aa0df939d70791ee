PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
READY = $(VENV)/.installed
# The tests run side by side, so idle threads must sleep and not spin.
export PATH := $(abspath $(BIN)):$(PATH)
QUIET_THREADS = OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1
NOTEBOOKS = --nbval --nbval-current-env --nbval-cell-timeout 400 -n auto --maxprocesses 4 --dist loadscope

.PHONY: lab test lint labs exercises book bench

lab: $(READY)  ## Open your own copy of the course
	$(BIN)/topiclab open

test: $(READY)  ## Run the tests and every notebook
	$(BIN)/python tools/compile_kernels.py
	$(QUIET_THREADS) $(BIN)/pytest -q $(NOTEBOOKS) tests lectures solutions exercises --ignore lectures/papers

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

labs: $(READY)  ## Run the paper labs, which download their corpora
	$(BIN)/python tools/compile_kernels.py
	$(QUIET_THREADS) $(BIN)/pytest -q $(NOTEBOOKS) lectures/papers

exercises: $(READY)  ## Generate exercises/ from solutions/
	$(BIN)/python tools/make_exercises.py

book: $(READY)  ## Build the web book in build/book
	$(BIN)/pip install -q -e '.[book]'
	$(BIN)/python tools/build_book.py

bench: $(READY)  ## Race the peers. This takes hours: see docs/benchmarks.md
	$(BIN)/pip install -q -e '.[bench]'
	$(BIN)/python -m benchmarks.run $(ARGS)
	$(BIN)/python -m benchmarks.report

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -r requirements.txt
	touch $@
