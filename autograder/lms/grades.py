"""The grades as they leave the course: after drafts, groups, lateness and penalties."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.batch.commit import has_graded_notebook
from autograder.lms import receipts
from autograder.lms.adapter import Stated
from autograder.lms.adapters import PLAIN
from autograder.lms.lateness import Penalty, Timing, course_penalty
from autograder.lms.receipts import Receipt, UnitRecord
from autograder.notebook.ipynb import CannotGradeError
from autograder.store.clock import to_utc
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Standing, State, standings
from autograder.store.gradebook.due_dates import DueDate, course_zone, due_date, extended
from autograder.store.submitted import awaited_note, note, submission_time

DRAFT = "A draft that was never submitted. `regcourse export --drafts` counts drafts."
UNDATED = (
    "The work was replaced with no later time to show that this is the newer. Collect a fresh "
    "download with a fresh worksheet, or collect the right notebook with --student."
)
RESUBMITTED = "The LMS has another submission time than when it was collected. Download it again."


@dataclass(frozen=True)
class FinalGrade:
    student: str
    name: str
    status: State
    score: float | None  # after the penalty. Only a graded student has one.
    max_score: float
    late: bool | None = False  # None until the due date is confirmed
    penalty: float = 0.0
    note: str = ""  # why it is held
    headline: str = ""  # the first of those reasons, in brief
    work_of: str = ""  # the id under which the work is kept: the student's, or their group's
    has_page: bool = False  # the feedback page is of the present submission
    untimed: bool = False  # a penalty could apply, but nothing says when the work came
    time: datetime | None = None  # of the submission, in UTC
    own_due: datetime | None = None  # with any extension
    by_question: Mapping[str, float] = field(default_factory=dict)  # of those that are settled


def final_grades(
    folder: CourseFolder,
    unit: str,
    *,
    drafts: bool = False,
    worksheet: Mapping[str, Stated] | None = None,
) -> list[FinalGrade]:
    """Return everyone's grade. `worksheet` is what the LMS says now of each student's work."""
    record, penalty = receipts.load_record(folder, unit), course_penalty(folder)
    due, zone = due_date(folder, unit), course_zone(folder)

    def final(each: Standing) -> FinalGrade:
        grade = _as_it_stands(each)
        if folder.submitted(each.student, unit).parent.is_dir():
            receipt = record.receipts.get(each.student, Receipt())
            stated = (worksheet or {}).get(each.student, receipt.stated)
            grade = _timed(grade, _timing(folder, each, receipt, stated, due, zone), penalty)
            if cause := _lms_doubt(receipt, stated, drafts=drafts) or _lacking(folder, each):
                grade = held(grade, cause)
        return grade

    everyone = {each.student: each for each in standings(folder, unit)}
    for student, time in record.extended(due).items():
        if each := everyone.get(student):
            everyone[student] = replace(each, due=max(time, each.due or time))
    grades = {student: final(each) for student, each in everyone.items()}
    for member, group in record.groups.items():
        lacks_own = member in grades and grades[member].status is State.MISSING
        if group in grades and (lacks_own or record.is_superseded(member)):
            grade, own = grades[group], everyone[member]
            if own.due and grade.own_due and own.due > grade.own_due:  # their own extension
                grade = final(replace(everyone[group], due=own.due))
            grades[member] = replace(grade, student=member, name=own.name)
    return list(filter(_is_listed(folder, record), grades.values()))


def late_students(folder: CourseFolder, unit: str, stated: Mapping[str, Stated]) -> list[str]:
    """Say who is late from the times alone, so that it needs nothing that grading does."""
    due, zone, own = due_date(folder, unit), course_zone(folder), extended(folder, unit)
    for student, kept in receipts.load_record(folder, unit).extended(due).items():
        own[student] = max(kept, own.get(student, kept))
    late = []
    for student, said in stated.items():
        timing = Timing(student, unit, said, due, own.get(student, due.time if due else None))
        with suppress(CannotGradeError):  # `export` says what is wrong with the time
            time = submission_time(folder.submitted(student, unit).parent, zone)
            timing = replace(timing, time=time)
        if timing.late:
            late.append(student)
    return late


def held(grade: FinalGrade, why: str) -> FinalGrade:
    """Hold the page back too: it shows a score that may never count."""
    grade = replace(grade, note=f"{why} {grade.note}".strip(), headline=why, has_page=False)
    return replace(grade, status=State.HELD, score=None, penalty=0.0)


def _as_it_stands(each: Standing) -> FinalGrade:
    settled = (mark for mark in each.marks if not mark.awaiting)
    return FinalGrade(
        each.student,
        each.name,
        each.state,
        each.score,
        each.max_score,
        note=" ".join(each.causes),
        headline=each.problem or f"Answers wait for `regcourse mark {each.unit}`.",
        work_of=each.student,
        has_page=bool(each.marks) and not each.problem,
        by_question={mark.entry.name: mark.score or 0.0 for mark in settled},
    )


def _is_listed(folder: CourseFolder, record: UnitRecord) -> Callable[[FinalGrade], bool]:
    """Leave out a group's own id, and those with no work whom only other units' files name."""
    groups, roster = set(record.groups.values()), set(record.roster)
    strangers = {s for s, person in receipts.load_students(folder).items() if person.one_unit}
    for unit in folder.units() if roster else ():
        other = receipts.load_record(folder, unit)
        strangers |= {*other.roster, *(s for s, each in other.receipts.items() if each.key)}

    def is_listed(grade: FinalGrade) -> bool:
        if grade.status is not State.MISSING:
            former_group = record.is_superseded(grade.work_of)
            return grade.student not in groups and not former_group
        return grade.student in roster or grade.student not in strangers

    return is_listed


def _lacking(folder: CourseFolder, each: Standing) -> str:
    if each.marks and not has_graded_notebook(folder, each.unit, each.student, each.token):
        return (
            f"The graded notebook is missing from autograded/. Run `regcourse grade {each.unit}`."
        )
    return note(awaited_note(folder, each.student, each.unit)).strip()


def _lms_doubt(receipt: Receipt, stated: Stated, *, drafts: bool) -> str:
    """Return why what the LMS says of this work keeps its score back, or ""."""
    had_none = receipt.lms is PLAIN and not stated.draft
    if (receipt.stated.time or had_none) and stated.time not in ("", receipt.stated.time):
        return RESUBMITTED
    if receipt.chosen_by_hand:
        return ""
    if receipt.undated and not receipt.timed_by_hand:
        return UNDATED
    return DRAFT if stated.draft and not drafts else ""


def _timing(
    folder: CourseFolder,
    each: Standing,
    receipt: Receipt,
    stated: Stated,
    due: DueDate | None,
    zone: ZoneInfo | None,
) -> Timing:
    timing = Timing(each.student, each.unit, stated, due, each.due or (due.time if due else None))
    lms_time = to_utc(datetime.fromisoformat(stated.time), zone) if stated.time else None
    try:
        stored = submission_time(folder.submitted(each.student, each.unit).parent, zone)
    except CannotGradeError as error:
        return replace(timing, unread=str(error))
    time = stored or each.timestamp or lms_time
    if time is None and stated.unread_time:
        return replace(timing, unread=f"The LMS's time, {stated.unread_time!r}, cannot be read.")
    if time and receipt.timed_by_hand and not receipt.typed_time:
        # The first release stored a typed time as UTC, whether or not it came with a zone.
        timing = replace(timing, other_time=to_utc(time, zone))
    return replace(timing, time=time, time_is_stated=time == lms_time and not receipt.timed_by_hand)


def _timed(grade: FinalGrade, timing: Timing, penalty: Penalty | None) -> FinalGrade:
    grade = replace(grade, late=timing.late, time=timing.time, own_due=timing.own_due)
    if penalty is None:
        return grade
    if doubt := timing.doubt(grade.max_score if grade.score is None else grade.score, penalty):
        return held(grade, doubt)
    if grade.score is None:
        return grade
    cost = timing.cost(grade.score, penalty)
    untimed = timing.time is None and timing.due is not None and timing.stated.seconds_late is None
    return replace(grade, score=round(grade.score - cost, 6), penalty=cost, untimed=untimed)
