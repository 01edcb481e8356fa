from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory
from typer.testing import CliRunner

from autograder.cli import app
from autograder.store.settings import load_config
from tests.marking.small_class import TO_OPEN, UNIT, mark, on_page, review
from tests.pages.made_up import words


def test_formgrader_has_the_same_scores_and_its_button_writes_the_same_page(folder):
    review(*TO_OPEN, "1.5 Nearly.")
    with Gradebook(folder.gradebook_url) as book:
        given = book.find_grade("why_qr", UNIT, UNIT, "bo")
        assert (given.score, given.needs_manual_grade) == (1.5, False)
        assert book.find_comment("why_qr", UNIT, UNIT, "bo").comment == "Nearly."
        other = book.find_grade("why_qr", UNIT, UNIT, "ann")
        other.manual_score, other.needs_manual_grade = 0.5, False
        book.db.commit()
    assert "4 decisions to make" in review("q").output
    assert "0.5 of" in on_page(folder, "ann", "#q-why_qr .tag")

    ours = {who: folder.feedback(who, UNIT).read_text("utf-8") for who in ("ann", "bo", "pat")}
    for student in ours:
        folder.feedback(student, UNIT).unlink()
    config = load_config(folder)
    api = NbGraderAPI(CourseDirectory(config=config, root=str(folder.root)), config=config)
    assert api.generate_feedback(UNIT)["success"]
    assert {who: folder.feedback(who, UNIT).read_text("utf-8") for who in ours} == ours
    assert "HIDDEN" not in ours["bo"]
    assert mark(folder, "bo", "why_qr").entry.rubric[:30] not in ours["bo"]


def test_the_report_follows_the_gradebook(folder):
    review("1", options=["--again", "slope", "--student", "bo"])
    done = CliRunner().invoke(app, ["report", UNIT])
    file = folder.root / "reports" / f"{UNIT}-private.html"
    assert str(file) in done.output
    page = file.read_text("utf-8")
    assert "0 graded · 4 held · 0 missing" in words(page, "header")
    assert words(page, "#mistakes li").startswith("1of 3 r for slope")
    assert "is a PDF, not a notebook. pat" in words(page, "#held")
    assert words(page, "#shared").endswith("ann bo cy")
