"""Fit questions: a model is judged by what it is, and not by how it was coded or computed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.questions.bare_fits import judge_bare
from autograder.questions.fit_faults import fault_in
from autograder.questions.mistakes import Mistake
from autograder.questions.result import OWN_PREDICTORS, RECODED, Note
from autograder.questions.same_fit import same_estimates, same_family, same_fitted, same_model
from autograder.questions.scoring import RIGHT, Verdict, score, wrong
from course.check import workspace
from course.check.answers import Answer, Model
from course.check.describe import MAX_VALUES, describe
from course.check.model_words import variables_in
from course.check.question import Question
from course.errors import CourseError

_PENALIZED = Note(
    "Your fit has a penalty, which pulls its coefficients towards zero. Fit it without one. "
    "scikit-learn's logistic and Poisson regressions have one unless it is switched off.",
    "penalized fit",
)
_OTHER_CODING = Note(
    "This is the right model, but its coefficients are not coded as the question asks. Look at "
    "the baseline, the intercept, and any centering or scaling.",
    "other coding",
)
_OTHER_ERRORS = Note(
    "This is the right model, but not with the standard errors that the question asks for. They "
    "are chosen in `.fit(...)`.",
    "wrong standard errors",
)
_NOT_CONVERGED = Note(
    "Your model is set up rightly, but its fitted values are off, as when a fit has not "
    "converged. Your instructor will read it."
)
_OTHER_FORM = Note(
    "Your fit has the right coefficients from other rows or weights, as when rows are grouped. "
    "Your instructor will read it."
)


def model(
    question: Question,
    points: float,
    right: Any,
    mistakes: Sequence[Mistake] = (),
    *,
    coding: bool = False,
) -> float:
    """Score a fitted model. With `coding`, it must also have the coefficients that `right` has."""
    key, passed = _described(right), workspace.current().fits
    passed.pop(question.name, None)

    def judge(answer: Answer) -> Verdict:
        assert isinstance(answer, Model)
        verdict = _judged(answer, key, right)
        if verdict == RIGHT and coding and not same_estimates(answer, key):
            verdict = wrong(_OTHER_CODING)
        if verdict == RIGHT:
            passed[question.name] = key
            return RIGHT
        slip = next((each for each in mistakes if _is_right(answer, each.result_on())), None)
        verdict = wrong(slip.note) if slip else verdict
        own = sorted(variables_in(*answer.estimates) - variables_in(*key.estimates))
        details = {RECODED: _looks_recoded(answer, key), OWN_PREDICTORS: own}
        return replace(verdict, details={name: each for name, each in details.items() if each})

    return score(question, points, judge)


@lru_cache(maxsize=16)
def _described(fit: Any) -> Model:
    key = describe(fit)
    if not (isinstance(key, Model) and key.observations):
        raise CourseError(f"A key must be a statsmodels fit to at most {MAX_VALUES:,} rows.")
    return key


def _is_right(answer: Model, fit: Any) -> bool:
    key = _described(fit)
    could_be = not answer.observations or same_model(answer, key)
    return could_be and _judged(answer, key, fit) == RIGHT


def _judged(answer: Model, key: Model, fit: Any) -> Verdict:
    same_kind = same_family(answer, key)
    if same_kind and answer.penalized and not key.penalized:
        return wrong(_PENALIZED)
    if same_kind and not answer.observations:
        verdict = judge_bare(answer, key, fit)
    elif not same_model(answer, key):
        return (
            Verdict(None, (_OTHER_FORM,))
            if _grouped(answer, key)
            else wrong(fault_in(answer, key, fit))
        )
    else:
        verdict = RIGHT if same_fitted(answer, key) else Verdict(None, (_NOT_CONVERGED,))
    if verdict == RIGHT and key.errors:
        given, wanted = (each.summary.get("uncertainty", np.nan) for each in (answer, key))
        # Clustered errors come with and without a correction, and either is a right choice.
        named = answer.errors.lower() == key.errors.lower() == "cluster"
        is_same = answer.errors and np.isclose(given, wanted, 0.05 if named else 1e-3, 0)
        return RIGHT if is_same else wrong(_OTHER_ERRORS)
    return verdict


def _looks_recoded(answer: Model, key: Model) -> bool:
    """Say whether one of the key's predictors is here with other levels, or inside a call.

    Code that reads such a fit by position would misread the model answer in a second run.
    """
    own, wanted = ({name for name in each.estimates if ":" not in name} for each in (answer, key))
    return bool(variables_in(*wanted - own) & variables_in(*own - wanted))


def _grouped(answer: Model, key: Model) -> bool:
    """Counts of equal rows, or rates weighted by exposure, are another way to write one model."""
    own, wanted = answer.observations, key.observations
    if not (own and wanted) or not same_family(answer, key):
        return False
    regrouped = answer.rows != key.rows and (own.weights or wanted.weights or own.offset)
    as_rates = own.weights and wanted.offset and not own.offset
    return bool(regrouped or as_rates) and same_estimates(answer, key)
