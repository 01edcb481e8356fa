"""Say in words what the numbers mean.

No blank asks whether a link is one of cause: the table does not say how it was collected.
"""

import itertools
import math
from collections.abc import Iterator

from autograder.bank.dialect import estimate, following, literal, new_row
from autograder.bank.scene import Scene, Template
from autograder.bank.study import Level, ModelFamily, Study, Variable
from autograder.bank.tasks import Gap, Printout, SentenceTask
from autograder.bank.templates.lessons import always, taught
from autograder.bank.templates.predicting import equation_at
from autograder.bank.templates.readable_terms import (
    crossed,
    plain_factors,
    plain_pairs,
    plain_slopes,
)
from autograder.bank.wording import (
    a_case,
    capital,
    counting,
    factor_figure,
    figure,
    has_named_levels,
    in_series,
    level_text,
    on_its_scale,
    one_unit,
    spoken,
    step_of,
    the_event,
    the_others,
    whose,
    with_unit,
)

Parts = list[str | Gap]


def slope_sentence(scene: Scene) -> SentenceTask | None:
    study = scene.study
    if not (slopes := [x for x in plain_slopes(study) if _has_a_sign(scene, estimate(x.code))]):
        return None
    x = scene.pick(slopes)
    b, step = estimate(x.code), scene.natural_step(x)
    opening: Parts
    per = rough = ""
    if x.logged:
        percent = Gap("percent", "step", '"percent"')
        opening = ["When ", _subject(x), " is higher by one ", percent, ", "]
        change, rough = f"np.log(1.01) * {b}", f"{b} / 100"
        worked = "One percent more adds log(1.01) to the log. That times the coefficient"
    elif step == 1 and _is_plain(x.unit):
        opening = [
            "For each extra ",
            Gap(one_unit(x), "unit", literal(x.unit)),
            " of ",
            _named(x),
            ", ",
        ]
        change, per, worked = b, x.unit, "The coefficient"
    else:
        opening = ["When ", _subject(x), f" is higher by {step_of(step, x)}, "]
        change = b if step == 1 else f"{literal(step)} * {b}"
        worked = "The coefficient" + f" times {literal(step)}" * (step != 1)
    value = scene.value(change)
    moves = Gap("rises" if value > 0 else "falls", "comparison", "hidden.direction()")
    if study.family is ModelFamily.LOGISTIC:
        claim: Parts = ["the model multiplies the ", Gap("odds", "scale", '"odds"')]
        claim += [f" {the_event(study)} by ", _ratio(scene, change, rough)]
        hint = "The coefficient adds to a logarithm. Of what? And what does adding to a log do?"
    elif study.multiplies:
        size = _ratio(scene, change, rough, percent=True)
        claim = [*_expected(study), " ", moves, " by about ", size]
        hint = "Adding to a log multiplies. Turn the change into a ratio, or into a percentage."
    else:
        claim = [*_expected(study), " ", moves, " by about ", _size(scene, change, per, rough)]
        hint = "Say the direction once. If your verb says which way, what is left for the number?"
    ask = f"Complete the sentence about the coefficient of {on_its_scale(x)}. "
    if x.logged:
        # "When log x is higher by one unit" is true too, but only says the coefficient again.
        ask += f"Speak of {spoken(x)} itself, and not of its log. "
        hint = "What kind of step in a variable always adds the same amount to its log? " + hint
    parts = [*opening, *claim, *_holding(study, x), "."]
    return SentenceTask(
        name="slope_in_words",
        title="A slope in words" if len(study.terms) > 1 else "The slope in words",
        ask=ask + _guide(parts, study),
        hint=hint,
        parts=parts,
        worked=f"{worked} is {figure(value, 4)}{_exponentiated(study, value)}.",
        printout=Printout.COEFFICIENTS,
    )


