"""Bring a download into submitted/. All of it is read and checked before anything is changed."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.lms import receipts, submissions
from autograder.lms.adapter import Lms, Roster, Sender, Stated
from autograder.lms.adapters import PLAIN
from autograder.lms.identities import Identities
from autograder.lms.memberships import end_choices, in_doubt, is_outdated, regroup, rename_member
from autograder.lms.parcels import Parcel, read_parcels
from autograder.lms.people import Person
from autograder.lms.receipts import Receipt, UnitRecord
from autograder.lms.sheet import csv_bytes
from autograder.lms.sorting import Fate, Line
from autograder.store.folder import CourseFolder
from course.errors import CourseError

_NEVER_TIMED = "0"  # sorts before every time
_OLDER = "older than the submission that is already collected"
_UNSURE = (
    "Two exports give this student different uploads, and nothing shows which is the later. "
    "Collect the other export again if that is right, or else the right notebook with --student."
)


@dataclass
class Collected:
    lms: Lms
    known: dict[str, Person]
    record: UnitRecord
    lines: list[Line]
    notes: list[str]
    new: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    moved: dict[str, str] = field(default_factory=dict)  # old id -> new id
    causes: dict[str, str] = field(default_factory=dict)  # student -> why their files are held
    awaited: list[str] = field(default_factory=list)  # the LMS has work of which no file came

    @property
    def students(self) -> list[str]:
        return sorted(self.new + self.replaced + self.unchanged)


def collect_download(
    folder: CourseFolder, unit: str, path: Path, roster: Roster | None
) -> Collected:
    known, record = receipts.load_students(folder), receipts.load_record(folder, unit)
    people = [*known.values(), *(row.person for row in (roster.rows if roster else ()))]
    lms, parcels, lines = read_parcels(folder, unit, path, people)
    identities = Identities(lms, known, record)
    identities.settle(list(parcels), roster)
    done = Collected(lms, known, record, lines, identities.notes)
    students = identities.students
    if not students:
        raise CourseError(
            f"Nothing was collected: no name in {path.name} fits exactly one student. Name each "
            "file by a login or an email address, or collect it with --student."
        )

    parcels = _with_members(parcels, identities)
    parcels, unsure = _without_outdated(parcels, done)
    students = {sender: student for sender, student in students.items() if sender in parcels}
    receipts.save_students(folder, done.known)
    try:
        _follow_identities(folder, unit, parcels, students, done)
        for sender, parcel in parcels.items():
            if sender not in students:
                why = (
                    "fits several students, or one who has another file: collect it with --student"
                )
                done.lines += [Line(line.path, Fate.HELD, why) for line in parcel.choice.lines]
                continue
            if lms.has_worksheet and (claim := identities.claims.get(sender.key)):
                receipt = replace(parcel.receipt, stated=claim.rows[0].stated)
                parcel = replace(parcel, receipt=receipt)
            _take(folder, unit, students[sender], parcel, done)
        _settle_groups(done)
        _hold_unsure(folder, unit, unsure, done)
    finally:
        receipts.save_record(folder, unit, record)
    _note_awaited(folder, unit, identities, done)
    _correct_members(folder, identities.mistaken)
    _forget_unused_ids(folder, {*done.moved, *identities.mistaken}, done)
    done.lines.sort(key=lambda line: line.path)
    table = [[line.path, line.student, line.fate, line.why] for line in done.lines]
    listing = csv_bytes([["file", "student", "fate", "why"], *table])
    receipts.write_if_changed(receipts.collected(folder, unit, "files.csv"), listing)
    return done


def no_file_came(lms: Lms) -> str:
    return f"{lms.name} has a submission of which no file came. Download all of them again."


def _with_members(parcels: dict[Sender, Parcel], identities: Identities) -> dict[Sender, Parcel]:
    listed = {sender: parcels[sender].receipt for sender in identities.members}
    export = max((int(each) for upload in listed.values() for each in upload.file_ids), default=0)
    for sender, receipt in listed.items():
        listed[sender] = replace(receipt, members=identities.members[sender], export=export)
    return parcels | {s: replace(parcels[s], receipt=receipt) for s, receipt in listed.items()}


def _without_outdated(
    parcels: dict[Sender, Parcel], done: Collected
) -> tuple[dict[Sender, Parcel], dict[str, list[str]]]:
    """Leave out uploads whose members have moved on. Return also those for whom that is unsure."""
    current, unsure = {}, dict[str, list[str]]()
    for sender, parcel in parcels.items():
        if not is_outdated(done.record, parcel.receipt):
            current[sender] = parcel
            continue
        done.lines += [Line(line.path, Fate.IGNORED, _OLDER) for line in parcel.choice.lines]
        done.notes.append(f"The files of {sender.name} are {_OLDER}, which stays.")
        unsure |= dict.fromkeys(in_doubt(done.record, parcel.receipt), [*parcel.receipt.members])
    return current, unsure


def _hold_unsure(
    folder: CourseFolder, unit: str, unsure: dict[str, list[str]], done: Collected
) -> None:
    """A hold lasts until an export is taken for the student or, if they have no work, a partner."""
    record, came = done.record, set(done.students)
    for student, members in list(record.unsure.items()):
        telling = [student] if record.work_of(student) in record.receipts else members
        if came.intersection(map(record.work_of, telling)):
            submissions.note_awaited(folder, student, unit, "")
            del record.unsure[student]
    record.unsure |= unsure
    done.notes += [f"{student} is held at export. {_UNSURE}" for student in unsure]


def _settle_groups(done: Collected) -> None:
    record, came = done.record, set(done.students)
    regroup(record, came)
    for member in end_choices(record, {*done.new, *done.replaced}):
        done.notes.append(f"The group's new work replaces the notebook that {member} gave you.")
    if any(record.receipts[work].members for work in came):
        for member, work in record.groups.items():
            if work not in came and record.receipts.get(work, Receipt()).members:
                done.notes.append(f"{member} keeps the work of {work}, from another export.")


def _follow_identities(
    folder: CourseFolder,
    unit: str,
    parcels: dict[Sender, Parcel],
    students: dict[Sender, str],
    done: Collected,
) -> None:
    """Move work that was collected under a makeshift or mistaken id to the student's own."""
    receipts = done.record.receipts
    holders = {mark: student for student, each in receipts.items() for mark in _marks(each)}
    moves = {
        sender: holders[mark]
        for sender, student in students.items()
        for name in (sender.name, "")  # it may have been anonymous
        for mark in _marks(replace(parcels[sender].receipt, name=name))
        if holders.get(mark, student) != student
    }
    # Namesakes can be waiting for each other's places, so go round until nothing moves.
    for _ in range(len(moves)):
        for sender, old in list(moves.items()):
            if submissions.hand_over(folder, unit, old, students[sender]):
                receipts[students[sender]] = receipts.pop(old)
                done.moved[moves.pop(sender)] = students[sender]
                if sender.lms.has_worksheet and students[sender] not in done.record.groups.values():
                    done.record.participants[sender.key] = students[sender]
    for sender, old in moves.items():
        done.notes.append(f"{old} is {students[sender]}, who has other work, so both are kept.")
        students[sender] = old


