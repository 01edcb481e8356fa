"""Due dates, extensions and penalties are nbgrader's, and are applied at export."""

import json
from datetime import datetime

import pytest
from nbgrader.api import Gradebook

from autograder.invented.downloads import DUE, Invented, write_canvas, write_moodle
from autograder.store.gradebook import standing
from autograder.store.settings import load_config
from course.errors import CourseError
from tests import support
from tests.lms.week import OTHER_UNIT, UNIT, paper

CLASS = [Invented("Jo Doe", paper("a")), Invented("Al Roe", paper("b"), late=True)]
ZONE = "America/Chicago"
ZERO = 'c.LateSubmissionPlugin.penalty_method = "zero"'
BY_THE_HOUR = """
from nbgrader.plugins import BasePlugin

class TenthAnHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score * 0.1 * (total_seconds_late // 3600)
"""


def set_in_nbgrader(week, due):
    with Gradebook(week.folder.gradebook_url) as gradebook:
        gradebook.update_or_create_assignment(UNIT, duedate=due)


def hand_in(week, write, *, with_roster=True):
    """Collect CLASS and give everyone full marks."""
    download, roster = week.scratch / "in.zip", week.scratch / "in.csv"
    write(CLASS, UNIT, download, roster)
    week.score(dict.fromkeys(week.collect(download, roster=roster if with_roster else None), 1))
    return download, roster


def shares(week):
    """Each student's (late, share of the maximum), in the order of their ids."""
    return [
        (
            row["late"],
            round(float(row["score"]) / float(row["max_score"]), 3) if row["score"] else None,
        )
        for row in week.export().values()
    ]


def test_canvas_late_is_held_only_under_a_penalty_and_until_it_has_a_time(week):
    download, _ = hand_in(week, write_canvas)
    assert shares(week) == [("false", 1), ("true", 1)]
    week.configure(ZERO)
    assert shares(week) == [("false", 1), ("true", None)]
    assert "no due date" in week.said
    week.due(str(DUE), ZONE)
    assert shares(week) == [("false", 1), ("true", None)]
    assert "--time" in week.said
    week.collect(student="Al Roe", time="2026-01-14 09:00")
    week.collect(download)
    assert shares(week) == [("false", 1), ("true", 0)]
    week.collect(student="1002", extension=1.5)
    assert shares(week) == [("false", 1), ("false", 1)]

    week.collect({"roeal_LATE_1002_80000_hw.ipynb": paper("c")})
    week.score({"1002": 1})
    assert shares(week) == [("false", 1), ("true", None)]


def test_a_penalty_follows_a_later_review(week):
    hand_in(week, write_canvas)
    week.due(str(DUE), ZONE)
    (week.folder.root / "tenth_an_hour.py").write_text(BY_THE_HOUR)
    week.configure('c.AssignLatePenalties.plugin_class = "tenth_an_hour.TenthAnHour"')
    timestamp = week.folder.submitted("1002", UNIT).with_name("timestamp.txt")
    timestamp.write_text("2026-01-13 08:30:00 UTC")
    assert shares(week)[1] == ("true", 0.8)
    week.score({"1002": 0.5})
    assert shares(week)[1] == ("true", 0.4)


def test_moodles_times_come_from_its_worksheet_and_never_from_the_download(week):
    week.due(str(DUE), ZONE)
    week.configure(ZERO)
    _, worksheet = hand_in(week, write_moodle, with_roster=False)
    assert not list(week.folder.root.glob("submitted/*/*/timestamp.txt"))
    assert shares(week) == [("false", 1), ("false", 1)]
    assert "No submission time is known for 2" in week.said
    assert week.export("all") and "No submission time is known for 2" in week.said
    assert [row["Grade"] for row in week.export(into=worksheet).values()] == ["10.00", "0.00"]


@pytest.mark.parametrize(
    ("due", "share"), [("11:59 PM", ("false", 1)), ("11:59:00 PM", ("true", 0))]
)
def test_a_due_time_of_59_minutes_covers_that_whole_minute(week, due, share):
    hand_in(week, write_moodle)
    week.configure(ZERO)
    week.due(f"2026-01-12 {due}", ZONE)
    week.collect(student="student1@example.edu", time="2026-01-12 23:59:30")
    assert shares(week)[0] == share


def test_a_due_date_on_another_clock_than_moodles_costs_nobody_points(week):
    hand_in(week, write_moodle)
    week.configure(ZERO)
    week.due(str(DUE), ZONE)
    assert shares(week) == [("false", 1), ("true", 0)]
    week.due("2026-01-12 23:59:00 Asia/Tokyo")
    assert shares(week) == [("true", None), ("true", 0)]
    assert "disagree" in week.said
    week.collect(student="student1@example.edu", time="2026-01-12 20:59 Asia/Tokyo")
    assert shares(week)[0] == ("false", 1)


