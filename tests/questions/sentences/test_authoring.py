"""A sentence on a new data set needs its cells and the new variables' names, and nothing else."""

import numpy as np
import pandas as pd
import pytest

from autograder import hidden
from autograder.questions.result import Status
from course import check
from course.check.workspace import using
from course.errors import CourseError
from course.sentences.alignment import filled_in
from tests import support
from tests.questions.sentences import cells
from tests.support import result_in

VOCABULARY = """
[variable.flipper_length_mm]
name = "flipper length"
unit = "mm"
words = ["flipper", "wing (length|size)"]

[variable.body_mass_g]
name = "body mass"
unit = "grams"
is = ["mass"]

[variable.bill_length_mm]
name = "bill length"
words = ["bill", "beak"]

[thing.penguin]
words = ["bird"]
"""
TEMPLATE = "For each extra [____] of [____], a penguin's expected [____] [____] by [____]."


@pytest.fixture(scope="module")
def fit():
    """Simulated penguins, whose slope is exactly 49.7."""
    flipper = np.repeat(np.arange(180.0, 220.0), 2)
    mass = -5780 + 49.7 * flipper + np.tile([-300, 300], 40)
    rows = pd.DataFrame({"flipper_length_mm": flipper, "body_mass_g": mass})
    return hidden.fit("body_mass_g ~ flipper_length_mm", rows)


@pytest.fixture(autouse=True)
def vocabulary_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "vocabulary.toml").write_text(VOCABULARY, "utf-8")
    return path


def grade(fit, blanks, key=None):
    size = hidden.size(fit.params["flipper_length_mm"], "g", per="mm")
    key = key or ("mm", "flipper_length_mm", "body_mass_g", hidden.direction(), size)
    workspace = support.Recorded()
    workspace.namespace["answer"] = filled_in(TEMPLATE, blanks.split("|"))
    with using(workspace):
        hidden.sentence(check.sentence("answer", TEMPLATE), 2, *key, fit=fit)
    return result_in({"outputs": [{"data": workspace.shown[-1]}]})


@pytest.mark.parametrize(
    "blanks",
    [
        "millimetre|flipper length|body mass|rises|49.7 g",
        "mm|wing size|weight|goes up|about 50 grams",
        "mm|length of the fliper|`body_mass_g`|is heavier|49,7 g per mm",
    ],
)
def test_right_answers(fit, blanks):
    assert grade(fit, blanks).status is Status.RIGHT


@pytest.mark.parametrize(
    ("blanks", "mistakes"),
    [
        ("mm|body mass|flipper length|rises|49.7", ["x-y-swapped", "x-y-swapped"]),
        ("cm|beak length|mass|rises|49.7 kg", ["wrong-unit", "wrong-variable", "wrong-unit"]),
        ("mm|flipper|mass|falls|5780", ["wrong-direction", "intercept-for-slope"]),
    ],
)
def test_mistakes_are_named(fit, blanks, mistakes):
    assert cells.mistakes_in(grade(fit, blanks)) == mistakes


@pytest.mark.parametrize("blanks", ["mm|height|mass|rises|49.7", "mm|flipper|mass|improves|49.7"])
def test_words_that_belong_to_other_data_are_held_and_not_called_wrong(fit, blanks):
    assert grade(fit, blanks).status is Status.HELD


def test_new_names_do_not_change_how_the_shipped_sentences_are_read():
    assert cells.grade_with("chest_slope", b3="body mass").status is Status.RIGHT
    assert cells.mistakes_in(cells.grade_with("chest_slope", b1="beak")) == ["wrong-variable"]


def test_words_added_to_a_shipped_meaning_apply_at_once(vocabulary_file):
    assert cells.grade_with("air_slope", b4="nosedives").status is Status.HELD
    vocabulary_file.write_text('[direction.fall]\nwords = ["nosedive"]')
    assert cells.grade_with("air_slope", b4="nosedives").status is Status.RIGHT


def test_a_word_that_is_given_the_other_direction_loses_its_shipped_one(vocabulary_file):
    vocabulary_file.write_text('[direction.fall]\nwords = ["climb"]')
    assert cells.grade_with("air_slope", b4="climbs").status is Status.RIGHT
    vocabulary_file.write_text('[direction.rise]\nwords = ["drop"]')
    assert cells.mistakes_in(cells.grade_with("air_slope", b4="drops")) == ["wrong-direction"]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (("mm",), "5 blanks, but its key has 1"),
        (("mm", "krill eaten", "mass", "up", "up"), "'krill eaten' is not in the vocabulary"),
        (("mm", "temperature", "mass", "up", "up"), "'temperature' is not in the vocabulary"),
        (("mm", "actual", "mass", "up", "up"), "several meanings"),
        (("mm", "flipper", "mass", hidden.direction(), 49.7), "hidden.amount"),
        (("mm", "flipper", "mass", hidden.direction(), hidden.amount(49.7)), "one size"),
    ],
)
def test_a_faulty_key_says_what_is_wrong(fit, key, message):
    with pytest.raises(CourseError, match=message):
        grade(fit, "a|b|c|d|e", key)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[variable.x", "not valid TOML"),
        ("[varaible.krill]", "not one of the kinds"),
        ('[variable]\nkrill = "food"', "must be a table"),
        ('[variable.krill]\nword = ["food"]', "cannot have word"),
        ('[variable.krill]\nunit = "bushel"', r"Add a \[unit.bushel\]"),
        ('[variable.height]\nunit = "inch"', "another unit"),
        ("version = 2", "later release"),
    ],
)
def test_a_broken_vocabulary_says_what_is_wrong(vocabulary_file, text, message):
    vocabulary_file.write_text(text, "utf-8")
    with pytest.raises(CourseError, match=f"vocabulary.toml.*{message}"):
        cells.grade_with("air_slope")
