"""A vocabulary drafted from a table's own names."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import hidden
from autograder.questions.sentences.drafting import described, vocabulary_for
from autograder.questions.sentences.hidden_test import plain_key
from course.sentences.judging import Key, judge_sentence
from course.sentences.lexicon import vocabulary


def verdict(words, entry, text, kind="variable"):
    key = plain_key("[____]", entry, vocabulary=words, kinds=[kind])
    return judge_sentence(Key.from_plain(key), [text]).state


def table_of(*columns):
    return pd.DataFrame({column: [1.5, 2.5, 4.0] for column in columns})


@pytest.mark.parametrize(
    ("column", "name", "unit"),
    [
        ("flipper_length_mm", "flipper length", "millimeters"),
        ("bill.len", "bill length", ""),
        ("mpg", "mpg", "miles per gallon"),
        ("GDPperCap", "GDP per capita", ""),
        ("CHDRisk", "chd risk", ""),
        ("birthweight", "birth weight", ""),
        ("Body Mass (g)", "body mass", "grams"),
        ("Price ($)", "price", "dollars"),
        ("Score (final)", "score final", ""),
        ("height_in", "height", "inches"),
        ("moved_in", "moved in", ""),
        ("temp_min", "temperature minimum", ""),
        ("time_min", "time", "minutes"),
        ("hours_per_week", "hours per week", ""),
        ("age", "age", ""),
    ],
)
def test_a_name_gives_words_and_only_a_unit_that_it_states(column, name, unit):
    assert (described(column).name, described(column).unit) == (name, unit)


@pytest.mark.parametrize(
    ("typed", "written", "other"),
    [
        ("1000 lbs", "1,000 pounds", "pound"),
        ("$1000s", "$1000", "dollar"),
        ("$", "$1", "cent"),
        ("%", "per cent", "kg"),
        ("mg/dL", "mg per dl", "percent"),
        ("°F", "degree", "degree Celsius"),
        ("head", "head", "percent"),
        ("days", "day", "week"),
    ],
)
def test_any_unit_can_be_given(typed, written, other):
    words, unit = vocabulary_for(table_of("x1"), units={"x1": typed}), described("x1", typed).unit
    assert verdict(words, unit, written, "unit") == "right"
    assert verdict(words, unit, other, "unit") == "wrong"


def test_a_given_name_settles_what_a_short_word_stands_for():
    words = vocabulary_for(table_of("lifeExp"), names={"lifeExp": "life expectancy"})
    assert verdict(words, "lifeExp", "lifeExp") == "right"
    assert verdict(words, "lifeExp", "life exp") == "right"
    assert verdict(words, "lifeExp", "life spending") == "held"


CLASHES = ["age", "height", "time", "rate", "weight", "mean", "number", "log", "am", "vs", "own"]


@pytest.mark.parametrize("column", CLASHES)
def test_a_column_may_have_the_name_of_an_everyday_word(column):
    words = vocabulary_for(table_of(column, "sales"))
    fit = hidden.fit(f"sales ~ Q('{column}')", table_of(column, "sales").assign(sales=[1, 5, 4]))
    key = Key.from_plain(plain_key("[____] on [____]", "sales", column, fit=fit, vocabulary=words))
    assert judge_sentence(key, ["sales", f"the {column}"]).state == "right"
    swapped = judge_sentence(key, [column, "sales"])
    assert [blank.verdict.mistake for blank in swapped.blanks] == ["x-y-swapped"] * 2


@pytest.mark.parametrize(
    ("column", "text", "state"),
    [
        ("GDPperCap", "per capita GDP", "right"),
        ("GDPperCap", "GDP", "held"),
        ("log_income", "income", "held"),
        ("glu", "glucose level", "right"),
        ("birth_weight", "weight", "right"),
        ("birth_weight", "mother's weight", "held"),
        ("birth_weight", "tooth weight", "right"),
        ("birth_weight", "brain weight", "held"),
        ("waiting_time", "time spent waiting", "right"),
        ("eruption_duration", "duration", "right"),
        ("waiting_time", "eruption duration", "wrong"),
    ],
)
def test_parts_of_a_name_are_read_only_where_they_can_mean_one_column(column, text, state):
    columns = "GDPperCap log_income glu birth_weight waiting_time eruption_duration"
    words = vocabulary_for(table_of(*columns.split()), title="ToothGrowth")
    assert verdict(words, column, text) == state


@pytest.mark.parametrize(
    ("column", "levels", "first", "second"),
    [
        ("male", [1, 0], "males", "women"),
        ("smoke", [True, False], "smokers", "non-smokers"),
        ("diabetes", ["Yes", "No"], "with diabetes", "without diabetes"),
        ("treat", [1.0, 0.0], "the treated", "controls"),
        ("sex", ["F", "M"], "female", "men"),
        ("arm", ["ctrl", "trt2"], "control group", "treatment 2"),
        ("wool", ["A", "B"], "wool A", "type B"),
        ("size", ["small", "large"], "small", "large ones"),
        ("class", ["1st", "3rd"], "1st class", "3rd"),
    ],
)
def test_levels_are_told_apart(column, levels, first, second):
    words = vocabulary_for(pd.DataFrame({column: levels}))
    for level, own, other in zip(levels, (first, second), (second, first), strict=True):
        assert verdict(words, hidden.group(column, level), own, "group") == "right"
        assert verdict(words, hidden.group(column, level), other, "group") == "wrong"


@pytest.mark.parametrize(
    ("column", "levels", "text"), [("sex", [1, 0], "male"), ("type", ["b", "B"], "B")]
)
def test_a_level_that_the_table_does_not_settle_is_held(column, levels, text):
    words = vocabulary_for(pd.DataFrame({column: levels}))
    assert verdict(words, hidden.group(column, levels[0]), text, "group") == "held"


NAMES = st.text("aAbé09 _.()|/$%'\"[]-\\", min_size=1, max_size=8)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(NAMES, min_size=2, max_size=2, unique=True), st.lists(NAMES, min_size=1), NAMES)
def test_any_table_gives_a_vocabulary_that_loads(columns, labels, unit):
    table = pd.DataFrame({columns[0]: labels, columns[1]: 1.5})
    words = vocabulary(vocabulary_for(table, units={columns[1]: unit}, thing=unit, title=unit))
    assert set(words.columns) == set(columns)
