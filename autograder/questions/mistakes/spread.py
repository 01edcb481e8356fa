"""Wrong ways to allow for uneven spread: sandwich standard errors and weighted least squares."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake
from autograder.questions.reference import matrix_fit


def _sandwich(variances: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Standard errors, with each row's variance guessed from its residual and its leverage."""

    def result(design: Any, y: Any) -> Any:
        pull = np.linalg.pinv(design)
        guesses = variances(matrix_fit(design, y).resid, np.sum(design * pull.T, axis=1))
        return np.sqrt(pull**2 @ guesses)

    return result


SANDWICH_SE = (
    Mistake(
        "ordinary for robust",
        "These are the ordinary standard errors, with one variance for all the rows. The sandwich "
        "gives each row its own.",
        lambda X, y: matrix_fit(X, y).bse,
    ),
    Mistake(
        "leverage left out",
        "This is HC0, which uses the squared residuals as they are. HC3 first makes up for each "
        "row's pull on the fit.",
        lambda X, y: matrix_fit(X, y).HC0_se,
    ),
    Mistake(
        "leverage left out",
        "This is HC1, which enlarges every squared residual alike. HC3 enlarges each by its own "
        "row's leverage.",
        lambda X, y: matrix_fit(X, y).HC1_se,
    ),
    Mistake(
        "1 − h not squared",
        "This is HC2, which divides each squared residual by 1 − h. Look again at the power.",
        lambda X, y: matrix_fit(X, y).HC2_se,
    ),
    Mistake(
        "h squared for 1 − h squared",
        "Only the leverage is squared in your denominator. Check the brackets.",
        _sandwich(lambda e, h: e**2 / (1 - h**2)),
    ),
    Mistake(
        "multiplied for divided",
        "You multiply by the leverage's factor, which shrinks the residuals further. They are "
        "already too small where the leverage is high.",
        _sandwich(lambda e, h: (e * (1 - h)) ** 2),
    ),
    Mistake(
        "variance for standard error",
        "This is the diagonal of the sandwich, which holds variances. One step is left.",
        lambda X, y: matrix_fit(X, y).HC3_se ** 2,
    ),
    Mistake(
        "matrix for its diagonal",
        "This is the whole sandwich. The standard errors come from its diagonal.",
        lambda X, y: matrix_fit(X, y, cov_type="HC3").cov_params(),
    ),
    Mistake(
        "one standard error for all",
        "This is the standard error of one slope. Return one for every column of X.",
        lambda X, y: matrix_fit(X, y).HC3_se[1],
    ),
)

_UNWEIGHTED = Mistake(
    "weights left out", "This is the ordinary fit, in which every row counts the same."
)
WEIGHTED_LS = (
    _UNWEIGHTED.gives(lambda X, y, w: matrix_fit(X, y).params),
    Mistake(
        "weights squared",
        "Each weight enters twice, as it does when both X and y are multiplied by it. The "
        "criterion has each squared residual times its weight, once.",
        lambda X, y, w: matrix_fit(X, y, weights=w**2).params,
    ),
    Mistake(
        "root of the weights",
        "You weight each squared residual by the square root of w. Roots belong on the rows of X "
        "and y, and the weights themselves in W.",
        lambda X, y, w: matrix_fit(X, y, weights=np.sqrt(w)).params,
    ),
    Mistake(
        "weights upside down",
        "You divide by the weights. They are already one over the variances: a row with a larger "
        "weight must count for more.",
        lambda X, y, w: matrix_fit(X, y, weights=1 / w).params,
    ),
    Mistake(
        "weights on one side",
        "The weights are in the left side of the normal equations, but not in the right.",
        lambda X, y, w: np.linalg.solve((X.T * w) @ X, X.T @ y),
    ),
    Mistake(
        "weights on one side",
        "The weights are in the right side of the normal equations, but not in the left.",
        lambda X, y, w: matrix_fit(X, w * y).params,
    ),
)


def own_robust_se(design: Any, y: Any, full: Any) -> list[Mistake]:
    """For the slope's HC3 standard error in the student's own sample. `full` is the table's fit."""
    fit = matrix_fit(design, y)
    return [
        common.FULL_DATA.gives(full.HC3_se.iloc[1]),
        *(slip.gives(slip.result_on((design, y))[1]) for slip in SANDWICH_SE[:-2]),
        Mistake("intercept for slope", "This is the intercept's standard error.", fit.HC3_se[0]),
        Mistake("slope for its standard error", "This is the slope itself.", fit.params[1]),
    ]


def own_weighted_slope(design: Any, y: Any, sd: Any, full: Any) -> list[Mistake]:
    """For the slope when the errors' standard deviation is in proportion to `sd`."""

    def slope(power: int) -> Any:
        return matrix_fit(design, y, weights=np.asarray(sd) ** power).params[1]

    upside_down = Mistake(
        "weights upside down", "Your weights are largest for the noisiest rows. Turn them over."
    )
    return [
        common.FULL_DATA.gives(full.params.iloc[1]),
        _UNWEIGHTED.gives(slope(0)),
        Mistake(
            "standard deviation for variance",
            "Your weights are one over the standard deviation. They should be one over the "
            "variance.",
            slope(-1),
        ),
        upside_down.gives(slope(1)),
        upside_down.gives(slope(2)),
        Mistake("weights squared", "Your weights are the squares of the right ones.", slope(-4)),
        common.INTERCEPT_FOR_SLOPE.gives(matrix_fit(design, y, weights=sd**-2).params[0]),
    ]
