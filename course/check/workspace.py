"""The one door between a check and a student's work.

In a notebook the workspace is the kernel's own namespace. The grading engine puts another in its
place, which asks a separate process.
"""

import copy
import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import CodeType
from typing import Any

from course.check.answers import Answer, Model, Outcome
from course.check.calls import Watch, watched_call
from course.check.describe import describe


class Workspace(ABC):
    """One student's notebook, as far as it has run."""

    def __init__(self) -> None:
        self.not_right: set[str] = set()  # the answers that have been tested and did not pass
        self.accepted: dict[str, Any] = {}  # the values that passed, with the digits they had
        self.fits: dict[str, Model] = {}  # the fits that passed, as their keys code them

    @abstractmethod
    def fetch(self, name: str) -> Answer:
        """Return what the name holds now."""

    @abstractmethod
    def call(self, name: str, arguments: Sequence[object]) -> Outcome:
        """Call the named function on numbers, text, arrays, Series and DataFrames."""

    def call_on_each(self, name: str, cases: Sequence[Sequence[object]]) -> list[Outcome]:
        """Make one call after another. One that has to be stopped is the last."""
        return [self.call(name, arguments) for arguments in cases]

    @abstractmethod
    def show(self, bundle: Mapping[str, object], metadata: dict[str, Any] | None = None) -> None:
        """Add a MIME bundle to the test cell's output."""


class LocalWorkspace(Workspace):
    """A namespace in this process."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__()
        self.namespace = namespace
        self._fetched: dict[str, CodeType] = {}
        self._watches: dict[object, Watch] = {}  # that need no repeating, until the next check

    def value_of(self, name: str) -> Any:
        return self.namespace.get(name, ...)

    def fetch(self, name: str) -> Answer:
        self._watches.clear()  # a check begins here, and cells may have run since the last
        value = self.value_of(name)
        if callable(value) and (code := getattr(inspect.unwrap(value), "__code__", None)):
            self._fetched[name] = code
        return describe(value)

    def call(self, name: str, arguments: Sequence[object]) -> Outcome:
        return self.call_on_copies(name, copy.deepcopy(list(arguments)))

    def call_on_copies(self, name: str, arguments: Sequence[object]) -> Outcome:
        """Make the call on arguments that nobody else holds, for the function may change them."""
        others = {other: code for other, code in self._fetched.items() if other != name}
        alike = (name, *map(type, arguments))
        watch = self._watches.get(alike) or Watch(self.namespace)
        outcome = watched_call(self.value_of(name), arguments, watch, others)
        if not outcome.error and watch.saw_the_only_path():
            self._watches[alike] = watch
        return outcome

    def show(self, bundle: Mapping[str, object], metadata: dict[str, Any] | None = None) -> None:
        from IPython.display import publish_display_data

        publish_display_data(dict(bundle), metadata)  # type: ignore[no-untyped-call]


_open: list[Workspace] = []


def current() -> Workspace:
    """Return the workspace in use, which by default is the running notebook."""
    if not _open:
        from IPython.core.interactiveshell import InteractiveShell

        _open.append(LocalWorkspace(InteractiveShell.instance().user_ns))
    return _open[-1]


@contextmanager
def using(workspace: Workspace) -> Iterator[Workspace]:
    """Point every check in the block at this workspace."""
    _open.append(workspace)
    try:
        yield workspace
    finally:
        _open.pop()
