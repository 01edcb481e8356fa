"""A student's slips in JupyterLab, on an installed kit."""

import sys
from datetime import datetime

import nbformat
import pytest
from playwright.sync_api import expect

from autograder.kit.contents import kit_files
from tests import support
from tests.course.check.student import UNIT
from tests.jupyterlab import choose, open_page, run_all, serving
from tests.kit.student import Student

pytestmark = pytest.mark.posix


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    """A function that saves a notebook with these answers, and returns its address."""
    course = support.new_course(tmp_path_factory.mktemp("course"), UNIT)
    student = Student(tmp_path_factory.mktemp("home"))
    student.install(kit_files(course, [UNIT], stand_in=True, now=datetime(2026, 1, 5)))
    with serving([sys.executable, "start.py"], student.folder, student.env) as address:

        def save(name, **answers):
            nbformat.write(support.solved(UNIT, **answers), student.folder / f"{name}.ipynb")
            return address(f"lab/tree/{name}.ipynb")

        yield save


@pytest.fixture
def page(browser):
    with open_page(browser, 1100, 900) as page:
        yield page


def cell(page, text):
    found = page.locator(".jp-Cell", has_text=text).first
    found.scroll_into_view_if_needed()
    return found


def retype(page, text, typed, *, then=0):
    """Replace a cell's text, and run it and some more with Shift+Enter."""
    cell(page, text).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(typed)
    for _ in range(1 + then):
        page.keyboard.press("Shift+Enter")


def said(page, text):
    return page.locator(".jp-OutputArea-output", has_text=text)


def test_run_all_ends_on_what_is_left_to_do(homework, page):
    run_all(page, homework("skipped", first_residual=None, why_intercept=None))
    expect(page.get_by_text("See to question 6, question 10.")).to_be_in_viewport()
    retype(page, "first_residual = ...", "first_residual = chest_fit.resid[0]")
    cell(page, "YOUR ANSWER HERE").dblclick()
    retype(page, "YOUR ANSWER HERE", "No elephant has a girth near zero.")
    with page.expect_response(lambda got: got.request.method == "PUT" and "contents" in got.url):
        page.keyboard.press("ControlOrMeta+s")
    choose(page, "Kernel", "Restart Kernel and Run All Cells…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(page.get_by_text("Save the notebook, and hand in that file.")).to_be_visible()


def test_slips_are_named_where_they_happen(homework, page):
    page.goto(homework("slips"))
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    cell(page, "Self-check: run this").click()
    page.keyboard.press("Shift+Enter")
    expect(said(page, "Run All Above Selected Cell")).to_be_visible()
    choose(page, "Run", "Run All Cells")
    expect(said(page, "more than once")).to_be_visible()

    retype(page, "chest_fit = smf", 'chest_fit = smf.ols("Mass ~ Height", elephants).fit()', then=1)
    expect(said(page, "is Mass ~ Height, fitted to 1470 rows")).to_be_visible()
    retype(page, "chest_b1 = chest_fit", 'chest_b1 = chest_fit.params["Chest"', then=1)
    expect(said(page, "chest_b1 still holds an old value")).to_be_visible()
    retype(page, "student_id = ", 'student_id = "s2"')
    retype(
        page, "my_fit = smf", 'my_slope = smf.ols("Mass ~ Chest", mine).fit().params.Chest', then=1
    )
    expect(said(page, "mine was drawn for the id s4301001")).to_be_visible()
    cell(page, "Ready to hand in? Run").click()
    page.keyboard.press("Shift+Enter")
    expect(said(page, "See to the lines marked")).to_be_visible()
