"""The units that are being marked, and the work that goes on behind the markers' backs.

That is writing feedback pages, and grading again after a decision about words.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from autograder.batch.refresh import refresh_pages
from autograder.marking.board import FILES, WORDS, Board
from autograder.marking.handout import Handout
from autograder.marking.likeness import Likeness
from autograder.store.files import BusyError, course_lock, short_turn
from autograder.store.folder import CourseFolder
from autograder.store.submitted import submitters
from course.errors import CourseError

_PAUSE = 0.25  # seconds between looks at what there is to do
_QUIET = 0.5  # pages are written once nobody has asked for anything for this long,
_LONGEST_WAIT = 30  # or else after this long
_TURN = 0.02  # and for about this long at a time


class Office:
    """`regrade` grades a unit, or raises CourseError."""

    def __init__(
        self, folder: CourseFolder, units: Sequence[str], regrade: Callable[[str], object]
    ) -> None:
        self.folder, self.units, self._regrade = folder, units, regrade
        self.to_grade: dict[str, float] = {}  # the units that wait for it, and since when
        self.troubles: dict[str, str] = {}  # why a unit's last grading failed
        self.page_trouble = ""
        self._handouts: dict[str, Handout] = {}
        self._opening = {unit: threading.Lock() for unit in units}
        self._grading = threading.Lock()
        self._last_asked = 0.0

    def handed_in(self) -> list[str]:
        return [unit for unit in self.units if submitters(self.folder, unit)]

    @contextmanager
    def open(self, unit: str, *, all_files: bool = False) -> Iterator[Handout]:
        """Give the unit as it is now, to this thread alone."""
        self._last_asked = time.monotonic()
        handout = self._handout(unit)
        with handout.lock:
            handout.board.catch_up(all_files=all_files)
            yield handout

    def opened(self) -> list[Handout]:
        return list(self._handouts.values())

    def ask_to_grade(self, unit: str) -> None:
        with self._grading:
            self.to_grade[unit] = time.monotonic()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Keep pages and grades up to date meanwhile, and write the last pages at the end."""
        stop = threading.Event()
        writer, grader = (
            threading.Thread(target=job, args=[stop], daemon=True)
            for job in (self._keep_writing, self._keep_grading)
        )
        writer.start()
        grader.start()
        try:
            yield
        finally:
            stop.set()
            writer.join()
            with suppress(BusyError):  # `grade` and `export` write the pages themselves
                for handout in self.opened():
                    while self.write_pages(handout):
                        pass

    def write_pages(self, handout: Handout) -> bool:
        """Write a few of the pages that are out of date, and say whether any are left."""
        board = handout.board
        with handout.lock:
            board.catch_up()
        if not board.unwritten:
            return False
        with short_turn(self.folder), course_lock(self.folder):
            until = time.monotonic() + _TURN
            while board.unwritten and time.monotonic() < until:
                with handout.lock:
                    standing, inputs = board.standings[board.unwritten.pop()], board.inputs
                try:
                    refresh_pages(inputs, [standing])
                except (CourseError, OSError):
                    with handout.lock:
                        board.unwritten.add(standing.student)
                    raise
        return bool(board.unwritten)

    def _handout(self, unit: str) -> Handout:
        with self._opening[unit]:
            if unit not in self._handouts:
                self._handouts[unit] = Handout(Board(self.folder, unit))
            return self._handouts[unit]

    def _keep_writing(self, stop: threading.Event) -> None:
        pause, written = _PAUSE, time.monotonic()
        while not stop.wait(pause):
            pause, now = _PAUSE, time.monotonic()
            if now - self._last_asked < _QUIET and now - written < _LONGEST_WAIT:
                continue
            try:
                left = [self.write_pages(handout) for handout in self.opened()]
            except BusyError:
                continue
            except (CourseError, OSError) as error:  # `collect` may be moving the files
                self.page_trouble, pause = str(error), 20 * _PAUSE
                continue
            self.page_trouble = ""
            if not any(left):
                pause, written = 4 * _PAUSE, now
            elif now - self._last_asked >= _QUIET:
                pause = _TURN  # long enough for a command that waits to get its turn

    def _keep_grading(self, stop: threading.Event) -> None:
        self._get_ready()
        while not stop.wait(_PAUSE):
            for unit, asked in list(self.to_grade.items()):
                if time.monotonic() - asked < 4 * _PAUSE:
                    continue  # one run serves a whole row of decisions
                try:
                    self._regrade(unit)
                    self.troubles.pop(unit, None)
                except BusyError:
                    stop.wait(8 * _PAUSE)
                    continue
                except (CourseError, OSError) as error:
                    self.troubles[unit] = str(error)
                with self._grading:
                    if self.to_grade[unit] == asked:
                        del self.to_grade[unit]

    def _get_ready(self) -> None:
        """Do what is slow before a marker needs it, and grade what is new, as `review` does."""
        Likeness([])  # its library loads while no unit is locked
        for unit in self.handed_in():
            # The unit's page will say what failed.
            with suppress(CourseError, OSError), self.open(unit) as handout:
                board = handout.board
                if len(self.units) == 1 and any(each.stale for each in board.standings.values()):
                    self.ask_to_grade(unit)
                for topic in set(board.groups) - {WORDS, FILES}:
                    if len(board.groups[topic]) > 2:
                        handout.likeness(topic)
