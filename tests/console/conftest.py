import pytest


@pytest.fixture
def folder(small_class):
    return small_class
