"""Turn a column's cells into numbers or the names of groups, or say which cell is in the way."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from autograder.bank.spreadsheet import Content, Grid, as_typed
from course.errors import CourseError

_MISSING = {
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "<na>",
    "missing",
    ".",
    "..",
    "?",
    "-",
    "–",
    "—",
}
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]?")  # such as #N/A and #DIV/0!
_DECORATION = re.compile(r"[\s'’$€£¥%]")
_STYLES = {
    point: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}}|\d+)(\{point}\d*)?|\{point}\d+)"
        r"([eE][-+]?\d+)?"
    )
    for point, group in (".,", ",.")
}
_CODES_FOR_MISSING = (-9999, -999, -99, 999, 9999, 99999)
# pandas would read these back as missing, or as booleans.
_RESPELT = {"none": "none", "true": "yes", "false": "no"}


def is_missing(cell: Content) -> bool:
    return isinstance(cell, str) and bool(
        cell.casefold() in _MISSING or _FORMULA_ERROR.fullmatch(cell)
    )


def values_of(grid: Grid, column: int, *, is_factor: bool = False) -> list[float] | list[str]:
    """Read a column that has no missing cells. A factor may mix 1, 2 and "3 or more"."""
    cells = [row[column] for _, row in grid.lines]
    where = f"In {grid.source}, the column {grid.headings[column]!r}"
    readings = {point: [_number(cell, point) for cell in cells] for point in _STYLES}
    best = min(readings.values(), key=lambda numbers: numbers.count(None))
    if best.count(None) > (0 if is_factor else len(cells) / 2):
        return _groups([as_typed(cell) for cell in cells], where)
    if None in best:
        number, row = grid.lines[best.index(None)]
        raise CourseError(
            f"{where} holds numbers, but row {number} has {row[column]!r}. Correct that cell, or "
            "empty it if the value is missing. If these are groups, put C() around the column."
        )
    if None not in readings[","] and None not in readings["."] and readings["."] != readings[","]:
        place = next(n for n, value in enumerate(readings["."]) if value != readings[","][n])
        if not (point := _decimal_mark(grid, as_typed(cells[place]))):
            raise CourseError(
                f"{where} has {cells[place]!r} in row {grid.lines[place][0]}, which could be "
                f"{readings['.'][place]:g} or {readings[','][place]:g}. Save the file as an Excel "
                "workbook, or with a decimal point, commas between cells and no mark for thousands."
            )
        best = readings[point]
    numbers = [value for value in best if value is not None]
    _check_no_code_for_missing(numbers, where)
    return numbers


def _number(cell: Content, point: str) -> float | None:
    if not isinstance(cell, str):
        return cell
    bare = re.sub(
        r"^\((.*)\)$",
        r"-\1",
        _DECORATION.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-"),
    )
    if not _STYLES[point].fullmatch(bare):
        return None
    value = float(bare.replace("," if point == "." else ".", "").replace(",", "."))
    return value if np.isfinite(value) else None


def _decimal_mark(grid: Grid, unclear: str) -> str:
    """Return the mark that the file's other numbers show, or "" if they do not settle it."""
    texts = {cell for _, row in grid.lines for cell in row if isinstance(cell, str)}
    possible = ([mark for mark in _STYLES if _number(text, mark) is not None] for text in texts)
    shown = {marks[0] for marks in possible if len(marks) == 1}
    if len(shown) == 1:
        return shown.pop()
    return "." if grid.separator != ";" and "," not in unclear else ""


def _check_no_code_for_missing(numbers: Sequence[float], where: str) -> None:
    rest = [value for value in numbers if value not in _CODES_FOR_MISSING]
    low, high = min(rest, default=0), max(rest, default=0)
    for code in sorted(set(numbers).intersection(_CODES_FOR_MISSING)):
        if rest and (code < 0 <= low or max(low - code, code - high) > 2 * (high - low)):
            raise CourseError(
                f"{where} has the value {code:g}, while its others run from {low:g} to "
                f"{high:g}. That looks like a code for a missing value: empty those cells."
            )


def _groups(cells: Sequence[str], where: str) -> list[str]:
    """Give "Male", "male" and "MALE" the commonest of those spellings. "Aa" and "AA" may differ."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for text, _ in Counter(cells).most_common():
        spellings[text.casefold()].append(text)
    for word, found in spellings.items():
        ordinary = {word, word.upper(), word.title(), word.capitalize()}
        if len(found) > 1 and not (ordinary.issuperset(found) and (len(word) > 2 or word == "no")):
            raise CourseError(
                f"{where} has {found[0]!r} and {found[1]!r}, which differ only in capitals. Spell "
                "them alike if they are one group, and give them other names if they are two."
            )
    return [_RESPELT.get(text.casefold()) or spellings[text.casefold()][0] for text in cells]
