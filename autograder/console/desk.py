"""What a review works with, and what it needs of each thing that it asks about."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from autograder.console.screen import Screen
from autograder.notebook.outline import Entry, outline
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Marker
from course.errors import CourseError


class ReplyError(CourseError):
    """A reply that cannot be used. Nothing was saved."""


@dataclass(frozen=True)
class Desk:
    """What every task works with."""

    folder: CourseFolder
    unit: str
    source: dict[str, Any]
    screen: Screen
    marker: Marker
    unconfined: bool = False
    by_hand: set[Hashable] = field(default_factory=set)  # held words that get scores instead
    comments: dict[str, list[str]] = field(default_factory=dict)  # given so far, by question


@dataclass(frozen=True)
class Done:
    """What came of a reply."""

    said: str
    undo: Callable[[], object] | None = None  # None when nothing was saved
    then: Sequence["Asking"] = ()  # tasks that take this one's place


class Asking(Protocol):
    @property
    def key(self) -> Hashable:
        """What makes it the same task after the class has been graded again."""

    @property
    def topic(self) -> str:
        """The question's title, or the like. Tasks on one topic come together."""

    def show(self, desk: Desk, first: bool) -> None:
        """Show it, with what can be typed. `first` is set on reaching a new topic."""

    def answer(self, desk: Desk, reply: str) -> Done:
        """Save a decision at once, or raise ReplyError."""


def question_named(desk: Desk, typed: str) -> Entry:
    """Return the question with this name or number."""
    entries = outline(desk.source)
    by_name = {entry.name: entry for entry in entries}
    by_number = {str(place): entry for place, entry in enumerate(entries, 1)}
    if entry := (by_number | by_name).get(typed):
        return entry
    raise CourseError(f"There is no question {typed!r}. The questions: {', '.join(by_name)}.")
