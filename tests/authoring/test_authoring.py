"""The page on writing a question, followed to the letter in a scratch course."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder import hidden
from autograder.authoring.release import release
from autograder.batch.grade_unit import grade_unit
from autograder.invented.notebooks import filled_in, solutions
from autograder.store.folder import SHIPPED
from course import check
from tests.support import UNITS, new_course, read, submit
from tests.support import source as shipped

PAGE = (SHIPPED / "docs" / "questions.md").read_text("utf-8")
UNIT = "07-trees"
SIMULATED_TREES = "Diameter,Volume,Kind\n" + "".join(
    f"{inches},{5.07 * inches - 37 + gap + inches * gap % 5 / 4:.2f},{kind}\n"
    for inches in range(9, 21)
    for kind, gap in (("oak", -3), ("pine", 3))
)
FROM_PINE = """tree_fit = smf.ols("Volume ~ Diameter + C(Kind, Treatment('pine'))", {}).fit()"""
SWAPPED = "def origin_slope(x, y):\n    return sum(x * y) / sum(y * y)"
# Each student's answers where they are not the solutions, and the scores. None is held.
STUDENTS = {
    "right": ({}, [2, 2, 2, 2, 2]),
    "wrong": (
        {"origin_slope": SWAPPED, "tree_slope": ["cm", "thickness", "5.1 cu ft", "wood"]},
        [2, 2, 2, 0, 1.5],
    ),
    "recoded": (
        {"tree_fit": FROM_PINE.format("trees"), "pine_gap": "pine_gap = -tree_fit.params.iloc[1]"},
        [2, 2, 2, 2, 2],
    ),
    "intercept": (
        {"tree_fit": FROM_PINE.format("trees"), "pine_gap": "pine_gap = tree_fit.params.iloc[0]"},
        [2, 0, 2, 2, 2],
    ),
    "fewer-rows": (
        {"tree_fit": 'tree_fit = smf.ols("Volume ~ Diameter + Kind", trees[9:]).fit()'},
        [0, 2, 2, 2, 2],
    ),
    # On the model answer, this student's right code would give the gap with the wrong sign.
    "recoded-fewer-rows": (
        {
            "tree_fit": FROM_PINE.format("trees[9:]"),
            "pine_gap": "pine_gap = -tree_fit.params.iloc[1]",
        },
        [0, None, 2, 2, 2],
    ),
}


def cell(source, name, **marks):
    roles = {"grade": False, "solution": False, "locked": False, "task": False} | marks
    return new_code_cell(
        source, metadata={"nbgrader": roles | {"grade_id": name, "schema_version": 3}}
    )


def test_questions_on_a_new_data_set_take_three_cells_each(tmp_path):
    folder = new_course(tmp_path, UNITS[0])
    (folder.data / "trees.csv").write_text(SIMULATED_TREES)
    (folder.root / "vocabulary.toml").write_text(
        re.search(r"```toml\n(.*?)```", PAGE, re.S)[1], "utf-8"
    )
    blocks = iter(re.findall(r"```python\n(.*?)\n```", PAGE, re.S))
    cells = [cell(next(blocks), "setup", locked=True)]
    for name in ("tree_fit", "pine_gap", "tree_plot", "origin_slope", "tree_slope"):
        cells.append(new_markdown_cell(f"### {name} (2 points)"))
        cells.append(cell(next(blocks), name, solution=True))
        cells.append(cell(next(blocks), f"{name}_test", grade=True, locked=True, points=2))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    source = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    folder.source(UNIT).parent.mkdir()
    nbformat.write(source, folder.source(UNIT))
    release(folder, UNIT)

    for student, (written, _) in STUDENTS.items():
        notebook = filled_in(read(folder.release(UNIT)), solutions(source) | written)
        submit(folder, student, UNIT, notebook)
    marks = {each.student: each.marks for each in grade_unit(folder, UNIT).standings}
    for student, (_, scores) in STUDENTS.items():
        assert [mark.score for mark in marks[student]] == scores, student
    assert all(mark.result.notes[0].mistake for mark in marks["wrong"][-2:])


def test_every_public_name_is_in_the_docs():
    pages = PAGE + (SHIPPED / "docs" / "sentences.md").read_text("utf-8")
    public = {f"{m.__name__.split('.')[-1]}.{n}" for m in (hidden, check) for n in m.__all__}
    assert public == set(re.findall(r"\b(?:hidden|check)\.[A-Za-z_]+", pages))
    assert {name for name in vars(hidden.common) if name.isupper()} <= set(
        re.findall(r"`(\w+)`", PAGE)
    )


@pytest.mark.parametrize("unit", UNITS)
def test_the_shipped_units_use_only_public_names(unit):
    code = "\n".join(cell.source for cell in shipped(unit).cells if cell.cell_type == "code")
    assert set(re.findall(r"\bhidden\.(\w+)", code)) <= set(hidden.__all__)
