"""Unit 8: a polynomial and a spline, asked about years that they have not seen."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial import Legendre
from numpy.typing import NDArray

from course.figures.sliders import Slider, play
from course.figures.style import BLUE, GRAY, RED

INCOME = "Yearly income (francs)"
FOOD = "Food spending (francs)"
TIME = "t (years since 1980)"
CO2 = "CO₂ (ppm)"


def polynomial(weeks: pd.DataFrame, seen: pd.DataFrame, degree: int) -> NDArray[np.float64]:
    """Fit to the weeks seen, and predict all. Legendre's basis keeps a high degree accurate."""
    return np.asarray(Legendre.fit(seen["t"], seen["co2"], degree)(weeks["t"].to_numpy()))


def spline(weeks: pd.DataFrame, seen: pd.DataFrame, knots: int) -> NDArray[np.float64]:
    """Fit straight pieces of equal length to the weeks seen, and predict all."""
    starts = np.linspace(seen["t"].min(), seen["t"].max(), knots + 1, endpoint=False)

    def design(rows: pd.DataFrame) -> NDArray[np.float64]:
        hinges = np.maximum(rows[["t"]].to_numpy() - starts, 0)
        return np.column_stack([np.ones(len(rows)), hinges])

    return np.asarray(design(weeks) @ np.linalg.lstsq(design(seen), seen["co2"])[0])


def draw_forecasts(weeks: pd.DataFrame, *, degree: int, knots: int, years: int) -> Figure:
    """Draw both curves, fitted without the last `years` years, with their errors."""
    unseen = weeks["t"] > weeks["t"].max() - years
    pieces = f"Linear spline with {knots} knot{'s' * (knots != 1)}"
    curves = {
        f"Polynomial of degree {degree}": polynomial(weeks, weeks[~unseen], degree),
        pieces: spline(weeks, weeks[~unseen], knots),
    }
    figure = Figure(figsize=(9, 4.2))
    panels = figure.subplots(1, 2, sharey=True)
    said = []
    for axes, (name, curve) in zip(panels, curves.items(), strict=True):
        _draw_curve(axes, weeks, unseen, curve)
        squares = (weeks["co2"] - curve) ** 2
        own, held_out = np.sqrt([squares[~unseen].mean(), squares[unseen].mean()])
        axes.set_title(f"{name}\nRMSE {own:.2f} ppm fitted, {held_out:.1f} held out")
        said.append(f"{name}: RMSE {own:.2f} ppm on the fitted years, {held_out:.1f} held out.")
    panels[0].set_ylabel(CO2)
    panels[0].legend(loc="upper left")
    figure.set_label(f"The last {years} years are held out. {' '.join(said)}")
    return figure


def _draw_curve(
    axes: Axes, weeks: pd.DataFrame, unseen: "pd.Series[bool]", curve: NDArray[np.float64]
) -> None:
    t, co2 = weeks["t"], weeks["co2"]
    axes.axvspan(t[unseen].min(), t.max(), color=GRAY, alpha=0.12, lw=0, label="Held out")
    axes.plot(t, co2, color=BLUE, linewidth=0.8, label="Readings")
    axes.plot(t, curve, color=RED, label="Fitted curve")
    axes.set(xlabel=TIME, ylim=(co2.min() - 15, co2.max() + 25))


def hold_out_the_future(weeks: pd.DataFrame) -> None:
    """Let the reader choose how flexible each curve is, and how many years it must forecast."""
    play(
        partial(draw_forecasts, weeks),
        degree=Slider("Polynomial's degree", 1, 12, step=1, start=6),
        knots=Slider("Spline's knots", 0, 12, step=1, start=5),
        years=Slider("Years held out", 2, 20, step=2, start=10),
    )
