"""A graded class of any size in seconds, whose students differ only in one open answer.

One notebook is really graded, and the rest get its results. That is for trying the marking page.
"""

import json
from collections.abc import Mapping
from dataclasses import replace

from autograder.batch.grade_unit import grade_unit
from autograder.batch.stamp import stamp_of
from autograder.invented.notebooks import filled_in, solutions
from autograder.notebook.ipynb import read_course_notebook
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import standing
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.read import read_record, read_standings
from autograder.store.gradebook.save import save_scores
from autograder.store.inputs import Inputs, digest
from course.errors import CourseError

_STAND_IN = "Each student has another answer here."


def hand_in_answer(folder: CourseFolder, unit: str, student: str, question: str, text: str) -> None:
    """Hand in the solutions, but for this answer."""
    source, release = (read_course_notebook(path(unit)) for path in (folder.source, folder.release))
    notebook = json.dumps(filled_in(release, solutions(source) | {question: text}))
    (path := folder.submitted(student, unit)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(notebook, "utf-8")


def graded_class(
    folder: CourseFolder,
    unit: str,
    question: str,
    answers: Mapping[str, str],
    *,
    unconfined: bool = False,
) -> None:
    """Give an empty course these students, each with their answer."""
    first = next(iter(answers))
    hand_in_answer(folder, unit, first, question, _STAND_IN)
    grade_unit(folder, unit, jobs=1, unconfined=unconfined)
    inputs, places = Inputs.of(folder, unit), (folder.submitted, folder.autograded, folder.feedback)
    scores = [(mark.entry, mark.auto_score) for mark in standing(folder, unit, first).marks]
    submitted, graded, page = (path(first, unit).read_text("utf-8") for path in places)
    with transaction(folder, writing=True) as db:
        if (model := read_record(db, unit, first)) is None:
            raise CourseError(f"{first} could not be graded.")
        db.execute("DELETE FROM regcourse_record")  # or the first would count as a resubmission
        for student, text in answers.items():
            token, quoted = digest(student, text), json.dumps(text)[1:-1]
            for path, model_text in zip(places, (submitted, graded, ""), strict=True):
                path(student, unit).parent.mkdir(parents=True, exist_ok=True)
                own = model_text.replace(_STAND_IN, quoted).replace(model.token, token)
                path(student, unit).write_text(own, "utf-8")
            written = {**model.answers, question: text}
            record = replace(model, token=token, submission=inputs.submission(student))
            save_scores(db, unit, student, replace(record, answers=written), scores, ())
        for each in read_standings(db, inputs):  # pages that pass for current until they are marked
            folder.feedback(each.student, unit).write_bytes(page.encode() + stamp_of(each))
