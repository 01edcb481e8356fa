"""Turn the class's standings into the things to ask, in the order of asking."""

from collections.abc import Collection, Sequence

from autograder.marking.pending import HeldFile, Task, Words, alike
from autograder.notebook.outline import Entry
from autograder.questions.sentences.holds import Hold, grouped, holds_in
from autograder.store.gradebook import Mark, Standing


def waiting(
    everyone: Sequence[Standing], entries: Sequence[Entry], by_hand: Collection[object] = ()
) -> list[Task]:
    """Return words first, since they may settle answers, then each question, then whole files.

    Sentences with a hold that is in `by_hand` get a score instead of a decision.
    """
    graded = {each.student: each for each in everyone if not each.problem}
    marks = [(each, mark) for each in graded.values() for mark in each.marks if mark.awaiting]
    to_read, to_score = [], []
    for student, mark in marks:
        if mark.result and words_in(mark, by_hand):
            to_read.append((student.student, mark.result))
        else:
            to_score.append((student, mark))
    by_name = {entry.name: entry for entry in entries}
    tasks: list[Task] = [
        Words(
            hold,
            by_name[hold.question],
            tuple(graded[student] for student, _ in group),
            tuple(result for _, result in group),
        )
        for hold, group in grouped(to_read)
    ]
    for entry in sorted(entries, key=lambda entry: entry.is_open):
        tasks += alike(pair for pair in to_score if pair[1].entry == entry)
    return tasks + [HeldFile(each) for each in everyone if each.problem and not each.stale]


def every_answer(everyone: Sequence[Standing], entry: Entry) -> list[Task]:
    """Return all the answers to one question, scored already or not."""
    return [*alike((each, mark) for each in everyone for mark in each.marks if mark.entry == entry)]


def words_in(mark: Mark, by_hand: Collection[object]) -> list[Hold]:
    """Return the words that an answer waits on, or none if it needs a score."""
    # A decision about words would not lift a score that was given by hand to an earlier answer.
    holds = holds_in(mark.result) if mark.result and not mark.flagged else []
    return [] if any(hold in by_hand for hold in holds) else holds
