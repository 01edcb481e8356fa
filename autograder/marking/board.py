"""What waits in one unit, kept current at a cost that depends on what changed and not on the class.

It holds nothing that is not in the course folder, so it can be thrown away at any time.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.authoring.release import is_released
from autograder.marking.pending import Answers, HeldFile, Task, Words, content, sameness
from autograder.marking.waiting import words_in
from autograder.notebook.outline import Entry
from autograder.notebook.unit import DECISIONS_FILE
from autograder.questions.sentences.holds import Hold
from autograder.store.folder import CONFIG_FILE, CourseFolder
from autograder.store.gradebook import Mark, Standing
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.history import latest
from autograder.store.gradebook.read import changed_since, read_record, read_standings
from autograder.store.gradebook.rubric_edits import follow_source
from autograder.store.gradebook.ticks import StoredItem, read_items
from autograder.store.inputs import Inputs, digest
from autograder.store.submitted import OTHER_FILES, submitters

# A topic is a question's name or one of these, which no name can be.
WORDS, FILES = "~words", "~files"
_READ_ALL_FROM = 0.3  # the share of the class beyond which one query beats one for each student


@dataclass
class Group:
    """Those who wait for the same decision."""

    text: str
    students: set[str] = field(default_factory=set)


class Board:
    """Call `catch_up` before reading. Only one thread may use it at a time."""

    def __init__(self, folder: CourseFolder, unit: str) -> None:
        self.folder, self.unit = folder, unit
        self.standings: dict[str, Standing] = {}
        self.groups: dict[str, dict[Hashable, Group]] = defaultdict(dict)
        self.rubrics: dict[str, tuple[StoredItem, ...]] = {}
        self.by_hand: set[Hold] = set()  # held words that get scores instead
        self.holds: dict[str, Hold] = {}  # by digest. They stay while their answers are regraded.
        self.unwritten: set[str] = set()  # whose feedback page may be out of date
        self.marked: dict[str, set[str]] = defaultdict(set)  # who has a hand score, by question
        self.as_of = 0
        self._last_record = 0
        self._by_handle: dict[str, str] = {}
        self._places: dict[str, list[tuple[str, Hashable]]] = {}
        self._comments: dict[str, dict[str, set[str]]] = defaultdict(dict)
        self._contents: dict[Hashable, dict[str, None]] = defaultdict(dict)
        self._on_disk: dict[str, object] = {}
        self._settings = self._settings_on_disk()
        self.inputs = Inputs.of(folder, unit)
        if is_released(folder, unit):  # a gradebook of an earlier version has no items yet
            with transaction(folder, writing=True) as db:
                follow_source(db, unit, self.inputs.entries)

    def catch_up(self, students: Iterable[str] = (), *, all_files: bool = False) -> None:
        """Take in what has changed in the gradebook, and in these students' files or everyone's."""
        due = set(students) | self._new_inputs()
        if all_files or not self.standings:
            everyone = {*self.standings, *submitters(self.folder, self.unit)}
            due |= {who for who in everyone if self._on_disk.get(who) != self._files_of(who)}
        with transaction(self.folder) as db:
            changed, last_record = changed_since(db, self.unit, self.as_of, self._last_record)
            due |= changed
            on_disk = {who: self._files_of(who) for who in due}
            found, rubrics, as_of = self._read(db, due), read_items(db, self.unit), latest(db)
        self._on_disk |= on_disk
        self.as_of, self._last_record = as_of, last_record
        for standing in found:
            self._take(standing)
        if _listed(rubrics) != _listed(self.rubrics):
            for who, standing in self.standings.items():
                marks = (replace(each, rubric=rubrics[each.entry.name]) for each in standing.marks)
                self.standings[who] = replace(standing, marks=tuple(marks))
            self.unwritten.update(self.standings)
        self.rubrics = rubrics

    def handed_in_again(self, students: Iterable[str]) -> list[str]:
        """Return those whose files are no longer the ones that were graded."""
        with transaction(self.folder) as db:
            records = {who: read_record(db, self.unit, who) for who in students}
        return [
            who
            for who, record in records.items()
            if not (record and self.folder.submitted(who, self.unit).parent.is_dir())
            or record.submission != self.inputs.submission(who)
        ]

    def score_by_hand(self, hold: Hold, wanted: bool) -> None:
        (self.by_hand.add if wanted else self.by_hand.discard)(hold)
        for standing in list(self.standings.values()):
            if any(hold in words_in(mark, ()) for mark in standing.marks):
                self._take(standing)

    def entry(self, question: str) -> Entry | None:
        return next((each for each in self.inputs.entries if each.name == question), None)

    def mark(self, student: str, question: str) -> Mark | None:
        marks = self.standings[student].marks
        return next((mark for mark in marks if mark.entry.name == question), None)

    def marks(self, question: str) -> Iterator[tuple[Standing, Mark]]:
        for who, standing in self.standings.items():
            if mark := self.mark(who, question):
                yield standing, mark

    def student(self, its_handle: str) -> str | None:
        return self._by_handle.get(its_handle)

    def task(self, topic: str, key: Hashable) -> Task:
        students = tuple(self.standings[who] for who in sorted(self.groups[topic][key].students))
        if topic == FILES:
            return HeldFile(students[0])
        question = key.question if isinstance(key, Hold) else topic
        marks = [mark for each in students if (mark := self.mark(each.student, question))]
        if isinstance(key, Hold):
            return Words(key, marks[0].entry, students, tuple(m.result for m in marks if m.result))
        return Answers(marks[0], students)

    def twins(self, standing: Standing, mark: Mark) -> list[tuple[Standing, Mark]]:
        """Return everyone who gave this same answer, marked or not."""
        students = self._contents.get(content(standing, mark), {})
        found = ((self.standings[who], self.mark(who, mark.entry.name)) for who in students)
        return [(each, own) for each, own in found if own]

    def comments(self, question: str) -> dict[str, int]:
        """Return each paragraph of the comments in use, with how many have it, oldest first."""
        return {text: len(users) for text, users in self._comments[question].items() if users}

    def _read(self, db: sqlite3.Connection, due: Collection[str]) -> list[Standing]:
        if len(due) > max(_READ_ALL_FROM * len(self.standings), 1) or not self.standings:
            return read_standings(db, self.inputs)
        return [read_standings(db, self.inputs, who)[0] for who in sorted(due)]

    def _take(self, standing: Standing) -> None:
        who = standing.student
        self._forget(who)
        self.standings[who], self._by_handle[handle(who)] = standing, who
        self.unwritten.add(who)
        places: list[tuple[str, Hashable, str]] = []
        if standing.problem and not standing.stale:
            places.append((FILES, who, standing.problem))
        for mark in standing.marks:
            name = mark.entry.name
            self._contents[content(standing, mark)][who] = None
            for paragraph in _paragraphs(mark.comment):
                self._comments[name].setdefault(paragraph, set()).add(who)
            if mark.hand_score is not None and not mark.awaiting:
                self.marked[name].add(who)
            if mark.awaiting and not standing.problem:
                holds = words_in(mark, self.by_hand)
                self.holds |= {digest(hold): hold for hold in holds}
                places += [(WORDS, hold, hold.words) for hold in holds] or [
                    (name, sameness(standing, mark), mark.answer)
                ]
        for topic, key, text in places:
            self.groups[topic].setdefault(key, Group(text)).students.add(who)
        self._places[who] = list(dict.fromkeys((topic, key) for topic, key, _ in places))

    def _forget(self, who: str) -> None:
        for topic, key in self._places.pop(who, ()):
            self.groups[topic][key].students.remove(who)
            if not self.groups[topic][key].students:
                del self.groups[topic][key]
        if (before := self.standings.get(who)) is None:
            return
        for mark in before.marks:
            self.marked[mark.entry.name].discard(who)
            self._contents[content(before, mark)].pop(who, None)
            for paragraph in _paragraphs(mark.comment):
                self._comments[mark.entry.name][paragraph].discard(who)

    def _new_inputs(self) -> set[str]:
        """Read the unit again if one of its files has changed, and return whom that may affect."""
        if (settings := self._settings_on_disk()) == self._settings:
            return set()
        before, self.inputs = self.inputs, Inputs.of(self.folder, self.unit)
        self._settings = settings

        def affected(standing: Standing) -> bool:
            results = {mark.entry.name: mark.result for mark in standing.marks if mark.result}
            return standing.stale or before.decisions(results) != self.inputs.decisions(results)

        everyone = before.course != self.inputs.course
        return {who for who, each in self.standings.items() if everyone or affected(each)}

    def _settings_on_disk(self) -> object:
        folder = self.folder
        own = [folder.root / name for name in (DECISIONS_FILE, CONFIG_FILE)]
        own += [folder.vocabulary, folder.source(self.unit), folder.release(self.unit)]
        return _stats([*own, *sorted(folder.data.glob("*"))])

    def _files_of(self, student: str) -> object:
        notebook = self.folder.submitted(student, self.unit)
        return _stats([notebook, notebook.parent, notebook.with_name(OTHER_FILES)])


def handle(student: str) -> str:
    """Return what stands for a student where their id would give them away."""
    return digest(student)[:16]


def _paragraphs(comment: str) -> list[str]:
    return [text for part in comment.split("\n\n") if (text := part.strip())]


def _listed(rubrics: dict[str, tuple[StoredItem, ...]]) -> set[StoredItem]:
    return {item for rubric in rubrics.values() for item in rubric}


def _stats(paths: Iterable[Path]) -> list[tuple[int, int, int] | None]:
    found: list[tuple[int, int, int] | None] = []
    for path in paths:
        try:
            stat = path.stat()
            found.append((stat.st_mtime_ns, stat.st_size, stat.st_ino))
        except OSError:
            found.append(None)
    return found