def _marks(receipt: Receipt) -> list[tuple[Lms, str, str]]:
    """Return what shows that two downloads hold the same sender's submission."""
    if receipt.lms is PLAIN:
        return []
    files = [(receipt.lms, file_id, receipt.digest) for file_id in receipt.file_ids]
    return [(receipt.lms, receipt.key, receipt.name), *files]


def _take(folder: CourseFolder, unit: str, student: str, parcel: Parcel, done: Collected) -> None:
    there = folder.submitted(student, unit).parent.is_dir()
    before, receipt = done.record.receipts.get(student) if there else None, parcel.receipt
    if before and (first := _first_came(folder, unit, student, before, parcel)):
        if first != before.stated and not before.timed_by_hand:
            submissions.set_time(folder, student, unit, first.time)
        before = done.record.receipts[student] = replace(before, stated=first)
        receipt = replace(receipt, stated=first)
    lines = [replace(line, student=student) for line in parcel.choice.lines]
    same = before and (before.digest, before.file_ids) == (receipt.digest, receipt.file_ids)
    seen = not same and submissions.was_replaced_before(folder, student, unit, parcel.choice)
    if before and _is_older(receipt, before, seen_before=seen):
        done.lines += [replace(line, fate=Fate.IGNORED, why=_OLDER) for line in lines]
        done.notes.append(f"The files of {student} are {_OLDER}, which stays.")
        done.unchanged.append(student)
        return
    done.lines += lines
    done.causes[student] = parcel.choice.cause
    if other := parcel.choice.other_unit:
        done.notes.append(f"{student} handed in the assignment {other}, and will be held.")

    if before and same:
        silent = receipt.stated == Stated()  # as when no worksheet is given this time
        receipt = replace(
            before,
            key=receipt.key,
            name=receipt.name,
            stated=before.stated if silent else receipt.stated,
            last_upload=receipt.last_upload,
            members=receipt.members,
            export=max(before.export, receipt.export),
        )
        done.unchanged.append(student)
    elif not before and submissions.holds_already(folder, student, unit, parcel.choice):
        done.unchanged.append(student)
    elif submissions.put(folder, student, unit, parcel.choice):
        receipt = _after(before, receipt, seen_before=seen) if before else receipt
        if receipt.undated:
            done.notes.append(f"{student} has other work but no later time, and is held at export.")
        elif seen and receipt.lms is PLAIN:
            done.notes.append(
                f"{student} is back to an earlier version. Is this an older download?"
            )
        submissions.set_time(folder, student, unit, "")
        before = None
        done.replaced.append(student)
    else:
        done.new.append(student)
    done.record.receipts[student] = receipt
    time = receipt.stated.time
    if time and not receipt.timed_by_hand and not (before and before.stated.time == time):
        submissions.set_time(folder, student, unit, time)


