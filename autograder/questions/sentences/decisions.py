"""An instructor's decisions on held blanks, kept in decisions.toml in the course folder."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from autograder.notebook.unit import DECISIONS_FILE
from course.errors import CourseError
from course.sentences.judging.judge import Decisions, Subject, brief
from course.sentences.lexicon import nearest, parse_toml, text_of

VERDICTS = ("right", "wrong")
_VERSION = 1
_HEADER = f"""\
# How held blanks are read. `regcourse review` writes this file, and you may edit it.
# Each decision holds for one blank of one question. Keep the file from students.
version = {_VERSION}
"""


@dataclass(frozen=True)
class Decision:
    """How some words are read in one blank (from 1) of one question.

    `reading` is "right" or "wrong" for a whole wording, "filler" for words that change nothing,
    or other text to read in their place. `vocabulary` is the question's own, if it has one: two
    units may give a question the same name, and mean other things by the same words.
    """

    question: str
    blank: int
    words: str
    reading: str
    vocabulary: str = ""

    @property
    def subject(self) -> Subject:
        return self.question, self.blank, self.words


def in_force(vocabulary: str = "") -> Decisions:
    """Return the working directory's course's decisions on questions with this vocabulary."""
    path = nearest(DECISIONS_FILE)
    return _indexed(path, text_of(path), brief(vocabulary)) if path else Decisions()


def list_decisions(root: Path) -> list[Decision]:
    """Return a course folder's decisions, oldest first."""
    path = root / DECISIONS_FILE
    return parse_decisions(path, text_of(path)) if path.is_file() else []


def add_decision(root: Path, decision: Decision) -> None:
    """Save a decision, in place of any earlier one of its sort on the same words."""
    _rewrite(root, decision, add=True)


def undo_decision(root: Path, decision: Decision) -> None:
    """Remove a decision, so that the answers which it settled are held again."""
    if decision not in list_decisions(root):
        raise CourseError(f"{root / DECISIONS_FILE} has no such decision on {decision.question}.")
    _rewrite(root, decision, add=False)


def _rewrite(root: Path, decision: Decision, *, add: bool) -> None:
    import tomlkit  # slow to import

    path = root / DECISIONS_FILE
    earlier = list_decisions(root)
    # tomlkit keeps the instructor's own comments and layout.
    document = tomlkit.parse(text_of(path) if path.is_file() else _HEADER)
    entries = document.setdefault("decision", tomlkit.aot())
    for index, other in reversed(list(enumerate(earlier))):
        same_sort = (other.reading in VERDICTS) == (decision.reading in VERDICTS)
        same_words = (other.subject, other.vocabulary) == (decision.subject, decision.vocabulary)
        if same_words and same_sort:
            del entries[index]
    if add:
        entries.append({k: v for k, v in asdict(decision).items() if v or k != "vocabulary"})
    text = tomlkit.dumps(document)
    parse_decisions(path, text)
    draft = path.with_name(f".{DECISIONS_FILE}.new")
    try:
        draft.write_text(text, encoding="utf-8", newline="\n")
        draft.replace(path)
    except OSError as error:
        raise CourseError(f"{path} could not be written: {error}") from error


@lru_cache(maxsize=16)
def _indexed(path: Path, text: str, vocabulary: str) -> Decisions:
    decisions = [each for each in parse_decisions(path, text) if each.vocabulary == vocabulary]
    return Decisions(
        {each.subject: each.reading for each in decisions if each.reading in VERDICTS},
        {each.subject: each.reading for each in decisions if each.reading not in VERDICTS},
    )


def parse_decisions(path: Path, text: str) -> list[Decision]:
    tables = parse_toml(path, text)
    if tables.pop("version", _VERSION) != _VERSION:
        raise CourseError(f"{path} is from a later release of regression-course.")
    entries = tables.pop("decision", [])
    if tables or not isinstance(entries, list):
        raise CourseError(f"{path} may hold only a version and [[decision]] entries.")
    return [_decision(path, number, entry) for number, entry in enumerate(entries, 1)]


def _decision(path: Path, number: int, entry: Any) -> Decision:
    match entry:
        case {"question": str(name), "blank": int(blank), "words": str(words), "reading": str(how)}:
            plain = how.strip().lower()
            reading = plain if plain in (*VERDICTS, "filler") else how
            return Decision(name, blank, words, reading, str(entry.get("vocabulary", "")))
    raise CourseError(
        f"{path}: decision {number} needs a question, a blank (a number), words and a reading."
    )
