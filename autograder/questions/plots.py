"""Plot questions: a scatter plot's points, its lines or curves and its labels earn equal shares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from autograder.questions.curves import NO_LINE, line_fault, shows_line
from autograder.questions.follows import Follows, carried
from autograder.questions.labels import Axis, is_blank, label_faults
from autograder.questions.mistakes import common
from autograder.questions.reference import line
from autograder.questions.result import Note
from autograder.questions.scoring import Verdict, score
from course.check.answers import Answer, Plot
from course.check.question import PlotQuestion
from course.check.shapes import Array
from course.errors import CourseError

_POINT_TOLERANCE = 1e-3  # of the data's range
_NEARLY = 0.02
_FEW_VALUES = 12  # an axis with no more distinct values than this may be jittered
_AXES_SWAPPED = Note(
    "The axes are swapped. The predictor goes across, and the response goes up.",
    common.SWAPPED.name,
)
NO_POINTS = Note("The plot has no points. Draw one for each row with `ax.scatter`.", "no points")
_WRONG_POINTS = Note(
    "The points are not the ones asked for. Check the table and its two columns.", "wrong points"
)
_MOVED = Note("The points are a little off, as if jittered or rounded. Your instructor will look.")
_UNJUDGED = Note("The lines cannot be judged on these points. Your instructor will look at them.")


def plot(
    question: PlotQuestion,
    points: float,
    x: Axis,
    y: Axis,
    *,
    fitted: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    follows: Follows = (),
) -> float:
    """Score a scatter plot of y on x, with one line or curve, or one for each of the `groups`.

    `fitted` is its height at each row. Without that it is the least squares line, which in a
    residual plot is y = 0. `follows` has ways to get from earlier answers either those heights, or
    one line's intercept and slope.
    """
    rows = _rows(x.values, y.values, fitted, groups)
    wanted = rows[["x", "y"]].to_numpy()

    def judge(answer: Answer) -> Verdict:
        assert isinstance(answer, Plot)
        answer = _on_the_keys_scale(answer, wanted)
        drawn, axes, shown, notes = drawn_points(answer), (x, y), rows, []
        # After a slip in the points, the line and the labels are judged by what was drawn.
        if not _includes(drawn, wanted):
            if _includes(drawn, wanted[:, ::-1]):
                axes, notes = (y, x), [_AXES_SWAPPED]
                shown = rows.assign(x=rows["y"], y=rows["x"])
            elif len(drawn) == len(wanted) and _includes(drawn, wanted, _NEARLY):
                notes = [_MOVED]
            else:
                notes = [_WRONG_POINTS if len(drawn) else NO_POINTS]
                if len(drawn) > 2 and np.ptp(drawn, axis=0).all():
                    shown = _rows(drawn[:, 0], drawn[:, 1], None, None)
        excused: list[Note] = []
        fault = line_fault(answer, _curves(shown), _height(shown)) if question.needs_line else None
        on_other_points = question.needs_line and shown is not rows and _WRONG_POINTS in notes
        if on_other_points and not _wants_one_line(drawn, rows):
            fault = fault or _UNJUDGED
        if fault:
            excused = [said for own, said in carried(follows) if _follows(answer, own, shown)]
            plain = fitted is None and groups is None
            if shown is not rows and not plain and fault is not NO_LINE:
                is_right = not line_fault(answer, _curves(rows), _height(rows))
                fault = None if is_right else _UNJUDGED
            notes += [fault] if fault and not excused else []
        texts = answer.x_label, answer.y_label
        faults = label_faults(texts, axes, question.vocabulary, as_drawn=_WRONG_POINTS in notes)
        return shared_out(question, notes, faults, excused[:1])

    return score(question, points, judge)


def shared_out(
    question: PlotQuestion,
    notes: Sequence[Note],
    labels: Sequence[Note],
    excused: Sequence[Note] = (),
) -> Verdict:
    """Each note costs a share, and the labels cost one between them. A doubt holds the answer."""
    lost = [*notes, *([note for note in labels if note.mistake] or labels)[:1]]
    if doubts := [note for note in lost if not note.mistake]:
        return Verdict(None, (*doubts, *(note for note in lost if note.mistake)))
    return Verdict(1 - len(lost) / (3 if question.needs_line else 2), (*lost, *excused))


def drawn_points(answer: Plot) -> Array:
    drawn = np.array(answer.points, dtype=float).reshape(-1, 2)
    finite: Array = drawn[np.isfinite(drawn).all(axis=1)]
    return finite


def _on_the_keys_scale(answer: Plot, wanted: Array) -> Plot:
    """Raw values on a log axis make the same picture as their logs on a plain one."""
    if not any(answer.logged):
        return answer

    def logs(points: list[list[float]]) -> Any:
        with np.errstate(all="ignore"):
            return np.where(answer.logged, np.log(raw := np.reshape(points, (-1, 2))), raw).tolist()

    x_label, y_label = (
        f"log {text}" if is_logged and not is_blank(text) else text
        for text, is_logged in zip((answer.x_label, answer.y_label), answer.logged, strict=True)
    )
    as_logs = Plot(x_label, y_label, logs(answer.points), [logs(each) for each in answer.lines])
    return as_logs if _includes(drawn_points(as_logs), wanted) else answer


def _rows(x: Any, y: Any, fitted: Any, groups: Any) -> pd.DataFrame:
    """Return the rows that can be drawn. A fit's Series leaves out those that it dropped."""
    given = {"x": x, "y": y, "fitted": fitted, "group": groups}
    columns = {name: each for name, each in given.items() if each is not None}
    if len(set(map(len, columns.values()))) == 1:
        columns = {name: np.asarray(each) for name, each in columns.items()}
    elif not all(isinstance(each, pd.Series) for each in columns.values()):
        raise CourseError("A plot's axes, `fitted` and `groups` must have one value for each row.")
    return pd.DataFrame({"group": 0} | columns).dropna().astype({"x": float, "y": float})