def _first_came(
    folder: CourseFolder, unit: str, student: str, before: Receipt, parcel: Parcel
) -> Stated | None:
    """Where two downloads name two uploads of the same notebook, return the earlier one's time."""
    both = (before, parcel.receipt)
    timed = all(each.lms is before.lms and each.last_upload and each.stated.time for each in both)
    if not timed or before.chosen_by_hand:
        return None
    if not submissions.holds_already(folder, student, unit, parcel.choice):
        return None
    return min((each.stated for each in both), key=lambda stated: stated.time)


def _is_older(receipt: Receipt, before: Receipt, *, seen_before: bool) -> bool:
    if receipt.lms is not before.lms:
        return False
    if receipt.file_ids and before.file_ids:
        return max(map(int, receipt.file_ids)) < max(map(int, before.file_ids))
    if receipt.latest and receipt.latest != before.latest:
        return receipt.latest < before.latest
    # Nothing dates these files, but work that has a date has replaced them once.
    return seen_before and receipt.lms.has_worksheet and bool(before.latest) and not before.undated


def _after(before: Receipt, receipt: Receipt, *, seen_before: bool) -> Receipt:
    """A worksheet is downloaded apart from the files, so it may not be of the same moment."""
    comparable = before.lms is receipt.lms and receipt.lms.has_worksheet
    if not (comparable and (before.latest or seen_before)) or receipt.latest > before.latest:
        return receipt
    if not before.undated:
        return replace(
            receipt, stale_time=before.latest or _NEVER_TIMED, stale_digest=before.digest
        )
    if receipt.digest != before.stale_digest:
        return replace(receipt, stale_time=before.stale_time, stale_digest=before.stale_digest)
    time = "" if before.stale_time == _NEVER_TIMED else before.stale_time
    return replace(receipt, stated=replace(receipt.stated, time=time))


def _note_awaited(folder: CourseFolder, unit: str, identities: Identities, done: Collected) -> None:
    """Hold whoever has work, or later work, in the worksheet and none in the download."""
    record, came = done.record, set(done.students)
    keys = {sender.key for sender in identities.students}
    # A one-unit id leaves the roster when its student's name is shown.
    gone = done.known.keys() - {*record.roster, *record.receipts}
    for student in came | gone:
        submissions.note_awaited(folder, student, unit, "")
    for row, student in identities.enrolled.items():
        work = record.groups.get(student, student)
        if work != student:
            submissions.note_awaited(folder, student, unit, "")
        if not (identities.claims and row.participant) or work in came:
            continue
        lacking = not folder.submitted(work, unit).parent.is_dir()
        later = "" < record.receipts.get(work, Receipt()).latest < row.stated.time
        renamed = row.participant in keys and not row.group
        awaited = row.submitted and (lacking or later) and not renamed
        submissions.note_awaited(folder, work, unit, no_file_came(done.lms) if awaited else "")
        done.awaited += [student] if awaited else []
    for student in record.unsure:
        submissions.note_awaited(folder, record.work_of(student), unit, _UNSURE)


def _correct_members(folder: CourseFolder, mistaken: dict[str, str]) -> None:
    for unit in folder.units() if mistaken else ():
        record = receipts.load_record(folder, unit)
        for old in sorted(mistaken.keys() & {*record.groups, *record.extensions}):
            rename_member(record, old, mistaken[old])
            receipts.save_record(folder, unit, record)


def _forget_unused_ids(folder: CourseFolder, ids: set[str], done: Collected) -> None:
    members = (receipts.load_record(folder, unit).groups for unit in folder.units() if ids)
    for student in ids.difference(*members):
        real = student in done.record.roster or done.known[student].has_id
        if not real and submissions.forget_if_unused(folder, student):
            del done.known[student]
    receipts.save_students(folder, done.known)
