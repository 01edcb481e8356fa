"""Sentences on data that the reader has not met, each with a drafted and unedited vocabulary.

The tables are simulated, with residuals chosen so that each fit has exactly the given estimates.
"""

import functools
import json

import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf

from autograder import hidden
from autograder.questions.sentences.drafting import vocabulary_for
from autograder.questions.sentences.hidden_test import plain_key
from course.sentences.alignment import BLANK
from course.sentences.judging import Key, judge_sentence
from tests.questions.sentences import cells

FAMILIES = {"logistic": sm.families.Binomial(), "poisson": sm.families.Poisson()}


def simulated(**columns):
    """A table from each column's range, as a tuple, or its levels, as a list."""
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            name: random.uniform(*how, 200) if isinstance(how, tuple) else random.choice(how, 200)
            for name, how in columns.items()
        }
    )


def fitted(formula, table, estimates, family=None):
    left, right = (side.strip() for side in formula.split("~"))
    design = np.asarray(patsy.dmatrix(right, table))
    noise = sm.OLS(np.random.default_rng(2).uniform(-1, 1, len(table)), design).fit().resid
    line = design @ estimates
    if family:
        mean = FAMILIES[family].link.inverse(line)
        rows = table.assign(**{left: mean + noise * min(mean.min(), abs(1 - mean.max())) / 2})
        return smf.glm(formula, rows, family=FAMILIES[family]).fit()
    values = line + noise * line.std()
    logged = left.startswith("np.log")
    name = left.removeprefix("np.log").strip("()")
    return smf.ols(formula, table.assign(**{name: np.exp(values) if logged else values})).fit()


def penguins():
    table = simulated(
        species=["Adelie", "Chinstrap", "Gentoo"],
        island=["Biscoe", "Dream"],
        bill_length_mm=(35, 55),
        bill_depth_mm=(14, 21),
        flipper_length_mm=(175, 230),
        body_mass_g=(3000, 6000),
        male=[0, 1],
        year=[2007, 2008, 2009],
    )
    words = vocabulary_for(table, thing="penguin")
    adelie, gentoo = (
        hidden.group("species", "Adelie", reference=True),
        hidden.group("species", "Gentoo"),
    )
    fit = fitted("body_mass_g ~ flipper_length_mm + species", table, [-4031, -206.5, 266.8, 40.61])
    yield (
        "flipper: For each extra [mm] of [flipper length], the expected [mass] [rises] by "
        "[40.6 g], [holding species fixed].",
        ("mm", "flipper_length_mm", "body_mass_g", hidden.direction())
        + (hidden.size(40.61, "grams", per="mm"), hidden.holding("species")),
        fit,
        words,
    )
    fit = fitted("body_mass_g ~ species", table, [3706.2, 26.92, 1386.3])
    yield (
        "gentoo: Compared with [Adelie] penguins, [Gentoo] penguins have an expected [mass] that "
        "is [1386 g] [higher].",
        (adelie, gentoo, "body_mass_g", hidden.size(1386.3, "grams"), hidden.direction()),
        fit,
        words,
    )
    yield (
        "means: The intercept, [3706 g], is the mean mass of [Adelies]; that of Gentoos is [5092].",
        (hidden.amount(3706.2, "grams"), adelie, hidden.amount(5092.5, "grams")),
        fit,
        words,
    )
    fit = fitted(
        "body_mass_g ~ flipper_length_mm * species", table, [-2508, -529, -4166, 32.69, 1.88, 21.48]
    )
    slope, own = (hidden.amount(b, "grams", per="mm") for b in (32.69, 54.17))
    yield (
        "slopes: The coefficient of flipper length, [32.7], is the slope for [Adelies]; for "
        "Gentoos the slope is [54.2].",
        (slope, adelie, own),
        fit,
        words,
    )
    yield "gap: The slopes differ by [21.5].", (hidden.amount(21.48, "g", per="mm"),), fit, words
    fit = fitted("male ~ bill_depth_mm", table, [-7.1, np.log(1.503)], "logistic")
    yield (
        "multiplied: For each extra [mm] of [bill depth], the [odds] of being male are multiplied "
        "by [1.5].",
        ("mm", "bill_depth_mm", "odds", hidden.ratio(1.503)),
        fit,
        words,
    )
    yield (
        "odds: For each extra [mm] of bill depth, the [odds] of being male [rise] by [50%].",
        ("mm", "odds", hidden.direction(), hidden.ratio(1.503, mistakes={"risk-ratio": 1.21})),
        fit,
        words,
    )
    yield (
        "logit: One more mm of bill depth adds [0.41] to the [log odds] of being male; 1.50 is the "
        "[odds ratio].",
        (hidden.amount(np.log(1.503)), "log odds", "odds ratio"),
        fit,
        words,
    )
    others = {"odds": 1.265, "log-odds": 0.2346}
    yield (
        "chance: At 18 mm the model puts the [probability] of being male at [0.56], and the [odds] "
        "at [1.26].",
        ("probability", hidden.share(0.5584, mistakes=others), "odds")
        + (hidden.amount(1.265, mistakes={"probability": 0.5584}),),
        fit,
        words,
    )
    yield (
        "margin: On average, one more mm goes with a probability that is [8.7 percentage points] "
        "[higher]; the ratio of two probabilities is a [risk ratio].",
        (hidden.size(8.72, "percentage points"), hidden.direction(), "risk ratio"),
        fit,
        words,
    )
    fit = fitted("np.log(body_mass_g) ~ flipper_length_mm", table, [5.98, 0.01166])
    yield (
        "log_mass: For each extra [mm] of flipper length, the expected [mass] [rises] by [1.17%].",
        ("mm", "body_mass_g", hidden.direction(), hidden.ratio(np.exp(0.01166))),
        fit,
        words,
    )


