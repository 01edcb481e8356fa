"""`regcourse mark`."""

import secrets
import signal
import subprocess
import sys
import threading
import webbrowser
from functools import partial
from typing import Annotated
from urllib.parse import urlsplit

import typer

from autograder.commands.grade import Unconfined
from autograder.store.folder import CourseFolder
from autograder.terminal import printable
from course.errors import CourseError

PORT = 8642
_OPENING_SECONDS = 60
_RUNNING = "`regcourse mark` is already running in this course. Use its link, or stop it first."


def mark(
    unit: Annotated[
        str | None, typer.Argument(help="One unit to mark.", show_default="all of them")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")
    ] = PORT,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    url: Annotated[
        str, typer.Option(help="The https address at which your proxy serves the page.")
    ] = "",
    unconfined: Unconfined = False,
) -> None:
    """Mark in a browser, alone or with assistants."""
    from autograder.marking.office import Office
    from autograder.marking.settle import user_name
    from autograder.store.files import locked
    from autograder.store.gradebook.links import LONGEST_NAME, invite
    from autograder.web.application import listen
    from autograder.web.context import Site

    folder = CourseFolder.here()
    units = folder.units() if unit is None else [folder.unit(unit)]
    office = Office(folder, units, partial(_grade, folder, unconfined))
    site = Site(office, _checked(url))
    # Who has which answer is known to this process alone, so there must be only one.
    with locked(folder, "marking", _RUNNING):
        port, serve = listen(site, port)
        secret = invite(folder, user_name()[:LONGEST_NAME] or "Instructor", instructor=True)
        local = f"http://127.0.0.1:{port}{urlsplit(site.public_url).path}"
        typer.echo(printable(f"Mark at {site.public_url or local}/join/{secret}"))
        typer.echo("That link is yours alone. Make one for each assistant under Markers.")
        typer.echo("Every score is saved as it is given. Ctrl-C stops the page.")
        if not no_browser:
            # Other users of this machine can read a browser's command line, so it gets a link
            # that works once, and not for long.
            site.single_use[once := secrets.token_urlsafe(24)] = secret
            for job in (
                threading.Thread(target=webbrowser.open, args=[f"{local}/join/{once}"]),
                threading.Timer(_OPENING_SECONDS, site.single_use.clear),
            ):
                job.daemon = True
                job.start()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with office.working():
            serve()
            typer.echo("Stopped. Writing the last feedback pages …")


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        fits = parts.scheme == "https" and parts.hostname and not (parts.query or parts.fragment)
    except ValueError:
        fits = False
    if url and not fits:
        raise CourseError("--url must be like https://marking.example.edu, as links are secrets.")
    # A browser names its origin in lower case, and without the usual port.
    host = parts.netloc.lower().removesuffix(":443")
    return url and f"https://{host}{parts.path.rstrip('/')}"


def _grade(folder: CourseFolder, unconfined: bool, unit: str) -> None:
    """Grade in a process of its own, so that the page stays quick."""
    from autograder.store.files import BUSY, BusyError

    program = [sys.executable, "-P", "-c", "from autograder.cli import main; main()"]
    done = subprocess.run(
        [*program, "grade", unit, *["--unconfined"] * unconfined],
        cwd=folder.root,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2].removeprefix("regcourse: ")
        raise (BusyError if said == BUSY else CourseError)(said or "Grading was stopped.")
