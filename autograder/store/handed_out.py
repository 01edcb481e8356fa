"""Which units students have, or may have."""

import json
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from autograder.store.files import WORK_FOLDER, write_whole
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import transaction
from autograder.store.settings import load_config
from course.errors import CourseError

IN_A_KIT = "it went out in a kit"
PERHAPS = "it may have gone out in a kit that is no longer here"
_IN_KIT = re.compile(r"[^/]+/assignments/([^/]+)\.ipynb")


def handed_out(folder: CourseFolder) -> dict[str, str]:
    """Return each such unit with the reason to think so."""
    return _kits(folder) | _in_use(folder)


def lists_its_kits(folder: CourseFolder) -> bool:
    return _list_file(folder).is_file()


def note_kit(folder: CourseFolder, units: Iterable[str] = ()) -> None:
    """Add to the course's list. With no units, only begin it."""
    listed = _kits(folder) | dict.fromkeys(units, IN_A_KIT)
    write_whole(_list_file(folder), json.dumps(listed, indent=1).encode())


def _list_file(folder: CourseFolder) -> Path:
    return folder.root / WORK_FOLDER / "handed-out.json"


def _kits(folder: CourseFolder) -> dict[str, str]:
    if not lists_its_kits(folder):
        return _unlisted_kits(folder)
    try:
        return dict(json.loads(_list_file(folder).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise CourseError(f"{_list_file(folder)} cannot be read: {error}. Delete it.") from error


def _unlisted_kits(folder: CourseFolder) -> dict[str, str]:
    """Releases before 0.3 kept no list. A course in use that holds no kit has them elsewhere."""
    zips = [*folder.root.glob("*.zip"), *folder.root.glob("*/*.zip")]
    if found := {unit: IN_A_KIT for path in zips for unit in _units_in(path)}:
        return found
    is_used = _in_use(folder) or (folder.root / WORK_FOLDER / "written").is_dir()
    return (
        dict.fromkeys(folder.units(), PERHAPS)
        if is_used and (folder.root / "source").is_dir()
        else {}
    )


def _units_in(path: Path) -> list[str]:
    try:
        with zipfile.ZipFile(path) as packed:
            names = packed.namelist()
    except (OSError, zipfile.BadZipFile):
        return []
    is_kit = any(name.endswith(".whl") for name in names)
    return [found[1] for name in names if is_kit and (found := _IN_KIT.fullmatch(name))]


def _in_use(folder: CourseFolder) -> dict[str, str]:
    found: dict[str, str] = {}
    if folder.gradebook_file.is_file():
        with transaction(folder) as db:
            due = db.execute("SELECT name FROM assignment WHERE duedate IS NOT NULL").fetchall()
        found |= {row["name"]: "it has a due date" for row in due}
    config = load_config(folder)
    if course := config.CourseDirectory.get("course_id"):
        exchange = Path(config.Exchange.get("root", "/usr/local/share/nbgrader/exchange"))
        released = (exchange / course / "outbound").glob("*")
        found |= {path.name: "it is in nbgrader's exchange" for path in released}
    for step in ("submitted", "autograded"):
        found |= {path.name: "work has been handed in" for path in folder.root.glob(f"{step}/*/*")}
    return found
