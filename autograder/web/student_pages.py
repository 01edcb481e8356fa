"""One student: every score, for an appeal; the whole notebook; the files that came with it."""

from dataclasses import dataclass
from pathlib import Path

from flask import Blueprint, abort, render_template, request, send_file, url_for
from werkzeug import Response

from autograder.marking.board import handle
from autograder.notebook.inert import picture_type
from autograder.pages.whole_notebook import as_graded, as_handed_in, passages
from autograder.store.gradebook import Standing
from autograder.store.inputs import digest
from autograder.store.submitted import everything_in
from autograder.web.context import go, opened, site, student_behind, visitor

students = Blueprint("students", __name__, url_prefix="/<unit>/student")
MOST_FOUND = 50
_PLAIN_TEXT = (".csv", ".tsv", ".txt", ".md", ".py", ".r")


@dataclass(frozen=True)
class HandedIn:
    label: str
    url: str


def files_of(student: Standing) -> list[HandedIn]:
    """A file's name often has the student's in it, so it is hidden with the names."""
    who, found = handle(student.student), []
    for number, (key, path) in enumerate(_files(student).items(), 1):
        label = path.name if visitor().sees_names else f"File {number} ({_ending(path)})"
        found.append(HandedIn(label, url_for("students.file", unit=student.unit, who=who, key=key)))
    return found


@students.get("")
def find(unit: str) -> str | Response:
    typed = request.args.get("q", "").strip()
    with opened(unit) as handout:
        everyone = list(handout.board.standings.values())
    words = typed.casefold().split()
    found = [each for each in everyone if each.student == typed] or [
        each
        for each in everyone
        if words and all(word in f"{each.name} {each.student}".casefold() for word in words)
    ]
    if len(found) == 1:
        return go(url_for("students.one", unit=unit, who=handle(found[0].student), named=""))
    return render_template("found.html", unit=unit, typed=typed, found=found, most=MOST_FOUND)


@students.get("/<who>")
def one(unit: str, who: str) -> str:
    with opened(unit) as handout:
        student = student_behind(handout.board, who)
    return render_template("student.html", unit=unit, student=student, files=files_of(student))


@students.get("/<who>/notebook")
def notebook(unit: str, who: str) -> str:
    with opened(unit) as handout:
        student, assignment = student_behind(handout.board, who), handout.board.inputs.assignment
    graded = "graded" in request.args
    cells = (as_graded if graded else as_handed_in)(site().office.folder, student)
    return render_template(
        "notebook.html",
        unit=unit,
        student=student,
        graded=graded,
        passages=passages(assignment, cells or (), with_id=visitor().sees_names),
        files=files_of(student),
    )


@students.get("/<who>/file/<key>")
def file(unit: str, who: str, key: str) -> Response:
    """Show only what can run no script, known by its content. The rest is a download."""
    with opened(unit) as handout:
        student = student_behind(handout.board, who)
    path = _files(student).get(key) or abort(404)
    with path.open("rb") as opened_file:
        start = opened_file.read(16)
    kind = "application/pdf" if start.startswith(b"%PDF-") else picture_type(start)
    kind = kind or ("text/plain" if path.suffix.lower() in _PLAIN_TEXT else "")
    name = "".join(filter(str.isprintable, path.name))
    response = send_file(
        path.absolute(),
        kind or "application/octet-stream",
        as_attachment=not kind,
        download_name=name if visitor().sees_names else f"handed-in.{_ending(path)}",
        etag=False,
    )
    response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    response.headers["Cache-Control"] = "no-store"
    return response


def _files(student: Standing) -> dict[str, Path]:
    """An address names a file by a digest, so nothing that is asked for ever becomes a path."""
    usual = site().office.folder.submitted(student.student, student.unit)
    paths = [path for path in everything_in(usual.parent) if student.problem or path != usual]
    return {digest(path.parent.name, path.name)[:16]: path for path in paths}


def _ending(path: Path) -> str:
    ending = path.suffix[1:].lower()
    return ending if ending.isascii() and ending.isalnum() and len(ending) < 8 else "file"
