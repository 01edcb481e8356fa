"""Call a student's function quietly, and watch what it uses."""

import contextlib
import dis
import io
import numbers
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

import numpy as np
import pandas as pd

from course.check.answers import Answer, Missing, Outcome
from course.check.describe import describe
from course.check.describe_fit import is_fit
from course.versions.one_sided import allowed_elsewhere

READY_MADE_LIBRARIES = {"statsmodels": "statsmodels", "sklearn": "scikit-learn", "patsy": "patsy"}
READY_MADE_NAMES = {
    "numpy": {"polyfit", "fit", "_fit", "lstsq"},
    "scipy": {
        "linregress",
        "curve_fit",
        "lstsq",
        "zscore",
        "zmap",
        "leastsq",
        "least_squares",
        "f_oneway",
    },
    "statistics": {"linear_regression"},
}


class _Discard(io.TextIOBase):
    """A stream that remembers only that it was written to, however much a function prints."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@dataclass
class Watch:
    """A trace hook. It sees calls as they run, so aliases and comments do not fool it.

    Returning None, it hears only of calls to Python code: a fraction of a profile hook's events.
    """

    namespace: Mapping[str, object]
    seen: dict[int, CodeType] = field(default_factory=dict)
    own_code: list[CodeType] = field(default_factory=list)
    routine: str = ""

    def hook(self, frame: FrameType, event: str, _: object) -> None:
        if id(frame.f_code) in self.seen:
            return
        code = frame.f_code
        if frame.f_globals is self.namespace:
            self.own_code.append(code)
        elif not self.routine and (routine := _ready_made(frame)):
            if _importing(frame):
                return
            self.routine = routine
        self.seen[id(code)] = code

    def saw_the_only_path(self) -> bool:
        """Code with no branch, loop or `try` does the same on other data of the same types."""
        return bool(self.own_code) and all(map(_is_straight, self.own_code))

    def globals_read(self) -> dict[str, object]:
        names = (name for code in self.own_code for name in names_in_code(code, "LOAD_GLOBAL"))
        return {name: self.namespace[name] for name in names if name in self.namespace}

    def typed_numbers(self) -> tuple[float, ...]:
        typed = (value for code in self.own_code for value in code.co_consts)
        return tuple(v for v in typed if _looks_measured(v))[:3]


def watched_call(
    function: Callable[..., Any],
    arguments: Sequence[object],
    watch: Watch,
    other_answers: Mapping[str, CodeType],
) -> Outcome:
    """Call the function. Nothing that it prints, warns or raises gets out, bar an interrupt.

    A watch that has already seen a call is only read: tracing makes pandas three times as slow.
    """
    printed = _Discard()
    value: Answer = Missing()
    error = error_text = other_version = ""
    with (
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(_Discard()),
    ):
        earlier_hook = sys.gettrace()
        try:
            sys.settrace(earlier_hook if watch.seen else watch.hook)
            try:
                returned = function(*arguments)
            finally:
                sys.settrace(earlier_hook)
            value = describe(returned)
        except (Exception, SystemExit) as raised:
            error, error_text = type(raised).__name__, str(raised)[:200]
            other_version = allowed_elsewhere(raised)
    read = watch.globals_read()
    data = tuple(name for name, held in read.items() if _is_data(held))
    single = tuple(name for name, held in read.items() if isinstance(held, numbers.Real))
    return Outcome(
        value,
        error=error,
        error_text=error_text,
        other_version=other_version,
        printed=printed.used,
        routine=watch.routine,
        answers_called=tuple(n for n, code in other_answers.items() if id(code) in watch.seen),
        notebook_data=data,
        notebook_numbers=single,
        unused_arguments=_unused_arguments(watch.own_code[0]) if data or single else (),
        typed_numbers=watch.typed_numbers(),
    )


def _unused_arguments(code: CodeType) -> tuple[str, ...]:
    used = set(code.co_cellvars)
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:  # from Python 3.13, one step may load two
            used.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return tuple(name for name in code.co_varnames[: code.co_argcount] if name not in used)


@lru_cache(maxsize=256)
def _is_straight(code: CodeType) -> bool:
    operations = code.co_code[::2]
    return not code.co_exceptiontable and set(dis.hasjrel).isdisjoint(operations)


@lru_cache(maxsize=256)
def names_in_code(code: CodeType, operation: str) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == operation]


def _ready_made(frame: FrameType) -> str:
    library = str(frame.f_globals.get("__name__")).partition(".")[0]
    name = frame.f_code.co_name
    if name in READY_MADE_NAMES.get(library, ()):
        return "Polynomial.fit" if name in ("fit", "_fit") else name
    return READY_MADE_LIBRARIES.get(library, "")


def _importing(frame: FrameType | None) -> bool:
    """An import inside the function runs a library's code without using it."""
    while frame is not None and frame.f_code is not watched_call.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False


def _looks_measured(value: object) -> bool:
    """No formula in the course has a constant as long as 6.431 or as large as 1500."""
    if isinstance(value, float):
        return 0 != round(value, 2) != value and value not in (0.025, 0.975)
    return isinstance(value, int) and value > 1000


def _is_data(value: object) -> bool:
    return isinstance(value, pd.DataFrame | pd.Series | np.ndarray) or is_fit(value)
