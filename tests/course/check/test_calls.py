"""A function is traced only as often as it must be, and no ready-made routine slips by for it."""

import sys

import numpy as np
import pytest

from course.check.workspace import LocalWorkspace

X = np.arange(5.0)


def notebook(code):
    names = {"np": np, "sys": sys}
    exec(code, names)
    return LocalWorkspace(names)


def test_straight_code_is_traced_once_and_every_call_tells_what_it_used():
    work = notebook("traces = []\ndef f(x): traces.append(sys.gettrace()); np.polyfit(x, x, 1)")
    outcomes = work.call_on_each("f", [[X], [2 * X], [list(X)]])
    assert [each.routine for each in outcomes] == ["polyfit"] * 3
    assert [trace is sys.gettrace() for trace in work.namespace["traces"]] == [False, True, False]


@pytest.mark.parametrize(
    "body",
    [
        "return np.polyfit(x, x, 1) if len(x) < 5 else 1",
        "return [np.polyfit(x, x, 1) for _ in range(5 - len(x))]",
        "try:\n  return x[4]\n except IndexError:\n  return np.polyfit(x, x, 1)",
    ],
)
def test_a_routine_on_a_path_that_only_later_data_take_is_seen(body):
    work = notebook(f"def helper(x):\n {body}\ndef f(x): return helper(x)")
    assert [each.routine for each in work.call_on_each("f", [[X], [X[:4]]])] == ["", "polyfit"]


def test_a_helper_that_changed_between_checks_is_seen():
    work = notebook("def helper(x): return 1\ndef f(x): return helper(x)")
    assert work.call("f", [X]).routine == ""
    exec("def helper(x): return np.polyfit(x, x, 1)", work.namespace)
    work.fetch("f")
    assert work.call("f", [X]).routine == "polyfit"
