"""Who may open the marking page. Only a digest of each link's secret is kept."""

import hashlib
import secrets
from dataclasses import dataclass

from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import transaction
from course.errors import CourseError

LONGEST_NAME = 40


@dataclass(frozen=True)
class Invited:
    name: str
    is_instructor: bool
    withdrawn: bool


def invite(folder: CourseFolder, name: str, *, instructor: bool = False) -> str:
    """Return the secret of a new link. Any earlier link of this person's stops working."""
    if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise CourseError(f"Give a name of up to {LONGEST_NAME} characters.")
    secret = secrets.token_urlsafe(24)
    with transaction(folder, writing=True) as db:
        if instructor:
            db.execute("DELETE FROM regcourse_link WHERE is_instructor")
        row = name, instructor, _digest(secret)
        db.execute("INSERT OR REPLACE INTO regcourse_link VALUES (?, ?, ?)", row)
    return secret


def withdraw(folder: CourseFolder, name: str) -> None:
    with transaction(folder, writing=True) as db:
        query = "UPDATE regcourse_link SET digest = NULL WHERE name = ? AND NOT is_instructor"
        db.execute(query, [name])


def invited(folder: CourseFolder, secret: str | None = None) -> list[Invited]:
    """Return everyone, or the one whose link has this secret."""
    with transaction(folder) as db:
        rows = db.execute("SELECT * FROM regcourse_link ORDER BY is_instructor DESC, name")
        return [
            Invited(row["name"], bool(row["is_instructor"]), row["digest"] is None)
            for row in rows
            if secret is None or row["digest"] == _digest(secret)
        ]


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