def _curves(rows: pd.DataFrame) -> list[Array]:
    """Return the points that each group's line or curve passes through."""
    return [
        np.column_stack([part["x"], part["fitted"] if "fitted" in part else _straight(part)])
        for _, part in rows.groupby("group")
    ]


def _wants_one_line(drawn: Array, rows: pd.DataFrame) -> bool:
    """Say whether the question would have one least squares line through these other points."""
    parts = [part[["x", "y"]].to_numpy() for _, part in rows.groupby("group")]
    return "fitted" not in rows and (len(parts) == 1 or any(_includes(p, drawn) for p in parts))


def _straight(rows: pd.DataFrame) -> Any:
    return line(rows["x"], rows["y"]).fittedvalues


def _height(rows: pd.DataFrame) -> float:
    return float(np.ptp(rows["y"]))


def _follows(answer: Plot, own: Array, rows: pd.DataFrame) -> bool:
    if own.shape == (2,):
        heights = own[0] + own[1] * rows["x"]
        return shows_line(answer, np.column_stack([rows["x"], heights]), _height(rows))
    fits = own.shape == (len(rows),)
    return fits and not line_fault(answer, _curves(rows.assign(fitted=own)), _height(rows))


def _includes(drawn: Array, wanted: Array, tolerance: float = _POINT_TOLERANCE) -> bool:
    if not len(drawn):
        return False
    extent = np.ptp(wanted, axis=0)
    steady = np.column_stack([_without_jitter(drawn[:, i], wanted[:, i]) for i in (0, 1)])
    distances, _ = KDTree(steady / extent).query(wanted / extent)
    return bool(np.max(distances) < tolerance)


def _without_jitter(drawn: Array, wanted: Array) -> Array:
    if len(levels := np.unique(wanted)) > min(_FEW_VALUES, len(wanted) / 3):
        return drawn
    nearest = levels[np.abs(drawn[:, None] - levels).argmin(axis=1)]
    return np.where(np.abs(drawn - nearest) < np.diff(levels).min() / 2, nearest, drawn)
