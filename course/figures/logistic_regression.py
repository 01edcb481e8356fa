"""Unit 10: a logistic curve to place by hand, and the log likelihood that scores it."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_expit

from course.figures.sliders import Slider, play
from course.figures.style import BLUE, GRAY, RED

POSITION = "Position (1 = left, 7 = right)"
INTERCEPT = Slider("Intercept b₀", -10, 2, step=0.1, start=-2)
SLOPE = Slider("Slope b₁", -0.5, 2.5, step=0.02, start=0.5)
CONTOURS = [-2000, -1000, -650, -520, -465]


def tally(election: pd.DataFrame) -> pd.DataFrame:
    """Return, for each position, the number of respondents and of those who chose Dole."""
    return election.groupby("selfLR").agg(people=("vote", "size"), dole=("vote", "sum"))


def score(groups: pd.DataFrame, b0: ArrayLike, b1: ArrayLike) -> NDArray[np.float64]:
    """Return the log likelihood of one curve, or of a grid of them."""
    eta = np.multiply.outer(b1, groups.index.to_numpy()) + np.expand_dims(b0, -1)
    dole, clinton = groups["dole"].to_numpy(), (groups["people"] - groups["dole"]).to_numpy()
    return np.asarray(log_expit(eta) @ dole + log_expit(-eta) @ clinton)


def draw_shares(axes: Axes, election: pd.DataFrame) -> None:
    """Draw each position's share for Dole, as a dot whose area shows the size of the group."""
    groups = tally(election)
    share = groups["dole"] / groups["people"]
    axes.scatter(groups.index, share, s=groups["people"], color=BLUE, label="Share in the survey")
    axes.set(xlabel=POSITION, ylabel="Probability of choosing Dole")


def draw_curve(election: pd.DataFrame, *, b0: float, b1: float) -> Figure:
    """Draw the curve over the shares, and its place on a map of the log likelihood."""
    groups = tally(election)
    figure = Figure(figsize=(9, 4))
    left, right = figure.subplots(1, 2)
    draw_shares(left, election)
    positions = np.linspace(1, 7, 100)
    left.plot(positions, expit(b0 + b1 * positions), color=RED)
    left.set(title="Your curve", ylim=(-0.05, 1.05))

    grid = np.meshgrid(*(np.linspace(each.low, each.high, 120) for each in (INTERCEPT, SLOPE)))
    lines = right.contour(
        *grid, score(groups, *grid), CONTOURS, colors=GRAY, linewidths=1, linestyles="solid"
    )
    right.clabel(lines, CONTOURS[:3], fontsize=9)
    right.plot(b0, b1, "o", color=RED, markersize=9, clip_on=False)
    height = float(score(groups, b0, b1))
    right.set(title=f"Log likelihood: {height:.1f}", xlabel=INTERCEPT.label, ylabel=SLOPE.label)
    right.grid(visible=False)
    figure.set_label(
        f"With intercept {b0:.1f} and slope {b1:.2f}, the curve runs from {expit(b0 + b1):.2f} "
        f"at position 1 to {expit(b0 + 7 * b1):.2f} at position 7. Its log likelihood is "
        f"{height:.1f}."
    )
    return figure


def climb_the_likelihood(election: pd.DataFrame) -> None:
    """Let the reader move the two coefficients, and watch the curve and its log likelihood."""
    play(partial(draw_curve, election), b0=INTERCEPT, b1=SLOPE)


def draw_newton_step(election: pd.DataFrame, *, center: float, guess: float) -> Figure:
    """Draw one jump of Newton's method, among the curves that pass one half at `center`."""
    groups = tally(election)
    x = groups.index.to_numpy() - center
    pi = expit(guess * x)
    gradient = x @ (groups["dole"] - groups["people"] * pi)
    curvature = x**2 @ (groups["people"] * pi * (1 - pi))
    jump = gradient / curvature
    start = float(score(groups, -center * guess, guess))
    slopes = np.linspace(0, 2, 101)
    parabola = start + gradient * (slopes - guess) - curvature * (slopes - guess) ** 2 / 2

    figure = Figure()
    axes = figure.subplots()
    hill = score(groups, -center * slopes, slopes)
    axes.plot(slopes, hill, color=BLUE, label="Log likelihood")
    axes.plot(slopes, parabola, "--", color=RED, label="Parabola that matches it at the guess")
    axes.plot(guess, start, "o", color="black", markersize=8, label="Guess")
    top = start + gradient * jump / 2
    axes.plot(guess + jump, top, "^", color=RED, markersize=9, label="Next guess")
    axes.set(xlabel=f"{SLOPE.label} (log odds per step)", ylabel="Log likelihood")
    axes.set_ylim(hill.min(), hill.max() + 15)
    axes.legend(loc="lower center")
    figure.set_label(
        f"A parabola touches the log likelihood at a slope of {guess:g}. Its top is at "
        f"{guess + jump:.2f}, and the true top is near {slopes[hill.argmax()]:.1f}."
    )
    return figure
