"""Read a person from the columns that rosters and exports have in common."""

import re
from collections.abc import Sequence

from autograder.lms.people import Person, slug
from autograder.lms.sheet import Sheet, heading_key

_FULL_NAME = ("fullname", "name", "studentname", "student", "students", "names")
_GIVEN_NAME = ("firstname", "givenname", "first", "forename")
_FAMILY_NAME = ("lastname", "surname", "familyname", "last")
_EMAIL = ("emailaddress", "email", "mail")
SITE_IDS = ("username", "login", "sisloginid", "netid", "studentid", "idnumber", "sisuserid")
_IDS = (*SITE_IDS, "studentnumber", "userid", "id", "sid")
# By these the header is told from a title above it.
KNOWN = {*_FULL_NAME, *_GIVEN_NAME, *_FAMILY_NAME, *_EMAIL, *_IDS, "orgdefinedid"}
KNOWN |= {"identifier", "grade", "status", "section", "maximumgrade"}
_NOT_A_PERSONS = re.compile(
    "section|group|team|course|class|lab|seat|room|phone|paid|valid|row|submission"
)


def id_headings(sheet: Sheet) -> list[str]:
    """Return the usual headings of ids, then a university's own, such as UID or Campus ID."""
    keys = (key for key in map(heading_key, sheet.header) if not _NOT_A_PERSONS.search(key))
    return [*_IDS, *(key for key in keys if re.search(r".(id|number)$|^studentno$", key))]


def person_in(sheet: Sheet, cells: Sequence[str], id_columns: Sequence[str]) -> Person:
    given, family = sheet.cell(cells, *_GIVEN_NAME), sheet.cell(cells, *_FAMILY_NAME)
    full = sheet.cell(cells, *_FULL_NAME)
    if given and family:
        name = f"{family}, {given}"
    elif given and full and given not in full:  # "Name" is the family name beside "First name"
        name = f"{full}, {given}"
    else:
        name = full or family or given
    ids = [sheet.cell(cells, heading) for heading in id_columns]
    if (student := sheet.cell(cells, "student")) not in (name, "") and " " not in student:
        ids.insert(0, student)  # beside a column of names, it holds ids
    addresses = (text for text in (sheet.cell(cells, *_EMAIL), *ids) if "@" in text)
    return Person(name, next(addresses, ""), other_ids=tuple(filter(slug, dict.fromkeys(ids))))
