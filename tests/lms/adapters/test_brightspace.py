"""Brightspace's downloads and gradebook, as its help and public scripts describe them."""

import pytest

from autograder.store.submitted import other_files
from tests.lms.week import ONE_ANSWER, UNIT, notebook, paper

A, B = map(notebook, "ab")
COLUMN = "Simple regression Points Grade <Numeric MaxPoints:10 Weight:5 Category:Homework>"
JO, AL = ("S01", "jdoe", "Doe", "Jo"), ("S02", "aroe", "Roe", "Al")


def upload(name, time="Jan 12, 2026 1105 PM", user=3001):
    return f"{user}-9001 - {name} - {time}"


def gradebook(week, *people):
    rows = (f"#{number},#{user},{last},{first},,#" for number, user, last, first in people)
    header = f"OrgDefinedId,Username,Last Name,First Name,{COLUMN},End-of-Line Indicator"
    return week.csv(header, *rows)


@pytest.mark.parametrize("between", ["/", " - "])
@pytest.mark.parametrize("name", ["Jo Doe", "jdoe Jo Doe", "Doe Jo S01", "Doe, Jo"])
def test_each_sites_way_of_naming(week, name, between):
    files = {f"{upload(name)}{between}hw - 2026.ipynb": A, "index.html": b"<p>"}
    assert week.collect(files, roster=gradebook(week, JO, AL)) == {"jdoe": A}
    assert "Missing (1): Al Roe" in week.said
    stored = week.folder.submitted("jdoe", UNIT).with_name("timestamp.txt")
    assert stored.read_text("utf-8") == "2026-01-12 23:05:00\n"


def test_a_later_roster_finds_the_username_in_the_name(week):
    files = {f"{upload('jdoe Jo Doe')}/hw.ipynb": A}
    week.collect(files)
    assert week.collect(files, roster=gradebook(week, JO)) == {"jdoe": A}


def test_several_uploads(week):
    def collect(*uploads):
        files = {f"{upload('Jo Doe', time)}/{name}": content for time, name, content in uploads}
        return week.collect(files)["jo-doe"]

    first = ("Jan 12, 2026 1205 PM", "hw.ipynb", A)
    second = ("Jan 12, 2026 120 PM", "hw.ipynb", B)
    again = [("Jan 14, 2026 905 AM", "hw.ipynb", B), ("Jan 15, 2026 905 AM", "why.pdf", b"%PDF")]
    assert collect(first, second, *again) == B
    place = week.folder.submitted("jo-doe", UNIT).parent
    assert (place / "timestamp.txt").read_text("utf-8") == "2026-01-12 13:20:00\n"
    assert len(other_files(place)) == 1
    # Neither a notebook with a few answers nor one with no readable time replaces the assignment.
    assert collect(first, ("Jan 16, 2026 905 AM", "more.ipynb", ONE_ANSWER)) is None
    assert collect(("Jan 17, 2026 905 AM", "hw.ipynb", A), ("1 2 2026", "hw.ipynb", B)) is None


def test_an_upload_and_its_feedback(week):
    folders = [upload("Jo Doe"), upload("Al Roe", user=3002)]
    week.collect({f"{folder}/hw.ipynb": paper(folder) for folder in folders})
    week.score({"jo-doe": 0.85})
    week.export(into=gradebook(week, JO, AL))
    assert (week.scratch / "grades.csv").read_text("utf-8").splitlines() == [
        f"OrgDefinedId,Username,{COLUMN},End-of-Line Indicator",
        "#S01,#jdoe,8.50,#",
    ]
    assert list(week.feedback()) == [f"{folders[0]}/{UNIT}-feedback.html"]
    assert "publishes them" in week.said


@pytest.mark.parametrize("other", [("S02", "wli", "Wei", "Li"), ("S02", "lw2", "Li", "Wei")])
def test_a_name_that_fits_two_students_fills_neithers_row(week, other):
    into = gradebook(week, JO, ("S03", "lwei", "Wei", "Li"), other)
    files = {
        f"{upload(name, user=n)}/hw.ipynb": paper(n) for n, name in enumerate(["Jo Doe", "Li Wei"])
    }
    week.score(dict.fromkeys(week.collect(files, roster=into), 1))
    assert list(week.export(into=into)) == ["#jdoe"]
    assert "no row is surely theirs (1): Li Wei" in week.said
    week.collect({"hw.ipynb": paper(1)}, student="lwei")
    week.score({"lwei": 1})
    assert list(week.export(into=into)) == ["#jdoe", "#lwei"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 2), (0, 1, 0, 1)])
def test_the_same_notebook_in_another_download_keeps_its_first_time(week, order):
    again = upload("Jo Doe", "Jan 14, 2026 905 AM")
    downloads = [
        {f"{upload('Jo Doe')}/hw.ipynb": A},
        {f"{again}/hw.ipynb": A},
        {f"{again}/hw.ipynb": A, f"{again}/why.pdf": b"%PDF"},
    ]
    for number in order:
        week.collect(downloads[number])
    stored = week.folder.submitted("jo-doe", UNIT).with_name("timestamp.txt")
    assert stored.read_text("utf-8") == "2026-01-12 23:05:00\n"
    week.collect({f"{upload('Jo Doe', 'Jan 15, 2026 905 AM')}/hw.ipynb": B})
    assert stored.read_text("utf-8") == "2026-01-15 09:05:00\n"


def test_collect_says_who_is_late_by_the_due_date(week):
    week.due("Jan 12, 2026 11:59 PM", "America/Chicago")
    late = upload("Al Roe", "Jan 13, 2026 1205 AM", user=3002)
    files = {f"{upload('Jo Doe')}/hw.ipynb": A, f"{late}/hw.ipynb": B}
    (week.folder.root / "decisions.toml").write_text("half edited = [")
    week.collect(files)
    assert "Late (1): Al Roe" in week.said
    week.collect(student="al-roe", extension=1)
    week.collect(files)
    assert "Late" not in week.said
