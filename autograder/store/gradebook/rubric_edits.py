"""Change a question's rubric, on the marking page or in the source, and rescore its answers."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from difflib import SequenceMatcher

from autograder.notebook.outline import Entry
from autograder.notebook.rubric import RubricItem, read_rubric
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.by_hand import ROW, RubricChangedError
from autograder.store.gradebook.database import submitted_notebook_id, transaction
from autograder.store.gradebook.history import Marker, latest, note_step
from autograder.store.gradebook.history_table import Event
from autograder.store.gradebook.ticks import StoredItem, Ticks, read_items, read_signatures
from course.errors import CourseError

LONGEST_WORDING = 1000
_REWORDED = 0.8  # the share of its letters that an item keeps when it is only reworded


@dataclass(frozen=True)
class Rescored:
    changed: int  # answers whose score is another now
    cut_off: int  # answers whose items add up to more than the question's points, or below 0


def wording_of(rubric: Sequence[StoredItem]) -> str:
    """Return what changes with any edit, so that one editor never undoes another unseen."""
    return hashlib.sha256(repr(tuple(rubric)).encode()).hexdigest()[:16]


def edit_rubric(
    folder: CourseFolder,
    unit: str,
    entry: Entry,
    edits: Sequence[tuple[int | None, RubricItem | None]],
    marker: Marker,
    version: str,
) -> Rescored:
    """Save each (id, item). No id adds an item, and no item removes one that no answer has."""
    with transaction(folder, writing=True) as db:
        before = read_items(db, unit)[entry.name]
        ids = {item.id for item in before}
        if wording_of(before) != version or {key for key, _ in edits} - ids - {None}:
            raise RubricChangedError("Someone has changed this rubric since it was shown to you.")
        ticked = _ticked(db, unit, entry)
        for key, item in edits:
            if item is None:
                if count := sum(key in ticks.items for ticks in ticked.values()):
                    raise CourseError(
                        f"An item cannot be removed while answers have it, as {count} do. "
                        "Give it 0 points instead."
                    )
                db.execute("UPDATE regcourse_item SET removed = 1 WHERE id = ?", [key])
                continue
            _check(item, entry)
            _put(db, key or _add(db, unit, entry), item)
        rubric = read_items(db, unit)[entry.name]
        changed = _rescore(db, unit, entry, Event.RESCORED, marker)
    cut_off = sum(not 0 <= ticks.total(rubric) <= entry.points for ticks in ticked.values())
    return Rescored(changed, cut_off)


def follow_source(db: sqlite3.Connection, unit: str, entries: Iterable[Entry]) -> None:
    """Take up what has changed in the source's rubrics, and keep what was changed on the page.

    New wording costs nothing. After any other change, nobody has said that the ticks still give
    the right score, so the answers that were marked by rubric are held.
    """
    for entry in (each for each in entries if each.is_open):
        before = read_items(db, unit)[entry.name]
        _merge(db, unit, entry)
        after = read_items(db, unit)[entry.name]
        if [(i.id, i.points) for i in before] != [(i.id, i.points) for i in after]:
            _rescore(db, unit, entry, Event.RUBRIC, Marker(""))


def _merge(db: sqlite3.Connection, unit: str, entry: Entry) -> None:
    query = "SELECT * FROM regcourse_item WHERE unit = ? AND question = ? ORDER BY id"
    rows = db.execute(query, (unit, entry.name)).fetchall()
    items = read_rubric(entry.rubric).items
    # The likest pairs go first, so that an item which is unchanged always finds itself.
    pairs = sorted(
        (-_likeness(row, item), row["left_source"], row["id"], place)
        for row in rows
        for place, item in enumerate(items)
    )
    ids: dict[int, int] = {}
    for likeness, _, key, place in pairs:
        if -likeness >= _REWORDED and place not in ids and key not in ids.values():
            ids[place] = key
    by_id = {row["id"]: row for row in rows}
    for place, item in enumerate(items):
        merged, source = item, astuple(item)
        if row := by_id.get(ids.get(place)):
            was = json.loads(row["source"]) if row["source"] else (None, None, "")
            here = row["points"], row["text"], row["for_students"]
            parts = zip(was, source, here, strict=True)
            merged = RubricItem(*(ours if old == new else new for old, new, ours in parts))
        ids[place] = key = ids.get(place) or _add(db, unit, entry)
        _put(db, key, merged)
        query = "UPDATE regcourse_item SET source = ?, left_source = 0 WHERE id = ?"
        db.execute(query, (json.dumps(source), key))
    gone = [[row["id"]] for row in rows if row["source"] and row["id"] not in ids.values()]
    db.executemany("UPDATE regcourse_item SET left_source = 1 WHERE id = ?", gone)


def _likeness(row: sqlite3.Row, item: RubricItem) -> float:
    """An item from the page becomes the source's if it is copied there."""
    if item.text == row["text"] and not row["removed"]:
        return 1.0
    if not row["source"]:
        return 0.0
    return SequenceMatcher(None, json.loads(row["source"])[1], item.text, autojunk=False).ratio()


def _check(item: RubricItem, entry: Entry) -> None:
    if not item.text:
        raise CourseError("Each item needs its wording for markers.")
    if max(len(item.text), len(item.for_students)) > LONGEST_WORDING:
        raise CourseError(f"An item's wording can have up to {LONGEST_WORDING:,} characters.")
    if not abs(item.points) <= entry.points:
        raise CourseError(f"An item's points must be from -{entry.points:g} to {entry.points:g}.")


def _add(db: sqlite3.Connection, unit: str, entry: Entry) -> int:
    query = "INSERT INTO regcourse_item (unit, question, since) VALUES (?, ?, ?)"
    return db.execute(query, (unit, entry.name, latest(db))).lastrowid or 0


def _put(db: sqlite3.Connection, key: int, item: RubricItem) -> None:
    query = "UPDATE regcourse_item SET points = ?, text = ?, for_students = ? WHERE id = ?"
    db.execute(query, (item.points, item.text, item.for_students, key))


def _ticked(db: sqlite3.Connection, unit: str, entry: Entry) -> dict[str, Ticks]:
    return {
        student: signed.ticks
        for (student, question), signed in read_signatures(db, unit).items()
        if question == entry.name and signed.ticks
    }


def _rescore(db: sqlite3.Connection, unit: str, entry: Entry, event: Event, marker: Marker) -> int:
    """Give each answer the score of its ticks. One that is held stays held."""
    rubric, hold, count = read_items(db, unit)[entry.name], event is Event.RUBRIC, 0
    for student, ticks in _ticked(db, unit, entry).items():
        keys = {"submitted": submitted_notebook_id(db, unit, student), "cell": entry.name}
        before = latest(db)
        changed = db.execute(
            f"""UPDATE grade SET manual_score = :score,
                needs_manual_grade = needs_manual_grade OR :hold
                WHERE {ROW} AND manual_score NOT NULL AND (manual_score != :score OR :hold)""",
            keys | {"score": ticks.score(rubric, entry.points), "hold": hold},
        )
        if changed.rowcount:
            # The trigger's row would pass for a new marking, and part the answer from its ticks.
            db.execute("DELETE FROM regcourse_history WHERE number > ?", [before])
            note_step(db, unit, student, entry.name, event, {"marker": marker.name})
            count += 1
    return count
