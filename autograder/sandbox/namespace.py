"""A student's variables, with a record of what each cell read, bound and changed."""

import builtins
import inspect
import numbers
from collections.abc import Iterable
from types import CodeType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from autograder.sandbox.wire import MAX_NAMES, CellDone, Change
from course.check.calls import names_in_code
from course.data import fresh_copy

_COPIED = (pd.Series, np.ndarray, list, dict)
_SHARED_BY_CHANCE = (int, str, type(None), type(...), ModuleType)


class Namespace(dict[str, Any]):
    """Python asks a subclass of dict for each global name, in functions and formulas too."""

    def __init__(self) -> None:
        super().__init__()
        self.functions: dict[str, Any] = {}  # the last that each name held
        self._given: dict[str, Any] = {}  # what set-up cells and tested answers left in a name
        self._seen: dict[str, Any] = {}  # what those names held after the last cell
        self._off: dict[str, Change] = {}
        self._set_up: set[str] = set()
        self._models: set[str] = set()
        self.begin_cell()

    def __getitem__(self, name: str) -> Any:
        if name not in self._bound:
            self._read.add(name)
        return super().__getitem__(name)

    def __setitem__(self, name: str, value: Any) -> None:
        self._bound.add(name)
        if inspect.isfunction(value):
            self.functions[name] = value
        super().__setitem__(name, value)

    def begin_cell(self) -> None:
        self._before, self._read, self._bound = dict(self), set[str](), set[str]()

    def end_cell(self) -> CellDone:
        # `global` and `del` go round __setitem__.
        before, names = self._before, self._before.keys() | self.keys()
        bound = self._bound | {n for n in names if before.get(n, self) is not self.get(n, self)}
        touched = {id(before.get(name)) for name in self._read}
        changes, columns = {}, []
        for name, seen in self._seen.items():
            now = self.get(name, ...)
            if (name in bound or id(now) in touched) and (step := _compare(seen, now)):
                self._seen[name] = _copy(now)
                overall = _compare(self._given[name], now)
                if overall is Change.REUSED and name in self._set_up:
                    overall = Change.CHANGED
                self._off[name] = overall
                small_step = overall is Change.CHANGED and step is not Change.REUSED
                changes[name] = step if small_step else overall
                if isinstance(seen, pd.DataFrame) and isinstance(now, pd.DataFrame):
                    columns += [str(c) for c in now if c not in seen or not now[c].equals(seen[c])]
        self._before = {}
        read = [name for name in self._read if name in before or not hasattr(builtins, name)]
        tables = listed(n for n in (*read, *bound) if isinstance(self.get(n), pd.DataFrame))
        return CellDone(
            read=listed(read),
            bound=listed(bound),
            changes=changes,
            columns=listed(columns),
            tables=tables,
        )

    def keep(self, name: str, *, is_set_up: bool = False) -> None:
        """Watch this name from now on, and remember its value for putting back."""
        self._given[name] = self._seen[name] = _copy(self.get(name, ...))
        self._off.pop(name, None)
        self._set_up.update([name] * is_set_up)

    def as_set_up(self) -> dict[str, Any]:
        return {name: _copy(self._given[name]) for name in self._set_up}

    def aliases(self, name: str) -> list[str]:
        """Return the student's other names for the same object."""
        if isinstance(value := self.get(name), _SHARED_BY_CHANCE):
            return []
        same = (other for other, held in self.items() if held is value and other != name)
        return listed(other for other in same if other not in self._given)

    def use_model(self, name: str, model: object) -> None:
        self.update(dict.fromkeys([name, *self.aliases(name)], model))
        self._models.add(name)
        self.keep(name)

    def put_back(self, changes: Iterable[Change]) -> None:
        """Undo these kinds of change, and any to a model answer. Added columns stay."""
        for name, change in list(self._off.items()):
            if change in changes or name in self._models:
                given, now = self._given[name], self.get(name)
                tables = isinstance(given, pd.DataFrame) and isinstance(now, pd.DataFrame)
                value = _with_added(given, now, change) if tables else _copy(given)
                self.update(dict.fromkeys([name, *(self.aliases(name) if tables else ())], value))
                self._seen[name] = _copy(value)
                del self._off[name]

    def read_by_function(self, start: object) -> list[str]:
        """Return the names that a function may read, for it may never return to tell."""
        functions, names = [start], dict[str, None]()
        for function in functions:
            function = inspect.unwrap(function) if callable(function) else None
            if not inspect.isfunction(function) or function.__globals__ is not self:
                continue
            codes = [function.__code__]
            for code in codes:
                codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
                for name in set(names_in_code(code, "LOAD_GLOBAL")) - names.keys():
                    names[name] = None
                    functions.append(self.get(name))
        return listed(name for name in names if name in self or not hasattr(builtins, name))


def listed(names: Iterable[object]) -> list[str]:
    """Leave out IPython's own names, and any that would not fit in a message."""
    fit = (n for n in names if isinstance(n, str) and len(n) < 100 and not n.startswith("_"))
    return sorted(set(fit))[:MAX_NAMES]


def _copy(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return fresh_copy(value)
    return value.copy() if isinstance(value, _COPIED) else value


def _compare(old: Any, new: Any) -> Change:
    if old is new:
        return Change.NONE
    if type(old) is not type(new) and not all(isinstance(v, numbers.Real) for v in (old, new)):
        return Change.REUSED
    try:
        if not isinstance(old, pd.DataFrame):
            same = np.array_equal(getattr(old, "params", old), getattr(new, "params", new))
            return Change.NONE if same else Change.CHANGED
        own = new if new.columns.equals(old.columns) else new[old.columns]
        if own.equals(old):
            return Change.NONE if own is new else Change.EXTENDED
        same = np.array_equal(np.sort(_row_hashes(own)), np.sort(_row_hashes(old)))
        return Change.REORDERED if same else Change.CHANGED
    except (KeyError, TypeError, ValueError):
        return Change.CHANGED


def _row_hashes(table: pd.DataFrame) -> Any:
    return pd.util.hash_pandas_object(table, index=False).to_numpy()


def _with_added(given: pd.DataFrame, now: Any, change: Change) -> pd.DataFrame:
    added = now.loc[:, ~now.columns.isin(given.columns)]
    if change is Change.REORDERED:  # the index may have been reset too
        places = _row_hashes(given).argsort().argsort()
        added = added.iloc[_row_hashes(now[given.columns]).argsort()[places]].set_axis(given.index)
    fits = added.index.is_unique and added.index.nlevels == added.columns.nlevels == 1
    return given.join(added) if fits and added.shape[1] else given.copy()
