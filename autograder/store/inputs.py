"""A unit as the course folder has it now, and digests of all that its grades depend on."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.notebook.cell import cells_of
from autograder.notebook.ipynb import MAX_BYTES, read_course_notebook
from autograder.notebook.outline import Entry
from autograder.notebook.unit import DECISIONS_FILE, Unit
from autograder.questions.result import Result
from autograder.questions.sentences.decisions import Decision, parse_decisions
from autograder.store.folder import CourseFolder
from autograder.store.settings import load_settings
from autograder.store.submitted import handed_in
from course import __version__
from course.sentences.lexicon import text_of

if TYPE_CHECKING:  # the gradebook imports this module
    from autograder.store.gradebook.records import Record


def load_unit(folder: CourseFolder, name: str) -> Unit:
    others = {("lecture", each): folder.lecture(each) for each in folder.units()}
    others |= {("assignment", each): folder.release(each) for each in folder.units()}
    release = others.pop(("assignment", name))
    vocabulary, decisions = folder.vocabulary, folder.root / DECISIONS_FILE
    return Unit.read(
        folder.source(name),
        folder.data,
        vocabulary=text_of(vocabulary) if vocabulary.is_file() else "",
        decisions=text_of(decisions) if decisions.is_file() else "",
        limits=load_settings(folder).limits,
        release=read_course_notebook(release) if release.is_file() else None,
        others={what: path for what, path in others.items() if path.is_file()},
        home=folder.root,
    )


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def source_digest(source: Mapping[str, Any]) -> str:
    """Leave out the outputs, so that running the source notebook changes nothing."""
    return digest([(c.kind, c.source, c.metadata.get("nbgrader")) for c in cells_of(source)])


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _submitted_digest(path: Path) -> str:
    try:
        plain = not path.is_symlink() and path.is_file() and path.stat().st_size < MAX_BYTES
        return _file_digest(path) if plain else "not read"
    except OSError:
        return "not read"


def _bears_on(decision: Decision, results: Mapping[str, Result]) -> bool:
    if (result := results.get(decision.question)) is None:
        return False
    # Which words a second run looked up is not known, since no text leaves it.
    consulted = map(list, result.details.get("consulted", ()))
    return result.second_run or [decision.blank, decision.words] in consulted


@dataclass(frozen=True)
class Inputs:
    """What all of a unit's grades depend on. A grade is current while its digests are the same."""

    folder: CourseFolder
    assignment: Unit
    course: str
    _decisions: list[Decision]

    @classmethod
    def of(cls, folder: CourseFolder, name: str) -> "Inputs":
        unit = load_unit(folder, name)
        data = {file: _file_digest(path) for file, path in unit.data.items()}
        course = digest(source_digest(unit.source), data, unit.vocabulary, unit.limits, __version__)
        return cls(
            folder, unit, course, parse_decisions(folder.root / DECISIONS_FILE, unit.decisions)
        )

    @property
    def unit(self) -> str:
        return self.assignment.name

    @property
    def entries(self) -> list[Entry]:
        return self.assignment.entries

    def decisions(self, results: Mapping[str, Result]) -> str:
        """Return a digest of the review decisions that bear on these answers, and no others."""
        return digest([asdict(each) for each in self._decisions if _bears_on(each, results)])

    def submission(self, student: str) -> str:
        place = self.folder.submitted(student, self.unit).parent
        return digest([(path.name, _submitted_digest(path)) for path in handed_in(place)])

    def why_stale(self, student: str, record: "Record | None") -> str:
        """Say what has changed since this record was made, or return ""."""
        if record is None:
            return "It has not been graded yet."
        if record.submission != self.submission(student):
            return "The submission has changed since it was graded."
        if record.course != self.course:
            return "The source, data, vocabulary, limits or version changed after it was graded."
        if record.decisions != self.decisions(record.results):
            return "A review decision has changed since it was graded."
        return ""
