"""Turn a source notebook into the students' version, through nbgrader."""

import copy
import json
import logging
import os
import re
import sysconfig
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Any
from unittest import mock

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook, InvalidEntry
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DBAPIError

from autograder.notebook.cell import TEST_SUFFIX, cells_of
from autograder.notebook.outline import outline
from autograder.store.files import saving
from autograder.store.folder import CourseFolder
from autograder.store.settings import load_config
from course.errors import CourseError

# What is left when a marker in the source is mistyped, so that nbgrader does not cut at it.
_LEFT_IN = re.compile(
    r"^\W*(?:BEGIN|END)[ _]+(?:SOLUTION|HIDDEN|MARK SCHEME).*|^\s*(?:from|import) autograder\b.*",
    re.IGNORECASE | re.MULTILINE,
)


def rehearse(folder: CourseFolder, unit: str) -> str:
    """Return the students' version of the unit's notebook, and store nothing."""
    return convert(_converter(folder), folder.source(unit), save=False)


def _converter(folder: CourseFolder) -> Any:
    config = copy.deepcopy(load_config(folder))
    config.CourseDirectory.root = str(folder.root.absolute())
    quiet = logging.Logger(__name__, logging.CRITICAL)
    course = CourseDirectory(config=config, log=quiet)
    return GenerateAssignment(coursedir=course, config=config, log=quiet)


def generate(folder: CourseFolder, unit: str) -> str:
    """Enter the unit in the gradebook, and return the students' version of its notebook."""
    converter = _converter(folder)
    course = converter.coursedir
    convert(converter, folder.source(unit), save=False)
    try:
        if not folder.gradebook_file.exists():
            _make_gradebook(folder, course.course_id)
        with Gradebook(folder.gradebook_url, course.course_id) as gradebook:
            gradebook.update_or_create_assignment(unit)
    except (DBAPIError, InvalidEntry) as error:
        cause = getattr(error, "orig", error)
        raise CourseError(f"The gradebook could not be written: {cause}.") from error
    return convert(converter, folder.source(unit), save=True)


def _make_gradebook(folder: CourseFolder, course_id: str) -> None:
    """Make it aside, because nbgrader does not complete one that was left half made."""
    # nbgrader runs `alembic`, which is on no path until a venv is activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    with (
        saving(folder.gradebook_file),
        tempfile.TemporaryDirectory(dir=folder.root) as scratch,
        mock.patch.dict(os.environ, PATH=path),
    ):
        aside = CourseFolder(Path(scratch))
        Gradebook(aside.gradebook_url, course_id).close()
        aside.gradebook_file.replace(folder.gradebook_file)


def convert(converter: Any, source: Path, *, save: bool) -> str:
    exporter = NotebookExporter(parent=converter, config=converter.config)  # type: ignore[no-untyped-call]
    for preprocessor in converter.preprocessors:
        exporter.register_preprocessor(preprocessor)  # type: ignore[no-untyped-call]
    names = {"assignment": source.parent.name, "notebook": source.stem}
    resources = {"nbgrader": names | {"db_url": converter.coursedir.db_url if save else ""}}
    source = source.absolute()
    try:
        with chdir(converter.coursedir.root):
            released = str(exporter.from_filename(str(source), resources=resources)[0])
        _check_nothing_left_in(released)
    except (RuntimeError, ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{source} cannot be released: {error}") from error
    return released


def _check_nothing_left_in(released: str) -> None:
    for cell in json.loads(released)["cells"]:
        if found := _LEFT_IN.search("".join(cell["source"])):
            raise ValueError(
                f"the students' version would still hold the line {found[0].strip()!r}. Check the "
                "markers around it."
            )


def check_questions(notebook: Any, unit: str, name: str) -> None:
    """Points that belong to no question would be left out of every total."""
    if name != unit:
        raise ValueError(f"a unit has one notebook, which must be called {unit}.ipynb.")
    entries = outline(notebook)
    scored = {entry.graded_cell for entry in entries}
    for cell in cells_of(notebook):
        if cell.marks.get("task") or (cell.marks.get("points") and cell.name not in scored):
            raise ValueError(
                f"the cell {cell.name} has points but scores no question. A question is a "
                f"prompt, an answer cell NAME and a test cell NAME{TEST_SUFFIX}."
            )
    if not entries:
        raise ValueError("it has no questions.")
