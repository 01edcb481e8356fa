"""Work an answer out from the student's own earlier ones, so that one mistake costs once."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from autograder.questions.mistakes.mistake import quietly
from autograder.questions.result import OWN_CODING, Note, carried_note, listed
from autograder.questions.same_fit import same_estimates
from course.check import workspace
from course.check.answers import Answer, Function, Model, Table
from course.check.shapes import Array, as_array

# Each function's parameters name earlier answers. A function arrives as one that can be called.
Follows = Sequence[Callable[..., Any]]


class Earlier(np.ndarray[Any, Any]):
    """A fit's estimates or a table's numbers, which can also be asked for by name."""

    named: dict[str, Any]

    def __getitem__(self, key: Any) -> Any:
        return self.named[key] if isinstance(key, str) else np.asarray(self)[key]


def carried(follows: Follows) -> Iterator[tuple[Any, Note]]:
    """Yield what each method gives on answers that were not right, and a note that says so.

    Methods are written for the key's coding, so a right fit arrives in that. Last comes what they
    give in the student's own coding. Only a person can tell whether the question allows that.
    """
    notebook = workspace.current()
    methods = [(method, list(inspect.signature(method).parameters)) for method in follows]
    for method, names in methods:
        if at_fault := [name for name in names if name in notebook.not_right]:
            answers = {name: notebook.fits.get(name) or notebook.fetch(name) for name in names}
            yield from ((value, carried_note(at_fault)) for value in _worked_out(method, answers))
    for method, names in methods:
        if recoded := [name for name in names if _is_recoded(name, notebook)]:
            said = Note(f"This is read off {listed(recoded)} as you coded it.", OWN_CODING)
            answers = {name: notebook.fetch(name) for name in names}
            yield from ((value, said) for value in _worked_out(method, answers))


def _is_recoded(name: str, notebook: workspace.Workspace) -> bool:
    if name not in notebook.fits or not isinstance(answer := notebook.fetch(name), Model):
        return False
    return not same_estimates(answer, notebook.fits[name])


def _worked_out(method: Callable[..., Any], answers: dict[str, Answer]) -> list[Array]:
    """Return the method's result, unless these answers give none."""
    earlier = [_usable(name, answer) for name, answer in answers.items()]
    if any(value is None for value in earlier):
        return []
    try:
        value = np.asarray(quietly(method, earlier), dtype=float)
    except (ValueError, LookupError, TypeError):  # the earlier answer has another shape
        return []
    return [value] if np.isfinite(value).all() else []


def from_accepted(follows: Follows) -> Iterator[Any]:
    """Earlier values may pass with four digits, so what is worked out from those must pass too."""
    accepted = workspace.current().accepted
    for method in follows:
        names = inspect.signature(method).parameters
        if accepted.keys() >= names.keys():
            yield quietly(method, [accepted[name] for name in names])


def _usable(name: str, answer: Answer) -> Any:
    notebook = workspace.current()
    match answer:
        case Function():
            return lambda *arguments: as_array(notebook.call(name, arguments).value)
        case Model():
            return _with_names(list(answer.estimates.values()), answer.estimates | answer.summary)
        case Table() if answer.numeric:
            return _with_names(as_array(answer), answer.numeric)
    return as_array(answer)


def _with_names(values: Any, named: dict[str, Any]) -> Earlier:
    earlier = np.asarray(values, dtype=float).view(Earlier)
    earlier.named = named
    return earlier
