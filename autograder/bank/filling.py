"""Fill a unit's pool with practice problems. Nothing of the course's data or notebooks goes in."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from markdown_it import MarkdownIt

from autograder.bank.drills import DRILLS
from autograder.bank.drills.draw import Draw
from autograder.bank.drills.stories import STORIES, parts_of
from autograder.bank.intake import vocabulary_of
from autograder.bank.standalone import Standalone
from autograder.bank.wording import figure
from autograder.notebook.curriculum import PracticeKind
from autograder.questions.mistakes.mistake import quietly
from autograder.questions.sentences.hidden_test import plain_key
from course.data_files import PACKAGE
from course.practice.problems import Pool, Problem
from course.practice.replies import APART

POOL_SIZE = 300
_TRIES = 8  # for each problem that is wanted
_GIVE_UP = 30  # draws with no problem at all show that a kind does not suit its model
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_LABEL = "<p><small>The data and numbers in this problem are simulated.</small></p>"


@lru_cache(maxsize=32)
def filled(unit: str, kinds: tuple[PracticeKind, ...]) -> Pool:
    """Return the same pool every time, with an equal share for each kind that suits its model."""
    for kind in kinds:
        for model in kind.models:
            parts_of(model)  # a model that an instructor mistyped is named before any work
    suited = [kind for kind in kinds if quietly(problems_of, [kind, 1])]
    each = math.ceil(POOL_SIZE / len(suited))
    problems = [problem for kind in suited for problem in quietly(problems_of, [kind, each])]
    return Pool(unit, problems, stamp_of(kinds))


def stamp_of(kinds: Sequence[PracticeKind]) -> str:
    """Return a digest of all that a pool is made from, so that a saved one can be used again."""
    return hashlib.sha256(_code_digest() + repr(kinds).encode()).hexdigest()


@cache
def _code_digest() -> bytes:
    bank = Path(__file__).parent
    folders = (bank, bank.with_name("questions"), PACKAGE / "sentences", PACKAGE / "practice")
    files = (p for top in folders for p in sorted(top.rglob("*")) if p.suffix in (".py", ".toml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def problems_of(kind: PracticeKind, wanted: int) -> list[Problem]:
    found: dict[str, Problem] = {}
    for draw in _draws(kind, max(_TRIES * wanted, _GIVE_UP)):
        written = DRILLS[kind.drill](draw)
        if written and (problem := _problem(kind.title, written, draw)):
            found.setdefault(problem.id, problem)
        if len(found) == wanted:
            break
    return list(found.values())


def _draws(kind: PracticeKind, count: int) -> Iterator[Draw]:
    """Take the models in turn, shifted on each round so that each meets every story."""
    for number in range(count):
        turn = number % len(STORIES) + number // len(STORIES)
        yield Draw(kind.title, kind.models[turn % len(kind.models)], number)


def _problem(title: str, written: Standalone, draw: Draw) -> Problem | None:
    if written.frame:
        parts = _sentence(written, draw)
    elif written.options:
        gives = [_plain(each.name, each.message, each.result) for each in written.mistakes]
        parts = {"answer": [written.key], "options": written.options, "mistakes": gives}
    elif not (parts := _values(written)):
        return None
    prompt = _MARKDOWN.render(written.prompt) + written.picture
    name = hashlib.sha256(f"{prompt}{written.frame}{sorted(written.options)}".encode())
    return Problem(
        name.hexdigest()[:12],
        title,
        _LABEL + prompt,
        _MARKDOWN.render(written.hint),
        _MARKDOWN.render(written.worked),
        **parts,
    )


def _sentence(written: Standalone, draw: Draw) -> dict[str, Any]:
    study = draw.study
    key = plain_key(
        written.frame,
        *written.key,
        fit=study.fit,
        vocabulary=vocabulary_of(study),
        kinds=written.kinds,
    )
    blanks = [part.partition("]")[0] for part in written.model_answer.split("[")[1:]]
    return {"answer": blanks, "sentence": key}


def _values(written: Standalone) -> dict[str, Any]:
    """Return nothing if the answer is zero, or if some mistake would come close to it by luck."""
    key = np.atleast_1d(written.key).astype(float)
    if np.abs(key).min() < 1e-9:
        return {}
    seen: list[np.ndarray] = []
    mistakes = []
    for mistake in written.mistakes:
        gives = np.atleast_1d(mistake.result).astype(float)
        if np.allclose(gives, key, rtol=APART, atol=0):
            return {}
        if np.isfinite(gives).all() and not any(np.allclose(gives, v, APART, 0) for v in seen):
            seen.append(gives)
            mistakes.append(_plain(mistake.name, mistake.message, gives.round(12).tolist()))
    answer = {"answer": [figure(value, 4) for value in key], "values": key.tolist()}
    return answer | {"mistakes": mistakes, "percent": written.percent}


def _plain(name: str, message: str, gives: object) -> dict[str, object]:
    return {"name": name, "message": message, "gives": gives}
