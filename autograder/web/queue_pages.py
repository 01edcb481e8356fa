"""The next thing to decide in a topic; skipping and undoing; words, and files that are held."""

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug import Response

from autograder.marking.board import FILES, WORDS
from autograder.marking.handout import Handout, Undoable
from autograder.marking.oversight import TITLES, not_looked_for, topics
from autograder.marking.pending import Answers, Words, model_sentence
from autograder.marking.settle import decide_words, decisions_on, give_zeros
from autograder.pages.feedback import sentence_of
from autograder.questions.sentences.holds import Hold
from autograder.store.inputs import digest
from autograder.web.answer_pages import answer_page, surroundings
from autograder.web.context import go, opened, seen, site, student_behind, tell, visitor
from autograder.web.student_pages import files_of
from course.errors import CourseError

queue = Blueprint("queue", __name__, url_prefix="/<unit>/next/<topic>")
MOST_SENTENCES = 5


@queue.get("")
def upcoming(unit: str, topic: str) -> str:
    marker = visitor().marker
    with opened(unit) as handout:
        board = handout.board
        _check(handout, topic)
        if (key := handout.next_key(marker, topic)) is None:
            return _end(handout, topic)
        task = board.task(topic, key)
        if isinstance(task, Answers):
            alone = key in handout.seat(marker, topic).apart
            task = Answers(task.mark, task.students[:1]) if alone else task
            return answer_page(handout, task, in_queue=True)
        around = surroundings(handout, topic)
        if isinstance(task, Words):
            sentences = {each.answer: each for each in task.results}
            return render_template(
                "words.html",
                task=task,
                sentences=[
                    (sentence_of(each, judged=True), each.answer)
                    for each in list(sentences.values())[:MOST_SENTENCES]
                ],
                model=model_sentence(board.inputs.assignment.source, task.entry),
                hold_digest=digest(task.hold),
                decided=_decided(handout, task.hold),
                **around,
            )
        place = board.folder.submitted(task.student.student, unit)
        return render_template(
            "held_file.html",
            student=task.student,
            files=files_of(task.student),
            place=place,
            has_candidates=place.with_name("candidates").is_dir(),
            as_of=board.as_of,
            **around,
        )


def _end(handout: Handout, topic: str) -> str:
    board, seat = handout.board, handout.seat(visitor().marker, topic)
    return render_template(
        "end.html",
        skipped=len(seat.skipped & board.groups[topic].keys()),
        stale=sum(each.stale for each in board.standings.values()),
        late_items=not_looked_for(board, topic),
        grading=board.unit in site().office.to_grade,
        others=[each for each in topics(handout) if each.waiting and each.topic != topic],
        **surroundings(handout, topic),
    )


@queue.post("/skip")
def skip(unit: str, topic: str) -> Response:
    with opened(unit) as handout:
        _check(handout, topic)
        handout.skip(visitor().marker, topic)
        if student := handout.board.student(request.form.get("who", "")):
            handout.seat(visitor().marker, topic).leave(student)
    return _on(unit, topic)


@queue.post("/unskip")
def unskip(unit: str, topic: str) -> Response:
    with opened(unit) as handout:
        _check(handout, topic)
        handout.seat(visitor().marker, topic).skipped.clear()
    return _on(unit, topic)


@queue.post("/alive")
def alive(unit: str, topic: str) -> Response:
    with opened(unit) as handout:
        _check(handout, topic)
        if other := handout.renew(visitor().marker, topic):
            abort(409, f"This went back to the queue, and {other.name} has it now. Skip it.")
    return Response(status=204)


@queue.post("/undo")
def undo(unit: str, topic: str) -> Response:
    marker = visitor().marker
    with opened(unit) as handout:
        _check(handout, topic)
        board, done = handout.board, handout.seat(marker, topic).done
        if not done:
            raise CourseError("There is nothing to undo here.")
        last = done.pop()  # one that is refused would be refused again
        last.undo()
        board.catch_up()
        for key, group in board.groups[topic].items():
            if last.student in group.students:
                handout.claim(marker, topic, key)
    tell("Undone.", comment=last.comment)
    if topic == WORDS:
        site().office.ask_to_grade(unit)
    return go(last.address) if last.address else _on(unit, topic)


@queue.post("/decide")
def decide(unit: str, topic: str) -> Response:
    form, office = request.form, site().office
    with opened(unit) as handout:
        board = handout.board
        hold = board.holds.get(form["hold"]) if topic == WORDS else None
        if hold is None:
            abort(409, "Not saved. These words no longer wait for a decision.")
        if _decided(handout, hold) != form["decided"]:
            abort(409, "Not saved. Someone has decided about these words since they were shown.")
        done = handout.seat(visitor().marker, topic).done
        if form.get("how") == "by hand":
            board.score_by_hand(hold, True)
            done.append(Undoable(lambda: board.score_by_hand(hold, False)))
            tell("These sentences now wait for a score, under their question.")
            return _on(unit, topic)
        settled = decide_words(office.folder, hold, form.get("how") or form["reading"])
        if settled.undo:
            done.append(Undoable(settled.undo))
    office.ask_to_grade(unit)
    tell(settled.said)
    return _on(unit, topic)


@queue.post("/zero/<who>")
def zero(unit: str, topic: str, who: str) -> Response:
    with opened(unit) as handout:
        student = student_behind(handout.board, who)
        if topic != FILES or not (student.marks and student.problem):
            abort(409, "Not saved. This submission has changed since it was shown to you.")
        settled = give_zeros(site().office.folder, student, seen())
        if settled.undo is None:
            abort(409, f"Not saved. {settled.refused[student.student]}")
        handout.seat(visitor().marker, topic).done.append(Undoable(settled.undo, student.student))
    tell(settled.said)
    return _on(unit, topic)


def _decided(handout: Handout, hold: Hold) -> str:
    """Return what changes with any decision about these words."""
    subjects = [(hold.question, hold.blank, words) for words in (hold.words, hold.unknown)]
    saved = decisions_on(handout.board.folder, handout.board.inputs.entries)
    return digest([each for each in saved if (each.question, each.blank, each.words) in subjects])


def _check(handout: Handout, topic: str) -> None:
    if topic not in TITLES and not handout.board.entry(topic):
        abort(404)


def _on(unit: str, topic: str) -> Response:
    return go(url_for("queue.upcoming", unit=unit, topic=topic))
