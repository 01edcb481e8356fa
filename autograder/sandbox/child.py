"""One process as the grader sees it: ask it something, while a watchdog keeps it to its limits."""

import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from autograder.notebook.limits import MB, Limits
from autograder.sandbox import janitor
from autograder.sandbox.scratch import Scratch
from autograder.sandbox.wire import Channel, Message, WireError

TICK = 0.05
GRACE_SECONDS = 1.0  # for an interrupted process to answer, before it is killed
QUIET_SECONDS = 1.0  # even a busy machine gives a waiting process a turn within this time
_LINUX = sys.platform == "linux"


class EndedError(Exception):
    """The process is gone. `limit` names the field of Limits that it was killed for, if any."""

    def __init__(self, limit: str) -> None:
        super().__init__(limit)
        self.limit = limit


@dataclass
class _Wait:
    """One request's allowance."""

    seconds: float
    interrupted: bool = False


class Child:
    """A process of ours, which has only a time limit."""

    def __init__(self, process: psutil.Process, channel: Channel) -> None:
        self.process, self.channel = process, channel
        self.seconds_used = 0.0
        self.interrupted = False  # whether the last request ran out of time
        self._killed_for = ""
        self._wait: _Wait | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, requests: Sequence[Message], expected: Any, seconds: float) -> Any:
        """Send the messages and return the reply, or raise EndedError."""
        wait = self._wait = _Wait(seconds)
        try:
            self.channel.send(*requests)
            return self.channel.receive(expected)
        except WireError as error:
            raise EndedError(self._killed_for) from error
        finally:
            with self._lock:
                self._wait, self.interrupted = None, wait.interrupted

    def stop_watching(self) -> None:
        self._closed.set()

    def close(self) -> None:
        self.stop_watching()
        janitor.kill(self.process)
        janitor.await_end(self.process)
        for pipe in (self.channel.reader, self.channel.writer):
            with suppress(OSError):
                pipe.close()

    def limit_passed(self) -> str:
        return ""

    def _interrupt(self) -> None:
        self._kill("seconds")

    def _kill(self, limit: str) -> None:
        self._killed_for = self._killed_for or limit
        janitor.kill(self.process)

    def _watch(self) -> None:
        with suppress(psutil.Error):
            computed, then = sum(self.process.cpu_times()[:2]), time.monotonic()
            last_computed = then
            while not self._closed.wait(TICK) and not janitor.has_ended(self.process):
                before, computed = computed, sum(self.process.cpu_times()[:2])
                elapsed, then = time.monotonic() - then, time.monotonic()
                last_computed = then if computed > before else last_computed
                # A long gap means that the grader was held up too, as by Ctrl-Z or a shut lid.
                idle = min(elapsed, 2 * TICK) if self._is_idle(then - last_computed) else 0.0
                self._charge(max(computed - before, idle))
                if limit := self.limit_passed():
                    self._kill(limit)
        if not self._closed.is_set():
            self._kill("")  # whatever it started may still hold its pipe open

    def _is_idle(self, quiet_seconds: float) -> bool:
        """Tell sleeping, which counts as time used, from waiting for a processor or a disk."""
        if not _LINUX:  # where a sleeping process is reported as running too
            return quiet_seconds > QUIET_SECONDS
        return self.process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)

    def _charge(self, seconds: float) -> None:
        with self._lock:
            if (wait := self._wait) is None:
                return
            self.seconds_used += seconds
            wait.seconds -= seconds
            if wait.seconds < 0 and wait.interrupted:
                self._kill("seconds")
            elif wait.seconds < 0:
                wait.seconds, wait.interrupted = GRACE_SECONDS, True
                self._interrupt()


class StudentChild(Child):
    """A student's process. It is interrupted before it is killed, which keeps its variables."""

    def __init__(
        self,
        process: psutil.Process,
        channel: Channel,
        limits: Limits,
        scratch: Scratch,
        interrupt_file: Path | None,
    ) -> None:
        self._limits, self._scratch, self._interrupt_file = limits, scratch, interrupt_file
        self._memory_at_start, self._threads_at_start = _memory(process), process.num_threads()
        self._written_at_start = _written(process, 0)
        super().__init__(process, channel)

    def ask(self, requests: Sequence[Message], expected: Any, seconds: float) -> Any:
        if self._interrupt_file:
            self._interrupt_file.unlink(missing_ok=True)
        return super().ask(requests, expected, seconds)

    def limit_passed(self, memory_share: float = 1.0) -> str:
        limits = self._limits
        with suppress(psutil.Error):
            if _memory(self.process) - self._memory_at_start > memory_share * limits.memory_mb * MB:
                return "memory_mb"
            if self.process.num_threads() - self._threads_at_start > limits.threads:
                return "threads"
            written = _written(self.process, self.channel.bytes_received) - self._written_at_start
            if written > limits.disk_mb * MB:
                return "disk_mb"
        return "disk_mb" if self._scratch.holds_more_than(limits.disk_mb * MB) else ""

    def _interrupt(self) -> None:
        with suppress(OSError):
            if self._interrupt_file:
                self._interrupt_file.touch()
            else:
                os.kill(self.process.pid, signal.SIGINT)


def _memory(process: psutil.Process) -> int:
    """On Linux, the size that the kernel limits. Elsewhere the watchdog is the only limit."""
    memory = process.memory_info()
    return memory.vms if _LINUX else memory.rss


def _written(process: psutil.Process, to_us: int) -> int:
    """Count what was written, since a file that is deleted but still open is in no folder."""
    if sys.platform != "linux":
        return 0
    try:
        counters = _counters(process)
    except (AttributeError, ValueError, psutil.AccessDenied):  # no counters, or gVisor's own
        return 0
    return int(max(counters.write_bytes, counters.write_chars - to_us))


def _counters(process: Any) -> Any:
    try:
        return process.io_counters()
    except psutil.AccessDenied:
        from autograder.sandbox.own_root import as_student

        with as_student():
            return process.io_counters()
