"""Show the history of hand scores, and put an earlier one back."""

from contextlib import suppress
from itertools import groupby
from operator import attrgetter

from autograder.batch.refresh import refresh_feedback
from autograder.console.desk import Desk, question_named
from autograder.marking.settle import put_back
from autograder.store.files import BusyError
from autograder.store.gradebook import Seen, standing
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.history import latest, read_history
from course.errors import CourseError

_ANSWER = attrgetter("student", "question")


def list_history(desk: Desk, *, question: str | None, student: str | None) -> None:
    with transaction(desk.folder) as db:
        steps = read_history(db, desk.unit, student)
    if question is not None:
        name = question_named(desk, question).name
        steps = [step for step in steps if step.question == name]
    screen = desk.screen
    if not steps:
        whose = "" if student is None else f" for {student!r}"
        screen.say(f"No such score has been given by hand{whose} in {desk.unit}.")
        return
    for (who, name), own in groupby(sorted(steps, key=_ANSWER), _ANSWER):
        screen.say(f"{who}, {name}", "bold")
        for step in own:
            number = step.number if step.is_by_hand else ""
            screen.say(
                f"{number:>6}  {step.time:%Y-%m-%d %H:%M}  {' '.join(step.in_words.split())}"
            )
            if step.earlier_answer:
                screen.say("The earlier one:", "dim")
                screen.quote(step.earlier_answer, style="dim")
    screen.say(f"\nTimes are UTC. `regcourse review {desk.unit} --restore NUMBER` puts one back.")


def restore(desk: Desk, number: int) -> None:
    with transaction(desk.folder) as db:
        steps, seen = read_history(db, desk.unit), Seen(desk.marker, latest(db))
    step = next((each for each in steps if each.number == number and each.is_by_hand), None)
    if step is None:
        raise CourseError(f"No line of `regcourse review {desk.unit} --history` is {number}.")
    outdated = put_back(desk.folder, desk.unit, question_named(desk, step.question), step, seen)
    desk.screen.say(f"Put back for {step.student}, {step.question}: {step.given}", "green")
    marks = standing(desk.folder, desk.unit, step.student).marks
    for mark in (each for each in marks if each.entry.name == step.question and each.ticks):
        if mark.hand_score != step.score:
            desk.screen.say(f"By the rubric as it is now, its items come to {mark.hand_score:g}.")
    if outdated:
        desk.screen.say(
            "The answer or its points have changed since, so it is held until you confirm it in "
            f"`regcourse review {desk.unit}`."
        )
    with suppress(BusyError):  # the next command to finish rewrites the page
        refresh_feedback(desk.folder, desk.unit, [step.student])
