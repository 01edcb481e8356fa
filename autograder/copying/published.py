"""A unit's solutions in every version that a student could have found, and what they were given."""

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from autograder.notebook.cell import Cell, Notebook, cells_of
from autograder.notebook.ipynb import read_course_notebook
from autograder.notebook.outline import Entry, outline
from autograder.notebook.rubric import read_rubric
from autograder.notebook.unit import Unit
from autograder.store.folder import CourseFolder
from autograder.store.shipped import earlier_releases, shipped_files, unit_of
from course.errors import CourseError
from course.record import ID_CELL

_SOLUTION = re.compile(r"(?s)BEGIN SOLUTION[^\n]*\n(.*?)[^\n]*END SOLUTION")
_ID = re.compile(rf"""{ID_CELL} *= *["']([^"']+)["']""")


@dataclass(frozen=True)
class Published:
    entries: Sequence[Entry]
    solutions: Mapping[str, Sequence[str]]  # by question, this course's first
    ids: frozenset[str]  # the student ids that the solutions were worked with
    handed_out: Sequence[Cell]
    lecture: Collection[str]  # the cells of the unit's lecture, and of any that it links to
    code_taught: Collection[str]  # in any lecture


def published(folder: CourseFolder, unit: str) -> Published:
    """A question is known by its name, so it is found in a unit that was renamed or cut anew."""
    own = Unit(unit, read_course_notebook(folder.source(unit)))
    releases = list(earlier_releases().values())
    shipped = shipped_files()
    today = [read_course_notebook(path) for name, path in shipped.items() if _is_source(name)]
    earlier = [each for files in releases for name, each in files.items() if _is_source(name)]
    solutions: dict[str, list[str]] = {entry.name: [] for entry in own.entries}
    for source in (own.source, *today, *earlier):
        for name, text in _solutions(source, solutions):
            if text and text not in solutions[name]:
                solutions[name].append(text)
    id_cells = (
        c.source for each in (*today, *earlier) for c in cells_of(each) if c.name == ID_CELL
    )
    lectures, prompts = _lectures(folder), " ".join(entry.prompt for entry in own.entries)
    linked = [each for name, each in lectures if name == unit or f"{name}.ipynb" in prompts]
    return Published(
        own.entries,
        solutions,
        frozenset(typed for source in id_cells for typed in _ID.findall(source)),
        own.cells,
        {cell.source for lecture in linked for cell in cells_of(lecture)},
        {cell.source for _, lecture in lectures for cell in cells_of(lecture) if cell.is_code},
    )


def _lectures(folder: CourseFolder) -> list[tuple[str, Notebook]]:
    """Return every lecture that students may have read, with the name of its unit."""
    files = {name: path for name, path in shipped_files().items() if _is_lecture(name)}
    files |= {f"lectures/{path.name}": path for path in folder.root.glob("lectures/*.ipynb")}
    found = [
        (n, each) for r in earlier_releases().values() for n, each in r.items() if _is_lecture(n)
    ]
    for name, path in files.items():
        with suppress(CourseError):  # a damaged lecture must not stop the grading of a class
            found.append((name, read_course_notebook(path)))
    return [(unit_of(name), lecture) for name, lecture in found]


def _is_lecture(name: str) -> bool:
    return name.startswith("lectures/")


def _is_source(name: str) -> bool:
    return name.startswith("source/")


def _solutions(source: Notebook, wanted: Mapping[str, object]) -> list[tuple[str, str]]:
    """Return the model answers, and an open question's rubric, which states its answer too."""
    cells = [cell for cell in cells_of(source) if cell.is_answer and cell.name in wanted]
    found = [(c.name, _model_answer(c)) for c in cells]
    if any(cell.marks.get("grade") for cell in cells):
        rubrics = ((e.name, read_rubric(e.rubric)) for e in outline(source) if e.name in wanted)
        found += [(name, " ".join(item.text for item in each.items)) for name, each in rubrics]
    return found


def _model_answer(cell: Cell) -> str:
    return textwrap.dedent("".join(_SOLUTION.findall(cell.source)) or cell.source).strip()
