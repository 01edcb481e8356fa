"""Turn the text of one blank into terms."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from course.sentences import lexicon
from course.sentences.grammar import combined
from course.sentences.lexicon import Phrase, Vocabulary
from course.sentences.meanings import Term
from course.sentences.numbers import NUMBER_WORDS, number_at
from course.sentences.spelling import Mended, mended, one_slip_from
from course.sentences.tokens import tokens

MAX_BLANK = 500


@dataclass(frozen=True)
class Reading:
    """What a blank says. One that is too long is not read at all."""

    terms: tuple[Term, ...] = ()
    empty: bool = False
    too_long: bool = False
    guessed: bool = False  # a misspelled word, or a part of a name, may have been meant as another

    @property
    def unknown(self) -> list[str]:
        return list(dict.fromkeys(term.words for term in self.terms if not term.known))


def read(
    text: str,
    words: Vocabulary,
    topic: Collection[str] | None = None,
    unknown_as: str | None = None,
    asked: str = "",
) -> Reading:
    """Read a blank.

    `topic` names the meanings that the question is about, if they are known. `unknown_as` is text
    to read in place of the words that are not understood. `asked` is the kind of meaning that the
    blank takes, which settles whether "no" denies something or is a level of a factor.
    """
    if len(text) > MAX_BLANK:
        return Reading(too_long=True)
    spelled = _spelled_out(text, words, asked)
    terms = _without_mixed_names(_terms(spelled, words, topic, asked), words)
    if unknown_as is not None:
        first = next((index for index, term in enumerate(terms) if not term.known), len(terms))
        later = [term for term in terms[first:] if term.known]
        terms = [*terms[:first], *looked_up(unknown_as, words, topic, asked), *later]
    guessed = any(meant.guessed for meant, _ in spelled) or _rests_on_a_hint(terms, words, topic)
    return Reading(tuple(combined(terms, words.rules)), empty=is_empty(text), guessed=guessed)


def may_hide_a_slip(text: str, words: Vocabulary) -> bool:
    """Say whether two words are one slip from a phrase, as "body miss" is from "body mass"."""
    pairs = (pair for pair in pairwise(tokens(text)) if pair not in words.phrases)
    return any(
        (*pair[:place], other, *pair[place + 1 :]) in words.phrases
        for pair in pairs
        for place, word in enumerate(pair)
        for other in one_slip_from(word, words.spellings)
    )


def is_empty(text: str) -> bool:
    return not text.strip(" \t\r\n\xa0_.…?-")


def meanings_in(text: str, vocabulary: str = "") -> frozenset[str]:
    """Return the meanings that a free label such as "Fitted mass, kg" mentions."""
    terms = read(text[:MAX_BLANK], lexicon.vocabulary(vocabulary), asked="variable").terms
    senses = [sense for term in terms for sense in term.senses if sense.kind != "logic"]
    return frozenset(name for sense in senses for name in (sense.id, *sense.classes))


def looked_up(
    text: str, words: Vocabulary, topic: Collection[str] | None = None, asked: str = ""
) -> list[Term]:
    """Return the text as terms, taking the longest phrase or number at each place."""
    return _terms(_spelled_out(text, words, asked), words, topic, asked)


def _terms(
    spelled: Sequence[tuple[Mended, str]],
    words: Vocabulary,
    topic: Collection[str] | None,
    asked: str,
) -> list[Term]:
    typed = [meant.word for meant, _ in spelled]
    terms: list[Term] = []
    start = 0
    while start < len(typed):
        names, end = _phrase_at(typed, start, words, topic, asked)
        number, number_end = number_at(typed, start) or (None, start)
        if number_end > end:
            names, end = (), number_end
        else:
            number, end = None, max(end, start + 1)
        senses = tuple(words.meanings[name] for name in names)
        term = Term(" ".join(typed[start:end]), senses, number)
        if not term.known:
            earlier = [terms.pop().words] if terms and not terms[-1].known else []
            term = Term(" ".join([*earlier, spelled[start][1]]))
        terms.append(term)
        start = end
    return terms


def _spelled_out(text: str, words: Vocabulary, asked: str) -> list[tuple[Mended, str]]:
    """Return each word as it was meant and as it was typed."""
    typed: list[str] = []
    for word in tokens(text, letter_a=("a",) in words.phrases and asked in ("level", "variable")):
        if word not in words.spellings and word in words.run_together:
            typed += words.run_together[word]
        elif word not in ("teh", "hte"):
            typed.append(word)
    meant = [mended(word, words.spellings) for word in typed]
    padded = ["", *(each.word for each in meant), ""]
    for index, (word, rivals, _) in enumerate(meant):
        # Its neighbors can settle a doubt: "spead" is "speed" after "wind", and not "spread".
        fitting = {
            words.phrases[pair]: each
            for each in (*rivals, word)
            for pair in ((padded[index], each), (each, padded[index + 2]))
            if pair in words.phrases
        }
        if len(fitting) == 1:
            meant[index] = Mended(fitting.popitem()[1])
    return list(zip(meant, typed, strict=True))


def _phrase_at(
    typed: Sequence[str], start: int, words: Vocabulary, topic: Collection[str] | None, asked: str
) -> tuple[tuple[str, ...], int]:
    """Find the longest phrase. One from another of the course's data sets is the last resort.

    Otherwise a penguin's "body mass" in vocabulary.toml would change how an elephant's is read.
    In turn, a question on penguins does not know the shipped variables: its student's "weight"
    is not the elephants' mass, and must not be called the wrong variable.
    """
    shared = topic is not None and not words.one_data_set
    aside = words.added.difference(topic or ()) if shared else frozenset()
    own_data = shared and not words.added_variables.isdisjoint(topic or ())
    last_resort: tuple[tuple[str, ...], int] = ((), start)
    for end in range(min(len(typed), start + words.longest), start, -1):
        phrase = tuple(typed[start:end])
        singular = (*phrase[:-1], phrase[-1].removesuffix("s"))
        names = words.phrases.get(phrase) or words.phrases.get(singular, ()) * (len(phrase[-1]) > 3)
        if names and len(phrase[-1]) > 3:  # "balances" cancels out, and is a column's plural too
            own = words.added.intersection(words.phrases.get(singular, ())).difference(names)
            names = (*names, *sorted(own)) if words.added.isdisjoint(names) else names
        names = _as_asked(phrase, names, words, topic, asked)
        if own_data:
            names = tuple(name for name in names if not _is_foreign(name, words, topic or ()))
        if wanted := tuple(name for name in names if name not in aside):
            return wanted, end
        if names and not last_resort[0]:
            last_resort = (names, end)
    return last_resort


def _as_asked(
    phrase: Phrase,
    names: tuple[str, ...],
    words: Vocabulary,
    topic: Collection[str] | None,
    asked: str,
) -> tuple[str, ...]:
    """Choose between the data's use of a phrase and its everyday one.

    Data have columns called `am` and `vs`, and levels called "no", "low" and 4. These are names
    in a blank that asks for such a name, and anywhere else they are the everyday words.
    """
    if words.added.isdisjoint(names):
        return names
    senses = [words.meanings[name] for name in names]
    everyday = [sense for sense in senses if sense.id not in words.added]
    theirs = [sense for sense in senses if sense.id in words.added]
    fitting = [sense for sense in theirs if sense.kind == asked]
    joins = any(sense.kind in ("logic", "filler") for sense in everyday)
    if asked == "variable" and joins and topic is not None:
        fitting = [sense for sense in fitting if sense.id in topic]
    if asked == "level" and len({sense.column for sense in fitting}) < len(fitting):
        return ()  # two levels of one factor, such as "a" and "A", cannot be told apart
    if fitting and (joins or asked == "level"):
        senses = fitting
    elif not fitting and (joins or _is_number(phrase)):
        senses = everyday
    elif everyday and not fitting:
        in_use = [s for s in theirs if s.kind != "level" and (topic is None or s.id in topic)]
        senses = everyday + in_use
    return tuple(sense.id for sense in senses)


def _is_number(phrase: Phrase) -> bool:
    return number_at(phrase, 0) is not None and all(
        word in NUMBER_WORDS or not word.isalpha() for word in phrase
    )


def _without_mixed_names(terms: list[Term], words: Vocabulary) -> list[Term]:
    """Make "flipper depth" unknown, where each word alone is a hint at a different variable."""
    result: list[Term] = []
    for term in terms:
        before = result[-1] if result else Term("")
        one, other = (_variables(each) if _only_names(each) else set() for each in (before, term))
        hinted = _is_hint(before, words) or _is_hint(term, words)
        owner = before.tags & {"body", "usual_case"} and words.added.isdisjoint(before.tags)
        anothers = owner and other and _is_hint(term, words)
        if anothers or (hinted and one and other and one.isdisjoint(other)):
            term = Term(f"{result.pop().words} {term.words}")
        result.append(term)
    return result


def _rests_on_a_hint(terms: list[Term], words: Vocabulary, topic: Collection[str] | None) -> bool:
    """Say whether a variable that the sentence is not about is named by no more than a hint."""
    return topic is not None and any(
        _is_hint(term, words) and _variables(term) and _variables(term).isdisjoint(topic)
        for term in terms
    )


def _is_hint(term: Term, words: Vocabulary) -> bool:
    return term.words in words.hints or term.words.removesuffix("s") in words.hints


def _only_names(term: Term) -> bool:
    return all(sense.kind in ("variable", "level") or sense.id == "width" for sense in term.senses)


def _variables(term: Term) -> set[str]:
    return {sense.id for sense in term.senses if sense.kind == "variable"}


def _is_foreign(name: str, words: Vocabulary, topic: Collection[str]) -> bool:
    return words.meanings[name].kind == "variable" and name not in words.added and name not in topic
