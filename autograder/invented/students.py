"""An invented class with a believable spread of mistakes."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import nbformat

from autograder.invented.notebooks import Choices, Written, choices, filled_in, solutions
from autograder.invented.prose import phrases
from autograder.store.folder import CourseFolder
from course.record import ID_CELL

_GIVEN = [
    "Amara",
    "Bo",
    "Carmen",
    "Dev",
    "Elif",
    "Femi",
    "Greta",
    "Hiro",
    "Inés",
    "Jonah",
    "Kalani",
    "Lena",
    "Mateo",
]
_FAMILY = [
    "Example",
    "Sample",
    "Placeholder",
    "Invented",
    "Fictional",
    "Notional",
    "Pretend",
    "Imaginary",
    "Madeup",
    "Unreal",
    "Mock",
    "Dummy",
    "Specimen",
    "Model",
    "Standin",
    "Sketch",
    "Trial",
]
# How often a student gets a question right. The first is flawless, and the last never began.
_SKILLS = (1.0, 0.9, 0.75, 0.95, 0.6, 0.85, 0.7, 0.9, 0.5, 0.8, 0.85, None)


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    notebook: bytes


def invent(folder: CourseFolder, unit: str, count: int, seed: int = 0) -> Iterator[Student]:
    """Yield students with their work on a shipped unit; no two who began it are alike."""
    source, release = (_read(path(unit)) for path in (folder.source, folder.release))
    solved, invented = solutions(source), choices(unit)
    for number, skill in zip(range(count), itertools.cycle(_SKILLS)):
        student_id = f"s{1001 + number}"
        luck = random.Random(f"{seed} {unit} {number}")
        answers: dict[str, Written] = {}
        if skill is not None:
            answers[ID_CELL] = f'{ID_CELL} = "{student_id}"'
            for name, options in invented.items():
                if answer := _answer(luck, skill, solved[name], options):
                    answers[name] = answer
                    # A few keep the stock answers, as a real class has some that are the same.
                    if (parts := phrases(name)) and number % 5:
                        answers[name] = parts.compose(random.Random(f"{seed} {name} {number}"))
        text = nbformat.writes(filled_in(release, answers))  # type: ignore[no-untyped-call]
        name = f"{_GIVEN[number % len(_GIVEN)]} {_FAMILY[number % len(_FAMILY)]}"
        yield Student(student_id, name, text.encode())


def _answer(luck: random.Random, skill: float, solution: Written, to: Choices) -> Written | None:
    if to.written:
        return to.written[0] if skill == 1 else luck.choice([*to.written, None])
    if luck.random() < skill:
        return luck.choice([solution, *to.right])
    wrong = list(to.wrong.values())
    # The first wrong answer listed is the commonest.
    return luck.choice([*wrong, *wrong[:1], *wrong[:1], *to.held, None])


def _read(path: Any) -> Any:
    return nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
