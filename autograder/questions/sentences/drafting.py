"""Draft the vocabulary for a table, from its columns' names, their units and their levels."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
import tomlkit

from autograder.questions.sentences.column_names import (
    Described,
    described,
    is_common,
    knowledge,
    words_in,
)
from autograder.questions.sentences.unit_names import unit_entry
from course.sentences.lexicon import general_vocabulary
from course.sentences.numbers import SMALL_NUMBERS
from course.sentences.spelling import english
from course.sentences.tokens import tokens

__all__ = ["described", "vocabulary_for"]

_MOST_LEVELS = 50
_MOST_FORMS = 200
_MOST_GUESSES = 5
_YES_NO = [{"1", "0"}, {"1.0", "0.0"}, {"true", "false"}, {"yes", "no"}, {"y", "n"}]
_YES = frozenset({"1", "1.0", "true", "yes", "y"})
_COUNTS = {value: word for word, value in SMALL_NUMBERS.items() if value}
_RANKS = {"1": "(first|1st)", "2": "(second|2nd)", "3": "(third|3rd)", "4": "(fourth|4th)"}
_HEADER = """\
# The words for this assignment's data. They say what is meant, and never what is right.
# Add to `words` any name that your students use. docs/sentences.md explains the fields.
"""


def vocabulary_for(
    table: pd.DataFrame,
    *,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
    factors: Collection[str] = (),
    thing: str = "",
    title: str = "",
) -> str:
    """Return the text of a vocabulary file.

    `units` and `names` are for columns whose own names do not say enough. `factors` lists
    columns of numbers that stand for groups, and `thing` is what one row is, such as "penguin".
    `title` is what the table is called. Students put its words before a name: "tooth length".
    """
    columns = {
        str(column): described(
            str(column), (units or {}).get(column, ""), (names or {}).get(column, "")
        )
        for column in table.columns
    }
    forms = {column: _forms(each) for column, each in columns.items()}
    # A form that two columns share would let either pass for the other.
    shared = Counter(form for named, hinted in forms.values() for form in {*named, *hinted})
    named_by = Counter(form for named, _ in forms.values() for form in named)
    tables: dict[str, dict[str, Any]] = {"variable": {}, "unit": {}, "thing": {}}
    for (column, each), (_, values) in zip(columns.items(), table.items(), strict=True):
        named, hinted = forms[column]
        words = [form for form in named if named_by[form] == 1]
        entry = {
            "name": each.name,
            "unit": each.unit,
            "is": [f"of_{sort}" for sort in each.sorts],
            "words": words,
            "hints": [form for form in hinted if shared[form] == 1],
            "levels": _levels(values, each, words, column in factors),
        }
        tables["variable"][column] = {field: value for field, value in entry.items() if value}
        tables["unit"] |= unit_entry(each.unit)
    if thing := " ".join(words_in(thing)):
        tables["thing"][thing.replace(" ", "_")] = {"name": thing, "words": [thing.split()[-1]]}
    taken = {
        word for both in forms.values() for form in itertools.chain(*both) for word in form.split()
    }
    taken |= {
        word
        for entry in tables["variable"].values()
        for label in entry.get("levels", ())
        for word in words_in(label)
    }
    if subject := [word for word in words_in(title) if word not in taken and _could_hint(word)]:
        tables["thing"]["subject_of_table"] = {"name": " ".join(subject), "words": subject}
    return f"{_HEADER}\n{tomlkit.dumps({kind: table for kind, table in tables.items() if table})}"


def _forms(column: Described) -> tuple[list[str], list[str]]:
    """Return the phrases that name a column, and those that only hint at it."""
    named: list[str] = []
    hinted: list[str] = []
    for words in column.wordings:
        choices = [_alike(word) for word in words]
        forms = [" ".join(form) for form in itertools.islice(_orders(choices), _MOST_FORMS)]
        if len(words) == 1:
            named += _spelled_out(words[0])
            hinted += filter(_could_hint, forms)
            continue
        named += forms
        if set(words).isdisjoint(knowledge()["modifiers"].split()):
            hinted += [form for choice in choices for form in choice if _could_hint(form)]
    named = list(dict.fromkeys(named))
    return named, [form for form in dict.fromkeys(hinted) if form not in named]


def _orders(choices: Sequence[Sequence[str]]) -> Iterator[tuple[str, ...]]:
    """Yield "bill length" and "length of bill", with each word's other forms."""
    for form in itertools.product(*choices):
        yield form
        if len(form) > 1 and not {"of", "per"} & set(" ".join(form).split()):
            yield (form[-1], "of", *form[:-1])
        if len(form) == 2:
            yield form[::-1]


