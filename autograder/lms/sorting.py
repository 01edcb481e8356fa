"""Find the one notebook to grade among a student's files, and account for all the others."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from autograder.lms.archive import (
    MAX_NOTEBOOK_BYTES,
    MB,
    ArchiveError,
    File,
    files_inside,
    is_clutter,
)
from autograder.notebook.cell import Cell
from autograder.notebook.identify import identify
from autograder.notebook.ipynb import CannotGradeError, submitted_cells
from autograder.notebook.named_files import files_meant
from autograder.notebook.unit import Unit
from autograder.store.submitted import MAX_OTHER_FILES, OTHER_FILES
from course.own_data import is_data_file

CLUTTER = "left by an operating system, an editor or the LMS"
_NO_QUESTION = "names none of the questions"
_KEPT = f", but kept in {OTHER_FILES}/ in case it holds an answer"
_MAX_CANDIDATES = 100
_DOCUMENTS = {
    "pdf",
    "doc",
    "docx",
    "odt",
    "rtf",
    "pages",
    "txt",
    "md",
    "html",
    "htm",
    "py",
    "png",
    "jpg",
    "jpeg",
    "heic",
}
_KIT_PAGES = ("start.md", "readme.md", "r-to-python.md")


class Fate(StrEnum):
    COLLECTED = "collected"
    IGNORED = "ignored"
    HELD = "held"


@dataclass(frozen=True)
class Line:
    """What became of one file."""

    path: str
    fate: Fate
    why: str = ""
    student: str = ""


@dataclass(frozen=True)
class Candidate:
    file: File
    content: bytes
    is_assignment: bool = False  # a copy of the unit's own notebook


@dataclass(frozen=True)
class Choice:
    candidates: list[Candidate]  # exactly one, unless there is a cause
    cause: str  # why a person must look, or ""
    lines: list[Line] = field(default_factory=list)
    other_unit: str = ""  # the unit that the chosen notebook is from, if not this one
    documents: list[Candidate] = field(default_factory=list)  # that may hold answers too


def choose(files: list[File], unit: Unit) -> Choice:
    documents: list[Candidate] = []
    data: list[File] = []
    candidates, lines = _candidates(files, documents, data)
    unread = [line for line in lines if line.fate is Fate.HELD]
    read = {each.file.path: _cells(each.content) for each in candidates}
    known = {path: identify(cells, unit) for path, cells in read.items() if cells}
    ours = [each for each in known.values() if not each.problem]

    def why_not(path: str) -> str:
        if not ours or (found := known.get(path)) is None:
            return ""
        if found.other:
            return f"a copy of the {' '.join(found.other)}"
        if found.untouched and not all(each.untouched for each in ours):
            return "an untouched copy of the assignment"
        return "" if found.questions else _NO_QUESTION

    kept: list[Candidate] = []
    for each in candidates:
        repeated = any(each.content == other.content for other in kept)
        if why := "the same as another file" if repeated else why_not(each.file.path):
            if why == _NO_QUESTION and len(documents) < MAX_OTHER_FILES:
                documents.append(each)
                why += _KEPT
            lines.append(Line(each.file.path, Fate.IGNORED, why))
        else:
            kept.append(replace(each, is_assignment=known.get(each.file.path) in ours))

    if unit.takes_own_data:
        cells = [cell for each in kept for cell in read[each.file.path]]
        own = _own_data(data, cells, MAX_OTHER_FILES - len(documents))
        fates = {file.path: _keep_data(file, documents) for file in own}
        lines = [fates.get(line.path, line) for line in lines]
    if len(kept) == 1 and not unread:
        path = kept[0].file.path
        kind, other = (path in known and known[path].other) or ("", "")
        other = other if kind == "assignment" else ""
        lines = [
            replace(line, fate=Fate.COLLECTED) if path.startswith(f"{line.path}/") else line
            for line in lines
        ]
        return Choice(kept, "", [*lines, Line(path, Fate.COLLECTED)], other, documents)
    if unread:
        cause = unread[0].why
    elif kept:
        cause = f"{len(kept)} notebooks could be the submission: {_listed(kept)}."
    else:
        names = ", ".join(file.name for file in files[:5])
        cause = f"No notebook was handed in, only {names}."
        lines = [replace(line, fate=Fate.HELD) if line.why != CLUTTER else line for line in lines]
    lines += [Line(each.file.path, Fate.HELD, cause) for each in kept]
    return Choice(kept, cause, lines, documents=documents)


def _own_data(data: list[File], cells: list[Cell], room: int) -> list[File]:
    """Return those to keep. What the code names is kept whatever else came, and counts as last."""
    oldest_first = data[::-1]
    meant = files_meant(cells, [file.path for file in oldest_first]).values()
    return sorted(oldest_first, key=lambda file: file.path in meant)[max(0, len(data) - room) :]


def _keep_data(file: File, documents: list[Candidate]) -> Line:
    try:
        if file.size >= MAX_NOTEBOOK_BYTES:
            raise ArchiveError(f"data over the limit of {MAX_NOTEBOOK_BYTES // MB} MB")
        documents.append(Candidate(file, file.read()))
    except ArchiveError as error:
        return Line(file.path, Fate.IGNORED, str(error))
    return Line(file.path, Fate.COLLECTED, f"data, kept in {OTHER_FILES}/")


def _listed(candidates: list[Candidate]) -> str:
    return ", ".join(each.file.name for each in candidates[:5])


def _candidates(
    files: list[File], documents: list[Candidate], data: list[File], *, nested: bool = False
) -> tuple[list[Candidate], list[Line]]:
    """Return the notebooks and the other files' fates, and add to `documents` and `data`."""
    candidates: list[Candidate] = []
    lines: list[Line] = []
    for file in files:
        try:
            if is_clutter(file):
                lines.append(Line(file.path, Fate.IGNORED, CLUTTER))
            elif len(candidates) >= _MAX_CANDIDATES:
                raise ArchiveError(f"More than {_MAX_CANDIDATES} notebooks were handed in.")
            elif file.ending == "zip" and not nested:
                inner, inner_lines = _candidates(files_inside(file), documents, data, nested=True)
                candidates += inner
                lines += [Line(file.path, Fate.IGNORED, "a zip: see its files"), *inner_lines]
            elif (content := _notebook_in(file)) is not None:
                candidates.append(Candidate(file, content))
            else:
                if keep := _is_document(file) and len(documents) < MAX_OTHER_FILES:
                    documents.append(Candidate(file, file.read()))
                elif is_data_file(file.name):
                    data.append(file)
                lines.append(Line(file.path, Fate.IGNORED, "not a notebook" + _KEPT * keep))
        except ArchiveError as error:
            lines.append(Line(file.path, Fate.HELD, str(error)))
    return candidates, lines


def _is_document(file: File) -> bool:
    readable = 0 < file.size < MAX_NOTEBOOK_BYTES
    return readable and file.ending in _DOCUMENTS and file.name.lower() not in _KIT_PAGES


def _notebook_in(file: File) -> bytes | None:
    if file.ending == "ipynb":
        if file.size > MAX_NOTEBOOK_BYTES:
            limit = MAX_NOTEBOOK_BYTES // MB
            raise ArchiveError(f"{file.name} is larger than the limit of {limit} MB.")
        return file.read()
    # Browsers save a notebook as NAME.ipynb.json or NAME.ipynb.txt, and people drop the ending.
    renamed = file.ending in ("json", "txt", "") or ".ipynb" in file.name.lower()
    if file.size <= MAX_NOTEBOOK_BYTES and renamed:
        content = file.read()
        return content if _cells(content) else None
    return None


def _cells(content: bytes) -> list[Cell]:
    """Return nothing if this is no readable notebook."""
    try:
        return submitted_cells(content, "")
    except CannotGradeError:
        return []
