"""The zip, and its program run in this process. in_scratch_root.py runs its two scripts."""

import contextlib
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from importlib import metadata

import pytest
from packaging.utils import canonicalize_name

from autograder.commands.gradescope import gradescope
from autograder.gradescope import container, pins
from autograder.gradescope.first_look import as_handed_out
from autograder.gradescope.packed_unit import unpack_unit
from autograder.gradescope.terms import Show
from autograder.gradescope.tries import TRIES_KEY
from autograder.notebook.cell import Cell, cells_of
from autograder.notebook.data_use import modules_imported
from autograder.notebook.exams import EXAM_METADATA
from autograder.store.inputs import load_unit
from course.errors import CourseError
from tests import support
from tests.batch import small
from tests.gradescope import uploads
from tests.gradescope.uploads import UNIT, about_upload, awaiting, earlier, lost, notebook

OTHER, EXAM = support.UNITS[:2]
DECISIONS = "# No decision yet, café.\n"
SPY = """
calls = globals().setdefault("calls", [])
def sigma(x, y):
    calls.append(len(x))
    return 1.0
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = support.new_course(tmp_path_factory.mktemp("course"), UNIT, OTHER, EXAM)
    small.set_option(folder, "c.Regcourse.seconds = 2")
    (folder.root / "decisions.toml").write_text(DECISIONS, "utf-8")
    folder.vocabulary.write_text("# No word yet.\n", "utf-8")
    exam = json.loads(folder.release(EXAM).read_bytes())
    small.write(folder.release(EXAM), exam | {"metadata": exam["metadata"] | EXAM_METADATA})
    with contextlib.chdir(folder.root):
        gradescope(UNIT, folder.root / "out.zip", Show.AFTER_DUE_DATE, tries=2)
    return folder


@pytest.fixture
def root(course, tmp_path):
    with zipfile.ZipFile(course.root / "out.zip") as archive:
        archive.extractall(tmp_path / "source")
    return tmp_path


def graded(root, files, *previous):
    uploads.hand_in(root, files, *previous)
    container.grade_upload(root)
    return uploads.results_in(root)


def test_the_zip_has_this_unit_whole(course, root):
    ours, packed = load_unit(course, UNIT), unpack_unit(root / "source", UNIT)
    assert (packed.entries, packed.data.keys()) == (ours.entries, ours.data.keys())
    assert (packed.vocabulary, packed.decisions) == (ours.vocabulary, ours.decisions)
    with zipfile.ZipFile(course.root / "out.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert b"\r" not in archive.read(script) and b"@PYTHON@" not in archive.read(script)
        uploads.read_results(archive.read("first-results.json"))


def test_the_zip_has_no_other_units_solutions_or_data_and_no_exam(root):
    paths = [path for path in (root / "source").rglob("*") if path.is_file()]
    solved = [p.name for p in paths if p.suffix == ".ipynb" and b"BEGIN SOL" in p.read_bytes()]
    assert solved == [f"{UNIT}.ipynb"]
    assert not [p for p in paths if p.suffix == ".xz" or {"invented", "bank"} & set(p.parts)]
    assert not [p for p in paths if "elephant" in p.name or p.name.startswith(("sex-", "penguins"))]
    exam = json.loads((root / "source/unit/others/assignment" / f"{EXAM}.ipynb").read_bytes())
    [title] = filter(None, ("".join(cell["source"]) for cell in exam["cells"]))
    assert title.startswith("# ") and "\n" not in title


def test_an_exams_verdicts_wait_until_grades_are_published(tmp_path, monkeypatch):
    folder = support.new_course(tmp_path / "course", EXAM)
    monkeypatch.chdir(folder.root)
    source = json.loads(folder.source(EXAM).read_bytes())
    small.write(folder.source(EXAM), source | {"metadata": source["metadata"] | EXAM_METADATA})
    gradescope(EXAM, folder.root / "exam.zip")
    with zipfile.ZipFile(folder.root / "exam.zip") as archive:
        later = uploads.read_results(archive.read("first-results.json"))["tests"][1:]
    assert {test["visibility"] for test in later} == {"after_published"}


def test_the_zips_code_needs_only_itself_and_the_pinned_libraries(root):
    lines = (root / "source" / "requirements.txt").read_text("utf-8").splitlines()
    pinned = {re.split("[=>]", line)[0] for line in lines} | {"regression-course"}
    providers = metadata.packages_distributions().items()
    absent = [top for top, names in providers if pinned.isdisjoint(map(canonicalize_name, names))]
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]); sys.modules |= dict.fromkeys(sys.argv[2:])\n"
        "import autograder.gradescope.container, autograder.hidden, autograder.sandbox.server\n"
        "import autograder.sandbox.student_side, autograder.sandbox.test_side\n"
        "assert autograder.__file__.startswith(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", code, root / "source" / "code", *absent], check=True)
    assert f"pandas=={metadata.version('pandas')}" in lines
    assert not [line for line in lines if line.startswith(("nbgrader", "jupyterlab=", "flask"))]


def test_a_mac_asks_for_the_libraries_that_only_linux_has(course, monkeypatch):
    def version(name, installed=metadata.version):
        return installed("not-installed" if name == "pyseccomp" else name)

    monkeypatch.setattr(metadata, "version", version)
    unit = load_unit(course, UNIT)
    unit.source["cells"].append({"cell_type": "code", "metadata": {}, "source": "import bs4"})
    assert "\npyseccomp>=" in (text := pins.requirements(unit)) and "\nbeautifulsoup4==" in text


def test_a_file_of_the_instructors_is_not_written_over(course, monkeypatch):
    monkeypatch.chdir(course.root)
    (mine := course.root / "mine.zip").write_bytes(b"mine")
    with pytest.raises(CourseError, match="is there already"):
        gradescope(UNIT, mine)
    assert mine.read_bytes() == b"mine"


def test_an_upload_is_told_what_ran_and_what_is_unanswered(root):
    work = notebook(
        student_id=None,
        criterion=["sum", "residuals", "____"],
        r_squared=None,
        sigma=SPY,
        my_design="# no idea\nmy_design = ...",
        why_qr=None,
        added="raise ValueError(f'<b>{calls}</b>')",
    )
    results = graded(root, {"hw (1).ipynb": work}, earlier(1, used=1))
    said = about_upload(results)
    assert "stopped with ValueError: <b>[]</b>." in said  # it saw no hidden test's call
    assert "Your id" in said and "try 2 of the 2" in said
    assert (said.count(": no answer"), said.count("a blank is not filled in")) == (3, 1)
    assert results["extra_data"] == {TRIES_KEY: 2} and uploads.seen_now(results)["total"] > 0
    assert "BEGIN" not in json.dumps(results)


def test_a_sentence_filled_in_below_its_blank_copy_is_not_still_to_do(root):
    work = json.loads(notebook(criterion=["____"] * 3))
    filled = json.loads(notebook())
    for cell, right in zip(work["cells"], filled["cells"], strict=True):
        if cell["source"] != right["source"]:
            cell["source"] = [*cell["source"], "\n", *right["source"]]
    results = graded(root, {"hw.ipynb": json.dumps(work).encode()})
    assert "Every question has an answer" in about_upload(results) and not lost(results)
    assert "does not say whether" not in about_upload(results)


@pytest.mark.parametrize("why", ["YOUR ANSWER HERE", "It keeps more digits."])
def test_an_upload_with_nothing_to_judge_uses_no_try(course, root, why):
    work = course.release(UNIT).read_text("utf-8").replace("YOUR ANSWER HERE", why)
    results = graded(root, {"hw.ipynb": work.encode()})
    assert "ran from top to bottom" in about_upload(results)
    assert results["extra_data"] == {TRIES_KEY: 0}


def test_the_first_look_has_what_only_a_model_answer_names_and_not_that_answer(course, tmp_path):
    unit, model = load_unit(course, UNIT), "import rare\nrare.read('extra.csv')"
    cell = Cell("code", f"### BEGIN SOLUTION\n{model}\n### END SOLUTION").stored()
    source = unit.source | {"cells": [*unit.source["cells"], cell]}
    data = {**unit.data, "extra.csv": tmp_path, "key.csv": tmp_path}
    given = as_handed_out(replace(unit, source=source, data=data))
    assert given.students_data.keys() == unit.students_data.keys() | {"extra.csv"}
    assert "rare" in modules_imported(cells_of(given.source))
    assert "rare.read" not in json.dumps(given.source)


def test_code_that_meets_a_limit_awaits_review(root):
    greedy = "def ols(X, y):\n    return bytearray(10**9 // 2)"
    endless = "def sigma(x, y):\n    while True: pass"
    wrong = "def r_squared(x, y):\n    return 0.5"
    results = graded(root, {"hw.ipynb": notebook(ols=greedy, sigma=endless, r_squared=wrong)})
    assert len(lost(results)) == 1
    assert sum("was stopped here" in test["output"] for test in awaiting(results)) == 2


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "holds no file"),
        ({"hw.pdf": b"%PDF"}, "only hw.pdf"),
        ({"a.ipynb": notebook(), "b.ipynb": notebook(added="1")}, "a.ipynb, b.ipynb"),
        ({"hw1.ipynb": notebook(OTHER)}, f"hw1.ipynb is the assignment {OTHER}"),
        ({"hw1.ipynb": notebook(EXAM)}, f"hw1.ipynb is the assignment {EXAM}"),
    ],
    ids=["nothing", "pdf", "two", "other unit", "exam"],
)
def test_an_upload_with_no_notebook_to_grade_is_told_so_and_uses_no_try(root, files, said):
    results = graded(root, files, earlier(1, used=1))
    assert said in about_upload(results) and results["tests"][0]["status"] == "failed"
    assert results["extra_data"] == {TRIES_KEY: 1} and not lost(results)


def test_metadata_of_another_form_does_not_stop_the_check(root):
    results = graded(root, {"hw.pdf": b"%PDF"}, earlier(1, submission_time="2026-01-01T09:00:00"))
    assert "only hw.pdf" in about_upload(results) and results["extra_data"] == {}


def test_a_machine_that_cannot_grade_leaves_results_and_uses_no_try(root, monkeypatch):
    def refuse(*_, **__):
        raise CourseError("Students' code cannot be confined here.")

    monkeypatch.setattr(container, "grade", refuse)
    with pytest.raises(CourseError):
        graded(root, {"hw.ipynb": notebook()}, earlier(1, used=1))
    results = uploads.results_in(root)
    assert "could not finish" in about_upload(results) and results["extra_data"] == {TRIES_KEY: 1}
    assert uploads.seen_now(results)["total"] is None and not lost(results)


def test_the_build_fails_if_the_model_solution_does(root):
    for path in (root / "source" / "unit" / "course-data").glob("*.csv"):
        path.write_bytes(b"damaged")
    with pytest.raises(CourseError, match="does not earn full marks"):
        container.prove(root)
