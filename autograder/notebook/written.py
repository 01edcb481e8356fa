"""What a student wrote for each question, wherever in the notebook it was typed."""

import ast
import hashlib
import itertools
import keyword
import re
from collections.abc import Iterable, Mapping, Sequence

from autograder.notebook.cell import Cell, squeezed
from autograder.notebook.outline import Entry
from autograder.notebook.restore import Restored
from course.names import statements

MAX_LETTERS = 20_000
_A_SENTENCE = 8  # words
_NUMBERED = re.compile(
    r"(?im)^[#*_\"' ]{0,9}(?:answer to )?q(?:uestion)?[.# ]{0,2}(\d+)\b(?![ ,]*\w* ?=)"
)
_KEYWORD = re.compile(rf"\b(?:{'|'.join(keyword.kwlist)})\b")
# Outside comments and strings, Python never has two names side by side.
_PROSE = re.compile(r"#.{0,3}\w|[^\W\d] [^\W\d]|[^\x00-\x7f]{4}")
# What a remark lacks, and an answer has. Code that is commented out has been withdrawn.
_NUMBER = re.compile(r"\d[.,]\d|\d{4}")
_WORKED = re.compile(rf"{_NUMBER.pattern}|\w ?= ?\S|\w\(|\(picture ")
_LOOKS = {"head", "tail", "info", "describe", "summary", "columns", "shape", "dtypes", "help"}


def cells_by_question(draft: Restored) -> dict[str, list[Cell]]:
    """Return each question's cells in order. An open question that nobody need read has none."""
    added, found = _added_by_question(draft), {}
    parts = _parts_of_report(draft, added) if draft.unit.takes_own_data else {}
    for entry in draft.unit.entries:
        answer, beside = draft.named(entry.name), set(added[entry.name])
        found[entry.name] = (
            parts.get(entry.name) or _open_answer(draft, answer, added[entry.name])
            if entry.is_open
            else [
                cell
                for cell in draft.cells
                if cell is answer
                or (cell.is_added and not cell.fills and (cell in beside or cell.binds(entry.name)))
            ]
        )
    return found


def as_text(cells: Iterable[Cell]) -> str:
    text = "\n\n".join(filter(None, (cell.source.strip() for cell in cells)))
    if len(text) <= MAX_LETTERS:
        return text
    # So that a change in the part that is left out still makes it another answer.
    version = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
    return f"{text[:MAX_LETTERS]}\n… (version {version})"


def has_unseen_work(entry: Entry, cells: Sequence[Cell], draft: Restored) -> bool:
    """Say whether a question that its test finds blank shows signs of an answer in these cells.

    A sentence in Markdown or in a comment, or a value under another name, leaves the answer's own
    name empty. A remark, an import or a look at a table answers nothing.
    """
    released = draft.unit.by_name[entry.name]
    known = {squeezed(line) for line in released.source.splitlines()}
    given = set(map(ast.dump, statements(released.source)))
    for cell in cells:
        new = [line for line in cell.source.splitlines() if squeezed(line) not in known]
        code = statements(cell.source) if cell.is_code else ()
        words = "\n".join(line.partition("#")[2] if cell.is_code else line for line in new)
        if entry.is_function and not cell.is_answer:  # nothing but a function answers for one
            code = tuple(each for each in code if isinstance(each, ast.FunctionDef))
        if any(_does_work(each) and ast.dump(each) not in given for each in code):
            return True
        if entry.kind == "sentence" and len(words.split()) > 3:
            return True
        if _NUMBER.search(words) if cell.is_code else _WORKED.search(words):
            return True
    frame = _words(released.source)
    return len(frame) >= _A_SENTENCE and any(
        len(frame & _words(cell.source)) > 0.6 * len(frame) and cell.text != released.text
        for cell in draft.cells
        if cell.is_added
    )


def _does_work(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(body=body):
            return any(map(_does_work, body[ast.get_docstring(statement) is not None :]))
        case ast.Expr(ast.Call(ast.Name("print" | "display"), shown)):
            return any(_does_work(ast.Expr(each)) for each in shown)
        case ast.Expr(
            ast.Attribute(attr=name) | ast.Call(ast.Attribute(attr=name) | ast.Name(name))
        ):
            return name not in _LOOKS
        case ast.Expr(value) | ast.Return(value) | ast.Assign(value=value):
            blank = value is None or (isinstance(value, ast.Constant) and value.value is ...)
            return not blank and not (
                isinstance(statement, ast.Expr) and isinstance(value, ast.Name)
            )
    return not isinstance(statement, ast.Import | ast.ImportFrom | ast.Pass | ast.Raise)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text[:MAX_LETTERS].lower()))


