"""Drills on when a slope is an effect."""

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
from autograder.bank.wording import capital

# A treatment and an outcome, and then a confounder, a mediator and a collider with their stories.
_CASES = (
    (
        "tutoring",
        "exam scores",
        ("family income", "Richer families buy more tutoring, and help in other ways too."),
        ("homework done", "Tutors get pupils to do more homework, which lifts their scores."),
        (
            "a place on the honors list",
            "Teachers give places for high scores, and for going to tutoring.",
        ),
    ),
    (
        "cycling to work",
        "blood pressure",
        ("age", "Older people cycle less, and have higher blood pressure whatever they do."),
        ("fitness a year later", "Cycling builds fitness, which lowers blood pressure."),
        ("an insurer's discount", "It is given for cycling, and for a low reading."),
    ),
    (
        "fertilizer",
        "the harvest",
        ("soil quality", "Farmers spread more on poor soil, which yields less in any case."),
        ("leaf growth", "Fertilizer makes more leaves, which feed the crop."),
        (
            "a visit from the inspector",
            "Heavy use of fertilizer prompts one, and so does a huge harvest.",
        ),
    ),
    (
        "advertising",
        "a shop's sales",
        ("the season", "Shops advertise before holidays, when people would buy more anyway."),
        ("the number of visitors", "Advertisements bring people in, and some of them buy."),
        ("a trade award", "The jury rewards both bold advertising and high sales."),
    ),
    (
        "street lighting",
        "accidents at night",
        ("earlier traffic", "Busy roads get their lights first, and have more accidents."),
        ("how far drivers can see", "Lights let drivers see further, and so brake in time."),
        ("coverage in the local paper", "It reports on new lights, and on accidents."),
    ),
    (
        "a mentor",
        "pay after five years",
        ("skill when hired", "Skilled recruits attract mentors, and would earn more without one."),
        ("the projects given", "Mentors get people better projects, which lead to raises."),
        ("a profile in the staff magazine", "It features people with mentors, and top earners."),
    ),
)
# The option, the role, and what makes a variable that.
_ROLES = (
    (
        "Adjust for it: leaving it out biases the slope.",
        "confounder",
        "is a cause of both the treatment and the outcome",
    ),
    (
        "Leave it out: adjusting would hide part of the effect.",
        "mediator",
        "lies on the way from the treatment to the outcome",
    ),
    (
        "Leave it out: adjusting would make a link that is not there.",
        "collider",
        "is a result of both the treatment and the outcome",
    ),
)


