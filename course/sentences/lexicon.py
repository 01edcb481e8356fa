"""Load a vocabulary: the general files, the course's vocabulary.toml, and a unit's own words."""

import itertools
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from course.data_files import FOLDER_NAME, PACKAGE, VOCABULARY_FILE, find_folder
from course.errors import CourseError
from course.sentences.grammar import Rule
from course.sentences.meanings import KINDS, Meaning
from course.sentences.numbers import NUMBER_WORDS
from course.sentences.tokens import PAUSES, tokens

_SHIPPED = Path(__file__).parent / "vocabulary"
_FIELDS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["name", "unit", "better", "about"], str),
    "backwards": list,
    **dict.fromkeys(["is", "equals"], list),
    **dict.fromkeys(["words", "hints"], (str, list)),
    "levels": dict,
}
_MAX_FORMS = 1000
# These speak of the elephants and the air, as the shipped variables do.
_OF_SHIPPED_DATA = frozenset({"elephant", "day", "sex_b", "area", "kind", "calm", "pollution"})

Phrase = tuple[str, ...]


@dataclass(eq=False)
class Vocabulary:
    """Meanings, the phrases that have them, and the rules that combine them."""

    meanings: dict[str, Meaning] = field(default_factory=dict)
    phrases: dict[Phrase, tuple[str, ...]] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    spellings: dict[str, frozenset[str]] = field(default_factory=dict)
    run_together: dict[str, Phrase] = field(default_factory=dict)
    added: frozenset[str] = frozenset()  # the meanings that only this course has
    longest: int = 1
    hints: frozenset[str] = frozenset()  # phrases that may stand for a variable, and may not
    one_data_set: bool = False  # its variables are one unit's, and no others are known

    @cached_property
    def added_variables(self) -> frozenset[str]:
        return frozenset(name for name in self.added if self.meanings[name].kind == "variable")

    @cached_property
    def columns(self) -> dict[str, Meaning]:
        """Return the variables that were added, by the name that the data give them."""
        return {self.meanings[name].column: self.meanings[name] for name in self.added_variables}

    def size_of(self, unit: str, within: str) -> float | None:
        """Return how many of the second unit make the first, if they measure the same thing."""
        (size, base), (other_size, other_base) = self._in_base(unit), self._in_base(within)
        return size / other_size if base == other_base and unit != within else None

    def _in_base(self, unit: str) -> tuple[float, str]:
        size, seen = 1.0, set()
        while unit in self.meanings and unit not in seen and (equals := self.meanings[unit].equals):
            seen.add(unit)
            size, unit = size * equals[0], equals[1]
        return size, unit


def vocabulary(own: str = "") -> Vocabulary:
    """Return the vocabulary in force here, read again only when one of its files has changed.

    `own` gives the words for one unit's data, which then take the place of all other data's.
    """
    in_kit = PACKAGE / FOLDER_NAME / VOCABULARY_FILE
    path = nearest(VOCABULARY_FILE) or (in_kit if in_kit.is_file() else None)
    course = (path, text_of(path)) if path else None
    if own:
        return _for_one_data_set(source_of(own), course)
    return _extended(*course) if course else _shipped()


def source_of(own: str) -> tuple[Path, str]:
    """Find a unit's words: the text itself, a file in the data folder, or a shipped unit's."""
    if "\n" in own:
        return Path("The sentence's vocabulary"), own
    path = find_folder() / own if own.endswith(".toml") else _SHIPPED / "units" / f"{own}.toml"
    if not path.is_file():
        raise CourseError(
            f"There is no vocabulary called {own}. A course's own is a .toml file in {FOLDER_NAME}."
        )
    return path, text_of(path)


def nearest(name: str) -> Path | None:
    """Return the file of this name in the working directory or the closest folder above it."""
    here = Path.cwd()
    return next((place / name for place in (here, *here.parents) if (place / name).is_file()), None)


def text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise CourseError(f"{path} cannot be read as UTF-8 text: {error}") from error


def parse_toml(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path} is not valid TOML: {error}") from error


@cache
def _shipped() -> Vocabulary:
    words = Vocabulary(phrases={(mark,): ("pause",) for mark in PAUSES} | {("-",): ("minus",)})
    for name in ("data", "statistics", "models", "english"):
        path = _SHIPPED / f"{name}.toml"
        _add(words, path, parse_toml(path, text_of(path)))
    path = _SHIPPED / "grammar.toml"
    lines = parse_toml(path, text_of(path))["rules"]
    words.rules = [Rule.parse(line, words.meanings) for line in lines]
    return _indexed(words)


@lru_cache(maxsize=4)
def _extended(path: Path, text: str) -> Vocabulary:
    words = _copy(_shipped())
    _add(words, path, parse_toml(path, text))
    return _finished(words, path, _shipped())


