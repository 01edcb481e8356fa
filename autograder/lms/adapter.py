"""What `collect` and `export` ask of an LMS, and the values that pass between them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from autograder.lms.archive import File
from autograder.lms.people import Person
from autograder.lms.sheet import Sheet
from autograder.store.clock import TimeError, read_time


@dataclass(frozen=True)
class Stated:
    """What the LMS says of a submission."""

    late: bool = False
    draft: bool = False
    time: str = ""  # ISO format, on the LMS's own clock
    seconds_late: int | None = None  # 0 when the LMS says that it was on time
    unread_time: str = ""  # what it gave as the time, if that could not be read

    @classmethod
    def at(cls, written: str) -> Self:
        try:
            return cls(time=read_time(written).isoformat(" ", "seconds"))
        except TimeError:
            return cls(unread_time=written[:100])


@dataclass(frozen=True)
class Sender:
    """Whoever a download says that a file is from."""

    lms: "Lms"
    key: str  # the LMS's id for them, or else the file's name
    name: str
    person: Person
    members: tuple[Person, ...] = ()  # where the download itself lists all who handed it in


@dataclass(frozen=True)
class Sent:
    """One file of a download, and what its name tells."""

    file: File
    sender: Sender
    stated: Stated = Stated()
    file_id: str = ""  # where the LMS numbers files, in the order of their upload
    label: str = ""  # the name by which the LMS knows this file or its folder
    is_work: bool = True  # and not the LMS's own note on it


@dataclass(frozen=True)
class Context:
    """What helps to read a name that could be read two ways."""

    unit: str
    download_name: str
    people: Collection[Person]  # of the course and of the roster


@dataclass(frozen=True)
class Row:
    """One student in a roster or an export. All past `group` is from a worksheet."""

    person: Person
    cells: tuple[str, ...]
    group: str = ""
    participant: str = ""
    stated: Stated = Stated()
    submitted: bool = False  # so a download should hold a file of theirs
    locked: bool = False


@dataclass(frozen=True)
class Roster:
    lms: "Lms"
    file_name: str
    sheet: Sheet
    rows: list[Row]


@dataclass(frozen=True)
class Claim:
    """The rows that one sender's work counts for."""

    rows: list[Row]
    by_group: bool = False


@dataclass(frozen=True)
class Column:
    """A column of an export that takes grades."""

    position: int
    heading: str
    title: str
    key: str  # stays the same from one export to the next
    maximum: str  # as the export writes it
    maximum_at: int | None = None  # or the column in which each row gives it
    decimals: int = 2  # to which the export rounds


@dataclass(frozen=True)
class ReturnAddress:
    """Where in the LMS a student's work came from, and so where its feedback goes."""

    student: str
    key: str = ""
    name: str = ""
    file_id: str = ""
    label: str = ""


Filled = Sequence[tuple[Row, float]]


class Lms(ABC):
    """One LMS's formats. An adapter overrides what its LMS has, and is listed in adapters/."""

    name: str  # kept in receipts.json
    # Its export is of one assignment, numbers the students anew, and describes each submission.
    has_worksheet = False
    refuses_more_than_maximum = False
    empty_cells: Collection[str] = ("", "-")  # in lower case
    closed_cells: Collection[str] = ()
    grades_step = ""  # how to upload
    feedback_step = ""
    groups_step = ""  # how to learn a group's members, where a download names only one
    strays_step = ""  # how to mend a download whose ids do not fit the roster's

    @abstractmethod
    def read_download(self, files: Sequence[File], context: Context) -> list[Sent]:
        """Return the files that are named as this LMS names them."""

    @abstractmethod
    def read_table(self, sheet: Sheet) -> list[Row] | None:
        """Return the students, or None if this LMS did not write the table."""

    def claims(
        self, roster: Roster, names: Mapping[str, str], known: Mapping[str, Person]
    ) -> dict[str, Claim]:
        """Give senders the rows that their keys or groups point to. All three go by key."""
        return {}

    def columns(self, export: Roster) -> list[Column]:
        return []

    def upload(self, export: Roster, column: Column, filled: Filled) -> bytes:
        """Return a file that changes these grades and nothing else."""
        raise NotImplementedError(f"{self.name} has no column to fill")

    def cautions(
        self, export: Roster, column: Column, filled: Filled
    ) -> Iterator[tuple[str, list[Row]]]:
        """Yield what the LMS may not import as it was sent, and for whom."""
        yield from ()

    def feedback_name(self, origin: ReturnAddress, unit: str) -> str:
        """Return a page's name in the zip of feedback, or "" if the LMS has no place for it."""
        return f"{origin.student}/{unit}-feedback.html"

    def feedback_content(self, name: str, unit: str, page: bytes) -> bytes:
        return page
