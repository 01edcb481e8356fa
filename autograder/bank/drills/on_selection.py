"""Drills on choosing a model: collinearity, validation, AIC and penalties."""

import math

import numpy as np

from autograder.bank.drills.draw import (
    Draw,
    Printed,
    added,
    by_hand,
    drill,
    numbered,
    one_of,
    printed_as,
    table,
)
from autograder.bank.standalone import Standalone


@drill
def inflation_factor(draw: Draw) -> Standalone | None:
    own, whole = draw.between(0.55, 0.95), draw.between(0.3, 0.5)
    x, factor = draw.x.words, 1 / (1 - own)
    opening = (
        f"A model of {draw.y.words} on {x} and four other predictors has an R² of {whole}. A "
        f"regression of {x} on those four has an R² of {own}. "
    )
    hint = f"What matters is how much of {x} the other predictors leave unexplained."
    wrong_fit = ("R² of the wrong regression", "The response plays no part in collinearity.")
    if draw.pick([True, False]):
        return by_hand(
            f"{opening}What is the variance inflation factor of {x}?",
            hint=hint,
            why="Use the regression of the predictor on the others.",
            sums=f"1 / (1 − {own})",
            slips=[
                (*wrong_fit, 1 / (1 - whole)),
                ("tolerance for inflation", "This is the share left over. Invert it.", 1 - own),
                ("R² squared again", "R² is a square already.", 1 / (1 - own**2)),
            ],
        )
    return by_hand(
        f"{opening}By what factor does that overlap multiply the **standard error** of the "
        f"coefficient of {x}?",
        hint=hint,
        why="The variance inflation factor multiplies the variance, so take its square root.",
        sums=f"√(1 / (1 − {own}))",
        slips=[
            ("variance for standard error", "This is the factor for the variance.", factor),
            (*wrong_fit, (1 - whole) ** -0.5),
        ],
    )


@drill
def left_out_error(draw: Draw) -> Standalone | None:
    e, h = Printed(draw.between(2, 9, 1) * draw.pick([-1, 1])), draw.between(0.1, 0.45)
    return by_hand(
        f"In a least squares fit, one {draw.noun} has a residual of {e} and a leverage of {h}. The "
        "model is fitted again without it. What is its error then: observed less predicted?",
        hint="A row pulls the fit toward itself, by its leverage. No second fit is needed.",
        why="The residual is only the share 1 − h of the error that the row has when left out.",
        sums=f"{e} / (1 − {h})",
        slips=[
            (
                "training error for prediction error",
                "With the row left out, the fit no longer leans toward it.",
                e,
            ),
            ("multiplied by 1 − h", "Leaving a row out makes its error larger.", e * (1 - h)),
            (
                "root of 1 − h",
                "The square root belongs to a studentized residual.",
                e / (1 - h) ** 0.5,
            ),
            ("h for 1 − h", "A row with no leverage should keep its residual.", e / h),
        ],
    )


@drill
def fold_error(draw: Draw) -> Standalone | None:
    size, training = draw.whole(10, 30), draw.several(3, 20, 30)
    held = draw.several(3, 32, 60)
    sums = [Printed(size * each) for each in held]
    fitted = [Printed(2 * size * each) for each in training]
    return by_hand(
        f"{Printed(3 * size)} {draw.nouns} are split into three equal folds. Each fold in turn is "
        "held out, and the model is fitted to the rest. These are sums of squared errors."
        + numbered("fold held out", {"On the fitted rows": fitted, "On the held-out rows": sums})
        + "What is the cross-validated mean squared error?",
        hint="Every row is predicted just once by a model that never saw it.",
        why="Add the held-out sums, and divide by the number of rows that they cover.",
        sums=f"{added(f'{each}' for each in sums)} / {Printed(3 * size)}",
        slips=[
            (
                "training error for prediction error",
                "These errors are on rows that the model was fitted to.",
                float(np.mean(training)),
            ),
            ("per fold for per row", "This is the mean sum for a fold.", float(np.mean(sums))),
            ("best fold only", "Every fold counts, and not just the luckiest.", min(held)),
        ],
    )


