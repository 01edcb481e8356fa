"""Signs that an answer which is right in no run may have inherited its fault."""

import ast
from collections.abc import Iterator

from autograder.grade.facts import Facts
from autograder.grade.flow import Effect
from autograder.grade.second_run import ALL
from autograder.grade.unseen import Sign
from autograder.questions.reasons import Reason
from autograder.questions.result import OWN_PREDICTORS, READY_MADE, RECODED, Result
from course.names import statements


def signs_of_inheriting(facts: Facts) -> Iterator[Sign]:
    yield from _second_run_tells_nothing(facts)
    yield from _changed_table(facts)
    # Using a ready-made routine breaks the rule of each question anew.
    if READY_MADE not in facts.tested.result.mistakes:
        yield from _shared_working(facts)


def _second_run_tells_nothing(facts: Facts) -> Iterator[Sign]:
    """The student's code may fit their own earlier answer, and not the model's."""
    first, last = facts.runs[0], facts.runs[-1]
    own_mistake = any(run.explained and not run.in_the_fit for run in (first, last))
    if last.score is None or (last.crashed and not first.crashed and not own_mistake):
        inputs = [*facts.spoiled, *(each.name for each in facts.tested.sources.changes(*ALL))]
        yield Reason.NEEDS_OWN_INPUT, next(iter(inputs), "an earlier answer")
    words = set() if first.explained or first.crashed else _given_to_predict(facts)
    for name in facts.builds_on:  # it may have kept to that answer's wrong table or column
        theirs = facts.ledger.results[name]
        fed = words.intersection(theirs.details.get(OWN_PREDICTORS, ()))
        if theirs.mistakes & first.in_the_fit or fed:
            yield Reason.NEEDS_OWN_INPUT, name
        if theirs.details.get(RECODED):
            yield Reason.OTHER_CODING, name


def _given_to_predict(facts: Facts) -> set[object]:
    """Return what may name a column for `predict`, which passes over any that its fit lacks."""
    cells = (step.cell for step in facts.tested.sources.steps if not step.cell.is_set_up)
    nodes = [node for cell in cells for each in statements(cell.source) for node in ast.walk(each)]
    if not any(isinstance(node, ast.Attribute) and "predict" in node.attr for node in nodes):
        return set()
    keywords = {node.arg for node in nodes if isinstance(node, ast.keyword)}
    return {*keywords, *(node.value for node in nodes if isinstance(node, ast.Constant))}


def _changed_table(facts: Facts) -> Iterator[Sign]:
    first, last, sources = facts.runs[0], facts.runs[-1], facts.tested.sources
    if last.explained:
        return
    changes = sources.changes(*ALL)
    if changes and not first.explained and facts.runs[-2].outcome != last.outcome:
        yield Reason.CHANGED_INPUT, changes[0].line
    if not any(step.inputs for step in sources.steps):  # typed, from an output that has gone
        yield from ((Reason.CHANGED_INPUT, each.line) for each in facts.ledger.paid.values())


def _shared_working(facts: Facts) -> Iterator[Sign]:
    """No model answer can replace a helper, a copy of a table or a fit under the student's name."""
    result, last, lost = facts.tested.result, facts.runs[-1], facts.ledger.lost
    for name, working in facts.shared.items():
        theirs = facts.ledger.results[name]
        same = theirs.mistakes & result.mistakes or last.in_the_fit
        # What is wrong in a helper can show as a known mistake of the function that calls it.
        in_a_helper = facts.entry.is_function and not (_is_exact(theirs) and _is_exact(result))
        if (
            not last.explained
            or facts.tested.copied
            or ((same or in_a_helper) and not last.crashed)
        ):
            yield Reason.SHARED_WORKING, working
    for each in facts.tested.sources.working:
        cell = each.step.cell
        if cell.is_set_up and each.effect is Effect.FAILED:
            yield Reason.SHARED_WORKING, each.name
        if each.name == facts.entry.name and cell.name in lost:  # one line gave both answers
            yield Reason.SHARED_WORKING, cell.name


def _is_exact(result: Result) -> bool:
    return any(note.exact for note in result.notes)
