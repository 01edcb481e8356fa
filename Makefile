PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed
NOTEBOOKS := notebooks/lectures/*.ipynb solutions/*/*.ipynb
# nbgrader starts kernels and its own helpers by name.
export PATH := $(BIN):$(PATH)

.PHONY: demo lab test lint notebooks assignments
.PHONY: gradescope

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

lint: $(INSTALLED)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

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
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@
