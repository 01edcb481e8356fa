"""Small notebooks for the sandbox's tests. Their test cells use the workspace and nothing else."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from autograder.grade import Limits, Unit
from autograder.notebook.cell import cell_id
from course import data_files

LIMITS = Limits(
    seconds=2, test_seconds=2, memory_mb=200, disk_mb=2, threads=8, cell_output_kb=5, output_mb=1
)
# In a root folder of its own, what is not there cannot be found, and the libraries are read-only.
REFUSALS = ("PermissionError", "FileNotFoundError", "Read-only file system", "cross-device link")
DOUBLE = "def double(x):\n    return 2 * x"
STUB = 'def double(x):\n    """Return twice x."""'
JUDGE = """
from autograder.questions.publish import report
from autograder.questions.result import Note
from autograder.questions.result import Result
from autograder.questions.result import Status
from course.check import workspace
from course.check.answers import Function, Missing, Numbers, Outcome
### BEGIN HIDDEN TESTS
name, notebook = {name!r}, workspace.current()
answer = notebook.fetch(name)
calls = [notebook.call(name, [3]) for _ in range(3)] if answer == Function() else [Outcome(answer)]
last = calls[-1]
if answer == Missing():
    result = Result(name, Status.NOT_ATTEMPTED, 0.0, 2.0, (Note(f"`{{name}}` is empty."),))
elif last.value == Numbers([6.0], [], []):
    result = Result(name, Status.RIGHT, 2.0, 2.0)
else:
    result = Result(name, Status.WRONG, 0.0, 2.0, (Note(last.stopped or last.error),),
                    crashed=bool(last.error))
report(result)
### END HIDDEN TESTS
"""


def bare_unit(home, limits=LIMITS, data=data_files.STAND_IN):
    """A unit with no questions, whose set-up loads the simulated tables."""
    source = notebook(locked("data.air(), data.elephants()"))
    return Unit("unit", source, {f.name: f for f in data.iterdir()}, limits=limits, home=home)


def graded(grader, *cells, untouched=()):
    """Grade these cells against the unit that those with an id make up."""
    handed_in = notebook(*cells)
    ours = [cell for cell in handed_in["cells"] if cell_id(cell)]
    answers = [cell for cell in ours if cell["metadata"]["nbgrader"].get("solution")]

    def version(text):
        return notebook(*(c | {"source": text(c)} if c in answers else c for c in ours))

    def model(cell):
        name = cell_id(cell)
        return DOUBLE.replace("double", name) if f"def {name}" in cell["source"] else f"{name} = 6"

    release = version(lambda cell: cell["source"] if cell_id(cell) in untouched else "# Yours.")
    grader.unit = replace(grader.unit, source=version(model), release=release)
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch) / "unit.ipynb").write_text(json.dumps(handed_in))
        return grader.grade(path)


def code(source, **marks):
    metadata = {"nbgrader": marks} if marks else {}
    cell = {"cell_type": "code", "metadata": metadata, "source": dedent(source).strip()}
    return cell | {"outputs": [], "execution_count": None}


def answer(name, source):
    return code(source, grade_id=name, solution=True)


def locked(source):
    return code(source, grade_id="setup", locked=True)


def judge(name, source=None, points=2):
    """A test cell. By default the answer is right if it is 6, or a function that turns 3 into 6."""
    source = JUDGE.format(name=name) if source is None else source
    return code(source, grade_id=f"{name}_test", grade=True, locked=True, points=points)


def question(name="double", source=DOUBLE):
    return [answer(name, source), judge(name)]


def notebook(*cells):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def scores(report):
    return [result.score for result in report.results.values()]


def text(report, index=0):
    """Return all the text that a cell showed."""
    parts = []
    for output in report.notebook["cells"][index]["outputs"]:
        parts += [output.get("text", ""), output.get("data", {}).get("text/plain", "")]
        parts += output.get("traceback", [])
    return "".join(parts)
