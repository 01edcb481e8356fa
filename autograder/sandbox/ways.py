"""Shut a student's process in, by the first way that proves to work on this Linux machine.

Each way keeps it from files, and seccomp keeps it from the network and from other processes.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from autograder.sandbox import landlock_rules, own_root, proof, readable, syscalls
from autograder.sandbox.confinement import ConfinementError, Enter
from autograder.sandbox.scratch import Scratch

assert sys.platform == "linux"


def prove(home: Path, scratch: Scratch, modules: Sequence[str] = ()) -> Enter:
    """Return a way in that has passed the probe. This process must have one thread."""
    try:
        shut_calls = syscalls.prepare()
    except (ImportError, OSError, RuntimeError) as error:
        problem = f"confinement needs pyseccomp and the libseccomp library ({error})"
        raise ConfinementError(problem) from error
    problems = []
    for name, build in _ways(readable.view(home, scratch), scratch, modules):
        try:
            enter = partial(_both, build(), shut_calls)
            problem = proof.problem_with(enter, home, scratch)
        except OSError as error:
            problem = f"cannot be set up ({error})"
        if not problem:
            return enter
        problems.append(f"{name} {problem}")
    if not own_root.is_possible():
        problems.append("only root can confine it without Landlock")
    raise ConfinementError("; ".join(problems))


def what_is_left() -> Enter:
    """Return the part that an unconfined process still gets, wherever it can be had."""
    with suppress(ImportError, OSError, RuntimeError):
        shut_calls = syscalls.prepare()

        def enter() -> None:
            with suppress(OSError, RuntimeError):
                shut_calls()

        return enter
    return lambda: None


def _ways(
    view: readable.View, scratch: Scratch, modules: Sequence[str]
) -> Iterator[tuple[str, Callable[[], Enter]]]:
    yield "Landlock", partial(landlock_rules.build, view, scratch)
    if own_root.is_possible():
        yield "a root folder of mounts", partial(own_root.mounted, view, scratch)
        yield "a root folder of copies", partial(own_root.copied, view, scratch, modules)


def _both(shut_files: Enter, shut_calls: Enter) -> None:
    shut_files()
    shut_calls()


if __name__ == "__main__":
    try:
        prove(Path(sys.argv[1]), Scratch(Path(sys.argv[1])))
    except ConfinementError as failure:
        sys.exit(failure.problem)
