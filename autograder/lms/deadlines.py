"""Set a unit's due date and the course's time zone, and say back what was understood."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from autograder.authoring.release import release
from autograder.lms import receipts, submissions
from autograder.lms.lateness import course_penalty, due_command
from autograder.store.clock import TimeError, read_time, read_zone, shown, to_utc
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import due_dates
from autograder.store.submitted import TIMESTAMP_FILE, note

_AM = re.compile(r"\d\s?a\.?\s?m\b|:\d\d\s?a\b", re.IGNORECASE)
_SECONDS = re.compile(r"[:.]59[:.]\d\d")
_FURTHEST_AHEAD = timezone(timedelta(hours=14))


def set_due(folder: CourseFolder, unit: str, text: str | None, zone_name: str | None) -> list[str]:
    """Set either or both, and return what else that changed. A refusal changes nothing."""
    before = due_dates.course_zone(folder)
    zone = before if zone_name is None else read_zone(zone_name)
    time = None if text is None else read_typed_time(text, zone)
    if time and time.minute == 59 and not _SECONDS.search(text or ""):
        time = time.replace(second=59)  # nobody means that 11:59:30 is late for 11:59 PM
    if zone is None and time and isinstance(time.tzinfo, ZoneInfo):
        zone = time.tzinfo
    if zone is None:
        raise TimeError(
            "The course has no time zone yet. Add the one in which your LMS shows its times, as in "
            "--zone America/Chicago."
        )
    if time and not time.tzinfo and zone.utcoffset(time) != zone.utcoffset(time.replace(fold=1)):
        raise TimeError(
            f"The clocks of {zone.key} change that night, so {time:%H:%M} comes twice or not at "
            "all. Give another time, or add its offset, as in -06:00."
        )
    confirmed = [each for each in folder.units() if _is_confirmed(folder, each)]
    if time:
        release(folder, unit)  # which enters a new unit in the gradebook
    # In this order, a run that is stopped leaves no due date confirmed beside old times.
    due_dates.save_zone(folder, zone)
    _put_times_in_zone(folder)
    if time:
        due_dates.save_due_date(folder, unit, to_utc(time, zone))
    if before and before.key == zone.key:
        return []
    changes = [f"The course's zone is now {zone.key}, and an LMS's times are read in it."]
    if again := [each for each in confirmed if not _is_confirmed(folder, each)]:
        changes.append(f"It was {before}, so confirm the due date again for: {', '.join(again)}.")
    return changes


def read_typed_time(text: str, zone: ZoneInfo | None, near: date | None = None) -> datetime:
    """Read what an instructor typed or pasted. Canvas shows this year's dates with no year."""
    time = read_time(text, zone, near=near or date.today())
    # 5:00 and 11:59 are more often a PM left out than the morning of a 24-hour clock.
    unpadded = 0 < time.hour < 10 and re.search(rf"(?<![\d:]){time.hour}:{time:%M}", text)
    if (unpadded or (time.hour == 11 and time.minute >= 55)) and not _AM.search(text):
        raise TimeError(f"Is {time.hour}:{time:%M} before noon or after? Add AM or PM.")
    return time


def read_hand_in_time(folder: CourseFolder, unit: str, text: str) -> datetime:
    """Work comes near its due date, and has come by now."""
    due, zone = due_dates.due_date(folder, unit), due_dates.course_zone(folder)
    time = read_typed_time(text, zone, due.time.date() if due else None)
    # With no zone yet, a wall clock's time may be that of the place furthest ahead.
    if time.replace(tzinfo=time.tzinfo or zone or _FURTHEST_AHEAD) > datetime.now(UTC):
        raise TimeError(
            f"{shown(to_utc(time, zone), zone)} is still to come, so no work was handed in then."
        )
    return time


def describe_due(folder: CourseFolder, unit: str) -> Iterator[str]:
    due, zone = due_dates.due_date(folder, unit), due_dates.course_zone(folder)
    if due is None:
        yield f"{unit} has no due date. Set one with {due_command(unit)}."
        return
    place = f" in {zone.key}, which is {due.time:%Y-%m-%d %H:%M} UTC" if zone else ""
    yield f"{unit} is due on {shown(due.time, zone)}{place}."
    if not due.confirmed:
        yield f"That is not confirmed, so it costs nobody points. Confirm it: {due_command(unit)}."


def describe_extensions(folder: CourseFolder, unit: str) -> Iterator[str]:
    """An extension is a length of time, so it moves when the due date does."""
    zone = due_dates.course_zone(folder)
    record, of_work = receipts.load_record(folder, unit), due_dates.extended(folder, unit)
    own = record.extended(due_dates.due_date(folder, unit)).items()
    apart = {member: time for member, time in own if time != of_work.get(record.work_of(member))}
    for student, time in (of_work | apart).items():
        yield f"With an extension, {student} has until {shown(time, zone)}."


def describe_penalty(folder: CourseFolder) -> str:
    if course_penalty(folder):
        return "The course's late penalty is applied at export."
    return "The course has no late penalty."


def _is_confirmed(folder: CourseFolder, unit: str) -> bool:
    due = due_dates.due_date(folder, unit)
    return bool(due and due.confirmed)


def _put_times_in_zone(folder: CourseFolder) -> None:
    """Rewrite the wall-clock times that `collect` stored. The first release called them UTC."""
    zone = due_dates.course_zone(folder)
    for unit in folder.units():
        for student, receipt in receipts.load_record(folder, unit).receipts.items():
            time = receipt.typed_time if receipt.timed_by_hand else receipt.stated.time
            stored = note(folder.submitted(student, unit).with_name(TIMESTAMP_FILE)).strip()
            if time and stored.startswith(time) and stored != f"{time} {zone}":
                submissions.set_time(folder, student, unit, time)
