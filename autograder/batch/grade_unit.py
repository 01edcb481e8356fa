"""Grade what is new or changed in a unit."""

from collections.abc import Callable, Collection, Generator
from contextlib import closing
from dataclasses import dataclass

from autograder.authoring.release import release
from autograder.batch.commit import Graded, commit, finish_interrupted, has_graded_notebook
from autograder.batch.refresh import refresh_pages
from autograder.batch.times import pass_on_times
from autograder.sandbox.preloader import Preloader
from autograder.store.files import course_lock
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.read import read_standings
from autograder.store.gradebook.records import Standing
from autograder.store.inputs import Inputs
from autograder.store.settings import load_settings

Progress = Callable[[int, int], None]  # called with how many are done, and of how many


@dataclass(frozen=True)
class ClassRun:
    standings: list[Standing]  # of the whole class, afterwards
    graded: list[str]  # the students who were graded in this run
    faults: dict[str, list[str]]  # what went wrong on our side, and for whom
    unconfined: bool


def grade_unit(
    folder: CourseFolder,
    unit: str,
    *,
    jobs: int | None = None,
    unconfined: bool = False,
    students: Collection[str] | None = None,
    again: bool = False,
    progress: Progress | None = None,
    preloader: Preloader | None = None,
) -> ClassRun:
    """Grade those who need it, among `students` or all, and bring the feedback up to date.

    With `again`, those whose grades are current need it too.
    """
    with course_lock(folder):
        release(folder, unit)
        finish_interrupted(folder)
        inputs = Inputs.of(folder, unit)
        unconfined = unconfined or load_settings(folder).unconfined
        standings = _standings(inputs)
        due = [each.student for each in standings if _needs_grading(inputs, each, again)]
        due = [student for student in due if students is None or student in students]
        faults: dict[str, list[str]] = {}
        if due:
            from autograder.batch.pool import grade_all  # a quiet run has no use for the core

            finished = grade_all(inputs, due, jobs, unconfined, preloader)
            faults = _commit_all(inputs, finished, len(due), progress or (lambda done, total: None))
            standings = _standings(inputs)
        standings = pass_on_times(folder, standings)
        refresh_pages(inputs, standings)
    return ClassRun(standings, due, faults, unconfined)


def _standings(inputs: Inputs) -> list[Standing]:
    with transaction(inputs.folder) as db:
        return read_standings(db, inputs)


def _needs_grading(inputs: Inputs, standing: Standing, again: bool) -> bool:
    if not standing.marks:
        return standing.stale
    if again or any(mark.result and mark.result.our_fault for mark in standing.marks):
        return True
    return not has_graded_notebook(inputs.folder, inputs.unit, standing.student, standing.token)


def _commit_all(
    inputs: Inputs, finished: Generator[Graded, None, None], total: int, progress: Progress
) -> dict[str, list[str]]:
    from autograder.pages.render import compile_ahead

    compile_ahead("feedback.html", "page.html", "work.html")  # while the libraries are loading
    faults: dict[str, list[str]] = {}
    try:
        with closing(finished):
            progress(0, total)
            for done, graded in enumerate(finished, 1):
                commit(inputs, graded)
                for fault in dict.fromkeys(graded.report.faults):
                    faults.setdefault(fault, []).append(graded.student)
                progress(done, total)
    finally:
        finish_interrupted(inputs.folder)
    return faults
