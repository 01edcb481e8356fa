"""The verdict on one blank."""

from dataclasses import dataclass
from typing import Literal

from course.sentences.judging import catalogue


@dataclass(frozen=True)
class BlankVerdict:
    state: Literal["right", "wrong", "held"]
    message: str = ""  # for the student
    mistake: str = ""  # its name in the catalogue


RIGHT = BlankVerdict("right")
HELD = BlankVerdict("held")


def wrong(mistake: str, **parts: str) -> BlankVerdict:
    """Return a wrong verdict with one of the general messages in mistakes.toml."""
    message = catalogue.general().section("general")[mistake].format(**parts)
    return BlankVerdict("wrong", message.strip(), mistake)
