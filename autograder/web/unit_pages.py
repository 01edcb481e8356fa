"""The first page: what waits in each unit, and who is on it."""

from collections import Counter
from dataclasses import dataclass, field

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from autograder.marking.oversight import TopicProgress, topics
from autograder.marking.settle import decisions_on, drop_decision, in_words
from autograder.pages.feedback import unit_title
from autograder.questions.sentences.decisions import Decision
from autograder.store.gradebook import State
from autograder.store.inputs import digest
from autograder.web.context import go_back, opened, site, tell, visitor
from course.errors import CourseError

units = Blueprint("units", __name__)


@dataclass(frozen=True)
class UnitSheet:
    unit: str
    title: str
    topics: list[TopicProgress] = field(default_factory=list)
    states: Counter[State] = field(default_factory=Counter)
    stale: int = 0
    decisions: dict[str, str] = field(default_factory=dict)  # in words, by digest
    trouble: str = ""


@units.get("/")
def home() -> str:
    office = site().office
    sheets = list(map(_sheet, office.handed_in()))
    return render_template("home.html", sheets=sheets, office=office)


def _sheet(unit: str) -> UnitSheet:
    office, marker = site().office, visitor().marker
    try:
        with opened(unit, all_files=True) as handout:
            if request.headers.get("Sec-Fetch-Mode") != "cors":  # a page that refreshes itself
                handout.release_all(lambda who: who == marker)
            board = handout.board
            return UnitSheet(
                unit,
                unit_title(board.inputs.assignment.source, unit),
                topics(handout),
                Counter(each.state for each in board.standings.values()),
                sum(each.stale for each in board.standings.values()),
                {digest(d): in_words(d) for d in decisions_on(office.folder, board.inputs.entries)},
                office.troubles.get(unit, ""),
            )
    except CourseError as error:  # one unit's source may be half edited
        return UnitSheet(unit, unit, trouble=str(error))


@units.post("/names")
def names() -> Response:
    site().naming.symmetric_difference_update([visitor().marker])
    tell("", keep="answer")
    return go_back()


@units.post("/<unit>/grade")
def grade(unit: str) -> Response:
    with opened(unit):
        site().office.ask_to_grade(unit)
    return go_back()


@units.post("/<unit>/undecide")
def undecide(unit: str) -> Response:
    office = site().office
    with opened(unit) as handout:
        saved: dict[str, Decision] = {
            digest(each): each for each in decisions_on(office.folder, handout.board.inputs.entries)
        }
    decision = saved.get(request.form["decision"]) or abort(409, "That decision is already gone.")
    drop_decision(office.folder, decision)
    office.ask_to_grade(unit)
    tell(f"Undone: {in_words(decision)}.")
    return go_back()
