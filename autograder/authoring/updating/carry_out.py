"""Carry out a plan. A file is copied aside before it is replaced, and each write is whole."""

import itertools
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path

from autograder.authoring.course_tables import add_packaged_tables
from autograder.authoring.release import release
from autograder.authoring.updating.file_plans import FilePlan, Handling, place_of
from autograder.authoring.updating.lecture_links import with_plain_links
from autograder.authoring.updating.originals import comparable, note_original, originals
from autograder.store.files import saving, write_whole
from autograder.store.folder import CourseFolder
from autograder.store.handed_out import note_kit
from autograder.store.shipped import contents, shipped_files, unit_of
from course.errors import CourseError

UPDATES = "updates"


def newer_copy(folder: CourseFolder, plan: FilePlan) -> Path:
    """Return where this release's version lies, beside which the course's own was kept."""
    return folder.root / UPDATES / "new" / Path(plan.name).name


def differences_file(folder: CourseFolder, plan: FilePlan) -> Path:
    return newer_copy(folder, plan).with_suffix(".diff")


def unused_shelf(folder: CourseFolder, now: datetime) -> Path:
    """Return a new folder for the files that one run replaces."""
    first = folder.root / UPDATES / f"replaced-{now:%Y-%m-%d}"
    others = (first.with_name(f"{first.name}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([first], others) if not path.exists())


def carry_out(folder: CourseFolder, plans: Sequence[FilePlan], shelf: Path) -> list[Path]:
    """Return the data files that were added. They come first, since the units need them."""
    note_kit(folder)
    tables = add_packaged_tables(folder) if folder.data.is_dir() else []
    for plan in plans:
        if plan.handling is Handling.REPLACE:
            _shelve(folder, plan.path, shelf)
        path = folder.root / plan.name if plan.rename else plan.path
        if plan.rename:  # first, so that the course never has the lecture under both names
            with saving(path):
                plan.path.rename(path)
        if plan.handling in (Handling.ADD, Handling.REPLACE):
            write_whole(path, plan.content)
        _offer(folder, plan, shelf)
        if plan.is_ours or plan.handling is Handling.CURRENT:
            note_original(folder, plan.name, plan.shipped)
    for plan in plans:
        if plan.is_ours and plan.name.startswith("source/"):
            release(folder, plan.unit)
            if not (copy := folder.assignment(plan.unit)).exists():
                write_whole(copy, folder.release(plan.unit).read_bytes())
    return tables


def add_missing(folder: CourseFolder, units: Collection[str] = ()) -> None:
    """Add the pages, and the files of these units or of all, that the course does not have."""
    plain = {path.stem for path in folder.root.glob("lectures/*.ipynb")}
    for name, shipped in shipped_files().items():
        is_chosen = not units or unit_of(name) in ("", *units)
        if is_chosen and not (path := place_of(folder, name)).exists():
            write_whole(path, with_plain_links(shipped.read_bytes().decode(), plain).encode())
            note_original(folder, name, shipped)


def explained(plan: FilePlan) -> dict[str, str]:
    """Return the differences that bear on a kept file, each under its heading."""
    from autograder.authoring.updating.differences import differences  # nbdime is slow to import

    new = contents(plan.shipped)
    try:
        theirs = contents(plan.path)
    except CourseError as error:
        return {"Your file": str(error)}
    if not plan.original:
        return {"From your file to this release's": differences(theirs, new)}
    return {
        "What you changed": differences(plan.original, theirs),
        "What this release changes": differences(plan.original, new),
    }


def _offer(folder: CourseFolder, plan: FilePlan, shelf: Path) -> None:
    """Put the newer version beside a kept file's differences, or clear both away."""
    copy, listing = newer_copy(folder, plan), differences_file(folder, plan)
    is_kept = plan.handling in (Handling.EDITED, Handling.HANDED_OUT)
    if copy.is_file() and _was_worked_on(folder, plan, copy):
        _shelve(folder, copy, shelf)
    if is_kept:
        write_whole(copy, plan.content)
        parts = (f"===== {heading} =====\n\n{text}\n" for heading, text in explained(plan).items())
        write_whole(listing, "\n".join(parts).encode(errors="replace"))
    elif copy.parent.is_dir():
        with saving(copy):
            copy.unlink(missing_ok=True)
            listing.unlink(missing_ok=True)


def _was_worked_on(folder: CourseFolder, plan: FilePlan, copy: Path) -> bool:
    ours = [contents(plan.shipped), *originals(folder, plan.name)]
    try:
        return comparable(contents(copy)) not in map(comparable, ours)
    except CourseError:
        return True


def _shelve(folder: CourseFolder, path: Path, shelf: Path) -> None:
    with saving(kept := shelf / path.relative_to(folder.root)):
        content = path.read_bytes()
    write_whole(kept, content)
