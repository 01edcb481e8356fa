"""The self-check knows what kind of thing each blank takes, and never which."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

import course.sentences
from autograder.notebook.cell import TEST_SUFFIX, cell_id
from course.sentences.alignment import BLANK
from course.sentences.kinds import kinds_of
from tests import support
from tests.questions.sentences import cells

SHIPPED = Path(course.sentences.__file__).parent
# For each blank, a right filling and a wrong one of the same kind.
TWINS = {
    "male_odds_ratio": "mm/cm, bill depth/bill length, odds/probability, 1.52/0.42",
    "male_chance": "3.35/1.21, 77%/23%",
    "male_times_as_likely": "2.38/5.41, risk ratio/odds ratio",
    "deductible_ratio": "visits/cost, falls/rises, 32%/68%",
    "poor_health_gap": "1.88/0.63, 2.89/1.88",
    "visits_spread": "6.83/2.61, small/large, 2.61/6.83",
    "flipper_level": "Chinstrap/Gentoo, flipper/mass, 5.72/27.1, longer/shorter, Adelie/Gentoo",
    "flipper_means": "190.1/195.8, Adelie/Gentoo, 217.2/27.13",
    "flipper_sexes": "4.62/6.85, Adelie/Chinstrap, 8.83/4.22",
    "penguin_paradox": "falls/rises, rises/falls, 2.92/4.11",
    "bmi_log_slope": "progression/BMI, rises/falls, 7.1%/1.9%",
    "bmi_elasticity": "BMI/progression, percent/percentage point, rises/falls, 1.86%/7.14%",
    "hdl_points": "-0.876/0.876, percentage points/percent, 26.8/8.76",
    "chest_slope": "girth/height, cm/inch, mass/age, 16.5/61.5",
    "chest_intercept": "-2917/2917, mass/height, girth/age, 0/350",
    "air_intercept": "wind/gust, 0/4.3, AQI/PM2.5, 48.2/38.8",
    "air_slope": "knot/mph, wind/AQI, AQI/wind, falls/rises, 2.21/48.2",
    "air_r_squared": "8.5%/29%, variance/covariance, AQI/wind, wind/AQI",
    "air_sigma": "typical/unusual, AQI/PM2.5, line/mean, 18.1/326",
    "air_centered": "38.8/48.2, AQI/wind, mean/median, unchanged/steeper",
    "air_standardized": "SD/knot, 0.29/2.21, lower/higher, correlation/covariance",
    "criterion": "sum/product, residuals/slopes, small/large",
    "balance_point": "mean/median, mean/maximum, 0/38.8",
    "air_association": "goes with/causes, lower/higher",
    "p_value_meaning": "statistic/hypothesis, unusual/typical, 0/16.5, positive/negative",
    "slope_confidence": "confident/likely, slope/intercept, 15.9/16.2, 17.1/16.8",
    "coverage": "intervals/slopes, slope/intercept",
    "new_elephant": "prediction/confidence, 2225/2837, 3485/2874, wider/narrower",
    "influence": "predictor/response, mean/line, residual/leverage",
    "clustering": "elephant/site, independent/normally distributed, small/large, 1.07/0.32",
    "pm_slope": "knot/mph, goes with/causes, 1.02/2.21, lower/higher",
    "partial_slope": "cm/inch, goes with/causes, 16.2/16.5, age fixed/girth fixed",
    "sex_gap": "the same/different, 358/666, heavier/lighter",
    "small_clinic": "167/121, 121/167, optimistic/pessimistic",
    "best_of_many": "12/24, small/large, large/small",
    "quit_claim": "goes with/causes, 3.24/2.54, confounder/collider",
    "age_bias": "higher/lower, smaller/larger, smaller/larger",
    "third_variables": "mediator/confounder, smaller/larger, collider/mediator, more/less",
}
DRESSINGS = [
    *("{}", "the true {}", "observed {}", "{} on average", "{} in the sample", "{} of a row"),
    *("{} (kg)", "{} or height", "{} for each cm", "{}, all else equal", "{}, which is silly"),
    *("{}, because of the wind", "{} and so on", "absolute {}", "overall {}", "{} in the model"),
]


@pytest.mark.parametrize("name", cells.sentence_cells())
def test_a_right_filling_and_a_wrong_one_of_its_kind_get_the_same_verdict(name):
    right, wrong = zip(*(pair.split("/") for pair in TWINS[name].split(", ")), strict=True)
    assert cells.label_of(cells.grade(name, *right)) == "right"
    assert cells.verdict_of_check(name, right) == "Looks fine"
    for place, twins in enumerate(zip(right, wrong, strict=True)):
        before, after = right[:place], right[place + 1 :]
        assert cells.label_of(cells.grade(name, *before, wrong[place], *after)) == "wrong"
        for dressing in DRESSINGS:
            one, other = (
                cells.verdict_of_check(name, [*before, dressing.format(twin), *after])
                for twin in twins
            )
            assert one == other, (dressing, twins)


def test_a_blank_passes_the_answer_to_any_other_blank_of_its_kind():
    blanks = [
        (name, place, kind, cells.model_answer(name)[place])
        for name in cells.sentence_cells()
        for place, kind in enumerate(
            kinds_of(cells.template(name), cells.declared(name).get("kinds", ()))
        )
    ]
    words = {name: cells.declared(name).get("vocabulary") for name in cells.sentence_cells()}
    for name, place, kind, _ in blanks:
        alike = (text for n, _, other, text in blanks if other is kind and words[n] == words[name])
        for text in set(alike):
            filled = list(cells.model_answer(name))
            filled[place] = text
            assert cells.verdict_of_check(name, filled) == "Looks fine", (name, filled)


def test_students_get_each_sentence_with_its_kinds_and_nothing_more():
    forms = tomllib.loads((SHIPPED / "forms.toml").read_text(encoding="utf-8"))
    bare = [re.sub(r"\[\w+\]", BLANK, " ".join(form.split())) for form in forms.pop("sentences")]
    listed = [name for name in cells.sentence_cells() if not cells.declared(name)]
    assert (bare, forms) == ([cells.template(name) for name in listed], {})
    released = {cell_id(c): c.source for u in support.UNITS for c in support.assignment(u).cells}
    for name in cells.sentence_cells():
        test = ast.parse(released[name + TEST_SUFFIX])
        said = [node.value for node in ast.walk(test) if isinstance(node, ast.Constant)]
        given = cells.declared(name)
        allowed = {name, cells.template(name), given.get("vocabulary"), *given.get("kinds", ())}
        assert set(said) <= allowed
        assert set(re.findall(r"\[.*?\]", released[name])) == {BLANK}


def test_the_reader_that_students_get_holds_no_number_of_a_key():
    answers = " ".join(" ".join(cells.model_answer(name)) for name in cells.sentence_cells())
    numbers = set(re.findall(r"\d[\d.]{2,}", answers))
    files = [*SHIPPED.rglob("*.toml"), *SHIPPED.glob("*.py"), SHIPPED.parent / "check/sentences.py"]
    found = re.findall(r"\d[\d.]+\d", " ".join(path.read_text("utf-8") for path in files))
    assert len(numbers) > 10
    assert numbers.isdisjoint(found)
