"""Why a table cannot carry a model, in words that name the cause."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from autograder.bank.study import ModelFamily, Study, Variable
from course.errors import CourseError

FEWEST_ROWS = 12
_SPARE_ROWS = 5  # beyond one for each coefficient
_MOST_LEVELS = 15
_NEARLY_DEPENDENT = 1e-7


def check_study(study: Study) -> None:
    if cause := why_not(study):
        raise CourseError(cause)
    fit = study.fit
    if not (getattr(fit, "converged", True) and np.isfinite(fit.bse).all()):
        raise CourseError(
            "The fit does not converge. Rescale predictors that have very large values, or leave "
            "out a term."
        )


def why_not(study: Study, fewest: int = FEWEST_ROWS) -> str:
    """Return the first thing that stands in the way, or ""."""
    rows = study.rows
    if len(rows) < fewest:
        return _too_few(study, fewest, "an assignment")
    for variable in study.variables:
        if cause := _column_fault(variable, rows[variable.column], study):
            return cause
    if cause := _response_fault(study):
        return cause
    design, y = study.design, rows[study.response.column].to_numpy(float)
    if len(rows) < design.shape[1] + _SPARE_ROWS:
        model = f"a model with {design.shape[1]} coefficients"
        return _too_few(study, design.shape[1] + _SPARE_ROWS, model)
    return _empty_cell(study) or _design_fault(
        study, design, np.log(y) if study.response.logged else y
    )


def _too_few(study: Study, needed: int, what: str) -> str:
    lost = f" ({study.left_out} more have a missing value)" if study.left_out else ""
    return f"Too few rows: the data have {len(study.rows)}{lost}, and {what} needs {needed}."


def _column_fault(variable: Variable, values: pd.Series, study: Study) -> str:
    name, counts = variable.column, values.value_counts()
    if len(counts) == 1 and variable != study.exposure:
        return (
            f"{name} is constant: it is {values.iloc[0]} in every complete row. A model needs "
            "columns that vary."
        )
    if len(counts) < len(variable.levels):
        return f"A group of {name} has no rows."
    if len(variable.levels) > _MOST_LEVELS:
        return (
            f"{name} has {len(counts)} different values, such as {str(counts.index[0])!r}, too "
            f"many for groups (at most {_MOST_LEVELS}). If it holds names or dates, leave it out."
        )
    if variable.levels and counts.iloc[-1] == 1:
        return (
            f"Only one row has {name} = {counts.index[-1]}, so the model would fit that row "
            "exactly. Correct it, merge it with another group, or remove it."
        )
    if (variable.logged or variable == study.exposure) and (bad := int((values <= 0).sum())):
        return (
            f"{name} is zero or negative in {bad} of its rows, so it has no logarithm there. "
            "Leave out the log, or those rows."
        )
    return ""


def _response_fault(study: Study) -> str:
    name, y = study.response.column, study.rows[study.response.column]
    if study.family is ModelFamily.POISSON and len(odd := y[(y < 0) | (y % 1 != 0)]):
        return (
            f"A Poisson model needs counts, and {name} has the value {odd.iloc[0]:g}. For a rate, "
            "model the count and add offset(log(EXPOSURE)) to the formula."
        )
    return ""


def _empty_cell(study: Study) -> str:
    for term in study.interactions:
        factors = [each for each in term if each.levels]
        if len(factors) > 1:
            columns = [each.column for each in factors]
            present = set(study.rows[columns].itertuples(index=False, name=None))
            for cell in pd.MultiIndex.from_product([list(each.levels) for each in factors]):
                if cell not in present:
                    which = " and ".join(f"{c} = {v}" for c, v in zip(columns, cell, strict=True))
                    return f"No row has {which}, so their interaction cannot be fitted. Use +."
    return ""


def _design_fault(study: Study, design: Any, y: Any) -> str:
    spans = design.design_info.term_name_slices
    owners = [term for term, span in spans.items() for _ in range(span.start, span.stop)]
    x = np.asarray(design, dtype=float)
    x = np.column_stack([x[:, 0], x[:, 1:] - x[:, 1:].mean(axis=0)])
    x /= np.maximum(np.sqrt((x**2).mean(axis=0)), np.finfo(float).tiny)
    _, sizes, directions = np.linalg.svd(x, full_matrices=False)
    if sizes[-1] < _NEARLY_DEPENDENT * sizes[0]:
        tied = dict.fromkeys(np.array(owners)[np.abs(directions[-1]) > 1e-4])
        return (
            f"The model cannot tell these terms apart, because one follows exactly from the "
            f"rest: {', '.join(tied)}. Leave one out."
        )
    response = study.response.column
    if study.family is ModelFamily.LINEAR:
        missed = y - x @ np.linalg.lstsq(x, y)[0]
        if missed.std() < _NEARLY_DEPENDENT * y.std():
            return f"The predictors give {response} exactly, so nothing is left to estimate."
        return ""
    if not _separated(x, y, study.family):
        return ""
    alone = (
        term
        for term in list(spans)[1:]
        if _separated(x[:, np.isin(owners, ["Intercept", term])], y, study.family)
    )
    culprit = next(alone, "the predictors together")
    always = "always 0, or always 1" if study.family is ModelFamily.LOGISTIC else "always 0"
    return (
        f"Separation: for some values of {culprit}, {response} is {always}, so a coefficient "
        "would be infinite. Leave out a predictor, merge groups, or use more rows."
    )


def _separated(x: Any, y: Any, family: ModelFamily) -> bool:
    """Look for a direction along which the likelihood rises for ever, by linear programming."""
    if family is ModelFamily.LOGISTIC:
        free, pinned = x * np.where(y > 0, 1, -1)[:, None], x[:0]
    else:
        free, pinned = -x[y == 0], x[y > 0]
    if not len(free):
        return False
    free, pinned = np.unique(free, axis=0), np.linalg.qr(pinned, mode="r")
    best = linprog(
        -free.sum(axis=0), -free, np.zeros(len(free)), pinned, np.zeros(len(pinned)), (-1, 1)
    )
    return bool(best.success and -best.fun > 1e-6)
