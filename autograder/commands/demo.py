"""`regcourse demo`: an instructor's week, played on an invented class with the real commands."""

import itertools
from contextlib import chdir
from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.collect import collect
from autograder.commands.due import due
from autograder.commands.export import export
from autograder.commands.grade import grade
from autograder.commands.kit import kit
from autograder.commands.report import report
from autograder.commands.review import review
from autograder.store.folder import CourseFolder
from autograder.terminal import printable
from course.errors import CourseError

UNIT = "01-simple-regression"
_DUE, _ZONE = "Jan 12, 2026 11:59 PM", "America/Chicago"


def demo(
    directory: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A new folder.", show_default="demo-course"),
    ] = None,
) -> None:
    """Make a course, and play a week of it on an invented class."""
    from autograder.authoring.new_course import make_course
    from autograder.sandbox.confinement import confinement_problem
    from course import data_files

    directory = directory or _unused_name()
    if directory.exists() and (not directory.is_dir() or any(directory.iterdir())):
        raise CourseError(f"{directory} is not empty. The demo needs a folder of its own.")
    stand_in = data_files.holds_stand_in(data_files.find_folder(or_stand_in=True))
    flag = " --stand-in" * stand_in
    _step("Make a course.", f"init {directory}{flag}")
    folder = make_course(directory, stand_in=stand_in)
    data = "SIMULATED elephants and air, as the files are not here" if stand_in else "the real data"
    typer.echo(f"{len(folder.units())} units, on {data}.")
    unconfined = confinement_problem()
    with chdir(folder.root):
        _step("Hand out the first unit.", f"kit kit.zip {UNIT}{flag}")
        kit(Path("kit.zip"), [UNIT], stand_in=stand_in)
        _step("Say when it is due.", f'due {UNIT} "{_DUE}" --zone {_ZONE}')
        due(UNIT, _DUE, _ZONE)
        _play_week(folder, unconfined=bool(unconfined))
    _close(folder, stand_in, unconfined)


def _play_week(folder: CourseFolder, *, unconfined: bool) -> None:
    from autograder.invented.week import score_open_answers, write_download

    download, gradebook = Path("canvas.zip"), Path("canvas-gradebook.csv")
    write_download(folder, UNIT, download, gradebook)
    _step("Collect an invented class's work.", f"collect {UNIT} {download} --roster {gradebook}")
    collect(UNIT, download, roster=gradebook)
    _step("Grade it.", f"grade {UNIT}{' --unconfined' * unconfined}")
    grade(UNIT, unconfined=unconfined)
    _step("Mark what waits for a person, in a browser.", f"mark {UNIT}")
    scored = score_open_answers(folder, UNIT)
    typer.echo(f"Two invented markers score {scored} open answers, and leave the rest for you.")
    review(UNIT, only_list=True)
    _step("See what to teach again.", f"report {UNIT}")
    report(UNIT)
    _step("Fill in the gradebook for upload.", f"export {UNIT} upload.csv --into {gradebook}")
    export(UNIT, Path("upload.csv"), into=gradebook)


def _close(folder: CourseFolder, stand_in: bool, unconfined: str) -> None:
    pages = sorted((folder.root / "feedback").glob("*/*/*.html"))
    lines = [
        f"\nThe students are invented{', and the data simulated' * stand_in}. Have a look:",
        f"  a feedback page   {pages[0]}",
        f"  the class report  {folder.root / 'reports' / UNIT}.html",
        f"  the marking page  run `regcourse mark` in {folder.root}",
    ]
    if unconfined:
        lines.append(f"The demo ran its own invented work unconfined, because {unconfined}.")
    typer.echo(printable("\n".join(lines)))


def _step(what: str, command: str) -> None:
    typer.secho(f"\n{what}", bold=True)
    typer.secho(printable(f"$ regcourse {command}"), fg="cyan")


def _unused_name() -> Path:
    names = (f"demo-course-{number}" for number in itertools.count(2))
    return next(
        Path(name) for name in itertools.chain(["demo-course"], names) if not Path(name).exists()
    )
