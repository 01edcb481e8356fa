"""The data sets that a student's function is tried on: the assignment's, and simulated ones."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from autograder.questions import simulated
from autograder.questions.reference import known_family, matrix_fit
from autograder.questions.simulated import Columns
from course.check.describe_fit import basis_of
from course.errors import CourseError

# A beginner's nested loop over thousands of rows is right, but would run out of time.
_LECTURE_ROWS = 60
_EXTREME = 12  # a log odds or log mean beyond this is a sign that the estimates do not exist
Arguments = Callable[..., Sequence[Any]] | None


@dataclass(frozen=True)
class Case:
    description: str
    arguments: Sequence[Any]


@dataclass(frozen=True)
class Cases:
    """The cases that score, and the lecture's whole table, which only helps to explain a fault."""

    scored: Sequence[Case]
    lecture: Case


def pairs(
    x: ArrayLike,
    y: ArrayLike,
    arguments: Arguments = None,
    *,
    family: str = "linear",
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
) -> Cases:
    """Return cases of one predictor and one response, as Series with the index 0 … n−1.

    Weights and then an offset follow those two, if they are given. `arguments` turns each case
    into the function's arguments, if they are not just these.
    """
    sets = simulated.linear_pairs()
    if known_family(family) != "linear":
        designs = simulated.glm_designs(family == "logistic", single=True)
        sets = {name: (design[:, 1], response) for name, (design, response) in designs.items()}
    whole, sets = _with_extras((x, y), sets, weights, offset)
    ones = np.ones_like(whole[0])
    rows = _some_rows(np.column_stack([ones, whole[0]]), whole[1], family)
    return _cases(whole, rows, sets, arguments, pd.Series)


def designs(
    design: ArrayLike,
    y: ArrayLike,
    arguments: Arguments = None,
    *,
    family: str = "linear",
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    fewest_predictors: int = 1,
) -> Cases:
    """Do the same for a design matrix that begins with ones, and a response, as arrays."""
    sets = simulated.linear_designs()
    if known_family(family) != "linear":
        sets = simulated.glm_designs(family == "logistic", single=False)
    sets = {name: each for name, each in sets.items() if each[0].shape[1] > fewest_predictors}
    whole, sets = _with_extras((design, y), sets, weights, offset)
    return _cases(whole, _some_rows(whole[0], whole[1], family), sets, arguments, np.asarray)


def groups(labels: ArrayLike, y: ArrayLike, arguments: Arguments = None) -> Cases:
    """Do the same for a Series of text that names each row's group, and a response."""
    whole = np.array(labels, dtype=str).astype(object), _complete(y)
    place = pd.Series(whole[1]).groupby(whole[0]).cumcount().to_numpy()
    rows = (place < 2) | (place % max(1, len(place) // _LECTURE_ROWS) == 0)
    return _cases(whole, rows, simulated.grouped(), arguments, pd.Series)


def own_cases(sets: Mapping[str, Sequence[Any]]) -> Cases:
    if not (cases := [Case(*each) for each in sets.items()]):
        raise CourseError("A function must be tried on at least one data set.")
    return Cases(cases, cases[0])


def _complete(column: ArrayLike) -> Any:
    values = np.array(column, dtype=float)
    if not np.isfinite(values).all():
        raise CourseError("The data for a function's test have missing values. Drop those rows.")
    return values


def _with_extras(
    whole: Columns, sets: dict[str, Columns], weights: ArrayLike | None, offset: ArrayLike | None
) -> tuple[Columns, dict[str, Columns]]:
    for given, make in ((weights, simulated.weights), (offset, simulated.offset)):
        if given is not None:
            whole = (*whole, given)
            sets = {name: (*columns, make(len(columns[1]))) for name, columns in sets.items()}
    return tuple(map(_complete, whole)), sets


def _some_rows(design: Any, y: Any, family: str) -> slice:
    """Take more rows where a few would leave a level out, or separate the outcomes."""

    def will_do(rows: slice) -> bool:
        if basis_of(design[rows]).shape[1] < design.shape[1] or not np.ptp(y[rows]):
            return False
        if family == "linear":
            return True
        fit = matrix_fit(design[rows], y[rows], "logistic" if family == "logistic" else "poisson")
        return bool(np.abs(design[rows] @ fit.params).max() < _EXTREME)

    step = max(1, len(y) // _LECTURE_ROWS)
    while step > 1 and not will_do(slice(None, None, step)):
        step //= 2
    return slice(None, None, step)


def _cases(
    whole: Columns,
    rows: Any,
    sets: dict[str, Columns],
    arguments: Arguments,
    container: Callable[[Any], Any],
) -> Cases:
    def case(description: str, columns: Columns) -> Case:
        given = tuple(map(container, columns))
        return Case(description, arguments(*given) if arguments else given)

    some = {"some rows of the assignment's data": tuple(column[rows] for column in whole)}
    return Cases(
        [case(*each) for each in (some | sets).items()], case("the assignment's data", whole)
    )
