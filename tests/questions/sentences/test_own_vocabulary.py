"""A unit's words are its own, go wherever its data go, and serve every kind of fit."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from autograder import hidden
from autograder.questions.result import Status
from autograder.questions.sentences.decisions import add_decision
from autograder.questions.sentences.drafting import vocabulary_for
from autograder.questions.sentences.entries import entries_for
from autograder.questions.sentences.hidden_test import plain_key
from autograder.questions.sentences.holds import holds_in
from autograder.store.inputs import Inputs, load_unit
from course import check
from course.check.workspace import using
from course.errors import CourseError
from course.sentences.alignment import filled_in
from course.sentences.judging import Key, catalogue, judge_sentence
from tests import support
from tests.questions.sentences import other_data

TEMPLATE = "Each extra [____] of [____] matters."


@pytest.fixture
def course_folder(tmp_path, monkeypatch):
    (tmp_path / "course-data").mkdir()
    monkeypatch.chdir(tmp_path)
    for name, unit in (("cheese", "month"), ("mice", "day")):
        text = f'[variable.age]\nunit = "{unit}"\nwords = ["{name} time"]'
        (tmp_path / "course-data" / f"{name}.toml").write_text(text, "utf-8")
    return tmp_path


def grade(words, unit, *blanks):
    workspace = support.Recorded()
    workspace.namespace["answer"] = filled_in(TEMPLATE, blanks)
    with using(workspace):
        question = check.sentence("answer", TEMPLATE, kinds=["unit", "variable"], vocabulary=words)
        hidden.sentence(question, 2, unit, "age")
    return support.result_in({"outputs": [{"data": workspace.shown[-1]}]})


def test_two_units_and_the_course_may_each_have_a_column_of_one_name(course_folder):
    (course_folder / "vocabulary.toml").write_text('[variable.age]\nwords = ["seniority"]')
    assert grade("cheese.toml", "month", "month", "cheese time (months)").status is Status.RIGHT
    assert grade("mice.toml", "day", "day", "age in days").status is Status.RIGHT
    for foreign in ("cheese time", "seniority", "wind speed"):
        assert grade("mice.toml", "day", "day", foreign).status is Status.HELD


def test_a_decision_settles_only_its_own_units_question(course_folder):
    (hold,) = holds_in(grade("cheese.toml", "month", "month", "ripeness"))
    add_decision(course_folder, hold.decide("cheese time"))
    assert grade("cheese.toml", "month", "month", "ripeness").status is Status.RIGHT
    (hold,) = holds_in(grade("mice.toml", "day", "day", "ripeness"))
    add_decision(course_folder, hold.decide("age"))
    assert grade("cheese.toml", "month", "month", "ripeness").status is Status.RIGHT


@pytest.mark.parametrize("name", ["cheeses.toml", "cheese"])
def test_a_missing_vocabulary_is_named(course_folder, name):
    with pytest.raises(CourseError, match=f"no vocabulary called {name}"):
        grade(name, "month", "month", "age")


def test_the_file_goes_to_students_and_counts_in_the_stamp(tmp_path):
    unit = support.UNITS[0]
    folder = support.new_course(tmp_path, unit)
    text = folder.source(unit).read_text(encoding="utf-8")
    named = text.replace("check.sentence(", "check.sentence(vocabulary='own.toml', *[], ", 1)
    folder.source(unit).write_text(named, encoding="utf-8")
    stamps = []
    for own, other in (("a", "a"), ("a", "b"), ("b", "b")):
        (folder.data / "own.toml").write_text(f"[thing.{own}]")
        (folder.data / "other.toml").write_text(f"[thing.{other}]")
        stamps.append(Inputs.of(folder, unit).course)
    assert stamps[0] == stamps[1] != stamps[2]
    assert {"own.toml", "other.toml"} & set(load_unit(folder, unit).students_data) == {"own.toml"}


def test_a_plain_key_is_judged_with_course_alone(course_folder):
    plain = plain_key(
        "[____] of [____] in [____]", hidden.share(0.25), "variation", "age", vocabulary="mice.toml"
    )
    (course_folder / "course-data" / "mice.toml").unlink()
    code = f"""
