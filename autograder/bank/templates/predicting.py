"""Put values into the fitted equation."""

from collections.abc import Mapping

import pandas as pd
import patsy

from autograder.bank.dialect import estimate, literal, new_row
from autograder.bank.scene import Scene, Template
from autograder.bank.study import Level, ModelFamily, Study, Variable
from autograder.bank.tasks import Misstep, Printout, ValueTask, misstep
from autograder.bank.templates.lessons import always, taught
from autograder.bank.templates.readable_terms import signed
from autograder.bank.wording import (
    a_case,
    exactly,
    figure,
    in_units,
    per_exposure,
    span_of,
    the_event,
    the_outcome,
    with_unit,
)
from autograder.questions.mistakes import common

_INTERCEPT = estimate("Intercept")
_MOST_TO_EXPONENTIATE = 100  # well short of overflow


def prediction(scene: Scene) -> ValueTask:
    study, case = scene.study, scene.new_case()
    steps = [f"new = {new_row(case)}"]
    predicted = "fit.predict(new).iloc[0]"
    right = f"np.exp({predicted})" if study.response.logged else predicted
    equation, total = equation_at(study, case)
    worked = f"The fitted equation gives {equation} = {figure(total, 5)}."
    value = figure(scene.value(right, steps), 4)
    if study.family is ModelFamily.LOGISTIC:
        hint = "The equation gives log odds. `.predict` takes a DataFrame, and goes all the way."
        worked += f" Those are log odds, and the probability is 1 / (1 + exp({figure(-total, 5)}))"
        worked += f" = {value}."
    elif study.multiplies:
        hint = "The equation gives a logarithm. What undoes a log?"
        hint += " `.predict` has done that already." * (not study.is_linear)
        worked += f" That is a logarithm, and exp({figure(total, 5)}) = {value}."
    else:
        hint = "Put the values into the fitted equation, or hand `.predict` a DataFrame of one row."
    missteps = scale_missteps(study, right, predicted)
    if not study.is_linear and scene.value(right, steps) < _MOST_TO_EXPONENTIATE:
        is_odds = study.family is ModelFamily.LOGISTIC
        missteps.append(
            misstep(
                "scale undone twice",
                "`.predict` is already on the response's own scale. This converts it once more.",
                f"1 / (1 + np.exp(-{right}))" if is_odds else f"np.exp({right})",
            )
        )
    return ValueTask(
        name="prediction",
        title="Predict",
        points=1 if study.is_linear else 2,
        ask=f"Take {a_case(study, case)}. {what_is_predicted(study)}",
        hint=hint,
        steps=steps,
        right=right,
        missteps=missteps,
        worked=worked,
        printout=Printout.COEFFICIENTS,
    )


def what_is_predicted(study: Study) -> str:
    y = study.response
    if study.family is ModelFamily.LOGISTIC:
        return f"What does the model give as the probability {the_event(study)}?"
    if study.exposure:
        per = per_exposure(study.exposure)
        return f"What rate of {y.words} does the model predict, per {per}?"
    ask = f"What does the model predict for {the_outcome(study)}{in_units(y)}?"
    return ask + " Undo the log, and make no further correction." * y.logged


def scale_missteps(study: Study, right: str, predicted: str) -> list[Misstep]:
    """Return the ways to stop short of, or overshoot, the response's own scale."""
    if study.family is ModelFamily.LOGISTIC:
        odds = f"{right} / (1 - {right})"
        return [
            misstep(
                "log odds for probability",
                "These are the log odds, straight from the equation. Two steps remain: to the "
                "odds, and from there to a probability.",
                f"np.log({odds})",
            ),
            misstep(
                "odds for probability",
                "These are the odds. A probability compares the event with all the outcomes, not "
                "just with its opposite.",
                odds,
            ),
            misstep(
                "probability of the other outcome",
                "This is the probability that the response is 0. Check the sign in the exponent.",
                f"1 - {right}",
            ),
        ]
    if study.multiplies:
        logged = predicted if study.is_linear else f"np.log({right})"
        return [
            misstep(
                "left on the log scale",
                "This is the logarithm of the prediction. One more step brings it back.",
                logged,
            ),
            misstep(
                "base 10 for e",
                "The model's logs are natural ones, so a power of 10 does not undo them.",
                f"10 ** {logged}",
            ),
        ]
    left_out = "This leaves out the intercept, which every fitted value starts from."
    return [misstep(common.INTERCEPT_LEFT_OUT.name, left_out, f"{right} - {_INTERCEPT}")]


