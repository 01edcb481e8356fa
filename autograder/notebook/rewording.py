"""How a question differs from what it was in the release that a student was given."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from autograder.notebook.cell import TEST_SUFFIX, Cell, squeezed
from autograder.notebook.restore import Restored
from autograder.notebook.unit import Unit

_ALIKE = 60  # percent


class Rewording(Enum):
    NONE = auto()
    WORDS = auto()  # or it leans on a question that has gone
    FIGURES = auto()  # its numbers or names
    RENAMED = auto()  # it is new, and another has gone


def rewording(name: str, given: Sequence[Cell], draft: Restored) -> Rewording:
    unit, answer, theirs = draft.unit, draft.named(name), {c.name: c for c in given if c.name}
    # A cell that was pasted from another unit comes without its test.
    asked = {
        each for each, cell in theirs.items() if cell.is_answer and each + TEST_SUFFIX in theirs
    }
    gone = asked - unit.by_name.keys()
    if gone and answer.put_back:
        return Rewording.RENAMED
    prompt = unit.cells[unit.cells.index(unit.by_name[name]) - 1]
    now = [_task(replace(prompt, source=text)) for text in prompt.wordings]
    if old := theirs.get(prompt.name):
        then = _task(old if old.is_as_released else prompt)
    else:  # with no checksum, only a task that is still there whole is known to be the same
        then = _task(_likest(prompt, given, unit))
        then = next((each for each in now if each in then), then)
    if _figures(then) not in map(_figures, now):
        return Rewording.FIGURES
    return Rewording.WORDS if then not in now or gone & answer.names.reads else Rewording.NONE


def _likest(prompt: Cell, given: Sequence[Cell], unit: Unit) -> Cell:
    """Return the cell that was this prompt before it lost its label, or else the prompt."""
    from rapidfuzz import fuzz, process

    others = {text for part in unit.cells for text in part.texts} - {*prompt.texts}
    prose = {c.text: c for c in given if not (c.name or c.is_code or c.text in others)}
    best = process.extractOne(prompt.text, list(prose), scorer=fuzz.ratio, score_cutoff=_ALIKE)
    return prose[best[0]] if best else prompt


def _task(prompt: Cell) -> str:
    """Leave out the heading, links and hint, which can change while the task stays the same."""
    asked = "" if prompt.is_code else prompt.source.split("<details>")[0]
    return squeezed(re.sub(r"(?m)^#.*|\[[^\]\n]{0,200}\]\([^)\n]{0,300}\)", "", asked))


def _figures(task: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?|`[^`\n]{1,80}`", task))
