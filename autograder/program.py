"""Where the `regcourse` program starts.

Loading the libraries is the longest step of `grade`. So that begins here, on one processor, while
the commands and the grader load on another.
"""

import sys


def main() -> None:
    if sys.argv[1:2] != ["grade"]:
        from autograder import cli

        return cli.main()
    from autograder.sandbox.preloader import preloading

    with preloading() as preloader:
        from autograder import cli

        return cli.main(preloader)
