"""nbgrader's own commands in our course, and our scores beside those of a plain course."""

import csv
import json
import shutil
from unittest import mock

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import AutogradeApp, ExportApp, GenerateAssignmentApp, NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import temp_attrs
from traitlets.config import Config

from autograder.authoring.release import release
from autograder.batch import pool
from autograder.batch.grade_unit import grade_unit
from autograder.commands import demo
from autograder.invented.students import invent
from autograder.questions.result import CARRIED
from autograder.sandbox.confinement import confinement_problem
from autograder.store.folder import CONFIG_FILE, CourseFolder
from autograder.store.gradebook import give, standing, standings
from autograder.store.settings import load_config
from course.errors import CourseError
from tests import support
from tests.batch import damage, small
from tests.batch.small import FULL, REASON, UNIT, WHOLE_UNIT, hand_in


def nbgrader(app, folder, *arguments):
    """Run one of nbgrader's commands in this process, which saves importing it again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder.root)
        command = app()
        command.initialize(list(arguments))
        command.start()


def formgrader(folder):
    """Return what formgrader's buttons call."""
    config = Config(load_config(folder))
    config.CourseDirectory.root = str(folder.root)
    return NbGraderAPI(CourseDirectory(config=config), config=config)


@pytest.mark.parametrize("unit", [demo.UNIT, WHOLE_UNIT])
def test_scores_differ_from_plain_nbgraders_only_by_holds_and_second_runs(tmp_path, unit):
    ours = support.new_course(tmp_path / "ours", unit)
    for student in invent(ours, unit, 12):
        small.write(ours.submitted(student.id, unit), student.notebook)
    plain = CourseFolder(shutil.copytree(ours.root, tmp_path / "plain"))
    (plain.root / CONFIG_FILE).write_text("c = get_config()\n")
    nbgrader(AutogradeApp, plain, unit)
    grade_unit(ours, unit, jobs=1)
    theirs, mine = small.auto_scores(plain), small.auto_scores(ours)
    marks = {(s.student, m.entry.graded_cell): m for s in standings(ours, unit) for m in s.marks}
    held = {key for key, mark in marks.items() if mark.awaiting and not mark.entry.is_open}
    carried = {
        key: mark.entry.points
        for key, mark in marks.items()
        if mark.result and mark.result.second_run and CARRIED in mark.result.mistakes
    }
    assert len(held) + len(carried) < 10 < len(mine) / 12
    assert {theirs[key] for key in held} <= {0}
    assert mine == theirs | carried | dict.fromkeys(held)


def test_autograde_repairs_confines_and_scores_as_grade_does(course):
    cases = damage.cases(course)
    chosen = ["answer-twice", "test-twice", "test-deleted", "metadata-lost", "warns", "os-exit"]
    chosen += ["helper-rebound", "other-unit", "open-in-new-cell", "scripts", "nan"]
    class_ = {student: cases[student] for student in chosen}
    if not confinement_problem():
        class_["reads-tests"] = damage.trespasses(course, port=0)["reads-tests"]
    damage.hand_in(course, class_)
    nbgrader(AutogradeApp, course, UNIT)
    assert {each.student: each.score for each in standings(course, UNIT)} == {
        student: case.score for student, case in class_.items()
    }
    scores, notebooks = small.auto_scores(course), small.files(course, "autograded")
    assert not any(b"GOT THROUGH" in notebook for notebook in notebooks.values())
    assert grade_unit(course, UNIT, jobs=1).graded == []
    assert len(small.files(course, "feedback")) == len(class_)
    shutil.rmtree(course.root / "autograded")
    grade_unit(course, UNIT, jobs=1)
    assert small.auto_scores(course) == scores


def test_formgraders_buttons_keep_hand_scores_and_write_our_page(course):
    hand_in(course, "ann", why_qr=REASON)
    api = formgrader(course)
    assert api.autograde(UNIT, "ann")["success"]
    give(course, UNIT, ["ann"], standing(course, UNIT, "ann").marks[-1].entry, 1, "Half.")
    assert api.autograde(UNIT, "ann", force=True)["success"]
    assert standing(course, UNIT, "ann").score == FULL + 1
    assert api.generate_feedback(UNIT, "ann")["success"]
    page = course.feedback("ann", UNIT).read_text("utf-8")
    assert "Half." in page
    assert "HIDDEN" not in page


