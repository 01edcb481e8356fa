"""The steps that every hidden test shares: attempted, right shape, and only then its own judge."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.questions.publish import report
from autograder.questions.reasons import Reason
from autograder.questions.result import Note, Result, Status
from course.check import shapes, workspace
from course.check.answers import Answer, Model, Numbers
from course.check.question import Question, typed_id


@dataclass(frozen=True)
class Verdict:
    """A judge's finding: the share of the points earned, or None to hold the answer."""

    share: float | None
    notes: tuple[Note, ...] = ()
    attempted: bool = True
    reason: Reason = Reason.UNCLEAR
    crashed: bool = False
    details: Mapping[str, Any] = field(default_factory=dict)


RIGHT = Verdict(1.0)


def wrong(note: Note) -> Verdict:
    return Verdict(0.0, (note,))


def not_attempted(reason: str) -> Verdict:
    return Verdict(0.0, (Note(reason),), attempted=False)


def score(
    question: Question,
    points: float,
    judge: Callable[[Answer], Verdict],
    explain_shape: Callable[[Answer], Note | None] = lambda answer: None,
) -> float:
    """Fetch the answer, have it judged if it has the right shape, and report the result.

    `explain_shape` may name a mistake, such as a missing column, that gives the wrong shape.
    """
    answer = workspace.current().fetch(question.name)
    if reason := question.why_not_attempted(answer):
        verdict = not_attempted(reason)
    elif problem := question.shape_problem(answer):
        general = Note(f"Look at `{question.name}`. {problem}", "wrong kind of answer")
        verdict = wrong(explain_shape(answer) or general)
    else:
        verdict = judge(answer)
    result = Result(
        question.name,
        _status(verdict),
        None if verdict.share is None else round(points * verdict.share, 4),
        float(points),
        verdict.notes,
        answer=_in_brief(answer),
        reason=verdict.reason,
        crashed=verdict.crashed,
        details=verdict.details,
    )
    return report(with_sample_id(result, question))


def with_sample_id(result: Result, question: Question) -> Result:
    if not question.own_sample:
        return result
    return replace(result, sample_id=(typed := typed_id()), needs_id=not typed)


def _status(verdict: Verdict) -> Status:
    if not verdict.attempted:
        return Status.NOT_ATTEMPTED
    known: dict[float | None, Status] = {None: Status.HELD, 0: Status.WRONG, 1: Status.RIGHT}
    return known.get(verdict.share, Status.PARTLY_RIGHT)


def _in_brief(answer: Answer) -> str:
    match answer:
        case Numbers(values) if len(values) <= 4:
            return ", ".join(f"{value:.7g}" for value in values)
        case Numbers():
            return shapes.in_words(answer)
        case Model(response, estimates, rows):
            terms = ", ".join(f"{term} {value:.7g}" for term, value in estimates.items())
            return f"{response}{f' fitted to {rows} rows' * bool(rows)}: {terms}"[:300]
    return ""
