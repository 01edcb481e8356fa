"""Read an axis label beside the key's words. What is neither plainly right nor wrong is held."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from autograder.questions.result import Note
from course.check.axis_units import units_in
from course.sentences.lexicon import Vocabulary, vocabulary
from course.sentences.meanings import Meaning, Term
from course.sentences.reading import MAX_BLANK, read
from course.sentences.tokens import tokens

NOT_LABELLED = Note("An axis has no label that says what it shows.", "axis not labelled")
_CURRENCIES = str.maketrans({"$": " dollar ", "€": " euro ", "£": " pound "})
_CHANGES_OF_SCALE = frozenset(
    {"log", "squared", "root", "standardized", "centered", "odds", "log_odds"}
)


@dataclass(frozen=True)
class Axis:
    """What belongs on an axis. `variable` is a column's name or words, or a list of such names."""

    values: ArrayLike
    variable: str | Sequence[str]
    unit: str = ""

    @property
    def names(self) -> Sequence[str]:
        return [self.variable] if isinstance(self.variable, str) else self.variable


@dataclass(frozen=True)
class Label:
    """A label's words, in the singular, and what the vocabulary makes of them."""

    text: str
    words: frozenset[str]
    terms: Sequence[Term]
    guessed: bool = False

    @property
    def senses(self) -> list[Meaning]:
        """Leave out the entries, such as "another unit", that many different things share."""
        senses = (sense for term in self.terms for sense in term.senses)
        return [each for each in senses if each.kind != "logic" and "assorted" not in each.tags]

    @property
    def meanings(self) -> set[str]:
        return {name for sense in self.senses for name in (sense.id, *sense.classes)}

    def of_kind(self, kind: str) -> list[Meaning]:
        return [sense for sense in self.senses if sense.kind == kind]


@dataclass(frozen=True)
class Scope:
    """The words that labels are read with, and the meanings that this plot is about."""

    words: Vocabulary
    topic: frozenset[str] = frozenset()

    def entry(self, name: str) -> Meaning | None:
        """Return the entry for the column, or with the id, of this name."""
        known, id_ = self.words.meanings, name.lower()
        return self.words.columns.get(name) or known.get(f"{id_}_variable") or known.get(id_)


def is_blank(text: str) -> bool:
    return text.strip().casefold() in ("", "x", "y")


def doubt(text: str, about: str = "name what its axis should show") -> Note:
    """A note with no mistake's name holds the answer."""
    return Note(f"The label `{text}` does not plainly {about}. Your instructor will read it.")


def label_faults(
    texts: Sequence[str], axes: Sequence[Axis], words: str = "", *, as_drawn: bool = False
) -> list[Note]:
    """Return what is wrong with the two labels. `as_drawn`: the points are not those asked for."""
    scope = Scope(vocabulary(words))
    entries = (scope.entry(name) for axis in axes for name in axis.names)
    scope = Scope(scope.words, frozenset(entry.id for entry in entries if entry))
    (x, y), (across, up) = [_read(text, scope) for text in texts], axes
    # One label alone may mention the other axis, as "observed minus fitted" does.
    crossed = _names(x, up, scope) and _names(y, across, scope)
    if crossed and not (_names(x, across, scope) or _names(y, up, scope)):
        return [Note("The two labels are each on the other's axis.", "labels swapped")]
    notes = (_fault(label, axis, scope, as_drawn) for label, axis in ((x, across), (y, up)))
    return [note for note in notes if note]


def _read(text: str, scope: Scope) -> Label:
    formulas = re.sub(r"(?<!\\)\$([^$]*)(?<!\\)\$", r"\1", text[:MAX_BLANK])  # as in CO$_2$
    plain = formulas.translate(_CURRENCIES)[:MAX_BLANK]
    reading = read(plain, scope.words, scope.topic, asked="variable")
    return Label(text[:MAX_BLANK], _words(plain), reading.terms, reading.guessed)


def _words(text: str) -> frozenset[str]:
    words = (word for word in tokens(text) if word.isalnum() or word in "%°")
    return frozenset(word.removesuffix("s") if len(word) > 3 else word for word in words)


def _names(label: Label, axis: Axis, scope: Scope) -> bool:
    """Say whether the label has every part of one of the axis's names, in any wording."""
    units = {each.id for each in _read(axis.unit, scope).of_kind("unit")}

    def has(term: Term) -> bool:
        own = Label("", _words(term.words), [term])
        is_unit = units & own.meanings or own.words <= _words(axis.unit)  # the g of body_mass_g
        return bool(is_unit or own.words <= label.words or {s.id for s in own.senses} & meanings)

    def says(name: str) -> bool:
        if (entry := scope.entry(name)) and entry.id in meanings:
            return True
        key = _read(name, scope)
        # A name that is all unit, such as "year", has no other part to be known by.
        only_unit = key.words <= _words(axis.unit) or all(units & t.tags for t in key.terms)
        return key.words <= label.words or (not only_unit and all(map(has, key.terms)))

    meanings = label.meanings
    return any(map(says, axis.names))


def _fault(label: Label, axis: Axis, scope: Scope, as_drawn: bool) -> Note | None:
    if is_blank(label.text) and not _words(label.text) & _words(" ".join(axis.names)):
        return NOT_LABELLED
    if not _names(label, axis, scope):
        variables = [each for each in label.of_kind("variable") if each.unit]
        if as_drawn and len(variables) == 1:  # other points, under their own name
            drawn = Axis((), variables[0].id, variables[0].unit)
            return None if units_in(label.text, scope.words) else _unit_fault(label, drawn, scope)
        entry = scope.entry(axis.names[0])
        is_plain = not label.guessed and all(term.known for term in label.terms)
        if variables and is_plain and entry and entry.kind == "variable":
            said = f"The label `{label.text}` names another variable than its axis shows."
            return Note(said, "wrong label")
        return doubt(label.text)
    asked = _read(" ".join([*axis.names, axis.unit]), scope).meanings
    scales = (term for term in label.terms if len(term.senses) == 1)
    if any(term.senses[0].id in _CHANGES_OF_SCALE - asked for term in scales):
        return doubt(label.text)
    return _unit_fault(label, axis, scope) if axis.unit else None


def _unit_fault(label: Label, axis: Axis, scope: Scope) -> Note | None:
    key, entry = _read(axis.unit, scope), scope.entry(axis.unit)
    wanted = {entry.id} if entry and entry.kind == "unit" else {u.id for u in key.of_kind("unit")}
    is_known = bool(wanted) and (len(key.terms) == 1 or entry is not None)
    written = key.words <= label.words if key.words else axis.unit in label.text
    given = {each.id for each in units_in(label.text, scope.words) if "assorted" not in each.tags}
    if written or (is_known and wanted & (label.meanings | given)):
        return None
    if is_known and given:
        return Note(f"The label `{label.text}` gives another unit than its axis has.", "wrong unit")
    # Any word beyond the variable's name may be the unit in another spelling.
    named = _words(" ".join(axis.names))
    others = [term for term in label.terms if not _words(term.words) <= named]
    unread = any(
        not term.known or (not is_known and "variable" not in term.tags) for term in others
    )
    if unread:
        return doubt(label.text, "give the axis's unit")
    return Note(
        f"The label `{label.text}` does not give the axis's unit.", "unit missing from label"
    )
