"""Drills on logistic regression."""

import math

import numpy as np
from scipy.special import expit

from autograder.bank.drills.draw import Draw, Printed, by_hand, drill, numbered, printed_as, table
from autograder.bank.standalone import Standalone


@drill
def odds_and_probability(draw: Draw) -> Standalone | None:
    event, p = draw.story.event[1], draw.between(0.15, 0.9)
    hint = "Odds set the event against its opposite. A probability sets it against both together."
    if draw.pick([True, False]):
        return by_hand(
            f"For one {draw.noun}, the probability {event} is {p}. What are the odds?",
            hint=hint,
            why="Divide the chance that it happens by the chance that it does not.",
            sums=f"{p} / (1 − {p})",
            slips=[
                ("probability for odds", "This is the probability itself.", p),
                ("odds against", "These are the odds that it does not happen.", (1 - p) / p),
                ("log odds for odds", "This is the log of the odds.", math.log(p / (1 - p))),
                (
                    "conversion run backwards",
                    "That formula turns odds into a probability.",
                    p / (1 + p),
                ),
            ],
        )
    odds = printed_as(p / (1 - p), 2)
    return by_hand(
        f"For one {draw.noun}, the odds {event} are {odds}. What is the probability?",
        hint=hint,
        why=f"Odds of {odds} are {odds} for and 1 against.",
        sums=f"{odds} / (1 + {odds})",
        slips=[
            ("odds for probability", "These are the odds themselves.", odds),
            (
                "probability of the other outcome",
                "This is the chance that it does not happen.",
                1 / (1 + odds),
            ),
            (
                "conversion run backwards",
                "That formula turns a probability into odds.",
                odds / (1 - odds or np.nan),
            ),
            ("odds taken as log odds", "These are odds already, so they need no exp.", expit(odds)),
        ],
    )


@drill
def risk_from_odds_ratio(draw: Draw) -> Standalone | None:
    p, ratio = draw.between(0.15, 0.6), draw.between(1.5, 4, 1)
    odds = ratio * p / (1 - p)
    after = f"{ratio} × {p} / (1 − {p})"
    return by_hand(
        f"For one group of {draw.nouns}, the probability {draw.story.event[1]} is {p}. A second "
        f"group has an odds ratio of {ratio} against the first. How many times as **likely** is it "
        "in the second group?",
        hint="Go to the odds, apply the ratio, come back to a probability, and then compare.",
        why=f"The second group's odds are {after} = {printed_as(odds, 5)}. Turn those into a "
        "probability, and divide by the first group's.",
        sums=f"{printed_as(odds, 5)} / (1 + {printed_as(odds, 5)}) / {p}",
        slips=[
            (
                "odds ratio for risk ratio",
                "The odds are that many times as large. The probability "
                "is not, unless the event is rare.",
                ratio,
            ),
            (
                "probability for ratio",
                "This is the second group's probability. Compare it with the first's.",
                odds / (1 + odds),
            ),
            ("odds for probability", "This divides odds by a probability.", odds / p),
        ],
    )


@drill
def likelihood_by_hand(draw: Draw) -> Standalone | None:
    ys = draw.random.sample([1, 0, draw.pick([0, 1])], 3)
    ps = [Printed(each / 20) for each in draw.several(3, 2, 18)]
    seen = [p if y else Printed(1 - p) for p, y in zip(ps, ys, strict=True)]
    total = float(np.log(seen).sum())
    return by_hand(
        f"A logistic model gives three {draw.nouns} these probabilities {draw.story.event[1]}."
        + numbered(draw.noun, {"Probability": ps, "Outcome (1 for yes)": ys})
        + "What is the log likelihood?",
        hint="For each row, what probability did the model give to what really happened?",
        why="Take p where the outcome is 1, and 1 − p where it is 0. Add the natural logs.",
        sums=" + ".join(f"log({each})" for each in seen),
        slips=[
            ("outcomes ignored", "A row whose outcome is 0 contributes 1 − p.", np.log(ps).sum()),
            ("zeros left out", "Rows whose outcome is 0 count too.", np.log(ps) @ ys),
            ("likelihood for its log", "This is the likelihood itself.", math.exp(total)),
            ("deviance for log likelihood", "This is the deviance: −2 times it.", -2 * total),
            ("base 10 for e", "The logarithm is the natural one.", total / math.log(10)),
        ],
    )


