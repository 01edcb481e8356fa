"""Drills on standard errors, tests and intervals."""

import numpy as np
from scipy import stats

from autograder.bank.drills.draw import (
    Draw,
    Printed,
    added,
    by_hand,
    drill,
    one_of,
    printed_as,
    table,
)
from autograder.bank.standalone import Standalone
from autograder.bank.wording import capital, on_its_scale, one, regression_of, with_unit


@drill
def slope_standard_error(draw: Draw) -> Standalone | None:
    fit, x = draw.study.fit, draw.study.rows[draw.x.column]
    sigma, sxx = printed_as(fit.scale**0.5), printed_as(len(x) * x.var(ddof=0))
    return by_hand(
        f"{capital(draw.regression)}, fitted to {len(x)} {draw.nouns}, has a sigma of {sigma}. The "
        f"squared deviations of {draw.x.words} from its mean add up to {sxx}. What is the slope's "
        "standard error?",
        hint="More scatter makes a slope less sure, and more spread in x makes it surer. The "
        "result must be in the slope's own units.",
        why="Divide sigma by the square root of that sum. The number of rows is already in it.",
        sums=f"{sigma} / √({sxx})",
        truth=fit.bse.iloc[1],
        slips=[
            ("square root left out", "The sum is in squared units of x.", sigma / sxx),
            (
                "standard error of a mean",
                "This ignores how spread out x is.",
                sigma / len(x) ** 0.5,
            ),
            ("variance for standard error", "This is the slope's variance.", sigma**2 / sxx),
        ],
    )


@drill
def t_statistic(draw: Draw) -> Standalone | None:
    (_, b1), error = draw.line(), printed_as(draw.study.fit.bse.iloc[1], 3)
    claimed = printed_as(b1 * draw.pick([0.6, 0.75, 1.3, 1.5]), 2)
    return by_hand(
        f"In {draw.regression}, the slope is {b1}, with a standard error of {error}. Someone "
        f"claims that the true slope is {claimed}. What is the t statistic for testing that claim?",
        hint="How many standard errors is the estimate from the value that is being tested?",
        why="Subtract the claimed value from the estimate, and divide by the standard error.",
        sums=f"({b1} − {claimed:()}) / {error}",
        slips=[
            (
                "tested against zero",
                "This is the t that a summary prints, which tests a slope of zero.",
                b1 / error,
            ),
            (
                "not divided by the standard error",
                "This gap is in the slope's units.",
                b1 - claimed,
            ),
            (
                "variance for standard error",
                "Do not square the standard error.",
                (b1 - claimed) / error**2,
            ),
        ],
    )


@drill
def coefficient_interval(draw: Draw) -> Standalone | None:
    study, level = draw.study, draw.pick([90, 95, 99])
    fit, term = study.fit, draw.pick(list(study.fit.params.index[1:]))
    b, error = printed_as(fit.params[term]), printed_as(fit.bse[term], 3)
    curve = stats.t(fit.df_resid) if study.is_linear else stats.norm
    shares = [0.9, 0.95, 0.975, 0.99, 0.995]
    quantiles = dict(zip(shares, map(printed_as, curve.ppf(shares)), strict=True))
    right, one_tail = quantiles[(100 + level) / 200], quantiles[level / 100]
    name = f"t on {fit.df_resid:.0f} df" if study.is_linear else "Normal quantile"

    def ends(times: float) -> list[float]:
        return [b - times * error, b + times * error]

    return by_hand(
        f"In {regression_of(study)}, the coefficient `{term}` is {b}, with a standard error of "
        f"{error}."
        + table(["Share below", *shares], [name, *quantiles.values()])
        + f"Find the {level}% confidence interval for that coefficient.",
        hint="The share that the interval leaves out is split between two tails.",
        why=f"{Printed((100 - level) / 2)}% is left in each tail, so the multiplier is {right}.",
        sums=(f"{b} − {right} × {error}", f"{b} + {right} × {error}"),
        truth=fit.conf_int(1 - level / 100).loc[term, 0],
        slips=[
            ("one tail for two", f"This leaves {100 - level}% out on each side.", ends(one_tail)),
            ("no multiplier", "This goes just one standard error each way.", ends(1)),
            *[("wrong level", "This is the 95% interval.", ends(quantiles[0.975]))] * (level != 95),
        ],
    )


@drill
def interval_for_one(draw: Draw) -> Standalone | None:
    sigma = printed_as(draw.study.fit.scale**0.5, 3)
    error, n = printed_as(sigma * draw.between(0.35, 0.6), 3), draw.whole(8, 14)
    t = printed_as(stats.t.ppf(0.975, n - 2))
    return by_hand(
        f"{capital(draw.regression)}, fitted to {n} {draw.nouns}, has a sigma of {sigma}. Where "
        f"{draw.x.words} is {with_unit(format(draw.typical('x')), draw.x)}, the fitted mean has a "
        f"standard error of {error}. The 95% multiplier is {t}. How far to each side of the fitted "
        f"value does the 95% interval for one new {draw.noun} reach?",
        hint="There are two independent sources of error. Which of their measures can be added?",
        why="The line may be off, and the new case will be off the line. Their variances add.",
        sums=f"{t} × √({sigma}² + {error}²)",
        slips=[
            (
                "interval for the mean",
                "This allows for the line's error alone. One case also scatters around the line.",
                t * error,
            ),
            (
                "line taken as known",
                "This allows for the scatter alone. The line is an estimate too.",
                t * sigma,
            ),
            (
                "standard errors added",
                "Variances add, and standard errors do not.",
                t * (sigma + error),
            ),
            ("no multiplier", "This is one standard error.", float(np.hypot(sigma, error))),
        ],
    )


