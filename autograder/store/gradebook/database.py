"""Open gradebook.db.

nbgrader makes its tables, and they are read and written here in plain SQL: importing nbgrader
takes seconds, and its API commits after every cell, where a submission needs one transaction.
"""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager

from autograder.store.folder import CourseFolder
from autograder.store.gradebook.history_table import begin_history
from course.errors import CourseError

# Our bookkeeping sits beside nbgrader's tables, so that it is committed with the scores.
OUR_TABLES = (
    """CREATE TABLE IF NOT EXISTS regcourse_release (
        notebook_id TEXT PRIMARY KEY, source_digest TEXT NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS regcourse_added_cell (
        notebook_id TEXT, cell TEXT, PRIMARY KEY (notebook_id, cell))""",
    """CREATE TABLE IF NOT EXISTS regcourse_record (
        submitted_notebook_id TEXT PRIMARY KEY, record TEXT NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS regcourse_set_aside (
        submitted_notebook_id TEXT, cell TEXT, manual_score REAL, extra_credit REAL,
        manual_comment TEXT, PRIMARY KEY (submitted_notebook_id, cell))""",
    "CREATE TABLE IF NOT EXISTS regcourse_zone (zone TEXT NOT NULL)",
    """CREATE TABLE IF NOT EXISTS regcourse_confirmed_due (
        unit TEXT PRIMARY KEY, duedate TEXT NOT NULL)""",
    # `source` is the item as the source notebook last had it, and empty if it was never there.
    """CREATE TABLE IF NOT EXISTS regcourse_item (
        id INTEGER PRIMARY KEY, unit TEXT NOT NULL, question TEXT NOT NULL, since INTEGER NOT NULL,
        points REAL, text TEXT, for_students TEXT, source TEXT,
        removed INTEGER NOT NULL DEFAULT 0, left_source INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE IF NOT EXISTS regcourse_ticks (
        number INTEGER PRIMARY KEY, items TEXT NOT NULL, adjustment REAL NOT NULL)""",
    """CREATE TABLE IF NOT EXISTS regcourse_link (
        name TEXT NOT NULL, is_instructor INTEGER NOT NULL, digest TEXT,
        PRIMARY KEY (name, is_instructor))""",
)
_WAIT_SECONDS = 30


@contextmanager
def transaction(folder: CourseFolder, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """Commit everything that the block does, or nothing."""
    if not folder.gradebook_file.is_file():
        raise CourseError(f"The gradebook {folder.gradebook_file} is missing.")
    try:
        connection = sqlite3.connect(folder.gradebook_file, _WAIT_SECONDS, isolation_level=None)
        with closing(connection) as db:
            db.row_factory = sqlite3.Row
            for table in OUR_TABLES:
                db.execute(table)
            begin_history(db)
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        doing = "written" if writing else "read"
        raise CourseError(f"The gradebook could not be {doing}: {error}.") from error


def new_id() -> str:
    return uuid.uuid4().hex


def notebook_id(db: sqlite3.Connection, unit: str) -> str | None:
    row = db.execute(
        """SELECT n.id FROM notebook n JOIN assignment a ON a.id = n.assignment_id
           WHERE a.name = :unit AND n.name = :unit""",
        {"unit": unit},
    ).fetchone()
    return row["id"] if row else None


def submitted_notebook_id(db: sqlite3.Connection, unit: str, student: str) -> str | None:
    row = db.execute(
        """SELECT sn.id FROM assignment a
           JOIN submitted_assignment s ON s.assignment_id = a.id
           JOIN submitted_notebook sn ON sn.assignment_id = s.id
           WHERE a.name = ? AND s.student_id = ? AND sn.notebook_id = ?""",
        (unit, student, notebook_id(db, unit)),
    ).fetchone()
    return row["id"] if row else None
