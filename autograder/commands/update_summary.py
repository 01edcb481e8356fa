"""What `regcourse update` ends on: what changed, what was kept, and what to do about it."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.authoring.updating.carry_out import differences_file, explained, newer_copy
from autograder.authoring.updating.file_plans import FilePlan, Handling
from autograder.store.folder import CourseFolder
from course import __version__

_LINES_SHOWN = 12
_UP_TO_DATE = f"The course is up to date with release {__version__}."


def foreseen(folder: CourseFolder, plans: Sequence[FilePlan]) -> list[str]:
    lines = [*_changed(folder, plans, ()), *_kept(folder, plans, dry_run=True)]
    if not lines:
        return [_UP_TO_DATE]
    return ["An update would do this.", "", *lines, "Nothing was changed."]


def done(
    folder: CourseFolder,
    plans: Sequence[FilePlan],
    tables: Sequence[Path],
    shelf: Path,
    *,
    guessed: bool,
) -> list[str]:
    """`guessed` says that the course had no list of its kits."""
    lines = [*_changed(folder, plans, tables), *_kept(folder, plans, dry_run=False)]
    return [*lines, *_closing(folder, plans, shelf, guessed)]


def _changed(
    folder: CourseFolder, plans: Sequence[FilePlan], tables: Sequence[Path]
) -> Iterator[str]:
    added = [plan.name for plan in plans if plan.handling is Handling.ADD]
    yield from _group("Added", [*added, *(_short(folder, table) for table in tables)])
    replaced = [
        _short(folder, plan.path) + f", now {plan.name}" * plan.rename
        for plan in plans
        if plan.handling is Handling.REPLACE
    ]
    yield from _group("Replaced", replaced)


def _kept(folder: CourseFolder, plans: Sequence[FilePlan], dry_run: bool) -> Iterator[str]:
    out = {plan.unit: plan.out_because for plan in plans if plan.handling is Handling.HANDED_OUT}
    then = "To update one all the same, name it: `regcourse update UNIT`, or `all` for every one."
    if not dry_run:
        then += "\nWhat would change is in updates/new/."
    yield from _group("Kept, since handed out", [f"{u}: {out[u]}" for u in sorted(out)], then)
    edited = [plan for plan in plans if plan.handling is Handling.EDITED]
    then = (
        "Copy over the changes that you want, or take the new file and redo your edits:\n"
        "`regcourse update --replace FILE`."
    )
    lines = [line for plan in edited for line in _edit(folder, plan, dry_run)]
    yield from _group("Kept, since edited", lines, then)
    deleted = [plan.name for plan in plans if plan.handling is Handling.DELETED]
    then = "To get a unit back, name it: `regcourse update UNIT`."
    yield from _group("Left out, since deleted", deleted, then)


def _edit(folder: CourseFolder, plan: FilePlan, dry_run: bool) -> Iterator[str]:
    yield _short(folder, plan.path) + f" ({plan.out_because})" * bool(plan.out_because)
    heading, text = next(iter(explained(plan).items()))
    lines = [line for line in text.splitlines() if line.startswith(("#", "+", "-"))] or [text]
    yield f"  {heading}:"
    for line in lines[:_LINES_SHOWN]:
        yield f"    {line[:150]}{'…' * (len(line) > 150)}"
    if len(lines) > _LINES_SHOWN:
        yield f"    and {len(lines) - _LINES_SHOWN} more lines"
    if not dry_run:
        yield f"  All the differences: {_short(folder, differences_file(folder, plan))}"
        yield f"  This release's file: {_short(folder, newer_copy(folder, plan))}"


def _closing(
    folder: CourseFolder, plans: Sequence[FilePlan], shelf: Path, guessed: bool
) -> Iterator[str]:
    if shelf.exists():
        yield f"The files that were replaced are in {_short(folder, shelf)}/."
    sources = [p for p in plans if p.handling is Handling.REPLACE and p.name.startswith("source/")]
    if guessed and any(not plan.was_out for plan in sources):
        yield _filled(
            "Earlier releases kept no list of kits, so units were taken to be handed out only if "
            "this folder shows it. If students already have another, copy its source back."
        )
    if again := [plan.unit for plan in sources if plan.was_out]:
        yield _filled(
            f"Students may have the earlier {', '.join(again)}. Give them a new kit. Work that was "
            "handed in is graded by the new tests at the next `regcourse grade`."
        )
    if not any(plan.handling in (Handling.EDITED, Handling.HANDED_OUT) for plan in plans):
        yield _UP_TO_DATE


def _group(heading: str, lines: Sequence[str], then: str = "") -> list[str]:
    advice = [textwrap.indent(then, "  ")] if then else []
    return [f"{heading}:", *(f"  {line}" for line in lines), *advice, ""] if lines else []


def _filled(text: str) -> str:
    return textwrap.fill(text, 96, break_on_hyphens=False)


def _short(folder: CourseFolder, path: Path) -> str:
    return path.relative_to(folder.root).as_posix()
