"""Formulas as people type them, and data that cannot carry the model."""

import pytest

from course.errors import CourseError
from tests.bank.tables import plants, study

P = plants()
AWKWARD = P.rename(columns={"height": "Height (cm)", "water": "water.ml", "soil": "class"})


@pytest.mark.parametrize(
    ("typed", "formula"),
    [
        ("height~water+soil+water:soil", "height ~ water * soil"),
        ("HEIGHT ~ Water + factor(light)", "height ~ water + C(light)"),
        ("log(height) ~ np.log(water) + C(soil)", "np.log(height) ~ np.log(water) + soil"),
        ("height ~ water + I(water^2)", "height ~ water + I(water**2)"),
        ("height ~ . - fate - flowers - fed", "height ~ water + light + soil"),
    ],
)
def test_a_formula_is_read_as_python_or_r_writes_it(typed, formula):
    assert study(typed).formula == formula


@pytest.mark.parametrize(
    "typed",
    [
        "Height (cm) ~ water.ml + class",
        "`Height (cm)` ~ Q('water.ml') + Q(\"class\")",
        "height_cm ~ water_ml + C(class)",
    ],
)
def test_a_heading_that_no_formula_can_use_becomes_a_name_that_one_can(typed):
    found = study(typed, table=AWKWARD)
    assert found.formula == "height_cm ~ water_ml + class_"
    assert (found.response.words, found.response.unit) == ("height", "centimeters")


@pytest.mark.parametrize("call", ["open('{}', 'w')", "I(open('{}', 'w'))", "water.to_csv('{}')"])
def test_a_formula_is_never_run(tmp_path, call):
    with pytest.raises(CourseError, match="cannot use"):
        study(f"height ~ water + {call.format(tmp_path / 'ran')}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("typed", "event", "phrase"),
    [
        ("fate ~ water", P.fate == "lived", "that fate is lived"),
        ("fate == 'died' ~ water", P.fate == "died", "that fate is died"),
        ('I(soil == "loam") ~ water', P.soil == "loam", "that soil is loam"),
        ("fed ~ water", P.fed == "yes", "that fed = 1"),
    ],
)
def test_a_logistic_response_is_one_for_the_event_that_the_prose_names(typed, event, phrase):
    found = study(typed, "logistic")
    assert found.rows[found.response.column].tolist() == event.astype(int).tolist()
    assert found.event.phrase == phrase


@pytest.mark.parametrize(
    ("typed", "family", "table", "message"),
    [
        ("height", "linear", P, "is not a formula"),
        ("height ~ watter", "linear", P, "no column 'watter'. Did you mean 'water'"),
        ("height ~ water +", "linear", P, "cannot be read"),
        ("height ~ 0 + water", "linear", P, "need an intercept"),
        ("height ~ 1", "linear", P, "needs a predictor"),
        ("height ~ water:soil", "linear", P, r"Write water \* soil"),
        ("height ~ height + water", "linear", P, "both sides"),
        ("height ~ water + log(water)", "linear", P, "two forms"),
        ("height ~ I(water**2)", "linear", P, "Add water itself"),
        ("height ~ log(soil)", "linear", P, "soil holds text"),
        ("height ~ water + offset(log(light))", "linear", P, "needs --family poisson"),
        ("height ~ water", "gamma", P, "linear, logistic or poisson"),
        ("fate ~ water", "linear", P, "add --family logistic"),
        ("soil ~ water", "logistic", P, "two values, and soil has 3"),
        ("soil == 'peat' ~ water", "logistic", P, "never 'peat'"),
        ("height ~ water", "poisson", P, "needs counts"),
        ("height ~ water", "linear", P[:8], "Too few rows: the data have 8"),
        ("height ~ water * light * fed", "linear", P[:12], "8 coefficients needs 13"),
        ("height ~ water", "linear", P.assign(water=3), "water is constant"),
        ("fate ~ water", "logistic", P.assign(fate="died"), "fate is constant"),
        ("height ~ log(water)", "linear", P.assign(water=P.index), "zero or negative in 1 of"),
        ("height ~ soil", "linear", P.assign(soil="p" + P.index.astype(str)), "120 different"),
        (
            "height ~ soil",
            "linear",
            P.assign(soil=["lome", *P.soil[1:]]),
            "one row has soil = lome",
        ),
        ("height ~ water + soil + l", "linear", P.assign(l=P.water / 1000), "rest: water, l\\."),
        ("height ~ water", "linear", P.assign(height=2 * P.water), "give height exactly"),
        ("height ~ soil * fed", "linear", P[(P.soil != "sand") | (P.fed == "no")], "No row has"),
        ("fate ~ light + water", "logistic", P.assign(fate=P.water > 30), "Separation.*of water,"),
        (
            "fate ~ water + soil",
            "logistic",
            P.assign(fate=P.fate.mask(P.soil == "sand", "died")),
            "Separation.*of soil,",
        ),
        (
            "fate ~ light + water",
            "logistic",
            P.assign(fate=P.water > 4 * P.light),
            "the predictors together",
        ),
        (
            "flowers ~ water + soil",
            "poisson",
            P.assign(flowers=P.flowers.mask(P.soil == "sand", 0)),
            "of soil, flowers is always 0",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_fitted_is_refused_with_its_cause(typed, family, table, message):
    with pytest.raises(CourseError, match=message):
        study(typed, family, table)


def test_an_outcome_that_never_happens_is_reported_as_the_file_has_it():
    with pytest.raises(CourseError, match="fate is constant: it is died in every"):
        study("fate ~ water", "logistic", plants().assign(fate="died"))
