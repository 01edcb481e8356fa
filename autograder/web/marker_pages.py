"""The instructor's page: each marker's link, and what each has given."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from autograder.marking.oversight import marker_totals
from autograder.store.gradebook.links import invite, invited, withdraw
from autograder.web.context import go, only_instructor, opened, site, tell, visitor
from autograder.web.guard import link_to
from course.errors import CourseError

markers = Blueprint("markers", __name__, url_prefix="/markers")
markers.before_request(only_instructor)


@markers.get("")
def everyone(new_link: tuple[str, str] | None = None) -> str:
    office, given = site().office, []
    for unit in office.handed_in():
        with opened(unit) as handout:
            board = handout.board
            marked = (entry for entry in board.inputs.entries if board.marked[entry.name])
            given += [(unit, entry, marker_totals(board, entry.name)) for entry in marked]
    return render_template(
        "markers.html", people=invited(office.folder), given=given, new_link=new_link
    )


@markers.post("")
def add() -> str:
    name, folder = " ".join(request.form["name"].split()), site().office.folder
    taken = {each.name.casefold() for each in invited(folder)}
    if name == visitor().marker.name or (name.casefold() in taken and "again" not in request.form):
        raise CourseError(f"There is a marker called {name} already.")
    link = link_to(invite(folder, name))
    _release(name)
    return everyone((name, link))


@markers.post("/withdraw")
def remove() -> Response:
    name = request.form["name"]
    withdraw(site().office.folder, name)
    _release(name)
    tell(f"{name}’s link no longer works. The scores that they gave stay.")
    return go(url_for("markers.everyone"))


def _release(name: str) -> None:
    for handout in site().office.opened():
        with handout.lock:
            handout.release_all(lambda marker: marker.name == name)
