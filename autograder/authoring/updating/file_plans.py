"""Decide what becomes of each of this release's files in a course. Nothing is written."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from autograder.authoring.updating.lecture_links import plainly_linked, with_plain_links
from autograder.authoring.updating.originals import comparable, originals, was_given
from autograder.notebook.cell import Notebook
from autograder.store.folder import CourseFolder
from autograder.store.handed_out import handed_out
from autograder.store.shipped import contents, lecture_name, source_name, unit_of
from course.errors import CourseError

ALL = "all"


class Handling(Enum):
    CURRENT = auto()  # as this release has it, or edited from that
    ADD = auto()
    REPLACE = auto()
    EDITED = auto()  # kept, although this release has a newer one
    HANDED_OUT = auto()  # unedited, and kept until asked for
    DELETED = auto()


@dataclass(frozen=True)
class FilePlan:
    name: str  # as this release would call it in a course
    shipped: Path
    path: Path  # where the course has it now
    handling: Handling
    is_edited: bool = False
    original: Notebook | None = None  # what an edited file began as, if it began as ours
    was_out: bool = False  # its unit is taken to be handed out
    out_because: str = ""  # the reason for that, unless the unit was asked for
    rename: bool = False
    content: bytes = b""  # this release's file, with its links fitted to the course

    @property
    def unit(self) -> str:
        return unit_of(self.name)

    @property
    def is_ours(self) -> bool:
        """Whether it will be as this release has it."""
        is_current = self.handling is Handling.CURRENT and not self.is_edited
        return is_current or self.handling in (Handling.ADD, Handling.REPLACE)


def plan_update(
    folder: CourseFolder,
    shipped: Mapping[str, Path],
    asked: Collection[str] = (),
    give_up: Collection[Path] = (),
) -> list[FilePlan]:
    """`asked` units change even if handed out or deleted. Edits go only from files in `give_up`."""
    units = sorted({unit_of(name) for name in shipped} - {""})
    if unknown := sorted({*asked} - {*units, ALL}):
        raise CourseError(f"This release has no unit {unknown[0]!r}. It has: {', '.join(units)}.")
    places = {name: place_of(folder, name) for name in shipped}
    dropped = {path.resolve() for path in give_up}
    if strays := dropped - {path.resolve() for path in places.values()}:
        raise CourseError(
            f"{min(strays)} is not a file that this release has. Name a notebook in source/ or "
            "lectures/, or a page such as START.md."
        )
    out, plans = handed_out(folder), {}
    for name, path in places.items():
        wanted = path.resolve() in dropped
        plan = FilePlan(name, shipped[name], path, Handling.ADD, was_out=unit_of(name) in out)
        if plan.was_out and not (wanted or plan.unit in asked or ALL in asked):
            plan = replace(plan, out_because=out[plan.unit])
        if path.exists():
            plan = _of_present(folder, plan, wanted)
        elif was_given(folder, name) and not (wanted or plan.unit in asked):
            plan = replace(plan, handling=Handling.DELETED)
        plans[name] = plan
    for unit in {*units} - {*asked}:
        source, lecture = plans.get(source_name(unit)), plans.get(lecture_name(unit))
        if source and lecture and _is_unwanted(lecture, source, dropped):
            del plans[lecture.name]
    return _with_links(folder, list(plans.values()))


def _is_unwanted(lecture: FilePlan, source: FilePlan, dropped: Collection[Path]) -> bool:
    """A new lecture does not join a unit that is gone, or the instructor's own of that name."""
    is_theirs = source.handling is Handling.EDITED and not source.original
    is_new = lecture.handling is Handling.ADD and lecture.path.resolve() not in dropped
    return is_new and (is_theirs or source.handling is Handling.DELETED)


def place_of(folder: CourseFolder, name: str) -> Path:
    return folder.lecture(unit_of(name)) if name.startswith("lectures/") else folder.root / name


def _of_present(folder: CourseFolder, plan: FilePlan, wanted: bool) -> FilePlan:
    new, known = contents(plan.shipped), originals(folder, plan.name)
    try:
        theirs = comparable(contents(plan.path))
    except CourseError:  # a damaged file may be all that is left of an edit
        theirs = []
    if theirs == comparable(new):
        return replace(plan, handling=Handling.CURRENT)
    if theirs in map(comparable, known):
        return replace(plan, handling=Handling.HANDED_OUT if plan.out_because else Handling.REPLACE)
    if wanted:
        return replace(plan, handling=Handling.REPLACE, is_edited=True)
    plan, now = replace(plan, handling=Handling.EDITED, is_edited=True), {*comparable(new)}
    if not known:  # it was copied from this release by hand, or only shares its name
        return replace(plan, handling=Handling.CURRENT) if now & {*theirs} else plan
    original = min(known, key=lambda each: len({*comparable(each)} ^ {*theirs}))
    then = {*comparable(original)}
    # The release has not changed it, or its changes have all been copied over by hand.
    has_it_all = now - then <= {*theirs} and not (then - now) & {*theirs}
    return replace(
        plan, handling=Handling.CURRENT if has_it_all else Handling.EDITED, original=original
    )


def _with_links(folder: CourseFolder, plans: Sequence[FilePlan]) -> list[FilePlan]:
    """Give a lecture its present name, unless a file that stays as it is links to the old one."""
    free = {
        p.path
        for p in plans
        if p.is_ours and not (p.handling is Handling.CURRENT and p.out_because)
    }
    linked: set[str] = set()
    for pattern in ("*.md", "lectures/*.ipynb", "source/*/*.ipynb"):
        for path in (each for each in folder.root.glob(pattern) if each not in free):
            linked |= (
                plainly_linked(path.read_text("utf-8", "replace")) if path.is_file() else set()
            )
    plain, renamed = set[str](), set[str]()
    for plan in plans:
        if plan.path != (proper := folder.root / plan.name):
            can_move = plan.path in free and plan.unit not in linked and not proper.exists()
            (renamed if can_move else plain).add(plan.unit)
    fitted = []
    for plan in plans:
        content = with_plain_links(plan.shipped.read_bytes().decode(), plain)
        rename = plan.unit in renamed and plan.name.startswith("lectures/")
        if plan.handling is Handling.CURRENT and plan.path in free:
            relinked = plainly_linked(content) != plainly_linked(json.dumps(contents(plan.path)))
            plan = replace(plan, handling=Handling.REPLACE) if rename or relinked else plan
        fitted.append(replace(plan, rename=rename, content=content.encode()))
    return fitted
