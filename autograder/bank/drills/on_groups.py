"""Drills on several predictors and on groups: counting coefficients, and comparing models."""

import math

import numpy as np

from autograder.bank.drills.draw import Draw, Printed, added, by_hand, drill, printed_as, table
from autograder.bank.standalone import PRINTED_DIGITS, Standalone, printed, setting
from autograder.bank.tasks import Printout
from autograder.bank.wording import capital, in_series, units_of


@drill
def design_columns(draw: Draw) -> Standalone | None:
    k, factor = draw.whole(3, 7), draw.story.variable("g").words
    numbers = [draw.story.variable(role).words for role in "xzw"[: int(draw.whole(1, 3))]]
    crossed = draw.pick([0, 1])
    plain, copies = 1 + len(numbers), 1 + crossed
    terms = [*numbers, f"{factor} ({k} levels)"]
    terms += [f"the interaction of {numbers[0]} with {factor}"] * crossed
    return by_hand(
        f"A model of {draw.y.words} has an intercept, {in_series(terms)}. How many columns does "
        "its design matrix have?",
        hint="There is a column for each coefficient. Does every level get one?",
        why="The intercept and each number take one column. A factor takes one for each level but "
        "the reference" + ", and its interaction with a number takes as many again" * crossed + ".",
        sums=f"1 + {len(numbers)}" + f" + ({k} − 1)" * copies,
        slips=[
            (
                "a column for every level",
                "The reference level needs no column: the intercept stands for it.",
                plain + k * copies,
            ),
            (
                "intercept not counted",
                "This is one short. Is the column of ones in your count?",
                plain - 1 + (k - 1) * copies,
            ),
            (
                "factor as a number",
                "One column cannot tell that many groups apart.",
                plain + copies,
            ),
        ],
    )


@drill
def adjusted_r_squared(draw: Draw) -> Standalone | None:
    n, k, r2 = draw.whole(12, 20), draw.whole(3, 5), draw.between(0.45, 0.7)
    return by_hand(
        f"A model of {draw.y.words} has an intercept and {k} numeric predictors. On {n} "
        f"{draw.nouns} its R² is {r2}. What is its adjusted R²?",
        hint="Divide each sum of squares by its own degrees of freedom before you compare them.",
        why=f"With the intercept there are {Printed(k + 1)} coefficients. The unexplained share is "
        "scaled up by (n − 1) / (n − p).",
        sums=f"1 − (1 − {r2}) × ({n} − 1) / ({n} − {Printed(k + 1)})",
        slips=[
            (
                "intercept not counted",
                "The intercept uses a degree of freedom too.",
                1 - (1 - r2) * (n - 1) / (n - k),
            ),
            (
                "degrees of freedom upside down",
                "Adjusting never raises R².",
                1 - (1 - r2) * (n - k - 1) / (n - 1),
            ),
            (
                "explained share scaled",
                "It is the unexplained share that is scaled.",
                r2 * (n - k - 1) / (n - 1),
            ),
        ],
    )


@drill
def nested_f(draw: Draw) -> Standalone | None:
    n, p, extra = draw.whole(20, 40), draw.whole(2, 4), draw.whole(2, 3)
    large = Printed(10 * draw.whole(20, 90))
    small, df = printed_as(large * draw.between(1.15, 1.8), 2), Printed(n - p - extra)
    return by_hand(
        f"Two models are fitted to the same {n} {draw.nouns}. The larger has "
        "every term of the smaller."
        + table(
            ["Model", "Coefficients, with the intercept", "RSS"],
            ["Smaller", p, small],
            ["Larger", Printed(p + extra), large],
        )
        + "What is the F statistic that compares them?",
        hint="Set the drop in RSS, per extra coefficient, against the larger model's residual "
        "variance.",
        why=f"There are {extra} extra coefficients, and the larger model leaves {df} degrees of "
        "freedom.",
        sums=f"(({small} − {large}) / {extra}) / ({large} / {df})",
        slips=[
            (
                "not divided by the extra coefficients",
                "The drop in RSS must be taken per extra coefficient.",
                (small - large) * df / large,
            ),
            (
                "smaller model's variance",
                "The yardstick is the larger model's residual variance.",
                (small - large) / extra / (small / (n - p)),
            ),
            (
                "n for n − p",
                "Each coefficient uses a degree of freedom.",
                (small - large) / extra / (large / n),
            ),
        ],
    )


