"""A question's answer cell and test cell, as text."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from autograder.bank.dialect import Speaker, evaluate, following, literal, names_in
from autograder.bank.tasks import (
    FitTask,
    FunctionTask,
    Misstep,
    OpenTask,
    PlotTask,
    Posed,
    SentenceTask,
    ValueTask,
)
from autograder.questions.mistakes import Mistake, common

_COMMON = {each: name for name, each in vars(common).items() if isinstance(each, Mistake)}
_WIDTH = 84  # of text inside code, which leaves room for indentation and quotes


@dataclass(frozen=True)
class Written:
    where: str  # the prompt's last sentence, which says where the answer goes
    answer: str
    test: str


def written(task: Posed, speaker: Speaker) -> Written:
    match task:
        case FitTask():
            return _fit(task, speaker)
        case ValueTask():
            return _value(task, speaker)
        case PlotTask():
            return _plot(task, speaker)
        case SentenceTask():
            return _sentence(task, speaker)
        case FunctionTask():
            return _function(task, speaker)
        case OpenTask():
            return _open(task)
    raise TypeError(f"{type(task).__name__} has no cells.")


def _fit(task: FitTask, speaker: Speaker) -> Written:
    solution = f"{task.name} = refit({literal(speaker.study.formula)}, rows)"
    return Written(
        f"Keep the fitted model in `{task.name}`, and look at its summary.",
        _answer(f"{task.name} = ...", speaker.as_student(solution)),
        _test(
            f"question = check.model({literal(task.name)})",
            speaker.as_test([f"hidden.model(question, {task.points}, fit)"]),
        ),
    )


def _value(task: ValueTask, speaker: Speaker) -> Written:
    size = np.size(evaluate(task.right, speaker.study, task.steps, task.sample_size))
    call = f"number({literal(task.name)}" if size == 1 else f"numbers({literal(task.name)}, {size}"
    solution = "\n".join([*task.steps, f"{task.name} = {task.right}"])
    hidden = [*task.steps, f"right = {task.right}", *_mistakes(task.missteps, "")]
    options = ", mistakes" * bool(task.missteps) + following(task.right)
    options += f", within={task.within}" if task.within else ""
    hidden.append(f"hidden.value(question, {task.points}, right{options})")
    return Written(
        f"Put {'your answer' if size == 1 else 'them'} in `{task.name}`.",
        _answer(f"{task.name} = ...", speaker.as_student(solution)),
        _test(
            f"question = check.{call}{', own_sample=True' if task.sample_size else ''})",
            speaker.as_test(hidden, task.sample_size),
        ),
    )


def _plot(task: PlotTask, speaker: Speaker) -> Written:
    solution = "\n".join(["fig, ax = plt.subplots()", *task.drawing, f"{task.name} = ax"])
    hidden = [f"x = {task.axes[0]}", f"y = {task.axes[1]}"]
    hidden.append(f"hidden.plot(question, {task.points}, x, y, {task.options}".rstrip(", ") + ")")
    return Written(
        f"Keep the axes in `{task.name}`.",
        _answer(f"{task.name} = ...", speaker.as_student(solution)),
        _test(
            f"question = check.plot({literal(task.name)}, {_vocabulary(speaker)})",
            speaker.as_test(hidden),
        ),
    )


def _sentence(task: SentenceTask, speaker: Speaker) -> Written:
    def assigned(text: str) -> str:
        return f'{task.name} = """\n{_wrapped(text)}\n"""'

    frame = task.text(filled=False)
    given = [literal(task.name), _long(frame), f"kinds={literal([gap.kind for gap in task.gaps])}"]
    given.append(_vocabulary(speaker))
    hidden = [*task.steps, f"key = [{', '.join(gap.key for gap in task.gaps)}]"]
    hidden.append(f"hidden.sentence(question, {task.points}, *key, fit=fit)")
    return Written(
        "",
        _answer(assigned(frame), assigned(task.text(filled=True))),
        _test(f"question = check.sentence({', '.join(given)})", speaker.as_test(hidden)),
    )


def _function(task: FunctionTask, speaker: Speaker) -> Written:
    def on_example(code: str) -> str:
        function = evaluate(f"lambda {task.parameters}: {code}", speaker.study)
        container = np.array if task.arrays else pd.Series
        result = function(*(container(v) if isinstance(v, list) else v for v in task.example))
        return literal(np.vectorize(lambda value: float(f"{value:.7g}"))(result).tolist())

    warned = (each for each in task.missteps if each.mistake.name in task.warnings)
    slips = (f"{literal(task.warnings[s.mistake.name])}: {on_example(s.gives)}" for s in warned)
    given = [literal(task.name), f"example={task.example!r}", *["arrays=True"] * task.arrays]
    given += [f"gives={on_example(task.right)}", f"slips={{{', '.join(slips)}}}"]
    hidden = [f"cases = {task.cases}", *_mistakes(task.missteps, task.parameters)]
    right = f"lambda {task.parameters}: {task.right}"
    hidden.append(f"hidden.estimator(question, {task.points}, {right}, cases, mistakes)")
    body = _answer(f'"""{task.returns}"""\n# Your code goes here.', "\n".join(task.body))
    return Written(
        "",
        f"def {task.name}({task.parameters}):\n{textwrap.indent(body, '    ')}",
        _test(f"question = check.function({', '.join(given)})", speaker.as_test(hidden)),
    )


def _open(task: OpenTask) -> Written:
    rubric = (f"# 1 point: {ours}\n#   Students see: {theirs}" for ours, theirs in task.rubric)
    return Written("", task.answer, _test("check.open_question()", "\n".join(rubric)))


def _vocabulary(speaker: Speaker) -> str:
    return f"vocabulary={literal(speaker.vocabulary)}"


def _answer(stub: str, solution: str) -> str:
    return f"{stub}\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"


def _test(self_check: str, hidden: str) -> str:
    return (
        f"# Self-check: run this cell.\nfrom course import check\n\n{self_check}\n"
        f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    )


def _mistakes(missteps: Sequence[Misstep], parameters: str) -> list[str]:
    def code(misstep: Misstep) -> str:
        mistake, gives = misstep.mistake, misstep.gives
        if parameters:
            gives = f"lambda {parameters}: {gives}"
        elif names_in(gives) & {"refit", "np"} or "**" in gives:
            gives = f"lambda: {gives}"  # worked out only when needed, and without warnings
        if mistake in _COMMON:
            return f"hidden.common.{_COMMON[mistake]}.gives({gives})"
        return f"hidden.Mistake({literal(mistake.name)}, {_long(mistake.message)}, {gives})"

    return [f"mistakes = [{', '.join(map(code, missteps))}]"] if missteps else []


def _long(text: str) -> str:
    """Write text as adjacent strings, which the formatter puts on lines of their own."""
    pieces = textwrap.wrap(
        text, _WIDTH, drop_whitespace=False, break_long_words=False, break_on_hyphens=False
    )
    return " ".join(map(literal, pieces))


def _wrapped(sentence: str) -> str:
    """Wrap short, so that a line still fits the window once its blanks are filled."""
    whole_blanks = re.sub(r"\[[^\]]*\]", lambda blank: blank[0].replace(" ", "\0"), sentence)
    lines = textwrap.fill(whole_blanks, 72, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")
