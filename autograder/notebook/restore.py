"""Put the instructor's cells back around a student's work, which keeps the order that it had."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograder.notebook.added_later import added_later
from autograder.notebook.cell import TEST_SUFFIX, Cell, squeezed
from autograder.notebook.unit import Unit
from course.names import misspelling
from course.record import SUMMARY_CELL

_FENCE = re.compile(r"^```.*\n?", re.MULTILINE)
_ALIKE = 85  # percent
_RECOGNIZED = "Cells that had lost their labels were recognized"
_TWICE = "Cells that appeared twice were graded as the notebook runs"
_PUT_BACK = "Cells that were deleted or out of place were put back"


@dataclass
class Restored:
    """A notebook under repair. `done` has the cells to which each kind of repair was made."""

    unit: Unit
    cells: list[Cell] = field(default_factory=list)
    done: dict[str, list[str]] = field(default_factory=dict)
    later: set[Cell] = field(default_factory=set)  # cells that the student's release did not have

    def note(self, repair: str, part: Cell) -> None:
        if (part.origin or part) in self.later:
            return
        names = self.done.setdefault(repair, [])
        if (name := part.name or "a text cell") not in names:
            names.append(name)

    def repairs(self) -> list[str]:
        return [f"{repair}: {_some(names)}." for repair, names in self.done.items()]

    def places(self, part: Cell | None) -> list[int]:
        """Return where the cells are that stand for this released one."""
        return [place for place, cell in enumerate(self.cells) if part and cell.origin is part]

    def named(self, name: str) -> Cell:
        return self.cells[self.places(self.unit.by_name[name])[0]]

    def disown(self, place: int) -> None:
        """Make a cell one of the student's own."""
        self.cells[place] = replace(self.cells[place], origin=None, metadata={}, untouched=False)


def restore(cells: Sequence[Cell], unit: Unit) -> Restored:
    draft = Restored(unit)
    # Answer cells are known by what they define, and twins by their place.
    texts = [text for part in unit.cells for text in part.texts]
    by_text = {t: p for p in unit.cells if not p.is_answer for t in p.texts if texts.count(t) == 1}
    twins = {text for text in texts if text and texts.count(text) > 1}
    for cell in cells:
        twin = None if cell.name or cell.text not in twins else _next_twin(draft, cell)
        _take(draft, cell, unit.by_name.get(cell.name) or twin or _known_by_text(cell, by_text))
    draft.later = added_later(unit.cells, cells, {cell.origin for cell in draft.cells})
    for part in unit.cells:
        if part.is_answer:
            _keep_one_answer(draft, part)
        elif not part.is_test or part.name == SUMMARY_CELL:
            _keep_first(draft, part)
    for part in unit.cells:
        if part.is_answer and (part.is_code or part not in draft.later):
            _find_answer(draft, part)
    for part in unit.cells:
        places = draft.places(part)
        if part.is_test and places and places < draft.places(_answer_to(part, unit)):
            del draft.cells[places.pop()]
        if not places:
            _put_back(draft, part)
    for part, following in itertools.pairwise(unit.cells):
        if part.is_answer and following.is_code and not (following.is_test or following.is_answer):
            _lift_above(draft, part, following)
    for entry in unit.entries:
        _mend_spelling(draft, entry.name)
    if not any(cell.name for cell in cells):  # that is an editor's doing, and no damage
        draft.done.pop(_RECOGNIZED, None)
    return draft


def _next_twin(draft: Restored, cell: Cell) -> Cell | None:
    """Return the released cell with this text that is due next, with at most answers between."""
    last = next((each.origin for each in reversed(draft.cells) if each.origin), None)
    rest = draft.unit.cells[draft.unit.cells.index(last) + 1 if last else 0 :]
    due = next((part for part in rest if not part.is_answer), None)
    return due if due and cell.text in due.texts else None


def _known_by_text(cell: Cell, by_text: dict[str, Cell]) -> Cell | None:
    if cell.text in by_text or cell.name or cell.is_code:
        return by_text.get(cell.text)
    # Prose that was reworded since it was handed out, or that the student added to.
    from rapidfuzz import fuzz, process

    prose = {text: part for text, part in by_text.items() if text and not part.is_code}
    if best := process.extractOne(cell.text, list(prose), scorer=fuzz.ratio, score_cutoff=_ALIKE):
        return prose[best[0]]
    return next((part for text, part in prose.items() if cell.text.startswith(text)), None)


def _standing_for(part: Cell, cell: Cell, unit: Unit) -> Cell:
    """Return the student's text in an answer cell, and the instructor's in any other."""
    if not part.is_answer:
        source = unit.solved.get(part.name, part).source if part.is_test else part.source
        return replace(part, source=source, origin=part, saved=cell.saved)
    source = _FENCE.sub("", cell.source) if part.is_code and not cell.is_code else cell.source
    untouched = cell.is_as_released or squeezed(source) == part.text
    own = replace(cell, kind=part.kind, source=source, metadata=part.metadata)
    return replace(own, origin=part, untouched=untouched)


def _take(draft: Restored, cell: Cell, part: Cell | None) -> None:
    if part is None:
        # A cell as it was released belongs to a question that has since been removed.
        if not cell.is_as_released and (cell.is_code or not cell.is_locked):
            draft.cells.append(replace(cell, metadata={}))
        return
    if cell.name != part.name:
        draft.note(_RECOGNIZED, part)
    if cell.kind != part.kind:
        draft.note("Cells whose type was changed were changed back", part)
    taken = _standing_for(part, cell, draft.unit)
    if part.is_answer or cell.is_as_released or cell.text in (*part.texts, taken.text):
        draft.cells.append(taken)
    else:
        draft.note("Read-only cells that were edited were restored", part)
        draft.cells += _with_edits(part, taken, replace(cell, kind=part.kind, metadata={}))


