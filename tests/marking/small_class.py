"""An invented class with one of each kind of hold, and ways to review it."""

from typer.testing import CliRunner

from autograder.cli import app
from autograder.store.gradebook import standing
from tests.pages.made_up import words

UNIT = "03-least-squares"
FLUMPHS = ["sum", "flumphs", "small"]
HELD_CODE = {
    "slope": "def slope(x, y):\n    return x.corr(y)",
    "intercept": "def intercept(x, y):\n    import my\n    return my.m(y) - slope(x, y) * my.m(x)",
    "r_squared": None,
    "sigma": None,
}
ANSWERS = {
    "ann": {"criterion": ["sum", "zorbles", "small"], "why_qr": "\x1b[2J[red]Squares\u202e"},
    "bo": {"criterion": FLUMPHS, "why_qr": "It loses digits.", **HELD_CODE},
    "cy": {"criterion": FLUMPHS, "why_qr": "It  loses\ndigits. ", **HELD_CODE},
}
# The order of asking: flumphs, zorbles, intercept (bo, cy), why_qr (bo, cy), why_qr (ann), pat.
TO_OPEN = ("n", "n")
TO_FILE = (*TO_OPEN, "n")


def review(*replies, options=(), fails=False):
    arguments = ["review", UNIT, *options]
    done = CliRunner().invoke(app, arguments, input="".join(f"{reply}\n" for reply in replies))
    assert bool(done.exit_code) == fails, (done.output, done.exception)
    return done


def mark(folder, student, question):
    return next(m for m in standing(folder, UNIT, student).marks if m.entry.name == question)


def on_page(folder, student, selector):
    return words(folder.feedback(student, UNIT).read_text("utf-8"), selector)