def test_work_that_changed_in_moodle_after_the_download_is_held(week):
    _, worksheet = hand_in(week, write_moodle)
    worksheet.write_text(worksheet.read_text("utf-8").replace("8:59 PM", "10:15 PM"), "utf-8")
    assert list(week.export(into=worksheet)) == ["Participant 2002"]
    assert "Download it again" in week.said


def test_new_work_beside_an_old_worksheet_is_held_until_its_time_is_known(week):
    download, worksheet = hand_in(week, write_moodle)
    week.due(str(DUE), ZONE)
    week.configure(ZERO)
    write_moodle([Invented("Jo Doe", paper("again")), CLASS[1]], UNIT, download, worksheet)
    week.score(dict.fromkeys(week.collect(download, roster=worksheet), 1))
    assert shares(week)[0][1] is None
    assert "fresh worksheet" in week.said
    worksheet.write_text(worksheet.read_text("utf-8").replace("8:59 PM", "10:15 PM"), "utf-8")
    week.collect(download, roster=worksheet)
    assert shares(week)[0] == ("false", 1)


def test_times_and_extensions_that_are_refused(week):
    week.collect({"jo.ipynb": paper("a")})
    with pytest.raises(CourseError, match="no due date"):
        week.collect(student="jo", extension=1)
    with pytest.raises(CourseError, match="no student"):
        week.collect(student="../jo2", time="2026-01-13 08:30")
    with pytest.raises(CourseError, match="Spell out the month"):
        week.collect(student="jo", time="01/02/2026 08:30")


def through_the_exchange(week, **times):
    for student, time in times.items():
        path = support.submit(week.folder, student, UNIT, paper(student))
        path.with_name("timestamp.txt").write_text(time)
        path.with_name("submission_secret.txt").write_text("secret")
    week.score(dict.fromkeys(times, 1))


@pytest.mark.parametrize(
    "written", ["23:59:00 CST", "23:59:00 -06:00", "23:59:00 -0600", "11:59:00 PM"]
)
def test_a_due_date_from_nbgrader_holds_those_it_would_penalize(week, written):
    through_the_exchange(
        week,
        a="2026-01-10 12:00:00.000000 UTC",
        b="2026-01-13 04:30:00.000000 UTC",  # 22:30 in Chicago
        c="2026-01-13 06:30:00.000000 UTC",
    )
    week.configure(ZERO)
    set_in_nbgrader(week, f"2026-01-12 {written}")
    assert shares(week) == [("false", 1), ("", None), ("", None)]
    assert f"regcourse due {UNIT}" in week.said
    assert b"handed in late" not in week.folder.feedback("b", UNIT).read_bytes()

    assert "Monday 12 January 2026, 11:59 PM CST" in week.due(f"2026-01-12 {written}", ZONE)
    assert shares(week) == [("false", 1), ("false", 1), ("true", 0)]
    assert "is due on Monday 12 January 2026, 11:59 PM CST in America/Chicago" in week.said
    assert "  c: Tuesday 13 January 2026, 12:30 AM CST; " in week.said
    assert b"handed in late" in week.folder.feedback("c", UNIT).read_bytes()
    with Gradebook(week.folder.gradebook_url) as gradebook:
        assert gradebook.find_submission(UNIT, "c").total_seconds_late == 31 * 60

    set_in_nbgrader(week, "2026-01-13T05:59:00 +0000")  # formgrader saves it unchanged
    assert shares(week)[2] == ("true", 0)
    set_in_nbgrader(week, "2026-01-12 12:00")
    assert [share for _, share in shares(week)] == [1, None, None]


def test_an_exchange_on_another_clock_is_read_or_held(week):
    times = ("2026-01-12 23:30:00.000000 CST", "2026-01-13 04:30:00", "2026-01-12 23:30:00 PST")
    through_the_exchange(week, **dict(zip("abc", times, strict=True)))
    week.due(str(DUE), ZONE)
    assert [share for _, share in shares(week)] == [1, 1, 1]
    week.configure(ZERO)
    assert [share for _, share in shares(week)] == [1, 1, None]
    assert standing(week.folder, UNIT, "a").timestamp == datetime(2026, 1, 13, 5, 30)
    assert standing(week.folder, UNIT, "b").timestamp == datetime(2026, 1, 13, 4, 30)


def as_the_first_release_stored_them(week):
    for path in week.folder.root.glob("submitted/*/*/timestamp.txt"):
        path.write_text(f"{path.read_text('utf-8')[:19]} UTC\n")
    path = week.folder.root / "collected" / UNIT / "receipts.json"
    stored = json.loads(path.read_text("utf-8"))
    for receipt in stored["receipts"].values():
        del receipt["typed_time"], receipt["stale_digest"], receipt["last_upload"]
    path.write_text(json.dumps(stored))


