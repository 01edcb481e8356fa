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
    knowledge,
    words_in,
)
from autograder.questions.sentences.level_names import levels_of
from autograder.questions.sentences.synonyms import alike, could_hint, shortened, spelled_out
from autograder.questions.sentences.unit_names import names_of_unit, unit_entry

__all__ = ["described", "vocabulary_for"]

_MOST_FORMS = 200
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
    variables: dict[str, Any] = {}
    own_units: dict[str, Any] = {}
    for (column, (words, hints)), (_, values) in zip(
        _unshared(columns).items(), table.items(), strict=True
    ):
        each = columns[column]
        entry = {
            "name": each.name,
            "unit": each.unit,
            "is": [f"of_{sort}" for sort in each.sorts],
            "words": words,
            "hints": hints,
            "levels": levels_of(values, each, words, column in factors),
        }
        variables[column] = {field: value for field, value in entry.items() if value}
        own_units |= unit_entry(each.unit)
    tables = {"variable": variables, "unit": own_units, "thing": _things(thing, title, variables)}
    return f"{_HEADER}\n{tomlkit.dumps({kind: part for kind, part in tables.items() if part})}"


def _unshared(columns: Mapping[str, Described]) -> dict[str, tuple[list[str], list[str]]]:
    """Return each column's words and hints, less any that would let it pass for another."""
    forms = {column: _forms(each) for column, each in columns.items()}
    named = Counter(form for words, _ in forms.values() for form in words)
    hinted = Counter(form for _, hints in forms.values() for form in hints)
    literal = {column: set(itertools.chain(*each.wordings)) for column, each in columns.items()}
    in_names = Counter(itertools.chain(*literal.values()))
    kept = {}
    for column, (words, hints) in forms.items():
        # A word of a column's own name is not lost to another column's synonym.
        own = {word for word in literal[column] if in_names[word] == 1}
        kept[column] = (
            [form for form in words if named[form] == 1],
            [form for form in hints if not named[form] and (hinted[form] == 1 or form in own)],
        )
    return kept


def _things(thing: str, title: str, variables: Mapping[str, Any]) -> dict[str, Any]:
    things: dict[str, Any] = {}
    if words := words_in(thing):
        things["_".join(words)] = {"words": words[-1:]}
    taken = {
        word
        for entry in variables.values()
        for field in ("words", "hints", "levels")
        for text in entry.get(field, ())
        for word in words_in(text)
    }
    if words := [word for word in words_in(title) if word not in taken and could_hint(word)]:
        things["subject_of_table"] = {"name": " ".join(words), "words": words}
    return things


def _forms(column: Described) -> tuple[list[str], list[str]]:
    """Return the phrases that name a column, and those that only hint at it."""
    named: list[str] = []
    hinted: list[str] = []
    given = " ".join(column.wordings[-1]) if len(column.wordings) > 1 else ""
    for words in column.wordings:
        if column.unit:  # a column called `horsepower` is also "hp"
            named += names_of_unit(" ".join(words))
        choices = [alike(word, given) for word in words]
        forms = [" ".join(form) for form in itertools.islice(_orders(choices), _MOST_FORMS)]
        if len(words) == 1:
            named += spelled_out(words[0], given)
            hinted += filter(could_hint, forms)
            continue
        named += forms
        if set(words).isdisjoint(knowledge()["modifiers"].split()):
            hinted += [form for choice in choices for form in choice if could_hint(form)]
            hinted += shortened(words)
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
        if len(form) > 1 and form[0] in knowledge()["periods"]:
            yield (*form[1:], "per", knowledge()["periods"][form[0]])
        if "per" in form[1:]:
            yield (*form[form.index("per") :], *form[: form.index("per")])
