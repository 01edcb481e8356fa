"""What a request works with: the course, the person who asks, and what they are to be told."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from flask import abort, current_app, g, redirect, request, url_for
from werkzeug import Response

from autograder.marking.board import Board, handle
from autograder.marking.handout import Handout
from autograder.marking.office import Office
from autograder.notebook.outline import Entry
from autograder.store.gradebook import Mark, Marker, Seen, Standing

_FILES_NAMED = re.compile(r"^\((?:See|Data:) [^\n]* \(version \w{8}\)\.\)$", re.MULTILINE)


@dataclass(frozen=True)
class Notice:
    """Shown once, on the next page. `keep` names the forms whose typing must outlast the page.

    With "told" among them, the notice tells of every change to the answer since it was shown.
    """

    text: str
    tone: str = "done"  # or "refused"
    keep: str = ""
    comment: str = ""  # for the box, if that is empty
    undo: str = ""  # the address that undoes what it tells of


@dataclass(frozen=True)
class Site:
    office: Office
    public_url: str = ""  # at which a proxy serves it
    notices: dict[Marker, Notice] = field(default_factory=dict)
    naming: set[Marker] = field(default_factory=set)  # those who asked to see names
    single_use: dict[str, str] = field(default_factory=dict)  # stand-ins for a link's secret


@dataclass(frozen=True)
class Visitor:
    marker: Marker  # one browser, so two people on one link still get different answers
    is_instructor: bool
    form_token: str

    @property
    def sees_names(self) -> bool:
        return self.marker in site().naming


def site() -> Site:
    found: Site = current_app.extensions["regcourse"]
    return found


def visitor() -> Visitor:
    found: Visitor = g.visitor
    return found


def only_instructor() -> None:
    if not visitor().is_instructor:
        abort(403, "This is for the instructor.")


@contextmanager
def opened(unit: str, *, all_files: bool = False) -> Iterator[Handout]:
    if unit not in site().office.units:
        abort(404)
    with site().office.open(unit, all_files=all_files) as handout:
        yield handout


def entry_named(board: Board, question: str) -> Entry:
    return board.entry(question) or abort(404)


def student_behind(board: Board, who: str) -> Standing:
    student = board.student(who) or abort(404)
    board.catch_up([student])
    return board.standings[student]


def called(student: Standing) -> str:
    if not visitor().sees_names:
        return f"Student {handle(student.student)[:4].upper()}"
    return f"{student.name} ({student.student})" if student.name else student.student


def without_file_names(answer: str) -> str:
    """An answer's text names the files that came with it, and they often name the student."""
    return answer if visitor().sees_names else _FILES_NAMED.sub("(See the other files.)", answer)


def answer_url(student: Standing, mark: Mark, **more: str | None) -> str:
    place = {"unit": student.unit, "question": mark.entry.name, "who": handle(student.student)}
    return url_for("answers.one", **place, **more)  # type: ignore[arg-type]


def own_address(typed: str | None) -> str | None:
    """Return an address to go on to, if it is one of ours."""
    typed = typed or ""
    plain = typed.isascii() and typed.isprintable() and "\\" not in typed
    ours = typed.startswith(f"{request.script_root}/") and not typed.startswith("//")
    return typed if plain and ours else None


def tell(text: str, tone: str = "done", keep: str = "", **more: str) -> None:
    site().notices[visitor().marker] = Notice(text, tone, keep, **more)


def take_notice() -> Notice | None:
    """A page that refreshes itself must not take what is meant for another tab."""
    return None if "X-Refresh" in request.headers else site().notices.pop(visitor().marker, None)


def seen(rubric: str | None = None) -> Seen:
    """Return what the page that sent this form had shown."""
    return Seen(visitor().marker, request.form.get("as_of", 0, int), rubric, in_tabs=True)


def go(address: str | None) -> Response:
    return redirect(address or url_for("units.home"), 303)


def go_back() -> Response:
    return go(own_address(request.form.get("here")))
