"""The commands that settle what waits. Each saves at once, and says how to undo it."""

import getpass
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from autograder.notebook.outline import Entry
from autograder.pages.render import counted
from autograder.questions.sentences.decisions import (
    Decision,
    add_decision,
    list_decisions,
    undo_decision,
)
from autograder.questions.sentences.holds import Hold
from autograder.store.files import short_turn
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Mark, Seen, StaleError, Standing
from autograder.store.gradebook.by_hand import ANY_RUBRIC, Edit, Score, bring_back, save_edits
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.history import HistoryLine, read_history
from autograder.store.gradebook.history_table import Event
from autograder.store.gradebook.ticks import Ticks
from course.sentences.judging.judge import WHOLE_SENTENCE


@dataclass(frozen=True)
class Given:
    """What a marker gives an answer. With no score and no ticks, the test's score counts."""

    score: float | None = None
    comment: str | None = None  # None keeps the one that is there
    ticks: Ticks | None = None

    @classmethod
    def as_before(cls, mark: Mark, comment: str | None = None) -> "Given":
        """Confirm the earlier score, with its items if they still come to that."""
        ticks, live = mark.ticks, {item.id for item in mark.rubric}
        if ticks and ticks.score(mark.rubric, mark.entry.points) == mark.hand_score:
            return cls(mark.hand_score, comment, replace(ticks, items=ticks.items & live))
        return cls(mark.hand_score, comment)


@dataclass(frozen=True)
class Settled:
    said: str  # "" when nothing was saved
    undo: Callable[[], object] | None = None
    refused: Mapping[str, str] = field(default_factory=dict)  # why not, for each student


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""


def give_score(
    folder: CourseFolder, unit: str, students: Iterable[str], entry: Entry, given: Given, seen: Seen
) -> Settled:
    """Score the answer of each student for whom it is still as it was seen."""
    scores = [Score(entry.graded_cell, given.score)]
    edits = [Edit(who, entry.name, scores, given.comment, given.ticks) for who in students]
    refused: dict[str, str] = {}
    while edits:
        try:
            undoing = save_edits(folder, unit, edits, seen)
        except StaleError as error:
            refused |= dict.fromkeys(error.missed, str(error))
            edits = [edit for edit in edits if edit.student not in refused]
            continue
        score = "the test's score"
        if given.score is not None:
            score = f"{given.score:g} of {entry.points:g}"
        said = f"Saved {score} for {counted(len(edits), 'student')}."
        return Settled(said, _undoer(folder, unit, undoing, seen), refused)
    return Settled("", None, refused)


def give_zeros(folder: CourseFolder, student: Standing, seen: Seen) -> Settled:
    """Give 0 for each question that waits."""
    waiting = [mark.entry for mark in student.marks if mark.awaiting]
    zeros = [Edit(student.student, each.name, [Score(each.graded_cell, 0)]) for each in waiting]
    try:
        undoing = save_edits(folder, student.unit, zeros, seen)
    except StaleError as error:
        return Settled("", None, {student.student: str(error)})
    said = f"Saved 0 on {len(waiting)} of its questions."
    return Settled(said, _undoer(folder, student.unit, undoing, seen))


def put_back(folder: CourseFolder, unit: str, entry: Entry, step: HistoryLine, seen: Seen) -> bool:
    """Put back a line of the history, and say whether it is held for being out of date."""
    with transaction(folder) as db:
        own = [each for each in read_history(db, unit, step.student) if each.question == entry.name]
    # A refused score was typed on a page from before the change that refused it.
    since = 0 if step.event is Event.REFUSED else step.number
    changes = Event.ANSWER, Event.POINTS, Event.RUBRIC
    outdated = any(each.number > since and each.event in changes for each in own)
    bring_back(folder, unit, step, entry, seen, flagged=outdated)
    return outdated


def decide_words(folder: CourseFolder, hold: Hold, reading: str) -> Settled:
    """Keep a decision about words. The answers that use them are then due for a regrade."""
    decision, root = hold.decide(reading), folder.root
    with short_turn(folder):
        before = list_decisions(root)
        add_decision(root, decision)
        replaced = set(before) - set(list_decisions(root))

    def undo() -> None:
        with short_turn(folder):
            # Two groups can share a decision, and the earlier one still needs it.
            if decision not in before:
                undo_decision(root, decision)
            for earlier in replaced:
                add_decision(root, earlier)

    return Settled(f"Saved: {in_words(decision)}.", undo)


def decisions_on(folder: CourseFolder, entries: Iterable[Entry]) -> list[Decision]:
    names = {entry.name for entry in entries}
    return [each for each in list_decisions(folder.root) if each.question in names]


def drop_decision(folder: CourseFolder, decision: Decision) -> None:
    with short_turn(folder):
        undo_decision(folder.root, decision)


def in_words(decision: Decision) -> str:
    plain = decision.reading in ("right", "wrong", "filler")
    reading = decision.reading if plain else f"read as “{decision.reading}”"
    place = f"blank {decision.blank} of " if decision.blank != WHOLE_SENTENCE else ""
    return f"in {place}{decision.question}, “{decision.words}” is {reading}"


def _undoer(folder: CourseFolder, unit: str, edits: list[Edit], seen: Seen) -> Callable[[], object]:
    return lambda: save_edits(folder, unit, edits, replace(seen, rubric=ANY_RUBRIC, in_tabs=False))
