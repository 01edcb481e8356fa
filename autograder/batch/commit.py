"""Save a submission's scores, graded notebook and feedback together, or not at all.

The files are written aside first, under the record's token. The gradebook's commit then decides:
files whose token it has are moved into place, by this run or the next, and the rest are dropped.
"""

import json
import shutil
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from autograder.batch.stamp import stamped_page
from autograder.store.files import WORK_FOLDER, ending, saving, write_whole
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.read import read_standings
from autograder.store.gradebook.records import Record
from autograder.store.gradebook.save import save_scores
from autograder.store.inputs import Inputs

if TYPE_CHECKING:  # a run with nothing to grade does without the core
    from autograder.grade import Report


@dataclass(frozen=True)
class Graded:
    student: str
    record: Record
    report: "Report"


def commit(inputs: Inputs, graded: Graded) -> None:
    folder, unit, student = inputs.folder, inputs.unit, graded.student
    aside = _staging(folder) / graded.record.token
    with transaction(folder, writing=True) as db:
        save(db, inputs, graded)
        [standing] = read_standings(db, inputs, student)
        notebook = (
            msgspec.json.format(json.dumps(graded.report.notebook, sort_keys=True), indent=1) + "\n"
        )
        write_whole(aside / "autograded" / f"{unit}.ipynb", notebook.encode())
        write_whole(
            aside / "feedback" / f"{unit}.html",
            stamped_page(inputs, standing, graded.report.notebook),
        )
        # After the commit there must be nothing left to do that needs room on the disk.
        for path in (folder.autograded(student, unit), folder.feedback(student, unit)):
            with saving(path):
                pass
    _move_into_place(folder, aside, unit, student)


def save(db: sqlite3.Connection, inputs: Inputs, graded: Graded) -> None:
    scores = [(entry, graded.report.scores[entry.name]) for entry in inputs.entries]
    save_scores(db, inputs.unit, graded.student, graded.record, scores, graded.report.untouched)


def finish_interrupted(folder: CourseFolder) -> None:
    """Complete or drop what a stopped run left half done. The caller holds the course's lock."""
    for aside in _staging(folder).glob("[!.]*"):
        with transaction(folder) as db:
            owner = db.execute(
                """SELECT a.name, s.student_id FROM regcourse_record r
                   JOIN submitted_notebook sn ON sn.id = r.submitted_notebook_id
                   JOIN submitted_assignment s ON s.id = sn.assignment_id
                   JOIN assignment a ON a.id = s.assignment_id WHERE instr(r.record, ?)""",
                (aside.name,),
            ).fetchone()
        if owner:
            _move_into_place(folder, aside, *owner)
        else:
            shutil.rmtree(aside)


def has_graded_notebook(folder: CourseFolder, unit: str, student: str, token: str) -> bool:
    """Say whether the notebook in autograded/ is the one that the scores came from."""
    return token.encode() in ending(folder.autograded(student, unit))


def _staging(folder: CourseFolder) -> Path:
    return folder.root / WORK_FOLDER / "staged"


def _move_into_place(folder: CourseFolder, aside: Path, unit: str, student: str) -> None:
    for path in sorted(aside.glob("*/[!.]*")):
        target = folder.root / path.parent.name / student / unit / path.name
        with saving(target):
            path.replace(target)
    shutil.rmtree(aside)
