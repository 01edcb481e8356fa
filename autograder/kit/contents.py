"""Gather the files of a kit."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from autograder.authoring.course_tables import add_packaged_tables, check_table
from autograder.authoring.release import release
from autograder.kit import colab_copies, start
from autograder.kit.practice_files import pool_path, practice_files
from autograder.kit.start_page import INSTALLING, start_page
from autograder.kit.wheel import wheel, wheel_name
from autograder.notebook.cell import cells_of
from autograder.notebook.curriculum import practice_path
from autograder.notebook.data_use import files_used, tables_loaded
from autograder.notebook.exams import is_exam
from autograder.notebook.ipynb import read_course_notebook
from autograder.pages.slides import write_slides
from autograder.store.folder import CourseFolder
from autograder.store.inputs import load_unit
from course import __version__, data_files
from course.errors import CourseError

R_TABLE = "r-to-python.md"


def prepare_data(folder: CourseFolder, *, stand_in: bool) -> None:
    """Refuse simulated data that were not asked for, and add the tables that the course lacks."""
    if data_files.holds_stand_in(folder.data) and not stand_in:
        raise CourseError(
            "This course runs on the simulated stand-in, not the real data. To hand that to "
            "students, add --stand-in."
        )
    add_packaged_tables(folder)


def units_for_kit(folder: CourseFolder, typed: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the units to hand out, and the exams that were left out because none was named."""
    units = sorted({folder.unit(unit) for unit in typed or folder.units()})
    exams = [unit for unit in units if is_exam(read_course_notebook(folder.source(unit)))]
    if typed and exams and len(units) > 1:
        raise CourseError(
            f"{exams[0]} is an exam, which is only ever in a kit of its own. Name it alone."
        )
    return (units, []) if typed else ([unit for unit in units if unit not in exams], exams)


def kit_files(
    folder: CourseFolder, units: list[str], *, stand_in: bool, now: datetime
) -> dict[str, bytes]:
    """Return the kit's files, all inside one folder. `now`, in UTC, makes it unlike any other."""
    prepare_data(folder, stand_in=stand_in)
    simulated = data_files.holds_stand_in(folder.data)
    used = {unit: _data_used(folder, unit) for unit in units}
    paths = {name: path for both in used.values() for one in both for name, path in one.items()}
    data = {name: path.read_bytes() for name, path in paths.items()}
    _check_no_exam_files(folder, units, data)
    files = {f"{data_files.FOLDER_NAME}/{name}": content for name, content in data.items()}
    if (words := folder.vocabulary).is_file():
        files[words.name] = data[words.name] = words.read_bytes()
    if (folder.root / R_TABLE).is_file():
        files[R_TABLE] = (folder.root / R_TABLE).read_bytes()
    for unit in units:
        files[_assignment_path(unit)] = folder.release(unit).read_bytes()
        files |= practice_files(folder, unit)
        if folder.lecture(unit).is_file():  # an instructor's own unit may have none
            files[_lecture_path(folder, unit)] = folder.lecture(unit).read_bytes()
            files[f"slides/{unit}.html"] = write_slides(folder, unit).read_bytes()
    files["start.py"] = Path(start.__file__).read_bytes()

    # pip replaces an installed wheel only if its version is another.
    version = f"{__version__}.post{now:%Y%m%d%H%M%S}"
    page = start_page(folder, simulated=simulated)
    for_start = {
        "made": f"{now:%Y-%m-%dT%H:%M:%S}",
        "simulated": simulated,
        "wheel": wheel_name(version),
        "files": {name: start.digest(content) for name, content in files.items()},
        "start_page": page,
    }
    files[start.KIT_FILE] = json.dumps(for_start, indent=1).encode()
    files[start.START_PAGE] = start.linked(page, files).encode()
    files["README.txt"] = INSTALLING.removeprefix("## ").encode()
    files[wheel_name(version)] = wheel(version, data)
    # These come after the list for start.py, since a course folder has no use for them.
    for unit, both in used.items():
        own = ({n: data[n] for n in data if n in one or n == words.name} for one in both)
        files |= _for_colab(folder, unit, files, *own)

    # An unzip tool overwrites without asking, so no two kits share a path.
    span = "-to-".join(dict.fromkeys(unit.partition("-")[0] for unit in (units[0], units[-1])))
    top = f"regression-{span}_{now:%Y-%m-%d_%H%M%S}"
    return {f"{top}/{name}": content for name, content in sorted(files.items())}


def _check_no_exam_files(folder: CourseFolder, units: list[str], names: Iterable[str]) -> None:
    """A question copied from an exam still names the exam's files, which are called after it."""
    others = set(folder.units()) - set(units)
    for name in names:
        owner = Path(name).stem.removesuffix("-words")
        if owner in others and is_exam(read_course_notebook(folder.source(owner))):
            raise CourseError(
                f"{name} belongs to the exam {owner}, and a notebook of this kit names it. No kit "
                "was written. To share it on purpose, copy it under another name."
            )


def _assignment_path(unit: str) -> str:
    return f"assignments/{unit}.ipynb"


def _lecture_path(folder: CourseFolder, unit: str) -> str:
    return f"lectures/{folder.lecture(unit).name}"


def _data_used(folder: CourseFolder, name: str) -> tuple[dict[str, Path], dict[str, Path]]:
    """Return the data files that a unit's assignment uses, and those that its lecture does."""
    release(folder, name)
    unit, lecture = load_unit(folder, name), folder.lecture(name)
    taught = cells_of(read_course_notebook(lecture)) if lecture.is_file() else ()
    for table in tables_loaded([*unit.cells, *taught]):
        check_table(folder, table)
    return unit.students_data, files_used(taught, folder.data)


def _for_colab(
    folder: CourseFolder,
    unit: str,
    files: Mapping[str, bytes],
    assignment_data: Mapping[str, bytes],
    lecture_data: Mapping[str, bytes],
) -> dict[str, bytes]:
    """Make the copies from the kit's own files, so that they can hold nothing more than it does."""
    path = _assignment_path(unit)
    copies = colab_copies.assignment_copy(path, files[path], assignment_data)
    if (path := _lecture_path(folder, unit)) in files:
        copies |= colab_copies.lecture_copy(path, files[path], lecture_data)
    if (path := practice_path(unit)) in files:
        copies |= colab_copies.practice_copy(path, files[path], unit, files[pool_path(unit)])
    return copies