@drill
def third_variable(draw: Draw) -> Standalone:
    treatment, outcome, *thirds = _CASES[draw.number % len(_CASES)]
    place = (draw.number + draw.number // len(_CASES)) % len(_ROLES)
    (third, story), (right, role, meaning) = thirds[place], _ROLES[place]
    return one_of(
        draw,
        f"You want the total effect of {treatment} on {outcome}. The data also record **{third}**. "
        f"{story} What should you do with it?",
        hint="Draw the three, with an arrow from each cause to its result.",
        right=right,
        why=f"It is a {role}: it {meaning}.",
        wrong=[
            (
                option,
                f"taken for a {other}",
                f"That is right for a variable that {what}. Which way do the arrows point here?",
            )
            for option, other, what in _ROLES
            if other != role
        ],
    )


@drill
def what_it_shows(draw: Draw) -> Standalone:
    treatment, outcome, (confounder, _), *_ = _CASES[draw.number % len(_CASES)]
    by_lot, n = draw.pick([True, False]), 50 * int(draw.whole(4, 40))
    effect = f"The slope estimates the average effect of {treatment} on {outcome}."
    link = f"The slope shows a link, but {confounder} or something else may lie behind it."
    design = (
        f"{treatment} was assigned by lottery"
        if by_lot
        else f"{treatment} was recorded, and not assigned"
    )
    everyone = (
        f"The slope is what {treatment} would change in every single case.",
        "average for every case",
        "Even the best study gives an average. Single cases may differ widely.",
    )
    return one_of(
        draw,
        f"In a study of {n} cases, {design}. A regression of {outcome} on {treatment} alone "
        "gives a slope with a p-value below 0.001. Which conclusion fits best?",
        hint="Look at who decided on the treatment, and not at the p-value.",
        right=effect if by_lot else link,
        why="A lottery leaves only chance differences between the groups, and the p-value allows "
        "for those. Without one, the groups may have differed from the start, however many rows "
        "there are.",
        wrong=[
            (link, "experiment taken as observational", f"Could {confounder} sway a lottery?")
            if by_lot
            else (
                effect,
                "cause from association",
                "A small p-value speaks against chance. It says "
                "nothing about how the groups came to differ.",
            ),
            everyone,
        ],
    )


@drill
def omitted_variable(draw: Draw) -> Standalone | None:
    study, x, z = draw.study, draw.x, draw.z
    columns = study.rows
    b, c = (printed_as(study.fit.params[each.column]) for each in (x, z))
    on_x, on_z, short = (
        printed_as(np.polyfit(columns[a.column], columns[response.column], 1)[0])
        for a, response in ((x, z), (z, x), (x, draw.y))
    )
    return by_hand(
        f"Three regressions are fitted to the same {draw.nouns}. Each row is one of them, with a "
        "slope under each predictor that it uses."
        + table(
            ["Response", capital(x.words), capital(z.words)],
            [capital(draw.y.words), b, c],
            [capital(z.words), on_x, ""],
            [capital(x.words), "", on_z],
        )
        + f"What is the slope of {draw.y.words} on {x.words} alone?",
        hint=f"With {z.words} left out, {x.words} takes credit for whatever comes with it.",
        why=f"The bias is the adjusted slope for {z.words}, {c}, times the slope of {z.words} on "
        f"{x.words}, {on_x}. Add it to the adjusted slope for {x.words}.",
        sums=f"{b} + {c:()} × {on_x:()}",
        truth=short,
        slips=[
            ("bias for slope", "This is the bias alone. What is it added to?", c * on_x),
            (
                "bias subtracted",
                "Subtracting leads from the short model to the long.",
                b - c * on_x,
            ),
            (
                "auxiliary regression reversed",
                "The omitted variable is the response of the regression that you need.",
                b + c * on_z,
            ),
        ],
    )


@drill
def balance(draw: Draw) -> Standalone | None:
    measured, control = draw.story.numbers["z"], draw.typical("z")
    s0 = printed_as((measured.high - measured.low) * draw.between(0.1, 0.2), 2)
    s1 = printed_as(s0 * draw.pick([0.45, 0.5, 1.9, 2.1]), 2)
    treated = printed_as(control + s0 * draw.between(0.3, 1) * draw.pick([-1, 1]), 3)
    gap, n1, n0 = treated - control, draw.whole(30, 60), draw.whole(120, 300)
    return by_hand(
        f"Here is the {draw.z.words} of two groups of {draw.nouns}, before any treatment."
        + table(
            ["Group", "Rows", "Mean", "Standard deviation"],
            ["Treated", n1, treated, s1],
            ["Control", n0, control, s0],
        )
        + "What is the standardized difference, treated less control?",
        hint="The yardstick is the root of the plain mean of the two variances.",
        why="The groups' sizes play no part: this measures a gap, and does not test it.",
        sums=f"({treated} − {control}) / √(({s1}² + {s0}²) / 2)",
        slips=[
            (
                "t for standardized difference",
                "A standard error shrinks as rows are added, and imbalance does not.",
                gap / (s1**2 / n1 + s0**2 / n0) ** 0.5,
            ),
            ("standard deviations averaged", "Average the variances.", 2 * gap / (s1 + s0)),
            (
                "variances not averaged",
                "This adds the variances, and does not halve.",
                gap / (s1**2 + s0**2) ** 0.5,
            ),
            ("not standardized", "This is still in the variable's own unit.", gap),
        ],
    )


@drill
def partialling_out(draw: Draw) -> Standalone | None:
    ex, ey = (draw.several(3, -size, size) for size in (3, 6))
    ex, ey = ([*each, Printed(-sum(each))] for each in (ex, ey))
    x, y, z = draw.x.words, draw.y.words, draw.z.words
    products = (f"{a:()} × {b:()}" for a, b in zip(ex, ey, strict=True))
    return by_hand(
        f"For four {draw.nouns}, {x} and {y} are each regressed on {z}."
        + numbered(draw.noun, {f"Residual of {x}": ex, f"Residual of {y}": ey})
        + f"What is the coefficient of {x} in the regression of {y} on both {x} and {z}?",
        hint=f"Residuals are what is left once {z} has had its say. Fit a line to them.",
        why="It is the slope of one set of residuals on the other. Both have a mean of zero.",
        sums=f"{added(products)} / {added(f'{a:()}²' for a in ex)}",
        truth=np.polyfit(ex, ey, 1)[0],
        slips=[
            (
                "x and y swapped",
                "Divide by the predictor's sum of squares.",
                np.dot(ex, ey) / np.dot(ey, ey),
            ),
            (
                "correlation for slope",
                "This is the partial correlation.",
                np.corrcoef(ex, ey)[0, 1],
            ),
        ],
    )
