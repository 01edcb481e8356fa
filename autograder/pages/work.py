"""What a student wrote for one question, and what it showed, as a page presents it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from autograder.notebook.cell import BEGIN_HIDDEN, Cell
from autograder.notebook.inert import as_typed, unfenced
from autograder.notebook.unit import PLACEHOLDER

MOST_CELLS = 12
MOST_OUTPUTS = 6
LARGEST_IMAGE = 12_000_000  # characters of base64, which leaves room for a phone's photograph
_MARKERS_ROOM = 10  # times what a feedback page shows
_COLOR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_NOT_RUN = "The notebook did not run whole in grading. Markers read the outputs that you saved."
_LARGEST_TABLE = 200_000  # characters of HTML
_PICTURE = re.compile(r"\(picture (\w{8})\)")
# The plain form of an output that only names its object, or leaves out columns.
_STANDS_IN = re.compile(r"\A<[^\n]*>\Z|\A[^\n]* \.\.\. ")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


@dataclass(frozen=True)
class Piece:
    """A cell's source or one of its outputs."""

    kind: str  # "code", "prose", "output", "table", "error", "image", "pasted", "note", "prompt"
    text: str  # of a picture, its data URL, and of a table its HTML as it was saved


def cells_for(graded: Sequence[Cell], question: str) -> list[Cell]:
    """Return the student's cells for a question. No test cell is ever among them."""
    return [
        cell
        for cell in graded
        if question in cell.metadata.get("regcourse", {}).get("questions", ())
        and cell.text not in ("", PLACEHOLDER)
        and BEGIN_HIDDEN not in cell.source
    ]


def work_in(graded: Sequence[Cell], question: str) -> list[Piece]:
    """Return what to show, cut short where it is very long."""
    cells = cells_for(graded, question)
    pieces = [piece for cell in cells[:MOST_CELLS] for piece in pieces_of(cell)]
    if (more := len(cells) - MOST_CELLS) > 0:
        pieces.append(Piece("output", f"… and {more} more of your cells, not shown here"))
    return pieces


def part_of_report(graded: Sequence[Cell], question: str, *, ran: bool) -> list[Piece]:
    """Return it whole. Unless it `ran`, its outputs here are not those that it was marked on."""
    cells = [c if ran else replace(c, outputs=()) for c in cells_for(graded, question)]
    pieces = [piece for cell in cells for piece in in_full(cell)]
    return pieces + [Piece("note", _NOT_RUN)] * (not ran and any(c.is_code for c in cells))


def clipped(text: str, lines: int, letters: int) -> str:
    kept = "\n".join(text[:letters].split("\n")[:lines])
    return text if kept == text else f"{kept}\n… (cut short here)"


def pieces_of(cell: Cell, *, whole: bool = False) -> list[Piece]:
    """Return the cell's source, and then what it showed. A marker needs it `whole`."""
    room = _MARKERS_ROOM if whole else 1
    source = (unfenced(cell) if whole else as_typed(cell)).strip("\n")
    shown = [_picture("pasted", forms) for forms in cell.pictures.values()]
    kept = list(filter(None, [*shown, *(_shown(output, room) for output in cell.outputs)]))
    del kept[MOST_OUTPUTS * room - 1 : -1]  # the last is kept: it is the result or the error
    kind = "code" if cell.is_code else "prose"
    return [Piece(kind, clipped(source, 150 * room, 8000 * room)), *kept]


def in_full(cell: Cell) -> list[Piece]:
    """Return the cell's pieces, with each pasted picture where it stands in the text."""
    text, *shown = pieces_of(cell, whole=True)
    if cell.is_code or len(shown) != len(cell.pictures):
        return [text, *shown]
    pictures, pieces, start = dict(zip(cell.pictures, shown, strict=True)), [], 0
    for place in _PICTURE.finditer(text.text):
        if picture := pictures.pop(place[1], None):
            pieces += [replace(text, text=text.text[start : place.start()]), picture]
            start = place.end()
    pieces += [replace(text, text=text.text[start:]), *pictures.values()]
    return [piece for piece in pieces if piece.text.strip()] or [text]


def _shown(output: Mapping[str, Any], room: int) -> Piece | None:
    """Return an output as a picture or text. HTML is used only for a table that the text lacks."""
    if output.get("output_type") == "error":
        return _text("error", f"{output.get('ename', 'Error')}: {output.get('evalue', '')}", room)
    data = output.get("data", {})
    text = "".join(output.get("text", data.get("text/plain", "")))
    if picture := _picture("image", data):
        return picture
    if _STANDS_IN.search(text):
        html = "".join(data.get("text/html", ""))
        if "<table" in html and len(html) <= _LARGEST_TABLE:
            return Piece("table", html)
        if markdown := "".join(data.get("text/markdown", "")):
            return _text("prose", markdown, room)
    return _text("output", text, room)


def _picture(kind: str, forms: Mapping[str, Any]) -> Piece | None:
    for mime in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        image = "".join(forms.get(mime, ""))
        if len(image) <= LARGEST_IMAGE and _BASE64.fullmatch(image):
            return Piece(kind, f"data:{mime};base64,{''.join(image.split())}")
    return None


def _text(kind: str, text: str, room: int) -> Piece | None:
    plain = _COLOR_CODE.sub("", clipped(text.strip("\n"), 40 * room, 4000 * room))
    return Piece(kind, plain.removesuffix(": ")) if plain.strip() else None
