"""`regcourse grade`."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated

import typer

from autograder.store.folder import CourseFolder
from autograder.terminal import console

Unconfined = Annotated[
    bool,
    typer.Option(
        "--unconfined",
        help="Run students' code with your rights. On macOS and Windows, a container avoids that.",
    ),
]


def grade(
    unit: Annotated[str, typer.Argument(help="The unit, such as 03-least-squares.")],
    jobs: Annotated[
        int | None,
        typer.Option(min=1, help="How many to grade at once.", show_default="one a processor"),
    ] = None,
    unconfined: Unconfined = False,
) -> None:
    """Grade what is new or changed, and write the feedback pages."""
    from autograder.sandbox.preloader import preloading

    folder = CourseFolder.here()
    unit = folder.unit(unit)
    try:
        with (
            preloading() as preloader,
            ThreadPoolExecutor(1) as meanwhile,
            _progress(unit) as progress,
        ):
            from autograder.batch.grade_unit import grade_unit
            from autograder.commands.summary import summary
            from autograder.copying.matches import Comparer

            comparer = meanwhile.submit(Comparer.of, folder, unit)
            run = grade_unit(
                folder,
                unit,
                jobs=jobs,
                unconfined=unconfined,
                progress=progress,
                preloader=preloader,
            )
    except KeyboardInterrupt:
        typer.echo("Stopped. What was graded is saved, and the next run goes on from it.", err=True)
        raise typer.Exit(130) from None
    if not all(each.marks for each in run.standings):
        from autograder.lms.receipts import without_members

        run = replace(run, standings=without_members(folder, run.standings))
    typer.echo(summary(unit, run, comparer.result().close_work(run.standings)))


@contextmanager
def _progress(unit: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on a terminal, and in a log a line for every fifty."""
    screen = console()
    if not screen.is_terminal:

        def log(done: int, total: int) -> None:
            if done % 50 == 0 and done < total:
                typer.echo(f"Grading {unit}: {done} of {total} done", err=True)

        yield log
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (f"Grading {unit}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=screen, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