import json, sys
sys.path.insert(0, {str(Path(catalogue.__file__).parents[3])!r})
sys.modules["autograder"] = None
from course.sentences.judging import Key, judge_sentence
marked = judge_sentence(Key.from_plain(json.load(sys.stdin)), "[25%] of [cases] in [mice time]")
print(marked.state, [title for _, title in marked.notes])
"""
    run = [sys.executable, "-X", "utf8", "-c", code]
    done = subprocess.run(run, input=json.dumps(plain), capture_output=True, encoding="utf-8")
    assert done.stdout.strip() == "wrong ['R² as a share of cases']", done.stderr


def test_students_get_nothing_that_gives_another_sentence_away():
    private = entries_for()
    assert not set(private["expectations"]) & set(catalogue.general().section("expectations"))
    entries = plain_key("[____]", "variation")["entries"]
    assert list(entries["expectations"]) == ["variation"]
    assert {mistake["key"] for mistake in entries["words"]} == {"variation"}
    assert entries["confusions"] == {}


ROWS = other_data.simulated(dose=(0, 4), w=(1, 3), u=(0, 1))
ROWS["cured"] = (ROWS["u"] < 1 / (1 + np.exp(2 - ROWS["dose"]))).astype(int)
ROWS["relapses"] = np.random.default_rng(3).poisson(np.exp(0.6 * ROWS["dose"]) * ROWS["w"] ** 2)
FITS = {
    "logit": lambda: smf.logit("cured ~ dose", ROWS).fit(disp=0),
    "binomial": lambda: smf.glm("cured ~ dose", ROWS, family=sm.families.Binomial()).fit(),
    "poisson": lambda: smf.poisson("relapses ~ dose", ROWS).fit(disp=0),
    "negative binomial": lambda: smf.negativebinomial("relapses ~ dose", ROWS).fit(disp=0),
    "weighted": lambda: smf.wls("np.log(relapses + 1) ~ dose", ROWS, weights=ROWS["w"]).fit(),
}


@pytest.mark.parametrize("family", FITS)
def test_each_kind_of_fit_supplies_the_numbers_that_are_confused(family):
    fit, words = FITS[family](), vocabulary_for(ROWS)
    b = fit.params["dose"]
    plain = plain_key("[____] adds [____]", "dose", hidden.amount(b), fit=fit, vocabulary=words)
    key = Key.from_plain(json.loads(json.dumps(plain, allow_nan=False)))
    assert judge_sentence(key, ["dose", f"{b:.3f}"]).state == "right"
    marked = judge_sentence(key, ["dose", f"{np.exp(b):.3f}"])
    assert marked.blanks[1].verdict.mistake == "exponentiated"


@pytest.mark.parametrize(
    ("frame", "right", "wrong"),
    [
        ("The odds ratio is [____].", "1.5", "0.41"),
        ("It multiplies the odds of a cure by [____].", "1.5", "50%"),
        ("The odds rise by a factor of [____].", "1.5", "50"),
        ("The odds are [____] times as high.", "1.5", "0.5"),
        ("The odds are [____] percent higher.", "50", "1.5"),
        ("The odds are [____] higher.", "50%", "1.5"),
        ("The odds rise by about [____].", "a factor of 1.5", "1.5"),
        ("The older have odds that are [____].", "50% higher", "50% lower"),
    ],
)
def test_the_sentences_own_words_say_how_a_ratio_is_meant(frame, right, wrong):
    key = Key.from_plain(plain_key(frame, hidden.ratio(1.503)))
    assert [judge_sentence(key, [text]).state for text in (right, wrong)] == ["right", "wrong"]


@pytest.mark.parametrize(
    ("kind", "twins"),
    [
        ("scale", ["odds", "probability", "chance", "log odds", "odds ratio", "relative risk"]),
        ("ratio", ["1.5", "a factor of 1.5", "50% higher", "1.5% lower", "50 percentage points"]),
        ("group", ["Adelie", "Gentoo penguins", "the reference group", "all penguins"]),
        ("step", ["percent", "percentage point", "mm"]),
        ("comparison", ["rise", "fall", "are multiplied", "as high"]),
    ],
)
def test_the_self_check_treats_right_and_wrong_alike(kind, twins):
    words = other_data.questions()["gentoo"][0].vocabulary
    for text in twins:
        workspace = support.Recorded()
        workspace.namespace["answer"] = f"It is [{text}]."
        call = f"check.sentence('answer', 'It is [____].', kinds=[{kind!r}], vocabulary={words!r})"
        shown = workspace.test(f"from course import check\nquestion = {call}", "")["text/plain"]
        assert shown.startswith("Looks fine"), shown
