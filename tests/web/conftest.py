import pytest

from autograder.batch import pool
from tests.web.client import Served


@pytest.fixture
def served(small_class, _warm, monkeypatch):
    """bo and cy have the same open answer, and ann another. See tests/marking/small_class.py."""
    monkeypatch.setattr(pool, "Grader", _warm)
    return Served(small_class)


@pytest.fixture
def folder(served):
    return served.folder


@pytest.fixture
def kim(served):
    return served.marker("kim", instructor=True)


@pytest.fixture
def lee(served):
    return served.marker("lee")
