"""One student's process as the grader drives it, started again whenever it has to be killed."""

import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.sandbox.child import EndedError, StudentChild
from autograder.sandbox.launcher import Launcher, LaunchError
from autograder.sandbox.wire import Call, CellDone, Fetch, RunCell, Stopped, UseModel, Value

MAX_STARTS = 30
SECOND_LOOK_SECONDS = 2.0  # for what has used up its time once already
# A process that keeps this share of its memory would leave the later answers too little.
_FULL, _FULL_AFTER_ERROR = 0.9, 0.5
_QUICK_SECONDS = 0.003  # too short to use up anything, and measuring takes a tenth of it
_Request = RunCell | UseModel | Fetch | Call


class UnfinishedError(Exception):
    """The notebook cannot be run to its end. The message is a sentence for the student."""


@dataclass(frozen=True)
class Attempt:
    """What came of a request. There is no reply if the process had to be given up."""

    reply: Any
    stopped: str = ""  # completes "The cell ..." and "Your function ..."


class StudentProcess:
    def __init__(
        self,
        launcher: Launcher,
        libraries: Collection[str] = (),
        files: Mapping[str, Path] | None = None,
    ) -> None:
        self._files = files or {}
        self._launcher, self._limits, self._libraries = launcher, launcher.limits, libraries
        self._child: StudentChild | None = None
        self._history: list[tuple[_Request, float | None]] = []  # with its lead, if it was stopped
        self._read: dict[str, list[str]] = {}  # the names that each fetched function reads
        self._stopped: dict[str, Stopped] = {}
        self.stopped_before: set[str] = set()  # the functions that have run into a limit
        self._starts = 0
        self._seconds_used = 0.0

    def run(self, request: RunCell | UseModel) -> Attempt:
        attempt = self._attempt(request, self._limits.seconds)
        if attempt.reply:
            self._history.append((request, attempt.reply.lead_seconds if attempt.stopped else None))
            self._stopped.clear()  # the cell may have mended them
        return attempt

    def fetch(self, request: Fetch) -> Value:
        attempt = self._attempt(request, self._limits.seconds)
        if attempt.stopped:
            return Value(b"", f"a stop: it {attempt.stopped}")
        value: Value = attempt.reply
        self._history.append((request, None))
        self._read[request.name] = value.read
        return value

    def call(self, request: Call) -> Value | Stopped:
        if request.name in self._stopped:
            return self._stopped[request.name]
        answers = tuple(name for name in self._read.get(request.name, ()) if name in self._read)
        # One endless function must not cost the full time again in each answer that calls it.
        # Such an answer gets a second run if it fails, so the shorter time takes no points away.
        seconds = self._limits.seconds
        if self.stopped_before.intersection(answers):
            seconds = min(seconds, SECOND_LOOK_SECONDS)
        attempt = self._attempt(request, seconds)
        if not attempt.stopped and attempt.reply.error != "MemoryError":
            value: Value = attempt.reply
            return value
        stopped = Stopped(attempt.stopped or self._in_words("memory_mb"), answers)
        self._stopped[request.name] = stopped
        self.stopped_before.add(request.name)
        return stopped

    def close(self) -> None:
        if child := self._child:
            self._child = None
            self._seconds_used += child.seconds_used
            self._launcher.end(child)

    def _attempt(self, request: _Request, seconds: float) -> Attempt:
        # A death without a known cause may have come from outside, so it has to happen twice.
        for _ in range(2):
            child, began = self._running(), time.monotonic()
            try:
                reply = self._ask(child, request, seconds)
            except EndedError as ended:
                limit = ended.limit
            else:
                quick = isinstance(request, Call) and time.monotonic() - began < _QUICK_SECONDS
                harmless = isinstance(request, Fetch) or (quick and not reply.error)
                share = _FULL_AFTER_ERROR if reply.error == "MemoryError" else _FULL
                if not (limit := "" if harmless else child.limit_passed(share)):
                    return Attempt(reply, self._in_words("seconds") if child.interrupted else "")
            self.close()
            if self._launcher.server_died():
                raise LaunchError("the server has died")
            if limit:
                break
        return Attempt(None, self._in_words(limit))

    def _ask(self, child: StudentChild, request: _Request, seconds: float) -> Any:
        if self._seconds_used + child.seconds_used > self._limits.notebook_seconds:
            allowed = self._limits.notebook_seconds
            raise UnfinishedError(f"The notebook ran for more than {allowed:g} seconds in all.")
        expected = Value if isinstance(request, Fetch | Call) else CellDone
        return child.ask([request], expected, seconds)

    def _running(self) -> StudentChild:
        """Return the process, after bringing a new one to where the last one was."""
        if self._child:
            return self._child
        self._starts += 1
        if self._starts > MAX_STARTS:
            raise UnfinishedError("The notebook had to be started again too many times.")
        child = self._child = self._launcher.student(self._libraries, self._files)
        limit = self._limits.seconds
        for request, lead in self._history:
            # One that was stopped gets time enough to reach the statement that did not end.
            seconds = 2 * limit if lead is None else min(limit, 2 * lead + SECOND_LOOK_SECONDS)
            try:
                self._ask(child, request, seconds)
                same = lead is not None or not child.interrupted
            except EndedError:
                same = False
            if not same:
                raise LaunchError("a cell that had run did not finish when it was run again")
        return child

    def _in_words(self, limit: str) -> str:
        limits = self._limits
        return {
            "seconds": f"did not finish within {limits.seconds:g} seconds",
            "memory_mb": f"needed more than {limits.memory_mb:g} MB of memory",
            "disk_mb": f"wrote more than {limits.disk_mb:g} MB of files",
            "threads": f"started more than {limits.threads:g} threads",
        }.get(limit, "made Python crash or exit")
