"""Signs that something which the grader cannot see explains an answer that is not right.

Most of them come from the saved notebook, which a student can forge. They may hold an answer, and
never earn a point.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.grade.first_run import FirstRun
from autograder.grade.flow import Binding, Effect
from autograder.grade.other_version import altered_by_version, fails_anywhere, stopped_by_version
from autograder.grade.run import Tested
from autograder.grade.second_run import Fared, spoiled_answers
from autograder.notebook.cell import Cell
from autograder.notebook.outline import Entry
from autograder.notebook.rewording import Rewording, rewording
from autograder.notebook.written import has_unseen_work
from autograder.questions.reasons import Reason
from autograder.questions.result import Status
from autograder.sandbox.wire import Change
from course.record import ID_CELL

Sign = tuple[Reason, str]  # with its subject


@dataclass(frozen=True)
class Unseen:
    run: FirstRun
    given: Sequence[Cell]  # the notebook as it was handed in
    has_documents: bool

    def signs(self, entry: Entry, last: Fared) -> Iterator[Sign]:
        """Yield them, likeliest first. `last` is the answer's run on the cleanest inputs."""
        tested = self.run.tested[entry.name]
        result, answer = tested.result, self.run.job.draft.named(entry.name)
        # Running a function's cell does not call it, but its self-check does.
        is_called = entry.is_function and not _cell_failed(tested)
        there = tested.sources.test.cell.saved if is_called else answer.saved
        failed_there = bool(there and there.failed)  # and so was there for the student to see
        own_mistake = last.explained and not last.crashed and last.score != entry.points
        if difference := self._version_difference(tested, last):
            yield Reason.OTHER_VERSION, difference
        if last.cut_short:
            yield Reason.PAST_A_LIMIT, ""
        is_blank = result.status is Status.NOT_ATTEMPTED
        if (is_blank or not own_mistake) and not (failed_there and last.crashed):
            yield from ((Reason.UNAVAILABLE, what) for what in _unavailable(tested))
        if (result.sample_id or result.needs_id) and self._has_other_id(tested):
            yield Reason.OTHER_ID, ""
        if is_blank:
            yield from self._signs_of_an_answer(entry, tested)
            return
        if self._was_another_question(entry, own_mistake):
            yield Reason.REWORDED, ""
        if last.crashed and entry.kind == "sentence":
            yield Reason.SENTENCE_NOT_RUN, tested.error
        if last.crashed and result.crashed and there and not failed_there:
            yield Reason.RAN_THERE, ""
        same = _same_as_saved(entry, tested, answer)
        if same is False and not self._was_fed_otherwise(tested, own_mistake):
            yield Reason.OTHER_VALUE, ""
        if not (same or own_mistake or (failed_there and result.crashed)):
            yield from ((Reason.RUN_ORDER, name) for name in self._out_of_order(tested))
        # No list of the versions' differences is whole. Saved outputs show the rest, if it has any.
        checked = tested.sources.test.cell.saved  # clearing the outputs may leave the counts
        unsaved = not (answer.saved and checked and (checked.check or checked.failed))
        in_doubt = unsaved and not (own_mistake or failed_there or entry.kind == "sentence")
        if in_doubt and self._is_from_colab and not fails_anywhere(tested, self.run.flow):
            yield Reason.UNCONFIRMED, ""

    @cached_property
    def _is_from_colab(self) -> bool:
        return any(cell.from_colab for cell in self.given)

    def _version_difference(self, tested: Tested, last: Fared) -> str:
        if stopped := stopped_by_version(tested, self.run.flow):
            return stopped
        if last.other_version:  # no text may leave the second run
            return "an error that it meets once the earlier answers are put right"
        # A known mistake is no excuse here: a step that did nothing looks like one left out.
        is_blank = tested.result.status is Status.NOT_ATTEMPTED
        return "" if is_blank else altered_by_version(tested, self.run.flow)

    def _signs_of_an_answer(self, entry: Entry, tested: Tested) -> Iterator[Sign]:
        draft = self.run.job.draft
        if rewording(entry.name, self.given, draft) is Rewording.RENAMED:
            yield Reason.REWORDED, ""
        if self.has_documents:
            yield Reason.DOCUMENT, ""
        if not tested.result.needs_id and has_unseen_work(entry, self._unused(entry.name), draft):
            yield Reason.WRITTEN_ELSEWHERE, entry.name

    def _was_another_question(self, entry: Entry, own_mistake: bool) -> bool:
        reworded = rewording(entry.name, self.given, self.run.job.draft)
        # The right value for the old task can be what a known mistake gives for the new one.
        is_value = entry.kind in ("number", "numbers", "model", "table")
        harmless = Rewording.WORDS if own_mistake and not is_value else Rewording.NONE
        return reworded not in (Rewording.NONE, harmless)

    def _was_fed_otherwise(self, tested: Tested, own_mistake: bool) -> bool:
        """An earlier answer that is wrong, here or as it was saved, explains another value."""
        earlier = (self.run.tested[name].sources.test.cell.saved for name in tested.sources.answers)
        wrong_there = any(each and each.check and not each.check.passed for each in earlier)
        in_plain_sight = wrong_there and own_mistake and not any(self._out_of_order(tested))
        return in_plain_sight or bool(spoiled_answers(tested, self.run.tested))

    def _has_other_id(self, tested: Tested) -> bool:
        steps = [s for s in self.run.flow.steps.values() if s.cell.is_added or s.cell.is_answer]
        drawn = [s for s in steps if "own_sample" in s.inputs and ID_CELL not in s.inputs]
        set_again = any(ID_CELL in s.done.bound and s.cell.name != ID_CELL for s in steps)
        return set_again or any(tested.result.needs_id or s in tested.sources.steps for s in drawn)

    def _unused(self, name: str) -> list[Cell]:
        """Return the question's cells, without those that only serve another answer or failed."""
        others = (tested for other, tested in self.run.tested.items() if other != name)
        serving = {s.cell for tested in others for s in tested.sources.steps if s.cell.is_added}
        failed = {cell for cell, step in self.run.flow.steps.items() if step.failure}
        return [cell for cell in self.run.job.written[name] if cell not in serving | failed]

    @cached_property
    def _setters(self) -> dict[str, list[Cell]]:
        """For each name, the cells that set it and that the student ran."""
        found = defaultdict(list)
        for each in self.run.flow.history:
            if _sets(each) and each.step.cell.saved:
                found[each.name].append(each.step.cell)
        return found

    def _out_of_order(self, tested: Tested) -> Iterator[str]:
        """Yield each name that a cell read from one cell here, and from another for the student."""
        for step in dict.fromkeys(each.step for each in tested.sources.all):
            for name, here in step.inputs.items() if step.cell.saved else ():
                while here and not _sets(here):
                    here = here.before or (here.step.inputs.get(name) if here.answer else None)
                earlier = [cell for cell in self._setters[name] if _count(cell) < _count(step.cell)]
                if here and earlier and max(earlier, key=_count) is not here.step.cell:
                    yield name


