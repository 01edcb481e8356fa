"""The assignments' own templates as drills, on simulated tables."""

from dataclasses import replace
from functools import partial

from autograder.bank.drills.draw import DRILLS, Draw
from autograder.bank.plan import write
from autograder.bank.standalone import Standalone, standalone
from autograder.bank.templates import TEMPLATES

# An assignment's hint may name a method of the fit, and here there is only its printed output.
_HINTS = {
    "prediction": "Start from the intercept, and add each coefficient times its value. A group's "
    "coefficient counts only for that group. Is the total on the scale that is asked for?",
    "turning-point": "The slope of b₁x + b₂x² is b₁ + 2b₂x. What is the slope at a turn?",
    "confidence-sentence": "The last two columns are the interval's ends. Which single, unknown "
    "number is the interval about?",
}


def _from_template(name: str, draw: Draw) -> Standalone | None:
    study = draw.study
    problem = standalone(write(TEMPLATES[name], study, str(draw.number + 1)), study)
    if problem is None:
        return None
    return replace(problem, hint=_HINTS.get(name, problem.hint))


DRILLS.update({name: partial(_from_template, name) for name in TEMPLATES})