@drill
def held_out_error(draw: Draw) -> Standalone | None:
    scale = 10 ** math.floor(math.log10(draw.story.numbers["y"].high / 40))
    fitted = [draw.typical("y") for _ in range(4)]
    misses = np.array(draw.several(4, -8, 8)) * scale
    seen = [Printed(value) for value in fitted + misses]
    squares = float(misses @ misses)
    return by_hand(
        f"A model with two coefficients predicts the {draw.y.words} of four {draw.nouns} that were "
        "held out of its fit."
        + table([capital(draw.noun), 1, 2, 3, 4], ["Observed", *seen], ["Predicted", *fitted])
        + f"What is its root mean squared error, in {units_of(draw.y)}?",
        hint="Read the name backwards: errors, squared, their mean, its root.",
        why="Nothing was estimated from these rows, so the mean is over all four.",
        sums=f"√({added(f'{Printed(miss):()}²' for miss in misses)} / 4)",
        slips=[
            ("root left out", "This is the mean squared error.", squares / 4),
            (
                "degrees of freedom on new rows",
                "No coefficient was fitted to these rows, so they lose no degrees of freedom.",
                (squares / 2) ** 0.5,
            ),
            ("absolute for squared", "This is the mean absolute error.", abs(misses).mean()),
        ],
    )


@drill
def new_reference(draw: Draw) -> Standalone | None:
    study, factor = draw.study, draw.story.variable("g")
    old, (new, other) = factor.levels[0], draw.random.sample(factor.levels[1:], 2)
    b0, b_new, b_other = (
        printed_as(study.fit.params[name], PRINTED_DIGITS)
        for name in ("Intercept", factor.coefficient(new), factor.coefficient(other))
    )
    means = study.rows.groupby(factor.column)[draw.y.column].mean()
    opening = f"{setting(study)}\n\n{printed(study, Printout.COEFFICIENTS)}\n\n"
    opening += f"You fit it again with {new} as the reference level. What is the "
    hint = (
        "The three fitted means do not change. Work them out, and measure from the new reference."
    )
    if draw.pick([True, False]):
        return by_hand(
            f"{opening}new intercept?",
            hint=hint,
            why=f"The intercept is the reference level's mean, which is now that of {new}.",
            sums=f"{b0} + {b_new:()}",
            truth=means[new],
            slips=[
                ("intercept unchanged", f"That is the mean for {old}, the old reference.", b0),
                ("coefficient for mean", f"That is how far {new} lies from {old}.", b_new),
            ],
        )
    return by_hand(
        f"{opening}new coefficient of {other}?",
        hint=hint,
        why=f"It is the mean for {other} less that for {new}. The old intercept cancels.",
        sums=f"{b_other} − {b_new:()}",
        truth=means[other] - means[new],
        slips=[
            (
                "compared with the old reference",
                f"This still compares {other} with {old}.",
                b_other,
            ),
            ("mean for coefficient", "This is the group's mean, and not a gap.", b0 + b_other),
        ],
    )


@drill
def one_way_f(draw: Draw) -> Standalone | None:
    factor, size = draw.story.variable("g"), draw.whole(4, 9)
    grand, gaps = draw.whole(20, 60), draw.several(2, -5, 5)
    gaps.append(Printed(-sum(gaps)))
    between = size * float(np.dot(gaps, gaps))
    rss, df = printed_as(between * draw.between(0.8, 4), 2), Printed(3 * size - 3)
    return by_hand(
        f"A score is measured on three groups of {size} {draw.nouns} each."
        + table(
            [capital(factor.words), *factor.levels], ["Mean", *(Printed(grand + g) for g in gaps)]
        )
        + f"The squared deviations from each group's own mean add up to {rss}. What is the one-way "
        "F statistic?",
        hint="Each row counts its group's squared distance from the overall mean. Divide each sum "
        "of squares by its degrees of freedom.",
        why=f"The overall mean is {grand}. There are 3 − 1 degrees of freedom between the groups, "
        f"and {Printed(3 * size)} − 3 within them.",
        sums=f"({size} × {added(f'{gap:()}²' for gap in gaps)} / 2) / ({rss} / {df})",
        slips=[
            (
                "group sizes left out",
                "Each group's squared distance counts once for each of its rows.",
                between / size / 2 / (rss / df),
            ),
            ("k for k − 1", "Three means have two degrees of freedom.", between / 3 / (rss / df)),
            ("no degrees of freedom", "F compares mean squares, and not sums.", between / rss),
        ],
    )


