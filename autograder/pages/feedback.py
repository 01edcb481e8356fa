"""One student's feedback page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose

from autograder.notebook.cell import Cell, Notebook, cells_of
from autograder.notebook.curriculum import practice_kinds, practice_path
from autograder.notebook.outline import Entry
from autograder.notebook.unit import Unit
from autograder.pages.render import render
from autograder.pages.rubric_lines import RubricLine, rubric_lines
from autograder.pages.work import Piece, clipped, part_of_report, work_in
from autograder.questions.reasons import to_student
from autograder.questions.result import CARRIED, Note, Result, Status
from autograder.store.gradebook import Mark

# The page has its own heading, the hint has done its job, and the link would lead nowhere.
_NOT_ASKED = re.compile(
    r"\A\s*#+ [^\n]*|<details.*?</details>"
    r"|^[^\n\[.]{0,30}\[[^\]]+\]\(\.\./lectures/[^)]*\)[.*_ ]*$",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Blank:
    text: str
    verdict: str  # "right", "wrong" or "held"; "" once a person has scored the sentence


@dataclass(frozen=True)
class Card:
    """One question as the page shows it."""

    mark: Mark
    status: Status
    verdict: Result | None  # the test's verdict, unless a person's score has replaced it
    pieces: list[Piece]
    sentence: list[tuple[str, Blank | None]]  # fixed words, each with the blank that follows

    @property
    def entry(self) -> Entry:
        return self.mark.entry

    @property
    def score(self) -> float | None:
        return None if self.mark.awaiting else self.mark.score

    @property
    def by_hand(self) -> bool:
        return self.mark.hand_score is not None

    @property
    def comment(self) -> str:
        """A hand score that no longer counts was for an earlier answer, and so was its comment."""
        return "" if self.by_hand and self.score is None else self.mark.comment

    @property
    def rubric(self) -> list[RubricLine]:
        return rubric_lines(self.mark)

    @property
    def prompt(self) -> str:
        return question_asked(self.entry)

    @property
    def notes(self) -> Sequence[Note]:
        if self.verdict is None:
            return ()
        held = self.verdict.score is None and to_student(self.verdict.reason, self.verdict.subject)
        return [Note(held)] if held else self.verdict.notes

    @property
    def mistakes(self) -> list[str]:
        return list(
            dict.fromkeys(note.mistake for note in self.notes if note.mistake not in ("", CARRIED))
        )

    @property
    def brief(self) -> str:
        """The answer as the grader found it, where the student's cells do not already show it."""
        answer = self.verdict.answer.strip() if self.verdict and not self.sentence else ""
        typed = " ".join(
            " ".join(p.text.split()) for p in self.pieces if p.kind == "code" or p.kind == "output"
        )
        return "" if answer in typed else clipped(answer, 10, 1000)


def question_asked(entry: Entry) -> str:
    """Return a prompt's Markdown without its heading, its hint and its link to the lecture."""
    return _NOT_ASKED.sub("", entry.prompt).strip()


def status_of(score: float | None, points: float, result: Result | None, written: bool) -> Status:
    """Return the status that goes with the score that counts."""
    if score is None:
        return Status.HELD
    if result and stands(result, score):
        return result.status
    if not written and score == 0:
        return Status.NOT_ATTEMPTED
    if score >= points:
        return Status.RIGHT
    return Status.PARTLY_RIGHT if score > 0 else Status.WRONG


def stands(result: Result, score: float | None) -> bool:
    """Say whether a test's verdict agrees with the score that counts."""
    if score is None or result.score is None:
        return score is None and result.score is None
    return isclose(result.score, score, abs_tol=1e-9)


def ran_here(marks: Sequence[Mark]) -> bool | None:
    """Say whether a report ran in grading as it did for the student. None if this is no report."""
    tests = [mark.result for mark in marks if mark.entry.is_whole_run]
    return all(each and each.score is not None for each in tests) if tests else None


def unit_title(source: Notebook, unit: str) -> str:
    first = source["cells"][0] if source["cells"] else {}
    heading = (
        re.match(r"\s*# +(.+)", first["source"]) if first.get("cell_type") == "markdown" else None
    )
    return heading[1].strip() if heading else unit


def feedback_page(
    unit: Unit,
    graded: Notebook | None,
    marks: Sequence[Mark],
    student: str,
    *,
    repairs: Sequence[str] = (),
    held: str = "",
    late: bool = False,
) -> str:
    """Return the page as HTML. `held` is the cause, when the whole submission waits."""
    cells = cells_of(graded) if graded and not held else ()
    cards = [_card(mark, cells, ran_here(marks)) for mark in marks if cells]
    kinds = practice_kinds(unit.name, unit.source)
    return render(
        "feedback.html",
        title=unit_title(unit.source, unit.name),
        student=student,
        repairs=repairs,
        held=held,
        late=late,
        cards=cards,
        practice=practice_path(unit.name) if kinds else "",
        practice_for={name: kind.title for kind in kinds for name in kind.questions},
        score=sum(card.score or 0 for card in cards),
        points=sum(entry.points for entry in unit.entries),
        waiting=[card for card in cards if card.status is Status.HELD],
        again=[card for card in cards if card.status in (Status.WRONG, Status.PARTLY_RIGHT)],
        skipped=[card for card in cards if card.status is Status.NOT_ATTEMPTED],
    )


def _card(mark: Mark, graded: Sequence[Cell], ran: bool | None) -> Card:
    score, result = None if mark.awaiting else mark.score, mark.result
    verdict = result if result and stands(result, score) else None
    sentence = sentence_of(result, judged=verdict is not None)
    if mark.entry.is_open and ran is not None:
        pieces = part_of_report(graded, mark.entry.name, ran=ran)
    else:
        pieces = work_in(graded, mark.entry.name)
    written = bool(pieces) or mark.hand_score is not None
    if sentence and len(pieces) == 1:
        pieces = []  # the one cell says no more than the sentence does
    return Card(
        mark, status_of(score, mark.entry.points, verdict, written), verdict, pieces, sentence
    )


def sentence_of(result: Result | None, *, judged: bool) -> list[tuple[str, Blank | None]]:
    if result is None or not result.details.get("blanks"):
        return []
    blanks = [
        Blank(blank["text"], blank["verdict"] if judged else "")
        for blank in result.details["blanks"]
    ]
    return list(zip(result.details["frames"], [*blanks, None], strict=True))
