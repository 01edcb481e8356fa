"""Whether a plot has the lines or curves that it should, each given by points along it."""

from collections.abc import Sequence

import numpy as np

from autograder.questions.result import Note
from course.check.answers import Plot
from course.check.shapes import Array

# A share of the response's range. A line from rounded coefficients looks the same, so it passes.
_TOLERANCE = 0.01
_COVERED = 0.8  # the share of a curve's rows that the drawn one must reach

NO_LINE = Note(
    "The plot has no line. Add it with `ax.plot`, `ax.axline` or `ax.axhline`.", "no line"
)
WRONG_LINE = Note("The line is not the one that fits these points.", "wrong line")
_WRONG_LINES = Note(
    "The lines are not those of the model in the question. Should they be parallel, or should "
    "each group have its own slope?",
    WRONG_LINE.mistake,
)
_WRONG_CURVE = Note(
    "The curve is not that of the model in the question. Draw its predictions, on the scale of "
    "the response, at many values across the whole plot.",
    WRONG_LINE.mistake,
)
_TOO_FEW = Note("Each group needs a line of its own.", "a group has no line")
_ZIGZAG = Note(
    "The curve's points are right, but they are joined in the table's order, so the line runs "
    "back and forth. Sort by the predictor first, or predict on `np.linspace`.",
    "curve not sorted",
)


def line_fault(answer: Plot, curves: Sequence[Array], height: float) -> Note | None:
    """Return what is wrong, unless every curve is drawn. `height` is the response's range."""
    absent = [curve for curve in curves if not shows_line(answer, curve, height)]
    if not absent:
        return None
    if not (drawn := _drawn(answer)):
        return NO_LINE
    in_order = [corners[np.argsort(corners[:, 0])] for corners in drawn]
    if all(any(_traces(each, curve, height) for each in in_order) for curve in absent):
        return _ZIGZAG
    if len(drawn) < len(curves):
        return _TOO_FEW
    if not all(_is_straight(curve, height) for curve in absent):
        return _WRONG_CURVE
    return _WRONG_LINES if curves[1:] else WRONG_LINE


def shows_line(answer: Plot, curve: Array, height: float) -> bool:
    if not np.ptp(curve[:, 0]):  # a group with one value of x has no line to draw
        return True
    is_it = _lies_on if _is_straight(curve, height) else _traces
    return any(is_it(corners, curve, height) for corners in _drawn(answer))


def _drawn(answer: Plot) -> list[Array]:
    lines = (np.array(each, dtype=float).reshape(-1, 2) for each in answer.lines)
    finite = (each[np.isfinite(each).all(axis=1)] for each in lines)
    return [each for each in finite if len(each) and np.ptp(each[:, 0])]


def _gap(points: Array, curve: Array) -> float:
    """Return how far the points stray from the straight line between the curve's two ends."""
    (x0, y0), (x1, y1) = curve[curve[:, 0].argmin()], curve[curve[:, 0].argmax()]
    return float(np.abs(points[:, 1] - y0 - (y1 - y0) / (x1 - x0) * (points[:, 0] - x0)).max())


def _is_straight(curve: Array, height: float) -> bool:
    return _gap(curve, curve) <= 1e-6 * height


def _lies_on(corners: Array, curve: Array, height: float) -> bool:
    """A straight line may be drawn over any stretch, and from its points in any order."""
    return _gap(corners, curve) <= _TOLERANCE * height


def _traces(corners: Array, curve: Array, height: float) -> bool:
    steps = np.diff(corners[:, 0])
    if (steps < 0).any() and (steps > 0).any():
        return False
    x, y = corners[np.argsort(corners[:, 0])].T
    reached = curve[(curve[:, 0] >= x[0]) & (curve[:, 0] <= x[-1])]
    if len(reached) < _COVERED * len(curve):
        return False
    # Straight pieces cut the corners of a curve, so one that is drawn with few needs more room.
    gaps = np.abs(np.interp(reached[:, 0], x, y) - reached[:, 1])
    ordered = curve[np.argsort(curve[:, 0])]
    inside = (x >= ordered[0, 0]) & (x <= ordered[-1, 0])
    on_it = np.abs(np.interp(x, *ordered.T) - y)[inside] <= _TOLERANCE * height
    room = 4 if inside.sum() > 4 and on_it.all() else 1
    return bool(gaps.max() <= room * _TOLERANCE * height)
