"""Would another version of pandas, NumPy or Python have let this pass?

Only one version is installed, so the error itself has to tell. It does when it is about a part of
the interface that one version alone has, or comes from a check that one version alone makes.
"""

import ast
import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from course.names import statements

# Written by tests/colab/interfaces.py, from the two versions themselves.
ONLY_IN_ONE = Path(__file__).with_name("only_in_one.txt")
_LONGEST_CHAIN = 10
_KEYWORD = re.compile(r"(\w+)\(\) got an unexpected keyword argument '(\w+)'")
_POSITIONS = re.compile(r"(\w+)\(\) takes .* positional arguments? but (\d+) ")
_FREQUENCY = re.compile(r"Invalid frequency: \d*([A-Za-z]+)|^'(\w+)' is no longer supported")
_OPTION = re.compile(r"No such keys?\(s\): '([\w.]+)'")
_TO_A_NUMBER = re.compile(r"not '?Series|0-dimensional arrays|array element with a sequence\.$")
_SAME_QUOTES = re.compile(r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^{}"']*\1[^{}"']*\1[^{}]*\}""")
_OPEN_BRACE = re.compile(r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{(?:(?!\1)[^}])*$""")
# Checks that one version alone makes, and that the table cannot find or has no plain words for.
_CHECKS = (
    (r"^Invalid value '", "putting a value into a column of another type"),
    (r"is read-only", "writing into the array behind a column"),
    (
        r"StringDtype|StringArray|string dtypes are not allowed",
        "text columns, whose type is `object` in one version and `str` in the other",
    ),
    (r"^invalid error value|errors must be one of", '`errors="ignore"`'),
)


def allowed_elsewhere(error: BaseException | None) -> str:
    """Return what the versions disagree on, or "" if this would be an error in both."""
    for _ in range(_LONGEST_CHAIN):  # a formula's error wraps the one that caused it
        if error is None:
            break
        with suppress(Exception):  # a student's own objects are looked at, and may do anything
            if cause := next(filter(None, _causes(error)), ""):
                return cause[:200]
        error = error.__cause__
    return ""


def _causes(error: BaseException) -> Iterator[str]:
    text = str(error)[:1000]
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    in_pandas = [f for f in frames if str(f.f_globals.get("__name__")).startswith("pandas.")]
    if not _is_about_own_function(text, frames):
        yield from (said for entry, said in _parts_wanted(error, text) if entry in _only_in_one())
    if isinstance(error, KeyError):
        yield from map(_position_for_a_label, in_pandas)
    yield from (_grouping_column(frame, text) for frame in in_pandas)
    if _TO_A_NUMBER.search(text) and _may_be_single(error):
        yield "using a Series or array with one entry as a number, as `float(...)` does"
    if isinstance(error, SyntaxError):
        yield _newer_f_string(error.msg, (error.text or "")[:1000])
    for pattern, said in _CHECKS if not isinstance(error, KeyError) else ():
        if re.search(pattern, text):
            yield said
    if not pd.__version__.startswith("2.") and _was_a_warning(text, in_pandas):
        said = text.partition("\n")[0][:150].rstrip(".").replace("`", "'")
        yield f"the error `{said}`, of which pandas 2 only warns"


def _newer_f_string(message: str, line: str) -> str:
    """Python 3.12 lifted these limits on what may stand between the braces."""
    if "f-string" in message and _SAME_QUOTES.search(line):
        return "an f-string with its own quotes inside its braces"
    if "f-string expression part cannot include" in message:
        return "an f-string with a backslash or a comment inside its braces"
    if "unterminated string" in message and _OPEN_BRACE.search(line):
        return "an f-string with a line break inside its braces"
    return ""


def _was_a_warning(text: str, frames: list[FrameType]) -> bool:
    """Say whether an error that one version alone has came through a function that used to warn."""
    functions = (f"{Path(f.f_code.co_filename).stem}.{f.f_code.co_name}" for f in frames)
    if not any(f"warns:{function}" in _only_in_one() for function in functions):
        return False
    return any(entry[5:] in text for entry in _only_in_one() if entry.startswith("says:"))


@cache
def _only_in_one() -> frozenset[str]:
    return frozenset(ONLY_IN_ONE.read_text("utf-8").splitlines())


def _is_about_own_function(text: str, frames: list[FrameType]) -> bool:
    """A student's own `mean` has the same name as pandas'."""
    called = frames[-1].f_globals.get(text.partition("()")[0]) if frames else None
    return getattr(called, "__module__", "") == "__main__"


def _parts_wanted(error: BaseException, text: str) -> Iterator[tuple[str, str]]:
    """Yield what the code asked for in vain, as the table would list it and in words."""
    if isinstance(error, AttributeError):
        owner = error.obj
        name = owner.__name__ if isinstance(owner, ModuleType) else type(owner).__name__
        yield f"{name}.{error.name}", f"`{name}.{error.name}`"
    if found := _KEYWORD.search(text):
        yield f"{found[1]}({found[2]}=)", f"`{found[2]}=` in `{found[1]}`"
    if found := _POSITIONS.search(text):
        yield f"{found[1]}({found[2]})", f"an argument of `{found[1]}` given without its name"
    if found := _FREQUENCY.search(text):
        yield f"frequency:{found[1] or found[2]}", f"the frequency `{found[1] or found[2]}`"
    if found := _OPTION.search(text):
        yield f"option:{found[1]}", f"the option `{found[1]}`"


def counts_as_position(series: object, key: object) -> bool:
    """Say whether pandas 2 would take `series[key]` by position, since no label is a number."""
    if not isinstance(series, pd.Series):
        return False
    labels: Any = series.index.get_level_values(0)
    labels = getattr(labels, "categories", labels)
    if labels.inferred_type in ("integer", "floating", "mixed-integer", "interval", "empty"):
        return False
    places = np.asarray(key)
    is_whole = places.dtype.kind in "iu" and not isinstance(key, tuple)
    return is_whole and bool(np.all((-len(series) <= places) & (places < len(series))))


def _position_for_a_label(frame: FrameType) -> str:
    series, key = frame.f_locals.get("self"), frame.f_locals.get("key")
    if frame.f_code.co_name != "__getitem__" or not counts_as_position(series, key):
        return ""
    shown = np.asarray(key).tolist()
    return f"`[{shown}]` for `.iloc[{shown}]`, on a Series whose labels are not numbers"


def _grouping_column(frame: FrameType, text: str) -> str:
    left_out = getattr(frame.f_locals.get("self"), "exclusions", ())
    named = [name for name in left_out if f"'{name}'" in text and frame.f_code.co_name == "apply"]
    return f"the grouping column `{named[0]}` inside `apply`" if named else ""


def _may_be_single(error: BaseException) -> bool:
    """The message is the same for a long Series, so what failed is worked out again."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    at = traceback.extract_tb(error.__traceback__)[-1]
    try:
        given = map(ast.unparse, _operands(at))
        values = [eval(code, frame.f_globals, dict(frame.f_locals)) for code in given]
    except Exception:
        return True
    sizes = [each.size for each in values if isinstance(each, pd.Series | np.ndarray)]
    return not values or 1 in sizes


def _operands(at: traceback.FrameSummary) -> list[ast.expr]:
    """Return the arguments of the call that failed, or the value of the assignment that did."""
    place = (at.lineno, at.colno, at.end_lineno, at.end_colno)

    def is_there(node: ast.expr) -> bool:
        return (node.lineno, node.col_offset, node.end_lineno, node.end_col_offset) == place

    code = statements("".join(linecache.getlines(at.filename)))
    for node in (inner for statement in code for inner in ast.walk(statement)):
        if isinstance(node, ast.Call) and is_there(node):
            return node.args
        if isinstance(node, ast.Assign) and is_there(node.targets[0]):
            return [node.value]
    return []
