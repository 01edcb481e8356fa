"""A question's rubric items as the gradebook has them, and those that each answer was given.

An answer's ticks hang on the line of the history that gave its score. So they last until someone
scores it again, by whatever means, and come back with that line.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from autograder.notebook.rubric import RubricItem
from autograder.store.gradebook.history_table import Event


@dataclass(frozen=True, kw_only=True)
class StoredItem(RubricItem):
    id: int
    since: int  # the history's last number when it was added


@dataclass(frozen=True)
class Ticks:
    """The items that an answer has, and points given or taken beside them."""

    items: frozenset[int] = frozenset()
    adjustment: float = 0.0

    def total(self, rubric: Sequence[StoredItem]) -> float:
        ticked = sum(item.points for item in rubric if item.id in self.items)
        return round(ticked + self.adjustment, 6)

    def score(self, rubric: Sequence[StoredItem], points: float) -> float:
        return max(0.0, min(self.total(rubric), points))


@dataclass(frozen=True)
class Signature:
    """Who last marked an answer, and when."""

    number: int  # in the history
    marker: str
    time: datetime  # UTC
    ticks: Ticks | None


def read_items(db: sqlite3.Connection, unit: str) -> dict[str, tuple[StoredItem, ...]]:
    """Return each question's items, in the order of their keys."""
    found: dict[str, tuple[StoredItem, ...]] = defaultdict(tuple)
    query = "SELECT * FROM regcourse_item WHERE unit = ? AND NOT removed AND NOT left_source"
    for row in db.execute(f"{query} ORDER BY id", [unit]):
        worded = row["points"], row["text"], row["for_students"]
        found[row["question"]] += (StoredItem(*worded, id=row["id"], since=row["since"]),)
    return found


def read_signatures(
    db: sqlite3.Connection, unit: str, student: str | None = None
) -> dict[tuple[str, str], Signature]:
    """Return the signature of each student and question that has one."""
    whose = "1" if student is None else "student = :student"
    rows = db.execute(
        f"""SELECT h.*, t.items, t.adjustment FROM regcourse_history h
            LEFT JOIN regcourse_ticks t USING (number)
            WHERE unit = :unit AND {whose} AND event != :refused ORDER BY number""",
        {"unit": unit, "student": student, "refused": Event.REFUSED},
    )
    found: dict[tuple[str, str], Signature] = {}
    scores: dict[tuple[str, str], float | None] = {}
    for row in rows:
        key = row["student"], row["question"]
        # A script's comment or extra credit comes through a trigger, and is no new marking.
        beside = key in found and not row["visit"] and row["score"] == scores[key]
        if row["event"] in (Event.MARKED, Event.FOUND) and not beside:
            time = datetime.fromisoformat(row["time"])
            found[key] = Signature(row["number"], row["marker"], time, _ticks(row))
        scores[key] = row["score"]
    return found


def ticks_at(db: sqlite3.Connection, number: int) -> Ticks | None:
    row = db.execute("SELECT * FROM regcourse_ticks WHERE number = ?", [number]).fetchone()
    return _ticks(row) if row else None


def note_ticks(db: sqlite3.Connection, number: int, ticks: Ticks) -> None:
    row = number, json.dumps(sorted(ticks.items)), ticks.adjustment
    db.execute("INSERT OR REPLACE INTO regcourse_ticks VALUES (?, ?, ?)", row)


def _ticks(row: sqlite3.Row) -> Ticks | None:
    if row["items"] is None:
        return None
    return Ticks(frozenset(json.loads(row["items"])), row["adjustment"])
