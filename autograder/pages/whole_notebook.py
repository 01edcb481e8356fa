"""A student's work as a marker sees it: one answer in full, or the whole notebook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.notebook.cell import Cell, cells_of
from autograder.notebook.inert import inert, unfenced, with_pictures_apart
from autograder.notebook.ipynb import CannotGradeError, read_as_saved, read_course_notebook
from autograder.notebook.unit import Unit
from autograder.pages.work import Piece, cells_for, pieces_of
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Mark, Standing
from autograder.store.submitted import candidates
from course.errors import CourseError
from course.record import ID_CELL

_HINT = re.compile(r"<details.*?</details>", re.DOTALL)
_PICTURE = re.compile(r"\(picture (\w{8})\)")
_SAVED = "This stopped with an error when it was graded. Below is what the student's own run saved."


@dataclass(frozen=True)
class Passage:
    """A cell of a notebook. `given` is set if it is the course's, as it was handed out."""

    name: str
    given: bool
    pieces: list[Piece]


def answer_in_full(folder: CourseFolder, student: Standing, mark: Mark) -> list[Piece]:
    graded = as_graded(folder, student)
    if graded is None:  # `grade` is putting it in place
        text = mark.answer.strip()
        return [Piece("prose" if mark.entry.is_open else "code", text)] if text else []
    cells, saved, pieces = cells_for(graded, mark.entry.name), {}, []
    if mark.entry.is_open and any(map(_failed, cells)):
        # Code that reads the student's own data cannot run here.
        saved = {cell.text: cell for cell in as_handed_in(folder, student) or () if cell.is_code}
    for cell in cells:
        own = _in_full(cell)
        if _failed(cell) and (theirs := saved.get(cell.text)) and not _failed(theirs):
            shown = pieces_of(theirs, in_full=True)[1:]
            errors = [piece for piece in own if piece.kind == "error"]
            own = [own[0], *errors, Piece("note", _SAVED), *shown] if shown else own
        pieces += own
    return pieces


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
    released = {cell.text for cell in (*unit.cells, *map(inert, unit.cells))}
    tests = {cell.text for cell in (*unit.cells, *unit.solved.values()) if cell.is_test}
    found = []
    for cell in cells:
        if not cell.text or cell.text in tests or (cell.binds(ID_CELL) and not with_id):
            continue
        given = cell.text in released and not cell.is_answer
        pieces = _in_full(cell)
        if given and not cell.is_code:
            pieces = [Piece("prompt", _HINT.sub("", unfenced(cell)))]
        found.append(Passage(cell.name, given, pieces))
    return found


def _in_full(cell: Cell) -> list[Piece]:
    """Return the cell's pieces, with each pasted picture where it stands in the text."""
    text, *shown = pieces_of(cell, in_full=True)
    if cell.is_code or len(shown) != len(cell.pictures):
        return [text, *shown]
    pictures, pieces, start = dict(zip(cell.pictures, shown, strict=True)), [], 0
    for place in _PICTURE.finditer(text.text):
        if picture := pictures.pop(place[1], None):
            pieces += [replace(text, text=text.text[start : place.start()]), picture]
            start = place.end()
    pieces += [replace(text, text=text.text[start:]), *pictures.values()]
    return [piece for piece in pieces if piece.text.strip()] or [text]


def _failed(cell: Cell) -> bool:
    return any(output.get("output_type") == "error" for output in cell.outputs)
