"""Put the marking page together, and serve it."""

import logging
from collections.abc import Callable
from urllib.parse import urlsplit

from flask import Flask, g, request
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from waitress.server import create_server
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from autograder.marking.board import handle
from autograder.pages.markup import encodable
from autograder.pages.render import FILTERS
from autograder.web import context
from autograder.web.answer_pages import answers
from autograder.web.context import Site
from autograder.web.guard import door
from autograder.web.list_pages import lists
from autograder.web.marker_pages import markers
from autograder.web.queue_pages import queue
from autograder.web.rubric_form import rubrics
from autograder.web.student_pages import students
from autograder.web.unit_pages import units
from course.errors import CourseError

_LARGEST_REQUEST = 1_000_000
_THREADS = 8


class _App(Flask):
    def make_response(self, rv: object) -> Response:  # type: ignore[override]
        return super().make_response(encodable(rv) if isinstance(rv, str) else rv)  # type: ignore[arg-type]


def make_app(site: Site) -> Flask:
    app = _App(__name__)
    app.config.update(MAX_CONTENT_LENGTH=_LARGEST_REQUEST, TEMPLATES_AUTO_RELOAD=False)
    app.extensions["regcourse"] = site
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader(__package__), PackageLoader("autograder.pages")]),
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.filters.update(FILTERS, called=context.called, handle=handle)
    app.jinja_env.filters["without_file_names"] = context.without_file_names
    app.jinja_env.globals.update(
        answer_url=context.answer_url,
        visitor=context.visitor,
        here=lambda: g.get("here") or request.script_root + request.full_path.rstrip("?"),
        take_notice=context.take_notice,
    )
    for pages in (door, units, queue, answers, rubrics, lists, students, markers):
        app.register_blueprint(pages)
    # Plain text, which the page's script shows above the form without touching what was typed.
    app.register_error_handler(CourseError, lambda error: _plain(str(error), 400))
    app.register_error_handler(HTTPException, lambda error: _plain(error.description, error.code))
    return app


def listen(site: Site, port: int) -> tuple[int, Callable[[], None]]:
    """Take the port, on this machine only. Return it, and what serves until it is interrupted."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(
            make_app(site),
            host="127.0.0.1",
            port=port,
            threads=_THREADS,
            url_prefix=urlsplit(site.public_url).path.rstrip("/"),
            max_request_body_size=_LARGEST_REQUEST,
        )
    except OSError as error:
        raise CourseError(
            f"Port {port} cannot be used: {error.strerror}. Give another with --port."
        ) from error
    return int(server.effective_port), server.run  # type: ignore[union-attr]


def _plain(text: str, status: int) -> Response:
    return Response(encodable(text), status, mimetype="text/plain")
