"""Say whose each row of an LMS's export is. A row that could be two students' is nobody's."""

from dataclasses import dataclass, replace

from autograder.lms.adapter import Roster, Row
from autograder.lms.adapters import PLAIN, SYSTEMS
from autograder.lms.people import Person, match
from autograder.lms.receipts import UnitRecord
from course.errors import CourseError


@dataclass(frozen=True)
class Owned:
    row: Row
    student: str  # whose work fills the row, or ""
    named: str  # whom its name and ids point to, or ""


def owners(export: Roster, known: dict[str, Person], record: UnitRecord) -> list[Owned]:
    if export.lms is PLAIN:
        *others, last = sorted(lms.name for lms in SYSTEMS if lms.grades_step)
        raise CourseError(
            f"{export.file_name} is an export of grades from neither {', '.join(others)} nor "
            f"{last}. Use the file with its columns as they were downloaded."
        )
    numbered = {
        receipt.key: student
        for student, receipt in record.receipts.items()
        if receipt.lms is export.lms and export.lms.has_worksheet
    }
    by_number = _by_number(export, numbered, known, record) if numbered else {}
    by_person = match([row.person for row in export.rows], known).found
    # Work that came with a participant number goes to that number alone, never by name.
    reserved = {*numbered.values(), *record.groups} if numbered else set()
    owned = []
    for place, row in enumerate(export.rows):
        likely = by_person.get(place, "")
        if likely in record.groups and record.has_own_work(likely):  # apart from the group's
            student = likely
        elif row.participant in by_number or likely in reserved:
            student = by_number.get(row.participant, "")
        else:
            student = record.groups.get(likely, likely)
        receipt = record.receipts.get(student)
        own = _with_zeros(row, receipt.key) if receipt and receipt.lms is export.lms else row
        owned.append(Owned(own, student, likely))
    if not any(each.student for each in owned):
        anonymous = any(known.get(student) == Person(one_unit=True) for student in record.receipts)
        raise CourseError(
            f"No student in {export.file_name} is one of this course's. "
            + (_ANONYMOUS if anonymous else "Is it the export of another course?")
        )
    return owned


def _with_zeros(row: Row, key: str) -> Row:
    """A spreadsheet saves the username 00124 as 124, which the LMS would not know again."""
    short = key.lstrip("0")
    if not short.isdecimal() or key in row.cells or short not in row.cells:
        return row
    place = row.cells.index(short)  # ids stand before the grades, of which one may be 124 too
    return replace(row, cells=(*row.cells[:place], key, *row.cells[place + 1 :]))


def _by_number(
    export: Roster, numbered: dict[str, str], known: dict[str, Person], record: UnitRecord
) -> dict[str, str]:
    names = {key: record.receipts[student].name for key, student in numbered.items()}
    people = {key: known[student] for key, student in numbered.items() if student in known}
    if not (claims := export.lms.claims(export, names, people)):
        raise CourseError(
            f"{export.file_name} is the worksheet of another assignment: its participant numbers "
            "are not those of the download that was collected."
        )
    return {row.participant: numbered[key] for key, claim in claims.items() for row in claim.rows}


_ANONYMOUS = (
    "The work is anonymous, and takes no grades yet: post the grades in the LMS, so that it shows "
    "the names, then download and collect the submissions again. Scores are kept."
)
