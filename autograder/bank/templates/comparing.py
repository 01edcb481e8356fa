"""Combine coefficients: a longer step, two groups, and one side of an interaction."""

import itertools
import math

from autograder.bank.dialect import estimate, literal
from autograder.bank.scene import Scene, Template
from autograder.bank.study import Level, ModelFamily, Study, Variable
from autograder.bank.tasks import Misstep, Printout, ValueTask, misstep
from autograder.bank.templates.lessons import always, taught
from autograder.bank.templates.readable_terms import (
    crossed,
    plain_factors,
    plain_pairs,
    plain_slopes,
    signed,
)
from autograder.bank.wording import (
    alike,
    exactly,
    figure,
    in_units,
    level_text,
    modelled,
    step_of,
    whose,
)

_ONE_UNIT = "This is for a step of one unit. The question takes another step."


def longer_step(scene: Scene) -> ValueTask | None:
    study = scene.study
    if not (slopes := plain_slopes(study)):
        return None
    x = scene.pick(slopes[::-1])
    b = estimate(x.code)
    if x.logged:
        values = study.rows[x.column]
        times = scene.pick([t for t in (2, 1.5, 1.25) if t * values.min() < values.max()] + [1.1])
        step, shown = f"np.log({times})", f"log({times})"
        much = "twice" if times == 2 else f"{times} times"
        differ = f"The first one's {x.words} is {much} the second's"
        hint = "Multiplying a variable adds a fixed amount to its log. How much?"
        raw = "The predictor is logged, so the step must be on the log scale too."
        rough = "A percentage stands in for a step in the log only when it is small. Take the log."
        missteps = [
            misstep("log slope in raw units", raw, _on_scale(study, f"{times} * {b}")),
            misstep("shortcut for small changes", rough, _on_scale(study, f"{times - 1} * {b}")),
        ]
    else:
        size = scene.long_step(x)
        step = shown = literal(size)
        differ = f"The first one's {x.words} is {step_of(size, x)} higher than the second's"
        hint = "The coefficient is for a step of one unit."
        missteps = []
    if study.multiplies:
        hint += " Scale the coefficient to this step first, and only then leave the log scale."
        missteps.append(
            misstep(
                "ratio times the step",
                "Ratios compound: each further unit multiplies again. Scale the coefficient by "
                "the step before you exponentiate.",
                f"{step} * np.exp({b})",
            )
        )
    return _comparison(
        scene,
        name="step_ratio" if study.multiplies else "step_difference",
        title=f"A difference in {x.words}",
        setting=f"Take two {study.nouns}{alike(study, x)}. {differ}.",
        hint=hint,
        difference=f"{step} * {b}",
        arithmetic=f"{shown} × {signed(figure(scene.value(b), 6))}",
        missteps=[misstep("step left out", _ONE_UNIT, _on_scale(study, b)), *missteps],
    )


def two_groups(scene: Scene) -> ValueTask | None:
    study = scene.study
    if not (factors := [each for each in plain_factors(study) if len(each.levels) > 2]):
        return None
    factor = scene.pick(factors)
    second, first = scene.pick(list(itertools.combinations(factor.levels[1:], 2)))
    a, b = estimate(factor.coefficient(first)), estimate(factor.coefficient(second))
    return _comparison(
        scene,
        name="group_ratio" if study.multiplies else "group_difference",
        title="Two groups, neither the reference",
        setting=f"Take two {study.nouns}{alike(study, factor)}. " + _in_turn(factor, first, second),
        hint="Each group's coefficient compares it with the reference group. How far, then, are "
        "the two from each other?",
        difference=f"{a} - {b}",
        arithmetic=f"{figure(scene.value(a), 6)} − {signed(figure(scene.value(b), 6))}",
        missteps=[
            misstep(
                "compared with the reference",
                "This compares one of the two groups with the reference group, not with the other.",
                _on_scale(study, a),
            ),
            misstep(
                "coefficients added",
                "The two coefficients are added. Both are measured from the same reference, so "
                "the gap between them is a difference.",
                _on_scale(study, f"{a} + {b}"),
            ),
        ],
    )


