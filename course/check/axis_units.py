"""The units that an axis label gives, as both the self-check and grading read them."""

from itertools import takewhile

from course.sentences.lexicon import Vocabulary
from course.sentences.meanings import Meaning
from course.sentences.reading import MAX_BLANK, read
from course.sentences.tokens import tokens


def units_in(label: str, words: Vocabulary) -> list[Meaning]:
    """A column's name, such as `body_mass_g`, is read as one phrase, and may end on its unit."""
    texts = [label, *tokens(label[:MAX_BLANK])[-1:]]
    return [sense for text in texts for sense in _senses(text, words) if sense.kind == "unit"]


def lacks_its_unit(label: str, words: Vocabulary) -> bool:
    """Say whether it names a variable that has a unit, and no unit at all, right or wrong."""
    # The log of a mass has no unit. A mass "on a log scale" still has.
    unlogged = takewhile(lambda sense: sense.id != "log", _senses(label, words))
    has_one = any(sense.kind == "variable" and sense.unit for sense in unlogged)
    return has_one and not units_in(label, words)


def _senses(text: str, words: Vocabulary) -> list[Meaning]:
    terms = read(text[:MAX_BLANK], words, asked="variable").terms
    return [sense for term in terms for sense in term.senses]
