from dataclasses import replace

import pytest

from autograder.notebook.outline import outline
from autograder.notebook.rubric import RubricItem, read_points, read_rubric, rubric_problems
from tests.support import UNITS, source


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("1 point: says why", 1),
        ("2 Points - says why", 2),
        ("0,5 pt: says why", 0.5),
        ("(1 1/2 marks) says why", 1.5),
        ("½ point: says why", 0.5),
        ("-1 point: says why", -1),
        ("- 1 point: says why", 1),
        ("2. +.25 points: says why", 0.25),
    ],
)
def test_items_as_people_type_them(line, points):
    assert read_rubric(line).items == (RubricItem(points, "says why"),)


@pytest.mark.parametrize("typed", ["", "nan", "1e3", "1/0", "1.2.3", "--1", "٣"])
def test_what_is_not_surely_points_is_not_read(typed):
    assert read_points(typed) is None


def test_long_lines_go_on_and_a_note_to_markers_never_reaches_students():
    rubric = read_rubric(
        "1 point: the slope\n  is 16.\n  Students see: Gives the\n    slope.\n  Accept 17 too.\n"
        "1 point: units.\nBe kind."
    )
    assert rubric.items == (
        RubricItem(1, "the slope is 16.", "Gives the slope."),
        RubricItem(1, "units."),
    )
    assert rubric.guidance == ("Accept 17 too.", "Be kind.")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Mark it kindly.", "has no item"),
        ("1 point: half of it", "add up to 1 of 2"),
        ("2 points: all\n1 point each time", "is not read as an item"),
        ("Students see: Why.\n2 points: all", "nobody sees it"),
    ],
)
def test_problems_are_named(text, problem):
    entry = next(each for each in outline(source(UNITS[0])) if each.is_open)
    [said] = rubric_problems(replace(entry, rubric=text))
    assert problem in said


@pytest.mark.parametrize("unit", UNITS)
def test_every_item_of_ours_has_wording_for_students(unit):
    for entry in (each for each in outline(source(unit)) if each.is_open):
        assert rubric_problems(entry) == []
        assert all(item.for_students for item in read_rubric(entry.rubric).items)
