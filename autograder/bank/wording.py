"""Small pieces of English about a study's columns, groups and numbers."""

import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal

import inflection
import numpy as np
import pandas as pd

from autograder.bank.study import Level, ModelFamily, Study, Variable
from course.sentences.spelling import english

# These would end a blank, a string or a span of code.
_INERT = str.maketrans({"[": "(", "]": ")", '"': "'", "`": "'", "\\": "/"})
_NOT_MARKUP = str.maketrans({"<": "‹", ">": "›", "*": "×", "|": "/", "_": " ", "#": "no. "})
_PLURALS = {"foot": "feet", "percent": "percent", "day": "days", "ton": "tons"}
_THE_OTHERS = "the other predictors"
_BARE_LEVELS = ("yes", "no", "y", "n")
_NEEDS_ARTICLE = re.compile(r"(number|count|amount|share|percentage|proportion|rate) of ")


def prose_safe(text: str) -> str:
    """Return words that stay words in Markdown, in a string and in a sentence with blanks."""
    words = text.translate(_INERT).translate(_NOT_MARKUP).replace("$", " dollars ")
    return " ".join(words.split())


def is_english(words: str) -> bool:
    """Say whether each piece is a word, a number or an acronym."""
    pieces = re.findall(r"[^\W\d_]+", words)
    return all(piece.isupper() or piece.lower() in english() for piece in pieces)


def plural(noun: str) -> str:
    return inflection.pluralize(noun)


def one(noun: str) -> str:
    vowel = re.match(r"(?i)(?!uni|us[eu]|eu|one)[aeiou]|hour|honest", noun)
    return f"{'an' if vowel else 'a'} {noun}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_series(items: Iterable[str], joint: str = "and") -> str:
    *rest, last = items
    return f"{', '.join(rest)} {joint} {last}" if rest else last


def figure(value: float, digits: int = 3) -> str:
    """Round to significant digits, but never within the whole part, and use no exponent."""
    whole = len(str(int(abs(value)))) if abs(value) >= 1 else 0
    return format(Decimal(f"{value + 0.0:.{max(digits, whole) - 1}e}"), "f")


def factor_figure(ratio: float) -> str:
    """Keep enough digits of a ratio such as 1.0023 to show how far it is from 1."""
    return figure(ratio, 3 + max(0, -math.floor(math.log10(abs(ratio - 1) or 1)) - 1))


def exactly(value: Level) -> str:
    """Write a number that was chosen to be round."""
    return np.format_float_positional(float(value), 10, fractional=False, trim="-")


def span_of(values: "pd.Series[float]") -> str:
    ends = (exactly(float(figure(end, 4))) for end in (values.min(), values.max()))
    return " to ".join(ends)


def units_of(variable: Variable, *, counted: bool = False) -> str:
    """Return the unit in the plural. A `counted` one follows a number."""
    *before, last = variable.unit.split() or [""]
    if before[:1] in (["hundred"], ["thousand"], ["million"]) and not counted:
        return " ".join([f"{before[0]}s of", *before[1:], last])
    is_word = len(last) > 3 and plural(last) in english()
    if "per" in before or before[:1] in (["degrees"], ["degree"]):
        return variable.unit
    return " ".join([*before, _PLURALS.get(last) or (plural(last) if is_word else last)])


def in_units(variable: Variable) -> str:
    """Return ", in grams", or nothing if there is no unit or the variable is named for it."""
    said = variable.words.casefold() in (variable.unit.casefold(), one_unit(variable).casefold())
    return f", in {units_of(variable)}" if variable.unit and not said else ""


def one_unit(variable: Variable) -> str:
    """Return the unit in the singular: "year", "mile per hour"."""
    first, *rest = variable.unit.split() or [""]
    single = "foot" if first == "feet" else inflection.singularize(first)
    return " ".join([single if len(first) > 3 and single in english() else first, *rest])


def per_exposure(exposure: Variable) -> str:
    """Return what a rate is per: "year", "policy holder", "unit of population"."""
    single = inflection.singularize(exposure.words)
    is_plural = single != exposure.words and is_english(single)
    return one_unit(exposure) or (single if is_plural else f"unit of {exposure.words}")


def with_unit(number: str, variable: Variable) -> str:
    if variable.unit[:1].isdigit():
        return f"{number} ({variable.unit})"
    unit = one_unit(variable) if number == "1" else units_of(variable, counted=True)
    return f"{number} {unit}".strip()


def step_of(size: float, variable: Variable) -> str:
    """Write a difference: "10 mm", or "10 units" where no unit is known."""
    if variable.unit == "percent":
        return f"{exactly(size)} percentage point{'s' * (size != 1)}"
    if variable.unit:
        return with_unit(exactly(size), variable)
    return "one unit" if size == 1 else f"{exactly(size)} units"


