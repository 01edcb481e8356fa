"""The kit's Colab copies: what they hold, and what becomes of one that is handed in."""

import base64
import copy
import gzip
import json
import random
import re
import shutil
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from autograder.authoring.release import release
from autograder.grade import Grader
from autograder.invented.notebooks import filled_in, solutions
from autograder.kit import colab_pack
from autograder.notebook.cell import cell_id
from autograder.notebook.colab_words import in_colab_words
from autograder.notebook.ipynb import read_as_saved
from autograder.notebook.outline import hidden_part, outline
from autograder.pages.whole_notebook import passages
from autograder.questions.reasons import Reason
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import standings
from autograder.store.inputs import load_unit
from course import data_files
from course.colab.added_code import first_cell, fold_cell, without_added_code
from tests import support
from tests.colab.stand_in import carried, copies, downloaded, environment, errors, session, shown

UNIT = "02-reading-estimates"
ASSIGNMENT, LECTURE = f"assignments/{UNIT}.ipynb", f"lectures/lecture-{UNIT}.ipynb"
PRACTICE = f"practice/practice-{UNIT}.ipynb"


def edit_source(folder, old, new):
    text = folder.source(UNIT).read_text("utf-8")
    assert old in text
    folder.source(UNIT).write_text(text.replace(old, new, 1), "utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = support.new_course(tmp_path_factory.mktemp("course"), UNIT)
    for name in ("key.csv", "unused.csv", "ours.csv"):
        (folder.data / name).write_text("x,y\n", "utf-8")
    (folder.root / "vocabulary.toml").write_text("# ours\n", "utf-8")
    edit_source(folder, "### END HIDDEN", "# key.csv\\n### END HIDDEN")
    edit_source(folder, "Allow about an hour.", "See ours.csv.")
    return folder


@pytest.fixture(scope="module")
def made(folder):
    return copies(folder, UNIT)


@pytest.fixture
def solved(made):
    return filled_in(made[ASSIGNMENT], solutions(support.source(UNIT)))


@pytest.fixture(scope="module")
def graded(folder, made, tmp_path_factory):
    file = tmp_path_factory.mktemp("download") / f"{UNIT}.ipynb"
    with Grader(load_unit(folder, UNIT)) as grader:

        def grade(notebook, **options):
            file.write_bytes(downloaded(notebook, **options))
            return grader.grade(file)

        yield grade


def is_all_right(report):
    return all(each.score == each.points for each in report.results.values())


def data_in(notebook):
    return {name.partition("course-data/")[2] for name in carried(notebook)} - {""}


def test_each_copy_is_valid_small_and_has_only_its_own_data(folder, made):
    assert made.keys() == {ASSIGNMENT, LECTURE, PRACTICE}
    for notebook in made.values():
        nbformat.validate(notebook)
        first = notebook.cells[0]
        assert first.metadata.cellView == "form" and first.metadata.jupyter.source_hidden
        assert len(first.source) < 400_000 and max(map(len, first.source.splitlines())) < 2100
    air = {data_files.checked_path(folder.data, table).name for table in ("air_readings", "wind")}
    assert data_in(made[ASSIGNMENT]) == {*air, "README.md", "ours.csv", "vocabulary.toml"}
    assert air < data_in(made[LECTURE]) and "ours.csv" not in data_in(made[LECTURE])
    assert data_in(made[PRACTICE]) == set()


def test_no_copy_holds_a_key_once_it_is_decoded(made):
    source = support.source(UNIT)
    secrets = [hidden_part(cell.source).strip() for cell in source.cells]
    secrets += [entry.rubric.partition("\n")[0] for entry in outline(source)]
    secrets += re.findall(
        r"(?s)BEGIN SOLUTION\n(.{40,}?)\n *### END",
        "\n".join(
            cell.source
            for cell in source.cells
            if cell_id(cell) != "air_fit" and cell_id(cell) != "student_id"
        ),
    )
    for name, notebook in made.items():
        files = carried(notebook)
        assert all(path.startswith("course/") for path in files)
        plain = [gzip.decompress(v) if k.endswith(".gz") else v for k, v in files.items()]
        cells = "\n".join(cell.source for cell in notebook.cells[1:])
        plain += map(base64.b64decode, re.findall(r'b64decode\("(.*)"\)', cells))
        everything = "\n".join([cells, *(each.decode(errors="replace") for each in plain)])
        assert not [secret for secret in secrets if secret and secret in everything], name
        assert not re.search(r"BEGIN SOLUTION|(from|import) autograder", everything)


@pytest.mark.parametrize(
    "path", sorted(support.SHIPPED.glob("notebooks/*/*.ipynb")), ids=lambda p: p.stem
)
def test_no_text_needs_a_tag_a_folder_or_jupyterlab(path):
    texts = [cell.source for cell in support.read(path).cells if cell.cell_type == "markdown"]
    reworded = "\n".join(map(in_colab_words, texts))
    gone = r"<details|<!--|\]\((?!https:)|Kernel →|Run →|JupyterLab|Validate|\*\*B\*\*|same folder"
    assert re.findall(gone, reworded) == []


def test_a_folded_answer_is_in_no_cells_text(made):
    words = "A reading is copied once"
    assert not any(words in cell.source for cell in made[LECTURE].cells)
    [fold] = [c for c in made[LECTURE].cells if words in str(c.get("outputs"))]
    assert re.fullmatch(
        rf"(?s)<details><summary.*{words}.*</details>", fold.outputs[0].data["text/html"]
    )


def test_code_formulas_and_web_links_keep_their_brackets():
    text = "`f[0](x)`, $a[i](t)$, [site](https://example.org/a.html)\n```\n[a](b.md)\n```"
    assert in_colab_words(text) == text
    assert in_colab_words("See [part [2]](<../my notes.ipynb>) and [this](#top).") == (
        "See part [2] and this."
    )


@pytest.mark.parametrize("typed", ["x = 1", "def f():\n    return '''a\n\nb'''", "# a note"])
def test_what_is_typed_between_any_two_added_lines_stays(typed):
    for cell in (first_cell("Run", "me", [bytes(4000), b"end"]), fold_cell("Hint", "<p>a</p>")):
        lines = cell.splitlines()
        assert without_added_code(cell) == ""
        for place in range(len(lines) + 1):
            assert without_added_code("\n".join([*lines[:place], typed, *lines[place:]])) == typed


@pytest.mark.parametrize(
    ("title", "left"),
    [
        ("# @title\n", ""),
        ('#@title Try { display-mode: "form" }\n', "# Try\n"),
        ("# mine\n", "# mine\n"),
    ],
)
def test_hiding_a_cells_code_in_colab_is_no_edit(title, left):
    assert without_added_code(f"{title}x = 1") == f"{left}x = 1"


def moved(cells):
    cells.append(cells.pop(0))


def doubled(cells):
    cells.insert(9, copy.deepcopy(cells[0]))


def split(cells):
    lines = cells[0].source.splitlines()
    cells[:1] = [new_code_cell("\n".join(part)) for part in (lines[:5], lines[5:40], lines[40:])]


def as_text(cells):
    cells[0] = nbformat.v4.new_markdown_cell(cells[0].source)


def pasted_into_an_answer(cells):
    answer = next(cell for cell in cells if cell_id(cell) == "air_fit")
    answer.source = f"{cells.pop(0).source}\n{answer.source}"


@pytest.mark.parametrize("labels", [True, False], ids=["labels", "no labels"])
@pytest.mark.parametrize("change", [len, moved, doubled, split, as_text, pasted_into_an_answer])
def test_a_download_grades_like_any_other(graded, solved, change, labels):
    change(solved.cells)
    report, usual = graded(solved, labels=labels), graded(support.solved(UNIT))
    assert is_all_right(report) and report.repairs == ()
    assert (report.answers, report.notebook) == (usual.answers, usual.notebook)


@pytest.mark.parametrize("labels", [True, False], ids=["labels", "no labels"])
def test_a_blank_copy_scores_nothing_and_nobody_need_read_it(graded, made, labels):
    report = graded(made[ASSIGNMENT], labels=labels)
    assert report.total == 0 and report.repairs == ()


def test_code_typed_into_the_first_cell_or_a_hint_counts(graded, solved):
    solved.cells[0].source += "\nsix = 6"
    hint = next(cell for cell in solved.cells[1:] if "_course_display" in cell.source)
    hint.source = f"def at(fit, x):\n    return fit.params @ [1, x]\n{hint.source}"
    assert is_all_right(
        graded(filled_in(solved, {"centered_intercept": "centered_intercept = at(air_fit, six)"}))
    )


def test_a_lectures_copy_is_known_for_one(graded, made):
    assert "is the lecture" in graded(made[LECTURE]).problem


@pytest.mark.parametrize("labels", [True, False])
def test_a_copy_of_an_earlier_release_is_held_only_where_the_question_changed(
    solved, tmp_path, labels
):
    later = support.new_course(tmp_path / "course", UNIT)
    edit_source(
        later, "### 1. Fit the model (1 point)\\n", "### 1. Fit it to 3 (1 point)\\nUse `9`.\\n"
    )
    release(later, UNIT)
    wrong = {"air_fit": "air_fit = 1", "my_slope": "my_slope = misspelt"}
    (file := tmp_path / f"{UNIT}.ipynb").write_bytes(
        downloaded(filled_in(solved, wrong), labels=labels)
    )
    with Grader(load_unit(later, UNIT)) as grader:
        report = grader.grade(file)
    assert report.results["air_fit"].reason is Reason.REWORDED
    assert report.scores["my_slope"] == 0 and not (labels and report.repairs)


def test_it_is_collected_and_nbgrader_neither_runs_nor_shows_the_first_cell(
    folder, solved, tmp_path
):
    folder = CourseFolder(shutil.copytree(folder.root, tmp_path / "course"))
    (place := tmp_path / "download" / "ann").mkdir(parents=True)
    (place / f"Copy of {UNIT}.ipynb").write_bytes(downloaded(solved))
    support.command("regcourse", "collect", UNIT, place.parent, cwd=folder.root)
    support.command("nbgrader", "autograde", UNIT, cwd=folder.root)
    [ann] = standings(folder, UNIT)
    assert [mark.entry.name for mark in ann.marks if mark.awaiting] == ["why_forecast"]
    assert not ann.repairs
    written = [
        *folder.root.glob("autograded/*/*/*.ipynb"),
        *folder.root.glob("feedback/*/*/*.html"),
    ]
    assert len(written) == 2
    assert not any(re.search("~course~|Ready. Go on", path.read_text("utf-8")) for path in written)
    read = passages(
        load_unit(folder, UNIT), read_as_saved(folder.submitted("ann", UNIT)), with_id=True
    )
    assert all(each.given or each.name in solutions(support.source(UNIT)) for each in read)


def test_beside_an_installed_course_it_runs_twice_and_changes_nothing(solved, tmp_path):
    (home := tmp_path / "home").mkdir()
    nbformat.write(solved, file := home / "work.ipynb")
    env = environment(tmp_path / "cache") | {"JPY_SESSION_NAME": str(file)}
    with session(sys.executable, home, env, is_colab=False) as kernel:
        assert shown(kernel.run(solved.cells[0].source)) == "Ready. Go on to the next cell.\n"
        ran = kernel.run_all(solved)
    assert errors(ran) == [] and shown(ran.cells[-1]).startswith("Ready to hand in")
    assert list(home.iterdir()) == [file] and not list(tmp_path.glob("cache/regression-course"))


def test_a_file_too_large_to_carry_is_asked_for(tmp_path):
    big = random.Random(1).randbytes(colab_pack.MOST_DATA + 1)
    cell = first_cell("Run", "me", colab_pack.packed({"big.csv": big, "small.csv": b"x"}, {}))
    assert len(cell) < 300_000
    with session(sys.executable, tmp_path, environment(tmp_path / "cache")) as kernel:
        (tmp_path / "big.csv").write_bytes(big[:-1])
        assert "Too large to come inside this notebook: big.csv." in shown(kernel.run(cell))
        (tmp_path / "big (1).csv").write_bytes(big)
        assert shown(kernel.run(cell)).startswith("Ready.")
        size = kernel.run("from course import data\ndata.path('big.csv').stat().st_size")
    assert json.loads(shown(size)) == len(big)
