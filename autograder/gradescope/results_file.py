"""Gradescope's results.json, from what is known of an upload so far.

Gradescope has no pending state, and shows a test with less than its maximum as failed. So an
answer that awaits review is a test with no score, maximum or status.
"""

import json
from dataclasses import dataclass
from typing import Any

from autograder.grade import Report, Unit
from autograder.gradescope.first_look import FirstLook, is_unanswered
from autograder.gradescope.terms import Show, Terms
from autograder.gradescope.tries import TRIES_KEY
from autograder.notebook.outline import Entry
from autograder.questions.reasons import Reason, to_student
from autograder.questions.result import Status
from autograder.terminal import printable

_MOST_LETTERS = 5000
_PROVISIONAL = (
    "Any score on this page is provisional. Your instructor grades the same upload again, reads "
    "the answers that await review, and gives you the final grade."
)
_NOT_CHECKED = (
    "Your upload was received, but the autograder could not finish checking it. It counts as "
    "handed in, and your instructor will grade it."
)
_LIMITED = (
    "Some of your code was stopped here before it finished, so this answer was not judged. Your "
    "instructor's grader may allow it more time and memory."
)


@dataclass(frozen=True)
class Known:
    """What is known of an upload. Whatever is still None has failed, if nothing more comes."""

    tries_before: int | None = None
    look: FirstLook | None = None
    report: Report | None = None


@dataclass(frozen=True)
class _Judged:
    entry: Entry
    score: float | None  # None awaits review
    lines: list[str]


def results_json(unit: Unit, terms: Terms, known: Known) -> bytes:
    judged = [_judged(unit, entry, known.report) for entry in unit.entries]
    shown = _shows_at_once(terms, known, judged)
    later = "after_published" if terms.show is Show.AFTER_PUBLISHING else "after_due_date"
    visibility = "visible" if shown else later
    upload = _test("Your upload", _about_upload(terms, known, shown), "visible")
    if known.look and known.look.unusable:
        upload["status"] = "failed"
    total = round(sum(each.score or 0 for each in judged), 4)
    # Gradescope shows no total while any test is hidden, so these are there even with no report.
    tests = [_test("Provisional total", _about_total(total, judged, known), visibility)]
    tests += [_question(each, visibility) for each in judged]
    counted = {} if known.tries_before is None else {TRIES_KEY: known.tries_before + shown}
    results = {
        "score": total,
        "output": _PROVISIONAL,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": counted,
        "tests": [upload, *tests],
    }
    return json.dumps(results, indent=1, allow_nan=False).encode()


def _shows_at_once(terms: Terms, known: Known, judged: list[_Judged]) -> bool:
    """An upload that uses no try shows no verdict, or students could get verdicts for free."""
    if not known.report or (known.look and known.look.unusable):
        return False
    if all(each.score is None for each in judged):
        return False
    if not terms.tries:
        return terms.show is Show.AT_ONCE
    wasted = not _finished(known) or bool(known.look and known.look.blank)
    return not wasted and known.tries_before is not None and known.tries_before < terms.tries


def _finished(known: Known) -> bool:
    if not known.report or known.report.problem:
        return False
    return not any(result.our_fault for result in known.report.results.values())


def _about_upload(terms: Terms, known: Known, shown: bool) -> list[str]:
    """With no verdicts due now, nothing here depends on the graded run."""
    lines = list(known.look.lines) if known.look else [_NOT_CHECKED]
    if known.look and not (shown or known.look.unusable):
        lines += ["", "This does not say whether an answer is right."]
    used, later = known.tries_before, terms.later
    if terms.tries and shown:
        said = f"This was try {(used or 0) + 1} of the {terms.tries} that show verdicts at once."
        said += f" You may upload more often, and see those verdicts {later}."
    elif terms.tries and used is not None and used >= terms.tries:
        said = f"You have no tries left. This upload counts, and its verdicts show {later}."
    elif terms.tries:
        said = "No verdicts are shown for this upload, so it did not use a try."
    elif terms.show is Show.AT_ONCE:
        said = "" if shown else "There are no verdicts to show for this upload."
    else:
        said = f"The verdicts show {later}."
    due_now = terms.tries > (used or 0) if terms.tries else terms.show is Show.AT_ONCE
    if due_now and not shown and known.look and not (known.look.unusable or known.look.blank):
        why = (
            "Every answer awaits review" if _finished(known) else "The autograder could not finish"
        )
        said = f"{why}, but the upload counts as handed in. {said}"
    return [*lines, "", said]


def _about_total(total: float, judged: list[_Judged], known: Known) -> list[str]:
    if known.look and known.look.unusable:
        return ["Nothing is scored, as this upload could not be graded."]
    waiting = sum(each.entry.points for each in judged if each.score is None)
    points = sum(each.entry.points for each in judged)
    if waiting == points:
        return [f"Nothing is scored yet. All {points:g} points await review."]
    lines = [f"Provisionally {round(total, 2):g} of {points:g} points."]
    if waiting:
        lines.append(f"Answers worth another {waiting:g} await review. Those points are not lost.")
    return [*lines, *(known.report.repairs if known.report else ())]


def _judged(unit: Unit, entry: Entry, report: Report | None) -> _Judged:
    if report is None or report.problem:
        return _Judged(entry, None, ["It was not graded here."])
    score, result = report.scores[entry.name], report.results.get(entry.name)
    if result is None:
        said = "A person marks this answer." if score is None else "No answer was found."
        return _Judged(entry, score, [said])
    notes = [note.message for note in result.notes]
    unanswered = result.status is Status.NOT_ATTEMPTED and is_unanswered(unit, entry, report)
    if entry.name in report.limited and not (result.is_right or unanswered):
        return _Judged(entry, None, [_LIMITED])
    if score is not None:
        return _Judged(entry, score, [f"{result.status.capitalize()}.", *notes])
    if result.reason is Reason.UNFINISHED:
        return _Judged(entry, None, [_LIMITED])
    # As on the feedback page, a test's notes on a held answer are for the marker if it has a cause.
    cause = to_student(result.reason, result.subject)
    # A sentence's first notes are on its held blanks. The rest would make it look wrong.
    held_blanks = len(result.details.get("holds", ())) or None
    return _Judged(entry, None, [cause] if cause else notes[:held_blanks])


def _question(judged: _Judged, visibility: str) -> dict[str, Any]:
    entry = judged.entry
    if judged.score is None:
        worth = f"{entry.points:g} point{'s' * (entry.points != 1)}"
        lines = ["This answer awaits review. It has not been marked wrong.", *judged.lines]
        return _test(f"{entry.title}: awaits review ({worth})", lines, visibility)
    scored = {"score": judged.score, "max_score": entry.points}
    return _test(entry.title, judged.lines, visibility) | scored


def _test(name: str, lines: list[str], visibility: str) -> dict[str, Any]:
    text = "\n".join(lines).strip()
    return {
        "name": printable(name),
        "name_format": "text",
        "output": printable(text[:_MOST_LETTERS]) + "…" * (len(text) > _MOST_LETTERS),
        "output_format": "text",
        "visibility": visibility,
    }
