"""A slip of the finger in a right answer may get it held, but never marked wrong."""

import re

import pytest

from tests.questions.sentences import cells

KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def slips(word):
    for place, letter in enumerate(word):
        before, after = word[:place], word[place + 1 :]
        row = next(row for row in KEY_ROWS if letter in row)
        beside = row[max(row.index(letter) - 1, 0) : row.index(letter) + 2]
        others = {"", letter * 2, *beside, *("aeiou" if letter in "aeiou" else "")}
        yield from (before + other + after for other in others)
        yield before + after[:1] + letter + after[1:]


@pytest.mark.parametrize("name", cells.sentence_cells())
def test_no_slip_in_a_solution_is_marked_wrong(name):
    marked_wrong = [
        typed
        for number, blank in enumerate(cells.model_answer(name), 1)
        for word in re.finditer("[a-z]{4,}", blank)
        for slip in sorted(set(slips(word[0])))
        for typed in [blank[: word.start()] + slip + blank[word.end() :]]
        if cells.label_of(cells.grade_with(name, **{f"b{number}": typed})) == "wrong"
    ]
    assert marked_wrong == []


@pytest.mark.parametrize(
    ("question", "blank", "verdict"),
    [
        ("air_slope", {"b2": "avg wind spead"}, "right"),
        ("air_r_squared", {"b2": "spead"}, "right"),
        ("air_association", {"b2": "lowet"}, "held"),
        ("clustering", {"b1": "elefent"}, "held"),
        ("air_slope", {"b4": "increses"}, "wrong"),
        ("chest_slope", {"b1": "hieght"}, "wrong"),
    ],
)
def test_a_word_is_mended_by_its_neighbors_and_a_guess_costs_nothing(question, blank, verdict):
    assert cells.label_of(cells.grade_with(question, **blank)) == verdict
