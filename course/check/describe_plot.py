"""Read the labels, points and lines off a matplotlib or seaborn plot."""

import sys
from typing import Any

import numpy as np

from course.check.answers import Plot


def describe_plot(value: Any) -> Plot | None:
    """Return the plot that a Figure, an Axes or something drawn on one belongs to.

    A figure's panels count as one plot, unless their labels say that they show other things.
    """
    if "matplotlib.figure" not in sys.modules or not (panels := _panels_of(value)):
        return None
    whole, *others = map(_panel, panels)
    for panel in others:
        x_labels, y_labels = {whole.x_label, panel.x_label}, {whole.y_label, panel.y_label}
        if panel.points and len(x_labels - {""}) < 2 and len(y_labels - {""}) < 2:
            points, lines = whole.points + panel.points, whole.lines + panel.lines
            whole = Plot(max(x_labels), max(y_labels), points, lines, whole.logged)
    return whole


def _panel(axes: Any) -> Plot:
    from matplotlib.collections import LineCollection, PathCollection

    points: list[list[float]] = []
    lines: list[list[list[float]]] = []
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            points += np.asarray(collection.get_offsets(), dtype=float).tolist()
        elif isinstance(collection, LineCollection):
            to_data = collection.get_transform() - axes.transData
            lines += [to_data.transform(part).tolist() for part in collection.get_segments()]
    for line in axes.lines:
        # axline and axhline keep their ends in other coordinates than the data's.
        corners = (line.get_transform() - axes.transData).transform(line.get_xydata()).tolist()
        if line.get_linestyle() == "None" or line.get_linewidth() == 0:
            points += corners
        elif corners:  # seaborn adds empty lines for its legend
            lines.append(corners)
    figure = axes.figure
    x_label = axes.get_xlabel() or figure.get_supxlabel()
    logged = axes.get_xscale() == "log", axes.get_yscale() == "log"
    return Plot(x_label, axes.get_ylabel() or figure.get_supylabel(), points, lines, logged)


def _panels_of(value: Any) -> list[Any]:
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

    if isinstance(value, tuple) and value and isinstance(value[0], Figure):
        value = value[-1] if isinstance(value[-1], Artist) else value[0]
    if isinstance(value, np.ndarray) and value.size and isinstance(value.flat[0], Artist):
        value = value.flat[0].figure  # the array of axes from plt.subplots(1, 3)
    elif isinstance(value, list | tuple) and value and isinstance(value[-1], Artist):
        value = value[-1]  # what ax.plot() returns
    elif type(value).__module__.startswith("seaborn"):
        if hasattr(value, "on"):  # a seaborn.objects.Plot, which is drawn only when it is shown
            value.on(figure := Figure()).plot()
            return _panels_of(figure)
        value = getattr(value, "figure", None)
    if isinstance(value, Figure):
        return [axes for axes in value.axes if axes.has_data()] or value.axes
    return [value.axes] if isinstance(value, Artist) and value.axes else []
