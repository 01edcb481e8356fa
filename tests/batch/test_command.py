"""`regcourse grade` where it cannot confine, and when it is given something wrong."""

import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from autograder.batch.grade_unit import grade_unit
from autograder.cli import app
from autograder.grade import grader
from autograder.store.gradebook import standings
from autograder.store.settings import load_settings
from course.errors import CourseError
from tests.batch import small
from tests.batch.small import FULL, SLOPE, UNIT, hand_in


def grade(folder, monkeypatch, *options):
    monkeypatch.chdir(folder.root)
    return CliRunner().invoke(app, ["grade", UNIT, *options], catch_exceptions=False).output


def test_without_confinement_it_stops_and_names_the_ways_on(fresh, monkeypatch):
    course = fresh
    monkeypatch.delattr(os, "fork", raising=False)
    small.set_option(course, "c.Regcourse.unconfined = False")
    hand_in(course, "ann")
    with pytest.raises(CourseError, match="needs Linux.*Linux container.*--unconfined"):
        grade(course, monkeypatch)
    assert small.auto_scores(course) == {}
    assert "ran unconfined" in grade(course, monkeypatch, "--unconfined")
    hand_in(course, "bob")
    small.set_option(course, "c.Regcourse.unconfined = True")
    assert "2 graded" in grade(course, monkeypatch)


def test_without_fork_tests_are_still_apart_and_time_is_still_limited(fresh, monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    small.set_option(fresh, "c.Regcourse.seconds = 4")
    endless = SLOPE.replace("return", "while True: pass\n    return")
    tampering = "import course.check\ncourse.check.function = course.check.numbers = None"
    hand_in(fresh, "ann", small.add(small.work(fresh, slope=endless), "setup", tampering))
    grade(fresh, monkeypatch, "--unconfined")
    assert [each.score for each in standings(fresh, UNIT)] == [FULL - 2]


def test_a_failure_of_ours_holds_one_student_who_is_tried_again(course, monkeypatch):
    hand_in(course, "ann", slope="# trouble")
    hand_in(course, "bob")
    restore = grader.restore
    with monkeypatch.context() as patch:
        patch.setattr(
            grader,
            "restore",
            lambda cells, t: 1 / 0 if "trouble" in str(cells) else restore(cells, t),
        )
        run = grade_unit(course, UNIT, jobs=1)
    assert [each.score for each in run.standings] == [None, FULL]
    assert list(run.faults.values()) == [["ann"]]
    assert grade_unit(course, UNIT, jobs=1).graded == ["ann"]


def test_a_quiet_run_imports_nothing_heavy(course):
    hand_in(course, "ann")
    grade_unit(course, UNIT, jobs=1)
    code = (
        f"import sys, autograder.cli as cli; cli.app(['grade', '{UNIT}'], standalone_mode=False)\n"
        "print(sorted({'nbgrader', 'nbformat', 'pandas', 'jinja2'} & set(sys.modules)))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=course.root, text=True)
    assert printed.endswith("[]\n")


def test_an_empty_class_is_not_an_error(fresh, monkeypatch):
    assert "Nobody has handed in" in grade(fresh, monkeypatch)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("c.Regcourse.secs = 5", "secs, which is not a setting"),
        ("c.Regcourse.seconds = '5'", "must be a number"),
        ("c.Regcourse.unconfined = 'no'", "True or False"),
        ("c.CourseDirectory.db_url = 'sqlite://'", "db_url. Remove"),
        ("c.Regcourse.seconds =", "SyntaxError"),
    ],
)
def test_a_wrong_setting_is_named(fresh, line, message):
    small.set_option(fresh, line)
    with pytest.raises(CourseError, match=message):
        load_settings(fresh)


def test_the_commented_settings_are_the_defaults(fresh):
    defaults = load_settings(fresh).limits
    config = fresh.root / "nbgrader_config.py"
    config.write_text(config.read_text("utf-8").replace("# c.Regcourse", "c.Regcourse"), "utf-8")
    assert load_settings(fresh).limits == defaults
    assert load_settings(fresh).unconfined
