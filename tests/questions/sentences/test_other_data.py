"""Factors, interactions, logarithms, odds and rates, on data with a drafted vocabulary."""

import functools

import pytest

from tests.questions.sentences import cells, other_data

SETS = sorted(path.name for path in cells.ANSWERS.glob("other-data*.txt"))


@functools.cache
def judged(name):
    return list(other_data.wordings(name))


def test_each_model_answer_is_right():
    for question in other_data.questions():
        marked = other_data.judged(question)
        assert (question, marked.state, marked.notes) == (question, "right", ())


@pytest.mark.parametrize("name", SETS)
def test_no_verdict_is_wrong_and_few_are_held(name):
    rows = judged(name)
    assert [row for row, marked in rows if marked.state not in (row["label"], "held")] == []
    held = [row for row, marked in rows if marked.state == "held" != row["label"]]
    assert len(held) <= (0.5 if "misleading" in name else 0.05) * len(rows), held


@pytest.mark.parametrize("name", SETS)
def test_wrong_answers_are_told_their_own_mistake(name):
    assert [
        row
        for row, marked in judged(name)
        if row["mistake"] and marked.state == "wrong"
        if row["mistake"] not in [blank.verdict.mistake for blank in marked.blanks]
    ] == []
