"""Blackboard's downloads and Grade Center, as its help and public scripts describe them."""

import pytest

from autograder.store.submitted import other_files
from course.errors import CourseError
from tests.lms.week import UNIT, notebook, paper

A, B, C = map(notebook, "abc")
COLUMN = "HW 1: Simple regression [Total Pts: 10 Score] |600001"
NO_COMMENT = "There are no student comments for this assignment."


def attempt(username, content, day=12, *, name="Jo Doe", comment=NO_COMMENT, stored_as=None):
    stem = f"hw_1_{username}_attempt_2026-01-{day}-23-05-09"
    file = stored_as or f"{stem}_my_work.ipynb"
    note = (
        f"Name: {name} ({username})\nAssignment: hw_1\nDate Submitted: Monday\n"
        "Current Grade: Needs Grading\n\nSubmission Field:\n"
        "There is no student submission text data for this assignment.\n\n"
        f"Comments:\n{comment}\n\nFiles:\n\tOriginal filename: my_work.ipynb\n\tFilename: {file}\n"
    )
    return {file: content, f"{stem}.txt": note.replace("\n", "\r\n").encode()}


def grade_center(week, column=COLUMN, **grades):
    lines = [f"Last Name\tFirst Name\tUsername\tStudent ID\tQuiz [Total Pts: 5 Score] |5\t{column}"]
    lines += [f"L{user}\tF\t{user}\t\t3\t{grade}" for user, grade in grades.items()]
    path = week.scratch / "gc.xls"
    path.write_text("\n".join(lines), encoding="utf-16")
    return path


def test_a_download_with_its_notes(week):
    files = attempt("s_jo", A) | attempt("s_al", B, name="Al Roe", comment="My answer to 10: no.")
    files |= attempt("s_bo", C, name="Bo Poe", stored_as="m4ngl3d.ipynb")
    assert week.collect(files) == {"s_jo": A, "s_al": B, "s_bo": C}
    assert "a Blackboard download" in week.said
    kept = {s: len(other_files(week.folder.submitted(s, UNIT).parent)) for s in week.submitted()}
    assert kept == {"s_jo": 0, "s_al": 1, "s_bo": 0}


def test_without_notes_the_roster_says_where_the_username_starts(week):
    files = {"hw_1_q_lark_attempt_2026-01-12-10-00-00_work.ipynb": A}
    roster = week.csv("id,first name,last name", "q_lark,Quinn,Lark")
    assert week.collect(files, roster=roster) == {"q_lark": A}


def test_the_latest_attempt_counts_and_an_older_download_does_not(week):
    first, second, third = attempt("jo", A, 10), attempt("jo", B, 11), attempt("jo", A, 12)
    assert week.collect(first | second) == {"jo": B}
    assert week.collect(first) == {"jo": B}
    assert "older" in week.said
    assert week.collect(first | second | third) == {"jo": A}


def test_an_upload_and_a_late_attempt(week):
    files = attempt("late", paper("late"), 13, name="Late")
    for user in ("jo", "al", "bo"):
        files |= attempt(user, paper(user), name=user)
    week.score(dict.fromkeys(week.collect(files), 0.85))
    week.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    week.due("2026-01-12 11:59 PM", "America/Chicago")
    week.export(into=grade_center(week, jo="Needs Grading", al="7", bo="Exempt", late="", di=""))
    assert (week.scratch / "grades.csv").read_text("utf-8").splitlines() == [
        f'"Last Name","First Name","Username","{COLUMN}"',
        '"Ljo","F","jo","8.50"',
        '"Llate","F","late","0.00"',
    ]
    assert f"jo/{UNIT}-feedback.html" in week.feedback()
    assert "takes no zip of feedback" in week.said
    with pytest.raises(CourseError, match="--column"):
        week.export(into=grade_center(week, "Midterm [Total Pts: 10 Score] |7", jo=""))
    with pytest.raises(CourseError, match="in points"):
        week.export(into=grade_center(week, COLUMN.replace("Score", "Percentage"), jo=""))


def test_a_username_gets_back_the_zeros_that_a_spreadsheet_dropped(week):
    def table(username):
        header = f"Last Name,First Name,Username,Student ID,{COLUMN}"
        return week.csv(header, f"Doe,Jo,{username},S7,")

    week.collect(attempt("00124", paper("a")), roster=table("00124"))
    week.score({"00124": 1})
    assert list(week.export(into=table("124"))) == ["00124"]
