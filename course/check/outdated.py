"""Would a value still be the same if the notebook were run afresh? If not, say what to do."""

from course.journal import Journal, Origin
from course.record import ID_CELL


def old_sample(journal: Journal) -> str:
    """Say so if the id has been typed or changed since the set-up cell drew from it."""
    for origin in journal.origins.values():
        for used in origin.inputs if origin.run.is_set_up else ():
            if used.name == ID_CELL and used.content != journal.content_of(ID_CELL):
                when = (
                    f"for the id `{used.content}`" if used.content else "before you typed your id"
                )
                return (
                    f"`{origin.name}` was drawn {when}. Run the set-up cell again, and then the "
                    f"cells that use `{origin.name}`."
                )
    return ""


def outdated(journal: Journal, answer: Origin) -> str:
    """Follow an answer back through its inputs, and return the next step if one has changed.

    An input has changed when the very cell that supplied it now gives something else. A name that
    another cell merely uses again, as `fit` and `x` often are, changes nothing above that cell.
    """
    waiting, seen = [(answer, each) for each in answer.inputs], set[Origin]()
    for user, used in waiting:
        if used in seen:
            continue
        seen.add(used)
        if used.name == ID_CELL:
            if used.content != journal.content_of(ID_CELL):
                return old_sample(journal) or _run_again(answer, user, "your id")
            continue
        # `x = x / 100`, run twice, draws on its own cell, and no further run would mend that.
        if not journal.is_current(used.run) and used.run.cell != user.run.cell:
            again = journal.latest.get(used.run.cell)
            if again and (now := again.made.get(used.name)):
                if now.content != used.content:
                    return _run_again(answer, user, f"`{used.name}`")
                used = now
            elif not used.in_place:
                return _supplier_lost(journal, answer, user, used)
        waiting += [(used, each) for each in used.inputs]
    return ""


def _run_again(answer: Origin, user: Origin, what: str) -> str:
    cells = "its cell again"
    if user.run is not answer.run:
        cells = f"the cells again from the one that sets `{user.name}` down to here"
    if user.run.is_set_up:  # which is up to date by now
        cells = f"the cells that use `{user.name}` again"
    return f"`{answer.name}` was worked out before {what} changed. Run {cells}."


def _supplier_lost(journal: Journal, answer: Origin, user: Origin, used: Origin) -> str:
    again, now = journal.latest.get(used.run.cell), journal.origins[used.name]
    if again and again.failure:
        return (
            f"`{answer.name}` rests on an old `{used.name}`, whose cell [{again.count}] has since "
            "stopped with an error. Mend that cell, and run the cells from there down to here."
        )
    if now.run is not used.run:
        return _run_again(answer, user, f"`{used.name}`")
    return (
        f"`{answer.name}` uses `{used.name}`, but the line that set `{used.name}` is gone, so "
        "grading would not find it. Put that line back, or do without it."
    )
