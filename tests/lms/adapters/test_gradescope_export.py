"""Gradescope's Export Submissions, as public samples show it, with invented students."""

import random

import pytest

from autograder.commands.grade import grade
from autograder.lms.receipts import load_record
from autograder.store.submitted import other_files
from course.errors import CourseError
from tests.lms.week import CANVAS_HEADER, OTHER_UNIT, UNIT, notebook, paper

A, B, C = map(notebook, "abc")
JO = ("Jo Doe", "'00124'", "jdoe@example.edu")
AL = ("Al Roe", "0017", "aroe@example.edu")
CY = ("Çy Poe", "", "cpoe@example.edu")
TOP = "assignment_42_export"
RESULTS = """  :results:
    tests:
    - name: rss
      output: 'a student''s text
        ...

'
    leaderboard: []
"""


def entry(number, *people, time="2026-01-13 04:59:07.938335000 Z", history=()):
    text = f"submission_{number}:\n  :submitters:{'' if people else ' []'}\n"
    for name, sid, email in people:
        text += f"  - :name: {name}\n    :sid: {sid}\n    :email: {email}\n"
    text += f"  :created_at: {time}\n  :score: 0.0\n  :status: processed\n{RESULTS}"
    text += f"  :history:{'' if history else ' []'}\n"
    return text + "".join(f"  - :submitters: []\n    :id: {each}\n" for each in history)


def export(*uploads, between="", **options):
    """Each upload is its number, its notebook and its people."""
    entries = [entry(number, *people, **options) for number, _, *people in uploads]
    files = {f"{TOP}/submission_{number}/hw.ipynb": work for number, work, *_ in uploads if work}
    return files | {f"{TOP}/submission_metadata.yml": f"---\n{between.join(entries)}".encode()}


@pytest.mark.parametrize("between", ["", "...\n", "...\r\n---\r\n"])
def test_students_are_known_by_number_or_else_by_address(week, between):
    files = export((11, A, JO), (12, B, AL), (13, C, CY), between=between)
    assert week.collect(files) == {"00124": A, "0017": B, "cpoe@example.edu": C}
    assert "a Gradescope download: 3" in week.said
    before = week.snapshot()
    week.collect(files)
    assert week.snapshot() == before


def test_an_unpacked_export_with_several_files_in_an_upload(week, tmp_path):
    files = export((11, None, JO))
    files[f"{TOP}/submission_11/work/doejo_1001_70001_hw.ipynb"] = A
    files[f"{TOP}/submission_11/why.pdf"] = b"%PDF"
    files[f"{TOP}/submission_11/submission_metadata.yml"] = entry(11, AL).encode()
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert week.collect(tmp_path / TOP) == {"00124": A}
    assert len(other_files(week.folder.submitted("00124", UNIT).parent)) == 1


def test_times_are_in_utc_whatever_the_courses_zone(week):
    week.due("Jan 12, 2026 11:00 PM", "America/Chicago")
    week.collect(export((11, A, JO)))
    assert "Late" not in week.said
    week.collect(export((12, B, JO), time="2026-01-13 05:01:00.000000000 Z", history=[11]))
    assert "Late (1): Jo Doe" in week.said


def test_an_older_export_is_ignored_but_an_earlier_upload_can_be_made_active(week):
    week.collect(export((12, B, JO), history=[11]))
    assert week.collect(export((11, A, JO))) == {"00124": B}
    assert week.collect(export((11, A, JO), history=[12])) == {"00124": A}


def test_uploads_with_no_student_or_no_file_are_held(week):
    assert week.collect(export((11, A, JO), (12, B), (13, None, AL))) == {"00124": A, "0017": None}
    assert week.fates()[f"{TOP}/submission_12/hw.ipynb"] == "held"
    assert "only an empty folder" in week.said


@pytest.mark.parametrize(
    ("listing", "said"),
    [
        (None, "is missing"),
        (b"submission_11: [", "cannot be read"),
        (b"", "cannot be read"),
        (b"submission_11:\n  :score: 1", ":submitters"),
    ],
)
def test_an_export_whose_list_is_missing_or_damaged_changes_nothing(week, listing, said):
    files = {"submission_11/hw.ipynb": A}
    files |= {} if listing is None else {"submission_metadata.yml": listing}
    with pytest.raises(CourseError, match=said):
        week.collect(files)
    assert not week.submitted()


def test_gradescopes_table_of_grades_serves_as_a_roster(week):
    header = "First Name,Last Name,SID,Email,Total Score,Submission ID"
    rows = ("Çy,Poe,,cpoe@example.edu,3,13", "Al,Roe,0017,aroe@example.edu,,")
    roster = week.csv(header, *rows)
    assert week.collect(export((13, C, CY)), roster=roster) == {"cpoe@example.edu": C}
    assert "Missing (1): Al Roe" in week.said