def _same_as_saved(entry: Entry, tested: Tested, answer: Cell) -> bool | None:
    """Say whether the self-check last saw the value that the test saw, if that can be told."""
    checked = tested.sources.test.cell.saved
    if not (checked and answer.saved and checked.count > answer.saved.count and tested.fingerprint):
        return None
    if checked.check and checked.check.fingerprint:
        return checked.check.fingerprint == tested.fingerprint
    told = entry.kind == "number" and checked.numbers
    return tested.result.answer in checked.numbers if told else None


def _unavailable(tested: Tested) -> list[str]:
    wanted = (b.step.done.unavailable for b in tested.sources.own if b.effect is Effect.UNAVAILABLE)
    return [each for each in (tested.unavailable, *wanted) if each]


def _cell_failed(tested: Tested) -> bool:
    return any(step.failure and step.cell.is_answer for step in tested.sources.steps)


def _sets(binding: Binding) -> bool:
    """Say whether it gives the name a value, rather than a column more or the same module again."""
    cell = binding.step.cell
    if binding.change or cell.is_test:
        return binding.change not in (Change.NONE, Change.EXTENDED)
    return binding.effect is Effect.BOUND and binding.name not in cell.names.imports


def _count(cell: Cell) -> int:
    return cell.saved.count if cell.saved else 0
