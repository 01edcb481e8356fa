"""Wrong ways to work with a yes or no: the likelihood, Newton's method and what follows a fit."""

from typing import Any

import numpy as np
from scipy.special import expit, log_expit

from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake
from autograder.questions.reference import matrix_fit

_LEAST_SQUARES = Mistake(
    "least squares for logistic",
    "This comes from a straight line through the zeros and ones. The question asks for the "
    "logistic model, whose line is in the log odds.",
)


def _terms(X: Any, y: Any, b: Any) -> Any:
    """Return the log of the probability that each row's own outcome is given."""
    return log_expit((2 * y - 1) * (X @ b))


def _fit(X: Any, y: Any) -> Any:
    return matrix_fit(X, y, "logistic")


LOG_LIKELIHOOD = (
    Mistake(
        "deviance for log likelihood",
        "This is the deviance. The question asks for the log likelihood itself.",
        lambda X, y, b: -2 * _terms(X, y, b).sum(),
    ),
    Mistake(
        "mean for sum",
        "Your function averages the rows' terms. The log of a product is their sum.",
        lambda X, y, b: _terms(X, y, b).mean(),
    ),
    Mistake(
        "likelihood for its log",
        "This is the likelihood, a product of probabilities. Add up their logarithms instead.",
        lambda X, y, b: np.exp(_terms(X, y, b).sum()),
    ),
    Mistake(
        "the noes left out",
        "Only the rows where y is 1 count in your sum. What probability does the model give to "
        "what happened in the other rows?",
        lambda X, y, b: y @ _terms(X, y, b),
    ),
    Mistake(
        "yes and no swapped",
        "Your function scores each row by the probability of the outcome that did not happen. "
        "Check the sign inside the exponential, and which term y switches on.",
        lambda X, y, b: _terms(X, 1 - y, b).sum(),
    ),
    Mistake(
        "log to another base",
        "Your logarithm is to base 10. The log likelihood uses the natural one, `np.log`.",
        lambda X, y, b: _terms(X, y, b).sum() / np.log(10),
    ),
    Mistake(
        "terms not added up",
        "Your function returns one term for each row. The log likelihood is a single number.",
        _terms,
    ),
    Mistake(
        "coefficients ignored",
        "This is the log likelihood at its top. Work it out at the `b` that is passed in.",
        lambda X, y, b: _fit(X, y).llf,
    ),
)

NEWTON = (
    Mistake(
        "one step only",
        "This is where the first jump from zeros lands. Repeat it, with new probabilities and "
        "weights each time, and check that `return` comes after the loop.",
        lambda X, y: matrix_fit(X, 4 * y - 2).params,
    ),
    Mistake(
        "probabilities never updated",
        "Your function makes the same jump a hundred times. Work out the probabilities inside the "
        "loop, from the current coefficients.",
        lambda X, y: 100 * matrix_fit(X, 4 * y - 2).params,
    ),
    _LEAST_SQUARES.gives(lambda X, y: matrix_fit(X, y).params),
    Mistake(
        "odds ratios for coefficients",
        "These are the coefficients after `np.exp`. Return them on the scale of the log odds.",
        lambda X, y: np.exp(_fit(X, y).params),
    ),
    Mistake(
        "fitted values for coefficients",
        "These are the fitted probabilities. Return the coefficients that give them.",
        lambda X, y: _fit(X, y).fittedvalues,
    ),
)


