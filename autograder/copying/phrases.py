"""Runs of neighbouring words or tokens, by which two texts are compared."""

from collections.abc import Sequence

Phrase = tuple[str, ...]


def phrases(tokens: Sequence[str], length: int) -> list[Phrase]:
    return list(zip(*(tokens[start:] for start in range(length)), strict=False))
