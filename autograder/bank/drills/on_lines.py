"""Drills on one straight line: what its numbers mean, and how least squares finds them."""

import numpy as np

from autograder import hidden
from autograder.bank.drills.draw import (
    Draw,
    Printed,
    added,
    by_hand,
    drill,
    numbered,
    one_of,
    plus,
    printed_as,
    table,
)
from autograder.bank.standalone import Standalone
from autograder.bank.wording import capital, figure, one, units_of, with_unit
from autograder.questions.mistakes import common

_SWAPPED = (common.SWAPPED.name, common.SWAPPED.message)
_NOT_CENTERED = (common.NOT_CENTERED.name, common.NOT_CENTERED.message)


def _equation(draw: Draw) -> str:
    b0, b1 = draw.line()
    return (
        f"For {draw.study.fit.nobs:.0f} {draw.nouns}, {draw.regression} gives\n\n"
        f"fitted {draw.y.words} = {b0} {plus(b1)} × {draw.x.words}\n\n"
    )


@drill
def rss_by_hand(draw: Draw) -> Standalone | None:
    xs, ys = map(np.array, draw.points(3))
    b1, b0 = (Printed(round(b)) for b in np.polyfit(xs, ys, 1))
    b0 = Printed(b0 + draw.pick([-1, 1]))
    misses = ys - b0 - b1 * xs
    shown = [Printed(miss) for miss in misses]
    return by_hand(
        f"Someone draws the line ŷ = {b0} {plus(b1)} × x through three points."
        + numbered("point", {"x": [*map(Printed, xs)], "y": [*map(Printed, ys)]})
        + "What is that line's residual sum of squares?",
        hint="Find each fitted value, then each residual. Square before you add.",
        why=f"The fitted values are {', '.join(f'{Printed(b0 + b1 * x)}' for x in xs)}. Take each "
        "from its y, square, and add.",
        sums=" + ".join(f"{miss:()}²" for miss in shown),
        slips=[
            ("residuals not squared", "Unsquared, misses above and below cancel.", misses.sum()),
            (
                "absolute for squared",
                "This adds the misses' sizes. Square each.",
                abs(misses).sum(),
            ),
            ("sum squared", "This squares the total. Square each one first.", misses.sum() ** 2),
            ("mean for sum", "This is the mean square. RSS is the total.", (misses**2).mean()),
            (
                "total for residual sum of squares",
                "This measures from the mean of y. A residual is measured from the line.",
                ((ys - ys.mean()) ** 2).sum(),
            ),
        ],
    )


@drill
def beyond_the_data(draw: Draw) -> Standalone:
    x, values = draw.x, draw.study.rows[draw.x.column]
    low, high, inside = Printed(values.min()), Printed(values.max()), printed_as(values.median(), 2)
    far = printed_as(high * draw.between(1.8, 2.5), 2)
    beyond = "The equation gives a number anywhere. Were any rows seen near that value?"
    return one_of(
        draw,
        f"{_equation(draw)}In the data, {x.words} runs from {low} to {with_unit(f'{high}', x)}. "
        "Which use of the line do the data support?",
        hint="Two things matter: where the data lie, and whether the line speaks of a mean.",
        right=f"Estimating the mean {draw.y.words} where {x.words} is {with_unit(f'{inside}', x)}.",
        why="The line estimates a mean, and only over the range that was seen. Single cases "
        "scatter around it, and past the data nothing says that it stays straight.",
        wrong=[
            (
                f"Estimating the mean {draw.y.words} where {x.words} is {with_unit(f'{far}', x)}.",
                "extrapolation",
                beyond,
            ),
            (
                f"Reading the intercept as the real mean {draw.y.words} where {x.words} is zero.",
                "intercept taken at its word",
                "The intercept is the line's height at zero. Do the data reach zero?",
            ),
            (
                f"Giving the exact {draw.y.words} of {one(draw.noun)} whose {x.words} is "
                f"{with_unit(f'{inside}', x)}.",
                "one case for the mean",
                "Cases with the same x still differ. What does the line give for them?",
            ),
        ],
    )


