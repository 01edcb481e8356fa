"""The numbers of a fit, by name: one of them is often what a wrong number really is."""

import itertools
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import special, stats

from course.sentences.judging.sentence_key import FitFacts, Quantity

_SCALES = {"Logit": "odds", "Log": "rate", "Poisson": "rate", "NegativeBinomial": "rate"}
_LARGEST_LOG = 50  # beyond this, a coefficient is no logarithm of anything that is reported


@lru_cache(maxsize=32)
def facts_of(fit: Any) -> FitFacts:
    """Describe a fit. Its most confused numbers come first, and mistakes.toml describes each."""
    model = fit.model
    design = np.asarray(model.exog)
    # A negative binomial lists its dispersion after the coefficients.
    names = tuple(model.exog_names[: design.shape[1]])
    estimates = dict(zip(names, np.asarray(fit.params), strict=False))
    kinds = {name: _kind(name, x) for name, x in zip(names, design.T, strict=True)}
    responses = tuple(np.atleast_1d(model.endog_names).tolist())
    scale = _scale(model, responses[0])
    coefficients = sorted(
        ((kinds[name], value) for name, value in estimates.items()),
        key=lambda found: found[0] != "intercept",
    )
    sums = list(_sums(estimates, kinds))
    linear = hasattr(fit, "rsquared")
    found = [
        *coefficients,
        *(_ratios([*coefficients, *sums], scale) if scale else ()),
        *(_of_whole_fit(fit) if linear else [("mean-response", np.mean(model.endog))]),
        *sums,
        *_of_each_slope(fit, list(kinds.values()), linear),
        *(_of_spread(fit) if linear else ()),
    ]
    numbers = tuple((name, float(value)) for name, value in found if math.isfinite(value))
    return FitFacts(names, responses, scale, numbers)


def _scale(model: Any, response: str) -> str:
    link = getattr(getattr(model, "family", None), "link", model)
    if scale := _SCALES.get(type(link).__name__.removesuffix("P")):
        return scale
    return "log" if re.match(r"(np\.|numpy\.)?log\(", response) else ""


def _kind(name: str, x: Any) -> str:
    if np.ptp(x) == 0:
        return "intercept"
    if len(_parts(name)) > 1:
        return "interaction"
    return "level-difference" if np.isin(x, (0, 1)).all() else "slope"


def _parts(name: str) -> list[str]:
    """Split `x:g[T.b]` at its colons, but not at one inside a level's label."""
    return re.split(r":(?![^\[]*\])", name)


def _sums(estimates: dict[str, float], kinds: dict[str, str]) -> Iterator[Quantity]:
    """Yield what the coefficients of a factor, or of an interaction, add up to."""
    levels = [name for name in estimates if kinds[name] == "level-difference"]
    for base in (name for name in estimates if kinds[name] == "intercept"):
        yield from (("level-mean", estimates[base] + estimates[name]) for name in levels)
    for one, other in itertools.permutations(levels, 2):
        if one.partition("[")[0] == other.partition("[")[0]:
            yield "level-contrast", estimates[one] - estimates[other]
    for name in (name for name in estimates if kinds[name] == "interaction"):
        mains = [part for part in _parts(name) if part in estimates]
        yield from (("combined-slope", estimates[main] + estimates[name]) for main in mains)


def _ratios(logs: list[Quantity], scale: str) -> Iterator[Quantity]:
    for name, value in (found for found in logs if abs(found[1]) < _LARGEST_LOG):
        if name in ("intercept", "level-mean"):
            yield "odds" if scale == "odds" else "baseline", math.exp(value)
        else:
            yield from (("ratio", math.exp(value)), ("percent-change", 100 * math.expm1(value)))
        if scale == "odds":
            at_zero = name in ("intercept", "level-mean")
            yield "probability" if at_zero else "logistic-of-slope", special.expit(value)


def _of_whole_fit(fit: Any) -> list[Quantity]:
    return [
        ("r-squared", fit.rsquared),
        ("unexplained-share", 1 - fit.rsquared),
        ("sigma", np.sqrt(fit.scale)),
        ("mean-response", np.mean(fit.model.endog)),
    ]


def _of_each_slope(fit: Any, kinds: list[str], linear: bool) -> Iterator[Quantity]:
    design, y = np.asarray(fit.model.exog), np.asarray(fit.model.endog)
    levels = [0.975, 0.95, 0.995]
    reach = stats.t.ppf(levels, fit.df_resid) if fit.use_t else stats.norm.ppf(levels)
    columns = zip(kinds, design.T, np.asarray(fit.params), np.asarray(fit.bse), strict=False)
    slopes = [column[1:] for column in columns if column[0] != "intercept"]
    for x, slope, error in slopes:
        r = np.corrcoef(x, y)[0, 1] if linear else math.nan
        yield from [
            ("correlation", r),
            ("mean-predictor", x.mean()),
            ("standard-error", error),
            ("lower-end", slope - reach[0] * error),
            ("upper-end", slope + reach[0] * error),
            *(("one-standard-error", slope + side * error) for side in (-1, 1)),
            *(("other-level", slope + side * t * error) for t in reach[1:] for side in (-1, 1)),
            ("reversed-slope", r * x.std() / y.std()),
            ("t-statistic", slope / error),
            ("sd-predictor", x.std(ddof=1)),
        ]
        if len(slopes) > 1:
            yield "unadjusted-slope", r * y.std() / x.std()


def _of_spread(fit: Any) -> list[Quantity]:
    return [
        ("sigma-squared", fit.scale),
        ("root-of-sigma", fit.scale**0.25),
        ("mean-absolute-residual", np.abs(fit.resid).mean()),
        ("sd-response", np.std(fit.model.endog, ddof=1)),
        ("rss", fit.ssr),
    ]
