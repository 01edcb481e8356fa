"""Mend a misspelled word, but never turn one real word into another."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from course.data_files import IS_CARRIED

try:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA
    from spellchecker import SpellChecker
except ImportError:
    # A Colab copy installs them, and does without if it cannot. Grading never does without.
    if not IS_CARRIED:
        raise
    _CAN_MEND = False
else:
    _CAN_MEND = True

_OPPOSITES = ("a", "ab", "anti", "de", "dis", "il", "im", "in", "ir", "non", "un")
_RAREST = 50  # the count of a word that is listed, but was hardly ever seen in use
_ANY_LETTER = 3  # the rank of the least common kind of slip
_LONG = 7  # a word of this many letters may have two slips


class Mended(NamedTuple):
    word: str  # the likeliest known word, or the word as it was typed if none stands out
    rivals: tuple[str, ...] = ()  # known words with other meanings that are as few slips away
    guessed: bool = False  # it has rivals, or took more than one slip of a common kind


def mended(word: str, known: Mapping[str, frozenset[str]]) -> Mended:
    """Return the known word that was meant, and any others that it may have been.

    `known` gives each word's meanings, so that two forms of one word are no rivals.
    """
    if word in known or not word.isalpha():
        return Mended(word)
    for ending, singular in (("s", ""), ("es", ""), ("ies", "y")):
        stem = word.removesuffix(ending) + singular
        if word.endswith(ending) and len(stem) > 2 and stem in known:
            return Mended(stem)
    if not _CAN_MEND:
        return Mended(word)
    near = [
        ((slips, _slip(form, other)), other)
        for form in {word, word.removesuffix("s") if len(word) > 4 else word}
        for other, slips, _ in process.extract(
            form, list(known), scorer=OSA.distance, score_cutoff=2, limit=None
        )
        if _could_be(form, other, slips)
    ]
    if not near:
        return Mended(word)
    # The dictionary's rarest words, such as "dorps", are likelier to be two letters swapped.
    swapped = min(near)[0] == (1, 0)
    if english().get(word, 0) > (_RAREST if swapped else 0):
        return Mended(word)
    best, likeliest = min(near)
    tied = any(rank == best and known[other] != known[likeliest] for rank, other in near)
    as_near = sorted({other for (slips, _), other in near if slips == best[0]})
    if tied:
        return Mended(word, tuple(as_near))
    rivals = tuple(other for other in as_near if known[other] != known[likeliest])
    return Mended(likeliest, rivals, guessed=bool(rivals) or best >= (1, _ANY_LETTER))


def one_slip_from(word: str, known: Mapping[str, frozenset[str]]) -> list[str]:
    """Return the known words of another meaning that this known one may be a slip for."""
    if not _CAN_MEND or len(word) < 4 or word not in known:
        return []
    near = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=1, limit=None)
    return [
        other for other, _, _ in near if known[other] != known[word] and _could_be(word, other, 1)
    ]


@cache
def english() -> Mapping[str, int]:
    """Return how often each English word is used. Loading is slow, so it waits for a typo."""
    dictionary: Mapping[str, int] = SpellChecker(language="en").word_frequency.dictionary
    return dictionary


def _could_be(word: str, other: str, slips: float) -> bool:
    if any(word == prefix + other or other == prefix + word for prefix in _OPPOSITES):
        return False
    if slips > 1:
        return len(word) >= _LONG and word[:2] == other[:2]
    if min(len(word), len(other)) < 4:
        # Among abbreviations, one letter is the whole difference: kph, mph; SSE, SST.
        return min(len(word), len(other)) == 3 and word[0] == other[0] and _slip(word, other) < 2
    return True


def _slip(word: str, other: str) -> int:
    """Rank a slip by how often it is made: letters swapped, left out or doubled, a vowel, any."""
    if sorted(word) == sorted(other):
        return 0
    if len(word) < len(other) or re.sub(r"(.)\1", r"\1", word) == other:
        return 1
    same_consonants = re.sub("[aeiouy]", "*", word) == re.sub("[aeiouy]", "*", other)
    return 2 if same_consonants else _ANY_LETTER
