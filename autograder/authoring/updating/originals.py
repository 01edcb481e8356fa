"""Each file as the course was given it, by which an edit or a deletion is known."""

import json
from contextlib import suppress
from pathlib import Path

from autograder.authoring.updating.lecture_links import with_plain_links
from autograder.notebook.cell import Notebook
from autograder.store.files import WORK_FOLDER, write_whole
from autograder.store.folder import CourseFolder
from autograder.store.shipped import contents, earlier_releases, unit_of, version_order
from course import __version__
from course.errors import CourseError


def note_original(folder: CourseFolder, name: str, shipped: Path) -> None:
    noted = json.dumps({"version": __version__, **contents(shipped)}).encode()
    if not (file := _file(folder, name)).is_file() or file.read_bytes() != noted:
        write_whole(file, noted)


def originals(folder: CourseFolder, name: str) -> list[Notebook]:
    """Return what the course's file may have begun as, the likeliest first."""
    noted = []
    with suppress(OSError, ValueError):  # the releases themselves stand in for it
        noted = [json.loads(_file(folder, name).read_bytes())]
    if noted and version_order(made := noted[0]["version"]) > version_order(__version__):
        raise CourseError(
            f"This course has files of release {made}, and this is {__version__}. Install the "
            "newer one."
        )
    earlier = [files[name] for files in earlier_releases().values() if name in files]
    return [{"cells": each["cells"]} for each in (*noted, *reversed(earlier))]


def was_given(folder: CourseFolder, name: str) -> bool:
    """Say whether the course once had it. Releases before 0.3 noted nothing, and gave the same."""
    first = next(iter(earlier_releases().values()))
    is_released = name.startswith("source/") and folder.release(unit_of(name)).is_file()
    return _file(folder, name).is_file() or name in first or is_released


def comparable(notebook: Notebook) -> list[str]:
    """Return the cells as text that is the same whichever name their links give a lecture."""
    return [with_plain_links(json.dumps(cell, sort_keys=True)) for cell in notebook["cells"]]


def _file(folder: CourseFolder, name: str) -> Path:
    return folder.root / WORK_FOLDER / "originals" / f"{Path(name).name}.json"
