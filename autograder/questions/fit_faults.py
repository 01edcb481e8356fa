"""Name the way in which a fit differs from the key: the first of its parts that is not the same."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from autograder.questions.compare import same_rows
from autograder.questions.mistakes import common
from autograder.questions.result import Note
from autograder.questions.same_fit import EXACT, rank, same_alpha, same_family, spread_offset
from course.check.answers import Model, Observations
from course.check.describe_fit import basis_of
from course.check.model_words import INTERCEPTS, formula_of, kind_of, term_of, variables_in

_MOST_LEVELS = 30  # of a column that might have been taken as a factor
_MOST_TRIES = 300
_LOGGED = re.compile(r"(?:np\.)?log\(")
_NEEDLESS_LOG = Note("A variable is logged that the question leaves as it is.", "needless log")
_RESCALED = Note(
    "Your response is the right one on another scale. Keep its units, and if it is logged, use "
    "the natural log, `np.log`.",
    "response rescaled",
)
_NO_INTERACTION = Note(
    "Your model has no interaction where the question has one, so one predictor's effect cannot "
    "depend on the other. In a formula `*` adds it.",
    common.TERM_MISSING.name,
)
_INTERACTION = Note(
    "Your model has an interaction that the question does not ask for. In a formula `*` adds one, "
    "and `+` adds a predictor alone.",
    common.EXTRA_TERM.name,
)
_NO_POWER = Note(
    "Your model lacks a power of a predictor. In a formula, write it inside `I(...)`, as in "
    "`I(x**2)`: a bare `x**2` means just `x` there.",
    common.TERM_MISSING.name,
)
_NUMBER_AS_FACTOR = Note(
    "A number went in as a factor, so each of its values has a coefficient of its own. The "
    "question gives it one slope.",
    "number as a factor",
)


def fault_in(answer: Model, key: Model, fit: Any) -> Note:
    own, wanted = answer.observations, key.observations
    if not (same_family(answer, key) and own and wanted):
        said = f"Your fit is {kind_of(answer)}, and the question asks for another kind of model."
        advice = "Check the function that you call, and its `family`."
        return Note(f"{said} {advice}", common.WRONG_FAMILY.name)
    if answer.rows != key.rows:
        cause = "Was a table filtered or replaced on the way?"
        if answer.rows < key.rows:
            cause += " A missing value drops its row, and `dropna()` looks at every column."
        said = f"Your model is fitted to {answer.rows} rows, and the question's to {key.rows}."
        return Note(f"{said} {cause}", "wrong rows")
    with np.errstate(all="ignore"):
        return (
            _in_response(answer, own, wanted, fit)
            or _in_design(answer, own, wanted, fit)
            or _in_weights(own, wanted)
            or _in_alpha(answer, key)
            or _other_model(answer)
        )


def table_of(fit: Any) -> pd.DataFrame:
    """Return the rows that a formula was fitted to, with all their columns. Arrays have none."""
    rows, labels = getattr(fit.model.data, "frame", None), fit.model.data.row_labels
    if not isinstance(rows, pd.DataFrame) or not (len(rows) == len(labels) or rows.index.is_unique):
        return pd.DataFrame()
    return rows if len(rows) == len(labels) else pd.DataFrame(rows.loc[labels])


def _same(given: Any, wanted: Any) -> bool:
    return same_rows([given], [wanted], EXACT)


def _in_response(answer: Model, own: Observations, wanted: Observations, fit: Any) -> Note | None:
    given, y = np.array(own.response), np.array(wanted.response)
    # With as many of one level as of the other, only the predictors show which is which.
    flipped = [1 - y, 1 - np.array(wanted.projected)]
    if np.isin(y, (0, 1)).all() and same_rows([given, own.projected], flipped, EXACT):
        return common.OTHER_LEVEL.note
    if _same(given, y):
        return None
    if np.isin(y, (0, 1)).all() and _same(given, 1 - y):
        return common.OTHER_LEVEL.note
    if _same(np.log(given), y) or _same(np.log1p(given), y):
        return common.LOG_FORGOTTEN.note
    if _same(given, np.log(y)):
        return _NEEDLESS_LOG
    if any(_same(given, column) for column in fit.model.exog.T):
        return common.SWAPPED.note
    if _same((given - given.mean()) / given.std(), (y - y.mean()) / y.std()):
        return _RESCALED
    said = f"The values of your response, `{answer.response}`, are not those in the question."
    return Note(f"{said} Check the column, and the table that it comes from.", "wrong response")


def _in_weights(own: Observations, wanted: Observations) -> Note | None:
    weights, offset = common.WRONG_WEIGHTS.note, common.WRONG_OFFSET.note
    if own.weights and not wanted.weights:
        return Note("Your fit has weights, and the question has none.", weights.mistake)
    if wanted.weights and not own.weights:
        return Note("Your fit gives every row the same weight. Pass the weights.", weights.mistake)
    if wanted.weights and not _same(own.weights, wanted.weights):
        return weights
    if own.offset and not wanted.offset:
        return Note("Your fit has an offset, and the question has none.", offset.mistake)
    if wanted.offset and not _same(spread_offset(own), spread_offset(wanted)):
        return offset
    return None


def _in_alpha(answer: Model, key: Model) -> Note | None:
    said = (
        "Your alpha is not the one that fits these data best. `smf.negativebinomial` estimates "
        "it, while a GLM's family takes it as given, and as 1 by default."
    )
    return None if same_alpha(answer, key) else Note(said, "wrong alpha")


def _other_model(answer: Model, advice: str = "Check the columns that it uses.") -> Note:
    said = f"Your model is `{formula_of(answer)}`, and it is not the one in the question."
    return Note(f"{said} {advice}", "other model")


def _in_design(answer: Model, own: Observations, wanted: Observations, fit: Any) -> Note | None:
    y, given = np.array(wanted.response), [own.response, own.projected, own.leverages]
    if same_rows(given, [y, wanted.projected, wanted.leverages], EXACT):
        return None
    size = rank(own)
    possible = (each for each in _near_misses(fit) if sum(p.shape[1] for p in each[1]) >= size)
    for note, parts in itertools.islice(possible, _MOST_TRIES):
        if parts and np.isfinite(design := np.hstack(parts)).all():
            basis = basis_of(design)
            if same_rows(given, [y, basis @ (basis.T @ y), np.sum(basis**2, axis=1)], EXACT):
                return note
    if size == rank(wanted):
        return _other_model(answer)
    count = "more" if size > rank(wanted) else "fewer"
    return _other_model(answer, f"It has {count} coefficients. Compare the terms one by one.")


def _near_misses(fit: Any) -> Iterator[tuple[Note, list[Any]]]:
    """Yield the design matrices, each as blocks of columns, that are one slip from the key's."""
    names = [term_of(name) for name in fit.model.exog_names[: fit.model.exog.shape[1]]]
    terms = {name: fit.model.exog[:, np.array(names) == name] for name in names}
    predictors = {name: block for name, block in terms.items() if name not in INTERCEPTS}

    def without(name: str) -> list[Any]:
        return [block for other, block in terms.items() if name not in (other, *other.split(":"))]

    for name in terms:
        power = _NO_POWER if "**" in name else common.TERM_MISSING.note
        missing = _NO_INTERACTION if ":" in name else power
        yield (missing if name in predictors else common.NO_INTERCEPT.note), without(name)
        yield common.TERM_MISSING.note, [block for other, block in terms.items() if other != name]
    for name, block in predictors.items():
        if block.shape[1] > 1:
            for scores in _scores(block):
                yield common.FACTOR_AS_NUMBER.note, [*without(name), scores]
        elif _LOGGED.match(name):
            yield common.LOG_FORGOTTEN.note, [*without(name), np.exp(block)]
        else:
            yield _NEEDLESS_LOG, [*without(name), np.log(block)]
            yield _NUMBER_AS_FACTOR, [*without(name), _indicators(pd.Series(block[:, 0]))]
            yield common.EXTRA_TERM.note, [*terms.values(), block**2]
    for (first, one), (second, other) in itertools.combinations(predictors.items(), 2):
        is_power = variables_in(first) == variables_in(second)
        yield (
            (common.EXTRA_TERM.note if is_power else _INTERACTION),
            [*terms.values(), *(one * column[:, None] for column in other.T)],
        )
    for label, column in table_of(fit).items():
        is_number = pd.api.types.is_numeric_dtype(column)
        block = (
            column.to_numpy(float, na_value=np.nan)[:, None] if is_number else _indicators(column)
        )
        yield common.EXTRA_TERM.note, [*terms.values(), block]
        for name, own in predictors.items():
            is_itself = (
                is_number
                and own.shape[1] > 1
                and name.startswith("C(")
                and label in variables_in(name)
            )
            slip = common.FACTOR_AS_NUMBER if is_itself else common.WRONG_VARIABLE
            yield slip.note, [*without(name), block]


def _indicators(column: "pd.Series[Any]") -> Any:
    """With too many levels, return a column that no design can have."""
    if column.nunique() > _MOST_LEVELS:
        return np.full((len(column), 1), np.nan)
    return pd.get_dummies(column).to_numpy(dtype=float)


def _scores(indicators: Any) -> Iterator[Any]:
    """Yield a factor as one column, with its levels numbered in one order after another."""
    levels = indicators.shape[1] + 1
    for order in itertools.islice(itertools.permutations(range(levels)), 24):
        yield order[0] + indicators @ (np.array(order[1:]) - order[0])[:, None]