def _spelled_out(word: str) -> list[str]:
    forms = [word, *(each.lower() for each in knowledge()["abbreviations"].get(word, ()))]
    singulars = [form[:-1] for form in forms if form.endswith("s") and form[:-1] in english()]
    return [*forms, *(form for form in singulars if len(form) > 3)]


def _alike(word: str) -> list[str]:
    forms = _spelled_out(word)
    sorts = [words for words in knowledge()["sorts"].values() if set(words) & set(forms)]
    return list(dict.fromkeys([*forms, *itertools.chain(*sorts), *_relatives(word)]))


def _relatives(word: str) -> list[str]:
    """Guess "glucose" for `glu`, "stop" for `stopping` and "air flow" for `airflow`.

    A poor guess does no harm, since no student will write it.
    """
    if word in knowledge()["abbreviations"] or len(word) < 3 or not word.isalpha():
        return []
    found = [f"{word[:at]} {word[at:]}" for at in range(3, len(word) - 2)]
    found = [pair for pair in found if all(map(is_common, pair.split()))]
    if word.endswith("ing"):
        found += filter(is_common, (word[:-3], word[:-4], f"{word[:-3]}e"))
    elif word not in english() or (len(word) < 5 and not is_common(word)):
        longer = [other for other in english() if other.startswith(word) and other.isalpha()]
        found += sorted(longer, key=lambda other: -english()[other])[:_MOST_GUESSES]
    return [form for form in found if _could_hint(form) and form != f"{word}s"]


def _could_hint(form: str) -> bool:
    """A word that already means something, as "total" and "body" do, keeps just that meaning."""
    meanings = general_vocabulary().phrases.get(tuple(tokens(form)), ())
    return len(form) > 2 and not form.isdigit() and set(meanings) <= {"width"}


def _levels(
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
    if (spelled_out := [_spelled_out(word)[-1] for word in tokens(label)]) != tokens(label):
        yield " ".join(spelled_out)
    if len(words) > 1:
        yield from (word for word in words if parts[word] == 1 and _could_hint(word))


def _yes_and_no(column: Described, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """A column called `smoker` names its ones, and "non-smoker" its zeros."""
    yes, no = ["yes", "true", "1"], ["no", "false", "0"]
    if column.name.split()[-1].lower() in knowledge()["classifiers"].split():
        return yes, no
    plain = [name.removeprefix("is ").removeprefix("has ") for name in names]
    if any(name.startswith(("no", "un")) for name in plain):  # "not nodegree" is too many noes
        return [*yes, *plain], no
    ones = [*plain, *(form for name in plain for form in _derived(name))]
    for pair in knowledge()["opposites"]:
        for side, opposite in itertools.permutations(pair.values()):
            if set(plain) & set(side):
                ones, no = [*ones, *side], [*no, *opposite]
    ones = list(dict.fromkeys(ones))
    no += [f"(no |without |never |non|un){name}" for name in ones if len(name) > 2]
    return [*yes, *ones], no


def _derived(name: str) -> list[str]:
    """Return "smoker" and "smoking" for "smoke"."""
    stem = next(
        (name.removesuffix(end) for end in ("ing", "er", "ed", "e") if name.endswith(end)), name
    )
    forms = [stem + end for end in ("e", "er", "ing", "ed")]
    return [form for form in forms if len(stem) > 3 and form in english()]
