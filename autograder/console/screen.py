"""What a review shows and asks. Everything printed here is made harmless first."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from rich.text import Text

from autograder.marking.pending import shortened
from autograder.store.gradebook import Standing
from autograder.terminal import console, printable

WIDEST = 100
MOST_NAMES = 4


class Screen:
    """The terminal, or a script on standard input with one reply a line."""

    def __init__(self) -> None:
        self.scripted = not sys.stdin.isatty()
        self._console = console()
        self._console.width = min(self._console.width, WIDEST)
        if not self.scripted:
            with suppress(ImportError):  # Windows edits lines without it
                import readline  # noqa: F401  gives input() editing keys and a history

    def heading(self, title: str) -> None:
        self._console.print()
        self._console.rule(Text(f"── {printable(title)}", "bold"), align="left", style="dim")

    def say(self, text: str = "", style: str = "") -> None:
        self._console.print(Text(printable(text), style))

    def path(self, label: str, path: object) -> None:
        """Print a path on one line, so that it can be copied."""
        self._console.print(Text(printable(f"{label}: {path}"), "dim"), soft_wrap=True)

    def quote(self, text: str, stress: str = "", style: str = "") -> None:
        """Show what someone wrote behind a bar, so that it cannot pass for the program's words."""
        shown = Text(printable(shortened(text).expandtabs(4)), style)
        if stress:
            shown.highlight_words([printable(stress)], "bold reverse")
        for line in shown.wrap(self._console, max(self._console.width - 4, 10)):
            line.rstrip()
            self._console.print(Text.assemble(("  │ ", "cyan"), line))

    def keys(self, *choices: tuple[str, str]) -> None:
        """List what can be typed, never breaking a line inside a choice."""
        line = Text()
        for key, meaning in choices:
            choice = Text.assemble((printable(key), "bold cyan"), f": {printable(meaning)}")
            if line and line.cell_len + 3 + choice.cell_len > self._console.width:
                self._console.print(line)
                line = Text()
            line = Text.assemble(line, "   " if line else "", choice)
        self._console.print(line)

    def ask(self) -> str:
        """Return the next reply. Raises EOFError when there are no more."""
        reply = input("> ").removeprefix("\ufeff").strip()
        if self.scripted:
            print(printable(reply))
        # A byte that is not UTF-8 arrives as half a surrogate pair, which cannot be saved.
        return reply.encode(errors="replace").decode()


def named(students: Sequence[Standing]) -> str:
    """Return the first few students in words."""
    names = [
        f"{each.name} ({each.student})" if each.name else each.student
        for each in students[:MOST_NAMES]
    ]
    more = len(students) - len(names)
    return " ".join(", ".join(names).split()) + (f" and {more} more" if more else "")
