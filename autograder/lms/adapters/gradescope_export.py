"""Gradescope: a programming assignment's Export Submissions. It takes no grades back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import msgspec
import yaml

from autograder.lms.adapter import Context, Lms, Sender, Sent, Stated
from autograder.lms.archive import File
from autograder.lms.people import Person, given_name_first, slug
from autograder.lms.sheet import Sheet
from course.errors import CourseError

METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_(\d{1,18})$")
_DOCUMENT_MARK = re.compile(rb"(?m)^(?:---|\.\.\.)[ \t]*\r?$")  # some exports have them in between


class _Symbols(msgspec.Struct, rename=lambda name: f":{name}"):
    """Gradescope writes its keys as Ruby's symbols."""


class _Submitter(_Symbols):
    name: str = ""
    email: str = ""
    sid: str = ""


class _Replaced(_Symbols):
    id: int = 0


class _Submission(_Symbols):
    submitters: list[_Submitter]
    created_at: str
    history: list[_Replaced] = []


class Gradescope(Lms):
    name = "Gradescope"
    strays_step = "correct their name and SID in Gradescope's roster, and export and collect again"

    def read_download(self, files: Sequence[File], context: Context) -> list[Sent]:
        folders, others = defaultdict[str, list[File]](list), list[File]()
        for file in files:
            found = file.match(_FOLDER)
            (folders[found[0]] if found else others).append(file)
        listings = [file for file in others if file.name == METADATA]
        if folders and not (listings or any(f.ending in ("ipynb", "zip") for f in others)):
            raise CourseError(
                f"These look like Gradescope's folders, but {METADATA}, which says whose they are, "
                "is missing. Collect the whole export."
            )
        if len(listings) > 1:
            raise CourseError("This holds several of Gradescope's exports. Collect one at a time.")
        if not (folders and listings):
            return []
        return [
            sent
            for folder, submission in _read(listings[0]).items()
            for sent in self._sent(folder, submission, folders.get(folder, []))
        ]

    def _sent(self, folder: str, submission: _Submission, files: list[File]) -> list[Sent]:
        people = tuple(dict.fromkeys(filter(_is_someone, map(_person, submission.submitters))))
        if not (people and (number := _FOLDER.match(folder))):
            return []
        key = " ".join(sorted(slug(p.email or "".join(p.other_ids) or p.name) for p in people))
        group = Person(f"Group of {given_name_first(people[0].name) or key}", one_unit=True)
        person = group if len(people) > 1 else people[0]
        sender, stated = Sender(self, key, person.name, person, people), submission.created_at
        # A student may make an earlier upload the active one, so the latest of all dates an export.
        latest = str(max(int(number[1]), *(each.id for each in submission.history), 0))
        sent = [Sent(file, sender, Stated.at(stated), latest, folder) for file in files]
        nothing = File(f"{folder}/an empty folder", 0, bytes)
        return sent or [Sent(nothing, sender, Stated.at(stated), latest, folder, is_work=False)]

    def read_table(self, sheet: Sheet) -> None:
        """Its roster and its table of grades read as plain lists."""


def _person(submitter: _Submitter) -> Person:
    ids = filter(slug, [submitter.sid.strip()])
    return Person(submitter.name.strip(), submitter.email.strip(), other_ids=tuple(ids))


def _is_someone(person: Person) -> bool:
    return person.has_id or bool(slug(person.name))


def _read(listing: File) -> dict[str, _Submission]:
    """Read every value as text, so that a student number keeps its leading zeros."""
    try:
        events = yaml.parse(_DOCUMENT_MARK.sub(b"", listing.read()), yaml.CBaseLoader)
        stored = yaml.load(
            yaml.emit(_without_results(events), Dumper=yaml.CDumper), yaml.CBaseLoader
        )
        return msgspec.convert(stored, dict[str, _Submission], strict=False)
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise CourseError(
            f"{METADATA} cannot be read ({' '.join(str(error).split())}). Export the submissions "
            "from Gradescope again."
        ) from error


def _without_results(events: Iterable[yaml.Event]) -> Iterator[yaml.Event]:
    """Pass over the autograder's results on every upload, which are nearly all of the file."""
    events = iter(events)
    for event in events:
        if not (isinstance(event, yaml.ScalarEvent) and event.value == ":results"):
            yield event
            continue
        depth = 0
        for inner in events:
            depth += isinstance(inner, yaml.CollectionStartEvent)
            depth -= isinstance(inner, yaml.CollectionEndEvent)
            if not depth:
                break
