"""How far the marking of a unit has come, and who gave what."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from autograder.marking.board import FILES, WORDS, Board
from autograder.marking.handout import Handout
from autograder.notebook.outline import Entry
from autograder.store.gradebook import Mark
from autograder.store.gradebook.ticks import StoredItem

TITLES = {WORDS: "Words that were not understood", FILES: "Files that could not be graded"}


@dataclass(frozen=True)
class TopicProgress:
    topic: str
    title: str
    entry: Entry | None
    waiting: int  # students
    distinct: int  # decisions that settle them
    marked: int  # students with a score by hand
    markers: list[str]  # who is on it now


@dataclass(frozen=True)
class MarkerTotal:
    name: str
    count: int
    mean: float


def progress(handout: Handout, topic: str) -> TopicProgress:
    board = handout.board
    entry, groups = board.entry(topic), board.groups[topic].values()
    return TopicProgress(
        topic,
        entry.title if entry else TITLES[topic],
        entry,
        waiting=len({who for group in groups for who in group.students}),
        distinct=len(groups),
        marked=len(board.marked[topic]),
        markers=sorted({claim.marker.name for claim in handout.claims(topic)}),
    )


def topics(handout: Handout) -> list[TopicProgress]:
    """Return what needs a person or has had one. Words come first, as they may settle answers."""
    entries = sorted(handout.board.inputs.entries, key=lambda entry: entry.is_open)
    every = [progress(handout, topic) for topic in (WORDS, *(e.name for e in entries), FILES)]
    return [each for each in every if each.waiting or each.marked]


def marker_of(mark: Mark) -> str:
    return mark.signed.marker if mark.signed and mark.signed.marker else "Not recorded"


def marker_totals(board: Board, question: str) -> list[MarkerTotal]:
    given: dict[str, list[float]] = defaultdict(list)
    for _, mark in board.marks(question):
        if mark.hand_score is not None and not mark.awaiting:
            given[marker_of(mark)].append(mark.hand_score)
    return [MarkerTotal(name, len(own), fmean(own)) for name, own in sorted(given.items())]


def has_item(mark: Mark, item: StoredItem) -> bool:
    return mark.ticks is not None and item.id in mark.ticks.items


def predates(mark: Mark, item: StoredItem) -> bool:
    """Say whether it was marked by rubric before there was this item to look for."""
    return bool(mark.ticks and mark.signed and mark.signed.number <= item.since)


def not_looked_for(board: Board, question: str) -> dict[StoredItem, int]:
    """Return the items that came after some answers were marked, with the number of those."""
    marks = [mark for _, mark in board.marks(question) if not mark.awaiting]
    rubric = board.rubrics[question] if marks else ()
    counts = {item: sum(predates(mark, item) for mark in marks) for item in rubric if item.points}
    return {item: count for item, count in counts.items() if count}


def is_cut_off(mark: Mark) -> bool:
    """Say whether its items add up to more than the question's points, or to less than 0."""
    return mark.ticks is not None and not 0 <= mark.ticks.total(mark.rubric) <= mark.entry.points
