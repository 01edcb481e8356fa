"""Every mistake in the catalogue has an answer that triggers it, and only it."""

import pytest

from autograder.questions.result import Status
from tests.questions.sentences import cells

TRIGGERS = [
    ("blank-left", "chest_slope", 2, ""),
    ("negation", "air_slope", 4, "does not fall"),
    ("negation", "air_intercept", 2, "not zero"),
    ("hedge", "air_slope", 4, "rises or falls"),
    ("hedge", "air_slope", 5, "±2.2"),
    ("keyword-list", "air_sigma", 1, "typical maximum minimum"),
    ("other-meaning", "air_standardized", 4, "p-value"),
    ("double-negative", "air_slope", 5, "-2.2"),
    ("sign-lost", "chest_intercept", 1, "2917"),
    ("wrong-sign", "sex_gap", 2, "-358 kg"),
    ("too-few-digits", "air_centered", 1, "40"),
    ("wrong-rounding", "chest_slope", 4, "16.6"),
    ("percent-scale", "air_r_squared", 1, "8.5"),
    ("misplaced-point", "chest_slope", 4, "164.9"),
    ("digit-slip", "chest_intercept", 1, "-2971"),
    ("wrong-number", "chest_slope", 4, "77"),
    ("two-numbers", "chest_slope", 4, "16.49 and 27.16"),
    ("no-number", "clustering", 4, "smaller"),
    ("bound-for-value", "air_slope", 5, "at least 2.2"),
    ("ratio-for-difference", "air_slope", 5, "2.2 times"),
    ("intercept-for-slope", "air_slope", 5, "48.2"),
    ("slope-for-intercept", "chest_intercept", 1, "16.49"),
    ("slope-for-zero", "p_value_meaning", 3, "16.49"),
    ("other-coefficient", "partial_slope", 3, "4.39"),
    ("r-for-slope", "air_slope", 5, "0.292"),
    ("r-for-r-squared", "air_r_squared", 1, "29%"),
    ("r-squared-for-r", "air_standardized", 2, "0.085"),
    ("r-squared-for-r", "air_standardized", 4, "squared correlation"),
    ("r-squared-for-sigma", "air_sigma", 4, "0.085"),
    ("raw-slope-for-standardized", "air_standardized", 2, "2.21"),
    ("raw-slope-for-standardized", "air_standardized", 4, "original slope"),
    ("unexplained-share", "air_r_squared", 1, "91.5%"),
    ("unexplained-share", "air_r_squared", 2, "unexplained variation"),
    ("sigma-squared", "air_sigma", 4, "326"),
    ("root-of-sigma", "air_sigma", 4, "4.25"),
    ("sd-response-for-sigma", "air_sigma", 4, "18.88"),
    ("centered-intercept-for-intercept", "air_intercept", 4, "38.79"),
    ("uncentered-intercept", "air_centered", 1, "48.22"),
    ("x-y-swapped", "chest_slope", 4, "0.0390"),
    ("x-y-swapped", "chest_slope", 1, "mass"),
    ("x-y-swapped", "air_slope", 3, "wind speed"),
    ("ends-swapped", "slope_confidence", 3, "17.12"),
    ("ends-swapped", "new_elephant", 3, "2225"),
    ("one-standard-error", "slope_confidence", 3, "16.17"),
    ("unadjusted-slope", "sex_gap", 2, "666 kg"),
    ("standard-error", "clustering", 4, "0.320"),
    ("mean-interval-for-prediction", "new_elephant", 2, "2836.7"),
    ("mean-interval-for-prediction", "new_elephant", 1, "confidence"),
    ("prediction-for-end", "new_elephant", 2, "2855"),
    ("causal-claim", "air_association", 1, "leads to"),
    ("causal-claim", "pm_slope", 2, "reduces"),
    ("no-association", "air_association", 1, "is unrelated to"),
    ("mean-for-zero", "air_intercept", 2, "average"),
    ("one-for-zero", "chest_intercept", 4, "1 cm"),
    ("minimum-for-zero", "chest_intercept", 4, "the smallest"),
    ("no-exact-value", "air_intercept", 2, "above zero"),
    ("zero-for-mean", "air_centered", 3, "zero"),
    ("zero-for-mean", "balance_point", 1, "zero"),
    ("other-summary-for-mean", "balance_point", 2, "its median"),
    ("off-the-mean", "air_centered", 3, "above average"),
    ("slope-changes", "air_centered", 4, "steeper"),
    ("slope-changes", "air_centered", 4, "the same, with the opposite sign"),
    ("wrong-variable", "air_slope", 2, "maximum wind speed"),
    ("wrong-variable", "sex_gap", 3, "taller"),
    ("altered-variable", "chest_slope", 3, "log mass"),
    ("fitted-for-observed", "air_r_squared", 3, "the predicted AQI"),
    ("wrong-unit", "chest_slope", 2, "inch"),
    ("wrong-unit", "air_sigma", 4, "18.05 standard deviations"),
    ("wrong-unit", "chest_slope", 4, "16.5 kg²"),
    ("wrong-unit", "chest_slope", 4, "16.5 kg daily"),
    ("wrong-unit", "chest_slope", 4, "16.5 kg every year"),
    ("no-exact-value", "air_intercept", 2, "held constant"),
    ("wrong-step", "chest_slope", 2, "10 cm"),
    ("intercept-as-change", "chest_intercept", 2, "change in mass"),
    ("direction-missing", "air_slope", 4, "changes"),
    ("wrong-direction", "air_slope", 4, "rises"),
    ("wrong-direction", "air_slope", 4, "gets worse"),
    ("wrong-direction", "clustering", 3, "large"),
    ("wrong-direction", "new_elephant", 4, "narrower"),
    ("no-change", "air_slope", 4, "stays the same"),
    ("share-of-cases", "air_r_squared", 2, "days"),
    ("not-variation", "air_r_squared", 2, "mean"),
    ("not-typical", "air_sigma", 1, "largest"),
    ("mean-for-line", "air_sigma", 3, "the mean AQI"),
    ("mean-for-line", "criterion", 2, "deviations from the mean"),
    ("not-the-line", "air_sigma", 3, "the wind speed"),
    ("not-the-line", "air_sigma", 3, "the predicted wind speed"),
    ("covariance-for-correlation", "air_standardized", 4, "covariance"),
    ("altered-statistic", "air_standardized", 4, "the negative of the correlation"),
    ("wrong-variable", "air_standardized", 4, "correlation of wind with PM2.5"),
    ("sign-dropped", "air_standardized", 4, "absolute value of the correlation"),
    ("wrong-aggregate", "criterion", 1, "product"),
    ("wrong-distance", "criterion", 2, "horizontal distances"),
    ("values-for-misses", "criterion", 2, "AQI values"),
    ("probability-for-confidence", "slope_confidence", 1, "likely"),
    ("significance-for-confidence", "slope_confidence", 1, "significant"),
    ("estimate-for-parameter", "coverage", 2, "sample slope"),
    ("individuals-for-parameter", "slope_confidence", 2, "mass of an elephant"),
    ("other-parameter", "coverage", 2, "true intercept"),
    ("prediction-for-confidence", "coverage", 1, "prediction intervals"),
    ("individuals-for-intervals", "coverage", 1, "elephants"),
    ("estimates-for-intervals", "coverage", 1, "sample slopes"),
    ("p-value-as-chance-of-null", "p_value_meaning", 1, "the null hypothesis"),
    ("individuals-for-result", "p_value_meaning", 1, "an elephant"),
    ("significant-for-large", "p_value_meaning", 4, "large"),
    ("p-value-reversed", "p_value_meaning", 4, "zero"),
    ("not-extreme", "p_value_meaning", 2, "close to zero"),
    ("dependence-reversed", "clustering", 2, "correlated"),
    ("wrong-condition", "clustering", 2, "normal"),
    ("wrong-cluster", "clustering", 1, "sex"),
    ("leverage-from-response", "influence", 1, "residual"),
    ("leverage-from-response", "influence", 2, "mean mass"),
    ("leverage-from-line", "influence", 2, "regression line"),
    ("not-comparable", "sex_gap", 1, "different"),
    ("wrong-variable-held", "partial_slope", 4, "holding chest girth fixed"),
    ("nothing-held-fixed", "partial_slope", 4, "on average"),
]
# The stand-in does not share these numbers with the real data.
REAL_TRIGGERS = [
    ("mean-absolute-residual-for-sigma", "air_sigma", 4, "14.85"),
    ("unaveraged-join", "pm_slope", 3, "0.651"),
]


