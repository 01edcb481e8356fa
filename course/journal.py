"""What has run in a student's kernel: each cell, how it ended, and where each value came from."""

import ast
import inspect
import numbers
import re
import time
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from course.colab.added_code import without_added_code
from course.errors import grading
from course.names import Names, calls_in, names_in, names_of, statements
from course.record import ID_CELL

_BLANK_LINES = re.compile(r"\A\s*\n")  # IPython drops them before it numbers a cell's lines


@dataclass(frozen=True)
class Failure:
    error: str  # the exception's class and message
    line: int  # the first that did not run to its end, or 0 if none ran
    undefined: str = ""  # the name in a NameError


@dataclass(frozen=True, eq=False)
class CellRun:
    count: int  # the number that Jupyter shows beside the cell
    cell: str  # the same for every run of one cell, if the editor gives its cells ids
    source: str
    failure: Failure | None = None
    ended: float = field(default_factory=time.time)
    made: dict[str, "Origin"] = field(default_factory=dict)

    @cached_property
    def names(self) -> Names:
        return names_of(self.source)

    @cached_property
    def checks(self) -> set[str]:
        """The functions of `course.check` that it calls."""
        if "check" not in self.names.imports:
            return set()
        called = (name.partition(".") for name, _ in calls_in(self.source))
        return {function for module, _, function in called if module == "check"}

    @property
    def is_set_up(self) -> bool:
        return not self.checks and bool(re.search(r"(?m)^from course\b", self.source))


@dataclass(frozen=True, eq=False)
class Origin:
    """How a name came by one of its values."""

    name: str
    run: CellRun
    content: object  # equal for equal values
    inputs: tuple["Origin", ...]
    in_place: bool = False  # the value was altered, not assigned
    reads_later: frozenset[str] = frozenset()  # a function reads these when it is called


class Journal:
    """Listens to an IPython shell. It notes facts, and never changes or shows anything."""

    def __init__(self, shell: Any) -> None:
        self.namespace: Mapping[str, Any] = shell.user_ns
        self.runs: list[CellRun] = []
        self.latest: dict[str, CellRun] = {}  # by cell, without those that have been deleted
        self.origins: dict[str, Origin] = {}  # of the values that the names hold now
        self.figures: dict[str, object] = {}  # the last that each cell showed
        self.running = ""  # the cell
        self._shell, self._figure = shell, None
        # The last in the history is the cell that is running now.
        for count, source in enumerate(shell.history_manager.input_hist_raw[1:-1], start=1):
            if own := without_added_code(source):
                self._note(CellRun(count, str(count), own))
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)
        formatter = shell.display_formatter.mimebundle_formatter
        formatter.for_type_by_name("matplotlib.figure", "Figure", self._shown)

    def is_current(self, run: CellRun) -> bool:
        """Say whether its cell is still there, and has not been run again."""
        return self.latest.get(run.cell) is run

    def content_of(self, name: str) -> object:
        value = self.namespace.get(name)
        if name == ID_CELL:
            from course.sample import normal_id

            return normal_id(value)
        return _content(value)

    def _shown(self, figure: Any) -> None:
        if any(axes.has_data() for axes in figure.axes):
            self._figure = figure

    def _before_cell(self, info: Any) -> None:
        self._figure, self.running = None, self._cell_id(info) or str(len(self.runs))
        for cell in self._told().get("deletedCells", ()):
            self.latest.pop(cell, None)

    def _told(self) -> Any:
        """Return what the editor sent with the cell."""
        return (getattr(self._shell, "parent_header", None) or {}).get("metadata", {})

    def _cell_id(self, info: Any) -> str:
        return str(info.cell_id or self._told().get("colab", {}).get("cell_id") or "")

    def _after_cell(self, result: Any) -> None:
        if not (result and without_added_code(result.info.raw_cell).strip()):
            return
        # An editor keeps its own code out of the history. A test runner keeps every cell out.
        if not result.info.store_history and self._shell.execution_count > 1:
            return
        count = result.execution_count if result.info.store_history else len(self.runs) + 1
        source = _BLANK_LINES.sub("", without_added_code(result.info.raw_cell))
        cell = self._cell_id(result.info) or str(count)
        self._note(CellRun(count, cell, source, self._failure(result)))
        self.figures[cell] = self._figure

    def _failure(self, result: Any) -> Failure | None:
        if (error := result.error_before_exec or result.error_in_exec) is None:
            return None
        frames = traceback.walk_tb(error.__traceback__)
        line = next((line for frame, line in frames if frame.f_globals is self.namespace), 0)
        said = error.msg if isinstance(error, SyntaxError) else error
        text = f"{type(error).__name__}: {str(said).strip()}".partition("\n")[0].rstrip(": ")
        undefined = error.name if isinstance(error, NameError) else ""
        return Failure(text.replace("`", "'")[:160], line, undefined or "")

    def _note(self, run: CellRun) -> None:
        self.runs.append(run)
        self.latest[run.cell] = run
        content_of = cache(self.content_of)
        for statement in statements(run.source):
            if run.failure and (statement.end_lineno or 0) >= run.failure.line:
                break
            names = names_in(statement)
            later = names.reads if isinstance(statement, ast.FunctionDef) else frozenset()
            inputs = self._inputs(names.reads - later)
            for name in (names.binds | names.alters) & self.namespace.keys():
                content, before = content_of(name), self.origins.get(name)
                in_place = name not in names.binds
                # By its syntax, `table.head()` may alter the table. Its content tells.
                if not in_place or (before and before.content != content):
                    origin = Origin(name, run, content, inputs, in_place, later)
                    self.origins[name] = run.made[name] = origin

    def _inputs(self, reads: frozenset[str]) -> tuple[Origin, ...]:
        found: dict[str, Origin] = {}
        waiting = sorted(reads)
        for name in waiting:
            if name not in found and (origin := self.origins.get(name)):
                found[name] = origin
                waiting += sorted(origin.reads_later)
        return tuple(found.values())


def _content(value: Any) -> object:
    """Return something small that changes with the value. Of a plot or the like, its type."""
    import numpy as np
    import pandas as pd

    if type(value).__module__.startswith("statsmodels") and hasattr(value, "params"):
        value = value.params
    if isinstance(value, pd.DataFrame | pd.Series):
        try:
            rows = pd.util.hash_pandas_object(value).to_numpy()
        except (TypeError, ValueError):  # its entries are lists, say
            return value.shape
        return hash((rows.tobytes(), str(getattr(value, "columns", ""))))
    if isinstance(value, np.ndarray):
        return hash((value.shape, value.tobytes()))
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return len(value), hash(
            tuple(each for each in items if isinstance(each, float | int | str))
        )
    if inspect.isfunction(value):
        return value.__code__.co_code, value.__code__.co_consts, value.__code__.co_names
    if isinstance(value, numbers.Number | str):
        return "nan" if value != value else value
    return type(value)


_started: list[Journal] = []


def start() -> None:
    """Begin the journal of the running notebook, unless it is being graded."""
    from IPython.core.getipython import get_ipython

    if not _started and not grading() and (shell := get_ipython()):
        _started.append(Journal(shell))


def current() -> Journal | None:
    return _started[0] if _started else None
