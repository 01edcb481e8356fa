"""What a template is given: a study, and the choices that make one version of a question."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from autograder.bank.dialect import evaluate
from autograder.bank.study import Level, Study, Variable
from autograder.bank.tasks import Posed

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Scene:
    study: Study
    seed: str = ""  # with none, `pick` takes the first option, which is the most natural
    table: str = "rows"  # what the notebook calls the table
    template: str = ""  # its id, so that two questions do not make the same choices

    @cached_property
    def _random(self) -> random.Random:
        return random.Random(f"{self.seed}/{self.template}")

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random.random() * len(options)) if self.seed else 0]

    def value(self, code: str, steps: Sequence[str] = ()) -> Any:
        return evaluate(code, self.study, steps)

    def row_number(self, turn: int = 0) -> int:
        """Draw an ordinary row, and one that needs more of the equation than its intercept.

        Questions that take different turns get different rows, so one does not answer another.
        """
        study = self.study
        oddness = np.zeros(len(study.rows))
        for each in study.numeric:
            ranks = study.rows[each.column].rank(pct=True).to_numpy()
            oddness = np.maximum(oddness, np.abs(ranks - 0.5))
        for each in study.factors[:1]:
            oddness += (study.rows[each.column] == each.levels[0]).to_numpy()
        distinct = np.flatnonzero(~study.rows.duplicated([x.column for x in study.predictors]))
        ordinary = distinct[oddness[distinct].argsort(kind="stable")][: max(4, len(distinct) // 3)]
        start = int(random.Random(self.seed).random() * len(ordinary))
        return int(ordinary[(start + turn * max(1, len(ordinary) // 4)) % len(ordinary)])

    def new_case(self, turn: int = 0) -> dict[Variable, Level]:
        """Return round values close to a real row's, so that together they are plausible."""
        row = self.row_number(turn)
        found = {each: self.study.rows[each.column].tolist()[row] for each in self.study.predictors}
        return {v: value if v.levels else self.rounded(v, value) for v, value in found.items()}

    def rounded(self, variable: Variable, value: float) -> float:
        values = self.study.rows[variable.column]
        spread = min(values.std(), value) if variable.logged else values.std()
        places = -math.floor(math.log10(spread / 2))
        whole = bool((values % 1 == 0).all())
        near = round(float(value), min(places, 0) if whole else places)
        # At 0 or 1 a wrong method often gives the right number.
        return near if near not in (0, 1) or whole else round(float(value), places + 1)

    def natural_step(self, variable: Variable) -> float:
        """Return 1, unless one unit is so small or large a step that nobody would speak of it."""
        spread = self.study.rows[variable.column].std()
        return 1 if 0.3 <= spread < 100 else 10 ** math.floor(math.log10(spread * 2))

    def long_step(self, variable: Variable) -> float:
        """Return a round step other than 1, of about a standard deviation."""
        values = self.study.rows[variable.column]
        power = math.floor(math.log10(values.std()))
        steps = [float(f"{lead}e{p}") for p in range(power - 1, power + 2) for lead in (1, 2, 3, 5)]
        whole = bool((values % 1 == 0).all())
        steps = [step for step in steps if step != 1 and (step > 1 or not whole)] or [2]
        return self.pick(sorted(steps, key=lambda step: abs(math.log(step / values.std())))[:3])


@dataclass(frozen=True)
class Template:
    """A kind of question. `write` returns None for a study that it does not suit."""

    write: Callable[[Scene], Posed | None]
    # Where it is taught: a unit's number, and a pattern for the heading of the lecture's section.
    lesson: Callable[[Study], tuple[int, str]]

    @property
    def id(self) -> str:
        return self.write.__name__.replace("_", "-")
