"""The self-checks. Each declares a question, and tells the student what it can without a key."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from course.check import shapes, verdicts
from course.check.answers import Answer, Model, Plot
from course.check.axis_units import lacks_its_unit
from course.check.example import try_example, try_random_example
from course.check.model_words import model_in_words
from course.check.question import PlotQuestion, Question
from course.check.say import CheckState, Said, say
from course.errors import grading
from course.sentences import lexicon

_Verdict = tuple[CheckState, str]
_LATER = "Whether it is right is checked in grading."


def number(name: str, *, own_sample: bool = False) -> Question:
    """The answer is one number."""
    return _run(Question(name, shapes.numbers, own_sample), partial(_digits_of, name))


def numbers(name: str, *shape: int, own_sample: bool = False) -> Question:
    """The answer is a vector of this length, or a matrix with these rows and columns."""
    return _run(Question(name, partial(shapes.numbers, shape=shape), own_sample))


def table(name: str, *columns: str, own_sample: bool = False) -> Question:
    """The answer is a DataFrame with at least these columns."""
    return _run(Question(name, partial(shapes.table, columns=columns), own_sample))


def model(name: str, *, own_sample: bool = False) -> Question:
    """The answer is a fitted regression."""
    return _run(Question(name, shapes.model, own_sample), partial(_formula_of, name))


def plot(
    name: str, *, own_sample: bool = False, line: bool = True, vocabulary: str = ""
) -> PlotQuestion:
    """The answer is a scatter plot with labelled axes and, if `line`, lines or curves.

    `vocabulary` names the words that its labels are read with, as it does for a sentence.
    """
    question = PlotQuestion(name, shapes.plot, own_sample, line, vocabulary)
    _run(question, partial(_parts_of_plot, question), draws=True)
    return question


def function(
    name: str,
    example: Sequence[object],
    *,
    gives: ArrayLike,
    slips: Mapping[str, ArrayLike] | None = None,
    arrays: bool = False,
    ready_made: bool = False,
    iterative: bool = False,
) -> Question:
    """The answer is a function, which `gives` this result on the arguments in `example`.

    `slips` maps a sentence of advice to the result of the mistake that it is about. Lists are
    passed as Series, or as `arrays`, of floats. A NumPy array is passed as it is.
    With `ready_made`, it may use routines such as `polyfit`.
    An `iterative` function need only come close, here and in grading.
    """
    question = Question(name, shapes.function, ready_made=ready_made, iterative=iterative)
    return _run(question, lambda _: try_example(question, example, gives, slips or {}, arrays))


def random_function(
    name: str, example: Sequence[object], *, results: int, ready_made: bool = True
) -> Question:
    """The answer is a function that returns this many random numbers."""
    question = Question(name, shapes.function, ready_made=ready_made)
    return _run(question, lambda _: try_random_example(question, example, results))


def open_question() -> None:
    """The answer is a few sentences in the Markdown cell above."""
    if grading():
        return
    # The kernel cannot see the cell, so these words must suit those who have answered too.
    said = Said(CheckState.NOTE, "Your instructor will read what you write in the cell above.")
    verdicts.remember_open(said)
    say(Said(said.state, f"{said.message} Double-click it to write or to edit."))


def _run(
    question: Question,
    look_closer: Callable[[Answer], _Verdict] | None = None,
    *,
    draws: bool = False,
) -> Question:
    def look(answer: Answer) -> Said:
        if problem := question.shape_problem(answer):
            return Said(CheckState.PROBLEM, f"Look at `{question.name}`. {problem}")
        if look_closer:
            return Said(*look_closer(answer))
        return Said(CheckState.FINE, f"`{question.name}` is {shapes.in_words(answer)}. {_LATER}")

    verdicts.run(question, look, draws=draws)
    return question


def _formula_of(name: str, answer: Answer) -> _Verdict:
    assert isinstance(answer, Model)
    said = f"`{name}` is {model_in_words(answer)}."
    return CheckState.FINE, f"{said} Is that the model that the question asks for?"


def _digits_of(name: str, answer: Answer) -> _Verdict:
    value = float(np.asarray(shapes.as_array(answer)))
    said = f"`{name}` is a single number, {value:.7g}. {_LATER}"
    if float(f"{value:.3g}") == value:
        said += " It has fewer than four significant digits: if you rounded it, keep more."
    return CheckState.FINE, said


def _parts_of_plot(question: PlotQuestion, answer: Answer) -> _Verdict:
    assert isinstance(answer, Plot)
    parts = {
        "the points": answer.points,
        "the line": answer.lines or not question.needs_line,
        "a label on each axis": answer.x_label.strip() and answer.y_label.strip(),
    }
    if absent := [part for part, drawn in parts.items() if not drawn]:
        return CheckState.PROBLEM, f"The plot still needs {' and '.join(absent)}."
    words = lexicon.vocabulary(question.vocabulary)
    labels = {"x": answer.x_label, "y": answer.y_label}
    if bare := [axis for axis, label in labels.items() if lacks_its_unit(label, words)]:
        return CheckState.UNCLEAR, f"Add the unit to the label for {' and for '.join(bare)}."
    has = "points, a line and two labels" if question.needs_line else "points and two labels"
    return CheckState.FINE, f"The plot has {has}. Grading checks what they show."
