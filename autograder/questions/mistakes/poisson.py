"""Wrong ways to work with counts: deviance, dispersion, reweighting, rates and exposure."""

from typing import Any

import numpy as np
from scipy import stats
from scipy.special import kl_div, xlogy

from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake
from autograder.questions.reference import matrix_fit

_COUNT = "Count the degrees of freedom again: they are n − p, and p already counts the intercept."
_ROUNDS = 50
_LOG_SCALE = Mistake(
    "log not undone",
    "This is still on the log scale, where the model is a line. Undo the logarithm.",
)
_ONE_ROUND = Mistake(
    "one step only",
    "This is the result of the first round. Repeat it, with new means, weights and working "
    "response each time, and check that `return` comes after the loop.",
)


def _pearson(y: Any, mu: Any) -> Any:
    return np.sum((y - mu) ** 2 / mu)


def _reweighted(X: Any, y: Any, power: float, rounds: int, start: float | None = None) -> Any:
    """Reweight with each row's mean to this power, where the right power is 1."""
    mu = np.full(len(y), start or np.mean(y))
    for _ in range(rounds):
        weighted = X.T * mu**power
        b = np.linalg.solve(weighted @ X, weighted @ (np.log(mu) + (y - mu) / mu))
        mu = np.exp(X @ b)
    return b


DEVIANCE = (
    Mistake(
        "factor of 2 left out",
        "This is the shortfall in log likelihood. The deviance is a multiple of it.",
        lambda y, mu: kl_div(y, mu).sum(),
    ),
    Mistake(
        "zeros left out",
        "Your function skips the rows where the count is 0. Only their first term is zero: they "
        "still add the second.",
        lambda y, mu: 2 * kl_div(y, mu)[y > 0].sum(),
    ),
    Mistake(
        "log of zero",
        "Your result is NaN, because NumPy makes 0 × log 0 into NaN. Where a count is 0, take the "
        "first term as 0.",
        lambda y, mu: 2 * np.sum(y * np.log(y / mu) - (y - mu)),
    ),
    common.STORED_AS_INTEGERS.gives(lambda y, mu: 2 * np.sum(np.trunc(xlogy(y, y / mu)) - y + mu)),
    Mistake(
        "second term left out",
        "Your sum lacks the term y − μ. That adds up to zero for a fit with an intercept, but not "
        "for other means.",
        lambda y, mu: 2 * xlogy(y, y / mu).sum(),
    ),
    Mistake(
        "second term's sign",
        "The term y − μ is added in your sum, where it should be subtracted. Check the brackets.",
        lambda y, mu: 2 * np.sum(xlogy(y, y / mu) + (y - mu)),
    ),
    Mistake(
        "perfect model left out",
        "This is −2 times the log likelihood, which is the deviance only for zeros and ones. For "
        "counts, even the perfect model's log likelihood is below zero.",
        lambda y, mu: -2 * stats.poisson.logpmf(y, mu).sum(),
    ),
    Mistake(
        "Pearson for deviance",
        "This is the sum of the squared Pearson residuals. The deviance has a logarithm in it.",
        _pearson,
    ),
)

DISPERSION = (
    Mistake(
        "not divided by the degrees of freedom",
        "This is the sum of the squared Pearson residuals. The dispersion is about their average.",
        lambda y, mu, p: _pearson(y, mu),
    ),
    Mistake("n for n − p", _COUNT, lambda y, mu, p: _pearson(y, mu) / len(y)),
    Mistake("n − 1 for n − p", _COUNT, lambda y, mu, p: _pearson(y, mu) / (len(y) - 1)),
    Mistake("intercept counted twice", _COUNT, lambda y, mu, p: _pearson(y, mu) / (len(y) - p - 1)),
    Mistake(
        "residuals not scaled",
        "This is the plain residual variance. Set each squared residual against the variance that "
        "the model claims for its row.",
        lambda y, mu, p: np.sum((y - mu) ** 2) / (len(y) - p),
    ),
    Mistake(
        "mean for its root",
        "You divide each residual by its mean and then square it. A Pearson residual is divided by "
        "the Poisson standard deviation.",
        lambda y, mu, p: np.sum(((y - mu) / mu) ** 2) / (len(y) - p),
    ),
    Mistake(
        "root of the dispersion",
        "This is the square root of the dispersion. The dispersion is a ratio of variances.",
        lambda y, mu, p: np.sqrt(_pearson(y, mu) / (len(y) - p)),
    ),
    Mistake(
        "deviance for Pearson",
        "This divides the deviance by its degrees of freedom. Use the Pearson residuals.",
        lambda y, mu, p: 2 * kl_div(y, mu).sum() / (len(y) - p),
    ),
    Mistake(
        "raw variance over mean",
        "This is the counts' variance over their mean, which ignores the predictors. Measure each "
        "count from its own fitted mean.",
        lambda y, mu, p: np.var(y, ddof=1) / np.mean(y),
    ),
)

