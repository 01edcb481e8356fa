"""The solution notebooks in a course with none of our configuration."""

import shutil

import pytest
from nbgrader.api import Gradebook

from autograder.invented.notebooks import choices, filled_in, solutions
from autograder.notebook.cell import cell_id
from autograder.notebook.outline import outline
from autograder.store.folder import SHIPPED, CourseFolder
from tests.support import UNITS, command, read, run_here, source, submit


def answers_with_mistakes(unit):
    """Every other question wrong, so that right answers are graded beside wrong ones."""
    wrong = {name: next(iter(to.wrong.values())) for name, to in choices(unit).items() if to.wrong}
    return dict(list(wrong.items())[1::2])


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = CourseFolder(tmp_path_factory.mktemp("plain"))
    shutil.copytree(SHIPPED / "solutions", folder.root / "source")
    command("nbgrader", "generate_assignment", "--assignment=*", cwd=folder.root)
    for unit in UNITS:
        release, right = read(folder.release(unit)), solutions(source(unit))
        submit(folder, "right", unit, filled_in(release, right))
        submit(folder, "mixed", unit, filled_in(release, right | answers_with_mistakes(unit)))
    submit(folder, "untouched", UNITS[0], read(folder.release(UNITS[0])))
    command("nbgrader", "autograde", "--assignment=*", cwd=folder.root)
    return folder


def scores(folder, student, unit):
    with Gradebook(folder.gradebook_url) as gradebook:
        grades = gradebook.find_submission_notebook(unit, unit, student).grades
        found = {grade.name: grade.auto_score for grade in grades}
    return {e.name: found[e.graded_cell] for e in outline(source(unit)) if not e.is_open}


@pytest.mark.parametrize("unit", UNITS)
def test_scores_are_the_deserved_ones(plain, unit):
    full = {entry.name: entry.points for entry in outline(source(unit)) if not entry.is_open}
    assert scores(plain, "right", unit) == full
    verdicts = run_here(unit, read(plain.submitted("mixed", unit)))
    mixed = scores(plain, "mixed", unit)
    assert mixed == {name: result.score or 0 for name, result in verdicts.items()}
    assert 0 < sum(mixed.values()) < sum(full.values())


def test_an_untouched_notebook_scores_nothing(plain):
    assert set(scores(plain, "untouched", UNITS[0]).values()) == {0}


def test_what_would_be_held_scores_0_and_says_needs_review(plain):
    unit = "03-least-squares"  # slope is wrong, and sigma calls it
    cells = {cell_id(cell): cell for cell in read(plain.autograded("mixed", unit)).cells}
    assert cells["sigma_test"].outputs[0].data["text/plain"].startswith("NEEDS REVIEW")
    assert scores(plain, "mixed", unit)["sigma"] == 0
