"""The simulated data sets that a student's function is tried on.

They differ from the lecture's in sign, size and scale, but are well enough conditioned for
`inv(X.T @ X)` and sums of raw products to keep far more than six digits. On those for logistic and
Poisson regression, Newton's method converges from zero within ten steps.
"""

from functools import cache
from typing import Any

import numpy as np
from scipy.special import expit

Columns = tuple[Any, ...]


@cache
def linear_pairs() -> dict[str, Columns]:
    # RandomState's stream is frozen, so an upgrade of NumPy cannot change a verdict.
    draw = np.random.RandomState(430).standard_normal

    def around(x: Any, intercept: Any, slope: float, sigma: float) -> Columns:
        return x, intercept + slope * x + sigma * draw(len(x))

    return {
        "data with a rising line and repeated x values": around(
            np.round(12 + 3 * draw(41)), 7.3, 1.9, 4.1
        ),
        "data with a falling line and negative values": around(-2 + 5 * draw(24), -11.7, -3.4, 9.0),
        "data with only four rows": around(np.array([3.1, 0.4, 7.9, 5.2]), 21.0, 2.6, 3.7),
        "data on a small scale": around(0.02 + 0.006 * draw(33), 0.62, -21, 0.08),
        "data on a large scale": around(5200 + 1900 * draw(150), -8300, 14.6, 21000),
        "data that lie almost on a line": around(3 * draw(12), 4.4, 6.1, 0.5),
        "data with an outlier": around(8 + draw(48), 30 + 70 * (np.arange(48) == 17), -2.7, 1.3),
        "counts with zeros and repeated rows": (
            np.array([0, 3, 0, 1, 1, 4, 2, 1, 5, 3, 0], dtype=float),
            np.array([0, 7, 0, 4, 4, 6, 0, 4, 13, 7, 3], dtype=float),
        ),
    }


@cache
def linear_designs() -> dict[str, Columns]:
    draw = np.random.RandomState(6243).standard_normal

    def around(rows: int, coefficients: list[float], scale: Any) -> Columns:
        # The shared column makes the predictors correlated, so separate lines give other slopes.
        predictors = scale * (1 + draw((rows, 1)) + draw((rows, len(coefficients) - 1)))
        design = np.column_stack([np.ones(rows), predictors])
        return design, design @ coefficients + np.median(scale) * draw(rows)

    return {
        "data with one predictor": around(30, [-14.2, 3.7], 2.0),
        "data with two predictors and only six rows": around(6, [9.1, -4.3, 5.9], 1.0),
        "data with three predictors on a small scale": around(40, [0.7, 2.4, -1.6, 3.1], 0.1),
        "data with five predictors": around(80, [260, 1.8, -2.9, 4.2, -1.3, 3.3], 40.0),
        "data with predictors in very different units": around(
            25, [17.0, 150.0, 3.2, -0.06], np.array([0.04, 2.0, 90.0])
        ),
        "counts with zeros, repeated rows and almost no trend": (
            np.array([[1, i % 3, i % 2] for i in range(11)], dtype=float),
            np.array([0, 7, 9, 4, 4, 0, 0, 7, 2, 13, 3], dtype=float),
        ),
    }


@cache
def glm_designs(binary: bool, single: bool) -> dict[str, Columns]:
    """Return designs with yes-or-no or count responses, with a `single` predictor or several."""
    random = np.random.RandomState(1996)

    def around(
        rows: int, coefficients: list[float], scale: float = 1, center: float = 0
    ) -> Columns:
        """The coefficients are per standard deviation, so the scale cannot make a fit extreme."""
        effects = coefficients[:2] if single else coefficients
        z = (random.standard_normal((rows, 1)) + random.standard_normal((rows, len(effects)))) / 1.4
        z[:, 0] = 1
        predictor = z @ effects
        y = (
            random.binomial(1, expit(predictor))
            if binary
            else random.poisson(np.exp(predictor / 2))
        )
        z[:, 1:] = center + scale * z[:, 1:]
        return z, y.astype(float)

    return {
        "data with a rising trend": around(60, [0.6, 1.1]),
        "data with a falling trend and few rows": around(25, [0.9, -0.9, 0.4], 2, -1),
        "data where most responses are 0": around(120, [-1.6, 0.8, -0.5]),
        "data on a small scale": around(70, [1.2, -0.7, 0.5, 0.3], 0.2, 0.1),
        "data on a large scale": around(150, [0.4, 0.9, -0.6, 0.3, -0.4], 8, 20),
        "data with almost no trend": around(45, [1.0, 0.1, -0.1]),
        # A stopping rule that forgets `abs` ends here after one step.
        "data where every coefficient is negative": around(90, [-1.1, -0.8, -0.7]),
    }


@cache
def grouped() -> dict[str, Columns]:
    """Return labels and responses. Labels first appear out of alphabetical order."""
    random = np.random.RandomState(2007)

    def around(sizes: dict[str, int], mean: float, apart: float, sigma: float) -> Columns:
        codes = random.permutation(np.repeat(range(len(sizes)), list(sizes.values())))
        means = mean + apart * random.standard_normal(len(sizes))
        y = means[codes] + sigma * random.standard_normal(len(codes))
        return np.array(list(sizes), dtype=object)[codes], y

    return {
        "data with two groups": around({"treated": 9, "control": 14}, 20, 4, 3),
        "data with three groups of equal size": around(dict.fromkeys("cab", 8), -5, 2, 1.5),
        "data with five groups of very unequal size": around(
            {"west": 31, "north": 2, "east": 12, "south": 5, "center": 19}, 4200, 600, 450
        ),
        "data with four groups that hardly differ": around(
            {"red": 11, "blue": 7, "green": 16, "amber": 10}, 0.4, 0.005, 0.07
        ),
    }


def weights(rows: int) -> Any:
    return np.exp(np.random.RandomState(rows).uniform(-1, 1.5, rows))


def offset(rows: int) -> Any:
    return np.random.RandomState(rows + 1).uniform(-0.4, 0.8, rows)
