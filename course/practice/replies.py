"""Judge one answer to a practice problem."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from string import ascii_uppercase
from typing import Literal

from course.practice.arithmetic import readings, to_digits, worked_out
from course.practice.problems import Problem
from course.sentences.judging import JudgedSentence, Key, digits, judge_sentence
from course.sentences.judging.verdict import BlankVerdict

_RIGHT = 0.003  # what arithmetic with rounded steps may cost, as a share of the answer
_CLOSE = 0.015
_NEAR = 0.05  # rounding early can cost this much, under an exponential or in a difference
APART = 0.03  # a pool keeps its mistakes at least this far from the answer and from each other
_ROUNDING = ("too-few-digits", "wrong-rounding")
_TO_TYPE = "Type a number, or a sum such as `12.5 + 3 * 0.4`. It may use `sqrt`, `exp` and `log`."


@dataclass(frozen=True)
class Reply:
    """An answer that is "open" could not be judged, and does not count for or against anyone."""

    state: Literal["right", "wrong", "open"]
    notes: Sequence[tuple[str, str]] = ()  # each a message, and its mistake's name if it has one
    boxes: Sequence[str] = ()  # each box's own state, or "close" for a number that is nearly right

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in self.notes if name))


def reply_to(problem: Problem, typed: Sequence[str]) -> Reply:
    wanted = len(problem.answer)
    whole_sentence = bool(problem.sentence) and len(typed) == 1 and "[" in typed[0]
    if len(typed) != wanted and not whole_sentence:
        return _open(f"This problem takes {wanted} answer{'s, in order' * (wanted > 1)}.")
    if not all(text.strip(" _.") for text in typed):
        if problem.options:
            return _open("Choose one of the options first.")
        return _open("Fill in every box first." if wanted > 1 else "Type your answer first.")
    if problem.sentence:
        return _sentence(problem, typed[0] if whole_sentence else [*map(worked_out, typed)])
    return _choice(problem, typed[0]) if problem.options else _numbers(problem, typed)


def _open(message: str) -> Reply:
    return Reply("open", [(message, "")])


def _close(message: str, boxes: int) -> Reply:
    return Reply("open", [(message, "")], ["close"] * boxes)


def _sentence(problem: Problem, text: str | Sequence[str]) -> Reply:
    key = Key.from_plain(problem.sentence)
    judged = judge_sentence(key, text)
    close = _close_blanks(key, judged)
    boxes = [
        "close" if number in close else blank.verdict.state.replace("held", "open")
        for number, blank in judged.numbered.items()
    ]
    starts = tuple(f"Blank {number}{mark}" for number in close for mark in ": ")
    notes = [note for note in judged.notes if not note[0].startswith(starts)]
    notes += [(f"Blank {number}: {message}", "") for number, message in close.items()]
    if "wrong" in boxes and "open" not in boxes:
        return Reply("wrong", notes, boxes)
    return Reply("right" if set(boxes) == {"right"} else "open", notes, boxes)


def _close_blanks(key: Key, judged: JudgedSentence) -> dict[int, str]:
    """Return a message for each blank that is right but for its rounding, order or % sign."""
    verdicts = {number: blank.verdict for number, blank in judged.numbered.items()}
    swapped = [number for number, each in verdicts.items() if each.mistake == "ends-swapped"]
    close = {
        number: each.message
        for number, each in verdicts.items()
        if each.mistake in _ROUNDING or (number in swapped and len(swapped) > 1)
    }
    for number, blank in judged.numbered.items() if not judged.problem else ():
        for text, message in _mended(blank.text.strip(), blank.verdict):
            verdict = _verdict_with(key, judged, number, text)
            # Two close numbers can round apart, so a last digit that is off by one will do.
            if verdict.state == "right" or verdict.mistake == "wrong-rounding":
                close.setdefault(number, message)
    return close


def _mended(text: str, verdict: BlankVerdict) -> Iterator[tuple[str, str]]:
    """Yield small changes to a number, each with what to say if it makes the blank right."""
    sign = "%" * text[-1:].isdigit()
    if sign and (verdict.state == "held" or verdict.mistake == "percent-scale"):
        yield text + sign, "If that is a percentage, put % after it."
    if verdict.mistake == "wrong-number":
        short = re.sub(r"(?<![\d,])\d*\.?\d+", lambda each: to_digits(Decimal(each[0]), 2), text)
        yield short, "This is close, but its last digits are off. Round only at the end."
        yield short + sign, "This is close. If it is a percentage, put % after it."


def _verdict_with(key: Key, judged: JudgedSentence, number: int, text: str) -> BlankVerdict:
    """Judge the sentence again with another text in one blank."""
    texts = [text if place == number else each.text for place, each in judged.numbered.items()]
    return judge_sentence(key, texts).numbered[number].verdict


def _choice(problem: Problem, typed: str) -> Reply:
    letter = typed.strip(" .()").upper()
    if letter == problem.answer[0]:
        return Reply("right")
    for mistake in problem.mistakes:
        if mistake["gives"] == letter:
            return Reply("wrong", [(mistake["message"], mistake["name"])])
    return _open(f"Answer with a letter from A to {ascii_uppercase[len(problem.options) - 1]}.")


def _numbers(problem: Problem, typed: Sequence[str]) -> Reply:
    meant = [readings(text, percent=problem.percent) for text in typed]
    if not all(meant):
        return _open(f"That could not be worked out. {_TO_TYPE}")

    def match(values: Sequence[float], *, roughly: bool = False) -> list[bool]:
        pairs = zip(meant, values, strict=True)
        return [any(_is(each, value, roughly) for each in box) for box, value in pairs]

    if all(match(problem.values)):
        return Reply("right")
    # Exact matches come first, since a short number can be a rounding of two different things.
    for roughly in (False, True):
        if roughly and all(match(problem.values, roughly=True)):
            advice = "Round only at the end, and give three significant digits."
            return _close(advice, len(meant))
        for mistake in problem.mistakes:
            if all(match(mistake["gives"], roughly=roughly)):
                return Reply("wrong", [(mistake["message"], mistake["name"])])
    if len(meant) > 1 and all(match(problem.values[::-1])):
        return _close("Put the lower end first.", len(meant))
    if all(match([-value for value in problem.values])):
        return Reply("wrong", [("The size is right. Look again at the sign.", "wrong sign")])
    if all(0 < value < 1 for value in problem.values) and all(
        match([100 * value for value in problem.values])
    ):
        return _open("If that is a percentage, put % after it. If not, check the decimal point.")
    if problem.percent and all(match([value / 100 for value in problem.values])):
        return _open("If that is a share, turn it into a percentage.")
    if all(
        any(abs(float(each) - value) <= _NEAR * abs(value) for each in box)
        for box, value in zip(meant, problem.values, strict=True)
    ):
        advice = "Check each step. If you rounded on the way, keep more digits, or type the sum."
        return _close(advice, len(meant))
    boxes = ["right" if right else "wrong" for right in match(problem.values, roughly=True)]
    return Reply("wrong", [("Check your arithmetic, or take a hint.", "")], boxes)


def _is(typed: Decimal, value: float, roughly: bool) -> bool:
    if abs(float(typed) - value) <= (_CLOSE if roughly else _RIGHT) * abs(value):
        return True
    rounded_to_one = 0 < abs(typed) < 1 and round(value, -typed.adjusted()) == float(typed)
    return digits.agrees(typed, value, 2 if roughly else 3) or (roughly and rounded_to_one)