def households():
    table = simulated(income=(400, 3000), foodexp=(250, 1500), size=(1, 8))
    words = vocabulary_for(
        table,
        units={"income": "francs", "foodexp": "francs"},
        names={"foodexp": "food spending"},
        thing="household",
    )
    frame = "When [income] is higher by one [percent], the expected [food spending] [rises] by "
    start = ("income", "percent", "foodexp", hidden.direction())
    fit = fitted("np.log(foodexp) ~ np.log(income)", table, [0.545, 0.8559])
    ratio = hidden.ratio(1.01**0.8559, also=[1.008559])
    yield f"elasticity: {frame}[0.86%].", (*start, ratio), fit, words
    fit = fitted("foodexp ~ np.log(income)", table, [-3000, 536.4])
    size = hidden.size(536.4 * np.log(1.01), "francs", also=[5.364])
    yield f"log_income: {frame}[5.3 francs].", (*start, size), fit, words


def cars():
    table = simulated(
        mpg=(10, 34), cyl=[4, 6, 8], disp=(70, 470), hp=(50, 330), wt=(1.5, 5.4), am=[0, 1],
        vs=[0, 1], price=(5, 50),
    )  # fmt: skip
    units = {"wt": "1000 lbs", "price": "$1000s"}
    words = vocabulary_for(table, units=units, factors=["cyl"], thing="car")
    fit = fitted("mpg ~ wt + hp + am", table, [34, -2.879, -0.0375, 2.084])
    yield (
        "weight: For each extra [1000 lbs] of [weight], the expected [mpg] [falls] by [2.88], "
        "[holding hp and am fixed].",
        ("thousand pounds", "wt", "mpg", hidden.direction())
        + (hidden.size(-2.879, "miles per gallon", per="thousand pounds"),)
        + (hidden.holding("hp", "am"),),
        fit,
        words,
    )
    fit = fitted("price ~ C(cyl)", table, [26.66, -6.921, 11.56])
    yield (
        "cylinders: Cars with [6] have a mean [price] that is [6.92] [lower] than those with [4].",
        (hidden.group("cyl", 6), "price", hidden.size(-6.921, "thousand dollars"))
        + (hidden.direction(), hidden.group("cyl", 4, reference=True)),
        fit,
        words,
    )


def patients():
    table = simulated(
        doctor_visits=(0, 9), age=(20, 70), smoker=["no", "yes"], plan=["A", "B", "C"],
        risk=["low", "medium", "high"], bmi=(18, 40), rate=(50, 100), time=(1, 30), mean=(0, 1),
        body_fat_pct=(10, 40), height=(150, 200),
    )  # fmt: skip
    words = vocabulary_for(table, units={"age": "years", "time": "days"}, thing="patient")
    fit = fitted("doctor_visits ~ age + smoker", table, [0.7, np.log(0.748), 0.0354], "poisson")
    yield (
        "visits: For each extra [year] of [age], the expected [number of doctor visits] [rises] by "
        "[3.6%].",
        ("years", "age", "doctor_visits", hidden.direction(), hidden.ratio(np.exp(0.0354))),
        fit,
        words,
    )
    yield (
        "smokers: At the same age, the rate of visits of [smokers] is [25% lower] compared with "
        "[non-smokers]; 0.75 is the [rate ratio].",
        (hidden.group("smoker", "yes"), hidden.ratio(0.748))
        + (hidden.group("smoker", "no", reference=True), "rate ratio"),
        fit,
        words,
    )
    fit = fitted("rate ~ time + plan + risk", table, [70, 4.27, -2.1, -9.63, -5.2, -0.613])
    yield (
        "rate: For each extra [day] of [time], the expected [rate] [falls] by [0.61].",
        ("days", "time", "rate", hidden.direction(), hidden.size(-0.613, per="days")),
        fit,
        words,
    )
    yield (
        "plans: The reference plan is [A], and the reference risk is [high].",
        (hidden.group("plan", "A", reference=True), hidden.group("risk", "high", reference=True)),
        fit,
        words,
    )
    fit = fitted("bmi ~ body_fat_pct", table, [15, 0.472])
    yield (
        "fat: For each extra [percentage point] of [body fat], the expected [BMI] rises by [0.47].",
        ("percent", "body_fat_pct", "bmi", hidden.amount(0.472, per="percent")),
        fit,
        words,
    )


@functools.cache
def questions():
    """Each question's key, which has been through JSON, and its model answer's blanks."""
    found = {}
    for source in (penguins, households, cars, patients):
        for text, slots, fit, words in source():
            name, _, sentence = text.partition(": ")
            pieces = sentence.replace("]", "[").split("[")
            plain = plain_key(BLANK.join(pieces[::2]), *slots, fit=fit, vocabulary=words)
            found[name] = Key.from_plain(json.loads(json.dumps(plain))), pieces[1::2]
    return found


def judged(question, **changed):
    """Judge the model answer with some blanks changed, as in `judged("odds", b2="chance")`."""
    key, model = questions()[question]
    return judge_sentence(key, [changed.get(f"b{n}", text) for n, text in enumerate(model, 1)])


def wordings(file):
    """Yield each row of a file of wordings, with what the judge makes of it."""
    for line in (cells.ANSWERS / file).read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            question, numbers = line[1:].split()
            blanks = [f"b{number}" for number in numbers.split(",")]
            continue
        mark, _, listed = line.partition(" ")
        for wording in listed.split(" ;; "):
            changed = dict(zip(blanks, wording.split("|"), strict=True))
            label = {"+": "right", "-": "wrong", "?": "held"}[mark[0]]
            row = {"question": question, "label": label, "mistake": mark[1:], "text": wording}
            yield row, judged(question, **changed)
