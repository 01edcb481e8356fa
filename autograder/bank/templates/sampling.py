"""Questions on a student's own sample, whose answers no classmate shares."""

from autograder.bank.dialect import literal, new_row
from autograder.bank.scene import Scene, Template
from autograder.bank.study import Study
from autograder.bank.subsets import own_model
from autograder.bank.tasks import Misstep, ValueTask
from autograder.bank.templates.lessons import taught
from autograder.bank.templates.predicting import scale_missteps, what_is_predicted
from autograder.bank.templates.readable_terms import plain_factors, plain_slopes
from autograder.bank.wording import a_case, regression_of, the_coefficient
from autograder.questions.mistakes import common


def own_coefficient(scene: Scene) -> ValueTask | None:
    if not (own := own_model(scene.study)):
        return None
    model, size = own
    x = scene.pick(plain_slopes(model) + plain_factors(model))
    level = scene.pick(x.levels[:0:-1]) if x.levels else None
    name = literal(x.coefficient(level))
    what = the_coefficient(model, x, level)
    return ValueTask(
        name="my_coefficient",
        title="Your coefficient",
        points=1,
        ask=f"Fit {_which(model, scene.study)} to `mine`, and find {what}.",
        aside="how far is it from a classmate's?",
        hint="Fit with another `data=`, and keep the result under a new name. Print its "
        "`.params` to see what each coefficient is called.",
        steps=[f"my_fit = refit({literal(model.formula)}, mine)"],
        right=f"my_fit.params[{name}]",
        within=f"1e-7 * my_fit.bse[{name}]",  # with whole numbers, some samples give exactly zero
        missteps=[
            Misstep(common.FULL_DATA, f"refit({literal(model.formula)}, rows).params[{name}]"),
            Misstep(common.INTERCEPT_FOR_SLOPE, 'my_fit.params["Intercept"]'),
        ],
        sample_size=size,
    )


def own_prediction(scene: Scene) -> ValueTask | None:
    if not (own := own_model(scene.study)):
        return None
    model, size = own
    columns = {each.column for each in model.predictors}
    case = {x: value for x, value in scene.new_case(3).items() if x.column in columns}

    def predicted(fit: str) -> str:
        return f"{fit}.predict(new).iloc[0]"

    def on_scale(fit: str) -> str:
        return f"np.exp({predicted(fit)})" if model.response.logged else predicted(fit)

    right = on_scale("my_fit")
    return ValueTask(
        name="my_prediction",
        title="Your prediction",
        points=1,
        ask=f"Use {_which(model, scene.study)}, fitted to `mine`, and take "
        f"{a_case(model, case)}. {what_is_predicted(model)}",
        hint="Every coefficient must come from the fit to `mine`.",
        steps=[f"my_fit = refit({literal(model.formula)}, mine)", f"new = {new_row(case)}"],
        right=right,
        within="" if model.multiplies else "1e-9 * my_fit.resid.std()",
        missteps=[
            Misstep(common.FULL_DATA, on_scale(f"refit({literal(model.formula)}, rows)")),
            *(scale_missteps(model, right, predicted("my_fit"))[:2] if model.multiplies else []),
        ],
        sample_size=size,
    )


def _which(model: Study, study: Study) -> str:
    if model.formula == study.formula:
        return "the model of question 1"
    return f"a smaller model ({regression_of(model)})"


TEMPLATES = (
    Template(
        own_coefficient,
        taught(
            (1, "Taking the coefficients"), logistic="logistic model", poisson="Poisson regression"
        ),
    ),
    Template(
        own_prediction,
        taught((1, "Prediction"), logistic="logistic model", poisson="Poisson regression"),
    ),
)
