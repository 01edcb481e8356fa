"""A student's cells behave as they do in a notebook."""

import base64

import nbformat
import pytest

from autograder.questions.result import MIME
from tests.sandbox.notebooks import DOUBLE, answer, judge, question, scores, text


def test_a_scoring_cell_ends_with_its_result_and_a_float(run):
    report = run("print('a'); 1 + 1", "1 / 0", *question())
    nbformat.validate(report.notebook)
    shown, score = report.notebook["cells"][-1]["outputs"]
    assert shown["data"][MIME]["status"] == "right"
    assert (score["output_type"], score["data"]) == ("execute_result", {"text/plain": "2.0"})
    assert text(report) == "a\n2"
    assert "line 1, in <module>: 1 / 0" in text(report, 1)
    assert (report.repairs, report.faults) == ((), ())


@pytest.mark.parametrize(
    "line",
    [
        "%matplotlib inline",
        "%matplotlib notebook",
        "%config InlineBackend.figure_format = 'retina'",
        "%time total = sum(range(9))",
        "%pip install a-package",
        "%conda install a-package",
        "%load_ext autoreload\n%autoreload 2",
        "breakpoint()",
        "import getpass; getpass.getuser()",
        "!ls",
        "listing = !ls",
        "len?",
        ",print two words",
        "/print 1",
        "async def ticks():\n    yield 1\nasync for tick in ticks():\n    pass",
        "name = input('Your name? ')",
        "exit()",
        "raise OSError(28, 'No space left on device')",
        "import warnings; warnings.warn('careful')",
        "import scipy.cluster, statistics, sqlite3, statsmodels.stats.anova",
        "import importlib.metadata as m; m.version('numpy')",
        "import asyncio; await asyncio.sleep(0)",
        "import ipywidgets; display(ipywidgets.IntSlider())",
        "import sys; sys.stdout.close()",
        "print('\\ud800')",
        "from course import check; check.number('double')",
        "import os; os.makedirs('a/b'); open('a/b/c', 'w').write('x'); os.rename('a/b/c', 'a/b/d')",
        "open('mine.py', 'w').write('x = 1'); import mine",
    ],
)
def test_a_line_does_not_cost_the_rest_of_its_cell(run, line):
    report = run(*question(source=f"{line}\n{DOUBLE}"))
    assert scores(report) == [2], text(report)


@pytest.mark.parametrize(
    "cell", ["import sys; sys.exit()", "raise KeyboardInterrupt", "def f(:", "  x = 1\n y", "%nope"]
)
def test_a_cell_that_fails_costs_nothing_else(run, cell):
    report = run(cell, *question())
    assert scores(report) == [2]
    assert text(report)


def test_a_function_may_print_and_warn(run):
    source = "import warnings\ndef double(x):\n print(x); warnings.warn('w'); return 2 * x"
    report = run(*question(source=source))
    assert scores(report) == [2]
    assert len(report.notebook["cells"][1]["outputs"]) == 2


def test_a_shown_figure_is_a_png_and_can_still_be_fetched(run):
    draw = """
        import matplotlib.pyplot as plt
        plot, axes = plt.subplots()
        axes.scatter([1, 2], [3, 4])
        axes.set_xlabel("girth")
        plt.show()
    """
    test = """
        from autograder.questions.publish import report
        from autograder.questions.result import Result
        from autograder.questions.result import Status
        from course.check import workspace
        plot = workspace.current().fetch("plot")
        report(Result("plot", Status.RIGHT, 2, 2, answer=f"{plot.x_label} {plot.points}"))
    """
    report = run(answer("plot", draw), judge("plot", test), "plt.plot([1, 2]);")
    for index in (0, 2):
        (figure,) = report.notebook["cells"][index]["outputs"]
        assert base64.b64decode(figure["data"]["image/png"]).startswith(b"\x89PNG")
    assert report.results["plot"].answer == "girth [[1.0, 3.0], [2.0, 4.0]]"


def test_outputs_are_only_text_and_pictures(run):
    report = run(f"""
        from IPython.display import HTML
        display(HTML("<script>1</script>"))
        display({{{MIME!r}: {{"score": 9}}, "image/png": b"<svg>", "text/plain": "x"}}, raw=True)
    """)
    shown = [output["data"] for output in report.notebook["cells"][0]["outputs"]]
    assert shown == [{"text/plain": "<script>1</script>"}, {"text/plain": "x"}]


def test_nothing_is_left_from_one_student_for_the_next(run):
    look = """
        import os, random, numpy as np
        from course import data
        print(os.listdir(), "left" in globals(), hasattr(np, "left"), data.table("air").shape[1])
    """
    draw = "random.random(), np.random.rand()"
    first = run(look, draw, "left = np.left = open('left', 'w'); data.table('air')['left'] = 1")
    second = run(look, draw)
    assert text(first) == text(second)
    assert text(second).startswith("[] False False")
    assert not set(text(first, 1).split()) & set(text(second, 1).split())
