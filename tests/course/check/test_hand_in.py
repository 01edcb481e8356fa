"""The summary at the end of an assignment."""

import re

import pytest
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from autograder.notebook.cell import cell_id, cells_of
from autograder.notebook.outline import outline
from autograder.notebook.restore import restore
from autograder.notebook.unit import Unit
from autograder.store.gradebook import standings
from course.record import SUMMARY_CELL as SUMMARY
from tests.course.check.student import UNIT, Student
from tests.support import UNITS, assignment, command, new_course, solved, source, submit


def to_do(said):
    return re.findall(r"✗ (.*?):", said)


@pytest.mark.parametrize("unit", UNITS)
def test_every_assignment_ends_on_it(unit):
    last = assignment(unit).cells[-1]
    assert (cell_id(last), last.metadata.nbgrader.points) == (SUMMARY, 0)


@pytest.mark.parametrize("copies", [0, 1, 2])
def test_a_notebook_without_it_needs_no_repair_and_it_is_graded_once(copies):
    *cells, last = cells_of(assignment(UNIT))
    draft = restore([*cells, *[last] * copies], Unit(UNIT, source(UNIT), release=assignment(UNIT)))
    assert [cell.name for cell in draft.cells].count(SUMMARY) == 1
    assert bool(draft.repairs()) == (copies == 2)


def test_it_waits_for_no_one_in_the_gradebook(tmp_path):
    folder, first_release = new_course(tmp_path, UNIT), solved(UNIT, why_intercept=None)
    del first_release.cells[-1]
    submit(folder, "ann", UNIT, first_release)
    command("regcourse", "grade", UNIT, cwd=tmp_path)
    assert [each.repairs for each in standings(folder, UNIT)] == [()]
    with Gradebook(folder.gradebook_url) as gradebook:
        graded = gradebook.find_submission(UNIT, "ann")
        assert (graded.score, graded.max_score, graded.needs_manual_grade) == (18, 20, False)


def test_it_names_the_data_files_that_a_report_reads(fresh):
    (data := fresh.path.with_name("rents.csv")).write_text("rent\n700\n")
    own = f'import os; os.chdir({str(data.parent)!r}); own = "rents.csv"'
    look = 'from course import check; check.report("own");'
    fresh.notebook.cells[:0] = [new_code_cell(own, id="own"), new_code_cell(look, id="look")]
    fresh.cells |= {cell.id: cell for cell in fresh.notebook.cells[:2]}
    fresh.save()
    fresh.run(
        "own", "look", *(cell_id(c) for c in fresh.notebook.cells[2:] if c.cell_type == "code")
    )
    assert "hand in that file together with `rents.csv`" in fresh.run(SUMMARY)


def test_a_finished_notebook_is_ready_and_stays_so(fresh):
    said = fresh.run_all()
    assert said.startswith("Ready to hand in. ")
    assert "`s4301001`" in said
    assert all(entry.title in said for entry in outline(source(UNIT)))
    fresh.run(reuse="chest_b0 = chest_fit = 0")
    assert fresh.run(SUMMARY) == said


def test_skipped_questions_are_named_by_number(fresh):
    fresh.save(first_residual="first_residual = ...", why_intercept="YOUR ANSWER HERE")
    assert fresh.run_all().startswith("Not ready to hand in. See to question 6, question 10.\n")
    fresh.save(why_intercept="Zero is far from the data.")
    assert to_do(fresh.run(SUMMARY)) == ["6. One residual"]
    fresh.run(first_residual="first_residual = chest_fit.resid[0]")
    assert "6. One residual: Not checked" in fresh.run(SUMMARY)
    assert to_do(fresh.run("first_residual_test", SUMMARY)) == ["The order of running"]


def test_a_change_after_the_self_checks_shows(fresh):
    fresh.run_all()
    fresh.run(student_id='student_id = "s2"')
    assert to_do(fresh.run(SUMMARY))[:2] == ["11. Your slope", "12. Your prediction"]


def test_a_failed_cell_is_listed_until_it_is_deleted(fresh):
    fresh.run_all()
    said = fresh.run(own="print(<b>)") and fresh.run(SUMMARY)
    assert re.search(r"✗ Cell \[\d+\]: Failed. It begins `print\(<b>\)`.*SyntaxError", said)
    fresh.deleted = ["own"]
    assert to_do(fresh.run(SUMMARY)) == ["The order of running"]


def test_with_nothing_run_nothing_is_green(fresh):
    assert len(to_do(fresh.run(SUMMARY))) == 13  # the id, the order, and all but the open question


def test_it_asks_for_no_step_that_has_been_taken(fresh):
    assert "Your id: Not checked. Run its cell" in fresh.run("chest_fit_test", SUMMARY)
    assert "1. Fit the model: Not checked" in fresh.run("student_id", "setup", SUMMARY)


def test_another_order_and_an_edit_that_was_not_run(student):
    assert "Some cells have not been run" in student.run(SUMMARY)
    assert "in another order" in student.run("chest_b1", "chest_b0", SUMMARY)
    student.save(chest_b1="chest_b1 = 16.49")
    assert "Cell [6] has been edited since" in student.run(SUMMARY)


def test_an_id_that_was_corrected_and_saved_but_not_run(fresh):
    fresh.run_all()
    fresh.save(student_id='student_id = "s2"')
    assert to_do(fresh.run(SUMMARY)) == ["The order of running"]


def test_without_the_file_it_does_not_vouch_for_the_order(fresh):
    fresh.path.unlink()
    said = fresh.run_all()
    assert said.startswith("Nothing amiss so far") and "The order of running: Not known" in said
    assert "10. Written answer" in said and "12. `my_prediction`: Looks fine" in said


@pytest.mark.parametrize(
    ("typed", "begins"),
    [
        ({}, "Ready to hand in."),
        ({"first_residual": "first_residual = ..."}, "SelfCheckFailedError"),
        ({"first_residual": "first_residual = 1.0\nelefants"}, "SelfCheckFailedError"),
    ],
)
def test_validate_fails_unless_it_is_ready(kernel, tmp_path, typed, begins):
    student = Student(kernel, tmp_path / "homework.ipynb", ids=False, execution="validate")
    student.save(**typed)
    said = student.run_all()
    assert said.startswith(begins) and ("question 6" in said) == bool(typed)


def test_under_grading_it_is_silent_and_nothing_is_recorded(kernel, tmp_path):
    student = Student(kernel, tmp_path / "homework.ipynb", ids=False, execution="autograde")
    assert student.run("student_id", "setup", SUMMARY) == ""
    assert student.run(own="from course import journal\ndisplay(journal.current())") == "None"
