"""No hand score is lost, whoever writes, and a save on what has changed is refused."""

import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook
from sqlalchemy.orm.exc import StaleDataError

from autograder.batch.grade_unit import grade_unit
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Marker, Seen, StaleError, give, standing
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.history import read_history
from autograder.store.gradebook.history_table import Event
from tests.batch import small
from tests.batch.small import REASON, UNIT, WRONG_SLOPE, cell, hand_in
from tests.support import unpack_first_release


@pytest.fixture
def graded(course):
    for student in ("ann", "bob"):
        hand_in(course, student, why_qr=REASON)
    grade_unit(course, UNIT, jobs=1)
    return course


def mark(folder, student="ann", name="why_qr"):
    return next(each for each in standing(folder, UNIT, student).marks if each.entry.name == name)


def history(folder, unit=UNIT):
    with transaction(folder) as db:
        return read_history(db, unit)


def test_every_writer_enters_the_history_and_it_outlives_the_student(graded):
    shown = mark(graded)
    give(graded, UNIT, ["ann"], shown.entry, 1, "Half.", seen=Seen(Marker("Kim"), shown.as_of))
    with Gradebook(graded.gradebook_url) as book:
        book.find_grade("why_qr", UNIT, UNIT, "ann").manual_score = 2
        book.find_grade("why_qr_test", UNIT, UNIT, "ann").extra_credit = 0.5
        book.find_comment("why_qr", UNIT, UNIT, "ann").manual_comment = None
        book.find_grade("slope_test", UNIT, UNIT, "ann").manual_score = 0
        book.db.commit()
        book.remove_student("ann")
    assert [(step.question, step.in_words) for step in history(graded)] == [
        ("why_qr", "Kim gave 1, with “Half.”"),
        ("why_qr", "a script gave 2, with “Half.”"),
        ("why_qr", "a script gave 2 and 0.5 extra, with “Half.”"),
        ("why_qr", "a script gave 2 and 0.5 extra"),
        ("slope", "a script gave 0"),
    ]


def test_a_stale_save_is_refused_whole_and_keeps_what_was_typed(graded):
    shown = mark(graded)
    give(graded, UNIT, ["bob"], shown.entry, 2)
    slower = Seen(Marker("Kim"), shown.as_of)
    with pytest.raises(StaleError) as refused:
        give(graded, UNIT, ["ann", "bob"], shown.entry, 1, "Half.", seen=slower)
    assert list(refused.value.missed) == ["bob"]
    assert [mark(graded, who).hand_score for who in ("ann", "bob")] == [None, 2]
    kept = history(graded)[-1]
    assert (kept.event, kept.student, kept.score, kept.comment) == (
        Event.REFUSED,
        "bob",
        1,
        "Half.",
    )


def test_only_a_change_to_that_answer_by_another_makes_a_save_stale(graded):
    shown = mark(graded)
    seen = Seen(Marker("Kim"), shown.as_of)
    give(graded, UNIT, ["bob"], shown.entry, 2)
    give(graded, UNIT, ["ann"], mark(graded, name="slope").entry, 1)
    hand_in(graded, "ann", why_qr=REASON, slope=WRONG_SLOPE)
    grade_unit(graded, UNIT, jobs=1, again=True)
    for score in (1, 1.5):
        give(graded, UNIT, ["ann"], shown.entry, score, seen=seen)
    assert mark(graded).score == 1.5


def test_changed_points_and_a_mended_test_make_a_save_stale(graded):
    shown = [mark(graded), mark(graded, name="slope")]
    source = small.source()
    cell(source, "why_qr")["metadata"]["nbgrader"]["points"] = 5
    cell(source, "slope_test")["source"] = "raise KeyError\n" + cell(source, "slope_test")["source"]
    small.write(graded.source(UNIT), source)
    grade_unit(graded, UNIT, jobs=1)
    for each, news in zip(shown, ["points changed", "test's score changed"], strict=True):
        with pytest.raises(StaleError, match=news):
            give(graded, UNIT, ["ann"], each.entry, 2, seen=Seen(Marker("Kim"), each.as_of))


@pytest.mark.parametrize("meanwhile", ["marked", "handed in again"])
def test_a_script_cannot_save_a_row_that_it_read_before_a_change(graded, meanwhile):
    with Gradebook(graded.gradebook_url) as book:
        row = book.find_grade("why_qr", UNIT, UNIT, "ann")
        if meanwhile == "marked":
            give(graded, UNIT, ["ann"], mark(graded).entry, 2)
        else:
            hand_in(graded, "ann", why_qr="No idea.")
            grade_unit(graded, UNIT, jobs=1)
        row.manual_score = 1
        with pytest.raises(StaleDataError):
            book.db.commit()
    assert mark(graded).hand_score != 1


def test_the_scores_of_the_first_release_begin_its_history(tmp_path):
    unpack_first_release(tmp_path)
    folder, unit = CourseFolder(tmp_path / "course"), "01-simple-regression"
    with closing(sqlite3.connect(folder.gradebook_file)) as db:
        before = db.execute("SELECT * FROM grade").fetchall()
        given = db.execute("SELECT manual_score FROM grade WHERE manual_score NOT NULL").fetchall()
    steps = history(folder, unit)
    assert given and sorted((s.score,) for s in steps if s.score is not None) == sorted(given)
    assert {step.event for step in steps} == {Event.FOUND}
    assert history(folder, unit) == steps
    with transaction(folder) as db:
        assert list(map(tuple, db.execute("SELECT * FROM grade"))) == before
