"""Judge sign and direction together: "falls by 6.4" and "changes by -6.4" say the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from course.sentences.judging import digits
from course.sentences.judging.ratios import change_in
from course.sentences.judging.tagging import Lean, NumberTags, sign_of
from course.sentences.judging.verdict import HELD, BlankVerdict, wrong
from course.sentences.judging.wanted import Wanted
from course.sentences.reading import Reading


@dataclass(frozen=True)
class Signs:
    """What the rest of the sentence means for one blank."""

    lean: Lean = Lean()
    overruled: BlankVerdict | None = None  # replaces the verdict if the blank is right on its own
    context: str = ""  # part of the wording that an instructor's decision is about
    numbers: Mapping[int, NumberTags] = field(default_factory=dict)
    doubtful: bool = False  # holds the blank, whatever it would be on its own


def signs_in(readings: Sequence[Reading], blanks: Sequence[Wanted]) -> list[Signs]:
    signs = [Signs(_alone(wanted)) for wanted in blanks]
    for size, wanted in enumerate(blanks):
        if wanted.slot.form not in ("size", "ratio"):
            continue
        way = next((index for index, each in enumerate(blanks) if _is_way_of(each, wanted)), None)
        if way is not None:
            signs[way], signs[size] = _together(readings[way], readings[size], wanted)
            # "The air quality falls" may mean that its index does, or that the air gets worse.
            said = _backwards_name(readings, blanks[way])
            if said and not any(term.tags & {"better", "worse"} for term in readings[way].terms):
                context = ", ".join(filter(None, (signs[way].context, f"said of {said}")))
                signs[way] = Signs(signs[way].lean, HELD, context)
        if wanted.slot.form == "ratio":
            _add_ratio(signs, readings, size, way, wanted)
    return signs


def _is_way_of(direction: Wanted, size: Wanted) -> bool:
    return direction.slot.form == "direction" and direction.slot.value == size.slot.change


def _add_ratio(
    signs: list[Signs], readings: Sequence[Reading], size: int, way: int | None, wanted: Wanted
) -> None:
    change = change_in(readings[size], None if way is None else readings[way], wanted)
    if way is None:
        # The blank gives its own direction, so it is judged as if it were both blanks.
        truth = 1 if wanted.slot.change > 0 else -1
        together = _together(readings[size], readings[size], wanted)[1]
        signs[size] = Signs(Lean(truth, truth), together.overruled)
        if truth < 0 and any(term.number and term.number.sign > 0 for term in readings[size].terms):
            signs[size] = replace(signs[size], overruled=wrong("wrong-sign"))
    else:
        if change.multiplies:
            signs[way] = replace(signs[way], lean=replace(signs[way].lean, change_will_do=True))
        # "1.5" is right after "is multiplied" and wrong after "rises".
        said = " ".join(term.words for term in readings[way].terms)
        signs[way] = replace(signs[way], doubtful=change.doubtful and change.multiplies)
        signs[size] = replace(signs[size], context=f"with {said}" if said else "")
    unread = way is not None and bool(readings[way].unknown)
    signs[size] = replace(signs[size], numbers=change.claims, doubtful=change.doubtful or unread)


def _backwards_name(readings: Sequence[Reading], wanted: Wanted) -> str:
    """Return the response's name if it is only ever called by one that can mean its opposite."""
    for response in wanted.setting.responses:
        names = [t.words for each in readings for t in each.terms if response in t.senses]
        if names and all(name in response.backwards for name in names):
            return names[0]
    return ""


def _alone(wanted: Wanted) -> Lean:
    value = wanted.slot.change
    truth = (value > 0) - (value < 0)
    if wanted.slot.form == "direction":
        return Lean(truth, truth)
    if wanted.slot.form == "words":
        sign = sign_of(wanted.own[0], wanted)
        return Lean(sign, sign)
    # "6.4 kg more" restates a rate that is positive; "-6.4 lower" would be a double negative.
    return Lean(max(truth, 0), truth) if wanted.per and not wanted.own else Lean()


def _together(way: Reading, size: Reading, wanted: Wanted) -> tuple[Signs, Signs]:
    truth = -1 if wanted.slot.change < 0 else 1
    typed = next((term.number.sign for term in size.terms if term.number), 0)
    offered = any("or" in term.tags for term in size.terms)
    numbers = [term.number for term in size.terms if offered or "aside" not in term.place]
    if len({number.sign < 0 for number in numbers if number}) > 1:
        return Signs(Lean(truth, truth, change_will_do=True)), Signs(overruled=wrong("hedge"))
    if typed >= 0:
        stated = typed == truth or truth in _directions(way, wanted) + _directions(size, wanted)
        return Signs(Lean(truth, truth, stated)), Signs(Lean(truth, truth))
    context = "with a negative size"
    said = _directions(way, wanted, main_only=True)
    down, only_asides = said[:1] == [-1], Lean(0, truth)
    if truth < 0 and down:
        overruled = wrong("double-negative") if 1 not in said else None
        return Signs(Lean(-1, -1), None, context), Signs(only_asides, overruled)
    if truth < 0:
        return Signs(Lean(1, -1, change_will_do=True), None, context), Signs(only_asides)
    if down and not _has_the_size(size, wanted):
        return Signs(Lean(1, 1), None, context), Signs(only_asides)
    if down:
        # "-64 kg lighter" is true, but is it meant?
        return Signs(Lean(-1, 1), HELD, context), Signs(only_asides)
    return Signs(Lean(1, 1, True), None, context), Signs(only_asides, wrong("wrong-sign"))


def _has_the_size(size: Reading, wanted: Wanted) -> bool:
    """A ratio's size depends on its wording, so any number may be the right one."""
    numbers = (value for term in size.terms if term.number for value in term.number.readings)
    truth = abs(wanted.slot.change)
    return wanted.slot.form == "ratio" or any(digits.agrees(abs(each), truth) for each in numbers)


def _directions(reading: Reading, wanted: Wanted, *, main_only: bool = False) -> list[int]:
    skipped = {"denied", "aside"} if main_only else {"denied"}
    terms = [term for term in reading.terms if not term.place & skipped]
    return [sign for term in terms for sense in term.senses if (sign := sign_of(sense, wanted))]
