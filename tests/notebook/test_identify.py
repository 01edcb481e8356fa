"""Two assignments with the same questions, as `regcourse new` makes them on like data."""

from dataclasses import replace

import pytest

from autograder.notebook.identify import identify
from autograder.notebook.unit import Unit
from tests import support
from tests.batch import small

NAME = support.UNITS[0]


def titled(cells, title):
    return [replace(cells[0], source=title), *cells[1:]]


@pytest.mark.parametrize(
    ("title", "other"),
    [
        ("# Midterm\n\nOn the same table.", ("assignment", "midterm")),
        ("# Ann's homework", None),
        ("", None),
    ],
)
def test_the_title_tells_them_apart(tmp_path, title, other):
    unit = Unit(NAME, support.source(NAME))
    sister = [cell.stored() for cell in titled(unit.cells, "# Midterm")]
    small.write(path := tmp_path / "midterm.ipynb", {**unit.source, "cells": sister})
    unit = replace(unit, others={("assignment", "midterm"): path})
    assert identify(titled(unit.cells, title), unit).other == other
    assert not identify([*titled(unit.cells, title), unit.cells[0]], unit).problem
