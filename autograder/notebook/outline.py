"""The questions of a source notebook: their prompts, points, rubrics and lecture sections."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autograder.notebook.cell import BEGIN_HIDDEN, END_HIDDEN, TEST_SUFFIX, Cell, cells_of
from course.names import calls_in

_HEADING = re.compile(r"^#+ +(.*?)(?: \([\d.]+ points?\))? *$", re.MULTILINE)
_LECTURE_LINK = re.compile(r"\[([^\]]+)\]\(\.\./lectures/[^)]*\)")


@dataclass(frozen=True)
class Entry:
    """One question: a prompt, an answer cell NAME and a test cell NAME_test."""

    name: str
    title: str
    prompt: str  # Markdown, heading and hint included
    points: float
    is_open: bool
    lecture_section: str  # the text of the prompt's link to the lecture, or ""
    rubric: str  # of an open question: the comments in its hidden part. Never shown to students.
    kind: str = ""  # the self-check that declares it, such as "number" or "sentence"

    @property
    def is_function(self) -> bool:
        return self.kind.endswith("function")

    @property
    def is_whole_run(self) -> bool:
        return self.kind == "report"

    @property
    def graded_cell(self) -> str:
        """The id under which the gradebook keeps this question's score."""
        return self.name if self.is_open else self.name + TEST_SUFFIX


def hidden_part(source: str) -> str:
    return source.partition(BEGIN_HIDDEN)[2].partition(END_HIDDEN)[0]


def outline(notebook: Mapping[str, Any]) -> list[Entry]:
    """Return the questions in order."""
    cells = cells_of(notebook)
    by_name = {cell.name: cell for cell in cells}
    return [
        _entry(before.source if before.kind == "markdown" else "", cell, test)
        for before, cell in itertools.pairwise([Cell("raw", ""), *cells])
        if cell.name and (test := by_name.get(cell.name + TEST_SUFFIX))
    ]


def _entry(prompt: str, answer: Cell, test: Cell) -> Entry:
    is_open = bool(answer.marks.get("grade"))
    heading, link = _HEADING.search(prompt), _LECTURE_LINK.search(prompt)
    comments = re.findall(r"^# ?(.*)$", hidden_part(test.source), re.MULTILINE)
    called = (name.partition(".") for name, _ in calls_in(test.source))
    return Entry(
        answer.name,
        title=heading[1] if heading else answer.name,
        prompt=prompt,
        points=(answer if is_open else test).points,
        is_open=is_open,
        lecture_section=link[1] if link else "",
        rubric="\n".join(comments) if is_open else "",
        kind=next((kind for module, _, kind in called if module == "check"), ""),
    )
