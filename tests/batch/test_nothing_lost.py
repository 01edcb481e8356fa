"""Kills, a full disk and a second run at once leave every student whole or not begun."""

import errno
import itertools
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from autograder.batch import commit
from autograder.batch import grade_unit as run
from autograder.batch.commit import has_graded_notebook
from autograder.batch.grade_unit import grade_unit
from autograder.store.files import WORK_FOLDER, course_lock
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import standings
from course.errors import CourseError
from tests import support
from tests.batch import small
from tests.batch.small import FULL, UNIT, WRONG_SLOPE, hand_in

OUTPUT = ("autograded", "feedback")


def saved(folder):
    return small.auto_scores(folder), small.files(folder, *OUTPUT)


def of_student(student, state):
    scores, files = state
    return (
        {key: score for key, score in scores.items() if key[0] == student},
        {name: content for name, content in files.items() if f"/{student}/" in name},
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def processes_with(scratch):
    """The grader's processes are in sessions of their own, but all are told of this folder."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if str(scratch) in " ".join(process.cmdline()):
                found.append(process)
    return found


@pytest.mark.posix
def test_twenty_kills_lose_nothing(course, tmp_path):
    students = [f"s{number:02}" for number in range(48)]
    for number, student in enumerate(students):
        answers = {"slope": WRONG_SLOPE} if number % 3 else {}
        hand_in(course, student, student_id=f"student_id = '{student}'", **answers)
    killed = CourseFolder(shutil.copytree(course.root, tmp_path / "killed"))
    grade_unit(course, UNIT, jobs=1)
    expected = saved(course)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    luck, cut_short = random.Random(4), 0

    def pages():
        return len(list(killed.root.glob("feedback/*/*/*.html")))

    for number in range(20):
        before = pages()
        grader = subprocess.Popen(
            [Path(sys.executable).with_name("regcourse"), "grade", UNIT, "--jobs", "1"],
            cwd=killed.root,
            env=os.environ | {"TMPDIR": str(scratch)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        if number % 4 < 2:  # while it starts
            time.sleep(luck.uniform(0.1, 2))
        else:  # while it runs and commits submissions
            wait_until(lambda: pages() > before + 1 or grader.poll() is not None)  # noqa: B023
            time.sleep(luck.uniform(0, 0.12))
        grader.send_signal(signal.SIGINT if number % 2 else signal.SIGKILL)
        cut_short += grader.wait(120) != 0
        wait_until(lambda: not processes_with(scratch))
        commit.finish_interrupted(killed)  # as each command that reads the files does first
        now = saved(killed)
        for student in students:
            assert of_student(student, now) in (({}, {}), of_student(student, expected))
    assert cut_short >= 15
    support.command("regcourse", "grade", UNIT, "--jobs", 2, cwd=killed.root)
    assert saved(killed) == expected


class Killed(BaseException):
    pass


@pytest.mark.parametrize("failure", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_failure_at_each_step_of_a_regrade_leaves_the_old_or_the_new(course, failure):
    def state_after(**answers):
        hand_in(course, "ann", **answers)
        grade_unit(course, UNIT, jobs=1)
        return saved(course)

    new, outcomes = state_after(), []
    for step in itertools.count():
        old, calls = state_after(slope=WRONG_SLOPE), itertools.count()

        def failing(real, step=step, calls=calls):
            def call(*arguments):
                if next(calls) == step:
                    raise failure
                return real(*arguments)

            return call

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, "fsync", failing(os.fsync))
            patch.setattr(Path, "replace", failing(Path.replace))
            patch.setattr(run, "finish_interrupted", lambda _: None)  # a kill runs no clean-up
            try:
                state_after()
                break
            except (Killed, CourseError) as error:
                assert isinstance(error, Killed) or "No space left" in str(error)
        commit.finish_interrupted(course)
        outcomes.append([old, new].index(saved(course)))
        assert state_after() == new
        assert not list((course.root / WORK_FOLDER).glob("staged/*"))
    assert set(outcomes) == {0, 1}


def test_a_gradebook_that_cannot_grow_stops_the_run_and_keeps_what_it_has(course, monkeypatch):
    for number in range(6):
        hand_in(course, f"s{number}")
    connect = sqlite3.connect
    with monkeypatch.context() as patch, pytest.raises(CourseError, match="disk is full"):
        pages = course.gradebook_file.stat().st_size // 4096 + 2

        def cramped(*arguments, **options):
            db = connect(*arguments, **options)
            db.execute(f"PRAGMA max_page_count = {pages}")
            return db

        patch.setattr(sqlite3, "connect", cramped)
        grade_unit(course, UNIT, jobs=1)
    for each in standings(course, UNIT):
        assert course.feedback(each.student, UNIT).exists() == bool(each.marks)
        assert not each.marks or has_graded_notebook(course, UNIT, each.student, each.token)
    assert [each.score for each in grade_unit(course, UNIT, jobs=1).standings] == [FULL] * 6


def test_a_second_run_at_once_is_refused(fresh):
    hand_in(fresh, "ann")
    with course_lock(fresh):
        second = support.command("regcourse", "grade", UNIT, cwd=fresh.root, check=False)
    assert second.returncode == 1
    assert "Another command is working" in second.stderr
    assert saved(fresh) == ({}, {})
