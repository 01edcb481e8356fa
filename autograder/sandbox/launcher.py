"""Start the processes: forked from a warm server on Linux, and each on its own elsewhere."""

import os
import socket
import subprocess
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
import psutil

from autograder.notebook.cell import cells_of
from autograder.notebook.data_use import modules_imported, tables_loaded
from autograder.notebook.limits import MB
from autograder.notebook.unit import Unit
from autograder.sandbox import janitor
from autograder.sandbox.child import Child, EndedError, StudentChild
from autograder.sandbox.confinement import NOT_LINUX, ConfinementError
from autograder.sandbox.preloader import Preloader
from autograder.sandbox.scratch import Scratch
from autograder.sandbox.spawning import spawn
from autograder.sandbox.wire import Channel, Fork, Ready, Role, StartUp, WireError

START_SECONDS = 300


class LaunchError(Exception):
    """A process could not be started, which is never a student's doing."""


class Launcher:
    """Owns a scratch folder, its janitor and every process that uses it."""

    def __init__(
        self, unit: Unit, confined: bool, fork: bool, preloader: Preloader | None = None
    ) -> None:
        if confined and not fork:
            raise ConfinementError(NOT_LINUX)
        self.limits, self.fork = unit.limits, fork
        self._preloader = preloader if fork else None
        self.data_problem = ""
        self.scratch = Scratch.make()
        uses = sorted(tables_loaded(unit.cells)), modules_imported(cells_of(unit.source))
        private, scratch = str(unit.home or self.scratch.root), str(self.scratch.root)
        self._start_up = StartUp("server", private, *uses, scratch, unit.limits, confined)
        self._janitor = spawn("janitor", self.scratch.root, stdin=subprocess.PIPE, bufsize=0)
        self._lock = threading.RLock()
        self._closed = False
        self._living: dict[int, psutil.Process] = {}
        self._spawned: dict[int, subprocess.Popen[bytes]] = {}
        self._control: socket.socket | None = None
        self._server: Child | None = None
        self._warming: Child | None = None  # the first process, started before it is needed
        try:
            self.scratch.furnish(unit)
            if not self._preloader:
                self._warming = self._spawn("server" if fork else "tests")
        except BaseException:
            self.close()
            raise

    def tests(self) -> Child:
        with self._starting():
            return Child(*self._start("tests"))

    def student(self, libraries: Collection[str], files: Mapping[str, Path]) -> StudentChild:
        with self._starting():
            if self.fork:
                self._ready_server()  # whose probe has the work folder until then
            self.scratch.empty_work()
            self.scratch.bring(files, self.limits.disk_mb * MB)
            flag = None if self.fork else self.scratch.interrupt
            started = self._start("student", *libraries)
            return StudentChild(*started, self.limits, self.scratch, flag)

    def end(self, child: Child) -> None:
        child.close()
        with self._lock:
            self._living.pop(child.process.pid, None)
            self._tell_janitor(-child.process.pid)
            spawned = self._spawned.pop(child.process.pid, None)
        if spawned:
            spawned.wait()

    def server_died(self) -> bool:
        return self._server is not None and janitor.has_ended(self._server.process)

    def kill_all(self) -> None:
        """Make whatever waits for a process fail, and start no more. Any thread may call it."""
        with self._lock:
            self._closed = True
            for process in self._living.values():
                janitor.kill(process)

    def close(self) -> None:
        self.kill_all()
        for child in (self._server, self._warming):
            if child:
                self.end(child)
        if self._control:
            self._control.close()
        self._janitor.communicate()
        self.scratch.remove()

    @contextmanager
    def _starting(self) -> Iterator[None]:
        try:
            yield
        except (EndedError, OSError, psutil.Error) as error:
            self._end_server()
            own_words = "" if isinstance(error, EndedError) else str(error)
            words = own_words or self._last_words() or "a process ended as it started"
            raise LaunchError(words) from error

    def _start(self, role: Role, *libraries: str) -> tuple[psutil.Process, Channel]:
        return self._forked(role, *libraries) if self.fork else self._on_its_own(role)

    def _ready_server(self) -> Child:
        if self.server_died():
            self._end_server()
        if self._server is None:
            self._server, self._warming = self._warming or self._new_server(), None
            ready = self._server.ask([], Ready, START_SECONDS)
            if ready.confinement_problem:
                self._end_server()
                raise ConfinementError(ready.confinement_problem)
            self.data_problem = ready.data_problem
        return self._server

    def _new_server(self) -> Child:
        if self._preloader:
            with suppress(OSError, WireError), self._new_control() as theirs:
                pid, replies = self._preloader.fork(self._start_up, theirs)
                return Child(self._adopt(pid), Channel(replies, self._requests()))
        return self._spawn("server")  # which leaves a log, if the libraries cannot be loaded

    def _new_control(self) -> socket.socket:
        """Return the server's end of a new line to it."""
        if self._control:
            self._control.close()
        self._control, theirs = socket.socketpair()
        return theirs

    def _requests(self) -> Any:
        assert self._control
        return self._control.makefile("wb")

    def _end_server(self) -> None:
        if server := self._server:
            self._server = None
            self.end(server)

    def _forked(self, role: Role, *libraries: str) -> tuple[psutil.Process, Channel]:
        server = self._ready_server()
        assert self._control
        (its_input, writer), (reader, its_output) = os.pipe(), os.pipe()
        channel = Channel(os.fdopen(reader, "rb"), os.fdopen(writer, "wb"))
        try:
            Fork(role, libraries).send(self._control, its_input, its_output)
        finally:
            os.close(its_input)
            os.close(its_output)
        process = self._adopt(server.ask([], Ready, START_SECONDS).pid)
        return self._ready(Child(process, channel))

    def _on_its_own(self, role: Role) -> tuple[psutil.Process, Channel]:
        if role == "tests" and self._warming:
            child, self._warming = self._warming, None
            return self._ready(child)
        return self._ready(self._spawn(role))

    def _ready(self, starting: Child) -> tuple[psutil.Process, Channel]:
        try:
            ready = starting.ask([], Ready, START_SECONDS)
        except EndedError:
            self.end(starting)
            raise
        starting.stop_watching()
        self.data_problem = ready.data_problem
        if ready.pid == starting.process.pid:
            return starting.process, starting.channel
        # On Windows, a virtual environment's python.exe starts the real one and waits for it.
        with self._lock:
            self._spawned[ready.pid] = self._spawned.pop(starting.process.pid)
        return self._adopt(ready.pid), starting.channel

    def _spawn(self, role: Role) -> Child:
        settings = msgspec.structs.replace(self._start_up, role=role)
        with self.scratch.log.open("wb") as log:
            options = {
                "stdout": subprocess.PIPE,
                "stderr": log,
            }
            argument = msgspec.json.encode(settings).decode()
            if role == "server":
                with self._new_control() as theirs:
                    spawned = spawn("server", argument, stdin=theirs, **options)
                writer = self._requests()
            else:
                spawned = spawn("server", argument, stdin=subprocess.PIPE, **options)
                writer = spawned.stdin
        assert spawned.stdout
        self._spawned[spawned.pid] = spawned
        return Child(self._adopt(spawned.pid), Channel(spawned.stdout, writer))

    def _adopt(self, pid: int) -> psutil.Process:
        with self._lock:
            process = self._living[pid] = psutil.Process(pid)
            self._tell_janitor(pid)
            if self._closed:
                janitor.kill(process)
        return process

    def _tell_janitor(self, pid: int) -> None:
        assert self._janitor.stdin
        with suppress(OSError, ValueError):
            self._janitor.stdin.write(b"%+d\n" % pid)

    def _last_words(self) -> str:
        with suppress(OSError):
            return self.scratch.log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        return ""
