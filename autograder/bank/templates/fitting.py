"""Fit the model, and draw it."""

from autograder.bank.dialect import literal
from autograder.bank.scene import Scene, Template
from autograder.bank.study import ModelFamily, Study, Variable
from autograder.bank.tasks import FitTask, PlotTask
from autograder.bank.templates.lessons import always, taught
from autograder.bank.wording import capital, in_series, on_its_scale, regression_of, units_of

_FITTERS = {
    ModelFamily.LINEAR: "`smf.ols` sets the model up, and `.fit()` fits it.",
    ModelFamily.LOGISTIC: "`smf.logit` sets the model up, and `.fit()` fits it.",
    ModelFamily.POISSON: "Give it to `smf.glm` with `family=sm.families.Poisson()`.",
}
_MOST_LINES = 6
_LOGISTIC, _POISSON = "logistic model", "Poisson regression"


def fit(scene: Scene) -> FitTask:
    study = scene.study
    numbered = [each.words for each in study.factors if each.code != each.column]
    ask = f"Fit {regression_of(study)}, using all of `{scene.table}`."
    if numbered:
        ask += f" Treat {in_series(numbered)} as groups, not as numbers."
    hints = {
        'A formula reads `"response ~ predictor"`.': True,
        _FITTERS[study.family]: True,
        "`+` adds a predictor.": len(study.predictors) > 1,
        "`a * b` gives both predictors and their interaction.": study.interactions,
        "`np.log` works inside a formula.": any(each.logged for each in study.variables),
        "`I(x**2)` adds a square.": any(each.squared for each in study.predictors),
        "`C(x)` makes groups of numbers.": numbered,
        "The offset is an argument of its own, `offset=`.": study.exposure,
    }
    hint = " ".join(text for text, needed in hints.items() if needed)
    return FitTask(name=f"{scene.table}_fit", title="Fit the model", ask=ask, hint=hint)


def fitted_plot(scene: Scene) -> PlotTask | None:
    """The points, with the model's line or curve: one for each group, if there is a factor."""
    study, y = scene.study, scene.study.response
    group = study.factors[0] if study.factors else None
    if len(study.numeric) != 1 or len(study.factors) > 1 or study.exposure:
        return None
    if group and len(group.levels) > _MOST_LINES:
        return None
    x = study.numeric[0]
    shape = "line" if study.is_linear and not x.squared else "curve"
    drawing = [f"ordered = rows.sort_values({literal(x.column)})"]
    part = "part" if group else "ordered"
    marks = [
        f"ax.scatter({_values(x, part)}, {_values(y, part)}, s=12, alpha=0.5"
        + (", label=level)" if group else ")"),
        f"ax.plot({_values(x, part)}, fit.predict({part})" + (")" if group else ', color="black")'),
    ]
    options = "fitted=fit.fittedvalues"
    if group:
        drawing += [f"for level, part in ordered.groupby({literal(group.column)}):"]
        drawing += [*(f"    {line}" for line in marks), f"ax.legend(title={literal(group.words)})"]
        options += f", groups=rows[{literal(group.column)}]"
    else:
        drawing += marks
    also = ["probability"] if study.event else []
    lines = f"{shape} for each value of {group.words}" if group else shape
    return PlotTask(
        name="fitted_plot",
        title="Draw it",
        points=3,
        ask=f"Draw a scatter plot of {on_its_scale(y)} against {on_its_scale(x)}, and add the "
        f"model's fitted {lines}. {_labelling(x, y)}",
        hint="Start with `fig, ax = plt.subplots()`. Sort the rows by the predictor"
        + (" and take one group at a time" if group else "")
        + f"; the fit's `.predict` then gives the {shape}'s heights for `ax.plot`.",
        drawing=[*drawing, f"ax.set(xlabel={_label(x)}, ylabel={_label(y)})"],
        axes=(_axis(x), _axis(y, *also)),
        options=options,
    )


def residual_plot(scene: Scene) -> PlotTask | None:
    study, y = scene.study, scene.study.response
    if not _has_residual_plot(study):
        return None
    unit = "" if y.logged else y.unit
    shown = f" ({units_of(y)})" if unit else ""
    across, up = literal(f"Fitted value{shown}"), literal(f"Residual{shown}")
    # A label may say that these are on the log scale only if a name says so.
    fitted, residual = (
        literal([name, f"log {name}"] if y.logged else name) for name in ("fitted", "residual")
    )
    return PlotTask(
        name="residual_plot",
        title="A residual plot",
        points=3,
        ask="Plot the model's residuals against its fitted values, with a horizontal line at "
        f"zero. Label each axis with what it shows{' and its unit' if unit else ''}.",
        hint="Start with `fig, ax = plt.subplots()`. The fit has `.fittedvalues` and `.resid`, "
        "and `ax.axhline` draws a horizontal line.",
        drawing=[
            "ax.scatter(fit.fittedvalues, fit.resid, s=12, alpha=0.5)",
            'ax.axhline(0, color="black")',
            f"ax.set(xlabel={across}, ylabel={up})",
        ],
        axes=(
            f"hidden.Axis(fit.fittedvalues, {fitted}{_unit_argument(unit)})",
            f"hidden.Axis(fit.resid, {residual}{_unit_argument(unit)})",
        ),
    )


def _has_residual_plot(study: Study) -> bool:
    return study.is_linear and study.fit.fittedvalues.round(8).nunique() > 2


def _values(variable: Variable, table: str) -> str:
    column = f"{table}[{literal(variable.column)}]"
    return f"np.log({column})" if variable.logged else column


def _label(variable: Variable) -> str:
    if variable.logged:
        return literal(f"Log of {variable.words}")
    return literal(capital(variable.words) + (f" ({units_of(variable)})" if variable.unit else ""))


def _axis(variable: Variable, *also: str) -> str:
    names = [f"log {variable.words}"] if variable.logged else [variable.column, *also]
    unit = _unit_argument("" if variable.logged else variable.unit)
    return f"hidden.Axis({_values(variable, 'rows')}, {literal(names if also else names[0])}{unit})"


def _unit_argument(unit: str) -> str:
    return f", {literal(unit)}" if unit else ""


def _labelling(*axes: Variable) -> str:
    with_unit = [each.words for each in axes if each.unit and not each.logged]
    if len(with_unit) == 1:
        return f"Label each axis with its variable, and give the unit of {with_unit[0]}."
    return f"Label each axis with its variable{' and its unit' if with_unit else ''}."


TEMPLATES = (
    Template(
        fit,
        taught(
            (1, "Fitting the line"),
            several=(6, "Two predictors"),
            logistic=_LOGISTIC,
            poisson=_POISSON,
        ),
    ),
    Template(
        fitted_plot,
        taught((1, "Plot first"), several=(6, "indicator"), logistic=_LOGISTIC, poisson=_POISSON),
    ),
    Template(residual_plot, always(5, "Linearity")),
)