def equation_at(study: Study, case: Mapping[Variable, Level]) -> tuple[str, float]:
    """Write out the fitted equation at these values, and return its total too."""
    values = pd.DataFrame({variable.column: [value] for variable, value in case.items()})
    row = patsy.build_design_matrices([study.design.design_info], values)[0][0]
    terms = [
        figure(b, 6) + ("" if x == 1 else f" × {signed(exactly(float(f'{x:.6g}')))}")
        for b, x in zip(study.fit.params, row, strict=True)
        if x
    ]
    return " + ".join(terms).replace("+ -", "− "), float(study.fit.params @ row)


def residual(scene: Scene) -> ValueTask | None:
    study, y = scene.study, scene.study.response
    if study.multiplies:
        return None
    row = scene.row_number(1)
    case = {each: study.rows[each.column].tolist()[row] for each in study.predictors}
    observed = study.rows[y.column].tolist()[row]
    equation, fitted = equation_at(study, case)
    predicted = "fit.predict(seen).iloc[0]"
    right = f"{literal(observed)} - {predicted}"
    return ValueTask(
        name="residual",
        title="One residual",
        points=1,
        ask=f"The data include {a_case(study, case)}. The observed {y.words} is "
        f"{with_unit(exactly(observed), y)}. What is the residual?",
        hint="You need the model's fitted value there. Mind the order of the subtraction.",
        steps=[f"seen = {new_row(case)}"],
        right=right,
        missteps=[
            Misstep(common.RESIDUAL_REVERSED, f"{predicted} - {literal(observed)}"),
            Misstep(common.FITTED_FOR_RESIDUAL, predicted),
        ],
        worked=f"The fitted value is {equation} = {figure(fitted, 6)}. Observed less fitted is "
        f"{exactly(observed)} − {signed(figure(fitted, 6))} = {figure(observed - fitted, 4)}.",
        printout=Printout.COEFFICIENTS,
    )


def turning_point(scene: Scene) -> ValueTask | None:
    study = scene.study
    curved = [x for x in study.numeric if x.squared and not any(x in t for t in study.interactions)]
    if not curved:
        return None
    x = scene.pick(curved)
    b1, b2 = estimate(x.column), estimate(f"I({x.column} ** 2)")
    right = f"-{b1} / (2 * {b2})"
    values = study.rows[x.column]
    end = "lowest" if scene.value(b2) > 0 else "highest"
    return ValueTask(
        name="turning_point",
        title="Where the curve turns",
        ask=f"With its square in the model, {x.words} has no single slope. At what {x.words} is "
        f"the fitted curve {end}?",
        aside=f"the data run from {span_of(values)}. Do they show that turn?",
        hint="The slope of $b_1 x + b_2 x^2$ is $b_1 + 2 b_2 x$. What is the slope at a turn?",
        right=right,
        missteps=[
            misstep(
                "2 left out of the derivative",
                "This is twice too far from zero. What is the derivative of a square?",
                f"-{b1} / {b2}",
            )
        ],
        worked=f"The slope is zero at −b₁ / (2 b₂) = {figure(-scene.value(b1), 6)} / (2 × "
        f"{signed(figure(scene.value(b2), 6))}) = {figure(scene.value(right), 4)}.",
        printout=Printout.COEFFICIENTS,
    )


TEMPLATES = (
    Template(
        prediction,
        taught(
            (1, "Prediction"),
            logs=(8, "back from a log"),
            logistic="logistic model",
            poisson="Poisson regression",
        ),
    ),
    Template(residual, always(1, "Residuals")),
    Template(turning_point, always(8, "Polynomials")),
)
