"""Try a student's function on a tiny example whose results are written out as numbers."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from course.check import shapes, troubles
from course.check.answers import Outcome
from course.check.question import Question
from course.check.say import CheckState

# The literals in a test cell carry seven digits.
_TOLERANCE = 1e-6
_DRAW_AFRESH = "Draw with replacement, and make the random generator once, before the loop."


def try_example(
    question: Question,
    example: Sequence[object],
    gives: ArrayLike,
    slips: Mapping[str, ArrayLike],
    arrays: bool,
) -> tuple[CheckState, str]:
    """Return the state of the function and what to tell its author."""
    name, outcome = question.name, question.call([_argument(value, arrays) for value in example])
    if failure := _failure(name, outcome):
        return failure
    call = f"`{name}({', '.join(_as_code(value, arrays) for value in example)})`"
    result, problem = shapes.as_array(outcome.value), shapes.numbers(outcome.value, np.shape(gives))
    if result is None:
        return CheckState.PROBLEM, f"Look at the result of {call}. {problem}"
    if _same(result, gives) or (question.iterative and shapes.converged(result, gives)):
        return (
            CheckState.FINE,
            f"{call} gives {_show(gives)}, as it should. Grading tries other data.",
        )
    known = {**slips, **_general_slips(np.asarray(gives, dtype=float))}
    advice = next((text for text, wrong in known.items() if _same(result, wrong)), "")
    advice = advice or _borrowing(outcome.notebook_data) or problem
    if not advice and np.allclose(result, gives, rtol=0.01):
        cause = "Does the loop stop too soon, or is" if question.iterative else "Is"
        advice = f"That is close. {cause} something rounded on the way, or at the end?"
    advice = advice or _borrowing(outcome.notebook_numbers)
    advice = advice or "The example is small enough to work by hand: compare step by step."
    return (
        CheckState.PROBLEM,
        f"{call} should give {_show(gives)}; yours gives {_show(result)}. {advice}",
    )


def try_random_example(
    question: Question, example: Sequence[object], results: int
) -> tuple[CheckState, str]:
    """Do the same for a function whose results are random, and so can only be counted."""
    name, outcome = question.name, question.call([_argument(value, False) for value in example])
    if failure := _failure(name, outcome):
        return failure
    asked = f"Asked for {results} results on a small example, `{name}`"
    values = shapes.as_array(outcome.value)
    if (problem := shapes.numbers(outcome.value, (results,))) or values is None:
        return CheckState.PROBLEM, f"{asked} returns something else. {problem}"
    if np.allclose(values, values[0]):
        return CheckState.PROBLEM, f"{asked} returns the same number every time. {_DRAW_AFRESH}"
    return CheckState.FINE, f"{asked} returns that many, and they vary. Grading checks how."


def _failure(name: str, outcome: Outcome) -> tuple[CheckState, str] | None:
    if troubles.is_unwritten(outcome):
        return CheckState.WAITING, f"`{name}` has no answer yet."
    if outcome.unused_arguments and not outcome.routine:
        unused = ", ".join(f"`{each}`" for each in outcome.unused_arguments)
        borrowed = _borrowing(outcome.notebook_data + outcome.notebook_numbers)
        return CheckState.PROBLEM, f"{borrowed} It never uses {unused}."
    if found := troubles.trouble(outcome):
        cause = _borrowing(outcome.notebook_data) if outcome.error else ""
        return CheckState.PROBLEM, f"{found[1]} {cause}".rstrip()
    return None


def _borrowing(names: tuple[str, ...]) -> str:
    return troubles.reads_notebook(names) if names else ""


def _general_slips(right: shapes.Array) -> dict[str, shapes.Array]:
    return {
        "The sign is reversed.": -right,
        "That is 100 times too large, as a percentage would be.": 100 * right,
        "Those are the right numbers in the opposite order.": np.flip(right),
    }


def _as_code(value: object, arrays: bool) -> str:
    """Write an argument so that the student can paste the call into a cell."""
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if not isinstance(value, list):
        return repr(value) if isinstance(value, str) else str(value)
    return f"np.array({value})" if arrays else f"pd.Series({value})"


def _argument(value: object, arrays: bool) -> object:
    if not isinstance(value, list):
        return value
    kind = str if all(isinstance(entry, str) for entry in value) else float
    return np.array(value, dtype=kind) if arrays else pd.Series(value, dtype=kind)


def _same(result: shapes.Array, literal: ArrayLike) -> bool:
    wanted = np.asarray(literal, dtype=float)
    return result.shape == wanted.shape and np.allclose(result, wanted, _TOLERANCE, 1e-9)


def _show(values: ArrayLike) -> str:
    array = np.asarray(values, dtype=float)
    if array.size > 16:
        return shapes.shape_in_words(array.shape)
    text = np.array2string(array, separator=", ", formatter={"float_kind": "{:.7g}".format})
    return text.replace("\n", "")
