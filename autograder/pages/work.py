"""What a student wrote for one question, and what it showed, as a page presents it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.notebook.cell import BEGIN_HIDDEN, Cell
from autograder.notebook.inert import as_typed, unfenced
from autograder.notebook.unit import PLACEHOLDER

MOST_CELLS = 12
MOST_OUTPUTS = 6
LARGEST_IMAGE = 12_000_000  # characters of base64, which leaves room for a phone's photograph
_MARKERS_ROOM = 10  # times what a feedback page shows
_COLOR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


@dataclass(frozen=True)
class Piece:
    """A cell's source or one of its outputs."""

    kind: str  # "code", "prose", "output", "error", "image", "pasted", "note" or "prompt"
    text: str  # of a picture, its data URL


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


def clipped(text: str, lines: int, letters: int) -> str:
    kept = "\n".join(text[:letters].split("\n")[:lines])
    return text if kept == text else f"{kept}\n… (cut short here)"


def pieces_of(cell: Cell, *, in_full: bool = False) -> list[Piece]:
    """Return the cell's source, and then what it showed. A marker needs it `in_full`."""
    room = _MARKERS_ROOM if in_full else 1
    source = (unfenced(cell) if in_full else as_typed(cell)).strip("\n")
    shown = [_picture("pasted", forms) for forms in cell.pictures.values()]
    kept = list(filter(None, [*shown, *(_shown(output, room) for output in cell.outputs)]))
    del kept[MOST_OUTPUTS * room - 1 : -1]  # the last is kept: it is the result or the error
    kind = "code" if cell.is_code else "prose"
    return [Piece(kind, clipped(source, 150 * room, 8000 * room)), *kept]


def _shown(output: Mapping[str, Any], room: int) -> Piece | None:
    """Return an output as a picture or as plain text. HTML, SVG and scripts are never used."""
    if output.get("output_type") == "error":
        return _text("error", f"{output.get('ename', 'Error')}: {output.get('evalue', '')}", room)
    data = output.get("data", {})
    text = "".join(output.get("text", data.get("text/plain", "")))
    return _picture("image", data) or _text("output", text, room)


def _picture(kind: str, forms: Mapping[str, Any]) -> Piece | None:
    for mime in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        image = "".join(forms.get(mime, ""))
        if len(image) <= LARGEST_IMAGE and _BASE64.fullmatch(image):
            return Piece(kind, f"data:{mime};base64,{''.join(image.split())}")
    return None


def _text(kind: str, text: str, room: int) -> Piece | None:
    plain = _COLOR_CODE.sub("", clipped(text.strip("\n"), 40 * room, 4000 * room))
    return Piece(kind, plain.removesuffix(": ")) if plain.strip() else None
