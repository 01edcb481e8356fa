"""Which of a course's data files a notebook uses, and which modules."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from autograder.notebook.cell import Cell
from course import packaged
from course.data_files import FILES, TABLES
from course.names import calls_in, statements

_CREDITS = "README.md"  # goes wherever the files that it describes go
_TAKE_A_TABLE = ("table", "sample", "fit")


def files_used(cells: Sequence[Cell], among: Path | Mapping[str, Path]) -> dict[str, Path]:
    """Return the files behind the tables that the cells load, and any that they name."""
    files = _files_below(among) if isinstance(among, Path) else among
    ours = {name for table in tables_loaded(cells) for name in (*_files_of(table), _CREDITS)}
    text = "\n".join(cell.source for cell in cells)
    return {name: path for name, path in files.items() if name in ours or _names(text, name)}


def tables_loaded(cells: Sequence[Cell]) -> set[str]:
    loaded = {name for cell in cells if cell.is_code for name in _loads(cell.source)}
    return {name for name in (*TABLES, *packaged.PACKAGED) if name in loaded}


def modules_imported(cells: Iterable[Cell]) -> list[str]:
    """Return the top names, without our own."""
    code = (each for cell in cells if cell.is_code for each in statements(cell.source))
    modules: list[str] = []
    for node in (node for statement in code for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return sorted({module.partition(".")[0] for module in modules} - {"autograder", "course"})


def _files_of(table: str) -> list[str]:
    if table in packaged.PACKAGED:
        return [packaged.file_name(table)]
    parts = [FILES[part] for part in TABLES[table]]
    return [name for file in parts for name in (file.name, file.simulated_name)]


def _loads(code: str) -> Iterator[object]:
    for called, call in calls_in(code):
        yield (name := called.rpartition(".")[2])
        if name in _TAKE_A_TABLE:
            given = (*call.args, *(keyword.value for keyword in call.keywords))
            yield from (each.value for each in given if isinstance(each, ast.Constant))


def _names(text: str, file: str) -> bool:
    """`exam.csv` is not named by `final_exam.csv`, nor `keys/exam.csv` by `exam.csv`."""
    return file in text and bool(re.search(rf"(?<![\w.-]){re.escape(file)}(?![\w-]|\.\w)", text))


def _files_below(folder: Path) -> dict[str, Path]:
    paths = (path for path in sorted(folder.rglob("[!.]*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}
