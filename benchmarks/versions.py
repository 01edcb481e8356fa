"""Measure the version rule, by running the same working under two versions of pandas.

    python -m benchmarks.versions OTHER_PYTHON [FILE]

Each piece of working is run here and by the other Python, and labelled by what happened. Then it is
graded here, with no saved outputs, as an answer that is right if it gives the other's value.
"""

import json
import math
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from autograder.grade import Grader, Unit
from autograder.invented.notebooks import filled_in, solutions
from autograder.notebook.cell import cell_id
from autograder.notebook.ipynb import read_course_notebook
from autograder.questions.reasons import Reason
from autograder.questions.result import Result
from autograder.store.folder import SHIPPED
from course.data_files import find_folder

UNIT, ANSWER = "02-reading-estimates", "centered_intercept"
PIECES = SHIPPED / "tests" / "answers" / "versions.txt"
ONLY_THERE, OTHER_VALUE = "Fails here, and runs there", "Runs on both, with different values"
FAILS, WRONG = "Fails on both", "Runs on both, with the same wrong value"
_RUN = """
import contextlib, io, json, sys, warnings
import numpy as np, pandas as pd, statsmodels.formula.api as smf
from course import data
warnings.simplefilter("ignore")
values = []
for cells in json.load(sys.stdin):
    names = {"np": np, "pd": pd, "smf": smf, "air": data.air()}
    names["air_fit"] = smf.ols("daily_aqi ~ avg_wind", names["air"]).fit()
    for cell in cells:
        with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
            exec(cell, names)
            names["value"] = float(names["got"])
    values.append(names.get("value"))
print(json.dumps(values))
"""


@dataclass(frozen=True)
class Tried:
    cells: list[str]
    label: str
    result: Result

    @property
    def outcome(self) -> str:
        if self.result.score is not None:
            return "scored"
        return "held, as the version" if self.result.reason is Reason.OTHER_VERSION else "held"


def pieces(path: Path) -> list[list[str]]:
    text = "\n".join(line for line in path.read_text("utf-8").splitlines() if line[:1] != "#")
    return [piece.split("\n%%\n") for piece in text.split("\n---\n")]


def values(python: str, working: list[list[str]]) -> list[float | None]:
    """Run from the top of the checkout, which is where the other Python finds `course`."""
    command = [python, "-c", _RUN] if python == sys.executable else [python, "-E", "-c", _RUN]
    shown = subprocess.check_output(command, input=json.dumps(working), text=True, cwd=SHIPPED)
    return list(json.loads(shown))


def label(here: float | None, there: float | None) -> str:
    """Return "" for working that runs here alone, since a student there would have mended it."""
    if here is None:
        return FAILS if there is None else ONLY_THERE
    if there is None:
        return ""
    return WRONG if math.isclose(here, there, rel_tol=1e-9) else OTHER_VALUE


def measure(other_python: str, path: Path = PIECES) -> list[Tried]:
    working = pieces(path)
    here, there = values(sys.executable, working), values(other_python, working)
    unit = Unit.read(SHIPPED / "solutions" / UNIT / f"{UNIT}.ipynb", find_folder())
    release = read_course_notebook(SHIPPED / "notebooks" / "assignments" / f"{UNIT}.ipynb")
    solved, tried = filled_in(release, solutions(unit.source)), []
    place = list(map(cell_id, solved["cells"])).index(ANSWER)
    with Grader(unit) as grader, tempfile.TemporaryDirectory() as scratch:
        for cells, ours, theirs in zip(working, here, there, strict=True):
            if not (kind := label(ours, theirs)):
                continue
            scale = theirs if kind in (ONLY_THERE, OTHER_VALUE) else 0.123
            right = "air_fit.params['Intercept'] + 6 * air_fit.params['avg_wind']"
            *helpers, last = cells if "got" in cells[-1] else [*cells, ""]
            notebook = filled_in(solved, {ANSWER: f"{last}\n{ANSWER} = ({right}) * got / {scale}"})
            added = [{"cell_type": "code", "source": each, "metadata": {}} for each in helpers]
            notebook["cells"][place:place] = added
            (file := Path(scratch, f"{UNIT}.ipynb")).write_text(json.dumps(notebook), "utf-8")
            tried.append(Tried(cells, kind, grader.grade(file).results[ANSWER]))
    return tried


def main(other_python: str, path: str | Path = PIECES) -> None:
    tried = measure(other_python, Path(path))
    for each in tried:
        if (each.outcome == "held, as the version") != (each.label in (ONLY_THERE, OTHER_VALUE)):
            said = each.result.cause or " ".join(note.message for note in each.result.notes)
            print(f"{each.label}, but {each.outcome}:", *each.cells, f"  {said}\n", sep="\n")
    for (kind, outcome), count in sorted(Counter((t.label, t.outcome) for t in tried).items()):
        print(f"{count:4}  {kind}: {outcome}")


if __name__ == "__main__":
    main(*sys.argv[1:])
