"""Invented settings, and tables simulated in them. None shares a table or a subject with a unit.

A model is written in roles, which each story fills with columns of its own:

    y, log(y), yes, count, rate    the response, which also settles the family
    x, z, w, log(x), x^2           numbers
    g, h                           factors of three levels and of two
    x:g                            an interaction
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from autograder.bank.standalone import PRINTED_DIGITS
from autograder.bank.study import ModelFamily, Outcome01, Study, Variable
from autograder.bank.wording import figure
from course.errors import CourseError

_PART = r"(?:[xzwgh]|log\([xzw]\))"
_TERM = rf"(?:[xzw]\^2|{_PART}(?::{_PART})*)"
_MODEL = re.compile(rf"(y|log\(y\)|yes|count|rate)~({_TERM}(?:\+{_TERM})*)")
_FAMILIES = {"yes": ModelFamily.LOGISTIC, "count": ModelFamily.POISSON, "rate": ModelFamily.POISSON}


@dataclass(frozen=True)
class Measured:
    words: str
    unit: str
    low: float
    high: float
    sign: int = 1  # of its link with the response

    @property
    def places(self) -> int:
        return 0 if self.high - self.low > 25 else 1


@dataclass(frozen=True, eq=False)
class Story:
    noun: str
    nouns: str
    numbers: Mapping[str, Measured]  # by role
    factors: Mapping[str, tuple[str, tuple[str, ...]]]
    event: tuple[str, str]  # its column, and what follows "the odds"
    count: str

    def variable(self, role: str) -> Variable:
        if role in self.factors:
            words, levels = self.factors[role]
            return Variable(words, words, levels=levels)
        measured = self.numbers[role]
        # The column takes the last word, so that "time" is read as "travel time".
        return Variable(measured.words.split()[-1], measured.words, measured.unit)


STORIES = (
    Story(
        "apartment",
        "apartments",
        {
            "y": Measured("rent", "dollar", 600, 2200),
            "x": Measured("floor area", "m²", 30, 120),
            "z": Measured("commute", "minute", 5, 60, -1),
            "w": Measured("age", "year", 2, 70, -1),
        },
        {"g": ("district", ("Harbor", "Market", "Park")), "h": ("heating", ("electric", "gas"))},
        ("balcony", "of having a balcony"),
        "inquiries",
    ),
    Story(
        "plant",
        "plants",
        {
            "y": Measured("harvest", "g", 400, 1800),
            "x": Measured("sunlight", "hour", 3, 11),
            "z": Measured("height", "cm", 50, 160),
            "w": Measured("spacing", "cm", 30, 90),
        },
        {"g": ("soil", ("clay", "loam", "sand")), "h": ("bed", ("greenhouse", "outdoor"))},
        ("prize", "of winning a prize"),
        "flowers",
    ),
    Story(
        "delivery",
        "deliveries",
        {
            "y": Measured("travel time", "minute", 15, 75),
            "x": Measured("distance", "km", 2, 18),
            "z": Measured("load", "kg", 4, 45),
            "w": Measured("driver experience", "year", 1, 15, -1),
        },
        {"g": ("vehicle", ("bicycle", "scooter", "van")), "h": ("shift", ("evening", "morning"))},
        ("late", "of arriving late"),
        "stops",
    ),
    Story(
        "car",
        "cars",
        {
            "y": Measured("price", "euro", 5000, 24000),
            "x": Measured("age", "year", 1, 14, -1),
            "z": Measured("length", "cm", 360, 490),
            "w": Measured("repair time", "hour", 2, 40, -1),
        },
        {"g": ("fuel", ("diesel", "hybrid", "petrol")), "h": ("gearbox", ("automatic", "manual"))},
        ("sold", "of selling within a week"),
        "offers",
    ),
    Story(
        "trout",
        "trout",
        {
            "y": Measured("weight", "g", 200, 900),
            "x": Measured("length", "cm", 24, 44),
            "z": Measured("water depth", "m", 1, 9),
            "w": Measured("altitude", "m", 200, 1400, -1),
        },
        {"g": ("river", ("Alder", "Birch", "Cedar")), "h": ("origin", ("hatchery", "wild"))},
        ("spawned", "of spawning"),
        "parasites",
    ),
    Story(
        "runner",
        "runners",
        {
            "y": Measured("race time", "minute", 40, 76),
            "x": Measured("training distance", "km", 10, 70, -1),
            "z": Measured("age", "year", 18, 62),
            "w": Measured("weight", "kg", 52, 92),
        },
        {"g": ("club", ("Falcons", "Harriers", "Otters")), "h": ("surface", ("road", "trail"))},
        ("stopped", "of stopping to walk"),
        "rests",
    ),
)


def model_of(study: Study) -> str:
    """Write a study's model in roles. Predictors for which no role is left are dropped."""
    special = sorted(study.predictors, key=lambda v: (study.stands_alone(v), not v.logged))
    plain = [each for each in special if study.stands_alone(each) and not each.levels]
    numeric = [each for each in special if not each.levels]
    numeric = numeric[:2] + (plain[:1] if plain and plain[0] not in numeric[:2] else numeric[2:3])
    roles = {
        v: f"log({role})" if v.logged else role for v, role in zip(numeric, "xzw", strict=False)
    }
    free = ["g", "h"]
    for factor in [each for each in special if each.levels][:2]:
        roles[factor] = free.pop(0 if len(factor.levels) > 2 else -1)
    terms = [*roles.values(), *(f"{role}^2" for v, role in roles.items() if v.squared)]
    terms += [":".join(map(roles.__getitem__, t)) for t in study.interactions if set(t) <= {*roles}]
    response = {
        ModelFamily.LINEAR: "log(y)" if study.response.logged else "y",
        ModelFamily.LOGISTIC: "yes",
        ModelFamily.POISSON: "rate" if study.exposure else "count",
    }[study.family]
    return f"{response} ~ {' + '.join(terms)}"


