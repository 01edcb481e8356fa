"""Judge a comparison of two groups, which is as true when it is told the other way round."""

from collections.abc import Sequence
from dataclasses import replace

from course.sentences.judging.judge import Decisions, Judged, judge_blanks
from course.sentences.judging.sentence_key import Key, Slot
from course.sentences.judging.verdict import wrong
from course.sentences.judging.wanted import Wanted, wanted_in

_DIFFERENCES = ("level-difference", "level-contrast", "interaction")
_BACKWARDS = ("wrong-direction", "wrong-sign", "sign-lost", "ratio-inverted")


def either_way_round(
    question: str, texts: Sequence[str], key: Key, blanks: Sequence[Wanted], decisions: Decisions
) -> list[Judged]:
    straight = judge_blanks(question, texts, blanks, decisions)
    groups = [place for place, slot in enumerate(key.slots) if slot.form == "group"]
    changes = [place for place, wanted in enumerate(blanks) if _is_change(wanted)]
    if sorted(key.slots[place].reference for place in groups) != [False, True] or not changes:
        return straight
    if not _any_wrong(straight, groups):
        return straight
    slots = [_turned(slot) if place in changes else slot for place, slot in enumerate(key.slots)]
    slots[groups[0]], slots[groups[1]] = slots[groups[1]], slots[groups[0]]
    turned = judge_blanks(question, texts, wanted_in(replace(key, slots=tuple(slots))), decisions)
    if _any_wrong(turned, groups):
        return straight
    return [
        replace(blank, verdict=wrong("comparison-reversed"))
        if blank.verdict.mistake in _BACKWARDS
        else blank
        for blank in turned
    ]


def _is_change(wanted: Wanted) -> bool:
    return wanted.slot.form in ("size", "ratio", "direction") or wanted.quantity in _DIFFERENCES


def _any_wrong(judged: Sequence[Judged], places: Sequence[int]) -> bool:
    return any(judged[place].verdict.state == "wrong" for place in places)


def _turned(slot: Slot) -> Slot:
    if slot.value is None:
        return slot
    value, *also = (
        1 / each if slot.form == "ratio" else -each for each in (slot.value, *slot.also)
    )
    return replace(slot, value=value, also=tuple(also))