def spoken(variable: Variable) -> str:
    """Return its words as they stand alone in prose: "age", but "the number of rooms"."""
    return "the " * bool(_NEEDS_ARTICLE.match(variable.words)) + variable.words


def on_its_scale(variable: Variable) -> str:
    return "the log of " * variable.logged + spoken(variable)


def level_text(level: Level) -> str:
    text = " ".join(str(level).translate(_INERT).split())
    return text if re.fullmatch(r"[^\W_]+([ .-][^\W_]+)*\+?", text) else f"`{text}`"


def has_named_levels(variable: Variable) -> bool:
    """Say whether its groups have names of their own, as 0 and 1, or yes and no, do not."""
    bare = (str(level).casefold() in _BARE_LEVELS for level in variable.levels)
    return not (variable.is_indicator or all(bare))


def whose(variable: Variable, value: Level) -> str:
    """Return what follows a noun: "whose species is Gentoo", "with smoker = yes"."""
    if variable.levels and not has_named_levels(variable):
        return f"with {variable.words} = {level_text(value)}"
    return f"whose {variable.words} is {_value_text(variable, value)}"


def _value_text(variable: Variable, value: Level) -> str:
    if variable.levels:
        return level_text(value)
    return with_unit(exactly(value), variable) if in_units(variable) else exactly(value)


def a_case(study: Study, values: Mapping[Variable, Level]) -> str:
    """Describe one row: "a penguin whose mass is 4000 g and whose species is Gentoo"."""
    clauses = [whose(*each) for each in values.items()]
    if len(clauses) < 3 and all(clause.startswith("whose") for clause in clauses):
        return f"{one(study.noun)} {in_series(clauses)}"
    facts = (f"{variable.words} = {_value_text(variable, v)}" for variable, v in values.items())
    return f"{one(study.noun)} with {in_series(facts)}"


def the_coefficient(study: Study, variable: Variable, level: Level | None) -> str:
    """Name a coefficient in words that hold under any coding."""
    if level is None:
        return f"the coefficient of {on_its_scale(variable)}"
    these, those = whose(variable, level), whose(variable, variable.levels[0])
    return f"the coefficient that compares {study.nouns} {these} with those {those}"


def the_others(study: Study, *apart_from: Variable) -> str:
    """Name the other predictors, or return "" if there are none."""
    others = [spoken(each) for each in study.others(*apart_from)]
    return _THE_OTHERS if len(others) > 2 else in_series(others) if others else ""


def alike(study: Study, *apart_from: Variable) -> str:
    """Return a clause that makes a comparison fair, or "" where nothing else is in the model."""
    others = the_others(study, *apart_from)
    if others == _THE_OTHERS:
        others = f"all but {in_series(map(spoken, apart_from))}"
    return f", alike in {others}" if others else ""


def the_outcome(study: Study) -> str:
    if study.event:
        return f"the probability {study.event.phrase}"
    y = study.response
    return f"the {counting(study)}{y.words}" if counting(study) else spoken(y)


def counting(study: Study) -> str:
    """Return what goes before a Poisson model's response: "number of ", "rate of " or nothing."""
    if study.exposure:
        return "rate of "
    is_counted = re.search(r"\b(number|count)\b", study.response.words)
    return "number of " if study.family is ModelFamily.POISSON and not is_counted else ""


def the_event(study: Study) -> str:
    return study.event.phrase if study.event else ""


def modelled(study: Study) -> str:
    """Name what the model's ratios or differences are about."""
    if study.family is ModelFamily.LOGISTIC:
        return f"odds {the_event(study)}"
    lead = "predicted" if study.response.logged else "expected"
    return f"{lead} {counting(study)}{study.response.words}"


def regression_of(study: Study) -> str:
    """Describe the model: "a linear regression of mass on age, sex and their interaction"."""
    terms = [on_its_scale(each) for each in study.predictors]
    terms += [f"the square of {spoken(each)}" for each in study.predictors if each.squared]
    if [len(term) for term in study.interactions] == [len(terms)]:
        terms.append("their interaction")
    else:
        terms += [
            f"the interaction of {' with '.join(map(on_its_scale, term))}"
            for term in study.interactions
        ]
    if len(terms) > 1 and any(each.logged for each in study.predictors[:-1]):
        # Or "the log of income and age" could be the log of both.
        terms[1:] = [f"on {term}" for term in terms[1:]]
    kind = "Poisson" if study.family is ModelFamily.POISSON else study.family
    said = f"a {kind} regression of {on_its_scale(study.response)} on {in_series(terms)}"
    if study.exposure:
        return f"{said}, with the log of {study.exposure.words} as an offset"
    return said
