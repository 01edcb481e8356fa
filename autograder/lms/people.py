"""What is known of a person, and when two descriptions are of the same one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

_MAX_ID_LENGTH = 60
_PERSONAL_ID = re.compile(r"\d{5}|[a-z]\d")  # five digits are too many for the number of a row
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


@dataclass(frozen=True)
class Person:
    name: str = ""  # "Ada Lovelace", "Lovelace, Ada", or Canvas's "lovelaceada"
    email: str = ""
    canvas_id: str = ""
    other_ids: tuple[str, ...] = ()  # logins and student numbers
    name_from_file: bool = False  # so its words may be in any order, or run together
    one_unit: bool = False  # anonymous, a group or a namesake: never carried to another unit
    any_order: bool = False  # nothing says whether the family name comes first

    @property
    def has_id(self) -> bool:
        return bool(self.email or self.canvas_id or self.other_ids)

    def updated(self, newer: "Person") -> "Person":
        """Add what a later roster or download says. A file's name never replaces a roster's."""
        keep = not newer.name or (self.name and newer.name_from_file)
        named = self if keep else newer
        return Person(
            named.name,
            newer.email or self.email,
            newer.canvas_id or self.canvas_id,
            tuple(dict.fromkeys(self.other_ids + newer.other_ids)),
            named.name_from_file,
            self.one_unit,
            named.any_order,
        )


def slug(text: str) -> str:
    """Return text as a student's id, which is a folder's name and part of a glob pattern."""
    kept = "".join(
        letter if unicodedata.category(letter)[0] in "LMN" or letter in ".@_+" else " "
        for letter in unicodedata.normalize("NFKC", text).lower()
    )
    # File systems count bytes.
    short = "-".join(kept.split())[:_MAX_ID_LENGTH].encode()[:180].decode(errors="ignore")
    short = short.strip(".@_+-")
    return f"student-{short}" if _RESERVED_ON_WINDOWS.fullmatch(short) else short


def given_name_first(name: str) -> str:
    family, _, given = name.partition(",")
    return " ".join(f"{given} {family}".split())


def words(name: str) -> list[str]:
    """Return a name's words, given name first, without case, accents or punctuation."""
    apart = unicodedata.normalize("NFKD", given_name_first(name)).casefold()
    bare = "".join(c for c in apart if unicodedata.category(c)[0] != "M" and c not in "'’")
    return re.findall(r"[^\W_]+", bare)


def spellings(name: str) -> set[str]:
    """Return the name run together, starting at each of its words."""
    parts = words(name)[:12]
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def names_agree(one: str, other: str) -> bool:
    """Say whether two names may be one person's. An unknown name agrees with any."""
    mine, theirs = spellings(one), spellings(other)
    return not mine or not theirs or bool(mine & theirs)


def same_ids(one: Person, other: Person) -> bool:
    """Say whether two descriptions share an address or an id, whatever their names."""
    return any(keys(one, "") & keys(other, "") for keys in (_emails, _own_ids))


@dataclass(frozen=True)
class Matches:
    found: dict[int, str]  # position among the people -> student id
    doubtful: set[int]  # those who could be several students, or share a name with no more to go on


def match(people: Sequence[Person], known: Mapping[str, Person]) -> Matches:
    """Pair people with known students, by the strongest evidence that fits exactly one of each."""
    found: dict[int, str] = {}
    doubtful: set[int] = set()
    for keys, fits in _EVIDENCE:
        index = defaultdict(set)
        for student, person in known.items():
            for key in () if person.one_unit and keys not in _BY_NAME else keys(person, student):
                index[key].add(student)
        wanted, wanted_by = {}, defaultdict(set)
        for position, person in enumerate(people):
            sharing = {student for key in keys(person, "") for student in index[key]}
            wanted[position] = {student for student in sharing if fits(person, known[student])}
            for student in wanted[position]:
                wanted_by[student].add(position)
        taken = set(found.values())
        for position, students in wanted.items():
            if position in found or position in doubtful or not students:
                continue
            student = min(students)
            alone = len(students) == len(wanted_by[student]) == 1
            if alone and student not in taken and not known[student].one_unit:
                found[position] = student
            else:
                doubtful.add(position)
    return Matches(found, doubtful)


