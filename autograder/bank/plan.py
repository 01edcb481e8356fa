"""Choose an assignment's questions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from autograder.bank.dialect import evaluate
from autograder.bank.scene import Scene, Template
from autograder.bank.study import Study
from autograder.bank.tasks import Posed, ValueTask
from autograder.bank.templates import TEMPLATES
from course.errors import CourseError

QUESTIONS = 11
# In order of need. Each line gives its first template that suits and is not taken yet, so the four
# kinds come first, then what is special about the model, and then what suits any.
_WANTED = (
    "fit",
    "interaction-sentence slope-sentence group-sentence",
    "line-function sigma-function deviance-function probabilities-function zeros-function",
    "why-main-effect why-not-risk why-dispersion why-adjusted why-not-beyond why-not-cause",
    "prediction",
    "own-coefficient",
    "probability-sentence group-sentence slope-sentence intercept-sentence r-squared-sentence",
    "fitted-plot residual-plot",
    "within-interaction turning-point two-groups longer-step",
    "dispersion nested-test residual",
    "new-case-sentence r-squared-sentence group-sentence confidence-sentence",
    "own-prediction",
    "interval",
    "nested-test longer-step",
    "confidence-sentence r-squared-sentence",
    "sigma",
    "why-not-beyond why-not-cause",
    "residual",
)
STARTER = ("fit", "slope-sentence", "line-function", "why-not-beyond")


def write(template: Template, study: Study, seed: str = "", table: str = "rows") -> Posed | None:
    """Return the template's question on this study, or None if it does not suit."""
    task = template.write(Scene(study, seed, table, template.id))
    return _telling(task, study) if isinstance(task, ValueTask) else task


def suitable(study: Study) -> dict[str, Posed]:
    tasks = {name: write(template, study) for name, template in TEMPLATES.items()}
    return {name: task for name, task in tasks.items() if task}


def usual_choice(study: Study) -> list[str]:
    """Choose without a seed, so that an exam and its make-up have the same questions."""
    suits, chosen = suitable(study), list[str]()
    for line in _WANTED:
        chosen += [name for name in line.split() if name in suits and name not in chosen][:1]
    return chosen[:QUESTIONS]


def checked_choice(study: Study, names: Sequence[str]) -> list[str]:
    """Return the questions that were asked for, with the fit, on which the others rest."""
    for name in names:
        if name not in TEMPLATES or not write(TEMPLATES[name], study):
            fault = "does not suit this model" if name in TEMPLATES else "is not in the bank"
            raise CourseError(f"The question {name!r} {fault}. Add --list to see those that do.")
    return list(dict.fromkeys(["fit", *names]))


def _telling(task: ValueTask, study: Study) -> ValueTask | None:
    """Drop a mistake that, on these data, gives the right result or that of an earlier one.

    Drop the question if its answer is zero, which shows nothing about a student's method.
    """
    results = ", ".join([task.right, *(each.gives for each in task.missteps)])
    right, *wrong = evaluate(f"[{results}]", study, task.steps, task.sample_size)
    if not task.sample_size and np.max(np.abs(right)) < 1e-9 * study.fit.bse.min():
        return None
    seen, kept = [right], []
    for misstep, value in zip(task.missteps, wrong, strict=True):
        if np.isfinite(value).all() and not any(np.allclose(value, v, 1e-7, 0) for v in seen):
            seen.append(value)
            kept.append(misstep)
    return replace(task, missteps=kept)