REWEIGHTING = (
    _ONE_ROUND.gives(lambda X, y: _reweighted(X, y, 1, rounds=1)),
    _ONE_ROUND.gives(lambda X, y: _reweighted(X, y, 1, rounds=1, start=1)),
    Mistake(
        "weights left out",
        "Your rounds use ordinary least squares, or weights that never change. Each round weights "
        "a row by its current mean.",
        lambda X, y: _reweighted(X, y, 0, _ROUNDS),
    ),
    Mistake(
        "weights squared",
        "Your weights are the squares of the means. If you multiply both X and the working "
        "response by something, it must be the root of the weight.",
        lambda X, y: _reweighted(X, y, 2, _ROUNDS),
    ),
    Mistake(
        "least squares for Poisson",
        "This is the least squares line of the counts. The Poisson model's line is in the log of "
        "the mean.",
        lambda X, y: matrix_fit(X, y).params,
    ),
    Mistake(
        "log of the counts",
        "This is least squares on log(1 + y). Poisson regression takes the log of the mean, and "
        "never that of a count.",
        lambda X, y: matrix_fit(X, np.log1p(y)).params,
    ),
    Mistake(
        "rate ratios for coefficients",
        "These are the coefficients after `np.exp`. Return them on the log scale.",
        lambda X, y: np.exp(matrix_fit(X, y, "poisson").params),
    ),
)


def expected_total(eta: float, people: int, years: float) -> list[Mistake]:
    """For the events of several people over several years, whose log rate is `eta`."""
    part = Mistake(
        "part of the exposure",
        "Your exposure counts the people or the years, but not both. How many person-years is it?",
    )
    exposure = people * years
    return [
        Mistake(
            "rate for total",
            "This is the rate, for one person in one year. A total also needs the exposure.",
            np.exp(eta),
        ),
        part.gives(people * np.exp(eta)),
        part.gives(years * np.exp(eta)),
        _LOG_SCALE.gives(eta + np.log(exposure)),
        _LOG_SCALE.gives(eta * exposure),
        _LOG_SCALE.gives(eta),
        Mistake(
            "exposure logged twice",
            "The rate is multiplied by the log of the exposure. `exposure=` takes the person-years "
            "themselves, and only `offset=` takes their log.",
            np.exp(eta) * np.log(exposure),
        ),
    ]


def rate_ratio(slope: float, step: float, full: float) -> list[Mistake]:
    """For the rate ratio of a step of several units, in the student's own sample."""
    added = Mistake(
        "ratios added",
        "You multiply one unit's ratio, or its percent change, by the number of units. Each unit "
        "multiplies the rate again, so the step belongs inside the exponential.",
    )
    percent = Mistake(
        "change for ratio",
        "This is the relative change. The question asks for the factor that multiplies the rate.",
    )
    return [
        common.FULL_DATA.gives(np.exp(step * full)),
        Mistake("one unit for the step", "This is the ratio for one unit only.", np.exp(slope)),
        added.gives(step * np.exp(slope)),
        added.gives(1 + step * np.expm1(slope)),
        _LOG_SCALE.gives(step * slope),
        _LOG_SCALE.gives(slope),
        percent.gives(np.expm1(step * slope)),
        percent.gives(100 * np.expm1(step * slope)),
        Mistake(
            "ratio upside down",
            "This sets the lower value's rate over the higher one's. Turn it over.",
            np.exp(-step * slope),
        ),
    ]


def quasi_error(fit: Any, term: str, full: float) -> list[Mistake]:
    """For a standard error of `fit`, a quasi-Poisson fit to the student's own sample."""
    plain = fit.bse[term] / np.sqrt(fit.scale)
    return [
        common.FULL_DATA.gives(full),
        Mistake(
            "dispersion ignored",
            "This is the Poisson standard error, which takes the variance to equal the mean.",
            plain,
        ),
        Mistake(
            "dispersion for its root",
            "You multiply by the dispersion. That is the factor for a variance: what is it for a "
            "standard error?",
            plain * fit.scale,
        ),
        Mistake(
            "divided by the dispersion",
            "You have divided where you should multiply. More spread means more doubt.",
            plain / np.sqrt(fit.scale),
        ),
        Mistake(
            "deviance for Pearson",
            "Your dispersion comes from the deviance. Use the one from the Pearson residuals.",
            plain * np.sqrt(fit.deviance / fit.df_resid),
        ),
        Mistake(
            "sandwich for quasi-Poisson",
            "This is a sandwich standard error, which is another remedy. Quasi-Poisson scales the "
            "Poisson standard error with the help of the dispersion.",
            lambda: fit.model.fit(cov_type="HC0").bse[term],
        ),
        Mistake(
            "intercept's standard error",
            "This is the standard error of the intercept. Take the slope's out by name.",
            fit.bse["Intercept"],
        ),
    ]