def _canvas_ids(person: Person, student: str) -> set[str]:
    return {person.canvas_id} - {""}


def _emails(person: Person, student: str) -> set[str]:
    return {person.email.lower()} - {""}


def _own_ids(person: Person, student: str) -> set[str]:
    return {slug(text) for text in person.other_ids} - {""}


def _any_ids(person: Person, student: str) -> set[str]:
    """Return all that a roster's id column, or a file's name, could hold for this person."""
    texts = [*person.other_ids, person.canvas_id, person.email, person.email.partition("@")[0]]
    if student and not spellings(student) & spellings(person.name):
        texts.append(student)  # an id made from a name is no better evidence than the name
    if (student or person.name_from_file) and " " not in person.name and not person.canvas_id:
        texts.append(person.name)
    return {slug(text) for text in texts} - {""}


def _exact_names(person: Person, student: str) -> set[str]:
    return {" ".join(words(person.name))} - {""}


def _loose_names(person: Person, student: str) -> set[str]:
    return spellings(person.name)


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one.lower() != other.lower()


def _same_canvas_user(one: Person, other: Person) -> bool:
    return not _differ(one.canvas_id, other.canvas_id)


def _same_id(one: Person, other: Person) -> bool:
    """A number could be a row's, Canvas's or the registrar's, so the names must bear it out.

    For a long number or a login one word is enough, as Bob Smith is Robert Smith in the registry.
    Any other id that comes with two names and two addresses is a placeholder, such as N/A.
    """
    shared = _own_ids(one, "") & _own_ids(other, "")
    logins = {slug(person.email.partition("@")[0]) for person in (one, other)}
    is_personal = any(map(_PERSONAL_ID.search, shared)) or bool(shared & logins)
    a_word = is_personal and not set(words(one.name)).isdisjoint(words(other.name))
    if _differ(one.email, other.email) and not (a_word or names_agree(one.name, other.name)):
        return False
    same_name = a_word or bool(spellings(one.name) & spellings(other.name))
    return _same_canvas_user(one, other) and (same_name or not all(map(str.isdecimal, shared)))


def _same_handle(one: Person, other: Person) -> bool:
    logins = any(p.name_from_file and not p.canvas_id and " " not in p.name for p in (one, other))
    return (
        _same_canvas_user(one, other)
        and not _differ(one.email, other.email)
        and (logins or names_agree(one.name, other.name))
    )


def _nothing_against(one: Person, other: Person) -> bool:
    both_have_ids = one.other_ids and other.other_ids
    return (
        _same_canvas_user(one, other)
        and not _differ(one.email, other.email)
        and not (both_have_ids and not _own_ids(one, "") & _own_ids(other, ""))
    )


def _same_in_order(one: Person, other: Person) -> bool:
    """A file called Li_Wei may have either name first, so its order shows nothing."""
    any_order = one.name_from_file and " " not in one.name and not other.name_from_file
    return not any_order and one.any_order == other.any_order and _nothing_against(one, other)


def _same_loosely(one: Person, other: Person) -> bool:
    """Li Wei and Wei Li are two people, unless one of them is only a file's name."""
    return (one.name_from_file or other.name_from_file) and _nothing_against(one, other)


_BY_NAME = (_exact_names, _loose_names)
_EVIDENCE: list[tuple[Callable[[Person, str], set[str]], Callable[[Person, Person], bool]]] = [
    (_canvas_ids, _same_canvas_user),
    (_emails, _same_canvas_user),
    (_own_ids, _same_id),
    (_any_ids, _same_handle),
    (_exact_names, _same_in_order),
    (_loose_names, _same_loosely),
]
