"""What `collect` remembers in collected/: who the students are, and where their work came from."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from autograder.lms.adapter import Lms, ReturnAddress, Stated
from autograder.lms.adapters import BY_NAME, PLAIN
from autograder.lms.people import Person
from autograder.store.files import write_whole
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.due_dates import DueDate
from autograder.store.gradebook.records import Standing, State
from course.errors import CourseError

# Add fields with defaults; any other change needs a new version.
VERSION = 1


@dataclass(frozen=True)
class Receipt:
    """One student's files in the latest download."""

    lms: Lms = PLAIN
    key: str = ""  # as in Sender
    name: str = ""
    digest: str = ""
    file_ids: tuple[str, ...] = ()  # as in Sent; feedback is attached under the first
    file_name: str = ""  # the label of that first file
    stated: Stated = Stated()
    chosen_by_hand: bool = False  # the notebook came another way than through the LMS
    timed_by_hand: bool = False
    typed_time: str = ""  # in ISO format. The first release did not keep it.
    # When work came with no later time than what it replaced: that time, and that work's digest.
    stale_time: str = ""
    stale_digest: str = ""
    last_upload: str = ""  # where the names give times: the latest, of any of the files
    members: tuple[str, ...] = ()  # the ids of the Sender's members
    export: int = 0  # with members: the highest upload's number in the latest export that had it
    superseded: bool = False  # later work, under another id, counts in its place

    @property
    def latest(self) -> str:
        """The latest time that the LMS has given for this student's work, or ""."""
        return max(self.last_upload, self.stated.time, self.stale_time)

    @property
    def undated(self) -> bool:
        """Nothing shows that this work is newer than what it replaced."""
        return bool(self.stale_time) and self.stated.time <= self.stale_time

    def origin(self, student: str) -> ReturnAddress:
        return ReturnAddress(
            student, self.key, self.name, next(iter(self.file_ids), ""), self.file_name
        )


@dataclass
class UnitRecord:
    receipts: dict[str, Receipt] = field(default_factory=dict)
    roster: list[str] = field(default_factory=list)  # the students of this unit's rosters
    participants: dict[str, str] = field(default_factory=dict)  # a worksheet's number -> student
    groups: dict[str, str] = field(default_factory=dict)  # member -> the id of the group's work
    columns: dict[str, str] = field(default_factory=dict)  # LMS -> the key of the chosen column
    # nbgrader keeps an extension with the work. These stay with its members, as seconds.
    extensions: dict[str, float] = field(default_factory=dict)
    # Those held because two exports disagree, each with the members of the upload in question.
    unsure: dict[str, list[str]] = field(default_factory=dict)

    def is_superseded(self, work: str) -> bool:
        receipt = self.receipts.get(work, Receipt())
        replaced = bool(receipt.members) or work in self.groups
        return receipt.superseded and replaced and not receipt.chosen_by_hand

    def has_own_work(self, student: str) -> bool:
        return student in self.receipts and not self.is_superseded(student)

    def work_of(self, student: str) -> str:
        """Return the id under which the work that counts for this student is kept."""
        return student if self.has_own_work(student) else self.groups.get(student, student)

    def extended(self, due: DueDate | None) -> dict[str, datetime]:
        """Return until when each member has who was given an extension, in UTC."""
        granted = self.extensions.items()
        return {member: due.time + timedelta(seconds=extra) for member, extra in granted if due}


def collected(folder: CourseFolder, *parts: str) -> Path:
    return folder.root.joinpath("collected", *parts)


def load_record(folder: CourseFolder, unit: str) -> UnitRecord:
    with _reading(collected(folder, unit, "receipts.json")) as stored:
        receipts = {
            student: Receipt(
                **each
                | {
                    "lms": BY_NAME[each["lms"]],
                    "file_ids": tuple(each["file_ids"]),
                    "members": tuple(each.get("members", ())),
                    "stated": Stated(**each["stated"]),
                }
            )
            for student, each in stored.pop("receipts", {}).items()
        }
        return UnitRecord(receipts, **stored)


def without_members(folder: CourseFolder, everyone: Sequence[Standing]) -> list[Standing]:
    """Leave out those who have no work of their own only because their group handed it in."""
    members = load_record(folder, everyone[0].unit).groups if everyone else {}
    return [s for s in everyone if s.state is not State.MISSING or s.student not in members]


def save_record(folder: CourseFolder, unit: str, record: UnitRecord) -> None:
    _save(collected(folder, unit, "receipts.json"), asdict(record))


def load_students(folder: CourseFolder) -> dict[str, Person]:
    """Return the gradebook's students, with the ids that it has no column for."""
    with _reading(collected(folder, "students.json")) as stored:
        ours = {
            student: Person(**each | {"other_ids": tuple(each["other_ids"])})
            for student, each in stored.get("students", {}).items()
        }
    with transaction(folder) as db:
        rows = db.execute("SELECT * FROM student ORDER BY id").fetchall()
    people = {row["id"]: _person_in(row) for row in rows}
    for student in people.keys() & ours.keys():
        # Manage Students adds to what rosters said, but a roster's own address still identifies.
        entered, person = people[student], ours[student]
        name, email = person.name or entered.name, person.email or entered.email
        people[student] = replace(person, name=name, email=email)
    return people


def addresses(folder: CourseFolder) -> dict[str, str]:
    """Return each student's address as Manage Students shows it."""
    with transaction(folder) as db:
        return dict(db.execute("SELECT id, coalesce(email, '') FROM student").fetchall())


def save_students(folder: CourseFolder, people: dict[str, Person]) -> None:
    before = load_students(folder)
    with transaction(folder, writing=True) as db:
        for student, person in people.items():
            if student not in before:
                db.execute("INSERT INTO student (id) VALUES (?)", [student])
            old = _columns(before.get(student, Person()))
            for column, text in _columns(person).items():
                if text != old[column]:  # any other may have been edited in Manage Students
                    query = f"UPDATE student SET {column} = ? WHERE id = ?"
                    db.execute(query, [text or None, student])
        students = {student: asdict(person) for student, person in sorted(people.items())}
        _save(collected(folder, "students.json"), {"students": students})


def _columns(person: Person) -> dict[str, str]:
    if "," in person.name:
        last, _, first = person.name.partition(",")
    else:
        first, _, last = person.name.rpartition(" ")
    names = {"first_name": first.strip(), "last_name": last.strip()}
    return names | {"email": person.email, "lms_user_id": person.canvas_id}


def _person_in(row: sqlite3.Row) -> Person:
    name = ", ".join(filter(None, (row["last_name"], row["first_name"])))
    return Person(name, row["email"] or "", other_ids=tuple(filter(None, [row["lms_user_id"]])))


@contextmanager
def _reading(path: Path) -> Iterator[dict[str, Any]]:
    try:
        stored = json.loads(path.read_bytes()) if path.is_file() else {"version": VERSION}
        if stored.pop("version") != VERSION:
            raise CourseError(f"{path} is from a later release. Upgrade regression-course.")
        yield stored
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from a backup.") from error


def _save(path: Path, stored: dict[str, Any]) -> None:
    text = json.dumps(
        {"version": VERSION, **stored}, indent=1, ensure_ascii=False, default=lambda lms: lms.name
    )
    write_if_changed(path, f"{text}\n".encode())


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content)