def within_interaction(scene: Scene) -> ValueTask | None:
    """The difference that one predictor makes, at a value of the one that it interacts with."""
    study = scene.study
    pairs = [(x, z) for x, z in plain_pairs(study) if not (x.logged or z.logged)]
    if not pairs:
        return None
    x, z = scene.pick(sorted(pairs, key=lambda pair: bool(pair[0].levels)))
    level = scene.pick(x.levels[1:]) if x.levels else None
    at = scene.pick(z.levels[1:]) if z.levels else scene.new_case()[z]
    main = estimate(x.coefficient(level))
    extra = crossed(study, {x: level, z: at if z.levels else None})
    times, shown = ("", "") if z.levels else (f"{literal(at)} * ", f"{exactly(at)} × ")
    # A group's slope for one unit is a blank of the interaction's sentence, so take a longer step.
    size = scene.long_step(x) if level is None and z.levels else 1
    if level is None:
        differ = f"The first one's {x.words} is {step_of(size, x)} higher than the second's."
    else:
        differ = _in_turn(x, level, x.levels[0])

    def stepped(amount: str, sign: str = "*") -> str:
        return amount if size == 1 else f"{literal(size)} {sign} ({amount})"

    slope = f"{main} + {times}{extra}"
    terms = f"{figure(scene.value(main), 6)} + {shown}{signed(figure(scene.value(extra), 6))}"
    return _comparison(
        scene,
        name="within_ratio" if study.multiplies else "within_difference",
        title="One side of the interaction",
        setting=f"Take two {study.nouns} {whose(z, at)}{alike(study, x, z)}. {differ}",
        hint=f"Write out the fitted equation for each of the two, and subtract. Every term that "
        f"involves {x.words} has a part to play.",
        difference=stepped(slope),
        arithmetic=stepped(terms, "×"),
        missteps=[
            misstep(
                "main effect alone",
                "This uses the main effect alone, which holds only where the other predictor is "
                "zero or at its reference level. The interaction adds to it.",
                _on_scale(study, stepped(main)),
            ),
            misstep(
                "interaction alone",
                "This uses the interaction alone, which says how much the difference changes. "
                "What is it added to?",
                _on_scale(study, stepped(f"{times}{extra}")),
            ),
            *([] if size == 1 else [misstep("step left out", _ONE_UNIT, _on_scale(study, slope))]),
        ],
    )


def _in_turn(factor: Variable, first: Level, second: Level) -> str:
    one, other = level_text(first), level_text(second)
    return f"For the first, {factor.words} is {one}; for the second, {other}."


def _on_scale(study: Study, difference: str) -> str:
    return f"np.exp({difference})" if study.multiplies else difference


def _comparison(
    scene: Scene,
    *,
    name: str,
    title: str,
    setting: str,
    hint: str,
    difference: str,
    arithmetic: str,
    missteps: list[Misstep],
) -> ValueTask:
    """Ask for a difference in the fitted equation, as a ratio where the model multiplies."""
    study, y, value = scene.study, scene.study.response, scene.value(difference)
    worked = f"Their fitted equations differ by {arithmetic} = {figure(value, 5)}."
    if study.multiplies:
        scale = "log odds" if study.family is ModelFamily.LOGISTIC else "log"
        ask = f"Compare them on the {modelled(study)}: what is the ratio, first over second?"
        worked += f" That is on the {scale} scale, so the ratio is exp({figure(value, 5)}) = "
        worked += f"{figure(math.exp(value), 4)}."
        missteps = [
            misstep(
                "left on the log scale",
                f"This is the difference on the {scale} scale. What turns it into a ratio?",
                difference,
            ),
            misstep(
                "ratio upside down",
                "This is the second one's over the first one's. Turn it round.",
                f"1 / np.exp({difference})",
            ),
            *missteps,
        ]
    else:
        ask = f"Find the difference in their {modelled(study)}{in_units(y)}: first minus second."
        backwards = "This is the second one's minus the first one's. Turn it round."
        missteps = [*missteps, misstep("sign reversed", backwards, f"-({difference})")]
    return ValueTask(
        name=name,
        title=title,
        ask=f"{setting} {ask}",
        hint=hint,
        right=_on_scale(study, difference),
        missteps=missteps,
        worked=worked,
        printout=Printout.COEFFICIENTS,
    )


TEMPLATES = (
    Template(
        longer_step, taught((1, "slope mean"), several=(6, "Holding"), logs=(8, "Logarithms"))
    ),
    Template(two_groups, taught((7, "Contrasts"))),
    Template(within_interaction, always(6, "An interaction")),
)
