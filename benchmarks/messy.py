"""Play invented students' messy notebooks in a real kernel, and set their grades beside the labels.

    python -m benchmarks.messy tests/answers/messy-1.toml

A set says what each student typed, in which order they ran it, and the scores that it deserves.
tests/answers/README.md has the format.
"""

import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError

from autograder.grade import Grader, Unit
from autograder.questions.result import Result
from autograder.sandbox.confinement import confinement_problem
from course.data_files import find_folder

ROOT = Path(__file__).parents[1]
_FRESH = "%reset -f\nimport matplotlib.pyplot as _p; _p.close('all'); del _p"


class Added(msgspec.Struct, forbid_unknown_fields=True):
    id: str
    after: str
    code: str = ""
    markdown: str = ""


class Messy(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    unit: int
    story: str
    answers: dict[str, str] = {}
    add: list[Added] = []
    run: tuple[str, ...] = ("*",)
    then_edit: dict[str, str] = {}
    then_delete: list[str] = []
    deserves: dict[str, list[float | str]] = {}

    @property
    def source(self) -> Path:
        [path] = ROOT.glob(f"solutions/{self.unit:02}-*/*.ipynb")
        return path


@dataclass(frozen=True)
class Judged:
    student: str
    result: Result
    deserves: Sequence[float | str]
    is_code: bool

    @property
    def is_wrong(self) -> bool:
        """A hold is never wrong, and is counted apart."""
        score, fair = self.result.score, [s for s in self.deserves if not isinstance(s, str)]
        return score is not None and all(abs(score - each) > 0.01 for each in fair)


def read_set(path: Path) -> list[Messy]:
    return msgspec.convert(tomllib.loads(path.read_text("utf-8"))["notebook"], list[Messy])


def judged(students: Sequence[Messy]) -> Iterator[Judged]:
    played = sorted(play(students), key=lambda pair: pair[0].unit)
    for source, group in groupby(played, lambda pair: pair[0].source):
        unit = Unit.read(source, find_folder())
        kinds = {entry.name: entry.kind for entry in unit.entries}
        with (
            Grader(unit, confined=not confinement_problem()) as grader,
            tempfile.TemporaryDirectory() as scratch,
        ):
            for student, saved in group:
                (path := Path(scratch) / source.name).write_bytes(saved)
                for name, result in grader.grade(path).results.items():
                    deserves = student.deserves.get(name, [result.points])
                    yield Judged(student.name, result, deserves, kinds[name] != "sentence")


def play(students: Sequence[Messy]) -> Iterator[tuple[Messy, bytes]]:
    """Yield each student's saved notebook. One kernel plays them all, and is reset in between."""
    client: Any = NotebookClient(_v4.new_notebook(), allow_errors=True, timeout=20)
    client.interrupt_on_timeout, client.record_timing = True, False
    # Some students save files, which must not land in the checkout.
    with tempfile.TemporaryDirectory() as folder, client.setup_kernel(cwd=folder):
        for student in students:
            client.nb = _v4.new_notebook(cells=[_v4.new_code_cell(_FRESH)])
            client.execute_cell(client.nb.cells[0], 0)
            notebook = client.nb = _typed(student)
            ids = [cell.id for cell in notebook.cells]
            for step in student.run:
                first, dots, last = ("", "..", "") if step == "*" else step.partition("..")
                start = ids.index(first) if first else 0
                end = (ids.index(last) if last else len(ids) - 1) if dots else start
                for place in range(start, end + 1):
                    with suppress(CellTimeoutError):
                        client.execute_cell(notebook.cells[place], place)
            for name, text in student.then_edit.items():
                notebook.cells[ids.index(name)].source = text.strip("\n")
            notebook.cells = [c for c in notebook.cells if c.id not in student.then_delete]
            yield student, _nbformat.writes(notebook).encode()


def _typed(student: Messy) -> Any:
    """Return the assignment with the student's answers, and the model answers for the rest."""
    notebook = _nbformat.read(ROOT / "notebooks/assignments" / student.source.name, 4)
    solved = _nbformat.read(student.source, 4)
    typed = {"student_id": f'student_id = "{student.name}"'} | student.answers
    for cell, model in zip(notebook.cells, solved.cells, strict=True):
        marks = cell.metadata.get("nbgrader", {})
        cell.id = marks.get("grade_id", cell.id)
        if cell.id in typed:
            cell.source = typed.pop(cell.id).strip("\n") or cell.source
        elif marks.get("solution") and cell.cell_type == "code":
            lines = model.source.split("\n")
            start = lines.index("### BEGIN SOLUTION") if "### BEGIN SOLUTION" in lines else 0
            cell.source = "\n".join(line for line in lines[start:] if " SOLUTION" not in line)
    if typed:
        raise ValueError(f"{student.name}: the assignment has no cell {', '.join(typed)}")
    for added in student.add:
        make = _v4.new_markdown_cell if added.markdown else _v4.new_code_cell
        cell = make((added.markdown or added.code).strip("\n"), id=added.id)
        notebook.cells.insert([each.id for each in notebook.cells].index(added.after) + 1, cell)
    return notebook


_nbformat: Any = nbformat  # which has no annotations
_v4: Any = nbformat.v4

if __name__ == "__main__":
    answers = list(judged(read_set(Path(sys.argv[1]))))
    for each in answers:
        if each.is_wrong or each.result.score is None:
            got = each.result.score if each.is_wrong else f"held ({each.result.reason})"
            print(f"{each.student} {each.result.question}: {got}, deserves {each.deserves}")
    for kind, is_code in (("code answers", True), ("sentences", False)):
        some = [each for each in answers if each.is_code == is_code]
        wrong, held = sum(a.is_wrong for a in some), sum(a.result.score is None for a in some)
        print(f"{len(some)} {kind}: {wrong} wrong, {held} held ({held / len(some):.1%})")
