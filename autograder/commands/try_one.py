"""`regcourse try`."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.grade import Unconfined
from autograder.store.folder import CourseFolder
from autograder.terminal import printable
from course.errors import CourseError


def try_one(
    unit: Annotated[str, typer.Argument(help="The unit, such as 03-least-squares.")],
    notebook: Annotated[Path, typer.Argument(help="A student's notebook.")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="Files that came with it, such as a project's data.")
    ] = None,
    page: Annotated[
        Path | None,
        typer.Option(help="A new file for the feedback page.", show_default="a temporary file"),
    ] = None,
    unconfined: Unconfined = False,
) -> None:
    """Grade one notebook, show its verdicts and feedback page, and store nothing."""
    from autograder.authoring.release import is_released
    from autograder.commands.summary import verdicts
    from autograder.grade import grade
    from autograder.pages.feedback import feedback_page
    from autograder.store.gradebook import Mark
    from autograder.store.inputs import load_unit
    from autograder.store.settings import load_settings

    folder = CourseFolder.here()
    value = load_unit(folder, folder.unit(unit))
    for path in (notebook, *(files := files or [])):
        if not path.is_file():
            raise CourseError(f"There is no file {path}.")
    if page and (page.exists() or not page.parent.is_dir()):
        raise CourseError(f"--page needs a new file in a folder that exists, and {page} is not.")
    if not is_released(folder, value.name):
        value = replace(value, release=None)
    unconfined = unconfined or load_settings(folder).unconfined
    report = grade(value, notebook.resolve(), documents=files, confined=not unconfined)
    marks = [
        Mark(e, report.results.get(e.name), report.answers.get(e.name, ""), report.scores[e.name])
        for e in value.entries
    ]
    html = feedback_page(
        value, report.notebook, marks, notebook.name, repairs=report.repairs, held=report.problem
    )
    written = page or Path(tempfile.mkdtemp(prefix="regcourse-try-")) / "feedback.html"
    written.write_text(html, "utf-8")
    lines = [report.problem] if report.problem else verdicts(marks)
    typer.echo(printable("\n".join([*lines, *report.repairs, *report.faults])))
    typer.echo(f"\nThe course is unchanged. The feedback page is at {page or written.as_uri()}")
