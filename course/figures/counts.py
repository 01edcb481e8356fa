"""Unit 11: the counts that a model expects, as its dispersion grows."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats

from course.figures.sliders import Slider, play
from course.figures.style import BLUE, RED, SKY

MOST = 12


def observed_shares(counts: pd.Series) -> NDArray[np.float64]:
    """Return the share of rows at each count. The last one takes in all from MOST up."""
    return np.bincount(counts.clip(upper=MOST), minlength=MOST + 1) / len(counts)


def expected_shares(means: pd.Series, alpha: float) -> NDArray[np.float64]:
    """Return the shares that negative binomial rows with these means would have.

    At an alpha of zero that distribution is the Poisson.
    """
    mu, rows = np.unique(means, return_counts=True)
    below = np.arange(MOST)[:, None]
    if alpha == 0:
        chances = stats.poisson.pmf(below, mu)
    else:
        chances = stats.nbinom.pmf(below, 1 / alpha, 1 / (1 + alpha * mu))
    shares = chances @ rows / len(means)
    return np.append(shares, 1 - shares.sum())


def draw_dispersion(counts: pd.Series, means: pd.Series, *, alpha: float) -> Figure:
    """Draw the counts beside the model's distribution, and their variance beside the model's."""
    figure = Figure(figsize=(9, 4))
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    seen, expected = observed_shares(counts), expected_shares(means, alpha)
    places = np.arange(MOST + 1)
    left.bar(places, seen, color=SKY, label="In the data")
    left.plot(places, expected, "o", color=RED, markersize=7, label="Expected by the model")
    left.set_xticks(places[::2], [*map(str, places[:-1:2]), f"{MOST}+"])
    name = "Negative binomial" if alpha else "Poisson"
    left.set(title=f"{name}, alpha = {alpha:.2f}", ylim=(0, 0.5))
    left.set(xlabel="Visits in a year", ylabel="Share of rows")
    left.legend(loc="upper right")
    _draw_variances(right, counts, means, alpha)
    figure.set_label(
        f"With alpha at {alpha:.2f}, the model expects no visit in {expected[0]:.1%} of rows, "
        f"and {MOST} or more in {expected[-1]:.1%}. The data have {seen[0]:.1%} and {seen[-1]:.1%}."
    )
    return figure


def _draw_variances(axes: Axes, counts: pd.Series, means: pd.Series, alpha: float) -> None:
    rows = pd.DataFrame({"mean": means, "variance": (counts - means) ** 2})
    groups = rows.groupby(pd.qcut(means, 10, duplicates="drop"), observed=True).mean()
    axes.scatter(groups["mean"], groups["variance"], s=30, color=BLUE, label="Groups of rows")
    mu = np.linspace(0, 1.1 * groups["mean"].max())
    axes.plot(mu, mu + alpha * mu**2, color=RED, label="The model")
    axes.set(title="Variance against mean", xlabel="Fitted mean (visits)")
    axes.set(ylabel="Variance (visits²)", ylim=(0, 1.3 * groups["variance"].max()))
    axes.legend(loc="upper left")


def spread_the_counts(counts: pd.Series, means: pd.Series) -> None:
    """Let the reader raise the dispersion, with every row's mean kept as it is."""
    play(
        partial(draw_dispersion, counts, means),
        alpha=Slider("Extra spread, alpha", 0, 3, step=0.05, start=0.3),
    )
