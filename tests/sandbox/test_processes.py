"""Starting and ending: dead servers, killed graders, installed layouts, and no fork."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from filelock import FileLock

from autograder.grade import Grader
from autograder.notebook.limits import Limits
from autograder.sandbox import scratch
from autograder.sandbox.janitor import has_ended
from course.errors import CourseError
from tests.sandbox.notebooks import (
    DOUBLE,
    LIMITS,
    REFUSALS,
    bare_unit,
    graded,
    question,
    scores,
    text,
)

CHECKOUT = Path(__file__).parents[2]
GRADER = """
import json, os, pathlib, sys
from autograder.grade import Grader, Limits
from tests.sandbox.notebooks import bare_unit, graded
root, fork, cells = json.loads(sys.argv[1])
if not fork:
    del os.fork
with Grader(bare_unit(pathlib.Path(root), Limits()), confined=fork) as grader:
    print(json.dumps([cell["outputs"] for cell in graded(grader, *cells).notebook["cells"]]))
"""
# It leaves its process id in a file's name, and waits through any interrupt until told to go on.
LINGER = """
import os, signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
open(f"pid-{os.getpid()}", "w").close()
while not os.path.exists("go-on"):
    time.sleep(0.02)
"""


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def lingering(work):
    """Take the marker away: left there, it would pass for the next process's until that starts."""
    marker = eventually(lambda: next(work.glob("pid-*"), None))
    marker.unlink()
    return psutil.Process(int(marker.name.removeprefix("pid-")))


def start_grader(root, fork, cells, **environment):
    command = [sys.executable, "-P", "-c", GRADER, json.dumps([str(root), fork, cells])]
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)} | environment
    return psutil.Popen(command, env=environment, stdout=subprocess.PIPE)


@pytest.mark.parametrize("fork", [pytest.param(True, marks=pytest.mark.confinement), False])
def test_nothing_outlives_a_killed_grader(course_root, tmp_path, fork):
    with start_grader(course_root, fork, [LINGER], TMPDIR=str(tmp_path)) as grader:
        student = lingering(eventually(lambda: next(tmp_path.glob("*/work"), None)))
        started = grader.children(recursive=True)
        grader.kill()
    assert student in started
    eventually(lambda: all(map(has_ended, started)))
    assert list(tmp_path.glob(scratch.PREFIX + "*")) == []


@pytest.mark.confinement
def test_deaths_from_outside_and_closing(course_root, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    patient = Limits()
    with ThreadPoolExecutor() as pool, Grader(bare_unit(course_root, patient)) as grader:
        (work,) = tmp_path.glob("*/work")

        # A student's process that is killed once, as by the kernel when memory is short.
        running = pool.submit(graded, grader, *question(source=LINGER + DOUBLE))
        killed = lingering(work)
        killed.kill()
        assert lingering(work) != killed
        (work / "go-on").touch()
        assert (scores(running.result()), running.result().repairs) == ([2], ())

        running = pool.submit(graded, grader, LINGER, *question())
        student = lingering(work)
        student.parent().send_signal(signal.SIGKILL)
        assert running.result().results["double"].our_fault
        assert scores(running.result()) == [None] and has_ended(student)
        assert scores(graded(grader, *question())) == [2]

        running = pool.submit(graded, grader, LINGER, *question())
        student = lingering(work)
        grader.close()
        assert scores(running.result()) == [None] and has_ended(student)
    assert list(tmp_path.iterdir()) == []


def test_only_abandoned_scratch_folders_are_swept(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    abandoned, in_use, new = (scratch.Scratch.make() for _ in range(3))
    (abandoned.root / "closed").mkdir(mode=0)
    with FileLock(in_use.lock):
        for folder in (abandoned, in_use):
            os.utime(folder.root, (0, 0))
        scratch.sweep()
    assert set(tmp_path.iterdir()) == {in_use.root, new.root}


def test_without_fork_a_grader_must_be_unconfined_and_still_has_limits(course_root, monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    with pytest.raises(CourseError, match="confinement needs Linux"):
        Grader(bare_unit(course_root), confined=True)
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "not for students")
    cells = [
        "import os, sys; 'INSTRUCTOR_TOKEN' in os.environ, 'autograder.questions' in sys.modules",
        "os._exit(0)",
        "import matplotlib.pyplot as plt; plt.figure(figsize=(1, 1)).add_axes([0, 0, 1, 1]);",
        *question("six", "six = 6\n__import__('time').sleep(999)"),
        *question(),
    ]
    with Grader(bare_unit(course_root, replace(LIMITS, seconds=4)), confined=False) as grader:
        report = graded(grader, *cells)
    assert scores(report) == [2, 2]
    assert text(report) == "(False, False)"
    assert "image/png" in report.notebook["cells"][2]["outputs"][0]["data"]
    assert [action.split(", so ")[1] for action in report.repairs] == [
        "the notebook was run again without it.",
        "it was interrupted.",
    ]


@pytest.mark.confinement
@pytest.mark.parametrize(
    ("course", "packages"),
    [("c", "c/.venv/lib/site-packages"), ("site-packages/c", "site-packages")],
)
def test_an_installed_copy_keeps_its_solutions_and_its_course(tmp_path, course, packages):
    course, packages = tmp_path / course, tmp_path / packages
    for package in ("course", "autograder"):
        shutil.copytree(CHECKOUT / package, packages / package)
    shutil.copytree(CHECKOUT / "data", packages / "course/shipped")
    secrets = [packages / "autograder/shipped/solutions/a.ipynb", course / "source/a.ipynb"]
    for secret in secrets:
        secret.parent.mkdir(parents=True)
        secret.write_text("secret")
    (packages / "shortcut").symlink_to(course / "source")
    (packages / "library.py").write_text("works = 'yes'")
    cells = [
        "import course, library; course.__file__, library.works",
        f"import os; os.listdir({str(course)!r})",
        *(f"open({str(path)!r}).read()" for path in (*secrets, packages / "shortcut/a.ipynb")),
    ]
    with start_grader(
        course, True, cells, PYTHONPATH=f"{packages}{os.pathsep}{CHECKOUT}"
    ) as grader:
        (imported,), *attempts = json.loads(grader.communicate()[0])
    assert str(packages) in str(imported) and "yes" in str(imported)
    assert len(attempts) == 4
    assert {outputs[0].get("ename") for outputs in attempts} <= set(REFUSALS)
