"""Wrong ways to judge an effect: balance, partialling out and omitted-variable bias."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake
from autograder.questions.reference import line, matrix_fit

NOT_ADJUSTED = Mistake(
    "nothing adjusted for",
    "This is the plain comparison of the two groups. The covariates belong in the model too.",
)


def _on(slips: Sequence[Mistake], *arguments: Any) -> list[Mistake]:
    """Return a function's mistakes as they show in one value."""
    return [slip.gives(lambda slip=slip: slip.result(*arguments)) for slip in slips]


def plain_gap(controls: float, gap: float) -> list[Mistake]:
    """For the treated group's mean less the controls'."""
    one_mean = Mistake(
        "one mean for the gap", "This is one group's mean. The question compares the two groups."
    )
    return [one_mean.gives(controls), one_mean.gives(controls + gap)]


def _gap_over(scale: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Return the gap between the groups' means, over a scale worked out from the two groups."""

    def result(x: Any, treat: Any) -> Any:
        treated, controls = x[treat == 1], x[treat == 0]
        return (treated.mean() - controls.mean()) / scale(treated, controls)

    return result


def _pooled(a: Any, b: Any) -> Any:
    return np.sqrt(np.average([a.var(), b.var()], weights=[len(a) - 1, len(b) - 1]))


_ONE_GROUP = Mistake(
    "one group's spread", "The gap is divided by one group's standard deviation. Use both groups."
)
STANDARDIZED_DIFFERENCE = (
    common.N_FOR_N_MINUS_1.gives(_gap_over(lambda a, b: np.sqrt((np.var(a) + np.var(b)) / 2))),
    Mistake(
        "variances weighted by size",
        "The larger group's variance gets more weight, as in Cohen's d. Here they count equally.",
        _gap_over(_pooled),
    ),
    Mistake(
        "standard deviations averaged",
        "The two standard deviations are averaged. Average the variances, and then take the root.",
        _gap_over(lambda a, b: (a.std() + b.std()) / 2),
    ),
    Mistake(
        "variances added",
        "The two variances are added but not halved, so this is not a typical standard deviation.",
        _gap_over(lambda a, b: np.sqrt(a.var() + b.var())),
    ),
    common.VARIANCE_FOR_SD.gives(_gap_over(lambda a, b: (a.var() + b.var()) / 2)),
    Mistake(
        "spread of both groups together",
        "The gap is divided by the standard deviation of the whole column, which the gap itself "
        "inflates. Take each group's variance apart.",
        _gap_over(lambda a, b: np.concatenate([a, b]).std(ddof=1)),
    ),
    Mistake(
        "t for standardized difference",
        "This is a t statistic: the gap over its standard error, which shrinks with more rows. "
        "Divide by a standard deviation.",
        _gap_over(lambda a, b: np.sqrt(a.var() / len(a) + b.var() / len(b))),
    ),
    _ONE_GROUP.gives(_gap_over(lambda a, b: a.std())),
    _ONE_GROUP.gives(_gap_over(lambda a, b: b.std())),
    Mistake(
        "not standardized",
        "This is the gap between the means, still in the covariate's own units.",
        _gap_over(lambda a, b: 1),
    ),
)


def own_balance(x: Any, treat: Any, other: Any, full: tuple[Any, Any]) -> list[Mistake]:
    """For the balance of the student's own sample. `other` is the column that tempts."""
    right = _gap_over(lambda a, b: np.sqrt((a.var() + b.var()) / 2))
    return [
        common.FULL_DATA.gives(lambda: right(*full)),
        common.WRONG_VARIABLE.gives(lambda: right(other, treat)),
        *_on(STANDARDIZED_DIFFERENCE, x, treat),
    ]


def _slope(x: Any, y: Any) -> Any:
    return line(x, y).params[1]


def _left(others: Any, column: Any) -> Any:
    return matrix_fit(others, column).resid


_X_AS_IT_WAS = Mistake(
    "x not partialled out",
    "The covariates are taken out of y, but x is used as it was. A coefficient rests on the part "
    "of x that they do not predict.",
)
PARTIALLED_SLOPE = (
    Mistake(
        "unadjusted slope",
        "This is the slope of y on x alone. Nothing has been held fixed.",
        lambda x, others, y: _slope(x, y),
    ),
    _X_AS_IT_WAS.gives(lambda x, others, y: _slope(x, _left(others, y))),
    _X_AS_IT_WAS.gives(lambda x, others, y: x @ _left(others, y) / (x @ x)),
    Mistake(
        "fitted values for residuals",
        "This uses the parts that the covariates predict. Partialling out keeps what they miss.",
        lambda x, others, y: (
            np.mean((y - _left(others, y)) * (x - _left(others, x)))
            / np.mean((x - _left(others, x)) ** 2)
        ),
    ),
    common.SWAPPED.gives(lambda x, others, y: _slope(_left(others, y), _left(others, x))),
    common.R_FOR_SLOPE.gives(
        lambda x, others, y: np.corrcoef(_left(others, x), _left(others, y))[0, 1]
    ),
    common.MIXED_DIVISORS.gives(
        lambda x, others, y: _slope(_left(others, x), y) * len(y) / (len(y) - 1)
    ),
)


def _long(x: Any, z: Any, y: Any) -> Any:
    """Return the long regression's intercept, and its slopes of x and z."""
    return matrix_fit(np.column_stack([np.ones(len(x)), x, z]), y).params


OMITTED_VARIABLE_BIAS = (
    Mistake(
        "link regression reversed",
        "Your link regression predicts x from z. The formula needs how much z comes with a step "
        "in x.",
        lambda x, z, y: _long(x, z, y)[2] * _slope(z, x),
    ),
    Mistake(
        "z's slope from a short regression",
        "The slope of z comes from y on z alone. Take it from the long regression, where x is "
        "held fixed.",
        lambda x, z, y: _slope(z, y) * _slope(x, z),
    ),
    Mistake(
        "x's slope for z's",
        "The product uses the long regression's slope of x. It is the omitted variable's slope "
        "that gets passed on.",
        lambda x, z, y: _long(x, z, y)[1] * _slope(x, z),
    ),
    common.NO_INTERCEPT.gives(
        lambda x, z, y: matrix_fit(np.column_stack([x, z]), y).params[1] * (x @ z) / (x @ x)
    ),
    common.R_FOR_SLOPE.gives(lambda x, z, y: _long(x, z, y)[2] * np.corrcoef(x, z)[0, 1]),
    common.MIXED_DIVISORS.gives(
        lambda x, z, y: _long(x, z, y)[2] * _slope(x, z) * len(y) / (len(y) - 1)
    ),
    *(
        Mistake("one slope for the bias", f"This is {which}. The bias takes two slopes.", slope)
        for which, slope in (
            ("the short regression's slope", lambda x, z, y: _slope(x, y)),
            ("the long regression's slope of x", lambda x, z, y: _long(x, z, y)[1]),
            ("the long regression's slope of z", lambda x, z, y: _long(x, z, y)[2]),
        )
    ),
)


def own_bias(x: Any, z: Any, y: Any, full: Sequence[Any]) -> list[Mistake]:
    """For the bias in the student's own sample. `full` is the full table's x, z and y."""
    return [
        common.FULL_DATA.gives(lambda: _long(*full)[2] * _slope(full[0], full[1])),
        Mistake(
            "x and z swapped",
            "This is the bias in the covariate's slope from leaving out the treatment. Which of "
            "the two is left out?",
            lambda: _long(z, x, y)[2] * _slope(z, x),
        ),
        *_on(OMITTED_VARIABLE_BIAS, x, z, y),
    ]
