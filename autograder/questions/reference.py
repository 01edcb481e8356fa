"""The tables and statsmodels fits that keys come from, kept for the next student."""

import warnings
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from statsmodels.discrete.discrete_model import NegativeBinomial
from statsmodels.genmod.families import Binomial, Poisson
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.regression.linear_model import OLS, WLS
from statsmodels.tools import add_constant

from course import data, data_files
from course.check.question import typed_id
from course.errors import CourseError
from course.sample import SAMPLE_SIZE, own_sample

FAMILIES = ("linear", "logistic", "poisson", "quasi-poisson", "negative binomial")
_READERS: dict[str, Any] = {
    ".tsv": pd.read_table,
    ".xlsx": partial(pd.read_excel, engine="openpyxl"),  # unnamed, pandas warns of a new default
}


def table(name: str, **options: Any) -> pd.DataFrame:
    """Return a fresh copy of one of the course's tables, or of a file in its data folder.

    pandas reads a file with these options, so give those that the set-up cell gives.
    """
    if not (suffix := Path(name).suffix.lower()):
        return data.table(name)
    rows: pd.DataFrame = _READERS.get(suffix, pd.read_csv)(data.path(name), **options)
    return rows


def sample(rows: str | pd.DataFrame, size: int = SAMPLE_SIZE) -> pd.DataFrame:
    """Return the student's own sample of a DataFrame, or of the table of that name.

    With no id the question is not attempted, and any sample lets the test get that far.
    """
    return own_sample(table(rows) if isinstance(rows, str) else rows, typed_id() or "nobody", size)


def fit(
    formula: str,
    rows: str | pd.DataFrame,
    family: str = "linear",
    *,
    weights: str | ArrayLike | None = None,
    offset: str | ArrayLike | None = None,
    **options: Any,
) -> Any:
    """Fit a formula to a DataFrame, or to the table of that name.

    Weights and an offset are arrays, or expressions in the columns. `options` go to `.fit()`.
    """
    if isinstance(rows, str):
        if weights is None and offset is None and not options:
            return _fit_table(formula, rows, family, data_files.find_folder())
        rows = table(rows)
    response = formula.partition("~")[0].strip()
    if response in rows and pd.api.types.is_bool_dtype(rows[response]):
        rows = rows.astype({response: float})  # or statsmodels would model the chance of False
    elif response in rows and not pd.api.types.is_numeric_dtype(rows[response]):
        raise CourseError(f"The response {response} is not a number. Make a column of 0 and 1.")
    kind, settings = _model(family, _column(weights, rows), _column(offset, rows))
    return _fitted(kind.from_formula(formula, rows, **settings), family, options)


def line(x: ArrayLike, y: ArrayLike) -> Any:
    """Fit y on x with an intercept. `params` is the array [intercept, slope]."""
    return matrix_fit(np.column_stack([np.ones(np.size(x)), np.asarray(x, dtype=float)]), y)


def matrix_fit(
    design: ArrayLike,
    y: ArrayLike,
    family: str = "linear",
    *,
    weights: ArrayLike | None = None,
    offset: ArrayLike | None = None,
    **options: Any,
) -> Any:
    """Fit y on the columns of a design matrix."""
    arrays = (None if each is None else np.asarray(each, float) for each in (weights, offset))
    columns, response = np.asarray(design, dtype=float), np.asarray(y, dtype=float)
    if weights is None and offset is None and not options:
        return _fit_bytes(columns.tobytes(), response.tobytes(), family)
    kind, settings = _model(family, *arrays)
    return _fitted(kind(response, columns, **settings), family, options)


def design(rows: pd.DataFrame, *columns: str) -> Any:
    """Return the design matrix of these numeric columns, after a column of ones."""
    return add_constant(rows[list(columns)].to_numpy(dtype=float), has_constant="add")


def known_family(family: str) -> str:
    if family not in FAMILIES:
        raise CourseError(f"The family {family!r} is not one of: {', '.join(FAMILIES)}.")
    return family


def _column(given: str | ArrayLike | None, rows: pd.DataFrame) -> Any:
    if isinstance(given, str):  # the instructor's own code, as a formula is
        given = rows[given] if given in rows else eval(given, {"np": np}, dict(rows))
    return None if given is None else pd.Series(np.asarray(given, dtype=float), rows.index)


def _model(family: str, weights: Any, offset: Any) -> tuple[Any, dict[str, Any]]:
    """Return the statsmodels class, and what it takes besides the data."""
    if known_family(family) == "linear":
        if offset is not None:
            raise CourseError("A linear fit takes no offset. Subtract it from the response.")
        return (OLS, {}) if weights is None else (WLS, {"weights": weights})
    if family == "negative binomial":
        if weights is not None:
            raise CourseError("A negative binomial fit takes no weights.")
        return NegativeBinomial, {"offset": offset}
    errors = Binomial() if family == "logistic" else Poisson()
    return GLM, {"family": errors, "var_weights": weights, "offset": offset}


def _fitted(model: Any, family: str, options: dict[str, Any]) -> Any:
    # In plain nbgrader a warning scores 0.
    with warnings.catch_warnings(action="ignore"):
        if family == "negative binomial":
            # The default method is safe from afar but stops early, and Newton's is the reverse.
            start = model.fit(maxiter=500, disp=False).params
            return model.fit(start, method="newton", disp=False, **options)
        return model.fit(**({"scale": "X2"} if family == "quasi-poisson" else {}) | options)


@lru_cache(maxsize=64)
def _fit_table(formula: str, name: str, family: str, _folder: Path) -> Any:
    return fit(formula, table(name), family)


@lru_cache(maxsize=128)
def _fit_bytes(design: bytes, response: bytes, family: str) -> Any:
    y = np.frombuffer(response)
    kind, settings = _model(family, None, None)
    return _fitted(kind(y, np.frombuffer(design).reshape(len(y), -1), **settings), family, {})
