"""`regcourse update`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from autograder.store.folder import CourseFolder
from autograder.terminal import printable


def update(
    units: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[UNIT]...",
            help="Units to update even if handed out or deleted. `all` is every one handed out.",
        ),
    ] = None,
    replace: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Take this release's file for one that you edited."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
) -> None:
    """Bring this release's lectures and units into the course. What you edited is kept."""
    from autograder.authoring.updating.carry_out import carry_out, unused_shelf
    from autograder.authoring.updating.file_plans import plan_update
    from autograder.commands.update_summary import done, foreseen
    from autograder.pages.slides import write_slides
    from autograder.store.files import course_lock
    from autograder.store.handed_out import lists_its_kits
    from autograder.store.shipped import shipped_files

    folder = CourseFolder.here()
    asked = [Path(unit).name for unit in units or ()]
    with course_lock(folder):
        plans = plan_update(folder, shipped_files(), asked, replace or ())
        if dry_run:
            typer.echo(printable("\n".join(foreseen(folder, plans))))
            return
        guessed, shelf = not lists_its_kits(folder), unused_shelf(folder, datetime.now())
        tables = carry_out(folder, plans, shelf)
        for plan in plans:
            if plan.is_ours and plan.name.startswith("lectures/"):
                write_slides(folder, plan.unit)
    typer.echo(printable("\n".join(done(folder, plans, tables, shelf, guessed=guessed))))
