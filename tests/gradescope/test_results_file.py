"""What a student is shown, for reports that are made up."""

import json
from dataclasses import replace

import pytest

from autograder.grade import Report, Unit
from autograder.gradescope.first_look import FirstLook, refused
from autograder.gradescope.results_file import Known, results_json
from autograder.gradescope.terms import Show, Terms
from autograder.gradescope.tries import TRIES_KEY, tries_used
from autograder.questions.reasons import Reason, to_student
from autograder.questions.result import Note, Result, Status
from course.errors import CourseError
from tests.batch import small
from tests.gradescope.uploads import (
    about_upload,
    awaiting,
    earlier,
    lost,
    metadata,
    read_results,
    seen_now,
)

UNIT = Unit(small.UNIT, small.source())
RAN = FirstLook(["It ran."])
RIGHT = Result("slope", Status.RIGHT, 2, 2)
WRONG = RIGHT.scored(0, Note("You divided by the variance of y.", "wrong variance"))
HELD = WRONG.held(Reason.RAN_THERE)
OURS = RIGHT.held(Reason.TEST_FAILED)
NOTES = (Note("Blank 1: “vibes” was not understood."), *WRONG.notes)
HALF_READ = Result("slope", Status.HELD, None, 2, NOTES, details={"holds": [{"blank": 1}]})


def report(slope, **rest):
    others = (entry for entry in UNIT.entries if not entry.is_open)
    results = {e.name: Result(e.name, Status.RIGHT, e.points, e.points) for e in others}
    results["slope"] = slope
    scores = {name: result.score for name, result in results.items()} | {"why_qr": None}
    return Report(scores, results, {}, dict.fromkeys(scores, "typed"), **rest)


def results(graded, used=0, look=RAN, **terms):
    return read_results(results_json(UNIT, Terms(UNIT.name, **terms), Known(used, look, graded)))


@pytest.mark.parametrize(
    "terms", [{}, {"show": Show.AFTER_PUBLISHING}, {"tries": 2, "used": 2}], ids=str
)
def test_what_shows_early_is_the_same_whatever_the_verdicts(terms):
    reports = [*map(report, (RIGHT, WRONG, HELD, OURS)), None, Report.ungraded(UNIT, "It broke.")]
    reports.append(report(WRONG, limited={"slope"}, repairs=("Mended.",), troubles=("Failed.",)))
    first, *rest = (seen_now(results(each, **terms)) for each in reports)
    assert first["total"] is None and len(first["tests"]) == 1
    assert all(each == first for each in rest)


def test_verdicts_come_when_the_instructor_chose():
    def when(**terms):
        return {test["visibility"] for test in results(report(WRONG), **terms)["tests"][1:]}

    assert when() == when(tries=1, used=1) == {"after_due_date"}
    assert when(show=Show.AFTER_PUBLISHING) == {"after_published"}
    assert when(show=Show.AT_ONCE, used=None) == when(tries=2, used=1) == {"visible"}


def test_a_wrong_answer_has_its_mistake_and_the_total_is_provisional():
    found = results(report(WRONG), show=Show.AT_ONCE)
    assert [test["output"] for test in lost(found)] == [f"Wrong.\n{WRONG.notes[0].message}"]
    assert found["tests"][1]["output"].startswith("Provisionally 4 of 8 points")


@pytest.mark.parametrize(
    "graded",
    [
        *(report(WRONG.held(each, "x")) for each in Reason if to_student(each, "x")),
        report(HALF_READ),
        report(OURS, faults=("key 1.5",)),
        report(WRONG, limited={"slope"}),
    ],
)
def test_an_answer_that_awaits_review_does_not_look_wrong(graded):
    found = results(graded, show=Show.AT_ONCE)
    assert len(awaiting(found)) == 2 and not lost(found)
    assert "variance" not in json.dumps(found) and "key 1.5" not in json.dumps(found)
    assert not any("not right" in test["output"] for test in awaiting(found))


def test_an_upload_that_is_all_held_is_not_called_a_failure():
    held = {name: each.held(Reason.RAN_THERE) for name, each in report(RIGHT).results.items()}
    graded = replace(report(RIGHT), results=held, scores=dict.fromkeys([*held, "why_qr"]))
    assert "Every answer awaits review" in about_upload(results(graded, tries=2))
    assert "could not finish" in about_upload(results(report(OURS), tries=2))


def test_a_right_answer_keeps_its_points_after_a_limit():
    assert results(report(RIGHT, limited={"slope"}))["score"] == 6


def test_a_try_is_used_exactly_when_verdicts_are_shown():
    def after(graded, used=1, look=RAN):
        found = results(graded, used, look, tries=2)
        return found["extra_data"].get(TRIES_KEY), seen_now(found)["total"] is not None

    assert after(report(WRONG)) == (2, True)
    assert after(report(WRONG), used=2) == (2, False)
    assert after(report(WRONG), used=None) == (None, False)
    assert after(report(OURS)) == after(None) == after(None, look=None) == (1, False)
    assert after(None, look=refused("A PDF.")) == (1, False)
    assert after(report(WRONG), look=replace(RAN, blank=True)) == (1, False)
    assert "did not use a try" in about_upload(results(report(OURS), tries=2))


@pytest.mark.parametrize(
    ("previous", "used"),
    [
        ([], 0),
        ([earlier(1), earlier(2), earlier(3, used=1)], 1),
        ([earlier(3, used=1), earlier(1), earlier(2)], 1),
        ([earlier(1), earlier(2, score="0.0"), earlier(3, autograder_error=True, results={})], 1),
        ([earlier(1, used=1), earlier(2, score=None, results=None)], 2),  # still being graded
        ([earlier(1), earlier(25), earlier(26, used=3)], 1),  # a regrade
    ],
)
def test_tries_are_counted_from_the_earlier_uploads(previous, used):
    assert tries_used(metadata(*previous)) == used


def test_students_text_stays_text():
    typed = "<script>alert(1)</script> \0\ud800\x1b[2J" + "x" * 10**6
    found = results(report(RIGHT.scored(0, Note(typed))), look=FirstLook([typed]))
    assert about_upload(found).startswith(r"<script>alert(1)</script> \x00\ud800\x1b[2J")
    assert len(json.dumps(found)) < 20_000


def test_limits_are_the_courses_where_those_fit():
    course = Terms("u").course_limits
    tight = replace(course, seconds=5, memory_mb=100, notebook_seconds=20, threads=3)
    assert Terms("u", course_limits=tight).limits == tight
    assert Terms("u").limits.memory_mb < Terms("u", memory_mb=1500).limits.memory_mb < 1500
    assert Terms("u").limits.notebook_seconds < Terms("u", minutes=40).limits.notebook_seconds
    with pytest.raises(CourseError, match="at least 768 MB"):
        Terms("u", memory_mb=2)
