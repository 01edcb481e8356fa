"""Wrong ways to work with curves: going back from a log, hinges, and a spline's slopes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake


def smeared_mean(fitted_log: float, fit: Any) -> list[Mistake]:
    """For the mean that a model of log y gives, with the smearing factor."""
    typical, factor = np.exp(fitted_log), np.exp(fit.resid).mean()
    still_log = Mistake(
        "still on the log scale", "This is still a logarithm. Go back to the response's own units."
    )
    return [
        Mistake(
            "typical value for mean",
            "This is the typical value, which lies below the mean. It still needs the smearing "
            "factor. Take exp of each residual first, and average afterwards.",
            typical,
        ),
        still_log.gives(fitted_log),
        still_log.gives(fitted_log * factor),
        Mistake(
            "normal errors assumed",
            "This uses exp(σ²/2), which is right if the errors are normal. The question asks for "
            "the smearing factor, which comes from the residuals themselves.",
            typical * np.exp(fit.scale / 2),
        ),
        Mistake("factor added", "The smearing factor multiplies. You added it.", typical + factor),
        Mistake("factor for mean", "This is the smearing factor alone.", factor),
    ]


def _basis(column: Callable[[Any, float], Any]) -> Callable[[Any, Any], Any]:
    return lambda x, knots: np.column_stack([np.ones(len(x)), x, *(column(x, c) for c in knots)])


_hinges = _basis(lambda x, c: np.maximum(x - c, 0))
HINGE_BASIS = (
    Mistake(
        "step for hinge",
        "Your columns are indicators, which make the line jump at a knot. A hinge starts from "
        "zero there, and climbs.",
        _basis(lambda x, c: x > c),
    ),
    Mistake(
        "knot not subtracted",
        "Past its knot your column is x itself, so the line jumps there. A hinge measures the "
        "distance from the knot.",
        _basis(lambda x, c: x * (x > c)),
    ),
    Mistake(
        "knot not subtracted",
        "Your column is flat up to the knot, but at the knot's height. A hinge is zero there.",
        _basis(np.maximum),
    ),
    Mistake(
        "not cut off at zero",
        "Your columns go negative before their knots. Each is then only x, shifted, and cannot "
        "bend the line.",
        _basis(lambda x, c: x - c),
    ),
    Mistake(
        "hinge reversed",
        "Your hinges are zero after their knots. They should be zero before them.",
        _basis(lambda x, c: np.maximum(c - x, 0)),
    ),
    common.STORED_AS_INTEGERS.gives(lambda x, knots: np.trunc(_hinges(x, knots))),
    Mistake(
        "x left out",
        "The hinges are there, but x itself is not, so the first piece could only be flat.",
        lambda x, knots: np.delete(_hinges(x, knots), 1, axis=1),
    ),
    Mistake(
        "no intercept column",
        "The column of ones that carries the intercept is missing.",
        lambda x, knots: _hinges(x, knots)[:, 1:],
    ),
    Mistake(
        "design matrix transposed",
        "Rows and columns have changed places. A design matrix has one row per observation.",
        lambda x, knots: _hinges(x, knots).T,
    ),
)


def last_slope(slopes: Any, full: Any) -> list[Mistake]:
    """For a linear spline's last slope. Each argument has the coefficients of x and the hinges."""
    return [
        common.FULL_DATA.gives(np.sum(full)),
        Mistake(
            "change in slope for slope",
            "This is the last hinge's coefficient, which is how much the slope changes there.",
            slopes[-1],
        ),
        Mistake(
            "earlier hinge left out",
            "An earlier hinge is missing from your sum. Once a hinge has begun, it goes on.",
            slopes[0] + slopes[-1],
        ),
        Mistake(
            "first slope left out",
            "This adds up the changes in slope, but not the slope that they change.",
            np.sum(slopes[1:]),
        ),
        *map(
            Mistake("other piece", "This is the slope of an earlier piece.").gives,
            np.cumsum(slopes)[:-1],
        ),
    ]