@drill
def sigma_sentence(draw: Draw) -> Standalone:
    fit, y = draw.study.fit, draw.y
    sigma = printed_as(fit.scale) ** 0.5
    shown, spread = with_unit(figure(sigma), y), fit.model.endog.std(ddof=1)
    frame = (
        f"For {one(draw.noun)}, the line's prediction of [{{}}] typically misses by about [{{}}]."
    )
    return Standalone(
        "",
        f"{capital(draw.regression)} has these figures."
        + table(
            ["Rows", "R²", "Residual variance", f"Standard deviation of {y.words}"],
            [f"{fit.nobs:.0f}"] + [printed_as(v, 4) for v in (fit.rsquared, fit.scale, spread)],
        )
        + "Complete the sentence about sigma.",
        "Sigma is in the response's own unit. A variance is in that unit squared.",
        f"Sigma is the square root of the residual variance.\n\n{frame.format(y.words, shown)}",
        [y.column, hidden.amount(sigma, y.unit, mistakes={"sd-response-for-sigma": spread})],
        frame=frame.format("____", "____"),
        kinds=("variable", "number"),
        model_answer=frame.format(y.words, shown),
    )


@drill
def centered_intercept(draw: Draw) -> Standalone | None:
    (b0, b1), at = draw.line(), draw.typical("x")
    return by_hand(
        f"{_equation(draw)}You subtract {at} from every {draw.x.words}, and fit again. What is the "
        "new intercept?",
        hint=f"The line does not move. At what {draw.x.words} is the new predictor zero?",
        why=f"The new predictor is zero where {draw.x.words} is {at}, so the new intercept is the "
        "old line's height there. The slope stays as it was.",
        sums=f"{b0} + {b1:()} × {at}",
        slips=[
            ("intercept unchanged", "Centering keeps the slope, but it moves zero.", b0),
            ("centered the wrong way", f"This is the line's height at −{at}.", b0 - b1 * at),
            (
                "center taken from the intercept",
                "The shift is in x, and the intercept is in the "
                "units of y. What converts one to the other?",
                b0 - at,
            ),
        ],
    )


@drill
def standard_score(draw: Draw) -> Standalone | None:
    xs, _ = draw.points(4)
    mean, value = Printed(np.mean(xs)), draw.pick([xs[0], xs[-1]])
    squares, gap = Printed(4 * np.var(xs)), value - mean
    return by_hand(
        f"A sample has four values: {', '.join(f'{x}' for x in xs)}. Standardize it as the lecture "
        f"and R do. What does the {value} become?",
        hint="Subtract the mean, and divide by the sample standard deviation.",
        why=f"The mean is {mean}, and the squared deviations add up to {squares}. The sample "
        "variance divides that by n − 1.",
        sums=f"({value} − {mean}) / √({squares} / 3)",
        truth=gap / np.std(xs, ddof=1),
        slips=[
            (
                "n for n − 1",
                "This standard deviation divides by n, as NumPy does unless it is told otherwise.",
                gap / np.std(xs),
            ),
            ("variance for standard deviation", "This divides by the variance.", gap * 3 / squares),
            ("centered only", "This is centered. It has still to be scaled.", gap),
            (*_NOT_CENTERED, value / np.std(xs, ddof=1)),
        ],
    )


@drill
def standardized_slope(draw: Draw) -> Standalone | None:
    rows, (_, b1) = draw.study.rows, draw.line()
    sx, sy = (printed_as(rows[each.column].std()) for each in (draw.x, draw.y))
    return by_hand(
        f"{_equation(draw)}The standard deviation of {draw.x.words} is {sx}, and that of "
        f"{draw.y.words} is {sy}. What is the slope once both are standardized?",
        hint="Take a step of one standard deviation in x. How many standard deviations of y is the "
        "change that goes with it?",
        why="Multiply by the standard deviation of x, and divide by that of y. With one predictor "
        "the result is the correlation.",
        sums=f"{b1} × {sx} / {sy}",
        truth=rows.corr().to_numpy()[0, 1],
        slips=[
            (
                "standard deviations swapped",
                "The ratio is upside down. The units must cancel.",
                b1 * sy / sx,
            ),
            ("only x standardized", "This is still in the units of y.", b1 * sx),
            ("only y standardized", "This is still per unit of x.", b1 / sy),
        ],
    )


