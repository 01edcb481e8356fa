"""A real formgrader in Chromium. The tests share one server, and each has a student of its own."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from autograder.batch import pool
from autograder.batch.grade_unit import grade_unit
from autograder.cli import app
from autograder.store.files import course_lock
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import State, give, standing
from autograder.store.gradebook.database import submitted_notebook_id, transaction
from tests.batch import small
from tests.batch.small import FULL, REASON, UNIT, WRONG_SLOPE

PATIENCE = 60_000  # milliseconds, beside the other tests
MARKUP = "<img src=x onerror='window.ran = 1'></pre></script>"


@dataclass(frozen=True)
class Served:
    folder: CourseFolder
    address: str
    token: str
    exchange: Path

    def hand_in(self, student, notebook=None, **answers):
        small.hand_in(self.folder, student, notebook, **{"why_qr": REASON} | answers)
        grade_unit(self.folder, UNIT, jobs=1, students=[student])

    def mark(self, student, name="why_qr"):
        return next(m for m in standing(self.folder, UNIT, student).marks if m.entry.name == name)

    def regcourse(self, command, *options, typed=""):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder.root)
            done = CliRunner().invoke(app, [command, UNIT, *options], input=typed)
        assert done.exit_code == 0, (done.output, done.exception)
        return done.output

    def open(self, page, student):
        with transaction(self.folder) as db:
            submission = submitted_notebook_id(db, UNIT, student)
        page.goto(f"{self.address}/formgrader/submissions/{submission}/")
        page.wait_for_function("formgrader.grades?.loaded && formgrader.comments?.loaded")

    def press(self, page, student, button):
        """Press a button in Manage Submissions, and return the dialog that follows."""
        page.goto(f"{self.address}/formgrader/manage_submissions/{UNIT}")
        page.locator("#main-table tr", has_text=student).locator(f".{button} a").click()
        return page.locator(".modal")


@pytest.fixture(scope="module")
def served(released, _warm, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    name = "this term%3F" if sys.platform == "win32" else "this term?"
    folder = CourseFolder(shutil.copytree(released.root, home / name))
    (exchange := home / "exchange").mkdir()
    small.set_option(folder, f"c.Exchange.root = {str(exchange)!r}")
    small.set_option(folder, "c.CourseDirectory.course_id = 'stats'")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token = secrets.token_hex()
    options = ["--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyter_server", *options, f"--IdentityProvider.token={token}"],
            cwd=folder.root,
            env=os.environ | {"HOME": str(home)},
            stdout=log,
            stderr=log,
        )
    try:
        while "is running at" not in (home / "log").read_text("utf-8", "replace"):
            assert server.poll() is None, (home / "log").read_text("utf-8", "replace")
            time.sleep(0.2)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pool, "Grader", _warm)
            yield Served(folder, f"http://127.0.0.1:{port}", token, exchange)
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def page(browser, served):
    context = browser.new_context(viewport={"width": 1200, "height": 900})
    context.request.get(f"{served.address}/login?token={served.token}&next=/api/me")
    context.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    yield context.new_page()
    context.close()


def saving(page):
    return page.expect_response(lambda reply: reply.request.method == "PUT")


def enter(page, box, text):
    """Type into a box and leave it, and return the status of the save."""
    with saving(page) as saved:
        page.locator(f"#{box}").fill(text)
        page.locator(f"#{box}").blur()
    return saved.value.status


def cell(page, box):
    return page.locator(".nbgrader_cell", has=page.locator(f"#{box}"))


def refusal(page):
    return page.get_by_role("alert")


def test_a_marker_saves_again_and_again(served, page):
    served.hand_in("ann")
    served.open(page, "ann")
    boxes = {"why_qr": "1", "why_qr_extra_credit": "0.5", "why_qr-comment": "Close."}
    boxes |= {"slope_test": "1", "slope-comment": "Untidy."}
    assert {enter(page, box, text) for box, text in boxes.items()} == {200}
    # The click also leaves the box, so two saves are on their way at once.
    page.locator("#why_qr").fill("0.5")
    cell(page, "why_qr").get_by_text("Full credit").click()
    page.wait_for_function("$.active === 0")
    expect(refusal(page)).to_be_empty()
    assert standing(served.folder, UNIT, "ann").score == FULL - 1 + 2.5
    assert served.mark("ann").comment == "Close."


@pytest.mark.parametrize(
    ("student", "box"),
    [("bea", "why_qr"), ("bob", "why_qr_extra_credit"), ("bud", "why_qr-comment")],
)
def test_an_open_page_does_not_replace_what_review_gave(served, page, student, box):
    served.hand_in(student)
    served.open(page, student)
    served.regcourse("review", "--student", student, typed="2 Good.\n")
    assert enter(page, box, "0.5") == 409
    expect(refusal(page)).to_contain_text("gave 2, with “Good.”")
    assert (served.mark(student).score, served.mark(student).comment) == (2, "Good.")
    assert "refused as out of date" in served.regcourse("review", "--history", "--student", student)
    assert enter(page, "slope_test", "1") == 200
    served.open(page, student)
    expect(page.locator("#why_qr")).to_have_value("2")
    assert enter(page, box, "0.5") == 200


def test_the_slower_of_two_markers_is_told_before_the_page_turns(served, page):
    served.hand_in("cy")
    other = page.context.new_page()
    for each in (page, other):
        served.open(each, "cy")
    assert enter(other, "why_qr", "2") == 200
    page.locator("#why_qr").fill("0")
    page.get_by_role("link", name="Next").click()
    expect(refusal(page)).to_contain_text("Not saved: 0 for why_qr.")
    assert served.mark("cy").score == 2
    other.locator("#why_qr").fill("1")
    with other.expect_navigation():
        other.get_by_role("link", name="Next").click()
    assert served.mark("cy").score == 1


def test_a_score_does_not_land_on_an_answer_that_nobody_read(served, page):
    served.hand_in("di")
    served.open(page, "di")
    served.hand_in("di", why_qr="No idea.")
    assert enter(page, "why_qr", "2") == 409
    expect(refusal(page)).to_contain_text("handed in another answer")
    assert served.mark("di").hand_score is None


def test_the_page_says_why_a_changed_answer_is_held(served, page):
    served.hand_in("ed", why_qr=MARKUP, slope=WRONG_SLOPE)
    give(served.folder, UNIT, ["ed"], served.mark("ed").entry, 2, MARKUP)
    give(served.folder, UNIT, ["ed"], served.mark("ed", "slope").entry, None, "Which variance?")
    served.hand_in("ed", why_qr="No idea.")
    served.open(page, "ed")
    expect(cell(page, "why_qr").locator(".regcourse pre")).to_have_text(MARKUP)
    for box in ("why_qr", "slope_test"):
        expect(cell(page, box)).to_contain_text("changed after it was marked by hand")
        with saving(page):
            cell(page, box).get_by_role("button", name="Resolve").click()
        expect(cell(page, box)).not_to_contain_text("Held.")
    assert standing(served.folder, UNIT, "ed").score == FULL + 2
    assert page.evaluate("window.ran") is None


def test_a_program_that_saves_as_formgrader_does_is_refused_too(served, page):
    served.hand_in("fay")
    served.open(page, "fay")
    row = page.evaluate("formgrader.grades.findWhere({name: 'why_qr'}).toJSON()")
    address = f"{served.address}/formgrader/api/grade/{row['id']}?token={served.token}"
    assert page.request.put(address, data=row | {"manual_score": 1}).ok
    give(served.folder, UNIT, ["fay"], served.mark("fay").entry, 2)
    assert not page.request.put(address, data=row | {"manual_score": 0}).ok
    assert served.mark("fay").score == 2


def test_a_save_that_never_arrives_is_not_passed_over(served, page):
    served.hand_in("flo")
    served.open(page, "flo")
    page.route("**/api/grade/*", lambda route: route.abort())
    cell(page, "why_qr").get_by_text("Full credit").click()
    expect(refusal(page)).to_contain_text("Not saved: 2 for why_qr.")


def test_autograde_keeps_the_graded_notebook_of_a_damaged_file_and_while_grade_runs(served, page):
    served.hand_in("gus", b"%PDF")
    before = small.files(served.folder, "autograded", "feedback")
    with course_lock(served.folder):
        expect(served.press(page, "gus", "autograde")).to_contain_text("Another command is working")
    assert small.files(served.folder, "autograded", "feedback") == before
    expect(served.press(page, "gus", "autograde")).to_contain_text("is a PDF, not a notebook")
    assert small.files(served.folder, "autograded", "feedback") == before
    served.open(page, "gus")
    expect(page.locator("#notebook-container > .regcourse")).to_contain_text("is a PDF")


@pytest.mark.posix
def test_after_an_edit_to_the_source_the_last_good_page_stays(served, page):
    folder = served.folder
    served.hand_in("hal", why_qr=None)
    for name, text in (("timestamp.txt", "2026-03-02 12:00 UTC"), ("submission_secret.txt", "ab")):
        folder.submitted("hal", UNIT).with_name(name).write_text(text, "utf-8")
    expect(served.press(page, "hal", "release-feedback")).to_contain_text("Success")
    [sent] = served.exchange.glob("stats/feedback/*")
    good = folder.feedback("hal", UNIT).read_bytes()
    folder.source(UNIT).write_text(
        folder.source(UNIT).read_text("utf-8").replace("Write", "Now write", 1), "utf-8"
    )
    for button in ("generate-feedback", "release-feedback"):
        dialog = served.press(page, "hal", button)
        expect(dialog).to_contain_text("A regrade is due for hal")
        expect(dialog).not_to_contain_text("Success")
    assert sent.read_bytes() == folder.feedback("hal", UNIT).read_bytes() == good
    served.regcourse("report")
    report = (folder.root / "reports" / f"{UNIT}-private.html").read_text("utf-8")
    assert "A regrade is due" in report and "Nothing has been graded" not in report
    grade_unit(folder, UNIT, jobs=1, students=["hal"])
    assert standing(folder, UNIT, "hal").state is State.GRADED
    expect(served.press(page, "hal", "generate-feedback")).to_contain_text("Success")


def test_a_mistyped_score_never_becomes_another_score(served, page):
    served.hand_in("typo")
    served.open(page, "typo")
    with saving(page):
        page.locator("#why_qr").press_sequentially("0,5")
        page.locator("#why_qr").blur()
    assert served.mark("typo").score == 0.5
    for text, why in (("15", "from 0 to 2"), ("-1", "from 0 to 2"), ("1..5", "Type a number")):
        assert enter(page, "why_qr", text) == 400
        expect(refusal(page)).to_contain_text(f"Not saved: {text} for why_qr.")
        expect(refusal(page)).to_contain_text(why)
    assert served.mark("typo").score == 0.5
    assert enter(page, "why_qr", "1.5") == 200
    expect(refusal(page)).to_be_empty()
