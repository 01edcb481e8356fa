"""Draft the words for a factor's levels, such as "Adelie", "yes", or 0 and 1."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from autograder.questions.sentences.column_names import Described, knowledge, words_in
from autograder.questions.sentences.synonyms import could_hint, derived, spelled_out
from course.sentences.numbers import SMALL_NUMBERS
from course.sentences.tokens import tokens

_MOST_LEVELS = 50
_YES_NO = [{"1", "0"}, {"1.0", "0.0"}, {"true", "false"}, {"yes", "no"}, {"y", "n"}]
_YES = frozenset({"1", "1.0", "true", "yes", "y"})
_COUNTS = {value: word for word, value in SMALL_NUMBERS.items() if value}
_RANKS = {"1": "(first|1st)", "2": "(second|2nd)", "3": "(third|3rd)", "4": "(fourth|4th)"}


def levels_of(
    values: "pd.Series[Any]", column: Described, names: Sequence[str], is_factor: bool
) -> dict[str, list[str]]:
    labels = [str(level) for level in values.dropna().unique()[: _MOST_LEVELS + 1]]
    yes_no = len(labels) == 2 and {label.strip().lower() for label in labels} in _YES_NO
    numeric = pd.api.types.is_numeric_dtype(values)
    if len(labels) > _MOST_LEVELS or (numeric and not (yes_no or is_factor)):
        return {}
    if yes_no:
        yes, no = _yes_and_no(column, names)
        return {label: yes if label.strip().lower() in _YES else no for label in sorted(labels)}
    parts = Counter(word for label in labels for word in set(words_in(label)))
    levels = {label: list(_other_labels(label, parts)) for label in sorted(labels)}
    for pair in knowledge()["opposites"] if len(labels) == 2 else ():
        for sides in itertools.permutations(pair.values()):
            if all(label.lower() in side for label, side in zip(levels, sides, strict=True)):
                levels = dict(zip(levels, sides, strict=True))
    return levels


def _other_labels(label: str, parts: Mapping[str, int]) -> Iterator[str]:
    words = words_in(label)
    if (number := label.removesuffix(".0")).isdecimal():
        spelled = filter(None, [_COUNTS.get(int(number)), _RANKS.get(number)])
        yield from (*[number] * (number != label), *spelled)
    elif len(words) > 1 and label.replace("_", "").replace(" ", "").isalnum():
        yield " ".join(words)
    if (in_full := [spelled_out(word)[-1] for word in tokens(label)]) != tokens(label):
        yield " ".join(in_full)
    if len(words) > 1:
        yield from (word for word in words if parts[word] == 1 and could_hint(word))


def _yes_and_no(column: Described, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """A column called `smoker` names its ones, and "non-smoker" its zeros."""
    yes, no = ["yes", "true", "1"], ["no", "false", "0"]
    if set(words_in(column.name)[-1:]) <= set(knowledge()["classifiers"].split()):
        return yes, no
    plain = [name.removeprefix("is ").removeprefix("has ") for name in names]
    if any(name.startswith(("no", "un")) for name in plain):  # "not nodegree" is too many noes
        return [*yes, *plain], no
    ones = [*plain, *(form for name in plain for form in derived(name))]
    for pair in knowledge()["opposites"]:
        for side, opposite in itertools.permutations(pair.values()):
            if set(plain) & set(side):
                ones, no = [*ones, *side], [*no, *opposite]
    ones = list(dict.fromkeys(ones))
    no += [f"(no |without |never |non|un){name}" for name in ones if len(name) > 2]
    return [*yes, *ones], no
