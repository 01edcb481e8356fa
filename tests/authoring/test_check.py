"""`regcourse check`, on the slips of someone who writes and copies cells in JupyterLab."""

import copy
from contextlib import closing

import pytest
import typer

from autograder.authoring.checking import fitness, trial
from autograder.authoring.checking.finding import label
from autograder.commands.check import check
from autograder.commands.kit import kit
from autograder.notebook.cell import cells_of
from autograder.notebook.unit import Unit
from autograder.sandbox.confinement import can_fork, confinement_problem
from autograder.sandbox.launcher import Launcher
from autograder.store.handed_out import handed_out
from course.errors import CourseError
from tests.batch import small
from tests.batch.small import UNIT


def retype(name, old, new):
    def slip(notebook):
        cell = small.cell(notebook, name)
        assert old in cell["source"]
        cell["source"] = cell["source"].replace(old, new)

    return slip


def mark(name, **marks):
    return lambda notebook: small.cell(notebook, name)["metadata"]["nbgrader"].update(marks)


def both(*slips):
    return lambda notebook: [slip(notebook) for slip in slips]


def paste(notebook):
    """Copy the question `slope` to the end as `again`, changing only its ids and its function."""
    for part in ("_prompt", "", "_test"):
        notebook["cells"].append(copy.deepcopy(small.cell(notebook, f"slope{part}")))
        pasted = notebook["cells"][-1]
        pasted["metadata"]["nbgrader"]["grade_id"] = f"again{part}"
        pasted["id"] = f"again{part}"
        pasted["source"] = pasted["source"].replace("def slope", "def again")


def move_up(notebook):
    place = small.place(notebook, "slope")
    notebook["cells"].insert(place, notebook["cells"].pop(place + 1))


def with_mistake(name, old, mistake):
    return retype(name, old, f'[hidden.Mistake("my slip", "Look again.", {mistake})]')


