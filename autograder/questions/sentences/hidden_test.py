"""The hidden test of a sentence: from the student's text to a result, with credit by the blank."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from autograder.questions.follows import carried
from autograder.questions.publish import report
from autograder.questions.result import Note, Result, Status
from autograder.questions.scoring import with_sample_id
from autograder.questions.sentences.decisions import in_force
from autograder.questions.sentences.entries import entries_for, needed_by
from autograder.questions.sentences.key import NumberSlot
from autograder.questions.sentences.quantities import facts_of
from course.check import workspace
from course.check.answers import Text
from course.check.sentences import SentenceQuestion
from course.errors import CourseError
from course.sentences.alignment import BLANK, filled_in
from course.sentences.judging import Key, judge_sentence
from course.sentences.judging.judge import WHOLE_SENTENCE
from course.sentences.judging.sentence_key import FitFacts, Slot
from course.sentences.judging.verdict import HELD
from course.sentences.judging.wanted import wanted_in
from course.sentences.lexicon import source_of
from course.sentences.reading import MAX_BLANK

_SHOWN = 2 * MAX_BLANK  # of a text that is too long to read, this much is kept in the result


def sentence(question: SentenceQuestion, points: float, *key: Slot | str, fit: Any = None) -> float:
    """Score a sentence against its key, which has one entry for each blank.

    `fit` is the model that the sentence is about. It tells predictors from the response, and
    supplies the other numbers that a student might give by mistake.
    """
    kinds = [kind.name for kind in question.kinds]
    whole = _key(question.template, key, fit, question.vocabulary, kinds)
    answer = workspace.current().fetch(question.name)
    result = Result(question.name, Status.WRONG, 0.0, points)
    if reason := question.why_not_attempted(answer):
        notes = (Note(reason),)
        result = replace(result, status=Status.NOT_ATTEMPTED, notes=notes)
    elif isinstance(answer, Text):
        text = answer.text.encode(errors="replace").decode()
        result = _following(_scored(result, whole, text), whole, text)
    else:
        result = replace(result, notes=(Note(question.shape_problem(answer)),))
    if not result.details:
        wanted_in(whole)  # a faulty key is an error, even with nothing to judge
    return report(with_sample_id(result, question))


def plain_key(
    template: str,
    *key: Slot | str,
    fit: Any = None,
    vocabulary: str = "",
    kinds: Sequence[str] = (),
) -> dict[str, Any]:
    """Return a key as data for JSON, from which `course` alone can judge the sentence."""
    whole = _key(" ".join(template.split()), key, fit, vocabulary, kinds)
    own = f"{source_of(vocabulary)[1]}\n" if vocabulary.endswith(".toml") else vocabulary
    entries = needed_by(wanted_in(whole), dict(whole.entries))
    return replace(whole, vocabulary=own, entries=entries).to_plain()


def _key(
    template: str, key: Sequence[Slot | str], fit: Any, vocabulary: str, kinds: Sequence[str]
) -> Key:
    slots = tuple(Slot("words", (slot,)) if isinstance(slot, str) else slot for slot in key)
    if not all(isinstance(slot, Slot) for slot in slots):
        raise CourseError("A key is made of words and of calls such as hidden.amount(2.5, 'kg').")
    facts = FitFacts() if fit is None else facts_of(fit)
    return Key(template, slots, facts, vocabulary, tuple(kinds), entries_for(vocabulary))


def _following(result: Result, key: Key, text: str) -> Result:
    """Take each number of the key from an earlier answer that was not right, where that helps."""
    for place, slot in enumerate(key.slots):
        if result.is_right or not isinstance(slot, NumberSlot):
            continue
        for value, said in (pair for pair in carried(slot.follows) if pair[0].size == 1):
            if slot.form == "ratio" and value.item() <= 0:
                continue
            own = replace(slot, value=value.item(), also=())
            theirs = replace(key, slots=(*key.slots[:place], own, *key.slots[place + 1 :]))
            again = _scored(result, theirs, text)
            if _right_blanks(again) > _right_blanks(result):
                result, key = replace(again, notes=(*again.notes, said)), theirs
    return result


def _right_blanks(result: Result) -> int:
    return sum(blank["verdict"] == "right" for blank in result.details["blanks"])


def _scored(result: Result, key: Key, text: str) -> Result:
    marked = judge_sentence(
        key, text, result.question, in_force(key.vocabulary), "so a person will read it"
    )
    details: dict[str, Any] = {"frames": key.template.split(BLANK), "blanks": []}
    if marked.problem:
        answer = " ".join(text.split())[: 2 * _SHOWN]
    else:
        texts = [blank.text[:_SHOWN] for blank in marked.blanks]
        answer = filled_in(key.template, texts)
        details["blanks"] = [
            {"text": shown, "verdict": blank.verdict.state}
            for shown, blank in zip(texts, marked.blanks, strict=True)
        ]
    details["holds"] = [
        {"blank": number, "words": blank.wording, "unknown": blank.unknown}
        for number, blank in marked.numbered.items()
        if blank.verdict == HELD
    ]
    if details["holds"] and key.vocabulary:
        details["vocabulary"] = key.vocabulary
    details["consulted"] = [[WHOLE_SENTENCE, marked.reworded]] * bool(marked.reworded) + [
        [number, words] for number, blank in marked.numbered.items() for words in blank.consulted
    ]
    notes = tuple(Note(*note) for note in marked.notes)
    result = replace(result, notes=notes, answer=answer, details=details)
    if marked.state == "held":
        return replace(result, status=Status.HELD, score=None)
    right = sum(blank.verdict.state == "right" for blank in marked.blanks) / len(marked.blanks)
    status = {0.0: Status.WRONG, 1.0: Status.RIGHT}.get(right, Status.PARTLY_RIGHT)
    score = result.points if right == 1 else round(result.points * right, 4)
    return replace(result, status=status, score=float(score))