@drill
def deviance_drop(draw: Draw) -> Standalone | None:
    small = draw.between(-190, -80, 1)
    large = Printed(small + draw.between(1.5, 14, 1))
    null = Printed(small - draw.between(8, 30, 1))
    return by_hand(
        f"Three models are fitted to the same {draw.nouns}."
        + table(
            ["Predictors", "Log likelihood"],
            ["None", null],
            [draw.x.words, small],
            [f"{draw.x.words} and {draw.z.words}", large],
        )
        + f"By how much does the deviance fall when {draw.z.words} joins {draw.x.words}?",
        hint="The deviance is −2 times the log likelihood, plus a constant that cancels.",
        why="Double the gain in log likelihood. For one extra coefficient, a fall above 3.84 "
        "is significant at 5%.",
        sums=f"2 × ({large} − {small:()})",
        slips=[
            ("2 left out of the deviance", "This is the gain in log likelihood.", large - small),
            (
                "compared with the null model",
                f"This credits {draw.z.words} with what {draw.x.words} did.",
                2 * (large - null),
            ),
        ],
    )


@drill
def marginal_effect(draw: Draw) -> Standalone | None:
    (_, b), ps = draw.line(), sorted(Printed(each / 10) for each in draw.several(3, 1, 9))
    mean, spread = float(np.mean(ps)), float(np.mean([p * (1 - p) for p in ps]))
    return by_hand(
        f"In a logistic model, the coefficient of {draw.x.words} is {b}. Three {draw.nouns} have "
        f"fitted probabilities of {ps[0]}, {ps[1]} and {ps[2]}. Over those three, what is the "
        f"average marginal effect of {draw.x.words}, in **percentage points** per unit?",
        hint="The curve's slope at a row is b × p × (1 − p).",
        why="Find the curve's slope at each row, take the mean, and multiply by 100.",
        sums=f"100 × {b:()} × ({' + '.join(f'{p} × {Printed(1 - p)}' for p in ps)}) / 3",
        percent=True,
        slips=[
            (
                "coefficient for marginal effect",
                "The coefficient is on the log odds scale.",
                100 * b,
            ),
            (
                "effect at the mean",
                "This is the slope at the mean probability. Average the three slopes.",
                100 * b * mean * (1 - mean),
            ),
            ("share for percentage points", "This is on the scale from 0 to 1.", b * spread),
        ],
    )


@drill
def threshold_rates(draw: Draw) -> Standalone | None:
    hit, missed = draw.whole(30, 70), draw.whole(8, 28)
    alarm, quiet = draw.whole(10, 40), draw.whole(60, 140)
    rates = {
        "sensitivity": (hit, missed, "of the real yeses that the model calls yes"),
        "specificity": (quiet, alarm, "of the real noes that the model calls no"),
        "precision": (hit, alarm, "of the model's yeses that are real"),
    }
    asked = draw.pick(["sensitivity", "specificity"])
    right, wrong, meaning = rates.pop(asked)
    return by_hand(
        f"A model says yes when the probability {draw.story.event[1]} is above a threshold."
        + table(
            ["", "Model says yes", "Model says no"],
            ["Really yes", hit, missed],
            ["Really no", alarm, quiet],
        )
        + f"What is its {asked}, as a share?",
        hint="Sensitivity and specificity each start from what really happened.",
        why=f"The {asked} is the share {meaning}.",
        sums=f"{right} / ({right} + {wrong})",
        slips=[
            *(
                (f"{name} for {asked}", f"This is the share {what}.", a / (a + b))
                for name, (a, b, what) in rates.items()
            ),
            (
                f"accuracy for {asked}",
                "This is the share of all rows that are called rightly.",
                (hit + quiet) / (hit + missed + alarm + quiet),
            ),
        ],
    )
