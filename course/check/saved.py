"""The running notebook as it was last saved. Only there are its headings and Markdown answers."""

import itertools
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course.colab.added_code import without_added_code
from course.colab.arrival import CONTENTS
from course.data_files import IS_CARRIED, PACKAGE
from course.errors import validating
from course.journal import CellRun
from course.record import ID_CELL

_NUMBERED = re.compile(r"(?m)^#+ +(\d+\. .*?)(?: \([\d.]+ points?\))? *$")
_UNANSWERED = ("", "YOUR ANSWER HERE")


@dataclass(frozen=True)
class SavedCell:
    id: str
    source: str
    is_code: bool
    name: str  # nbgrader's id
    is_locked: bool


@dataclass(frozen=True)
class SavedQuestion:
    name: str
    title: str  # with its number
    is_open: bool
    is_written: bool  # of an open question


@dataclass(frozen=True)
class SavedNotebook:
    cells: list[SavedCell]
    time: float

    @classmethod
    def of(cls, notebook: Mapping[str, Any], time: float = 0.0) -> "SavedNotebook":
        return cls([_cell(stored) for stored in notebook["cells"]], time)

    def shows_edit_since(self, run: CellRun) -> bool:
        """Say whether the file is newer than this run, and has other text in its cell."""
        cells = [cell for cell in self.cells if cell.id == run.cell]
        if not cells and run.names.binds == {ID_CELL}:  # run before the journal knew cells' ids
            cells = [cell for cell in self.cells if cell.name == ID_CELL]
        return self.time > run.ended and any(c.source.strip() != run.source.strip() for c in cells)

    @property
    def questions(self) -> list[SavedQuestion]:
        names = {cell.name for cell in self.cells}
        # An instructor's prompt may have no id. A student's own cells lie between the two.
        given = [cell for cell in self.cells if cell.name or _heading(cell)]
        found = {
            answer.name: _question(prompt, answer)
            for prompt, answer in itertools.pairwise(given)
            if answer.name and f"{answer.name}_test" in names
        }
        return list(found.values())


def saved_notebook(namespace: Mapping[str, Any]) -> SavedNotebook | None:
    """Read the file, if the editor has told the kernel where it is, as Jupyter and VS Code do."""
    place = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    if not place or validating():
        return None
    try:
        return SavedNotebook.of(json.loads(Path(place).read_bytes()), Path(place).stat().st_mtime)
    except (OSError, ValueError, KeyError, TypeError):  # renamed, or being written just now
        return None


def carried_questions() -> list[SavedQuestion]:
    """Return the questions as they were handed out, if this is a Colab copy."""
    contents = json.loads((PACKAGE / CONTENTS).read_bytes()) if IS_CARRIED else {}
    return [SavedQuestion(**each) for each in contents.get("questions", ())]


def _cell(stored: Mapping[str, Any]) -> SavedCell:
    marks = stored["metadata"].get("nbgrader", {})
    source, is_code = without_added_code("".join(stored["source"])), stored["cell_type"] == "code"
    name, is_locked = marks.get("grade_id", ""), bool(marks.get("locked"))
    return SavedCell(stored.get("id", ""), source, is_code, name, is_locked)


def _heading(cell: SavedCell) -> str:
    found = None if cell.is_code else _NUMBERED.search(cell.source)
    return found[1] if found else ""


def _question(prompt: SavedCell, answer: SavedCell) -> SavedQuestion:
    written = answer.source.strip() not in _UNANSWERED
    return SavedQuestion(answer.name, _heading(prompt), not answer.is_code, written)
