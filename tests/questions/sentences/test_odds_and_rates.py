"""The sentences of units 10 and 11: varied wordings, and the classic misreadings by name."""

import pytest

from tests.questions.sentences import cells
from tests.questions.sentences.test_answer_sets import check_verdicts, wordings


def test_no_verdict_is_wrong_and_few_are_held():
    check_verdicts(wordings("odds-and-rates-wordings.txt"), held_at_most=0.06)


@pytest.mark.parametrize(
    ("question", "changed", "mistake"),
    [
        ("male_odds_ratio", {"b3": "chance"}, "probability for odds"),
        ("male_odds_ratio", {"b4": "1.52 times as likely"}, "odds ratio as risk ratio"),
        ("male_chance", {"b1": "0.77"}, "probability for odds"),
        ("male_chance", {"b1": "77%"}, "probability for odds"),
        ("male_chance", {"b1": "1 to 3.35"}, "other outcome"),
        ("male_chance", {"b2": "3.35"}, "odds for probability"),
        ("male_times_as_likely", {"b1": "5.41"}, "odds ratio as risk ratio"),
        ("male_times_as_likely", {"b1": "1.52"}, "odds ratio as risk ratio"),
        ("deductible_ratio", {"b3": "0.68 visits"}, "ratio read as a difference"),
        ("deductible_ratio", {"b3": "1.04 visits"}, "one group's difference for the ratio"),
        ("deductible_ratio", {"b1": "probability of a visit"}, "wrong scale"),
        ("poor_health_gap", {"b2": "1.88"}, "ratio read as a difference"),
        ("poor_health_gap", {"b2": "0.63"}, "coefficient left on the log scale"),
        ("visits_spread", {"b3": "6.83"}, "dispersion for its root"),
    ],
)
def test_a_misreading_is_named(question, changed, mistake):
    assert [note.mistake for note in cells.grade_with(question, **changed).notes] == [mistake]


@pytest.mark.parametrize(
    "working", ["6.17 - 3.27", "3.27 * 0.884", "3.27*(1.884 - 1)", "sqrt(8.38)", "8.38^0.5"]
)
def test_working_is_dropped_and_its_result_is_judged(working):
    right, wrong = (cells.grade_with("poor_health_gap", b2=f"{working} = {n}") for n in (2.89, 3.5))
    assert (cells.label_of(right), cells.label_of(wrong)) == ("right", "wrong")
