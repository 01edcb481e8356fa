"""Whether what students and markers read agrees with what is graded."""

import re
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import unquote

from autograder.authoring.checking.finding import Finding
from autograder.notebook.cell import TEST_SUFFIX, Cell
from autograder.notebook.outline import Entry
from autograder.notebook.rubric import read_points, rubric_problems

_PROMISED = re.compile(r"^#+ .*\(([\d.,/½ ]+) (?:points?|pts?|marks?)\) *$", re.M | re.I)
_LECTURE = re.compile(r"\]\(\.\./lectures/([^)#\s]+)")


def prompt_findings(
    cells: Sequence[Cell], entries: Sequence[Entry], lectures: Collection[str]
) -> Iterator[Finding]:
    places = {cell.name: number for number, cell in enumerate(cells, 1)}
    titles: dict[str, int] = {}
    for entry in entries:
        at = places[entry.name] - 1
        if not entry.prompt:
            advice = "No Markdown cell stands right above it, so its feedback shows no question."
            yield Finding(at + 1, advice, is_fault=False)
        elif (said := _PROMISED.search(entry.prompt)) and read_points(said[1]) != entry.points:
            worth = f"`{entry.graded_cell}` is worth {entry.points:g}"
            yield Finding(at, f"Its heading gives the points as {said[1]}, but {worth}.")
        elif titles.setdefault(entry.title, at) != at:
            yield Finding(at, f"Cell {titles[entry.title]} has the same heading.", is_fault=False)
        elif other := _function_asked_for(entry, entries):
            asks = f"It asks for `{other}`, and the answer below it is `{entry.name}`."
            yield Finding(at, asks, is_fault=False)
        for problem in rubric_problems(entry) if entry.is_open else ():
            yield Finding(places[entry.name + TEST_SUFFIX], problem, is_fault=False)
    known = set(lectures)
    for number, cell in enumerate(cells, 1):
        for file in map(unquote, _LECTURE.findall(cell.source)):
            if file not in known:
                advice = f"It links to lectures/{file}, which this course does not have."
                yield Finding(number, advice, is_fault=False)
                known.add(file)


def _function_asked_for(entry: Entry, entries: Sequence[Entry]) -> str:
    """Return the other function that a prompt names, if it never names its own."""
    named = re.findall(r"`(\w+)\(", entry.prompt)
    if not entry.is_function or entry.name in entry.prompt:
        return ""
    return next((each.name for each in entries if each.name in named), "")
