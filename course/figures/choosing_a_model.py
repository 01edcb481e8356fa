"""Unit 9: the coefficients and the validation error of ridge and the lasso, at every penalty."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from course.figures.sliders import Slider, play
from course.figures.style import BLUE, GRAY, GREEN, PURPLE, RED

Array = NDArray[np.float64]
# Takes Z'Z and Z'y, and returns a row of slopes for each of PENALTIES.
Method = Callable[[Array, Array], Array]

POWER = Slider("Penalty, as a power of ten", 0, 5, step=0.1, start=2)
PENALTIES: Array = 10 ** np.arange(POWER.low, POWER.high + POWER.step / 2, POWER.step)
# The paths that the lecture follows. Ten colors would be too many to tell apart.
FOLLOWED = {"bmi": (BLUE, "-"), "s5": (GREEN, "-."), "s1": (RED, "-"), "s2": (PURPLE, "--")}
SETTLED = 1e-6


@dataclass(frozen=True)
class Paths:
    """At each of PENALTIES: the slopes, and the mean squared errors on own and held-out rows."""

    slopes: pd.DataFrame
    training: Array
    held_out: Array


def ridge_slopes(gram: Array, products: Array) -> Array:
    identity = np.eye(len(gram))
    return np.array([np.linalg.solve(gram + penalty * identity, products) for penalty in PENALTIES])


def lasso_slopes(gram: Array, products: Array) -> Array:
    """Improve one slope at a time until none moves.

    statsmodels never lets a slope return from zero, which would put jumps into the paths.
    """
    slopes = np.zeros((len(PENALTIES), len(gram)))
    while True:
        before = slopes.copy()
        for j, row in enumerate(gram):
            pull = products[j] - slopes @ row + slopes[:, j] * row[j]
            slopes[:, j] = np.sign(pull) * np.maximum(np.abs(pull) - PENALTIES / 2, 0) / row[j]
        if not np.abs(slopes - before).max() > SETTLED:
            return slopes


def trace(method: Method, predictors: pd.DataFrame, y: pd.Series, fold: Array) -> Paths:
    """Fit at every penalty: to all the rows, and again without each fold."""
    x, response = predictors.to_numpy(dtype=float), y.to_numpy(dtype=float)

    def fit(seen: NDArray[np.bool_]) -> tuple[Array, Array]:
        """Return the slopes, and every row's squared miss. Unseen rows do not set the scale."""
        z = (x - x[seen].mean(axis=0)) / x[seen].std(axis=0, ddof=1)
        centered = response - response[seen].mean()
        slopes = method(z[seen].T @ z[seen], z[seen].T @ centered[seen])
        return slopes, (centered[:, None] - z @ slopes.T) ** 2

    slopes, own = fit(np.full(len(x), True))
    held_out = np.vstack([fit(fold != k)[1][fold == k] for k in np.unique(fold)])
    table = pd.DataFrame(slopes, index=PENALTIES, columns=predictors.columns)
    return Paths(table, own.mean(axis=0), held_out.mean(axis=0))


def draw_penalty(name: str, paths: Paths, *, power: float) -> Figure:
    """Draw the paths and the errors, with a mark at the penalty 10 ** power."""
    at = round((power - POWER.low) / POWER.step)
    penalty, slopes = PENALTIES[at], paths.slopes.iloc[at]
    figure = Figure(figsize=(9, 4.4))
    left, right = figure.subplots(1, 2, sharex=True)
    _draw_paths(left, paths.slopes, at)
    kept = f"{np.count_nonzero(slopes)} of {len(slopes)}"
    left.set_title(f"{name} at λ = {penalty:,.0f} keeps {kept}")
    for errors, label, color, dashes in (
        (paths.held_out, "Held-out folds", "black", "-"),
        (paths.training, "Own rows", GRAY, "--"),
    ):
        right.plot(PENALTIES, errors, dashes, color=color, label=f"{label}: {errors[at]:.0f}")
        right.plot(penalty, errors[at], "o", color=color, markersize=7)
    right.set(title="What the penalty does to the error", ylabel="Mean squared error (points²)")
    right.legend(loc="upper left", framealpha=1)
    for axes in (left, right):
        axes.axvline(penalty, color="black", linestyle=":", linewidth=1.2)
        axes.set(xscale="log", xlabel="Penalty λ (log scale)")
    figure.set_label(
        f"{name} with a penalty of {penalty:,.0f} keeps {kept} predictors. The slope of bmi is "
        f"{slopes['bmi']:z.1f}, and that of s1 is {slopes['s1']:z.1f}. The mean squared error is "
        f"{paths.training[at]:.0f} on its own rows and {paths.held_out[at]:.0f} on held-out folds."
    )
    return figure


def _draw_paths(axes: Axes, slopes: pd.DataFrame, at: int) -> None:
    axes.plot(slopes.drop(columns=list(FOLLOWED)), color="darkgray", linewidth=1)
    for column, (color, dashes) in FOLLOWED.items():
        now = slopes[column].iloc[at]
        axes.plot(slopes[column], color=color, linestyle=dashes, label=f"{column}: {now:z.1f}")
        axes.plot(PENALTIES[at], now, "o", color=color, markersize=7)
    axes.set_ylabel("Slope (points per standard deviation)")
    axes.legend(loc="lower right", framealpha=1)


def turn_up_ridge(predictors: pd.DataFrame, y: pd.Series, fold: Array) -> None:
    """Let the reader choose ridge's penalty."""
    play(partial(draw_penalty, "Ridge", trace(ridge_slopes, predictors, y, fold)), power=POWER)


def turn_up_lasso(predictors: pd.DataFrame, y: pd.Series, fold: Array) -> None:
    """Let the reader choose the lasso's penalty."""
    paths = trace(lasso_slopes, predictors, y, fold)
    play(partial(draw_penalty, "Lasso", paths), power=replace(POWER, start=4))
