"""How alike answers are, by TF-IDF on runs of three to five characters.

It sets the order of marking, and picks answers for a second look. It never gives a score.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

LETTERS_READ = 5000
FEWEST_FOR_A_SECOND_LOOK = 10
_PENALTY = 0.5
_BLOCK = 600  # answers that are compared with each other, which keeps the work linear in the class
_SHARE_LISTED = 0.05
_MOST_LISTED = 30
_LEAST_SURPRISE = 0.4  # as a share of the question's points


class Likeness:
    """Learns its weights from the first texts, and again whenever their number has doubled."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._learn(texts)

    def _learn(self, texts: Sequence[str]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

        self._rows = {text: row for row, text in enumerate(dict.fromkeys(["", *texts]))}
        self._learned_from = len(self._rows)
        self._weights = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, dtype=np.float32
        )
        self._vectors = self._weights.fit_transform(map(_readable, self._rows))

    def _rows_of(self, texts: Sequence[str]) -> list[int]:
        new = [text for text in dict.fromkeys(texts) if text not in self._rows]
        if len(self._rows) + len(new) > 2 * self._learned_from:
            self._learn([*self._rows, *new])
        elif new:
            from scipy.sparse import vstack

            added = self._weights.transform(map(_readable, new))
            self._vectors = vstack([self._vectors, added], format="csr")
            self._rows |= {text: row for row, text in enumerate(new, len(self._rows))}
        return [self._rows[text] for text in texts]

    def to(self, text: str, others: Sequence[str]) -> NDArray[Any]:
        """Return the cosine between this text and each of the others."""
        own, *rows = self._rows_of([text, *others])
        return np.asarray(self._vectors @ self._vectors[own].toarray().ravel())[rows]

    def among(self, texts: Sequence[str]) -> NDArray[Any]:
        rows = self._rows_of(texts)
        return np.asarray((self._vectors[rows] @ self._vectors[rows].T).toarray(), dtype=float)


def surprises(likeness: Likeness, texts: Sequence[str], scores: Sequence[float]) -> NDArray[Any]:
    """Return how far each score is from what the other answers would lead one to expect.

    That is its leave-one-out residual in a kernel ridge regression on likeness and log length.
    """
    found, given = np.zeros(len(texts)), np.asarray(scores, dtype=float)
    blocks = -(-len(texts) // _BLOCK)
    for first in range(blocks):
        own = texts[first::blocks]
        length = np.log1p([len(text) for text in own])
        length -= length.mean()
        kernel = likeness.among(own) + np.outer(length, length) + 1
        inverse = np.linalg.inv(kernel + _PENALTY * np.eye(len(own)))
        centered = given[first::blocks] - given[first::blocks].mean()
        found[first::blocks] = np.abs(inverse @ centered / np.diag(inverse))
    return found


def out_of_line(
    texts: Sequence[str], scores: Sequence[float], points: float
) -> list[tuple[int, list[int]]]:
    """Return the places of the most surprising scores, each with the two answers most like it."""
    if len(texts) < FEWEST_FOR_A_SECOND_LOOK:
        return []
    likeness = Likeness(texts)
    surprise = surprises(likeness, texts, scores)
    most = min(max(3, round(_SHARE_LISTED * len(texts))), _MOST_LISTED)
    listed = []
    for place in map(int, np.argsort(-surprise, kind="stable")[:most]):
        if surprise[place] > _LEAST_SURPRISE * points:
            nearest = np.argsort(-likeness.to(texts[place], texts), kind="stable")[:3]
            listed.append((place, [int(each) for each in nearest if each != place][:2]))
    return listed


def _readable(text: str) -> str:
    return text[:LETTERS_READ].strip() or "…"  # the vectorizer refuses texts that are all blank
