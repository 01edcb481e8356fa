"""End a hidden test: show its result, and give nbgrader a score that it cannot misread."""

from autograder.questions.reasons import Reason
from autograder.questions.result import OWN_CODING, Result, Status
from course.check import workspace


def report(result: Result) -> float:
    """Publish the result and return a built-in float from 0 to the points.

    nbgrader gives full marks for False, NaN, a negative number or a NumPy float. A held answer
    returns 0, which only a plain nbgrader course takes for its score.
    """
    notebook = workspace.current()
    if OWN_CODING in result.mistakes:
        result = result.held(Reason.OTHER_CODING)
    if result.status is Status.RIGHT:
        notebook.not_right.discard(result.question)
    else:
        notebook.not_right.add(result.question)
    notebook.show(result.bundle())
    return float(min(max(0.0, result.score or 0.0), result.points))