def group_sentence(scene: Scene) -> SentenceTask | None:
    study = scene.study
    if not (options := [each for each in _gaps(study) if _has_a_sign(scene, each[2])]):
        return None
    factor, level, b, within = scene.pick(options)
    value = scene.value(b)
    these, those = f"{study.nouns} {whose(factor, level)}", whose(factor, factor.levels[0])
    claim: Parts
    if study.family is ModelFamily.LOGISTIC:
        claim = [f"For {these}, the model puts the ", Gap("odds", "scale", '"odds"')]
        claim += [f" {the_event(study)} at ", _ratio(scene, b)]
        claim.append(f" times what it gives for those {those}")
    else:
        size = _ratio(scene, b, percent=True) if study.multiplies else _size(scene, b)
        way = Gap("higher" if value > 0 else "lower", "comparison", "hidden.direction()")
        claim = [f"For {these}, ", *_expected(study), " is about ", size, " ", way]
        claim.append(f" than for those {those}")
    hint = "A group's coefficient is not its mean. It compares the group with the reference group"
    hint += ", on a log scale." if study.multiplies else "."
    worked = f"The group's coefficient is {figure(value, 4)}"
    for other, at in within.items():
        claim[0] = f"Where {other.words} is {level_text(at)}, f{str(claim[0])[1:]}"
        hint += " With an interaction, that coefficient is only part of the gap."
        worked = f"The group's coefficient and its interaction add up to {figure(value, 4)}"
    parts = [*claim, *_holding(study, factor, *within), "."]
    return SentenceTask(
        name="groups_in_words",
        title="Two groups in words",
        ask=f"Complete the sentence about {factor.words}. {_guide(parts, study)}",
        hint=hint,
        parts=parts,
        worked=f"{worked}{_exponentiated(study, value)}.",
        printout=Printout.COEFFICIENTS,
    )


def _gaps(study: Study) -> Iterator[tuple[Variable, Level, str, dict[Variable, Level]]]:
    """Yield a factor and a level, code for its gap from the reference, and where that holds."""
    for factor in plain_factors(study):
        for level in factor.levels[:0:-1]:
            yield factor, level, estimate(factor.coefficient(level)), {}
    for factor, other in plain_pairs(study):
        for level, at in itertools.product(factor.levels[:0:-1], other.levels[1:]):
            extra = crossed(study, {factor: level, other: at})
            yield factor, level, f"{estimate(factor.coefficient(level))} + {extra}", {other: at}


def interaction_sentence(scene: Scene) -> SentenceTask | None:
    study = scene.study
    if not (pairs := [(x, z) for x, z in plain_pairs(study) if z.levels and not x.levels]):
        return None
    x, factor = scene.pick(pairs)
    reference, level = factor.levels[0], scene.pick(factor.levels[:0:-1])
    main, extra = estimate(x.code), crossed(study, {x: None, factor: level})
    unit, per = ("", "") if study.multiplies or x.logged else (study.response.unit, x.unit)
    first, second = (_amount(scene, code, unit, per) for code in (main, f"{main} + {extra}"))
    scale = {ModelFamily.LOGISTIC: "log odds", ModelFamily.POISSON: "log"}.get(study.family)
    on_scale = f"on the {scale} scale, " if scale else ""
    claim: Parts
    if _can_be_a_blank(factor):
        claim = [f"In the default coding, and {on_scale}" if scale else "In the default coding, "]
        claim += [f"the coefficient of {on_its_scale(x)}, ", first, ", is the slope for "]
        claim += [f"{study.nouns} whose {factor.words} is ", _reference(factor)]
        claim += [f"; for those {whose(factor, level)}, the slope is ", second, "."]
    else:
        claim = [capital(f"{on_scale}the slope for {on_its_scale(x)} is "), first]
        claim += [f" among {study.nouns} {whose(factor, reference)}, and ", second]
        claim += [f" among those {whose(factor, level)}."]
    return SentenceTask(
        name="slopes_in_words",
        title="A slope for each group",
        ask=f"The interaction lets the slope for {on_its_scale(x)} depend on {factor.words}. "
        "Complete the sentence, and keep each slope's sign.",
        hint="Write out the fitted equation for one group at a time, and collect everything that "
        f"multiplies {on_its_scale(x)}.",
        parts=claim,
        worked=f"The reference group's slope is the main effect, {figure(scene.value(main), 4)}. "
        f"The other group adds its interaction, {figure(scene.value(extra), 4)}, to that.",
        printout=Printout.COEFFICIENTS,
    )


def intercept_sentence(scene: Scene) -> SentenceTask | None:
    study = scene.study
    if study.multiplies or len(study.predictors) > 1 or (x := study.predictors[0]).logged:
        return None
    where: Parts
    if x.levels:
        if not _can_be_a_blank(x):
            return None
        where = [f"{x.words} is ", _reference(x)]
        hint = "Which group has no coefficient of its own?"
    else:
        where = [_named(x), " is ", Gap("zero", "level", f"hidden.amount(0{_units(x.unit)})")]
        hint = (
            "Where does the slope add nothing? Give the intercept as it is, however odd it looks."
        )
    intercept = _amount(scene, estimate("Intercept"), study.response.unit)
    opening: Parts = ["The intercept, ", intercept, ", is ", *_expected(study)]
    return SentenceTask(
        name="intercept_in_words",
        title="The intercept in words",
        ask="Complete the sentence about the intercept"
        + ", as statsmodels codes the groups by default" * bool(x.levels)
        + ".",
        hint=hint,
        parts=[*opening, f" of {study.nouns} whose ", *where, "."],
        worked="The intercept is what is left of the equation when every other term is zero.",
        printout=Printout.COEFFICIENTS,
    )


