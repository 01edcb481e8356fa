"""Read a zip or a folder within limits, without unpacking anything to disk."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from course.errors import CourseError
from course.own_data import is_data_file

MB = 10**6
MAX_DOWNLOAD_BYTES = 1000 * MB
MAX_STUDENT_ZIP_BYTES = 200 * MB
MAX_NOTEBOOK_BYTES = 50 * MB
MAX_FILES = 50_000
COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # that a browser adds, before the ending or after it

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
# The others decompress without a bound on memory, and no LMS or desktop writes them.
_PLAIN_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class ArchiveError(CourseError):
    """An archive, or a file in one, that will not be read."""


@dataclass(frozen=True)
class File:
    path: str  # with forward slashes, from the top of the download
    size: int
    read: Callable[[], bytes]

    @property
    def parts(self) -> list[str]:
        return self.path.split("/")

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def ending(self) -> str:
        return ending_of(self.name)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Match the outermost folder that fits, or else the file's own name."""
        return next(filter(None, (pattern.match(part[:300]) for part in self.parts)), None)


def is_clutter(file: File) -> bool:
    """Say whether a file was left by an operating system or an editor."""
    return file.name in ("Thumbs.db", "desktop.ini") or any(
        part in ("__MACOSX", "__pycache__", ".ipynb_checkpoints", ".DS_Store", ".git", ".venv")
        or part.startswith(("._", "~$"))
        for part in file.parts
    )


def ending_of(name: str) -> str:
    """Return "ipynb" for hw.IPYNB and for hw.ipynb (1), and "" for a name with no dot."""
    _, dot, ending = COPY_NUMBER.sub("", name.lower()).rpartition(".")
    return ending.strip() if dot else ""


@contextmanager
def open_download(path: Path) -> Iterator[list[File]]:
    """Give the files of a zip or a folder, or else the one file itself."""
    if not path.exists():
        raise ArchiveError(f"There is no file or folder {path}.")
    if path.is_dir():
        yield _within_limits(_walk(path), path.name, MAX_DOWNLOAD_BYTES)
    elif path.suffix.lower() == ".zip" or (
        zipfile.is_zipfile(path) and not is_data_file(path.name)
    ):
        with _open_zip(path, path.name) as archive:
            yield _within_limits(_members(archive, path.name), path.name, MAX_DOWNLOAD_BYTES)
    else:
        yield [File(_composed(path.name), path.stat().st_size, path.read_bytes)]


def files_inside(file: File) -> list[File]:
    """Return the files of a student's own zip."""
    if file.size > MAX_STUDENT_ZIP_BYTES:
        raise ArchiveError(_too_large(file.name, MAX_STUDENT_ZIP_BYTES))
    members = _members(_open_zip(io.BytesIO(file.read()), file.name), file.name)
    return [
        File(f"{file.path}/{member.path}", member.size, member.read)
        for member in _within_limits(members, file.name, MAX_STUDENT_ZIP_BYTES)
    ]


def _open_zip(source: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        try:
            # Canvas and macOS write UTF-8 names without the flag that says so.
            return zipfile.ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return zipfile.ZipFile(source)
    except _DAMAGED as error:
        raise ArchiveError(f"{name} is not a zip, or is damaged or cut short.") from error


def _members(archive: zipfile.ZipFile, name: str) -> Iterator[File]:
    for info in archive.infolist():
        path = info.filename.replace("\\", "/")
        if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
            raise ArchiveError(f"{name} holds a path that leaves its folder: {info.filename}.")
        if stat.S_ISLNK(info.external_attr >> 16):
            _pass_over_link(path, name)
        elif not path.endswith("/"):
            path = "/".join(part for part in path.split("/") if part not in ("", "."))
            yield File(_composed(path), info.file_size, partial(_read, archive, info))


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.compress_type not in _PLAIN_METHODS or info.flag_bits & 1:
        raise ArchiveError(f"{info.filename} has a password, or an unusual kind of compression.")
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)  # bounded, even where the stated size is false
    except _DAMAGED as error:
        raise ArchiveError(f"{info.filename} is damaged inside its zip.") from error


def _walk(top: Path) -> Iterator[File]:
    for folder, subfolders, names in os.walk(top):
        for name in (*subfolders, *names):
            path = Path(folder, name)
            inside = _composed(path.relative_to(top).as_posix())
            if path.is_symlink():
                _pass_over_link(inside, str(top))
            elif path.is_file():
                yield File(inside, path.stat().st_size, path.read_bytes)


def _pass_over_link(path: str, download: str) -> None:
    """Every .venv has links. One anywhere else may stand for work, which must not go missing."""
    if not is_clutter(File(path, 0, bytes)):
        raise ArchiveError(f"{download} holds a link, which is never followed: {path}.")


def _within_limits(files: Iterator[File], name: str, max_bytes: int) -> list[File]:
    listed, total = [], 0
    for file in files:
        listed.append(file)
        total += file.size
        if total > max_bytes:
            raise ArchiveError(_too_large(name, max_bytes))
        if len(listed) > MAX_FILES:
            raise ArchiveError(f"{name} holds more than the limit of {MAX_FILES:,} files.")
    return sorted(listed, key=lambda file: file.path)


def _too_large(name: str, max_bytes: int) -> str:
    return f"{name} is larger, unpacked, than the limit of {max_bytes // MB:,} MB."


def _composed(path: str) -> str:
    """Spell accents one way: macOS stores a letter and its accent apart."""
    return unicodedata.normalize("NFC", path.encode("utf-8", "replace").decode())
