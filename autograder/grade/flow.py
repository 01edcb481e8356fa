"""Where each name's value came from, as the cells really ran."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from autograder.notebook.cell import TEST_SUFFIX, Cell
from autograder.sandbox.wire import CellDone, Change
from course.names import line_changing, surely_altered
from course.record import ID_CELL

ANYTHING = "*"  # stands for the names that `%run` or `import *` would have brought


class Effect(Enum):
    BOUND = auto()
    ALTERED = auto()
    FAILED = auto()  # the cell stopped before it bound the name
    UNAVAILABLE = auto()  # the statement needs a library or file that is not here


@dataclass(eq=False)
class Step:
    """One run of a cell or a test."""

    cell: Cell
    done: CellDone = field(default_factory=CellDone)
    stopped: str = ""  # completes "The cell ..."
    inputs: dict[str, "Binding | None"] = field(default_factory=dict)  # what it read, or lacked

    @property
    def met_a_limit(self) -> bool:
        return bool(self.stopped) or self.done.error == "MemoryError"

    @property
    def failure(self) -> str:
        """Return what completes "The cell ...", or "" if it ran to its end."""
        text = self.done.error_text.partition("\n")[0]
        error = f"{self.done.error}: {text}".removesuffix(": ").rstrip(".")
        return self.stopped or (error and f"stopped with {error}")


@dataclass(frozen=True, eq=False)
class Binding:
    """What one step did to one name."""

    name: str
    step: Step
    effect: Effect = Effect.BOUND
    before: "Binding | None" = None  # what the name held, where that still matters
    change: Change = Change.NONE

    @property
    def answer(self) -> str:
        """The question whose test saw this value, if any."""
        return self.step.cell.name.removesuffix(TEST_SUFFIX) if self.step.cell.is_test else ""

    @property
    def line(self) -> str:
        return line_changing(self.step.cell.source, self.name)


@dataclass(frozen=True)
class Sources:
    """All that one answer draws on."""

    test: Step

    @cached_property
    def own(self) -> list[Binding]:
        """The bindings that it reaches without going through an earlier answer."""
        return _reached(self.test, through_answers=False)

    @cached_property
    def all(self) -> list[Binding]:
        return _reached(self.test, through_answers=True)

    @cached_property
    def steps(self) -> list[Step]:
        """Its own cell, and the cells that help it."""
        return list(dict.fromkeys(each.step for each in self.own if not each.answer))

    @cached_property
    def answers(self) -> set[str]:
        return {each.answer for each in self.all} - {""}

    def changes(self, *kinds: Change) -> list[Binding]:
        """Return such changes to what it was given, apart from those that its own cell makes."""
        mine = self.test.cell.name.removesuffix(TEST_SUFFIX)
        return [b for b in self.all if b.change in kinds and mine not in (b.name, b.step.cell.name)]

    @cached_property
    def working(self) -> list[Binding]:
        """The student's own names and columns, which no model answer can replace."""
        code = "\n".join(step.cell.source for step in self.steps)

        def is_working(each: Binding) -> bool:
            cell = each.step.cell
            if each.change is Change.EXTENDED:
                return any(code.count(c) > cell.source.count(c) for c in each.step.done.columns)
            plain = each.effect is not Effect.ALTERED and not (each.change or cell.is_test)
            given = cell.is_set_up and each.effect is Effect.BOUND
            return plain and not given and each.name not in ("", ID_CELL, *cell.names.imports)

        return list(filter(is_working, self.own))


def _reached(test: Step, *, through_answers: bool) -> list[Binding]:
    found, met, waiting = list[Binding](), set[object](), list(test.inputs.values())
    for binding in waiting:
        if binding is None or binding in met or binding.step.cell is test.cell:
            continue
        found.append(binding)
        if through_answers or not binding.answer:
            waiting.append(binding.before)
            waiting += () if binding.step in met else binding.step.inputs.values()
        met |= {binding, binding.step}
    return found


class Flow:
    """The bindings so far."""

    def __init__(self) -> None:
        self.current: dict[str, Binding] = {}
        self.history: list[Binding] = []
        self.steps: dict[Cell, Step] = {}  # each cell's last run
        self._set_up: set[str] = set()
        self._tested: set[str] = set()

    def ran(self, step: Step) -> None:
        cell, done = step.cell, step.done
        self.steps[cell] = step
        for name in done.unbound:
            self._add(Binding(name, step, Effect.UNAVAILABLE, self.current.get(name)))
        # Of a cell that was killed, only the text tells what it read.
        self._read(step, {*done.read, *(cell.names.reads - {*done.bound} if step.stopped else ())})
        self._set_up.update(done.bound if cell.is_set_up else ())
        unreached = cell.names.binds - {*done.unbound} if step.failure else ()
        effects = dict.fromkeys(unreached, Effect.FAILED)
        altered = cell.names.alters.intersection(done.read) - self._set_up
        if step.met_a_limit:  # and of what it had yet to change
            altered |= surely_altered(cell.source)
        effects |= dict.fromkeys([*altered & self.current.keys(), *done.changes], Effect.ALTERED)
        effects |= dict.fromkeys(done.bound, Effect.BOUND)
        for name, effect in sorted(effects.items()):
            change, before = done.changes.get(name, Change.NONE), self.current.get(name)
            if before and effect is Effect.ALTERED and name in before.step.cell.names.imports:
                continue  # `sns.regplot(...)` does nothing to `sns`
            matters = effect is not Effect.BOUND or change or name in self._tested
            self._add(Binding(name, step, effect, before if matters else None, change))

    def tested(
        self, test: Cell, cells: Iterable[Cell], read: list[str], aliases: list[str]
    ) -> Sources:
        """Note that a test has seen the answer that these cells gave, and return its sources."""
        name, step = test.name.removesuffix(TEST_SUFFIX), Step(test)
        self._read(step, [name, *read])
        if (same := step.inputs[name]) and same.answer == name:  # it is being tested again
            step.inputs[name] = same.step.inputs[name]
        for place, cell in enumerate(cell for cell in cells if cell in self.steps):
            step.inputs[f"cell {place}"] = Binding("", self.steps[cell])
        self._tested.add(name)
        for each in (name, *aliases):
            self._add(Binding(each, step))
        return Sources(step)

    def _read(self, step: Step, names: Iterable[str]) -> None:
        step.inputs = {name: self.current.get(name) for name in sorted(names)}
        if None in step.inputs.values():
            step.inputs[ANYTHING] = self.current.get(ANYTHING)

    def _add(self, binding: Binding) -> None:
        self.current[binding.name] = binding
        self.history.append(binding)