@drill
def rows_needed(draw: Draw) -> Standalone | None:
    n, times = Printed(10 * draw.whole(3, 12)), draw.pick([1.5, 2, 2.5, 3, 4])
    goal = printed_as(draw.study.fit.bse.iloc[1] / times, 2)
    error = Printed(goal * times)
    return by_hand(
        f"With {n} {draw.nouns}, the slope of {draw.y.words} on {draw.x.words} has a standard "
        f"error of {error}. About how many {draw.nouns} in all, sampled in the same way, would "
        f"bring it down to {goal}?",
        hint="A standard error shrinks with the square root of the number of rows.",
        why=f"To divide the standard error by {times}, multiply the rows by the square of that.",
        sums=f"{n} × ({error} / {goal})²",
        slips=[
            ("error in proportion to n", "Precision comes more slowly than that.", n * times),
            ("root for square", "The square root is on the wrong side.", n * times**0.5),
            ("extra rows for all", "These are the rows to add. How many in all?", n * times**2 - n),
        ],
    )


@drill
def p_value_reading(draw: Draw) -> Standalone:
    small = draw.pick([True, False])
    p = draw.between(0.002, 0.02, 3) if small else draw.between(0.2, 0.6)
    percent, link = Printed(100 * p), f"{draw.y.words} and {draw.z.words}"
    return one_of(
        draw,
        f"In a regression of {draw.y.words} on {draw.z.words}, the slope's p-value is {p}. Which "
        "remark is sound?",
        hint="A p-value is worked out by supposing something. Can it be the chance of that thing?",
        right=f"If there were no linear link, about {percent}% of samples like this one would show "
        "a t statistic this large in size, or larger.",
        why="The p-value is about samples, in a world with no link. It is not the chance of that "
        "world, and it does not measure how large a link is.",
        wrong=[
            (
                f"Given these data, there is about a {percent}% chance that {link} have no linear "
                "link in the population that was sampled.".replace(" a 8", " an 8"),
                "p-value as the chance of the null",
                "The calculation starts by supposing no link, so it cannot give the chance of "
                "that.",
            ),
            (
                f"The link between {link} must be strong enough to matter in practice.",
                "significant for large",
                "With enough rows a tiny slope gets a tiny p-value. Which number gives the size?",
            )
            if small
            else (
                f"The test has shown that {link} are not linked in the population.",
                "no evidence for no link",
                "A small or noisy sample can miss a real link. What else would its interval hold?",
            ),
            (
                f"About {Printed(100 - percent)}% of the variation in {draw.y.words} is accounted "
                "for by the line.",
                "p-value for R²",
                "That share is R², which is another number altogether.",
            ),
        ],
    )


@drill
def which_interval(draw: Draw) -> Standalone:
    at = f"whose {draw.x.words} is {with_unit(format(draw.typical('x')), draw.x)}"
    y = draw.y.words
    needs = {
        "The prediction interval.": (
            f"the {y} of {one(draw.noun)} {at}, which is not in the data",
            "prediction interval out of place",
            "That is for a single new case, and allows for its own scatter.",
        ),
        "The confidence interval for the mean.": (
            f"the average {y} of all {draw.nouns} {at}",
            "interval for the mean out of place",
            "That is for the line's height at one x: an average over many cases.",
        ),
        "The confidence interval for the slope.": (
            f"the difference in mean {y} that goes with one more unit of {on_its_scale(draw.x)}",
            "interval for the slope out of place",
            "That is for the change in the mean, per unit of x.",
        ),
    }
    right = draw.pick([*needs])
    need, _, why = needs.pop(right)
    return one_of(
        draw,
        f"You have fitted {draw.regression}. A colleague wants a range for this: {need}. Which do "
        "you give?",
        hint="Is the question about one case, an average, or a difference of averages?",
        right=right,
        why=why,
        wrong=[(option, name, message) for option, (_, name, message) in needs.items()],
    )


@drill
def bootstrap_error(draw: Draw) -> Standalone | None:
    middle, gaps = draw.whole(12, 40), draw.several(4, -5, 5)
    gaps.append(Printed(-sum(gaps)))
    slopes, spread = [Printed((middle + gap) / 10) for gap in gaps], np.std(gaps, ddof=1) / 10
    mean = Printed(middle / 10)
    return by_hand(
        f"Five bootstrap samples give the slopes {', '.join(f'{b}' for b in slopes)}. (A real "
        "bootstrap would take thousands.) What standard error do they suggest? Divide by one less "
        "than their number.",
        hint="Each bootstrap slope stands for the slope of one whole study.",
        why=f"The standard error is the standard deviation of the slopes, whose mean is {mean}.",
        sums=f"√({added(f'{Printed(gap / 10):()}²' for gap in gaps)} / 4)",
        truth=np.std(slopes, ddof=1),
        slips=[
            (
                "divided by the root of the resamples",
                "The slopes' spread is already the standard "
                "error. More resamples do not make the study larger.",
                spread / 5**0.5,
            ),
            ("variance for standard error", "This is the variance of the slopes.", spread**2),
            ("n for n − 1", "This divides by 5.", np.std(slopes)),
        ],
    )
