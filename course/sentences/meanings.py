"""What reading deals in: meanings, and the terms of a blank that carry them."""

from dataclasses import dataclass
from functools import cached_property

from course.sentences.numbers import Number

KINDS = (
    *("variable", "unit", "statistic", "thing", "direction", "quality", "belief", "link"),
    *("vague", "logic", "remark", "filler"),
)


@dataclass(frozen=True)
class Meaning:
    """One entry of the vocabulary."""

    id: str
    kind: str
    name: str  # as a self-check or a message shows it
    classes: tuple[str, ...] = ()
    unit: str = ""  # of a variable
    better: str = ""  # "up" or "down": which way a variable goes when it improves
    about: str = ""  # the variable that "heavier" speaks of, or the thing that a variable measures
    equals: tuple[float, str] | None = None  # a unit's size in another unit
    backwards: tuple[str, ...] = ()  # a variable's names that can mean its opposite
    column: str = ""  # as the data spell a variable, or the factor that a level belongs to
    label: str = ""  # as the data spell a level

    @cached_property
    def tags(self) -> frozenset[str]:
        """Return every name by which a rule may call for this meaning."""
        return frozenset({self.id, self.kind, *self.classes})


@dataclass(frozen=True)
class Term:
    """Some words of a blank, with the meanings that they can have. Unknown words have none.

    `place` says how the term stands in its blank:
    head     no preposition comes between it and the start of its clause
    tight    no preposition or filler comes between it and the term before
    aside    it follows the main clause, after a comma, a parenthesis or "that is"
    reason   it is in an aside that begins with "because"
    denied   it follows a negation in its clause
    under    it is the unit after "per", or stands between the two
    """

    words: str
    senses: tuple[Meaning, ...] = ()
    number: Number | None = None
    place: frozenset[str] = frozenset()

    @cached_property
    def tags(self) -> frozenset[str]:
        numeric = {"number", f"{float(self.number.readings[0]):g}"} if self.number else set()
        return self.place.union({"term"}, numeric, *(sense.tags for sense in self.senses))

    @property
    def known(self) -> bool:
        return bool(self.senses or self.number)

    @property
    def name(self) -> str:
        if self.number:
            return str(self.number)
        return " / ".join(sense.name for sense in self.senses) or self.words