def test_formgraders_button_refuses_to_run_unconfined_unless_the_course_allows(fresh, monkeypatch):
    course = fresh
    monkeypatch.delattr("os.fork", raising=False)
    small.set_option(course, "c.Regcourse.unconfined = False")
    hand_in(course, "ann")
    refused = formgrader(course).autograde(UNIT, "ann")
    assert not refused["success"]
    assert "c.Regcourse.unconfined" in refused["log"]
    assert small.auto_scores(course) == {}
    small.set_option(course, "c.Regcourse.unconfined = True")
    assert formgrader(course).autograde(UNIT, "ann")["success"]


def test_autograde_holds_a_damaged_file_and_grades_the_rest(course):
    hand_in(course, "ann", b"{")
    small.write(course.submitted("bob", UNIT).with_name("mine.ipynb"), small.work(course))
    for _ in range(2):
        done = formgrader(course).autograde(UNIT, "*")
        assert done["success"]
        assert "ann: small.ipynb is cut off or damaged." in done["log"]
    assert [each.score for each in standings(course, UNIT)] == [None, FULL]
    assert course.autograded("ann", UNIT).is_file()


def test_a_run_that_fails_leaves_the_last_grading(course, monkeypatch):
    hand_in(course, "ann")
    grade_unit(course, UNIT, jobs=1)
    before = small.files(course, "autograded", "feedback"), small.auto_scores(course)
    hand_in(course, "ann", slope=None)
    monkeypatch.setattr(pool, "Grader", mock.Mock(side_effect=MemoryError))
    assert not formgrader(course).autograde(UNIT, "ann")["success"]
    assert (small.files(course, "autograded", "feedback"), small.auto_scores(course)) == before


def test_autograde_follows_nbgraders_options_and_hooks(course):
    for student in ("ann", "bob", "cy"):
        hand_in(course, student)
    small.set_option(course, "c.CourseDirectory.student_id_exclude = 'cy'")
    small.set_option(
        course,
        "c.Autograde.post_convert_hook = lambda notebooks, **_: open(*notebooks, 'a').write(' ')",
    )
    with Gradebook(course.gradebook_url) as gradebook:
        gradebook.add_student("ann")
    refused = formgrader(course).autograde(UNIT, "*", create=False)
    assert "so not graded: bob." in refused["log"]
    assert {student for student, _ in small.auto_scores(course)} == {"ann"}
    assert course.submitted("ann", UNIT).read_text("utf-8").endswith("} ")


def test_export_leaves_held_scores_empty(course):
    hand_in(course, "ann", why_qr=REASON)
    hand_in(course, "bob")
    hand_in(course, "cy", b"")
    hand_in(course, "di")
    grade_unit(course, UNIT, jobs=1)
    hand_in(course, "di", slope=None)
    with Gradebook(course.gradebook_url) as gradebook:
        gradebook.update_or_create_student("bob", last_name="=1+1, Jr")
    nbgrader(ExportApp, course)
    with (course.root / "grades.csv").open(encoding="utf-8") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    scores = {student: (row["raw_score"], row["score"]) for student, row in rows.items()}
    assert scores == {"ann": ("", ""), "bob": ("6.0", "6.0"), "cy": ("", ""), "di": ("", "")}
    assert rows["bob"]["last_name"] == "'=1+1, Jr"
    assert rows["bob"]["assignment"] == UNIT


@pytest.mark.posix
def test_release_feedback_goes_on_past_students_from_an_lms(course, tmp_path):
    small.set_option(course, f"c.Exchange.root = {str(tmp_path)!r}")
    small.set_option(course, "c.CourseDirectory.course_id = 'stats'")
    hand_in(course, "ann")
    hand_in(course, "bob")
    for name, text in (("timestamp.txt", "2026-03-02 12:00 UTC"), ("submission_secret.txt", "ab")):
        course.submitted("bob", UNIT).with_name(name).write_text(text, "utf-8")
    grade_unit(course, UNIT, jobs=1)
    released = formgrader(course).release_feedback(UNIT)
    assert released["success"], released
    [sent] = tmp_path.glob("stats/feedback/*.html")
    assert sent.read_bytes() == course.feedback("bob", UNIT).read_bytes()


