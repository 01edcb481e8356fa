"""`regcourse gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.check import require_fit
from autograder.gradescope.terms import DEFAULT_MEMORY_MB, DEFAULT_MINUTES, Show, Terms
from autograder.store.folder import CourseFolder
from autograder.terminal import printable
from course.errors import CourseError

_RAISED = "If you raise Gradescope's limits"


def gradescope(
    unit: Annotated[str, typer.Argument(help="The unit, such as 03-least-squares.")],
    out: Annotated[Path, typer.Argument(metavar="OUT.zip", help="The zip to write.")],
    show: Annotated[
        Show | None,
        typer.Option(
            help="When students see their verdicts and named mistakes.",
            show_default="after-due-date, and after-publishing for an exam",
        ),
    ] = None,
    tries: Annotated[
        int | None,
        typer.Option(min=1, help="Show them at once for this many of each student's uploads."),
    ] = None,
    memory: Annotated[
        int, typer.Option(metavar="MB", help="The container's memory.", rich_help_panel=_RAISED)
    ] = DEFAULT_MEMORY_MB,
    minutes: Annotated[
        int, typer.Option(help="The autograder's timeout.", rich_help_panel=_RAISED)
    ] = DEFAULT_MINUTES,
) -> None:
    """Write a unit as a Gradescope autograder. The zip holds the unit's solutions."""
    from autograder.authoring.course_tables import add_packaged_tables
    from autograder.authoring.release import release
    from autograder.gradescope.bundle import bundle
    from autograder.notebook.exams import is_exam
    from autograder.notebook.ipynb import read_course_notebook
    from autograder.store.files import write_zip
    from autograder.store.inputs import Inputs
    from autograder.store.own_files import check_ours, write_together
    from autograder.store.settings import load_settings

    folder = CourseFolder.here()
    name = folder.unit(unit)
    if out.suffix.lower() != ".zip":
        raise CourseError(f"Gradescope takes a zip. Give a name that ends in .zip, not {out}.")
    # Others may sit an exam later, and its verdicts would help them.
    exam = is_exam(read_course_notebook(folder.source(name)))
    show = show or (Show.AFTER_PUBLISHING if exam else Show.AFTER_DUE_DATE)
    terms = Terms(name, show, tries or 0, memory, minutes, load_settings(folder).limits)
    check_ours(folder, out)
    add_packaged_tables(folder)
    require_fit(folder, [name], "autograder")
    release(folder, name)
    assignment = Inputs.of(folder, name).assignment  # which refuses decisions that cannot be read
    files = bundle(assignment, terms)
    write_together(folder, {out: lambda file: write_zip(file, files.items())})
    points = sum(entry.points for entry in assignment.entries)
    lines = [
        f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB). It holds the solutions of {name}: keep "
        "it from students.",
        f"In Gradescope, make a programming assignment with {points:g} autograder points and no "
        "manual grading, and upload it under Configure Autograder.",
        f"Students see at once whether their notebook ran and what is unanswered. {_when(terms)}",
        f"Its scores are provisional. For final grades: Export Submissions, then regcourse collect "
        f"{name} EXPORT.zip",
    ]
    typer.echo(printable("\n".join(lines)))


def _when(terms: Terms) -> str:
    if terms.tries:
        uploads = f"{terms.tries} upload{'s' * (terms.tries > 1)}"
        return f"Verdicts show at once for {uploads}, and otherwise {terms.later}."
    return f"Verdicts show {'at once' if terms.show is Show.AT_ONCE else terms.later}."
