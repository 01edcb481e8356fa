"""Why an answer is missing or is not the one that its cell would give, and what to do next."""

from collections.abc import Collection

from course.check import after_failure
from course.check.outdated import old_sample, outdated
from course.check.saved import SavedNotebook
from course.colab import menus
from course.journal import CellRun, Journal, Origin
from course.names import misspelling
from course.record import ID_CELL

_MEND_ID = (
    f'The cell with your id stopped with an error. Write it as `{ID_CELL} = "your id"`, with both '
    "quotes. Then run that cell, and the set-up cell below it."
)
_NO_SET_UP = "The set-up cell has not been run since Python last started."


def own_run(journal: Journal, name: str) -> CellRun | None:
    """Return the last run of the cell that sets this name or, if none does now, that used to."""
    tried = [run for run in reversed(journal.runs) if name in run.names.binds]
    edited = (journal.latest.get(run.cell) for run in tried)
    return next(filter(journal.is_current, tried), None) or next(filter(None, edited), None)


def set_up_step(journal: Journal, name: str, *, own_sample: bool) -> str:
    """Return what is to be done at the top of the notebook before this answer can work."""
    set_up = [run for run in journal.latest.values() if run.is_set_up]
    if set_up and all(run.failure for run in set_up) and (failure := set_up[-1].failure):
        if failure.undefined != ID_CELL:
            return f"The set-up cell stopped with `{failure.error}`. Mend that first."
        if ID_CELL in journal.namespace:
            return "Run the set-up cell again, now that your id is there, and then this answer's."
        if own_run(journal, ID_CELL):
            return _MEND_ID
        return "Run the cell with your id, then the set-up cell below it, then this answer's."
    imported = any(run.names.imports for run in journal.runs if not run.checks)
    if not imported and journal.namespace.get(name, ...) is ...:
        return f"{_NO_SET_UP} Click this cell, and choose {menus.here(menus.RUN_ABOVE)}."
    if not own_sample:
        return ""
    if (typed := own_run(journal, ID_CELL)) and typed.failure:
        return _MEND_ID
    return old_sample(journal) if journal.content_of(ID_CELL) else ""


def edit_step(journal: Journal, saved: SavedNotebook | None, name: str) -> str:
    """Say so if the file shows that the cell which sets this name was edited and not run."""
    if saved and (run := own_run(journal, name)) and saved.shows_edit_since(run):
        return f"The cell of `{name}` has been edited since it was run. Run it again."
    return ""


def unused_sample(journal: Journal, name: str) -> str:
    """Point out an answer that comes from the set-up cell's data, but not by way of the id."""
    drawn_on = [origin] if (origin := journal.origins.get(name)) else []
    for each in drawn_on:
        drawn_on += [used for used in each.inputs if used not in drawn_on]
    # Where the journal did not see a sample being drawn, it cannot tell one from the full table.
    saw_sample = any(_is_sample(each) for each in journal.origins.values())
    if not saw_sample or any(each.name == ID_CELL for each in drawn_on):
        return ""
    tables = (each.name for each in drawn_on if each.run.is_set_up and each.inputs)
    table = next(tables, "")
    return table and f"But it seems to come from `{table}`, and the question is about your sample."


def _is_sample(origin: Origin) -> bool:
    return origin.run.is_set_up and any(used.name == ID_CELL for used in origin.inputs)


def cell_step(journal: Journal, name: str) -> str:
    """Return what is to be done if the answer's cell failed, or its value is out of date."""
    run, origin = own_run(journal, name), journal.origins.get(name)
    if run and run.failure:
        has_old = origin and origin.run is not run and journal.namespace.get(name, ...) is not ...
        left = f", so `{name}` still holds an old value" if has_old else ""
        advice = after_failure.advice(journal, run, run.failure)
        return f"The cell of `{name}` stopped with `{run.failure.error}`{left}. {advice}"
    if not is_left_over(journal, name):
        return outdated(journal, origin) if origin else ""
    if run and name in run.names.binds:
        return f"`{name}` holds a value from a line that is gone. Run the answer's cell again."
    return ""


def is_left_over(journal: Journal, name: str) -> bool:
    """Say whether the name has a value only from a line that has since been changed or deleted."""
    if (origin := journal.origins.get(name)) is None:
        return False
    run = journal.latest.get(origin.run.cell)
    return run is None or name not in run.names.binds | run.names.alters


def misspelt_as(journal: Journal, name: str, answers: Collection[str]) -> str:
    """Return the name that an answer seems to have been given by mistake, or ""."""
    made = {each for run in runs_for(journal, name, answers) for each in run.made}
    return misspelling(name, made - {name, *answers})


def runs_for(journal: Journal, name: str, answers: Collection[str]) -> list[CellRun]:
    """Return the answer's cell and those run straight after it, or else the cell run last."""
    own = own_run(journal, name)
    if own is None:
        last = [run for run in journal.runs if not run.checks][-1:]
        return [run for run in last if run.names.binds.isdisjoint(answers) and not run.is_set_up]
    found = [own]
    for run in journal.runs[journal.runs.index(own) + 1 :]:
        if run.checks or not run.names.binds.isdisjoint(answers):
            break
        found.append(run)
    return found