def _added_by_question(draft: Restored) -> dict[str, list[Cell]]:
    """A question has the cells up to the instructor's next text, and any headed by its number."""
    added: dict[str, list[Cell]] = {entry.name: [] for entry in draft.unit.entries}
    prompts = {before: part.name for before, part in itertools.pairwise(draft.unit.cells)}
    numbered = {each.title.partition(".")[0]: each.name for each in draft.unit.entries}
    current = ""
    for cell in draft.cells:
        if cell.origin is None:
            cited = map(numbered.get, _NUMBERED.findall(cell.source[:MAX_LETTERS]))
            for name in dict.fromkeys([current, *cited]):
                if name in added:
                    added[name].append(cell)
        elif not cell.is_test:
            current = cell.name if cell.is_answer else prompts.get(cell.origin, "")
    return added


def _parts_of_report(draft: Restored, added: Mapping[str, Sequence[Cell]]) -> dict[str, list[Cell]]:
    """Every cell of a report is read: one outside the open parts goes with the next, or the last.

    A part with nothing under its own heading is left out.
    """
    own = [c for c in draft.cells if c.text and not (c.fills or c.untouched)]
    own = [c for c in own if c.is_added or c.is_answer]
    names = [entry.name for entry in draft.unit.entries if entry.is_open]
    parts = {name: {draft.named(name), *added[name]}.intersection(own) for name in names}
    parts = {name: cells for name, cells in parts.items() if cells}
    placed, current = set[Cell]().union(*parts.values()), next(reversed(parts), "")
    for cell in reversed(own) if parts else ():
        if cell in placed:
            current = next(name for name in reversed(parts) if cell in parts[name])
        else:
            parts[current].add(cell)
    return {name: [cell for cell in own if cell in cells] for name, cells in parts.items()}


def _open_answer(draft: Restored, answer: Cell, added: Sequence[Cell]) -> list[Cell]:
    beside = [cell for cell in added if _is_prose(cell, draft)]
    # Code under an answer is part of it: a plot that the words speak of, or a project's analysis.
    working = [cell for cell in added if _is_prose(cell, draft) or _is_working(cell, draft)]
    if answer.text and not answer.untouched:
        return [cell for cell in draft.cells if cell is answer or cell in working]
    if answer.origin in draft.later:
        return working
    # A needless look costs a person seconds. An answer that is overlooked costs its points.
    place = draft.cells.index(answer)
    elsewhere = beside or [
        cell
        for at, cell in enumerate(draft.cells)
        if cell.is_added and _may_answer(cell, answer.name, at > place, draft)
    ]
    above = [cell for cell in draft.cells[:place] if cell.is_answer][-1:]
    elsewhere = elsewhere or [cell for cell in above if cell.is_code and _has_a_sentence(cell)]
    if elsewhere:
        draft.note("Text in another cell was taken for the answer", answer)
    chosen = {*elsewhere, *working}
    return [cell for cell in draft.cells if cell in chosen]


def _is_working(cell: Cell, draft: Restored) -> bool:
    """Say whether this is code of the student's own that does something, and answers no test."""
    if not cell.is_code or cell.fills or any(part.text == cell.text for part in draft.unit.cells):
        return False
    tested = (e.name for e in draft.unit.entries if not (e.is_open or e.is_whole_run))
    answers_another = any(map(cell.binds, tested))
    return not answers_another and any(map(_does_work, statements(cell.source)))


def _may_answer(cell: Cell, name: str, is_below: bool, draft: Restored) -> bool:
    """Say whether a cell outside an open question could be its answer."""
    if cell.is_code:
        return cell.binds(name) or (is_below and _has_a_sentence(cell))
    long_enough = len(cell.source.split()) >= _A_SENTENCE or bool(cell.pictures)
    return _is_prose(cell, draft) and (is_below or long_enough)


def _has_a_sentence(code: Cell) -> bool:
    """Say whether the student wrote a sentence or more in the comments of this code."""
    released = code.origin.source if code.origin else ""
    own = [text for text in re.findall(r"#(.*)", code.source[:MAX_LETTERS]) if text not in released]
    return len(" ".join(own).split()) >= _A_SENTENCE


def _is_prose(cell: Cell, draft: Restored) -> bool:
    if not cell.text or any(cell.text in part.texts for part in draft.unit.cells):
        return False
    if not cell.is_code:
        return True
    lines = cell.source[:MAX_LETTERS].splitlines()
    code = "\n".join(line for line in lines if not line.lstrip().startswith(("%", "!")))
    return bool(_PROSE.search(_KEYWORD.sub(";", code)))
