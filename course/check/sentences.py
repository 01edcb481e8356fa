"""The self-check of a sentence: it shows how each blank was read, and never whether it is right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from course.check import verdicts, workspace
from course.check.answers import Answer, Missing, Numbers, Text
from course.check.question import Question
from course.check.say import CheckState, Said
from course.errors import CourseError
from course.sentences import lexicon
from course.sentences.alignment import BLANK, align
from course.sentences.kinds import Kind, kinds_of, too_few_digits, why_unclear
from course.sentences.reading import MAX_BLANK, Reading, read

_DIGITS = "Give two significant digits or more."


@dataclass(frozen=True)
class SentenceQuestion(Question):
    """A question whose answer is `template` with each blank filled in."""

    template: str = ""
    kinds: tuple[Kind, ...] = ()
    vocabulary: str = ""

    def why_not_attempted(self, answer: Answer) -> str:
        if reason := super().why_not_attempted(answer):
            return reason
        if isinstance(answer, Text):
            aligned = align(self.template, answer.text, lexicon.vocabulary(self.vocabulary))
            if not answer.text.strip() or not (aligned.problem or any(aligned.blanks)):
                return f"Type over the underscores in each `{BLANK}` of `{self.name}`."
        return ""


def sentence(
    name: str,
    template: str,
    *,
    own_sample: bool = False,
    kinds: Sequence[str] = (),
    vocabulary: str = "",
) -> SentenceQuestion:
    """Declare a sentence with blanks, and show the student how theirs is read.

    `kinds` says what kind of thing each blank takes, such as "unit" or "number". The course's own
    sentences need none. `vocabulary` names the words for this sentence's data: a TOML file in the
    course's data folder, or a shipped unit's.
    """
    if BLANK not in template:
        raise CourseError(f"The sentence of {name} has no blank. Write each one as {BLANK}.")

    def shape_problem(answer: Answer) -> str:
        if isinstance(answer, Text):
            return ""
        return f"`{name}` should be the sentence itself, as text between triple quotes."

    template = " ".join(template.split())
    question = SentenceQuestion(
        name, shape_problem, own_sample, template, kinds_of(template, kinds), vocabulary
    )
    verdicts.run(question, lambda answer: Said(*_report(question, answer)))
    return question


def _report(question: SentenceQuestion, answer: Answer) -> tuple[CheckState, str, list[str]]:
    if not isinstance(answer, Text):
        return CheckState.PROBLEM, question.shape_problem(answer), []
    if braces := _unfilled_braces(answer.text):
        advice = f'`{braces}` was not filled in. Put an `f` before the opening quotes: `f"""`.'
        return CheckState.PROBLEM, advice, []
    words = lexicon.vocabulary(question.vocabulary)
    aligned = align(question.template, answer.text, words)
    if aligned.problem:
        return CheckState.PROBLEM, aligned.problem, []
    readings = [
        read(blank, words, asked=kind.reads)
        for blank, kind in zip(aligned.blanks, question.kinds, strict=True)
    ]
    pairs = list(zip(readings, question.kinds, strict=True))
    coarse = [too_few_digits(reading.terms, kind) for reading, kind in pairs]
    doubts = [_doubt(reading, kind, readings) for reading, kind in pairs]
    lines = [
        f"Blank {number}: {_described(blank, reading)} {_DIGITS if short else doubt}".rstrip()
        for number, (blank, reading, short, doubt) in enumerate(
            zip(aligned.blanks, readings, coarse, doubts, strict=True), 1
        )
    ]
    if any(reading.empty for reading in readings):
        return CheckState.PROBLEM, "Some blanks are still empty.", lines
    if any(coarse):
        return CheckState.PROBLEM, "A number is rounded too far to earn its point.", lines
    if names := [blank for blank in aligned.blanks if _names_a_number(blank.strip("{} "))]:
        advice = f"Type the number itself: the name `{names[0]}` is not filled in for you."
        return CheckState.UNCLEAR, advice, lines
    if any(doubts) or any(reading.unknown or reading.too_long for reading in readings):
        advice = (
            "Reword what is pointed out below if you can. This says nothing of right or wrong: "
            "words that the grader cannot settle go to your instructor, at no cost to you."
        )
        return CheckState.UNCLEAR, advice, lines
    said = (
        "Every word was understood, which does not say that it is right. Where words can be read "
        "in two ways, grading takes the one that fits."
    )
    return CheckState.FINE, said, lines


def _doubt(reading: Reading, kind: Kind, sentence: Sequence[Reading]) -> str:
    """Say why a blank whose words are all known may still need a person, or "" if it will not."""
    if reading.empty or reading.too_long or reading.unknown:
        return ""
    if reading.guessed:
        return "A misspelled word had to be guessed. Check the spelling."
    return why_unclear(reading.terms, kind) or _two_ways(reading, sentence)


def _two_ways(reading: Reading, sentence: Sequence[Reading]) -> str:
    """Notice a name such as "air quality", which falls when its index rises."""
    terms = [term for each in sentence for term in each.terms]
    said = {tag for term in terms for tag in term.tags}
    if "direction" not in said or said & {"better", "worse"}:
        return ""
    for sense in (sense for term in reading.terms for sense in term.senses):
        names = [term.words for term in terms if sense in term.senses]
        if all(name in sense.backwards for name in names):
            return f"Up and down can be read either way for “{names[0]}”. Name what is measured."
    return ""


def _unfilled_braces(text: str) -> str:
    """Return the first `{...}` that names a variable. Those of LaTeX follow a command or a sign."""
    for braces in re.findall(r"(?<![\w^}])\{[^{}`\n]{1,200}\}", text):
        names = re.findall(r"(?<![\w.])[^\W\d]\w*", braces)
        if any(workspace.current().fetch(name) != Missing() for name in names):
            return str(braces)
    return ""


def _names_a_number(text: str) -> bool:
    """A plain word such as "slope" may be both a variable and the answer that is meant."""
    found = workspace.current().fetch(text) if "_" in text and text.isidentifier() else None
    return isinstance(found, Numbers) and not found.shape


def _described(blank: str, reading: Reading) -> str:
    if reading.empty:
        return "empty."
    if reading.too_long:
        return f"longer than {MAX_BLANK} characters, so it was not read."
    shown = f"`{blank.replace('`', '')}`"
    if reading.unknown:
        return f"in {shown}, not understood: {', '.join(reading.unknown)}."
    if not reading.terms:
        return f"{shown} has no word that names anything."
    names = dict.fromkeys(term.name for term in reading.terms)
    return f"{shown} is read as: {' · '.join(names)}."
