"""Where the `regcourse` program starts.

Loading the libraries is the longest step of `grade`. So that begins here, on one processor, while
the commands and the grader load on another.
"""

import sys
from contextlib import ExitStack


def main() -> None:
    with ExitStack() as stack:
        if sys.argv[1:2] == ["grade"]:
            from autograder.sandbox.preloader import preloading

            stack.enter_context(preloading())
        from autograder import cli

        cli.main()
