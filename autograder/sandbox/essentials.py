"""The part of the libraries that is worth copying: Python's own, and what the course builds on."""

import ctypes
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from autograder.sandbox.readable import COURSE, SYSTEM_DATA

_FOR_STUDENTS = (
    *("anywidget", "ipython", "ipywidgets", "jinja2", "matplotlib", "numpy", "openpyxl", "pandas"),
    *("patsy", "pyspellchecker", "python-calamine", "rapidfuzz", "scikit-learn", "scipy"),
    *("seaborn", "statsmodels"),
)
_UNUSED_NAMES = ("tests", "test", "idlelib", "site-packages", "dist-packages")
_UNUSED_ENDINGS = (".opt-1.pyc", ".opt-2.pyc", ".pyi", ".a", ".h")


def within(readable: Iterable[Path], data: Path) -> list[Path]:
    """Return what to copy. All of it is among the readable trees, and no part is inside another."""
    trees = set(readable)
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    small = (Path(place).resolve() for place in (*SYSTEM_DATA, COURSE, data))
    wanted = {*filter(is_used, standard.iterdir()), *_installed(), *small}
    allowed = {path for path in wanted if trees.intersection((path, *path.parents))}
    return sorted(path for path in allowed if not allowed.intersection(path.parents))


def is_used(path: Path) -> bool:
    return path.name not in _UNUSED_NAMES and not path.name.endswith(_UNUSED_ENDINGS)


def load_system_libraries() -> None:
    """Load those that Python's own modules link to, such as SQLite, so that they need no copy."""
    for folder in (entry for entry in sys.path if entry.endswith("lib-dynload")):
        for module in Path(folder).glob("*.so"):
            with suppress(OSError):
                ctypes.CDLL(str(module))


def _installed() -> Iterator[Path]:
    """Yield the top files and folders of the students' libraries, and of all that those require."""
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    names = list(_FOR_STUDENTS)
    for name in names:  # which grows
        with suppress(metadata.PackageNotFoundError):
            found = metadata.distribution(name)
            folder = Path(str(found.locate_file(""))).resolve()
            tops = {file.parts[0] for file in found.files or ()} - {".."}
            yield from (folder / top for top in tops)
            for needed in map(Requirement, found.requires or ()):
                applies = not needed.marker or needed.marker.evaluate({"extra": ""})
                if applies and (other := canonicalize_name(needed.name)) not in names:
                    names.append(other)
