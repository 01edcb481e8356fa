"""Wrong ways to choose a model: the VIF, cross-validation, AIC and ridge regression."""

from typing import Any

import numpy as np

from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake
from autograder.questions.reference import matrix_fit

RESPONSE_AS_PREDICTOR = Mistake(
    "response among its predictors",
    "The response is on both sides of the formula, so it predicts itself perfectly.",
)
_TRAINING = Mistake(
    "training for prediction error",
    "This is the training error: every row was predicted by a fit that had seen it.",
)
_ROOT = Mistake(
    "root for mean square", "This is the root of the mean squared error. Leave it squared."
)
_SUM = Mistake(
    "sum for mean", "This is the sum of the squared misses. The question asks for their mean."
)
_NEIGHBOR = Mistake(
    "wrong column",
    "This is the result for the column next to the one asked for. Python counts from 0, and a "
    "design matrix has its ones there.",
)


def _repeated(design: Any, j: int, start: int = 0) -> Any:
    """Return R² for column j on the other columns, from the one at `start` on."""
    others = np.delete(design, j, axis=1)[:, start:]
    return 1 - matrix_fit(others, design[:, j]).ssr / (len(design) * design[:, j].var())


def _vif(design: Any, j: int) -> Any:
    return 1 / (1 - _repeated(design, j))


VARIANCE_INFLATION = (
    Mistake(
        "R² for VIF",
        "This is R² for the column on the other predictors. The VIF is worked out from it.",
        _repeated,
    ),
    Mistake(
        "VIF upside down",
        "This is the share of the column that the others do not predict. A VIF is 1 or more.",
        lambda X, j: 1 / _vif(X, j),
    ),
    Mistake(
        "root of the VIF",
        "This is the factor for the standard error. The VIF is the factor for the variance.",
        lambda X, j: _vif(X, j) ** 0.5,
    ),
    Mistake(
        "R² squared again",
        "R² is already a square, and your formula squares it again.",
        lambda X, j: 1 / (1 - _repeated(X, j) ** 2),
    ),
    Mistake(
        common.NO_INTERCEPT.name,
        "The regression of the column on the others has lost its intercept. Keep the ones.",
        lambda X, j: 1 / (1 - _repeated(X, j, start=1)),
    ),
    Mistake(
        common.NOT_CENTERED.name,
        "The column's total sum of squares is taken around zero. Subtract its mean first.",
        lambda X, j: _vif(X, j) * np.mean(X[:, j] ** 2) / X[:, j].var(),
    ),
)


def own_inflation(design: Any, j: int, full: float) -> list[Mistake]:
    """For the factor by which collinearity multiplies one standard error."""
    return [
        Mistake(
            "VIF for its root",
            "This is the VIF, which multiplies the coefficient's variance. What does that do to "
            "its standard error?",
            lambda: _vif(design, j),
        ),
        common.FULL_DATA.gives(full),
        common.FULL_DATA.gives(full**2),
        *(_NEIGHBOR.gives(lambda k=k: _vif(design, k) ** 0.5) for k in (j - 1, j + 1)),
    ]


def _scaled_squares(design: Any, y: Any, power: float = -2) -> Any:
    """Return each squared residual, times 1 − h to this power."""
    fit = matrix_fit(design, y)
    return fit.resid**2 * (1 - fit.get_influence().hat_matrix_diag) ** power


LEAVE_ONE_OUT = (
    _TRAINING.gives(lambda X, y: np.mean(matrix_fit(X, y).resid ** 2)),
    Mistake(
        "1 − h not squared",
        "Each residual is squared, but its 1 − h is not. Divide first, and square afterward.",
        lambda X, y: _scaled_squares(X, y, -1).mean(),
    ),
    Mistake(
        "multiplied by 1 − h",
        "The residuals are multiplied by 1 − h. A miss without the row's own pull is larger than "
        "its residual.",
        lambda X, y: _scaled_squares(X, y, 2).mean(),
    ),
    Mistake(
        "mean leverage for each row's",
        "Every residual is scaled by the mean leverage. Each row has a leverage of its own.",
        lambda X, y: np.mean(matrix_fit(X, y).resid ** 2) / (1 - X.shape[1] / len(y)) ** 2,
    ),
    Mistake(
        "n − p for n",
        "The sum is divided by n − p. These misses are honest already, so take their plain mean.",
        lambda X, y: _scaled_squares(X, y).sum() / (len(y) - X.shape[1]),
    ),
    _ROOT.gives(lambda X, y: _scaled_squares(X, y).mean() ** 0.5),
    _SUM.gives(lambda X, y: _scaled_squares(X, y).sum()),
)


def _by_fold(design: Any, y: Any, fold: Any, own_rows: bool = False) -> list[Any]:
    """Return the squared misses of each fit without a fold: on that fold, or on its own rows."""
    squares = []
    for k in np.unique(fold):
        seen = fold != k
        misses = y - design @ matrix_fit(design[seen], y[seen]).params
        squares.append(misses[seen == own_rows] ** 2)
    return squares


def _out_of_order(design: Any, y: Any, fold: Any) -> Any:
    predictions = [
        design[fold == k] @ matrix_fit(design[fold != k], y[fold != k]).params
        for k in np.unique(fold)
    ]
    return np.mean((y - np.concatenate(predictions)) ** 2)


