"""Judge a whole sentence: find its blanks, and judge each against the key."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from course.errors import CourseError
from course.sentences.alignment import BLANK, Alignment, align
from course.sentences.judging.comparisons import either_way_round
from course.sentences.judging.judge import WHOLE_SENTENCE, Decisions, Judged, brief, decided
from course.sentences.judging.sentence_key import Key
from course.sentences.judging.verdict import HELD
from course.sentences.judging.wanted import wanted_in
from course.sentences.reading import MAX_BLANK

_NO_DECISIONS = Decisions()


@dataclass(frozen=True)
class JudgedSentence:
    """The verdicts on a sentence. If its blanks could not be found, there is one for all of it."""

    blanks: tuple[Judged, ...]
    notes: tuple[tuple[str, str], ...] = ()  # each a message, and its mistake's title if it has one
    problem: str = ""  # why the blanks could not be found
    reworded: str = ""  # the wording on which a decision about the whole sentence would bear

    @property
    def state(self) -> Literal["right", "wrong", "held"]:
        states = {blank.verdict.state for blank in self.blanks}
        return "held" if "held" in states else "wrong" if "wrong" in states else "right"

    @property
    def numbered(self) -> dict[int, Judged]:
        return dict(enumerate(self.blanks, WHOLE_SENTENCE if self.problem else 1))


def judge_sentence(
    key: Key,
    text: str | Sequence[str],
    question: str = "",
    decisions: Decisions = _NO_DECISIONS,
    then: str = "so try plainer words",
) -> JudgedSentence:
    """Judge a filled-in sentence, or the texts of its blanks. `then` ends the note on a hold."""
    blanks = wanted_in(key)
    setting = blanks[0].setting
    if isinstance(text, str):
        aligned = align(key.template, text, setting.words)
    elif len(text) == len(blanks):
        aligned = Alignment(tuple(text))
    else:
        raise CourseError(f"The sentence has {len(blanks)} blanks, and {len(text)} were filled.")
    subject = (question, WHOLE_SENTENCE, brief(str(text)) if aligned.problem else "")
    if aligned.problem and subject in decisions.rewordings:
        bare = " ".join([BLANK] * len(blanks))
        aligned = align(bare, decisions.rewordings[subject], setting.words)
    if aligned.problem:
        judged = [decided(Judged(str(text), HELD, subject[2]), decisions.verdicts.get(subject))]
    else:
        judged = either_way_round(question, aligned.blanks, key, blanks, decisions)
    result = JudgedSentence(tuple(judged), problem=aligned.problem, reworded=subject[2])
    causes = [
        (aligned.problem or f"{_cause(number, blank)}, {then}.", "")
        for number, blank in result.numbered.items()
        if blank.verdict == HELD
    ]
    notes = [
        (f"Blank {number}: {message}" if number else message, setting.catalogue.title(mistake))
        for number, blank in result.numbered.items()
        for message, mistake in [(blank.verdict.message, blank.verdict.mistake)]
        if message
    ]
    return replace(result, notes=(*causes, *notes))


def _cause(number: int, blank: Judged) -> str:
    if blank.too_long:
        return f"Blank {number} is longer than {MAX_BLANK} characters"
    if blank.unknown:
        return f"Blank {number}: “{blank.unknown}” was not understood"
    return f"Blank {number} could be meant in more than one way"
