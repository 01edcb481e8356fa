"""A process that imports the libraries once, so that many servers can be forked from it.

It knows no unit, so it can be at work while the grader is still finding out what there is to grade.
"""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import IO

from autograder.sandbox.confinement import can_fork
from autograder.sandbox.spawning import spawn
from autograder.sandbox.wire import Channel, Fork, Ready, StartUp

_running: ContextVar["Preloader | None"] = ContextVar("preloader", default=None)


@contextmanager
def preloading() -> Iterator["Preloader | None"]:
    """Yield a preloader, where there can be one. Its servers end with it.

    Inside another such block, yield that block's.
    """
    if _running.get() or not can_fork():
        yield _running.get()
        return
    with closing(Preloader()) as preloader:
        before = _running.set(preloader)
        try:
            yield preloader
        finally:
            _running.reset(before)


class Preloader:
    def __init__(self) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            streams = {"stdin": theirs, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            self._process = spawn("server", cwd="/", **streams)
        assert self._process.stdout
        self._replies = Channel(self._process.stdout, self._process.stdout)
        self._one_at_a_time = threading.Lock()

    def fork(self, settings: StartUp, control: socket.socket) -> tuple[int, IO[bytes]]:
        """Return a new server's process id and its output. It keeps to this thread's processors."""
        processors = tuple(os.sched_getaffinity(0)) if sys.platform == "linux" else ()
        reader, its_output = os.pipe()
        try:
            with self._one_at_a_time:
                request = Fork("server", (), settings, processors)
                request.send(self._control, control.fileno(), its_output)
                return self._replies.receive(Ready).pid, os.fdopen(os.dup(reader), "rb")
        finally:
            os.close(reader)
            os.close(its_output)

    def close(self) -> None:
        with self._control, self._process:
            self._process.kill()
