"""Keys against what their prompts ask. `check` cannot see this: key and model answer are one."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from autograder import hidden
from autograder.bank import plan
from autograder.bank.dialect import evaluate
from autograder.bank.intake import vocabulary_of
from autograder.bank.standalone import standalone
from autograder.bank.subsets import own_model
from autograder.bank.tasks import FunctionTask, OpenTask, SentenceTask, ValueTask
from autograder.bank.templates import TEMPLATES
from autograder.bank.wording import factor_figure, figure
from autograder.questions.sentences.hidden_test import plain_key
from course import check
from course.check.workspace import using
from course.sentences.judging import Key, judge_sentence
from tests.bank.tables import plants, study
from tests.support import Recorded

P = plants().assign(lived=lambda table: (table.fate == "lived").astype(int))
BASE = {"water": 30.0, "light": 8, "soil": "clay", "fed": "no"}
MODELS = [
    ("height ~ water", "linear"),
    ("height ~ soil", "linear"),
    ("height ~ water * soil + light", "linear"),
    ("height ~ water * light * fed", "linear"),
    ("log(height) ~ log(water) + soil * fed", "linear"),
    ("height ~ log(light) + water + I(water**2)", "linear"),
    ("lived ~ water + soil", "logistic"),
    ("flowers ~ water * fed + offset(log(light))", "poisson"),
]


def problem(template, formula, family="linear", seed=""):
    found = study(formula, family, P)
    return standalone(plan.write(TEMPLATES[template], found, seed), found)


def contrast(terms, family, first, second):
    """Compare two rows by predicting for each, as the templates never do."""
    rows = pd.DataFrame([BASE | first, BASE | second])
    if family == "linear":
        return -np.diff(smf.ols(f"height ~ {terms}", P).fit().predict(rows))[0]
    if family == "poisson":
        a, b = smf.glm(f"flowers ~ {terms}", P, family=sm.families.Poisson()).fit().predict(rows)
        return a / b
    a, b = smf.logit(f"lived ~ {terms}", P).fit(disp=False).predict(rows)
    return a / (1 - a) / (b / (1 - b))


@pytest.mark.parametrize("seed", ["", "1", "2"])
@pytest.mark.parametrize(
    ("y", "family"), [("height", "linear"), ("lived", "logistic"), ("flowers", "poisson")]
)
def test_a_comparisons_key_is_that_of_the_two_rows_that_it_describes(y, family, seed):
    def asked(template, terms, pattern):
        found = problem(template, f"{y} ~ {terms}", family, seed)
        return found.key, re.search(pattern, found.prompt).groups()

    key, (first, second) = asked("two-groups", "water + soil", r"soil is (\w+); .* second, (\w+)")
    assert key == pytest.approx(contrast("water + soil", family, {"soil": first}, {"soil": second}))

    key, (step,) = asked("longer-step", "water + soil", r"water is (\d+) units higher")
    assert key == pytest.approx(contrast("water + soil", family, {"water": 30 + int(step)}, {}))

    key, (times,) = asked("longer-step", "log(water)", r"water is (twice|[\d.]+)")
    more = {"water": 30 * float(times.replace("twice", "2"))}
    assert key == pytest.approx(contrast("np.log(water)", family, more, {}))

    pattern = (
        r"two observations (?:with|whose) (\w+) (?:=|is) (\w+)\. For the first, (\w+) is (\w+)"
    )
    key, (z, at, x, level) = asked("within-interaction", "soil * fed", pattern)
    assert key == pytest.approx(contrast("soil * fed", family, {z: at, x: level}, {z: at}))


def test_a_prediction_is_on_the_responses_own_scale():
    def water(found):
        return float(re.search(r"whose water is ([\d.]+\d)", found.prompt)[1])

    found = problem("prediction", "log(height) ~ water")
    slope, intercept = np.polyfit(P.water, np.log(P.height), 1)
    assert found.key == pytest.approx(np.exp(intercept + slope * water(found)))

    found = problem("prediction", "flowers ~ water + offset(log(light))", "poisson")
    b0, b1 = smf.poisson("flowers ~ water", P, exposure=P.light).fit(disp=False).params
    assert found.key == pytest.approx(np.exp(b0 + b1 * water(found)))
    assert "per unit of light" in found.prompt


@pytest.mark.parametrize(("formula", "family"), MODELS)
def test_every_model_gets_all_four_kinds_and_problems_that_stand_alone(formula, family):
    found = study(formula, family, P, units={"water": "ml", "height": "cm"}, noun="plant")
    tasks, words = plan.suitable(found), vocabulary_of(found)
    chosen = [tasks[name] for name in plan.usual_choice(found)]
    assert 8 <= len(chosen) <= 12
    assert {ValueTask, SentenceTask, FunctionTask, OpenTask} <= set(map(type, chosen))
    assert any(getattr(task, "sample_size", 0) for task in chosen)

    problems = [each for task in tasks.values() if (each := standalone(task, found))]
    assert problems
    for each in problems:
        assert "| `Intercept` |" in each.prompt and each.worked
        if each.frame:
            key = Key.from_plain(plain_key(each.frame, *each.key, fit=found.fit, vocabulary=words))
            assert judge_sentence(key, each.model_answer).state == "right", each.model_answer
        else:
            result = float(re.findall(r"-?\d+(?:\.\d+)?", each.worked)[-1])
            assert result == pytest.approx(np.ravel(each.key)[-1], 1e-3)
            assert not any(np.allclose(slip.result, each.key, 1e-7, 0) for slip in each.mistakes)


def test_a_sample_gets_a_smaller_model_where_a_rare_group_could_be_missing():
    common = study("height ~ water + soil", table=plants(400))
    assert own_model(common) == (common, 100)
    rare = plants(400)
    rare.loc[:3, "soil"] = "peat"
    model, size = own_model(study("height ~ water + soil", table=rare))
    assert (model.formula, size) == ("height ~ water", 100)


def test_a_gap_of_exactly_zero_is_not_asked_about():
    same = pd.DataFrame({"height": [3, 1, 4, 1, 5] * 3, "soil": np.repeat(["a", "b", "c"], 5)})
    assert not {"two-groups", "group-sentence"} & set(
        plan.suitable(study("height ~ soil", table=same))
    )


def test_a_mistake_that_gives_the_right_answer_here_is_dropped():
    def mistakes(formula):
        task = plan.write(TEMPLATES["nested-test"], found := study(formula))
        assert evaluate(task.right, found, task.steps) > 0
        return {each.mistake.name for each in task.missteps}

    assert mistakes("height ~ water + soil") - mistakes("height ~ water + fed") == {
        "not divided by the extra coefficients"
    }


def test_one_side_of_an_interaction_is_not_the_slope_that_its_sentence_asks_for():
    found = problem("within-interaction", "flowers ~ water * soil", "poisson")
    soil, step = re.search(r"soil is (\w+)\..* (\d+) units", found.prompt).groups()
    first = {"soil": soil, "water": 30 + int(step)}
    assert found.key == pytest.approx(contrast("water * soil", "poisson", first, {"soil": soil}))


def test_prose_gives_a_count_its_article_and_a_log_one_predictor():
    found = study("height ~ log(water) + light", table=P, names={"light": "number of lamps"})
    asked = plan.write(TEMPLATES["fit"], found).ask
    assert "of height on the log of water and on the number of lamps," in asked


def test_a_prediction_that_is_converted_twice_is_named():
    found = problem("prediction", "flowers ~ water", "poisson")
    twice = {each.name: each.result for each in found.mistakes}["scale undone twice"]
    assert twice == pytest.approx(np.exp(found.key))


def test_figures_keep_the_digits_that_a_sentence_needs():
    shown = [figure(value) for value in (0.1, 0.15, -0.0000123456, 12345.6, 999.96)]
    assert shown == ["0.100", "0.150", "-0.0000123", "12346", "1000"]
    assert factor_figure(1.0012345) == "1.0012"


def test_a_slope_that_is_zero_but_for_rounding_can_still_be_right():
    def score(answer, **options):
        with using(notebook := Recorded()):
            notebook.run(f"slope = {answer}")
            return hidden.value(check.number("slope"), 1, -6e-17, **options)

    assert [score(1e-16), score(1e-16, within=1e-9), score(1e-3, within=1e-9)] == [0, 1, 0]
    assert plan.write(TEMPLATES["own-coefficient"], study("lived ~ water", "logistic", P)).within
