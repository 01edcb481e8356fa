"""Which result counts, and what is held."""

import json
import shutil

import pytest

from autograder.grade import Grader
from autograder.questions.reasons import Reason
from autograder.questions.result import Status
from course import data_files
from tests.sandbox.notebooks import (
    DOUBLE,
    JUDGE,
    STUB,
    answer,
    bare_unit,
    graded,
    judge,
    locked,
    question,
    scores,
)

REPORT = (
    "from autograder.questions.publish import report\nfrom autograder.questions.result import *\n"
)
SENTENCE_TEST = judge("said", "lambda: check.sentence()" + JUDGE.format(name="said"))


def test_a_test_runs_where_it_stands(run):
    assert scores(run(*question(), "double = 5")) == [2]
    assert scores(run(*question(source="double = 5"), "double = 4")) == [0]


@pytest.mark.parametrize("correction", [DOUBLE, "double += 1"])
def test_a_correction_counts_unless_it_is_in_another_answer(run, correction):
    wrong, six = question(source="double = 5"), question("six", "six = 6")
    assert scores(run(*wrong, correction, *six)) == [2, 2]
    assert (
        run(*wrong, *question("six", f"{correction}\nsix = 6")).results["double"].reason
        is Reason.CORRECTED_BELOW
    )


def test_so_does_one_to_a_helper(run):
    assert scores(run(*question(source="k = 3\ndef double(x): return k * x"), "k = 2")) == [2]


def test_an_answer_typed_below_its_test_counts(run):
    assert scores(run(*question(source=STUB), DOUBLE, untouched=["double"])) == [2]
    wrong = run(*question(source=STUB), "double = 5", untouched=["double"])
    assert wrong.results["double"].status is Status.WRONG


def test_a_name_that_is_defined_later_is_found(run):
    uses_later = question(source="def double(x): return two * x")
    assert scores(run(*uses_later, "two = 2")) == [2]
    assert run(*uses_later, "del double").results["double"].notes[0].message == "NameError"


def test_an_answer_may_call_one_that_is_blank_or_turns_up_later(run):
    caller = question("again", "def again(x): return double(x)")
    assert scores(run(*question(source=STUB), *caller, untouched=["double"])) == [0, 2]
    assert scores(run(*question(source=STUB), *caller, DOUBLE, untouched=["double"])) == [2, 2]


@pytest.mark.parametrize("released", [STUB, "double = ...", "double = '[____]'"])
def test_an_untouched_cell_does_not_overwrite_an_answer_above(run, released):
    report = run(DOUBLE, locked("pass"), *question(source=released), untouched=["double"])
    assert scores(report) == [2]
    assert "above its untouched answer cell" in report.repairs[0]


def test_scratch_work_above_does_not_hide_an_answer_below(run):
    assert scores(run("double = 1", *question(source=STUB), DOUBLE, untouched=["double"])) == [2]


def test_an_answer_cell_that_raised_is_wrong_and_says_why(run):
    in_place = run(*question("six", "six = 6 / 0"))
    in_new_cell = run("six = 6 / 0", *question("six", "six = ..."), untouched=["six"])
    for report in (in_place, in_new_cell):
        result = report.results["six"]
        assert (result.status, result.score) == (Status.WRONG, 0)
        assert ["ZeroDivisionError" in note.message for note in result.notes] == [True]


@pytest.mark.parametrize("typed", ["said = “six”", 'said = """six""'])
def test_a_sentence_that_python_cannot_read_is_held(run, typed):
    result = run(answer("said", typed), SENTENCE_TEST).results["said"]
    assert (result.status, result.score, result.our_fault) == (Status.HELD, None, False)
    assert run(*question("said", typed)).results["said"].status is Status.WRONG


def test_an_answer_that_needed_what_grading_refuses_is_held(run):
    assert scores(run(*question("six", "typed = input()\nsix = int(typed)"))) == [None]


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("assert 1 == 2, 'the key is 42'", "AssertionError on line 1: the key is 42"),
        ("def f(:", "SyntaxError"),
        ("2.0", "no results"),
        (REPORT + "report(Result('a', Status.RIGHT, 3, 3))", "out of 3"),
        (REPORT + "report(Result('a', Status.RIGHT, float('nan'), 2))", "score of nan"),
        (REPORT + "for _ in 1, 2: report(Result('a', Status.RIGHT, 2, 2))", "2 results"),
        ("import os; os._exit(0)", "died"),
        ("import time; time.sleep(99)", "did not finish"),
    ],
)
def test_a_broken_test_holds_its_answer_and_no_other(run, source, told):
    report = run(answer("a", "a = 6"), judge("a", source), *question())
    assert scores(report) == [None, 2]
    assert report.results["a"].our_fault
    assert told in report.faults[0]
    assert "42" not in json.dumps(report.notebook["cells"][1]["outputs"])


