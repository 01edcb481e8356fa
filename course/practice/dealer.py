"""One student's practice on one unit. Each public method is a step that a plain cell can take."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from course.data_files import PACKAGE
from course.errors import CourseError
from course.practice import turn_taking, views
from course.practice.problems import SUFFIX, Pool, Problem, read_pool
from course.practice.replies import Reply, reply_to
from course.practice.turn_taking import KindRecord, Turn

POOLS = "pools"
PROGRESS = "my-progress"  # no kit has this folder, so none can replace what is in it


@dataclass(frozen=True, repr=False)
class CellPage:
    """What a cell shows, as a page or as plain text."""

    page: str

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.page}</div>'

    def __repr__(self) -> str:
        spaced = re.sub(r"</t[dh]>\s*", "  ", self.page)
        lines = re.sub(r"(</(p|h4|tr|div)>|<br>)\s*", "\n", spaced)
        return html.unescape(re.sub(r"<[^>]*>", "", lines)).strip()


class Practice:
    def __init__(self, pool: Pool, progress: Path) -> None:
        self.pool, self._file = pool, progress
        self._unsaved: list[Turn] = []
        self._problem: Problem | None = None
        self._counted = self._unjudged = False

    @property
    def problem(self) -> Problem:
        if self._problem is None:
            raise CourseError("No problem has been dealt yet. Run `practice.deal()` first.")
        return self._problem

    def deal(self, kind: str = "") -> CellPage:
        """Show the next problem. A word or two from a kind's title asks for that kind."""
        return CellPage(self.turn_to(kind) + views.how_to_answer(self.problem))

    def answer(self, *given: object) -> CellPage:
        """Judge a number or two, an option's letter, or the words for each blank in order."""
        typed = [str(part) for each in given for part in np.ravel(np.array(each, dtype=object))]
        return CellPage(views.reply_page(self.judge(typed)) + self.warning())

    def hint(self) -> CellPage:
        return CellPage(views.aside(f"<b>Hint</b>{self.problem.hint}"))

    def worked(self) -> CellPage:
        """Show the worked answer. If it comes before a try, this kind will come back."""
        # An answer that was close, or could not be read, may be compared without a miss.
        self._count("skipped" if self._unjudged else "missed")
        return CellPage(views.aside(f"<b>Worked answer</b>{self.problem.worked}"))

    def progress(self) -> CellPage:
        records = self.records()
        return CellPage(f"<p>{views.tally(records)}</p>{views.progress_table(records)}")

    def panel(self) -> Any:
        """Return all of those steps as one widget, with boxes and buttons."""
        from course.practice.panel import PracticePanel

        return PracticePanel(self)

    def turn_to(self, kind: str = "") -> str:
        """Move on to another problem, and return its page."""
        asked = self._kind_called(kind) if kind.strip() else ""
        if self._problem:
            self._count("skipped")
        turns = self._turns()
        kind = asked or turn_taking.next_kind(self.pool.kinds, turns)
        self._problem = turn_taking.next_problem(self.pool, kind, turns)
        self._counted = self._unjudged = False
        came_back = not asked and turn_taking.record_of(kind, turns).owed
        return views.problem_page(self._problem, came_back=came_back)

    def judge(self, typed: Sequence[str]) -> Reply:
        reply = reply_to(self.problem, typed)
        if reply.state != "open":
            self._count("right" if reply.state == "right" else "missed", reply.mistakes)
        elif {"open", "close"}.intersection(reply.boxes):
            self._unjudged = True
            if "wrong" in reply.boxes:  # no miss, but after that help no first try either
                self._count("skipped")
        return reply

    def records(self) -> list[KindRecord]:
        turns = self._turns()
        return [turn_taking.record_of(kind, turns) for kind in self.pool.kinds]

    def warning(self) -> str:
        lost = f"{self._file} cannot be written, so your progress lasts only until you close this."
        return views.aside(html.escape(lost)) if self._unsaved else ""

    def _turns(self) -> list[Turn]:
        return turn_taking.read_turns(self._file) + self._unsaved

    def _count(self, outcome: str, mistakes: Sequence[str] = ()) -> None:
        turn = Turn(self.problem.kind, self.problem.id, outcome, mistakes)
        if not self._counted:
            self._counted = True
            try:
                turn_taking.add_turn(self._file, turn)
            except OSError:
                self._unsaved.append(turn)

    def _kind_called(self, words: str) -> str:
        fitting = [kind for kind in self.pool.kinds if words.strip().casefold() in kind.casefold()]
        if not fitting:
            raise CourseError(f"No kind is called {words!r}. Try: {'; '.join(self.pool.kinds)}.")
        return min(fitting, key=len)


def load(unit: str | Path, progress: str | Path | None = None) -> Practice:
    """Open a unit's practice, by the unit's name or by the path of its pool.

    Progress is kept in a folder beside the pools, unless `progress` names another file.
    """
    path = _pool_file(unit).absolute()
    pool = read_pool(path)
    home = path.parents[1] if path.parent.name == POOLS else path.parent
    if home == PACKAGE:  # a Colab copy's, which is unpacked afresh for each kernel
        home = Path.cwd()
    return Practice(pool, Path(progress or home / PROGRESS / f"{pool.unit}.jsonl").absolute())


def _pool_file(unit: str | Path) -> Path:
    name, here = f"{unit}{SUFFIX}", Path.cwd()
    above = (folder / "practice" / POOLS / name for folder in (here, *here.parents))
    for path in (Path(unit), here / name, here / POOLS / name, *above, PACKAGE / POOLS / name):
        if path.is_file():
            return path
    raise CourseError(
        f"The problems for {unit} were not found. Keep this notebook inside your course folder, "
        "or run the kit's start.py again to put them back."
    )
