"""`regcourse init`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.terminal import printable


def init(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the course.")],
    stand_in: Annotated[
        bool, typer.Option("--stand-in", help="Use the simulated data, not the real data.")
    ] = False,
) -> None:
    """Make a course folder. Run on an existing one, it adds what is missing and renews slides/."""
    from autograder.authoring.new_course import make_course
    from autograder.pages.slides import write_slides
    from course.data_files import holds_stand_in

    folder = make_course(directory, stand_in=stand_in)
    for unit in folder.units():
        if folder.lecture(unit).is_file():
            write_slides(folder, unit)
    simulated = "the SIMULATED stand-in data for the elephants and the air"
    data = simulated if holds_stand_in(folder.data) else "the real data"
    typer.echo(printable(f"{directory} is a course of {len(folder.units())} units on {data}."))
    typer.echo("Change into it. `regcourse kit students.zip` then makes what students get.")
