"""One run of a notebook in the sandbox: what its cells did, and what its tests found."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from autograder.grade.flow import Flow, Sources, Step
from autograder.grade.typed import Copied
from autograder.notebook.cell import TEST_SUFFIX, Cell
from autograder.notebook.outline import Entry
from autograder.notebook.restore import Restored
from autograder.questions.reasons import Reason
from autograder.questions.result import CARRIED, MIME, Note, Result, Status
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.student_process import StudentProcess
from autograder.sandbox.test_process import TestProcess
from autograder.sandbox.wire import (
    Call,
    CellDone,
    Change,
    Fetch,
    Output,
    RunCell,
    Stopped,
    TestDone,
    Value,
)

# The libraries to load before forking, and what in a notebook hints at each.
_LIBRARIES = {
    "matplotlib": "plot|hist|seaborn",
    "openpyxl": "[Ee]xcel|openpyxl",
    "seaborn": "seaborn",
    "sklearn": "sklearn",
}


@dataclass(frozen=True)
class Job:
    """A restored notebook, and the processes that are to run it."""

    draft: Restored
    written: Mapping[str, Sequence[Cell]]  # each question's cells
    launcher: Launcher
    tests: TestProcess
    own_files: Mapping[str, Path]  # the student's data, by the paths that their code gives
    limited: set[str] = field(default_factory=set)  # as in Report; each run adds to it

    @cached_property
    def code(self) -> list[Cell]:
        return [cell for cell in self.draft.cells if cell.is_code and cell.text]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """The questions that a test scores, by the name of that test."""
        return {e.name + TEST_SUFFIX: e for e in self.draft.unit.entries if not e.is_open}


@dataclass(frozen=True)
class Tested:
    """What one test found."""

    result: Result
    sources: Sources
    fingerprint: str = ""
    error: str = ""  # the class of the exception that stopped its cell or a call
    unavailable: str = ""  # what a call needed, and did not find here
    misplaced: bool = False  # its name did not hold it at the test, so later cells did not get it
    copied: Sequence[Copied] = ()
    fault: str = ""  # what is wrong with the test. It may quote a key.
    other_version: str = ""  # what stopped a call, and another version of a library allows
    cut_short: bool = False  # a cell or call of it was stopped, and might have finished

    @property
    def is_sound(self) -> bool:
        """Whether later answers can build on it."""
        return self.result.is_right and CARRIED not in self.result.mistakes and not self.misplaced


class Run:
    def __init__(self, job: Job, put_back: tuple[Change, ...] = ()) -> None:
        self.job, self.flow, self._put_back = job, Flow(), put_back
        code = "\n".join(cell.source for cell in job.code if not cell.is_test)
        libraries = [name for name, hint in _LIBRARIES.items() if re.search(hint, code)]
        self.process = StudentProcess(job.launcher, libraries, job.own_files)
        self._functions = {e.name for e in job.entries.values() if e.is_function}
        plots = [entry.name for entry in job.entries.values() if entry.kind == "plot"]
        self._draws = {cell: name for name in plots for cell in self._own_cells(name, True)}
        self._first, self._past_a_limit = True, False

    def cell(self, cell: Cell, source: str | None = None, *, quiet: bool = False) -> list[Output]:
        guard, draws = cell.name if cell.untouched else cell.fills, self._draws.get(cell, "")
        attempt = self.process.run(
            RunCell(source or cell.source, guard, cell.is_set_up, draws, self._put_back, quiet)
        )
        done: CellDone = attempt.reply or CellDone()
        self.flow.ran(step := Step(cell, structs.replace(done, outputs=[]), attempt.stopped))
        self._past_a_limit |= step.met_a_limit
        return done.outputs

    def fetch(self, name: str, *, tested: bool) -> Value:
        return self.process.fetch(Fetch(name, tested, name in self._functions))

    def test(self, test: Cell, not_right: Iterable[str] = ()) -> Tested:
        entry, fetched, calls = self.job.entries[test.name], [Value(b"")], list[Value]()

        def answer(request: Fetch | Call) -> Value | Stopped:
            own = request.name == entry.name
            if isinstance(request, Fetch):
                value = self.fetch(request.name, tested=own)
                if own:
                    fetched.append(value)
                return value
            if isinstance(outcome := self.process.call(request), Value) and own:
                calls.append(outcome)
            elif isinstance(outcome, Stopped):
                self.job.limited.add(entry.name)
            return outcome

        done = self.job.tests.run(test.source, answer, not_right, first=self._first)
        self._first, value = False, fetched[-1]
        if self._past_a_limit or not all(each.payload for each in fetched[1:]):
            self.job.limited.add(entry.name)
        cells = self._own_cells(entry.name, entry.kind == "plot" and value.rescued)
        sources = self.flow.tested(test, cells, value.read, value.aliases)
        result = _reported(entry, done)
        if isinstance(result, str):
            reason = Reason.BAD_DATA if done.bad_data else Reason.TEST_FAILED
            fault = f"The test of `{entry.name}` failed: {result.rstrip('.')}."
            return Tested(held(entry, reason), sources, fault=fault)
        failed = [step for step in sources.steps if step.failure and _is_own(step, entry.name)]
        return Tested(
            _in_light_of(result, failed[0]) if failed else result,
            sources,
            value.fingerprint,
            next(filter(None, [*(s.done.error for s in failed), *(c.error for c in calls)]), ""),
            next((call.unavailable for call in calls if call.unavailable), ""),
            value.rescued,
            other_version=next(filter(None, (call.other_version for call in calls)), ""),
            cut_short=_might_have_finished(sources, calls, self.process.stopped_before),
        )

    def close(self) -> None:
        self.process.close()

    def _own_cells(self, name: str, beside: bool) -> Sequence[Cell]:
        """Return the answer's cell or, if that is untouched, perhaps the cells beside it."""
        answer = self.job.draft.named(name)
        drawn_beside = beside and (answer.untouched or not answer.names.reads - {"plt"})
        return self.job.written[name] if drawn_beside else [answer]


