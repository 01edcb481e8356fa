"""Say whether a blank is plainly filled with its kind of thing, without knowing which is right."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.sentences.alignment import BLANK
from course.sentences.meanings import Term
from course.sentences.patterns import Pattern, Tags, place_of

_NAMED_BLANK = re.compile(r"\[(\w+)\]")


@dataclass(frozen=True)
class Kind:
    """An entry of kinds.toml."""

    name: str
    asks: str
    names: Pattern
    beside: Pattern
    reads: str
    most: int
    rounded: Pattern
    vague: tuple[tuple[Pattern, str], ...]


def kinds_of(template: str, names: Sequence[str] = ()) -> tuple[Kind, ...]:
    """Return each blank's kind: as named, or else as forms.toml has it, or else "any"."""
    blanks, known = template.count(BLANK), _kinds()
    names = names or _forms().get(template) or ["any"] * blanks
    if len(names) != blanks or not set(names) <= set(known):
        raise CourseError(
            f"`kinds` needs a list with one of these for each of the sentence's {blanks} blanks: "
            f"{', '.join(known)}."
        )
    return tuple(known[name] for name in names)


def why_unclear(terms: Sequence[Term], kind: Kind) -> str:
    """Say what keeps these terms from being a plain filling, or "" if nothing does."""
    for pattern, advice in kind.vague:
        if found := _matching(pattern, terms):
            return advice.format(found=found[0].words)
    named, beside = _matching(kind.names, terms), _matching(kind.beside, terms)
    if not named:
        return f"That is too vague, or of another kind: this blank asks for {kind.asks}."
    if extra := [term for term in terms if term not in named and term not in beside]:
        return f"That is more than is asked for: {_quoted(extra)}. Give just {kind.asks}."
    several = [term for term in named if term not in beside]
    if len({term.name for term in several}) > kind.most:
        return f"That is several things: {_quoted(several)}. Give just {kind.asks}."
    return ""


def too_few_digits(terms: Sequence[Term], kind: Kind) -> bool:
    return bool(_matching(kind.rounded, terms))


def _matching(pattern: Pattern, terms: Sequence[Term]) -> list[Term]:
    tags = [_tags(term, before) for before, term in zip([Term(""), *terms], terms, strict=False)]
    return [term for term, own in zip(terms, tags, strict=True) if pattern.matches(own, tags)]


def _tags(term: Term, before: Term) -> Tags:
    tags = term.tags | place_of(term, before)
    if not term.number or not (value := term.number.readings[0]):
        return tags
    tags |= {"short" if len(value.as_tuple().digits) == 1 else "long"}
    return tags | {"whole"} if value == value.to_integral_value() else tags


def _quoted(terms: Sequence[Term]) -> str:
    return ", ".join(dict.fromkeys(f"“{term.words}”" for term in terms))


@cache
def _kinds() -> dict[str, Kind]:
    entries = _file("kinds")
    every = Pattern.parse(entries.pop("every")["beside"])
    return {
        name: Kind(
            name,
            entry["asks"],
            Pattern.parse(entry["names"]),
            every + Pattern.parse(entry.get("beside", "")),
            entry.get("reads", ""),
            entry.get("most", 1),
            Pattern.parse(entry.get("rounded", "")),
            tuple((Pattern.parse(words), say) for words, say in entry.get("vague", {}).items()),
        )
        for name, entry in entries.items()
    }


@cache
def _forms() -> dict[str, list[str]]:
    forms = [" ".join(form.split()) for form in _file("forms")["sentences"]]
    return {_NAMED_BLANK.sub(BLANK, form): _NAMED_BLANK.findall(form) for form in forms}


def _file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
