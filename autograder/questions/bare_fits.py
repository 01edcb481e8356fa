"""Judge a fit that keeps no data, as scikit-learn's do, by trying it on the key's rows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from autograder.questions.fit_faults import fault_in, table_of
from autograder.questions.result import Note
from autograder.questions.same_fit import CONVERGED, EXACT, same_model
from autograder.questions.scoring import RIGHT, Verdict, wrong
from course.check.answers import Model
from course.check.describe_fit import basis_of, observations
from course.check.model_words import INTERCEPTS

_MEANS: dict[str, Any] = {"identity": np.asarray, "logit": expit, "log": np.exp}
_CANNOT_TELL = Verdict(
    None,
    (
        Note(
            "This fit does not keep its data, and its coefficients alone do not show that it is "
            "the model in the question. Your instructor will read it."
        ),
    ),
)


def judge_bare(answer: Model, key: Model, fit: Any) -> Verdict:
    """Try the columns that it names, and then the key's own, since a name can hide a log."""
    designs = (_named_columns(answer, fit), _in_order(answer, fit))
    verdicts = (_with_design(answer, design, key, fit) for design in designs)
    return next((each for each in verdicts if each != _CANNOT_TELL), _CANNOT_TELL)


def _with_design(answer: Model, design: Any, key: Model, fit: Any) -> Verdict:
    wanted = key.observations
    assert wanted
    if design is None or key.link not in _MEANS or wanted.offset:
        return _CANNOT_TELL
    response = np.array(wanted.response)
    with np.errstate(all="ignore"):
        fitted = _MEANS[key.link](design @ list(answer.estimates.values()))
    weights = np.array(wanted.weights or np.ones(key.rows))
    basis = basis_of(design)
    seen = observations(response, basis, fitted, weights, 0 * response)
    tried = replace(answer, response=key.response, rows=key.rows, observations=seen)
    if not same_model(tried, key):
        # Residuals that are orthogonal to these columns show that it was fitted to them.
        left_over = np.abs(basis @ (basis.T @ (weights * (response - fitted)))).max()
        is_theirs = left_over <= CONVERGED * np.ptp(fitted)
        return wrong(fault_in(tried, key, fit)) if is_theirs else _CANNOT_TELL
    # Only the fitted values can show that rows were dropped, so an early stop gets no room.
    gap = np.abs(fitted - wanted.fitted).max()
    return RIGHT if gap <= EXACT * np.ptp(wanted.fitted) else _CANNOT_TELL


def _named_columns(answer: Model, fit: Any) -> Any:
    """Find each coefficient's column in the key's table, or among `pd.get_dummies`' names."""
    rows = table_of(fit)
    known: dict[str, Any] = dict(zip(fit.model.exog_names, fit.model.exog.T, strict=False))
    known |= dict.fromkeys(INTERCEPTS, np.ones(len(fit.model.exog)))
    for name, column in rows.items():
        if pd.api.types.is_numeric_dtype(column) and column.notna().all():
            known[str(name)] = column
        if any(term.startswith(f"{name}_") for term in answer.estimates):
            levels = (
                each for each in column.dropna().unique() if f"{name}_{each}" in answer.estimates
            )
            known |= {f"{name}_{level}": column == level for level in levels}
    if not known.keys() >= answer.estimates.keys():
        return None
    return np.column_stack([np.asarray(known[term], dtype=float) for term in answer.estimates])


def _in_order(answer: Model, fit: Any) -> Any:
    return fit.model.exog if len(answer.estimates) == fit.model.exog.shape[1] else None
