"""Run an assignment as the grader would: solved, on many students' samples, and untouched."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from autograder.authoring.checking import probe
from autograder.authoring.checking.finding import Finding
from autograder.authoring.checking.next_steps import explained
from autograder.grade.run import Job, Run
from autograder.notebook.cell import TEST_SUFFIX, Cell, cells_of
from autograder.notebook.outline import Entry
from autograder.notebook.restore import restore
from autograder.notebook.unit import Unit
from autograder.notebook.written import cells_by_question
from autograder.questions.result import MIME, SYMPTOMS, Result, Status
from autograder.sandbox.launcher import Launcher, LaunchError
from autograder.sandbox.student_process import UnfinishedError
from autograder.sandbox.test_process import TestProcess
from autograder.sandbox.wire import Call, Fetch, Message, TestDone
from course.check.say import CheckState
from course.names import statements
from course.record import ID_CELL

SAMPLES = 20
# On a student's own sample a mistake may land on the right answer by chance. More is no chance.
_BY_CHANCE = 2


@dataclass
class Tried:
    """What the runs found, and how much they tried."""

    findings: list[Finding] = field(default_factory=list)
    mistakes: int = 0
    samples: int = 0


@dataclass
class _Tally:
    """How one question fared, over all the samples that it was tried on."""

    runs: int = 0
    named: set[str] = field(default_factory=set)
    idle: set[str] = field(default_factory=set)  # mistakes that were given no result
    followed: set[str] = field(default_factory=set)  # the names that `follows` asks for
    passing: Counter[str] = field(default_factory=Counter)
    faults: dict[str, str] = field(default_factory=dict)  # by the id that was typed


def try_unit(unit: Unit, launcher: Launcher) -> Tried:
    trial = Tried()
    with closing(TestProcess(launcher)) as tests:
        try:
            with closing(_Rehearsal(unit, cells_of(unit.source), launcher, tests)) as solved:
                trial.findings += solved.as_solved()
                if not any(each.is_fault for each in trial.findings):
                    solved.try_mistakes(trial)
            with closing(_Rehearsal(unit, unit.cells, launcher, tests)) as untouched:
                # A cell that fails with the model answers fails here too, and is told once.
                told = {each.cell for each in trial.findings if each.is_fault}
                trial.findings += untouched.as_handed_out(told)
        except (UnfinishedError, LaunchError) as error:
            trial.findings.append(Finding(0, f"It could not be run to its end: {error}"))
    return trial


class _Rehearsal(Run):
    def __init__(
        self, unit: Unit, cells: Sequence[Cell], launcher: Launcher, tests: TestProcess
    ) -> None:
        draft = restore(cells, unit)
        super().__init__(Job(draft, cells_by_question(draft), launcher, tests, {}))
        self._unit, self._source = unit, cells_of(unit.source)

    def as_solved(self) -> Iterator[Finding]:
        """Stop at a cell that fails, since all that follows may only echo it."""
        for cell in self.job.code:
            if entry := self.job.entries.get(cell.name):
                yield from self._solved_question(entry, cell)
            elif cell.is_test:
                yield from self._other_test(cell)
            elif failure := self._failure(cell):
                yield self._at(cell, explained(f"With the model answers in place, it {failure}."))
                return
            elif cell.name == ID_CELL:
                self.cell(cell, f"{ID_CELL} = {ID_CELL} or 'instructor'", quiet=True)

    def as_handed_out(self, told: set[int]) -> Iterator[Finding]:
        for cell in self.job.code:
            number = self._at(cell, "").cell
            if entry := self.job.entries.get(cell.name):
                if number not in told and self._place(entry.name) not in told:
                    yield from self._untouched_question(entry, cell)
            elif not cell.is_test and (failure := self._failure(cell)):
                if number not in told:
                    # The grader copes with a cell that needs an answer, so this costs no point.
                    needs_an_answer = cell.names.reads & {e.name for e in self._unit.entries}
                    said = f"In the notebook as students get it, it {failure}."
                    yield self._at(cell, said, is_fault=not needs_an_answer)
                if number in told and not cell.is_answer:
                    return

    def try_mistakes(self, trial: Tried) -> None:
        tests = [cell for cell in self.job.code if cell.name in self.job.entries]
        tallies = {cell: _Tally() for cell in tests}
        own = [cell for cell in tests if self._probe(cell, tallies[cell], "", judged=False)]
        again = self._drawing_on_the_id()
        trial.samples = SAMPLES if own else 0
        for typed in (f"student{number}" for number in range(1, trial.samples + 1)):
            self.cell(self.job.draft.named(ID_CELL), f"{ID_CELL} = {typed!r}", quiet=True)
            for cell in self.job.code:
                if cell in own:
                    # A model answer whose numbers are typed in is right for one id only.
                    judged = self.job.draft.named(self.job.entries[cell.name].name) in again
                    self._probe(cell, tallies[cell], typed, judged=judged)
                elif cell in again and (failure := self._failure(cell)):
                    tallies.setdefault(cell, _Tally()).faults[typed] = f"it {failure}"
                    break
        for cell, tally in tallies.items():
            trial.mistakes += len(tally.named)
            trial.findings += self._tallied(cell, tally)

    def _solved_question(self, entry: Entry, test: Cell) -> Iterator[Finding]:
        tested = self.test(test)
        result, answer = tested.result, self.job.draft.named(entry.name)
        if tested.fault:
            yield self._at(test, explained(tested.fault))
        elif result.question != entry.name:
            said = f"Its hidden test scores `{result.question}`, and belongs to `{entry.name}`."
            yield self._at(test, f'{said} It needs its own `question = check.…("{entry.name}")`.')
        elif result.needs_id:
            said = f"It needs a cell `{ID_CELL}` above the set-up, as the shipped units have."
            yield self._at(test, said)
        elif result.status is Status.NOT_ATTEMPTED and not answer.binds(entry.name):
            sets = ", ".join(f"`{name}`" for name in sorted(answer.names.binds)) or "nothing"
            yield self._at(answer, f"It sets {sets}, and its id asks for `{entry.name}`.")
        elif not result.is_right:
            yield self._at(answer, f"The model answer {_fared(result)}")
        else:
            yield from self._self_check(test)

    def _untouched_question(self, entry: Entry, test: Cell) -> Iterator[Finding]:
        tested = self.test(test)
        result, answer = tested.result, self.job.draft.named(entry.name)
        if tested.fault:
            yield self._at(test, f"With no answer yet: {explained(tested.fault)}")
        elif result.score:
            earns = f"As students get it, it already earns {result.score:g} of {result.points:g}."
            yield self._at(answer, f"{earns} Is the answer outside the markers, or set above?")
        elif result.status is Status.HELD:
            differs = "Is what students start from the same as in the self-check?"
            yield self._at(answer, f"Left untouched, it {_fared(result)} {differs}")
        elif (done := self._ask_self_check(test)).error:
            yield self._at(test, f"With no answer yet, its self-check fails: {done.error}.")

    def _other_test(self, test: Cell) -> Iterator[Finding]:
        """The summary needs a kernel, so only an open question's self-check is run."""
        is_open = any(each.name + TEST_SUFFIX == test.name for each in self._unit.entries)
        if is_open and (error := self._ask_self_check(test).error):
            yield self._at(test, f"Its self-check fails: {error}.")

    def _self_check(self, test: Cell) -> Iterator[Finding]:
        done, when, fine = self._ask_self_check(test), "On the model answer", CheckState.FINE
        if done.error:
            yield self._at(test, explained(f"{when}, its self-check fails: {done.error}."))
        for text in (str(bundle.get("text/plain", "")) for bundle in done.bundles):
            state = next((each for each in CheckState if text.startswith(each.heading)), fine)
            if state is not fine:
                said = f"{when}, its self-check says: {' '.join(text.split())}"
                yield self._at(test, said, is_fault=not state.passes)

    def _probe(self, test: Cell, tally: _Tally, typed: str, *, judged: bool) -> bool:
        """Try the question's mistakes, and say whether its test draws on the student's id."""
        name, asked = self.job.entries[test.name].name, set[str]()
        done = self._ask(f"try_mistakes({name!r}, {_python(test)!r}, globals())", asked)
        tally.runs += 1
        if done.error:
            tally.faults[typed] = f"its hidden test fails: {done.error}"
        for bundle in done.bundles:
            if judged and MIME in bundle and not (got := Result.from_stored(bundle[MIME])).is_right:
                tally.faults[typed] = f"the model answer {_fared(got)}"
            if tried := bundle.get(probe.TRIED):
                tally.named.update(tried["named"])
                tally.idle.update(tried["idle"])
                tally.followed.update(tried["followed"])
                # A symptom, such as rounding too early, is forgiven where it does no harm.
                tally.passing.update(set(tried["passing"]) - SYMPTOMS)
                for mistake, error in list(tried["breaking"].items())[:1]:
                    breaks = f"its hidden test fails on the mistake “{mistake}”: {error}"
                    tally.faults.setdefault(typed, breaks)
        return ID_CELL in asked and ID_CELL in self._unit.by_name

    def _tallied(self, cell: Cell, tally: _Tally) -> Iterator[Finding]:
        for typed, fault in list(tally.faults.items())[:1]:
            some = f"On {len(tally.faults)} of {SAMPLES} students' samples, as with the id {typed}"
            said = f"{some if typed else 'As it stands'}, {fault.rstrip('.')}."
            yield self._at(cell, explained(said))
        for mistake, count in tally.passing.items():
            where = f" on {count} of {tally.runs} samples" * (tally.runs > 1)
            said = (
                f"The mistake “{mistake}” earns full marks{where}, since it gives the right "
                "answer. Ask about other data or values, or take that mistake out."
            )
            yield self._at(cell, said, is_fault=tally.runs == 1 or count > _BY_CHANCE)
        for mistake in sorted(tally.idle):
            said = f"The mistake “{mistake}” has no result to be known by. Add `.gives(result)`."
            yield self._at(cell, said, is_fault=False)
        above = self.job.code[: self.job.code.index(cell)]
        for name in sorted(tally.followed.difference(*(each.names.binds for each in above))):
            said = f"Its `follows` asks for `{name}`, which no cell above it sets."
            yield self._at(cell, f"{said} Name each parameter after an earlier answer.")

    def _drawing_on_the_id(self) -> list[Cell]:
        names, found = {ID_CELL}, []
        for cell in self.job.code:
            if cell.name != ID_CELL and not cell.is_test and cell.names.reads & names:
                names |= cell.names.binds
                found.append(cell)
        return found

    def _failure(self, cell: Cell) -> str:
        self.cell(cell, quiet=True)
        step = self.flow.steps[cell]
        if step.done.unavailable:
            return f"needs what the grader does not have ({step.done.unavailable})"
        return step.failure

    def _ask_self_check(self, test: Cell) -> TestDone:
        return self._ask(f"self_check({_python(self._unit.by_name[test.name])!r})", set())

    def _ask(self, call: str, asked: set[str]) -> TestDone:
        """Call a function of `probe` in the tests' process, and note the names that it asks for."""

        def answer(request: Fetch | Call) -> Message:
            asked.add(request.name)
            if isinstance(request, Fetch):
                return self.fetch(request.name, tested=False)
            return self.process.call(request)

        code = f"import {probe.__name__} as _probe\n_probe.{call}"
        return self.job.tests.run(code, answer, (), first=False)

    def _place(self, name: str) -> int:
        return next(n for n, cell in enumerate(self._source, 1) if cell.name == name)

    def _at(self, cell: Cell, message: str, *, is_fault: bool = True) -> Finding:
        """A cell with no id is known by its text."""
        same = (
            number
            for number, own in enumerate(self._source, 1)
            if (own.name == cell.name if cell.name else own.text == cell.text)
        )
        return Finding(next(same, 0), message, is_fault)


def _python(cell: Cell) -> str:
    return "\n".join(map(ast.unparse, statements(cell.source)))


def _fared(result: Result) -> str:
    told = " ".join(note.message for note in result.notes)
    if result.score is None:
        return f"would be held for a person. {result.cause}".strip()
    return f"earns {result.score:g} of {result.points:g}. Its feedback would be: {told}"