@drill
def contrast_error(draw: Draw) -> Standalone | None:
    factor, sizes = draw.story.variable("g"), draw.several(3, 8, 40)
    sigma, (a, b) = printed_as(draw.study.fit.scale**0.5, 3), sizes[1:]
    return by_hand(
        f"A regression of {draw.y.words} on {factor.words} has a sigma of {sigma}."
        + table([capital(factor.words), *factor.levels], [capital(draw.nouns), *sizes])
        + f"What is the standard error of the difference between the means for {factor.levels[1]} "
        f"and {factor.levels[2]}?",
        hint="Each mean has a variance of σ² over its group's size, and the two are independent.",
        why="The variance of a difference of independent means is the sum of their variances.",
        sums=f"{sigma} × √(1 / {a} + 1 / {b})",
        slips=[
            (
                "standard errors added",
                "Variances add, and standard errors do not.",
                sigma * (a**-0.5 + b**-0.5),
            ),
            (
                "groups pooled",
                "This is for one mean of both groups together.",
                sigma / (a + b) ** 0.5,
            ),
            (
                "variances subtracted",
                "Errors do not cancel in a difference. Both add to it.",
                sigma * abs(1 / a - 1 / b) ** 0.5,
            ),
        ],
    )


@drill
def many_comparisons(draw: Draw) -> Standalone | None:
    k, p = draw.whole(4, 8), draw.between(0.002, 0.015, 3)
    return by_hand(
        f"You compare the mean {draw.y.words} of every pair among {k} groups of {draw.nouns}. The "
        f"smallest p-value is {p}. What is it after Bonferroni's correction?",
        hint="Bonferroni multiplies by the number of comparisons. How many pairs are there?",
        why=f"{k} groups make {Printed(k * (k - 1) / 2)} pairs, and each was a chance of a fluke.",
        sums=f"{p} × {k} × {Printed(k - 1)} / 2",
        slips=[
            ("groups for pairs", "Count the comparisons, and not the groups.", p * k),
            ("pairs counted twice", "A against B is the same as B against A.", p * k * (k - 1)),
            ("reference pairs only", "This counts only those with one reference.", p * (k - 1)),
            (
                "corrected the wrong way",
                "It is the threshold that is divided. Many tries make a "
                "small p-value less surprising.",
                2 * p / (k * (k - 1)),
            ),
        ],
    )


@drill
def pooled_and_within(draw: Draw) -> Standalone | None:
    g, h = draw.story.variable("g"), draw.story.variable("h")
    low, span = draw.typical("y"), draw.story.numbers["y"].high - draw.story.numbers["y"].low
    gap = printed_as(span * draw.between(0.02, 0.06), 1)
    high = Printed(low + printed_as(gap * draw.between(3.5, 6), 2))
    few, many = (Printed(10 * draw.whole(*ends)) for ends in ((1, 2), (6, 9)))
    low_too, high_too, (first, second) = Printed(low + gap), Printed(high + gap), h.levels
    pooled = (many * low_too + few * high_too - few * low - many * high) / (few + many)
    opening = f"Here is the mean {draw.y.words} of four groups of {draw.nouns}, with their sizes."
    opening += table(
        [capital(g.words), f"{capital(h.words)}: {first}", f"{capital(h.words)}: {second}"],
        [g.levels[0], f"{low} (n = {few})", f"{low_too} (n = {many})"],
        [g.levels[1], f"{high} (n = {many})", f"{high_too} (n = {few})"],
    )
    asked = (
        f"With {first} as the reference, what is the coefficient of {second} in a regression of "
    )
    paradox = f"The sign turns because the two columns have such different mixes of {g.words}."
    if draw.pick([True, False, False]):
        return by_hand(
            f"{opening}{asked}{draw.y.words} on {h.words} and {g.words} together?",
            hint=f"With {g.words} in the model, like is compared with like.",
            why=f"Within each {g.words} the gap is the same, so that is the coefficient. Without "
            f"{g.words} it would be {printed_as(pooled, 3)}. {paradox}",
            sums=f"{low_too} − {low}",
            slips=[
                ("pooled for within", f"This ignores {g.words}, which is in the model.", pooled)
            ],
        )
    return by_hand(
        f"{opening}{asked}{draw.y.words} on {h.words} alone?",
        hint="It is the difference of the two columns' overall means. Mind the sizes.",
        why=f"Weight each mean by its size. Within each {g.words} the gap is {gap}. {paradox}",
        sums=f"({many} × {low_too} + {few} × {high_too}) / {Printed(few + many)} − "
        f"({few} × {low} + {many} × {high}) / {Printed(few + many)}",
        slips=[
            (
                "within for pooled",
                f"This is the gap within one {g.words}. The model knows "
                f"nothing of {g.words}, so the groups' sizes matter.",
                gap,
            )
        ],
    )
