"""Make the gradebook's list of cells follow the source notebook.

nbgrader refuses to add or remove a cell once anyone has submitted. Here it is done, and what a
person gave for a removed question is set aside, to come back if the question does.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from autograder.notebook.cell import TEST_SUFFIX, Cell, cells_of
from autograder.notebook.outline import outline
from autograder.store.gradebook.database import new_id, notebook_id
from autograder.store.gradebook.history import note_step
from autograder.store.gradebook.history_table import Event, note_found
from autograder.store.gradebook.rubric_edits import follow_source

# A kind of cell: its own table, and the table of students' rows with the columns given by hand.
_KINDS = {
    "GradeCell": ("grade_cells", "grade", ("manual_score", "extra_credit")),
    "SolutionCell": ("solution_cells", "comment", ("manual_comment",)),
}


def save_cells(db: sqlite3.Connection, unit: str, notebook: Mapping[str, Any]) -> None:
    """Record the cells of a notebook that has its checksums and hidden tests, and no solutions."""
    parent = notebook_id(db, unit) or new_id()
    db.execute(
        """INSERT OR REPLACE INTO notebook (id, name, assignment_id, kernelspec)
           SELECT ?, name, id, ? FROM assignment WHERE name = ?""",
        (parent, json.dumps(notebook["metadata"].get("kernelspec", {})), unit),
    )
    cells = {cell.name: cell for cell in cells_of(notebook) if cell.name}
    for kind, role in (("GradeCell", "grade"), ("SolutionCell", "solution")):
        wanted = [name for name, cell in cells.items() if cell.marks.get(role)]
        query = "SELECT name, id FROM base_cell WHERE notebook_id = ? AND type = ?"
        known = dict(db.execute(query, (parent, kind)).fetchall())
        for name in known.keys() - wanted:
            _remove(db, kind, name, known[name])
        for name in wanted:
            row = known.get(name) or new_id()
            if kind == "GradeCell":
                _set_points(db, unit, row, cells[name])
            if name not in known:
                _add(db, kind, name, row, parent)
    note_found(db)
    follow_source(db, unit, outline(notebook))
    _note_added(db, parent, cells)
    db.execute("DELETE FROM source_cell WHERE notebook_id = ?", (parent,))
    for name, cell in cells.items():
        checksum = cell.marks.get("checksum")
        db.execute(
            """INSERT INTO source_cell (id, name, cell_type, locked, source, checksum, notebook_id)
               VALUES (?, ?, ?, ?, ?, ?, ?)""",
            (new_id(), name, cell.kind, cell.is_locked, cell.source, checksum, parent),
        )
    db.execute("DELETE FROM regcourse_release WHERE notebook_id = ?", (parent,))


def added_cells(db: sqlite3.Connection, unit: str) -> list[str]:
    """Return the names of the cells that some earlier release did not have."""
    query = "SELECT cell FROM regcourse_added_cell WHERE notebook_id = ? ORDER BY cell"
    return [row["cell"] for row in db.execute(query, (notebook_id(db, unit),))]


def released_from(db: sqlite3.Connection, unit: str) -> str:
    """Return the digest of the source that the release and the cells were made from, or ""."""
    query = "SELECT source_digest FROM regcourse_release WHERE notebook_id = ?"
    row = db.execute(query, (notebook_id(db, unit),)).fetchone()
    return str(row[0]) if row else ""


def note_release(db: sqlite3.Connection, unit: str, source_digest: str) -> None:
    query = "INSERT OR REPLACE INTO regcourse_release VALUES (?, ?)"
    db.execute(query, (notebook_id(db, unit), source_digest))


def _note_added(db: sqlite3.Connection, parent: str, names: Iterable[str]) -> None:
    query = "SELECT name FROM source_cell WHERE notebook_id = ?"
    if before := {row["name"] for row in db.execute(query, (parent,))}:
        added = [(parent, name) for name in names if name not in before]
        db.executemany("INSERT OR IGNORE INTO regcourse_added_cell VALUES (?, ?)", added)


def _set_points(db: sqlite3.Connection, unit: str, row: str, cell: Cell) -> None:
    keys = {"row": row, "points": cell.points, "type": cell.kind}
    affected = db.execute(
        """SELECT s.student_id FROM grade_cells c JOIN grade g ON g.cell_id = c.id
           JOIN submitted_notebook sn ON sn.id = g.notebook_id
           JOIN submitted_assignment s ON s.id = sn.assignment_id
           WHERE c.id = :row AND c.max_score != :points""",
        keys,
    ).fetchall()
    question = cell.name if cell.is_answer else cell.name.removesuffix(TEST_SUFFIX)
    for (student,) in affected:
        note_step(db, unit, student, question, Event.POINTS)
    if affected:
        flag = "UPDATE grade SET needs_manual_grade = 1"
        db.execute(f"{flag} WHERE cell_id = :row AND manual_score IS NOT NULL", keys)
    db.execute(
        """INSERT OR REPLACE INTO grade_cells (id, max_score, cell_type)
           VALUES (:row, :points, :type)""",
        keys,
    )


def _add(db: sqlite3.Connection, kind: str, name: str, row: str, parent: str) -> None:
    _, table, columns = _KINDS[kind]
    keys = {"row": row, "name": name, "parent": parent, "kind": kind}
    db.execute(
        "INSERT INTO base_cell (id, name, notebook_id, type) VALUES (:row, :name, :parent, :kind)",
        keys,
    )
    if kind == "SolutionCell":
        db.execute("INSERT INTO solution_cells (id) VALUES (:row)", keys)
    flag, raised = (", needs_manual_grade", ", 1") if kind == "GradeCell" else ("", "")
    db.execute(
        f"""INSERT INTO {table} (id, notebook_id, cell_id, {", ".join(columns)}{flag})
            SELECT lower(hex(randomblob(16))), sn.id, :row, {", ".join(columns)}{raised}
            FROM submitted_notebook sn LEFT JOIN regcourse_set_aside aside
                ON aside.submitted_notebook_id = sn.id AND aside.cell = :name
            WHERE sn.notebook_id = :parent""",
        keys,
    )


def _remove(db: sqlite3.Connection, kind: str, name: str, row: str) -> None:
    cells, table, columns = _KINDS[kind]
    db.execute(
        f"""INSERT INTO regcourse_set_aside (submitted_notebook_id, cell, {", ".join(columns)})
            SELECT notebook_id, ?, {", ".join(columns)} FROM {table} WHERE cell_id = ?
            ON CONFLICT (submitted_notebook_id, cell)
            DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in columns)}""",
        (name, row),
    )
    db.execute(f"DELETE FROM {table} WHERE cell_id = ?", (row,))
    db.execute(f"DELETE FROM {cells} WHERE id = ?", (row,))
    db.execute("DELETE FROM base_cell WHERE id = ?", (row,))
