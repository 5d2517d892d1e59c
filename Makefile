# Each target builds the virtual environment and installs the pinned packages that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Without cached byte code, each process that a test starts compiles the bot again.
PYTEST = PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --quiet --dist worksteal

.PHONY: run demo test test-slow test-all check bench soak texts screenshot

run: $(VENV)/host
	@$(BIN)/python -c "from bot.cli.run import wants_demo; raise SystemExit(wants_demo())" \
		|| $(MAKE) --no-print-directory $(VENV)/demo
	@exec $(BIN)/casualty-war run --or-demo

demo: $(VENV)/demo
	@exec $(BIN)/casualty-war demo

test: $(VENV)/dev
	$(PYTEST) -n 3 -m "not slow"

# Fewer at once, because most of these start processes of their own.
test-slow: $(VENV)/dev
	$(PYTEST) -n 2 -m slow

test-all: test test-slow

check: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/dev
	$(BIN)/python -m benchmarks.speed

soak: $(VENV)/dev
	$(BIN)/python -m benchmarks.soak

texts: $(VENV)/dev
	$(BIN)/python -m scripts.texts $(LOCALE)

screenshot: $(VENV)/dev
	$(BIN)/python -m scripts.screenshot docs/war.gif
	gallery=$$(mktemp -d) && $(BIN)/python -m scripts.gallery $$gallery >/dev/null \
		&& cp $$gallery/plain.png $$gallery/one-war.png $$gallery/choice.png docs && rm -r $$gallery

$(VENV)/host: requirements.txt pyproject.toml
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Python 3.11 or later is needed: try make PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -r requirements.txt -e .
	@touch $@

$(VENV)/demo: requirements/demo.txt $(VENV)/host
	$(INSTALL) -r $<
	@touch $@

$(VENV)/dev: requirements/dev.txt $(VENV)/demo
	$(INSTALL) -r $<
	@touch $@
