"""What the visible part of a test cell declares, and hands on to the hidden part."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from course.check import workspace
from course.check.answers import Answer, Missing, Numbers, Outcome, Text
from course.record import ID_CELL
from course.sample import normal_id

NO_ID = (
    "This question uses your own sample, which is drawn from your id. Type your id in the "
    "`student_id` cell at the top, then run the notebook again from there."
)


@dataclass(frozen=True)
class Question:
    """An answer's name, and a function that says what is wrong with its shape ("" if nothing)."""

    name: str
    shape_problem: Callable[[Answer], str]
    own_sample: bool = False
    ready_made: bool = field(default=False, kw_only=True)  # a function may use such routines
    iterative: bool = field(default=False, kw_only=True)  # it may stop when it is close

    def call(self, arguments: Sequence[object]) -> Outcome:
        return self.call_on_each([arguments])[0]

    def call_on_each(self, cases: Sequence[Sequence[object]]) -> list[Outcome]:
        outcomes = workspace.current().call_on_each(self.name, cases)
        return [replace(each, routine="") if self.ready_made else each for each in outcomes]

    def why_not_attempted(self, answer: Answer) -> str:
        """Return the reason that there is nothing to check yet, or "" if there is something."""
        if self.own_sample and not typed_id():
            return NO_ID
        return f"`{self.name}` has no answer yet." if isinstance(answer, Missing) else ""


@dataclass(frozen=True)
class PlotQuestion(Question):
    needs_line: bool = True
    vocabulary: str = ""  # the words for its data, as for a sentence


def typed_id() -> str:
    """Return the id at the top of the notebook, or "" if there is none."""
    match workspace.current().fetch(ID_CELL):
        case Text(text):
            return normal_id(text)
        case Numbers([number], []) if number.is_integer():
            return normal_id(int(number))
    return ""
