"""One answer beside its rubric, and saving its score."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from flask import Blueprint, abort, g, render_template, request, url_for
from werkzeug import Response

from autograder.marking.board import Board, handle
from autograder.marking.handout import Handout, Undoable
from autograder.marking.oversight import progress
from autograder.marking.pending import Answers, model_sentence, sameness, solution_of
from autograder.marking.settle import Given, give_score, put_back
from autograder.notebook.outline import Entry, hidden_part
from autograder.notebook.rubric import read_points, read_rubric
from autograder.pages.feedback import question_asked, sentence_of
from autograder.pages.render import counted
from autograder.pages.whole_answer import answers_in_full
from autograder.questions.reasons import cause
from autograder.store.gradebook import Mark, Standing
from autograder.store.gradebook.by_hand import ANY_RUBRIC, RubricChangedError, rubric_version
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.history import HistoryLine, read_history
from autograder.store.gradebook.rubric_edits import wording_of
from autograder.store.gradebook.ticks import StoredItem, Ticks
from autograder.web.context import (
    entry_named,
    go,
    go_back,
    opened,
    own_address,
    seen,
    student_behind,
    tell,
    visitor,
)
from autograder.web.student_pages import files_of
from course.errors import CourseError

answers = Blueprint("answers", __name__, url_prefix="/<unit>/answer/<question>/<who>")
ON_KEYS = 9
MOST_COMMENTS = 60
LONGEST_COMMENT = 20_000
_STILL_HERE = "What you entered is still here: save again if it holds."
_NEW_RUBRIC = f"Not saved. The rubric has changed since it was shown to you. {_STILL_HERE}"
_HANDED_IN_AGAIN = (
    "Not saved. The student has handed in again. Skip this, and it comes back once it is graded."
)


@answers.get("")
def one(unit: str, question: str, who: str) -> str | Response:
    """Show an answer with those that are the same and have the same score, or else `alone`."""
    with opened(unit) as handout:
        board = handout.board
        student = student_behind(board, who)
        if (mark := board.mark(student.student, entry_named(board, question).name)) is None:
            return go(url_for("students.one", unit=unit, who=who))
        key, twins = sameness(student, mark), []
        if (
            "alone" not in request.args
            and key not in handout.seat(visitor().marker, question).apart
        ):
            twins = [each for each, own in board.twins(student, mark) if sameness(each, own) == key]
        others = (each for each in twins if each.student != student.student)
        return answer_page(handout, Answers(mark, (student, *others)), in_queue=False)


def answer_page(handout: Handout, task: Answers, *, in_queue: bool) -> str:
    board, mark, student = handout.board, task.mark, task.students[0]
    entry, result, unit = mark.entry, mark.result, board.inputs.assignment
    key, holder = sameness(student, mark), None
    if key in board.groups[entry.name]:
        holder = handout.claim(visitor().marker, entry.name, key)
    if in_queue:  # whatever is done beside marking comes back to this very answer
        g.here = _url(board, entry.name, student.student)
    twin = _marked_twin(board, student, mark)
    sentence = sentence_of(result, judged=True)
    # A part of a report is judged by what the parts before it set out to do.
    before = takewhile(lambda each: each.entry != entry, student.marks)
    is_part = unit.takes_own_data and entry.is_open and not student.problem
    earlier = [each for each in before if is_part and each.entry.is_open]
    *earlier_pieces, pieces = answers_in_full(board.folder, student, [*earlier, mark])
    return render_template(
        "answer.html",
        task=task,
        mark=mark,
        entry=entry,
        student=student,
        holder=holder,
        twin=twin,
        start=twin or mark,
        pieces=pieces,
        earlier_parts=list(zip(earlier, earlier_pieces, strict=True)),
        sentence=sentence,
        held=cause(result.reason, result.subject) if result and result.score is None else "",
        used=[] if entry.is_open else task.wrong_answers_used(),
        files=files_of(student),
        asked=question_asked(entry),
        model=(model_sentence if sentence else solution_of)(unit.source, entry),
        model_is_code=unit.solved[entry.name].is_code and not sentence,
        test="" if entry.is_open else hidden_part(unit.solved[entry.graded_cell].source).strip(),
        guidance=read_rubric(entry.rubric).guidance,
        version=rubric_version(mark.rubric),
        wording=wording_of(mark.rubric),
        comments=_comments(board, entry),
        history=_history(board, student, entry),
        as_of=board.as_of,
        then=own_address(request.args.get("then")),
        **surroundings(handout, entry.name, student.student, in_queue=in_queue),
    )


def surroundings(
    handout: Handout, topic: str, student: str = "", *, in_queue: bool = True
) -> dict[str, Any]:
    """Return what every page of a topic has around it: the progress, and the ways out."""
    board, seat = handout.board, handout.seat(visitor().marker, topic)
    trail = seat.trail
    at = trail.index(student) if student in trail and not in_queue else len(trail)
    earlier = [each for each in trail[:at] if each != student]
    later = [_url(board, topic, each) for each in trail[at + 1 : at + 2]]
    upcoming = url_for("queue.upcoming", unit=board.unit, topic=topic)
    return {
        "unit": board.unit,
        "topic": topic,
        "progress": progress(handout, topic),
        "can_undo": bool(seat.done),
        "back": _url(board, topic, earlier[-1]) if earlier else None,
        # The answer that a marker has claimed is skipped. Any other is only left.
        "forward": None
        if in_queue or _has_claim(handout, topic, student)
        else [*later, upcoming][0],
    }


@answers.post("")
def save(unit: str, question: str, who: str) -> Response:
    form, then = request.form, own_address(request.form.get("then"))
    with opened(unit) as handout:
        board = handout.board
        entry, rubric = entry_named(board, question), board.rubrics[question]
        shown = [board.student(each) or abort(404) for each in form["students"].split()]
        board.catch_up(gone := board.handed_in_again(shown))
        if not (students := [each for each in shown if each not in gone]):
            abort(409, _HANDED_IN_AGAIN)
        mark = board.mark(students[0], question)
        same_page = {"then": then, "alone": "" if len(shown) == 1 else None}
        try:
            if form["version"] != rubric_version(rubric):  # before what was typed is read by it
                raise RubricChangedError
            given = _given(entry, rubric, mark)
            settled = give_score(board.folder, unit, students, entry, given, seen(form["version"]))
        except RubricChangedError:
            tell(_NEW_RUBRIC, "refused", "answer")
            return go_back()
        if settled.undo:
            seat = handout.seat(visitor().marker, question)
            first = next(each for each in students if each not in settled.refused)
            address = _url(board, question, first, **same_page)
            seat.done.append(Undoable(settled.undo, first, address, given.comment or ""))
            seat.leave(first)
            seat.last_text = mark.answer if mark else seat.last_text
    if settled.refused:
        student, why = next(iter(settled.refused.items()))
        whom = f" for {counted(len(settled.refused), 'student')}" if settled.said else ""
        tell(
            f"{settled.said} Not saved{whom}. {why} {_STILL_HERE}".strip(), "refused", "answer told"
        )
        return go(_url(board, question, student, **same_page))
    said = settled.said + f" {len(gone)} handed in again, and will come up later." * bool(gone)
    tell(said, undo=url_for("queue.undo", unit=unit, topic=question) if then else "")
    return go(then or url_for("queue.upcoming", unit=unit, topic=question))


@answers.post("/apart")
def apart(unit: str, question: str, who: str) -> Response:
    with opened(unit) as handout:
        student = student_behind(handout.board, who)
        mark = handout.board.mark(student.student, question) or abort(404)
        handout.seat(visitor().marker, question).apart.add(sameness(student, mark))
    tell("These answers now come one at a time.", keep="answer")
    return go_back()


@answers.post("/restore")
def restore(unit: str, question: str, who: str) -> Response:
    with opened(unit) as handout:
        board, number = handout.board, request.form.get("number", type=int)
        student, entry = student_behind(board, who), entry_named(board, question)
        steps = {each.number: each for each in _history(board, student, entry) if each.is_by_hand}
        step = steps.get(number or 0) or abort(404)
        held = put_back(board.folder, unit, entry, step, seen(ANY_RUBRIC))
    tell("Put back." + " Things have changed since, so it is held until you confirm it." * held)
    return go(_url(board, question, student.student, alone=""))


def _given(entry: Entry, rubric: Sequence[StoredItem], mark: Mark | None) -> Given:
    form = request.form
    comment = form["comment"].replace("\r\n", "\n").strip()
    if len(comment) > LONGEST_COMMENT:
        raise CourseError(f"A comment can have up to {LONGEST_COMMENT:,} characters.")
    if form.get("how") == "test" and mark and mark.auto_score is not None:
        return Given(None, comment)
    if form.get("how") == "keep" and mark and mark.hand_score is not None:
        return Given.as_before(mark, None if mark.flagged and not comment else comment)
    if form.get("how"):
        raise CourseError("Not saved. This submission is being graded again: try in a moment.")
    if not rubric:
        typed = form.get("score", "")
        score = None if "/" in typed else read_points(typed)  # is 1/2 a half, or 1 of 2?
        if score is None or not 0 <= score <= entry.points:
            raise CourseError(
                f"Type a score from 0 to {entry.points:g}, such as {entry.points / 2:g}."
            )
        return Given(score, comment)
    ids, typed = frozenset(form.getlist("item", int)), form.get("adjustment", "").strip()
    adjustment = read_points(typed or "0")
    if adjustment is None or abs(adjustment) > entry.points:
        raise CourseError(f"Adjust by a number from -{entry.points:g} to {entry.points:g}.")
    if ids - {item.id for item in rubric}:
        abort(400)
    if not (ids or typed or "none" in form):  # or Enter, pressed twice, would give the next one 0
        raise CourseError("Choose the items that apply, or 0 for none of them.")
    ticks = Ticks(ids, adjustment)
    return Given(ticks.score(rubric, entry.points), comment, ticks)


def _marked_twin(board: Board, student: Standing, mark: Mark) -> Mark | None:
    """Return the mark of an identical answer, for one that came in after its twins were marked."""
    if not mark.awaiting or mark.hand_score is not None or mark.comment:
        return None
    marked = [own for _, own in board.twins(student, mark) if not own.awaiting]
    agree = len({(own.hand_score, own.ticks) for own in marked}) == 1
    usable = (
        agree and marked[0].hand_score is not None and bool(marked[0].ticks) == bool(mark.rubric)
    )
    return marked[0] if usable else None


def _comments(board: Board, entry: Entry) -> list[tuple[str, int]]:
    """Return the commonest first, but those that have keys in an order that seldom changes."""
    counts = board.comments(entry.name)
    common = sorted(counts, key=counts.__getitem__, reverse=True)[:MOST_COMMENTS]
    on_keys = [text for text in counts if text in common[:ON_KEYS]]
    return [(text, counts[text]) for text in (*on_keys, *common[ON_KEYS:])]


def _history(board: Board, student: Standing, entry: Entry) -> list[HistoryLine]:
    with transaction(board.folder) as db:
        steps = read_history(db, board.unit, student.student)
    return [step for step in steps if step.question == entry.name]


def _has_claim(handout: Handout, topic: str, student: str) -> bool:
    groups = handout.board.groups[topic]
    own = [each.key for each in handout.claims(topic) if each.marker == visitor().marker]
    return any(key in groups and student in groups[key].students for key in own)


def _url(board: Board, question: str, student: str, **more: Any) -> str:
    return url_for("answers.one", unit=board.unit, question=question, who=handle(student), **more)
