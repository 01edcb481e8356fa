"""From a table as it was saved and a formula as it was typed, to a study that can be trusted."""

import io
import keyword
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from autograder.bank.cell_values import is_missing, values_of
from autograder.bank.refusals import check_study
from autograder.bank.spreadsheet import Content, Grid, plain_words
from autograder.bank.study import ModelFamily, Outcome01, Study, Variable
from autograder.bank.typed_formula import ColumnUse, TypedFormula, column_called, parse_formula
from autograder.bank.wording import is_english, level_text, plural, prose_safe
from autograder.questions.sentences.drafting import described, vocabulary_for
from course.errors import CourseError

_TAKEN_IN_FORMULAS = ("C", "I", "Q", "np", "Intercept")


@dataclass(frozen=True)
class Labels:
    """What the table cannot say about itself. Columns go by their headings."""

    units: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    noun: str = ""  # what a row is. "fish/fish" gives its plural too.
    title: str = ""  # what the table is called, such as its file's name


def study_of_table(
    table: pd.DataFrame, formula: str, family: str = "linear", labels: Labels | None = None
) -> Study:
    def content(cell: object) -> Content:
        is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
        return float(cell) if is_number else str(cell)  # type: ignore[arg-type]

    cells = table.astype(object).where(table.notna(), "").to_numpy().tolist()
    lines = [(number, [content(cell) for cell in row]) for number, row in enumerate(cells, 1)]
    grid = Grid("the table", [str(heading) for heading in table.columns], lines)
    return study_of(grid, formula, family_called(family), labels or Labels())


def study_of(grid: Grid, formula: str, family: ModelFamily, labels: Labels) -> Study:
    """Return the study, or raise a CourseError that names what stands in the way."""
    typed = parse_formula(formula, grid.headings)
    _check_terms(typed, family, grid.headings)
    used = list(dict.fromkeys(piece.column for piece in typed.pieces))
    complete = _complete(grid, used)
    names = _identifiers([grid.headings[place] for place in used])
    columns = dict(zip(used, names, strict=True))
    grouped = {piece.column for piece in typed.pieces if piece.shape == "factor"}
    values = {columns[n]: values_of(complete, n, is_factor=n in grouped) for n in used}
    rows = as_saved(pd.DataFrame(values))
    units = {column_called(name, grid.headings): unit for name, unit in labels.units.items()}
    words = {column_called(name, grid.headings): said for name, said in labels.names.items()}
    variables = {
        place: _variable(
            rows[columns[place]],
            grid.headings[place],
            {piece.shape for piece in typed.pieces if piece.column == place},
            words.get(place, ""),
            units.get(place, ""),
        )
        for place in used
    }
    if len({each.words.casefold() for each in variables.values()}) < len(variables):
        raise CourseError("Two columns would go by the same words. Tell them apart with --name.")
    response, event = variables[typed.response.column], None
    if family is ModelFamily.LOGISTIC:
        named = typed.response.column in words
        rows[response.column], event = _ones(rows[response.column], response, typed.event, named)
        response = replace(response, levels=(), unit="")
    elif response.levels and not response.is_indicator:
        raise CourseError(
            f"{response.column} holds text, such as {response.levels[0]!r}, and a {family} model "
            "needs numbers. For an outcome of two kinds, add --family logistic."
        )
    exposure = next((variables[p.column] for p in typed.pieces if p.shape == "exposure"), None)
    noun, _, nouns = (prose_safe(labels.noun) or "observation").partition("/")
    study = Study(
        rows,
        family,
        replace(response, levels=()),
        tuple(variables[place] for place in used[1:] if variables[place] != exposure),
        tuple(tuple(variables[p.column] for p in term) for term in typed.terms if len(term) > 1),
        exposure,
        event,
        noun,
        nouns or plural(noun),
        left_out=len(grid.lines) - len(rows),
        title=labels.title,
    )
    check_study(study)
    return study


def family_called(name: str) -> ModelFamily:
    try:
        return ModelFamily(name.lower() or "linear")
    except ValueError:
        raise CourseError(f"--family is linear, logistic or poisson, and not {name!r}.") from None


def vocabulary_of(study: Study) -> str:
    """Return the words that sentences about this study are read with, as TOML."""
    return vocabulary_for(
        study.rows,
        units={each.column: each.unit for each in study.variables if each.unit},
        names={each.column: each.words for each in study.variables},
        factors=[each.column for each in study.factors],
        thing=study.noun,
        title=study.title,
    )


def csv_of(rows: pd.DataFrame) -> bytes:
    return rows.to_csv(index=False, float_format="%.15g", lineterminator="\n").encode()


