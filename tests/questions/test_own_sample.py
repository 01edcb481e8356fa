"""A sample of one's own: the same for an id everywhere, and fit for its questions."""

from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import hidden
from autograder.questions.compare import agree, array
from autograder.questions.mistakes.common import ROUNDED_EARLY
from autograder.questions.result import Status
from autograder.questions.value import EXACT
from course import data
from course.sample import SAMPLE_SIZE, normal_id, own_sample
from tests.support import UNITS, Recorded, run_here, solved, source

ids = st.one_of(st.text(), st.from_regex(r"[a-z]{0,3}[0-9]{5,8}", fullmatch=True)).filter(normal_id)
ONE = "01-simple-regression"
OWN_TESTS = [
    c.source
    for unit in UNITS
    for c in source(unit).cells
    if "own_sample=True" in c.source and "hidden.value(" in c.source
]


def test_an_id_draws_the_same_rows_on_every_machine():
    rows = own_sample(pd.DataFrame({"row": range(1470)}), "s4301001")["row"]
    assert (list(rows[:5]), rows.sum()) == ([15, 19, 34, 56, 79], 65686)


@pytest.mark.parametrize(("one", "other"), [(" Ada.L ", "ada.l"), (1234, "1234"), ("É", "E\u0301")])
def test_letter_case_and_outer_spaces_are_ignored(one, other):
    assert own_sample(data.table("air"), one).equals(own_sample(data.table("air"), other))


@given(ids)
@settings(max_examples=200)
def test_every_sample_can_be_fitted(student_id):
    elephants, air = (own_sample(data.table(name), student_id) for name in ("elephants", "air"))
    assert len(elephants) == len(air) == SAMPLE_SIZE
    assert elephants["Sex"].value_counts().min() >= 10
    assert elephants["Chest"].corr(elephants["Mass"]) > 0.4
    assert np.linalg.cond(hidden.design(air, "avg_wind", "max_wind")) < 1e3
    assert air["daily_aqi"].std() > 5


@given(ids)
@settings(max_examples=40)
def test_known_mistakes_stay_apart_from_the_right_answer(student_id):
    workspace = Recorded()
    workspace.namespace["student_id"] = student_id
    for test in OWN_TESTS:
        with mock.patch.object(hidden, "value") as value:
            workspace.test(test)
        _, _, right, mistakes = value.call_args.args
        for mistake in mistakes:
            apart = not agree(array(mistake.result_on()), right, 10 * EXACT)
            assert apart or mistake.name == ROUNDED_EARLY.name, mistake


def test_a_wrong_method_is_caught_even_where_it_lands_within_the_tolerance():
    table, full = data.table("elephants"), hidden.fit("Mass ~ Chest", "elephants").params @ [1, 350]

    def gap(student_id):
        mine = own_sample(table, student_id)
        return abs(hidden.line(mine["Chest"], mine["Mass"]).params @ [1, 350] / full - 1)

    unlucky = next(number for number in range(5000) if gap(number) < 5e-5)
    wrong = "my_prediction = chest_b0 + chest_b1 * 350"
    notebook = solved(ONE, student_id=f"student_id = {unlucky}", my_prediction=wrong)
    result = run_here(ONE, notebook, ["my_prediction"])["my_prediction"]
    assert (result.score, result.notes[0].mistake) == (0, "full data for own sample")


def test_the_key_follows_the_id_and_a_classmates_number_fails():
    mine = own_sample(data.table("elephants"), "a classmate")
    copied = f"my_slope = {hidden.line(mine['Chest'], mine['Mass']).params[1]}"
    for student_id, score in (("A Classmate", 1), ("me", 0)):
        notebook = solved(ONE, student_id=f"student_id = {student_id!r}", my_slope=copied)
        result = run_here(ONE, notebook, ["my_slope"])["my_slope"]
        assert (result.score, result.sample_id) == (score, student_id.lower())


def test_with_no_id_the_question_is_not_attempted_and_the_self_check_says_why():
    notebook = solved(ONE, student_id=None, my_slope="my_slope = 16.5")
    assert run_here(ONE, notebook, ["my_slope"])["my_slope"].status is Status.NOT_ATTEMPTED
    assert "Type your id" in run_here(ONE, notebook, ["my_slope"], execution="")["my_slope"]
