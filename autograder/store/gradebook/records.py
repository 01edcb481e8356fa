"""Where a student stands on a unit, and the record of how that was reached."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from autograder.notebook.outline import Entry
from autograder.questions.result import Result
from autograder.store.gradebook.ticks import Signature, StoredItem, Ticks
from course.errors import CourseError

RECORD_VERSION = 1
TO_MARK = "This answer waits for a person to mark it."
FLAGGED = "The answer, its points or its rubric changed after it was marked by hand."


class State(StrEnum):
    GRADED = "graded"
    HELD = "held"
    MISSING = "missing"


@dataclass(frozen=True)
class Mark:
    """One student's standing on one question."""

    entry: Entry
    result: Result | None  # the test's verdict; None for an open question that was asked
    answer: str  # the answer cell's text, with the cells that the student added to the question
    auto_score: float | None
    hand_score: float | None = None
    extra_credit: float = 0.0
    comment: str = ""  # given by hand
    flagged: bool = False  # the answer or its points changed under a hand-given score or comment
    as_of: int = field(default=0, compare=False)  # the history's last number when this was read
    rubric: tuple[StoredItem, ...] = ()  # the question's items
    ticks: Ticks | None = None  # what the hand score is made of, if it was given by rubric
    signed: Signature | None = field(default=None, compare=False)

    @property
    def score(self) -> float | None:
        """The score that counts, or None if there is none yet."""
        given = self.auto_score if self.hand_score is None else self.hand_score
        return None if given is None else given + self.extra_credit

    @property
    def awaiting(self) -> bool:
        return self.score is None or self.flagged

    @property
    def cause(self) -> str:
        """Why it waits for a person, or ""."""
        if self.flagged:
            return FLAGGED
        if not self.awaiting:
            return ""
        return self.result.cause if self.result else TO_MARK


@dataclass(frozen=True)
class Standing:
    """One student's standing on one unit."""

    unit: str
    student: str
    name: str  # "First Last", or ""
    max_score: float
    marks: tuple[Mark, ...] = ()  # none when missing or stale
    repairs: tuple[str, ...] = ()
    problem: str = ""  # why the whole submission is held
    stale: bool = False  # `regcourse grade` has yet to see this submission, or these tests
    timestamp: datetime | None = None  # UTC, as is `due`
    due: datetime | None = None  # with the student's extension
    token: str = ""  # of the record that the marks came with
    due_confirmed: bool = False  # `regcourse due` set it, and not nbgrader, which misreads zones

    @property
    def state(self) -> State:
        if self.problem or any(mark.awaiting for mark in self.marks):
            return State.HELD
        return State.GRADED if self.marks else State.MISSING

    @property
    def causes(self) -> tuple[str, ...]:
        if self.problem:
            return (self.problem,)
        return tuple(f"{mark.entry.name}: {mark.cause}" for mark in self.marks if mark.awaiting)

    @property
    def score_so_far(self) -> float:
        return round(sum(mark.score or 0.0 for mark in self.marks), 6)

    @property
    def score(self) -> float | None:
        """The total before any late penalty. Only a graded student has one."""
        return self.score_so_far if self.state is State.GRADED else None

    @property
    def seconds_late(self) -> float:
        if self.timestamp is None or self.due is None:
            return 0.0
        return max(0.0, (self.timestamp - self.due).total_seconds())

    @property
    def surely_late(self) -> bool:
        return self.due_confirmed and self.seconds_late > 0

    @property
    def sample_ids(self) -> set[str]:
        return {mark.result.sample_id for mark in self.marks if mark.result} - {""}


@dataclass(frozen=True)
class Record:
    """What one grading was made from, and what it found. Stored as JSON in the gradebook."""

    token: str  # names this grading, and the files that belong to it
    submission: str  # digests of the inputs
    course: str
    decisions: str
    problem: str
    repairs: tuple[str, ...]
    answers: Mapping[str, str]
    results: Mapping[str, Result]

    def to_json(self) -> str:
        return json.dumps({"version": RECORD_VERSION, **vars(self)}, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Record":
        stored = json.loads(text)
        if stored.pop("version") > RECORD_VERSION:
            raise CourseError(
                "This gradebook was written by a later regcourse. Upgrade to read it."
            )
        results = {name: Result.from_stored(each) for name, each in stored["results"].items()}
        return cls(**stored | {"repairs": tuple(stored["repairs"]), "results": results})