def held(entry: Entry, reason: Reason, subject: str = "") -> Result:
    return Result(entry.name, Status.HELD, None, entry.points, reason=reason, subject=subject)


def _is_own(step: Step, name: str) -> bool:
    return step.cell.name == name or step.cell.binds(name)


def _might_have_finished(sources: Sources, calls: Sequence[Value], stopped: set[str]) -> bool:
    """Tell slow from endless, where there is a sign.

    A cell is endless if its student had to interrupt it too. A function is, if it has not been
    seen to return, here or in its self-check.
    """
    test = sources.test.cell
    out_of_memory = any(call.error == "MemoryError" for call in calls)
    if out_of_memory or test.name.removesuffix(TEST_SUFFIX) in stopped:
        return any(not call.error for call in calls) or bool(test.saved and not test.saved.failed)
    cells = (step.cell for step in sources.steps if step.met_a_limit)
    return any(not (cell.saved and cell.saved.failed) for cell in cells)


def _reported(entry: Entry, done: TestDone) -> Result | str:
    """Return a test's one sound result, or what is wrong with the test."""
    stored = [bundle[MIME] for bundle in done.bundles if MIME in bundle]
    if done.error or len(stored) != 1:
        return done.error or f"it reported {len(stored) or 'no'} results"
    result = Result.from_stored(stored[0])
    if result.points != entry.points:
        return f"it scores out of {result.points:g}, but its cell is worth {entry.points:g}"
    if result.status is Status.HELD:
        return replace(result, score=None)
    if result.score is None or not 0 <= result.score <= result.points:
        return f"it gave a score of {result.score} out of {result.points:g}"
    return result


def _in_light_of(result: Result, failed: Step) -> Result:
    """Tell the student that their cell failed, which a test sees only as a blank or a half."""
    if result.is_right or result.needs_id:
        return result
    mistake = "cell was stopped" if failed.stopped else "cell raised an error"
    result = replace(result, crashed=not failed.stopped)
    if result.status is not Status.NOT_ATTEMPTED:
        note = Note(f"Your cell {failed.failure}, so the rest of it did not run.", mistake)
        return replace(result, notes=(*result.notes, note))
    note = Note(f"Your cell {failed.failure}, so it left no answer.", mistake)
    return result.scored(0.0, note)
