"""Drills on unequal spread, logarithms and bent lines."""

import math

import numpy as np

from autograder.bank.drills.draw import (
    Draw,
    Printed,
    added,
    by_hand,
    drill,
    numbered,
    plus,
    printed_as,
)
from autograder.bank.standalone import Standalone
from autograder.bank.wording import one, units_of


@drill
def sandwich_by_hand(draw: Draw) -> Standalone | None:
    step, (a, b) = draw.whole(1, 3), draw.several(2, -3, 3)
    dx = np.array([-2, -1, 0, 1, 2]) * step
    # Both patterns sum to zero and are unrelated to x, as a line's residuals must be.
    misses = a * np.array([0, 0, 1, -2, 1]) + b * np.array([1, -1, 0, -1, 1])
    sxx, meat = Printed(dx @ dx), float((dx * misses) @ (dx * misses))
    products = (f"{Printed(each):()}²" for each in dx * misses)
    return by_hand(
        "A line is fitted to five points."
        + numbered("point", {"x − x̄": [*map(Printed, dx)], "Residual": [*map(Printed, misses)]})
        + "What is the slope's plain sandwich standard error (HC0, with no correction)?",
        hint="Each row stands for its own variance, by its squared residual. Its weight in the "
        "slope is (x − x̄) / Sxx.",
        why=f"Multiply each deviation by its residual, square, and add. Sxx is {sxx}.",
        sums=f"√{added(products)} / {sxx}",
        slips=[
            (
                "ordinary standard error",
                "This pools the residuals into one sigma, which is what the sandwich avoids.",
                (misses @ misses / 3 / sxx) ** 0.5,
            ),
            ("variance for standard error", "This is the slope's variance.", meat / sxx**2),
            ("one slice of bread", "The variance divides by Sxx twice.", (meat / sxx) ** 0.5),
        ],
    )


@drill
def weighted_fit(draw: Draw) -> Standalone | None:
    ys, spreads = draw.several(3, 10, 40), [Printed(s) for s in draw.random.sample([1, 2, 4, 5], 3)]
    sd = np.array(spreads)
    weighted = added(f"{y} / {s}²" for y, s in zip(ys, spreads, strict=True))
    return by_hand(
        "Three instruments measure the same thing, some more precisely than others."
        + numbered("instrument", {"Reading": ys, "Standard deviation of its error": spreads})
        + "You fit a model with only an intercept by weighted least squares, with the best "
        "weights. What is the estimate?",
        hint="With only an intercept, the fit is a weighted mean. Which readings deserve more say?",
        why="Each weight is one over the variance. Divide the weighted sum by the sum of weights.",
        sums=f"{weighted} / {added(f'1 / {s}²' for s in spreads)}",
        truth=np.polyfit([0, 1, 2], ys, 0, w=1 / sd)[0],
        slips=[
            ("weights left out", "This is the plain mean.", float(np.mean(ys))),
            (
                "weights from the standard deviation",
                "A weight is one over the variance.",
                np.average(ys, weights=1 / sd),
            ),
            (
                "weights upside down",
                "This trusts the noisiest reading most.",
                np.average(ys, weights=sd**2),
            ),
        ],
    )


@drill
def mean_from_a_log(draw: Draw) -> Standalone | None:
    log, factor = printed_as(math.log(draw.typical("y"))), draw.between(1.05, 1.25)
    return by_hand(
        f"A model of the natural log of {draw.y.words} gives {one(draw.noun)} a fitted value of "
        f"{log}. Over all rows, the mean of exp(residual) is {factor}. Estimate the **mean** "
        f"{draw.y.words} of such {draw.nouns}, in {units_of(draw.y)}.",
        hint="Undoing the log gives a typical value. On a scale that is skewed to the right, is "
        "the mean above or below that?",
        why="The exponential alone is about the median. The factor lifts it to the mean.",
        sums=f"exp({log}) × {factor}",
        slips=[
            ("median for mean", "This is the typical value. The mean is higher.", math.exp(log)),
            ("left on the log scale", "The log has still to be undone.", log * factor),
            (
                "corrected on the log scale",
                "The factor belongs after the exponential.",
                math.exp(log * factor),
            ),
            ("corrected the wrong way", "The mean lies above the median.", math.exp(log) / factor),
        ],
    )


@drill
def percent_or_points(draw: Draw) -> Standalone | None:
    before = draw.whole(12, 45)
    after = Printed(before + draw.whole(4, 15))
    opening = (
        f"A model puts the chance {draw.story.event[1]} at {before}% for one {draw.noun}, and at "
        f"{after}% for another. By how many "
    )
    hint = (
        "Points are a plain difference. Percent is that difference as a share of where you began."
    )
    relative = 100 * (after - before) / before
    if draw.pick([True, False, False]):
        return by_hand(
            f"{opening}**percentage points** is the second higher than the first?",
            hint=hint,
            why="Percentage points are the difference of two percentages.",
            sums=f"{after} − {before}",
            percent=True,
            slips=[("percent for percentage points", "This is relative to the first.", relative)],
        )
    return by_hand(
        f"{opening}**percent** is the second higher than the first?",
        hint=hint,
        why="Take the difference as a share of the first.",
        sums=f"100 × ({after} − {before}) / {before}",
        percent=True,
        slips=[
            ("percentage points for percent", "This is the plain difference.", after - before),
            ("wrong base", "This is a share of the second.", 100 * (after - before) / after),
            (
                "ratio for change",
                "This is the second as a percentage of the first.",
                100 + relative,
            ),
        ],
    )


@drill
def bent_line(draw: Draw) -> Standalone | None:
    b0, b1, b2 = draw.whole(5, 30), draw.between(1, 4, 1), draw.between(0.5, 3, 1)
    b2, knot = Printed(b2 * draw.pick([-1, 1])), draw.whole(4, 9)
    at = Printed(knot + draw.pick([-3, -2, 2, 3, 4, 5]))
    line = b0 + b1 * at
    early = ("hinge before its knot", "Before the knot the hinge is zero, and never negative.")
    late = [
        ("hinge left out", "Past the knot, the last term counts too.", line),
        (
            "hinge not measured from its knot",
            "The hinge counts only the distance past the knot.",
            line + b2 * at,
        ),
        (
            "change of slope for slope",
            "The hinge's coefficient adds to the first slope, which goes on.",
            b0 + b1 * knot + b2 * (at - knot),
        ),
    ]
    return by_hand(
        f"A line with one knot is fitted:\n\nŷ = {b0} + {b1} × x {plus(b2)} × (x − {knot})₊\n\n"
        f"What does it predict at x = {at}?",
        hint="(x − c)₊ is x − c or zero, whichever is larger.",
        why=f"At {at} the hinge is {Printed(max(at - knot, 0))}. The slope is {b1} before the "
        f"knot, and {Printed(b1 + b2)} after it.",
        sums=f"{b0} + {b1} × {at} + {b2:()} × {Printed(max(at - knot, 0))}",
        slips=late if at > knot else [(*early, line + b2 * (at - knot))],
    )
