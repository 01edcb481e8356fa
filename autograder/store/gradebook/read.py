"""Read where each student stands, in a handful of queries however large the class."""

import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.notebook.cell import TEST_SUFFIX
from autograder.notebook.outline import Entry
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import notebook_id, submitted_notebook_id, transaction
from autograder.store.gradebook.history import latest
from autograder.store.gradebook.records import Mark, Record, Standing
from autograder.store.gradebook.ticks import Signature, StoredItem, read_items, read_signatures
from autograder.store.inputs import Inputs
from autograder.store.submitted import awaited_note, note, submitters

_STUDENTS = """
    SELECT st.id, st.first_name, st.last_name, s.timestamp, s.extension, a.duedate, r.record,
        (a.name, a.duedate) IN (SELECT unit, duedate FROM regcourse_confirmed_due) AS confirmed
    FROM student st
    LEFT JOIN assignment a ON a.name = :unit
    LEFT JOIN submitted_assignment s ON s.assignment_id = a.id AND s.student_id = st.id
    LEFT JOIN submitted_notebook sn ON sn.notebook_id = :notebook AND sn.assignment_id = s.id
    LEFT JOIN regcourse_record r ON r.submitted_notebook_id = sn.id
    WHERE {which}"""
# CROSS JOIN fixes the order of the loops, so that each step uses one of nbgrader's indexes.
_GRADES = """
    SELECT s.student_id, c.name, g.auto_score, g.manual_score, g.extra_credit, g.needs_manual_grade
    FROM assignment a
    CROSS JOIN submitted_assignment s ON s.assignment_id = a.id
    CROSS JOIN submitted_notebook sn ON sn.notebook_id = :notebook AND sn.assignment_id = s.id
    CROSS JOIN base_cell c ON c.notebook_id = :notebook
    CROSS JOIN grade g ON g.cell_id = c.id AND g.notebook_id = sn.id
    WHERE a.name = :unit AND {which}"""
_COMMENTS = """
    SELECT s.student_id, c.name, m.manual_comment
    FROM assignment a
    CROSS JOIN submitted_assignment s ON s.assignment_id = a.id
    CROSS JOIN submitted_notebook sn ON sn.notebook_id = :notebook AND sn.assignment_id = s.id
    CROSS JOIN base_cell c ON c.notebook_id = :notebook
    CROSS JOIN comment m ON m.cell_id = c.id AND m.notebook_id = sn.id
    WHERE a.name = :unit AND m.manual_comment IS NOT NULL AND {which}"""
_EPOCH = datetime(1970, 1, 1)  # SQLAlchemy stores an interval as a time after this one
_GONE = "It was graded, but its folder is no longer in submitted/."


@dataclass(frozen=True)
class _Shared:
    as_of: int
    items: Mapping[str, tuple[StoredItem, ...]]
    signatures: Mapping[tuple[str, str], Signature]


def standings(folder: CourseFolder, unit: str) -> list[Standing]:
    """Return everyone who is in the gradebook or has handed something in, in order of id."""
    inputs = Inputs.of(folder, unit)
    with transaction(folder) as db:
        return read_standings(db, inputs)


def standing(folder: CourseFolder, unit: str, student: str) -> Standing:
    inputs = Inputs.of(folder, unit)
    with transaction(folder) as db:
        return read_standings(db, inputs, student)[0]


def read_record(db: sqlite3.Connection, unit: str, student: str) -> Record | None:
    row = db.execute(
        "SELECT record FROM regcourse_record WHERE submitted_notebook_id = ?",
        (submitted_notebook_id(db, unit, student),),
    ).fetchone()
    return Record.from_json(row["record"]) if row else None


def changed_since(
    db: sqlite3.Connection, unit: str, step: int, record: int
) -> tuple[set[str], int]:
    """Return who was marked after this step or graded after this record, and the last record."""
    rows = db.execute(
        """SELECT student FROM regcourse_history NOT INDEXED WHERE number > :step AND unit = :unit
           UNION SELECT s.student_id FROM regcourse_record r
           CROSS JOIN submitted_notebook sn ON sn.id = r.submitted_notebook_id
           CROSS JOIN submitted_assignment s ON s.id = sn.assignment_id
           WHERE r.rowid > :record AND sn.notebook_id = :notebook""",
        {"unit": unit, "step": step, "record": record, "notebook": notebook_id(db, unit)},
    )
    # A record that is replaced gets a new rowid, above all others.
    last = db.execute("SELECT ifnull(max(rowid), 0) FROM regcourse_record").fetchone()[0]
    return {row[0] for row in rows}, int(last)


