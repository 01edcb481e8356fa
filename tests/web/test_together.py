"""The real command in Chromium, by keyboard."""

import csv
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from autograder.batch.grade_unit import grade_unit
from autograder.invented.large_class import graded_class, hand_in_answer
from autograder.invented.prose import phrases
from autograder.marking.board import handle
from autograder.store.gradebook import standings
from autograder.store.gradebook.by_hand import Edit, save_edits
from tests import support
from tests.batch import small
from tests.batch.small import UNIT
from tests.pages.made_up import words
from tests.pages.test_in_browser import MARKUP

PATIENCE = 60_000  # milliseconds, beside the other tests
QUESTION = "why_qr"
PARTS = phrases("why_intercept")


@contextmanager
def marking(folder, port=0):
    program = [sys.executable, "-c", "from autograder.cli import main; main()"]
    options = ["mark", "--no-browser", "--port", str(port)]
    with subprocess.Popen([*program, *options], cwd=folder.root, stdout=subprocess.PIPE) as server:
        try:
            yield server, server.stdout.readline().decode().split()[-1]
        finally:
            server.terminate()
            server.communicate()  # it has last words to print


@pytest.fixture
def tab(browser):
    pages = []

    def opened(link):
        pages.append(page := browser.new_page(viewport={"width": 1024, "height": 700}))
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.goto(link)
        return page

    yield opened
    for page in pages:
        page.close()


def settled(page):
    """Wait for the reply, and return whose answer is shown and its text."""
    return page.evaluate(
        """async () => {
            while (busy) await new Promise((done) => setTimeout(done, 5));
            const text = (selector) => $(selector)?.textContent;
            return [$("#answer")?.students.value, text("#written"), text("#refusal")];
        }"""
    )


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def begin(page):
    press(page, "Enter")
    page.wait_for_function(
        "() => document.querySelector('#answer') && document.readyState == 'complete'"
    )
    return page


def link_for(instructor, name):
    instructor.get_by_label("An assistant's name").fill(name)
    press(instructor, "Enter")
    expect(instructor.locator("label[for=link]")).to_contain_text(name)
    return instructor.locator("#link").input_value()


def test_three_markers_finish_180_answers_and_the_export_is_what_they_entered(course, tab):
    texts = {f"s{number:03}": text for number, text in enumerate(PARTS.distinct(180))}
    graded_class(course, UNIT, QUESTION, texts)
    by_handle, entered, refusals = {handle(who): who for who in texts}, {}, []
    with marking(course) as (server, link):
        kim = tab(link)
        kim.get_by_role("link", name="Markers").click()
        pages = [tab(link_for(kim, "Lee")), tab(link_for(kim, "Mo")), kim]
        kim.goto(link)
        shown = {page: by_handle[settled(begin(page))[0]] for page in pages}
        grading, saves = None, 0
        for turn in range(1000):
            assert len(set(shown.values())) == len(shown)
            if turn == 10:  # the first item is worth less, and there is a new one
                press(kim, "r", "ControlOrMeta+a", *"0.5")
                for field, text in (("points", "0.5"), ("text", "Agrees in part")):
                    kim.locator(f"[name={field}-new]").fill(text)
                press(kim, "Enter")
                expect(kim.locator("#said")).to_contain_text("The rubric is saved")
            if turn == 20:  # one who is marked hands in again, and is graded as marking goes on
                again = next(who for who, keys in entered.items() if keys == ["1", "2"])
                texts[again] = PARTS.slips[0][0]
                hand_in_answer(course, UNIT, again, QUESTION, texts[again])
                grading = threading.Thread(
                    target=grade_unit, args=[course, UNIT], kwargs={"jobs": 1}
                )
                grading.start()
            if turn == 50:
                grading.join()
            keys = {}
            for page, who in shown.items():
                assert page.locator("#written").inner_text().strip().endswith(texts[who][-9:])
                keys[page] = [str(place + 1) for place in PARTS.earned(texts[who])]
                keys[page] += ["3"] * (turn > 10 and texts[who].startswith("The keeper"))
                press(page, *keys[page] or "0")
            for page in shown:
                press(page, "Enter")  # three saves are on their way at once
            for page, who in list(shown.items()):
                following, _, refusal = settled(page)
                if refusal:  # what was entered is still there
                    refusals.append(refusal)
                    press(page, "Enter")
                    following = settled(page)[0]
                entered[who], saves = keys[page], saves + 1
                shown[page] = by_handle.get(following)
            shown = {page: who for page, who in shown.items() if who}
            if not shown:
                break
        support.command("regcourse", "export", UNIT, "out.csv", cwd=course.root)
    assert server.returncode == 0 or sys.platform == "win32"  # where terminate() kills
    assert saves == 181
    assert ["rubric has changed" in each for each in refusals] == [True, True]
    points = {"1": 0.5, "2": 1, "3": 0.5}
    with (course.root / "out.csv").open(encoding="utf-8-sig") as file:
        rows = csv.DictReader(file)
        exported = {row["student"]: float(row["score"]) - small.FULL for row in rows}
    assert exported == {who: sum(points[key] for key in keys) for who, keys in entered.items()}
    assert len(exported) == 180 and exported[again] == 0
    first = next(who for who, keys in entered.items() if "1" in keys)
    assert "+0.5" in words(course.feedback(first, UNIT).read_text("utf-8"), ".rubric")


