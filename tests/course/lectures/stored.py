"""Read what the stored lectures say and show.

nbval holds the stored outputs against a fresh run on the real data, so tests can trust them.
"""

import re
from decimal import Decimal
from functools import cache
from pathlib import Path

import nbformat

FOLDER = Path(__file__).parents[3] / "notebooks" / "lectures"
UNITS = sorted(path.stem.removeprefix("lecture-") for path in FOLDER.glob("*.ipynb"))
CHEST_GIRTH_KEYS = ["-2917.3", "16.49", "0.644", "321.1"]

_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?")
_NOT_RESULTS = re.compile(
    r"<!--.*?-->|\]\([^)]*\)|^#+ \d+\.|^\d+\. |[_^]\{[^}]*\}|[_^]\d"
    r"|\b(?:[Ss]ection|[Uu]nit|[Aa]ssignment)s? \d+",
    re.DOTALL | re.MULTILINE,
)


@cache
def lecture(unit):
    return nbformat.read(FOLDER / f"lecture-{unit}.ipynb", as_version=4)


def cells(unit, kind):
    return [cell for cell in lecture(unit).cells if cell.cell_type == kind]


def prose(unit):
    return "\n\n".join(cell.source for cell in cells(unit, "markdown"))


def run_cells(unit, *markers):
    """Run the lecture's imports, then the one code cell that holds each marker."""
    sources = [cell.source for cell in cells(unit, "code")]
    names = {}
    exec("\n".join(re.findall(r"^(?:from|import) .*", sources[0], re.MULTILINE)), names)
    for marker in markers:
        (source,) = [source for source in sources if marker in source]
        exec(source, names)
    return names


def printed(cell):
    """Return the text that a cell shows. A picture's description is left out."""
    return "\n".join(
        output.text if output.output_type == "stream" else output.data["text/plain"]
        for output in cell.get("outputs", [])
        if "image/png" not in output.get("data", {})
    )


def numbers(text):
    text = text.replace("−", "-").replace("{,}", ",")
    return [Decimal(found.replace(",", "")) for found in _NUMBER.findall(text)]


def rounds_to(value, quoted):
    """Say whether `quoted` is `value`, rounded at the last digit that `quoted` gives."""
    place = quoted.as_tuple().exponent
    return value.as_tuple().exponent <= place and abs(value - quoted) <= Decimal(5).scaleb(
        place - 1
    )


def shows(unit, number):
    """Say whether an output shows this number (a string), to at least the digits given."""
    (wanted,) = numbers(number)
    shown = numbers("\n".join(printed(cell) for cell in cells(unit, "code")))
    return any(rounds_to(value, wanted) for value in shown)


def says(unit, number):
    """Say whether the prose quotes this number (a string), to at least the digits given."""
    (wanted,) = numbers(number)
    return any(rounds_to(abs(value), abs(wanted)) for value in numbers(prose(unit)))


def unbacked_numbers(notebook):
    """Return the numbers in the prose that nothing up to the end of their section backs.

    A number is backed by an output that rounds to it, or by the same number in the code (a chosen
    input). Whole numbers up to ten and the credits are exempt, and so is what a cell lists in a
    comment such as `<!-- not computed: 2021, 95 -->`.
    """
    shown, chosen, unbacked = [], set(), []
    for section in sections(notebook):
        for cell in section:
            if cell.cell_type == "code":
                shown += numbers(printed(cell))
                chosen.update(numbers(cell.source))
        for cell in section:
            if cell.cell_type == "markdown":
                unbacked += _unbacked_in(cell.source.partition("## Credits")[0], shown, chosen)
    return unbacked


def sections(notebook):
    sections = [[]]
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and re.match(r"## (?!1\.)", cell.source):
            sections.append([])
        sections[-1].append(cell)
    return sections


def _unbacked_in(text, shown, chosen):
    exempt = numbers(" ".join(re.findall(r"<!-- not computed:(.*?)-->", text, re.DOTALL)))
    text = _NOT_RESULTS.sub(" ", text)
    percentages = numbers(" ".join(re.findall(r"([\d.]+)\\?%", text)))
    for quoted in numbers(text):
        small = quoted.as_tuple().exponent == 0 and abs(quoted) <= 10
        readings = [quoted, quoted.scaleb(-2)] if quoted in percentages else [quoted]
        if small or quoted in exempt or chosen.intersection(readings):
            continue
        # "Falls by 2.2" quotes -2.2, but a minus sign in the prose must be in the output too.
        values = shown if quoted < 0 else map(abs, shown)
        if not any(rounds_to(value, reading) for value in values for reading in readings):
            yield str(quoted)
