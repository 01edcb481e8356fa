"""What a student has done, and so which problem comes next."""

import json
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from course.practice.problems import Pool, Problem

IN_A_ROW = 2  # right at the first try, for a kind to count as learned
_GAP = 2  # other problems, before a missed kind comes back


@dataclass(frozen=True)
class Turn:
    """The first judged try at a problem. It goes by kind, so it outlasts a change of pool."""

    kind: str
    problem: str
    outcome: str  # "right", "missed" or "skipped"
    mistakes: Sequence[str] = ()


@dataclass(frozen=True)
class KindRecord:
    kind: str
    tried: int
    right: int
    run: int  # right answers since the last miss
    mistakes: Sequence[str]  # of the last miss

    @property
    def learned(self) -> bool:
        return self.run >= IN_A_ROW

    @property
    def owed(self) -> bool:
        return self.right < self.tried and not self.learned


def read_turns(path: Path) -> list[Turn]:
    """A line that a crash cut short costs that line alone."""
    turns = []
    with suppress(OSError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                turns.append(Turn(**json.loads(line)))
    return turns


def add_turn(path: Path, turn: Turn) -> None:
    """Only ever append, so that two open notebooks cannot undo each other's work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{json.dumps(vars(turn))}")


def record_of(kind: str, turns: Sequence[Turn]) -> KindRecord:
    tries = [turn for turn in turns if turn.kind == kind and turn.outcome != "skipped"]
    misses = [place for place, turn in enumerate(tries) if turn.outcome != "right"]
    run = len(tries) - 1 - max(misses, default=-1)
    mistakes = tries[misses[-1]].mistakes if misses else ()
    return KindRecord(kind, len(tries), len(tries) - len(misses), run, mistakes)


def next_kind(kinds: Sequence[str], turns: Sequence[Turn]) -> str:
    """Go round the kinds not yet learned. A missed one cuts in, at most every other turn."""
    last = dict.fromkeys(kinds, -1) | {turn.kind: place for place, turn in enumerate(turns)}
    waiting = [record_of(kind, turns) for kind in sorted(kinds, key=last.__getitem__)]
    rested = [each for each in waiting if last[each.kind] < max(0, len(turns) - _GAP)]
    just_came_back = bool(turns) and record_of(turns[-1].kind, turns[:-1]).owed
    owed = [each for each in rested if each.owed and not just_came_back]
    return (owed or [each for each in rested if not each.learned] or waiting)[0].kind


def next_problem(pool: Pool, kind: str, turns: Sequence[Turn]) -> Problem:
    """Return one that has not been seen, or else the one that was seen longest ago."""
    last = {turn.problem: place for place, turn in enumerate(turns)}
    problems = [problem for problem in pool.problems if problem.kind == kind]
    return min(problems, key=lambda problem: (last.get(problem.id, -1), random.random()))
