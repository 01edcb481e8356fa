"""The kit's `colab/` folder: each notebook again, as one file that runs with nothing beside it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from html import escape
from pathlib import PurePosixPath
from typing import Any

from autograder.kit.colab_pack import FOR_SELF_CHECKS, FOR_WIDGETS, packed
from autograder.notebook.cell import Cell, Notebook
from autograder.notebook.colab_words import FOLD, in_colab_words
from autograder.pages.markup import lecture_html
from course.check.saved import SavedNotebook
from course.colab import added_code, menus
from course.practice.dealer import POOLS
from course.practice.problems import SUFFIX

FOLDER = "colab"
_TITLE = "Run this cell first"
_ADVICE = (
    "It brings the course's code and this notebook's data. Run it again whenever Colab restarts, "
    "or says that there is no module named `course`."
)
_HAND_IN = f" To hand in your work, choose **{menus.DOWNLOAD}**."
# Colab's way to hide a cell's code, and JupyterLab's.
_HIDDEN = {"cellView": "form", "jupyter": {"source_hidden": True}}

Copy = dict[str, bytes]  # one file, under its path in the kit


def assignment_copy(path: str, released: bytes, data: Mapping[str, bytes]) -> Copy:
    notebook = json.loads(released)
    # The kernel cannot read a notebook in Colab, so the summary is told what it asks.
    asked = [asdict(question) for question in SavedNotebook.of(notebook).questions]
    return _copy(path, notebook, packed(data, FOR_SELF_CHECKS, questions=asked), _HAND_IN)


def lecture_copy(path: str, lecture: bytes, data: Mapping[str, bytes]) -> Copy:
    checks = FOR_SELF_CHECKS if b"import check" in lecture else {}
    return _copy(path, json.loads(lecture), packed(data, FOR_WIDGETS | checks))


def practice_copy(path: str, notebook: bytes, unit: str, pool: bytes) -> Copy:
    parts = packed({}, FOR_WIDGETS | FOR_SELF_CHECKS, others={f"{POOLS}/{unit}{SUFFIX}": pool})
    return _copy(path, json.loads(notebook), parts)


def _copy(path: str, notebook: Notebook, parts: list[bytes], advice: str = "") -> Copy:
    first = _hidden_code(added_code.first_cell(_TITLE, _ADVICE + advice, parts))
    cells = [_with_id(first, "bring-the-course")]
    for number, stored in enumerate(notebook["cells"]):
        name = stored.get("id", f"cell-{number}")
        for count, cell in enumerate(_in_colab(Cell.from_stored(stored))):
            cells.append(_with_id(cell, f"{name[:56]}-part-{count}" if count else name))
    metadata = {key: value for key, value in notebook["metadata"].items() if key != "widgets"}
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    # The folders stay, since a lecture of an older course has its assignment's name.
    return {str(FOLDER / PurePosixPath(path)): json.dumps(whole, indent=1).encode()}


def _with_id(cell: Cell, name: str) -> dict[str, Any]:
    stored = cell.stored()
    return stored | {"id": name, "metadata": stored["metadata"] | {"id": name}}


def _in_colab(cell: Cell) -> Iterator[Cell]:
    if cell.kind != "markdown":
        cell = replace(cell, outputs=[_with_one_picture(output) for output in cell.outputs])
        if cell.is_locked and cell.metadata.get("jupyter", {}).get("source_hidden"):
            titled = added_code.titled(cell.source)
            cell = replace(cell, source=titled, metadata={**cell.metadata, **_HIDDEN})
        yield cell
    elif cell.is_answer:
        yield cell
    else:
        yield _released_as(cell, in_colab_words(cell.source))
        for fold in FOLD.finditer(cell.source):
            yield _fold(fold["title"] or "More", fold["body"])


def _released_as(cell: Cell, text: str) -> Cell:
    """With a checksum of its own, it is known as ours after the instructor has reworded it."""
    cell = replace(cell, source=text)
    if "checksum" not in cell.marks:
        return cell
    marks = {**cell.marks, "checksum": cell.checksum}
    return replace(cell, metadata={**cell.metadata, "nbgrader": marks})


def _fold(title: str, text: str) -> Cell:
    """Colab keeps the HTML of an output. This one is stored, so the cell need not be run."""
    page = (
        '<details><summary style="display: list-item; cursor: pointer">Click to unfold</summary>'
        f'<div style="max-width: 48em">{lecture_html(in_colab_words(text))}</div></details>'
    )
    forms = {"text/html": page, "text/plain": "Run this cell to see it."}
    shown = {"output_type": "display_data", "data": forms, "metadata": {}}
    cell = _hidden_code(added_code.fold_cell(escape(" ".join(title.split()), False), page))
    return replace(cell, outputs=[shown])


def _hidden_code(source: str) -> Cell:
    return Cell("code", source, _HIDDEN)


def _with_one_picture(output: Mapping[str, Any]) -> Mapping[str, Any]:
    """A stored figure is there twice: as a PNG, and inside the HTML that Colab prefers."""
    forms = output.get("data", {})
    if "data:image/png" not in "".join(forms.get("text/html", "")):
        return output
    return {**output, "data": {kind: form for kind, form in forms.items() if kind != "image/png"}}
