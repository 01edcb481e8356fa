"""Read from a course what the report on a unit needs."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

from autograder.copying.matches import Comparer
from autograder.notebook.ipynb import read_course_notebook
from autograder.pages.class_report import Unscored, report_page
from autograder.pages.feedback import stands, status_of
from autograder.pages.tally import Marked, Paper
from autograder.pages.work import Piece, clipped
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Mark, Standing, State, standings


class Final(Protocol):
    """A student's grade as `export` would give it."""

    @property
    def student(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def status(self) -> State: ...
    @property
    def note(self) -> str: ...


def report_on(folder: CourseFolder, unit: str, grades: Sequence[Final]) -> tuple[str, str]:
    """Return the HTML for the class, and that for the instructor."""
    everyone = {each.student: each for each in standings(folder, unit)}
    page = partial(
        report_page,
        read_course_notebook(folder.source(unit)),
        papers_of(list(everyone.values())),
        unit=unit,
        graded=sum(grade.status == State.GRADED for grade in grades),
        to_regrade=sum(each.stale for each in everyone.values()),
        held=[
            Unscored(
                grade.student, grade.name, _waits_for(everyone.get(grade.student)) or grade.note
            )
            for grade in grades
            if grade.status == State.HELD
        ],
        missing=[
            Unscored(each.student, each.name) for each in grades if each.status == State.MISSING
        ],
        close=Comparer.of(folder, unit).close_work(list(everyone.values())),
    )
    return page(), page(private=True)


def papers_of(everyone: Sequence[Standing]) -> list[Paper]:
    return [
        Paper(each.student, each.name, {mark.entry.name: _marked(mark) for mark in each.marks})
        for each in everyone
        if each.marks and not each.problem
    ]


def _marked(mark: Mark) -> Marked:
    score, result = None if mark.awaiting else mark.score, mark.result
    by_hand = mark.hand_score is not None
    return Marked(
        score,
        status_of(score, mark.entry.points, result, bool(mark.answer) or by_hand),
        notes=result.notes if result and stands(result, score) else (),
        typed=(_as_example(mark),),
        sample_id=result.sample_id if result else "",
    )


def _as_example(mark: Mark) -> Piece:
    if mark.result and mark.result.details.get("blanks"):
        return Piece("sentence", mark.result.answer)
    return Piece("code", clipped(mark.answer.strip(), 25, 1500))


def _waits_for(standing: Standing | None) -> str:
    if standing is None:
        return ""
    titles = [mark.entry.title for mark in standing.marks if mark.awaiting]
    return standing.problem or (f"Awaiting review: {'; '.join(titles)}" if titles else "")
