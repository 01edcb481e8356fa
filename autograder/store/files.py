"""One writer at a time, and files that are whole or absent."""

import errno
import io
import os
import stat
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from autograder.store.folder import CourseFolder
from course.errors import CourseError

WORK_FOLDER = ".regcourse"
BUSY = "Another command is working in this course. Try again when it has finished."


class BusyError(CourseError):
    """Another command holds the course's lock."""


@contextmanager
def course_lock(folder: CourseFolder) -> Iterator[None]:
    """Refuse to go on while another process changes the course. One thread may nest these."""
    with ExitStack() as held:
        with short_turn(folder):
            held.enter_context(locked(folder, "lock", BUSY))
        yield


def short_turn(folder: CourseFolder) -> AbstractContextManager[None]:
    """Do a moment's work that others wait for. Nobody takes the course's lock meanwhile.

    So the marking page takes that lock inside a turn, and never makes a command fail.
    """
    return locked(folder, "turn", BUSY, wait=60)


@contextmanager
def locked(folder: CourseFolder, name: str, refusal: str, wait: float = 0) -> Iterator[None]:
    path = folder.root.resolve() / WORK_FOLDER / name
    lock = FileLock(path, timeout=wait, is_singleton=True)
    try:
        with saving(path):
            lock.acquire()
    except Timeout:
        raise BusyError(refusal) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """Make the file's folder, and turn a full or read-only disk into one clear line."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except Timeout:
        raise
    except OSError as error:
        what = path.name if error.errno == errno.ENOSPC else path
        raise CourseError(
            f"{what} could not be saved: {error.strerror}. Nothing that was saved before is lost; "
            "put that right and run the command again."
        ) from error


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file, or leave it as it was."""
    draft = path.with_name(f".{path.name}.part")
    try:
        with saving(path):
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_zip(file: BinaryIO, files: Iterable[tuple[str, bytes]]) -> None:
    """Pack each name and content as it comes, so that only one is in memory."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files:
            info = zipfile.ZipInfo(name, time.localtime()[:6])
            mode = 0o755 if content.startswith(b"#!") else 0o644
            info.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    write_zip(packed, files.items())
    return packed.getvalue()


def ending(path: Path) -> bytes:
    """Return the end of a file, which is where we stamp ours, or nothing if there is no file."""
    try:
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 400))
            return file.read()
    except FileNotFoundError:
        return b""
