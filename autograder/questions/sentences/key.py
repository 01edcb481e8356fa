"""What an author writes for each blank of a key. A plain string stands for its own meaning."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any

import pandas as pd

from autograder.questions.follows import Follows
from course.sentences.judging.sentence_key import Slot


@dataclass(frozen=True)
class NumberSlot(Slot):
    """The key to a number, with ways to get that number from earlier answers."""

    follows: Follows = ()


def either(*words: str) -> Slot:
    """Any one of these meanings."""
    return Slot("words", words)


def amount(
    value: float,
    unit: str = "",
    *,
    per: str = "",
    or_words: str = "",
    also: Iterable[float] = (),
    mistakes: Mapping[str, float] | None = None,
    follows: Follows = (),
) -> Slot:
    """A number with its sign. `or_words` is a meaning that answers the blank just as well.

    `mistakes` gives wrong numbers that the fit does not: each under the name of an entry in
    mistakes.toml, or under a description such as "the slope for males". `also` gives other
    values that are right, such as an accepted approximation.
    """
    words = (or_words,) if or_words else ()
    return NumberSlot(
        "amount", words, float(value), unit, per, *_others(mistakes, also), follows=follows
    )


def share(
    value: float, *, mistakes: Mapping[str, float] | None = None, follows: Follows = ()
) -> Slot:
    """A number from 0 to 1, which may also be given as a percentage."""
    return NumberSlot("share", (), float(value), "percent", "", *_others(mistakes), follows=follows)


def size(
    value: float,
    unit: str = "",
    *,
    per: str = "",
    also: Iterable[float] = (),
    mistakes: Mapping[str, float] | None = None,
    follows: Follows = (),
) -> Slot:
    """How much something changes. Give the signed value: it is judged with `direction()`."""
    return NumberSlot(
        "size", (), float(value), unit, per, *_others(mistakes, also), follows=follows
    )


def ratio(
    value: float,
    *,
    also: Iterable[float] = (),
    mistakes: Mapping[str, float] | None = None,
    follows: Follows = (),
) -> Slot:
    """What something is multiplied by, given as a factor or as a change in percent."""
    return NumberSlot(
        "ratio", (), float(value), "percent", "", *_others(mistakes, also), follows=follows
    )


def group(column: str, level: object, *, reference: bool = False) -> Slot:
    """A level of a factor. `reference` marks the one that others are compared with."""
    return Slot("group", (column, str(level)), reference=reference)


def direction(value: float | None = None) -> Slot:
    """Up or down: the sign of `value` or, without one, that of the sentence's size or ratio."""
    return Slot("direction", value=None if value is None else float(value))


def mean_of(variable: str, value: float) -> Slot:
    """A variable's mean, in words or as a number."""
    return Slot("mean_of", (variable,), float(value))


def holding(*variables: str) -> Slot:
    """A clause that holds these variables, or "the others", fixed."""
    return Slot("holding", variables)


def prediction_ends(
    fit: Any, row: Mapping[str, object], unit: str = "", *, follows: Follows = ()
) -> tuple[Slot, Slot]:
    """The two ends of the 95% prediction interval for a new observation with these values."""
    prediction = fit.get_prediction(pd.DataFrame([row]))
    ends, for_the_mean = prediction.conf_int(obs=True)[0], prediction.conf_int()[0]
    low, high = (
        amount(
            ends[side],
            unit,
            mistakes={
                "mean-interval-for-prediction": for_the_mean[side],
                "ends-swapped": ends[1 - side],
                "prediction-for-end": prediction.predicted_mean[0],
            },
            follows=[_one_end(method, side) for method in follows],
        )
        for side in (0, 1)
    )
    return low, high


def _others(
    mistakes: Mapping[str, float] | None, also: Iterable[float] = ()
) -> tuple[dict[str, float], tuple[float, ...]]:
    return {name: float(value) for name, value in (mistakes or {}).items()}, tuple(map(float, also))


def _one_end(method: Callable[..., Any], side: int) -> Callable[..., Any]:
    return wraps(method)(lambda *earlier: method(*earlier)[side])