READ = {
    "pasted twice": (lambda n: small.duplicate(n, "slope_test"), "slope_test", "same id"),
    "no id": (mark("slope", grade_id=""), "“def slope", "no id"),
    "no points": (mark("slope_test", points=None), "slope_test", "points are not a number"),
    "typo": (retype("slope", "BEGIN SOLUTION", "BEGIN SOLUTON"), "slope", "`### BEGIN SOLUTION`"),
    "both in lower case": (retype("slope", "SOLUTION", "solution"), "slope", "not a marker"),
    "start": (retype("slope", "BEGIN SOLUTION", "START SOLUTION"), "slope", "not a marker"),
    "two spaces": (retype("slope", "BEGIN SOL", "BEGIN  SOL"), "slope", "not a marker"),
    "singular": (retype("slope_test", "TESTS", "TEST"), "slope_test", "BEGIN HIDDEN TESTS"),
    "no end": (retype("slope", "### END SOLUTION", ""), "slope", "to close it"),
    "no begin": (retype("slope_test", "### BEGIN HIDDEN TESTS", ""), "slope_test", "above it"),
    "no markers": (
        both(*(retype("why_qr_test", f"### {end} HIDDEN TESTS", "") for end in ("BEGIN", "END"))),
        "why_qr_test",
        "Students would see",
    ),
    "type not set": (lambda n: small.edit(n, "slope", metadata={}), "“def slope", "its type"),
    "read-only test": (mark("slope_test", grade=False), "slope_test", "Autograder tests"),
    "markdown test": (
        lambda n: small.edit(n, "slope_test", cell_type="markdown"),
        "slope_test",
        "code cell",
    ),
    "the panel's own id": (mark("slope_test", grade_id="cell-1f2e"), "cell-1f2e", "`slope_test`"),
    "answer renamed": (mark("slope", grade_id="b1"), "slope_test", "`b1_test`"),
    "id is no name": (
        both(mark("slope", grade_id="q-2"), mark("slope_test", grade_id="q-2_test")),
        "q-2",
        "such as `slope`",
    ),
    "answer deleted": (lambda n: small.delete(n, "slope"), "slope_test", "tests nothing"),
    "test above": (move_up, "slope_test", "above its answer"),
    "copied test": (paste, "again_test", "It checks `slope`"),
    "manual by mistake": (mark("slope", grade=True, points=2), "slope", "marked by a person"),
    "points twice": (mark("why_qr_test", points=2), "why_qr_test", "Give this cell 0"),
    "heading": (retype("slope_prompt", "(2 points)", "(3 points)"), "slope_prompt", "worth 2"),
}
DESIGN_MISTAKES = "hidden.mistakes.values.design(_design)"
RUN = {
    "points in the call": (
        retype("slope_test", "question, 2", "question, 3"),
        "slope_test",
        "out of 3",
    ),
    "old key": (retype("slope_test", "params[1]", "params[0]"), "slope", "earns 0 of 2"),
    "notebook's name": (
        retype("slope_test", 'hidden.table("air")', "air"),
        "slope_test",
        "makes its own",
    ),
    "misspelt call": (
        retype("slope_test", "hidden.pairs", "hidden.pair"),
        "slope_test",
        "`pairs`?",
    ),
    "no such column": (
        retype("slope_test", 'hidden.table("air")', 'hidden.fit("aqi ~ Wind", "air")'),
        "slope_test",
        "has no column",
    ),
    "follows nothing": (
        retype("my_design_test", DESIGN_MISTAKES, "[], follows=[lambda slop: slop]"),
        "my_design_test",
        "asks for `slop`",
    ),
    "syntax": (retype("slope_test", "gives=3,", "gives=3,,"), "slope_test", "SyntaxError"),
    "old example": (retype("slope_test", "gives=3,", "gives=4,"), "slope_test", "should give 4"),
    "old name": (retype("slope", "def slope", "def b1"), "slope", "It sets `b1`"),
    "no self-check": (
        retype("slope_test", "question = check.function", "print"),
        "slope_test",
        "failed",
    ),
    "stale question": (
        retype("my_design_test", "question = check.numbers", "check.numbers"),
        "my_design_test",
        "scores `slope`",
    ),
    "set-up fails": (retype("setup", "data.air()", "data.aire()"), "setup", "AttributeError"),
    "file elsewhere": (
        retype("setup", "data.air()", "pd.read_csv('air.csv')"),
        "setup",
        "data.path(",
    ),
    "answer left in": (
        lambda n: small.add(n, "slope", small.SLOPE),
        "slope",
        "already earns 2 of 2",
    ),
    "other frame": (
        retype("criterion", "the [____] of the squared\n[____]", "[____]"),
        "criterion",
        "held",
    ),
    "harmless mistake": (
        with_mistake("slope_test", "hidden.mistakes.line.SLOPE", "lambda x, y: x.cov(y) / x.var()"),
        "slope_test",
        "“my slip” earns full marks",
    ),
    "broken mistake": (
        with_mistake("slope_test", "hidden.mistakes.line.SLOPE", "lambda x: x"),
        "slope_test",
        "fails on the mistake “my slip”",
    ),
    "harmless on some samples": (
        with_mistake("my_design_test", DESIGN_MISTAKES, "_design + (_design.sum() % 2 > 1)"),
        "my_design_test",
        "of 21 samples",
    ),
    "fails on some samples": (
        retype(
            "my_design_test", "hidden.value", "assert _design.sum() % 2 > 1 or _first\nhidden.value"
        ),
        "my_design_test",
        "students' samples",
    ),
    "one student's rows": (
        retype(
            "my_design_test",
            'hidden.sample("air")',
            'hidden.sample("air") if _first else hidden.table("air")[:100]',
        ),
        "my_design_test",
        "the model answer earns 0",
    ),
}
FIRST = (
    "from autograder import hidden\nfrom course.check.question import typed_id\n"
    "_first = not typed_id().startswith('student')"
)


def faults(source, findings):
    cells = cells_of(source)
    return [(label(cells, each.cell), each.message) for each in findings if each.is_fault]


@pytest.mark.parametrize("case", READ)
def test_reading_names_the_cell(fresh, case):
    slip, name, words = READ[case]
    slip(source := small.source())
    small.write(fresh.source(UNIT), source)
    [found] = fitness.check_units(fresh, [UNIT], jobs=1)
    assert not found.was_run
    where, what = faults(source, found.findings)[0]
    assert (f"(`{name}`)" in where or f"({name}" in where) and words in what


