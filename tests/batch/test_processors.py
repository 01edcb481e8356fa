import pytest

from autograder.batch import processors


@pytest.mark.parametrize(
    ("workers", "expected"),
    [(1, [[2, 3, 6, 7]]), (2, [[2, 6], [3, 7]]), (5, [[2], [3], [6], [7], [2]])],
)
def test_every_worker_gets_a_share_and_no_processor_is_left_out(workers, expected):
    assert processors.shares([2, 3, 6, 7], workers) == expected


@pytest.mark.linux
def test_the_caller_gets_its_processors_back():
    before = processors.available()
    with processors.kept_to(before[:1]):
        assert processors.available() == before[:1]
    assert processors.available() == before
