"""One cell of a notebook. Importing nbformat would take longer than a quiet run."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.notebook.colab_words import in_colab_words
from course.names import Names, names_of
from course.record import CheckRecord

Notebook = dict[str, Any]  # as a file stores it
BEGIN_HIDDEN = "### BEGIN HIDDEN TESTS"
END_HIDDEN = "### END HIDDEN TESTS"
TEST_SUFFIX = "_test"


@dataclass(frozen=True)
class SavedRun:
    """How a cell ran for the student. It can be forged, so it may hold but never earn a point."""

    count: int
    failed: bool
    check: CheckRecord | None = None
    numbers: frozenset[str] = frozenset()  # in the output of a self-check that left no record


@dataclass(frozen=True, eq=False)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    outputs: Sequence[Mapping[str, Any]] = ()
    pictures: Mapping[str, Any] = field(default_factory=dict)  # its attachments
    saved: SavedRun | None = None
    from_colab: bool = False  # the notebook that it was handed in with is
    # In a restored notebook:
    origin: "Cell | None" = None  # the released cell that this one stands for
    untouched: bool = False  # an answer cell is as it was handed out
    put_back: bool = False
    fills: str = ""  # a cell of ours that runs only if this answer's name is still empty

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Cell":
        """Take a cell of the instructor's or the grader's, whose form can be trusted."""
        kind, source = stored["cell_type"], "".join(stored["source"])
        outputs, pictures = stored.get("outputs", ()), stored.get("attachments", {})
        return cls(kind, source, stored["metadata"], outputs, pictures)

    def stored(self) -> dict[str, Any]:
        cell = {"cell_type": self.kind, "metadata": dict(self.metadata), "source": self.source}
        if self.is_code:
            return cell | {"execution_count": None, "outputs": list(self.outputs)}
        return cell | ({"attachments": dict(self.pictures)} if self.pictures else {})

    @property
    def marks(self) -> Mapping[str, Any]:
        """What nbgrader knows of it."""
        marks: Mapping[str, Any] = self.metadata.get("nbgrader", {})
        return marks

    @cached_property
    def name(self) -> str:
        return str(self.marks.get("grade_id", ""))

    @property
    def points(self) -> float:
        return float(self.marks.get("points", 0)) if self.marks.get("grade") else 0.0

    @property
    def is_code(self) -> bool:
        return self.kind == "code"

    @cached_property
    def is_answer(self) -> bool:
        return bool(self.marks.get("solution"))

    @property
    def is_locked(self) -> bool:
        return not self.is_answer and bool(self.marks.get("grade") or self.marks.get("locked"))

    @cached_property
    def is_test(self) -> bool:
        tests = self.name.endswith(TEST_SUFFIX) or self.marks.get("grade")
        return self.is_code and not self.is_answer and bool(tests)

    @property
    def is_added(self) -> bool:
        return self.origin is None

    @cached_property
    def is_set_up(self) -> bool:
        return self.is_code and not (self.is_added or self.is_answer or self.is_test)

    @property
    def is_as_released(self) -> bool:
        """Whether it still has the checksum of whichever release the student was given."""
        return self.checksum == self.marks.get("checksum")

    @property
    def checksum(self) -> str:
        """As nbgrader works it out."""
        graded = bool(self.marks.get("grade"))
        parts = [self.source, self.kind, graded, self.is_answer, self.is_locked]
        parts += [self.marks.get("grade_id"), self.points if graded else ""]
        return hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()

    @property
    def in_words(self) -> str:
        """How to point a student to it. Its number here would not be the one that they see."""
        start = self.source.strip().partition("\n")[0][:50].replace("`", "'")
        return f"The cell that begins `{start}`"

    @cached_property
    def text(self) -> str:
        return squeezed(self.source)

    @cached_property
    def wordings(self) -> tuple[str, ...]:
        """Of a cell of the instructor's: its source, and its Colab copy's if that is another."""
        is_reworded = self.kind == "markdown" and not self.is_answer
        in_colab = in_colab_words(self.source) if is_reworded else self.source
        return tuple(dict.fromkeys([self.source, in_colab]))

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(squeezed, self.wordings))

    @cached_property
    def names(self) -> Names:
        return names_of(self.source)

    def binds(self, name: str) -> bool:
        return name in self.source and name in self.names.binds


def cells_of(notebook: Mapping[str, Any]) -> tuple[Cell, ...]:
    return tuple(map(Cell.from_stored, notebook["cells"]))


def cell_id(stored: Mapping[str, Any]) -> str:
    """Return a stored cell's nbgrader id, or ""."""
    return Cell.from_stored(stored).name


def squeezed(text: str) -> str:
    """Return the text without the differences in spacing that editors and pasting bring."""
    return " ".join(text.split())
