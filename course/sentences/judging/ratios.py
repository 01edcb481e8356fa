"""Read the numbers of a multiplicative change: "1.5 times", "a factor of 1.5" and "50% higher".

The same digits are right or wrong by the words around them, which may be in the blank, in the
blank for the direction, or in the sentence's own words.
"""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from course.sentences.alignment import BLANK
from course.sentences.judging import digits
from course.sentences.judging.tagging import NumberTags, sign_of
from course.sentences.judging.wanted import Wanted
from course.sentences.meanings import Term
from course.sentences.reading import Reading, read

# A coefficient of a logarithm is commonly read as a share. Up to the first size that is close
# enough; beyond the second it is not, and in between teachers differ.
_CLOSE, _FAR = 0.1, 0.2
_NEARBY = 2  # how many of the sentence's own terms, before a blank, can bear on its number


class Wording(Enum):
    FACTOR = auto()  # 1.5 times
    DIVISOR = auto()  # divided by 1.5
    PERCENT_OF = auto()  # 150% as high
    PERCENT = auto()  # 50% higher
    POINTS = auto()  # 50 percentage points higher
    DIFFERENCE = auto()  # 1.5 higher
    BARE = auto()


@dataclass(frozen=True)
class RatioReading:
    """What a blank says of a ratio."""

    claims: dict[int, NumberTags]  # by the number's place among the terms
    multiplies: bool  # its number needs no direction beside it
    doubtful: bool  # it is right on one reading and wrong on another


def change_in(reading: Reading, way: Reading | None, wanted: Wanted) -> RatioReading:
    """Read a ratio's blank. `way` is the blank for its direction, if the sentence has one."""
    before, after = _framed(wanted)
    outside = [*before, *after, *(way.terms if way else ())]
    claims, multiplies, doubtful = {}, False, False
    for place, term in enumerate(reading.terms):
        if not term.number:
            continue
        aside = "aside" in term.place
        clause = [each for each in reading.terms if ("aside" in each.place) == aside]
        following = [*reading.terms[place + 1 :], *after][:1]
        if "1" in term.tags and "under" in term.place:
            claims[place] = NumberTags(frozenset({"just_one"}))
            continue
        around = clause if aside else [*clause, *outside]
        wording = _wording(following, around, aside)
        said = {sign_of(sense, wanted) for each in around for sense in each.senses} - {0}
        said |= {term.number.sign} - {0} if wording is Wording.PERCENT else set()
        values = tuple(abs(value) for value in term.number.readings)
        in_units = any(each.tags & {"unit", "unit_word", "variable"} for each in following)
        claim = _claim(values, wording, said, in_units, wanted)
        if term.number.sign < 0 and wording is not Wording.PERCENT and "correct" in claim.tags:
            claim = NumberTags(frozenset({"incorrect", "familiar"}), claim.truth)
        claims[place] = claim
        if not aside:
            multiplies |= wording in (Wording.FACTOR, Wording.DIVISOR, Wording.PERCENT_OF)
            framed = {sign_of(sense, wanted) for each in outside for sense in each.senses} - {0}
            doubtful |= "correct" in claim.tags and _is_doubtful(
                wording, said, framed if way is None else None, around, wanted
            )
        doubtful |= "converted" in claim.tags
        doubtful |= "correct" in claim.tags and _is_mixed(wording, clause)
    return RatioReading(claims, multiplies, doubtful)


def _framed(wanted: Wanted) -> tuple[list[Term], list[Term]]:
    """Return those of the sentence's own terms, before the blank and after it, that bear on it."""
    words, (clause, rest) = wanted.setting.words, wanted.frames
    nearest = clause.rpartition(BLANK)[2]
    terms = read(nearest, words).terms[-_NEARBY:]
    # "Rises by [50%]" names a direction. "The older have [50% more]" only stands beside one.
    if re.search(r"\b(by|of)( about)?\s*$", nearest):
        earlier = read(clause.replace(BLANK, " "), words).terms
        before = [*terms, *(term for term in earlier if "times" in term.tags)]
    else:
        before = [term for term in terms if "a_ratio" in term.tags]
    return before, list(itertools.takewhile(_goes_with_number, read(rest, words).terms))


def _goes_with_number(term: Term) -> bool:
    return "aside" not in term.place and not term.tags.isdisjoint(
        {"times", "percent", "as_much", "up", "down"}
    )


def _wording(following: Sequence[Term], around: Sequence[Term], named: bool) -> Wording:
    """`named` says that a number with nothing beside it is the ratio itself."""
    unit = following[0].tags if following else frozenset()
    tags = {tag for term in around for tag in term.tags}
    if "percentage_point" in unit:
        return Wording.POINTS
    points = not tags.isdisjoint({"up", "down"})
    if "percent" in unit:
        share_of = "as_much" in tags or (not points and not tags.isdisjoint({"times", "original"}))
        return Wording.PERCENT_OF if share_of else Wording.PERCENT
    if "divided" in tags:
        return Wording.DIVISOR
    if not tags.isdisjoint({"times", "a_ratio", "product", "as_much"}):
        return Wording.FACTOR
    if points or not tags.isdisjoint({"change", "difference"}):
        return Wording.DIFFERENCE
    return Wording.FACTOR if named else Wording.BARE


