"""The part of the libraries that is worth copying: Python's own, and what the course builds on."""

import ctypes
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.sandbox.readable import COURSE, SYSTEM_DATA

_FOR_STUDENTS = (
    *("anywidget", "ipython", "ipywidgets", "jinja2", "matplotlib", "numpy", "openpyxl", "pandas"),
    *("patsy", "pyspellchecker", "python-calamine", "rapidfuzz", "scikit-learn", "scipy"),
    *("seaborn", "statsmodels"),
)
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "extra": ""}
_UNUSED_NAMES = ("tests", "test", "idlelib", "site-packages", "dist-packages")
_UNUSED_ENDINGS = (".opt-1.pyc", ".opt-2.pyc", ".pyi", ".a", ".h")


def within(readable: Iterable[Path], data: Path, modules: Iterable[str]) -> list[Path]:
    """Return what to copy. All of it is among the readable trees, and no part is inside another."""
    trees = set(readable)
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    small = (Path(place).resolve() for place in (*SYSTEM_DATA, COURSE, data))
    wanted = {*filter(_is_used, standard.iterdir()), *_installed(modules), *small}
    allowed = {path for path in wanted if trees.intersection((path, *path.parents))}
    return sorted(path for path in allowed if not allowed.intersection(path.parents))


def copy(source: Path, target: Path, *, whole: bool = False) -> None:
    """Unless `whole`, leave out the parts that no program imports, such as tests."""
    if source.is_symlink():
        target.symlink_to(source.readlink())
    elif source.is_dir():
        target.mkdir()
        target.chmod(0o755)
        for child in source.iterdir():
            if whole or _is_used(child):
                copy(child, target / child.name, whole=whole)
    elif source.is_file():
        shutil.copy2(source, target)  # with its date, or Python would compile every module again
        target.chmod(0o644)


def _is_used(path: Path) -> bool:
    return path.name not in _UNUSED_NAMES and not path.name.endswith(_UNUSED_ENDINGS)


def load_system_libraries() -> None:
    """Load those that Python's own modules link to, such as SQLite, so that they need no copy."""
    for folder in (entry for entry in sys.path if entry.endswith("lib-dynload")):
        for module in Path(folder).glob("*.so"):
            with suppress(OSError):
                ctypes.CDLL(str(module))


def providers_of(modules: Iterable[str]) -> Iterator[str]:
    providers = metadata.packages_distributions()
    return (name for module in modules for name in providers.get(module, ()))


def needed_by(name: str) -> list[Requirement]:
    """Return what an installed distribution requires on Linux."""
    needs = map(Requirement, metadata.requires(name) or ())
    return [each for each in needs if not each.marker or each.marker.evaluate(_LINUX)]


def _installed(modules: Iterable[str]) -> Iterator[Path]:
    """Yield the top files and folders of the students' libraries, and of all that those require."""
    names = [*_FOR_STUDENTS, *providers_of(modules)]
    for name in names:  # which grows
        with suppress(metadata.PackageNotFoundError):
            found = metadata.distribution(name)
            folder = Path(str(found.locate_file(""))).resolve()
            tops = {file.parts[0] for file in found.files or ()} - {".."}
            yield from (folder / top for top in tops)
            names += {canonicalize_name(each.name) for each in needed_by(name)}.difference(names)
