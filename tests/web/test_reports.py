"""A final project on the marking page, and on its feedback page. The students are invented."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from autograder.batch.grade_unit import grade_unit
from autograder.notebook.cell import cell_id
from autograder.store.gradebook import standing
from tests.pages.made_up import words
from tests.support import PROJECT, new_course, solved, submit
from tests.web.client import Served

STYLED = "<style>td {color: red}</style><table><tr><td onclick=x>slope 14.2<script>x</script>"


def ran(code, text="", html=""):
    data = {"text/plain": text} | ({"text/html": html} if html else {})
    outputs = [new_output("display_data", data)] if text else []
    return new_code_cell(code, execution_count=1, outputs=outputs)


def report():
    notebook = solved(PROJECT, project_data='project_data = pd.read_csv("ann-ash.csv")')
    added = {
        "project_data": [ran("kept = project_data.dropna()")],
        "project_look": [new_markdown_cell(f"Remark {n}.") for n in range(15)],
        "project_model": [
            ran("kept.shape", "(2, 2)"),
            ran("kept = kept[:1]"),
            ran("kept.shape", "(1, 2)"),
            ran("kept.style", "<Styler at 0x1>", STYLED),
        ],
        "project_checks": [ran("len(kept) / 4", "0.75"), ran("plt.plot([1, 2]);", "<Figure>")],
        "hand_in_test": [new_markdown_cell("An appendix.")],
    }
    for name, cells in added.items():
        place = [cell_id(cell) for cell in notebook.cells].index(name) + 1
        notebook.cells[place:place] = cells
    return notebook


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    """All hand in the same notebook. Only ann has the data."""
    folder = new_course(tmp_path_factory.mktemp("projects"), PROJECT)
    for student in ("bo", "cy", "ann"):
        place = submit(folder, student, PROJECT, report())
    place.with_name("ann-ash.csv").write_text("size,rent\n30,700\n45,880\n")
    grade_unit(folder, PROJECT, jobs=1)
    return folder


@pytest.fixture(scope="module")
def marker(projects):
    return Served(projects, PROJECT).marker("kim")


@pytest.mark.parametrize("student", ["ann", "bo"])
def test_every_cell_is_in_a_part_with_the_outputs_that_the_student_saw(marker, student):
    assert "dropna" in marker.answer(student, "project_source").text("#written")
    assert "An appendix." in marker.answer(student, "project_findings").text("#written")
    marker.answer(student, "project_model")
    assert marker.text("#written .output") == "(2, 2) (1, 2)"
    assert marker.text("#written .table") == "slope 14.2"
    assert not marker.page.select("#written :is(script, style, [onclick], .error)")
    assert ("not confirmed" in marker.text("#written")) == (student == "bo")
    assert "asks one question" in marker.text("#part-project_question")


def test_saved_numbers_that_grading_does_not_give_are_pointed_out(marker):
    marker.answer("ann", "project_checks")
    assert marker.text("#written .output") == "0.75 0.25"
    assert "other numbers" in marker.text("#written .note")
    assert marker.page.select("#written img")  # the grader's, since the saved one cannot be shown


def test_reports_are_marked_one_by_one_and_a_files_name_is_hidden(marker):
    assert marker.queue("project_question").text("#left") == "3 to go"
    listed = marker.open(f"/{PROJECT}/question/project_question").text()
    assert "asks one question" in listed and "ann-ash" not in listed


def test_the_feedback_has_each_part_whole_and_tells_of_a_missing_file_once(projects):
    page = projects.feedback("bo", PROJECT).read_text("utf-8")
    assert "Remark 14." in words(page, "#q-project_look")
    assert "outputs that you saved" in words(page, "#q-project_model")
    assert "NameError" not in words(page, "#q-project_model")
    assert words(page, ".summary").count("what the grader lacks") == 1
    assert standing(projects, PROJECT, "bo").score is None
