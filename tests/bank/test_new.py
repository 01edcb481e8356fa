"""`regcourse new`, and that what it writes is fit to hand out."""

import io
import re
import zipfile

import nbformat
import pytest
from typer.testing import CliRunner

from autograder.authoring.checking.fitness import check_units
from autograder.authoring.release import release
from autograder.bank import new_unit
from autograder.bank.templates import TEMPLATES
from autograder.cli import app
from autograder.grade import grade
from autograder.invented.notebooks import filled_in, solutions
from autograder.notebook.outline import outline
from autograder.questions.result import Status
from autograder.store.folder import SHIPPED
from autograder.store.inputs import load_unit
from course.errors import CourseError
from tests.bank.tables import REAL, plants, real
from tests.batch.small import UNIT
from tests.colab.stand_in import carried
from tests.support import read


@pytest.fixture
def here(fresh, monkeypatch):
    monkeypatch.chdir(fresh.root)
    plants().to_csv("plants.csv", index=False)
    return fresh


def run(*arguments):
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def new(unit, *options, model="height ~ water + soil", data="plants.csv"):
    return run("new", unit, "--data", data, "--model", model, *options)


def everything(*options, **given):
    listed = new("any", "--list", *options, **given)
    return ",".join(re.findall(r"^[* ] ([a-z-]+) +\d  ", listed, re.MULTILINE))


def faults(folder, unit):
    return [each.message for each in next(check_units(folder, [unit], jobs=1)).faults]


