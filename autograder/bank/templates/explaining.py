"""Open questions, with a model answer and a rubric that are true of these data."""

import math

from autograder.bank.dialect import estimate, literal
from autograder.bank.scene import Scene, Template
from autograder.bank.study import ModelFamily, Variable
from autograder.bank.tasks import OpenTask
from autograder.bank.templates.lessons import always
from autograder.bank.templates.readable_terms import plain_factors, plain_pairs, plain_slopes
from autograder.bank.wording import (
    exactly,
    factor_figure,
    figure,
    level_text,
    on_its_scale,
    one,
    span_of,
    spoken,
    step_of,
    the_event,
    the_others,
    the_outcome,
    whose,
    with_unit,
)

_BRIEFLY = "in two or three sentences"
_WORTH_ASKING = 0.2  # a coefficient must move by this share of itself
_OVERDISPERSED = 1.5


def why_main_effect(scene: Scene) -> OpenTask | None:
    study = scene.study
    if not (pairs := plain_pairs(study)):
        return None
    x, z = scene.pick(sorted(pairs, key=lambda pair: not pair[0].levels))
    level = x.levels[-1] if x.levels else None
    if z.levels:
        where = f"{z.words} is {level_text(z.levels[0])}, the reference level"
    else:
        where = f"{on_its_scale(z)} is zero"
    name = x.coefficient(level)
    return OpenTask(
        name="why_main_effect",
        title="A coefficient on its own",
        ask=f"With statsmodels' default coding, the coefficient `{name.replace('`', '')}` is "
        f"{figure(scene.value(estimate(name)))}. A classmate reports this as the difference that "
        f"goes with {spoken(x)} for {study.nouns} in general. What is wrong, and what would you "
        f"report? Answer {_BRIEFLY}.",
        hint="When does the interaction's term drop out of the fitted equation?",
        answer=f"The model has an interaction, so the difference that goes with {spoken(x)} "
        f"depends on {spoken(z)}. This coefficient gives it only where {where}. I would add the "
        f"interaction's part, and report the difference at each of several values of {z.words} "
        "that occur in the data.",
        rubric=[
            (
                f"beside the interaction, this coefficient holds only where {where}.",
                "Says where this coefficient applies.",
            ),
            (
                f"reports the difference separately for values of {z.words}, or draws it.",
                "Proposes a better way to report the result.",
            ),
        ],
    )


def why_not_risk(scene: Scene) -> OpenTask | None:
    study = scene.study
    options = plain_factors(study) + [x for x in plain_slopes(study) if not x.logged]
    if study.family is not ModelFamily.LOGISTIC or not options:
        return None
    x = scene.pick(options)
    if x.levels:
        b = scene.value(estimate(x.coefficient(x.levels[-1])))
        pair = f"{study.nouns} {whose(x, x.levels[-1])} against those {whose(x, x.levels[0])}"
    else:
        step = scene.long_step(x)
        b = step * scene.value(estimate(x.code))
        pair = f"a step of {step_of(step, x)} in {x.words}"
    ratio = math.exp(b)
    shown, after = factor_figure(ratio), ratio / (1 + ratio)
    return OpenTask(
        name="why_not_risk",
        title="Correct a reporter",
        ask=f"For {pair}, the model's odds ratio is {shown}. A reporter writes that the "
        f"probability {the_event(study)} is therefore multiplied by {shown}. Explain what is "
        f"wrong, and when the claim would be nearly right, {_BRIEFLY}.",
        hint="Try it on a probability of one half: find the odds, multiply, and turn them back.",
        answer=f"It is the odds that are multiplied by {shown}, not the probability. A probability "
        f"of 0.5 is odds of 1, which become {shown}, a probability of {figure(after)}: that is "
        f"{factor_figure(2 * after)} times as large. The two ratios are close only when both "
        "probabilities are small, since odds and probability are then nearly equal.",
        rubric=[
            (
                "the ratio multiplies the odds, and the probability changes by a factor nearer 1.",
                "Says what the ratio multiplies.",
            ),
            (
                "the claim is nearly right when the outcome is rare (accept: or the ratio near 1).",
                "Says when the reporter would be nearly right.",
            ),
        ],
    )


def why_dispersion(scene: Scene) -> OpenTask | None:
    study = scene.study
    if study.family is not ModelFamily.POISSON:
        return None
    if (spread := study.fit.pearson_chi2 / study.fit.df_resid) < _OVERDISPERSED:
        return None
    return OpenTask(
        name="why_dispersion",
        title="Can the intervals be trusted?",
        ask="Look at how much the counts vary around the model's means. "
        "What does that say about the model's standard errors, and what would you do? Answer "
        f"{_BRIEFLY}.",
        hint="What would the dispersion be if the counts really were Poisson?",
        answer=f"The dispersion is about {figure(spread, 2)}, where Poisson counts would give 1. "
        f"So the standard errors are too small, by a factor of about {figure(spread**0.5, 2)}, and "
        "the intervals are too narrow. I would use a quasi-Poisson or a negative binomial model.",
        rubric=[
            (
                f"the counts are overdispersed (about {figure(spread, 2)}), so the standard errors "
                "are too small.",
                "Says which way the standard errors are off, and why.",
            ),
            (
                "names a remedy: quasi-Poisson, negative binomial, or robust standard errors.",
                "Proposes a remedy.",
            ),
        ],
    )


