"""Look through a question's answers: all, one marker's, one item's, or those for a second look."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request

from autograder.marking.likeness import FEWEST_FOR_A_SECOND_LOOK, out_of_line
from autograder.marking.oversight import (
    has_item,
    is_cut_off,
    marker_of,
    marker_totals,
    predates,
    progress,
)
from autograder.marking.pending import alike
from autograder.store.gradebook import Mark
from autograder.web.context import entry_named, only_instructor, opened, visitor

lists = Blueprint("lists", __name__, url_prefix="/<unit>/question/<question>")
PAGE = 50


@lists.get("")
def browse(unit: str, question: str) -> str:
    marker = visitor().marker
    with opened(unit) as handout:
        board = handout.board
        entry, marks = entry_named(board, question), list(board.marks(question))
        rubric, totals = board.rubrics[question], marker_totals(board, question)
        handout.release(marker, question)
        so_far = progress(handout, question)
    tests: dict[str, Callable[[Mark], bool]] = {
        "all": lambda mark: True,
        "cut-off": is_cut_off,
        "no-rubric": lambda mark: bool(rubric) and mark.hand_score is not None and not mark.ticks,
    }
    for item in rubric:
        tests[f"item-{item.id}"] = lambda mark, item=item: has_item(mark, item)  # type: ignore[misc]
        tests[f"before-{item.id}"] = lambda mark, item=item: predates(mark, item)  # type: ignore[misc]
    shown, by = request.args.get("show", "all"), request.args.get("by")
    if by not in (None, marker.name):
        only_instructor()
    wanted = tests.get(shown) or abort(404)
    chosen = [
        (student, mark)
        for student, mark in marks
        if wanted(mark) and (by is None or (mark.hand_score is not None and marker_of(mark) == by))
    ]
    groups = sorted(alike(chosen), key=lambda each: (each.mark.awaiting, -(each.mark.score or 0)))
    page = max(request.args.get("page", 0, int), 0)
    return render_template(
        "answers.html",
        unit=unit,
        entry=entry,
        progress=so_far,
        rubric=rubric,
        counts={name: sum(test(mark) for _, mark in marks) for name, test in tests.items()},
        totals=[each for each in totals if visitor().is_instructor or each.name == marker.name],
        shown=shown,
        by=by,
        chosen=len(chosen),
        groups=groups[page * PAGE : (page + 1) * PAGE],
        page=page,
        has_more=len(groups) > (page + 1) * PAGE,
    )


@lists.get("/second-look")
def second_look(unit: str, question: str) -> str:
    with opened(unit) as handout:
        entry = entry_named(handout.board, question)
        marks = list(handout.board.marks(question))
    groups = alike((s, m) for s, m in marks if m.hand_score is not None and not m.awaiting)
    texts = [each.mark.answer for each in groups]
    listed = out_of_line(texts, [each.mark.hand_score or 0 for each in groups], entry.points)
    return render_template(
        "second_look.html",
        unit=unit,
        entry=entry,
        listed=[(groups[place], [groups[each] for each in like]) for place, like in listed],
        marked=len(groups),
        fewest=FEWEST_FOR_A_SECOND_LOOK,
    )
