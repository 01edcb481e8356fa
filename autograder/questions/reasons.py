"""Why an answer is held, and how to say so to the student and to the person who marks it."""

from enum import StrEnum


class Reason(StrEnum):
    """Stored by value. A wording's {} is the hold's subject: a name, an error or a line of code."""

    # The test could not judge it, and its notes say why.
    UNCLEAR = "unclear"
    CALLS_WRONG_ANSWER = "calls a wrong answer"
    # Something unseen may explain it.
    UNAVAILABLE = "library or file"
    RAN_THERE = "ran for the student"
    PAST_A_LIMIT = "past a limit"
    OTHER_VERSION = "other version"
    UNCONFIRMED = "worked in Colab, with no saved outputs"
    OTHER_VALUE = "other saved value"
    RUN_ORDER = "run order"
    WRITTEN_ELSEWHERE = "written elsewhere"
    DOCUMENT = "document"
    CORRECTED_BELOW = "corrected below"
    OTHER_ID = "other id"
    REWORDED = "reworded"
    ADDED_LATER = "added later"
    SENTENCE_NOT_RUN = "sentence not run"
    DOES_NOT_RUN = "does not run here"
    # It may have inherited its fault.
    CHANGED_INPUT = "changed input"
    SHARED_WORKING = "shared working"
    NEEDS_OWN_INPUT = "needs own input"
    OTHER_CODING = "other coding"
    # The whole notebook.
    UNREADABLE = "unreadable file"
    UNFINISHED = "unfinished"
    # No fault of the student's.
    TEST_FAILED = "test failed"
    SET_UP_FAILED = "set-up failed"
    BAD_DATA = "bad data"
    GRADER_FAILED = "grader failed"


_OURS = {
    Reason.TEST_FAILED: "This question's test failed.",
    Reason.SET_UP_FAILED: "One of the assignment's own cells failed.",
    Reason.BAD_DATA: "The course's data are missing or changed.",
    Reason.GRADER_FAILED: "The grader stopped working.",
}
OUR_FAULTS = frozenset(_OURS)
_CAUSES = _OURS | {
    Reason.UNAVAILABLE: "This answer uses something that the grader does not have ({}).",
    Reason.RAN_THERE: (
        "This answer stops with an error here, but not in the saved notebook. It may need a cell "
        "that was changed or deleted since, or another version of a library."
    ),
    Reason.PAST_A_LIMIT: (
        "This answer was stopped before it finished. It may be right, and only need more time or "
        "memory than the grader allows."
    ),
    Reason.OTHER_VERSION: (
        "This answer may work with other versions of Python's libraries than the grader's, such "
        "as Colab's. They differ on {}."
    ),
    Reason.UNCONFIRMED: (
        "This answer could not be confirmed. It was worked in Colab, whose libraries are other "
        "versions, and the notebook has no saved output to show how it came out there."
    ),
    Reason.OTHER_VALUE: "This answer had another value when its self-check last ran.",
    Reason.RUN_ORDER: "The cells that set `{}` were last run in another order than they stand in.",
    Reason.WRITTEN_ELSEWHERE: "Something was written for this question, but not in `{}` itself.",
    Reason.DOCUMENT: "The notebook has no answer here, but another document was handed in with it.",
    Reason.CORRECTED_BELOW: "This answer comes out differently after the cells further down.",
    Reason.OTHER_ID: "The notebook gives an id, or draws a sample, outside the cells meant for it.",
    Reason.REWORDED: "This question was set differently in the notebook that was handed in.",
    Reason.ADDED_LATER: "This question was added after this copy of the notebook was handed out.",
    Reason.SENTENCE_NOT_RUN: "Python could not run the cell with this sentence ({}).",
    Reason.DOES_NOT_RUN: "The notebook did not run from top to bottom here. {}",
    Reason.CHANGED_INPUT: "This answer could not be confirmed, and the line `{}` may be why.",
    Reason.SHARED_WORKING: "This answer could not be confirmed. It uses `{}`, which may be why.",
    Reason.NEEDS_OWN_INPUT: "This answer builds on `{}`, and could not be tried apart from it.",
    Reason.OTHER_CODING: (
        "This answer builds on a fit whose coefficients are coded otherwise than in the solution, "
        "such as with another baseline or center."
    ),
    Reason.UNREADABLE: "{}",
    Reason.UNFINISHED: "{}",
}


def cause(reason: Reason, subject: str) -> str:
    """Return what a marker is told, or "" if the test's own notes say it."""
    return _CAUSES.get(reason, "").format(subject)


def to_student(reason: Reason, subject: str) -> str:
    if reason in OUR_FAULTS:
        return f"{_OURS[reason]} This is no fault of yours, and the answer will be graded again."
    if reason is Reason.ADDED_LATER:
        return f"{_CAUSES[reason]} Your instructor will decide how it counts."
    return (said := cause(reason, subject)) and f"{said} Your instructor will read it."
