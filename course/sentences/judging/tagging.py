"""Tag each term of a blank with how it stands to the key. expectations.toml lists these tags."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from course.sentences.judging import digits
from course.sentences.judging.wanted import Wanted
from course.sentences.meanings import Meaning, Term
from course.sentences.patterns import Tags, place_of

_OF_THE_KEY = frozenset(
    {"x", "y", "about_slope", "about_intercept", "about_r-squared", "about_sigma"}
    | {"about_ratio", "added", "unitless", "scale_odds", "scale_rate", "scale_log"}
)
_RELATIVE = frozenset({"percent", "percentage_point", "sd"})


@dataclass(frozen=True)
class Tagged:
    """A term, with one set of tags for each meaning that it can have."""

    term: Term
    senses: tuple[Tags, ...]
    values: tuple[Decimal, ...] = ()  # a number's readings, on the key's scale
    truth: float | None = None  # what they should be, where that depends on the wording

    def has(self, *tags: str) -> bool:
        """Say whether any of its meanings has any of these tags."""
        return any(not sense.isdisjoint(tags) for sense in self.senses)

    def as_main(self) -> "Tagged":
        """Return the term as it would stand if its clause were the whole blank."""
        return replace(self, senses=tuple(sense - {"aside"} | {"main"} for sense in self.senses))


@dataclass(frozen=True)
class Lean:
    """Which way a blank's directions should point, which can depend on another blank."""

    main: int = 0
    aside: int = 0
    change_will_do: bool = False


@dataclass(frozen=True)
class NumberTags:
    """How a number stands to the key, where the rest of the sentence decides that."""

    tags: Tags
    truth: float | None = None


def tagged(
    terms: Sequence[Term], wanted: Wanted, lean: Lean, claims: Mapping[int, NumberTags]
) -> list[Tagged]:
    result = []
    first_variable = next((term for term in terms if "variable" in term.tags), None)
    named = {sense for term in terms for sense in term.senses}
    all_named = {"all_named"} if named.issuperset(wanted.own) else set()
    for index, term in enumerate(terms):
        before = terms[index - 1] if index else Term("")
        after = terms[index + 1] if index + 1 < len(terms) else Term("")
        place = place_of(term, before)
        if term.number:
            values = _on_scale(term, before, after, wanted)
            claim = claims.get(index) or NumberTags(
                frozenset(_number_tags(term, values, after, wanted))
            )
            tags = term.tags.union(place, claim.tags, _key_tags(wanted))
            result.append(Tagged(term, (tags,), values, claim.truth))
            continue
        senses = (
            sense.tags.union(
                {"term", "named_first"} if term is first_variable else {"term"},
                place | all_named,
                _role_tags(sense, term.words, wanted),
                _unit_tags(sense, term, result[-1:], wanted),
                _direction_tags(sense, term, wanted, lean),
            )
            for sense in term.senses
        )
        result.append(Tagged(term, tuple(senses)))
    return result


def sign_of(sense: Meaning, wanted: Wanted) -> int:
    """Return +1 for a meaning that says the response goes up, -1 for down, and otherwise 0."""
    responses = wanted.setting.responses
    if sense.about and not any(_speaks_of(sense, response) for response in responses):
        return 0
    better = next((response.better for response in responses), "")
    if sense.id in ("better", "worse") and better:
        return 1 if (sense.id == "better") == (better == "up") else -1
    if sense.id in ("faster", "slower") and any("of_time" in each.tags for each in responses):
        return -1 if sense.id == "faster" else 1
    return ("up" in sense.tags) - ("down" in sense.tags)


def _speaks_of(sense: Meaning, variable: Meaning) -> bool:
    return not variable.tags.isdisjoint({sense.about, f"of_{sense.about}"})


def _key_tags(wanted: Wanted) -> Iterator[str]:
    return (f"key_{tag}" for tag in wanted.tags & _OF_THE_KEY)


def _role_tags(sense: Meaning, words: str, wanted: Wanted) -> Iterator[str]:
    setting = wanted.setting
    if sense in wanted.own:
        yield "own"
    if any(words in meaning.name.split() for meaning in wanted.own if "added" in wanted.tags):
        yield "own_word"
    if sense.kind == "variable" and sense.id not in setting.topic:
        yield "outside"
    if sense.id in setting.strangers:
        yield "stranger"
    yield from _key_tags(wanted)
    if wanted.slot.form == "group" and sense.column == wanted.own[0].column:
        yield "own_factor" if sense.kind == "variable" else "sibling"
    if sense.id == "reference_group" and wanted.slot.reference:
        yield "own_role"
    if sense.id in wanted.qualifiers:
        yield "qualifier"
    if sense.kind in {meaning.kind for meaning in wanted.own}:
        yield "same_kind"
    if sense.kind == "variable" and sense.unit == wanted.unit and sense.id in setting.topic:
        yield "measured"
    for role, word, members in (
        ("x", "predictor", setting.predictors),
        ("y", "response", setting.responses),
    ):
        if sense in members:
            yield role
        if any(sense.id == member.unit for member in members):
            yield f"{role}_unit"
        if any(_speaks_of(sense, member) for member in members):
            yield f"about_{role}"
        if sense.id == word and wanted.tags & {"x", "y"}:
            yield "own_role" if role in wanted.tags else "other_role"
    described = setting.catalogue.section("quantities").get(wanted.quantity, {})
    if sense.id in described.get("called", ()):
        yield "its_name"


