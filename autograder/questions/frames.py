"""Table questions: the numeric columns asked for, with the rows in any order."""

from collections.abc import Sequence

import pandas as pd

from autograder.questions.compare import agree, unordered
from autograder.questions.mistakes import Mistake
from autograder.questions.result import Note
from autograder.questions.scoring import RIGHT, Verdict, score, wrong
from autograder.questions.value import TOLERANCE
from course.check.answers import Answer, Table
from course.check.question import Question
from course.check.shapes import Array


def data_frame(
    question: Question, points: float, right: pd.DataFrame, mistakes: Sequence[Mistake] = ()
) -> float:
    """Score a DataFrame by the columns of `right`. Other columns and the index are free."""
    columns = list(right.columns)

    def judge(answer: Answer) -> Verdict:
        assert isinstance(answer, Table)
        given = _unordered(pd.DataFrame(answer.numeric).reindex(columns=columns))
        if agree(given, _unordered(right), TOLERANCE):
            return RIGHT
        for mistake in mistakes:
            if agree(given, _unordered(mistake.result_on()[columns]), TOLERANCE):
                return wrong(mistake.note)
        if answer.rows != len(right):
            size = "many" if answer.rows > len(right) else "few"
            return wrong(Note(f"Your table has too {size} rows. What should one row stand for?"))
        return wrong(Note("Your table has the right number of rows, but other values in them."))

    return score(question, points, judge)


def _unordered(table: pd.DataFrame) -> Array:
    return unordered(table.to_numpy(dtype=float))
