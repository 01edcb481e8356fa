"""Run a notebook as it stands, and then try again what the cells further down may have mended."""

from contextlib import closing
from dataclasses import replace

from autograder.grade.flow import Binding, Effect, Sources, Step
from autograder.grade.run import Job, Run, Tested
from autograder.grade.typed import copied
from autograder.grade.whole_run import with_troubles
from autograder.notebook.cell import Cell
from autograder.notebook.outline import Entry
from autograder.questions.reasons import Reason
from autograder.questions.result import Status
from autograder.sandbox.outputs import Collector
from autograder.sandbox.wire import Change, Output, RunCell


class FirstRun(Run):
    """All that anyone is shown comes from this run."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.tested: dict[str, Tested] = {}
        self.outputs: dict[Cell, list[Output]] = {}
        self.actions: list[str] = []  # sentences for the summary and the feedback
        self._lacking: set[str] = set()
        self._collector = Collector(job.launcher.limits)

    def run(self) -> None:
        entries = self.job.entries
        with closing(self):
            for cell in self.job.code:
                if cell.name in entries:
                    self.tested[entries[cell.name].name] = self._test(cell)
                elif not cell.is_test:
                    self._show(cell)
            from_the_top = list(self.flow.steps.values())
            for name, first in self.tested.items():
                stopped = name in self.process.stopped_before
                if entries[first.sources.test.cell.name].is_whole_run:
                    self.tested[name] = with_troubles(first, from_the_top)
                elif not (first.result.is_right or first.fault or stopped):
                    self.tested[name] = self._try_again(name, first)
        for entry in entries.values():
            self._trace_typed_numbers(entry)

    def broken_set_up(self) -> Step | None:
        """Return a locked cell that fails in the same way with none of the student's code."""
        steps = self.flow.steps
        if not any(cell.is_set_up and _trouble(step) for cell, step in steps.items()):
            return None
        with closing(Run(self.job)) as alone:
            for cell, step in steps.items():
                if cell.is_set_up:
                    alone.cell(cell)
                    if trouble := _trouble(alone.flow.steps[cell]):
                        needs_an_answer = "ellipsis" in trouble.lower()
                        return step if trouble == _trouble(step) and not needs_an_answer else None
                elif cell.name.isidentifier():
                    alone.process.run(RunCell(f"{cell.name} = ..."))
        return None

    def _test(self, test: Cell) -> Tested:
        return self.test(test, [name for name, t in self.tested.items() if not t.result.is_right])

    def _trace_typed_numbers(self, entry: Entry) -> None:
        """Let an answer draw on the cells, above it or in its question, that show its numbers."""
        tested, draft = self.tested[entry.name], self.job.draft
        answer = draft.named(entry.name)
        near = [*draft.cells[: draft.cells.index(answer)], *self.job.written[entry.name]]
        shown = {cell: self.outputs[cell] for cell in near if self.outputs.get(cell)}
        if numbers := copied(entry, answer, tested.result, shown):
            step = tested.sources.test
            step.inputs |= {each.text: Binding("", self.flow.steps[each.cell]) for each in numbers}
            self.tested[entry.name] = replace(tested, copied=numbers, sources=Sources(step))

    def _show(self, cell: Cell) -> Step:
        for output in self.cell(cell):
            self._collector.add(output)
        self.outputs[cell], step = self._collector.take(), self.flow.steps[cell]
        if step.stopped:
            then = "it was interrupted"
            if not step.done.error:
                then = "the notebook was run again without it"
            self._tell(cell, f"{step.stopped}, so {then}.")
            self.outputs[cell].append(Output("stderr", f"[This cell {step.stopped}.]\n"))
        elif cell.fills and not step.done.skipped:
            self.actions.append(f"A misspelt name was read as `{cell.fills}`.")
        elif step.done.skipped and cell.untouched:
            self.actions.append(f"`{cell.name}` was taken from above its untouched answer cell.")
        elif (lacking := step.done.unavailable) and lacking not in self._lacking:
            self._lacking.add(lacking)  # the cells that depend on it would say the same
            self._tell(cell, f"needed what the grader lacks ({lacking}), and went on without it.")
        return step

    def _tell(self, cell: Cell, what: str) -> None:
        self.actions.append(f"{cell.in_words} {what}")

    def _run_again(self, name: str, first: Tested) -> bool:
        """Run the answer's failed cells if they have more now. Say whether a name was reused.

        A cell may use an import or a column from further down, which its author ran earlier.
        """
        failed = {b.step for b in first.sources.own if b.effect is Effect.FAILED or not b.name}
        reused = False
        for step in sorted(failed, key=lambda step: self.job.draft.cells.index(step.cell)):
            news = self._news(step)
            if news and step.done.error and not step.stopped and self._still_wanted(step, name):
                reused |= any(map(self._is_reuse, news))
                if not self._show(step.cell).failure:
                    self._tell(step.cell, "needed a later one, so it ran last.")
        return reused

    def _try_again(self, name: str, first: Tested) -> Tested:
        """Test an answer again if anything that it draws on has been set since its test."""
        reused = self._run_again(name, first)
        names = {name, *first.sources.test.inputs, *(each.name for each in first.sources.own)}
        since = self.flow.history[_place_after(self.flow.history, first.sources.test) :]
        cells = {each.step.cell for each in since if each.name in names and not each.answer}
        if not cells:
            return first
        second = self._test(first.sources.test.cell)
        was_lacking = first.error or first.result.status is Status.NOT_ATTEMPTED
        now_there = not second.error and second.result.status is not Status.NOT_ATTEMPTED
        better = (second.result.score or 0) > (first.result.score or 0)
        if second.fault:
            return second
        if not (better or (was_lacking and now_there)) or (reused and second.error):
            return first
        in_its_place = cells <= {*self.job.written[name]}
        if reused or not (was_lacking or in_its_place or first.result.status is Status.HELD):
            return replace(first, result=first.result.held(Reason.CORRECTED_BELOW))
        return replace(second, misplaced=True)

    def _news(self, step: Step) -> list[Binding]:
        """Return what it read, or lacked, as other cells have left it since."""
        now = (self.flow.current.get(name) for name in step.inputs)
        news = [b for b in now if b and b is not step.inputs[b.name] and b.step is not step]
        return [b for b in news if not b.answer or self.tested[b.answer].misplaced]

    def _is_reuse(self, new: Binding) -> bool:
        """Say whether a name that had a value has been given another one."""
        old = [b for b in self.flow.history if b.name == new.name and b.effect is Effect.BOUND]
        replaced = new.effect is Effect.BOUND and len(old) > 1 and new.change is not Change.EXTENDED
        return not new.answer and (replaced or new.change is Change.CHANGED)

    def _still_wanted(self, step: Step, name: str) -> bool:
        """An abandoned cell must not overwrite what a later one has put in its place."""
        current = self.flow.current
        lacking = [n for n in step.cell.names.binds if n in current and current[n].step is step]
        return step.cell.name == name or step.cell.binds(name) or bool(lacking)


def _place_after(history: list[Binding], step: Step) -> int:
    return max(place for place, binding in enumerate(history) if binding.step is step) + 1


def _trouble(step: Step) -> str:
    return step.failure or step.done.unavailable
