"""Drills on the conditions behind a regression, and on rows that pull the line."""

from dataclasses import replace

import numpy as np

from autograder.bank.drills.draw import Draw, Printed, by_hand, drill, one_of, printed_as
from autograder.bank.standalone import Standalone
from autograder.bank.wording import capital

# What a plot may show: the option, the mistake of seeing it elsewhere, and how it looks.
_PATTERNS = {
    "bend": (
        "The relationship is not a straight line.",
        "bend seen where there is none",
        "A bend puts the residuals above zero in some stretches and below it in others.",
    ),
    "funnel": (
        "The spread is not constant.",
        "funnel seen where there is none",
        "Unequal spread makes the band much wider at one end than at the other.",
    ),
    "outlier": (
        "One row lies far from all the rest.",
        "outlier seen where there is none",
        "An outlier stands alone, several times as far from zero as any other row.",
    ),
    "none": (
        "Nothing: this is how it should look.",
        "pattern missed",
        "A sound plot is a level band of even width, with no row far outside it.",
    ),
}


@drill
def residual_pattern(draw: Draw) -> Standalone:
    pattern, way = [*_PATTERNS][draw.number % len(_PATTERNS)], draw.pick([-1, 1])
    rng, x = np.random.default_rng(draw.number), np.linspace(-1, 1, 90)
    # Trimmed, so that chance alone never draws a second pattern.
    misses = rng.permutation(np.sort(rng.normal(size=100))[5:-5])
    if pattern == "bend":
        misses += way * 6 * x**2
    elif pattern == "funnel":
        misses *= 1.1 + way * x
    elif pattern == "outlier":
        misses[int(draw.whole(20, 70))] = way * 8
    misses -= np.polyval(np.polyfit(x, misses, 1), x)
    right, _, why = _PATTERNS[pattern]
    problem = one_of(
        draw,
        f"These are the residuals of {draw.regression}. What is wrong, if anything?",
        hint="Go from left to right. Does the band's middle stay on zero? Does its width change?",
        right=right,
        why=why,
        wrong=[each for name, each in _PATTERNS.items() if name != pattern],
    )
    return replace(problem, picture=_plot(x, misses / np.abs(misses).max()))


def _plot(across: np.ndarray, up: np.ndarray) -> str:
    """Draw points that lie between −1 and 1. Matplotlib would take longer than the whole pool."""
    dots = "".join(
        f'<circle cx="{225 + 170 * x:.0f}" cy="{95 - 80 * y:.0f}" r="3"/>'
        for x, y in zip(across, up, strict=True)
    )
    return (
        '<svg viewBox="0 0 410 210" style="width: 410px; max-width: 100%" role="img" '
        'aria-label="Residuals against fitted values" font-size="13" text-anchor="middle" '
        'fill="currentColor"><g stroke="currentColor" fill="none"><path d="M45 5V185H405"/>'
        '<path d="M45 95H405" stroke-dasharray="4"/></g>'
        f'<g fill="#2b8cc4" opacity="0.8">{dots}</g><text x="35" y="100">0</text>'
        '<text x="225" y="204">Fitted value</text>'
        '<text transform="translate(16 95) rotate(-90)">Residual</text></svg>'
    )


@drill
def leverage_by_hand(draw: Draw) -> Standalone | None:
    xs, _ = draw.points(5)
    at, mean, sxx = draw.pick([xs[0], xs[-1]]), Printed(np.mean(xs)), Printed(5 * np.var(xs))
    design = np.column_stack([np.ones(5), xs])
    return by_hand(
        f"A line is fitted to five points, whose x values are {', '.join(f'{x}' for x in xs)}. "
        f"What is the leverage of the point at {at}?",
        hint="Every point starts with 1 / n. Add its share of the squared deviations of x.",
        why=f"The mean is {mean}, and the squared deviations add up to {sxx}. Leverage needs no y.",
        sums=f"1 / 5 + ({at} − {mean})² / {sxx}",
        truth=np.diag(design @ np.linalg.pinv(design))[xs.index(at)],
        slips=[
            ("1/n left out", "Even a point at the mean has some leverage.", (at - mean) ** 2 / sxx),
            (
                "deviation not squared",
                "Square the distance from the mean.",
                0.2 + (at - mean) / sxx,
            ),
            (
                "variance for sum of squares",
                "This divides by the variance of x. A leverage is never above 1.",
                0.2 + 4 * (at - mean) ** 2 / sxx,
            ),
        ],
    )


