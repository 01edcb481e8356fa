"""The kit carries the `course` package as source, so students can read its comments."""

import re
from decimal import Decimal

from autograder.authoring.new_course import shipped_units
from course.data_files import PACKAGE
from tests import support

NUMBER = r"(?<![\w.#])\d+(?:\.\d+)?(?!\w)"
# These say how many rows a table has, and what its file's digest is.
DESCRIBE_DATA = ("data.py", "data_files.py")


def digits(number):
    """Return three significant digits, wherever the point is. Fewer would match by chance."""
    significant = Decimal(number).normalize().as_tuple().digits
    return f"{Decimal(number):.2e}".partition("e")[0] if len(significant) >= 3 else None


def test_no_comment_gives_a_number_of_a_model_sentence():
    cells = (cell.source for unit in shipped_units() for cell in support.source(unit).cells)
    solved = (text.partition("BEGIN SOLUTION")[2] for text in cells if "[____]" in text)
    blanks = " ".join(blank for text in solved for blank in re.findall(r"\[(.*?)\]", text))
    keys = set(map(digits, re.findall(NUMBER, blanks))) - {None}
    assert len(keys) >= 25
    told = [
        (path.name, number)
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".toml") and path.name not in DESCRIBE_DATA
        for line in path.read_text(encoding="utf-8").splitlines()
        for number in re.findall(NUMBER, "".join(re.findall(r'(?:# |""").*', line)))
        if digits(number) in keys
    ]
    assert not told