def why_adjusted(scene: Scene) -> OpenTask | None:
    study = scene.study

    def alone(x: Variable) -> float:
        formula = literal(study.formula_with([x.code]))
        return float(scene.value(f"refit({formula}, rows).params[{literal(x.code)}]"))

    # An odds ratio moves even on adding an unrelated predictor, so this answer would mislead.
    if study.family is ModelFamily.LOGISTIC or len(study.predictors) < 2:
        return None
    both = {x: (alone(x), scene.value(estimate(x.code))) for x in plain_slopes(study)}
    moved = [x for x, (a, b) in both.items() if abs(a - b) > _WORTH_ASKING * abs(a)]
    if not moved:
        return None
    x = scene.pick(moved)
    others = the_others(study, x)
    return OpenTask(
        name="why_adjusted",
        title="Two slopes for one predictor",
        ask=f"As the only predictor, {on_its_scale(x)} has a coefficient of {figure(both[x][0])}. "
        "Compare that with its coefficient in your model. A classmate says that one of the two "
        f"must be wrong. Reply {_BRIEFLY}.",
        hint=f"Which {study.nouns} does each coefficient compare?",
        answer=f"Neither is wrong: they answer different questions. The first compares all "
        f"{study.nouns} that differ in {x.words}, while mine, {figure(both[x][1])}, compares those "
        f"that are alike in {others}. They differ because {spoken(x)} is related to {others}, so "
        "on its own it also carries part of that association.",
        rubric=[
            (
                f"the model's coefficient holds {others} fixed, and the other does not.",
                "Says what each of the two coefficients compares.",
            ),
            (
                f"they differ because {spoken(x)} is related to {others}.",
                "Says what in the data makes them differ.",
            ),
        ],
    )


def why_not_beyond(scene: Scene) -> OpenTask | None:
    study = scene.study
    # A percentage or a rating has an end, beyond which no colleague would ask.
    unbounded = [x for x in study.numeric if study.rows[x.column].nunique() > 10]
    if not (unbounded := [x for x in unbounded if x.unit != "percent"]):
        return None
    x = scene.pick(unbounded)
    low, high = study.rows[x.column].min(), study.rows[x.column].max()
    far = float(f"{high + (high - low) * scene.pick([0.5, 0.75, 1]):.2g}")
    far = far if far > high else scene.rounded(x, 2 * high - low)
    span = with_unit(span_of(study.rows[x.column]), x)
    return OpenTask(
        name="why_not_beyond",
        title="A prediction on request",
        ask=f"A colleague wants the model's prediction for {one(study.noun)} {whose(x, far)}, "
        "and says that its interval will show how far to trust it. What do you tell them? Answer "
        f"{_BRIEFLY}.",
        hint=f"Look at `{scene.table}.describe()`. What does an interval take for granted?",
        answer=f"In these data {spoken(x)} runs from {span}, so {exactly(far)} is far outside "
        "them, and nothing shows that the pattern goes on there. The interval does not help: it "
        "assumes that the model's form is right, which is just what is in doubt.",
        rubric=[
            (
                f"{exactly(far)} is far outside the data ({span}), so this is extrapolation.",
                "Sets the request beside the data that the model was fitted to.",
            ),
            (
                "the interval assumes that the model holds there, so it understates the doubt.",
                "Says what the interval does and does not allow for.",
            ),
        ],
    )


def why_not_cause(scene: Scene) -> OpenTask:
    study = scene.study
    x, y = spoken(scene.pick(study.predictors)), the_outcome(study)
    return OpenTask(
        name="why_not_cause",
        title="Is it cause?",
        ask=f"A reader takes your model to show what a change in {x} would do to {y}. What would "
        f"you need to know about the data before you agreed, and why? Answer {_BRIEFLY}.",
        hint=f"Who or what decided each {study.noun}'s {x}?",
        answer=f"I would need to know whether {x} was assigned at random, which is not always "
        f"possible. If it was only observed, {study.nouns} that differ in {x} may also differ in "
        f"something outside the model that bears on {y}. The fit would look the same either way, "
        "so alone it shows an association.",
        rubric=[
            (
                f"asks whether {x} was assigned at random or only observed.",
                "Says what must be known about how the data came about.",
            ),
            (
                "otherwise something outside the model may lie behind both, or cause may run the "
                "other way.",
                "Gives another explanation of the same fit.",
            ),
        ],
    )


TEMPLATES = (
    Template(why_main_effect, always(6, "An interaction")),
    Template(why_not_risk, always(10, "odds ratio")),
    Template(why_dispersion, always(11, "overdispersion")),
    Template(why_adjusted, always(6, "Holding")),
    Template(why_not_beyond, always(1, "Prediction")),
    Template(why_not_cause, always(5, "not cause")),
)
