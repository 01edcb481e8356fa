"""The steps that every self-check takes, and the memory of what each one said."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from course.check import next_step, workspace
from course.check.answers import Answer, Missing, Plot
from course.check.describe_plot import describe_plot
from course.check.question import NO_ID, Question
from course.check.saved import SavedNotebook, carried_questions, saved_notebook
from course.check.say import CheckState, Said, say
from course.errors import grading
from course.journal import Journal, Origin
from course.journal import current as current_journal
from course.record import ID_CELL
from course.versions.positions import picking_by_position


@dataclass(frozen=True)
class Checked:
    """What a self-check said, about which value, and how many cells had run by then."""

    said: Said
    origin: Origin | None
    after: int


checked: dict[str, Checked] = {}  # by the answer's name, in the order in which they first ran


def run(question: Question, look: Callable[[Answer], Said], *, draws: bool = False) -> None:
    """Tell the student where an answer stands. `look` judges one that is there and up to date."""
    if grading():
        return
    answer, journal = workspace.current().fetch(question.name), current_journal()
    if journal is None:
        say(_of_value(question, answer, look), answer)
        return
    answer, said = _of_notebook(journal, question, answer, look, draws)
    # The journal cannot follow every way of passing data on, so this never fails an answer.
    is_fine = question.own_sample and said.state is CheckState.FINE
    if is_fine and (doubt := next_step.unused_sample(journal, question.name)):
        said = replace(said, message=f"{said.message} {doubt}")
    own = next_step.own_run(journal, question.name) if said.state is CheckState.FINE else None
    if own and (step := picking_by_position(own.source, journal.namespace)):
        said = Said(CheckState.UNCLEAR, step, [said.message, *said.details])
    checked[question.name] = Checked(said, journal.origins.get(question.name), len(journal.runs))
    say(said, answer)


def remember_open(said: Said) -> None:
    """An open question's self-check is told no name, so it is known by its cell."""
    if journal := current_journal():
        checked[f"cell {journal.running}"] = Checked(said, None, len(journal.runs))


def _of_value(question: Question, answer: Answer, look: Callable[[Answer], Said]) -> Said:
    if reason := question.why_not_attempted(answer):
        step = "If you wrote one, run its cell." if answer == Missing() else "Then run its cell."
        return Said(CheckState.WAITING, reason if reason == NO_ID else f"{reason} {step}")
    return look(answer)


def _of_notebook(
    journal: Journal,
    question: Question,
    answer: Answer,
    look: Callable[[Answer], Said],
    draws: bool,
) -> tuple[Answer, Said]:
    """Look at how the value came about before looking at the value, from the top down."""
    name, saved = question.name, saved_notebook(journal.namespace)
    if question.own_sample and (step := next_step.edit_step(journal, saved, ID_CELL)):
        return answer, Said(CheckState.PROBLEM, step)
    if step := next_step.set_up_step(journal, name, own_sample=question.own_sample):
        return answer, Said(CheckState.PROBLEM, step)
    if question.why_not_attempted(answer) == NO_ID:
        return answer, Said(CheckState.WAITING, NO_ID)
    if step := next_step.edit_step(journal, saved, name) or next_step.cell_step(journal, name):
        return answer, Said(CheckState.PROBLEM, step)
    left_over = next_step.is_left_over(journal, name) and not isinstance(answer, Missing)
    if left_over:
        answer = Missing()
    if draws and not (isinstance(answer, Plot) and answer.points):
        # Grading falls back on the figure too, so the variable alone would mislead.
        runs = next_step.runs_for(journal, name, _answers(saved))
        drawn = (describe_plot(journal.figures.get(each.cell)) for each in runs)
        if plot := next(filter(None, drawn), None):
            said = look(plot)
            why = f"`{name}` does not hold the plot, so this is about the figure that you drew."
            return plot, replace(said, message=f"{said.message} {why}")
    if not isinstance(answer, Missing):
        return answer, _of_value(question, answer, look)
    if other := next_step.misspelt_as(journal, name, _answers(saved)):
        step = f"Your cell sets `{other}`, and the question asks for `{name}`. Mend the spelling."
        return answer, Said(CheckState.PROBLEM, step)
    if left_over:
        step = f"No cell sets `{name}` any more, so grading would not find it. Put that line back."
        return answer, Said(CheckState.PROBLEM, step)
    return answer, _of_value(question, answer, look)


def _answers(saved: SavedNotebook | None) -> set[str]:
    return {*checked, *(each.name for each in (saved.questions if saved else carried_questions()))}
