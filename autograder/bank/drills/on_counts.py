"""Drills on regression for counts."""

import math

import numpy as np

from autograder.bank.drills.draw import Draw, Printed, added, by_hand, drill, numbered, printed_as
from autograder.bank.standalone import Standalone


@drill
def with_exposure(draw: Draw) -> Standalone | None:
    b, at = Printed(draw.between(0.3, 0.9) / draw.story.numbers["x"].high), draw.typical("x")
    b0, b, weeks = draw.between(-0.6, 0.6), printed_as(b, 2), draw.whole(3, 12)
    log, count = b0 + b * at, draw.story.count
    return by_hand(
        f"A Poisson model of {count} has the log of the weeks observed as its offset. Its "
        f"intercept is {b0}, and the coefficient of {draw.x.words} is {b}. How many {count} does "
        f"it expect in {weeks} weeks, where {draw.x.words} is {at}?",
        hint="Without its offset, the equation gives the log of a rate per week.",
        why="Adding log(weeks) to the equation multiplies the weekly rate by the weeks.",
        sums=f"{weeks} × exp({b0} + {b} × {at})",
        slips=[
            ("rate for count", "This is for a single week.", math.exp(log)),
            ("exposure not logged", "The offset is the log of the weeks.", math.exp(log + weeks)),
            ("left on the log scale", "This is the log of the count.", log + math.log(weeks)),
            (
                "exposure inside the exponential",
                "Twice the time should give twice the count.",
                math.exp(log * weeks),
            ),
        ],
    )


@drill
def dispersion_by_hand(draw: Draw) -> Standalone | None:
    means = sorted(Printed(each) for each in draw.random.sample([2, 4, 5, 8, 10], 4))
    gaps = [draw.pick([-1, 1]) * draw.whole(1, int(mean)) for mean in means[:3]]
    counts = [Printed(m + gap) for m, gap in zip(means, [*gaps, -sum(gaps)], strict=True)]
    if min(counts) < 0:
        return None
    squares = (np.array(counts) - means) ** 2
    pearson = float((squares / means).sum())
    terms = (f"({y} − {mean})² / {mean}" for y, mean in zip(counts, means, strict=True))
    return by_hand(
        f"A Poisson model with two coefficients is fitted to four counts of {draw.story.count}."
        + numbered("row", {"Count": counts, "Fitted mean": means})
        + "What is Pearson's estimate of the dispersion?",
        hint="Set each squared miss against the variance that Poisson gives that row.",
        why="A Poisson variance is the fitted mean. Add up, and divide by the 4 − 2 degrees of "
        "freedom.",
        sums=f"{added(terms)} / 2",
        slips=[
            (
                "not divided by the degrees of freedom",
                "This is Pearson's statistic itself.",
                pearson,
            ),
            ("n for n − p", "Each coefficient uses a degree of freedom.", pearson / 4),
            (
                "not divided by the mean",
                "A larger mean is allowed a larger miss.",
                squares.sum() / 2,
            ),
        ],
    )


@drill
def quasi_error(draw: Draw) -> Standalone | None:
    error, df = printed_as(draw.study.fit.bse.iloc[1], 3), Printed(draw.study.fit.df_resid)
    pearson = printed_as(df * draw.between(2, 5.5), 3)
    times = pearson / df
    return by_hand(
        f"In a Poisson model of {draw.story.count}, the coefficient of {draw.x.words} has a "
        f"standard error of {error}. Pearson's statistic is {pearson}, on {df} degrees of "
        "freedom. What is the quasi-Poisson standard error?",
        hint="Find the dispersion first. Does it multiply a variance, or a standard error?",
        why="The dispersion multiplies the variance. The coefficient itself does not move.",
        sums=f"{error} × √({pearson} / {df})",
        slips=[
            ("dispersion for its root", "The dispersion is a factor for variances.", error * times),
            (
                "corrected the wrong way",
                "More spread makes an estimate less sure.",
                error / times**0.5,
            ),
            (
                "not divided by the degrees of freedom",
                "Pearson's statistic is not yet the dispersion.",
                error * pearson**0.5,
            ),
        ],
    )


@drill
def deviance_of_a_row(draw: Draw) -> Standalone | None:
    y, mean = Printed(draw.pick([0, 1, 2, 5, 7, 9, 12])), draw.between(2.5, 6, 1)
    log_part = y * math.log(y / mean) if y else 0
    return by_hand(
        f"A Poisson model expects {mean} {draw.story.count} for one {draw.noun}, and the count is "
        f"{y}. What does this row add to the deviance?",
        hint="A row adds 2 × [y log(y / μ) − (y − μ)]. As y goes to zero, so does y log y.",
        why="It is twice the log likelihood that the row would gain if its mean were its own count."
        + " With a count of zero, the term with the log is zero." * (not y),
        sums=f"2 × ({f'{y} × log({y} / {mean})' if y else 0} − ({y} − {mean}))",
        slips=[
            ("2 left out of the deviance", "This is half of it.", log_part - (y - mean)),
            (
                "y − μ left out",
                "Those terms can cancel over a whole fit, but not in one row.",
                2 * log_part,
            ),
            (
                "Pearson's statistic for deviance",
                "This is the squared Pearson residual.",
                (y - mean) ** 2 / mean,
            ),
        ],
    )


@drill
def expected_zeros(draw: Draw) -> Standalone | None:
    means, sizes = [draw.between(0.3, 1, 1), draw.between(2, 3.5, 1)], draw.several(2, 4, 15)
    (a, b), (m, n) = means, (Printed(10 * size) for size in sizes)
    zeros = m * math.exp(-a) + n * math.exp(-b)
    return by_hand(
        f"In a Poisson model of the number of {draw.story.count}, {m} {draw.nouns} have a fitted "
        f"mean of {a}, and another {n} a fitted mean of {b}. How many of the {Printed(m + n)} does "
        "it expect to have none? Do not round to a whole number.",
        hint="A Poisson count with mean μ is zero with probability exp(−μ).",
        why="Each row has its own chance of a zero, and those chances add up.",
        sums=f"{m} × exp(−{a}) + {n} × exp(−{b})",
        slips=[
            (
                "one mean for all",
                "This gives every row the overall mean. Rows with a low mean have "
                "far more zeros than that.",
                (m + n) * math.exp(-(m * a + n * b) / (m + n)),
            ),
            ("share for count", "This is the share. How many rows is that?", zeros / (m + n)),
            ("nonzero for zero", "These are the ones with at least one.", m + n - zeros),
        ],
    )


@drill
def negative_binomial_variance(draw: Draw) -> Standalone | None:
    mean, alpha = draw.whole(3, 12), draw.between(0.2, 0.9, 1)
    return by_hand(
        f"A negative binomial model of {draw.story.count} has α = {alpha}. What variance does it "
        f"give to {draw.nouns} whose fitted mean is {mean}?",
        hint="Start from Poisson's variance, and add a part that grows faster than the mean.",
        why="The variance is μ + αμ².",
        sums=f"{mean} + {alpha} × {mean}²",
        slips=[
            ("Poisson variance", "That holds only when α is zero.", mean),
            ("Poisson part left out", "This is only the extra variance.", alpha * mean**2),
            (
                "mean not squared",
                "A variance in proportion to the mean is quasi-Poisson's.",
                mean * (1 + alpha),
            ),
        ],
    )
