"""Tell which of the files that came with a report is meant by each name in its code."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from autograder.notebook.cell import Cell
from course.own_data import files_named

_MOST_NAMES = 100


def files_meant(cells: Iterable[Cell], handed_in: Sequence[str]) -> dict[str, str]:
    """An LMS adds to a file's name, and `collect` numbers it, so the names need not be equal.

    Where two fit equally well, the one that was handed in last comes last, and is taken.
    """
    named = files_named(cell.source for cell in cells if cell.is_code)[:_MOST_NAMES]
    meant = {}
    for path in named:
        stem, ending = _parts(path)
        alike = [name for name in handed_in if _parts(name)[1] == ending]
        # "data.csv" is not meant by "more_data.csv" if the code names that one too.
        longer = [s for s, _ in map(_parts, named) if stem in s and s != stem]
        fitting = [n for n in alike if stem in _parts(n)[0]]
        fitting = [n for n in fitting if not any(s in _parts(n)[0] for s in longer)]
        if fitting:
            meant[path] = min(reversed(fitting), key=lambda name: len(_parts(name)[0]))
        elif len(alike) == len(named) == 1:
            meant[path] = alike[0]
    return meant


def _parts(path: str) -> tuple[str, str]:
    file = PurePosixPath(unicodedata.normalize("NFKC", path).lower().replace("\\", "/"))
    return re.sub(r"[\W_]", "", file.stem), file.suffix
