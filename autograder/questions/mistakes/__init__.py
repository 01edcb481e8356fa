"""The catalogue of known mistakes in code: `common` by name, and lists for each formula."""

from autograder.questions.mistakes import (
    choosing,
    common,
    conditions,
    effects,
    line,
    logistic,
    multiple,
    poisson,
    uncertainty,
    values,
)
from autograder.questions.mistakes.mistake import Mistake

__all__ = [
    "Mistake",
    "choosing",
    "common",
    "conditions",
    "effects",
    "line",
    "logistic",
    "multiple",
    "poisson",
    "uncertainty",
    "values",
]
