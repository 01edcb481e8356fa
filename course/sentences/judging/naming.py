"""Find the meanings that a key's words and a fit's terms name."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from course.errors import CourseError
from course.sentences.lexicon import Vocabulary
from course.sentences.meanings import Meaning
from course.sentences.reading import looked_up, read
from course.sentences.tokens import tokens

_QUOTED = re.compile(r"""\bQ\((['"])(.*?)\1\)""")


@lru_cache(maxsize=64)
def variables_in(terms: tuple[str, ...], words: Vocabulary) -> tuple[Meaning, ...]:
    """Find the variables in a model's terms, such as `Q('pm2.5')` and `Sex[T.B]`."""
    found = [_variable(name, words) for term in terms for name in _names(term, words)]
    return tuple(dict.fromkeys(filter(None, found)))


def _names(term: str, words: Vocabulary) -> Iterator[str]:
    if term in words.columns:
        yield term
        return
    yield from (quoted[2] for quoted in _QUOTED.finditer(term))
    rest = re.sub(r"""\[.*?]|(['"]).*?\1""", "", _QUOTED.sub("", term))
    yield from re.findall(r"(?<![\w.])[\w.]+(?![\w.(=])", rest)


def _variable(name: str, words: Vocabulary) -> Meaning | None:
    if words.one_data_set:
        return words.columns.get(name)
    exact = [words.meanings.get(f"{name.lower()}{end}") for end in ("", "_variable")]
    whole = [term for term in looked_up(name, words) if term.words == " ".join(tokens(name))]
    senses = [*exact, *(sense for term in whole for sense in reversed(term.senses))]
    variables = [sense for sense in senses if sense and sense.kind == "variable"]
    return next((sense for sense in variables if "assorted" not in sense.tags), None)


def level_named(column: str, label: str, *, words: Vocabulary) -> Meaning:
    # A column of whole numbers becomes one of floats as soon as a value is missing.
    for spelled in (label, label.removesuffix(".0"), f"{label}.0"):
        if level := words.meanings.get(f"level.{column}.{spelled}"):
            return level
    raise CourseError(
        f"The vocabulary has no level {label!r} of {column!r}. Add it to that variable's levels, "
        "as docs/sentences.md shows."
    )


@lru_cache(maxsize=512)
def meanings_named(
    text: str, words: Vocabulary, in_fit: frozenset[str], asked: str = ""
) -> Sequence[Meaning]:
    """Read a key's words. The meaning that they are mainly about comes last.

    `asked` is their kind, where that is known: a column may have the name of its unit.
    """
    if not asked and words.one_data_set:
        column = words.columns.get(text)
        if column and (column.id in in_fit or text not in words.meanings):
            return [column]
    name = "_".join(text.lower().split())
    terms = [
        term
        for term in read(text, words, asked=asked or "variable").terms
        if term.tags.isdisjoint(["value"]) or term.senses[1:]
    ]
    senses = [sense for term in terms[-1:] for sense in term.senses if "assorted" not in sense.tags]
    exact = [words.meanings[name]] if name in words.meanings else []
    if any(sense.kind == asked for sense in (*exact, *senses)):
        exact, senses = ([s for s in some if s.kind == asked] for some in (exact, senses))
    for candidates in (
        [sense for sense in (*exact, *senses) if sense.id in in_fit][:1],
        exact,
        [sense for sense in senses if sense.id in words.added],
        senses,
    ):
        if len(candidates) > 1:
            ids = " or ".join(repr(sense.id) for sense in candidates)
            raise CourseError(f"The key's {text!r} has several meanings. Write {ids}.")
        if candidates == exact and exact:
            return exact
        if candidates and all(term.senses for term in terms):
            return [*(term.senses[0] for term in terms[:-1]), *candidates]
    where = "the unit's own file" if words.one_data_set else "vocabulary.toml in the course folder"
    raise CourseError(
        f"The key's {text!r} is not in the vocabulary. Add it to {where}, as "
        "docs/sentences.md shows."
    )
