"""Judge one blank whose words are all known.

A blank is right only if something in it answers and everything else may stand beside that. It is
wrong only on definite evidence. Whatever lies between is held.
"""

from collections.abc import Sequence
from enum import IntEnum

from course.sentences.judging import catalogue
from course.sentences.judging.number_mistakes import wrong_number
from course.sentences.judging.tagging import Tagged
from course.sentences.judging.verdict import HELD, RIGHT, BlankVerdict, wrong
from course.sentences.judging.wanted import Wanted
from course.sentences.patterns import Pattern, Tags

Phrase = Sequence[Tagged]

_RIVALS = catalogue.general().expectation("rivals").right
_DEFINITE = catalogue.general().expectation("definite").right
_LIGHT = catalogue.general().expectation("every").beside
_MOST_LEFT_OVER = 2
_MODIFIERS = ("quality", "belief", "mean", "maximum", "minimum", "median", "sample")


class Stance(IntEnum):
    """How a term bears on the key. A word with several meanings takes its kindest."""

    RIVAL = 0
    UNCLEAR = 1
    BESIDE = 2
    ANSWERS = 3


def judged(phrase: Phrase, wanted: Wanted) -> BlankVerdict:
    """Judge what the blank affirms, in the light of what it denies."""
    denied = [term for term in phrase if term.has("denied")]
    affirmed = [term for term in phrase if not term.has("denied")]
    verdict = _alternatives(affirmed, wanted)
    if not any(term.has("not", "instead") for term in phrase):
        return verdict
    if not denied:
        return HELD
    # "Age is not held fixed" denies the answer only when its two halves are put together.
    whole = denied if Stance.ANSWERS in _stances(affirmed, wanted) else phrase
    refused = _alternatives([term.as_main() for term in denied], wanted)
    if verdict.state == "right":
        # "Lower, not higher" sets an error aside. "Variation not explained" changes the noun.
        apart = denied[0].has("aside") or refused.mistake != "other-meaning"
        harmless = (refused.state == "wrong" and apart) or any(
            term.has("remark") for term in denied
        )
        return verdict if harmless else HELD
    if refused.state == "right" or _alternatives(whole, wanted).state == "right":
        return wrong("negation") if whole is phrase or verdict.state == "wrong" else HELD
    if verdict.state == "wrong":
        return verdict
    return wrong("negation") if "direction" in wanted.tags and refused.state == "wrong" else HELD


def _alternatives(phrase: Phrase, wanted: Wanted) -> BlankVerdict:
    """Judge each side of an "or". A right side and a wrong one make a hedge."""
    sides: list[list[Tagged]] = [[]]
    for term in phrase:
        if term.has("or") and term.has("head"):
            sides.append([])
        else:
            sides[-1].append(term)
    if len(sides) == 1:
        return _affirmed(phrase, wanted)
    last = sides[-1]
    # In "mean or average wind speed" and "6.4 or 6.43 points", the sides share their ending.
    ending = last[1:] if last and last[0].has(*_MODIFIERS, "number") else []
    verdicts = [
        _affirmed(side + ending if len(side) == 1 and _shares(side[0], last) else side, wanted)
        for side in sides
        if not _is_light(side)
    ]
    states = {verdict.state for verdict in verdicts}
    if len(states) == 1:
        return verdicts[0]
    return wrong("hedge") if {"right", "wrong"} <= states else HELD


def _shares(term: Tagged, last: Phrase) -> bool:
    return term.has(*_MODIFIERS) and not last[0].has("number") if last else False


def _is_light(phrase: Phrase) -> bool:
    return all(
        _any(_LIGHT, term, phrase) and not term.has("own", "incorrect", "thing") for term in phrase
    )


def _affirmed(phrase: Phrase, wanted: Wanted) -> BlankVerdict:
    stances = _stances(phrase, wanted)
    answers, unclear, rivals = (
        [term for term, stance in zip(phrase, stances, strict=True) if stance is kind]
        for kind in (Stance.ANSWERS, Stance.UNCLEAR, Stance.RIVAL)
    )
    if answers and _is_list(phrase, rivals, unclear):
        return wrong("keyword-list")
    reasons = [term for term in phrase if term.has("reason")]
    if not answers and any(_any(wanted.expects.unsure, term, phrase) for term in reasons):
        return HELD  # the reason may show that the right thing was meant
    if mistaken := _named(phrase, answers, [*unclear, *rivals], wanted):
        return mistaken
    if not answers:
        return _other(phrase, wanted)
    if rivals or unclear:
        return wrong("hedge") if not unclear and _is_pair(phrase, rivals) else HELD
    if any(_any(wanted.expects.holds, term, phrase) for term in phrase):
        return HELD
    if not any(term.has("main") for term in answers):
        # An aside may complete a vague answer, but cannot overturn a wrong one.
        first = _affirmed([term for term in phrase if term.has("main")], wanted)
        if first.state == "wrong" and first.mistake != "no-number":
            return HELD
    if all(_any(wanted.expects.remark_on, term, phrase) for term in answers):
        return BlankVerdict("right", wanted.expects.remark)
    return RIGHT