def test_a_student_whose_graded_notebook_is_lost_blocks_nobodys_feedback(course):
    for student in ("ann", "bob"):
        hand_in(course, student, why_qr=REASON)
    grade_unit(course, UNIT, jobs=1)
    give(course, UNIT, ["ann", "bob"], standing(course, UNIT, "ann").marks[-1].entry, 1, "Half.")
    course.autograded("ann", UNIT).unlink()
    assert "A regrade is due for ann:" in formgrader(course).generate_feedback(UNIT)["log"]
    assert "Half." in course.feedback("bob", UNIT).read_text("utf-8")


@pytest.mark.posix
def test_a_renamed_notebook_gets_its_feedback_through_the_exchange(course, tmp_path, monkeypatch):
    (tmp_path / "exchange").mkdir(mode=0o777)
    small.set_option(course, f"c.Exchange.root = {str(tmp_path / 'exchange')!r}")
    small.set_option(course, f"c.Exchange.cache = {str(tmp_path / 'cache')!r}")
    small.set_option(course, "c.CourseDirectory.course_id = 'stats'")
    small.write(tmp_path / UNIT / "my homework.ipynb", small.work(course))
    monkeypatch.chdir(tmp_path)
    api = formgrader(course)
    assert api.release_assignment(UNIT)["success"]
    with temp_attrs(api.coursedir, assignment_id=UNIT):
        api.exchange.Submit(api.coursedir, api.authenticator, parent=api).start()
    assert api.collect(UNIT)["success"]
    [student] = grade_unit(course, UNIT, jobs=1).graded
    assert api.release_feedback(UNIT)["success"]
    assert api.fetch_feedback(UNIT, student)["success"]
    [fetched] = tmp_path.glob(f"{UNIT}/feedback/*/my homework.html")
    assert fetched.read_bytes() == course.feedback(student, UNIT).read_bytes()


@pytest.mark.parametrize("name", [pytest.param("which term?", marks=pytest.mark.posix), "100%41"])
def test_a_path_that_reads_as_a_url_has_one_gradebook(tmp_path, name):
    folder = small.unreleased_course(tmp_path / name)
    release(folder, UNIT)
    with formgrader(folder).gradebook as gradebook:
        gradebook.add_student("ann")
    assert [each.student for each in standings(folder, UNIT)] == ["ann"]
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_generate_assignment_follows_the_source_after_submissions(course):
    hand_in(course, "ann")
    grade_unit(course, UNIT, jobs=1)
    small.write(course.source(UNIT), small.source(["slope", "sigma"]))
    nbgrader(GenerateAssignmentApp, course, UNIT, "--force")
    assert "sigma_test" in course.release(UNIT).read_text("utf-8")
    assert set(small.auto_scores(course)) == {("ann", "slope_test"), ("ann", "sigma_test")}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("### END SOLUTION", "", "no end solution"),
        ("### END HIDDEN TESTS", "", "No end hidden"),
        ('"grade_id": "slope"', '"grade_id": "slop"', "scores no question"),
    ],
)
def test_a_broken_source_leaves_the_release_and_the_gradebook(fresh, old, new, message):
    before = fresh.release(UNIT).read_bytes(), fresh.gradebook_file.read_bytes()
    fresh.source(UNIT).write_text(json.dumps(small.source()).replace(old, new))
    with pytest.raises(CourseError, match=message):
        release(fresh, UNIT)
    with pytest.raises(SystemExit):
        nbgrader(GenerateAssignmentApp, fresh, UNIT, "--force")
    assert (fresh.release(UNIT).read_bytes(), fresh.gradebook_file.read_bytes()) == before


def test_generate_assignment_releases_no_test_whose_markers_are_mistyped(course):
    before, source = course.release(UNIT).read_bytes(), course.source(UNIT)
    source.write_text(source.read_text("utf-8").replace("HIDDEN TESTS", "HIDDEN TEST"), "utf-8")
    assert "would still hold" in formgrader(course).generate_assignment(UNIT)["log"]
    assert course.release(UNIT).read_bytes() == before
