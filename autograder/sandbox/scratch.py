"""A grader's temporary folder: a copy of the data, and the one place where a student may write."""

import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.notebook.unit import DECISIONS_FILE, Unit
from course.data_files import FOLDER_NAME, VOCABULARY_FILE

PREFIX = "regcourse-scratch-"
BLOCK = 4096  # what an empty file is taken to cost
_SETTLED_SECONDS = 60


@dataclass(frozen=True)
class Scratch:
    root: Path

    @classmethod
    def make(cls) -> "Scratch":
        return cls(Path(tempfile.mkdtemp(prefix=PREFIX)).resolve())

    @property
    def work(self) -> Path:
        """The students' working directory, emptied for each. They find the data above it."""
        return self.root / "work"

    @property
    def data(self) -> Path:
        return self.root / FOLDER_NAME

    @property
    def tests(self) -> Path:
        """The tests' working directory, which students cannot read."""
        return self.root / "tests"

    @property
    def log(self) -> Path:
        return self.root / "errors.txt"

    @property
    def lock(self) -> Path:
        return self.root / "in-use.lock"

    @property
    def interrupt(self) -> Path:
        """Making this file interrupts the student, where there are no signals."""
        return self.root / "interrupt"

    @property
    def decisions(self) -> Path:
        return self.tests / DECISIONS_FILE

    def make_folders(self) -> None:
        for folder in (self.work, self.data, self.tests / FOLDER_NAME):
            folder.mkdir(parents=True)
        self.decisions.touch()

    def furnish(self, unit: Unit) -> None:
        self.make_folders()
        for folder, files in (
            (self.data, unit.students_data),
            (self.tests / FOLDER_NAME, unit.data),
        ):
            for name, path in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, folder / name)
        # Even when they are empty, or the tests would look for them in the folders above.
        (self.tests / VOCABULARY_FILE).write_text(unit.vocabulary, "utf-8")
        self.decisions.write_text(unit.decisions, "utf-8")

    def holds_more_than(self, size: float) -> bool:
        """Measure the work folder while it changes. One that cannot be measured is too full."""
        folders = [str(self.work)]
        try:
            while folders:
                with suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        with suppress(FileNotFoundError):
                            size -= max(BLOCK, entry.stat(follow_symlinks=False).st_size)
                        if size < 0:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
        except OSError:
            return True
        return False

    def empty_work(self) -> None:
        self.work.mkdir(exist_ok=True)
        _empty(self.work)

    def bring(self, files: Mapping[str, Path], room: float) -> None:
        """Copy files into the work folder. The code will find missing any that does not fit."""
        work = self.work.resolve()
        for name, path in files.items():
            with suppress(OSError, ValueError):
                target = (work / name).resolve()
                if target.is_relative_to(work) and (room := room - path.stat().st_size) > 0:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, target)

    def remove(self) -> None:
        with suppress(OSError):
            _empty(self.root)
            self.root.rmdir()


def _empty(top: Path) -> None:
    """Unlike rmtree, copes with folders nested to any depth, or made without permissions."""
    while entries := list(top.iterdir()):
        for entry in entries:
            if not _is_folder(entry):
                entry.unlink()
                continue
            entry.chmod(0o700)
            for child in list(entry.iterdir()):
                if _is_folder(child):
                    child.chmod(0o700)
                child.rename(top / uuid.uuid4().hex)
            entry.rmdir()


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()


def sweep() -> None:
    """Remove the folders of runs that ended with no chance to, as in a power cut."""
    from filelock import FileLock

    for root in Path(tempfile.gettempdir()).glob(PREFIX + "*"):
        with suppress(OSError):  # a lock that is held raises Timeout, which is one
            status = root.lstat()
            mine = not hasattr(os, "getuid") or status.st_uid == os.getuid()
            if mine and _is_folder(root) and time.time() - status.st_mtime > _SETTLED_SECONDS:
                with FileLock(Scratch(root).lock, timeout=0):
                    pass
                Scratch(root).remove()
