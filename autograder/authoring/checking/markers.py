"""The lines at which nbgrader cuts. It passes over a mistyped one, and hands out what follows."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import DamerauLevenshtein

from autograder.authoring.checking.finding import Finding
from autograder.notebook.cell import BEGIN_HIDDEN, Cell

_SOLUTION, _HIDDEN, _SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
_MARKERS = [f"{end} {part}" for part in (_SOLUTION, _HIDDEN, _SCHEME) for end in ("BEGIN", "END")]
_OTHER_WORDS = {"START": "BEGIN", "STOP": "END", "END OF": "END"}
_MOST_TYPOS = 2
_RUBRIC_ITEM = re.compile(r"^# *[\d.]+ points?:", re.MULTILINE)


def marker_findings(cells: Sequence[Cell]) -> Iterator[Finding]:
    for number, cell in enumerate(cells, 1):
        if fault := _mistyped(cell) or _unpaired(cell) or _out_of_place(cell):
            yield Finding(number, fault)
        elif cell.is_answer and cell.is_code and f"BEGIN {_SOLUTION}" not in cell.source:
            advice = "It has no `### BEGIN SOLUTION`, so students get it as an empty cell."
            yield Finding(number, advice, is_fault=False)


def _mistyped(cell: Cell) -> str:
    for line in map(str.strip, cell.source.splitlines()):
        if any(marker in line for marker in _MARKERS):
            continue
        if not (line.startswith("#") or line.isupper()):
            continue
        words = " ".join(re.findall(r"[A-Z]+", line.upper()))
        for other, ours in _OTHER_WORDS.items():
            words = re.sub(rf"^{other}\b", ours, words)
        typos, meant = min((DamerauLevenshtein.distance(words, each), each) for each in _MARKERS)
        if typos <= _MOST_TYPOS and (cell.is_code or cell.is_answer or not typos):
            return f"`{line}` is not a marker that nbgrader knows. Write `### {meant}`."
    return ""


def _unpaired(cell: Cell) -> str:
    for part in (_SOLUTION, _HIDDEN, _SCHEME):
        is_open = False
        for end in re.findall(rf"(BEGIN|END) {part}", cell.source):
            if end == "END" and not is_open:
                return f"`### END {part}` has no `### BEGIN {part}` above it."
            if end == "BEGIN" and is_open:
                break
            is_open = end == "BEGIN"
        if is_open:
            return f"`### BEGIN {part}` has no `### END {part}` to close it."
    return ""


def _out_of_place(cell: Cell) -> str:
    set_it = "Set its type in the Create Assignment panel."
    if f"BEGIN {_SOLUTION}" in cell.source and not cell.is_answer:
        return f"It holds a solution, but its type is not Autograded answer. {set_it}"
    if f"BEGIN {_HIDDEN}" in cell.source:
        if not cell.is_code:
            return "It holds a hidden test, but it is not a code cell."
        if cell.is_answer or not cell.marks.get("grade"):
            return f"It holds a hidden test, but its type is not Autograder tests. {set_it}"
    shown = re.sub(rf"(?s)BEGIN {_HIDDEN}.*?END {_HIDDEN}", "", cell.source)
    if cell.is_test and (re.search(r"\bhidden\.\w+\(", shown) or _RUBRIC_ITEM.search(shown)):
        return (
            "Students would see its hidden test or rubric. Put all of that between "
            f"`{BEGIN_HIDDEN}` and `### END {_HIDDEN}`."
        )
    return ""
