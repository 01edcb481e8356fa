"""What a student is told at once: whether the notebook ran, and what is unanswered.

It comes from a run of its own, with no solution, hidden test or hidden data. In the graded run a
student's function sees the tests' calls, and a later cell could pass them on in an error message.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.grade import Report, Unit
from autograder.notebook.cell import squeezed
from autograder.notebook.outline import Entry
from autograder.questions.reasons import OUR_FAULTS, Reason
from course.record import ID_CELL

_BLANK = "____"
_MOST_TROUBLES = 10
# Without their hidden parts the tests report nothing, which is a failure only in a graded run.
_NOT_RUN = OUR_FAULTS - {Reason.TEST_FAILED}


@dataclass(frozen=True)
class FirstLook:
    lines: Sequence[str]
    unusable: bool = False  # the upload holds no notebook that can be graded
    blank: bool = False


def as_handed_out(unit: Unit) -> Unit:
    assert unit.release
    return replace(unit, source=unit.release, data=unit.students_data, decisions="")


def refused(problem: str) -> FirstLook:
    return FirstLook([problem, "Nothing was graded. Put that right, and upload again."], True)


def first_look(unit: Unit, report: Report, file: str) -> FirstLook | None:
    """Read a report on the unit as handed out. There is nothing to say if we failed to run it."""
    reasons = {result.reason: result.subject for result in report.results.values()}
    if reasons.keys() & _NOT_RUN:
        return None
    if report.problem:
        return refused(report.problem.replace(f"{unit.name}.ipynb", file))  # our copy's name
    troubles = list(report.troubles[:_MOST_TROUBLES])
    if more := len(report.troubles) - len(troubles):
        troubles.append(f"So it went with {more} more.")
    if Reason.UNFINISHED in reasons:
        troubles.append(reasons[Reason.UNFINISHED])
    gaps = {entry.title: _gap(unit, entry, report) for entry in unit.entries}
    lacking = [f"{title}: {gap}" for title, gap in gaps.items() if gap]
    if ID_CELL in report.untouched:
        lacking.insert(0, "Your id, at the top: not typed in")
    lines = [f"{file} ran from top to bottom."]
    if troubles:
        lines = [f"Not all of {file} ran here:", *(f"- {each}" for each in troubles)]
    lines += ["", "Still to do:" if lacking else "Every question has an answer."]
    lines += [f"- {each}" for each in lacking]
    lines += ["", "This does not say whether an answer is right."]
    return FirstLook(lines, blank=all(is_unanswered(unit, entry, report) for entry in unit.entries))


def is_unanswered(unit: Unit, entry: Entry, report: Report) -> bool:
    """Say whether nothing but comments was added to what was handed out."""
    given, typed = unit.by_name[entry.name].source, report.answers.get(entry.name, "")
    new = set(map(squeezed, typed.splitlines())) - set(map(squeezed, given.splitlines()))
    return not any(line and (entry.is_open or not line.startswith("#")) for line in new)


def _gap(unit: Unit, entry: Entry, report: Report) -> str:
    if is_unanswered(unit, entry, report):
        return "no answer"
    left = _BLANK in unit.by_name[entry.name].source and _BLANK in report.answers[entry.name]
    return "a blank is not filled in" if left else ""
