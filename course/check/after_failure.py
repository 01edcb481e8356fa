"""What to do about a cell that stopped with an error."""

import re

import pandas as pd

from course.check.describe_fit import is_fit
from course.journal import CellRun, Failure, Journal
from course.names import misspelling

_QUOTES = re.compile(r"unterminated|invalid character '[“”‘’]")
_NO_SUCH_LABEL = re.compile(
    r"KeyError: '(.*)'$"
    r"|AttributeError: '(?:DataFrame|Series)' object has no attribute '(.*)'$"
    r"|PatsyError: .* name '(.*)' is not defined$"
)
_MOST_LISTED = 12
# A pattern in the error, and the slip that most often lies behind it.
_SLIPS = (
    (r"'[\w.]*(float|int)\d*' object is not callable", "To multiply, write `*` before the `(`."),
    (r"'return' outside function", "Indent the `return` line like the rest of the function."),
    (r"^KeyError: \d+$", "Nothing there has that label. To pick by position, use `.iloc[...]`."),
)


def advice(journal: Journal, run: CellRun, failure: Failure) -> str:
    if not failure.line and (_QUOTES.search(failure.error) or run.source.count('"""') % 2):
        marks = '`"""`' if '""' in run.source else '`"`'
        return f"A quotation mark is lost or out of place. The text needs {marks} at each end."
    inputs = sorted(run.names.reads - run.names.binds)
    if blank := [name for name in inputs if journal.namespace.get(name) is ...]:
        return f"It uses `{blank[0]}`, which has no answer yet. Do that question first."
    if failure.undefined:
        return _undefined_name(journal, failure.undefined)
    if failure.line and (new := [name for name in inputs if _has_changed(journal, run, name)]):
        return f"`{new[0]}` has changed since, so run that cell again."
    slips = (step for pattern, step in _SLIPS if re.search(pattern, failure.error))
    return (
        _unknown_label(journal, run, failure)
        or next(slips, "")
        or "Read the error under that cell, mend it, and run the cell again."
    )


def _undefined_name(journal: Journal, wanted: str) -> str:
    if wanted in journal.namespace:
        return f"`{wanted}` is there now, so run that cell again."
    if meant := misspelling(wanted, journal.origins):
        return f"Did you mean `{meant}`? If not, run the cell that sets `{wanted}` first."
    return f"Check the spelling, or run the cell that sets `{wanted}` first."


def _has_changed(journal: Journal, since: CellRun, name: str) -> bool:
    earlier = reversed(journal.runs[: journal.runs.index(since)])
    then = next((run.made[name] for run in earlier if name in run.made), None)
    return then is not None and then.content != journal.origins[name].content


def _unknown_label(journal: Journal, run: CellRun, failure: Failure) -> str:
    """Compare a label that was not found with those of the tables and fits that the cell uses."""
    if not (found := _NO_SUCH_LABEL.match(failure.error)):
        return ""
    wanted = "".join(found.groups(""))
    labels = {name: _labels(journal.namespace.get(name)) for name in sorted(run.names.reads)}
    lacking = {name: own for name, own in labels.items() if own and wanted not in own}
    if meant := misspelling(wanted, {label for own in lacking.values() for label in own}):
        return f"Did you mean `{meant}`? Spelling and capital letters count."
    if "attribute" in failure.error:  # which may as well be a misspelt method
        return ""
    return " ".join(
        f"The names in `{name}` are {', '.join(f'`{label}`' for label in own)}."
        for name, own in lacking.items()
        if len(own) <= _MOST_LISTED
    )


def _labels(value: object) -> list[str]:
    if is_fit(value):
        value = getattr(value, "params", None)
    if not isinstance(value, pd.DataFrame | pd.Series):
        return []
    return [label for label in value.keys() if isinstance(label, str)]  # noqa: SIM118
