"""The numbers of units 9 and 12 against reference values, and what their prose and figures say."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import Lasso, Ridge, lars_path
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from course import data
from course.figures import cause, choosing_a_model
from tests.course.lectures import stored
from tests.course.lectures.stored import run_cells

CHOOSING, CAUSE = "09-choosing-a-model", "12-cause"
SHOWN = {
    CHOOSING: "442 0.51775 59.2 2.925 2859.7 3001.8 21.394 -2.065",
    CAUSE: "445 1794.3 632.9 1676.3 -8497.5 -2973.5 699.1",
}
KEYS = {CHOOSING: "0.3148 121.0 167.0", CAUSE: "2.54 3.24 3.093"}


@pytest.fixture(scope="module")
def patients():
    table = data.diabetes()
    return table.drop(columns="progression"), table["progression"], np.arange(len(table)) % 3


def printed(unit):
    return [
        line for cell in stored.lecture(unit).cells for line in stored.printed(cell).split("\n")
    ]


@pytest.mark.parametrize("unit", SHOWN)
def test_the_lecture_shows_its_numbers_and_none_of_the_assignments(unit):
    assert [n for n in SHOWN[unit].split() if not stored.shows(unit, n)] == []
    assert [n for n in KEYS[unit].split() if stored.shows(unit, n) or stored.says(unit, n)] == []


def test_aic_and_least_angle_regression_take_the_predictors_that_the_prose_names(patients):
    lines = printed(CHOOSING)
    best = next(line for line in lines if line.startswith("sex + "))
    assert best.split("  ")[0] == "sex + bmi + bp + s1 + s2 + s5"
    x, y, _ = patients
    order = lars_path(((x - x.mean()) / x.std()).to_numpy(), (y - y.mean()).to_numpy())[1]
    assert ", ".join(x.columns[order[:4]]) == "bmi, s5, bp, s3"
    assert "bmi, s5, bp, s3" in lines


def test_the_small_clinics_overfit():
    clinics = run_cells(CHOOSING, "data.diabetes(", "full =", "clinics =")["clinics"]
    assert clinics["own"].is_monotonic_decreasing
    assert 1 < clinics["new"].idxmin() < 5


@pytest.mark.parametrize(
    ("method", "library"),
    [
        (choosing_a_model.ridge_slopes, lambda penalty, n: Ridge(penalty)),
        (choosing_a_model.lasso_slopes, lambda penalty, n: Lasso(penalty / (2 * n), tol=1e-10)),
    ],
)
def test_the_paths_are_those_of_scikit_learn(patients, method, library):
    x, y, fold = patients
    paths = choosing_a_model.trace(method, x, y, fold)
    for penalty, slopes in paths.slopes.iloc[20::7].iterrows():
        expected = library(penalty, len(y)).set_params(max_iter=10**5)
        assert slopes.tolist() == pytest.approx(
            expected.fit((x - x.mean()) / x.std(), y).coef_, abs=1e-3
        )
    assert (np.diff(paths.training) > -1e-6).all()
    plain = cross_val_predict(Ridge(0), x, y, cv=PredefinedSplit(fold))
    assert paths.held_out[0] == pytest.approx(np.mean((y - plain) ** 2), rel=0.01)


def test_the_slider_marks_the_penalty_that_it_names(patients):
    paths = choosing_a_model.trace(choosing_a_model.ridge_slopes, *patients)
    said = choosing_a_model.draw_penalty("Ridge", paths, power=2).get_label()
    assert "of 100 keeps 10 of 10" in said and "bmi is 21.4, and that of s1 is -2.1" in said
    assert "100,000" in choosing_a_model.draw_penalty("Ridge", paths, power=5).get_label()


@pytest.mark.parametrize(("strength", "effect"), [(0, 0.5), (1.5, 0), (2, -1), (2, 1)])
@pytest.mark.parametrize("role", ["confounder", "collider"])
def test_only_the_right_model_stays_with_the_true_effect(role, strength, effect):
    world = cause.simulate(role, strength=strength, effect=effect)
    alone, adjusted = (smf.ols(f, data=world).fit().params["x"] for f in ("y ~ x", "y ~ x + z"))
    share = strength**2 / (1 + strength**2)
    expected = (effect + share, effect)
    if role == "collider":
        expected = (effect, effect - share * (1 + effect))
    assert (alone, adjusted) == pytest.approx(expected, abs=0.05)
    said = cause.draw_world(role, strength=strength, effect=effect).get_label()
    assert f"{alone:z.2f} ignoring z, and {adjusted:z.2f} adjusted" in said


def test_the_survey_is_far_less_balanced_than_the_lottery():
    got = run_cells(CAUSE, "data.nsw(", "by_lottery =", "data.cps(", "by_survey =")
    assert got["by_lottery"].abs().idxmax() == "nodegree"
    assert (got["by_survey"][["age", "educ", "marr", "re74", "re75"]] < -0.5).all()
    assert got["by_survey"]["black"] > 2