@pytest.mark.parametrize(
    ("mistake", "question", "blank", "text"),
    [*TRIGGERS, *(pytest.param(*row, marks=pytest.mark.real_data) for row in REAL_TRIGGERS)],
)
def test_mistake_is_named(mistake, question, blank, text):
    result = cells.grade_with(question, **{f"b{blank}": text})
    assert result.status is Status.PARTLY_RIGHT
    assert cells.mistakes_in(result) == [mistake]
    assert result.notes[0].message.startswith(f"Blank {blank}: ")
    assert "{" not in result.notes[0].message


def test_the_catalogue_has_no_mistake_without_a_trigger():
    catalogue = cells.CATALOGUE
    confusions = catalogue.section("confusions")
    names = {mistake["name"] for mistake in catalogue.tables["words"]}
    names |= {entry.get("name", name) for name, entry in confusions.items()}
    names |= set(catalogue.section("general")) - {"marked-wrong", "other-quantity"}
    on_other_data = (cells.ANSWERS / "other-data.txt").read_text(encoding="utf-8")
    triggered = {line.split()[0][1:] for line in on_other_data.splitlines() if line[0] == "-"}
    assert names - triggered <= {row[0] for row in TRIGGERS + REAL_TRIGGERS}


@pytest.mark.parametrize("unit", ["unit", "one-unit increase", "increase of 1 unit"])
def test_the_bare_word_unit_earns_the_point_with_a_remark(unit):
    result = cells.grade_with("air_slope", b1=unit)
    assert result.status is Status.RIGHT
    assert "name the unit" in result.notes[0].message
    assert cells.grade_with("air_slope", b1=f"{unit} (knot)").notes == ()


