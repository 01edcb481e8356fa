"""A unit graded through the commands alone. `make oldest` runs this on the oldest libraries."""

import zipfile

import nbformat
import pytest

from autograder.invented.downloads import Invented, write_canvas
from course import data_files
from tests.lms.week import read_csv
from tests.support import command, solved

UNIT = "01-simple-regression"
SLIPS = {
    "chest_b0": "chest_b0 = chest_fit.params.iloc[1]",
    "first_residual": "first_residual = -chest_fit.resid.iloc[0]",
    "rss": "def rss(b0, b1, x, y):\n    return sum(abs(y - b0 - b1 * x))",
    "chest_plot": None,
    "chest_slope": ["mass", "kg", "chest girth", "16.5 cm"],
}


@pytest.fixture
def regcourse(tmp_path):
    """Print as into a file on Windows, whose encoding cannot spell every name."""
    options = {"cwd": tmp_path, "env": {"PYTHONIOENCODING": "cp1252"}, "encoding": "cp1252"}
    return lambda *arguments: command("regcourse", *arguments, **options).stdout


def test_right_answers_score_and_wrong_ones_are_told_why_not(regcourse, tmp_path):
    students = [
        Invented(name, nbformat.writes(solved(UNIT, why_intercept=None, **answers)).encode())
        for name, answers in (("Zoë Right", {}), ("Łucja Wrong", SLIPS))
    ]
    write_canvas(students, UNIT, tmp_path / "in.zip", tmp_path / "in.csv")
    stand_in = ["--stand-in"] * data_files.holds_stand_in(data_files.find_folder())

    assert "--jobs" in regcourse("grade", "--help")
    regcourse("init", ".", *stand_in)
    regcourse("kit", "kit.zip", UNIT, *stand_in)
    with zipfile.ZipFile(tmp_path / "kit.zip") as kit:
        assert any(name.endswith(f"/assignments/{UNIT}.ipynb") for name in kit.namelist())
    regcourse("due", UNIT, "Jan 12, 2026 11:59 PM", "--zone", "America/Chicago")
    regcourse("collect", UNIT, "in.zip", "--roster", "in.csv")
    assert "Zoë Right" in regcourse("grade", UNIT, "--jobs", 1)
    regcourse("report", UNIT)
    regcourse("export", UNIT, "scores.csv", "--by-question")

    right, wrong = read_csv(tmp_path / "scores.csv")
    assert (right["status"], right["score"], wrong["status"]) == ("graded", "18", "graded")
    lost = {
        column.split()[0] for column in right if "(of" in column and wrong[column] != right[column]
    }
    assert lost == set(SLIPS)
    page = (tmp_path / "feedback" / wrong["student"] / UNIT / f"{UNIT}.html").read_text("utf-8")
    assert "Łucja Wrong" in page
    assert "The subtraction is the wrong way round" in page
