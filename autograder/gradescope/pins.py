"""The libraries that grading needs, at the versions that `regcourse grade` uses here."""

from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from autograder.kit.wheel import NEEDS
from autograder.notebook.cell import cells_of
from autograder.notebook.data_use import modules_imported
from autograder.notebook.unit import Unit
from autograder.sandbox.essentials import needed_by, providers_of

_PROJECT = "regression-course"
_GRADER = (
    *("filelock", "jinja2", "matplotlib-inline", "msgspec", "packaging", "patsy", "psutil"),
    *("py-landlock", "pyseccomp", "rich", "tomlkit", "tzdata"),
)
_ONLY_FOR_JUPYTER = {"ipykernel", "jupyterlab", "jupyterlab-deck"}


def requirements(unit: Unit) -> str:
    """Return them for pip: the grader's, a student's kit's, and any that the unit imports."""
    ours = {canonicalize_name(each.name): each for each in needed_by(_PROJECT)}
    names = {
        *_GRADER,
        *NEEDS,
        *providers_of(modules_imported(cells_of(unit.source))),
    } - _ONLY_FOR_JUPYTER
    waiting = [ours.get(canonicalize_name(name)) or Requirement(name) for name in names]
    lines: dict[str, str] = {}
    for each in waiting:
        if (name := canonicalize_name(each.name)) in lines:
            continue
        try:
            lines[name] = f"{name}=={Version(metadata.version(name)).public}"
            waiting += needed_by(name)
        except metadata.PackageNotFoundError:  # one for Linux only, as on a Mac
            lines[name] = f"{name}{each.specifier}"
    return "".join(f"{lines[name]}\n" for name in sorted(lines))
