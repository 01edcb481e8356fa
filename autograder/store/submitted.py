"""Find what a student handed in."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.notebook.ipynb import MAX_BYTES, CannotGradeError
from autograder.store.clock import TimeError, read_time, to_utc
from autograder.store.folder import CourseFolder
from course.own_data import is_only_data

TIMESTAMP_FILE = "timestamp.txt"
EXCHANGE_FILES = (TIMESTAMP_FILE, "submission_secret.txt")  # `release_feedback` needs both
HELD_FILE = "held.txt"  # `regcourse collect` says here why there is no notebook
OTHER_FILES = "other-files"  # and keeps here the documents that came with it
MAX_OTHER_FILES = 10
_NOTE_BYTES = 2000


def submitters(folder: CourseFolder, unit: str) -> list[str]:
    submitted = folder.root / "submitted"
    places = submitted.iterdir() if submitted.is_dir() else ()
    return sorted(place.name for place in places if (place / unit).is_dir())


def handed_in(place: Path) -> list[Path]:
    """Return the files that bear on the grade."""
    own = [path for path in _visible(place) if _is_notebook(path) or path.name == HELD_FILE]
    return own + other_files(place)


def other_files(place: Path) -> list[Path]:
    """Return the documents and data that came with the notebook, or in its place."""
    folder = place / OTHER_FILES
    paths = _visible(folder) if folder.is_dir() and not folder.is_symlink() else []
    paths.sort(key=lambda path: len(path.name.partition("-")[0]))  # by number: 9 before 10
    # nbgrader's exchange leaves a student's data beside the notebook.
    beside = _visible(place) if place.is_dir() else []
    paths += [path for path in beside if is_only_data(path) and not _is_notebook(path)]
    plain = [path for path in paths if path.is_file() and not path.is_symlink()]
    return [path for path in plain if path.stat().st_size < MAX_BYTES][:MAX_OTHER_FILES]


def everything_in(place: Path) -> list[Path]:
    """Return every file of the student's in their folder. A link is never among them."""
    folders = [place, place / OTHER_FILES, place / "candidates"] if not place.is_symlink() else []
    paths = [path for f in folders if f.is_dir() and not f.is_symlink() for path in _visible(f)]
    ours = [place / name for name in (*EXCHANGE_FILES, HELD_FILE)]
    return [path for path in paths if path.is_file() and not path.is_symlink() and path not in ours]


def candidates(place: Path, unit: str) -> list[Path]:
    """Return the files that may be the notebook, of which there is at least one."""
    found = [path for path in _visible(place) if _is_notebook(path)]
    if place / f"{unit}.ipynb" not in found and (cause := note(place / HELD_FILE).strip()):
        raise CannotGradeError(cause)
    if not found:
        others = [path.name for path in _visible(place) if path.name not in EXCHANGE_FILES]
        only = f", only {', '.join(others[:5])}" if others else ""
        raise CannotGradeError(f"No notebook was handed in{only}.")
    return found


def note(path: Path) -> str:
    """Return the text of a small file beside the notebook, or "" if there is none."""
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return file.read(_NOTE_BYTES)


def awaited_note(folder: CourseFolder, student: str, unit: str) -> Path:
    """Return where `collect` notes that the LMS has work of which no file came."""
    return folder.root / "collected" / unit / "awaited" / f"{student}.txt"


def submission_time(place: Path, zone: ZoneInfo | None) -> datetime | None:
    """Return the time in timestamp.txt, in UTC. One that gives no zone is in the course's."""
    if not (text := note(place / TIMESTAMP_FILE).strip()):
        return None
    from_exchange = all((place / name).is_file() for name in EXCHANGE_FILES)
    try:
        return to_utc(read_time(text, zone), None if from_exchange else zone)
    except TimeError as error:
        raise CannotGradeError(f"{TIMESTAMP_FILE} cannot be read. {error}") from error


def _visible(place: Path) -> list[Path]:
    paths = (path for path in place.iterdir() if not path.name.startswith((".", "~")))
    return sorted(paths, key=str)  # Windows orders paths otherwise, which would change a digest


def _is_notebook(path: Path) -> bool:
    # Browsers and mail programs add an ending of their own.
    return path.name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))
