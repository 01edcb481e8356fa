"""Read a number as people type it, in digits or in words, keeping the digits that they gave."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL_NUMBERS = (
    {word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split())}
    | {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
    | dict.fromkeys(["nought", "naught", "nil"], 0)
)
_SCALES = {"hundred": 2, "thousand": 3, "million": 6}
NUMBER_WORDS = frozenset(SMALL_NUMBERS) | frozenset(_SCALES) | {"oh"}


@dataclass(frozen=True)
class Number:
    """What a typed number may be: a comma can mark decimals or thousands."""

    readings: tuple[Decimal, ...]
    sign: int = 0  # as typed: -1, +1, or 0 for none

    def signed(self, sign: int) -> "Number":
        flipped = tuple(value.copy_negate() if sign < 0 else value for value in self.readings)
        return replace(self, readings=flipped, sign=sign * (self.sign or 1))

    def __str__(self) -> str:
        return " or ".join(str(value) for value in self.readings)


def number_at(words: Sequence[str], start: int) -> tuple[Number, int] | None:
    """Return the number that starts at this word, and where it ends."""
    if readings := _digits(words[start]):
        end = start + 1
    elif spelled := _spelled(words, start):
        readings, end = [spelled[0]], spelled[1]
    else:
        return None
    if list(words[end : end + 2]) == ["and", "half"]:
        readings, end = [value + Decimal("0.5") for value in readings], end + 2
    if end < len(words) and words[end] in _SCALES:
        readings, end = [value.scaleb(_SCALES[words[end]]) for value in readings], end + 1
    return Number(tuple(readings)), end


def _digits(word: str) -> list[Decimal]:
    body, _, power = re.sub("[ ']", "", word).partition("e")
    forms = []
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", body):
        forms.append(body.replace(",", ""))
    if re.fullmatch(r"\d*[.,]?\d+", body):
        forms.append(body.replace(",", "."))
    elif re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+,\d+", body):
        forms.append(body.replace(".", "").replace(",", "."))
    return [Decimal(f"{form}e{power or 0}") for form in forms]


def _spelled(words: Sequence[str], start: int) -> tuple[Decimal, int] | None:
    whole, end = _whole(words, start)
    decimals = ""
    if end < len(words) and words[end] in ("point", "comma"):
        place = end + 1
        while place < len(words) and (words[place] in SMALL_NUMBERS or words[place] == "oh"):
            value, place = _below_hundred(words, place)
            decimals += str(value)
        if decimals:
            return Decimal(f"{whole}.{decimals}"), place
    return (Decimal(whole), end) if end > start else None


def _whole(words: Sequence[str], place: int, below: int = 9) -> tuple[int, int]:
    """Read "four thousand one hundred and sixty", using only scales under 10**below."""
    if place >= len(words) or words[place] not in SMALL_NUMBERS:
        return 0, place
    value, place = _below_hundred(words, place)
    for scale, power in _SCALES.items():
        if power < below and place < len(words) and words[place] == scale:
            after = place + 1 + (list(words[place + 1 : place + 2]) == ["and"])
            rest, end = _whole(words, after, power)
            value, place = value * 10**power + rest, end if end > after else place + 1
    return value, place


def _below_hundred(words: Sequence[str], place: int) -> tuple[int, int]:
    value = SMALL_NUMBERS.get(words[place], 0)
    following = SMALL_NUMBERS.get(words[place + 1], 0) if place + 1 < len(words) else 0
    if value >= 20 and 0 < following < 10:
        return value + following, place + 2
    return value, place + 1
