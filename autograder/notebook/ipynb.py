"""Read a notebook file, within limits, keeping only what grading needs."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.notebook.added_later import ADDED_KEY
from autograder.notebook.cell import TEST_SUFFIX, Cell, Notebook, SavedRun
from course.colab.added_code import has_added_code, without_added_code
from course.errors import CourseError
from course.record import CheckRecord

MAX_BYTES = 50_000_000
MAX_DEPTH = 100
MAX_CELLS = 2_000
MAX_TYPED = 10_000_000  # characters, which leaves room for pictures pasted into Markdown
# Parsed, an empty list takes twenty times its size in the file, so size alone does not cap memory.
MAX_CONTAINERS = 2_000_000
MAX_VALUES = 5_000_000
_CONFLICT = re.compile(rb"(?m)^(?:<{7}|>{7}) ")
_ERROR_NAME = re.compile(r"\b[A-Z][A-Za-z]{1,40}Error\b")
_NUMBER = re.compile(r"-?\d{1,20}\.\d+(?:e[-+]\d+)?")
_MARKS: dict[str, type | tuple[type, ...]] = {
    "grade_id": str,
    "checksum": str,
    "grade": bool,
    "solution": bool,
    "locked": bool,
    "points": (int, float),
}


class CannotGradeError(CourseError):
    """Holds one submission, with this message as the cause."""


def read_submitted(path: Path) -> list[Cell]:
    return submitted_cells(_content(path), path.name)


def read_as_saved(path: Path) -> list[Cell]:
    """Read a student's file with the outputs that it was saved with, for a person to look at."""
    found = _cells_and_stored(_content(path), path.name)
    return [replace(cell, outputs=_outputs(stored)) for cell, stored in found]


def _outputs(cell: dict[str, Any]) -> list[dict[str, Any]]:
    """Return them with text wherever the format has text, whatever the file has there."""

    def texts(forms: object) -> dict[str, Any]:
        pairs = forms.items() if isinstance(forms, dict) else ()
        return {k: "".join(map(str, v)) if isinstance(v, list) else str(v) for k, v in pairs}

    outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else ()
    return [
        texts(each | {"data": ""}) | {"data": texts(each.get("data"))}
        for each in outputs
        if isinstance(each, dict)
    ]


