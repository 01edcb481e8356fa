"""Whether this machine can confine students' code. `ways` does the confining."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache

from autograder.sandbox import readable
from autograder.sandbox.scratch import Scratch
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
        command = [sys.executable, "-P", "-m", f"{__package__}.ways", str(scratch.root)]
        environment = os.environ | {"PYTHONPATH": readable.search_path()}
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    finally:
        scratch.remove()
    return done.stderr.strip().rpartition("\n")[2] or "its trial failed" if done.returncode else ""
