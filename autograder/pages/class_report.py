"""The report on a class: a page to show in class, and one with more for the instructor."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.copying.matches import CloseWork
from autograder.copying.word_pairs import shared_parts
from autograder.notebook.cell import Notebook
from autograder.notebook.outline import outline
from autograder.pages import tally
from autograder.pages.feedback import unit_title
from autograder.pages.render import render

MOST_TOPICS = 3
MOST_MISTAKES = 8
WELL_LEARNED = 0.9
# Where a note repeats a student's own text: in quotation marks, or in an error's message.
_QUOTED = re.compile(
    r"""`[^`]*`|“[^”]*”|"[^"]*"|(?<!\w)'[^']*'|(?:Error|Exception)\b.*""", re.DOTALL
)


@dataclass(frozen=True)
class Unscored:
    """A student who has no score, and why."""

    student: str
    name: str
    cause: str = ""


def report_page(
    source: Notebook,
    papers: Sequence[tally.Paper],
    *,
    unit: str,
    graded: int,
    to_regrade: int = 0,
    held: Sequence[Unscored] = (),
    missing: Sequence[Unscored] = (),
    close: Sequence[CloseWork] = (),
    private: bool = False,
) -> str:
    """Return the page as HTML. `graded` is the number of students whose score is final.

    Only a `private` page has names, students' answers or solutions.
    """
    entries = outline(source)
    items = tally.items(papers, entries)
    mistakes = [mistake for item in items for mistake in item.mistakes]
    causes: dict[str, list[Unscored]] = defaultdict(list)
    for person in held:
        causes[person.cause].append(person)
    return render(
        "report.html",
        unit=unit,
        title=unit_title(source, unit),
        points=sum(entry.points for entry in entries),
        papers=len(papers),
        graded=graded,
        to_regrade=to_regrade,
        scores=tally.distribution(papers, entries),
        items=items,
        topics=[topic for topic in tally.topics(items) if topic.earned < WELL_LEARNED][
            :MOST_TOPICS
        ],
        mistakes=sorted(mistakes, key=lambda mistake: -mistake.count)[:MOST_MISTAKES],
        held=held,
        fit_for_class=lambda mistake: fit_for_class(mistake, papers),
        # A rare cause needs the instructor's eye, and should not stand under a list of hundreds.
        causes=sorted(causes.items(), key=lambda pair: (len(pair[1]), pair[0])),
        missing=missing,
        close=close,
        private=private,
        shared_parts=shared_parts,
        shared=tally.shared_samples(papers),
        fewest=tally.FEWEST_FOR_CORRELATION,
        well_learned=WELL_LEARNED,
    )


def fit_for_class(mistake: tally.CommonMistake, papers: Sequence[tally.Paper]) -> bool:
    """Say whether a mistake's note points to nobody: several got it, and it holds no name."""
    message = mistake.message.casefold()
    quoted = " ".join(_QUOTED.findall(mistake.message)).casefold()
    labels = {label.casefold() for paper in papers for label in (paper.name, paper.student)} - {""}
    parts = {part for label in labels for part in re.findall(r"[^\W_]{3,}", label)}
    return (
        mistake.told > 1
        and not any(part in quoted for part in parts)
        and not any(
            re.search(rf"\b{re.escape(each)}\b", message) for each in labels if each in message
        )
    )
