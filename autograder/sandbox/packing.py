"""Answers and arguments as bytes. Decoding builds plain data and runs nothing."""

import math
from dataclasses import fields, replace
from typing import Any, get_args

import msgspec
import numpy as np
import pandas as pd

from autograder.sandbox.wire import encode
from course.check.answers import Answer, Missing, Model, Numbers, Observations, Outcome, Plot, Table

_KINDS = {kind.__name__: kind for kind in get_args(Answer)}
# Only the grader says what was stopped.
_TOLD = [
    (each.name, each.type) for each in fields(Outcome) if each.name not in ("value", "stopped")
]
_Told: Any = msgspec.defstruct("Told", _TOLD)
_OUTCOMES = msgspec.msgpack.Decoder(tuple[bytes, _Told])


def pack_answer(answer: Answer) -> bytes:
    return encode([type(answer).__name__, answer])


def unpack_answer(payload: bytes) -> Answer:
    """Return the answer, or raise ValueError unless `describe` could have made it."""
    try:
        kind, body = msgspec.msgpack.decode(payload, type=tuple[str, msgspec.Raw])
        answer: Answer = msgspec.msgpack.decode(body, type=_KINDS[kind])
    except (KeyError, RecursionError, msgspec.DecodeError) as error:
        raise ValueError("the answer is not plain data") from error
    if not _is_whole(answer):
        raise ValueError("the answer's sizes disagree")
    return answer


def _is_whole(answer: Answer) -> bool:
    """An empty list under a claimed size would agree with any key."""
    match answer:
        case Numbers(values, shape, labels):
            possible = len(shape) <= 64 and min(shape, default=0) >= 0
            return possible and math.prod(shape) == len(values) and len(labels) in (0, len(values))
        case Table(numeric, textual, columns, rows):
            lengths = {*map(len, numeric.values()), *map(len, textual.values())}
            return (
                rows >= 0 and lengths <= {rows} and sorted(columns) == sorted([*numeric, *textual])
            )
        case Model(rows=rows, observations=Observations() as seen):
            always = (seen.response, seen.fitted, seen.projected, seen.leverages)
            optional = {len(seen.weights), len(seen.offset)}
            return rows > 0 and set(map(len, always)) == {rows} and optional <= {0, rows}
        case Plot(points=points, lines=lines):
            return all(len(point) == 2 for part in (points, *lines) for point in part)
    return True


def pack_outcome(outcome: Outcome) -> bytes:
    return encode([pack_answer(outcome.value), replace(outcome, value=Missing())])


def unpack_outcome(payload: bytes) -> Outcome:
    """Return the outcome, or raise ValueError."""
    try:
        value, rest = _OUTCOMES.decode(payload)
    except (RecursionError, msgspec.DecodeError) as error:
        raise ValueError("the outcome is not plain data") from error
    return Outcome(unpack_answer(value), **msgspec.structs.asdict(rest))


def pack_arguments(arguments: object) -> bytes:
    return encode(_tagged(arguments))


def unpack_arguments(payload: bytes) -> Any:
    return _restored(msgspec.msgpack.decode(payload))


def _tagged(value: Any) -> list[Any]:
    match value:
        case pd.DataFrame():
            columns = [_tagged(column) for _, column in value.items()]
            return ["frame", columns, _tagged(value.index)]
        case pd.Series():
            return ["series", *_entries(value), _tagged(value.index)]
        case pd.RangeIndex():
            return ["range", value.start, value.stop, value.step]
        case pd.Index():
            return ["index", *_entries(value)]
        case np.ndarray() | np.generic() if value.dtype.kind != "O":
            kind = "array" if isinstance(value, np.ndarray) else "scalar"
            return [kind, value.dtype.str, value.shape, value.tobytes()]
        case list() | tuple():
            return ["list" if isinstance(value, list) else "tuple", *map(_tagged, value)]
        case dict():
            return ["dict", _tagged(list(value.items()))]
        case None | bool() | int() | float() | str():
            return ["plain", value]
    raise TypeError(f"a student's function cannot be given a {type(value).__name__}")


def _entries(column: Any) -> list[Any]:
    array = column.to_numpy()
    entries = array.tolist() if array.dtype.kind == "O" else array
    return [_tagged(entries), str(column.dtype), _tagged(column.name)]


def _restored(tagged: list[Any]) -> Any:
    match tagged:
        case ["frame", columns, index]:
            series = [_restored(column) for column in columns]
            return pd.concat(series, axis=1) if series else pd.DataFrame(index=_restored(index))
        case ["series", entries, dtype, name, index]:
            values = _restored(entries)
            other = None if dtype == str(getattr(values, "dtype", "")) else dtype  # None is quick
            return pd.Series(values, _restored(index), other, _restored(name), copy=False)
        case ["range", start, stop, step]:
            return pd.RangeIndex(start, stop, step)
        case ["index", entries, dtype, name]:
            return pd.Index(_restored(entries), dtype=dtype, name=_restored(name))
        case ["array" | "scalar" as kind, dtype, shape, content]:
            array = np.frombuffer(content, dtype).reshape(shape).copy()
            return array if kind == "array" else array[()]
        case ["list" | "tuple" as kind, *items]:
            return (list if kind == "list" else tuple)(map(_restored, items))
        case ["dict", items]:
            return dict(_restored(items))
    return tagged[1]