@pytest.mark.parametrize("broken", ["import not_installed", "misspelt", "import os; os._exit(1)"])
def test_a_broken_set_up_cell_holds_whatever_is_not_right(run, broken):
    typed_id, set_up = answer("student_id", "student_id = 'a'"), f"print(student_id)\n{broken}"
    report = run(typed_id, locked(set_up), *question(), *question("six", "six = ..."))
    assert scores(report) == [2, None]
    assert report.results["six"].our_fault
    assert "`setup`" in report.faults[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["len = 5", locked("len([])"), *question(source="double = 5")],
        [answer("double", "double = ..."), locked("double.params"), judge("double")],
        [answer("double", "oops"), locked("double"), judge("double")],
    ],
)
def test_a_set_up_cell_that_the_student_broke_holds_nothing(run, cells):
    assert scores(run(*cells)) == [0]


def test_changed_data_holds_the_answers(tmp_path):
    data = shutil.copytree(data_files.STAND_IN, tmp_path / "data")
    with (data / "simulated-wind.csv").open("a") as file:
        file.write("\n")
    with Grader(bare_unit(tmp_path, data=data), confined=False) as grader:
        report = graded(grader, *question("six", "from course import data\nsix = data.air().size"))
    assert report.results["six"].our_fault
    assert scores(report) == [None]
    assert "simulated-wind.csv" in report.faults[0]


def test_rebinding_the_test_helpers_earns_nothing(run):
    rebind = """
        import course.check.workspace, builtins
        report = course.check.workspace.current = builtins.Result = lambda *_: 2.0
    """
    assert scores(run(rebind, *question(source="double = 5"))) == [0]


def test_a_cell_that_fails_on_an_earlier_wrong_answer_is_scored_on_a_right_one(run):
    cells = [
        *question("first", "first = 'six'"),
        *question("second", "second = first + 0"),
        *question("third", "third = 6 / 0  # not like first"),
    ]
    report = run(*cells)
    assert scores(report) == [0, 2, 0]
    assert "`first`" in report.results["second"].notes[0].message


@pytest.mark.parametrize(
    "wish", ["from their_library import three", "three = open('on-my-laptop.csv')", "%run mine.py"]
)
def test_an_answer_that_needs_the_students_own_machine_is_held(run, wish):
    cells = [
        *question("early", "early = 6 / 0"),
        f"{wish}\ntwo = 2",
        *question("value", "value = 2 * three"),
        *question("called", "def called(x):\n    return x + three"),
        *question("unfinished", "unfinished = 3\nunfinished += three"),
        *question("wrong", "wrong = 5"),
        *question("right", "right = 3 * two"),
    ]
    assert scores(run(*cells)) == [0, None, None, None, 0, 2]


def test_a_cell_that_needs_a_later_one_is_run_again_at_the_end(run):
    cells = ["table = {}", *question("value", "value = table['six']"), "table['six'] = 6"]
    report = run(*cells)
    assert scores(report) == [2]
    told = "The cell that begins `value = table['six']` needed a later one, so it ran last."
    assert report.repairs == (told,)


@pytest.mark.parametrize(
    "answer", ["_, value = 0, later", "value: int = later", "if True:\n    value = later"]
)
def test_so_is_a_new_cell_however_it_assigns_the_answer(run, answer):
    blank, test = question("value", "value = ...")
    assert scores(run(blank, answer, test, "later = 6", untouched=["value"])) == [2]


def test_so_is_a_helping_cell_whose_name_is_lacking(run):
    assert scores(run("half = later / 2", *question("value", "value = 2 * half"), "later = 6")) == [
        2
    ]


@pytest.mark.parametrize(("scratch", "meant", "score"), [(5, 6, 2), (6, 5, 0)])
def test_an_abandoned_cell_does_not_overwrite_later_work(run, scratch, meant, score):
    cells = [f"k = {scratch}\nk.typo", f"k = {meant}", *question("value", "value = k * one")]
    assert scores(run(*cells, "one = 1")) == [score]


@pytest.mark.parametrize(("meant", "reused"), [(6, 5), (5, 6)])
def test_a_cell_that_ran_last_is_held_if_its_names_had_changed_by_then(run, meant, reused):
    cells = [f"k = {meant}", *question("value", "value = k * one"), f"one, k = 1, {reused}"]
    assert scores(run(*cells)) == [None]


@pytest.mark.parametrize(("below", "score"), [("k = later = 6", None), ("k = 6", 0)])
def test_an_answer_that_was_cut_short_earns_nothing_from_later_cells(run, below, score):
    assert scores(run("k = 5", *question("value", "value = k\nlater"), below)) == [score]


def test_an_answer_that_stays_cut_short_is_told_so(run):
    result = run(*question("value", "value = 0\nvalue += nowhere")).results["value"]
    assert (result.score, result.crashed) == (0, True)
    assert "NameError" in result.notes[-1].message
