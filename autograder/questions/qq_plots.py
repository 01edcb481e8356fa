"""Normal Q–Q plots, which libraries draw with other scales, plotting positions and lines."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import ndtri

from autograder.questions.curves import NO_LINE, shows_line
from autograder.questions.labels import NOT_LABELLED, doubt, is_blank
from autograder.questions.plots import NO_POINTS, drawn_points, shared_out
from autograder.questions.reference import line
from autograder.questions.result import Note
from autograder.questions.scoring import Verdict, score
from course.check.answers import Answer, Plot
from course.check.question import PlotQuestion
from course.check.shapes import Array

_TOLERANCE = 1e-3  # in standard deviations
_THEORY = ("theor", "normal", "expected", "gauss")
_SAMPLE = ("sample", "resid", "ordered", "observed", "empirical", "sorted", "data")
_NOT_NORMAL = Note(
    "Neither axis shows normal quantiles. A Q–Q plot sets the sorted residuals against them.",
    "wrong points",
)
_NEARLY_NORMAL = Note(
    "The quantiles are close to the usual normal ones, but not the same. Your instructor will look."
)
_OTHER_VALUES = Note(
    "This is a Q–Q plot of something other than this model's residuals. It is the errors that "
    "should be normal, and not the response.",
    "wrong points",
)
_WRONG_LINE = Note(
    "The line is not one that normal residuals would follow. The line y = x suits only "
    'standardized residuals: try `line="s"` or `line="q"`.',
    "wrong line",
)


def qq_plot(question: PlotQuestion, points: float, fit: Any) -> float:
    """Score a normal Q–Q plot of a fit's residuals: raw, standardized or studentized."""

    def judge(answer: Answer) -> Verdict:
        assert isinstance(answer, Plot)
        drawn = drawn_points(answer)
        if len(drawn) < 3 or not np.ptp(drawn, axis=0).all():
            return shared_out(question, [NO_POINTS] * (1 + question.needs_line), _labels(answer))
        drawn = drawn[np.argsort(drawn.sum(axis=1))]
        if not _is_normal(drawn[:, 0]) and _is_normal(drawn[:, 1]):  # some books draw it so
            lines = [[corner[::-1] for corner in each] for each in answer.lines]
            answer, drawn = Plot(answer.y_label, answer.x_label, [], lines), drawn[:, ::-1]
        notes = []
        if not _is_normal(drawn[:, 0]):
            near = np.corrcoef(drawn[:, 0], ndtri(_positions(len(drawn), 0.5)))[0, 1] > 0.99
            notes.append(_NEARLY_NORMAL if near else _NOT_NORMAL)
        elif not any(_same_shape(drawn[:, 1], np.sort(each)) for each in _residuals(fit)):
            notes.append(_OTHER_VALUES)
        if question.needs_line and not _has_line(answer, drawn):
            notes.append(_WRONG_LINE if answer.lines else NO_LINE)
        return shared_out(question, notes, _labels(answer))

    return score(question, points, judge)


def _residuals(fit: Any) -> Iterator[Any]:
    names = ("resid", "wresid", "resid_pearson", "resid_deviance")
    yield from (getattr(fit, name) for name in names if hasattr(fit, name))
    yield (inner := np.asarray(fit.get_influence().resid_studentized))
    # The external ones follow from these, where statsmodels would fit again for each row.
    yield inner / np.sqrt(np.maximum(fit.df_resid - inner**2, 1e-12))


def _same_shape(given: Array, wanted: Array, tolerance: float = _TOLERANCE) -> bool:
    if given.shape != wanted.shape:
        return False
    own, key = ((each - each.mean()) / each.std() for each in (given, wanted))
    return bool(np.abs(own - key).max() <= tolerance)


def _positions(count: int, a: float) -> Array:
    """Return plotting positions. Those in use have an `a` from 0 to 1/2."""
    return (np.arange(1.0, count + 1) - a) / (count + 1 - 2 * a)


def _is_normal(values: Array) -> bool:
    quantiles = (ndtri(_positions(len(values), a)) for a in np.linspace(0, 0.5, 21))
    return any(_same_shape(values, each, 0.02) for each in quantiles)


def _has_line(answer: Plot, drawn: Array) -> bool:
    """Accept the lines by least squares, by mean and standard deviation, and by quartiles."""
    x, y = drawn.T
    (x1, x3), (y1, y3) = ndtri([0.25, 0.75]), np.quantile(y, [0.25, 0.75])
    heights = [
        line(x, y).fittedvalues,
        y.mean() + y.std() * (x - x.mean()) / x.std(),
        y.mean() + y.std() * x,
        y1 + (y3 - y1) / (x3 - x1) * (x - x1),
        *([x] if 0.8 < y.std() / x.std() < 1.25 else []),
    ]
    # Libraries differ a little in their quartiles and divisors, hence three times the usual room.
    return any(shows_line(answer, np.column_stack([x, h]), 3 * np.ptp(y)) for h in heights)


def _labels(answer: Plot) -> list[Note]:
    wanted = ((answer.x_label, _THEORY), (answer.y_label, _SAMPLE))
    unclear = (text for text, stems in wanted if not any(s in text.casefold() for s in stems))
    return [NOT_LABELLED if is_blank(text) else doubt(text) for text in unclear]