def test_r_squared_may_be_put_down_to_the_variation_in_the_predictor():
    assert (
        cells.grade_with("air_r_squared", b4="the variation in wind speed").status is Status.RIGHT
    )
    assert cells.mistakes_in(cells.grade_with("air_slope", b2="variation in wind speed")) == [
        "altered-variable"
    ]


def test_average_earns_the_point_with_a_remark():
    result = cells.grade_with("air_sigma", b1="average")
    assert result.status is Status.RIGHT
    assert "root mean square" in result.notes[0].message
    assert cells.mistakes_in(result) == []


@pytest.mark.parametrize(
    ("question", "blanks"),
    [
        ("chest_slope", {"b2": "metre", "b4": "1649 kg"}),
        ("air_slope", {"b1": "10 knots", "b5": "22.1"}),
        ("air_slope", {"b1": "mph", "b5": "1.92"}),
        ("partial_slope", {"b1": "10 cm", "b3": "162 kg"}),
        ("slope_confidence", {"b3": "1586 kg per metre"}),
        ("chest_slope", {"b4": "16,493 g"}),
        ("chest_slope", {"b4": "36.4 lb"}),
        ("chest_intercept", {"b1": "-2.917 tonnes"}),
        ("clustering", {"b4": "larger"}),
    ],
)
def test_a_true_sentence_that_is_not_the_one_asked_for_is_held(question, blanks):
    result = cells.grade_with(question, **blanks)
    assert result.status is Status.HELD
    assert cells.mistakes_in(result) == []


def test_mistakes_are_called_in_plain_words():
    assert cells.grade_with("chest_slope", b1="mass").notes[0].mistake == "x and y swapped"
    (note,) = cells.grade_with("air_slope", b5="18.05").notes
    assert note.mistake == "the residual standard error for a slope of the fit"


@pytest.mark.parametrize(
    ("name", "verb", "verdict"),
    [
        ("air quality", "decreases", "held"),
        ("the quality of the air", "goes down", "held"),
        ("air quality", "improves", "right"),
        ("air quality", "gets worse", "wrong"),
        ("air quality (AQI)", "decreases", "right"),
        ("air quality score", "decreases", "right"),
    ],
)
def test_a_fall_in_air_quality_can_mean_either_and_is_held(name, verb, verdict):
    assert cells.label_of(cells.grade_with("air_slope", b3=name, b4=verb)) == verdict


@pytest.mark.parametrize(
    ("question", "blank"),
    [
        ("chest_slope", {"b4": "16.5 kg each day"}),
        ("chest_slope", {"b3": "mass per day"}),
        ("air_slope", {"b3": "AQI of an elephant"}),
        ("clustering", {"b4": "up to 1.07"}),
    ],
)
def test_a_stray_subject_or_a_word_with_two_senses_is_held(question, blank):
    assert cells.grade_with(question, **blank).score is None
