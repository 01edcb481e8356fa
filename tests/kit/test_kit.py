"""The kit: what it holds, and that it works where regression-course has never been."""

import ast
import io
import json
import re
import shutil
import sys
import tomllib
import zipfile
from datetime import datetime
from importlib import metadata

import nbformat
import pytest

from autograder.authoring.new_course import make_course
from autograder.commands.kit import kit
from autograder.kit.contents import kit_files
from autograder.kit.wheel import NEEDS, SETTINGS
from autograder.kit.wheel import wheel as make_wheel
from autograder.notebook.outline import hidden_part, outline
from autograder.store.folder import SHIPPED
from course import data_files
from course.errors import CourseError
from tests import support
from tests.kit.student import Student
from tests.lms.week import OTHER_UNIT, UNIT

MONDAY, FRIDAY = datetime(2026, 1, 5), datetime(2026, 1, 9)
# Runs notebooks in IPython with the network cut off, and prints what the self-checks show.
RUN = """
import importlib.util, json, sys
from IPython.core.interactiveshell import InteractiveShell

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("the network was used")

sys.addaudithook(refuse)
assert not importlib.util.find_spec("autograder")
shell = InteractiveShell.instance()
for path in sys.argv[1:]:
    for cell in json.load(open(path, encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            shell.run_cell("".join(cell["source"])).raise_error()
"""


def contents(folder, units, now=MONDAY):
    files = kit_files(folder, units, stand_in=True, now=now)
    return {name.partition("/")[2]: content for name, content in files.items()}


def edit_source(folder, old, new):
    text = folder.source(UNIT).read_text(encoding="utf-8")
    assert old in text
    folder.source(UNIT).write_text(text.replace(old, new), encoding="utf-8")


def test_a_kit_holds_what_students_need_and_no_key(week):
    (week.folder.root / "vocabulary.toml").write_text("# ours\n")
    (week.folder.root / "decisions.toml").write_text("# private\n")
    for name in ("our own.csv", "final_exam.csv", "exam.csv", "key.csv"):
        (week.folder.data / name).write_text("x,y\n")
    edit_source(week.folder, "Taught in", "See `our own.csv`, and not my_exam.csv. Taught in")
    edit_source(week.folder, "### END HIDDEN", "hidden.table('key.csv')\\n### END HIDDEN")
    edit_source(week.folder, "### END SOLUTION", "# as in exam.csv\\n### END SOLUTION")
    files = contents(week.folder, [UNIT])
    [wheel] = [name for name in files if name.endswith(".whl")]
    used = [data_files.checked_path(week.folder.data, "elephants").name, "README.md", "our own.csv"]
    data = {f"course-data/{name}": (week.folder.data / name).read_bytes() for name in used}
    notebooks = {f"lectures/lecture-{UNIT}.ipynb", f"assignments/{UNIT}.ipynb"}
    notebooks.add(f"practice/practice-{UNIT}.ipynb")
    assert files.keys() == {
        "README.txt",
        "START.md",
        "kit.json",
        "start.py",
        f"slides/{UNIT}.html",
        f"practice/pools/{UNIT}.json.gz",
        "r-to-python.md",
        "vocabulary.toml",
        wheel,
        *notebooks,
        *(f"colab/{name}" for name in notebooks),  # tests/colab/ looks inside these
        *data,
    }
    assert data.items() <= files.items()
    assert all(b"python3 start.py" in files[name] for name in ("START.md", "README.txt"))
    assert set(re.findall(r"\]\(<?(.*?\.ipynb)>?\)", files["START.md"].decode())) == notebooks

    with zipfile.ZipFile(io.BytesIO(files.pop(wheel))) as packed:
        assert all(
            name.startswith(("course/", "regression_course_kit-")) for name in packed.namelist()
        )
        assert packed.read("course/course-data/vocabulary.toml") == files["vocabulary.toml"]
        code = [packed.read(name).decode() for name in packed.namelist() if name.endswith(".py")]
    cells = json.loads(files[f"assignments/{UNIT}.ipynb"])["cells"]
    handed_out = "\n".join(
        [*code, files["start.py"].decode(), *("".join(cell["source"]) for cell in cells)]
    )
    source = support.source(UNIT)
    secrets = [hidden_part(cell.source).strip() for cell in source.cells]
    secrets += [entry.rubric.partition("\n")[0] for entry in outline(source)]
    assert not [secret for secret in secrets if secret and secret in handed_out]
    assert not re.search(r"BEGIN SOLUTION|(from|import) autograder", handed_out)


def test_a_kit_follows_the_source(week):
    edit_source(week.folder, "elephant", "mammoth")
    assert b"mammoth" in contents(week.folder, [UNIT])[f"assignments/{UNIT}.ipynb"]


