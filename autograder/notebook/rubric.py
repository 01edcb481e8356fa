"""Read an open question's rubric, as the comments in the hidden part of its test cell give it.

1 point: the same animals land in both parts.
  Students see: Says what is wrong with splitting by row.
Any other line is guidance for the marker.
"""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from autograder.notebook.outline import Entry

_AMOUNT = r"(?:\d{1,4} )?\d{1,4}/[1-9]\d?|\d{0,4}[.,]\d{1,6}|\d{0,4}½|\d{1,4}"
_POINTS = re.compile(rf"([-+−–]?)({_AMOUNT})", re.ASCII)
# A dash with a space after it is a bullet, and one without is a minus.
_ITEM = re.compile(
    rf"(?:[-*•] +|\d+[.)] +)?[(\[]?(?P<points>[-+−–]?(?:{_AMOUNT})) ?(?:points?|pts?|marks?)\b\.?"
    r"(?: *[)\]] *:?| *[:–—]| +-| (?=for |if ))\s*(?P<text>\S.*)",
    re.IGNORECASE,
)
_FOR_STUDENTS = re.compile(r"students? sees? *: *(.*)", re.IGNORECASE)
_LIKE_AN_ITEM = re.compile(r"\W*[\d½][\d.,/ ]*(?:points?|pts?|marks?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class RubricItem:
    points: float  # below 0 for a deduction
    text: str  # for markers. It may state the answer.
    for_students: str = ""  # the only wording that a student sees; without it they see none


@dataclass(frozen=True)
class Rubric:
    items: tuple[RubricItem, ...] = ()
    guidance: tuple[str, ...] = ()  # the lines that belong to no item


def read_points(typed: str) -> float | None:
    """Read 1, -0.5, 1,5, 1 1/2 or ½. Return None for anything else."""
    if not (found := _POINTS.fullmatch(typed.strip())):
        return None
    size = sum(map(Fraction, found[2].replace(",", ".").replace("½", " 1/2").split()))
    return float(size if found[1] in ("", "+") else -size)


def read_rubric(comments: str) -> Rubric:
    """Read `Entry.rubric`. An indented line goes on with the item above it."""
    items: list[RubricItem] = []
    guidance: list[str] = []
    open_part, depth = "", 0  # the field that a further line would add to, and its indent
    for raw in comments.expandtabs(4).splitlines():
        line = " ".join(raw.split())
        indent = len(raw) - len(raw.lstrip())
        if line.startswith("#") or not line:
            open_part = ""
        elif item := _ITEM.fullmatch(line):
            items.append(RubricItem(read_points(item["points"]) or 0.0, item["text"]))
            open_part, depth = "text", indent
        elif (shown := _FOR_STUDENTS.fullmatch(line)) and open_part == "text":
            items[-1] = replace(items[-1], for_students=shown[1])
            open_part, depth = "for_students", indent
        # Only a deeper line adds to what students see, so a note to markers never joins it.
        elif open_part and indent > depth and not shown:
            longer = f"{getattr(items[-1], open_part)} {line}".strip()
            last, is_text = items[-1], open_part == "text"
            items[-1] = (
                replace(last, text=longer) if is_text else replace(last, for_students=longer)
            )
        else:
            guidance.append(line)
            open_part = ""
    return Rubric(tuple(items), tuple(guidance))


def rubric_problems(entry: Entry) -> list[str]:
    """Say what would trouble the marking of this open question. Each is a whole sentence."""
    rubric, problems = read_rubric(entry.rubric), []
    for line in rubric.guidance:
        if _FOR_STUDENTS.match(line):
            problems.append(f"“{line}” does not come straight after an item, so nobody sees it.")
        elif _LIKE_AN_ITEM.match(line):
            problems.append(f"“{line}” is not read as an item. Write it as “1 point: …”.")
    most = sum(item.points for item in rubric.items if item.points > 0)
    if not rubric.items:
        problems.append("The rubric has no item such as “1 point: …”.")
    elif round(most - entry.points, 6) < 0:
        problems.append(f"The rubric's items add up to {most:g} of {entry.points:g} points.")
    return problems
