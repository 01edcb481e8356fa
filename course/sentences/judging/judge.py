"""Judge a sentence: read each blank, compare it with the key, and consult the decisions."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from course.sentences.judging.blank import judged
from course.sentences.judging.conversions import converted_blanks
from course.sentences.judging.signs import Signs, signs_in
from course.sentences.judging.tagging import tagged
from course.sentences.judging.verdict import HELD, RIGHT, BlankVerdict, wrong
from course.sentences.judging.wanted import Wanted
from course.sentences.reading import Reading, may_hide_a_slip
from course.sentences.tokens import tokens

WHOLE_SENTENCE = 0
_LONGEST_WORDING = 200
# Blanks that differ only in these are one wording, and one decision settles them all.
_SAME_WORDING = ("about", "on_average", "value", "own_unit")

Subject = tuple[str, int, str]  # a question, one of its blanks, and some words


@dataclass(frozen=True)
class Decisions:
    """An instructor's decisions on held blanks, by what they are about."""

    verdicts: Mapping[Subject, str] = field(default_factory=dict)
    rewordings: Mapping[Subject, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Judged:
    """One blank: its text, its verdict, and the words that a decision on it would be about."""

    text: str
    verdict: BlankVerdict
    wording: str = ""
    unknown: str = ""
    too_long: bool = False
    consulted: tuple[str, ...] = ()  # the words on which a decision would bear


def judge_blanks(
    question: str, texts: Sequence[str], blanks: Sequence[Wanted], decisions: Decisions
) -> list[Judged]:
    """Judge each blank. A decision is consulted only for a blank that would be held without it."""
    readings = [wanted.read(text) for text, wanted in zip(texts, blanks, strict=True)]
    first = _judged(texts, readings, blanks)
    reread = list(readings)
    for index, blank in enumerate(first):
        if blank.verdict != HELD or (question, index + 1, blank.wording) in decisions.verdicts:
            continue
        if other := decisions.rewordings.get((question, index + 1, blank.unknown or blank.wording)):
            if blank.unknown:
                instead = "" if other == "filler" else other
                reread[index] = blanks[index].read(blank.text, instead)
            else:
                reread[index] = blanks[index].read(other)
    second = first if reread == readings else _judged(texts, reread, blanks)
    return [
        replace(
            decided(blank, decisions.verdicts.get((question, number, blank.wording))),
            consulted=tuple(dict.fromkeys(before.consulted + blank.consulted)),
        )
        for number, (before, blank) in enumerate(zip(first, second, strict=True), 1)
    ]


def decided(blank: Judged, reading: str | None) -> Judged:
    if blank.verdict != HELD or not reading:
        return blank
    return replace(blank, verdict=RIGHT if reading == "right" else wrong("marked-wrong"))


def brief(text: str) -> str:
    """Return a wording that is short enough to store, and is still this text's alone."""
    text = " ".join(
        "".join(letter for letter in text if letter.isprintable() or letter.isspace()).split()
    )
    if len(text) <= _LONGEST_WORDING:
        return text
    return f"{text[:60]}… ({hashlib.sha256(text.encode()).hexdigest()[:16]})"


def _judged(
    texts: Sequence[str], readings: Sequence[Reading], blanks: Sequence[Wanted]
) -> list[Judged]:
    signs, converted = signs_in(readings, blanks), converted_blanks(readings, blanks)
    return [
        _one(texts[index], readings[index], wanted, signs[index], index in converted)
        for index, wanted in enumerate(blanks)
    ]


def _one(text: str, reading: Reading, wanted: Wanted, signs: Signs, converted: bool) -> Judged:
    if reading.empty:
        return Judged(text, wrong("blank-left"))
    if reading.too_long:
        return Judged(text, HELD, brief(text), too_long=True, consulted=(brief(text),))
    phrase = tagged(reading.terms, wanted, signs.lean, signs.numbers)
    verdict = HELD if reading.unknown or converted or signs.doubtful else judged(phrase, wanted)
    if signs.overruled and verdict.state == "right":
        verdict = signs.overruled
    if verdict.state == "wrong" and (
        reading.guessed or may_hide_a_slip(text, wanted.setting.words)
    ):
        verdict = HELD
    telling = [term for term in phrase if not term.has(*_SAME_WORDING)] or phrase
    words = [
        ("-#" if term.term.number and term.term.number.sign < 0 else "#")
        if term.has("correct")
        else term.term.words
        for term in telling
    ]
    wording = " ".join(words or tokens(text)) or text
    if signs.context:
        wording += f" ({signs.context})"
    wording, unknown = brief(wording), brief(", ".join(reading.unknown))
    consulted = tuple(filter(None, (wording, unknown))) if verdict == HELD else ()
    return Judged(text, verdict, wording, unknown, consulted=consulted)
