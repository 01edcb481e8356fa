"""Value questions: a number or an array."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from autograder.questions.compare import agree, any_number_mistake, array
from autograder.questions.follows import Follows, carried, from_accepted
from autograder.questions.mistakes import Mistake, common
from autograder.questions.result import Note
from autograder.questions.scoring import RIGHT, Verdict, score, wrong
from course.check import workspace
from course.check.answers import Answer
from course.check.question import Question
from course.check.shapes import Array, as_array

# Loose enough for a value worked from the digits that `summary()` prints.
TOLERANCE = 1e-4
EXACT = 1e-9
_FEWEST_DIGITS = 4


def value(
    question: Question,
    points: float,
    right: Any,
    mistakes: Sequence[Mistake] = (),
    *,
    follows: Follows = (),
    within: float = 0.0,
) -> float:
    """Score a number or an array. `follows` has ways to work it out from earlier answers.

    An answer `within` this distance is right too. A key that can be zero has no digits to match.
    """
    key = array(right)

    def judge(answer: Answer) -> Verdict:
        given = as_array(answer)
        close = any(_matches(given, each) for each in chain([key], from_accepted(follows)))
        near = given is not None and given.shape == key.shape and (abs(given - key) < within).all()
        if near or agree(given, key, EXACT) or (close and not _exactly(given, mistakes)):
            workspace.current().accepted[question.name] = given
            return RIGHT
        for result, said in carried(follows):
            if result.any() and _matches(given, result):  # zero follows from zeros by any method
                return Verdict(1.0, (said,))
        if note := _known(answer, mistakes):
            return wrong(note)
        if mistake := any_number_mistake([given], [key], TOLERANCE):
            return wrong(mistake.note)
        return wrong(Note("This is not the value asked for. Check each step against the lecture."))

    return score(question, points, judge, lambda answer: _known(answer, mistakes))


def _matches(given: Array | None, wanted: Any) -> bool:
    """Right to the tolerance, or typed with four significant digits or more."""
    key = array(wanted)
    if agree(given, key, TOLERANCE):
        return True
    if given is None or given.shape != key.shape:
        return False
    # From five digits on, rounding stays within the tolerance.
    typed = np.vectorize(lambda entry: float(f"{entry:.{_FEWEST_DIGITS}g}"))(key)
    return bool((np.isclose(given, typed, 1e-12, 0) | np.isclose(given, key, TOLERANCE, 0)).all())


def _known(answer: Answer, mistakes: Sequence[Mistake]) -> Note | None:
    given = as_array(answer)
    near = (slip.note for slip in mistakes if _matches(given, slip.result_on()))
    return _exactly(given, mistakes) or next(near, None)


def _exactly(given: Array | None, mistakes: Sequence[Mistake]) -> Note | None:
    """In some samples a wrong method lands within the tolerance. All its digits give it away."""
    methods = (slip for slip in mistakes if slip.name != common.ROUNDED_EARLY.name)
    return next((slip.note for slip in methods if agree(given, slip.result_on(), EXACT)), None)
