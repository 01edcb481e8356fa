"""Make a course folder from the shipped material, adding only what is not there yet."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from autograder.authoring.course_tables import add_packaged_tables
from autograder.authoring.release import release
from autograder.authoring.updating.carry_out import add_missing
from autograder.store.files import saving, write_whole
from autograder.store.folder import CONFIG_FILE, SHIPPED, CourseFolder
from autograder.store.handed_out import note_kit
from autograder.store.settings import CONFIG_TEXT
from course import data_files
from course.errors import CourseError

_ALTERNATIVE = "To try the course on simulated data, add --stand-in."


def shipped_units() -> list[str]:
    return sorted(path.parent.name for path in (SHIPPED / "solutions").glob("*/*.ipynb"))


def make_course(root: Path, *, stand_in: bool = False, units: Sequence[str] = ()) -> CourseFolder:
    """Make or complete a course with these units, or all. No existing file is changed."""
    folder = CourseFolder(root.absolute())
    config = folder.root / CONFIG_FILE
    if folder.root.exists() and not folder.root.is_dir():
        raise CourseError(f"{root} is a file. Name a folder for the course.")
    if config.exists() and b"autograder.plugin" not in config.read_bytes():
        raise CourseError(
            f"{root} is already an nbgrader course with a configuration of its own. Name another "
            "folder, or move that nbgrader_config.py aside and merge it afterwards."
        )
    _add_data(folder, stand_in)
    add_packaged_tables(folder)
    if not config.exists():
        write_whole(config, CONFIG_TEXT.encode())
    note_kit(folder)
    add_missing(folder, units)
    for unit in units or shipped_units():
        if not folder.release(unit).exists():
            release(folder, unit)
        _add(folder.release(unit), folder.assignment(unit))
    return folder


def _add(original: Path, copy: Path) -> None:
    if not copy.exists():
        write_whole(copy, original.read_bytes())


def _add_data(folder: CourseFolder, stand_in: bool) -> None:
    if folder.data.is_dir():
        if stand_in and not data_files.holds_stand_in(folder.data):
            raise CourseError(
                f"{folder.root} uses the real data, and a course never changes its data. Leave out "
                "--stand-in, or name another folder."
            )
        return
    origin = data_files.STAND_IN if stand_in else _real_data()
    files = [data_files.checked_path(origin, table) for table in data_files.FILES]
    # The folder appears whole or not at all, because once it exists these files are never added.
    with saving(folder.data), tempfile.TemporaryDirectory(dir=folder.root) as scratch:
        staged = Path(scratch) / folder.data.name
        for file in (*files, data_files.SHIPPED / "README.md"):
            _add(file, staged / file.name)
        staged.rename(folder.data)


def _real_data() -> Path:
    try:
        origin = data_files.find_folder()
    except data_files.UnreachableError as error:
        raise CourseError(f"{error} {_ALTERNATIVE}") from error
    if data_files.holds_stand_in(origin):
        raise CourseError(
            f"{origin} holds the simulated stand-in, not the real data. {_ALTERNATIVE}"
        )
    return origin
