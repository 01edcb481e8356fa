"""Open a download, and make one parcel of what each sender handed in. Nothing is changed here."""

import hashlib
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.lms.adapter import Context, Lms, Sender, Sent
from autograder.lms.archive import MAX_DOWNLOAD_BYTES, MB, ArchiveError, is_clutter, open_download
from autograder.lms.download import sort_by_sender
from autograder.lms.people import Person
from autograder.lms.receipts import Receipt
from autograder.lms.sorting import CLUTTER, Candidate, Choice, Fate, Line, choose
from autograder.notebook.unit import Unit
from autograder.store.folder import CourseFolder
from autograder.store.inputs import load_unit
from course.errors import CourseError


@dataclass(frozen=True)
class Parcel:
    choice: Choice
    receipt: Receipt


def read_parcels(
    folder: CourseFolder, unit: str, path: Path, people: Collection[Person]
) -> tuple[Lms, dict[Sender, Parcel], list[Line]]:
    """Return the LMS, the parcels, and the fate of each file that is in none."""
    if folder.root.resolve().is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds the course itself. Name the download, or its own folder.")
    assignment = load_unit(folder, unit)
    parcels, size = {}, 0
    with open_download(path) as files:
        lines = [Line(file.path, Fate.IGNORED, CLUTTER) for file in files if is_clutter(file)]
        wanted = [file for file in files if not is_clutter(file)]
        download = sort_by_sender(wanted, Context(unit, path.stem, people))
        for sender, sent in download.sent.items():
            choice = _choose_latest(sent, assignment)
            parcels[sender] = Parcel(choice, _receipt(sender, sent, choice))
            size += sum(len(each.content) for each in choice.candidates + choice.documents)
            if size > MAX_DOWNLOAD_BYTES:
                limit = f"the limit of {MAX_DOWNLOAD_BYTES // MB:,} MB"
                raise CourseError(f"The notebooks in {path.name} are larger than {limit}.")
    for file in download.nobodys:
        if file.ending in ("ipynb", "zip"):
            why = "names no one student: add --roster, or collect it with --student"
            lines.append(Line(file.path, Fate.HELD, why))
        else:
            lines.append(Line(file.path, Fate.IGNORED, "not a notebook, and names no student"))
    _check_is_of_unit([each.choice for each in parcels.values()], unit, path.name, len(files))
    return download.lms, parcels, lines


def _check_is_of_unit(choices: list[Choice], unit: str, name: str, files: int) -> None:
    if not any(choice.candidates for choice in choices):
        cause = f" {choices[0].cause}" if choices else ""
        raise CourseError(
            f"Nothing was collected: none of the {files} files in {name} is a notebook under a "
            f"student's name or id.{cause}"
        )
    [(other, copies)] = Counter(choice.other_unit for choice in choices).most_common(1)
    if other and copies > max(2, len(choices) / 2):
        raise CourseError(
            f"Nothing was collected: {copies} of the {len(choices)} submissions in {name} are of "
            f"{other}, not of {unit}."
        )


def _choose_latest(sent: list[Sent], unit: Unit) -> Choice:
    """Where a download has every upload, a later copy of the assignment replaces an earlier."""
    work = [each for each in sent if each.is_work] or sent
    work = sorted(work, key=lambda each: each.stated.time, reverse=True)
    choice = choose([each.file for each in work], unit)
    lines = [Line(each.file.path, Fate.IGNORED, CLUTTER) for each in sent if each not in work]
    copies = [each for each in choice.candidates if each.is_assignment]
    if choice.cause and copies and all(each.stated.time for each in work):
        latest, documents = _source(copies[0], work), [each.file for each in choice.documents]
        older = [e for e in work if e.stated.time < latest.stated.time and e.file not in documents]
        choice = choose([each.file for each in work if each not in older], unit)
        lines += [
            Line(each.file.path, Fate.IGNORED, "a later upload replaces it") for each in older
        ]
    return replace(choice, lines=choice.lines + lines)


def _source(candidate: Candidate, sent: list[Sent]) -> Sent:
    """Return the file that is this notebook, or the zip that holds it."""
    return next(each for each in sent if f"{candidate.file.path}/".startswith(f"{each.file.path}/"))


def _receipt(sender: Sender, sent: list[Sent], choice: Choice) -> Receipt:
    work = choice.candidates + choice.documents
    contents = sorted(hashlib.sha256(each.content).digest() for each in work)
    digest = hashlib.sha256(b"".join(contents) + (b"held" if choice.cause else b"")).hexdigest()
    chosen = _source(choice.candidates[0], sent) if choice.candidates else sent[0]
    ids = [each.file_id for each in sorted(sent, key=lambda each: each is not chosen)]
    return Receipt(
        sender.lms,
        sender.key,
        sender.name,
        digest,
        tuple(filter(None, ids)),
        chosen.label,
        next((each for each in sent if each.stated.late), _first_upload(chosen, sent)).stated,
        last_upload=max(each.stated.time for each in sent),
    )


def _first_upload(chosen: Sent, sent: list[Sent]) -> Sent:
    """Uploading the same file again does not make it late."""
    earlier = [each for each in sent if "" < each.stated.time < chosen.stated.time]
    with suppress(ArchiveError):
        for each in sorted(earlier, key=lambda each: each.stated.time):
            if each.file.size == chosen.file.size and each.file.read() == chosen.file.read():
                return each
    return chosen
