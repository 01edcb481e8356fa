"""Wrong ways to compute leverage, Cook's distance, a log–log slope and a table of means."""

from typing import Any

import numpy as np

from autograder.questions.formulas import leverages
from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake
from autograder.questions.reference import line

LEVERAGE = (
    Mistake(
        "1/n left out",
        "Your leverages are all a little too small. Even a point at the mean has some leverage.",
        lambda x: leverages(x) - 1 / len(x),
    ),
    Mistake(
        "variance for sum of squares",
        "You divide by the variance of x, so leverages can pass 1. Divide by its sum of squares.",
        lambda x: 1 / len(x) + (x - x.mean()) ** 2 / x.var(),
    ),
    Mistake(
        "not squared",
        "Some of your leverages are negative or too small: the distance from the mean is squared.",
        lambda x: 1 / len(x) + (x - x.mean()) / ((x - x.mean()) ** 2).sum(),
    ),
    common.NOT_CENTERED.gives(lambda x: 1 / len(x) + x**2 / (x @ x)),
    common.NOT_CENTERED.gives(lambda x: 1 / len(x) + (x - x.mean()) ** 2 / (x @ x)),
)


def _cook(x: Any, y: Any, p: int = 2, power: int = 2, lost: int = 2) -> Any:
    fit, h = line(x, y), leverages(x)
    return fit.resid**2 * h / (p * fit.ssr / (len(x) - lost) * (1 - h) ** power)


COOKS_DISTANCE = (
    Mistake(
        "intercept not counted",
        "Your distances are twice too large. p counts every coefficient, the intercept too.",
        lambda x, y: _cook(x, y, p=1),
    ),
    Mistake(
        "1 − h not squared",
        "Your distances are too small, most of all where leverage is high. Look at the power of "
        "1 − h.",
        lambda x, y: _cook(x, y, power=1),
    ),
    Mistake(
        "sigma for variance",
        "Squared residuals are divided by sigma, which leaves units behind. Cook's distance has "
        "none.",
        lambda x, y: _cook(x, y) * np.sqrt(line(x, y).scale),
    ),
    *(
        Mistake(
            name,
            "Your distances are a little too large, because the residual variance is too small. "
            "How many degrees of freedom are left after fitting a line?",
            lambda x, y, lost=lost: _cook(x, y, lost=lost),
        )
        for lost, name in enumerate(("n for n − 2", "n − 1 for n − 2"))
    ),
    common.SWAPPED.gives(lambda x, y: _cook(y, x)),
)


def largest_cook(x: Any, y: Any, full_x: Any, full_y: Any) -> list[Mistake]:
    """For the largest Cook's distance in the student's own sample."""
    return [
        common.FULL_DATA.gives(lambda: _cook(full_x, full_y).max()),
        Mistake(
            "leverage for Cook's distance", "This is the largest leverage.", leverages(x).max()
        ),
        Mistake(
            "position for value",
            "This is the row's position. The question asks for its Cook's distance.",
            lambda: _cook(x, y).argmax(),
        ),
    ]


def log_slope(x: Any, y: Any, full_x: Any, full_y: Any) -> list[Mistake]:
    """For the log–log slope in the student's own sample."""
    one_log = Mistake("only one variable logged", "Only one variable is logged. Log them both.")
    return [
        common.FULL_DATA.gives(lambda: line(np.log(full_x), np.log(full_y)).params[1]),
        common.SWAPPED.gives(lambda: line(np.log(y), np.log(x)).params[1]),
        one_log.gives(lambda: line(x, np.log(y)).params[1]),
        one_log.gives(lambda: line(np.log(x), y).params[1]),
    ]


def group_means(table: Any, keys: list[str], columns: list[str]) -> list[Mistake]:
    """For one row of means per group."""
    groups = table.groupby(keys)[columns]
    one_key = Mistake(
        "grouped by too little",
        "Your rows are grouped by only one of the columns that together identify a row.",
    )
    return [
        *(one_key.gives(lambda key=key: table.groupby(key)[columns].mean()) for key in keys),
        Mistake(
            "first row for mean",
            "You keep each group's first row and drop the rest. Average them instead.",
            groups.first,
        ),
        Mistake("sum for mean", "These are each group's totals, not its means.", groups.sum),
        Mistake("median for mean", "These are each group's medians, not its means.", groups.median),
    ]
