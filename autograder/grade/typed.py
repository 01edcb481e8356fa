"""A typed number reads no name. It draws on the cell that printed it, and follows that cell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from autograder.notebook.cell import Cell
from autograder.notebook.outline import Entry
from autograder.questions.result import Result
from autograder.sandbox.wire import Output
from course.sentences.judging.digits import agrees, given

_NUMBER = re.compile(r"(?<![\w.])\d{1,12}(?:\.\d{1,17})?(?:e[-+]\d\d)?(?!\d)")
_MOST_TYPED, _MOST_CELLS, _MOST_SHOWN = 20, 50, 10_000
Printed = list[list[float]]  # the numbers on each line of a cell's outputs


@dataclass(frozen=True)
class Copied:
    """A typed number, and where it was printed."""

    text: str
    cell: Cell
    line: int
    place: int
    among: int  # how many numbers that line had
    scale: int  # 100 if a share was typed as a percentage


def printed(outputs: Sequence[Output]) -> Printed:
    text = "\n".join(each.text for each in outputs if each.kind not in ("error", "stderr"))
    return [list(map(float, _NUMBER.findall(line))) for line in text[:_MOST_SHOWN].splitlines()]


def copied(
    entry: Entry, answer: Cell, result: Result, outputs: Mapping[Cell, Sequence[Output]]
) -> list[Copied]:
    """Return the numbers in the wrong parts of an answer that these cells show."""
    if result.is_right or entry.is_function:
        return []
    blanks = result.details.get("blanks", ())
    wrong = (
        " ".join(b["text"] for b in blanks if b["verdict"] != "right") if blanks else answer.source
    )
    typed = {*_NUMBER.findall(wrong)[:_MOST_TYPED]} & {*_NUMBER.findall(answer.source)}
    # In code a short number is likelier a constant than a result.
    typed = {
        n for n in typed if given(Decimal(n)) >= (2 if blanks else 3) and n not in entry.prompt
    }
    found = {}
    for cell in [each for each in outputs if typed and each is not answer][-_MOST_CELLS:]:
        for line, numbers in enumerate(printed(outputs[cell])):
            for (place, number), text, scale in product(enumerate(numbers), typed, (100, 1)):
                meant = scale == 1 or f"{text}%" in wrong
                near = abs(float(text) - number * scale) <= float(text) / 10
                if meant and near and agrees(Decimal(text), number * scale):  # the last one wins
                    found[text] = Copied(text, cell, line, place, len(numbers), scale)
    return sorted(found.values(), key=lambda each: each.text)


def retyped(answer: Cell, numbers: Sequence[Copied], shown: Mapping[Cell, Printed]) -> str | None:
    """Return the answer's code with what those places show now, or None if they cannot be found."""
    now = {}
    for each in numbers:
        line = next(iter(shown.get(each.cell, [])[each.line :]), [])
        if len(line) != each.among:
            return None
        if not agrees(Decimal(each.text), value := line[each.place] * each.scale):
            now[each.text] = f"{value:.10g}"
    return _NUMBER.sub(lambda n: now.get(n[0], n[0]), answer.source) if now else answer.source
