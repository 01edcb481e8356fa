"""Read and add to the history of hand scores, and tell from it whether a save is stale."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime

from autograder.notebook.cell import TEST_SUFFIX
from autograder.store.gradebook.database import new_id, submitted_notebook_id
from autograder.store.gradebook.history_table import Event, snapshot

_NEWS = {
    Event.ANSWER: "the student handed in another answer",
    Event.POINTS: "the question's points changed",
    Event.TEST_SCORE: "the test's score changed",
    Event.RUBRIC: "the rubric changed in the source notebook",
}


@dataclass(frozen=True)
class Marker:
    """A person at one page, or in one review. Their own saves are as a rule no news to them."""

    name: str
    visit: str = field(default_factory=new_id)


@dataclass(frozen=True)
class Seen:
    """Who saves, and the number of the latest change when they were shown the answer."""

    marker: Marker
    as_of: int
    rubric: str | None = None  # the version that they were shown, on a page that shows it
    in_tabs: bool = False  # they may have saved in another tab, so their own saves are news too


@dataclass(frozen=True)
class HistoryLine:
    """One line of the history: what happened to an answer, and its hand score afterwards."""

    number: int
    time: datetime  # UTC
    event: Event
    student: str
    question: str
    score: float | None
    extra_credit: float
    comment: str
    marker: str  # "" when it came through nbgrader's API, which does not say
    earlier_answer: str  # what the answer was before it changed

    @property
    def is_by_hand(self) -> bool:
        return self.event not in (*_NEWS, Event.RESCORED)

    @property
    def given(self) -> str:
        score = "no score" if self.score is None else f"{self.score:g}"
        extra = f" and {self.extra_credit:g} extra" if self.extra_credit else ""
        return score + extra + (f", with “{self.comment}”" if self.comment else "")

    @property
    def in_words(self) -> str:
        if self.event is Event.FOUND:
            return f"found when the history began: {self.given}"
        if self.event is Event.REFUSED:
            return f"refused as out of date: {self.marker} would have made it {self.given}"
        if self.event is Event.RESCORED:
            return f"{self.marker} changed the rubric, which made it {self.given}"
        return _NEWS.get(self.event) or f"{self.marker or 'a script'} gave {self.given}"


def latest(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT ifnull(max(number), 0) FROM regcourse_history").fetchone()[0])


def read_history(
    db: sqlite3.Connection, unit: str, student: str | None = None
) -> list[HistoryLine]:
    """Return the steps of every answer that a person has marked, oldest first."""
    whose = "1" if student is None else "student = :student"
    rows = db.execute(
        f"SELECT * FROM regcourse_history WHERE unit = :unit AND {whose} ORDER BY number",
        {"unit": unit, "student": student},
    )
    steps = list(map(_step, rows))
    marked = {(step.student, step.question) for step in steps if step.is_by_hand}
    return [step for step in steps if (step.student, step.question) in marked]


def unseen_step(
    db: sqlite3.Connection, unit: str, student: str, question: str, seen: Seen
) -> HistoryLine | None:
    """Return the last change to an answer or its score that this marker has not been shown."""
    # A page that shows the rubric is told of a change in it, and works out the score afresh.
    harmless = Event.FOUND, Event.REFUSED, "" if seen.rubric is None else Event.RESCORED
    row = db.execute(
        """SELECT * FROM regcourse_history WHERE unit = ? AND student = ? AND question = ?
           AND number > ? AND (? OR visit != ?) AND event NOT IN (?, ?, ?) ORDER BY number DESC""",
        (unit, student, question, seen.as_of, seen.in_tabs, seen.marker.visit, *harmless),
    ).fetchone()
    return _step(row) if row else None


def note_step(
    db: sqlite3.Connection,
    unit: str,
    student: str,
    question: str,
    event: Event,
    columns: Mapping[str, object] | None = None,
) -> None:
    """Add the question as it stands now, but for these columns of the history."""
    submitted = submitted_notebook_id(db, unit, student)
    added = db.execute(snapshot("?", "sn.id = ?", "c.name = ?"), (event, submitted, question))
    for column, value in columns.items() if columns and added.rowcount else ():
        query = f"UPDATE regcourse_history SET {column} = ? WHERE number = ?"
        db.execute(query, (value, added.lastrowid))
    if event is not Event.REFUSED:
        _renew_ids(db, submitted, question)


def _renew_ids(db: sqlite3.Connection, submitted: str | None, question: str) -> None:
    """nbgrader's API cannot say what it saw. It saves by row id, so a stale save finds no row."""
    for table in ("grade", "comment"):
        db.execute(
            f"""UPDATE {table} SET id = lower(hex(randomblob(16))) WHERE notebook_id = ?
                AND cell_id IN (SELECT id FROM base_cell WHERE name IN (?, ?))""",
            (submitted, question, question + TEST_SUFFIX),
        )


def _step(row: sqlite3.Row) -> HistoryLine:
    stored = {each.name: row[each.name] for each in fields(HistoryLine)}
    stored.update(time=datetime.fromisoformat(row["time"]), event=Event(row["event"]))
    return HistoryLine(**stored)
