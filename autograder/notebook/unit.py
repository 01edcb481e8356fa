"""A unit as a value: all that a grade depends on, apart from the student's notebook."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.notebook.cell import Cell, Notebook, cells_of
from autograder.notebook.data_use import files_used
from autograder.notebook.ipynb import read_course_notebook
from autograder.notebook.limits import Limits
from autograder.notebook.outline import Entry, outline
from course.names import statements

DECISIONS_FILE = "decisions.toml"
PLACEHOLDER = "YOUR ANSWER HERE"
_SOLUTION = re.compile(r"(?ms)^([ \t]*)[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*")
_HIDDEN = re.compile(r"(?ms)\n?^[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?END \1[^\n]*")


@dataclass(frozen=True)
class Unit:
    name: str
    source: Notebook  # with its solutions and hidden tests
    data: Mapping[str, Path] = field(default_factory=dict)  # the files that it uses, by name
    vocabulary: str = ""  # the text of vocabulary.toml
    decisions: str = ""  # the text of decisions.toml
    limits: Limits = field(default_factory=Limits)
    release: Notebook | None = None  # what students got, if the source alone does not tell
    # Notebooks that may be handed in by mistake, under ("assignment" or "lecture", their unit).
    others: Mapping[tuple[str, str], Path] = field(default_factory=dict)
    home: Path | None = None  # a folder that students' code must not read, wherever it lies

    @classmethod
    def read(cls, source: str | Path, data: str | Path, **rest: Any) -> "Unit":
        """Read a source notebook, and take the files that it uses from a folder of data."""
        path, notebook = Path(source), read_course_notebook(Path(source))
        files = files_used(cells_of(notebook), Path(data))
        return replace(cls(path.stem, notebook, files, home=path.parent), **rest)

    @cached_property
    def entries(self) -> list[Entry]:
        return outline(self.source)

    @property
    def takes_own_data(self) -> bool:
        """Whether students hand in data files for their notebooks to read."""
        return any(entry.is_whole_run for entry in self.entries)

    @cached_property
    def solved(self) -> dict[str, Cell]:
        """The source's cells by name: the model answers, and the tests with their hidden parts."""
        return {cell.name: cell for cell in cells_of(self.source) if cell.name}

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells as they were handed out."""
        if self.release:
            return cells_of(self.release)
        return tuple(map(_released, cells_of(self.source)))

    @cached_property
    def by_name(self) -> dict[str, Cell]:
        return {cell.name: cell for cell in self.cells if cell.name}

    @cached_property
    def students_data(self) -> dict[str, Path]:
        """The data files that students get: those named in what they see, or in a model's code."""
        cells = cells_of(self.source)
        models = [_bare_code(cell) for cell in cells if cell.is_code]
        return files_used([*map(_released, cells), *models], self.data)

    @cached_property
    def other_cells(self) -> dict[tuple[str, str], tuple[Cell, ...]]:
        return {what: cells_of(read_course_notebook(path)) for what, path in self.others.items()}


def _released(cell: Cell) -> Cell:
    """Cut out the solution, the mark scheme and the hidden tests, as nbgrader does."""
    source, cuts = _SOLUTION.subn(r"\1" if cell.is_code else PLACEHOLDER, cell.source)
    if cell.is_answer and not cuts:
        source = "" if cell.is_code else PLACEHOLDER
    return replace(cell, source=_HIDDEN.sub("", source), outputs=())


def _bare_code(cell: Cell) -> Cell:
    """Leave out the comments and the hidden tests."""
    code = statements(_HIDDEN.sub("", cell.source))
    return replace(cell, source="\n".join(map(ast.unparse, code)))
