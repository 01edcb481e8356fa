"""The assignments' own templates as drills, on simulated tables."""

import re
from dataclasses import replace
from functools import partial

from autograder.bank.drills.draw import DRILLS, Draw
from autograder.bank.plan import write
from autograder.bank.standalone import Standalone, standalone
from autograder.bank.study import Study
from autograder.bank.templates import TEMPLATES

# An assignment's hint may name a method of the fit, and here there is only its printed output.
_HINTS = {
    "turning-point": "The slope of b₁x + b₂x² is b₁ + 2b₂x. What is the slope at a turn?",
    "confidence-sentence": "The last two columns are the interval's ends. Which single, unknown "
    "number is the interval about?",
}


def _from_template(name: str, draw: Draw) -> Standalone | None:
    study = draw.study
    problem = standalone(write(TEMPLATES[name], study, str(draw.number + 1)), study)
    if problem is None:
        return None
    hint = _prediction_hint(study) if name == "prediction" else _HINTS.get(name, problem.hint)
    return replace(problem, hint=hint, worked=re.sub(r"(?<!\w)-(?=\d)", "−", problem.worked))


def _prediction_hint(study: Study) -> str:
    """Speak of groups and of scales only where the model has them."""
    on_its_own_scale = study.is_linear and not study.response.logged
    return (
        "Start from the intercept, and add each coefficient times its value."
        + " A group's coefficient counts only for that group." * bool(study.factors)
        + " Is the total on the scale that is asked for?" * (not on_its_own_scale)
    )


DRILLS.update({name: partial(_from_template, name) for name in TEMPLATES})
