"""The libraries that grading needs, at the versions that `regcourse grade` uses here."""

import ast
from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from autograder.kit.wheel import NEEDS
from autograder.notebook.cell import cells_of
from autograder.notebook.unit import Unit
from course.names import statements

_PROJECT = "regression-course"
_GRADER = (
    *("filelock", "jinja2", "matplotlib-inline", "msgspec", "packaging", "patsy", "psutil"),
    *("py-landlock", "pyseccomp", "rich", "tomlkit", "tzdata"),
)
_ONLY_FOR_JUPYTER = {"ipykernel", "jupyterlab", "jupyterlab-deck"}
_LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "extra": ""}


def requirements(unit: Unit) -> str:
    """Return them for pip: the grader's, a student's kit's, and any that the unit imports."""
    ours = {canonicalize_name(each.name): each for each in _needed_by(_PROJECT)}
    names = {*_GRADER, *NEEDS, *_imported_by(unit)} - _ONLY_FOR_JUPYTER
    waiting = [ours.get(canonicalize_name(name)) or Requirement(name) for name in names]
    lines: dict[str, str] = {}
    for each in waiting:
        if (name := canonicalize_name(each.name)) in lines:
            continue
        try:
            lines[name] = f"{name}=={Version(metadata.version(name)).public}"
            waiting += _needed_by(name)
        except metadata.PackageNotFoundError:  # one for Linux only, as on a Mac
            lines[name] = f"{name}{each.specifier}"
    return "".join(f"{lines[name]}\n" for name in sorted(lines))


def _needed_by(name: str) -> list[Requirement]:
    needs = map(Requirement, metadata.requires(name) or ())
    return [each for each in needs if not each.marker or each.marker.evaluate(_LINUX)]


def _imported_by(unit: Unit) -> Iterable[str]:
    code = (cell.source for cell in cells_of(unit.source) if cell.is_code)
    modules: list[str] = []
    for node in (node for cell in code for each in statements(cell) for node in ast.walk(each)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    tops = {module.partition(".")[0] for module in modules} - {"autograder", "course"}
    providers = metadata.packages_distributions()
    return (name for top in tops for name in providers.get(top, ()))
