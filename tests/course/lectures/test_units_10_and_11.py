"""The numbers of units 10 and 11 against reference values, their figures, and their claims."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from course import data
from course.figures import counts, logistic_regression
from tests.course.lectures import stored

LOGISTIC, COUNTS = "10-logistic-regression", "11-counts"
SHOWN = {
    LOGISTIC: "944 -5.6926 1.1857 3.273 0.279 0.559 900.43 47.67",
    COUNTS: "20190 2.860 20.29 -0.0581 0.2906 0.0354 6.348 0.312 0.078 1.326",
}
KEYS = {LOGISTIC: "0.4219 1.525 3.354 2.377 0.5833", COUNTS: "0.681 1.884 2.895 6.826 1950.5"}
VISITS = "mdvis ~ lncoins + physlm + disea"


@pytest.fixture(scope="module")
def election():
    return data.election()


@pytest.fixture(scope="module")
def vote(election):
    return smf.logit("vote ~ selfLR", election).fit(disp=0)


@pytest.fixture(scope="module")
def visits():
    return data.visits()


@pytest.fixture(scope="module")
def means(visits):
    return smf.glm(VISITS, visits, family=sm.families.Poisson()).fit().fittedvalues


@pytest.mark.parametrize("unit", SHOWN)
def test_the_lecture_shows_its_numbers(unit):
    assert [n for n in SHOWN[unit].split() if not stored.shows(unit, n)] == []


def test_newtons_jumps_reach_the_estimates_of_statsmodels(vote):
    got = stored.run_cells(LOGISTIC, "data.election()", "b = np.zeros", "for jump in")
    assert got["b"] == pytest.approx(vote.params.to_numpy())
    assert np.linalg.inv(got["curvature"]) == pytest.approx(vote.cov_params().to_numpy())


def test_reweighting_reaches_the_means_of_statsmodels(means):
    steps = ["data.visits()", "formula, poisson =", "eta = np.full", "for round_number in"]
    assert np.exp(stored.run_cells(COUNTS, *steps)["eta"]) == pytest.approx(means.to_numpy())


@pytest.mark.parametrize("b", [(-2, 0.5), (-10, 2.5), (2, 2.5), (-10, -0.5)])
def test_the_sliders_show_the_log_likelihood_of_statsmodels(election, vote, b):
    label = logistic_regression.draw_curve(election, b0=b[0], b1=b[1]).get_label()
    assert label.endswith(f"is {vote.model.loglike(np.array(b)):.1f}.")


def test_the_sliders_can_come_close_to_the_top(election, vote):
    sliders = logistic_regression.INTERCEPT, logistic_regression.SLOPE
    grid = np.meshgrid(*(np.arange(each.low, each.high, each.step) for each in sliders))
    best = logistic_regression.score(logistic_regression.tally(election), *grid).max()
    assert vote.llf - 0.1 < best < vote.llf


def test_the_drawn_jump_is_newtons(election):
    model = sm.Logit(election["vote"], election["selfLR"] - 4.8)
    guess = np.array([0.4])
    jump = -model.score(guess)[0] / model.hessian(guess)[0, 0]
    figure = logistic_regression.draw_newton_step(election, center=4.8, guess=0.4)
    assert f"Its top is at {0.4 + jump:.2f}," in figure.get_label()


def test_the_effect_at_the_average_is_well_above_the_average_effect(election):
    fit = smf.logit("vote ~ selfLR + age + educ + income", election).fit(disp=0)
    assert fit.get_margeff(at="mean").margeff[0] > 1.5 * fit.get_margeff().margeff[0]


def test_the_expected_shares_have_the_mean_and_variance_that_the_lecture_gives():
    shares, k = counts.expected_shares(pd.Series([0.4]), 0.5), np.arange(counts.MOST + 1)
    assert shares @ k == pytest.approx(0.4)
    assert shares @ (k - 0.4) ** 2 == pytest.approx(0.4 + 0.5 * 0.4**2)


def test_no_extra_spread_is_the_poisson(means):
    poisson = counts.expected_shares(means, 0)
    assert poisson[0] == pytest.approx(stats.poisson.pmf(0, means).mean())
    assert poisson == pytest.approx(counts.expected_shares(means, 1e-6), abs=1e-5)


def test_one_alpha_puts_the_dots_on_the_bars(visits, means):
    seen = counts.observed_shares(visits["mdvis"])
    assert np.abs(counts.expected_shares(means, 1.3) - seen).max() < 0.015
    assert np.abs(counts.expected_shares(means, 0) - seen).max() > 0.2


@pytest.mark.parametrize("alpha", [0, 3])
def test_the_dots_stay_in_the_picture_at_both_ends_of_the_slider(visits, means, alpha):
    axes = counts.draw_dispersion(visits["mdvis"], means, alpha=alpha).axes[0]
    assert max(axes.lines[0].get_ydata()) < axes.get_ylim()[1]


@pytest.mark.parametrize("unit", KEYS)
def test_the_assignments_keys_stay_out(unit):
    assert [n for n in KEYS[unit].split() if stored.shows(unit, n) or stored.says(unit, n)] == []
