"""`regcourse kit`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.check import require_fit
from autograder.store.folder import CourseFolder
from autograder.terminal import printable
from course.errors import CourseError


def kit(
    out: Annotated[Path, typer.Argument(metavar="OUT.zip", help="The zip to write.")],
    units: Annotated[
        list[str] | None, typer.Argument(metavar="[UNIT]...", help="The units, or all but exams.")
    ] = None,
    stand_in: Annotated[
        bool, typer.Option("--stand-in", help="Allow a course that runs on simulated data.")
    ] = False,
) -> None:
    """Write the zip that students get: notebooks, data and self-checks, with no answers."""
    from autograder.kit.contents import kit_files, prepare_data, units_for_kit
    from autograder.store.files import write_zip
    from autograder.store.handed_out import note_kit
    from autograder.store.own_files import check_ours, write_together

    folder = CourseFolder.here()
    if out.suffix.lower() != ".zip":
        raise CourseError(f"Name the zip first, as in `regcourse kit kit.zip UNIT`, not {out}.")
    chosen, exams = units_for_kit(folder, units or ())
    if not chosen:
        raise CourseError("This course has no units in source/.")
    check_ours(folder, out)
    prepare_data(folder, stand_in=stand_in)
    require_fit(folder, chosen)
    files = kit_files(folder, chosen, stand_in=stand_in, now=datetime.now(UTC))
    note_kit(folder, chosen)
    write_together(folder, {out: lambda file: write_zip(file, files.items())})
    top = next(iter(files)).partition("/")[0]
    typer.echo(printable(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB): {', '.join(chosen)}."))
    if exams:
        typer.echo(printable(f"Left out, as an exam has a kit of its own: {', '.join(exams)}."))
    typer.echo(printable(f"Students unpack it and follow {top}/README.txt."))
