"""Hand what waits to one marker each, like answers in a row, and remember each marker's way."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from math import inf

from autograder.marking.board import FILES, WORDS, Board
from autograder.marking.likeness import Likeness
from autograder.store.gradebook import Marker

LEASE_SECONDS = 600  # without a sign of life, after which an answer returns to the queue
MOST_UNDONE = 200


@dataclass(frozen=True)
class Lease:
    marker: Marker
    key: Hashable
    until: float


@dataclass(frozen=True)
class Undoable:
    undo: Callable[[], object]
    student: str = ""  # whose answer it was
    address: str = ""  # of the page on which it was done
    comment: str = ""  # that was typed with it


@dataclass
class Seat:
    """One marker's way through one topic."""

    last_text: str | None = None
    skipped: set[Hashable] = field(default_factory=set)
    apart: set[Hashable] = field(default_factory=set)  # groups to be marked one by one
    trail: list[str] = field(default_factory=list)  # a student of each answer that they left
    done: deque[Undoable] = field(default_factory=lambda: deque(maxlen=MOST_UNDONE))

    def leave(self, student: str) -> None:
        if student not in self.trail:
            self.trail.append(student)


class Handout:
    """A unit's board, and who is on what. Hold `lock` while using either."""

    def __init__(self, board: Board, clock: Callable[[], float] = time.monotonic) -> None:
        self.board, self.lock, self._clock = board, threading.RLock(), clock
        self._claims: dict[str, dict[Marker, Lease]] = defaultdict(dict)
        self._seats: dict[tuple[Marker, str], Seat] = defaultdict(Seat)
        self._likeness: dict[str, Likeness] = {}

    def seat(self, marker: Marker, topic: str) -> Seat:
        return self._seats[marker, topic]

    def claims(self, topic: str) -> list[Lease]:
        return [each for each in self._claims[topic].values() if each.until > self._clock()]

    def next_key(self, marker: Marker, topic: str) -> Hashable | None:
        """Lease what this marker has open, or else the likest of what nobody has."""
        while (key := self._choose(marker, topic)) is not None:
            # A file can be replaced at any time, and nothing in the gradebook tells of that.
            self.board.catch_up([min(self.board.groups[topic][key].students)])
            if key in self.board.groups[topic]:
                self.claim(marker, topic, key)
                return key
        self._claims[topic].pop(marker, None)
        return None

    def claim(self, marker: Marker, topic: str, key: Hashable) -> Marker | None:
        """Take it, or return the other marker who has it."""
        for other in self.claims(topic):
            if other.key == key and other.marker != marker:
                return other.marker
        self._claims[topic][marker] = Lease(marker, key, self._clock() + LEASE_SECONDS)
        return None

    def renew(self, marker: Marker, topic: str) -> Marker | None:
        """Keep what this marker has open, or return who has taken it since their claim lapsed."""
        own = self._claims[topic].get(marker)
        return self.claim(marker, topic, own.key) if own else None

    def skip(self, marker: Marker, topic: str) -> None:
        if own := self._claims[topic].pop(marker, None):
            self.seat(marker, topic).skipped.add(own.key)

    def release(self, marker: Marker, topic: str) -> None:
        """Let the claim lapse. If it is still open in another tab, that can renew it."""
        if own := self._claims[topic].get(marker):
            self._claims[topic][marker] = replace(own, until=-inf)

    def release_all(self, whose: Callable[[Marker], bool]) -> None:
        for topic, claims in self._claims.items():
            for marker in filter(whose, list(claims)):
                self.release(marker, topic)

    def likeness(self, topic: str) -> Likeness:
        if topic not in self._likeness:
            self._likeness[topic] = Likeness([mark.answer for _, mark in self.board.marks(topic)])
        return self._likeness[topic]

    def _choose(self, marker: Marker, topic: str) -> Hashable | None:
        groups, seat = self.board.groups[topic], self.seat(marker, topic)
        taken = {each.key for each in self.claims(topic) if each.marker != marker}
        own = self._claims[topic].get(marker)
        if own and own.key in groups and own.key not in taken:
            return own.key
        passed = taken | seat.skipped
        free = [(key, group) for key, group in groups.items() if key not in passed]
        if not free:
            return None
        if seat.last_text is None or topic in (WORDS, FILES) or len(free) == 1:
            return max(free, key=lambda pair: len(pair[1].students))[0]
        cosines = self.likeness(topic).to(seat.last_text, [group.text for _, group in free])
        return free[int(cosines.argmax())][0]
