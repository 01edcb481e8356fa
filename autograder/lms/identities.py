"""Give each sender and each row of a roster a student id, the same one in every unit."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import count

from autograder.lms.adapter import Claim, Lms, Roster, Row, Sender
from autograder.lms.adapters import PLAIN
from autograder.lms.people import (
    Person,
    given_name_first,
    match,
    names_agree,
    same_ids,
    slug,
    words,
)
from autograder.lms.receipts import UnitRecord


@dataclass
class Identities:
    """Fills in `known` and `record` as it goes. A sender who could be anyone gets no student."""

    lms: Lms
    known: dict[str, Person]
    record: UnitRecord
    students: dict[Sender, str] = field(default_factory=dict)
    claims: dict[str, Claim] = field(default_factory=dict)  # by the sender's key
    members: dict[Sender, tuple[str, ...]] = field(default_factory=dict)
    enrolled: dict[Row, str] = field(default_factory=dict)
    mistaken: dict[str, str] = field(default_factory=dict)  # id of a wrong number -> the right id
    notes: list[str] = field(default_factory=list)
    _used: set[str] = field(default_factory=set)  # in lower case, as macOS and Windows see folders

    def settle(self, senders: list[Sender], roster: Roster | None) -> None:
        self._used = {student.lower() for student in self.known}
        if roster:
            self._claim(roster, senders)
            self._enroll(roster)
        earlier, groups = self._earlier(), self._groups()
        self._take_listed([sender for sender in senders if sender.members], earlier)
        for sender in (sender for sender in senders if not sender.members):
            student, claim = earlier.get(sender.key, ""), self.claims.get(sender.key)
            if claim and claim.by_group:
                self._take_group(sender, claim)
            elif not claim and sender.name in groups:
                self.students[sender] = groups[sender.name]
            elif claim or (student not in groups.values() and self._still_is(sender, student)):
                self.students[sender] = student
        self._recognise([sender for sender in senders if sender not in self.students])

    def _earlier(self) -> dict[str, str]:
        """Return the student whom each of this LMS's keys has meant so far in this unit."""
        receipts = self.record.receipts.items()
        earlier = {each.key: student for student, each in receipts if each.lms is self.lms}
        return earlier | (self.record.participants if self.lms.has_worksheet else {})

    def _groups(self) -> dict[str, str]:
        """Return the id of each group's work, by the group's name in the download."""
        receipts, groups = self.record.receipts.items(), set(self.record.groups.values())
        return {each.name: s for s, each in receipts if s in groups and each.lms is self.lms}

    def _still_is(self, sender: Sender, student: str) -> bool:
        if not (person := self.known.get(student)):
            return False
        if not self.lms.has_worksheet:
            return (
                not sender.person.other_ids or same_ids(sender.person, person) or self.lms is PLAIN
            )
        unmasked = sender.name and person.one_unit and not person.name
        return not unmasked and names_agree(sender.name, person.name)

    def _claim(self, roster: Roster, senders: list[Sender]) -> None:
        known = {key: self.known[s] for key, s in self._earlier().items() if s in self.known}
        self.claims = self.lms.claims(roster, {each.key: each.name for each in senders}, known)
        if self.lms.has_worksheet and roster.lms is self.lms and not self.claims:
            self.notes.append(
                f"{roster.file_name} is the worksheet of another assignment, so only its names "
                "were used. This assignment's own gives times and drafts, and tells namesakes "
                "apart."
            )

    def _enroll(self, roster: Roster) -> None:
        people = [row.person for row in roster.rows]
        matches, namesakes = match(people, self.known), _namesakes(people)
        for place, row in enumerate(roster.rows):
            number = row.participant if self.claims else ""
            vague = place in matches.doubtful | namesakes or row.person.one_unit
            if student := matches.found.get(place, ""):
                self.known[student] = self.known[student].updated(row.person)
            elif row.person.has_id or not vague:
                student = self._add(row.person)
            elif number:
                student = self.record.participants.get(number, "")
                if student not in self.known or (row.person.name and not self.known[student].name):
                    student = self._add(replace(row.person, one_unit=True), number)
            else:
                continue
            if number:
                self._give_number(number, student)
            self.enrolled[row] = student
            self.record.roster.append(student)
        self.record.roster = list(dict.fromkeys(self.record.roster))

    def _give_number(self, number: str, student: str) -> None:
        before = self.record.participants.get(number)
        if before != student and before in self.record.roster and self.known[before].one_unit:
            self.record.roster.remove(before)
        self.record.participants[number] = student

    def _take_group(self, sender: Sender, claim: Claim) -> None:
        """A group's work is graded once, under an id of its own, and counts for each member."""
        made_up = (
            student
            for student, each in self.record.receipts.items()
            if (each.lms, each.name) == (self.lms, sender.name)
            and not self.known.get(student, sender.person).has_id
            and (each.key == sender.key or student in self.record.groups.values())
        )
        person = Person(claim.rows[0].group, one_unit=True)
        group = next(made_up, "") or self._add(person, sender.key)
        self.known[group] = person
        self.students[sender] = group
        members = [self.enrolled[row] for row in claim.rows if row in self.enrolled]
        others = {member: work for member, work in self.record.groups.items() if work != group}
        self.record.groups = others | dict.fromkeys(members, group)

    def _take_listed(self, senders: list[Sender], earlier: dict[str, str]) -> None:
        """Take the senders whose members the download names. A group's work has its own id."""
        people = list(dict.fromkeys(person for each in senders for person in each.members))
        found, ids = match(people, self.known).found, {}
        on_roster = {s: self.known[s] for s in self.record.roster if s in self.known}
        enrolled = match(people, on_roster).found
        for place, person in enumerate(people):
            student = ids[person] = enrolled.get(place) or found.get(place) or self._add(person)
            if (stray := found.get(place, student)) != student and stray not in on_roster:
                # It was made for them when their number or name was wrong, and must not fit again.
                self.known[stray] = Person(self.known[stray].name)
                self.mistaken[stray] = student
            # What a roster said stays, since an export is matched against that.
            known = self.known[student]
            self.known[student] = replace(known.updated(person), email=known.email or person.email)
        for sender in senders:
            members = self.members[sender] = tuple(ids[person] for person in sender.members)
            if len(members) == 1:
                self.students[sender] = members[0]
            else:
                self.students[sender] = earlier.get(sender.key) or self._add(sender.person)

    def _recognise(self, senders: list[Sender]) -> None:
        people = [sender.person for sender in senders]
        matches, namesakes = match(people, self.known), _namesakes(people)
        taken = set(self.students.values())
        keyed = {s: key for key, s in self._earlier().items() if self.lms is not PLAIN}
        for place, (sender, person) in enumerate(zip(senders, people, strict=True)):
            student = matches.found.get(place, "")
            # One who has another key in this assignment is another person.
            clash = student in taken or keyed.get(student, sender.key) != sender.key
            vague = clash or place in matches.doubtful | namesakes or person.one_unit
            if student and not clash:
                self.known[student] = self.known[student].updated(person)
            elif not vague or (person.has_id and self.lms is not PLAIN):
                student = self._add(person)
            elif self.lms is PLAIN:
                continue
            else:
                student = self._add(replace(person, one_unit=True), sender.key)
            self.students[sender] = student
            if self.lms.has_worksheet:
                self.record.participants.setdefault(sender.key, student)

    def _add(self, person: Person, number: str = "") -> str:
        name = given_name_first(person.name)
        if number:
            ids = [f"{slug(name) or 'participant'}-{number}"]
        else:
            ids = [person.canvas_id, *person.other_ids, person.email, name]
        given = next(filter(slug, ids), "student")
        wanted = given if given.lower() == slug(given) else slug(given)  # S001 stays S001
        tries = (wanted if n == 1 else f"{wanted}-{n}" for n in count(1))
        student = next(each for each in tries if each.lower() not in self._used)
        self._used.add(student.lower())
        self.known[student] = person
        return student


def _namesakes(people: list[Person]) -> set[int]:
    names = [tuple(words(person.name)) for person in people]
    uses = Counter(names)
    return {place for place, name in enumerate(names) if name and uses[name] > 1}
