"""An answer as a marker sees it: whole, and with the outputs that its words speak of."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from autograder.notebook.cell import Cell
from autograder.pages.feedback import ran_here
from autograder.pages.whole_notebook import as_graded, as_handed_in
from autograder.pages.work import Piece, cells_for, in_full
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Mark, Standing

_DECIMAL = re.compile(r"(?<!\d)\d+\.\d+")
_SAVED = "This stopped with an error when it was graded. Below is what the student's own run saved."
_NOT_RUN = "The notebook did not run whole in grading, so these saved outputs are not confirmed."
_DIFFERS = "That is what the student saved. In grading, this cell gave other numbers:"


def answers_in_full(
    folder: CourseFolder, student: Standing, marks: Sequence[Mark]
) -> list[list[Piece]]:
    """Return each of these answers of one student."""
    graded = None if student.problem else as_graded(folder, student)
    if graded is None:  # `grade` may be putting it in place
        return [_as_stored(mark) for mark in marks]
    ran, answers = ran_here(student.marks), [cells_for(graded, m.entry.name) for m in marks]
    needs_saved = ran is not None or any(_failed(cell) for cells in answers for cell in cells)
    saved = _paired(graded, as_handed_in(folder, student) or ()) if needs_saved else {}

    def shown(mark: Mark, cells: Sequence[Cell]) -> Iterable[Piece]:
        is_part = mark.entry.is_open and ran is not None
        if is_part and not ran and any(cell in saved for cell in cells):
            yield Piece("note", _NOT_RUN)
        for cell in cells:
            theirs = saved.get(cell) if mark.entry.is_open else None
            if theirs is None:
                yield from in_full(cell)
            elif is_part:
                yield from _as_reported(cell, theirs, ran=bool(ran))
            else:
                yield from _rescued(cell, theirs)

    return [list(shown(mark, cells)) for mark, cells in zip(marks, answers, strict=True)]


def _as_stored(mark: Mark) -> list[Piece]:
    text = mark.answer.strip()
    return [Piece("prose" if mark.entry.is_open else "code", text)] if text else []


def _paired(graded: Sequence[Cell], handed_in: Sequence[Cell]) -> dict[Cell, Cell]:
    """Find each cell's saved run, where that tells more. The same code can stand more than once."""
    copies: dict[str, deque[Cell]] = defaultdict(deque)
    for cell in handed_in:
        if cell.is_code:
            copies[cell.text].append(cell)
    pairs = ((c, copies[c.text].popleft()) for c in graded if c.is_code and copies[c.text])
    return {
        cell: theirs for cell, theirs in pairs if theirs.outputs or (theirs.saved and _failed(cell))
    }


def _rescued(cell: Cell, theirs: Cell) -> list[Piece]:
    """Code that reads a file of the student's own cannot run here."""
    own = in_full(cell)
    if not (_failed(cell) and theirs.outputs) or _failed(theirs):
        return own
    errors = [piece for piece in own if piece.kind == "error"]
    return [own[0], *errors, Piece("note", _SAVED), *in_full(theirs)[1:]]


def _as_reported(cell: Cell, theirs: Cell, *, ran: bool) -> list[Piece]:
    """A report's words are about the student's own run, which a random split can set apart."""
    here, there = in_full(cell), in_full(theirs)
    # A figure that was saved as SVG, for one, cannot be shown.
    lacks_figure = _count(there, "image") < _count(here, "image")
    if ran and (lacks_figure or _count(there, "error") > _count(here, "error")):
        return here
    # Of a wide table, one run may show fewer columns than the other.
    ours, saved = _decimals(cell), _decimals(theirs)
    if ran and ours - saved and saved - ours:
        return [*there, Piece("note", _DIFFERS), *(p for p in here if p.kind == "output")]
    return there


def _count(pieces: Sequence[Piece], kind: str) -> int:
    return sum(piece.kind == kind for piece in pieces)


def _decimals(cell: Cell) -> set[str]:
    outputs = (each for each in cell.outputs if each.get("name") != "stderr")
    texts = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs)
    return {number for text in texts for number in _DECIMAL.findall("".join(text))}


def _failed(cell: Cell) -> bool:
    return any(output.get("output_type") == "error" for output in cell.outputs)
