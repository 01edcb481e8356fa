"""A file past a limit is held at once, within a cap on memory and processor time."""

import subprocess
import sys

import pytest

from autograder.notebook.ipynb import MAX_BYTES

CAPPED = """
import pathlib, resource, sys
from autograder.notebook.ipynb import CannotGradeError
from autograder.notebook.ipynb import read_submitted
resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
try:
    read_submitted(pathlib.Path(sys.argv[1]))
except CannotGradeError as error:
    print(error)
"""


@pytest.mark.linux
@pytest.mark.parametrize(
    ("start", "piece", "count", "end", "cause"),
    [
        (b"", b" ", MAX_BYTES, b"", "too large"),
        (b"", b"[", 1_000_000, b"", "levels deep"),
        (b"[", b"[],", 16_000_000, b"0]", "too many parts"),
        (b"[", b'"ab",', 9_000_000, b"0]", "too many parts"),
        (b'{"cells": [', b"{},", 5_000, b"{}]}", "2,000 cells"),
        (b'{"cells": [{"source": "', b"ab ", 15_000_000, b'"}]}', "characters"),
    ],
)
def test_a_file_past_a_limit_is_refused_cheaply(tmp_path, start, piece, count, end, cause):
    path = tmp_path / "big.ipynb"
    path.write_bytes(start + piece * count + end)
    assert cause in subprocess.check_output([sys.executable, "-c", CAPPED, path], text=True)
    path.unlink()