def _content(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise CannotGradeError(f"{path.name} is a link or a folder, not a file.")
    if path.stat().st_size >= MAX_BYTES:
        raise CannotGradeError(f"{path.name} is too large: the limit is {MAX_BYTES // 10**6} MB.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise CannotGradeError(f"{path.name} cannot be opened: {error.strerror}.") from error


def submitted_cells(content: bytes, file: str) -> list[Cell]:
    """Return the cells' text and nbgrader marks, and how each went when it was last run."""
    return [cell for cell, _ in _cells_and_stored(content, file)]


def _cells_and_stored(content: bytes, file: str) -> list[tuple[Cell, dict[str, Any]]]:
    """Every reader comes this way, so none of them meets the code that a Colab copy adds."""
    notebook = _parse(content, file)
    stored = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(stored, list) or not all(isinstance(cell, dict) for cell in stored):
        raise CannotGradeError(f"{file} is not a notebook in the current Jupyter format.")
    if len(stored) > MAX_CELLS:
        raise CannotGradeError(f"{file} has more than {MAX_CELLS:,} cells.")
    cells = [_bare(cell, file) for cell in stored]
    if sum(len(cell.source) for cell in cells) > MAX_TYPED:
        raise CannotGradeError(f"{file} has more than {MAX_TYPED:,} characters in its cells.")
    about = notebook.get("metadata")
    from_colab = isinstance(about, dict) and "colab" in about
    own = (replace(c, source=without_added_code(c.source), from_colab=from_colab) for c in cells)
    return [
        (cell, each)
        for cell, whole, each in zip(own, cells, stored, strict=True)
        if cell.source.strip() or cell.name or not has_added_code(whole.source)
    ]


def read_course_notebook(path: Path) -> Notebook:
    """Read one of the instructor's own notebooks."""
    try:
        notebook: Notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from error
    return notebook


def _parse(content: bytes, file: str) -> Any:
    containers = content.count(b"[") + content.count(b"{")
    if containers > MAX_CONTAINERS or content.count(b",") > MAX_VALUES:
        raise CannotGradeError(f"{file} is nested too deeply or has too many parts.")
    too_deep = CannotGradeError(f"{file} is nested more than {MAX_DEPTH} levels deep.")
    try:
        parsed = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise CannotGradeError(f"{file} {_what_it_is(content, error)}.") from error
    if _is_too_deep(parsed):
        raise too_deep
    return parsed


def _what_it_is(content: bytes, error: ValueError) -> str:
    start = content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip()
    if not start:
        return "is empty"
    if _CONFLICT.search(content):
        return "has conflict markers (<<<<<<<) from a git merge, so it holds two versions at once"
    for signature, kind in ((b"%PDF", "a PDF"), (b"PK", "a zip file"), (b"<", "a web page")):
        if start.startswith(signature):
            return f"is {kind}, not a notebook"
    if isinstance(error, UnicodeError):
        return "is not UTF-8 text, which every notebook is"
    return "is cut off or damaged" if start.startswith(b"{") else "is not a notebook"


def _is_too_deep(parsed: Any) -> bool:
    level = [parsed] if isinstance(parsed, dict | list) else []
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
    return bool(level)


def _bare(cell: dict[str, Any], file: str) -> Cell:
    typed = cell.get("source") or ""
    try:
        source = typed if isinstance(typed, str) else "".join(typed)
        # Half of a surrogate pair is legal in JSON, and cannot be written to any file.
        source = source.encode(errors="replace").decode()
    except TypeError as error:
        raise CannotGradeError(f"{file} has a cell whose content is not text.") from error
    metadata = cell.get("metadata")
    given = metadata.get("nbgrader") if isinstance(metadata, dict) else None
    given = given if isinstance(given, dict) else {}
    marks = {key: given[key] for key, kind in _MARKS.items() if isinstance(given.get(key), kind)}
    if not 0 <= marks.get("points", 0) < 1e9 or not marks.get("grade_id", "").isprintable():
        marks = {}
    added = metadata.get(ADDED_KEY) if isinstance(metadata, dict) else None
    release = {ADDED_KEY: list(map(str, added))} if isinstance(added, list) else {}
    return Cell(
        cell["cell_type"] if cell.get("cell_type") in ("code", "markdown") else "raw",
        source.replace("\r\n", "\n"),
        release | ({"nbgrader": marks} if marks else {}),
        pictures=cell["attachments"] if isinstance(cell.get("attachments"), dict) else {},
        saved=_saved_run(cell, marks.get("grade_id", "").endswith(TEST_SUFFIX)),
    )


def _saved_run(cell: dict[str, Any], is_self_check: bool) -> SavedRun | None:
    count, outputs = cell.get("execution_count"), cell.get("outputs")
    if not isinstance(count, int) or not isinstance(outputs, list):
        return None
    outputs = [each for each in outputs if isinstance(each, dict)]
    records = (CheckRecord.from_metadata(each.get("metadata")) for each in outputs)
    check = next(filter(None, records), None)
    failed = any(each.get("output_type") == "error" for each in outputs)
    if check or not is_self_check:
        return SavedRun(count, failed or bool(check and not check.passed), check)
    # The first kit left no record. What is Python's in its output still tells: errors and numbers.
    forms = (each["data"] for each in outputs if isinstance(each.get("data"), dict))
    shown = "".join(str(each.get("text/plain"))[:2000] for each in forms)
    failed |= bool(_ERROR_NAME.search(shown))
    return SavedRun(count, failed, None, frozenset(_NUMBER.findall(shown)))