@lru_cache(maxsize=256)
def simulated_study(story: Story, model: str, seed: int) -> Study:
    response, terms = parts_of(model)
    rng = np.random.default_rng([seed, *model.encode()])
    size = int(rng.integers(40, 120)) * (3 if response == "yes" else 1) + 20 * (len(terms) - 1)
    shared = rng.uniform(-1, 1, size)
    variables: dict[str, Variable] = {}
    effects, columns = {}, {}
    for term in (term for term in terms if re.fullmatch(_PART, term)):
        role = term.removeprefix("log(")[0]
        each = replace(story.variable(role), logged=term != role, squared=f"{role}^2" in terms)
        if each.levels:
            drawn = rng.permutation(size) % len(each.levels)
            gaps = np.append(0, rng.permutation([0.7, -0.6, 1.3]))
            columns[each.column], effect = np.array(each.levels)[drawn], gaps[drawn]
        else:
            measured, place = story.numbers[role], 0.3 * shared + 0.7 * rng.uniform(-1, 1, size)
            columns[each.column] = _between(measured, place)
            if each.squared:
                place = 0.6 - 1.5 * (place - rng.uniform(0.2, 0.6)) ** 2
            effect = measured.sign * rng.uniform(1, 2.2) * place
        variables[term], effects[term] = each, effect
    crossed = [term.split(":") for term in terms if ":" in term]
    products = [np.prod([effects[part] for part in term], axis=0) for term in crossed]
    signal = sum(effects.values()) + rng.choice([-0.6, 0.6]) * np.sum(products, axis=0)
    signal = (signal - signal.mean()) / max(1, signal.std())
    y, outcomes = _response(story, response, signal, rng)
    study = Study(
        pd.DataFrame(outcomes | columns),
        _FAMILIES.get(response, ModelFamily.LINEAR),
        y,
        tuple(variables.values()),
        tuple(tuple(variables[part] for part in term) for term in crossed),
        exposure=Variable("weeks", "weeks") if response == "rate" else None,
        event=Outcome01(story.event[1], "1 for yes, 0 for no") if response == "yes" else None,
        noun=story.noun,
        nouns=story.nouns,
    )
    # The coefficients become the printed ones, so that no key rests on a digit that students lack.
    study.fit._results.params[:] = [float(figure(b, PRINTED_DIGITS)) for b in study.fit.params]
    return study


def parts_of(model: str) -> tuple[str, list[str]]:
    """Return a model's response and its terms."""
    found = _MODEL.fullmatch(model.replace(" ", ""))
    terms = found[2].split("+") if found else []
    parts = {part for term in terms for part in term.removesuffix("^2").split(":")}
    roles = [part.removeprefix("log(")[0] for part in parts]
    if not found or parts - {*terms} or len({*roles}) < len(roles):
        raise CourseError(
            f"Practice cannot be made for {model!r}. In the notebook's metadata, give `practice` "
            'a model such as "y ~ x + g + x:g", the name of a shipped unit, or false.'
        )
    return found[1], terms


def _between(measured: Measured, place: np.ndarray) -> np.ndarray:
    """Map −1 and 1 to the ends of its range."""
    values = measured.low + (measured.high - measured.low) * (place + 1) / 2
    return np.asarray(values).round(measured.places)


def _response(
    story: Story, role: str, signal: np.ndarray, rng: np.random.Generator
) -> tuple[Variable, dict[str, np.ndarray]]:
    if role == "yes":
        odds, name = np.exp(1.2 * signal + rng.uniform(-0.6, 0.6)), story.event[0]
        return Variable(name, name), {name: rng.binomial(1, odds / (1 + odds))}
    if role in _FAMILIES:
        weeks = rng.integers(1, 5, len(signal)) if role == "rate" else np.ones(len(signal))
        counts = rng.poisson(weeks * rng.uniform(3, 7) * np.exp(0.4 * signal))
        exposure = {"weeks": weeks} if role == "rate" else {}
        words = "number of " * (role == "count") + story.count
        return Variable(story.count, words), {story.count: counts} | exposure
    y, measured = story.variable("y"), story.numbers["y"]
    noisy = signal + rng.normal(0, rng.uniform(0.4, 0.9), len(signal))
    if role == "y":
        return y, {y.column: _between(measured, noisy / 2.6)}
    logs = np.log([measured.low, measured.high])
    return replace(y, logged=True), {y.column: np.exp(logs.mean() + np.ptp(logs) * noisy / 5)}