def test_a_mistyped_marker_leaks_no_test(week):
    edit_source(week.folder, "HIDDEN TESTS", "Hidden test")
    with pytest.raises(CourseError, match="would still hold"):
        contents(week.folder, [UNIT])
    with pytest.raises(CourseError, match="No kit was written"):
        kit(week.scratch / "kit.zip", [UNIT], stand_in=True)
    assert not (week.scratch / "kit.zip").exists()


def test_simulated_data_are_handed_out_only_on_request(week):
    shutil.rmtree(week.folder.data)
    shutil.copytree(data_files.STAND_IN, week.folder.data)
    with pytest.raises(CourseError, match="--stand-in"):
        kit(week.scratch / "kit.zip")
    kit(week.scratch / "kit.zip", stand_in=True)
    with zipfile.ZipFile(week.scratch / "kit.zip") as packed:
        [start] = [name for name in packed.namelist() if name.endswith("START.md")]
        assert b"simulated data" in packed.read(start)
        assert sum(name.split("/")[1] == "assignments" for name in packed.namelist()) == 2


def test_a_later_kit_shares_no_path_with_an_earlier_one(week):
    first, second = (kit_files(week.folder, [UNIT], stand_in=True, now=n) for n in (MONDAY, FRIDAY))
    assert not first.keys() & second.keys()


def test_the_wheel_asks_for_everything_that_course_imports():
    imported = set()
    for path in data_files.PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    modules = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names - {"course"}
    providers = metadata.packages_distributions()
    needed = {providers[module][0].lower() for module in modules}
    assert needed - set(NEEDS) <= {"pooch", "cycler"}  # for downloads; part of matplotlib


def test_students_get_the_graders_major_version_of_pandas():
    with zipfile.ZipFile(io.BytesIO(make_wheel("1", {}))) as packed:
        described = packed.read("regression_course_kit-1.dist-info/METADATA").decode()
    [major] = re.findall(r"Requires-Dist: pandas.*,==(\d+)\.\*", described)
    assert metadata.version("pandas").startswith(f"{major}.")


def test_an_instructors_jupyterlab_gets_the_kits_settings():
    project = tomllib.loads((SHIPPED / "pyproject.toml").read_text("utf-8"))
    shared = project["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"]
    assert shared["autograder/kit/jupyterlab.json"] == SETTINGS


def test_a_course_from_before_the_prefix_keeps_its_lectures_names(week):
    week.folder.lecture(UNIT).rename(week.folder.root / "lectures" / f"{UNIT}.ipynb")
    make_course(week.folder.root, units=[UNIT])
    lectures = [name for name in contents(week.folder, [UNIT]) if name.startswith("lectures/")]
    assert lectures == [f"lectures/{UNIT}.ipynb"]


def test_the_instructors_copy_follows_the_source_until_it_is_worked_in(week):
    copy = week.folder.assignment(UNIT)
    edit_source(week.folder, "elephant", "mammoth")
    contents(week.folder, [UNIT])
    assert "mammoth" in copy.read_text("utf-8")
    copy.write_text("my own try")
    edit_source(week.folder, "mammoth", "mastodon")
    contents(week.folder, [UNIT])
    assert copy.read_text("utf-8") == "my own try"


@pytest.mark.posix
def test_weekly_kits_install_into_one_folder_and_run_offline(week):
    student = Student(week.scratch / "home")
    work = student.folder / "assignments" / f"{UNIT}.ipynb"
    for units, now in (([UNIT], MONDAY), ([OTHER_UNIT], FRIDAY)):
        (week.folder.root / "vocabulary.toml").write_text(f"# {now:%A}\n")
        student.install(kit_files(week.folder, units, stand_in=True, now=now))
    [installed] = student.folder.glob(".kit/python/lib/*/*/course/course-data/vocabulary.toml")
    assert installed.read_text("utf-8") == "# Friday\n"
    start_page = (student.folder / "START.md").read_text("utf-8")
    assert len(re.findall(r"\]\(.*?\.ipynb>?\)", start_page)) == 6
    assert "Installing" not in student.run(sys.executable, "start.py", "--install-only")

    # Away from the folder, as after a move, a notebook finds the data of an earlier kit too.
    shutil.rmtree(installed.parent)
    nbformat.write(support.solved(OTHER_UNIT), week.scratch / "solved.ipynb")
    notebooks = [work, student.folder / "lectures" / f"lecture-{UNIT}.ipynb", "solved.ipynb"]
    shown = student.run(student.python, "-c", RUN, *notebooks, cwd=week.scratch)
    assert "OLS Regression Results" in shown
    assert shown.lower().count("not attempted") >= len(outline(support.source(UNIT))) - 2
