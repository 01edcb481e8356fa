"""All that the policy knows of one answer, and of the answers decided before it."""

from dataclasses import dataclass, field
from functools import cached_property

from autograder.grade.flow import Binding, Step
from autograder.grade.run import Tested
from autograder.grade.second_run import Fared, spoiled_answers
from autograder.grade.unseen import Unseen
from autograder.notebook.outline import Entry
from autograder.questions.result import IN_THE_FIT, Result
from autograder.sandbox.wire import Change


@dataclass
class Ledger:
    """The answers decided so far, and the changes that their lost points have paid for."""

    unseen: Unseen
    results: dict[str, Result] = field(default_factory=dict)
    paid: dict[Step, Binding] = field(default_factory=dict)  # a cell's changes are one mistake

    @property
    def tested(self) -> dict[str, Tested]:
        return self.unseen.run.tested

    @property
    def lost(self) -> list[str]:
        return [name for name, result in self.results.items() if not result.is_right]

    @cached_property
    def proved(self) -> set[Binding]:
        """Working that gave a right answer, or a value that is off by one known slip after it.

        A wrong fit can give a right value by chance, so nothing clears the working behind one.
        """
        functions = {e.name for e in self.unseen.run.job.entries.values() if e.is_function}

        def proves(name: str, tested: Tested) -> bool:
            slips = [note.exact and note.mistake not in IN_THE_FIT for note in tested.result.notes]
            return tested.is_sound or (slips == [True] and name not in functions)

        sound = {name for name, each in self.tested.items() if proves(name, each)}
        wrong_fits = {name for name, t in self.tested.items() if t.result.mistakes & IN_THE_FIT}
        return self._working_of(sound) - self._working_of(wrong_fits)

    def _working_of(self, answers: set[str]) -> set[Binding]:
        """Return what their cells made, and the student's own names that they used."""
        made = {each for each in self.unseen.run.flow.history if each.step.cell.name in answers}
        return made.union(*(self.tested[name].sources.working for name in answers))

    def is_paid(self, change: Binding) -> bool:
        """A sample that is drawn afresh from a changed table is no second mistake."""
        read = [each for each in change.step.inputs.values() if each and each.name != change.name]
        return any(each.step in self.paid for each in (change, *read) if each.change)


@dataclass(frozen=True)
class Facts:
    entry: Entry
    tested: Tested  # as it ran
    mended: Fared | None  # with earlier answers put right, if it drew on any that were not
    restored: Fared | None  # with changed tables put back too, if it read any
    ledger: Ledger

    @cached_property
    def runs(self) -> list[Fared]:
        return [run for run in (Fared.of(self.tested), self.mended, self.restored) if run]

    @property
    def spoiled(self) -> list[str]:
        return spoiled_answers(self.tested, self.ledger.tested)

    @property
    def builds_on(self) -> list[str]:
        """The earlier answers that it draws on, and that lost points or are held."""
        return [name for name in self.ledger.lost if name in self.tested.sources.answers]

    @property
    def suffers(self) -> bool:
        """Whether a changed table cost it points."""
        *before, last = (run.score or 0 for run in self.runs)
        return self.restored is not None and last > max(before)

    @cached_property
    def changes(self) -> list[Binding]:
        """The changes to what it was given that had a part in its loss, or may have had."""
        differs = self.restored and self.restored.outcome != self.runs[-2].outcome
        felt = self.suffers or (differs and not self.runs[-2].explained)
        return self.tested.sources.changes(Change.CHANGED) if felt else []

    @cached_property
    def unpaid(self) -> list[Binding]:
        return [each for each in self.changes if self.suffers and not self.ledger.is_paid(each)]

    @property
    def score(self) -> float:
        return max(run.score or 0.0 for run in (self.runs[:-1] if self.unpaid else self.runs))

    @cached_property
    def shared(self) -> dict[str, str]:
        """The earlier answers that lost points, each with working of theirs that this one uses."""
        ledger, found = self.ledger, {}
        for name in ledger.lost:
            theirs = set(ledger.tested[name].sources.working)
            for each in self.tested.sources.working:
                if each not in ledger.proved and (each in theirs or each.step.cell.name == name):
                    columns = each.step.done.columns if each.change else []
                    found[name] = next(iter(columns), each.name)
            if any(each.cell.name == name for each in self.tested.copied):
                found[name] = name
        return found
