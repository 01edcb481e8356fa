"""What `regcourse review` asks an instructor about held sentences."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.questions.result import Result, Status
from autograder.questions.sentences.decisions import VERDICTS, Decision
from course.errors import CourseError
from course.sentences.alignment import BLANK, align
from course.sentences.judging.judge import WHOLE_SENTENCE, brief
from course.sentences.lexicon import vocabulary
from course.sentences.reading import read


@dataclass(frozen=True)
class Hold:
    """One thing to decide. Answers with equal holds are settled by the same decision.

    `words` is the blank without its filler, with # for a number that is right. `unknown` is the
    part of it that was not understood, and is "" when only the combination was unclear.
    """

    question: str
    blank: int  # from 1, or WHOLE_SENTENCE when the blanks could not be found
    words: str
    unknown: str
    template: str
    vocabulary: str = ""  # the question's own

    def choices(self) -> list[tuple[str, str]]:
        """Return (label, reading) for each quick decision. `decide` also takes other text."""
        what = "The sentence" if self.blank == WHOLE_SENTENCE else "This blank"
        choices = [(f"{what} is right", "right"), (f"{what} is wrong", "wrong")]
        if self.unknown:
            choices.append((f"“{self.unknown}” is harmless filler: judge the rest", "filler"))
        return choices

    def other_choice(self) -> str:
        """Return the prompt for a reading in the instructor's own words."""
        if self.blank == WHOLE_SENTENCE:
            return "Read the blanks as (each in its [brackets], in order)"
        return f"Read “{self.unknown}” as" if self.unknown else "Read the blank as"

    def decide(self, reading: str) -> Decision:
        """Return the decision to save, or fail if the reader could not use it."""
        reading = " ".join("".join(filter(str.isprintable, reading)).split())
        if reading.lower() in VERDICTS:
            return self._decision(self.words, reading.lower())
        if reading.lower() == "filler" and self.unknown:
            return self._decision(self.unknown, "filler")
        words = vocabulary(self.vocabulary)
        blanks = (reading,)
        if self.blank == WHOLE_SENTENCE:
            bare = " ".join([BLANK] * self.template.count(BLANK))
            if (aligned := align(bare, reading, words)).problem:
                raise CourseError(f"Type just the {bare.count(BLANK)} answers, each in [brackets].")
        for text in aligned.blanks if self.blank == WHOLE_SENTENCE else blanks:
            understood = read(text, words)
            if understood.unknown or not (understood.terms or self.blank == WHOLE_SENTENCE):
                unknown = ", ".join(understood.unknown) or text
                raise CourseError(
                    f"The reader does not know “{unknown}” either. Use plainer words."
                )
        return self._decision(self.unknown or self.words, reading)

    def _decision(self, words: str, reading: str) -> Decision:
        return Decision(self.question, self.blank, words, reading, brief(self.vocabulary))


def holds_in(result: Result) -> list[Hold]:
    """Return what a result waits for. Only a held sentence has any."""
    held = result.details.get("holds", []) if result.status is Status.HELD else []
    template = BLANK.join(result.details.get("frames", []))
    own = result.details.get("vocabulary", "")
    return [
        Hold(result.question, each["blank"], each["words"], each["unknown"], template, own)
        for each in held
    ]


def grouped(results: Iterable[tuple[str, Result]]) -> list[tuple[Hold, list[tuple[str, Result]]]]:
    """Group (student, result) pairs by what they wait for, commonest first."""
    groups: dict[Hold, list[tuple[str, Result]]] = defaultdict(list)
    for student, result in results:
        for hold in holds_in(result):
            groups[hold].append((student, result))
    return sorted(
        groups.items(),
        key=lambda group: (-len(group[1]), group[0].question, group[0].blank, group[0].words),
    )
