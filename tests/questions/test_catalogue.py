"""Every known mistake in code loses its points, and is not hidden behind another's message."""

from inspect import signature
from unittest import mock

import pytest

from autograder import hidden
from autograder.notebook.cell import cell_id
from autograder.questions.compare import agree, array
from autograder.questions.mistakes.common import ROUNDED_EARLY
from autograder.questions.value import TOLERANCE
from course.check.workspace import using
from tests.support import UNITS, Recorded, result_in, source

TESTS = [
    pytest.param(judge, cell.source, id=f"{unit[:2]}-{cell_id(cell)}")
    for unit in UNITS
    for cell in source(unit).cells
    for judge in ("estimator", "value", "model", "data_frame")
    if f"hidden.{judge}(" in cell.source
]


def answer_that_makes(mistake, judge):
    return (
        (lambda *given: mistake.result_on(given)) if judge == "estimator" else mistake.result_on()
    )


@pytest.mark.parametrize(("judge", "test"), TESTS)
def test_each_mistake_is_named_when_it_is_made(judge, test, monkeypatch):
    # The catalogue works its results out with statsmodels, which a student's function may not.
    monkeypatch.setattr("course.check.calls.READY_MADE_LIBRARIES", {})
    workspace = Recorded()
    workspace.namespace["student_id"] = "s1001"
    with mock.patch.object(hidden, judge) as declared:
        workspace.test(test)
    question, _, right, *_ = arguments = declared.call_args.args
    for mistake in signature(getattr(hidden, judge)).bind(*arguments).arguments.get("mistakes", ()):
        answer = workspace.namespace[question.name] = answer_that_makes(mistake, judge)
        with using(workspace):
            score = getattr(hidden, judge)(*arguments)
        if score and mistake.name == ROUNDED_EARLY.name:  # too slight to matter
            assert judge == "estimator" or agree(array(answer), right, 5 * TOLERANCE)
            continue
        result = result_in({"outputs": [{"data": workspace.shown[-1]}]})
        assert (score, result.notes[0].mistake) == (0, mistake.name), mistake.message
