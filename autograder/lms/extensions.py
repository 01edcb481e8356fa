"""nbgrader keeps an extension with a piece of work. Here it stays with whoever leaves that work."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from autograder.lms.receipts import UnitRecord
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.due_dates import DueDate, due_date, extended


def through_work(folder: CourseFolder, unit: str, record: UnitRecord) -> dict[str, float]:
    """Return the seconds of extension that each member of an upload has by being on it."""
    if not (due := due_date(folder, unit)):
        return {}
    return {
        member: (time - due.time).total_seconds()
        for work, time in extended(folder, unit).items()
        if work in record.receipts
        for member in record.receipts[work].members
        if record.work_of(member) == work
    }


def keep(folder: CourseFolder, unit: str, record: UnitRecord, had: Mapping[str, float]) -> None:
    """Note those of the earlier extensions that the students' present work does not give them."""
    now = through_work(folder, unit, record)
    for member, seconds in had.items():
        if seconds > max(now.get(member, 0), record.kept_extensions.get(member, 0)):
            record.kept_extensions[member] = seconds


def kept_until(record: UnitRecord, due: DueDate | None) -> dict[str, datetime]:
    kept = record.kept_extensions.items()
    return {member: due.time + timedelta(seconds=seconds) for member, seconds in kept if due}