@drill
def cooks_by_hand(draw: Draw) -> Standalone | None:
    sigma, h = printed_as(draw.study.fit.scale**0.5, 2), draw.between(0.1, 0.4)
    e = printed_as(sigma * draw.between(1.2, 2.4) * draw.pick([-1, 1]), 2)
    size = e**2 / sigma**2
    return by_hand(
        f"{capital(draw.regression)} has a sigma of {sigma}. One {draw.noun} has a residual of {e} "
        f"and a leverage of {h}. What is its Cook's distance?",
        hint="Multiply e² / (p σ²) by h / (1 − h)². What does p count?",
        why="The line has p = 2 coefficients. One factor measures the miss, the other the pull.",
        sums=f"{e:()}² / (2 × {sigma}²) × {h} / (1 − {h})²",
        slips=[
            ("intercept not counted", "p counts the intercept too.", size * h / (1 - h) ** 2),
            ("1 − h not squared", "With a raw residual, 1 − h is squared.", size / 2 * h / (1 - h)),
            (
                "sigma not squared",
                "The residual is squared, so sigma must be too.",
                size * sigma / 2 * h / (1 - h) ** 2,
            ),
        ],
    )


@drill
def repeated_rows(draw: Draw) -> Standalone | None:
    copies, n = draw.pick([2, 3, 4, 5, 6]), 50 * int(draw.whole(6, 16))
    error = printed_as(draw.study.fit.bse.iloc[1] / 4, 3)
    return by_hand(
        f"A careless join puts each of {n} {draw.nouns} into a table {copies} times. On all "
        f"{n * copies} rows, the slope of {draw.y.words} on {draw.x.words} has a reported standard "
        f"error of {error}. About what would it be with each {draw.noun} counted once?",
        hint="Copies add no information, but the formula takes them for new rows. How does a "
        "standard error depend on the number of rows?",
        why=f"The formula saw {copies} times as many rows as there are, and shrank the standard "
        "error by the square root of that. The slope itself is the same.",
        sums=f"{error} × √({copies})",
        slips=[
            (
                "copies taken as harmless",
                "Copies leave the slope alone, but not its reported standard error.",
                error,
            ),
            ("error in proportion to n", "It goes by the square root of the rows.", error * copies),
            (
                "corrected the wrong way",
                "Fewer rows cannot make a slope surer.",
                error / copies**0.5,
            ),
        ],
    )


@drill
def which_row_pulls(draw: Draw) -> Standalone:
    values = draw.study.rows[draw.x.column]
    middle, far = printed_as(values.mean(), 2), printed_as(values.max() * 1.6, 2)
    large = printed_as(draw.study.fit.scale**0.5 * draw.between(2.5, 3.5), 2)

    def row(x: float, miss: float) -> str:
        return f"{capital(draw.x.words)} {x}, and {draw.y.words} {miss} above the line."

    return one_of(
        draw,
        f"In {draw.regression}, {draw.x.words} runs from {Printed(values.min())} to "
        f"{Printed(values.max())}, with a mean near {middle}. One more {draw.noun} is added. Which "
        "would change the slope most?",
        hint="Think of a seesaw that pivots at the mean of x.",
        right=row(far, large),
        why="To tilt the line, a row needs both a long arm and a push.",
        wrong=[
            (
                row(middle, printed_as(large * 1.3, 2)),
                "large residual for influence",
                "At the pivot, a large miss lifts the line a little, and hardly tilts it.",
            ),
            (
                row(printed_as(far * 1.1, 2), printed_as(large / 50, 1)),
                "leverage for influence",
                "This row could pull hard, but it already agrees with the line.",
            ),
        ],
    )
