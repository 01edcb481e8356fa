"""A whole review: begin with current grades, ask, and leave grades and pages in step."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from autograder.batch.grade_unit import grade_unit
from autograder.batch.refresh import refresh_feedback
from autograder.console.desk import Asking, Desk, question_named
from autograder.console.held_files import AskFile
from autograder.console.scores import AskScore
from autograder.console.screen import Screen
from autograder.console.session import Session
from autograder.console.words import AskWords
from autograder.lms.receipts import without_members
from autograder.marking.pending import Answers, Task, Words
from autograder.marking.settle import decisions_on, drop_decision, in_words, user_name
from autograder.marking.waiting import every_answer, waiting
from autograder.notebook.ipynb import read_course_notebook
from autograder.notebook.outline import outline
from autograder.pages.render import counted
from autograder.store.files import course_lock
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Marker, Standing, State, standings
from course.errors import CourseError


def open_desk(folder: CourseFolder, unit: str, *, unconfined: bool = False) -> Desk:
    name = f"{user} (review)" if (user := user_name()) else "review"
    source = read_course_notebook(folder.source(unit))
    return Desk(folder, unit, source, Screen(), Marker(name), unconfined)


def review_unit(desk: Desk, *, again: str | None = None, student: str | None = None) -> None:
    """Ask about what waits, or about every answer to the question `again`."""
    find = _finder(desk, again, student)
    if any(each.stale for each in standings(desk.folder, desk.unit)):
        _regrade(desk)
    session = Session(desk, find, lambda: _regrade(desk))
    if tasks := find():
        _list(desk, tasks)
    with _leaving_in_step(desk, lambda: session.must_regrade):
        session.run(tasks)


def list_waiting(desk: Desk, *, again: str | None = None, student: str | None = None) -> None:
    if tasks := _finder(desk, again, student)():
        _list(desk, tasks)
    _sum_up(desk, standings(desk.folder, desk.unit))


def undo_decisions(desk: Desk) -> None:
    """Offer the unit's saved decisions about words, and remove those that are chosen."""
    saved = decisions_on(desk.folder, outline(desk.source))
    if not saved:
        desk.screen.say(f"No decision about words is saved for {desk.unit}.")
        return
    for place, decision in enumerate(saved, 1):
        desk.screen.keys((f"{place:>3}", in_words(decision)))
    desk.screen.say("Type the numbers of those to undo, or Enter to keep them all.")
    by_place = {str(place): decision for place, decision in enumerate(saved, 1)}
    with _leaving_in_step(desk, lambda: True):
        chosen = dict.fromkeys(desk.screen.ask().replace(",", " ").split())
        if unknown := [each for each in chosen if each not in by_place and each != "q"]:
            raise CourseError(f"{unknown[0]!r} is not one of the numbers. Nothing was undone.")
        with course_lock(desk.folder):
            for decision in (by_place[each] for each in chosen if each in by_place):
                drop_decision(desk.folder, decision)
                desk.screen.say(f"Undone: {in_words(decision)}.", "green")


def _finder(desk: Desk, again: str | None, student: str | None) -> Callable[[], list[Asking]]:
    entries = outline(desk.source)
    entry = None if again is None else question_named(desk, again)

    def find() -> list[Asking]:
        everyone = standings(desk.folder, desk.unit)
        if student is not None:
            everyone = [each for each in everyone if each.student == student]
            if not everyone:
                raise CourseError(f"No student has the id {student!r}.")
        tasks = every_answer(everyone, entry) if entry else waiting(everyone, entries, desk.by_hand)
        return list(map(_asking, tasks))

    return find


def _asking(task: Task) -> Asking:
    if isinstance(task, Answers):
        return AskScore(**vars(task))
    return AskWords(**vars(task)) if isinstance(task, Words) else AskFile(task.student)


@contextmanager
def _leaving_in_step(desk: Desk, must_regrade: Callable[[], bool]) -> Iterator[None]:
    """However the asking ends, apply what was decided and rewrite the pages that it changes."""
    try:
        with suppress(EOFError):
            yield
    finally:
        refresh_feedback(desk.folder, desk.unit)  # first, since regrading may fail or be stopped
        if must_regrade():
            _regrade(desk)
        _sum_up(desk, standings(desk.folder, desk.unit))


def _regrade(desk: Desk) -> None:
    def progress(done: int, total: int) -> None:
        if done == 0:
            desk.screen.say(f"\nGrading {counted(total, 'submission')} …", "dim")
        elif done % 25 == 0 and done < total:
            desk.screen.say(f"{done} of {total}", "dim")

    run = grade_unit(desk.folder, desk.unit, unconfined=desk.unconfined, progress=progress)
    for fault in run.faults:
        desk.screen.say(fault, "yellow")


def _list(desk: Desk, tasks: Sequence[Asking]) -> None:
    desk.screen.say(f"{counted(len(tasks), 'decision')} to make in {desk.unit}:", "bold")
    for topic, count in Counter(task.topic for task in tasks).items():
        desk.screen.say(f"{count:>5}  {topic}")


def _sum_up(desk: Desk, everyone: Sequence[Standing]) -> None:
    states, unit = Counter(each.state for each in without_members(desk.folder, everyone)), desk.unit
    say = desk.screen.say
    if not states[State.GRADED] + states[State.HELD]:
        say(f"Nothing has been handed in for {unit}. Start with `regcourse collect {unit} ZIP`.")
        return
    say(f"\n{unit}: " + ", ".join(f"{states[state]} {state}" for state in State) + ".", "bold")
    if stale := sum(each.stale for each in everyone):
        say(f"`regcourse grade {unit}` has yet to see {counted(stale, 'submission')}.")
    elif states[State.HELD]:
        say(f"`regcourse mark {unit}` or `review` goes through what still waits.")
    else:
        say(f"Nothing waits for review. Next: `regcourse export {unit} {unit}-scores.csv`.")
