"""Whether this machine can confine students' code. `ways` does the confining."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache

from autograder.sandbox.scratch import Scratch
from autograder.sandbox.spawning import spawn
from course.errors import CourseError

Enter = Callable[[], None]  # confines the process that calls it, for good. It must have one thread.
NOT_LINUX = "confinement needs Linux"


class ConfinementError(CourseError):
    """The machine cannot confine students' code, so none has been run."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            f"Students' code cannot be confined here: {problem}. This is the machine's fault, "
            "and no student's. Grade on another Linux machine or in a Linux container, or let "
            "their code run with your rights by giving --unconfined (for formgrader, set "
            "c.Regcourse.unconfined = True in nbgrader_config.py)."
        )
        self.problem = problem


def can_fork() -> bool:
    """macOS has `fork` too, but its system libraries are not safe to use after one."""
    return sys.platform == "linux" and hasattr(os, "fork")


def confinement_problem() -> str:
    """Return why students' code cannot be confined on this machine, or "" if it can."""
    return _tried_apart() if can_fork() else NOT_LINUX


@cache
def _tried_apart() -> str:
    scratch = Scratch.make()
    try:
        scratch.make_folders()
        with spawn("ways", scratch.root, stderr=subprocess.PIPE) as trial:
            said = trial.communicate()[1].decode(errors="replace")
    finally:
        scratch.remove()
    return (said.strip().rpartition("\n")[2] or "its trial failed") if trial.returncode else ""
