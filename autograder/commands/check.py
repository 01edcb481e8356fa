"""`regcourse check`."""

import shutil
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.store.folder import CourseFolder
from autograder.terminal import printable
from course.errors import CourseError

if TYPE_CHECKING:
    from autograder.authoring.checking.fitness import Fitness


def check(
    units: Annotated[
        list[str] | None, typer.Argument(metavar="[UNIT]...", help="The units to check, or all.")
    ] = None,
) -> None:
    """Say whether an assignment is fit to hand out, and name the cells that are not."""
    folder = CourseFolder.here()
    chosen = sorted({folder.unit(unit) for unit in units or folder.units()})
    if not chosen:
        raise CourseError("This course has no units in source/.")
    if _unfit(folder, chosen, for_kit=False):
        raise typer.Exit(1)


def require_fit(folder: CourseFolder, units: Sequence[str], what: str = "kit") -> None:
    """Check the units that have changed since they last passed, and refuse any that fails."""
    if unfit := _unfit(folder, units, for_kit=True):
        instead = ", or name the other units" if len(unfit) < len(units) else ""
        raise CourseError(f"No {what} was written. Mend {', '.join(unfit)}{instead}.")


def _unfit(folder: CourseFolder, units: Sequence[str], *, for_kit: bool) -> list[str]:
    from autograder.authoring.checking.fitness import check_units
    from autograder.batch.pool import MOST_JOBS
    from autograder.batch.processors import available

    unfit, jobs = [], min(len(available()), MOST_JOBS)
    for fitness in check_units(folder, units, jobs=jobs, trust_passes=for_kit):
        if fitness.faults:
            unfit.append(fitness.unit)
        if fitness.faults or fitness.was_run:
            typer.echo(printable("\n".join(_lines(fitness, in_full=not for_kit))))
    return unfit


def _lines(fitness: "Fitness", *, in_full: bool) -> list[str]:
    from autograder.authoring.checking.finding import label

    width = min(shutil.get_terminal_size().columns, 100)

    def indented(text: str) -> str:
        return textwrap.fill(
            text, width, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
        )

    def listed(is_fault: bool) -> list[str]:
        found = (each for each in fitness.findings if each.is_fault == is_fault)
        return [indented(f"{label(fitness.cells, each.cell)}: {each.message}") for each in found]

    if fitness.faults:
        lines = [f"{fitness.unit} is not fit to hand out.", *listed(True)]
        if not fitness.was_run:
            lines.append("Its cells will be run once that is mended.")
    else:
        lines = [f"{fitness.unit} is fit to hand out."]
        lines += map(indented, _what_held(fitness)) if in_full else ()
    advice = listed(False)
    return [*lines, "Worth a look, though it stops nothing:", *advice] if advice else lines


def _what_held(fitness: "Fitness") -> list[str]:
    total = sum(entry.points for entry in fitness.entries)
    by_hand = sum(entry.points for entry in fitness.entries if entry.is_open)
    lines = [
        f"Questions: {len(fitness.entries)}. Points: {total:g}"
        + (f", of which a person marks {by_hand:g}." if by_hand else "."),
        "The model answers earn full marks and pass their self-checks.",
        "The untouched notebook runs and earns 0.",
    ]
    if fitness.mistakes:
        lines.append(f"Named mistakes tried against the right answers: {fitness.mistakes}.")
    if fitness.samples:
        lines.append(f"Questions on a student's own sample were tried with {fitness.samples} ids.")
    return lines
