"""Let in only those with a link, on our own address, and only requests that our pages made."""

import hashlib
import hmac
from urllib.parse import urlsplit

from flask import Blueprint, abort, g, request, url_for
from werkzeug import Response

from autograder.store.gradebook import Marker
from autograder.store.gradebook.database import new_id
from autograder.store.gradebook.links import invited
from autograder.store.inputs import digest
from autograder.web.context import Visitor, go, site

door = Blueprint("door", __name__)
# Any port will do, since a tunnel may end on another one than ours.
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_NO_LINK = (
    "Open your own link to mark here. If it no longer works, ask the instructor for a new one. "
    "The instructor's own is printed by `regcourse mark` each time that it starts."
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@door.before_app_request
def admit() -> None:
    public = urlsplit(site().public_url)
    if not _is_ours(request.host, public.hostname):
        abort(421, "This server does not answer to that name. Behind a proxy, give it --url.")
    if request.endpoint == "door.join":
        return
    secret, _, visit = request.cookies.get(_cookie(), "").partition(".")
    if not (visit and (found := invited(site().office.folder, secret))):
        abort(403, _NO_LINK)
    token = hmac.new(secret.encode(), b"form", hashlib.sha256).hexdigest()
    if request.method not in ("GET", "HEAD"):
        origins = (None, f"http://{request.host}", f"{public.scheme}://{public.netloc}")
        sent = request.form.get("token", "").encode(errors="replace")
        if request.origin not in origins or not hmac.compare_digest(sent, token.encode()):
            abort(403, "This page was opened with another link, or is not ours. Load it again.")
    g.visitor = Visitor(Marker(found[0].name, visit), found[0].is_instructor, token)


@door.after_app_request
def restrict(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


@door.get("/join/<secret>")
def join(secret: str) -> Response:
    """Move the link's secret into a cookie, so that no address that is shown or shared has it."""
    secret = site().single_use.pop(secret, secret)
    if not invited(site().office.folder, secret):
        abort(403, _NO_LINK)
    earlier, _, visit = request.cookies.get(_cookie(), "").partition(".")
    response = go(url_for("units.home"))
    response.set_cookie(
        _cookie(),
        f"{secret}.{visit if earlier == secret and visit else new_id()}",
        path=request.script_root or "/",
        httponly=True,
        samesite="Lax",
        secure=site().public_url.startswith("https:") and not _is_ours(request.host, None),
    )
    return response


def link_to(secret: str) -> str:
    return f"{(site().public_url or request.url_root).rstrip('/')}/join/{secret}"


def _is_ours(host: str, public: str | None) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname
    except ValueError:
        return False
    return name is not None and name in (*_LOOPBACK, public)


def _cookie() -> str:
    """Browsers share cookies among ports, so each course has a name of its own."""
    return f"regcourse-{digest(site().office.folder.root)[:8]}"
