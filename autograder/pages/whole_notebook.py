"""A student's whole notebook as a marker sees it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.notebook.cell import Cell, cells_of
from autograder.notebook.inert import inert, unfenced, with_pictures_apart
from autograder.notebook.ipynb import CannotGradeError, read_as_saved, read_course_notebook
from autograder.notebook.unit import Unit
from autograder.pages.work import Piece, in_full
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Standing
from autograder.store.submitted import candidates
from course.errors import CourseError
from course.record import ID_CELL

_HINT = re.compile(r"<details.*?</details>", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    """A cell of a notebook. `given` is set if it is the course's, as it was handed out."""

    name: str
    given: bool
    pieces: list[Piece]


def as_graded(folder: CourseFolder, student: Standing) -> Sequence[Cell] | None:
    """Return the notebook that the student's marks came from, or None if it is not there."""
    try:
        notebook = read_course_notebook(folder.autograded(student.student, student.unit))
    except CourseError:
        return None
    current = notebook["metadata"].get("regcourse", {}).get("token") == student.token
    return cells_of(notebook) if current else None


def as_handed_in(folder: CourseFolder, student: Standing) -> Sequence[Cell] | None:
    """Return the student's file with the outputs that they saved, or None if it cannot be read."""
    usual = folder.submitted(student.student, student.unit)
    try:
        found: list[Path] = candidates(usual.parent, student.unit)
        cells = read_as_saved(usual if usual in found else found[0])
    except (CannotGradeError, OSError):
        return None
    return [inert(with_pictures_apart(cell)) for cell in cells]


def passages(unit: Unit, cells: Sequence[Cell], *, with_id: bool) -> list[Passage]:
    """Leave out the tests, and unless asked the cell in which the student gives their id."""
    ours = [replace(cell, source=text) for cell in unit.cells for text in cell.wordings]
    released = {cell.text for cell in (*ours, *map(inert, ours))}
    tests = {cell.text for cell in (*unit.cells, *unit.solved.values()) if cell.is_test}
    found = []
    for cell in cells:
        if not cell.text or cell.text in tests or (cell.binds(ID_CELL) and not with_id):
            continue
        given = cell.text in released and not cell.is_answer
        pieces = in_full(cell)
        if given and not cell.is_code:
            pieces = [Piece("prompt", _HINT.sub("", unfenced(cell)))]
        found.append(Passage(cell.name, given, pieces))
    return found
