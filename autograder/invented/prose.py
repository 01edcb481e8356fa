"""Varied answers to an open question, and the marks that an invented instructor gives them."""

import random
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Phrases:
    openings: list[str]
    items: list[list[str]]  # for each item of the rubric, ways to earn it
    slips: list[list[str]]  # each a sentence that earns nothing, and the comment on it
    closings: list[str]

    def compose(self, luck: random.Random) -> str:
        said = [luck.choice(ways) for ways in self.items if luck.random() < 0.7]
        if not said or (len(said) < len(self.items) and luck.random() < 0.4):
            said.append(luck.choice(self.slips)[0])
        opening, closing = (luck.choice([*each, "", ""]) for each in (self.openings, self.closings))
        return " ".join([opening, *said, closing]).strip()

    def distinct(self, count: int) -> list[str]:
        luck, found = random.Random(0), dict[str, None]()
        while len(found) < count:
            found[self.compose(luck)] = None
        return list(found)

    def earned(self, answer: str) -> list[int]:
        """Return the places in the rubric, from 0, of the items that this answer earns."""
        return [at for at, ways in enumerate(self.items) if any(way in answer for way in ways)]

    def comment(self, answer: str) -> str:
        return next((comment for slip, comment in self.slips if slip in answer), "")


@cache
def phrases(question: str) -> Phrases | None:
    tables = tomllib.loads(Path(__file__).with_name("open_answers.toml").read_text("utf-8"))
    return Phrases(**tables[question]) if question in tables else None
