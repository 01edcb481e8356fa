"""Compare an answer in words with a solution's, by the pairs of neighbouring words that they share.

A right answer needs the solution's ideas and its terms, but not their order.
"""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from autograder.copying.phrases import Phrase, phrases

_WORD = re.compile(r"[^\W_]+")
_STEM = 5  # letters, so that another ending or a late typo leaves a word the same
_FEWEST_PAIRS, _SHARE = 10, 0.55
# A synonym breaks two pairs, and leaves the other words in their order.
_SHARE_IF_IN_ORDER, _IN_ORDER = 0.4, 0.75
_RUN, _OWN_PAIRS_IN_RUN = 16, 8  # words in a row, which find one sentence that was lifted whole


def words(text: str) -> list[str]:
    return [word[:_STEM] for word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold())]


def given_pairs(texts: Iterable[str]) -> set[Phrase]:
    return {pair for text in texts for pair in phrases(words(text), 2)}


class SolutionWords:
    """One solution's words. The pairs that the lecture or the assignment has are anyone's."""

    def __init__(self, solution: str, given: set[Phrase]) -> None:
        said = self._said = words(solution)
        self._own = set(phrases(said, 2)) - given
        self._runs = {
            run
            for run in phrases(said, _RUN)
            if len(self._own.intersection(phrases(run, 2))) >= _OWN_PAIRS_IN_RUN
        }

    def is_in(self, answer: str) -> bool:
        said = words(answer)
        shared = len(self._own.intersection(phrases(said, 2)))
        if shared >= _FEWEST_PAIRS:
            share = shared / len(self._own)
            in_order = LCSseq.similarity(self._said, said) / len(self._said)
            if share >= _SHARE or (share >= _SHARE_IF_IN_ORDER and in_order >= _IN_ORDER):
                return True
        return shared >= _OWN_PAIRS_IN_RUN and not self._runs.isdisjoint(phrases(said, _RUN))


def shared_parts(answer: str, solution: str) -> list[tuple[str, bool]]:
    """Cut the answer into parts, and say of each whether the solution has its words in a row."""
    found, theirs = list(_WORD.finditer(answer)), set(phrases(words(solution), 3))
    said = ["".join(words(each[0])) for each in found]
    spans: list[list[int]] = []
    for place, phrase in enumerate(phrases(said, 3)):
        if phrase not in theirs:
            continue
        if spans and found[place].start() < spans[-1][1]:
            spans[-1][1] = found[place + 2].end()
        else:
            spans.append([found[place].start(), found[place + 2].end()])
    cuts = [0, *(cut for span in spans for cut in span), len(answer)]
    return [(answer[a:b], bool(n % 2)) for n, (a, b) in enumerate(pairwise(cuts)) if a < b]