def files(folder):
    paths = (path for path in folder.root.rglob("*") if ".regcourse" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.mark.parametrize(("name", "model", "family"), REAL)
def test_an_assignment_on_real_data_is_fit_to_hand_out(here, name, model, family):
    real(name).to_csv("t.csv", index=False)
    new("work", "--family", family, model=model, data="t.csv")
    entries = outline(read(here.source("work")))
    assert 8 <= len(entries) <= 12
    assert {"number", "sentence", "function", "open_question"} <= {each.kind for each in entries}
    assert faults(here, "work") == []


def test_every_template_is_fit_to_hand_out(here):
    used = set()
    for unit, (model, family) in enumerate(
        [
            ("height ~ water", "linear"),
            ("height ~ light * fed + soil + water + I(water**2)", "linear"),
            ("fate ~ water", "logistic"),
            ("light ~ water + flowers", "poisson"),
            ("flowers ~ soil", "poisson"),
        ]
    ):
        suit = set(everything("--family", family, model=model).split(","))
        new(f"u{unit}", "--family", family, "--questions", ",".join(suit - used), model=model)
        assert faults(here, f"u{unit}") == []
        used |= suit
    assert used == set(TEMPLATES)


def test_headings_and_groups_stay_text(here):
    heading, level = 'x"); raise SystemExit("', '"""\\ [a] | <img src=x> $b$ `c` {d}'
    table = plants().rename(columns={"water": heading, "height": "lambda"})
    table.replace({"soil": {"sand": level}}).to_csv("odd.csv", index=False)
    given = {"model": f"lambda ~ `{heading}` + soil", "data": "odd.csv"}
    new("odd", "--unit", "lambda=<b>$", "--questions", everything(**given), **given)
    assert faults(here, "odd") == []
    prose = "".join(c.source for c in read(here.source("odd")).cells if c.cell_type == "markdown")
    assert not re.search("<img|<b>", re.sub("`[^`]*`", "", prose))


def test_other_right_answers_pass_and_mistakes_are_named(here):
    asked = "prediction,two-groups,slope-sentence,group-sentence,sigma-function"
    new("work", "--unit", "water=ml", "--unit", "height=cm", "--questions", asked)
    release(here, "work")
    model = solutions(read(here.source("work")))
    answers = model | {
        "plants_fit": 'plants_fit = smf.ols("height ~ 0 + soil + water", plants).fit()',
        "prediction": model["prediction"] + " + 1",
        "group_difference": 'b = smf.ols("height ~ water + soil", plants).fit().params\n'
        'group_difference = b["soil[T.sand]"]',
        "slope_in_words": model["slope_in_words"].replace("rises", "goes up"),
        "groups_in_words": re.sub(r"\[holding.*\]", "[ignoring water]", model["groups_in_words"]),
        "residual_sd": model["residual_sd"].replace("n - p", "n - 2"),
    }
    handed_in = here.root / "work.ipynb"
    nbformat.write(filled_in(read(here.release("work")), answers), handed_in)
    results = grade(load_unit(here, "work"), handed_in).results
    right = {name for name, result in results.items() if result.status is Status.RIGHT}
    assert right == {"plants_fit", "slope_in_words"}
    assert results["group_difference"].notes[0].mistake == "compared with the reference"
    assert results["residual_sd"].notes[0].mistake == "n − 2 for n − p"
    assert results["groups_in_words"].score == 1.5


def test_with_no_data_it_writes_one_question_of_each_kind(here):
    lecture = here.root / "lectures" / "lecture-03-least-squares.ipynb"
    lecture.parent.mkdir()
    lecture.write_bytes((SHIPPED / "notebooks" / "lectures" / lecture.name).read_bytes())
    here.source("03-least-squares").parent.mkdir(exist_ok=True)
    here.source("03-least-squares").write_bytes(here.source(UNIT).read_bytes())
    run("new", "starter")
    entries = outline(read(here.source("starter")))
    assert [each.kind for each in entries] == ["model", "sentence", "function", "open_question"]
    linked = [each.lecture_section for each in entries if each.lecture_section]
    assert linked == ["lecture 3, section 2: The slope and the intercept"]
    assert faults(here, "starter") == []


@pytest.mark.parametrize(
    ("unit", "options", "message"),
    [
        ("work", [], "there already"),
        ("WORK", [], "there already"),
        ("mine", [], "mine.csv is there already"),
        ("../out", [], "cannot be a unit's name"),
        ("other", ["--unit", "water"], "--unit takes a column"),
        ("other", ["--unit", "rain=mm"], "no column 'rain'"),
        ("other", ["--questions", "dispersion"], "does not suit"),
        ("other", ["--questions", "nonsense"], "not in the bank"),
        ("scores", [], "work.ipynb mentions scores.csv"),
    ],
)
def test_a_refusal_changes_nothing(here, unit, options, message):
    new("work", "--questions", "fit", "--about", "From scores.csv.")
    (here.data / "mine.csv").write_text("my own\n")
    before = files(here)
    with pytest.raises(CourseError, match=message):
        new(unit, "--questions", "fit", *options)
    assert files(here) == before


def test_a_full_disk_leaves_no_half_made_unit(here, monkeypatch):
    write = new_unit.write_whole

    def until_the_notebook(path, content):
        write(path, content)
        if path.suffix == ".ipynb":
            raise CourseError("full")

    before = files(here)
    monkeypatch.setattr(new_unit, "write_whole", until_the_notebook)
    with pytest.raises(CourseError, match="full"):
        new("work", "--questions", "fit")
    assert files(here) == before


def test_a_make_up_asks_the_same_of_other_rows_and_a_seed_always_gives_the_same(here):
    for unit, seed in (("exam", "1"), ("again", "1"), ("make-up", "2")):
        new(unit, "--seed", seed)
    exam, again, make_up = (read(here.source(unit)) for unit in ("exam", "again", "make-up"))
    assert solutions(exam) == solutions(again) != solutions(make_up)
    assert [(e.name, e.points) for e in outline(exam)] == [
        (e.name, e.points) for e in outline(make_up)
    ]
    assert (here.data / "exam.csv").read_bytes() != (here.data / "make-up.csv").read_bytes()
    assert not any("<details>" in each.prompt for each in outline(exam))
    assert faults(here, "make-up") == []


def test_an_exam_is_in_no_kit_but_its_own(here):
    def kit(*units):
        run("kit", "kit.zip", *units, "--stand-in")
        with zipfile.ZipFile("kit.zip") as outer:
            found = {name: outer.read(name) for name in outer.namelist()}
        wheel = next(content for name, content in found.items() if name.endswith(".whl"))
        with zipfile.ZipFile(io.BytesIO(wheel)) as inner:
            found |= {name: inner.read(name) for name in inner.namelist()}
        for name in [name for name in found if "/colab/" in name and name.endswith(".ipynb")]:
            copy = nbformat.reads(found[name].decode(), 4)
            found |= {f"{name}/{path}": content for path, content in carried(copy).items()}
            found[name] = str(copy.cells[1:]).encode()
        return b"".join(name.encode() + content for name, content in found.items())

    plants().rename(columns={"water": "zorbium"}).to_csv("secret.csv", index=False)
    for unit, seed in (("zexam", "1"), ("zmakeup", "2")):
        options = "--seed", seed, "--questions", "slope-sentence"
        new(unit, *options, model="height ~ zorbium", data="secret.csv")
    assert not re.search(b"zorbium|zexam|zmakeup", kit())
    own = kit("zexam")
    assert b"zexam.csv" in own and b"zexam-words.toml" in own and b"zmakeup" not in own
    with pytest.raises(CourseError, match="zexam is an exam"):
        kit(UNIT, "zexam")

    source = here.source(UNIT)
    source.write_text(
        source.read_text("utf-8").replace("import numpy as np", "import numpy as np  # zexam.csv"),
        "utf-8",
    )
    with pytest.raises(CourseError, match="zexam.csv belongs to the exam zexam"):
        kit()