@drill
def aic_gap(draw: Draw) -> Standalone | None:
    n, p, extra = Printed(10 * draw.whole(4, 15)), draw.whole(2, 5), draw.whole(1, 4)
    small = Printed(10 * draw.whole(40, 95))
    large = printed_as(small * draw.between(0.85, 0.98), 3)
    gain = n * math.log(large / small)
    if abs(gain + 2 * extra) < 2:  # so small a gap is swamped by a rounded logarithm
        return None
    return by_hand(
        f"Two models are fitted to the same {n} {draw.nouns}."
        + table(["Model", "Coefficients", "RSS"], ["A", p, small], ["B", Printed(p + extra), large])
        + "What is the AIC of B less the AIC of A?",
        hint="AIC is n log(RSS / n) + 2p, plus a constant that cancels.",
        why=f"B gains in fit, and pays 2 for each extra coefficient. The lower AIC is preferred, "
        f"which here is that of {'B' if gain + 2 * extra < 0 else 'A'}.",
        sums=f"{n} × log({large} / {small}) + 2 × {extra}",
        slips=[
            ("penalty left out", "This is the gain in fit alone.", gain),
            ("penalty subtracted", "Extra coefficients raise AIC.", gain - 2 * extra),
            ("penalty of 1", "Each coefficient costs 2.", gain + extra),
            ("base 10 for e", "The logarithm is the natural one.", gain / math.log(10) + 2 * extra),
        ],
    )


@drill
def chance_of_a_fluke(draw: Draw) -> Standalone | None:
    tests, level = draw.whole(6, 18), Printed(draw.pick([0.05, 0.02, 0.04]))
    return by_hand(
        f"You test {tests} predictors of {draw.y.words}, one at a time. In truth none is related "
        "to it, and the tests are independent. What is the chance that at least one p-value is "
        f"below {level}?",
        hint="First find the chance that every test stays quiet.",
        why="At least one is the opposite of none, and independent chances multiply.",
        sums=f"1 − (1 − {level})^{tests}",
        slips=[
            ("search ignored", "That is the chance for one test, chosen beforehand.", level),
            (
                "expected number for chance",
                "This is how many to expect. It counts a search with two flukes twice.",
                tests * level,
            ),
            ("chance of none", "This is the chance of no fluke at all.", (1 - level) ** tests),
        ],
    )


@drill
def ridge_by_hand(draw: Draw) -> Standalone | None:
    n, b = Printed(10 * draw.whole(2, 8) + 1), Printed(draw.between(2, 9, 1) * draw.pick([-1, 1]))
    penalty, szz = Printed(10 * draw.whole(1, 9)), Printed(n - 1)
    return by_hand(
        f"One predictor z is standardized, so over {n} rows its squares add up to {szz}. Its least "
        f"squares slope is {b}. What slope minimizes RSS + λb², with λ = {penalty}?",
        hint="The least squares slope is Σzy / Σz². Where does ridge put λ?",
        why="Σzy is the old slope times Σz². Ridge adds λ to the denominator.",
        sums=f"{b} × {szz} / ({szz} + {penalty})",
        slips=[
            (
                "sum of squares left out",
                "λ is weighed against Σz², not against 1.",
                b / (1 + penalty),
            ),
            ("penalty left out", "This is the least squares slope, which λ has yet to shrink.", b),
            ("shrinkage for slope", "This is what the slope loses.", b * penalty / (szz + penalty)),
            (
                "lasso for ridge",
                "Taking off a fixed amount is what the lasso does.",
                b - math.copysign(penalty / 2 / szz, b),
            ),
        ],
    )


@drill
def honest_error(draw: Draw) -> Standalone:
    many, kept = 10 * int(draw.whole(4, 30)), draw.whole(3, 8)
    return one_of(
        draw,
        f"From {many} candidates you pick the {kept} that best predict {draw.y.words}, by trying "
        f"many models. Which number best tells how the result will do on new {draw.nouns}?",
        hint="Which rows had no say in anything, the choice of predictors included?",
        right="Its error on rows that were locked away before the search began.",
        why="The search is part of the fitting. A row that had a say in it is no longer new.",
        wrong=[
            (
                "Its residual variance, which allows for its degrees of freedom.",
                "training error for prediction error",
                f"That allows for {kept} predictors, and {many} were tried.",
            ),
            (
                "Its cross-validated error, which was the lowest of all the models tried.",
                "winner's error taken at its word",
                "The lowest of many noisy estimates is low partly by luck.",
            ),
            (
                "Its largest p-value, which is well below 0.05.",
                "p-values after selection",
                "These predictors were picked for looking good, and a p-value is not an error's "
                "size.",
            ),
        ],
    )
