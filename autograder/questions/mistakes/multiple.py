"""Wrong ways to work with several predictors: indicators, adjusted R² and the nested F test."""

from typing import Any

import numpy as np

from autograder.questions.formulas import f_statistic
from autograder.questions.mistakes import common, values
from autograder.questions.mistakes.mistake import Mistake
from autograder.questions.reference import matrix_fit

_COUNT = "Count the coefficients again: p is the number of columns of X, the ones among them."
OTHER_GROUP = Mistake(
    "other group",
    "This is the result for the other sex. The indicator is 1 for B and 0 for the baseline, A.",
)
STAR = Mistake(
    "* for + in a formula",
    "In a formula `*` also adds the two predictors' interaction. `+` adds a predictor alone.",
)


def _adjusted(design: Any, y: Any, p: int, lost: int = 1) -> Any:
    return 1 - (1 - matrix_fit(design, y).rsquared) * (len(y) - lost) / (len(y) - p)


ADJUSTED_R_SQUARED = (
    Mistake(
        "plain for adjusted R²",
        "This is plain R². Divide each sum of squares by its degrees of freedom first.",
        lambda X, y: matrix_fit(X, y).rsquared,
    ),
    Mistake("intercept counted twice", _COUNT, lambda X, y: _adjusted(X, y, X.shape[1] + 1)),
    Mistake("intercept not counted", _COUNT, lambda X, y: _adjusted(X, y, X.shape[1] - 1)),
    Mistake(
        "n − 2 for n − p",
        "Your function uses n − 2 degrees of freedom, which is right only for one predictor.",
        lambda X, y: _adjusted(X, y, 2),
    ),
    Mistake(
        "n for n − 1",
        "The total sum of squares is divided by n. Estimating the mean uses a degree of freedom.",
        lambda X, y: _adjusted(X, y, X.shape[1], lost=0),
    ),
    Mistake(
        common.UNEXPLAINED.name,
        "This is 1 minus adjusted R², the share left unexplained. One subtraction is missing.",
        lambda X, y: 1 - matrix_fit(X, y).rsquared_adj,
    ),
)


NESTED_F = (
    Mistake(
        "not divided by the extra coefficients",
        "The drop in RSS must be taken per extra coefficient. With one extra it makes no "
        "difference, so try two.",
        lambda small, large, y: f_statistic(small, large, y) * (large.shape[1] - small.shape[1]),
    ),
    Mistake(
        "small model in the denominator",
        "The denominator uses the small model's residual variance. The yardstick is the large "
        "model's, which holds whether or not the extra terms matter.",
        lambda s, big, y: (
            f_statistic(s, big, y) * matrix_fit(big, y).scale / matrix_fit(s, y).scale
        ),
    ),
    Mistake(
        "small model in the denominator",
        "The denominator uses the small model's RSS. The yardstick is the large model's.",
        lambda s, big, y: f_statistic(s, big, y) * matrix_fit(big, y).ssr / matrix_fit(s, y).ssr,
    ),
    Mistake(
        "intercept counted twice",
        _COUNT,
        lambda small, large, y: f_statistic(small, large, y) * (1 - 1 / (len(y) - large.shape[1])),
    ),
    Mistake(
        "overall for nested F",
        "This tests the large model against a flat line. Test it against the small model.",
        lambda small, large, y: matrix_fit(large, y).fvalue,
    ),
)


def indicator_design(matrix: Any) -> list[Mistake]:
    """For a design matrix whose last column is an indicator."""
    flipped = np.column_stack([matrix[:, :-1], 1 - matrix[:, -1]])
    both = Mistake(
        "an indicator for every group",
        "The two indicators add up to the column of ones, so X′X has no inverse. The baseline "
        "group needs none.",
    )
    return [
        OTHER_GROUP.gives(flipped),
        both.gives(np.column_stack([flipped, matrix[:, -1]])),
        both.gives(np.column_stack([matrix, flipped[:, -1]])),
        *values.design(matrix),
    ]


def group_slope(baseline: float, difference: float, common_slope: float) -> list[Mistake]:
    """For the second group's slope in a model with an interaction."""
    return [
        OTHER_GROUP.gives(baseline),
        Mistake(
            "difference for slope",
            "This is the interaction's coefficient, the difference between the two groups' slopes.",
            difference,
        ),
        Mistake(
            "no interaction",
            "This is the slope that both groups share when there is no interaction. Use `*`.",
            common_slope,
        ),
    ]


def own_f(small: Any, large: Any, y: Any, full: Any) -> list[Mistake]:
    """For the F statistic of one extra column in the student's own sample."""
    fit = matrix_fit(large, y)
    return [
        common.FULL_DATA.gives(full),
        Mistake("t for F", "This is the t statistic. How is F related to it?", fit.tvalues[-1]),
        Mistake("p-value for F", "This is the test's p-value, not its F.", fit.pvalues[-1]),
        *(slip.gives(lambda slip=slip: slip.result(small, large, y)) for slip in NESTED_F[1:]),
    ]
