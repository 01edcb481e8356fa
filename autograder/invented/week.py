"""The people's part in the demo: what an invented class hands in, and its markers' marks."""

import json
from pathlib import Path

from autograder.batch.refresh import refresh_feedback
from autograder.invented.downloads import Invented, write_canvas
from autograder.invented.notebooks import Choices, choices
from autograder.invented.prose import phrases
from autograder.invented.students import invent
from autograder.marking.settle import Given, give_score
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Mark, Marker, Seen, standings
from autograder.store.gradebook.ticks import Ticks

CLASS_SIZE = 30
_LEFT_FROM = 20  # the open answers of the last students are left to mark
_MARKERS = ("Pat Invented", "Sam Invented")


def write_download(folder: CourseFolder, unit: str, zip_path: Path, csv_path: Path) -> None:
    """Write a Canvas download with a late, a repairable, an unreadable and a missing notebook."""
    students = [Invented(s.name, s.notebook) for s in invent(folder, unit, CLASS_SIZE)]
    late, pasted, cut_off, absent = students[3], students[5], students[12], students[13]
    students[3] = Invented(late.name, late.notebook, late=True)
    students[5] = Invented(pasted.name, _without_metadata(pasted.notebook or b""))
    students[12] = Invented(cut_off.name, (cut_off.notebook or b"")[:4096])
    students[13] = Invented(absent.name, None)
    write_canvas(students, unit, zip_path, csv_path)


def score_open_answers(folder: CourseFolder, unit: str) -> int:
    """Have two invented markers mark most of the open answers, and return how many they did."""
    invented, scored = choices(unit), 0
    for place, standing in enumerate(standings(folder, unit)):
        for mark in standing.marks if place < _LEFT_FROM and not standing.problem else ():
            if given := _given(mark, invented[mark.entry.name]):
                seen = Seen(Marker(_MARKERS[scored % len(_MARKERS)]), mark.as_of)
                give_score(folder, unit, [standing.student], mark.entry, given, seen)
                scored += 1
    refresh_feedback(folder, unit)
    return scored


def _given(mark: Mark, options: Choices) -> Given | None:
    text = mark.answer.strip()
    if text in options.written:
        score, comment = options.marks[options.written.index(text)]
        earned = list(range(int(score)))  # the stock answers earn the first items, of 1 point each
    elif text and (parts := phrases(mark.entry.name)):
        earned, comment = parts.earned(text), parts.comment(text)
    else:
        return None
    return Given(None, comment, Ticks(frozenset(mark.rubric[at].id for at in earned)))


def _without_metadata(notebook: bytes) -> bytes:
    """Return the notebook as it is after its cells are pasted into a new one."""
    pasted = json.loads(notebook)
    for cell in pasted["cells"]:
        cell["metadata"] = {}
    return json.dumps(pasted).encode()
