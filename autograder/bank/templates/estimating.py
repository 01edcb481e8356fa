"""Write a formula as a function. None of these is a function of the shipped assignments."""

import numpy as np

from autograder.bank.dialect import literal
from autograder.bank.scene import Scene, Template
from autograder.bank.study import ModelFamily, Study
from autograder.bank.tasks import FunctionTask, Misstep, misstep
from autograder.bank.templates.lessons import always
from autograder.questions.mistakes import common

# inv(X.T @ X) loses twice as many digits as this has, and the test asks for six of sixteen.
_WORST_CONDITION = 1e4
_CERTAIN = 1e-12  # nearer to 0 or 1, a probability may round to it, and the textbook formula fails
_MATRIX = "`X` is a design matrix, a 2-D NumPy array whose first column is ones"
_X = [[1, 1, 0], [1, 2, 0], [1, 3, 1], [1, 4, 1], [1, 5, 1], [1, 7, 0]]
_Y = [2, 7, 4, 13, 14, 11]
_RESIDUALS = "residuals = y - X @ np.linalg.solve(X.T @ X, X.T @ y)"
_REFERENCE = "hidden.matrix_fit(X, y)"


def line_function(scene: Scene) -> FunctionTask | None:
    study = scene.study
    if not (study.is_linear and study.numeric and len(study.terms) == 1):
        return None
    x, y = (f"rows[{literal(each.column)}]" for each in (study.numeric[0], study.response))
    if not _well_conditioned(scene.value(f"np.column_stack([np.ones(len(rows)), {x}])")):
        return None
    return FunctionTask(
        name="height_at",
        title="The line, from scratch",
        points=3,
        ask="Write `height_at(x, y, x0)`. It returns the height at `x0` of the least squares line "
        "of `y` on `x`, for any two Series of equal length.",
        hint="Find the slope from the deviations from the two means. Then start from a point "
        "that is on every least squares line.",
        parameters="x, y, x0",
        returns="Return the height at x0 of the least squares line of y on x.",
        body=[
            "dx = x - x.mean()",
            "return y.mean() + (dx @ y) / (dx @ dx) * (x0 - x.mean())",
        ],
        right="hidden.line(x, y).params @ [1, x0]",
        cases=f"hidden.pairs({x}, {y}, lambda x, y: (x, y, x.max()))",
        example=([1, 2, 3, 4], [2, 7, 4, 13], 6),
        arrays=False,
        missteps=[
            Misstep(common.INTERCEPT_LEFT_OUT, "hidden.line(x, y).params[1] * x0"),
            Misstep(common.SWAPPED, "hidden.line(y, x).params @ [1, x0]"),
            misstep(
                "mean for intercept",
                "The mean of y is the line's height at the mean of x, not at zero.",
                "y.mean() + hidden.line(x, y).params[1] * x0",
            ),
        ],
        warnings={common.INTERCEPT_LEFT_OUT.name: "That is the slope times x0 alone."},
    )


def sigma_function(scene: Scene) -> FunctionTask | None:
    if not (scene.study.is_linear and (cases := _designs(scene.study))):
        return None
    return FunctionTask(
        name="residual_sd",
        title="Sigma for any model",
        points=3,
        ask="Write `residual_sd(X, y)`, which returns the residual standard error of the least "
        f"squares fit of `y` on `X`. {_MATRIX}, and `y` is a 1-D array.",
        hint="Coefficients first, then residuals. `X.shape` gives $n$ and $p$.",
        parameters="X, y",
        returns="Return the residual standard error of the fit of y on X.",
        body=["n, p = X.shape", _RESIDUALS, "return np.sqrt(residuals @ residuals / (n - p))"],
        right=f"np.sqrt({_REFERENCE}.scale)",
        cases=cases,
        example=(_X, _Y),
        missteps=[
            Misstep(common.VARIANCE_FOR_SIGMA, f"{_REFERENCE}.scale"),
            *_divisors(f"np.sqrt({_REFERENCE}.ssr / ({{}}))"),
        ],
        warnings={
            common.VARIANCE_FOR_SIGMA.name: "That is the residual variance.",
            "n − 2 for n − p": "n − 2 is right only for one predictor.",
        },
    )


def errors_function(scene: Scene) -> FunctionTask | None:
    if not (scene.study.is_linear and (cases := _designs(scene.study))):
        return None
    return FunctionTask(
        name="standard_errors",
        title="Every standard error at once",
        points=3,
        ask="The estimated covariance matrix of the least squares coefficients is "
        r"$\hat\sigma^2 (X'X)^{-1}$. Write `standard_errors(X, y)`, which returns the standard "
        f"error of each coefficient. {_MATRIX}, and `y` is a 1-D array.",
        hint="A covariance matrix has the variances on its diagonal, which `np.diag` takes out.",
        parameters="X, y",
        returns="Return the standard errors of the coefficients in the fit of y on X.",
        body=[
            "n, p = X.shape",
            _RESIDUALS,
            "return np.sqrt(residuals @ residuals / (n - p) * np.diag(np.linalg.inv(X.T @ X)))",
        ],
        right=f"{_REFERENCE}.bse",
        cases=cases,
        example=(_X, _Y),
        missteps=[
            misstep(
                "variance for standard error",
                "These are the coefficients' variances. One step remains.",
                f"{_REFERENCE}.bse ** 2",
            ),
            *_divisors(f"{_REFERENCE}.bse * np.sqrt((len(y) - X.shape[1]) / ({{}}))"),
        ],
        warnings={"variance for standard error": "Those are the variances."},
    )


