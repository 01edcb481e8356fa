"""A course of the first release opens whole, regrades with nothing lost, and exports."""

import csv
import sqlite3
from contextlib import closing

import pytest

from autograder.store.folder import CourseFolder
from autograder.store.gradebook import standings
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.read import read_record
from tests.batch.small import auto_scores, files
from tests.support import command, unpack_first_release

UNIT = "01-simple-regression"


@pytest.fixture
def course(tmp_path):
    unpack_first_release(tmp_path)
    return CourseFolder(tmp_path / "course")


def by_hand(folder):
    with closing(sqlite3.connect(folder.gradebook_file)) as db:
        scores = db.execute("SELECT id, manual_score FROM grade WHERE manual_score NOT NULL")
        comments = db.execute(
            "SELECT id, manual_comment FROM comment WHERE manual_comment NOT NULL"
        )
        return sorted(scores), sorted(comments)


def exported(path):
    with path.open(encoding="utf-8-sig") as file:
        return [(r["student"], r["name"], r["status"], r["score"]) for r in csv.DictReader(file)]


def test_it_opens_whole_and_asks_to_be_graded_again(course):
    everyone = standings(course, UNIT)
    assert [(each.name, each.stale) for each in everyone][-2:] == [
        ("Ed Notional", True),
        ("Flo Pretend", False),
    ]
    with transaction(course) as db:
        cy, di = (read_record(db, UNIT, student) for student in ("1003", "1004"))
    assert "Zorbles" in cy.results["chest_plot"].cause
    assert cy.results["origin_slope"].mistakes == {"x and y swapped"}
    assert "is a PDF" in di.problem


def test_it_regrades_to_the_same_scores_and_exports_them(course):
    def kept():
        stored = files(course, "submitted", "source", "course-data")
        return (
            by_hand(course),
            auto_scores(course),
            stored,
            (course.root / "decisions.toml").read_text("utf-8"),
        )

    before = kept()
    assert [len(each) for each in before[0]] == [4, 4]
    assert "Fault" not in command("regcourse", "grade", UNIT, cwd=course.root).stdout
    assert kept() == before
    assert [each.repairs for each in standings(course, UNIT)] == [()] * 6
    assert "Nearly: square them." in course.feedback("1002", UNIT).read_text("utf-8")

    command("regcourse", "export", UNIT, "now.csv", cwd=course.root)
    assert exported(course.root / "now.csv") == exported(course.root / "exported.csv")
    into = ("--into", "canvas-gradebook.csv")
    command("regcourse", "export", UNIT, "upload.csv", *into, cwd=course.root)
    assert "Ann" in (course.root / "upload.csv").read_text("utf-8")
    command("regcourse", "kit", "kit.zip", "--stand-in", cwd=course.root)
