"""What grading found in one notebook."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.grade.run import held
from autograder.notebook.cell import TEST_SUFFIX, Cell, Notebook
from autograder.notebook.inert import inert
from autograder.notebook.restore import restore
from autograder.notebook.unit import Unit
from autograder.questions.reasons import Reason
from autograder.questions.result import Result
from autograder.sandbox.outputs import stored
from autograder.sandbox.wire import Output


@dataclass(frozen=True)
class Report:
    scores: Mapping[str, float | None]  # of every question; None waits for a person
    results: Mapping[str, Result]  # the verdicts on all but the open questions
    notebook: Notebook  # as graded. It holds the hidden tests, so it is not for students.
    answers: Mapping[str, str] = field(default_factory=dict)  # each question's text
    untouched: Collection[str] = ()  # the answer cells that are as they were handed out
    repairs: tuple[str, ...] = ()
    problem: str = ""  # why the whole notebook could not be graded
    faults: tuple[str, ...] = ()  # in the tests or the grader. They may quote a key.
    troubles: tuple[str, ...] = ()  # a sentence for each cell that did not run to its end
    # The questions whose own call, or an earlier cell, crashed Python or met a limit in any run.
    limited: Collection[str] = ()

    @property
    def total(self) -> float | None:
        """The sum of the scores, or None while any of them waits."""
        scores = [score for score in self.scores.values() if score is not None]
        return round(sum(scores), 6) if len(scores) == len(self.scores) else None

    @classmethod
    def ungraded(cls, unit: Unit, problem: str, reason: Reason = Reason.UNREADABLE) -> "Report":
        """Stand a blank notebook in for the file, so that formgrader has a page to score it on."""
        results = {
            each.name: held(each, reason, problem) for each in unit.entries if not each.is_open
        }
        notebook = graded_notebook(unit, restore(unit.cells, unit).cells, results)
        scores = dict.fromkeys(entry.name for entry in unit.entries)
        return cls(scores, results, notebook, problem=problem)


def graded_notebook(
    unit: Unit,
    cells: Sequence[Cell],
    results: Mapping[str, Result],
    outputs: Mapping[Cell, Sequence[Output]] | None = None,
    written: Mapping[str, Sequence[Cell]] | None = None,
) -> Notebook:
    """Return the notebook with its outputs, and each of the student's cells under its questions."""
    questions: dict[Cell, list[str]] = {}
    for name, own in (written or {}).items():
        for cell in own:
            questions.setdefault(cell, []).append(name)
    finished = []
    for count, cell in enumerate(cells, start=1):
        shown = [stored(output, count) for output in (outputs or {}).get(cell, ())]
        if cell.is_test and (result := results.get(cell.name.removesuffix(TEST_SUFFIX))):
            shown = [{"output_type": "display_data", "data": result.bundle(), "metadata": {}}]
            shown.append(stored(Output("result", repr(float(result.score or 0))), count))
        ours = {"regcourse": {"questions": questions[cell]}} if cell in questions else {}
        safe = inert(cell) if cell.is_added or cell.is_answer else cell
        safe = replace(safe, metadata={**cell.metadata, **ours}, outputs=shown)
        counted = {"execution_count": count} if cell.is_code else {}
        finished.append(safe.stored() | {"id": f"cell-{count}"} | counted)
    metadata = dict((unit.release or unit.source)["metadata"])
    return {"cells": finished, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
