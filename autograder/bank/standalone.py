"""A question as a practice problem, which needs no data: the fit's output is in its prompt."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.bank.dialect import evaluate
from autograder.bank.study import Study
from autograder.bank.tasks import Posed, Printout, SentenceTask, ValueTask
from autograder.bank.wording import figure, in_series, level_text, regression_of, units_of
from autograder.questions.mistakes import Mistake

PRINTED_DIGITS = 6


@dataclass(frozen=True)
class Standalone:
    title: str
    prompt: str  # Markdown
    hint: str
    worked: str  # Markdown
    key: Any  # a number or a list of them; for a sentence, the entries of hidden.sentence
    mistakes: tuple[Mistake, ...] = ()  # each with its result, as a number or a list
    frame: str = ""  # of a sentence, with [____] for each blank
    kinds: tuple[str, ...] = ()
    model_answer: str = ""  # the frame, filled in
    options: tuple[str, ...] = ()  # of a choice. Its key, and each mistake's result, is a letter.
    percent: bool = False  # the key is a percentage, and not a share
    picture: str = ""  # SVG, to follow the prompt


def standalone(task: Posed | None, study: Study) -> Standalone | None:
    """Return the task as a problem, or None if it cannot be answered from printed output."""
    if not isinstance(task, ValueTask | SentenceTask) or task.printout is None:
        return None
    prompt = "\n\n".join([setting(study), printed(study, task.printout), task.ask])
    if isinstance(task, SentenceTask):
        filled = task.text(filled=True)
        return Standalone(
            task.title,
            prompt,
            task.hint,
            f"{task.worked}\n\n{filled}",
            evaluate(f"[{', '.join(gap.key for gap in task.gaps)}]", study, task.steps),
            frame=task.text(filled=False),
            kinds=tuple(gap.kind for gap in task.gaps),
            model_answer=filled,
        )
    results = ", ".join([task.right, *(each.gives for each in task.missteps)])
    right, *wrong = (np.asarray(v).tolist() for v in evaluate(f"[{results}]", study, task.steps))
    mistakes = (each.mistake.gives(value) for each, value in zip(task.missteps, wrong, strict=True))
    return Standalone(task.title, prompt, task.hint, task.worked, right, tuple(mistakes))


def setting(study: Study) -> str:
    said = [f"Here is {regression_of(study)}, fitted to {len(study.rows)} {study.nouns}."]
    if units := [f"`{v.column}` is in {units_of(v)}" for v in study.variables if v.unit]:
        said.append(f"{in_series(units)}.")
    if study.event:
        said.append(f"`{study.response.column}` is {study.event.coding}.")
    for factor in (each for each in study.factors if not each.is_indicator):
        levels = in_series(map(level_text, factor.levels))
        said.append(f"`{factor.column}` takes the values {levels}.")
    return " ".join(said)


def printed(study: Study, printout: Printout) -> str:
    """Return the fit's output as a Markdown table, with digits enough to work from."""
    fit = study.fit
    columns = {"coef": fit.params}
    if printout is Printout.STANDARD_ERRORS:
        columns["std err"] = fit.bse
    if printout is Printout.INTERVALS:
        columns |= {"[0.025": fit.conf_int()[0], "0.975]": fit.conf_int()[1]}
    lines = [f"| | {' | '.join(columns)} |", "| :-- |" + " --: |" * len(columns)]
    for term in fit.params.index:
        name = term.replace("`", "'").replace("|", "\\|")
        cells = (figure(column[term], PRINTED_DIGITS) for column in columns.values())
        lines.append(f"| `{name}` | {' | '.join(cells)} |")
    if printout is Printout.STANDARD_ERRORS and study.is_linear:
        lines += ["", f"Residual degrees of freedom: {fit.df_resid:.0f}."]
    if printout is Printout.GOODNESS:
        lines += ["", f"R² is {figure(fit.rsquared, 4)}, and sigma {figure(fit.scale**0.5, 4)}."]
    return "\n".join(lines)