def r_squared_sentence(scene: Scene) -> SentenceTask | None:
    study, y = scene.study, scene.study.response
    if not study.is_linear:
        return None
    key = f"hidden.share(fit.rsquared{following('fit.rsquared')})"
    share = Gap(f"{figure(100 * study.fit.rsquared)}%", "number", key)
    spread = Gap("variation", "term", '"variation"')
    subject: str | Gap = on_its_scale(y) if y.logged else _subject(y)
    return SentenceTask(
        name="r_squared_in_words",
        title="R² in words",
        points=1,
        ask="Complete the sentence about R². Give it as a share or as a percentage.",
        hint="R² compares two sums of squares. What does a sum of squares measure, and of which "
        "variable?",
        parts=["The model accounts for about ", share, " of the ", spread, " in ", subject, "."],
        worked="R² is the share of the response's sum of squares that the fitted values take up.",
        printout=Printout.GOODNESS,
    )


def new_case_sentence(scene: Scene) -> SentenceTask | None:
    study, y, case = scene.study, scene.study.response, scene.new_case(2)
    if study.multiplies:
        return None
    values = literal({variable.column: value for variable, value in case.items()})
    steps = [f"low, high = hidden.prediction_ends(fit, {values}{_units(y.unit)})"]
    low, high = (
        Gap(_measured(figure(scene.value(f"{end}.value", steps), 4), y), "number", end)
        for end in ("low", "high")
    )
    return SentenceTask(
        name="one_more_in_words",
        title=f"One more {study.noun}",
        ask=f"Take {a_case(study, case)}. Compute both 95% intervals there, and complete the "
        "sentence.",
        hint="`.get_prediction(...).summary_frame()` has both. Is the question about an average?",
        steps=steps,
        parts=[
            f"For the {y.words} of this one {study.noun}, the right 95% interval is the ",
            Gap("prediction", "description", '"prediction interval"'),
            *(" interval. It runs from ", low, " to ", high, ", and is "),
            *(Gap("wider", "comparison", '"wider"'), " than the interval for the mean."),
        ],
    )


def probability_sentence(scene: Scene) -> SentenceTask | None:
    study, case = scene.study, scene.new_case(2)
    if study.family is not ModelFamily.LOGISTIC:
        return None
    steps = [f"p = fit.predict({new_row(case)}).iloc[0]"]
    p = scene.value("p", steps)
    equation, total = equation_at(study, case)
    logs = '"log-odds": np.log(p / (1 - p))'
    odds = f'hidden.amount(p / (1 - p), mistakes={{"probability": p, {logs}}})'
    share = f'hidden.share(p, mistakes={{"odds": p / (1 - p), {logs}}})'
    return SentenceTask(
        name="odds_in_words",
        title="Odds and probability",
        ask=f"Take {a_case(study, case)}, and complete the sentence with two numbers.",
        hint="The equation gives the log of the odds. Odds of 3 mean three for and one against.",
        steps=steps,
        parts=[
            f"For this {study.noun}, the odds {the_event(study)} are ",
            *(Gap(figure(p / (1 - p)), "number", odds), ", which is a probability of "),
            *(Gap(figure(p), "number", share), "."),
        ],
        worked=f"The log odds are {equation} = {figure(total, 4)}. Their exponential is the odds, "
        "and the probability is odds / (1 + odds).",
        printout=Printout.COEFFICIENTS,
    )


def confidence_sentence(scene: Scene) -> SentenceTask | None:
    study = scene.study
    if not (slopes := plain_slopes(study)):
        return None
    x = scene.pick(slopes[::-1])
    unit, per = ("", "") if study.multiplies or x.logged else (study.response.unit, x.unit)
    steps = [f"low, high = fit.conf_int().loc[{literal(x.code)}]"]
    is_elasticity = x.logged and study.multiplies and study.family is not ModelFamily.LOGISTIC
    slope = 'hidden.either("slope", "elasticity")' if is_elasticity else '"slope"'
    low, high = (
        Gap(
            figure(scene.value(end, steps), 4), "number", f"hidden.amount({end}{_units(unit, per)})"
        )
        for end in ("low", "high")
    )
    return SentenceTask(
        name="interval_in_words",
        title="An interval in words",
        ask=f"Find the 95% interval for the coefficient of {on_its_scale(x)}, and complete the "
        "sentence." + " Do not exponentiate." * study.multiplies,
        hint="`conf_int()` has a row for each coefficient. Which single, unknown number is the "
        "interval about?",
        steps=steps,
        parts=[
            *(
                f"For {on_its_scale(x)}, we are 95% ",
                Gap("confident", "description", '"confident"'),
            ),
            *(" that the ", Gap("true slope", "term", slope)),
            *(" lies between ", low, " and ", high, "."),
        ],
        worked="The interval is about the slope in the population. The sample's slope is known.",
        printout=Printout.INTERVALS,
    )


