from pathlib import Path

import pytest

from autograder.notebook.unit import Unit


def between(what, text):
    return f"### BEGIN {what}\n{text}\n### END {what}"


@pytest.mark.parametrize(
    ("kind", "source", "handed_out"),
    [
        ("markdown", "Read `a.csv`.", True),
        ("code", "# the name is put together: a.csv", True),
        ("code", between("SOLUTION", "table = pd.read_csv(data.path('a.csv'))"), True),
        ("code", between("SOLUTION", "slope = 1  # agrees with a.csv"), False),
        ("code", between("HIDDEN TESTS", "hidden.table('a.csv')"), False),
        ("markdown", between("SOLUTION", "The answers are in a.csv."), False),
        ("markdown", "Explain.\n" + between("MARK SCHEME", "Compare with a.csv."), False),
    ],
)
def test_a_file_that_only_the_instructor_is_told_of_is_kept_back(kind, source, handed_out):
    notebook = {"cells": [{"cell_type": kind, "source": source, "metadata": {}}], "metadata": {}}
    unit = Unit("unit", notebook, {"a.csv": Path("a.csv")})
    assert ("a.csv" in unit.students_data) == handed_out