def test_a_groups_grade_goes_to_each_members_row_in_canvas(week):
    canvas = canvas_of(
        week,
        '"Doe, Jo",1001,00124,jdoe,A,',
        '"Roe, Al",1002,,aroe,A,',
        '"Poe, Çy",1003,,cpoe,A,',
    )
    week.collect(export((10, paper("alone"), JO)), roster=canvas)
    week.collect(export((11, paper("a"), JO, AL), (12, paper("c"), CY)), roster=canvas)
    assert "Group of Jo Doe is Jo Doe, Al Roe" in week.said and "Nobody is missing" in week.said
    week.score({"1001": 0.1, "group-of-jo-doe": 0.5, "1003": 1})
    rows = week.export(into=canvas)
    found = [rows[student]["Simple regression (77)"] for student in ("1001", "1002", "1003")]
    assert found == ["5.00", "5.00", "10.00"]
    for member in ("1001", "1002"):  # with earlier work of their own, and without
        with pytest.raises(CourseError, match="Give --student group-of-jo-doe"):
            week.collect(student=member, extension=1)
    grade(UNIT)
    assert "missing" not in week.capsys.readouterr().out


def canvas_of(week, *rows):
    return week.csv(f"{CANVAS_HEADER},Simple regression (77)", "Points Possible,,,,,10", *rows)


@pytest.mark.parametrize(
    ("name", "number", "student"),
    [
        ("Bob Smith", "900001", "1001"),
        ("Bob Jones", "900001", "900001"),
        ("Jo Smith", "7", "7"),
        ("Bob Smith", "rs1234", "1001"),
    ],
)
def test_a_long_number_needs_only_one_word_of_the_name(week, name, number, student):
    canvas = canvas_of(week, f'"Smith, Robert",1001,{number},rsmith,A,')
    files = export((11, A, (name, number, "b@example.edu")))
    assert week.collect(files, roster=canvas) == {student: A}


def test_correcting_a_number_in_gradescope_moves_the_work_with_its_scores(week):
    canvas, work = canvas_of(week, '"Same, Ann",1007,900007,asame,A,'), paper("a")
    week.collect(export((11, work, ("Ann Same", "777", "ann@example.edu"))), roster=canvas)
    assert "If someone is on both lists" in week.said
    week.score({"777": 0.5})
    corrected = export((11, work, ("Ann Same", "900007", "ann@example.edu")))
    assert week.collect(corrected, roster=canvas) == week.collect(corrected) == {"1007": work}
    grade(UNIT)
    assert week.statuses() == {"1007": "graded"}
    assert week.export(into=canvas)["1007"]["Simple regression (77)"] == "5.00"


P, Q, R = map(paper, "pqr")
DI = ("Di Moe", "0042", "dmoe@example.edu")


@pytest.mark.parametrize(
    ("exports", "expected"),
    [
        ([[(1, P, JO)], [(1, P, JO, AL)]], {"00124": P, "0017": P}),
        ([[(1, P, JO), (2, Q, AL)], [(3, R, JO, AL)]], {"00124": R, "0017": R}),
        ([[(3, R, JO, AL)], [(1, P, JO), (2, Q, AL)]], {"00124": R, "0017": R}),
        ([[(1, P, JO, AL)], [(2, Q, JO), (3, R, AL)]], {"00124": Q, "0017": R}),
        ([[(1, P, JO, AL)], [(1, P, JO)]], {"00124": P}),
        ([[(1, P, JO)], [(2, Q, JO, AL)], [(2, Q, JO)]], {"00124": Q}),
        ([[(1, P, JO)], [(2, Q, JO, AL)], [(2, Q, AL), (3, R, JO)]], {"00124": R, "0017": Q}),
        (  # added to an earlier upload
            [[(1, P, JO), (2, Q, AL), (3, R, DI)], [(1, P, JO, AL), (3, R, DI)]],
            {"00124": P, "0017": P, "0042": R},
        ),
        (  # back to an earlier upload of one's own
            [[(2, Q, JO, AL)], [(1, P, AL), (3, R, JO, DI)]],
            {"00124": R, "0017": P, "0042": R},
        ),
        (  # an older export, from before a partner was added
            [[(1, P, JO, AL), (3, R, DI)], [(1, P, JO)]],
            {"00124": P, "0017": P, "0042": R},
        ),
        (  # another section's assignment has higher numbers
            [[(9, R, DI)], [(1, P, JO), (2, Q, AL)], [(2, Q, JO, AL)]],
            {"00124": Q, "0017": Q, "0042": R},
        ),
    ],
)
def test_each_students_latest_work_counts_as_partners_come_and_go(week, exports, expected):
    for uploads in exports:
        submitted = week.collect(export(*uploads))
    assert counted(week, submitted) == expected


