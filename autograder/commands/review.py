"""`regcourse review`."""

from typing import Annotated

import typer

from autograder.commands.grade import Unconfined
from autograder.store.folder import CourseFolder
from course.errors import CourseError


def review(
    unit: Annotated[str, typer.Argument(help="The unit, such as 03-least-squares.")],
    only_list: Annotated[
        bool, typer.Option("--list", help="Count what waits, and ask nothing.")
    ] = False,
    again: Annotated[
        str | None,
        typer.Option(
            metavar="QUESTION",
            help="Go through every answer to this question (its name or number), scored or not.",
        ),
    ] = None,
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="Ask only about this student's answers.")
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Choose among the saved decisions about words to undo.")
    ] = False,
    history: Annotated[
        bool, typer.Option("--history", help="List every hand score, earlier ones included.")
    ] = False,
    restore: Annotated[
        int | None,
        typer.Option(metavar="NUMBER", help="Put back the score on this line of --history."),
    ] = None,
    unconfined: Unconfined = False,
) -> None:
    """Decide what was held, and score the open questions."""
    from autograder.console import earlier_scores, reviewing

    folder = CourseFolder.here()
    unit = folder.unit(unit)
    if undo + only_list + history + (restore is not None) > 1:
        raise CourseError("Give only one of --list, --undo, --history and --restore.")
    if (undo or restore is not None) and (again or student):
        raise CourseError("--undo and --restore cannot be combined with --again or --student.")
    desk = reviewing.open_desk(folder, unit, unconfined=unconfined)
    try:
        if undo:
            reviewing.undo_decisions(desk)
        elif history:
            earlier_scores.list_history(desk, question=again, student=student)
        elif restore is not None:
            earlier_scores.restore(desk, restore)
        elif only_list:
            reviewing.list_waiting(desk, again=again, student=student)
        else:
            reviewing.review_unit(desk, again=again, student=student)
    except KeyboardInterrupt:
        typer.echo("Stopped. Every decision is saved, and the next review goes on from here.")
        raise typer.Exit(130) from None