def test_times_that_were_stored_before_the_zone_was_known_are_in_it(week):
    hand_in(week, write_moodle)
    as_the_first_release_stored_them(week)
    week.configure(ZERO)
    for zone, utc in (
        (ZONE, datetime(2026, 1, 13, 2, 59)),
        ("Berlin", datetime(2026, 1, 12, 19, 59)),
    ):
        week.due(str(DUE), zone)
        assert standing(week.folder, UNIT, "student1@example.edu").timestamp == utc
        assert shares(week) == [("false", 1), ("true", 0)]


def test_a_time_typed_into_the_first_release_is_asked_for_again_if_its_zone_matters(week):
    hand_in(week, write_canvas)
    week.collect(student="1002", time="2026-01-13 02:00")
    as_the_first_release_stored_them(week)
    week.configure(ZERO)
    week.due(str(DUE), ZONE)
    assert shares(week)[1][1] is None
    week.collect(student="1002", time="2026-01-13 02:00")
    assert "2:00 AM CST" in week.said
    assert shares(week)[1] == ("true", 0)


def test_the_zone_is_remembered_and_a_new_one_unconfirms_other_units(week):
    assert "no due date" in week.due()
    week.due("Jan 12, 2026 at 11:59pm", "chicago")
    assert "2026-07-02 04:59 UTC" in week.due("July 1 2026 11:59 PM", unit=OTHER_UNIT)
    assert f"again for: {OTHER_UNIT}." in week.due("12.01.2026 23:59", "Europe/Berlin")
    assert "not confirmed" in week.due(unit=OTHER_UNIT)
    assert "not confirmed" not in week.due()


@pytest.mark.parametrize(
    ("time", "zone", "message"),
    [
        ("2026-01-12 23:59", None, "--zone"),
        ("2026-01-12 23:59 CST", None, "several zones"),
        ("2026-01-12 23:59", "CST", "America/Chicago"),
        ("2026-01-12 11:59", ZONE, "AM or PM"),
        ("2026-03-08 02:30", ZONE, "twice or not at all"),
        ("2026-11-01 01:30", ZONE, "twice or not at all"),
    ],
)
def test_a_due_date_that_could_be_another_changes_nothing(week, time, zone, message):
    before = week.snapshot()
    with pytest.raises(CourseError, match=message):
        week.due(time, zone)
    assert week.snapshot() == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("nbgrader_config.py", ZERO),
        ("jupyter_config.py", ZERO),
        ("nbgrader_config.json", '{"LateSubmissionPlugin": {"penalty_method": "zero"}}'),
    ],
)
def test_settings_are_read_where_nbgrader_reads_them(week, monkeypatch, name, text):
    from nbgrader.apps import ExportApp

    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(week.scratch))
    (week.scratch / name).write_text(text, "utf-8")
    for expected in ("zero", "none"):
        app = ExportApp()
        app.initialize([])
        configs = (app.config, load_config(week.folder))
        assert [each.LateSubmissionPlugin.penalty_method for each in configs] == [expected] * 2
        assert ("no late penalty" in week.due()) == (expected == "none")
        week.configure(ZERO.replace("zero", "none"))


@pytest.mark.parametrize("time", ["Jan 12 at 11:59", "12 April 2026 11:59", "2026-01-12 5:00"])
def test_a_time_that_may_lack_its_pm_is_asked_about(week, time):
    with pytest.raises(CourseError, match="AM or PM"):
        week.due(time, ZONE)
    assert " AM C" in week.due(f"{time} a.m.", ZONE)


def test_a_time_of_handing_in_is_near_the_due_date_and_never_in_the_future(week):
    week.collect({"jo.ipynb": paper("a")})
    week.due("March 8, 2021 11:59 PM", ZONE)
    week.collect(student="jo", time="Mar 9 at 08:30")
    assert "Tuesday 9 March 2021, 8:30 AM" in week.said
    before = week.snapshot()
    with pytest.raises(CourseError, match="still to come"):
        week.collect(student="jo", time="March 9, 2091 08:30")
    assert week.snapshot() == before


@pytest.mark.parametrize(
    ("due", "until"),
    [
        ("2026-10-31", "2 November 2026, 11:59 PM CST"),
        ("2026-03-07", "9 March 2026, 11:59 PM CDT"),
    ],
)
def test_an_extension_keeps_the_time_of_day_when_the_clocks_change(week, due, until):
    week.collect({"jo.ipynb": paper("a")})
    week.due(f"{due} 23:59:00", ZONE)
    week.collect(student="jo", extension=2)
    assert until in week.said
    assert f"jo has until Monday {until}" in week.due()
    week.collect(student="jo", extension=0)
    assert "extension" not in week.due()
