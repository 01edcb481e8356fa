"""The students whose work matches a solution well beyond what a right answer must."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from autograder.copying.code_runs import TELLING, SolutionCode, given_phrases
from autograder.copying.published import Published, published
from autograder.copying.word_pairs import SolutionWords, given_pairs
from autograder.notebook.outline import Entry
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Standing

_MARKER = re.compile(r"^[ \t]*#+ *(?:BEGIN|END) SOLUTION", re.MULTILINE)
_MOST_LETTERS = 20_000  # of one answer


@dataclass(frozen=True)
class Alike:
    """One answer, beside the solution that it matches."""

    entry: Entry
    answer: str
    solution: str


@dataclass(frozen=True)
class CloseWork:
    student: str
    name: str
    answers: Sequence[Alike]
    has_markers: bool  # lines that only a solution notebook has
    solutions_id: str  # the id that the solutions were worked with, if this student typed it


class Comparer:
    """One unit's solutions, made ready for a class."""

    def __init__(self, unit: Published) -> None:
        given = [*(cell.source for cell in unit.handed_out), *unit.lecture]
        pairs = given_pairs(given)
        phrases = given_phrases(
            [*(c.source for c in unit.handed_out if c.is_code), *unit.code_taught]
        )
        asked = [cell for cell in unit.handed_out if cell.is_code and not cell.is_test]
        kept = {name for cell in asked for name in cell.names.binds | _parameters(cell.source)}
        self._unit = unit
        self._words = {
            entry: {text: SolutionWords(text, pairs) for text in unit.solutions[entry.name]}
            for entry in unit.entries
            if entry.is_open
        }
        # A sentence's blanks leave too few words to choose.
        self._code = {
            entry: {text: SolutionCode(text, phrases, kept) for text in unit.solutions[entry.name]}
            for entry in unit.entries
            if not entry.is_open and entry.kind != "sentence"
        }
        shown = "\n".join(given)
        self._ids = {typed.casefold() for typed in unit.ids if typed not in shown}

    @classmethod
    def of(cls, folder: CourseFolder, unit: str) -> Self:
        return cls(published(folder, unit))

    def close_work(self, standings: Sequence[Standing]) -> list[CloseWork]:
        graded = (each for each in standings if each.marks and not each.problem)
        found = (
            self.compare(s.student, s.name, {m.entry.name: m.answer for m in s.marks}, s.sample_ids)
            for s in graded
        )
        return [each for each in found if each]

    def compare(
        self, student: str, name: str, answers: Mapping[str, str], ids: set[str]
    ) -> CloseWork | None:
        """`answers` are by question, and `ids` are those that the student's samples came from."""
        answers = {question: text[:_MOST_LETTERS] for question, text in answers.items()}
        worded, coded, repeated = list[Alike](), list[Alike](), 0
        for entry, wordings in self._words.items():
            answer = answers.get(entry.name, "")
            if solution := next((s for s, each in wordings.items() if each.is_in(answer)), ""):
                worded.append(Alike(entry, answer, solution))
        for entry, workings in self._code.items():
            answer = answers.get(entry.name, "")
            counts = ((each.repeated_in(answer), text) for text, each in workings.items())
            count, solution = max(counts, default=(0, ""))
            if count:
                coded.append(Alike(entry, answer, solution))
                repeated += count
        has_markers = any(map(_MARKER.search, answers.values()))
        solutions_id = min((ids & self._ids) - {student.casefold()}, default="")
        if not (worded or repeated >= TELLING or has_markers or solutions_id):
            return None
        alike = sorted([*worded, *coded], key=lambda each: self._unit.entries.index(each.entry))
        return CloseWork(student, name, alike, has_markers, solutions_id)


def _parameters(code: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(re.findall(r"def \w+\(([^)]*)\)", code))))
