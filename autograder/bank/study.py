"""A table and a model of it, with the words to talk about both. Every template starts from one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import patsy

from autograder import hidden

Level = str | int | float


class ModelFamily(StrEnum):
    LINEAR = "linear"
    LOGISTIC = "logistic"
    POISSON = "poisson"


@dataclass(frozen=True)
class Variable:
    column: str  # always a Python identifier, so that it is safe in code and in a formula
    words: str
    unit: str = ""
    logged: bool = False
    squared: bool = False  # its square is in the model as well
    levels: tuple[Level, ...] = ()  # of a factor, the reference level first

    @property
    def is_indicator(self) -> bool:
        return self.levels == (0, 1)

    @property
    def code(self) -> str:
        """How a formula writes it."""
        if self.levels and not (self.is_indicator or isinstance(self.levels[0], str)):
            return f"C({self.column})"
        return f"np.log({self.column})" if self.logged else self.column

    def coefficient(self, level: Level | None = None) -> str:
        """Return the name that statsmodels gives its coefficient, or that of one of its levels."""
        return self.code if level is None or self.is_indicator else f"{self.code}[T.{level}]"


@dataclass(frozen=True)
class Outcome01:
    """What the ones and zeros of a logistic model's response stand for."""

    phrase: str  # follows "the odds": "that sex is male", "of survival"
    coding: str  # "1 for male, 0 for female"


@dataclass(frozen=True, eq=False)
class Study:
    rows: pd.DataFrame = field(repr=False)  # complete, and with the model's columns alone
    family: ModelFamily
    response: Variable
    predictors: tuple[Variable, ...]
    interactions: tuple[tuple[Variable, ...], ...] = ()
    exposure: Variable | None = None  # of a Poisson model of rates
    event: Outcome01 | None = None
    noun: str = "observation"  # what one row is
    nouns: str = "observations"
    left_out: int = 0  # rows that had a missing value
    title: str = ""  # what the table is called. Students borrow its words: "tooth length".

    @property
    def variables(self) -> list[Variable]:
        return [self.response, *self.predictors, *filter(None, [self.exposure])]

    @property
    def numeric(self) -> list[Variable]:
        return [each for each in self.predictors if not each.levels]

    @property
    def factors(self) -> list[Variable]:
        return [each for each in self.predictors if each.levels]

    @property
    def terms(self) -> list[str]:
        squares = [f"I({each.column}**2)" for each in self.predictors if each.squared]
        crossed = [":".join(each.code for each in term) for term in self.interactions]
        return [*(each.code for each in self.predictors), *squares, *crossed]

    @property
    def formula(self) -> str:
        if [len(term) for term in self.interactions] != [2]:
            return self.formula_with(self.terms)
        a, b = (each.code for each in self.interactions[0])
        starred = (f"{a} * {b}" if term == a else term for term in self.terms[:-1] if term != b)
        return self.formula_with(list(starred))

    def formula_with(self, terms: Sequence[str]) -> str:
        return f"{self.response.code} ~ {' + '.join(terms) or 1}"

    def stands_alone(self, variable: Variable) -> bool:
        """Say whether its coefficients mean the same whatever the predictors' values are."""
        return not variable.squared and not any(variable in term for term in self.interactions)

    def others(self, *variables: Variable) -> list[Variable]:
        return [each for each in self.predictors if each not in variables]

    @property
    def is_linear(self) -> bool:
        return self.family is ModelFamily.LINEAR

    @property
    def multiplies(self) -> bool:
        """Say whether a coefficient is read as a ratio, and not as a difference."""
        return self.response.logged or not self.is_linear

    @property
    def offset(self) -> str | None:
        return f"np.log({self.exposure.column})" if self.exposure else None

    @cached_property
    def design(self) -> Any:
        names = patsy.EvalEnvironment([{"np": np}])
        return patsy.dmatrix(self.formula.partition("~")[2], self.rows, eval_env=names)

    @cached_property
    def fit(self) -> Any:
        return self.refit(self.formula, self.rows)

    def refit(self, formula: str, rows: pd.DataFrame) -> Any:
        """Fit a model of the same family to other terms or other rows."""
        return hidden.fit(formula, rows, self.family.value, offset=self.offset)