def _claim(
    values: Sequence[Decimal],
    wording: Wording,
    said: set[int],
    in_units: bool,
    wanted: Wanted,
) -> NumberTags:
    ratio = wanted.slot.value or 1.0
    in_percent = wording in (Wording.PERCENT, Wording.POINTS)
    scaled = {Wording.DIVISOR: 1 / ratio, Wording.PERCENT_OF: 100 * ratio}
    truth = 100 * abs(ratio - 1) if in_percent else scaled.get(wording, ratio)
    if not in_percent and 1 in values:  # "1.0 times" has two digits, and says nothing
        return NumberTags(frozenset({"incorrect", "coarse"}), truth)
    coarse = any(digits.agrees(value, truth, fewest=1) for value in values)
    for tag, numbers in _meanings(wording, said, in_units, wanted):
        may_be_right = tag in ("correct", "converted")
        # One digit is enough to tell which mistake was made.
        fewest = digits.MIN_DIGITS if may_be_right or coarse else 1
        if any(digits.agrees(value, number, fewest) for value in values for number in numbers):
            return NumberTags(
                frozenset({tag} if may_be_right else {tag, "incorrect", "familiar"}), truth
            )
    return NumberTags(frozenset({"incorrect", "coarse"} if coarse else {"incorrect"}), truth)


def _meanings(
    wording: Wording, said: set[int], in_units: bool, wanted: Wanted
) -> Iterator[tuple[str, list[float]]]:
    """Yield what a number may be in this wording, with its tag. The kindest reading is first."""
    ratios = [wanted.slot.value or 1.0, *wanted.slot.also]
    log, falls = abs(math.log(ratios[0])), ratios[0] < 1
    shares = [abs(ratio - 1) for ratio in ratios]
    percents = [100 * share for share in shares] + [100 * log] * (log <= _CLOSE)
    inverses = [1 / ratio for ratio in ratios]
    match wording:
        case Wording.FACTOR | Wording.BARE:
            yield "correct" if wording is Wording.FACTOR else "converted", ratios
            yield "correct" if falls and -1 in said else "inverted", inverses
            # "0.5 times higher" is, to the letter, half as much again.
            yield "converted" if said else "change_as_factor", shares
            yield "converted" if wording is Wording.BARE else "change_as_factor", percents
            yield "logarithm", [log]
        case Wording.DIVISOR:
            yield "correct", inverses
            yield "inverted", ratios
            yield "logarithm", [log]
        case Wording.PERCENT_OF:
            yield "correct", [100 * ratio for ratio in ratios]
            yield "change_as_factor", percents
            yield "factor_as_percent", ratios
        case Wording.PERCENT:
            yield "correct", percents
            yield "converted" if log <= _FAR else "log_as_percent", [100 * log]
            yield "factor_as_percent" if said else "converted", [100 * ratios[0]]
            yield "factor_as_percent", ratios
            yield "share_as_percent", [*shares, log]
            yield "inverted", [100 * abs(inverse - 1) for inverse in inverses]
        case Wording.POINTS:
            yield "as_points", [*percents, *ratios, 100 * log]
        case Wording.DIFFERENCE:
            # A unit may be left out, so "rises by 50" may mean percent.
            yield "as_difference", ratios
            yield "as_difference" if in_units else "converted", percents
            yield "logarithm_as_difference", [log]
            yield "as_difference", shares


def _is_mixed(wording: Wording, clause: Sequence[Term]) -> bool:
    """Notice "a factor of 50%", and "1.5 more" where the sentence says "multiplied by"."""
    tags = {tag for term in clause for tag in term.tags}
    if wording is Wording.PERCENT:
        return "times" in tags
    adds = not tags.isdisjoint({"up", "down"}) and tags.isdisjoint({"times", "as_much"})
    return wording is Wording.FACTOR and adds


def _is_doubtful(
    wording: Wording,
    said: set[int],
    framed: set[int] | None,
    around: Sequence[Term],
    wanted: Wanted,
) -> bool:
    """`framed` has the directions in the sentence's own words, if it has no blank for one."""
    truth = 1 if wanted.slot.change > 0 else -1
    if framed and framed != {truth}:
        return True
    if wording is Wording.PERCENT:
        changes = truth > 0 and any("change" in term.tags for term in around)
        return framed is not None and not said and not changes
    # People do write "0.8 times higher" for a fall, and teachers differ on it.
    return wording is Wording.FACTOR and truth < 0 and 1 in said
