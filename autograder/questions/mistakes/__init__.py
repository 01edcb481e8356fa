"""The catalogue of known mistakes in code: `common` by name, and lists for each formula."""

from autograder.questions.mistakes import (
    bends,
    choosing,
    common,
    conditions,
    effects,
    factors,
    line,
    logistic,
    multiple,
    poisson,
    spread,
    uncertainty,
    values,
)
from autograder.questions.mistakes.mistake import Mistake

__all__ = [
    "Mistake",
    "bends",
    "choosing",
    "common",
    "conditions",
    "effects",
    "factors",
    "line",
    "logistic",
    "multiple",
    "poisson",
    "spread",
    "uncertainty",
    "values",
]