K_FOLD = (
    _TRAINING.gives(lambda X, y, fold: np.mean(matrix_fit(X, y).resid ** 2)),
    _TRAINING.gives(lambda X, y, fold: np.concatenate(_by_fold(X, y, fold, own_rows=True)).mean()),
    Mistake(
        "mean of the folds' means",
        "This is the mean of the folds' own MSEs, which gives a row in a small fold more weight. "
        "The question asks for one mean over all the rows.",
        lambda *given: np.mean([squares.mean() for squares in _by_fold(*given)]),
    ),
    Mistake(
        "folds dealt afresh",
        "Your function deals out folds of its own. Use the ones that it is given.",
        lambda X, y, fold: np.concatenate(
            _by_fold(X, y, np.arange(len(y)) % (fold.max() + 1))
        ).mean(),
    ),
    Mistake(
        "predictions out of order",
        "Your predictions are listed fold by fold, but `y` is still in the order of the rows. "
        "Set each prediction against its own row.",
        _out_of_order,
    ),
    Mistake(
        "last fold only",
        "This is the error in the last fold alone. Keep each fold's misses as the loop goes on.",
        lambda *given: _by_fold(*given)[-1].mean(),
    ),
    Mistake(
        "first fold only",
        "This is the error in the first fold alone. Is the `return` inside the loop?",
        lambda *given: _by_fold(*given)[0].mean(),
    ),
    Mistake(
        "last fold left out",
        "The last fold is never held out. `range` stops one short of its end.",
        lambda *given: np.concatenate(_by_fold(*given)[:-1]).mean(),
    ),
    _ROOT.gives(lambda *given: np.concatenate(_by_fold(*given)).mean() ** 0.5),
    _SUM.gives(lambda *given: np.concatenate(_by_fold(*given)).sum()),
)


def own_aic_gap(large: Any, small: Any, full_large: Any, full_small: Any) -> list[Mistake]:
    """For a large model's AIC less a small one's. The last two are fitted to the full table."""
    return [
        common.FULL_DATA.gives(full_large.aic - full_small.aic),
        common.DIFFERENT_ROWS.gives(full_large.aic - small.aic),
        common.DIFFERENT_ROWS.gives(large.aic - full_small.aic),
        Mistake(
            "BIC for AIC", "This is the gap in BIC, which charges more.", large.bic - small.bic
        ),
        Mistake(
            "no charge for size",
            "This compares the fits alone. AIC also charges for each coefficient.",
            2 * (small.llf - large.llf),
        ),
        *(
            Mistake("one AIC for the gap", "This is one model's AIC. Only a gap tells.", fit.aic)
            for fit in (large, small)
        ),
    ]


def _z(x: Any, ddof: int = 1) -> Any:
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=ddof)


def _ridge(z: Any, y: Any, penalty: Any) -> Any:
    """`penalty` is a number for the diagonal, or the whole matrix that is added."""
    charge = penalty if np.ndim(penalty) else penalty * np.eye(z.shape[1])
    return np.linalg.solve(z.T @ z + charge, z.T @ (y - y.mean()))


_NOT_STANDARDIZED = Mistake(
    "not standardized",
    "The predictors are still in their own units, so the penalty does not treat them alike.",
)
_PENALTY_SCALE = Mistake(
    "penalty on another scale",
    "The penalty is off by a factor of n. It is added to Z′Z as it is; statsmodels' `alpha` is "
    "the penalty over n.",
)
RIDGE = (
    common.N_FOR_N_MINUS_1.gives(lambda X, y, penalty: _ridge(_z(X, ddof=0), y, penalty)),
    _NOT_STANDARDIZED.gives(lambda X, y, penalty: _ridge(X - X.mean(axis=0), y, penalty)),
    _NOT_STANDARDIZED.gives(_ridge),
    Mistake(
        "one scale for all columns",
        "One mean and one standard deviation are used for the whole matrix. Each column needs its "
        "own: look at `axis`.",
        lambda X, y, penalty: _ridge((X - X.mean()) / X.std(ddof=1), y, penalty),
    ),
    Mistake(
        "penalty on every entry",
        "The penalty is added to every entry of Z′Z. It belongs on the diagonal only.",
        lambda X, y, penalty: _ridge(_z(X), y, np.full((1, 1), penalty)),
    ),
    Mistake(
        "no penalty",
        "These are the least squares slopes. The penalty has not been used.",
        lambda X, y, penalty: _ridge(_z(X), y, 0),
    ),
    _PENALTY_SCALE.gives(lambda X, y, penalty: _ridge(_z(X), y, penalty * len(y))),
    _PENALTY_SCALE.gives(lambda X, y, penalty: _ridge(_z(X), y, penalty / len(y))),
    Mistake(
        "response standardized",
        "The response was standardized too. Leave it in its own units.",
        lambda X, y, penalty: _ridge(_z(X), _z(y), penalty),
    ),
    Mistake(
        "slopes in the original units",
        "The slopes were converted back to the predictors' own units. Leave them per standard "
        "deviation.",
        lambda X, y, penalty: _ridge(_z(X), y, penalty) / X.std(axis=0, ddof=1),
    ),
)


def own_ridge(x: Any, y: Any, penalty: float, j: int, full: tuple[Any, Any]) -> list[Mistake]:
    """For one ridge slope in the student's own sample. `full` is the full table's x and y."""
    slopes = _ridge(_z(x), y, penalty)
    return [
        common.FULL_DATA.gives(lambda: _ridge(_z(full[0]), full[1], penalty)[j]),
        *(_NEIGHBOR.gives(slopes[k]) for k in (j - 1, j + 1)),
        *(slip.gives(lambda slip=slip: slip.result(x, y, penalty)[j]) for slip in RIDGE),
    ]