@lru_cache(maxsize=32)
def _for_one_data_set(own: tuple[Path, str], course: tuple[Path, str] | None) -> Vocabulary:
    base = _copy(general_vocabulary())
    if course:
        tables = parse_toml(*course).items()
        _add(base, course[0], {k: v for k, v in tables if k.lower() not in ("variable", "thing")})
    words = _copy(base)
    _add(words, own[0], parse_toml(*own))
    return _finished(words, own[0], base)


@cache
def general_vocabulary() -> Vocabulary:
    """Return the words that a unit's own are added to. None names an elephant or the wind."""
    meanings = {
        name: meaning
        for name, meaning in _shipped().meanings.items()
        if name not in _OF_SHIPPED_DATA and meaning.kind != "variable"
    }
    words = replace(_shipped(), meanings=meanings, phrases={}, one_data_set=True)
    for phrase, names in _shipped().phrases.items():
        for name in filter(meanings.__contains__, names):
            _add_phrase(words, phrase, name)
    path = _SHIPPED / "other-data.toml"
    _add(words, path, parse_toml(path, text_of(path)))
    return words


def _copy(words: Vocabulary) -> Vocabulary:
    return replace(words, meanings=dict(words.meanings), phrases=dict(words.phrases))


def _finished(words: Vocabulary, path: Path, base: Vocabulary) -> Vocabulary:
    """Give the meanings that `base` lacks the words that they inherit, and look up units."""
    words.added = frozenset(words.meanings) - frozenset(base.meanings)
    for name in sorted(words.added):
        meaning = words.meanings[name]
        inherited = [
            phrase
            for phrase, names in (_shipped().phrases.items() if meaning.classes else ())
            if set(names) & set(meaning.classes)
        ]
        for phrase in inherited:
            _add_phrase(words, phrase, name)
    for name in sorted(words.added):
        if equals := words.meanings[name].equals:
            equals = (equals[0], unit_called(words, equals[1]) or equals[1])
            words.meanings[name] = replace(words.meanings[name], equals=equals)
    for name, meaning in words.meanings.items():
        if not meaning.unit:
            continue
        if not (unit := unit_called(words, meaning.unit)):
            raise CourseError(
                f"{path}: the unit of {name}, {meaning.unit!r}, is not in the vocabulary. "
                f"Add a [unit.{'_'.join(tokens(meaning.unit))}] entry."
            )
        words.meanings[name] = replace(meaning, unit=unit)
    return _indexed(words)


def unit_called(words: Vocabulary, text: str) -> str:
    """Return the id of the unit that is written like this, or "" if there is none."""
    forms = [_name_of(form) for form in (text, text.removesuffix("s"), text.removesuffix("es"))]
    names = [text, *(name for form in forms for name in words.phrases.get(form, ()))]
    meanings = [words.meanings[name] for name in names if name in words.meanings]
    units = [each for each in meanings if each.kind == "unit" and "assorted" not in each.tags]
    return units[0].id if units else ""


def _add(words: Vocabulary, path: Path, tables: dict[str, Any]) -> None:
    if tables.pop("version", 1) != 1:
        raise CourseError(f"{path} is from a later release of regression-course.")
    rules = tables.pop("rules", [])
    for kind, entries in tables.items():
        if kind.lower() not in KINDS or not isinstance(entries, dict):
            raise CourseError(f"{path}: [{kind}] is not one of the kinds: {', '.join(KINDS)}.")
        for name, entry in entries.items():
            where = f"{path}: [{kind}.{name}]"
            meaning = _placed(words, where, _meaning(where, kind.lower(), name, entry), name)
            for form in _forms(where, entry.get("words", [])):
                phrase = tuple(tokens(form))
                _drop_opposites(words, phrase, meaning)
                _add_phrase(words, phrase, meaning.id)
            for form in _forms(where, entry.get("hints", [])):
                _add_phrase(words, tuple(tokens(form)), meaning.id)
                words.hints |= {" ".join(tokens(form))}
            _add_levels(words, where, replace(meaning, column=name), entry.get("levels", {}))
    try:
        words.rules = [*(Rule.parse(line, words.meanings) for line in rules), *words.rules]
    except KeyError as error:
        raise CourseError(f"{path}: a rule gives {error}, which is not a meaning.") from error


def _placed(words: Vocabulary, where: str, meaning: Meaning, name: str) -> Meaning:
    """Enter a meaning under an id that is its own, unless it adds to one of its kind."""
    if words.one_data_set and meaning.kind == "variable":
        # Patterns call for meanings by id, and a column may well be called `mean` or `number`.
        taken = f"variable.{meaning.id}" in words.meanings
        meaning = replace(meaning, id=f"variable.{name if taken else meaning.id}")
    elif words.one_data_set and meaning.kind == "thing":
        meaning = replace(meaning, classes=(*meaning.classes, "case"))
    earlier = words.meanings.get(meaning.id)
    if earlier and earlier.kind != meaning.kind:
        meaning = replace(meaning, id=f"{meaning.id}_{meaning.kind}")
    elif earlier:
        if meaning.unit and earlier.unit not in (meaning.unit, unit_called(words, meaning.unit)):
            raise CourseError(
                f"{where} is already in the vocabulary with another unit. Rename the column, "
                f'and give its entry the line is = ["{meaning.id}"].'
            )
        return earlier
    words.meanings[meaning.id] = meaning
    if words.rules:  # the general files are in by now, and their ids are not words
        _add_phrase(words, _name_of(name), meaning.id)
        _add_phrase(words, _name_of(meaning.name), meaning.id)
    return meaning


