"""What a hidden test concludes, and how that is kept in the graded notebook and the gradebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from autograder.questions.reasons import OUR_FAULTS, Reason, cause

# Stored in graded notebooks. Add fields with defaults; any other change needs a new version.
MIME = "application/vnd.regcourse.result.v1+json"
CARRIED = "right method on an earlier wrong value"
OWN_CODING = "read off a fit that is coded otherwise"  # a result with this note is held
RECODED = "recoded"  # among the details of a wrong fit that is also coded otherwise than its key
OWN_PREDICTORS = "own predictors"  # and those of its variables that the key has no coefficient for
READY_MADE = "ready-made routine"
# These names say how an answer is off and not why, so the fault may lie in what it was given.
SYMPTOMS = frozenset(
    ("", "wrong rows", "wrong points", "wrong line", "wrong number", "result is NaN")
    + ("wrong response", "other model")
    + ("undefined name", "stops with an error", "does not finish")
    + ("cell raised an error", "cell was stopped")
    + ("rounding too early",)  # one of a dozen roundings can match by chance
)
# These are made in fitting a model, and show in everything that is read off it.
IN_THE_FIT = frozenset(
    ("x and y swapped", "wrong variable", "full data for own sample", "no intercept")
    + ("wrong family", "other level of the outcome", "log forgotten", "term missing", "extra term")
    + ("factor as a number", "wrong weights", "wrong offset")
)


class Status(StrEnum):
    RIGHT = "right"
    PARTLY_RIGHT = "partly right"
    WRONG = "wrong"
    NOT_ATTEMPTED = "not attempted"
    HELD = "held"


@dataclass(frozen=True)
class Note:
    """A sentence for the student. `mistake` is the short name of a known mistake, or ""."""

    message: str
    mistake: str = ""
    exact: bool = field(default=False, compare=False)  # it accounts for every digit of the answer


@dataclass(frozen=True)
class Result:
    """The verdict on one answer. Nothing in it gives away a key, so students may see all of it."""

    question: str
    status: Status
    score: float | None  # None when held
    points: float
    notes: tuple[Note, ...] = ()
    answer: str = ""  # the answer in brief: a number, a fitted equation, the filled-in sentence
    sample_id: str = ""  # on a question about the student's own sample
    crashed: bool = False  # the answer's cell, or a call of its function, stopped with an error
    needs_id: bool = False  # not attempted because no id was typed, whatever the answer
    details: Mapping[str, Any] = field(default_factory=dict)  # JSON that one kind of question adds
    reason: Reason = Reason.UNCLEAR  # why it is held, if it is
    subject: str = ""  # what that reason is about
    second_run: bool = False  # it was also tried on clean inputs

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Result":
        known = {each.name: stored[each.name] for each in fields(cls) if each.name in stored}
        unstated = (
            Reason.GRADER_FAILED if stored.get("our_fault") else Reason.UNCLEAR
        )  # release 0.1
        known["reason"] = Reason(stored.get("reason", unstated))
        known["notes"] = tuple(Note(**note) for note in stored["notes"])
        known["status"] = Status(stored["status"])
        return cls(**known)

    def held(self, reason: Reason, subject: str = "") -> "Result":
        """Hold it for what its test could not see. The test's notes are for the marker."""
        held = replace(self, status=Status.HELD, score=None, details={})
        return replace(held, reason=reason, subject=subject)

    def scored(self, score: float, *notes: Note) -> "Result":
        status = {self.points: Status.RIGHT, 0: Status.WRONG}.get(score, Status.PARTLY_RIGHT)
        return replace(self, status=status, score=score, notes=notes, reason=Reason.UNCLEAR)

    @property
    def is_right(self) -> bool:
        return self.status is Status.RIGHT

    @property
    def our_fault(self) -> bool:
        return self.status is Status.HELD and self.reason in OUR_FAULTS

    @property
    def mistakes(self) -> set[str]:
        return {note.mistake for note in self.notes}

    @property
    def cause(self) -> str:
        """Why it is held, in words for the marker."""
        return cause(self.reason, self.subject) or next((n.message for n in self.notes), "")

    def bundle(self) -> dict[str, object]:
        """Return the test cell's output: text for people, and data for the other commands."""
        if self.score is None:
            heading = f"NEEDS REVIEW. {cause(self.reason, self.subject)}".strip()
        else:
            heading = f"{self.status.capitalize()}: {self.score:g} of {self.points:g}."
        text = "\n".join([heading, *(note.message for note in self.notes)])
        notes = [vars(note).copy() for note in self.notes]
        plain = {"status": self.status.value, "reason": self.reason.value, "notes": notes}
        return {"text/plain": text, MIME: vars(self) | plain}


def carried_note(at_fault: Sequence[str]) -> Note:
    said = f"Your own work here is right. It builds on {listed(at_fault)}"
    return Note(f"{said}, and what went wrong there does not cost you twice.", CARRIED)


def listed(names: Sequence[str]) -> str:
    *most, last = [f"`{name}`" for name in names] or ["an earlier answer"]
    return f"{', '.join(most)} and {last}" if most else last
