"""Read the formula that an instructor types. It is parsed and never evaluated."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from patsy import ModelDesc, PatsyError

from autograder.bank.spreadsheet import plain_words
from course.errors import CourseError

Shape = Literal["plain", "log", "factor", "square", "exposure"]

_COLUMN = r"column_(\d+)_"
_SHAPES: dict[Shape, str] = {
    "plain": _COLUMN,
    "log": rf"(?:np\.|numpy\.)?(?:log|ln)\({_COLUMN}\)",
    "factor": rf"(?:C|factor|as\.factor)\({_COLUMN}\)",
    "square": rf"I\({_COLUMN}(?:\*\*|\^)2\)",
    "exposure": rf"offset\((?:np\.)?log\({_COLUMN}\)\)",
}
_QUOTED = r"""`(?P<ticked>[^`]+)`|(?:Q\(\s*)(?P<mark>["'])(?P<quoted>.+?)(?P=mark)\s*\)"""
_FUNCTION = r"(?P<function>(?-i:(?:np\.|numpy\.)?(?:log|ln)|C|I|(?:as\.)?factor|offset)\s*\()"
_EVENT = re.compile(
    r"""\s*(?:I\()?(?P<column>.+?)\s*==\s*["']?(?P<event>.+?)["']?(?:(?<=["'])\))?\s*"""
)
_MOST_TERMS = 40
_ALLOWED = (
    "A formula may use columns, log(x), C(x) for numbers that stand for groups, I(x**2) and "
    "offset(log(x)), joined by +, * and :. For anything else, add a column to the data."
)


@dataclass(frozen=True)
class ColumnUse:
    """One column, as a formula uses it."""

    column: int  # its place among the headings
    shape: Shape


@dataclass(frozen=True)
class TypedFormula:
    response: ColumnUse
    terms: tuple[tuple[ColumnUse, ...], ...]  # a term of several pieces is their interaction
    event: str = ""  # the outcome that `sex == "female" ~ ...` names

    @property
    def pieces(self) -> list[ColumnUse]:
        return list(dict.fromkeys([self.response, *(p for term in self.terms for p in term)]))


def parse_formula(text: str, headings: Sequence[str]) -> TypedFormula:
    left, tilde, right = text.partition("~")
    if not (left.strip() and right.strip()) or "~" in right:
        raise CourseError(f'{text!r} is not a formula. Write it as "response ~ predictor + other".')
    event = ""
    if named := _EVENT.fullmatch(left):
        left, event = named["column"], named["event"]
    left, right = _numbered(left, headings), _numbered(right, headings)
    others = [n for n, name in enumerate(headings) if name and f"column_{n}_" not in left]
    everything = f"({' + '.join(f'column_{n}_' for n in others)})"
    right = re.sub(r"(?<![\w.])\.(?![\w.])", everything, right)
    right = re.sub(r"\)\s*\^", ")**", right)
    if right.count("*") > _MOST_TERMS / 4:  # each one can double the number of terms
        raise CourseError("That formula has too many interactions for an assignment.")
    try:
        parsed = ModelDesc.from_formula(left + tilde + right)
    except PatsyError as error:
        raise CourseError(f"The formula {text!r} cannot be read: {error.message}.") from error
    responses, terms = (
        [tuple(_piece(factor.code, headings) for factor in term.factors) for term in side]
        for side in (parsed.lhs_termlist, parsed.rhs_termlist)
    )
    if [len(term) for term in responses] != [1] or responses[0][0].shape not in ("plain", "log"):
        raise CourseError("The left of the ~ must be one column, or its log.")
    if () not in terms:
        raise CourseError("The questions need an intercept. Leave out the formula's 0 or -1.")
    terms.remove(())
    if len(terms) > _MOST_TERMS:
        raise CourseError(f"That formula has {len(terms)} terms, too many for an assignment.")
    return TypedFormula(responses[0][0], tuple(terms), event)


def column_called(name: str, headings: Sequence[str]) -> int:
    """Find a heading as it is typed or, failing that, whatever its capitals and punctuation."""
    exact = [n for n, heading in enumerate(headings) if heading == name]
    words = plain_words(name)
    found = exact or [n for n, each in enumerate(headings) if words and plain_words(each) == words]
    if len(found) > 1:
        raise CourseError(
            f"The data have {len(found)} columns called {name!r}. Rename all but one."
        )
    if not found:
        near = difflib.get_close_matches(name, headings, n=1, cutoff=0.7)
        listed = ", ".join(repr(heading[:40]) for heading in headings[:30] if heading)
        advice = f"Did you mean {near[0]!r}?" if near else f"The columns are {listed}."
        raise CourseError(f"The data have no column {name!r}. {advice}")
    return found[0]


def _numbered(side: str, headings: Sequence[str]) -> str:
    """Put a number in place of each column's name, which may hold spaces, brackets or anything."""
    names = sorted((h for h in headings if re.search(r"[^\W\d]", h)), key=len, reverse=True)
    known = "|".join(map(re.escape, names)) or "(?!)"
    name = rf"(?<![\w.])(?:{_FUNCTION}|(?P<known>{known})(?![\w.])|(?P<other>[^\W\d][\w.]*\s*\(?))"

    def number(found: re.Match[str]) -> str:
        if found["function"]:
            return found[0]
        if (other := found["other"] or "").endswith("("):
            raise CourseError(f"The formula cannot use {other}...). {_ALLOWED}")
        typed = found["ticked"] or found["quoted"] or found["known"] or other.strip()
        return f"column_{column_called(typed, headings)}_ "

    return re.sub(f"{_QUOTED}|{name}", number, " ".join(side.split()), flags=re.IGNORECASE)


def _piece(code: str, headings: Sequence[str]) -> ColumnUse:
    for shape, pattern in _SHAPES.items():
        if found := re.fullmatch(pattern, code.replace(" ", "")):
            return ColumnUse(int(found[1]), shape)
    typed = re.sub(_COLUMN, lambda found: headings[int(found[1])], code)
    raise CourseError(f"The formula cannot use {typed}. {_ALLOWED}")