def probabilities_function(scene: Scene) -> FunctionTask | None:
    if scene.study.family is not ModelFamily.LOGISTIC:
        return None
    return FunctionTask(
        name="fitted_chances",
        title="From coefficients to probabilities",
        ask="Write `fitted_chances(X, b)`, which returns the probability that a logistic model "
        f"with the coefficients `b` gives to each row of `X`. {_MATRIX}.",
        hint="`X @ b` gives the log odds. Go from there to the odds, and then to the probability.",
        parameters="X, b",
        returns="Return each row's probability under a logistic model with coefficients b.",
        body=["return 1 / (1 + np.exp(-X @ b))"],
        right="1 / (1 + np.exp(-X @ b))",
        cases=_fitted_cases(scene.study, "(X, {}.params)"),
        example=([[1, 0], [1, 1], [1, 4]], [-1, 0.5]),
        missteps=[
            misstep(
                "odds for probability", "These are the odds, which can pass 1.", "np.exp(X @ b)"
            ),
            misstep("log odds for probability", "These are the log odds themselves.", "X @ b"),
            misstep(
                "probability of the other outcome",
                "These are the probabilities of a 0. Check the sign in the exponent.",
                "1 / (1 + np.exp(X @ b))",
            ),
        ],
        warnings={
            "odds for probability": "Those are the odds.",
            "probability of the other outcome": "Check the sign in the exponent.",
        },
    )


def deviance_function(scene: Scene) -> FunctionTask | None:
    if scene.study.family is not ModelFamily.LOGISTIC:
        return None
    if not scene.study.fit.fittedvalues.between(_CERTAIN, 1 - _CERTAIN).all():
        return None
    each = "np.log(np.where(y == 1, p, 1 - p))"
    return FunctionTask(
        name="binary_deviance",
        title="The deviance",
        points=3,
        ask="For a response of ones and zeros, the deviance is −2 times the log likelihood. Write "
        "`binary_deviance(y, p)`, which returns it for an array of outcomes `y` and an array of "
        "fitted probabilities `p`.",
        hint="Each row adds the log of the probability that the model gave to what happened.",
        parameters="y, p",
        returns="Return the deviance of the probabilities p for the outcomes y.",
        body=[f"return -2 * {each}.sum()"],
        right=f"-2 * {each}.sum()",
        cases=_fitted_cases(scene.study, "(y, {}.fittedvalues)"),
        example=([1, 0, 1, 0], [0.8, 0.4, 0.5, 0.1]),
        missteps=[
            misstep("2 left out of the deviance", "This is half the deviance.", f"-{each}.sum()"),
            misstep(
                "log likelihood for deviance", "This is the log likelihood itself.", f"{each}.sum()"
            ),
            misstep(
                "zeros left out",
                "Only the rows with a 1 count here. What did the model give to the rows with a 0?",
                "-2 * y @ np.log(p)",
            ),
            misstep("mean for sum", "The deviance is a total, not a mean.", f"-2 * {each}.mean()"),
        ],
        warnings={"zeros left out": "The rows whose outcome is 0 count too."},
    )


def zeros_function(scene: Scene) -> FunctionTask | None:
    if scene.study.family is not ModelFamily.POISSON:
        return None
    return FunctionTask(
        name="chance_of_none",
        title="The chance of a zero",
        points=3,
        ask=r"A Poisson count with mean $\mu$ is zero with probability $e^{-\mu}$. Write "
        "`chance_of_none(X, b)`, which returns that probability for each row of `X`, under a "
        f"Poisson regression with the coefficients `b` and no offset. {_MATRIX}.",
        hint="`X @ b` is not yet the mean. What is it?",
        parameters="X, b",
        returns="Return each row's probability of a zero count.",
        body=["means = np.exp(X @ b)", "return np.exp(-means)"],
        right="np.exp(-np.exp(X @ b))",
        cases=_fitted_cases(scene.study, "(X, {}.params)"),
        example=([[1, 0], [1, 1], [1, 4]], [-1, 0.5]),
        missteps=[
            misstep(
                "log mean for mean",
                "The equation gives the log of the mean, and you use that as the mean itself.",
                "np.exp(-X @ b)",
            ),
            misstep(
                "mean for probability", "These are the means. One step remains.", "np.exp(X @ b)"
            ),
        ],
        warnings={"log mean for mean": "X @ b is the log of the mean."},
    )


def _divisors(result: str) -> list[Misstep]:
    said = "The sum of squares is divided by {}. Each column of X uses a degree of freedom."
    wrong = {"n": "len(y)", "n − 1": "len(y) - 1", "n − 2": "len(y) - 2"}
    return [
        misstep(f"{name} for n − p", said.format(name), result.format(code))
        for name, code in wrong.items()
    ]


def _well_conditioned(design: np.ndarray) -> bool:
    return bool(np.linalg.cond(design / np.linalg.norm(design, axis=0)) < _WORST_CONDITION)


def _designs(study: Study) -> str:
    """Return code for cases that begin with the model's design, or with its first two columns."""
    design = np.asarray(study.design)
    for columns, code in ((design, ""), (design[:, :2], "[:, :2]")):
        if _well_conditioned(columns):
            return f"hidden.designs(fit.model.exog{code}, fit.model.endog)"
    return ""


def _fitted_cases(study: Study, arguments: str) -> str:
    family = literal(study.family)
    given = arguments.format(f"hidden.matrix_fit(X, y, {family})")
    return f"hidden.designs(fit.model.exog, fit.model.endog, lambda X, y: {given}, family={family})"


TEMPLATES = (
    Template(line_function, always(3, "The slope and the intercept")),
    Template(sigma_function, always(3, "matrix formula")),
    Template(errors_function, always(3, "matrix formula")),
    Template(probabilities_function, always(10, "odds")),
    Template(deviance_function, always(10, "deviance")),
    Template(zeros_function, always(11, "Poisson distribution")),
)
