"""Whether a report runs from top to bottom, which its test cannot see for itself."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.grade.flow import Step
from autograder.grade.run import Tested
from autograder.questions.reasons import Reason
from autograder.questions.result import Note


def trouble_in(step: Step) -> str:
    """Say why a cell did not run to its end, or return ""."""
    if not (step.failure or step.done.unavailable):
        return ""
    what = step.failure or f"needs what the grader lacks ({step.done.unavailable})"
    return f"{step.cell.in_words} {what}."


def with_troubles(tested: Tested, steps: Sequence[Step]) -> Tested:
    """It loses its points only for an error that the student saw too, and nothing here caused."""
    first = next(filter(trouble_in, steps), None)
    if first is None or tested.fault:
        return tested
    said, saved = trouble_in(first), first.cell.saved
    if first.done.other_version:
        result = replace(tested.result, notes=()).held(
            Reason.OTHER_VERSION, first.done.other_version
        )
    elif saved and saved.failed and not first.stopped:
        result = tested.result.scored(0.0, Note(said, "cell raised an error"))
    else:
        result = replace(tested.result, notes=()).held(Reason.DOES_NOT_RUN, said)
    return replace(tested, result=result)
