"""The final project: its data come with it, and the grader checks only that it runs."""

import io
import zipfile

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_output, writes

from autograder.grade import Grader
from autograder.notebook.cell import Cell, cell_id
from autograder.notebook.named_files import files_meant
from autograder.notebook.written import as_text
from autograder.questions.reasons import Reason
from autograder.questions.result import Status
from autograder.store.gradebook import standings
from autograder.store.inputs import load_unit
from tests.support import PROJECT, assignment, command, new_course, solved, submit

RENTS = "size,rent\n30,700\n45,880\n60,1150\n80,1400\n"  # invented
FIT = 'smf.ols("rent ~ size", project_data).fit().params'


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    unit = load_unit(new_course(tmp_path_factory.mktemp("course"), PROJECT), PROJECT)
    with Grader(unit) as grader:
        yield grader


def project(reads='pd.read_csv("My Rents.csv")', code=FIT, saw_error=False):
    notebook = solved(PROJECT, project_data=f"project_data = {reads}")
    outputs = [new_output("error", ename="E", evalue="", traceback=[])] * saw_error
    place = [cell_id(cell) for cell in notebook.cells].index("project_model")
    notebook.cells.insert(place, new_code_cell(code, execution_count=3, outputs=outputs))
    return notebook


def graded(grader, folder, notebook, files={"1-my-rents.csv": RENTS}):  # noqa: B006
    (folder / "report.ipynb").write_text(writes(notebook), "utf-8")
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return grader.grade(folder / "report.ipynb", [folder / name for name in files])


def test_a_project_that_runs_earns_those_points_and_the_rest_waits(grader, tmp_path):
    report = graded(grader, tmp_path, project())
    assert report.scores.pop("project_data") == 2
    assert list(report.scores.values()) == [None] * 6
    assert report.answers["project_model"].startswith(FIT)
    rents = pd.read_csv(io.StringIO(RENTS))
    slope = rents["rent"].cov(rents["size"]) / rents["size"].var()
    assert f"{slope:.6f}" in str(report.notebook)
    assert sum(entry.points for entry in grader.unit.entries) == 40


def test_an_excel_file_in_a_folder_is_read(grader, tmp_path):
    pd.read_csv(io.StringIO(RENTS)).to_excel(sheet := io.BytesIO())
    notebook = project('pd.read_excel("data/rents.xlsx")')
    report = graded(grader, tmp_path, notebook, {"1-ann_17_4_rents-1.xlsx": sheet.getvalue()})
    assert report.scores["project_data"] == 2, report.results["project_data"].cause


def test_the_untouched_outline_earns_nothing_even_with_data(grader, tmp_path):
    report = graded(grader, tmp_path, assignment(PROJECT))
    assert report.total == 0
    assert report.results["project_data"].status is Status.NOT_ATTEMPTED


def test_an_error_that_the_student_saw_costs_the_points(grader, tmp_path):
    result = graded(grader, tmp_path, project(code="rnet.mean()", saw_error=True)).results
    assert result["project_data"].score == 0
    assert "`rnet.mean()` stopped with NameError" in result["project_data"].notes[0].message


@pytest.mark.parametrize(
    "notebook",
    [
        project(code="made_in_a_deleted_cell.mean()"),
        project(code="import plotly_of_my_own"),
        project('pd.read_csv("/Users/ann/My Rents.csv")'),
        project('pd.read_csv("../My Rents.csv")'),
        project('pd.read_excel("forgotten.xlsx")'),
    ],
)
def test_what_ran_only_for_the_student_is_held(grader, tmp_path, notebook):
    result = graded(grader, tmp_path, notebook).results["project_data"]
    assert (result.score, result.reason) == (None, Reason.DOES_NOT_RUN)


def test_one_students_data_do_not_reach_the_next(grader, tmp_path):
    assert graded(grader, tmp_path, project()).scores["project_data"] == 2
    assert graded(grader, tmp_path, project(), {}).scores["project_data"] is None


def test_new_data_change_the_answers_that_were_marked(grader, tmp_path):
    before = graded(grader, tmp_path, project()).answers
    after = graded(grader, tmp_path, project(), {"1-my-rents.csv": RENTS + "90,1500\n"}).answers
    assert before["project_findings"] != after["project_findings"]


def test_a_change_at_the_end_of_a_long_part_makes_it_another_answer():
    assert len({as_text([Cell("markdown", "word " * 5000 + end)]) for end in ("up", "down")}) == 2


@pytest.mark.parametrize(
    ("named", "handed_in", "meant"),
    [
        (["a.csv", "more_a.csv"], ["1-more_a.csv", "2-a.csv"], ["2-a.csv", "1-more_a.csv"]),
        (["rents.csv"], ["1-rents.csv", "2-rents.csv"], ["2-rents.csv"]),
        (["rents.csv"], ["1-download.csv"], ["1-download.csv"]),
        (["rents.csv"], ["1-one.csv", "2-two.csv"], []),
        (["rents.csv"], ["1-rents.xlsx"], []),
        (["a.csv"], ["data/1-b.csv", "data/2-c.csv"], []),
    ],
)
def test_each_name_in_the_code_finds_its_file(named, handed_in, meant):
    assert list(files_meant([Cell("code", repr(named))], handed_in).values()) == meant


def test_data_come_through_a_download_an_email_and_the_exchange(tmp_path):
    folder, work = new_course(tmp_path / "course", PROJECT), writes(project())
    with zipfile.ZipFile(whole := io.BytesIO(), "w") as own:
        own.writestr("regression/assignments/final-project.ipynb", work)
        own.writestr("regression/assignments/My Rents.csv", RENTS)
        for number in range(12):
            own.writestr(f"regression/course-data/table{number}.csv", "x\n1\n")
    with zipfile.ZipFile(tmp_path / "canvas.zip", "w") as download:
        download.writestr("ashann_101_5001_final-project.ipynb", work)
        download.writestr("ashann_101_5002_My Rents-1.csv", RENTS)
        download.writestr("birchbo_102_5003_regression.zip", whole.getvalue())
        download.writestr("cedarcy_103_5004_final-project.ipynb", work)
    command("regcourse", "collect", PROJECT, tmp_path / "canvas.zip", cwd=folder.root)
    submit(folder, "dee", PROJECT, work.encode()).with_name("My Rents.csv").write_text(RENTS)

    def scores():
        command("regcourse", "grade", PROJECT, "--jobs", 1, cwd=folder.root)
        return {each.student: each.marks[1].score for each in standings(folder, PROJECT)}

    first = scores()
    [forgot] = [student for student, score in first.items() if score is None]
    assert sorted(first.values(), key=str) == [2, 2, 2, None]
    pd.read_csv(io.StringIO(RENTS)).to_csv(tmp_path / "rents.csv")
    command(
        "regcourse",
        "collect",
        PROJECT,
        tmp_path / "rents.csv",
        "--student",
        forgot,
        cwd=folder.root,
    )
    assert set(scores().values()) == {2}
