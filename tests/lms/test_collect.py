"""What `collect` makes of the files in a download."""

import stat
import unicodedata
import zipfile

import pytest

from autograder.lms import archive, sorting
from autograder.store.files import zip_bytes
from autograder.store.gradebook import State, standing
from course.errors import CourseError
from tests.lms.week import ONE_ANSWER, OTHER_UNIT, UNIT, moodle, notebook

A, B, C = map(notebook, "abc")


def test_a_canvas_download_as_it_comes(week):
    files = {
        f"müllerzoë_1001_70001_{UNIT}.ipynb": A,
        "王芳_LATE_1002_70002_my work (1)-1.ipynb": B,
        "王芳_LATE_1002_70003_plot.png": b"picture",
        "team_1_1003_70004_01_simple_2.zip": zip_bytes(
            {"hw/final.ipynb": C, "hw/.ipynb_checkpoints/final-checkpoint.ipynb": A}
        ),
        "doejo_1004_70005_work.ipynb.json": A,
        "roeal_1005_text.html": b"<p>see email</p>",
        "__MACOSX/._doejo_1004_70005_work.ipynb": b"\0",
        "stray.ipynb": B,
    }
    assert week.collect(files) == {"1001": A, "1002": B, "1003": C, "1004": A, "1005": None}
    fates = week.fates()
    assert set(files) <= set(fates)
    assert [path for path in fates if fates[path] == "held"] == [
        "roeal_1005_text.html",
        "stray.ipynb",
    ]
    assert list(fates.values()).count("collected") == 5  # a zip, and the notebook in it
    assert "Late (1): 王芳 (1002)" in week.said


@pytest.mark.parametrize("after", ["file/work.ipynb", "file_/work.ipynb", "file_work.ipynb"])
@pytest.mark.parametrize("wrapper", ["", "STAT 101-Unit 1-55/"])
def test_each_layout_of_a_moodle_download(week, after, wrapper):
    as_on_macos = unicodedata.normalize("NFD", "Zoë Müller")
    files = {
        f"{wrapper}{as_on_macos}_2001_assignsubmission_{after}": A,
        f"{wrapper}Jo Doe_2002_assignsubmission_{after}": B,
        f"{wrapper}Jo Doe_2002_assignsubmission_onlinetext/onlinetext.html": b"<p>hello</p>",
    }
    assert week.collect(files) == {"zoë-müller": A, "jo-doe": B}


def test_an_unpacked_download_is_the_same_as_its_zip(week):
    download = week.zip({moodle("Jo Doe", 1): A, moodle("Al Roe", 2): B})
    week.collect(download)
    before = week.snapshot()
    with zipfile.ZipFile(download) as packed:
        packed.extractall(week.scratch / "unpacked")
    week.collect(week.scratch / "unpacked")
    assert week.snapshot() == before
    assert "2 unchanged" in week.said


def test_names_in_a_zip_that_does_not_say_they_are_utf8(week):
    download = week.zip({moodle("Zo?? M", 1): A})
    download.write_bytes(download.read_bytes().replace(b"Zo?? M", "Zoë M".encode()))
    assert week.collect(download) == {"zoë-m": A}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"007.ipynb": A, "Jo Doe.ipynb": B, "README.txt": b"hi"}, {"007": A, "jo-doe": B}),
        ({"hw/al.ipynb": A, "hw/jo (1).ipynb": B}, {"al": A, "jo": B}),
        ({f"al/{UNIT}.ipynb": A, f"jo/{UNIT}/x.ipynb": B}, {"al": A, "jo": B}),
        ({f"al/{UNIT}.ipynb": A}, {"al": A}),
        ({f"al_{UNIT}.ipynb": A, f"{UNIT} - jo.IPYNB": B}, {"al": A, "jo": B}),
        ({"S-1.ipynb": A, "s-2.ipynb": B, "al.pdf": b""}, {"S-1": A, "s-2": B, "al": None}),
        ({"Jo Doe.ipynb": A, "Jo Doe (1).ipynb": B}, {"jo-doe": None}),
        (
            {"al_2026_10_hw.ipynb": A, "jo_2026_10_hw.ipynb": B},
            {"al_2026_10_hw": A, "jo_2026_10_hw": B},
        ),
        ({"con.ipynb": A, "[a]*.ipynb": B}, {"student-con": A, "a": B}),
    ],
)
def test_notebooks_named_by_student(week, files, expected):
    assert week.collect(files) == expected


