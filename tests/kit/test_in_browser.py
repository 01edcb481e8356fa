"""A student's first minutes with an installed kit, in a small window with the file browser open."""

import re
import shutil
import sys
from datetime import datetime

import pytest
from playwright.sync_api import expect

from autograder.kit.contents import kit_files
from tests import support
from tests.jupyterlab import choose, open_page, run_all, serving
from tests.kit.student import Student

pytestmark = pytest.mark.posix
UNIT = "03-least-squares"
LECTURE = f"lectures/lecture-{UNIT}.ipynb"
# What runs past the right edge of its cell, and printed lines that are broken to fit.
CUT_OFF = """cells => cells.flatMap(cell => {
    cell.style.contentVisibility = "visible";
    const right = part => part.getBoundingClientRect().right;
    const tooWide = part => right(part) > right(part.closest(".jp-RenderedHTMLCommon")) + 1;
    const broken = pre => {
        const height = pre.offsetHeight;
        pre.style.whiteSpace = "pre";
        return pre.offsetHeight < height;
    };
    return [
        ...[...cell.querySelectorAll("table, mjx-math, .jp-OutputArea img")].filter(tooWide),
        ...[...cell.querySelectorAll(".jp-RenderedText pre")].filter(broken),
    ].map(part => part.textContent);
})"""


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    course = support.new_course(tmp_path_factory.mktemp("course"), UNIT)
    student = Student(tmp_path_factory.mktemp("home"))
    student.install(kit_files(course, [UNIT], stand_in=True, now=datetime(2026, 1, 5)))
    shutil.copytree(support.SHIPPED / "notebooks" / "lectures", student.folder / "all")
    return student


@pytest.fixture(scope="module")
def lab(student):
    with serving([sys.executable, "start.py"], student.folder, student.env) as address:
        yield lambda path: address(f"lab/tree/{path}")


@pytest.fixture
def page(browser):
    with open_page(browser, 1024, 768) as page:
        yield page


def test_links_lead_from_the_start_page_to_a_section_of_a_closed_lecture(lab, page):
    page.goto(lab("START.md"))
    expect(page.get_by_role("link", name="3. Least squares")).to_be_visible()
    expect(page.get_by_role("link", name="4. Uncertainty")).to_have_count(0)
    page.get_by_role("link", name="Assignment 3").click()
    page.get_by_role("link", name="section 4: R² and sigma").first.click()
    expect(page.get_by_role("heading", name="4. R² and sigma from")).to_be_in_viewport()
    tabs = page.locator("#jp-main-dock-panel .lm-TabBar-tabLabel")
    expect(tabs).to_have_text(["START.md", f"{UNIT}.ipynb", f"lecture-{UNIT}.ipynb"])
    expect(page.get_by_text("official Jupyter news")).to_have_count(0)


def test_a_slider_has_a_name_and_leaves_its_picture_after_reopening(student, lab, page):
    shutil.copy(student.folder / LECTURE, student.folder / "run.ipynb")
    run_all(page, lab("run.ipynb"))
    slider = page.get_by_role("slider", name="Slope b₁ (points per knot)")
    for _ in range(10):  # as Run All ends, JupyterLab takes the focus, and a key with it
        if slider.input_value() == "2.5":
            slider.press("ArrowLeft")
    expect(page.get_by_role("status").filter(has_text="and slope 2.4, has an RSS")).to_be_visible()
    picture = page.get_by_role("img", name="Your line, with intercept 32")
    expect(picture).to_have_count(1)

    choose(page, "File", "Save Notebook")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    choose(page, "Kernel", "Shut Down Kernel")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("No Kernel")
    page.goto(lab("run.ipynb"))
    error = page.get_by_text("model not found")
    expect(error).to_be_attached()
    expect(error).to_be_hidden()
    expect(picture).to_be_visible()


@pytest.mark.parametrize("unit", support.UNITS)
def test_nothing_is_cut_off_and_every_figure_is_described(student, lab, page, unit):
    cells = support.read(student.folder / "all" / f"lecture-{unit}.ipynb").cells
    page.goto(lab(f"all/lecture-{unit}.ipynb"))
    expect(page.locator("h2", has_text="Credits")).to_be_attached()
    expect(page.locator(".jp-RenderedMarkdown", has_text="$")).to_have_count(0)
    expect(page.locator("#filebrowser")).to_be_visible()
    expect(page.locator(".jp-CodeCell .cm-content").first).to_have_class(re.compile("lineWrapping"))
    assert page.locator(".jp-Cell").evaluate_all(CUT_OFF) == []
    figures = [out for cell in cells for out in cell.get("outputs", []) if "image/png" in str(out)]
    pictures = page.locator(".jp-OutputArea img")
    expect(pictures).to_have_count(len(figures))
    named = pictures.evaluate_all("pictures => pictures.map(picture => picture.alt)")
    assert named == [figure.data["text/plain"] for figure in figures]


def test_a_lecture_is_a_slide_show_in_jupyterlab(lab, page):
    page.goto(lab(LECTURE))
    title, first = (page.get_by_role("heading", name=n) for n in ("Unit 3:", "1. The criterion"))
    title.click()
    page.locator(".jp-NotebookPanel-toolbar [data-command^=deck]").click()
    expect(first).to_be_hidden()
    for _ in range(3):
        with_cursor = page.locator(".jp-Cell.jp-mod-active")
        before = with_cursor.get_attribute("data-windowed-list-index")
        page.keyboard.press("ArrowRight")
        expect(with_cursor).not_to_have_attribute("data-windowed-list-index", before)
    expect(first).to_be_visible()
    expect(title).to_be_hidden()
    page.locator(".jp-Deck-Remote [title*=Exit]").click()
    expect(title).to_be_visible()


def test_practice_deals_judges_and_remembers(student, lab, page):
    run_all(page, lab(f"practice/practice-{UNIT}.ipynb"))
    panel = page.locator(".regcourse-practice")
    panel.get_by_label("Deal me").select_option("R² from sums of squares")
    expect(panel.get_by_role("heading")).to_have_text("R² from sums of squares")
    rss, tss = re.findall(r"add up to ([\d.]*\d)", panel.inner_text())
    for typed, said in ((f"{rss} / {tss}", "unexplained share"), (f"1 - {rss}/{tss}", "Right.")):
        panel.get_by_label("Your answer").fill(typed)
        panel.get_by_label("Your answer").press("Enter")
        expect(panel.get_by_role("status")).to_contain_text(said)
    panel.get_by_role("button", name="Worked answer").click()
    expect(panel).to_contain_text("1 − RSS / TSS")
    panel.get_by_role("button", name="Next problem").press("Enter")
    expect(panel.get_by_label("Your answer")).to_be_empty()
    saved = student.folder / "practice" / "my-progress" / f"{UNIT}.jsonl"
    assert "unexplained share" in saved.read_text("utf-8")