def drop_in_deviance(small: Any, large: Any, full_small: Any, full_large: Any) -> list[Mistake]:
    """For two nested logistic fits, one coefficient apart: to the student's rows, and to all."""
    drop = small.deviance - large.deviance
    one_model = Mistake(
        "deviance for its drop",
        "This is one model's deviance. The test asks how far apart the two models' deviances are.",
    )
    return [
        common.FULL_DATA.gives(full_small.deviance - full_large.deviance),
        common.DIFFERENT_ROWS.gives(full_small.deviance - large.deviance),
        common.DIFFERENT_ROWS.gives(full_large.deviance - small.deviance),
        Mistake(
            "factor of 2 left out",
            "This is the gain in log likelihood. How is a deviance made from a log likelihood?",
            drop / 2,
        ),
        one_model.gives(small.deviance),
        one_model.gives(large.deviance),
        Mistake(
            "drop from the null model",
            "This compares the larger model with one that has only an intercept. Compare it with "
            "the model that already has the first predictor.",
            large.null_deviance - large.deviance,
        ),
        Mistake(
            "Wald for likelihood ratio",
            "This is the square of the new coefficient's z, which is another test of the same "
            "question. Use the two deviances.",
            large.tvalues.iloc[-1] ** 2,
        ),
    ]


def marginal_effect(x: Any, y: Any, full: float) -> list[Mistake]:
    """For the average marginal effect of the one predictor in the student's own sample."""
    X = np.column_stack([np.ones(len(x)), x])
    b0, b1 = _fit(X, y).params
    pi, at_mean = expit(b0 + b1 * x), expit(b0 + b1 * np.mean(x))
    return [
        common.FULL_DATA.gives(full),
        Mistake(
            "log odds for probability",
            "This is the slope of the log odds. The question asks for that of the probability.",
            b1,
        ),
        Mistake(
            "odds ratio for marginal effect",
            "This is the odds ratio, which multiplies. A marginal effect adds to a probability.",
            np.exp(b1),
        ),
        Mistake(
            "effect at the average",
            "This is the marginal effect for one average row. Work it out for every row, and then "
            "take the mean.",
            b1 * at_mean * (1 - at_mean),
        ),
        Mistake(
            "steepest slope for the average",
            "This is the marginal effect at a probability of one half, where the curve is "
            "steepest. Work it out at each row's own probability, and take the mean.",
            b1 / 4,
        ),
        Mistake(
            "effect at the mean probability",
            "You averaged the probabilities first. Work out each row's effect, and average those.",
            b1 * np.mean(pi) * (1 - np.mean(pi)),
        ),
        Mistake(
            "whole step for slope",
            "This is the mean change over a whole step of one unit. The marginal effect is the "
            "curve's steepness at each row, which is a little different.",
            np.mean(expit(b0 + b1 * (x + 1)) - pi),
        ),
        _LEAST_SQUARES.gives(matrix_fit(X, y).params[1]),
    ]


def sensitivity(pi: Any, y: Any, threshold: float) -> list[Mistake]:
    """For the share of the real yeses whose fitted probability is above the threshold."""
    yes, called = y == 1, pi > threshold
    return [
        Mistake(
            "accuracy for sensitivity",
            "This is the accuracy, over all the rows. Sensitivity looks only at the real yeses.",
            np.mean(called == yes),
        ),
        Mistake(
            "specificity for sensitivity",
            "This is the specificity, which is about the real noes.",
            np.mean(~called[~yes]),
        ),
        Mistake(
            "share of those classed as yes",
            "This is the share of the rows classed as yes that really are. Sensitivity starts from "
            "the rows that really are yes.",
            np.mean(yes[called]),
        ),
        Mistake(
            "misses for finds",
            "This is the share of the real yeses that the rule misses.",
            np.mean(~called[yes]),
        ),
        Mistake(
            "share of all rows",
            "You divide the yeses that are found by the number of all rows. Out of how many could "
            "they have been found?",
            np.mean(called & yes),
        ),
        Mistake(
            "other threshold",
            "This is the sensitivity at a threshold of one half. The question gives another.",
            np.mean(pi[yes] > 0.5),
        ),
        Mistake(
            "log odds for probability",
            "You compare the log odds with the threshold. After `smf.logit`, `fittedvalues` holds "
            "log odds, and `predict()` gives probabilities.",
            np.mean(pi[yes] > expit(threshold)),
        ),
    ]