def test_a_kill_loses_no_confirmed_save_and_nothing_typed(course, tab):
    graded_class(course, UNIT, QUESTION, {"ann": "One.", "bo": "Two."})
    with marking(course) as (server, link):
        second = support.command("regcourse", "mark", "--no-browser", cwd=course.root, check=False)
        assert "already running" in second.stderr
        kim = tab(link)
        kim.get_by_role("link", name="Markers").click()
        lee = begin(tab(link_for(kim, "Lee")))
        press(lee, "a", "c", *"Good", "Control+Enter")
        settled(lee)
        server.kill()
    press(lee, "2", "Shift+Digit1", "x", *"-.5", "Enter")
    assert "cannot be reached" in settled(lee)[2]
    with marking(course, int(link.split(":")[2].partition("/")[0])):
        press(lee, "Enter")
        expect(lee.locator("h1")).to_have_text("Every answer is marked")
    marks = [each.marks[-1] for each in standings(course, UNIT)]
    assert [(mark.score, mark.comment) for mark in marks] == [(2, "Good"), (0.5, "Good")]
    for who in ("ann", "bo"):
        assert "Good" in words(course.feedback(who, UNIT).read_text("utf-8"), ".comment")


def test_a_refused_save_does_not_erase_a_comment_that_came_meanwhile(course, tab):
    graded_class(course, UNIT, QUESTION, {"ann": "One."})
    with marking(course) as (_, link):
        page = begin(tab(link))
        save_edits(course, UNIT, [Edit("ann", QUESTION, comment="From formgrader.")], None)
        press(page, "1", "Enter")
        assert "Not saved" in settled(page)[2]
        press(page, "Enter")
        settled(page)
    mark = standings(course, UNIT)[0].marks[-1]
    assert (mark.score, mark.comment) == (1, "From formgrader.")


def test_students_text_runs_nowhere_and_a_change_is_never_slipped_in(course, tab):
    notebook = small.work(course, why_qr=f"{MARKUP} $\\text{{{MARKUP}}}$ [a](javascript:ran=1)")
    small.add(notebook, "why_qr", f"from IPython.display import HTML\nHTML({MARKUP!r})")
    output = {"output_type": "display_data", "data": {"text/html": MARKUP, "image/png": MARKUP}}
    notebook["cells"][-2]["outputs"] = [output]
    small.hand_in(course, "ann", notebook)
    others = course.submitted("ann", UNIT).with_name("other-files")
    small.write(others / "<img src=x onerror=ran=1>.svg", MARKUP.encode())
    grade_unit(course, UNIT, jobs=1)
    with marking(course) as (_, link):
        page, top = begin(tab(link)), f"{link.partition('/join')[0]}/{UNIT}"
        press(page, "1", "c", *"Kept", "Escape")
        small.hand_in(course, "ann", small.add(notebook, "why_qr", "More.", "markdown"))
        grade_unit(course, UNIT, jobs=1)
        press(page, "n")  # which shows the page afresh
        settled(page)
        press(page, "Enter")
        assert "handed in another answer" in settled(page)[2]
        assert page.locator("#comment").input_value() == "Kept"
        page.locator("#comment").fill("")
        page.once("dialog", lambda asked: asked.dismiss())
        with page.expect_event("dialog"):  # an item that is not saved is never dropped unasked
            press(page, "Escape", "ArrowRight")
        page.locator("#comment").fill(MARKUP)
        press(page, "Control+Enter")
        expect(page.locator("#said")).to_contain_text("Saved 1 of 2")
        who = handle("ann")
        for path in (f"answer/{QUESTION}/{who}", f"question/{QUESTION}", f"student/{who}/notebook"):
            page.goto(f"{top}/{path}")
            assert "<script>" in page.locator("main").inner_text()
            assert page.locator("main script, main img, main a[href^=java]").count() == 0
            assert page.evaluate("[window.ran, document.body.scrollWidth]") == [None, 1024]
