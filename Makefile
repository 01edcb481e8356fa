PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed
NOTEBOOKS := notebooks/lectures/*.ipynb solutions/*/*.ipynb
OLDEST := .venv/oldest
OLDEST_TESTS := tests/commands/test_right_and_wrong.py tests/test_layout.py \
	tests/notebook/test_restore.py tests/pages/test_markup.py tests/web/test_answers.py
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
# Or `python3` would be that of the .venv which is to be replaced.
OUTSIDE := PATH="$(PATH)"
# nbgrader starts kernels and its own helpers by name.
export PATH := $(BIN):$(PATH)

.PHONY: demo lab test lint notebooks assignments gradescope oldest venv

demo: $(INSTALLED)
	"$(BIN)/regcourse" demo

# Without the real data, `make lab INIT=--stand-in` opens a course on the simulated data.
lab: $(INSTALLED)
	"$(BIN)/regcourse" init my-course $(INIT)
	cd my-course && "$(BIN)/jupyter" lab START.md $(if $(filter 0,$(shell id -u)),--allow-root)

# The stored outputs come from the real data, so on the stand-in nbval only runs the notebooks.
test: $(INSTALLED)
	"$(BIN)/pytest" -n 2 --dist loadfile --nbval-current-env --nbval-sanitize-with tests/nbval.cfg \
		$(if $(wildcard $(REGCOURSE_DATA)/sex-specific-dataset.csv),--nbval,--nbval-lax) \
		tests $(NOTEBOOKS)

# Builds and runs the Gradescope autograder in a scratch root folder. It skips unless run as root.
gradescope: $(INSTALLED)
	"$(BIN)/pytest" tests/gradescope/in_scratch_root.py

# The second mypy finds calls that Windows lacks. Much of the sandbox is for Linux alone.
lint: $(INSTALLED)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy" --platform linux
	"$(BIN)/mypy" --platform win32 --cache-dir .mypy_cache/win32 \
		--exclude autograder/sandbox/ --follow-imports silent
	"$(BIN)/lint-imports" --no-cache

# Grade with each library at its lower bound. What those need stays at constraints.txt if it can.
oldest: $(INSTALLED)
	"$(BIN)/uv" venv --quiet --clear --python "$(BIN)/python" $(OLDEST)
	"$(BIN)/python" -c "import tomllib; \
		print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" \
		| sed 's/>=/==/' > $(OLDEST)/bounds.txt
	cp constraints.txt $(OLDEST)/versions.txt
	"$(BIN)/uv" pip compile --quiet --python $(OLDEST) pyproject.toml --extra dev \
		-c $(OLDEST)/bounds.txt -o $(OLDEST)/versions.txt
	"$(BIN)/uv" pip install --quiet --python $(OLDEST) -r $(OLDEST)/versions.txt -e .
	PATH="$(CURDIR)/$(OLDEST)/bin:$$PATH" $(OLDEST)/bin/pytest $(OLDEST_TESTS)

# Run the kit's Colab copies on Colab's versions. Its Python is 3.13, so take that if it is here.
.PHONY: test-colab
test-colab: $(INSTALLED) .venv/colab/installed
	COLAB_PYTHON=.venv/colab/bin/python "$(BIN)/pytest" -n 2 tests/colab/on_its_versions.py

.venv/colab/installed: tests/colab/requirements.txt $(INSTALLED)
	for python in python3.13 $(wildcard $(HOME)/.pyenv/versions/3.13.*/bin/python) "$(BIN)/python"; \
		do "$$python" -m venv --clear .venv/colab 2>/dev/null && break; done
	.venv/colab/bin/python -m pip install --quiet --no-compile -r $<
	touch $@

# Refresh the stored outputs. This needs the real data.
notebooks: $(INSTALLED)
	"$(BIN)/python" -c "from course import data; data.elephants()"
	REGCOURSE_STILLS=1 "$(BIN)/jupyter" nbconvert --execute --inplace \
		--ExecutePreprocessor.record_timing=False --ExecutePreprocessor.store_widget_state=False \
		--Exporter.preprocessors=nbconvert.preprocessors.CoalesceStreamsPreprocessor $(NOTEBOOKS)
	$(MAKE) assignments

assignments: $(INSTALLED)
	"$(BIN)/python" -m autograder.authoring.refresh_assignments

$(INSTALLED): pyproject.toml constraints.txt
	"$(BIN)/python" -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@

# A .venv that is missing, too old, half made, or whose Python has been removed, is made anew.
ifeq ($(shell "$(BIN)/python" -c 'import pip; $(NEW_ENOUGH)' 2>/dev/null && echo sound),)
$(INSTALLED): venv
endif

venv:
	@$(OUTSIDE); $(PYTHON) -c '$(NEW_ENOUGH)' 2>/dev/null || { \
		found=$$($(PYTHON) --version 2>&1) || found="not installed"; \
		echo "This needs Python 3.11 or later, and $(PYTHON) is $$found."; \
		echo "Install one, and if it has another name, give that: make PYTHON=python3.13"; \
		exit 1; } >&2
	@$(OUTSIDE); $(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "$(PYTHON) cannot make a virtual environment."; \
		echo "On Debian and Ubuntu, run: sudo apt install $(notdir $(PYTHON))-venv"; \
		exit 1; } >&2
	rm -rf .venv
	@$(OUTSIDE); $(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }
