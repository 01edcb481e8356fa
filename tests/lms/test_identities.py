"""One student has one id in every unit, and two students never share one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.lms.adapter import Roster, Row, Sender
from autograder.lms.adapters import BY_NAME
from autograder.lms.identities import Identities
from autograder.lms.people import Person, slug
from autograder.lms.receipts import UnitRecord, load_students
from autograder.lms.sheet import Sheet
from course.errors import CourseError
from tests.lms.week import (
    CANVAS_HEADER,
    MOODLE_HEADER,
    OTHER_UNIT,
    moodle,
    notebook,
    worksheet_row,
)

A, B, C = map(notebook, "abc")
A2, B2 = (notebook(mark, OTHER_UNIT) for mark in "ab")


def two_kims(week, first, second):
    return week.csv(
        MOODLE_HEADER,
        worksheet_row(first, "Alex Kim", "a@x.edu"),
        worksheet_row(second, "Alex Kim", "b@x.edu"),
    )


def test_moodle_without_a_roster_follows_names(week):
    week.collect({moodle("Li Wei", 1): A, moodle("Wei Li", 2): B})
    later = {moodle("Wei Li", 11): B2, moodle("Li Wei", 12): A2}
    assert week.collect(later, OTHER_UNIT) == {"li-wei": A2, "wei-li": B2}


def test_namesakes_with_a_worksheet(week):
    first = {moodle("Alex Kim", 1): A, moodle("Alex Kim", 2): B}
    assert week.collect(first, roster=two_kims(week, 1, 2)) == {"a@x.edu": A, "b@x.edu": B}
    later = week.collect({moodle("Alex Kim", 11): B2}, OTHER_UNIT, roster=two_kims(week, 12, 11))
    assert later == {"b@x.edu": B2}
    assert "Held: Alex Kim (a@x.edu)" in week.said


def test_namesakes_without_a_roster_are_never_guessed_at(week):
    first = {moodle("Alex Kim", 1): A, moodle("Alex Kim", 2): B}
    for _ in range(2):
        assert week.collect(first) == {"alex-kim-1": A, "alex-kim-2": B}
    assert "Namesakes" in week.said
    assert week.collect({moodle("Alex Kim", 11): B2}, OTHER_UNIT) == {"alex-kim-11": B2}


def test_a_namesake_who_hands_in_later_replaces_nobody(week):
    week.collect({moodle("Alex Kim", 1): A})
    assert week.collect({moodle("Alex Kim", 2): B}) == {"alex-kim": A, "alex-kim-2": B}


def test_a_later_roster_adds_to_the_students_that_there_are(week):
    files = {moodle("Jo OHara", 3): C, moodle("Alex Kim", 1): A, moodle("Alex Kim", 2): B}
    week.collect(files)
    roster = two_kims(week, 1, 2)
    roster.write_text(
        roster.read_text("utf-8") + "\n" + worksheet_row(3, "Jo O'Hara", "jo@x.edu"), "utf-8"
    )
    expected = {"a@x.edu": A, "b@x.edu": B, "jo-ohara": C}
    assert week.collect(files, roster=roster) == expected
    assert "3 unchanged" in week.said
    assert load_students(week.folder).keys() == expected.keys()
    before = week.snapshot()
    week.collect(files)
    assert week.snapshot() == before


def test_a_worksheet_corrects_a_guess_by_name(week):
    only_one = week.csv(MOODLE_HEADER, worksheet_row(11, "Alex Kim", "a@x.edu"))
    week.collect({moodle("Alex Kim", 11): A2}, OTHER_UNIT, roster=only_one)
    assert week.collect({moodle("Alex Kim", 2): B}) == {"a@x.edu": B}
    both = {moodle("Alex Kim", 1): A, moodle("Alex Kim", 2): B}
    assert week.collect(both, roster=two_kims(week, 1, 2)) == {"a@x.edu": A, "b@x.edu": B}


def test_another_assignments_worksheet_gives_only_names(week):
    rows = [worksheet_row(1, "Jo Doe", "jo@x.edu"), worksheet_row(2, "Al Roe", "al@x.edu")]
    files = {moodle("Jo Doe", 2): A, moodle("Al Roe", 1): B}
    collected = week.collect(files, roster=week.csv(MOODLE_HEADER, *rows))
    assert collected == {"jo@x.edu": A, "al@x.edu": B}
    assert "another assignment" in week.said


def test_canvas_goes_by_its_id_whatever_the_name(week):
    roster = week.csv(
        f"{CANVAS_HEADER},hw (5)",
        "    Points Possible,,,,,10",
        '"Kim, Alex",1001,01,akim,A,',
        '"Kim, Alex",1002,02,akim2,A,',
        '"Doe, Jo",1003,03,jdoe,A,',
        '"Student, Test",9,,5f2c,A,',
    )
    files = {"kimalex_1001_1_a.ipynb": A, "kimalex_1002_2_a.ipynb": B, "new_1004_3_a.ipynb": C}
    assert week.collect(files, roster=roster) == {"1001": A, "1002": B, "1004": C}
    assert "Missing (1): Jo Doe (1003)" in week.said
    assert "Not on the roster (1): new (1004)" in week.said
    by_file = {"jdoe.ipynb": A2, "02.ipynb": B2, "Alex Kim.ipynb": A2}
    assert week.collect(by_file, OTHER_UNIT) == {"1003": A2, "1002": B2}
    assert "Held: Alex Kim.ipynb fits several students" in week.said
    with pytest.raises(CourseError, match="more than one student"):
        week.collect(week.zip({"x.ipynb": A}), student="Alex Kim")


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    "file", ["vandoejoann_1001_1_a.ipynb", moodle("Jo Ann van Doe", 1), "van_Doe_Jo_Ann.ipynb"]
)
@pytest.mark.parametrize(
    "lines",
    [
        ["Jo Ann van Doe", "Al Roe"],
        ["van Doe, Jo Ann", "Roe, Al"],
        ["id;Name", "007;Jo Ann van Doe", "008;Al Roe"],
    ],
)
def test_a_plain_list_says_who_is_missing(week, file, lines, later):
    if later:
        week.collect({file: A})
    for _ in range(2):
        week.collect({file: A}, roster=week.csv(*lines))
        assert "Missing (1): Al Roe" in week.said
        assert "Not on the roster" not in week.said
        assert len(load_students(week.folder)) == 2


def test_a_file_name_that_fits_two_students_either_way_round_is_neithers(week):
    roster = week.csv("last name,first name,id", "Li,Wei,s1", "Wei,Li,s2", "Cox,Cy,s3")
    assert week.collect({"Li_Wei.ipynb": A, "Cox_Cy.ipynb": B}, roster=roster) == {"s3": B}
    assert week.fates()["Li_Wei.ipynb"] == "held"


def test_a_number_that_could_be_two_students_is_neithers(week):
    roster = week.csv(f"{CANVAS_HEADER},hw (5)", "Jo Doe,1001,1002,jo,A,", "Al Roe,1002,1003,al,A,")
    assert week.collect({"1002.ipynb": A, "Al Roe.ipynb": B}, roster=roster) == {"1002": B}
    assert "Held: 1002.ipynb" in week.said


def test_two_equal_names_in_a_bare_list_are_two_students(week):
    for _ in range(2):
        week.collect({"Jo Doe.ipynb": A}, roster=week.csv("Alex Kim", "Alex Kim", "Jo Doe"))
        assert "Missing (2)" in week.said


@settings(max_examples=150)
@given(st.data())
def test_with_worksheets_each_student_ends_with_one_id_of_their_own(data):
    names = data.draw(st.lists(st.sampled_from(["Al Kim", "Kim Al", "al kim", "Jo"]), max_size=6))
    people = [Person(name, f"{n}@x.edu") for n, name in enumerate(names)]
    lms, known, ids = BY_NAME["Moodle"], {}, set()
    for first in (100, 200, 300):
        numbers = data.draw(st.permutations(range(first, first + len(people))))
        rows = [
            Row(person, (), participant=str(n)) for person, n in zip(people, numbers, strict=True)
        ]
        rows_by_sender = {
            Sender(lms, row.participant, row.person.name, Person(row.person.name)): row
            for row in rows
            if data.draw(st.booleans())
        }
        roster = Roster(lms, "", Sheet([], []), rows) if data.draw(st.booleans()) else None
        identities = Identities(lms, known, UnitRecord())
        identities.settle(list(rows_by_sender), roster)
        assert len(set(identities.students.values())) == len(rows_by_sender)
        if roster:
            ids |= {(rows_by_sender[s].person, id) for s, id in identities.students.items()}
    assert len(ids) == len({person for person, _ in ids}) == len({id for _, id in ids})


@given(st.text())
def test_an_id_is_always_a_harmless_folder_name(text):
    name = slug(text)
    assert not set(name) & set('/\\:*?"<>|[] \x1b\0')
    assert not name.startswith((".", "-", "=", "+", "@"))
    assert len(name.encode()) <= 200
