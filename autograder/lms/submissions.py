"""Change what is in submitted/ without ever losing what was there."""

import shutil
from datetime import datetime
from itertools import count
from pathlib import Path

from autograder.lms.documents import add_documents
from autograder.lms.people import slug
from autograder.lms.receipts import collected, write_if_changed
from autograder.lms.sorting import Choice
from autograder.store.clock import to_utc
from autograder.store.files import saving, write_whole
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import submitted_notebook_id, transaction
from autograder.store.gradebook.due_dates import course_zone
from autograder.store.submitted import (
    HELD_FILE,
    TIMESTAMP_FILE,
    awaited_note,
)

_ONE_SUBMISSION = """
    student_id = :student AND assignment_id = (SELECT id FROM assignment WHERE name = :unit)"""


def holds_already(folder: CourseFolder, student: str, unit: str, choice: Choice) -> bool:
    notebook = folder.submitted(student, unit)
    if choice.cause or not notebook.is_file():
        return False
    return notebook.read_bytes() == choice.candidates[0].content


def put(folder: CourseFolder, student: str, unit: str, choice: Choice) -> Path | None:
    """Make this the student's submission. Return where the one before it is kept, if any."""
    notebook = folder.submitted(student, unit)
    kept = None
    if notebook.parent.is_dir():
        places = (collected(folder, unit, "earlier", student, str(n)) for n in count(1))
        kept = next(place for place in places if not place.exists())
        _move(notebook.parent, kept)
    add_documents(notebook.parent, choice.documents)
    if not choice.cause:
        write_whole(notebook, choice.candidates[0].content)
        return kept
    write_whole(notebook.with_name(HELD_FILE), f"{choice.cause}\n".encode())
    for number, each in enumerate(choice.candidates, start=1):
        name = f"{number}-{slug(each.file.name).removesuffix('.ipynb')}.ipynb"
        write_whole(notebook.parent / "candidates" / name, each.content)
    return kept


def was_replaced_before(folder: CourseFolder, student: str, unit: str, choice: Choice) -> bool:
    """Say whether this notebook is one that a later submission once replaced."""
    earlier = collected(folder, unit, "earlier", student).glob(f"*/{unit}.ipynb")
    return not choice.cause and any(
        path.read_bytes() == choice.candidates[0].content for path in earlier
    )


def set_time(folder: CourseFolder, student: str, unit: str, written: str) -> None:
    """Record the time of a submission in both places where nbgrader keeps it. "" forgets it.

    `written` is in ISO format. A wall clock's time is kept as it is, beside the name of the
    course's zone, so that it can be put in another.
    """
    path, stored = folder.submitted(student, unit).with_name(TIMESTAMP_FILE), None
    if written:
        time, zone = datetime.fromisoformat(written), course_zone(folder)
        utc = to_utc(time, zone)
        text = f"{utc} UTC" if time.tzinfo else f"{time} {zone.key if zone else ''}".strip()
        write_if_changed(path, f"{text}\n".encode())
        stored = utc.isoformat(" ", "microseconds")
    else:
        path.unlink(missing_ok=True)
    with transaction(folder, writing=True) as db:
        db.execute(
            f"UPDATE submitted_assignment SET timestamp = :time WHERE {_ONE_SUBMISSION}",
            {"time": stored, "student": student, "unit": unit},
        )


def note_awaited(folder: CourseFolder, student: str, unit: str, cause: str) -> None:
    """Hold a student for work that is still in the LMS. "" lifts the hold."""
    if cause:
        write_if_changed(awaited_note(folder, student, unit), f"{cause}\n".encode())
    else:
        awaited_note(folder, student, unit).unlink(missing_ok=True)


def hand_over(folder: CourseFolder, unit: str, old: str, new: str) -> bool:
    """Give one unit's work, scores and comments to another id, unless that has work of its own."""
    with transaction(folder, writing=True) as db:
        if folder.submitted(new, unit).parent.exists() or submitted_notebook_id(db, unit, new):
            return False
        db.execute(
            f"UPDATE submitted_assignment SET student_id = :new WHERE {_ONE_SUBMISSION}",
            {"new": new, "student": old, "unit": unit},
        )
        for place in (folder.feedback, folder.autograded, folder.submitted):
            source, target = place(old, unit).parent, place(new, unit).parent
            if source.is_dir() and not target.exists():
                _move(source, target)
                if not any(source.parent.iterdir()):
                    source.parent.rmdir()
    return True


def forget_if_unused(folder: CourseFolder, student: str) -> bool:
    """Take an id out of the gradebook if it has no work in any unit, and say whether it went."""
    if (folder.root / "submitted" / student).exists():
        return False
    with transaction(folder, writing=True) as db:
        unused = "id NOT IN (SELECT student_id FROM submitted_assignment)"
        return db.execute(f"DELETE FROM student WHERE id = ? AND {unused}", [student]).rowcount > 0


def _move(source: Path, target: Path) -> None:
    with saving(target):
        shutil.move(source, target)
