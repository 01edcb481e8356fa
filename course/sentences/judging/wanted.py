"""Turn a key into what each blank wants, in the vocabulary's terms."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from course.errors import CourseError
from course.sentences.alignment import BLANK
from course.sentences.judging import catalogue
from course.sentences.judging.catalogue import Catalogue, Expectation, WordMistake
from course.sentences.judging.naming import level_named, meanings_named, variables_in
from course.sentences.judging.sentence_key import Key, Quantity, Slot
from course.sentences.lexicon import Vocabulary, vocabulary
from course.sentences.meanings import Meaning
from course.sentences.patterns import Pattern, Tags
from course.sentences.reading import Reading, read

_NAMED_BY_DATA = ("variable", "level", "unit")


@dataclass(frozen=True)
class Setting:
    """What a whole sentence is about."""

    words: Vocabulary
    catalogue: Catalogue
    predictors: tuple[Meaning, ...]
    responses: tuple[Meaning, ...]
    topic: frozenset[str]  # every meaning that the key or the fit names
    strangers: frozenset[str]  # the things that other data sets are about
    framed: frozenset[str]  # the numbers in the sentence's own words
    quantities: tuple[Quantity, ...]
    scale: str
    in_percent: frozenset[str]  # "x" and "y", where that is a percentage and is not logged


@dataclass(frozen=True)
class Wanted:
    """What one blank wants. Its `tags` choose the mistakes that can be made in it."""

    slot: Slot
    setting: Setting
    own: tuple[Meaning, ...]
    qualifiers: Tags  # the "log" of a key such as "log mass"
    unit: str
    per: str
    quantity: str  # which of the fit's numbers the key is, if any
    tags: Tags
    entries: tuple[str, ...]  # the names of its expectations
    expects: Expectation
    mistakes: tuple[WordMistake, ...] = ()
    frames: tuple[str, str] = ("", "")  # its clause up to it, and the words that follow it

    def names_for(self, given: str) -> tuple[str, str]:
        """Return the catalogue's names for this quantity given here, and given anywhere."""
        asked = self.quantity or ("zero" if self.slot.value == 0 else "")
        return f"{given}-for-{asked}" if asked else given, given

    def read(self, text: str, unknown_as: str | None = None) -> Reading:
        asked = next((own.kind for own in self.own if own.kind in _NAMED_BY_DATA), "")
        return read(text, self.setting.words, self.setting.topic, unknown_as, asked)


def wanted_in(key: Key) -> list[Wanted]:
    """Return what each blank wants, or say what is wrong with the key."""
    slots, frames = _complete(key.slots), key.template.split(BLANK)
    if len(slots) != len(frames) - 1:
        raise CourseError(
            f"The sentence has {len(frames) - 1} blanks, but its key has {len(slots)}."
        )
    words = vocabulary(key.vocabulary)
    setting = _setting(key, words)
    kinds = key.kinds or [""] * len(slots)
    named = [_named(slot, kind, setting) for slot, kind in zip(slots, kinds, strict=True)]
    units = [_unit(text, setting) for slot in slots for text in (slot.unit, slot.per) if text]
    ids = [meaning.id for keys in named for meanings in keys for meaning in meanings]
    factors = variables_in(tuple(slot.words[0] for slot in slots if slot.form == "group"), words)
    setting = replace(setting, topic=setting.topic.union(units, ids, (each.id for each in factors)))
    blanks = [_wanted(slot, keys, setting) for slot, keys in zip(slots, named, strict=True)]
    about = {f"about_{blank.quantity}" for blank in blanks if blank.quantity}
    about |= {f"scale_{setting.scale}"}
    if any(slot.form == "ratio" for slot in slots) and all(slot.form != "size" for slot in slots):
        about.add("of_ratio")
    if setting.in_percent:
        about.add("of_percentages")
    return [
        replace(
            blank,
            tags=blank.tags | about,
            mistakes=setting.catalogue.word_mistakes(blank.tags | about),
            frames=(re.split(r"[,;:.] ", BLANK.join(frames[: place + 1]))[-1], frames[place + 1]),
        )
        for place, blank in enumerate(blanks)
    ]


