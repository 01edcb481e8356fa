"""The program that the launcher runs. It loads the libraries, and then forks or takes one role.

Without arguments it is the preloader, whose forks are servers. It is started afresh, not forked
from the grader, and never reads a test. So a student's process inherits no key, no open file and no
environment variable of the instructor's.
"""

import gc
import os
import socket
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import msgspec

from autograder.sandbox.confinement import ConfinementError, Enter
from autograder.sandbox.scratch import Scratch
from autograder.sandbox.wire import Channel, Fork, Ready, StartUp, WireError

_PRELOADED = (
    *(f"{__package__}.{name}" for name in ("student_side", "test_side", "warm", "ways")),
    "statsmodels.formula.api",
)
_LONGEST_REQUEST = 2**16


def main(arguments: Sequence[str]) -> None:
    channel = _take_standard_streams()
    gc.disable()  # nothing that is loaded now becomes garbage
    if arguments:
        settings = msgspec.json.decode(arguments[0], type=StartUp)
    else:
        settings, channel = _preload(channel)
    scratch = Scratch(Path(settings.scratch))
    os.chdir(scratch.root)
    try:
        enter = _way_in(settings, scratch)
    except ConfinementError as error:
        channel.send(Ready(os.getpid(), confinement_problem=error.problem))
        return
    from autograder.sandbox import student_side, test_side, warm
    from autograder.sandbox.shell import NotebookShell

    shell = NotebookShell.start(scratch.root / "ipython")
    data_problem = warm.load_data(scratch, settings.tables)
    role = settings.role
    if role == "server":
        warm.rehearse(shell, ["statsmodels"])
        channel.send(Ready(os.getpid(), data_problem))
        request, channel = _fork_on_request(channel, partial(warm.rehearse, shell))
        role = request.role
    gc.enable()
    if role == "tests":
        gc.set_threshold(50_000)  # tests leave little garbage
        channel.send(Ready(os.getpid(), data_problem))
        test_side.serve(channel, scratch.tests)
    else:
        student_side.settle_in(settings, enter)
        channel.send(Ready(os.getpid(), data_problem))
        student_side.serve(channel, shell)


def _preload(channel: Channel) -> tuple[StartUp, Channel]:
    """Import what takes longest. Return only in a new server, as if it had just been started."""
    for module in _PRELOADED:
        import_module(module)
    request, channel = _fork_on_request(channel, lambda _: None)
    assert request.start_up
    with Scratch(Path(request.start_up.scratch)).log.open("wb") as log:
        os.dup2(log.fileno(), 2)
    if sys.platform == "linux":
        with suppress(OSError):  # a container may forbid it, and only speed is lost
            os.sched_setaffinity(0, request.processors)
    return request.start_up, channel


def _way_in(settings: StartUp, scratch: Scratch) -> Enter:
    if sys.platform != "linux" or settings.role != "server":
        return lambda: None
    from autograder.sandbox import ways

    if not settings.confined:
        return ways.what_is_left()
    return ways.prove(Path(settings.private), scratch, settings.modules)


def _take_standard_streams() -> Channel:
    """Keep the pipes for messages, out of the way of anything that prints or reads."""
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 1)
    return channel


def _fork_on_request(
    channel: Channel, load: Callable[[Sequence[str]], None]
) -> tuple[Fork, Channel]:
    """Return only in a new process, with the request for it and its own pipes."""
    if sys.platform != "linux":
        raise WireError("only Linux forks")
    from autograder.sandbox import syscalls

    server = os.getpid()
    control = socket.socket(fileno=os.dup(channel.reader.fileno()))
    while True:
        received, pipes, _, _ = socket.recv_fds(control, _LONGEST_REQUEST, 2)
        if not received:
            raise WireError("the grader has gone")
        request = msgspec.msgpack.decode(received, type=Fork)
        load(request.libraries)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if not (pid := os.fork()):
            break
        for pipe in pipes:
            os.close(pipe)
        channel.send(Ready(pid))
    syscalls.end_with(server)
    os.setsid()
    for inherited in (control, channel.reader, channel.writer):
        inherited.close()
    return request, Channel(os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"))


if __name__ == "__main__":
    try:
        sys.argv, given = sys.argv[:1], sys.argv[1:]
        main(given)
    except WireError:
        pass
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)  # without running a student's exit handlers, or waiting for their threads
