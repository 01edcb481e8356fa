"""Invented, model-labelled answers to generated sentences, with no vocabulary edited.

In class-answers.txt a row has + or - for each blank, then ? if it may be held, then the blanks.
Its tables come inside our dependencies.
"""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_diabetes

from autograder.bank import plan
from autograder.bank.intake import vocabulary_of
from autograder.bank.standalone import standalone
from autograder.bank.templates import TEMPLATES
from autograder.questions.sentences.hidden_test import plain_key
from course.sentences.judging import Key, judge_sentence
from tests.bank.tables import real, study


def causal(name):
    return import_module(f"causaldata.{name}").load_pandas().data


def gapminder():
    table = causal("gapminder").query("year == 2007 and continent != 'Oceania'")
    names = {"lifeExp": "life expectancy", "gdpPercap": "GDP per capita"}
    units = {"lifeExp": "years", "gdpPercap": "dollars"}
    formula = "lifeExp ~ log(gdpPercap) + continent"
    return study(formula, table=table, noun="country", names=names, units=units)


def wages():
    table = causal("close_college")
    table["wage"] = (np.exp(table.lwage.astype(float)) / 100).round(2)
    table["region"] = np.where(table.south == 1, "South", "North")
    names = {"wage": "hourly wage", "educ": "education", "exper": "work experience"}
    units = {"wage": "dollars", "educ": "years", "exper": "years"}
    formula = "log(wage) ~ educ + exper + region"
    return study(formula, table=table, noun="worker", names=names, units=units)


def penguins():
    return study("body_mass_g ~ bill_length_mm * sex", table=real("penguins"), noun="penguin")


def smokers():
    table = causal("nhefs")[["death", "age", "sbp", "sex"]]
    table = table.assign(sex=np.where(table.sex.astype(int) == 1, "female", "male"))
    units = {"age": "years", "sbp": "mmHg"}
    return study("death ~ age + sbp + sex", "logistic", table, noun="smoker", units=units)


def visits():
    table = real("randhie").iloc[::10]
    ratings = [table[column] == 1 for column in ("hlthg", "hlthf", "hlthp")]
    table = table.assign(health=np.select(ratings, ["good", "fair", "poor"], "excellent"))
    names = {"mdvis": "number of doctor visits", "disea": "number of chronic diseases"}
    return study("mdvis ~ disea + health", "poisson", table, noun="person", names=names)


def engel():
    names, units = {"foodexp": "food expenditure"}, {"foodexp": "francs", "income": "francs"}
    formula = "log(foodexp) ~ log(income)"
    return study(formula, table=real("engel"), noun="household", names=names, units=units)


def diabetes():
    table = load_diabetes(as_frame=True, scaled=False).frame
    table = table.rename(columns={"target": "progression"})
    labels = {"names": {"progression": "disease progression"}, "units": {"bp": "mmHg"}}
    return study("progression ~ bmi + bp", table=table, noun="patient", title="diabetes", **labels)


def working():
    table = causal("Mroz")
    table["working"] = table.lfp.astype(int)
    table["college"] = np.where(table.wc, "college", "school")
    names = {"inc": "family income", "college": "education"}
    units = {"inc": "thousand dollars", "age": "years"}
    formula = "working ~ inc + age + college"
    return study(formula, "logistic", table, noun="woman", names=names, units=units)


def grunfeld():
    names = {"invest": "gross investment", "value": "market value"}
    units = dict.fromkeys(names, "million dollars")
    formula = "log(invest) ~ log(value) + year"
    return study(formula, table=real("grunfeld"), noun="firm", names=names, units=units)


def answers_on(name):
    text = Path(__file__).with_name("class-answers.txt").read_text(encoding="utf-8")
    for block in text.split("\n\n"):
        heading, *rows = block.splitlines()
        if heading.startswith(f"@{name} "):
            yield heading.split()[1], [row.split(" | ") for row in rows]


@pytest.mark.parametrize(
    "make", [gapminder, wages, penguins, smokers, visits, engel, diabetes, working, grunfeld]
)
def test_each_blank_gets_its_label_or_the_answer_is_held(make):
    found, sentences, differing = make(), list(answers_on(make.__name__)), []
    assert sentences
    options = {"fit": found.fit, "vocabulary": vocabulary_of(found)}
    for template, rows in sentences:
        asked = standalone(plan.write(TEMPLATES[template], found), found)
        key = Key.from_plain(plain_key(asked.frame, *asked.key, kinds=asked.kinds, **options))
        for label, *blanks in rows:
            marked = judge_sentence(key, blanks)
            if marked.state == "held" and label.endswith("?"):
                continue
            states = [blank.verdict.state for blank in marked.blanks]
            if states != [{"+": "right", "-": "wrong"}[sign] for sign in label.rstrip("?")]:
                differing.append((label, blanks, states))
    assert not differing
