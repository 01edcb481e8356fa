"""`init`, `demo` and the command line as a whole, run from a wheel outside the checkout."""

import csv
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from autograder.authoring.new_course import make_course
from autograder.notebook.outline import hidden_part, outline
from autograder.store.folder import SHIPPED, CourseFolder
from autograder.store.gradebook import State, standings
from course import __version__, data_files
from course.errors import CourseError
from tests.support import PROJECT, UNITS, command, new_course, source

ONE = UNITS[0]


def test_help_names_every_command_and_version_is_the_packages(tmp_path):
    shown = command("regcourse", "--help", cwd=tmp_path).stdout
    for name in ("init", "demo", "kit", "collect", "grade", "review", "report", "export"):
        assert name in shown
    assert command("regcourse", "--version", cwd=tmp_path).stdout == f"regcourse {__version__}\n"


def test_a_wrong_place_or_unit_gets_one_line_and_a_failure(tmp_path):
    outside = command("regcourse", "grade", ONE, cwd=tmp_path, check=False)
    mistyped = command("regcourse", "grade", "01", cwd=new_course(tmp_path, ONE).root, check=False)
    for done, words in ((outside, "not a course folder"), (mistyped, f"The units are: {ONE}.")):
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert words in done.stderr


def test_init_again_adds_what_is_missing_and_changes_nothing_else(tmp_path):
    folder = new_course(tmp_path, ONE)
    for path in (folder.source(ONE), folder.lecture(ONE), folder.root / "nbgrader_config.py"):
        path.write_bytes(path.read_bytes() + b"\n\n")
    files = [p for p in tmp_path.rglob("*") if p.is_file() and p != folder.gradebook_file]
    before = [path.read_bytes() for path in files]
    make_course(tmp_path, units=UNITS[:2])
    assert [path.read_bytes() for path in files] == before
    assert folder.release(UNITS[1]).is_file()


@pytest.mark.parametrize("room", [100_000, 700_000])
def test_init_without_room_says_so_and_leaves_no_half_file(tmp_path, room):
    resource = pytest.importorskip("resource")
    done = command(
        *("regcourse", "init", tmp_path, "--stand-in"),
        cwd=tmp_path,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "could not be saved" in done.stderr and "Traceback" not in done.stderr
    assert not [path for path in tmp_path.rglob("*") if path.stat().st_size == room]


def test_init_refuses_the_stand_in_unless_asked(tmp_path, monkeypatch):
    monkeypatch.setenv("REGCOURSE_DATA", str(data_files.STAND_IN))
    with pytest.raises(CourseError, match="--stand-in"):
        make_course(tmp_path / "course")
    assert not (tmp_path / "course").exists()
    assert data_files.holds_stand_in(make_course(tmp_path, stand_in=True, units=[ONE]).data)


@pytest.mark.real_data
def test_a_course_on_the_real_data_never_turns_to_the_stand_in(tmp_path):
    with pytest.raises(CourseError, match="never changes its data"):
        make_course(new_course(tmp_path, ONE).root, stand_in=True)


def test_init_leaves_another_nbgrader_course_alone(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("c = get_config()\n")
    with pytest.raises(CourseError, match="configuration of its own"):
        make_course(tmp_path, stand_in=True)
    assert [path.name for path in tmp_path.iterdir()] == ["nbgrader_config.py"]


def test_demo_refuses_a_folder_with_work_in_it(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    done = command("regcourse", "demo", ".", cwd=tmp_path, check=False)
    assert (done.returncode, "not empty" in done.stderr) == (1, True)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo, run from a wheel that is unpacked into a new environment's site-packages."""
    top = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", top, SHIPPED]
    subprocess.run(build, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", top / "env"], check=True)
    places = sysconfig.get_paths("venv", {"base": top / "env", "platbase": top / "env"})
    packages = Path(places["purelib"])
    zipfile.ZipFile(next(top.glob("*.whl"))).extractall(packages)
    # A path in a .pth file brings in the libraries, but not the checkout's own .pth file.
    (packages / "libraries.pth").write_text(str(Path(pytest.__file__).parents[1]), "utf-8")
    program = "import autograder.program as it; assert 'env' in it.__file__; it.main()"
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
    done = subprocess.run(
        [Path(places["scripts"], "python"), "-c", program, "demo"],
        cwd=top,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return CourseFolder(top / "demo-course"), done.stdout


def test_the_demo_plays_the_whole_week(demo):
    folder, printed = demo
    everyone = standings(folder, ONE)
    scores = [each.score for each in everyone if each.state is State.GRADED]
    assert (max(scores), min(scores)) == (everyone[0].max_score, 0)
    assert len(set(scores)) >= 6
    assert {each.state for each in everyone} == set(State)
    with (folder.root / "upload.csv").open(encoding="utf-8-sig") as upload:
        assert len([row for row in csv.DictReader(upload) if row["ID"]]) == len(scores)
    assert folder.units() == [*UNITS, PROJECT]
    assert "invented" in printed
    assert ("SIMULATED" in printed) == data_files.holds_stand_in(folder.data)


def test_no_feedback_page_holds_a_hidden_test_a_rubric_or_an_unearned_solution(demo):
    folder, _ = demo
    pages = {p.parts[-3]: p.read_text("utf-8") for p in folder.root.glob("feedback/*/*/*.html")}
    secrets = [line for entry in outline(source(ONE)) for line in entry.rubric.splitlines()]
    secrets += [line for cell in source(ONE).cells for line in hidden_part(cell.source).split("\n")]
    secrets = [line for line in secrets if len(line) > 20] + ["autograder", "HIDDEN", "SOLUTION"]
    assert len(pages) >= 12
    assert [line for line in secrets for page in pages.values() if line in page] == []
    untouched = next(each.student for each in standings(folder, ONE) if each.score == 0)
    for key in ("16.49", "2917", "2855", "smf.ols(", "anywhere near zero"):
        assert key not in pages[untouched]
