"""What a template returns: one question, before it is an assignment's cells or a practice problem.

Its code is text, written once in a small dialect. It may use `np`, `pd` and `hidden`, and:

    rows                  the table
    mine                  the student's own sample
    fit                   the study's model, fitted to `rows`
    refit(FORMULA, rows)  another model of the same family, on `rows` or `mine`

`dialect` turns that into the model answer, the hidden test, or a value.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from autograder.questions.mistakes import Mistake


class Printout(Enum):
    """What a student must see of the fit to answer without the data."""

    COEFFICIENTS = auto()
    STANDARD_ERRORS = auto()  # beside the coefficients, with the residual degrees of freedom
    INTERVALS = auto()  # beside the coefficients
    GOODNESS = auto()  # the coefficients, and R² and sigma


@dataclass(frozen=True)
class Misstep:
    """A named mistake, and code for the result that betrays it."""

    mistake: Mistake
    gives: str


def misstep(name: str, message: str, gives: str) -> Misstep:
    return Misstep(Mistake(name, message), gives)


@dataclass(frozen=True, kw_only=True)
class Posed:
    name: str  # of the answer
    title: str
    ask: str  # Markdown. It does not say where the answer goes.
    hint: str
    points: int = 2
    aside: str = ""  # a question to think about, which nothing marks


@dataclass(frozen=True, kw_only=True)
class ValueTask(Posed):
    right: str  # an expression, which is both the key and the model answer
    steps: Sequence[str] = ()  # assignments that it and the missteps rely on
    missteps: Sequence[Misstep] = ()
    within: str = ""  # code for a distance that does not matter, where the key can be near zero
    sample_size: int = 0  # if it is about `mine`
    worked: str = ""  # Markdown: the arithmetic, from the printout
    printout: Printout | None = None  # None if it cannot be answered without the data


@dataclass(frozen=True)
class Gap:
    """One blank of a sentence."""

    answer: str
    kind: str  # as check.sentence takes it
    key: str  # code for its entry in hidden.sentence


@dataclass(frozen=True, kw_only=True)
class SentenceTask(Posed):
    parts: Sequence[str | Gap]
    steps: Sequence[str] = ()
    worked: str = ""  # where the numbers come from; the filled sentence follows it
    printout: Printout | None = None

    @property
    def gaps(self) -> list[Gap]:
        return [part for part in self.parts if isinstance(part, Gap)]

    def text(self, *, filled: bool) -> str:
        return "".join(
            part.replace("`", "")
            if isinstance(part, str)
            else f"[{part.answer if filled else '____'}]"
            for part in self.parts
        )


@dataclass(frozen=True, kw_only=True)
class FitTask(Posed):
    """Fit the study's model. Every assignment begins with this, and later answers use it."""


@dataclass(frozen=True, kw_only=True)
class PlotTask(Posed):
    drawing: Sequence[str]  # lines that draw on `ax`
    axes: tuple[str, str]  # code for each hidden.Axis
    options: str = ""  # further arguments of hidden.plot


@dataclass(frozen=True, kw_only=True)
class FunctionTask(Posed):
    """`right`, and what each misstep gives, are expressions in the function's parameters."""

    parameters: str
    returns: str  # the docstring
    body: Sequence[str]
    right: str
    cases: str
    example: tuple[object, ...]
    arrays: bool = True
    missteps: Sequence[Misstep] = ()
    warnings: Mapping[str, str] = field(default_factory=dict)  # the self-check's, by mistake


@dataclass(frozen=True, kw_only=True)
class OpenTask(Posed):
    answer: str
    rubric: Sequence[tuple[str, str]]  # for each point: the marker's wording, and the students'
