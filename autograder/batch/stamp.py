"""A student's feedback page, stamped with what it shows so that a stale one is cheap to spot."""

from autograder.notebook.cell import Notebook
from autograder.pages.rubric_lines import rubric_lines
from autograder.store.files import ending
from autograder.store.gradebook.records import Standing
from autograder.store.inputs import Inputs, digest


def stamped_page(inputs: Inputs, standing: Standing, graded: Notebook) -> bytes:
    from autograder.pages.feedback import feedback_page  # a quiet run renders nothing

    page = feedback_page(
        inputs.assignment,
        graded,
        standing.marks,
        standing.name or standing.student,
        repairs=standing.repairs,
        held=standing.problem,
        late=standing.surely_late,
    )
    return page.encode(errors="replace") + stamp_of(standing)


def is_current(inputs: Inputs, standing: Standing) -> bool:
    return ending(inputs.folder.feedback(standing.student, inputs.unit)).endswith(
        stamp_of(standing)
    )


def stamp_of(standing: Standing) -> bytes:
    marks = [(mark.score, mark.hand_score, mark.comment, mark.flagged) for mark in standing.marks]
    by_rubric = [rubric_lines(mark) for mark in standing.marks if mark.ticks]
    shown = digest(standing.token, standing.name, standing.surely_late, marks, *by_rubric)
    return f"\n<!-- {shown[:32]} -->\n".encode()
