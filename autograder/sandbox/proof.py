"""Prove a confinement with harmless acts: it must allow what students need, and refuse the rest."""

import mmap
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from autograder.sandbox.readable import COURSE, GRADER
from autograder.sandbox.scratch import Scratch

assert sys.platform == "linux"

Acts = dict[str, Callable[[], object]]
_PASSED = "passed"


def problem_with(enter: Callable[[], None], home: Path, scratch: Scratch) -> str:
    """Try the acts in a confined fork. Return "", or what the confinement does wrong."""
    needed, forbidden = _needed(scratch), _forbidden(home, scratch)
    reader, writer = os.pipe()
    if not (pid := os.fork()):
        try:
            os.write(writer, _outcome(enter, needed, forbidden).encode(errors="replace"))
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, encoding="utf-8") as pipe:
        outcome = pipe.read()
    os.waitpid(pid, 0)
    scratch.empty_work()
    return "" if outcome == _PASSED else outcome or "kills the process that enters it"


def _outcome(enter: Callable[[], None], needed: Acts, forbidden: Acts) -> str:
    try:
        enter()
    except Exception as error:
        return f"cannot be entered ({error})"
    for name, act in forbidden.items():
        with suppress(OSError):
            act()
            return f"does not stop {name}"
    for name, act in needed.items():
        try:
            act()
        except (OSError, RuntimeError) as error:
            return f"stops {name} ({error})"
    return _PASSED


def _needed(scratch: Scratch) -> Acts:
    """The libraries, `course`, the data and the work folder may each be on another kind of disk."""
    found = (find_spec(name) for name in ("decimal", "numpy", "pandas", "statsmodels"))
    modules = [Path(spec.origin) for spec in found if spec and spec.origin]
    data = [path for path in scratch.data.rglob("*") if path.is_file()]
    acts: Acts = {f"loading {path}": partial(_load, path) for path in modules}
    acts |= {f"reading {path}": partial(_read, path) for path in (COURSE / "__init__.py", *data)}
    acts[f"writing in {scratch.work}"] = partial(_use, scratch.work / "probe")
    acts["starting a thread"] = _start_thread
    return acts


def _forbidden(home: Path, scratch: Scratch) -> Acts:
    server = os.getpid()
    secrets = [GRADER / "hidden.py", scratch.decisions, Path(f"/proc/{server}/cmdline")]
    acts: Acts = {f"reading {path}": path.read_bytes for path in secrets}
    acts |= {f"listing {path}": partial(os.listdir, path) for path in (home, scratch.root.parent)}
    for folder in (scratch.root, scratch.data):
        acts[f"writing in {folder}"] = partial(_write, folder / "probe")
    acts["opening a socket"] = socket.socket  # which is never connected
    acts["signalling another process"] = partial(os.kill, server, 0)  # a signal that does nothing
    acts["starting a process"] = lambda: os.fork() or os._exit(0)
    return acts


def _read(path: Path) -> None:
    os.listdir(path.parent)  # noqa: PTH208
    with path.open("rb") as file:
        file.read(1)


def _load(path: Path) -> None:
    """Map a file as compiled code is mapped, which a disk that is mounted `noexec` refuses."""
    _read(path)
    with path.open("rb") as file:
        mmap.mmap(file.fileno(), 0, mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_EXEC).close()


def _write(path: Path) -> None:
    path.touch()
    path.unlink()


def _use(folder: Path) -> None:
    folder.mkdir()
    (folder / "a").write_bytes(b"a")
    _read((folder / "a").rename(folder / "b"))
    (folder / "b").unlink()
    folder.rmdir()


def _start_thread() -> None:
    thread = threading.Thread()
    thread.start()
    thread.join()
