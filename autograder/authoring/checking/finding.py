"""One thing that the check has to say about one cell."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.notebook.cell import Cell

_SHOWN = 40


@dataclass(frozen=True)
class Finding:
    cell: int  # counted from 1 as JupyterLab's status bar does, or 0 for the whole notebook
    message: str
    is_fault: bool = True  # otherwise it is advice, and the unit may still be handed out


def label(cells: Sequence[Cell], number: int) -> str:
    """Name a cell by its place, and by its id or its first words."""
    if not number:
        return "The notebook"
    cell = cells[number - 1]
    start = cell.text[:_SHOWN] + "…" * (len(cell.text) > _SHOWN)
    return f"Cell {number} ({f'`{cell.name}`' if cell.name else f'“{start}”'})"
