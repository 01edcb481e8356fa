"""Run every Colab copy on Colab's versions, in an empty folder. `make test-colab` runs this file.

COLAB_PYTHON names a Python with tests/colab/requirements.txt, and nothing of ours.
"""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from autograder.bank import new_unit
from autograder.bank.intake import study_of_table
from autograder.grade import grade
from autograder.invented.notebooks import filled_in, solutions
from autograder.notebook.cell import cell_id
from autograder.questions.reasons import Reason
from autograder.store.inputs import load_unit
from benchmarks import versions
from course.versions.one_sided import ONLY_IN_ONE
from tests import support
from tests.bank.tables import plants
from tests.colab import interfaces
from tests.colab.stand_in import copies, downloaded, environment, errors, session, shown
from tests.jupyterlab import open_page, serving

PYTHON = Path(os.environ["COLAB_PYTHON"]).absolute()
UNIT = "02-reading-estimates"
EVERY_KIND = """
for kind in practice.pool.kinds:
    practice.deal(kind), practice.hint()
    assert "Right." in repr(practice.answer(*practice.problem.answer)), kind
practice.progress()
"""


@pytest.fixture(scope="session")
def env(tmp_path_factory):
    return environment(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def colab(env, tmp_path):
    (tmp_path / "content").mkdir()
    return lambda **more: session(PYTHON, tmp_path / "content", env | more)


def graded(folder, unit, notebook, *documents, **options):
    (file := folder.root / f"Copy of {unit}.ipynb").write_bytes(downloaded(notebook, **options))
    return grade(load_unit(folder, unit), file, documents=documents)


def cell_named(notebook, name):
    return next(cell for cell in notebook.cells if cell_id(cell) == name)


def check_solved(folder, unit, copy, kernel, *documents, **answers):
    ran = kernel.run_all(filled_in(copy, solutions(support.read(folder.source(unit))) | answers))
    assert errors(ran) == []
    summary = shown(ran.cells[-1])
    assert summary.startswith("Nothing amiss so far.") and "Download .ipynb" in summary
    assert "✗" not in summary and "Could be plainer" not in summary
    report = graded(folder, unit, ran, *documents)
    assert report.results and all(each.score == each.points for each in report.results.values())
    assert report.repairs == (f"The notebook was found as Copy of {unit}.ipynb.",)


@pytest.mark.parametrize("unit", support.UNITS)
def test_a_units_lecture_assignment_and_practice(unit, colab, tmp_path):
    folder = support.new_course(tmp_path / "course", unit)
    made = copies(folder, unit)
    with colab() as kernel:
        assert errors(kernel.run_all(made[f"lectures/lecture-{unit}.ipynb"])) == []
    with colab() as kernel:
        check_solved(folder, unit, made[f"assignments/{unit}.ipynb"], kernel)
    with colab() as kernel:
        assert errors(kernel.run_all(made[f"practice/practice-{unit}.ipynb"])) == []
        assert re.search(r"\b(\d+) of \1 right at the first try", shown(kernel.run(EVERY_KIND)))


def test_the_project(colab, tmp_path):
    folder = support.new_course(tmp_path / "course", unit := support.PROJECT)
    [copy] = copies(folder, unit).values()
    plants().to_csv(upload := tmp_path / "content" / "plants.csv")
    with colab() as kernel:
        reads = 'project_data = pd.read_csv("plants.csv")'
        check_solved(folder, unit, copy, kernel, upload, project_data=reads)


def test_a_generated_assignment(colab, tmp_path):
    folder = support.new_course(tmp_path / "course", UNIT)
    study = study_of_table(plants(), "height ~ water + soil")
    new_unit.add(folder, new_unit.assignment_on(folder, "homework", study, called="plants"))
    with colab() as kernel:
        copy = copies(folder, "homework")["assignments/homework.ipynb"]
        check_solved(folder, "homework", copy, kernel)


def test_a_student_who_makes_mistakes_and_has_no_internet(colab, tmp_path):
    folder = support.new_course(tmp_path / "course", UNIT)
    answers = solutions(support.source(UNIT)) | {
        "centered_intercept": "centered_intercept = air_fit.params[0] + 6 * air_fit.params[1]",
        "my_slope": "my_slope = smf.ols('avg_wind ~ daily_aqi', mine).fit().params.iloc[1]",
        "standardize": "def standardize(x):\n    return x - x.mean()",
    }
    copy = filled_in(copies(folder, UNIT)[f"assignments/{UNIT}.ipynb"], answers)
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "XDG_CACHE_HOME": str(tmp_path)}
    with colab(**offline) as kernel:
        ran = kernel.run_all(copy)
        assert "course" in shown(kernel.run("import course; course.__file__"))
        assert "None" in shown(
            kernel.run("import importlib.util as u; [u.find_spec('autograder')]")
        )
    assert "Could not install rapidfuzz" in shown(ran.cells[0]) and errors(ran) == []
    assert "Write `air_fit.params.iloc[" in shown(cell_named(ran, "centered_intercept_test"))
    assert shown(ran.cells[-1]).startswith("Not ready to hand in")
    for outputs in (True, False):
        results = graded(folder, UNIT, ran, outputs=outputs).results
        assert results["centered_intercept"].reason is Reason.OTHER_VERSION
        assert results["my_slope"].score == results["standardize"].score == 0


