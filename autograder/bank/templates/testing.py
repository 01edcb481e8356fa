"""How sure the estimates are: an interval, a test of a term, and the dispersion of counts."""

from scipy import stats

from autograder.bank.dialect import estimate, literal
from autograder.bank.scene import Scene, Template
from autograder.bank.study import ModelFamily
from autograder.bank.tasks import Misstep, Printout, ValueTask, misstep
from autograder.bank.templates.lessons import always, taught
from autograder.bank.templates.readable_terms import plain_factors, plain_slopes
from autograder.bank.wording import figure, in_series, on_its_scale, spoken, the_coefficient
from autograder.questions.mistakes import common


def interval(scene: Scene) -> ValueTask | None:
    study = scene.study
    if not (options := plain_slopes(study) + plain_factors(study)):
        return None
    x = scene.pick(options)
    level = scene.pick(x.levels[1:]) if x.levels else None
    name = literal(x.coefficient(level))
    b, error = estimate(x.coefficient(level)), f"fit.bse[{name}]"
    percent = scene.pick([90, 99, 80])
    alpha = (100 - percent) / 100
    what = the_coefficient(study, x, level)
    spread = stats.t(study.fit.df_resid) if study.is_linear else stats.norm
    low, high = scene.value(right := f"fit.conf_int({alpha}).loc[{name}]")
    return ValueTask(
        name="interval",
        title=f"A {percent}% interval".replace("A 8", "An 8"),
        points=1,
        ask=f"Find the lower and the upper end of the {percent}% confidence interval for {what}."
        + (" Use the usual (Wald) interval, and do not exponentiate." * (not study.is_linear)),
        hint="`conf_int` has a row for each coefficient. Its argument is the share that the "
        "interval leaves out.",
        right=right,
        within=f"1e-4 * {error}",  # an end may be near zero, and fitting methods differ a little
        missteps=[
            misstep(
                "95% for another level",
                "This is the 95% interval, which is the default. The question names another level.",
                f"fit.conf_int().loc[{name}]",
            ),
            misstep(
                "level for alpha",
                "This interval is far too narrow. `conf_int` takes the share that is left out, "
                "not the share that is covered.",
                f"fit.conf_int({percent / 100}).loc[{name}]",
            ),
            misstep(
                "no multiplier",
                "This goes one standard error each way. How many does this level need?",
                f"{b} + np.array([-1, 1]) * {error}",
            ),
        ],
        worked=f"The multiplier that leaves {50 * alpha:g}% in each tail is "
        f"{spread.ppf(1 - alpha / 2):.4f}. Go that many standard errors of "
        f"{figure(scene.value(error), 5)} each way from {figure(scene.value(b), 5)}: from "
        f"{figure(low, 4)} to {figure(high, 4)}.",
        printout=Printout.STANDARD_ERRORS,
    )


def nested_test(scene: Scene) -> ValueTask | None:
    """Test the interactions if there are any, and otherwise one predictor, a factor if possible."""
    study = scene.study
    if len(study.terms) < 2:
        return None
    if study.interactions:
        kept = study.terms[: -len(study.interactions)]
        what = "the interactions" if len(study.interactions) > 1 else "the interaction"
    else:
        x = scene.pick(sorted(study.predictors, key=lambda v: (v.squared, len(v.levels)))[::-1])
        dropped = f"I({x.column}**2)" if x.squared else x.code
        kept = [term for term in study.terms if term != dropped]
        what = "the square of " * x.squared + spoken(x)
    verb = "Do" if len(study.interactions) > 1 else "Does"
    if study.is_linear:
        statistic, right = "F statistic", "fit.compare_f_test(smaller)[0]"
        hint = "Fit the smaller model too. The larger one's `.compare_f_test` gives three numbers."
        missteps = [
            misstep(
                "p-value for F", "This is the p-value, not F.", "fit.compare_f_test(smaller)[1]"
            ),
            misstep(
                "overall for nested F",
                "This tests your model against a flat line. Test it against the smaller model.",
                "fit.fvalue",
            ),
            misstep(
                "not divided by the extra coefficients",
                "The drop in RSS must be taken per extra coefficient.",
                "(smaller.ssr - fit.ssr) / fit.scale",
            ),
        ]
    else:
        statistic, right = "likelihood ratio statistic", "2 * (fit.llf - smaller.llf)"
        hint = "It is the drop in deviance. Fit the smaller model too: each fit has its `.llf`."
        missteps = [
            misstep(
                "2 left out of the deviance",
                "This is the gain in log likelihood. The deviance is on another scale.",
                "fit.llf - smaller.llf",
            ),
            misstep(
                "compared with the null model",
                "This compares your model with one that has only an intercept. The smaller model "
                "keeps the other terms.",
                f"2 * (fit.llf - refit({literal(study.formula_with([]))}, rows).llf)",
            ),
        ]
    return ValueTask(
        name="nested_statistic",
        title=f"{verb} {what} help?",
        ask=f"Compare your model with the smaller one that leaves out {what} and keeps all else. "
        f"Find the {statistic}.",
        aside="which model would you keep?",
        hint=hint,
        steps=[f"smaller = refit({literal(study.formula_with(kept))}, rows)"],
        right=right,
        missteps=missteps,
    )


def dispersion(scene: Scene) -> ValueTask | None:
    study = scene.study
    if study.family is not ModelFamily.POISSON:
        return None
    predictors = in_series(map(spoken, study.predictors))
    return ValueTask(
        name="dispersion",
        title="More spread than Poisson allows?",
        ask=f"A Poisson model says that, among {study.nouns} alike in {predictors}, the variance "
        "of the count equals its mean. Estimate the dispersion from Pearson's statistic.",
        hint="Add up the squared Pearson residuals, and divide by the degrees of freedom.",
        right="(fit.resid_pearson**2).sum() / fit.df_resid",
        missteps=[
            misstep(
                "deviance for Pearson's statistic",
                "This uses the deviance. The question asks for Pearson's statistic.",
                "fit.deviance / fit.df_resid",
            ),
            misstep(
                "n for n − p",
                "This divides by the number of rows. Each coefficient uses a degree of freedom.",
                "fit.pearson_chi2 / fit.nobs",
            ),
            misstep(
                "not divided by the degrees of freedom",
                "This is Pearson's statistic itself, which grows with the number of rows.",
                "fit.pearson_chi2",
            ),
        ],
    )


def sigma(scene: Scene) -> ValueTask | None:
    if not scene.study.is_linear:
        return None
    return ValueTask(
        name="typical_miss",
        title="A typical miss",
        points=1,
        ask="Find sigma, the residual standard error: roughly how far the model's fitted value "
        f"of {on_its_scale(scene.study.response)} tends to be from the observed one.",
        hint="The fit's `.scale` is the residual variance.",
        right="np.sqrt(fit.scale)",
        missteps=[
            Misstep(common.VARIANCE_FOR_SIGMA, "fit.scale"),
            *(
                misstep(
                    f"{divisor} for n − p",
                    f"The sum of squares is divided by {divisor}. Each coefficient uses a degree "
                    "of freedom.",
                    f"fit.resid.std(ddof={lost})",
                )
                for lost, divisor in enumerate(["n", "n − 1"])
            ),
        ],
    )


TEMPLATES = (
    Template(sigma, always(2, "four numbers")),
    Template(interval, always(4, "confidence interval for the slope")),
    Template(nested_test, taught((6, "nested F"), logistic="deviance", poisson="deviance")),
    Template(dispersion, always(11, "dispersion")),
)
