"""Turn whatever a student made into plain data."""

import dis
import hashlib
import inspect
import itertools
import numbers
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from course.check.answers import Answer, Function, Missing, Model, Numbers, Other, Plot, Table, Text
from course.check.describe_fit import describe_fit
from course.check.describe_plot import describe_plot

MAX_VALUES = 200_000
_NO_WORK = {"RESUME", "NOP", "LOAD_CONST", "POP_TOP", "RETURN_VALUE", "RETURN_CONST"}
_TOO_LARGE = Other(f"value with more than {MAX_VALUES:,} entries")


def describe(value: object) -> Answer:
    """Return the plain form of a value."""
    if value is Ellipsis or _has_no_body(value):
        return Missing()
    if isinstance(value, str):
        return Text(value[:MAX_VALUES])
    if isinstance(value, pd.DataFrame):
        return _table(value)
    if fit := describe_fit(value):
        return fit if fit.rows <= MAX_VALUES else _TOO_LARGE
    if plot := describe_plot(value):
        return plot
    if callable(value):
        return Function()
    return _numbers(value)


def fingerprint(answer: Answer) -> str:
    """Return a digest of an answer's content, the same on any machine, or "" if it has none."""
    match answer:
        case Text(text):
            content = " ".join(text.split()).encode(errors="replace")
        case Numbers(values):
            content = _seven_digits(values)
        case Model(estimates=named) | Table(numeric=named):
            content = _seven_digits(np.sort(list(named.values())))
        case Plot(points=points):
            content = _seven_digits(np.sort(points, axis=0))
        case _:
            return ""
    return hashlib.sha256(content).hexdigest()[:12]


def _seven_digits(values: object) -> bytes:
    return np.asarray(values, dtype=float).clip(-1e38, 1e38).astype("<f4").tobytes()


def _has_no_body(value: object) -> bool:
    if not inspect.isfunction(value):
        return False
    return all(
        step.opname in _NO_WORK and (step.argval in (None, ...) or step.opname == "RESUME")
        for step in dis.get_instructions(value)
    )


def _numbers(value: Any) -> Answer:
    other = Other(type(value).__name__)
    if isinstance(value, Iterator):
        # Only a function's fresh result is an iterator in practice, so using it up costs nothing.
        value = list(itertools.islice(value, MAX_VALUES + 1))
    try:
        if isinstance(value, dict):
            value = pd.Series(value)
        # np.asarray would show the masked entries' hidden values.
        array = value.filled(np.nan) if np.ma.isMaskedArray(value) else np.asarray(value)
    except (TypeError, ValueError):
        return other
    if array.size > MAX_VALUES:
        return _TOO_LARGE
    if array.dtype.kind == "O":
        if not all(isinstance(item, numbers.Real | Decimal) for item in array.flat):
            return other
    elif array.dtype.kind not in "iufb" or array.dtype.kind == "b" and array.ndim == 0:
        return other
    labels = [str(label) for label in value.index] if isinstance(value, pd.Series) else []
    return Numbers(array.astype(float).ravel().tolist(), list(array.shape), labels)


def _table(frame: pd.DataFrame) -> Answer:
    if frame.size > MAX_VALUES:
        return _TOO_LARGE
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    numeric: dict[str, list[float]] = {}
    textual: dict[str, list[str]] = {}
    columns: list[str] = []
    for label, column in frame.infer_objects().items():
        name = " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)
        while name in columns:
            name += "'"
        columns.append(name)
        if pd.api.types.is_numeric_dtype(column):
            numeric[name] = column.to_numpy(dtype=float, na_value=np.nan).tolist()
        else:
            textual[name] = [str(entry) for entry in column.astype(str)]
    return Table(numeric, textual, columns, len(frame))
