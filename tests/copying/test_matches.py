"""Work that matches the solutions is pointed out to the instructor, and to nobody else."""

import pytest

from autograder.commands.grade import grade
from autograder.commands.report import report
from autograder.copying import published as publishing
from autograder.copying.matches import Comparer
from autograder.copying.published import published
from autograder.copying.word_pairs import shared_parts
from autograder.invented.notebooks import solutions
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import standings
from benchmarks.copies import measure
from tests import support
from tests.batch import small
from tests.batch.small import UNIT
from tests.pages.made_up import soup, words

MODEL = solutions(small.source())["why_qr"]


def test_no_honest_student_is_pointed_out_and_light_disguises_are():
    counts = measure()
    honest = {kind: each for kind, each in counts.items() if kind.startswith("honest")}
    assert len(honest) == 7 and all(found == 0 < tried for found, tried in honest.values())
    for kind in ("a whole unit", "an open answer, one word in ten changed"):
        found, tried = counts[f"copied: {kind}"]
        assert found >= 0.95 * tried


@pytest.fixture
def comparer(tmp_path):
    def made(source):
        small.write((folder := CourseFolder(tmp_path)).source("ours"), source)
        compare = Comparer(published(folder, "ours")).compare
        return lambda student="ann", ids=(), **answers: compare(student, "", answers, set(ids))

    return made


def test_every_version_counts_in_a_unit_of_any_name(comparer, monkeypatch):
    earlier = (
        "Whenever two columns almost coincide, the product of the matrix with itself buries their "
        "small difference under rounding, and no later step can dig it out again."
    )
    release = {"source/old/old.ipynb": small.edit(small.source(), "why_qr", source=earlier)}
    monkeypatch.setattr(publishing, "earlier_releases", lambda: {"0.1.0": release})
    compare = comparer(small.edit(small.source(), "why_qr", source="Our own short answer."))
    for text in (earlier, MODEL):
        assert [each.solution for each in compare(why_qr=text.upper()).answers] == [text]
    assert compare(why_qr="Our own short answer.") is None


def test_what_students_were_given_is_anyones(comparer):
    source = small.source()
    small.cell(source, "why_qr_prompt")["source"] += f"\n\nFor example: {MODEL}"
    assert comparer(source)(why_qr=MODEL) is None


def test_only_long_code_tells_whatever_its_names(comparer):
    source = support.source("04-uncertainty")
    compare, model = comparer(source), solutions(source)
    assert compare(my_slope_se=model["my_slope_se"], my_interval=model["my_interval"]) is None
    disguised = model["mean_interval"].replace("dx", "centered").replace(" * ", "*") + "  # mine"
    assert [a.entry.name for a in compare(mean_interval=disguised).answers] == ["mean_interval"]


def test_traces_of_a_solution_notebook(comparer):
    compare = comparer(small.source())
    assert compare(slope=small.cell(small.source(), "slope")["source"]).has_markers
    assert compare(ids=["s4301001"]).solutions_id == "s4301001"
    assert compare("S4301001", ids=["s4301001"]) is None


def test_the_shared_words_are_marked_in_place():
    parts = shared_parts("Well, it keeps ONLY about 16 digits. So!", MODEL)
    assert parts == [("Well, it ", False), ("keeps ONLY about 16 digits", True), (". So!", False)]


def test_grade_and_report_point_it_out_and_nothing_else_changes(course, monkeypatch, capsys):
    monkeypatch.chdir(course.root)
    for student, why in (("ann", f"<script>x</script> {MODEL}"), ("bo", small.REASON)):
        small.hand_in(course, student, why_qr=why, student_id=f"student_id = {student!r}")
    grade(UNIT, jobs=1)
    said = capsys.readouterr().out.partition("Close to the solutions")[2].splitlines()
    assert [line.strip() for line in said[1:3]] == ["why_qr: much the same wording", "ann"]
    ann, bo = standings(course, UNIT)
    assert (ann.score_so_far, ann.causes) == (bo.score_so_far, bo.causes)
    assert "solution" not in words(course.feedback("ann", UNIT).read_text("utf-8")).casefold()
    report(UNIT)
    for_class = words((course.root / "reports" / f"{UNIT}.html").read_text("utf-8"))
    assert "ann" not in for_class.split() and MODEL[:40] not in for_class
    page = soup((course.root / "reports" / f"{UNIT}-private.html").read_text("utf-8"))
    [work] = page.select("#for-instructor #close details")
    assert "<script>x</script>" in work.text and not work.select("script")
    assert work.summary.text.startswith("ann") and len(work.select("mark")) == 2
