"""Keep a process from files without Landlock: make it another user, in a root folder of its own.

That folder holds what may be read, under the usual paths, and nothing else. Only root can make one.
"""

import ctypes
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from autograder.sandbox import syscalls
from autograder.sandbox.readable import View
from autograder.sandbox.scratch import Scratch

assert sys.platform == "linux"

STUDENT = 65533  # a number that systems keep unassigned, unlike that of `nobody`
_PR_SET_DUMPABLE = 4
_NEW_MOUNTS = 0x20000
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 32, 1 << 12, 1 << 14, 1 << 18
_KEPT_FLAGS = 2 | 4 | 8  # nosuid, nodev and noexec, which a container may forbid us to drop


def is_possible() -> bool:
    with suppress(OSError):
        os.chroot("/")  # which changes nothing, and takes root's right to do so
        return True
    return False


@contextmanager
def as_student() -> Iterator[None]:
    """Let this thread read a student's counters in /proc, which a container denies to root."""
    libc = ctypes.CDLL(None)
    user, group = libc.setfsuid(STUDENT), libc.setfsgid(STUDENT)
    try:
        yield
    finally:
        libc.setfsuid(user)
        libc.setfsgid(group)


def mounted(view: View, scratch: Scratch) -> Callable[[], None]:
    """Mount the libraries, which takes no time or room. A container seldom allows it."""
    # Only this process and its forks may see the mounts, or clearing up would walk into them.
    _libc("unshare", _NEW_MOUNTS)
    _mount(None, Path("/"), _RECURSIVE | _PRIVATE)
    root = _new_root(scratch)
    for path in (scratch.data, *scratch.data.rglob("*")):  # whatever the instructor's umask
        path.chmod(0o755)
    for path in (*view.whole, Path(os.devnull)):
        place = _place_for(path, root)
        place.mkdir() if path.is_dir() else place.touch()
        _mount(path, place, _BIND)
        _mount(None, place, _REMOUNT | _BIND | _READ_ONLY | os.statvfs(path).f_flag & _KEPT_FLAGS)
    return _finish(root, view, scratch)


def copied(view: View, scratch: Scratch, modules: Iterable[str]) -> Callable[[], None]:
    """Copy the libraries that the course needs, and those of the modules that the unit imports."""
    from autograder.sandbox import essentials

    essentials.load_system_libraries()
    root = _new_root(scratch)
    for path in essentials.within(view.whole, scratch.data, modules):
        essentials.copy(path, place := _place_for(path, root), whole=path == scratch.data.resolve())
        if path not in view.whole:  # but a part of such a tree, which imports must list
            place.parent.chmod(0o755)
    # No device can be made here. A file in the work folder is at least emptied for each student.
    _place_for(Path(os.devnull), root).symlink_to(scratch.work / ".null")
    return _finish(root, view, scratch)


def _new_root(scratch: Scratch) -> Path:
    root = Path(tempfile.mkdtemp(prefix="root-", dir=scratch.root))
    root.chmod(0o711)
    return root


def _place_for(path: Path, root: Path) -> Path:
    """Return where a path lies under the root, whose folders can be passed but not listed."""
    place = root / path.relative_to("/")
    for folder in reversed(place.parents):
        if not folder.exists():
            folder.mkdir()
            folder.chmod(0o711)
    return place


def _finish(root: Path, view: View, scratch: Scratch) -> Callable[[], None]:
    for folder in filter(Path.is_dir, (_place_for(path, root) for path in view.split)):
        folder.chmod(0o755)
    # The work folder moves in, and the grader finds it through a link.
    inside = scratch.work.resolve().rename(_place_for(scratch.work, root))
    scratch.work.unlink(missing_ok=True)
    scratch.work.symlink_to(inside)
    _link(view.links.items(), root)
    return partial(_enter, root, scratch.work)


def _link(links: Iterable[tuple[Path, Path]], root: Path) -> None:
    """Come last: out here, a path through one of these links would lead back to the real files."""
    places = [(_place_for(name, root), target) for name, target in links]
    for place, target in places:
        place.symlink_to(target)


def _enter(root: Path, work: Path) -> None:
    server = os.getppid()
    os.chroot(root)
    os.chdir(work)
    if Path(os.devnull).is_symlink():
        Path(os.devnull).touch()
    for path in (work, *work.rglob("*")):  # what the grader put there, since no student has run
        os.chown(path, STUDENT, STUDENT)
    os.setgroups([])
    os.setresgid(STUDENT, STUDENT, STUDENT)
    os.setresuid(STUDENT, STUDENT, STUDENT)
    # The kernel has just hidden this process's counters, and forgotten to end it with the server.
    _libc("prctl", _PR_SET_DUMPABLE, ctypes.c_ulong(1))
    syscalls.end_with(server)


def _mount(source: Path | None, target: Path, flags: int) -> None:
    _libc("mount", source and bytes(source), bytes(target), None, ctypes.c_ulong(flags), None)


def _libc(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(f"{name}: {os.strerror(ctypes.get_errno())}")
