"""Who is in an export, scores by question, and the table of the term."""

import tracemalloc

import pytest
from nbgrader.api import Gradebook

from autograder.batch.grade_unit import grade_unit
from autograder.commands.summary import summary
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import give, standing
from tests.lms.week import OTHER_UNIT, UNIT, Week, paper, read_csv
from tests.support import unpack_first_release

A, B, C = map(paper, "abc")


def test_scores_by_question(week):
    week.collect({"jo.ipynb": A, "al.ipynb": B}, roster=week.csv("id", "jo", "al", "bo"))
    week.score({"jo": 0.5})
    entries = [mark.entry for mark in standing(week.folder, UNIT, "jo").marks]
    give(week.folder, UNIT, ["al"], entries[1], 0)
    columns = [f"{entry.name} (of {entry.points:g})" for entry in entries]
    rows = week.export(by_question=True)
    assert [float(rows["jo"][each]) for each in columns] == [each.points / 2 for each in entries]
    assert [rows["al"][each] for each in columns[:3]] == ["", "0", ""]
    assert not any(rows["bo"][each] for each in columns)


def test_the_whole_term(week):
    week.collect({"jo.ipynb": A, "al.ipynb": B, "bo.ipynb": C})
    week.score({"jo": 1, "al": 0.5, "bo": 0})
    points = standing(week.folder, UNIT, "jo").max_score
    assert week.export("all")["jo"]["max_total"] == f"{points:g}"

    week.collect({"jo.ipynb": A, "bo.ipynb": B}, OTHER_UNIT)
    grade_unit(week.folder, OTHER_UNIT, jobs=1)
    for mark in standing(week.folder, OTHER_UNIT, "jo").marks:
        give(week.folder, OTHER_UNIT, ["jo"], mark.entry, mark.entry.points)
    rows = week.export("all")
    assert {s: (row["total"], row["held"], row["missing"]) for s, row in rows.items()} == {
        "jo": (rows["jo"]["max_total"], "", ""),
        "al": (f"{points / 2:g}", "", OTHER_UNIT),
        "bo": ("", OTHER_UNIT, ""),
    }
    assert rows["bo"][f"{UNIT} (of {points:g})"] == "0"


def test_what_is_entered_in_manage_students_is_exported(week):
    week.collect({"s9.ipynb": A}, OTHER_UNIT, roster=week.csv("id,name", "s9,Has Left"))
    roster = week.csv("id,name,email", "s1,Jo Doe,", "s2,Al Roe,al@x.edu")
    week.collect({"s1.ipynb": A}, roster=roster)
    with Gradebook(week.folder.gradebook_url) as gradebook:
        gradebook.add_student("s3", first_name="Bo", last_name="Poe", email="bo@x.edu")
        gradebook.update_or_create_student("s1", email="jo@x.edu")
        gradebook.update_or_create_student("s2", first_name="Alex", email="alex@x.edu")
    for _ in range(2):
        assert {s: (row["name"], row["email"]) for s, row in week.export().items()} == {
            "s1": ("Jo Doe", "jo@x.edu"),
            "s2": ("Alex Roe", "alex@x.edu"),
            "s3": ("Bo Poe", "bo@x.edu"),
        }
        week.collect({"s1.ipynb": A}, roster=roster)


def test_a_missing_graded_notebook_holds_only_its_student(week):
    week.score(dict.fromkeys(week.collect({"jo.ipynb": A, "al.ipynb": B}), 1))
    week.folder.autograded("al", UNIT).unlink()
    assert week.statuses() == {"jo": "graded", "al": "held"}
    assert list(week.feedback()) == [f"jo/{UNIT}-feedback.html"]
    hint = summary(UNIT, grade_unit(week.folder, UNIT, jobs=1))
    assert week.statuses() == {"jo": "graded", "al": "graded"}
    assert hint.endswith(f"regcourse export {UNIT} {UNIT}-scores.csv")


def test_pages_are_packed_one_at_a_time(week):
    size, students = 2_000_000, [f"s{n}" for n in range(10)]
    week.score(dict.fromkeys(week.collect({f"{s}.ipynb": paper(s) for s in students}), 1))
    week.export()
    for student in students:
        page = week.folder.feedback(student, UNIT)
        page.write_bytes(b" " * size + page.read_bytes())
    tracemalloc.start()
    week.export()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sum(map(len, week.feedback().values())) > 10 * size > 2.5 * peak


def test_a_first_release_course_keeps_its_students_and_takes_a_due_date(tmp_path, capsys):
    unpack_first_release(tmp_path)
    week = Week(CourseFolder(tmp_path / "course"), tmp_path, capsys)
    before = read_csv(week.folder.root / "exported.csv")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(week.folder.root)
        assert "11:59:59 PM CST" in week.due("2026-01-12 23:59", "America/Chicago")
        after = week.export().values()
    columns = ("student", "name", "email", "late")
    assert [[row[c] for c in columns] for row in after] == [
        [row[c] for c in columns] for row in before
    ]
