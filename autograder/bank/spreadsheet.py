"""Find the table in a CSV file or a workbook, as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from course.errors import CourseError

Content = str | float  # a workbook's numbers arrive as numbers, and all else as text
Line = tuple[int, list[Content]]  # a row's number in the file, and its cells

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_TITLE_ROWS = 30
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|median|sd|std\.? ?dev\.?):?", re.I)


@dataclass(frozen=True)
class Grid:
    """A table's headings and rows, before any cell is understood."""

    source: str  # how messages name it
    headings: list[str]
    lines: list[Line]  # each as long as the headings
    separator: str = ""  # none in a workbook
    notes: tuple[str, ...] = ()


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def read_grid(path: Path, formula: str, sheet: str = "") -> Grid:
    """Take the sheet, separator and header row that show most of the formula's columns."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from error
    workbook = content.startswith(_WORKBOOKS)
    readings = dict(_sheets(path, content, sheet) if workbook else _separated(content))
    asked = f" {' '.join(plain_words(formula))} "

    def fitness(cells: Sequence[Content]) -> tuple[int, int]:
        names = {" ".join(plain_words(cell)) for cell in cells if isinstance(cell, str)} - {""}
        return sum(f" {name} " in asked for name in names), len(names)

    starts = {
        (how, place): fitness(cells)
        for how, lines in readings.items()
        for place, (_, cells) in enumerate(lines[:_MOST_TITLE_ROWS])
    }
    if not starts:
        raise CourseError(f"{path.name} is empty, or is neither a CSV file nor a workbook.")
    how, place = max(starts, key=starts.__getitem__)
    rivals = list(dict.fromkeys(at[0] for at in starts if starts[at][0] == starts[how, place][0]))
    if workbook and len(rivals) > 1 and starts[how, place][0]:
        raise CourseError(
            f"In {path.name}, the sheets {', '.join(map(repr, rivals))} all have the formula's "
            "columns. Choose one with --sheet."
        )
    return _grid(path.name, readings[how][place:], "" if workbook else how)


def _sheets(path: Path, content: bytes, only: str) -> Iterator[tuple[str, list[Line]]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if only and only not in book.sheet_names:
            names = ", ".join(map(repr, book.sheet_names))
            raise CourseError(f"{path.name} has no sheet {only!r}. Its sheets are {names}.")
        merges = path.suffix.lower() != ".ods"  # calamine cannot list them there
        for name in [only] if only else book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
            rows = sheet.to_python(skip_empty_area=False)
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
                for row in rows[top + 1 : bottom + 1]:  # a group's name, typed once beside its rows
                    row[left : left + 1] = rows[top][left : left + 1]
            yield name, _filled([[_content(cell) for cell in row] for row in rows])
    except CalamineError as error:
        raise CourseError(f"{path.name} cannot be opened as a workbook: {error}.") from error


def _separated(content: bytes) -> Iterator[tuple[str, list[Line]]]:
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    for separator in ",;\t| ":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            yield separator, _filled([[_content(cell) for cell in row] for row in rows])
        except csv.Error:
            continue


def _content(cell: object) -> Content:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    text = " ".join(str(cell).split())
    visible = text if text.isprintable() else "".join(filter(str.isprintable, text)).strip()
    return unicodedata.normalize("NFC", visible)


def as_typed(cell: Content) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def _filled(rows: list[list[Content]]) -> list[Line]:
    return [(number, row) for number, row in enumerate(rows, 1) if any(c != "" for c in row)]


def _grid(source: str, lines: list[Line], separator: str) -> Grid:
    header = lines[0][1]
    body = [line for line in lines[1:] if line[1] != header]
    notes = []
    while body and (first := _footnote(body[-1][1], body)):
        notes.append(f"Row {body.pop()[0]}, which begins {first[:40]!r}, is not read as data.")
    for number, cells in body:
        if any(cell != "" for cell in cells[len(header) :]):
            raise CourseError(
                f"In {source}, row {number} has more cells than the header. Give every column a "
                "heading, and put quotes around a cell that holds the separator."
            )
    padded = [(number, (cells + [""] * len(header))[: len(header)]) for number, cells in body]
    return Grid(source, [as_typed(cell) for cell in header], padded, separator, tuple(notes[::-1]))


def _footnote(cells: Sequence[Content], body: Sequence[Line]) -> str:
    """Return how a last row begins, if it is a remark or a total and not an observation."""
    filled = [as_typed(cell) for cell in cells if cell != ""]
    if len(filled) == 1:
        return filled[0]
    # "Average" may also be a group, but then the rows far above have it too.
    is_group = _SUMMARY.fullmatch(filled[0]) and any(filled[0] in row for _, row in body[:-6])
    return filled[0] if _SUMMARY.fullmatch(filled[0]) and not is_group else ""
