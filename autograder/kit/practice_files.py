"""A unit's practice, as the two files that a kit holds: a notebook and its pool."""

import json
import re
from contextlib import suppress

from autograder.bank.filling import filled, stamp_of
from autograder.notebook.curriculum import practice_kinds, practice_path, shipped_practice
from autograder.notebook.ipynb import read_course_notebook
from autograder.pages.feedback import unit_title
from autograder.store.files import write_whole
from autograder.store.folder import CourseFolder
from course.errors import CourseError
from course.practice.dealer import POOLS
from course.practice.problems import SUFFIX, read_pool

_OPENING = """\
# Practice: {title}

Run the cell below (click it, and press Shift+Enter). It deals a problem, and tells you at once \
how you did. Nothing here is graded or sent anywhere. Your progress is kept, and the kinds that \
you miss come back.

A number needs three significant digits, or two in a sentence. In place of a number you can \
type the sum that gives it, such as `12.5 + 3 * 0.4` or `exp(0.2)`.\
"""
_PLAIN = """\
## Without the panel

If no panel appears above, or you prefer code, type these into the cell below, one at a time.

| Type | To |
| :-- | :-- |
| `practice.deal()` | get a problem |
| `practice.answer(12.5)` | answer it. Each problem shows the form of its answer. |
| `practice.hint()` | get a hint |
| `practice.worked()` | see the worked answer |
| `practice.progress()` | see where you stand |\
"""


def practice_files(folder: CourseFolder, unit: str) -> dict[str, bytes]:
    """Return the files, if the unit has practice. The course keeps a copy for its instructor."""
    if (pool := pool_file(folder, unit)) is None:
        return {}
    title = unit_title(read_course_notebook(folder.source(unit)), unit)
    page, copy = notebook(unit, title), folder.root / practice_path(unit)
    if not copy.exists():
        write_whole(copy, page)
    return {practice_path(unit): page, pool_path(unit): pool}


def pool_file(folder: CourseFolder, unit: str) -> bytes | None:
    """Return the unit's pool, which is filled only when what it is made from has changed."""
    if not (kinds := practice_kinds(unit, read_course_notebook(folder.source(unit)))):
        return None
    saved = folder.root / pool_path(unit)
    with suppress(CourseError):
        pool = read_pool(saved)
        if (pool.unit, pool.stamp) == (unit, stamp_of(kinds)):
            return saved.read_bytes()
    try:
        content = filled(unit, kinds).to_bytes()
    except CourseError as error:
        raise CourseError(f"{unit}: {error}") from error
    write_whole(saved, content)
    return content


def pool_path(unit: str) -> str:
    return f"practice/{POOLS}/{unit}{SUFFIX}"


def notebook(unit: str, title: str) -> bytes:
    """It holds no problem, so a new pool never puts a second version beside a student's own."""
    # A shipped assignment's title speaks of its own data, which no problem here uses.
    subject = unit.partition("-")[2].replace("-", " ") if unit in shipped_practice() else ""
    subject = subject.capitalize() or re.sub(r"^Assignment.*?: ", "", title)
    opened = f"from course.practice import load\n\npractice = load({json.dumps(unit)})"
    code: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
    text: dict[str, object] = {"cell_type": "markdown"}
    cells = {
        "title": {**text, "source": _OPENING.format(title=subject)},
        "panel": {**code, "source": f"{opened}\npractice.panel()"},
        "plain": {**text, "source": _PLAIN},
        "yours": {**code, "source": ""},
    }
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    whole = {
        "cells": [{**cell, "id": name, "metadata": {}} for name, cell in cells.items()],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(whole, indent=1).encode()