@pytest.mark.parametrize("name", ["hw.ipynb (1)", "hw.IPYNB(2)", "hw.ipynb copy", "hw.zip (1)"])
def test_a_copys_number_after_the_ending(week, name):
    content = zip_bytes({"hw.ipynb": A}) if "zip" in name else A
    assert week.collect({f"doejo_1001_70001_{name}": content}) == {"1001": A}
    assert week.collect({"Al Roe.ipynb (1)": B})["al-roe"] == B


def test_the_notebook_is_found_in_a_zip_of_the_whole_kit(week):
    kit = {
        f"kit/assignments/{UNIT}.ipynb": week.folder.release(UNIT).read_bytes(),
        "kit/assignments/mine.ipynb": A,
        "kit/backup/mine.ipynb": A,
        f"kit/assignments/{OTHER_UNIT}.ipynb": notebook("a", OTHER_UNIT),
        f"kit/lectures/{UNIT}.ipynb": week.folder.lecture(UNIT).read_bytes(),
        "kit/Untitled.ipynb": b'{"cells": [{"source": "1 + 1"}]}',
    }
    assert week.collect({moodle("Jo Doe", 1, "kit.zip"): zip_bytes(kit)}) == {"jo-doe": A}


@pytest.mark.parametrize(
    "second",
    [B, ONE_ANSWER, b'{"cells": [{"sour'],
    ids=["a second version", "answers in a new notebook", "an unreadable one"],
)
def test_two_candidates_are_held_until_one_is_chosen(week, second):
    files = {"doejo_1001_1_a.ipynb": A, "doejo_1001_2_b.ipynb": second}
    assert week.collect(files) == {"1001": None}
    assert standing(week.folder, UNIT, "1001").state is State.HELD
    first, _ = sorted(week.folder.root.glob("submitted/1001/*/candidates/*"))
    assert week.collect(first, student="1001") == {"1001": A}
    assert week.collect(files) == {"1001": A}
    assert "Held" not in week.said


def test_choosing_a_candidate_keeps_the_documents_that_came_with_it(week):
    words = b'{"cells": [{"source": "Question 10: no elephant is that small."}]}'
    files = {"a.ipynb": A, "b.ipynb": B, "answer.pdf": b"%PDF", "words.ipynb": words}
    week.collect({f"doejo_1001_1_{name}": content for name, content in files.items()})
    first, _ = sorted(week.folder.root.glob("submitted/1001/*/candidates/*"))
    week.collect(first, student="1001")
    kept = week.folder.root.glob("submitted/1001/*/other-files/*")
    assert {path.read_bytes() for path in kept} == {b"%PDF", words}


def test_documents_that_come_by_hand_join_those_that_are_there(week):
    week.collect({"doejo_1001_1_a.ipynb": A, "doejo_1001_2_a.pdf": b"first"})
    week.collect({"a.ipynb": A, "b.pdf": b"second"}, student="1001")
    week.collect({"a.ipynb": B, "b.pdf": b"second", "c.png": b"third"}, student="1001")
    kept = sorted(week.folder.root.glob("submitted/1001/*/other-files/*"))
    assert [path.read_bytes() for path in kept] == [b"first", b"second", b"third"]


def test_a_remark_after_a_name_makes_no_new_student(week):
    files = {
        "Jo Doe.ipynb": A,
        "Jo Doe final.ipynb": B,
        "s4.ipynb": A,
        "s4_written answer.pdf": b"!",
    }
    collected = week.collect(files | {"Jo Doe Q.ipynb": C})
    assert collected == {"jo-doe": None, "s4": A, "jo-doe-q": C}
    assert list(week.folder.root.glob("submitted/s4/*/other-files/*.pdf"))


def test_a_resubmission_replaces_the_earlier_one_which_is_kept(week):
    week.collect({"doejo_1001_1_work.ipynb": A, "roeal_1002_2_work.ipynb": C})
    assert week.collect({"doejo_1001_3_work-1.ipynb": B}) == {"1001": B, "1002": C}
    [kept] = week.folder.root.glob("collected/*/earlier/1001/1/*.ipynb")
    assert kept.read_bytes() == A