@drill
def correlation_from_fit(draw: Draw) -> Standalone | None:
    r2, (_, b1) = printed_as(draw.study.fit.rsquared, 3), draw.line()
    r = np.sign(b1) * r2**0.5
    return by_hand(
        f"{_equation(draw)}R² is {r2}. What is the correlation of the two variables?",
        hint="With one predictor, R² is the correlation's square. What does squaring lose?",
        why="Take the square root of R², and give it the slope's sign.",
        sums=f"{'−' * (b1 < 0)}√({r2})",
        truth=draw.study.rows.corr().to_numpy()[0, 1],
        slips=[
            ("R² for the correlation", "This is R² itself, which is the correlation's square.", r2),
            ("wrong sign", "A correlation has the same sign as the slope.", -r),
            ("slope for the correlation", "A slope has units, and a correlation has none.", b1),
        ],
    )


@drill
def slope_by_hand(draw: Draw) -> Standalone | None:
    xs, ys = draw.points(4)
    dx, dy = np.array(xs) - np.mean(xs), np.array(ys) - np.mean(ys)
    products = (f"{Printed(a):()} × {Printed(b):()}" for a, b in zip(dx, dy, strict=True))
    return by_hand(
        "Find the least squares slope of y on x." + numbered("point", {"x": xs, "y": ys}),
        hint="Subtract each variable's mean. Then you need a sum of products and a sum of squares.",
        why=f"The means are {Printed(np.mean(xs))} and {Printed(np.mean(ys))}. Divide the sum of "
        "the deviations' products by the sum of squared deviations of x.",
        sums=f"{added(products)} / {added(f'{Printed(a):()}²' for a in dx)}",
        truth=np.polyfit(xs, ys, 1)[0],
        slips=[
            (*_SWAPPED, dx @ dy / (dy @ dy or np.nan)),
            (*_NOT_CENTERED, np.dot(xs, ys) / np.dot(xs, xs)),
            (
                "covariance for slope",
                "This is the covariance. Compare it with the spread of x.",
                dx @ dy / 3,
            ),
            (
                "end points only",
                "This joins the first point to the last. Least squares uses them all.",
                (ys[-1] - ys[0]) / (xs[-1] - xs[0]),
            ),
        ],
    )


@drill
def intercept_by_hand(draw: Draw) -> Standalone | None:
    rows, (b0, b1) = draw.study.rows, draw.line()
    mx, my = (printed_as(rows[each.column].mean()) for each in (draw.x, draw.y))
    return by_hand(
        f"In {draw.regression}, the least squares slope is {b1}. The mean {draw.x.words} is {mx}, "
        f"and the mean {draw.y.words} is {my}. What is the intercept?",
        hint="You know the slope. Which one point do you also know to be on the line?",
        why="b₀ = ȳ − b₁x̄.",
        sums=f"{my} − {b1:()} × {mx}",
        truth=b0,
        slips=[
            ("added for subtracted", "To get from x̄ back to zero, undo the slope.", my + b1 * mx),
            ("means swapped", "The slope multiplies a value of x.", mx - b1 * my),
            ("mean for intercept", "That is the intercept only if x is centered.", my),
        ],
    )


@drill
def r_squared_by_hand(draw: Draw) -> Standalone | None:
    fit = draw.study.fit
    rss, tss = printed_as(fit.ssr), printed_as(fit.centered_tss)
    return by_hand(
        f"In {draw.regression}, the squared residuals add up to {rss}. The squared deviations of "
        f"{draw.y.words} from its mean add up to {tss}. What is R²?",
        hint="One sum is the variation that there was, and the other is what the line leaves.",
        why="R² = 1 − RSS / TSS.",
        sums=f"1 − {rss} / {tss}",
        truth=fit.rsquared,
        slips=[
            ("unexplained share", "This is the share that the line leaves over.", rss / tss),
            ("correlation for R²", "This is the square root of R².", (1 - rss / tss) ** 0.5),
            ("divided by RSS", "A share is taken of the total.", (tss - rss) / rss),
        ],
    )


