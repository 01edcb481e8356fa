"""Is an answer the right kind of thing? Each function returns what is amiss, or ""."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course.check.answers import Answer, Function, Model, Numbers, Other, Plot, Table, Text

Array = NDArray[np.float64]
NOT_FINITE = (
    "It holds NaN or infinity. Look for a division by zero, the square root of a negative number, "
    "or two Series whose indexes do not line up."
)
_NOT_FITTED = (
    *("OLS", "WLS", "GLS", "GLM", "Logit", "Probit", "Poisson", "NegativeBinomial"),
    *("LinearRegression", "LogisticRegression", "PoissonRegressor"),
)


def as_array(answer: Answer) -> Array | None:
    """Return the answer's numbers, whatever holds them. A row or a column counts as a vector."""
    if isinstance(answer, Numbers):
        return np.array(answer.values, dtype=float).reshape(answer.shape).squeeze()
    if isinstance(answer, Table) and answer.numeric:
        return np.array(list(answer.numeric.values()), dtype=float).T.squeeze()
    return None


def converged(given: Array | None, wanted: ArrayLike, within: float = 1e-4) -> bool:
    """Say whether an iteration came close enough. Its error is as large in the small entries."""
    key = np.asarray(wanted, dtype=float)
    if given is None or given.shape != key.shape:
        return False
    return bool((np.abs(given - key) <= within * np.abs(key).max(initial=0)).all())


def in_words(answer: Answer) -> str:
    """Name the kind of thing that an answer is."""
    match answer:
        case Numbers(shape=shape):
            return shape_in_words(np.empty(shape, dtype=bool).squeeze().shape)
        case Table(columns=columns, rows=rows):
            return f"a table of {rows} by {len(columns)}"
        case Other("NoneType"):
            return "`None`"
        case Other(type_name):
            return f"a Python `{type_name}`"
    kinds = {Text: "text", Model: "a fitted model", Plot: "a plot", Function: "a function"}
    return kinds.get(type(answer), "nothing")


def shape_in_words(shape: Sequence[int]) -> str:
    if len(shape) <= 1:
        return f"{shape[0]} numbers" if shape else "a single number"
    return f"a matrix of {' by '.join(map(str, shape))}"


def numbers(answer: Answer, shape: Sequence[int] = ()) -> str:
    array = as_array(answer)
    if array is None or array.shape != tuple(shape):
        advice = " Did you leave the `()` off a call?" if isinstance(answer, Function) else ""
        if _holds_more_than_numbers(answer):
            advice = " Part of it is not a number: look for text, or for parts of unequal length."
        elif answer == Other("NoneType"):
            advice = " `print(...)` shows a value but gives `None`, so keep it out of the answer."
        return f"It should be {shape_in_words(shape)}, but it is {in_words(answer)}.{advice}"
    return "" if np.isfinite(array).all() else NOT_FINITE


def _holds_more_than_numbers(answer: Answer) -> bool:
    if isinstance(answer, Other):
        return answer.type_name in ("ndarray", "Series", "list", "tuple")
    return isinstance(answer, Table) and bool(answer.textual)


def table(answer: Answer, columns: Sequence[str]) -> str:
    if not isinstance(answer, Table):
        return f"It should be a DataFrame, but it is {in_words(answer)}."
    absent = [f"`{name}`" for name in columns if name not in answer.columns]
    return f"The table has no column named {' or '.join(absent)}." if absent else ""


def model(answer: Answer) -> str:
    match answer:
        case Model():
            return ""
        case Other(name) if name in _NOT_FITTED:
            return "The model is set up but not yet fitted. Add `.fit()`."
        case Other("Summary"):
            return "This is the model's summary. Keep the fitted model itself, before `.summary()`."
        case Function():
            return "This is a function, not its result. Did you leave the `()` off `.fit()`?"
    return f"It should be a model fitted with statsmodels, but it is {in_words(answer)}."


def plot(answer: Answer) -> str:
    if not isinstance(answer, Plot):
        return (
            f"It should be the plot's axes, the `ax` of `fig, ax = plt.subplots()`, but it is "
            f"{in_words(answer)}."
        )
    if not answer.points and not answer.lines:
        return (
            "Nothing is drawn on these axes. Keep the axes that you drew on, before `plt.show()`."
        )
    return ""


def function(answer: Answer) -> str:
    if isinstance(answer, Function):
        return ""
    return (
        f"It should be a function, but it is {in_words(answer)}. Did a line assign something else "
        "to the same name? If so, rename that and run the cell with the `def` again."
    )
