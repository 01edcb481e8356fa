"""Rosters and exports, as spreadsheets save them."""

import csv
import io

import pytest

from autograder.lms.people import given_name_first
from autograder.lms.roster import read_roster
from autograder.lms.sheet import as_text, number_in
from course.errors import CourseError

TABLES = {
    "Canvas": [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw (5)"],
        ["", "", "", "", "", "Manual Posting"],
        ["    Points Possible", "", "", "", "", "10,00"],
        ["Müller, Zoë", "1001", "007", "zoe", "A", "8,50"],
    ],
    "Moodle": [
        ["Identifier", "Full name", "ID number", "Status", "Grade", "Feedback comments"],
        ["Participant 2001", "Zoë Müller", "007", "No submission", "", 'a; b, "c"\nd'],
    ],
    "Moodle in French": [
        [
            "Identifiant",
            "Nom complet",
            "Numéro",
            "Statut",
            "Note",
            "Max",
            "Modif.",
            "Remis",
            "Noté",
        ],
        ["Participant7", "Zoë Müller", "007", "Pas de travail remis", "", "10,00", "Oui", "-", "-"],
    ],
    "Blackboard": [
        ["Last Name", "First Name", "Username", "Student ID", "hw [Total Pts: 10 Score] |61"],
        ["Müller", "Zoë", "zoe", "007", "8,50"],
    ],
    "Brightspace": [
        ["OrgDefinedId", "Last Name", "First Name", "hw Points Grade", "End-of-Line Indicator"],
        ["#007", "Müller", "Zoë", "8,5", "#"],
    ],
    "plain": [["Student ID", "First name", "Last name"], ["007", "Zoë", "Müller"]],
}
CHANGES = {
    "none": lambda rows: rows,
    "title": lambda rows: [["Students"], ["Exported on 12 January, 2026"], [], *rows],
    "empty rows": lambda rows: [part for row in rows for part in (row, [], [""] * len(row))],
    "upper case": lambda rows: [[cell.upper() for cell in rows[0]], *rows[1:]],
    "padding": lambda rows: [["", *(f" {cell} " for cell in row), ""] for row in rows],
    "repeated": lambda rows: rows + rows,
}


@pytest.mark.parametrize("lms", TABLES)
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(
    ("separator", "encoding"),
    [(",", "utf-8"), (";", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")],
)
def test_a_resaved_table_reads_the_same(tmp_path, lms, change, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(CHANGES[change](TABLES[lms]))
    (tmp_path / "r.csv").write_bytes(text.getvalue().encode(encoding))
    roster = read_roster(tmp_path / "r.csv")
    [row] = roster.rows
    assert roster.lms.name == lms.split()[0]
    assert given_name_first(row.person.name) == "Zoë Müller"
    assert "007" in row.person.other_ids


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jo Doe\n\nRoe, Al\n", [("Jo Doe", "", ()), ("Roe, Al", "", ())]),
        ("name\nDoe, Jo", [("Doe, Jo", "", ())]),
        ("007\n008", [("", "", ("007",)), ("", "", ("008",))]),
        ("007;Jo Doe;jo@x.edu", [("Jo Doe", "jo@x.edu", ("007",))]),
        ("Jo Doe <jo@x.edu>", [("Jo Doe", "jo@x.edu", ())]),
        ("student,name\njdoe,Jo Doe", [("Jo Doe", "", ("jdoe",))]),
        ("First Name,Last Name,SID\nJo,Doe,B7", [("Doe, Jo", "", ("B7",))]),
        ("name,Campus ID,Section ID,Paid\nJo Doe,B7,12,yes", [("Jo Doe", "", ("B7",))]),
        ("name,id\nJo Doe,n/a\nAl Roe,n/a", [("Jo Doe", "", ()), ("Al Roe", "", ())]),
    ],
)
def test_plain_lists(tmp_path, text, expected):
    (tmp_path / "r.txt").write_text(text, "utf-8")
    people = [row.person for row in read_roster(tmp_path / "r.txt").rows]
    assert [(each.name, each.email, each.other_ids) for each in people] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"name,id\n", "lists no students"),
        (b"PK\x03\x04...", "CSV UTF-8"),
        (b"Student,ID,hw (5)\nJo,1.2E+13,", "not a whole number"),
        (b"Student,ID,hw (5)\nJo,1,\nAl,1,", "two different students"),
        (b"Student,ID,hw (5)\nJo,1,8,5", "more cells than the header"),
        (b"a,b,c,d,e,f,g,h\n-,Jo,Teilnehmer/in7,Keine Abgabe,-,Ja,10,", "as they were downloaded"),
        (
            b"ID,Voller Name,b,Status,d,e,f,g\nTeilnehmer/in7,Jo,,,,,,",
            "looks like a Moodle worksheet",
        ),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, content, message):
    (tmp_path / "r.csv").write_bytes(content)
    with pytest.raises(CourseError, match=message):
        read_roster(tmp_path / "r.csv")


def test_numbers():
    texts = ["8.50", "8,5", " 10 ", "1,000.00", "1.000,00", "1 000,5", "1,000", "EX", "nan"]
    assert [*map(number_in, texts)] == [8.5, 8.5, 10, 1000, 1000, 1000.5, None, None, None]


def test_formulas_are_escaped_and_numbers_are_not():
    assert all(as_text(text).startswith("'") for text in ("=1+1", " +A1", "-1+A1", "@SUM(A1)"))
    assert [*map(as_text, ["-", "-1.5", "007", "\t=1"])] == ["-", "-1.5", "007", "\\t=1"]