@drill
def sigma_by_hand(draw: Draw) -> Standalone | None:
    n = draw.whole(6, 14)
    rss = printed_as(draw.study.fit.scale * (n - 2), 3)
    left = "How many degrees of freedom are left after fitting a line?"
    return by_hand(
        f"{capital(draw.regression)}, fitted to {n} {draw.nouns}, has a residual sum of squares of "
        f"{rss}. What is sigma, in {units_of(draw.y)}?",
        hint="Divide by the degrees of freedom, and then get back to the response's unit.",
        why="The line has two coefficients, which leaves n − 2 degrees of freedom.",
        sums=f"√({rss} / ({n} − 2))",
        slips=[
            ("n for n − 2", f"This divides by n. {left}", (rss / n) ** 0.5),
            ("n − 1 for n − 2", f"This divides by n − 1. {left}", (rss / (n - 1)) ** 0.5),
            ("variance for sigma", "This is sigma squared. One step remains.", rss / (n - 2)),
        ],
    )


@drill
def missing_residual(draw: Draw) -> Standalone | None:
    known = [Printed(each / 10) for each in draw.several(4, -40, 40)]
    return by_hand(
        "A least squares line with an intercept was fitted to five points. One residual is lost."
        + numbered("point", {"Residual": [*known, "?"]})
        + "What was it?",
        hint="Suppose that the line were too low on the whole. Could it be the best line?",
        why="If the five did not balance, moving the line up or down would lower RSS.",
        sums=f"−{added(f'{each:()}' for each in known)}",
        slips=[
            ("wrong sign", "This is the total of the four. The fifth must offset it.", sum(known)),
            ("mean of the others", "The fifth is fixed by the other four's total.", sum(known) / 4),
        ],
    )


@drill
def cross_products(draw: Draw) -> Standalone | None:
    xs, ys = draw.points(3)
    entries = {
        "the lower right entry of X′X": (xs, xs, "x with itself"),
        "the upper right entry of X′X": ([Printed(1)] * 3, xs, "the ones with x"),
        "the first entry of X′Y": ([Printed(1)] * 3, ys, "the ones with y"),
        "the second entry of X′Y": (xs, ys, "x with y"),
    }
    asked = draw.pick([*entries])
    left, right, pair = entries.pop(asked)
    return by_hand(
        "X is the design matrix for a line with an intercept, whose column comes first."
        + numbered("row", {"x": xs, "y": ys})
        + f"What is {asked}?",
        hint="Write X out: it has three rows and two columns. Each entry pairs two columns.",
        why=f"That entry pairs {pair}: multiply row by row, and add.",
        sums=" + ".join(f"{a} × {b}" for a, b in zip(left, right, strict=True)),
        slips=[
            (
                "product of sums",
                "Multiply within each row first, and then add.",
                sum(left) * sum(right),
            ),
            *(
                (
                    "wrong pair of columns",
                    f"This pairs {other}, which is another entry.",
                    float(np.dot(a, b)),
                )
                for a, b, other in entries.values()
            ),
        ],
    )


@drill
def matrix_formula(draw: Draw) -> Standalone | None:
    xs, ys = draw.points(4)
    design = np.column_stack([np.ones(4), xs])
    inverse = [[printed_as(v) for v in row] for row in np.linalg.inv(design.T @ design)]
    first, second = map(Printed, design.T @ ys)
    row = draw.pick([0, 1])
    (a, b), other = inverse[row], inverse[1 - row]
    return by_hand(
        "A line is fitted with the intercept's column first."
        + table(["(X′X)⁻¹", "", ""], ["Row 1", *inverse[0]], ["Row 2", *inverse[1]])
        + f"X′Y has the entries {first} and {second}. What is the {('intercept', 'slope')[row]}?",
        hint="b = (X′X)⁻¹X′Y. Each coefficient uses one whole row of the matrix.",
        why=f"Multiply row {row + 1} by X′Y, entry by entry, and add.",
        sums=f"{a} × {first} + {b:()} × {second}",
        truth=np.polyfit(xs, ys, 1)[1 - row],
        slips=[
            (
                "coefficients reversed",
                "This is the other coefficient. They come in the order of the columns of X.",
                other[0] * first + other[1] * second,
            ),
            ("diagonal only", "A matrix product uses the whole row.", (a * first, b * second)[row]),
        ],
    )
