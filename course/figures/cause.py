"""Unit 12: causal diagrams, and simulated worlds in which adjusting helps or harms."""

from functools import partial

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course.figures.sliders import Slider, play
from course.figures.style import BLUE, GRAY, GREEN, ORANGE, RED

PEOPLE = 2000
SEED = 12
# For each role of z: whether its arrows with x and with y point into it.
INTO_Z = {"confounder": (False, False), "mediator": (True, False), "collider": (True, True)}
THIRDS = {"Low z": (BLUE, "v"), "Middle z": (ORANGE, "o"), "High z": (GREEN, "^")}


def draw_diagram(axes: Axes, role: str, names: tuple[str, str, str] = ("x", "y", "z")) -> None:
    """Draw x, y and z under these names, with the arrows that give z its role."""
    box = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": GRAY}
    x, y, z = (
        axes.text(*place, name, ha="center", va="center", bbox=box)
        for name, place in zip(names, [(0.17, 0.2), (0.83, 0.2), (0.5, 0.8)], strict=True)
    )
    sides = zip((x, y), INTO_Z[role], strict=True)
    for cause, effect in [(x, y), *((end, z) if into else (z, end) for end, into in sides)]:
        arrow = {
            "arrowstyle": "-|>",
            "mutation_scale": 18,
            "linewidth": 1.8,
            "color": RED if z in (cause, effect) else "black",
            "patchA": cause.get_bbox_patch(),
            "patchB": effect.get_bbox_patch(),
        }
        # Drawn after the boxes, whose sizes are not known until then.
        axes.annotate("", effect.get_position(), cause.get_position(), arrowprops=arrow, zorder=4)
    axes.set_title(f"A {role}", loc="center")
    axes.set_axis_off()


def simulate(role: str, *, strength: float, effect: float) -> pd.DataFrame:
    """Return a world where x has this effect on y, and both of z's arrows have this strength."""
    x, y, z = np.random.default_rng(SEED).normal(size=(3, PEOPLE))
    if role == "confounder":
        x = x + strength * z
        y = y + effect * x + strength * z
    else:
        y = y + effect * x
        z = z + strength * (x + y)
    return pd.DataFrame({"x": x, "y": y, "z": z})


def draw_world(role: str, *, strength: float, effect: float) -> Figure:
    """Draw a confounder's or a collider's world, with the slope of x alone and adjusted for z."""
    world = simulate(role, strength=strength, effect=effect)
    alone, adjusted = (smf.ols(formula, data=world).fit() for formula in ("y ~ x", "y ~ x + z"))
    figure = Figure(figsize=(9, 4.4))
    panels = figure.subplot_mosaic("AB;AC", width_ratios=[3, 2])
    cloud = panels["A"]
    thirds = pd.qcut(world["z"], len(THIRDS), labels=list(THIRDS))
    for name, (color, marker) in THIRDS.items():
        rows = world[thirds == name]
        cloud.scatter(rows["x"], rows["y"], color=color, marker=marker, s=10, alpha=0.3)
        ends = pd.DataFrame({"x": rows["x"].quantile([0.01, 0.99]), "z": rows["z"].mean()})
        cloud.plot(ends["x"], adjusted.predict(ends), color=color, marker=marker, label=name, ms=7)
    ends = pd.DataFrame({"x": [world["x"].min(), world["x"].max()]})
    cloud.plot(ends["x"], alone.predict(ends), "k--", label="Ignoring z")
    cloud.set(title=f"{PEOPLE} simulated people", xlabel="x (no unit)", ylabel="y (no unit)")
    figure.legend(loc="outside lower left", ncols=4)
    draw_diagram(panels["B"], role)
    slopes = {"Adjusted for z": adjusted.params["x"], "Ignoring z": alone.params["x"]}
    _draw_slopes(panels["C"], slopes, effect)
    figure.set_label(
        f"In a simulated world with a {role} of strength {strength:g}, the true effect of x is "
        f"{effect:g}. Its slope is {slopes['Ignoring z']:z.2f} ignoring z, and "
        f"{slopes['Adjusted for z']:z.2f} adjusted for z."
    )
    return figure


def _draw_slopes(axes: Axes, slopes: dict[str, float], effect: float) -> None:
    axes.axvline(effect, color="black", linestyle=":", linewidth=1.2)
    for place, slope in enumerate(slopes.values()):
        axes.plot([effect, slope], [place, place], color=RED)
        axes.plot(slope, place, "o", color="black", markersize=7)
    axes.set_yticks(range(len(slopes)), [f"{name}\n{b:z.2f}" for name, b in slopes.items()])
    axes.set(title=f"True effect (dotted): {effect:g}", xlabel="Slope of x (no unit)")
    axes.set(xlim=(-2, 2), ylim=(-0.6, len(slopes) - 0.4))


def strengthen(role: str) -> None:
    """Let the reader set the strength of a "confounder" or a "collider", and the true effect."""
    play(
        partial(draw_world, role),
        strength=Slider("Strength of z's arrows", 0, 2, step=0.1, start=1.5),
        effect=Slider("True effect of x on y", -1, 1, step=0.1, start=0),
    )
