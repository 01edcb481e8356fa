"""What a student is told at once: whether the notebook ran, and what is unanswered.

It comes from a run of its own, with no solution, hidden test or hidden data. In the graded run a
student's function sees the tests' calls, and a later cell could pass them on in an error message.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.grade import Report, Unit
from autograder.notebook.cell import Cell, cells_of, squeezed
from autograder.notebook.data_use import modules_imported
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
    blank: bool = False  # it has no answer that could get a verdict


def as_handed_out(unit: Unit) -> Unit:
    """Return the unit without its solutions, but with the files and libraries that they need."""
    assert unit.release
    imports = (f"import {module}" for module in modules_imported(cells_of(unit.source)))
    needs = Cell("code", "\n".join([*imports, *map(repr, unit.students_data)]))  # it is never run
    source = unit.release | {"cells": [*unit.release["cells"], needs.stored()]}
    return replace(unit, source=source, data=unit.students_data, decisions="")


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
    lines = [f"{file} ran from top to bottom."]
    if troubles:
        lines = [f"Not all of {file} ran here:", *(f"- {each}" for each in troubles)]
    if ID_CELL in report.untouched:  # first, as it may be why cells stopped
        lines[:0] = ["Your id is not typed in at the top. Type it, and run all cells again.", ""]
    lines += ["", "Still to do:" if lacking else "Every question has an answer."]
    lines += [f"- {each}" for each in lacking]
    judged = (entry for entry in unit.entries if unit.takes_own_data or not entry.is_open)
    return FirstLook(lines, blank=all(is_unanswered(unit, entry, report) for entry in judged))


def is_unanswered(unit: Unit, entry: Entry, report: Report) -> bool:
    """Say whether nothing but comments was added to what was handed out."""
    given, typed = unit.by_name[entry.name].source, report.answers.get(entry.name, "")
    new = set(map(squeezed, typed.splitlines())) - set(map(squeezed, given.splitlines()))
    return not any(line and (entry.is_open or not line.startswith("#")) for line in new)


def _gap(unit: Unit, entry: Entry, report: Report) -> str:
    if is_unanswered(unit, entry, report):
        return "no answer"
    # The sentence as handed out may still stand beside a copy that is filled in.
    before, *copies = re.split(rf"(?m)^{re.escape(entry.name)}\s*=", report.answers[entry.name])
    unfilled = all(_BLANK in copy for copy in copies or [before])
    left = unfilled and _BLANK in unit.by_name[entry.name].source
    return "a blank is not filled in" if left else ""
