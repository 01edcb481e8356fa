"""A student and an instructor in JupyterLab, in a real browser."""

import os
import sys
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from autograder.batch.grade_unit import grade_unit
from autograder.invented.students import invent
from tests.jupyterlab import open_page, run_all, serving
from tests.support import new_course, solved, submit

UNIT = "01-simple-regression"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A course with a graded class, and the address of a JupyterLab on loopback inside it."""
    home = tmp_path_factory.mktemp("home")
    folder = new_course(tmp_path_factory.mktemp("course"), UNIT)
    for student in invent(folder, UNIT, 3):
        submit(folder, student.id, UNIT, student.notebook)
    grade_unit(folder, UNIT)
    nbformat.write(solved(UNIT, chest_prediction=None), folder.root / "homework.ipynb")
    scripts = Path(sys.executable).parent
    env = os.environ | {"HOME": str(home), "PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    with serving([scripts / "jupyter-lab"], folder.root, env) as address:
        yield address


@pytest.fixture
def page(browser):
    with open_page(browser, 1300, 1000) as page:
        yield page


def scroll_to(page, locator):
    """JupyterLab draws only the cells near the window, so look for this from the top down."""
    pane = page.locator(".jp-NotebookPanel:visible .jp-WindowedPanel-outer")
    for step in range(600):
        if locator.first.is_visible():
            locator.first.scroll_into_view_if_needed()
            return locator.first
        pane.evaluate("(pane, top) => pane.scrollTop = top % pane.scrollHeight", 500 * step)
        page.wait_for_timeout(200)
    pytest.fail(f"{locator} is not in the notebook")


def test_an_instructor_can_follow_a_lectures_link_to_its_assignment(lab, page):
    page.goto(lab(f"lab/tree/lectures/lecture-{UNIT}.ipynb"))
    page.get_by_role("link", name="Assignment 1", exact=True).click()
    expect(page.get_by_role("heading", name="Assignment 1:")).to_be_visible()


def validate(page):
    page.get_by_role("button", name="Validate").click()
    dialog = page.locator(".jp-Dialog")
    expect(dialog).to_contain_text("Validation Results")
    said = dialog.inner_text()
    dialog.get_by_role("button", name="OK").click()
    return said


def test_validate_fails_until_the_last_question_is_answered(lab, page):
    run_all(page, lab("lab/tree/homework.ipynb"))
    before = validate(page)
    assert "`chest_prediction` has no answer yet" in before
    assert "Success" not in before and "Traceback" not in before
    scroll_to(page, page.locator(".cm-content", has_text="chest_prediction = ...")).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text("chest_prediction = chest_b0 + chest_b1 * 350")
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_text("chest_prediction is a single number")).to_be_visible()
    assert "Success! Your notebook passes all the tests." in validate(page)


def test_formgrader_lists_the_graded_class(lab, page):
    page.goto(lab("lab"))  # signs in
    page.goto(lab(f"formgrader/manage_submissions/{UNIT}"))
    rows = page.locator("#main-table tr")
    expect(rows).to_have_count(3)
    expect(rows.filter(has_text="s1001")).to_contain_text("18 / 20")
