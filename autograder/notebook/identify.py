"""Tell which notebook a file is, and choose the one that is this unit's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.notebook.cell import Cell
from autograder.notebook.ipynb import CannotGradeError, read_submitted
from autograder.notebook.unit import Unit

MAX_FILES = 10


@dataclass(frozen=True)
class Identity:
    questions: int  # how many of the unit's it has
    other: tuple[str, str] | None = None  # the key of `Unit.others` that it is more like
    problem: str = ""  # completes "The file ...", unless it is this assignment
    untouched: bool = False


def identify(cells: Sequence[Cell], unit: Unit) -> Identity:
    ids, texts = ({getattr(cell, key) for cell in cells} - {""} for key in ("name", "text"))

    def shared(known: Sequence[Cell]) -> int:
        return sum(cell.name in ids or not texts.isdisjoint(cell.texts) for cell in known)

    asked, ours = len(unit.entries), shared(unit.cells)
    found = sum(
        entry.name in ids
        or not texts.isdisjoint(Cell("markdown", entry.prompt).texts)
        or any(cell.is_code and cell.binds(entry.name) for cell in cells)
        for entry in unit.entries
    )
    # A lecture has the same file name as its assignment, and must never be scored 0.
    if found < asked or ours * 2 <= len(unit.cells):
        rivals = ((shared(theirs), what) for what, theirs in unit.other_cells.items())
        most, other = max(rivals, default=(0, ("", "")))
        if most > ours:
            return _another(found, other, unit)
    # Assignments that were generated on like data have the same questions under another title.
    if (own := title_of(unit.cells)) not in map(_heading, cells):
        for other, theirs in unit.other_cells.items():
            is_sister = other[0] == "assignment" and shared(theirs) >= ours
            if is_sister and title_of(theirs) == title_of(cells) not in ("", own):
                return _another(found, other, unit)
    if found * 2 < asked:
        return Identity(found, None, f"has only {found} of the {asked} questions of {unit.name}")
    return Identity(found, untouched=texts <= {text for cell in unit.cells for text in cell.texts})


def title_of(cells: Sequence[Cell]) -> str:
    return next(filter(None, map(_heading, cells)), "")


def _heading(cell: Cell) -> str:
    line = cell.source.lstrip().partition("\n")[0].strip()
    return line if line.startswith("# ") and not cell.is_code else ""


def _another(found: int, other: tuple[str, str], unit: Unit) -> Identity:
    return Identity(found, other, f"is the {' '.join(other)}, not the assignment {unit.name}")


def choose(paths: Sequence[Path], unit: Unit) -> tuple[list[Cell], list[str]]:
    """Return the notebook's cells, and what had to be done to find it."""
    if len(paths) > MAX_FILES:
        raise CannotGradeError(f"More than {MAX_FILES} notebooks were handed in.")
    chosen: dict[str, list[Cell]] = {}
    left_out = []
    # A file that cannot be read holds the rest, because it may be the one that was meant.
    for path in sorted(paths, key=lambda path: path.stem != unit.name):
        cells = read_submitted(path)
        if problem := identify(cells, unit).problem:
            left_out.append(f"{path.name} {problem}.")
        elif _typed(cells) in map(_typed, chosen.values()):
            left_out.append(f"{path.name} is a copy of the same work.")
        else:
            chosen[path.name] = cells
    if not chosen:
        raise CannotGradeError(" ".join(left_out) or "No notebook was handed in.")
    if len(chosen) > 1:
        raise CannotGradeError(f"More than one notebook could be the one: {', '.join(chosen)}.")
    [(name, cells)] = chosen.items()
    found = [] if name == f"{unit.name}.ipynb" else [f"The notebook was found as {name}."]
    return cells, found + [f"{reason} It was left out." for reason in left_out]


def _typed(cells: Sequence[Cell]) -> list[object]:
    return [cell.stored() for cell in cells]
