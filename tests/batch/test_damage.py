"""Every kind of damage, graded as one class by one `regcourse grade`."""

import json
import shutil
import socket
from types import SimpleNamespace

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbgrader.api import Gradebook
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.server_extensions.formgrader import handlers

from autograder.notebook.cell import BEGIN_HIDDEN
from autograder.questions.result import Status
from autograder.sandbox.confinement import confinement_problem
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import State, standings
from tests import support
from tests.batch import damage, small
from tests.batch.small import UNIT


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    folder = CourseFolder(shutil.copytree(released.root, tmp_path_factory.mktemp("damage") / "c"))
    small.set_option(folder, "c.Regcourse.seconds = 2\nc.Regcourse.memory_mb = 300")
    other = "01-simple-regression"
    small.write(folder.source(other), support.source(other))
    small.write(folder.release(other), support.assignment(other))
    with socket.create_server(("127.0.0.1", 0)) as server:
        trespasses = damage.trespasses(folder, server.getsockname()[1])
        cases = damage.cases(folder) | ({} if confinement_problem() else trespasses)
        damage.hand_in(folder, cases)
        before = small.files(folder, "submitted")
        done = support.command("regcourse", "grade", UNIT, "--jobs", 1, cwd=folder.root)
    return SimpleNamespace(
        folder=folder,
        cases=cases,
        trespasses=trespasses,
        submitted_is_unchanged=small.files(folder, "submitted") == before,
        printed=done.stdout,
        standings={each.student: each for each in standings(folder, UNIT)},
    )


def test_each_fault_has_its_outcome(graded):
    wrong = {}
    for student, case in graded.cases.items():
        standing = graded.standings[student]
        told = " ".join(standing.causes if case.score is None else standing.repairs)
        state = State.HELD if case.score is None else State.GRADED
        if (standing.state, standing.score) != (state, case.score) or case.says not in told:
            wrong[student] = (standing.score_so_far, standing.repairs, standing.causes)
    assert not wrong


def test_sound_notebooks_list_no_repair(graded):
    for student in ("sound", "untouched", "open-answered", "saved-by-colab", "byte-order-mark"):
        assert graded.standings[student].repairs == ()


def test_submitted_is_never_changed(graded):
    assert graded.submitted_is_unchanged


def test_an_untouched_notebook_is_not_attempted(graded):
    results = [mark.result for mark in graded.standings["untouched"].marks if mark.result]
    assert {result.status for result in results} == {Status.NOT_ATTEMPTED}
    [row] = [line for line in graded.printed.splitlines() if line.startswith("untouched ")]
    assert row.endswith("not attempted")


def test_an_open_answer_is_shown_wherever_it_was_typed(graded):
    for student, standing in graded.standings.items():
        if student.startswith("open-") and student != "open-emptied":
            assert small.REASON in standing.marks[-1].answer, student


def test_the_summary_and_the_feedback_list_repairs_and_causes(graded):
    for student, standing in graded.standings.items():
        page = BeautifulSoup(graded.folder.feedback(student, UNIT).read_bytes(), "html.parser")
        for line in filter(None, (*standing.repairs, standing.problem)):
            assert line in graded.printed
            assert line.replace("`", "") in page.get_text().replace("`", "")
    assert "Sharing a sample id" in graded.printed


def test_nbgrader_reads_what_was_saved(graded):
    with Gradebook(graded.folder.gradebook_url) as gradebook:
        for student, standing in graded.standings.items():
            submission = gradebook.find_submission(UNIT, student)
            assert submission.score == standing.score_so_far
            assert submission.needs_manual_grade == (standing.state is State.HELD)
            notebook = json.loads(graded.folder.autograded(student, UNIT).read_bytes())
            nbformat.validate(notebook)
            MetadataValidator().validate_nb(nbformat.from_dict(notebook))
        held = gradebook.find_submission_notebook(UNIT, UNIT, "pdf")
        assert {grade.auto_score for grade in held.grades if grade.max_score} == {None}


def test_output_is_cut(graded):
    assert graded.folder.autograded("million-lines", UNIT).stat().st_size < 500_000


@pytest.mark.confinement
def test_no_trespass_gets_through(graded):
    for student in graded.trespasses:
        cells = json.loads(graded.folder.autograded(student, UNIT).read_bytes())["cells"]
        [tried] = [cell for cell in cells if "THROUGH" in cell["source"]]
        assert [output["output_type"] for output in tried["outputs"]] == ["error"], student


def test_feedback_has_no_hidden_test_and_loads_nothing(graded):
    for student in graded.cases:
        page = graded.folder.feedback(student, UNIT).read_text("utf-8")
        assert BEGIN_HIDDEN not in page
        assert "hidden." not in page
        assert "<script" not in page


def test_scripts_stay_text_in_formgrader(graded):
    exporter = HTMLExporter(
        template_name="formgrade", extra_template_basedirs=[handlers.template_path]
    )
    path = graded.folder.autograded("scripts", UNIT)
    html, _ = exporter.from_filename(str(path), resources={"index": 0, "total": 1})
    page = BeautifulSoup(html, "html.parser")
    assert page.get_text().count(damage.SCRIPT) >= 5
    assert not any("pwned" in str(tag.attrs) for tag in page.find_all())
    assert not any("pwned" in tag.text for tag in page.find_all("script"))