def test_an_older_canvas_download_does_not_undo_a_resubmission(week):
    week.collect({"doejo_1001_3_work-1.ipynb": B})
    assert week.collect({"doejo_1001_1_work.ipynb": A}) == {"1001": B}
    assert "older" in week.said


def test_going_back_to_an_earlier_version_is_pointed_out(week):
    for version in (A, B):
        week.collect({"Jo Doe.ipynb": version})
        assert "older download" not in week.said
    assert week.collect({"Jo Doe.ipynb": A}) == {"jo-doe": A}
    assert "older download" in week.said


def _link():
    info = zipfile.ZipInfo("jo.ipynb")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("../jo.ipynb", "leaves its folder"),
        ("a\\..\\..\\jo.ipynb", "leaves its folder"),
        ("/jo.ipynb", "leaves its folder"),
        ("C:/jo.ipynb", "leaves its folder"),
        (_link(), "link"),
    ],
)
def test_an_unsafe_zip_is_refused_and_a_students_own_is_held(week, entry, message):
    unsafe = week.zip({"al.ipynb": A})
    with zipfile.ZipFile(unsafe, "a") as packed:
        packed.writestr(entry, B)
    before = week.snapshot()
    with pytest.raises(CourseError, match=message):
        week.collect(unsafe)
    assert week.snapshot() == before
    assert week.collect({"jo.zip": unsafe.read_bytes(), "al.ipynb": A}) == {"jo": None, "al": A}
    assert message in week.said


@pytest.mark.posix
def test_the_links_of_a_students_venv_are_passed_over(week):
    (programs := week.scratch / "in" / "jo" / ".venv" / "bin").mkdir(parents=True)
    (programs / "python").symlink_to(week.folder.source(UNIT))
    (week.scratch / "in" / "jo" / "hw.ipynb").write_bytes(A)
    assert week.collect(week.scratch / "in") == {"jo": A}


@pytest.mark.posix
def test_a_link_in_a_folder_is_refused(week):
    (week.scratch / "in").mkdir()
    (week.scratch / "in" / "jo.ipynb").symlink_to(week.folder.source(UNIT))
    with pytest.raises(CourseError, match="link"):
        week.collect(week.scratch / "in")


def test_limits_on_size(week, monkeypatch):
    monkeypatch.setattr(archive, "MAX_STUDENT_ZIP_BYTES", archive.MB)
    monkeypatch.setattr(sorting, "MAX_NOTEBOOK_BYTES", archive.MB)
    large = bytes(archive.MB + 1)
    files = {"al.ipynb": A, "jo.zip": zip_bytes({"x.ipynb": A, "data": large}), "bo.ipynb": large}
    assert week.collect(files) == {"al": A, "jo": None, "bo": None}
    assert week.said.count("limit of 1 MB") == 2
    monkeypatch.setattr(archive, "MAX_DOWNLOAD_BYTES", archive.MB)
    with pytest.raises(CourseError, match="unpacked, than the limit"):
        week.collect(files)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "Nothing was collected"),
        ({"notes.txt": b"", "jo.pdf": b""}, "Nothing was collected"),
        ({f"{UNIT}.ipynb": A}, "Nothing was collected"),
        ({f"s{n}.ipynb": notebook("a", OTHER_UNIT) for n in range(3)}, f"are of {OTHER_UNIT}"),
    ],
)
def test_collecting_nothing_is_an_error(week, files, message):
    before = week.snapshot()
    with pytest.raises(CourseError, match=message):
        week.collect(files)
    assert week.snapshot() == before


def test_the_course_is_not_taken_for_a_download(week):
    with pytest.raises(CourseError, match="the course itself"):
        week.collect(week.folder.root)


def test_a_download_that_was_cut_short(week):
    download = week.zip({"al.ipynb": A})
    download.write_bytes(download.read_bytes()[:100])
    with pytest.raises(CourseError, match="cut short"):
        week.collect(download)


def test_a_name_stays_text(week):
    week.collect({moodle("=cmd|\x1b[2J<b>", 1): A, moodle("Jo Doe", 2, "\x1b[31m.txt"): b""})
    assert "\x1b" not in week.said
    assert "'=cmd|\\x1b[2J<b>_1_assignsubmission_file/work.ipynb" in week.fates()
    assert set(week.submitted()) == {"cmd-2j-b", "jo-doe"}
