"""Scores and comments given by a person. They are the same ones that formgrader keeps.

Each save enters the history. One that says what its marker had `seen` is refused if the answer or
its score has changed since. None of them needs the course's lock.
"""

import hashlib
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

from autograder.notebook.cell import TEST_SUFFIX
from autograder.notebook.outline import Entry
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import submitted_notebook_id, transaction
from autograder.store.gradebook.history import (
    HistoryLine,
    Marker,
    Seen,
    latest,
    note_step,
    unseen_step,
)
from autograder.store.gradebook.history_table import Event
from autograder.store.gradebook.records import Mark
from autograder.store.gradebook.ticks import (
    StoredItem,
    Ticks,
    note_ticks,
    read_items,
    read_signatures,
    ticks_at,
)
from course.errors import CourseError

ANY_RUBRIC = "any"  # for `Seen.rubric`, in a save that holds whatever the rubric has become
# The row of `grade` or `comment` for one cell of one submission.
ROW = """notebook_id = :submitted AND cell_id IN (
    SELECT c.id FROM base_cell c JOIN submitted_notebook sn ON sn.notebook_id = c.notebook_id
    WHERE sn.id = :submitted AND c.name = :cell)"""


class StaleError(CourseError):
    """Nothing was saved. What was typed for the students in `missed` is in the history."""

    def __init__(self, missed: Mapping[str, HistoryLine]) -> None:
        news = next(iter(missed.values())).in_words
        super().__init__(f"This has changed since it was shown to you ({news}).")
        self.missed = missed


class RubricChangedError(CourseError):
    """Nothing was saved."""


@dataclass(frozen=True)
class Score:
    """What goes into one cell's boxes. A score of None lets the test's score count."""

    cell: str
    score: float | None
    extra_credit: float | None = None  # None keeps what is there
    flagged: bool = False


@dataclass(frozen=True)
class Edit:
    """A change to one question of one student. A comment of None keeps the one that is there."""

    student: str
    question: str
    scores: Sequence[Score] = ()
    comment: str | None = None
    ticks: Ticks | None = None  # they decide the first of the scores


def give(
    folder: CourseFolder,
    unit: str,
    students: Iterable[str],
    entry: Entry,
    score: float | None,
    comment: str | None = None,
    *,
    seen: Seen | None = None,
) -> None:
    """Score one question for these students, all or none, and clear its flag."""
    scores = [Score(entry.graded_cell, score)]
    save_edits(folder, unit, [Edit(each, entry.name, scores, comment) for each in students], seen)


def take_back(
    folder: CourseFolder, unit: str, earlier: Mapping[str, Mark], *, seen: Seen | None = None
) -> None:
    """Put back each student's hand score, comment and flag as they were in an earlier mark."""
    save_edits(folder, unit, [as_in(mark, student) for student, mark in earlier.items()], seen)


def as_in(mark: Mark, student: str) -> Edit:
    score = Score(mark.entry.graded_cell, mark.hand_score, flagged=mark.flagged)
    return Edit(student, mark.entry.name, [score], mark.comment, mark.ticks)


def bring_back(
    folder: CourseFolder, unit: str, step: HistoryLine, entry: Entry, seen: Seen, *, flagged: bool
) -> None:
    """Put back the score, extra credit and comment of a step in the history."""
    scores = [Score(entry.graded_cell, step.score, step.extra_credit, flagged)]
    scores += [Score(entry.name + TEST_SUFFIX, None, 0)] * entry.is_open
    with transaction(folder) as db:
        ticks = ticks_at(db, step.number)
    save_edits(folder, unit, [Edit(step.student, entry.name, scores, step.comment, ticks)], seen)


def rubric_version(rubric: Sequence[StoredItem]) -> str:
    """Return what changes whenever a marker would need to read the rubric again."""
    shown = [(item.id, item.points, item.text) for item in rubric]
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def save_edits(
    folder: CourseFolder, unit: str, edits: Sequence[Edit], seen: Seen | None
) -> list[Edit]:
    """Save all of them or none, and return the edits that would undo them."""
    with transaction(folder, writing=True) as db:
        seen = seen or Seen(Marker(""), latest(db))
        signed = {"marker": seen.marker.name, "visit": seen.marker.visit}
        missed, undoing, items = {}, [], read_items(db, unit)
        for edit in edits:
            if step := unseen_step(db, unit, edit.student, edit.question, seen):
                missed[edit.student] = step
                typed = _typed(_scored(db, unit, edit, items[edit.question]))
                note_step(db, unit, edit.student, edit.question, Event.REFUSED, signed | typed)
        for edit in () if missed else edits:
            rubric = items[edit.question]
            if seen.rubric not in (None, ANY_RUBRIC, rubric_version(rubric)):
                raise RubricChangedError("The rubric has changed since it was shown to you.")
            before, was = latest(db), _as_it_is(db, unit, edit)
            _write(db, unit, _scored(db, unit, edit, rubric))
            # The triggers' rows, one for each box, give way to one that names the marker.
            db.execute("DELETE FROM regcourse_history WHERE number > ?", [before])
            note_step(db, unit, edit.student, edit.question, Event.MARKED, signed)
            if ticks := edit.ticks or _kept_ticks(edit, was):
                note_ticks(db, latest(db), ticks)
            undoing.append(was)
    if missed:
        raise StaleError(missed)
    return undoing