def as_saved(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the table as students will read it, so that its types and digits are theirs."""
    return pd.read_csv(io.BytesIO(csv_of(rows)), skip_blank_lines=False)


def _complete(grid: Grid, used: Sequence[int]) -> Grid:
    for place in used:
        if all(is_missing(row[place]) for _, row in grid.lines):
            raise CourseError(f"In {grid.source}, the column {grid.headings[place]!r} is empty.")
    lines = [line for line in grid.lines if not any(is_missing(line[1][n]) for n in used)]
    if not lines:
        raise CourseError(f"In {grid.source}, no row has a value in all of the formula's columns.")
    return replace(grid, lines=lines)


def _check_terms(typed: TypedFormula, family: ModelFamily, headings: Sequence[str]) -> None:
    pieces = [piece for term in typed.terms for piece in term]
    exposures = {piece for piece in pieces if piece.shape == "exposure"}
    if not set(pieces) - exposures:
        raise CourseError("The formula needs a predictor on the right of the ~.")
    if len(exposures) > (family is ModelFamily.POISSON):
        raise CourseError("An offset needs --family poisson, and a model takes only one.")
    if typed.event and family is not ModelFamily.LOGISTIC:
        raise CourseError("A response with == is a yes or a no. Add --family logistic.")
    if typed.response.shape == "log" and family is not ModelFamily.LINEAR:
        raise CourseError(f"A {family} model takes its response as it is. Leave out that log.")
    for piece in pieces:
        name = headings[piece.column]
        shapes = {other.shape for other in pieces if other.column == piece.column}
        if piece.column == typed.response.column:
            raise CourseError(f"{name} is on both sides of the ~.")
        if piece.shape == "square" and (ColumnUse(piece.column, "plain"),) not in typed.terms:
            raise CourseError(f"The formula has the square of {name}. Add {name} itself.")
        if len(shapes) > 1 and shapes != {"plain", "square"}:
            raise CourseError(f"The formula uses {name} in two forms. Keep one.")
    present = {frozenset(term) for term in typed.terms}
    for term in (term for term in typed.terms if len(term) > 1):
        names = [headings[piece.column] for piece in term]
        if any(piece.shape in ("square", "exposure") for piece in term):
            raise CourseError("An interaction cannot include a square or an offset.")
        if any(frozenset(term) - {piece} not in present for piece in term):
            raise CourseError(
                f"The formula has {':'.join(names)} without the terms that it is made of. Write "
                f"{' * '.join(names)}."
            )


def _identifiers(headings: Sequence[str]) -> list[str]:
    """Keep a heading that a formula can use as it is, and make such a name of any other."""

    def usable(name: str) -> bool:
        plain = name.isidentifier() and name == unicodedata.normalize("NFKC", name)
        return plain and not keyword.iskeyword(name) and name not in _TAKEN_IN_FORMULAS

    names: list[str] = []
    for heading in headings:
        words = plain_words(heading.replace("%", " percent "))
        tidy = "_".join("".join(c for c in word if f"x{c}".isidentifier()) for word in words)
        name = next(filter(usable, (heading, tidy, f"{tidy}_", f"x_{tidy}", "x")))
        while name in names or (name != heading and name in headings):
            name += "_"
        names.append(name)
    return names


def _variable(values: pd.Series, heading: str, shapes: set[str], words: str, unit: str) -> Variable:
    column, is_text = str(values.name), not pd.api.types.is_numeric_dtype(values)
    if is_text and shapes - {"plain", "factor"}:
        raise CourseError(
            f"{heading} holds text, such as {values.iloc[0]!r}, where the formula needs numbers."
        )
    levels = tuple(sorted(values.drop_duplicates().tolist()))
    if not (is_text or "factor" in shapes or (levels == (0, 1) and shapes == {"plain"})):
        levels = ()
    guess = described(heading, unit, words)
    # A heading such as `Wr.Hnd` reads better as it stands than as two broken words.
    words = prose_safe(guess.name) if words or is_english(guess.name) else ""
    words, unit = words or column, "" if levels else prose_safe(guess.unit)
    return Variable(column, words, unit, "log" in shapes, "square" in shapes, levels)


def _ones(
    values: pd.Series, response: Variable, asked: str, named: bool
) -> tuple[pd.Series, Outcome01]:
    """Return a logistic model's response as ones and zeros, and what a one stands for."""
    kinds = [str(kind) for kind in sorted(values.unique())]
    some = ", ".join(kinds[:6]) + ", ..." * (len(kinds) > 6)
    if len(kinds) == 1:  # said here, since the one value would become 1 whatever it was
        raise CourseError(
            f"{response.column} is constant: it is {some} in every complete row. A logistic model "
            "needs both outcomes."
        )
    if len(kinds) > 2 and not asked:
        raise CourseError(
            f"A logistic model needs a response with two values, and {response.column} has "
            f"{len(kinds)}: {some}. To set one against the rest, write "
            f"\"{response.column} == '{kinds[-1]}' ~ ...\"."
        )
    matching = (kind for kind in kinds if kind.casefold() == asked.casefold())
    if not (event := next(matching, "") if asked else max(kinds, key=str.casefold)):
        raise CourseError(f"{response.column} is never {asked!r}. Its values are {some}.")
    rest = [kind for kind in kinds if kind != event]
    other = level_text(rest[0]) if len(rest) == 1 else "the rest"
    coding = f"1 for {level_text(event)}, 0 for {other}"
    phrase = f"that {response.words} is {level_text(event)}"
    if event.casefold() in ("1", "yes") and len(rest) == 1:
        # Words given for a yes or no name the event itself, as in "the odds of survival".
        phrase = f"of {response.words}" if named else f"that {response.words} = 1"
        coding = "1 for yes, 0 for no" if named or event != "1" else "1 or 0"
    return (values.astype(str) == event).astype(int), Outcome01(phrase, coding)
