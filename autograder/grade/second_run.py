"""Run a notebook again on clean inputs, for the answers that drew on something spoiled.

Model answers enter this run, so none of its text may be shown: an f-string that is filled in from
one would print the key. What leaves is a `Fared`, which has no room for text.
"""

from collections.abc import Collection, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from autograder.grade.other_version import stopped_by_version
from autograder.grade.run import Job, Run, Tested
from autograder.grade.typed import Printed, printed, retyped
from autograder.notebook.cell import Cell
from autograder.notebook.outline import Entry
from autograder.questions.result import IN_THE_FIT, SYMPTOMS
from autograder.sandbox.student_process import UnfinishedError
from autograder.sandbox.wire import Change, UseModel

FREE = (Change.REORDERED, Change.REUSED)  # the changes that cost nothing
ALL = (*FREE, Change.CHANGED)


@dataclass(frozen=True)
class Fared:
    """How an answer fared in one run."""

    score: float | None  # None if it could not be judged
    crashed: bool = False
    explained: bool = False  # known mistakes, or a misspelling, account for all that it lost
    in_the_fit: frozenset[str] = frozenset()  # those of its mistakes that are on that list
    outcome: int = 0  # equal in two runs that came to the same thing
    other_version: bool = False  # it met an error that another version of a library lacks
    cut_short: bool = False

    @classmethod
    def of(cls, tested: Tested) -> "Fared":
        result = tested.result
        helpers = [step for step in tested.sources.steps if not step.cell.binds(result.question)]
        lacks = any(step.failure for step in helpers)
        misspelt = tested.error == "SyntaxError" or (tested.error == "NameError" and not lacks)
        named = bool(result.notes) and result.score is not None and not result.mistakes & SYMPTOMS
        return cls(
            result.score,
            crashed=bool(tested.error),
            explained=named or misspelt,
            in_the_fit=IN_THE_FIT & result.mistakes,
            outcome=hash((tested.fingerprint, result.notes)),
            cut_short=tested.cut_short,
        )


def spoiled_answers(tested: Tested, everyone: Mapping[str, Tested]) -> list[str]:
    """Return the earlier answers that this one draws on, and that cannot be built on."""
    return [n for n in everyone if n in tested.sources.answers and not everyone[n].is_sound]


def second_runs(job: Job, first: Mapping[str, Tested]) -> tuple[dict[str, Fared], dict[str, Fared]]:
    """Run with earlier answers put right, and then with changed tables put back too.

    Two runs tell which of those was the cause. Each is made only for the answers that need it.
    """
    wanting = {
        name: tested
        for name, tested in first.items()
        if not (tested.result.is_right or tested.result.needs_id or tested.fault)
    }
    spoiled = [
        n for n, t in wanting.items() if spoiled_answers(t, first) or t.sources.changes(*FREE)
    ]
    mended = SecondRun(job, FREE, first, spoiled).run() if spoiled else {}
    right = {name for name, run in mended.items() if run.score == first[name].result.points}
    changed = [
        n for n, t in wanting.items() if t.sources.changes(Change.CHANGED) and n not in right
    ]
    return mended, SecondRun(job, ALL, first, changed).run() if changed else {}


class SecondRun(Run):
    def __init__(
        self,
        job: Job,
        put_back: tuple[Change, ...],
        first: Mapping[str, Tested],
        targets: Collection[str],
    ) -> None:
        super().__init__(job, put_back)
        self._as_it_ran, self._waiting = first, set(targets)
        self._found = dict.fromkeys(targets, Fared(None))
        # A cell that failed the first time has not shown all that it reads.
        self._used = {name for target in targets for name in first[target].sources.answers}
        self._used.update(*(cell.names.reads for cell in job.code if not cell.is_test))
        self._copied_from = {each.cell for target in targets for each in first[target].copied}
        self._shown: dict[Cell, Printed] = {}
        self._unsent = list(job.entries.values())

    def run(self) -> dict[str, Fared]:
        with closing(self), suppress(UnfinishedError):
            for cell in self.job.code:
                if not cell.is_test:
                    self._run_once(cell)
                elif (entry := self.job.entries.get(cell.name)) and not self._settle(entry, cell):
                    break
        return self._found

    def _run_once(self, cell: Cell) -> None:
        if cell in self._shown:
            return
        numbers = self._as_it_ran[cell.name].copied if cell.name in self._waiting else ()
        for each in numbers:  # one that stands below was run before its number was typed
            self._run_once(each.cell)
        if (source := retyped(cell, numbers, self._shown)) is None:
            self._waiting.discard(cell.name)
        self._shown[cell] = printed(self.cell(cell, source, quiet=cell not in self._copied_from))

    def _settle(self, entry: Entry, test: Cell) -> bool:
        """Score an answer, and replace it if it is not right. Say whether to go on."""
        name, tested = entry.name, self._as_it_ran[entry.name]
        affected = spoiled_answers(tested, self._as_it_ran) or tested.sources.changes(*ALL)
        if name in self._waiting:
            tested = self.test(test)
            other = not tested.result.is_right and bool(stopped_by_version(tested, self.flow))
            self._found[name] = replace(Fared.of(tested), other_version=other)
            self._waiting.remove(name)
        elif name in self._used and (affected or entry.kind.startswith(("number", "model"))):
            tested = self.test(test)  # later tests ask with which digits, or coding, it passed
        elif name in self._used:
            self.fetch(name, tested=True)
        if not self._waiting:
            return False
        return tested.is_sound or name not in self._used or self._give_model(entry)

    def _give_model(self, entry: Entry) -> bool:
        """It may build on the model answers before it, which go too. No later one does."""
        place = self._unsent.index(entry)
        earlier = [each for each in self._unsent[:place] if each.kind not in ("plot", "sentence")]
        del self._unsent[: place + 1]
        sources = [self.job.draft.unit.solved[each.name].source for each in (*earlier, entry)]
        attempt = self.process.run(UseModel(entry.name, sources))
        return not (attempt.stopped or attempt.reply.error)
