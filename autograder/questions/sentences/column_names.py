"""Read a column's name, such as `flipper_length_mm` or `GDPperCap`, as words and a unit."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from autograder.questions.sentences.unit_names import is_unit, known_unit, unit_name
from course.sentences.spelling import english

_COMMON = 2000  # a word that is used less often than this may well be two, run together


@dataclass(frozen=True)
class Described:
    """A column in plain words."""

    name: str
    unit: str  # "" if it is not known
    wordings: tuple[tuple[str, ...], ...] = ()  # its words, in each name that it has
    sorts: tuple[str, ...] = ()  # what it measures, such as "mass"


def described(column: str, unit: str = "", name: str = "") -> Described:
    """Return a column's name and unit for use in prose and keys. Those that are given stand."""
    words, own_unit = _without_unit(column)
    short = knowledge()["abbreviations"]
    shown = [_shown(word, before) for before, word in zip(["", *words], words, strict=False)]
    wordings = [tuple(each) for each in (words, words_in(name)) if each]
    last = [form for each in wordings[-1:] for form in (each[-1], *short.get(each[-1], ())[:1])]
    return Described(
        " ".join(name.split()) or " ".join(shown) or column,
        unit_name(unit.strip() or own_unit),
        tuple(dict.fromkeys(wordings)),
        tuple(_sorts(last)),
    )


def words_in(name: str) -> list[str]:
    """Split a name at its marks, its capitals and the joins of run-together words."""
    # In `GDPperCap` the last capital of a run ends a word, and in `CHDRisk` it begins one.
    name = re.sub(r"([A-Z]{2,})(per|of|to|in)(?![a-z])", r"\1 \2 ", name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    words = re.findall(r"[^\W_]+(?:(?<=\d)\.\d+)?", name.lower())
    return [part for word in words for part in _parts(word)]


@cache
def knowledge() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _without_unit(column: str) -> tuple[list[str], str]:
    marked = re.fullmatch(r"(.*\w.*?)\s*[(\[](?:in )?([^()\[\]]+)[)\]]\s*", column)
    if marked and is_unit(marked[2]):
        return words_in(marked[1]), marked[2]
    words = words_in(column)
    for start in range(1, len(words)):
        name, suffix = words[:start], " ".join(words[start:])
        if (doubtful := knowledge()["suffixes"].get(suffix)) is not None:
            spelled = [form for w in name for form in (w, *knowledge()["abbreviations"].get(w, ()))]
            if set(_sorts(spelled)) & set(doubtful["after"].split()):
                return name, doubtful["unit"]
        elif (
            name[-1] not in ("per", "of")
            and suffix not in ("sd", "z", "point")
            and known_unit(suffix)
        ):
            return name[:-1] if name[1:] and name[-1] == "in" else name, suffix
    # `mpg` and `hours` are named for their units.
    whole = " ".join(words)
    return words, whole if len(whole) > 1 and whole != "sd" and known_unit(whole) else ""


def _sorts(words: Sequence[str]) -> Iterator[str]:
    return (sort for sort, alike in knowledge()["sorts"].items() if set(alike) & set(words))


def _shown(word: str, before: str) -> str:
    meanings = knowledge()["abbreviations"].get(word, [word])
    settled = len(meanings) == 1 or meanings[0].lower() == word or before == "per"
    return str(meanings[0]) if settled else word


def _parts(word: str) -> list[str]:
    """Split `foodexp`, but not `carpet`."""
    if _is_word(word) or word in english() or not word.isalpha() or known_unit(word):
        return [word]
    splits = [[word[:at], word[at:]] for at in range(3, len(word) - 2)]
    return next((parts for parts in splits if all(map(_is_word, parts))), [word])


def _is_word(word: str) -> bool:
    return word in knowledge()["abbreviations"] or is_common(word)


def is_common(word: str) -> bool:
    return english().get(word, 0) > _COMMON