def read_standings(
    db: sqlite3.Connection, inputs: Inputs, only: str | None = None
) -> list[Standing]:
    def select(query: str, column: str) -> sqlite3.Cursor:
        keys = {"unit": inputs.unit, "notebook": notebook_id(db, inputs.unit), "only": only}
        return db.execute(query.format(which="1" if only is None else f"{column} = :only"), keys)

    people = {row["id"]: row for row in select(_STUDENTS, "st.id")}
    grades: dict[str, dict[str, sqlite3.Row]] = defaultdict(dict)
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    for row in select(_GRADES, "s.student_id"):
        grades[row["student_id"]][row["name"]] = row
    for row in select(_COMMENTS, "s.student_id"):
        comments[row["student_id"]][row["name"]] = row["manual_comment"]
    students = {*people, *submitters(inputs.folder, inputs.unit)} if only is None else {only}
    shared = _Shared(
        latest(db), read_items(db, inputs.unit), read_signatures(db, inputs.unit, only)
    )
    return [
        _standing(inputs, who, people.get(who), grades[who], comments[who], shared)
        for who in sorted(students)
    ]


def _standing(
    inputs: Inputs,
    student: str,
    row: sqlite3.Row | None,
    grades: Mapping[str, sqlite3.Row],
    comments: Mapping[str, str],
    shared: _Shared,
) -> Standing:
    found = Standing(inputs.unit, student, "", sum(entry.points for entry in inputs.entries))
    record = None
    if row:
        name = " ".join(filter(None, (row["first_name"], row["last_name"])))
        due, extension = _time(row["duedate"]), _time(row["extension"])
        if due and extension:
            due += extension - _EPOCH
        found = replace(found, name=name, timestamp=_time(row["timestamp"]), due=due)
        found = replace(found, due_confirmed=bool(row["confirmed"]))
        record = Record.from_json(row["record"]) if row["record"] else None
    if not inputs.folder.submitted(student, inputs.unit).parent.is_dir():
        awaited = note(awaited_note(inputs.folder, student, inputs.unit)).strip()
        return replace(found, problem=_GONE if record else awaited)
    if (why := inputs.why_stale(student, record)) or record is None:
        return replace(found, problem=f"{why} Run `regcourse grade {inputs.unit}`.", stale=True)
    marks = tuple(
        _with_ticks(
            _mark(entry, record, grades, comments.get(entry.name, ""), shared.as_of),
            shared.items[entry.name],
            shared.signatures.get((student, entry.name)),
        )
        for entry in inputs.entries
    )
    # A file that could not be graded stops being a problem once a person has scored all of it.
    problem = record.problem if any(mark.awaiting for mark in marks) else ""
    return replace(found, marks=marks, repairs=record.repairs, problem=problem, token=record.token)


def _mark(
    entry: Entry, record: Record, grades: Mapping[str, sqlite3.Row], comment: str, as_of: int
) -> Mark:
    result, answer = record.results.get(entry.name), record.answers.get(entry.name, "")
    if (grade := grades.get(entry.graded_cell)) is None:
        return Mark(entry, result, answer, None, comment=comment, as_of=as_of)
    auto, by_hand, extra = grade["auto_score"], grade["manual_score"], grade["extra_credit"] or 0.0
    # formgrader has boxes on an open question's test cell too, and nbgrader counts what is in them.
    if entry.is_open and (beside := grades.get(entry.name + TEST_SUFFIX)):
        extra += (beside["manual_score"] or 0.0) + (beside["extra_credit"] or 0.0)
    # This is nbgrader's own way to ask for a second look, and saving in formgrader clears it.
    flagged = bool(grade["needs_manual_grade"]) and (auto, by_hand) != (None, None)
    return Mark(entry, result, answer, auto, by_hand, extra, comment, flagged, as_of)


def _with_ticks(mark: Mark, rubric: tuple[StoredItem, ...], signed: Signature | None) -> Mark:
    if not (rubric or signed):
        return mark
    ticks = signed.ticks if signed and mark.hand_score is not None else None
    return replace(mark, rubric=rubric, ticks=ticks, signed=signed)


def _time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None
