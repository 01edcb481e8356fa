import pytest

from autograder.grade import Grader
from tests.sandbox.notebooks import bare_unit, graded


@pytest.fixture(scope="session")
def course_root(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="session")
def grader(course_root):
    """One warm grader for most tests, confined wherever that is possible."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTOR_TOKEN", "not for students")
        started = Grader(bare_unit(course_root))
    with started:
        yield started


@pytest.fixture
def run(grader):
    return lambda *cells, untouched=(): graded(grader, *cells, untouched=untouched)
