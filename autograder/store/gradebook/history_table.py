"""The table that keeps every hand score, and the triggers that fill it whoever writes.

A row is one question of one student, as it stood after a change. It goes by names, so it outlives
the question, the submission and the student.
"""

import sqlite3
from enum import StrEnum

from autograder.notebook.cell import TEST_SUFFIX


class Event(StrEnum):
    """Stored by value."""

    FOUND = "found"  # it was there before the history began
    MARKED = "marked"
    REFUSED = "refused"  # the row has what was typed, and the gradebook did not change
    ANSWER = "answer changed"
    POINTS = "points changed"
    TEST_SCORE = "test's score changed"
    RESCORED = "rescored"  # by a change to an item's points on the marking page
    RUBRIC = "rubric changed"  # in the source


def snapshot(event: str, submission: str = "1", question: str = "1") -> str:
    """Return SQL that adds a row for each submission `sn` and answer cell `c` that is chosen."""
    cell = "SELECT id FROM base_cell WHERE notebook_id = sn.notebook_id AND type = 'GradeCell'"
    # An open question has a grade of its own, and what is typed on its test cell comes on top.
    return f"""
        INSERT INTO regcourse_history (event, unit, student, question, score, extra_credit, comment)
        SELECT {event}, a.name, s.student_id, c.name,
            CASE WHEN own.id IS NULL THEN test.manual_score ELSE own.manual_score END AS score,
            ifnull(own.extra_credit, 0) + ifnull(test.extra_credit, 0)
                + (own.id IS NOT NULL) * ifnull(test.manual_score, 0) AS extra,
            ifnull(m.manual_comment, '') AS comment
        FROM submitted_notebook sn
        CROSS JOIN submitted_assignment s ON s.id = sn.assignment_id
        CROSS JOIN assignment a ON a.id = s.assignment_id
        CROSS JOIN base_cell c ON c.notebook_id = sn.notebook_id AND c.type = 'SolutionCell'
        LEFT JOIN comment m ON m.notebook_id = sn.id AND m.cell_id = c.id
        LEFT JOIN grade own ON own.notebook_id = sn.id AND own.cell_id = ({cell} AND name = c.name)
        LEFT JOIN grade test ON test.notebook_id = sn.id
            AND test.cell_id = ({cell} AND name = c.name || '{TEST_SUFFIX}')
        WHERE {submission} AND {question}"""


def _trigger(table: str, *columns: str) -> str:
    changed = " OR ".join(f"OLD.{column} IS NOT NEW.{column}" for column in columns)
    cell = "(SELECT name FROM base_cell WHERE id = NEW.cell_id)"
    question = f"{cell} IN (c.name, c.name || '{TEST_SUFFIX}')"
    return f"""CREATE TRIGGER IF NOT EXISTS regcourse_history_of_{table}
        AFTER UPDATE OF {", ".join(columns)} ON {table} WHEN {changed}
        BEGIN {snapshot(f"'{Event.MARKED}'", "sn.id = NEW.notebook_id", question)}; END"""


_PARTS = (
    """CREATE TABLE IF NOT EXISTS regcourse_history (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        event TEXT NOT NULL, unit TEXT NOT NULL, student TEXT NOT NULL, question TEXT NOT NULL,
        score REAL, extra_credit REAL NOT NULL, comment TEXT NOT NULL,
        marker TEXT NOT NULL DEFAULT '', visit TEXT NOT NULL DEFAULT '',
        earlier_answer TEXT NOT NULL DEFAULT '')""",
    """CREATE INDEX IF NOT EXISTS regcourse_history_by_answer
        ON regcourse_history (unit, student, question)""",
    _trigger("grade", "manual_score", "extra_credit"),
    _trigger("comment", "manual_comment"),
)


def begin_history(db: sqlite3.Connection) -> None:
    """Add the history to a gradebook that lacks it, starting from the scores that are there."""
    query = "SELECT count(*) FROM sqlite_master WHERE name GLOB 'regcourse_history*'"
    if db.execute(query).fetchone()[0] < len(_PARTS):
        db.execute("BEGIN IMMEDIATE")
        for part in _PARTS:
            db.execute(part)
        note_found(db)
        db.execute("COMMIT")


def note_found(db: sqlite3.Connection) -> None:
    """Enter the hand scores and comments that have no history yet."""
    unknown = """(score IS NOT NULL OR extra != 0 OR comment != '') AND NOT EXISTS (
        SELECT 1 FROM regcourse_history h
        WHERE h.unit = a.name AND h.student = s.student_id AND h.question = c.name)"""
    db.execute(snapshot("?", question=unknown), [Event.FOUND])
