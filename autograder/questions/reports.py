"""The one test of a report on a student's own data."""

import sys

from autograder.questions.result import Note
from autograder.questions.scoring import RIGHT, Verdict, score, wrong
from course.check.question import Question


def runs(question: Question, points: float) -> float:
    """Score a notebook for running from top to bottom. What it says is for a person to mark."""

    def judge(_: object) -> Verdict:
        # Plain nbgrader's kernel keeps its last error. Our grader adds what it saw afterwards.
        if error := getattr(sys, "last_type", None):
            return wrong(Note(f"A cell stopped with {error.__name__}.", "cell raised an error"))
        return RIGHT

    return score(question, points, judge)