def _unit_tags(sense: Meaning, term: Term, before: list[Tagged], wanted: Wanted) -> Iterator[str]:
    if sense.kind != "unit":
        return
    divides = "under" in term.place or any(
        last.has("more", "just_one") or (last.has("1") and not last.has("head")) for last in before
    )
    target = next((own.id for own in wanted.own if own.kind == "unit"), wanted.unit)
    convertible = sense.equals or wanted.setting.words.size_of(sense.id, target)
    restated = ("converted", "framed", "quoted") if convertible else ("framed",)
    if any(last.term.number and last.has(*restated) for last in before):
        yield "quoted"
    elif divides and sense.id in _steps(wanted):
        yield "per_unit"
    elif _is_same_unit(sense, wanted.unit, "y", wanted) and "under" not in term.place:
        yield "own_unit"
    elif any(_is_same_unit(sense, own.id, "x", wanted) for own in wanted.own):
        yield "own"
    elif any(last.has("multiplied_out") for last in before) and _is_base(sense, target, wanted):
        yield "own_unit"
    elif "under" in term.place and _is_new_data(wanted):
        # Earnings may well be "per year", and nothing in their column says so.
        sure = sense.id in wanted.setting.topic or wanted.setting.words.size_of(
            sense.id, wanted.per
        )
        yield "other_unit" if sure else "doubtful_unit"
    else:
        yield "other_unit" if _surely_differs(sense, target, wanted) else "doubtful_unit"


def _steps(wanted: Wanted) -> list[str]:
    """Return the units that a number may be per. A key for new data need not name one."""
    if wanted.per or wanted.own or not _is_new_data(wanted):
        return [wanted.per]
    return [predictor.unit for predictor in wanted.setting.predictors]


def _is_new_data(wanted: Wanted) -> bool:
    words = wanted.setting.words
    return words.one_data_set or not words.added.isdisjoint(wanted.setting.topic)


def _is_same_unit(sense: Meaning, unit: str, role: str, wanted: Wanted) -> bool:
    """A variable that is itself a percentage moves in percentage points."""
    if (sense.id, unit) == ("percentage_point", "percent"):
        return role in wanted.setting.in_percent
    if not unit and role == "y" and _is_new_data(wanted):
        # With no unit given, these are how people speak of any score and of any sum of money.
        return sense.id in ("point", "dollar") and wanted.slot.value is not None
    return sense.id == unit or (sense.id, unit) == ("point", "percentage_point")


def _is_base(sense: Meaning, unit: str, wanted: Wanted) -> bool:
    equals = wanted.setting.words.meanings[unit].equals
    return bool(equals and equals[1] == sense.id)


def _surely_differs(sense: Meaning, unit: str, wanted: Wanted) -> bool:
    """On new data, a unit may be another name for the right one, or the key may have none."""
    words, topic = wanted.setting.words, wanted.setting.topic
    if not _is_new_data(wanted) or wanted.slot.form in ("ratio", "share"):
        return True
    if not unit or (sense.id == "percent" and "y" in wanted.setting.in_percent):
        return False
    if {sense.id, unit} & _RELATIVE or words.size_of(sense.id, unit) or sense.id in topic:
        return True
    vague = "assorted" in sense.tags or "point" in (sense.id, unit)
    return not vague and words.added.isdisjoint({sense.id, unit})


def _direction_tags(sense: Meaning, term: Term, wanted: Wanted, lean: Lean) -> Iterator[str]:
    should = lean.aside if "aside" in term.place else lean.main
    setting = wanted.setting
    if sign := sign_of(sense, wanted):
        yield from ["agrees" if sign == should else "opposes"] if should else []
    elif sense.kind == "direction" and sense.about:
        shipped = setting.responses and setting.responses[0].id not in setting.words.added
        yield "about_other" if shipped else "unsigned"
    elif sense.id in ("better", "worse"):
        yield "unsigned"
    elif sense.id == "change" and lean.change_will_do:
        yield "agrees"
    elif sense.tags & {"times", "as_much"} and {"of_ratio", "direction"} <= wanted.tags:
        yield "agrees"  # "are multiplied" leaves the direction to the number


