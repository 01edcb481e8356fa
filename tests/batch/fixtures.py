import shutil
from contextlib import nullcontext

import pytest

from autograder.authoring.release import release
from autograder.batch import pool
from autograder.grade import Grader
from autograder.store.folder import CourseFolder
from tests.batch import small


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A course with the short unit. Shared between tests: copy it."""
    folder = small.unreleased_course(tmp_path_factory.mktemp("released"))
    release(folder, small.UNIT)
    return folder


@pytest.fixture
def fresh(released, tmp_path):
    return CourseFolder(shutil.copytree(released.root, tmp_path / "course"))


@pytest.fixture(scope="session")
def _warm():
    """Real graders that stay warm from one test to the next, by what their processes are given."""
    graders = {}

    def grader_for(unit, **options):
        key = (unit.vocabulary, unit.decisions, unit.limits, *unit.data)
        if key not in graders:
            if len(graders) > 2:
                graders.pop(list(graders)[-1]).close()
            graders[key] = Grader(unit)
        graders[key].unit = unit
        return nullcontext(graders[key])

    yield grader_for
    for grader in graders.values():
        grader.close()


@pytest.fixture
def course(fresh, _warm, monkeypatch):
    """A fresh course, to be graded with one job."""
    monkeypatch.setattr(pool, "Grader", _warm)
    return fresh
