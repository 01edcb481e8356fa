"""Change a question's rubric in the middle of marking."""

from flask import Blueprint, abort, request
from werkzeug import Response

from autograder.marking.oversight import not_looked_for
from autograder.notebook.rubric import RubricItem, read_points
from autograder.pages.render import counted
from autograder.store.gradebook.by_hand import RubricChangedError
from autograder.store.gradebook.rubric_edits import edit_rubric
from autograder.web.context import entry_named, go_back, opened, tell, visitor
from course.errors import CourseError

rubrics = Blueprint("rubrics", __name__)


@rubrics.post("/<unit>/rubric/<question>")
def save(unit: str, question: str) -> Response:
    form = request.form
    edits: list[tuple[int | None, RubricItem | None]] = [
        (key, None if f"remove-{key}" in form else _item(str(key)))
        for key in form.getlist("id", int)
    ]
    if any(form.get(f"{part}-new", "").strip() for part in ("points", "text", "students")):
        edits.append((None, _item("new")))
    with opened(unit) as handout:
        board = handout.board
        if not (entry := entry_named(board, question)).is_open:
            abort(404)
        try:
            done = edit_rubric(board.folder, unit, entry, edits, visitor().marker, form["version"])
        except RubricChangedError as error:
            said = f"Not saved. {error} Your changes are still here, on top of theirs."
            tell(said, "refused", "answer rubric")
            return go_back()
        board.catch_up()
        unseen = not_looked_for(board, question)
    said = f"The rubric is saved, and {counted(done.changed, 'score')} changed."
    if done.cut_off:
        said += (
            f" In {counted(done.cut_off, 'answer')} the items add up to more than "
            f"{entry.points:g} or less than 0, and the score stops there."
        )
    if new := [count for item, count in unseen.items() if item.id not in dict(edits)]:
        said += f" See the question's list for {counted(new[0], 'answer')} marked before this item."
    tell(said, keep="answer")
    return go_back()


def _item(key: str) -> RubricItem:
    form = request.form
    if (points := read_points(form[f"points-{key}"])) is None:
        raise CourseError("Give each item its points, such as 1, 0.5 or -0.5.")
    return RubricItem(points, *(" ".join(form[f"{p}-{key}"].split()) for p in ("text", "students")))
