"""One small class is graded once, and each test marks a copy of it."""

import shutil

import pytest

from autograder.batch.grade_unit import grade_unit
from autograder.store.folder import CourseFolder
from tests import support
from tests.marking.small_class import ANSWERS, UNIT


@pytest.fixture(scope="session")
def _small_class(tmp_path_factory):
    folder = support.new_course(tmp_path_factory.mktemp("review"), UNIT)
    for student, answers in ANSWERS.items():
        support.submit(folder, student, UNIT, support.solved(UNIT, **answers))
    support.submit(folder, "pat", UNIT, b"%PDF-1.4")
    grade_unit(folder, UNIT, jobs=1)
    return folder


@pytest.fixture
def small_class(_small_class, tmp_path, monkeypatch):
    shutil.copytree(_small_class.root, tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    return CourseFolder(tmp_path / "course")