def counted(week, submitted):
    """Return the work whose score each student is exported with, or None if they are held."""
    shares = {P: 0.25, Q: 0.5, R: 1}
    week.score({student: shares[work] for student, work in submitted.items()})
    rows = {student: row for student, row in week.export().items() if row["status"] != "missing"}
    found = {s: float(r["score"] or 0) / float(r["max_score"]) for s, r in rows.items()}
    works = {share: work for work, share in shares.items()}
    return {student: works.get(round(share, 2)) for student, share in found.items()}


def a_week_of_changes(luck):
    """Yield who is on which upload, as students hand in and partners are moved."""
    people, places = [JO, AL, DI], {}
    for step in range(1, 6):
        if places and luck.random() < 0.5:
            places[luck.choice(people)] = luck.choice(sorted(set(places.values())))
        else:
            places |= dict.fromkeys(luck.sample(people, luck.randint(1, 2)), 10 * step)
        yield places | {CY: 10 * step + 1}  # someone else has always handed in since


@pytest.mark.parametrize("seed", range(12))
def test_the_latest_export_decides_in_whatever_order_they_are_collected(week, seed):
    luck = random.Random(seed)
    states = list(a_week_of_changes(luck))
    for state in luck.sample(states, len(states)) if seed % 2 else states:
        uploads = {n: [who for who in state if state[who] == n] for n in state.values()}
        submitted = week.collect(export(*((n, notebook(n), *who) for n, who in uploads.items())))
    groups = load_record(week.folder, UNIT).groups
    for who, number in states[-1].items():
        student = who[1].strip("'") or who[2]
        assert submitted[groups.get(student, student)] == notebook(number)


def test_a_student_is_held_if_nothing_shows_which_export_is_the_later(week):
    apart, joined = export((1, P, JO), (2, Q, AL)), export((1, P, JO, AL))
    week.collect(apart)
    submitted = week.collect(joined)
    assert "0017 is held at export" in week.said
    assert counted(week, submitted) == {"00124": P, "0017": None}
    assert counted(week, week.collect(apart)) == {"00124": P, "0017": Q}


def test_a_second_assignment_for_late_work_is_not_passed_over(week):
    week.collect(export((1, P, JO), (2, P, AL), (9, P, DI)))
    submitted = week.collect(export((5, Q, JO), (6, R, AL, CY)))
    assert counted(week, submitted) == {"00124": None, "0017": None, "0042": P, CY[2]: None}


@pytest.mark.parametrize("settled_by", ["the other export", "a later one"])
def test_a_partner_whose_only_work_is_in_a_doubtful_upload_is_held(week, settled_by):
    rows = '"Doe, Jo",00124', '"Roe, Al",0017', '"Moe, Di",0042'
    week.collect(apart := export((1, P, JO), (2, Q, AL)), roster=week.csv("Name,SID", *rows))
    week.collect(export((1, P, JO, AL, DI)))
    submitted = week.collect(export((9, R, CY)))  # another section's
    assert counted(week, submitted) == {"00124": P, "0017": None, "0042": None, CY[2]: R}
    if settled_by == "the other export":
        assert counted(week, week.collect(apart)) == {"00124": P, "0017": Q, CY[2]: R}
    else:
        submitted = week.collect(export((1, P, JO, AL, DI), (9, R, CY)))
        assert counted(week, submitted) == {"00124": P, "0017": P, "0042": P, CY[2]: R}


@pytest.mark.parametrize(("partners", "work"), [([], "0017"), ([CY], "group-of-al-roe")])
def test_a_notebook_by_hand_ends_the_doubt_for_good(week, partners, work):
    week.collect(export((1, P, JO), (2, Q, AL, *partners)))
    week.collect(export((1, P, JO, AL)))
    (emailed := week.scratch / "emailed.ipynb").write_bytes(R)
    week.collect(emailed, student=work)
    assert counted(week, week.collect(export((9, P, DI))))["0017"] == R


def test_a_member_whom_a_later_export_lacks_is_named(week):
    week.collect(export((2, Q, JO, AL)))
    submitted = week.collect(export((3, R, JO), history=[2]))
    assert "0017 keeps the work of group-of-jo-doe" in week.said
    assert counted(week, submitted) == {"00124": R, "0017": Q}


