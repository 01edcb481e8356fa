"""Which files a confined student may read: libraries, and nothing secret that lies among them.

Only a whole tree can be allowed, so one with a secret in it is allowed child by child.
"""

import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import course
from autograder.sandbox.scratch import Scratch

COURSE = Path(course.__file__).parent
GRADER = Path(__file__).resolve().parents[1]
SYSTEM_DATA = ("/usr/share/fonts", "/usr/share/matplotlib", "/usr/share/zoneinfo", "/etc/localtime")
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/etc/ld.so.cache", "/dev/urandom", *SYSTEM_DATA),
)
# Where another installation of this package, with its solutions, would be under a library folder.
_INSTALLED = ("autograder", "*-packages/autograder", "python*/*-packages/autograder")


@dataclass(frozen=True)
class View:
    """A student's view of the machine."""

    whole: list[Path]  # files and trees, none inside another
    split: list[Path]  # the folders that hold a secret among them
    listed: list[Path]  # those of them in which every name may be read, to any depth
    links: dict[Path, Path]  # the links outside those trees that lead to them


def view(home: Path, scratch: Scratch) -> View:
    named = [place for place in _libraries() if place.exists()]
    trees = sorted({place.resolve() for place in named})
    private = [home.resolve(), scratch.root.parent]
    checkout = [GRADER.parent / name for name in ("solutions", "tests", ".git")]
    secrets = [*private, GRADER, *_installed_graders(trees), *checkout]
    parts = dict(part for tree in trees for part in _allowed(tree, secrets))
    whole = {scratch.data, *(path for path, is_whole in parts.items() if is_whole)}
    split = [path for path, is_whole in parts.items() if not is_whole]
    links = [link for place in named for link in _links_along(place)]
    links += (child for folder in split for child in folder.iterdir() if child.is_symlink())
    return View(
        sorted(path for path in whole if whole.isdisjoint(path.parents)),
        split,
        # Imports list site-packages. That shows our files' names, which are public.
        [path for path in split if not any(folder.is_relative_to(path) for folder in private)],
        {link: link.resolve() for link in links if whole.isdisjoint(link.parents)},
    )


def _libraries() -> list[Path]:
    """Return the folders of installed code. `sys.path` would also let in a checkout."""
    packages = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    python = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib"]
    return [*map(Path, (*_SYSTEM, *python, *packages)), COURSE]


def _installed_graders(folders: Iterable[Path]) -> list[Path]:
    found = (path for folder in folders for pattern in _INSTALLED for path in folder.glob(pattern))
    return [path.resolve() for path in found]


def _allowed(tree: Path, secrets: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """Yield the parts of a tree, each with True if it is free of secrets and False if it was split.

    A tree that lies inside a secret, as a virtual environment may in a course folder, is allowed.
    """
    if tree in secrets:
        return
    inside = [secret for secret in secrets if secret.is_relative_to(tree)]
    yield tree, not inside
    if inside:
        # A link is judged by its target, so it needs no rule and must not earn one.
        for child in tree.iterdir():
            if not child.is_symlink():
                yield from _allowed(child, inside)


def _links_along(path: Path) -> Iterator[Path]:
    steps = (step.parent.resolve() / step.name for step in (path, *path.parents))
    return filter(Path.is_symlink, steps)
