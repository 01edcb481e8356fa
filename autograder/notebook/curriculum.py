"""Which kinds of practice go with a unit, and with each of its questions."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from autograder.notebook.exams import is_exam

_ANY_MODEL = "any-model"


@dataclass(frozen=True)
class PracticeKind:
    title: str
    drill: str  # the function in autograder.bank.drills that writes one
    models: tuple[str, ...]
    questions: tuple[str, ...]  # those of the assignment whose mistakes it helps with


def practice_path(unit: str) -> str:
    """Return the notebook's place in a kit. The prefix tells its tab from the assignment's."""
    return f"practice/practice-{unit}.ipynb"


def practice_kinds(unit: str, source: Mapping[str, Any]) -> tuple[PracticeKind, ...]:
    """Go by the unit's name, unless its metadata give a model, another unit's name, or false."""
    ours = source.get("metadata", {}).get("regcourse")
    asked = ours.get("practice", unit) if isinstance(ours, Mapping) else unit
    if is_exam(source) or not asked:
        return ()
    asked = unit if asked is True else str(asked)
    if asked in shipped_practice():
        return tuple(_kind(title, entry) for title, entry in _tables()[asked].items())
    if asked == unit:
        return ()
    return tuple(
        _kind(title, {"models": [asked]} | entry)
        for title, entry in _tables()[_ANY_MODEL].items()
        if re.search(entry.get("if", ""), asked.replace(" ", ""))
    )


def shipped_practice() -> list[str]:
    return [name for name in _tables() if name != _ANY_MODEL]


def _kind(title: str, entry: Mapping[str, Any]) -> PracticeKind:
    models = tuple(entry.get("models", ["y ~ x"]))
    return PracticeKind(title, entry["drill"], models, tuple(entry.get("for", "").split()))


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
