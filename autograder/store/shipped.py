"""The notebooks and pages of this release and of the earlier ones, under their names in a course.

This release's are read from the package. Each earlier one has a file in releases/, which holds
their contents without outputs, and which `autograder.authoring.record_release` writes.
"""

import hashlib
import json
import lzma
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from autograder.notebook.cell import Cell, Notebook, cells_of
from autograder.notebook.ipynb import read_course_notebook
from autograder.store.folder import SHIPPED
from course.errors import CourseError

RELEASES = Path(__file__).parent / "releases"
SUFFIX = ".json.xz"
LECTURE_PREFIX = "lecture-"
_KINDS = ("grade", "solution", "locked", "task")


def source_name(unit: str) -> str:
    return f"source/{unit}/{unit}.ipynb"


def lecture_name(unit: str) -> str:
    return f"lectures/{LECTURE_PREFIX}{unit}.ipynb"


def unit_of(name: str) -> str:
    """Return the unit that a file belongs to, or "" for a page."""
    return Path(name).stem.removeprefix(LECTURE_PREFIX) if "/" in name else ""


def shipped_files(root: Path = SHIPPED) -> dict[str, Path]:
    files = {page.name: page for page in sorted((root / "notebooks").glob("*.md"))}
    for lecture in sorted((root / "notebooks" / "lectures").glob("*.ipynb")):
        files[lecture_name(lecture.stem.removeprefix(LECTURE_PREFIX))] = lecture
    for source in sorted((root / "solutions").glob("*/*.ipynb")):
        files[source_name(source.parent.name)] = source
    return files


@cache
def earlier_releases() -> dict[str, dict[str, Notebook]]:
    """Return each one's files by name, from the first release on."""
    files = {path.name.removesuffix(SUFFIX): path for path in RELEASES.glob(f"*{SUFFIX}")}
    ordered = sorted(files, key=version_order)
    return {name: json.loads(lzma.decompress(files[name].read_bytes())) for name in ordered}


def version_order(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part.isdecimal())


def contents(path: Path) -> Notebook:
    """Return what a person wrote in a file, without what opening, running and saving it change.

    A page is a notebook of one cell.
    """
    try:
        if path.suffix == ".ipynb":
            cells = cells_of(read_course_notebook(path))
        else:
            cells = (Cell("markdown", path.read_text("utf-8-sig")),)
        # Running the last cell adds an empty one.
        return {"cells": [_written(cell) for cell in cells if cell.text or cell.name]}
    except (OSError, KeyError, AttributeError, TypeError, ValueError) as error:
        raise CourseError(f"{path} cannot be read: {error}") from error


def _written(cell: Cell) -> dict[str, Any]:
    marks: dict[str, Any] = {kind: True for kind in _KINDS if cell.marks.get(kind)}
    if marks:
        points = cell.marks.get("points") if cell.marks.get("grade") else 0
        marks |= {"grade_id": cell.name} | ({"points": float(points)} if points else {})
    metadata = {
        "nbgrader": marks,
        "slide_type": cell.metadata.get("slideshow", {}).get("slide_type"),
        "tags": cell.metadata.get("tags"),
        "pictures": cell.pictures and _pictures(cell.pictures),
    }
    return {
        "cell_type": cell.kind,
        "source": cell.source.replace("\r\n", "\n").rstrip(),
        "metadata": {key: value for key, value in metadata.items() if value},
    }


def _pictures(pictures: Mapping[str, Any]) -> list[str]:
    forms = ("".join(form) for each in pictures.values() for form in each.values())
    return sorted(hashlib.sha256(form.encode()).hexdigest()[:16] for form in forms)
