"""Courses and submissions for tests, and a quick way to run an assignment in this process."""

import contextlib
import functools
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import warnings
from pathlib import Path
from unittest import mock

import matplotlib
import nbformat

from autograder.authoring.new_course import make_course, shipped_units
from autograder.invented.notebooks import filled_in, solutions
from autograder.notebook.cell import BEGIN_HIDDEN, TEST_SUFFIX, cell_id
from autograder.questions.result import MIME, Result
from autograder.store.folder import SHIPPED, CourseFolder
from course import data_files
from course.check.workspace import LocalWorkspace, using

*UNITS, PROJECT = shipped_units()
_SCRATCH = tempfile.TemporaryDirectory(prefix="regcourse-tests-")


def read(path):
    return nbformat.read(path, as_version=4)


@functools.cache
def source(unit):
    """The solution notebook. Shared between tests: do not change it."""
    return read(SHIPPED / "solutions" / unit / f"{unit}.ipynb")


@functools.cache
def assignment(unit):
    """The students' notebook. Shared between tests: do not change it."""
    return read(SHIPPED / "notebooks" / "assignments" / f"{unit}.ipynb")


@functools.cache
def _template(units):
    stand_in = data_files.holds_stand_in(data_files.find_folder())
    return make_course(Path(tempfile.mkdtemp(dir=_SCRATCH.name)), stand_in=stand_in, units=units)


def new_course(path, *units):
    """A course at `path` with these units, or all, on the data that the tests run on."""
    shutil.copytree(_template(units).root, path, dirs_exist_ok=True)
    return CourseFolder(Path(path))


def unpack_first_release(path):
    with tarfile.open(Path(__file__).parent / "released" / "course-v1.tar.xz") as packed:
        packed.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
        packed.extractall(path)


def solved(unit, **answers):
    """A student's notebook with the solutions in it, but for these answers (None: untouched)."""
    chosen = solutions(source(unit)) | answers
    return filled_in(assignment(unit), {k: v for k, v in chosen.items() if v is not None})


def submit(folder, student, unit, notebook):
    path = folder.submitted(student, unit)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        notebook if isinstance(notebook, bytes) else nbformat.writes(notebook).encode()
    )
    return path


def command(program, *arguments, cwd, check=True, **options):
    """Run `regcourse`, `nbgrader` or another program of this environment."""
    scripts = str(Path(sys.executable).parent)
    env = os.environ | {"PATH": scripts + os.pathsep + os.environ["PATH"]} | options.pop("env", {})
    done = subprocess.run(
        [shutil.which(program, path=scripts), *map(str, arguments)],
        cwd=cwd,
        env=env,
        capture_output=True,
        text=True,
        **options,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


class Recorded(LocalWorkspace):
    """A namespace that keeps what its checks show."""

    def __init__(self):
        super().__init__({"__name__": "__main__"})
        self.shown = []

    def show(self, bundle, metadata=None):
        self.shown.append(bundle)

    def run(self, code):
        """Run a student's cell, which may fail as it would in a notebook."""
        with (
            contextlib.suppress(Exception),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            exec(code, self.namespace)

    def test(self, code, execution="autograde"):
        """Run a test cell apart from the student's names, and return what it shows last."""
        self.shown.clear()
        if execution != "autograde":
            code = code.partition(BEGIN_HIDDEN)[0]
        with using(self), mock.patch.dict(os.environ, NBGRADER_EXECUTION=execution):
            exec(code, {})
        return self.shown[-1] if self.shown else None


def run_here(unit, notebook, only=None, execution="autograde"):
    """Run a notebook top to bottom with the unit's test cells, all or `only` those named.

    Returns each question's Result or, when `execution` is "", the text of its self-check.
    """
    matplotlib.use("agg")
    tests = {cell_id(cell): cell.source for cell in source(unit).cells}
    workspace, found = Recorded(), {}
    for cell in notebook.cells:
        name = cell_id(cell).removesuffix(TEST_SUFFIX)
        if cell.cell_type != "code":
            continue
        if name == cell_id(cell):
            workspace.run(cell.source)
        elif (only is None or name in only) and (
            shown := workspace.test(tests[cell_id(cell)], execution)
        ):
            found[name] = result_in({"outputs": [{"data": shown}]}) or shown["text/plain"]
            if only is not None and len(found) == len(only):
                break
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    return found


def result_in(cell):
    """Return the result in a graded test cell's output, if it has one."""
    stored = (output.get("data", {}).get(MIME) for output in reversed(cell.get("outputs", [])))
    return next(map(Result.from_stored, filter(None, stored)), None)
