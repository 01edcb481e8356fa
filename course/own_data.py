"""The data files that a report's code names, and whether they can travel with it."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path

from course.names import statements

_DATA = re.compile(
    r"(?i).\.(?:csv|tsv|tab|txt|dat|data|json|xlsx?|ods|dta|sav|sas7bdat|xpt|parquet|gz)$"
)
_ELSEWHERE = re.compile(r"^[/~]|[:\\\x00-\x1f]|(?:^|/)\.\./")
_LONGEST = 200


def is_data_file(name: str) -> bool:
    return bool(_DATA.search(name))


def is_only_data(path: Path) -> bool:
    """A text file may be data, but it may hold an answer or a note too."""
    return is_data_file(path.name) and path.suffix != ".txt"


def is_near(path: str) -> bool:
    """Say whether it leads from the notebook's folder to a file in or below it, on any system."""
    return not _ELSEWHERE.search(path)


def files_named(cells: Iterable[str]) -> list[str]:
    """Return each path or address of a data file that this code has in quotes."""
    nodes = (node for cell in cells for each in statements(cell) for node in ast.walk(each))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant))
    short = (text for text in texts if isinstance(text, str) and len(text) <= _LONGEST)
    return list(dict.fromkeys(filter(is_data_file, short)))
