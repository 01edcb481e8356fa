"""Compare code with a solution's, whatever its own variables are called and however it is spaced.

Most questions have one natural answer of a line or two, so only a long solution can tell anything.
"""

import keyword
import re
from collections.abc import Collection, Iterable

from autograder.copying.phrases import Phrase, phrases

_TOKEN = re.compile(
    r"""(?P<aside>\#[^\n]*|"{3}.*?"{3})|"[^"\n]*"|'[^'\n]*'|\.?[^\W\d]\w*|[\d.]+|\*\*|\S""", re.S
)
_LENGTH = 6  # tokens in a phrase
_FEWEST, _SHARE = 20, 0.85
TELLING = 40  # phrases, over all of a student's answers
_ANY_NAME = "name"


def tokens(code: str, kept: Collection[str] = ()) -> list[str]:
    """Return the tokens but for parentheses. Every variable that is not `kept` has one name."""
    found = (each[0] for each in _TOKEN.finditer(code) if not each["aside"] and each[0] not in "()")
    return [
        _ANY_NAME
        if token.isidentifier() and token not in kept and not keyword.iskeyword(token)
        else token.replace("'", '"').replace(" ", "")
        for token in found
    ]


def given_phrases(codes: Iterable[str]) -> set[Phrase]:
    return {phrase for code in codes for phrase in phrases(tokens(code), _LENGTH)}


class SolutionCode:
    """One solution's code. What the student was shown, under any names, is anyone's."""

    def __init__(self, solution: str, given: set[Phrase], kept: Collection[str]) -> None:
        named, blind = (phrases(tokens(solution, names), _LENGTH) for names in (kept, ()))
        self._own = {own for own, bare in zip(named, blind, strict=True) if bare not in given}
        self._kept = kept

    def repeated_in(self, answer: str) -> int:
        """Count the solution's own phrases in the answer, if it is long and nearly all there."""
        if len(self._own) < _FEWEST:
            return 0
        shared = len(self._own.intersection(phrases(tokens(answer, self._kept), _LENGTH)))
        return shared if shared >= _SHARE * len(self._own) else 0
