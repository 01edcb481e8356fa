"""The student's process: run cells, and hand over answers. Nothing that it says is trusted."""

import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from autograder.notebook.limits import MB, Limits
from autograder.sandbox import packing
from autograder.sandbox.confinement import Enter
from autograder.sandbox.outputs import Collector
from autograder.sandbox.scratch import Scratch
from autograder.sandbox.shell import UNAVAILABLE_IN_CALL, NotebookShell
from autograder.sandbox.wire import (
    Call,
    CellDone,
    Channel,
    Fetch,
    RunCell,
    StartUp,
    UseModel,
    Value,
)
from course.check.describe import fingerprint
from course.check.describe_plot import describe_plot
from course.check.workspace import LocalWorkspace
from course.record import ID_CELL

OPEN_FILES = 256
_KEPT = ("NBGRADER_EXECUTION", "MPLBACKEND", "SYSTEMROOT")


def settle_in(settings: StartUp, enter: Enter) -> None:
    """Give up everything that a student's code must not have."""
    scratch = Scratch(Path(settings.scratch))
    kept = {n: v for n, v in os.environ.items() if n in _KEPT or n.endswith("_THREADS")}
    os.environ.clear()
    os.environ.update(kept | dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(scratch.work)))
    os.environ.update(USER="student", PYTHONBREAKPOINT="0")
    tempfile.tempdir = None
    sys.dont_write_bytecode = True
    sys.path.append(str(scratch.work))  # for a module that the notebook writes itself
    np.random.seed()
    NotebookShell.instance().collector = Collector(settings.limits)
    _set_limits(settings.limits)
    if settings.role == "student":  # not forked, so perhaps on a system without signals
        watch = partial(_interrupt_on, scratch.interrupt, threading.get_ident())
        threading.Thread(target=watch, daemon=True).start()
    os.chdir(scratch.work)
    enter()
    os.dup2(1, 2)  # the log, which was open until now for a failure of ours


def _set_limits(limits: Limits) -> None:
    if sys.platform == "win32":
        return
    import resource

    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_FSIZE: int(limits.disk_mb * MB) + 1,  # enough to be seen as too much
    }
    if sys.platform == "linux":
        wanted[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + int(limits.memory_mb * MB)
    for kind, amount in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        allowed = amount if ceiling == resource.RLIM_INFINITY else min(amount, ceiling)
        resource.setrlimit(kind, (allowed, allowed))


def _interrupt_on(flag: Path, main: int) -> None:
    while True:
        time.sleep(0.05)
        if flag.exists():
            flag.unlink(missing_ok=True)
            # A real signal, because `interrupt_main` would not wake a cell that sleeps.
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                signal.pthread_kill(main, signal.SIGINT)


def serve(channel: Channel, shell: NotebookShell) -> None:
    notebook, pid = _Answers(shell), os.getpid()
    while True:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        request = channel.receive(RunCell | UseModel | Fetch | Call)
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            reply = notebook.reply_to(request)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        except BaseException as error:
            name = type(error).__name__[:100]
            reply = Value(b"", name) if isinstance(request, Fetch | Call) else CellDone(error=name)
        if os.getpid() != pid:  # an unconfined cell has forked
            return
        channel.send(reply)


class _Answers(LocalWorkspace):
    """The answers, with the function that a name has lost or the figure that it missed."""

    def __init__(self, shell: NotebookShell) -> None:
        super().__init__(shell.names)
        self._shell, self._names = shell, shell.names
        self._figures: dict[str, object] = {}
        self._functions: set[str] = set()
        self._models: dict[str, Any] = {}

    def value_of(self, name: str) -> Any:
        value = super().value_of(name)
        if name in self._functions and not callable(value):
            return self._names.functions.get(name, value)
        if name in self._figures and not ((drawn := describe_plot(value)) and drawn.points):
            return self._figures[name]
        return value

    def reply_to(self, request: RunCell | UseModel | Fetch | Call) -> CellDone | Value:
        if isinstance(request, RunCell):
            return self._run(request)
        if isinstance(request, Fetch):
            return self._hand_over(request)
        reply = self._call(request) if isinstance(request, Call) else self._use_model(request)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            self._shell.collector.clear()
            pyplot.close("all")  # or a function's figures would appear under the next cell
        return reply

    def _run(self, cell: RunCell) -> CellDone:
        if self._names.get(cell.unless_defined, ...) is not ...:
            return CellDone(skipped=True)
        self._shell.in_second_run, self._shell.quiet = bool(cell.put_back), cell.quiet
        self._names.put_back(cell.put_back)
        done = self._shell.run(cell.source)
        for name in done.bound if cell.is_set_up else ():
            self._names.keep(name, is_set_up=True)
        if cell.draws and self._shell.figure:
            self._figures[cell.draws] = self._shell.figure
        return done

    def _hand_over(self, wanted: Fetch) -> Value:
        name, names = wanted.name, self._names
        self._functions.update([name] * wanted.is_function)
        payload = packing.pack_answer(answer := self.fetch(name))
        if not wanted.tested:
            return Value(payload)
        names.keep(name)
        return Value(
            payload,
            read=names.read_by_function(value := self.value_of(name)),
            aliases=names.aliases(name),
            fingerprint=fingerprint(answer),
            rescued=value is not names.get(name, ...),
        )

    def _call(self, call: Call) -> Value:
        outcome = self.call_on_copies(call.name, packing.unpack_arguments(call.arguments))
        wanted = f"{outcome.error}: {outcome.error_text}" * (outcome.error in UNAVAILABLE_IN_CALL)
        return Value(
            packing.pack_outcome(outcome), outcome.error[:100], wanted, outcome.other_version
        )

    def _use_model(self, model: UseModel) -> CellDone:
        self._models = self._models or self._names.as_set_up()
        self._models[ID_CELL] = self._names.get(ID_CELL)
        *earlier, own = map(self._shell.transform_cell, model.sources)
        for source in earlier:
            with suppress(Exception):  # one on the student's own sample fails if there is no id
                exec(source, self._models)
        exec(own, self._models)
        value = self._models[model.name]
        self._names.use_model(model.name, value.copy() if hasattr(value, "copy") else value)
        return CellDone()
