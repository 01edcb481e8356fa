"""A unit as files in the zip, and back again."""

import json
from dataclasses import replace
from pathlib import Path

from autograder.notebook.cell import Notebook, cells_of
from autograder.notebook.exams import is_exam
from autograder.notebook.identify import title_of
from autograder.notebook.ipynb import read_course_notebook
from autograder.notebook.unit import DECISIONS_FILE, Unit
from course.data_files import FOLDER_NAME, VOCABULARY_FILE

_TOP = "unit"


def pack_unit(unit: Unit) -> dict[str, bytes]:
    assert unit.release
    files = {
        f"source/{unit.name}.ipynb": _without_outputs(unit.source),
        "release.ipynb": _without_outputs(unit.release),
        VOCABULARY_FILE: unit.vocabulary.encode(),
        DECISIONS_FILE: unit.decisions.encode(),
    }
    files |= {f"{FOLDER_NAME}/{name}": path.read_bytes() for name, path in unit.data.items()}
    # What students have anyway, so that one who uploads it by mistake is told what it is.
    for (kind, name), path in unit.others.items():
        notebook = read_course_notebook(path)
        pack = _only_title_and_names if is_exam(notebook) else _without_outputs
        files[f"others/{kind}/{name}.ipynb"] = pack(notebook)
    return {f"{_TOP}/{name}": content for name, content in files.items()}


def unpack_unit(source: Path, name: str) -> Unit:
    top = source / _TOP
    return Unit.read(
        top / "source" / f"{name}.ipynb",
        top / FOLDER_NAME,
        vocabulary=(top / VOCABULARY_FILE).read_text("utf-8"),
        decisions=(top / DECISIONS_FILE).read_text("utf-8"),
        release=read_course_notebook(top / "release.ipynb"),
        others={(path.parent.name, path.stem): path for path in sorted(top.glob("others/*/*"))},
    )


def _only_title_and_names(exam: Notebook) -> bytes:
    """Enough to recognize it, and nothing of what it asks."""
    title = title_of(cells := cells_of(exam))
    bare = [replace(c, source=title if c.source.startswith(title) else "").stored() for c in cells]
    return _without_outputs({**exam, "cells": bare})


def _without_outputs(notebook: Notebook) -> bytes:
    cells = [replace(cell, outputs=(), pictures={}).stored() for cell in cells_of(notebook)]
    return json.dumps({**notebook, "cells": cells}).encode()
