"""The `regcourse` command."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from autograder.commands import collect, demo, due, export, grade, init, kit, mark, report, review
from autograder.commands.check import check
from autograder.commands.gradescope import gradescope
from autograder.commands.new import new
from autograder.commands.try_one import try_one
from autograder.commands.update import update
from autograder.terminal import printable
from course import __version__
from course.errors import CourseError

app = typer.Typer(
    help="Run a linear regression course: hand out, collect, grade, review and upload.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    demo.demo,
    init.init,
    kit.kit,
    due.due,
    collect.collect,
    grade.grade,
    mark.mark,
    review.review,
    report.report,
    export.export,
):
    app.command()(command)
app.command("try")(try_one)
app.command()(new)
app.command()(check)
app.command()(update)
app.command()(gradescope)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"regcourse {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A redirected stream on Windows cannot spell every student's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Imports and notebooks make many objects and little garbage, and none need be swept at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app()
    except CourseError as error:
        typer.echo(f"regcourse: {printable(str(error))}", err=True)
        raise SystemExit(1) from None
