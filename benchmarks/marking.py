"""Time the marking page beside formgrader, and print the table in docs/review.md.

    python -m benchmarks.marking

Run it on an idle machine, with Chromium on the path. A time runs from the key that moves on until
the next answer is drawn and can be scored. The students are invented, and no two answers are equal.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Annotated

import typer
from playwright.sync_api import Page, sync_playwright

from autograder.authoring.new_course import make_course
from autograder.invented.large_class import graded_class
from autograder.invented.prose import phrases
from autograder.sandbox.confinement import confinement_problem
from autograder.store.folder import CourseFolder
from autograder.store.gradebook.database import transaction
from course import data_files

UNIT, QUESTION = "01-simple-regression", "why_intercept"
SAVES, TURNS = 60, 3  # answers marked on our page, and submissions turned to in formgrader
READING = 0.1  # seconds between one answer and the next key
_NOTE_THE_KEY = "addEventListener('keydown', () => (sessionStorage.pressed = Date.now()), true)"
# This is what its Ctrl-. calls. Offline it lacks MathJax, and so sets neither formulas nor keys.
_NEXT_IN_FORMGRADER = "sessionStorage.pressed = Date.now(); formgrader.nextAssignment()"
# It looks once a frame, and stops the clock when that frame has been drawn.
_SINCE_THE_KEY = """async () => {
    while (!(%s)) await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
    return Date.now() - sessionStorage.pressed;
}"""


@contextmanager
def running(folder: CourseFolder, *arguments: str) -> Iterator[int]:
    """Start a Python program that takes --port, and give the port once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with (folder.root / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, *arguments, f"--port={port}"],
            cwd=folder.root,
            env=os.environ | {"HOME": str(folder.root.parent)},
            stdout=log,
            stderr=log,
        )
    try:
        while not any(sign in _log(folder) for sign in ("Ctrl-C stops", "is running at")):
            if server.poll() is not None:
                sys.exit(_log(folder))
            time.sleep(0.1)
        yield port
    finally:
        server.terminate()
        server.wait()


def ours(folder: CourseFolder, page: Page) -> list[float]:
    program = "from autograder.cli import main; main()"
    with running(folder, "-c", program, "mark", UNIT, "--no-browser") as port:
        page.goto(_log(folder).split()[2])
        page.goto(f"http://127.0.0.1:{port}/{UNIT}/next/{QUESTION}")
        times = []
        for _ in range(SAVES + 1):
            time.sleep(READING)
            before = page.locator("[name=students]").input_value()
            page.keyboard.press("1")
            page.keyboard.press("Enter")
            shown = f"document.querySelector('[name=students]').value != '{before}'"
            times.append(page.evaluate(_SINCE_THE_KEY % shown))
    return times[1:]  # the first may wait for the server to finish starting


def formgrader(folder: CourseFolder, page: Page) -> list[float]:
    token, loaded = secrets.token_hex(), "window.formgrader?.grades?.loaded"
    options = "--allow-root", "--ip=127.0.0.1", f"--IdentityProvider.token={token}"
    with transaction(folder) as db:  # formgrader goes through the submissions in order of id
        first = db.execute("SELECT min(id) FROM submitted_notebook").fetchone()[0]
    with running(folder, "-m", "jupyter_server", *options) as port:
        page.request.get(f"http://127.0.0.1:{port}/login?token={token}&next=/api/me")
        shown = page.goto(f"http://127.0.0.1:{port}/formgrader/submissions/{first}/")
        if not (shown and shown.ok):
            sys.exit(_log(folder))
        page.wait_for_function(loaded)
        times = []
        for _ in range(TURNS):
            time.sleep(READING)
            page.evaluate("document.activeElement.blur()")  # so that there is nothing to save
            with page.expect_navigation(wait_until="commit"):
                page.evaluate(_NEXT_IN_FORMGRADER)
            times.append(page.evaluate(_SINCE_THE_KEY % loaded))
    return times


def _log(folder: CourseFolder) -> str:
    return (folder.root / "log").read_text("utf-8")


def main(
    sizes: Annotated[
        list[int] | None, typer.Argument(min=SAVES + 2, show_default="180 1800")
    ] = None,
) -> None:
    stand_in = data_files.holds_stand_in(data_files.find_folder(or_stand_in=True))
    parts = phrases(QUESTION)
    assert parts is not None
    typer.echo("| Students | `mark`, median | `mark`, 95th percentile | formgrader, median |")
    typer.echo("| --- | --- | --- | --- |")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as top:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        empty = make_course(Path(top, "empty"), stand_in=stand_in, units=[UNIT])
        for size in sizes or (180, 1800):
            folder = CourseFolder(shutil.copytree(empty.root, Path(top, str(size))))
            answers = {f"s{number:05}": text for number, text in enumerate(parts.distinct(size))}
            graded_class(folder, UNIT, QUESTION, answers, unconfined=bool(confinement_problem()))
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.set_default_timeout(120_000)
            page.add_init_script(_NOTE_THE_KEY)
            mine, theirs = ours(folder, page), formgrader(folder, page)
            figures = median(mine), quantiles(mine, n=20)[-1], median(theirs)
            typer.echo(f"| {size:,} | " + " | ".join(f"{ms:,.0f} ms" for ms in figures) + " |")
            page.close()


if __name__ == "__main__":
    typer.run(main)
