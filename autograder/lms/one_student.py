"""Settle one student's submission by hand: which notebook, when it came, and any extension."""

import shutil
import warnings
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from rapidfuzz import process

from autograder.lms import receipts, submissions
from autograder.lms.adapters.plain import person_called
from autograder.lms.archive import open_download
from autograder.lms.documents import add_documents
from autograder.lms.lateness import due_command
from autograder.lms.people import match
from autograder.lms.receipts import Receipt, UnitRecord
from autograder.lms.sorting import choose
from autograder.store.clock import to_utc
from autograder.store.files import saving, write_whole
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.due_dates import course_zone, extended
from autograder.store.inputs import load_unit
from autograder.store.submitted import OTHER_FILES, TIMESTAMP_FILE, note, submitters
from course.errors import CourseError
from course.own_data import is_data_file

_MAX_EXTENSION_DAYS = 366
_DAY = timedelta(days=1)


def find_student(folder: CourseFolder, unit: str, typed: str) -> str:
    """Return the student who has this id, or else the only one with this name, login or email."""
    known = receipts.load_students(folder)
    if typed in known or typed in submitters(folder, unit):
        return typed
    matches = match([person_called(typed)], known)
    if matches.found:
        return matches.found[0]
    listed = [f"{student} ({person.name})" for student, person in known.items()]
    near = [text for text, _, _ in process.extract(typed, listed, processor=str.lower, limit=3)]
    raise CourseError(
        f"{typed!r} is {'more than one student' if matches.doubtful else 'no student'} of this "
        f"course. Give an id{', such as ' if near else ''}{', '.join(near)}, or add the student "
        "with `nbgrader db student add ID`."
    )


def give_notebook(folder: CourseFolder, unit: str, student: str, path: Path) -> Path | None:
    """Make this the student's notebook, and return where what it replaces is kept.

    The time, any documents and the receipt stay. Collecting the same download does not undo this.
    """
    with open_download(path) as files:
        choice = choose(files, load_unit(folder, unit))
    place = folder.submitted(student, unit).parent
    only_data = not choice.candidates and all(is_data_file(d.file.name) for d in choice.documents)
    if only_data and choice.documents and folder.submitted(student, unit).is_file():
        add_documents(place, choice.documents)  # forgotten, and sent afterwards
        return None
    if choice.cause:
        raise CourseError(f"Nothing was collected. {choice.cause}")
    record, kept = receipts.load_record(folder, unit), None
    from_elsewhere = not path.resolve().is_relative_to(place.resolve())
    if not submissions.holds_already(folder, student, unit, choice):
        kept = submissions.put(folder, student, unit, replace(choice, documents=[]))
        if kept and (kept / OTHER_FILES).is_dir():
            with saving(place / OTHER_FILES):
                shutil.copytree(kept / OTHER_FILES, place / OTHER_FILES, symlinks=True)
        if kept and (time := note(kept / TIMESTAMP_FILE)):
            write_whole(place / TIMESTAMP_FILE, time.encode())
    submissions.note_awaited(folder, student, unit, "")
    record.unsure = {
        m: up for m, up in record.unsure.items() if student not in (m, record.work_of(m))
    }
    add_documents(place, choice.documents)
    receipt = record.receipts.get(student, Receipt())
    record.receipts[student] = replace(receipt, chosen_by_hand=from_elsewhere)
    receipts.save_record(folder, unit, record)
    return kept


def give_time(folder: CourseFolder, unit: str, student: str, time: datetime) -> None:
    record = receipts.load_record(folder, unit)
    _needs_submission(folder, unit, student, record)
    typed = time.isoformat(" ", "seconds")
    submissions.set_time(folder, student, unit, typed)
    receipt = record.receipts.get(student, Receipt())
    record.receipts[student] = replace(receipt, timed_by_hand=True, typed_time=typed)
    receipts.save_record(folder, unit, record)


def give_extension(folder: CourseFolder, unit: str, student: str, days: float) -> datetime:
    """Grant nbgrader's own extension, for which it has no command. Return the new due date."""
    from nbgrader.api import Gradebook

    if not 0 <= days <= _MAX_EXTENSION_DAYS:
        raise CourseError(f"An extension is from 0 to {_MAX_EXTENSION_DAYS} days.")
    record = receipts.load_record(folder, unit)
    _needs_submission(folder, unit, student, record)
    zone, members = course_zone(folder), record.receipts.get(student, Receipt()).members
    # nbgrader sets off harmless SQLAlchemy warnings when it adds a submission.
    with warnings.catch_warnings(action="ignore"), Gradebook(folder.gradebook_url) as gradebook:
        if (usual := gradebook.find_assignment(unit).duedate) is None:
            raise CourseError(f"There is no due date to extend. Set one with {due_command(unit)}.")
        gradebook.update_or_create_student(student)
        submission = gradebook.update_or_create_submission(unit, student)
        gradebook.grant_extension(unit, student, days=_on_the_clock(usual, days, zone) / _DAY)
        due: datetime = submission.duedate
        # It takes the place of any that its members had for earlier work.
        for member in extended(folder, unit).keys() & {*members} - {student}:
            if record.is_superseded(member):
                gradebook.grant_extension(unit, member)
    if members:
        given = record.extensions | dict.fromkeys(members, (due - usual).total_seconds())
        record.extensions = {member: seconds for member, seconds in given.items() if seconds}
        receipts.save_record(folder, unit, record)
    return due


def _on_the_clock(due: datetime, days: float, zone: ZoneInfo | None) -> timedelta:
    """A day after 11:59 PM is 11:59 PM, even if the clocks change in between."""
    later = due.replace(tzinfo=UTC).astimezone(zone or UTC) + days * _DAY
    return max(to_utc(later, zone) - due, timedelta()) if days else timedelta()


def _needs_submission(folder: CourseFolder, unit: str, student: str, record: UnitRecord) -> None:
    if (group := record.work_of(student)) != student:
        raise CourseError(f"The work of {student} is a group's. Give --student {group}.")
    if not folder.submitted(student, unit).parent.is_dir():
        raise CourseError(f"{student} has handed in nothing for {unit}. Collect their work first.")
