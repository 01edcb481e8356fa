"""The version rule, where it meets the rest of the policy. `make test-colab` tries many errors."""

import sys

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_output

from autograder.grade import Grader, other_version
from autograder.notebook.cell import cell_id
from autograder.questions.reasons import Reason
from autograder.store.inputs import load_unit
from tests.support import new_course, solved

pytestmark = pytest.mark.skipif(pd.__version__.startswith("2."), reason="these run on pandas 2")
UNIT = "02-reading-estimates"
BY_POSITION = "centered_intercept = air_fit.params[0] + 6 * air_fit.params[1]"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = new_course(tmp_path_factory.mktemp("course"), UNIT)
    with Grader(load_unit(folder, UNIT)) as grader:

        def grade(outputs=None, about=None, count=None, **answers):
            notebook = solved(UNIT, **answers)
            notebook.metadata.update(about or {})
            for cell in (each for each in notebook.cells if about and each.cell_type == "code"):
                cell.update(execution_count=count, outputs=[])
            for cell in notebook.cells if outputs is not None else ():
                if cell_id(cell) in answers:
                    cell.update(execution_count=1, outputs=outputs)
            nbformat.write(notebook, folder.root / "work.ipynb")
            return grader.grade(folder.root / "work.ipynb").results

        yield grade


@pytest.mark.parametrize("outputs", [None, [], [new_output("error", ename="E", evalue="")]])
def test_it_is_held_with_its_cause_whatever_was_saved(graded, outputs):
    result = graded(outputs, centered_intercept=BY_POSITION)["centered_intercept"]
    assert result.reason is Reason.OTHER_VERSION and "`[0]` for `.iloc[0]`" in result.cause


def test_a_function_is_held_and_a_later_answer_keeps_its_points(graded):
    results = graded(
        standardize="def standardize(x):\n    return (x - x.mean()) / x.describe()[2]",
        my_slope="my_slope = smf.ols('daily_aqi ~ avg_wind', mine).fit().params[1]",
    )
    assert results["standardize"].reason is results["my_slope"].reason is Reason.OTHER_VERSION
    assert results["my_standardized_slope"].is_right


def test_an_error_that_only_the_second_run_reaches_is_held_without_its_text(graded):
    result = graded(air_fit=None, centered_intercept=BY_POSITION)["centered_intercept"]
    assert result.reason is Reason.OTHER_VERSION and "[0]" not in result.cause


@pytest.mark.parametrize(
    "code",
    [
        "centered_intercept = air_fit.params['intercept']",
        "centered_intercept = air_fit.params[2]",
        "centered_intercept = 1\nprint(air_fit.params[0])",
        "centered_intercept = air_fit.rsquared\ncentered_intercept *= 100",
        "air['avg_wind'][0] = 1\ncentered_intercept = air['wnd'].mean()",
    ],
)
def test_a_mistake_on_both_versions_loses_its_points(graded, code):
    assert graded(centered_intercept=code)["centered_intercept"].score == 0


def test_a_chained_assignment_inside_a_function_is_held(graded):
    code = """def standardize(x):
    table = pd.DataFrame({"x": x, "z": 0.0})
    table["z"][:] = (x - x.mean()) / x.std()
    return table["z"]"""
    assert "changes `table`" in graded(standardize=code)["standardize"].cause


def test_an_error_in_an_earlier_cell_excuses_no_answer_that_does_without_it(graded):
    results = graded(
        centered_intercept=f"{BY_POSITION}\nfit = air_fit\nplt.plot([1, 2])",
        my_slope="fit = smf.ols('avg_wind ~ daily_aqi', mine).fit()\nmy_slope = fit.params.iloc[1]",
    )
    assert results["my_slope"].score == 0


@pytest.mark.parametrize(
    ("code", "score"),
    [
        ("plt.cm.no_longer_here('viridis')\ncentered_intercept = 1", None),
        ("centered_intercept = 1234.5", None),
        ("centered_intercept = air_fit.params['Intercept']", 0),  # a known mistake
        ("centered_intercept = air_fitt.params['Intercept']", 0),
        ("centered_intercept = (1", 0),
    ],
)
def test_colab_work_with_no_outputs_loses_points_only_for_a_plain_cause(graded, code, score):
    result = graded(about={"colab": {}}, centered_intercept=code)["centered_intercept"]
    assert result.score == score
    assert (result.reason is Reason.UNCONFIRMED) == (score is None)


def test_outputs_that_were_cleared_are_no_outputs_even_if_the_counts_stay(graded):
    results = graded(about={"colab": {}}, count=1, centered_intercept="centered_intercept = 1234.5")
    assert results["centered_intercept"].reason is Reason.UNCONFIRMED


@pytest.mark.parametrize(
    ("line", "score"),
    [
        ("""print(f"{'\\n'.join(air_fit.params.index)}")""", None),
        ('print(f"slope {round(air_fit.params.iloc[1],\n    2)}")', None),
        ('print(f"slope {air_fit.rsquared})', 0),
        ('print(f"slope {air_fit.rsquared")', 0),
    ],
)
def test_an_f_string_that_a_later_python_allows_costs_nothing(graded, line, score):
    code = f"centered_intercept = air_fit.params @ [1, 6]\n{line}"
    result = graded(centered_intercept=code)["centered_intercept"]
    assert (
        result.is_right if score is None and sys.version_info >= (3, 12) else result.score == score
    )


def test_the_same_work_is_scored_if_its_outputs_show_the_error_or_it_is_not_from_colab(graded):
    code = "plt.cm.no_longer_here('viridis')\ncentered_intercept = 1"
    error = [new_output("error", ename="E", evalue="")]
    assert graded(error, {"colab": {}}, centered_intercept=code)["centered_intercept"].score == 0
    assert graded(about={"a": 1}, centered_intercept=code)["centered_intercept"].score == 0


def test_a_tidy_notebook_is_not_looked_into(graded, monkeypatch):
    monkeypatch.setattr(other_version, "_up_to", lambda *_: pytest.fail("looked into"))
    assert all(result.is_right for result in graded().values())