def _on_scale(term: Term, before: Term, after: Term, wanted: Wanted) -> tuple[Decimal, ...]:
    values = term.number.readings if term.number else ()
    leading_percent = (
        "percent" in before.tags and "aside" not in term.place and "or" not in after.tags
    )
    if wanted.slot.form == "share" and (
        after.tags & {"percent", "percentage_point"} or leading_percent
    ):
        return tuple(value.scaleb(-2) for value in values)
    if wanted.slot.form == "size":
        # The sign is judged with the direction.
        return tuple(value.copy_sign(Decimal(wanted.slot.value or 1)) for value in values)
    return tuple(map(abs, values)) if wanted.slot.form == "ratio" else values


def _number_tags(
    term: Term, values: Sequence[Decimal], after: Term, wanted: Wanted
) -> Iterator[str]:
    truth = wanted.slot.value
    if truth is None or wanted.slot.form == "direction":
        yield from _quoted_tags(values, after, wanted)
    elif _is_multiplied_out(values, after, wanted):
        yield from ("correct", "multiplied_out")
    elif any(_agree(values, truth / factor) for factor in _factors(after, wanted.unit, wanted)):
        yield "converted"
    elif any(_agree(values, right) for right in (truth, *wanted.slot.also)):
        yield "correct"
    elif "1" in term.tags and wanted.per != wanted.unit and wanted.per in after.tags:
        yield "just_one"
    elif _agree([value.scaleb(3) for value in values if value.as_tuple().exponent == -3], truth):
        # In "6.431" the point may mark thousands, or be misplaced.
        yield "converted" if abs(truth) >= 1000 else "incorrect"
    elif _may_be_converted(after, wanted) and not _is_familiar(values, wanted):
        yield "converted"
    else:
        yield "incorrect"
        if _agree(values, -truth):
            yield "opposite"
        if _is_familiar(values, wanted):
            yield "familiar"
        if _agree(values, truth, fewest=1):
            yield "coarse"


def _is_familiar(values: Sequence[Decimal], wanted: Wanted) -> bool:
    others = (*wanted.slot.mistakes.items(), *wanted.setting.quantities)
    return any(other and _agree(list(map(abs, values)), abs(other)) for _, other in others) or any(
        digits.just_misses(value, wanted.slot.value or 0.0) for value in values
    )


def _is_multiplied_out(values: Sequence[Decimal], after: Term, wanted: Wanted) -> bool:
    """Notice "$2,300" for 2.3 thousand dollars, and a bare 0.12 for 12 percentage points."""
    truth, unit = wanted.slot.value or 0.0, wanted.setting.words.meanings.get(wanted.unit)
    units = [sense for sense in after.senses if sense.kind == "unit"]
    if wanted.unit == "percentage_point":
        return not units and _agree(values, truth / 100)
    if not (truth and unit and unit.equals and "multiple" in unit.tags):
        return False
    in_base = not units or any(sense.id == unit.equals[1] for sense in units)
    return in_base and _agree(values, truth * unit.equals[0])


def _may_be_converted(after: Term, wanted: Wanted) -> bool:
    units = [sense for sense in after.senses if sense.kind == "unit"]
    return bool(units) and not any(
        sense.id == wanted.unit or _surely_differs(sense, wanted.unit, wanted) for sense in units
    )


def _quoted_tags(values: Sequence[Decimal], after: Term, wanted: Wanted) -> Iterator[str]:
    """Tag a number in a blank that asks for words, as in "correlation (-0.64)" or "cm (0.01 m)"."""
    if any(str(value) in wanted.setting.framed for value in values):
        yield "framed"
    described = wanted.setting.catalogue.section("quantities")
    for own in wanted.own:
        sizes = [1 / factor for factor in _factors(after, own.id, wanted)]
        sizes += [
            value
            for name, value in wanted.setting.quantities
            if own.id in described.get(name, {}).get("called", ())
        ]
        if any(_agree(values, size) for size in sizes):
            yield "quoted"


def _factors(term: Term, unit: str, wanted: Wanted) -> list[float]:
    """Return how many of `unit` make the term, if the term is a unit of the same sort."""
    sizes = (wanted.setting.words.size_of(sense.id, unit) for sense in term.senses)
    return [size for size in sizes if size]


def _agree(values: Sequence[Decimal], truth: float, fewest: int = digits.MIN_DIGITS) -> bool:
    return any(digits.agrees(value, truth, fewest) for value in values)
