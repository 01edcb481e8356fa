"""Right results for the first six units' functions, which the catalogue of mistakes varies.

Source notebooks of releases 0.1 and 0.2 call these through `hidden`.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from autograder.questions.reference import line, matrix_fit


def rss_of_line(b0: float, b1: float, x: ArrayLike, y: ArrayLike) -> float:
    """Return the residual sum of squares of any line, as statsmodels predicts from it."""
    model = line(x, y).model
    return float(np.sum((model.endog - model.predict([b0, b1])) ** 2))


def z_scores(x: ArrayLike) -> Any:
    """Return z-scores: the residuals of a model with only an intercept, over its sigma."""
    mean_only = matrix_fit(np.ones(np.size(x)), x)
    return mean_only.resid / np.sqrt(mean_only.scale)


def interval_for_mean(x: ArrayLike, y: ArrayLike, x0: float) -> Any:
    return line(x, y).get_prediction([1, x0]).conf_int()


def interval_for_new(x: ArrayLike, y: ArrayLike, x0: float) -> Any:
    return line(x, y).get_prediction([1, x0]).conf_int(obs=True)


def leverages(x: ArrayLike) -> Any:
    """Return the leverages, which are the same whatever the response is."""
    return line(x, x).get_influence().hat_matrix_diag


def cooks_distances(x: ArrayLike, y: ArrayLike) -> Any:
    return line(x, y).get_influence().cooks_distance[0]


def f_statistic(small: ArrayLike, large: ArrayLike, y: ArrayLike) -> Any:
    """Return the F statistic for the columns that one design matrix adds to another."""
    return matrix_fit(large, y).compare_f_test(matrix_fit(small, y))[0]
