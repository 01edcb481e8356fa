"""`regcourse report`."""

from typing import Annotated

import typer

from autograder.store.folder import CourseFolder
from autograder.terminal import printable


def report(unit: Annotated[str, typer.Argument(help="The unit to report on.")]) -> None:
    """Write one page on how the class did, and what to teach again."""
    from autograder.lms.grades import final_grades
    from autograder.pages.papers import report_on
    from autograder.store.files import write_whole

    folder = CourseFolder.here()
    unit = folder.unit(unit)
    readers = {"the class": f"{unit}.html", "you alone, with names": f"{unit}-private.html"}
    pages = report_on(folder, unit, final_grades(folder, unit))
    for (reader, name), page in zip(readers.items(), pages, strict=True):
        write_whole(path := folder.root / "reports" / name, page.encode())
        typer.echo(f"Wrote the report for {reader}: {printable(str(path))}")
