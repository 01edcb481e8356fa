"""The numbers of units 7 and 8 against reference values, and what their figures show."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

from course import data
from course.figures import curves, groups
from tests.course.lectures import stored

SHOWN = {
    "07-groups": "333 3706.164 26.924 1386.273 341.89 330 -132.35 186.20 8.757 -0.0823 0.2004",
    "08-curves": "235 0.48518 0.01437 0.06639 0.57400 0.85590 2225 2.760 1.343 2.212 0.966 2.140",
}
KEYS = {
    "07-groups": "190.1 27.13 217.2 4.616 8.834 19.02 23.80",
    "08-curves": "0.0689 1.857 0.876 1.107",
}


@pytest.mark.parametrize("unit", SHOWN)
def test_the_lecture_shows_and_quotes_its_numbers(unit):
    assert [n for n in SHOWN[unit].split() if not stored.shows(unit, n)] == []
    assert [n for n in SHOWN[unit].split()[1:] if not stored.says(unit, n)] == []


@pytest.mark.parametrize("unit", KEYS)
def test_the_assignments_keys_stay_out(unit):
    assert [n for n in KEYS[unit].split() if stored.shows(unit, n) or stored.says(unit, n)] == []


@pytest.mark.parametrize(("apart", "sign"), [(0, 1), (30, 1), (100, -1), (150, -1)])
def test_sliding_the_species_turns_the_pooled_slope_and_not_the_slope_within(apart, sign):
    birds = groups.moved(data.penguins(), apart)
    formula = "bill_depth_mm ~ bill_length_mm"
    pooled, within = (
        smf.ols(formula + more, birds).fit().params["bill_length_mm"] for more in ("", "+ species")
    )
    assert (np.sign(pooled), round(within, 4)) == (sign, 0.2004)
    assert (pooled == pytest.approx(within)) == (apart == 0)
    said = groups.draw_apart(data.penguins(), apart=apart).get_label().replace("−", "-")
    assert f"pooled slope {pooled:+.3f}, within species {within:+.3f}" in said


def test_the_forecasts_are_those_of_statsmodels():
    weeks = data.co2()
    seen = weeks[weeks["t"] < 12]
    middle = (seen["t"].min() + seen["t"].max()) / 2
    for curve, formula in [
        (curves.polynomial(weeks, seen, 3), "co2 ~ t + I(t**2) + I(t**3)"),
        (curves.spline(weeks, seen, 1), f"co2 ~ t + np.maximum(t - {middle}, 0)"),
    ]:
        assert np.allclose(curve, smf.ols(formula, seen).fit().predict(weeks))


def errors(curve, size, years):
    """The RMSE on the fitted years, and on those held out."""
    weeks = data.co2()
    unseen = weeks["t"] > weeks["t"].max() - years
    squares = (weeks["co2"] - curve(weeks, weeks[~unseen], size)) ** 2
    return np.sqrt([squares[~unseen].mean(), squares[unseen].mean()])


def test_what_the_lecture_says_of_the_sliders():
    own, held_out = np.transpose([errors(curves.polynomial, d, 10) for d in range(2, 13)])
    assert np.ptp(own) < 0.05 and held_out[4:].min() > 20
    assert held_out.argmin() == 4 - 2
    assert errors(curves.polynomial, 4, 8)[1] > errors(curves.polynomial, 1, 8)[1]
    assert max(errors(curves.polynomial, 3, years)[1] for years in range(2, 21, 2)) < 3.1
    assert max(errors(curves.spline, knots, 10)[1] for knots in range(13)) < 6
    said = curves.draw_forecasts(data.co2(), degree=4, knots=1, years=10).get_label()
    assert f"degree 4: RMSE {own[2]:.2f} ppm on the fitted years, {held_out[2]:.1f} held" in said
