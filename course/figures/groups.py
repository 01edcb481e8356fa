"""Unit 7: the species of penguin, and what their distance does to a pooled slope."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course.figures.sliders import Slider, play
from course.figures.style import BLUE, GREEN, RED

LENGTH, DEPTH = "bill_length_mm", "bill_depth_mm"
LOOKS = {"Adelie": (BLUE, "o"), "Chinstrap": (RED, "s"), "Gentoo": (GREEN, "^")}
FARTHEST = 150  # percent of the real distance


def strips(axes: Axes, penguins: pd.DataFrame) -> None:
    """Draw each species' masses at x = 0, 1 and 2, spread sideways so that all can be seen."""
    rng = np.random.default_rng(0)
    for place, (species, (color, marker)) in enumerate(LOOKS.items()):
        mass = penguins.loc[penguins["species"] == species, "body_mass_g"]
        x = place + rng.uniform(-0.2, 0.2, len(mass))
        axes.scatter(x, mass, color=color, marker=marker, s=14, alpha=0.5)
    axes.set_xticks(range(len(LOOKS)), list(LOOKS))
    axes.set(xlabel="Species", ylabel="Body mass (g)", xlim=(-0.5, 2.5))
    axes.grid(False, axis="x")


def moved(penguins: pd.DataFrame, apart: float) -> pd.DataFrame:
    """Move each species whole, until its means are `apart` percent as far from the overall ones."""
    bills = penguins[[LENGTH, DEPTH]]
    offsets = bills.groupby(penguins["species"]).transform("mean") - bills.mean()
    return (bills + (apart / 100 - 1) * offsets).assign(species=penguins["species"])


def draw_apart(penguins: pd.DataFrame, *, apart: float) -> Figure:
    """Draw the pooled line of bill depth on bill length, and the species' parallel lines."""
    birds = moved(penguins, apart)
    together = moved(penguins, 0)
    within = np.polyfit(together[LENGTH], together[DEPTH], 1)[0]
    figure = Figure(figsize=(8, 4.6))
    axes = figure.subplots()
    for species, (color, marker) in LOOKS.items():
        own = birds[birds["species"] == species]
        axes.scatter(own[LENGTH], own[DEPTH], 16, color, marker=marker, alpha=0.5, label=species)
        _draw_line(axes, own, within, color=color)
    pooled = np.polyfit(birds[LENGTH], birds[DEPTH], 1)[0]
    _draw_line(axes, birds, pooled, color="black", linestyle="--", label="Pooled line")
    widest = moved(penguins, FARTHEST)
    axes.set(
        xlim=(widest[LENGTH].min() - 1, widest[LENGTH].max() + 1),
        ylim=(widest[DEPTH].min() - 0.5, widest[DEPTH].max() + 0.5),
        xlabel="Bill length (mm)",
        ylabel="Bill depth (mm)",
    )
    which = (
        "The real penguins" if apart == 100 else f"Species moved to {apart:g}% of their distance"
    )
    slopes = f"pooled slope {pooled:+.3f}, within species {within:+.3f}".replace("-", "−")
    axes.set_title(f"{which}: {slopes}")
    axes.legend(loc="lower left")
    figure.set_label(f"{which}. Bill depth on bill length, in mm per mm: {slopes}.")
    return figure


def _draw_line(axes: Axes, birds: pd.DataFrame, slope: float, **style: str) -> None:
    ends = np.array([birds[LENGTH].min(), birds[LENGTH].max()])
    heights = birds[DEPTH].mean() + slope * (ends - birds[LENGTH].mean())
    axes.plot(ends, heights)[0].set(**style)


def slide_apart(penguins: pd.DataFrame) -> None:
    """Let the reader slide the species apart, and watch the pooled slope change its sign."""
    distance = Slider("Distance (% of real)", 0, FARTHEST, step=10, start=100)
    play(partial(draw_apart, penguins), apart=distance)
