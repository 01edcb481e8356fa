"""Work that no test can see is held for a person, and never scored 0."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from autograder.batch.grade_unit import grade_unit
from autograder.lms.collecting import collect_download
from autograder.notebook.cell import cell_id
from autograder.store.gradebook import give, standings
from tests.support import assignment, new_course, read, run_here, solved, submit

UNIT = "02-reading-estimates"
SENTENCE = "For each additional knot of wind speed, the expected AQI falls by 2.2."
OPINION = "# The line is no use for forecasts, because R squared is only 0.085."


def with_cell(notebook, after, text, make=new_markdown_cell):
    place = [cell_id(cell) for cell in notebook.cells].index(after)
    notebook.cells.insert(place + 1, make(text))
    return notebook


def as_run(notebook, **outputs):
    """Return the notebook as it is saved after these cells were run, and showed these outputs."""
    for count, cell in enumerate(notebook.cells, 1):
        if cell_id(cell) in outputs:
            cell.update(execution_count=count, outputs=outputs[cell_id(cell)])
    return notebook


def said(text):
    return [new_output("display_data", {"text/plain": text})]


def answer_cell(name):
    return next(cell.source for cell in assignment(UNIT).cells if cell_id(cell) == name)


def hand_in(download, student, notebook, **documents):
    (place := download / student).mkdir(parents=True, exist_ok=True)
    if notebook:
        nbformat.write(notebook, place / "work.ipynb")
    for ending, text in documents.items():
        (place / f"answers.{ending}").write_text(text, "utf-8")


def held_in(standing):
    return {mark.entry.name for mark in standing.marks if mark.awaiting} - {"why_forecast"}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = new_course(tmp_path_factory.mktemp("course"), UNIT)
    download = tmp_path_factory.mktemp("download")
    skipped = {"air_slope": None, "why_forecast": None}
    converted = "my_standardized_slope = my_slope * mine.avg_wind.std() / mine.daily_aqi.std()"
    no_value = {"centered_intercept": None}
    # These two run on earlier versions of pandas and NumPy.
    old_value = {"centered_intercept": "centered_intercept = air_fit.params.append(6)"}
    old_function = {"standardize": "def standardize(x):\n    return np.asfarray(x)"}
    error = [new_output("error", ename="AttributeError", evalue="", traceback=[])]
    checked = said(run_here(UNIT, solved(UNIT), ["centered_intercept"], "")["centered_intercept"])
    classmate = "student_id = 'a classmate'"
    wrong_fit = "air_fit = smf.ols('daily_aqi ~ max_wind', air).fit()"
    from_the_fit = answer_cell("air_slope").replace('= """', '= f"""')
    for blank in ("knot", "wind speed", "AQI", "falls", "{-air_fit.params.iloc[1]:.2f}"):
        from_the_fit = from_the_fit.replace("____", blank, 1)
    pasted = with_cell(solved(UNIT, centered_intercept="centered_intercept = slope"), "setup", "")
    pasted.cells[4] = new_code_cell("slope = 1")
    pasted.cells[4].metadata["nbgrader"] = {"grade_id": "slope", "solution": True}
    notebooks = {
        "pasted": pasted,
        "never-called": as_run(solved(UNIT, **old_function), standardize=[]),
        "emptied": as_run(solved(UNIT, **no_value), centered_intercept_test=checked),
        "looked-around": with_cell(
            solved(UNIT, **skipped), "air_slope", "air_fit.summary()\n# TODO", new_code_cell
        ),
        "quartile": with_cell(solved(UNIT, **skipped), "setup", "q3 = 0.75", new_code_cell),
        "same-there": as_run(solved(UNIT), centered_intercept_test=checked),
        "right-there": as_run(
            solved(UNIT, centered_intercept="centered_intercept = 1"),
            centered_intercept=[],
            centered_intercept_test=checked,
        ),
        "typo-there": as_run(
            solved(UNIT, centered_intercept="centered_intercept = 1\nprnt(1)"),
            centered_intercept=error,
            centered_intercept_test=said("Looks fine."),
        ),
        "classmates-id": with_cell(solved(UNIT), "my_slope_test", classmate, new_code_cell),
        "carried": solved(UNIT, air_fit=wrong_fit, air_slope=from_the_fit),
        "ran-there": as_run(solved(UNIT, **old_value), centered_intercept=[]),
        "failed-there": as_run(solved(UNIT, **old_value), centered_intercept=error),
        "never-run": solved(UNIT, **old_value),
        "passed-there": as_run(solved(UNIT, **old_function), standardize_test=said("Looks fine.")),
        "told-there": as_run(
            solved(UNIT, **old_function),
            standardize=[],
            standardize_test=said("`AttributeError: x`"),
        ),
        "new-cell": with_cell(
            solved(UNIT, **no_value), "centered_intercept", "48.2 - 6 * 2.2", new_code_cell
        ),
        "only-imports": with_cell(
            solved(UNIT, **no_value), "centered_intercept", "import math\n%pwd", new_code_cell
        ),
        "numbered": with_cell(solved(UNIT, **skipped), "my_slope", "**Q3:** 2.2 less a knot"),
        "skipped": solved(UNIT, **skipped),
        "stub": solved(UNIT, standardize="def standardize(x):\n    raise NotImplementedError()"),
        "markdown": with_cell(solved(UNIT, **skipped), "air_slope", SENTENCE),
        "far-below": with_cell(solved(UNIT, **skipped), "my_slope", SENTENCE),
        "comment": solved(UNIT, air_slope=f"{answer_cell('air_slope')}\n# {SENTENCE}"),
        "unnamed": solved(UNIT, air_slope=f'"""{SENTENCE}"""'),
        "misnamed": solved(UNIT, centered_intercept="centred_intercept = 34.95216"),
        "other-name": solved(UNIT, centered_intercept="b0_at_six = 34.95216"),
        "opinion": solved(UNIT, why_forecast=None, my_standardized_slope=f"{converted}\n{OPINION}"),
    }
    for student, notebook in notebooks.items():
        hand_in(download, student, notebook)
    hand_in(download, "document", solved(UNIT, **skipped), docx="my sentences")
    hand_in(download, "printout", solved(UNIT), pdf="the notebook again")
    hand_in(download, "only-pdf", None, pdf="first version")
    collect_download(folder, UNIT, download, None)
    return folder, download, {each.student: each for each in grade_unit(folder, UNIT).standings}


@pytest.mark.parametrize(
    ("student", "held"),
    [
        *((student, set()) for student in ("skipped", "stub", "printout")),
        *((student, {"air_slope"}) for student in ("markdown", "far-below", "comment", "unnamed")),
        *((student, set()) for student in ("failed-there", "never-run", "told-there")),
        *((student, {"centered_intercept"}) for student in ("other-name", "new-cell", "ran-there")),
        *((student, set()) for student in ("only-imports", "same-there", "typo-there")),
        *((student, set()) for student in ("pasted", "never-called", "emptied")),
        *((student, set()) for student in ("looked-around", "quartile", "misnamed")),
        ("right-there", {"centered_intercept"}),
        ("classmates-id", {"my_standardized_slope"}),
        ("carried", set()),
        ("passed-there", {"standardize"}),
        ("numbered", {"air_slope"}),
        ("document", {"air_slope"}),
    ],
)
def test_only_a_question_with_signs_of_an_answer_is_held(graded, student, held):
    assert held_in(graded[2][student]) == held


@pytest.mark.parametrize(
    ("student", "score"), [("skipped", 0), ("opinion", None), ("document", None)]
)
def test_an_open_answer_in_a_comment_or_a_document_waits_for_a_person(graded, student, score):
    assert graded[2][student].marks[-1].score == score


def test_a_replaced_pdf_does_not_keep_the_first_ones_scores(graded):
    folder, download, before = graded
    for mark in before["only-pdf"].marks:
        give(folder, UNIT, ["only-pdf"], mark.entry, 1)
    assert {each.student: each.score for each in standings(folder, UNIT)}["only-pdf"] == 12
    hand_in(download, "only-pdf", None, pdf="second version")
    assert collect_download(folder, UNIT, download, None).replaced == ["only-pdf"]
    after = {each.student: each for each in grade_unit(folder, UNIT).standings}
    assert after["only-pdf"].score is None


@pytest.mark.parametrize("where", ["document", "picture"])
def test_the_same_words_about_a_new_document_or_picture_are_a_new_answer(tmp_path, where):
    folder = new_course(tmp_path / "course", UNIT)

    def graded_with(content):
        notebook = solved(UNIT, why_forecast="See ![this](attachment:image.png), or the PDF.")
        if where == "picture":
            [answer] = (cell for cell in notebook.cells if cell_id(cell) == "why_forecast")
            answer["attachments"] = {"image.png": {"image/png": content}}
        documents = {"pdf": content} if where == "document" else {}
        hand_in(tmp_path / "download", "ann", notebook, **documents)
        collect_download(folder, UNIT, tmp_path / "download", None)
        return grade_unit(folder, UNIT).standings[0]

    give(folder, UNIT, ["ann"], graded_with("AAAA").marks[-1].entry, 0)
    assert standings(folder, UNIT)[0].score == 20
    assert graded_with("BBBB").score is None


def test_an_answer_to_an_earlier_wording_is_held(tmp_path):
    folder = new_course(tmp_path / "course", UNIT)
    hand_in(
        tmp_path / "download",
        "early",
        solved(UNIT, air_slope=["mph", "wind", "AQI", "falls", "2.2"]),
    )
    source = read(folder.source(UNIT))
    for cell in source.cells:
        if cell_id(cell).startswith("centered_intercept"):
            cell.source = cell.source.replace("6 knots", "5 knots").replace("6]", "5]")
        cell.source = cell.source.replace("Complete the sentence", "Fill in the sentence")
    nbformat.write(source, folder.source(UNIT))
    collect_download(folder, UNIT, tmp_path / "download", None)
    [standing] = grade_unit(folder, UNIT).standings
    assert held_in(standing) == {"centered_intercept"}


@pytest.mark.parametrize(
    ("old", "new", "held"),
    [
        ("first_residual", "residual_one", {"residual_one"}),
        ("first row", "last row", {"first_residual"}),
    ],
)
def test_so_is_one_to_a_question_that_was_renamed_or_changed_in_words(tmp_path, old, new, held):
    unit = "01-simple-regression"
    folder = new_course(tmp_path, unit)
    submit(folder, "early", unit, solved(unit, why_intercept=None))
    source = folder.source(unit)
    edited = source.read_text("utf-8").replace(old, new).replace("resid[0]", "resid[1469]")
    source.write_text(edited.replace(".loc[0,", ".loc[1469,"), "utf-8")
    assert held_in(grade_unit(folder, unit).standings[0]) == held
