"""The three kinds of thing that a person decides."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from autograder.notebook.cell import Notebook, cell_id
from autograder.notebook.outline import Entry
from autograder.pages.work import clipped
from autograder.questions.result import Result
from autograder.questions.sentences.holds import Hold
from autograder.store.gradebook import Mark, Standing
from course.names import names_in, statements

MOST_LINES = 80
MOST_LETTERS = 8000
_SOLUTION_MARK = re.compile(r"\A.*?^### BEGIN SOLUTION\n|^ *### \w+ SOLUTION\n?", re.S | re.M)


@dataclass(frozen=True)
class Answers:
    """The same answer to one question, from one student or several. It needs a score."""

    mark: Mark
    students: tuple[Standing, ...]

    @property
    def key(self) -> Hashable:
        return sameness(self.students[0], self.mark), self.students[0].student

    def wrong_answers_used(self) -> list[tuple[str, str]]:
        """Return the name and code of each, where everyone in the group wrote it the same way."""
        read = names_in(*statements(self.mark.answer)).reads
        written = (
            {
                (other.entry.name, other.answer)
                for other in student.marks
                if other.entry != self.mark.entry
                and (other.score or 0) < other.entry.points
                and other.entry.name in read
            }
            for student in self.students
        )
        return sorted(set.intersection(*written))


@dataclass(frozen=True)
class Words:
    """Words that the reader could not place. One decision settles all who used them."""

    hold: Hold
    entry: Entry
    students: tuple[Standing, ...]
    results: tuple[Result, ...]

    @property
    def key(self) -> Hashable:
        return self.hold


@dataclass(frozen=True)
class HeldFile:
    """A submission that is held whole, such as a file that is not a notebook."""

    student: Standing

    @property
    def key(self) -> Hashable:
        return self.student.student


Task = Answers | Words | HeldFile


def alike(waiting: Iterable[tuple[Standing, Mark]]) -> list[Answers]:
    """Put identical answers to one question together, the largest group first."""
    groups: dict[Hashable, list[tuple[Standing, Mark]]] = defaultdict(list)
    for student, mark in waiting:
        groups[sameness(student, mark)].append((student, mark))
    return [
        Answers(group[0][1], tuple(student for student, _ in group))
        for group in sorted(groups.values(), key=len, reverse=True)
    ]


def sameness(student: Standing, mark: Mark) -> Hashable:
    """Return all that a score could depend on, with the scores that the answer has."""
    scores = mark.auto_score, mark.hand_score, mark.comment, mark.flagged, mark.ticks
    return content(student, mark), scores


def content(student: Standing, mark: Mark) -> Hashable:
    """Spacing counts in code, but not in prose."""
    text = " ".join(mark.answer.split()) if mark.entry.is_open else mark.answer.strip()
    result = mark.result
    found = (result.answer, result.notes, result.score is None and result.cause) if result else None
    # The same words in two reports are about different analyses.
    in_report = any(each.entry.is_whole_run for each in student.marks)
    apart = student.student if student.problem or in_report or has_more(mark) else ""
    return mark.entry.name, text, found, apart


def has_more(mark: Mark) -> bool:
    """Say whether the text is only part of the answer: it is very long, or has a picture."""
    return shortened(mark.answer) != mark.answer or "(picture " in mark.answer


def shortened(text: str) -> str:
    return clipped(text, MOST_LINES, MOST_LETTERS)


def solution_of(source: Notebook, entry: Entry) -> str:
    answer = next(cell for cell in source["cells"] if cell_id(cell) == entry.name)
    return _SOLUTION_MARK.sub("", answer["source"]).strip()


def model_sentence(source: Notebook, entry: Entry) -> str:
    model = solution_of(source, entry)
    return " ".join(model.partition('"""')[2].partition('"""')[0].split()) or model