def _complete(slots: Sequence[Slot]) -> list[Slot]:
    """Give a bare `direction()` the change of the sentence's size or ratio."""
    if any(slot.value is not None and not math.isfinite(slot.value) for slot in slots):
        raise CourseError("A number in this sentence's key is not finite.")
    sizes = [slot for slot in slots if slot.form == "size"]
    ratios = [slot for slot in slots if slot.form == "ratio"]
    if any(value <= 0 for slot in ratios for value in (slot.value or 0, *slot.also)):
        raise CourseError("A ratio is above zero. For a coefficient b, it is np.exp(b).")
    bare = [slot for slot in slots if slot.form == "direction" and slot.value is None]
    changes = sizes or ratios
    if (sizes or bare) and (len(changes), len(bare)) != (1, 1):
        raise CourseError(
            "A key takes one size(...) or ratio(...) with one direction(), or direction(value)."
        )
    return [
        replace(changes[0], form="direction", value=changes[0].change) if slot in bare else slot
        for slot in slots
    ]


def _setting(key: Key, words: Vocabulary) -> Setting:
    predictors = variables_in(key.fit.predictors, words)
    responses = variables_in(key.fit.responses, words)
    variables = (*predictors, *responses)
    measured = {variable.about for variable in variables if variable.about}
    things = {meaning.about for meaning in words.meanings.values() if meaning.kind == "variable"}
    return Setting(
        words,
        catalogue.general().with_entries(key.entries),
        predictors,
        responses,
        frozenset(name for variable in variables for name in (variable.id, variable.unit)),
        frozenset(things - measured if measured and not words.one_data_set else ()),
        frozenset(re.findall(r"(?<![\w.])\d+(?:\.\d+)?", key.template)),
        key.fit.quantities,
        key.fit.scale,
        frozenset(
            role
            for role, members, terms in (
                ("x", predictors, key.fit.predictors),
                ("y", responses, key.fit.responses),
            )
            if any(member.unit == "percent" for member in members)
            and not any("log" in term for term in terms)
        ),
    )


def _named(slot: Slot, kind: str, setting: Setting) -> list[Sequence[Meaning]]:
    """Return the meanings of each answer that the slot names."""
    if slot.form == "group":
        return [[level_named(*slot.words, words=setting.words)]]
    in_fit = frozenset(each.id for each in (*setting.predictors, *setting.responses))
    asked = "unit" if kind in ("unit", "step") else ""
    return [meanings_named(text, setting.words, in_fit, asked) for text in slot.words]


def _unit(text: str, setting: Setting) -> str:
    units = frozenset(each.unit for each in (*setting.predictors, *setting.responses))
    return meanings_named(text, setting.words, units, "unit")[-1].id if text else ""


def _wanted(slot: Slot, keys: Sequence[Sequence[Meaning]], setting: Setting) -> Wanted:
    own = tuple(meanings[-1] for meanings in keys)
    qualifiers = frozenset(meaning.id for meanings in keys for meaning in meanings[:-1])
    unit = _unit(slot.unit, setting) or next((meaning.unit for meaning in own), "")
    per = _unit(slot.per, setting)
    numeric = slot.value is not None and slot.form != "direction"
    quantity = next(
        (
            name
            for name, value in setting.quantities
            if numeric and slot.value and math.isclose(value, slot.value, rel_tol=1e-9)
        ),
        "",
    )
    quantity = "ratio" if slot.form == "ratio" else quantity
    entries = ("every", *_entries(slot, own, setting.catalogue))
    expects = setting.catalogue.expectation(*entries)
    if qualifiers:
        needed = Pattern.parse("+".join(["own", *qualifiers]))
        expects = replace(expects, right=needed, beside=expects.beside + Pattern.parse("qualifier"))
    tags = {*entries, f"is_{quantity}"}
    tags.update("added" for meaning in own if meaning.id in setting.words.added)
    tags.update(f"in_{name}" for name in (unit, *(each.id for each in own if each.kind == "unit")))
    if "added" in tags and not unit:
        tags.add("unitless")
    if slot.reference:
        tags.add("reference")
    if slot.form in ("words", "amount"):
        tags.update(f"a_{meaning.kind}" for meaning in own)
    for role, members in (("x", setting.predictors), ("y", setting.responses)):
        tags.update(role for meaning in own if meaning in members)
    return Wanted(
        slot, setting, own, qualifiers, unit, per, quantity, frozenset(tags), entries, expects
    )


def _entries(slot: Slot, own: Sequence[Meaning], known: Catalogue) -> list[str]:
    """Name the entries of expectations.toml that apply: a meaning's own, or else its kind's."""
    by_meaning = [
        next(
            name
            for name in (meaning.id, f"any_{meaning.kind}", "any_meaning")
            if name in known.section("expectations")
        )
        for meaning in own
    ]
    match slot.form:
        case "words":
            return by_meaning
        case "amount":
            return ["number", "zero" if slot.value == 0 else "amount", *by_meaning]
        case "direction" | "holding" | "group":
            return [slot.form]
        case _:
            return ["number", slot.form]