def _grade_row(db: sqlite3.Connection, unit: str, student: str, cell: str) -> sqlite3.Row | None:
    keys = {"submitted": submitted_notebook_id(db, unit, student), "cell": cell}
    query = f"SELECT * FROM grade JOIN grade_cells c ON c.id = cell_id WHERE {ROW}"
    row: sqlite3.Row | None = db.execute(query, keys).fetchone()
    return row


def _scored(db: sqlite3.Connection, unit: str, edit: Edit, rubric: Sequence[StoredItem]) -> Edit:
    """Work out the score of any ticks, by the rubric as it is at the moment of saving."""
    row = _grade_row(db, unit, edit.student, edit.question)
    if not (edit.ticks and row and edit.scores and edit.scores[0].cell == edit.question):
        return edit
    first, *rest = edit.scores
    lost = bool(edit.ticks.items - {item.id for item in rubric})
    score = edit.ticks.score(rubric, row["max_score"])
    return replace(edit, scores=[replace(first, score=score, flagged=first.flagged or lost), *rest])


def _as_it_is(db: sqlite3.Connection, unit: str, edit: Edit) -> Edit:
    scores = []
    for cell in [each.cell for each in edit.scores]:
        if row := _grade_row(db, unit, edit.student, cell):
            given = row["manual_score"]
            flagged = row["needs_manual_grade"] and (row["auto_score"], given) != (None, None)
            scores.append(Score(cell, given, row["extra_credit"] or 0, bool(flagged)))
    keys = {"submitted": submitted_notebook_id(db, unit, edit.student), "cell": edit.question}
    said = db.execute(f"SELECT manual_comment FROM comment WHERE {ROW}", keys).fetchone()
    comment = None if edit.comment is None or not said else said[0] or ""
    signed = read_signatures(db, unit, edit.student).get((edit.student, edit.question))
    own = _grade_row(db, unit, edit.student, edit.question)
    ticks = signed.ticks if signed and own and own["manual_score"] is not None else None
    return Edit(edit.student, edit.question, scores, comment, ticks)


def _kept_ticks(edit: Edit, was: Edit) -> Ticks | None:
    """A comment or extra credit leaves the ticks. A new score, or one on a new answer, does not."""
    for new, old in zip(edit.scores, was.scores, strict=True):
        if new.cell == edit.question and (new.score != old.score or old.flagged):
            return None
    return was.ticks


def _typed(edit: Edit) -> dict[str, object]:
    typed: dict[str, object] = {} if edit.comment is None else {"comment": edit.comment}
    for each in edit.scores[:1]:
        typed["score"] = each.score
        if each.extra_credit is not None:
            typed["extra_credit"] = each.extra_credit
    return typed


def _write(db: sqlite3.Connection, unit: str, edit: Edit) -> None:
    submitted = submitted_notebook_id(db, unit, edit.student)
    absent = f"{edit.student} has no {edit.question} to score. Run `regcourse grade {unit}`."
    for each in edit.scores:
        keys = {"submitted": submitted} | vars(each)
        if (row := _grade_row(db, unit, edit.student, each.cell)) is None:
            raise CourseError(absent)
        # A score that is put back held may be from before the question's points were lowered.
        most = inf if each.flagged else row["max_score"]
        if each.score is not None and not 0 <= each.score <= most:
            raise CourseError(f"The score for {edit.question} must be from 0 to {most:g}.")
        if not 0 <= (each.extra_credit or 0) < inf:
            raise CourseError("Extra credit must be a number from 0 up.")
        db.execute(
            f"""UPDATE grade SET manual_score = :score,
                extra_credit = nullif(ifnull(:extra_credit, extra_credit), 0),
                needs_manual_grade = :flagged OR (:score IS NULL AND auto_score IS NULL)
                WHERE {ROW}""",
            keys,
        )
    if edit.comment is not None:
        keys = {"submitted": submitted, "cell": edit.question, "comment": edit.comment or None}
        changed = db.execute(f"UPDATE comment SET manual_comment = :comment WHERE {ROW}", keys)
        if not changed.rowcount:
            raise CourseError(absent)
