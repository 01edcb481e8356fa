"""A unit's pool of problems, which is one file that needs nothing beside it."""

import gzip
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course.errors import CourseError

SUFFIX = ".json.gz"


@dataclass(frozen=True)
class Problem:
    """It asks for numbers, for one of its options, or for the blanks of a sentence."""

    id: str
    kind: str
    prompt: str  # HTML, as are the hint and the worked answer
    hint: str
    worked: str
    answer: Sequence[str]  # what the worked answer types into each box
    values: Sequence[float] = ()
    percent: bool = False  # its value is a percentage, so a typed % changes nothing
    options: Sequence[str] = ()
    sentence: Mapping[str, Any] = field(default_factory=dict)  # a plain `Key`
    # Each has a name, a message, and the values or the option's letter that it `gives`.
    mistakes: Sequence[Mapping[str, Any]] = ()


@dataclass(frozen=True)
class Pool:
    unit: str
    problems: Sequence[Problem]
    stamp: str = ""  # of all that it was made from

    @property
    def kinds(self) -> list[str]:
        """Return the kinds' titles, in the lecture's order."""
        return list(dict.fromkeys(problem.kind for problem in self.problems))

    def to_bytes(self) -> bytes:
        return gzip.compress(json.dumps(self, default=vars).encode(), mtime=0)


def read_pool(path: Path) -> Pool:
    try:
        plain = json.loads(gzip.decompress(path.read_bytes()))
        return Pool(plain["unit"], [Problem(**each) for each in plain["problems"]], plain["stamp"])
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f"{path} cannot be read as practice problems. Delete it, and run the newest kit's "
            "start.py again to put it back. Your progress is kept elsewhere."
        ) from error