def test_the_table_of_differences_is_that_of_these_versions():
    assert ONLY_IN_ONE.read_text("utf-8").splitlines() == interfaces.only_in_one(PYTHON)


def test_what_only_colab_allows_is_held_and_mistakes_are_scored():
    tried = versions.measure(str(PYTHON))
    differing = (versions.ONLY_THERE, versions.OTHER_VALUE)
    wanted = ["held, as the version" if each.label in differing else "scored" for each in tried]
    assert [t.cells for t, outcome in zip(tried, wanted, strict=True) if t.outcome != outcome] == []
    assert 30 < wanted.count("scored") < len(tried) - 50


def test_sliders_folds_and_the_panel_in_a_classic_notebook(browser, env, tmp_path):
    """Colab's own page cannot be had. This one draws widgets with the same ipywidgets."""
    made = copies(support.new_course(tmp_path / "course", unit := "03-least-squares"), unit)
    lecture, practice = (
        made[f"lectures/lecture-{unit}.ipynb"],
        made[f"practice/practice-{unit}.ipynb"],
    )
    place = next(n for n, cell in enumerate(lecture.cells) if "get the sliders" in str(cell))
    fold = next(cell for cell in lecture.cells[place:] if "_course_display" in cell.source)
    lecture.cells[place + 1 :] = [fold]
    (content := tmp_path / "content").mkdir()
    (content / "lecture.ipynb").write_bytes(downloaded(lecture))
    (content / "practice.ipynb").write_bytes(downloaded(practice))
    env = env | {"HOME": str(tmp_path), "PATH": f"{PYTHON.parent}{os.pathsep}{env['PATH']}"}
    command = [PYTHON, "-m", "nbclassic"]
    with serving(command, content, env) as address, open_page(browser, 1100, 900) as page:

        def run_all(name):
            page.goto(address(f"notebooks/{name}"))
            page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply?.status == 'ok'")
            page.wait_for_function("Jupyter.notebook.kernel.widget_manager")
            page.evaluate("Jupyter.notebook.execute_all_cells()")

        run_all("lecture.ipynb")
        page.get_by_role("slider", name="Slope b₁ (points per knot)").press("ArrowLeft")
        expect(page.get_by_role("status").filter(has_text="and slope 2.4")).to_be_visible()
        expect(page.get_by_role("img", name="Your line, with intercept 32")).to_have_count(1)
        answer = page.locator("details > div").last
        expect(answer).to_be_hidden()
        page.get_by_text("Click to unfold").last.click()
        expect(answer).to_be_visible()

        page.evaluate("Jupyter.notebook.set_dirty(false); window.onbeforeunload = null")
        run_all("practice.ipynb")
        panel = page.locator(".regcourse-practice")
        panel.get_by_label("Deal me").select_option("R² from sums of squares")
        expect(panel.get_by_role("heading")).to_have_text("R² from sums of squares")
        rss, tss = re.findall(r"add up to ([\d.]*\d)", panel.inner_text())
        panel.get_by_label("Your answer").press_sequentially(f"1 - {rss}/{tss}")
        panel.get_by_label("Your answer").press("Enter")
        expect(panel.get_by_role("status")).to_contain_text("Right.")