def test_a_members_notebook_by_hand_stands_until_the_group_uploads_again(week):
    week.collect(first := export((1, P, JO, AL)))
    (emailed := week.scratch / "emailed.ipynb").write_bytes(Q)
    week.collect(emailed, student="00124")
    assert counted(week, week.collect(first)) == {"00124": Q, "0017": P}
    submitted = week.collect(export((3, R, JO, AL), history=[1]))
    assert "replaces the notebook that 00124 gave you" in week.said
    assert counted(week, submitted) == {"00124": R, "0017": R}


def test_an_extension_goes_with_its_student_into_a_group(week):
    week.due("Jan 12, 2026 10:00 PM", "America/Chicago")
    week.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    week.collect(export((1, P, JO)))
    week.collect(student="00124", extension=2)
    assert counted(week, week.collect(export((2, Q, JO, AL))))["00124"] == Q
    assert week.export()["0017"]["score"] == "0"


@pytest.mark.parametrize(
    ("exports", "extended", "in_time"),
    [
        ([[(1, P, JO, AL)], [(2, Q, JO, AL, DI)]], "group-of-jo-doe", {"00124", "0017"}),
        (
            [[(1, P, JO, AL)], [(1, P, AL)], [(1, P, AL), (2, Q, JO)]],
            "group-of-jo-doe",
            {"00124", "0017"},
        ),
        ([[(1, P, JO)], [(1, P, JO, AL)], [(2, Q, JO), (3, R, AL)]], "00124", {"00124"}),
        ([[(1, P, JO)], [(2, Q, JO, AL)]], "00124", {"00124"}),
    ],
)
def test_an_extension_stays_with_those_who_had_it_as_partners_change(
    week, exports, extended, in_time
):
    week.due("Jan 12, 2026 10:00 PM", "America/Chicago")
    week.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    week.collect(export(*exports[0]))
    week.collect(student=extended, extension=2)
    for uploads in exports[1:]:
        submitted = week.collect(export(*uploads))
    assert {student for student, work in counted(week, submitted).items() if work} == in_time
    week.collect(student=load_record(week.folder, UNIT).work_of("00124"), extension=0)
    assert week.export()["00124"]["score"] == "0"


@pytest.mark.parametrize("name", ["Jo Doe", "Jo Roe"])
def test_a_placeholder_for_a_number_does_not_make_two_students_one(week, name):
    week.collect(export((1, notebook("a", OTHER_UNIT), (name, "N/A", JO[2]))), OTHER_UNIT)
    submitted = week.collect(export((2, Q, ("Al Roe", "N/A", AL[2]))))
    week.score(dict.fromkeys(submitted, 1))
    canvas = canvas_of(week, f'"Doe, Jo",1001,,{JO[2]},A,', f'"Roe, Al",1002,,{AL[2]},A,')
    assert week.export(into=canvas).keys() & {"1001", "1002"} == {"1002"}


def test_correcting_a_members_number_leaves_no_student_behind(week):
    canvas = canvas_of(week, '"Doe, Jo",1001,00124,jdoe,A,', '"Roe, Al",1002,0017,aroe,A,')
    for number in ("777", "0017"):
        members = JO, ("Al Roe", number, "al@example.org")
        submitted = week.collect(export((1, P, *members)), roster=canvas)
    week.score(dict.fromkeys(submitted, 1))
    assert week.statuses() == {"1001": "graded", "1002": "graded"}


def test_a_number_corrected_in_a_later_unit_keeps_the_earlier_groups_grade(week):
    canvas = canvas_of(week, '"Doe, Jo",1001,00124,jdoe,A,', '"Roe, Al",1002,0017,aroe,A,')
    submitted = week.collect(export((1, P, JO, ("Al Roe", "777", "al@example.org"))), roster=canvas)
    week.score(dict.fromkeys(submitted, 1))
    later = export((2, notebook("a", OTHER_UNIT), JO, ("Al Roe", "0017", "al@example.org")))
    week.collect(later, OTHER_UNIT, roster=canvas)
    assert week.statuses() == {"1001": "graded", "1002": "graded"}


def test_an_extension_can_be_taken_back_from_the_work_that_was_given_it(week):
    week.due("Jan 12, 2026 10:00 PM", "America/Chicago")
    week.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    week.collect(export((1, P, JO, AL)))
    week.collect(student="group-of-jo-doe", extension=2)
    submitted = week.collect(export((2, Q, JO, AL, DI)))
    week.collect(student="group-of-jo-doe", extension=0)
    assert set(counted(week, submitted).values()) == {None}