def _add_levels(words: Vocabulary, where: str, factor: Meaning, levels: dict[str, Any]) -> None:
    names = [tuple(tokens(factor.column)), tuple(tokens(factor.name))]
    phrases: dict[str, list[Phrase]] = {}
    for label, listed in levels.items():
        if not isinstance(listed, str | list):
            raise CourseError(f'{where}: levels must look like {{ low = ["poor"], high = [] }}.')
        id_ = f"level.{factor.column}.{label}"
        plain = any(letter.isalpha() for letter in label)
        shown = label if plain else f"{factor.name} = {label}"
        words.meanings[id_] = Meaning(id_, "level", shown, column=factor.column, label=label)
        own = _name_of(label)
        phrases[id_] = [own, *(_name_of(form) for form in _forms(where, listed))]
        # Or "smoker = no" would name both levels, where "smoker" is a word for yes.
        joins = [(), ("=",), ("=", "="), (":",), ("is",), ("[", "t")]
        for phrase in (*phrases[id_], *((*n, *join, *own) for n in names for join in joins)):
            _add_phrase(words, phrase if own else (), id_)
    if len(phrases) == 2:
        for one, other in itertools.permutations(phrases):
            for denial, phrase in itertools.product(("not", "non"), filter(None, phrases[other])):
                _add_phrase(words, (denial, *phrase), one)


def _name_of(text: str) -> Phrase:
    return tuple(tokens(text, letter_a=True))


def _meaning(where: str, kind: str, name: str, entry: object) -> Meaning:
    if not isinstance(entry, Mapping):
        raise CourseError(f'{where} must be a table, with a line such as words = ["one", "two"].')
    for key, value in entry.items():
        if not isinstance(value, _FIELDS.get(key, ())):
            raise CourseError(f"{where} cannot have {key} = {value!r}. See docs/sentences.md.")
    if entry.get("better", "up") not in ("up", "down"):
        raise CourseError(f'{where}: better must be "up" or "down".')
    match entry.get("equals"):
        case None:
            equals = None
        case [int() | float() as size, str(unit)] if size > 0:
            equals = (float(size), unit)
        case _:
            raise CourseError(f'{where}: equals must look like [2.54, "cm"].')
    return Meaning(
        name.lower(),
        kind,
        entry.get("name", name.lower().replace("_", " ")),
        tuple(map(str, entry.get("is", ()))),
        entry.get("unit", ""),
        entry.get("better", ""),
        entry.get("about", ""),
        equals,
        tuple(" ".join(tokens(str(words))) for words in entry.get("backwards", ())),
        column=name if kind == "variable" else "",
    )


def _forms(where: str, listed: str | list[object]) -> Iterator[str]:
    """Spell out each phrase, so that "fall(|ing)" gives "fall" and "falling"."""
    for phrase in listed.split(",") if isinstance(listed, str) else listed:
        parts = re.split(r"\(([^()]*\|[^()]*)\)", str(phrase))
        choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
        for count, form in enumerate(itertools.product(*choices)):
            if count == _MAX_FORMS:
                raise CourseError(f"{where}: one phrase has more than {_MAX_FORMS} forms.")
            yield "".join(form)


def _drop_opposites(words: Vocabulary, phrase: Phrase, meaning: Meaning) -> None:
    """A word that meant both up and down would pass either way, so the later entry decides."""
    both = {"up", "down"}
    if (way := both & meaning.tags) and (earlier := words.phrases.get(phrase)):
        words.phrases[phrase] = tuple(n for n in earlier if not words.meanings[n].tags & both - way)


def _add_phrase(words: Vocabulary, phrase: Phrase, name: str) -> None:
    if phrase and name not in words.phrases.get(phrase, ()):
        words.phrases[phrase] = (*words.phrases.get(phrase, ()), name)


def _indexed(words: Vocabulary) -> Vocabulary:
    every_word = sorted(NUMBER_WORDS.union(*words.phrases))
    spellings = {
        word: frozenset(words.phrases.get((word,), [word.removesuffix("s")]))
        for word in every_word
        if word.isalpha()
    }
    joined = {"".join(phrase): phrase for phrase in words.phrases if len(phrase) == 2}
    run_together: dict[str, Phrase] = {
        word: phrase for word, phrase in joined.items() if len(word) > 7
    }
    longest = max(map(len, words.phrases))
    return replace(words, spellings=spellings, run_together=run_together, longest=longest)