def _has_a_sign(scene: Scene, code: str) -> bool:
    """In a balanced design a coefficient can be exactly zero, and then has no direction."""
    return bool(abs(scene.value(code)) > 1e-9 * scene.study.fit.bse.min())


def _can_be_a_blank(factor: Variable) -> bool:
    """A single letter or a sign is too easily read as something else."""
    return has_named_levels(factor) and all(
        len(name) > 2 and name.isalpha() for name in map(str, factor.levels)
    )


def _reference(factor: Variable) -> Gap:
    column, level = literal(factor.column), factor.levels[0]
    return Gap(str(level), "group", f"hidden.group({column}, {literal(level)}, reference=True)")


def _named(variable: Variable) -> Gap:
    return Gap(variable.words, "variable", literal(variable.column))


def _subject(variable: Variable) -> Gap:
    return Gap(spoken(variable), "variable", literal(variable.column))


def _expected(study: Study) -> Parts:
    # Undoing the log of a fitted value gives a median and not a mean.
    lead = "the predicted " if study.response.logged else "the expected "
    return [lead + counting(study), _named(study.response)]


def _is_plain(unit: str) -> bool:
    """Say whether "each extra UNIT" is English, as it is not for "1000 lbs" or "percent"."""
    return unit[:1].isalpha() and unit != "percent"


def _units(unit: str, per: str = "") -> str:
    if not unit:
        return ""
    return f", {literal(unit)}" + (f", per={literal(per)}" if per else "")


def _measured(number: str, variable: Variable) -> str:
    return with_unit(number, variable) if _is_plain(variable.unit) else number


def _amount(scene: Scene, code: str, unit: str, per: str = "") -> Gap:
    shown = figure(scene.value(code))
    key = f"hidden.amount({code}{_units(unit, per)}{following(code)})"
    return Gap(shown if per or not unit else _measured(shown, scene.study.response), "number", key)


def _size(scene: Scene, code: str, per: str = "", rough: str = "") -> Gap:
    y = scene.study.response
    also = f", also=[{rough}]" if rough else ""
    unit = "percentage points" if y.unit == "percent" else y.unit
    key = f"hidden.size({code}{_units(unit, per)}{also}{following(code)})"
    return Gap(_measured(figure(abs(scene.value(code))), y), "number", key)


def _ratio(scene: Scene, code: str, rough: str = "", *, percent: bool = False) -> Gap:
    ratio = f"np.exp({code})"
    value = scene.value(ratio)
    also = f", also=[1 + {rough}, np.exp({rough})]" if rough else ""
    shown = f"{figure(abs(100 * (value - 1)))}%" if percent else factor_figure(value)
    return Gap(shown, "ratio", f"hidden.ratio({ratio}{also}{following(ratio)})")


def _exponentiated(study: Study, value: float) -> str:
    return f", whose exponential is {factor_figure(math.exp(value))}" if study.multiplies else ""


def _holding(study: Study, *varying: Variable) -> Parts:
    if not (others := study.others(*varying)):
        return []
    key = f"hidden.holding({', '.join(literal(each.column) for each in others)})"
    return [", ", Gap(f"holding {the_others(study, *varying)} fixed", "condition", key)]


def _guide(parts: Parts, study: Study) -> str:
    """Say what each blank takes, since a sentence with so many has few words left to show it."""
    gaps = [part for part in parts if isinstance(part, Gap)]
    ratio = "a number" if study.family is ModelFamily.LOGISTIC else "a percentage"
    takes = {
        "comparison": "a direction",
        "step": "a kind of step",
        "scale": "a quantity",
        "ratio": ratio,
    }
    return f"The blanks take {in_series(takes.get(gap.kind, f'a {gap.kind}') for gap in gaps)}."


TEMPLATES = (
    Template(
        slope_sentence, taught((2, "four numbers"), several=(6, "Holding"), logs=(8, "Percent"))
    ),
    Template(group_sentence, taught((6, "indicator"))),
    Template(interaction_sentence, always(6, "An interaction")),
    Template(intercept_sentence, always(1, "slope mean")),
    Template(r_squared_sentence, always(2, "four numbers")),
    Template(probability_sentence, always(10, "odds")),
    Template(confidence_sentence, always(4, "confidence interval for the slope")),
    Template(new_case_sentence, always(4, "prediction interval")),
)