def _is_list(phrase: Phrase, rivals: Phrase, unclear: Phrase) -> bool:
    """Say whether the blank strings several names of things together, with no grammar."""
    named = [term for term in rivals if term.has("variable", "statistic")]
    # An aside that names other sorts of thing is a comment, as in "not zero (reject H0)".
    listed = {term.term.name for term in named if term.has("main", "same_kind")}
    return _is_bare(phrase[1:]) and len(listed) >= (3 if unclear else 2)


def _is_pair(phrase: Phrase, rivals: Phrase) -> bool:
    """Say whether the blank is just two answers of one sort, as in "rises and falls"."""
    telling = [term for term in phrase if not _any(_LIGHT, term, phrase)]
    twins = all(term.has("same_kind", "opposes") and term.has("main") for term in rivals)
    joined = any(term.has("and") for term in phrase)
    return (
        joined and twins and len({term.term.name for term in telling}) == 2 and _is_bare(phrase[1:])
    )


def _is_bare(phrase: Phrase) -> bool:
    return all(term.has("tight") and term.has("head") for term in phrase)


def _named(phrase: Phrase, answers: Phrase, misfits: Phrase, wanted: Wanted) -> BlankVerdict | None:
    """Return the first known mistake that accounts for the blank.

    It must account for every term that does not fit, and leave little else. A long blank with
    one suspicious word is as likely to be a right answer in roundabout words.
    """
    context = _tags(phrase)
    for mistake in wanted.mistakes:
        if answers and not mistake.spoils:
            continue
        found = [
            term
            for term in phrase
            if not term.has("qualifier") and _any(mistake.found, term, phrase, context)
            # A word that can also be meant in a fitting sense spoils nothing.
            if not (answers and _has_fitting_sense(term, mistake.found, wanted, context))
        ]
        if not found:
            continue
        rest = [
            term
            for term in phrase
            if term not in found and term not in answers and not _any(_LIGHT, term, phrase, context)
        ]
        excused = all(_any(mistake.despite, term, phrase) for term in rest if term in misfits)
        if not excused or sum(not term.has("unit", "per") for term in rest) > _MOST_LEFT_OVER:
            continue
        if mistake.name != "wrong-number":
            return BlankVerdict(
                "wrong", mistake.message.format(found=found[0].term.name), mistake.name
            )
        if len(found) == 1:  # two may be one number, as in "85 in 1000"
            return wrong_number(found[0], wanted)
    return None


def _has_fitting_sense(term: Tagged, found: Pattern, wanted: Wanted, context: list[Tags]) -> bool:
    return any(
        not found.matches(sense, context) and _stance(sense, wanted, context) >= Stance.BESIDE
        for sense in term.senses
    )


def _other(phrase: Phrase, wanted: Wanted) -> BlankVerdict:
    """With no answer in it, a blank is wrong if it plainly names one other thing.

    Several meanings together may be a paraphrase of the answer. So may one, when the key is a
    course's own addition: "time" and "count" are also names of variables.
    """
    telling = [term for term in phrase if not _any(_LIGHT, term, phrase)]
    if len({term.term.name for term in telling}) != 1 or "added" in wanted.tags:
        return HELD
    context, term = _tags(phrase), telling[0]
    near = wanted.expects.beside + wanted.expects.unsure
    if all(_DEFINITE.matches(sense) and not near.matches(sense, context) for sense in term.senses):
        return wrong("other-meaning", found=term.term.name, hint=wanted.expects.hint)
    return HELD


def _stances(phrase: Phrase, wanted: Wanted) -> list[Stance]:
    context = _tags(phrase)
    return [max(_stance(sense, wanted, context) for sense in term.senses) for term in phrase]


def _stance(sense: Tags, wanted: Wanted, context: list[Tags]) -> Stance:
    for pattern, stance in (
        (wanted.expects.right, Stance.ANSWERS),
        (wanted.expects.beside, Stance.BESIDE),
        (wanted.expects.unsure, Stance.UNCLEAR),
        (_RIVALS, Stance.RIVAL),
    ):
        if pattern.matches(sense, context):
            return stance
    return Stance.UNCLEAR


def _any(pattern: Pattern, term: Tagged, phrase: Phrase, context: list[Tags] | None = None) -> bool:
    context = context or _tags(phrase)
    return any(pattern.matches(sense, context) for sense in term.senses)


def _tags(phrase: Phrase) -> list[Tags]:
    return list({sense for term in phrase for sense in term.senses})