@pytest.fixture(scope="module")
def tried(released):
    """Try a source, with the libraries loaded once."""
    unit = Unit.read(released.source(UNIT), released.data)
    with closing(Launcher(unit, not confinement_problem(), can_fork())) as launcher:
        yield lambda source: trial.try_unit(Unit(UNIT, source, unit.data), launcher)


@pytest.mark.parametrize("case", RUN)
def test_running_names_the_cell_and_no_other(tried, case, monkeypatch):
    slip, name, words = RUN[case]
    if name != "my_design_test":
        monkeypatch.setattr(trial, "SAMPLES", 0)
    slip(source := small.source(["criterion", "slope", "my_design"]))
    retype("my_design_test", "from autograder import hidden", FIRST)(source)
    [(where, what)] = faults(source, tried(source).findings)
    assert f"(`{name}`)" in where and words in what


def test_a_sentence_whose_wrong_number_is_the_right_one(tried):
    source = small.source(["criterion"])
    frame = '"Wind averages [____]."'
    model = frame.replace("____", "4.25")
    solved = f"criterion = {frame}\n### BEGIN SOLUTION\ncriterion = {model}\n### END SOLUTION"
    test = (
        "from course import check\n"
        f'question = check.sentence("criterion", {frame}, kinds=["number"])\n'
        "### BEGIN HIDDEN TESTS\nfrom autograder import hidden\n"
        '_key = hidden.amount(4.25, mistakes={"the median": 4.2501, "the mode": 3.0})\n'
        "hidden.sentence(question, 1, _key)\n### END HIDDEN TESTS"
    )
    small.edit(small.edit(source, "criterion", source=solved), "criterion_test", source=test)
    [(_, what)] = faults(source, tried(source).findings)
    assert "“the median” earns full marks" in what


def test_a_source_needs_no_id_of_its_own(tried):
    source = small.source(["my_design"])
    retype("student_id", '"s4301001"', '""')(source)
    found = tried(source)
    assert not found.findings and found.samples == trial.SAMPLES and found.mistakes > 1


def test_check_says_what_held_and_changes_no_release(fresh, monkeypatch, capsys):
    monkeypatch.chdir(fresh.root)
    source = small.source()
    retype("why_qr_test", "1 point:", "1 point,")(source)
    small.write(fresh.source(UNIT), source)
    before = small.files(fresh, "release", "source"), fresh.gradebook_file.read_bytes()
    check([UNIT])
    said = " ".join(capsys.readouterr().out.split())
    assert said.startswith("small is fit to hand out. Questions: 5. Points: 8, of which")
    assert "is not read as an item" in said and "which this course does not have" in said
    assert before == (small.files(fresh, "release", "source"), fresh.gradebook_file.read_bytes())
    paste(source)
    small.write(fresh.source(UNIT), source)
    with pytest.raises(typer.Exit) as ended:
        check([UNIT])
    assert ended.value.exit_code == 1 and "not fit to hand out" in capsys.readouterr().out


def test_kit_runs_a_unit_again_whenever_anything_has_changed(fresh, monkeypatch):
    runs, verdict = [], trial.Tried()
    monkeypatch.chdir(fresh.root)
    monkeypatch.setattr(trial, "try_unit", lambda unit, launcher: runs.append(unit) or verdict)

    def runs_again():
        before = len(runs)
        kit(fresh.root / "kit.zip", stand_in=True)
        return len(runs) > before

    assert runs_again() and not runs_again()
    assert list(handed_out(fresh)) == [UNIT]
    source = small.source()
    small.cell(source, "setup")["execution_count"] = 99
    small.write(fresh.source(UNIT), source)
    assert not runs_again()
    fresh.vocabulary.write_text("# ours\n")
    assert runs_again()
    (fresh.root / "kit.zip").unlink()
    retype("slope_test", "params[1]", "params[0]")(source)
    small.write(fresh.source(UNIT), source)
    verdict.findings.append(trial.Finding(1, "Wrong."))
    for _ in range(2):
        with pytest.raises(CourseError, match="No kit was written. Mend small"):
            runs_again()
    assert not (fresh.root / "kit.zip").exists()
