"""When two fits are the same model, whatever their coding and the order of their rows."""

import numpy as np

from autograder.questions.compare import same_rows
from course.check.answers import Model, Observations

EXACT = 1e-4  # of a column's range: room for data that were saved with six digits
CONVERGED = 5e-3  # general optimizers stop this far from the maximum
_ALPHA = 0.01  # a GLM takes its alpha typed in, from another fit's summary


def same_model(answer: Model, key: Model) -> bool:
    """Say whether the family, link, response, rows, weights, offset and design are the same."""
    own, wanted = answer.observations, key.observations
    if not (own and wanted and same_family(answer, key) and same_alpha(answer, key)):
        return False
    return rank(own) == rank(wanted) and same_rows(_columns(own), _columns(wanted), EXACT)


def same_family(answer: Model, key: Model) -> bool:
    return (answer.family, answer.link) == (key.family, key.link)


def same_alpha(answer: Model, key: Model) -> bool:
    given, wanted = (each.summary.get("alpha", 0) for each in (answer, key))
    return bool(np.isclose(given, wanted, _ALPHA, _ALPHA / 10))


def same_fitted(answer: Model, key: Model) -> bool:
    own, wanted = answer.observations, key.observations
    assert own and wanted
    return same_rows([own.fitted], [wanted.fitted], _tolerance(key))


def same_estimates(answer: Model, key: Model) -> bool:
    """This tells codings of one model apart. It cannot tell models apart."""
    own, wanted = (
        np.sort([v for n, v in each.estimates.items() if n != "alpha" or n not in each.summary])
        for each in (answer, key)
    )
    if own.shape != wanted.shape:
        return False
    near_zero = _tolerance(key) ** 2 * np.abs(wanted).max(initial=0)
    return bool(np.allclose(own, wanted, _tolerance(key), near_zero))


def rank(seen: Observations) -> float:
    return float(np.round(np.sum(seen.leverages)))


def spread_offset(seen: Observations) -> list[float]:
    """Return the offset about its mean. Exposure in other units only moves the intercept."""
    return (np.array(seen.offset) - np.mean(seen.offset)).tolist() if seen.offset else []


def _tolerance(key: Model) -> float:
    return EXACT if key.family == "linear" else CONVERGED


def _columns(seen: Observations) -> list[list[float]]:
    none = [0.0] * len(seen.response)
    extras = [seen.weights or none, spread_offset(seen) or none]
    return [seen.response, seen.projected, seen.leverages, *extras]
