"""What a drill is given, and the forms in which it returns a problem."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from autograder.bank.drills.stories import STORIES, simulated_study
from autograder.bank.standalone import Standalone
from autograder.bank.study import Study, Variable
from autograder.bank.wording import capital, exactly, figure, units_of
from autograder.questions.mistakes import Mistake
from course.practice.arithmetic import calculated

T = TypeVar("T")
Slip = tuple[str, str, ArrayLike]  # a mistake's name, its message, and what it gives


class Printed(float):
    """A number as the student sees it, so that a key rests on no digit that they lack.

    `f"{number:()}"` brackets a negative one, to follow a sign.
    """

    def __format__(self, spec: str) -> str:
        text = exactly(self + 0.0).replace("-", "−")
        return f"({text})" if spec and self < 0 else text


def printed_as(value: float, digits: int = 4) -> Printed:
    return Printed(figure(value, digits))


class Draw:
    """The seeded choices for one problem. `x`, `y` and `z` are its story's variables."""

    def __init__(self, kind: str, model: str, number: int) -> None:
        self.model, self.number = model, number
        self.random = random.Random(f"{kind}/{number}")
        self.story = STORIES[number % len(STORIES)]
        self.noun, self.nouns = self.story.noun, self.story.nouns
        self.x, self.y, self.z = map(self.story.variable, "xyz")

    @property
    def study(self) -> Study:
        return simulated_study(self.story, self.model, self.number)

    def pick(self, options: Sequence[T]) -> T:
        return self.random.choice(options)

    def whole(self, low: int, high: int) -> Printed:
        return Printed(self.random.randint(low, high))

    def between(self, low: float, high: float, places: int = 2) -> Printed:
        return Printed(round(self.random.uniform(low, high), places))

    def several(self, count: int, low: int, high: int) -> list[Printed]:
        """Return whole numbers that differ, and are not zero."""
        options = [each for each in range(low, high + 1) if each]
        return [Printed(each) for each in self.random.sample(options, count)]

    def typical(self, role: str) -> Printed:
        """Return a round value of one of the story's numbers, away from its ends."""
        measured = self.story.numbers[role]
        share = self.random.uniform(0.2, 0.8)
        return printed_as(measured.low + share * (measured.high - measured.low), 2)

    def line(self) -> tuple[Printed, Printed]:
        b0, b1 = self.study.fit.params
        return printed_as(b0), printed_as(b1)

    def points(self, count: int) -> tuple[list[Printed], list[Printed]]:
        """Return a tiny table near a line, with means that are easy to subtract."""
        while True:
            xs = sorted(self.several(count, 1, 9))
            slope = self.pick([-2, -1, 1, 2])
            ys = [Printed(12 + slope * (x - 5) + self.whole(-3, 3)) for x in xs]
            if sum(xs) % count == sum(ys) % count == 0:
                return xs, ys

    @property
    def regression(self) -> str:
        return f"a regression of {with_its_unit(self.y)} on {with_its_unit(self.x)}"


Drill = Callable[[Draw], Standalone | None]
DRILLS: dict[str, Drill] = {}


def drill(write: Drill) -> Drill:
    DRILLS[write.__name__.replace("_", "-")] = write
    return write


def with_its_unit(variable: Variable) -> str:
    return f"{variable.words} ({units_of(variable)})"


def table(*rows: Iterable[object]) -> str:
    """Return Markdown. The first row is the heading, and each row starts with a label."""
    head, *body = ([f"{cell}" for cell in row] for row in rows)
    lines = [head, [":--"] + ["--:"] * (len(head) - 1), *body]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n\n"


def numbered(label: str, columns: dict[str, Sequence[object]]) -> str:
    """Return a table with a numbered column for each case."""
    count = len(next(iter(columns.values())))
    return table([capital(label), *range(1, count + 1)], *([k, *v] for k, v in columns.items()))


def plus(coefficient: float) -> str:
    """Return a term's sign and size, as an equation shows them."""
    return f"{'−' if coefficient < 0 else '+'} {Printed(abs(coefficient))}"


def added(terms: Iterable[str]) -> str:
    return f"({' + '.join(terms)})"


def by_hand(
    prompt: str,
    *,
    hint: str,
    why: str,
    sums: str | tuple[str, str],
    slips: Sequence[Slip],
    truth: ArrayLike | None = None,
    percent: bool = False,
) -> Standalone | None:
    """Ask for a number, or for an interval's ends. The worked answer's arithmetic is the key.

    `truth` is a library's own result. A draw whose key is far from it gives no problem.
    """
    lines = [sums] if isinstance(sums, str) else list(sums)
    keys = [calculated(line) for line in lines]
    if truth is not None and not np.isclose(keys[0], truth, rtol=0.02, atol=0):
        return None
    steps = (f"{line} = **{printed_as(key)}**" for line, key in zip(lines, keys, strict=True))
    mistakes = tuple(Mistake(*slip) for slip in slips)
    worked = "\n\n".join([why, *steps])
    return Standalone("", prompt, hint, worked, keys, mistakes, percent=percent)


def one_of(
    draw: Draw,
    prompt: str,
    *,
    hint: str,
    right: str,
    why: str,
    wrong: Sequence[tuple[str, str, str]],
) -> Standalone:
    """Ask for a choice. Each wrong one is an option, the mistake's name, and its message."""
    options = [right, *(option for option, _, _ in wrong)]
    draw.random.shuffle(options)
    letter = dict(zip(options, ascii_uppercase, strict=False))
    mistakes = tuple(Mistake(name, message, letter[option]) for option, name, message in wrong)
    problem = Standalone("", prompt, hint, f"**{right}**\n\n{why}", letter[right], mistakes)
    return replace(problem, options=tuple(options))