def _with_edits(part: Cell, taken: Cell, own: Cell) -> list[Cell]:
    """Keep what was typed into a read-only cell, as some editors allow, in a cell beside it."""
    original = {squeezed(line) for text in part.wordings for line in text.splitlines()}
    lines = (_FENCE.sub("", own.source) if part.is_code else own.source).splitlines()
    added = "\n".join(line for line in lines if squeezed(line) not in original)
    if not added.strip():
        return [taken]
    if not part.is_code:
        return [taken, replace(own, source=added)]
    own = replace(own, source="\n".join(lines))
    only_added = original - {""} <= {squeezed(line) for line in lines}
    return [taken, own] if only_added and not part.is_test else [own, taken]


def _keep_first(draft: Restored, part: Cell) -> None:
    for place in reversed(draft.places(part)[1:]):
        draft.note(_TWICE, part)
        if part.is_code:
            draft.disown(place)
        else:
            del draft.cells[place]


def _keep_one_answer(draft: Restored, part: Cell) -> None:
    """Every copy of an answer still runs. The last one with a test below it is the one tested."""
    test = draft.unit.by_name.get(part.name + TEST_SUFFIX)
    copies, tests = draft.places(part), draft.places(test)
    if len(copies) > 1:
        draft.note(_TWICE, part)
    if test and len(tests) > 1:
        draft.note("Test cells that appeared twice were run once", test)
    likely = [place for place in copies if draft.cells[place].binds(part.name)] or copies
    tested = [place for place in likely if tests and place < tests[-1]]
    answer = max(tested or likely, default=-1)
    for place in set(copies) - {answer}:
        draft.disown(place)
    kept = next((place for place in tests if place > answer), None)
    for place in reversed(tests):
        if place != kept:
            del draft.cells[place]


def _find_answer(draft: Restored, part: Cell) -> None:
    """Take a cell of the student's own for an answer cell that is missing or untouched."""
    here, cells = draft.places(part), draft.cells
    if here and not (part.is_code and cells[here[0]].untouched):
        return
    own = [place for place in _range_of(draft, part) if cells[place].is_added]
    if part.is_code:
        own = [place for place in own if cells[place].binds(part.name)]
        own = [place for place in own if cells[place].is_code] or ([] if here else own)
        # Without its test the range may take in the whole notebook, where names get reused.
        own = own[-1:] if draft.places(draft.unit.by_name.get(part.name + TEST_SUFFIX)) else own[:1]
    else:
        own = [place for place in own if not cells[place].is_code]
    if not own:
        return
    cells[own[0]] = _standing_for(part, cells[own[0]], draft.unit)
    draft.note("Answers typed in a new cell were graded" if here else _RECOGNIZED, part)
    if here:
        del cells[here[0]]  # the placeholder, which could overwrite the answer


def _range_of(draft: Restored, part: Cell) -> range:
    """Return the places between the cells that came before and after this one's question."""
    parts = draft.unit.cells
    index = parts.index(part)
    # A function may be typed above its prompt. Prose there belongs to the question before.
    before = (each for each in reversed(parts[:index]) if each.is_code or not part.is_code)
    start = next((places[0] + 1 for each in before if (places := draft.places(each))), 0)
    after = (draft.places(each) for each in parts[index + 1 :])
    return range(start, next((places[0] for places in after if places), len(draft.cells)))


def _answer_to(test: Cell, unit: Unit) -> Cell | None:
    return unit.by_name.get(test.name.removesuffix(TEST_SUFFIX))


def _put_back(draft: Restored, part: Cell) -> None:
    unit, index = draft.unit, draft.unit.cells.index(part)
    if part.name == SUMMARY_CELL:  # earlier releases had none, and grading never runs it
        draft.cells.append(replace(_standing_for(part, part, unit), put_back=True))
        return
    place = draft.places(unit.cells[index - 1])[0] + 1 if index else 0
    following = unit.cells[index + 1] if index + 1 < len(unit.cells) else None
    if part.is_test:
        place = max([place, *(each + 1 for each in draft.places(_answer_to(part, unit)))])
    elif following and following.is_answer and not part.is_code and draft.places(following):
        place = draft.places(following)[0]
    while part in draft.later and place < len(draft.cells) and draft.cells[place].is_added:
        place += 1  # the student's own cells stay with the question above
    # An empty answer cell, since a placeholder could overwrite an answer given elsewhere. One that
    # is not a question's, such as the student's id, comes back whole: the set-up cell needs it.
    given = Cell(part.kind, "") if part.name + TEST_SUFFIX in unit.by_name else part
    draft.cells.insert(place, replace(_standing_for(part, given, unit), put_back=True))
    emptied = "Answer cells that could not be found were put back empty"
    draft.note(emptied if part.is_answer else _PUT_BACK, part)


def _lift_above(draft: Restored, part: Cell, set_up: Cell) -> None:
    """The set-up cell needs the student's id, which its author will have run first."""
    [place], [needed_at] = draft.places(part), draft.places(set_up)
    if place > needed_at:
        draft.cells.insert(needed_at, draft.cells.pop(place))
        draft.note(_PUT_BACK, part)


def _mend_spelling(draft: Restored, name: str) -> None:
    """If an answer's cell leaves its name empty and fills one very like it, take that one."""
    answer, unit = draft.named(name), draft.unit
    if answer.is_code and (other := misspelling(name, answer.names.binds - unit.by_name.keys())):
        mended = Cell("code", f"{name} = {other}", fills=name)
        draft.cells.insert(draft.cells.index(answer) + 1, mended)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - 4} more" if len(names) > 5 else ""
    return ", ".join(names[:4] if more else names) + more
