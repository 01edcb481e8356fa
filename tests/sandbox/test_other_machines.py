"""Machines whose Landlock is missing or does not work, simulated by `lacking.py`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.sandbox import essentials
from tests.batch import small
from tests.sandbox import lacking

HERE = Path(__file__).parent
pytestmark = pytest.mark.confinement
root_only = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
NO_WAY = "landlock,mounts,chroot"
CELLS = """
import json, pathlib, sys
from autograder.grade import Grader, Limits
from tests.sandbox.notebooks import bare_unit, code, graded, text
home, confined, cells = json.loads(sys.argv[1])
unit = bare_unit(pathlib.Path(home), Limits())
unit.source["cells"].append(code("import inflection"))  # as an instructor's own unit might
with Grader(unit, confined=confined) as grader:
    graded(grader, "open('left', 'w').write('x'); open('/dev/null', 'w').write('x')")
    report = graded(grader, *cells)
print(json.dumps([text(report, index) for index in range(len(cells))]))
"""


def on(lacks, *arguments, **options):
    command = [*lacking.command(lacks), sys.executable, *arguments]
    options = {"cwd": HERE.parents[1], "capture_output": True, "encoding": "utf-8"} | options
    return subprocess.run(command, **options)


def shown(lacks, home, *cells, confined=True, **options):
    done = on(lacks, "-c", CELLS, json.dumps([str(home), confined, cells]), **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("whole", [False, True])
def test_a_folder_called_test_is_left_out_of_a_library_but_not_of_the_data(tmp_path, whole):
    (tmp_path / "given" / "test").mkdir(parents=True)
    (tmp_path / "given" / "test" / "rows.csv").write_text("x", "utf-8")
    essentials.copy(tmp_path / "given", tmp_path / "copy", whole=whole)
    assert (tmp_path / "copy" / "test" / "rows.csv").exists() == whole


@root_only
@pytest.mark.parametrize("lacks", ["landlock", "landlock,mounts"])
def test_every_refusal_holds_for_another_user_in_a_root_folder_of_its_own(lacks):
    chosen = "(test_confinement and not ordinary) or fatal_cell or outside_and_closing"
    done = on(lacks, "-m", "pytest", "-q", HERE, "-k", chosen, "-p", "no:cacheprovider")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "skipped" not in done.stdout.splitlines()[-1]


@root_only
@pytest.mark.parametrize("lacks", ["rules", "enforcement,mounts"])
def test_a_landlock_that_fails_the_probe_gives_way_and_students_lose_nothing(lacks, tmp_path):
    cells = {
        "import os; os.getuid(), os.getgid(), os.getgroups()": "(65533, 65533, [])",
        "os.path.exists('/proc'), os.path.exists('/etc/passwd')": "(False, False)",
        "os.path.exists('left'), open(os.devnull).read()": "(False, '')",
        "from course import data; len(data.table('air')) > 1000": "True",
        "import pandas as pd; pd.DataFrame({'x': [7]}).to_excel('a.xlsx')": "",
        "int(pd.read_excel('a.xlsx', engine='openpyxl').x[0])": "7",
        "import sqlite3, lzma, ssl, scipy.cluster, sklearn.tree, statsmodels.api, ipywidgets": "",
        "import inflection; inflection.pluralize('line')": "'lines'",
        "import seaborn; seaborn.histplot([1, 2]);": "<Figure size 640x480 with 1 Axes>",
        "str(pd.Timestamp('2021-07-01', tz='America/Chicago'))": "'2021-07-01 00:00:00-05:00'",
    }
    assert shown(lacks, tmp_path, *cells, umask=0o077) == list(cells.values())


def test_unconfined_code_is_still_kept_from_sockets_and_processes(tmp_path):
    (tmp_path / "mine.txt").write_text("open", "utf-8")
    read = f"open({str(tmp_path / 'mine.txt')!r}).read()"
    cells = [read, "import socket; socket.socket()", "import os; os.fork()"]
    file, *rest = shown(NO_WAY, tmp_path, *cells, confined=False)
    assert file == "'open'"
    assert ["PermissionError" in each for each in rest] == [True, True]


@pytest.mark.parametrize(
    ("lacks", "cause"),
    [
        (NO_WAY, "Landlock cannot be set up"),
        ("rules,chroot", "Landlock stops loading"),
        ("enforcement,chroot", "Landlock does not stop reading"),
        ("seccomp,chroot", "Landlock does not stop opening a socket"),
    ],
)
def test_a_failed_probe_blames_the_machine_and_grades_nobody(fresh, lacks, cause):
    small.hand_in(fresh, "ann")
    main = "from autograder.cli import main; main()"
    path = {"PYTHONPATH": str(HERE.parents[1])}
    done = on(lacks, "-c", main, "grade", small.UNIT, cwd=fresh.root, env=os.environ | path)
    assert done.returncode == 1
    assert cause in done.stderr and "the machine's fault" in done.stderr
    assert small.auto_scores(fresh) == {} and not small.files(fresh, "feedback")
