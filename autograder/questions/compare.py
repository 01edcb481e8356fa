"""When two sets of numbers count as the same, and the mistakes that any number can show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake
from course.check.shapes import Array

# An entry that should be zero is compared with the largest entry, which sets the natural scale.
_NEAR_ZERO = 1e-9


def array(values: Any) -> Array:
    return np.asarray(values, dtype=float).squeeze()


def agree(given: Array | None, wanted: Any, tolerance: float) -> bool:
    """Say whether the shapes are equal and every entry is within a relative tolerance."""
    key = array(wanted)
    if given is None or given.shape != key.shape:
        return False
    scale = np.abs(key[np.isfinite(key)]).max(initial=0.0)
    with np.errstate(all="ignore"):
        return bool(np.allclose(given, key, tolerance, _NEAR_ZERO * scale, equal_nan=True))


def unordered(rows: Array) -> Array:
    """Sort each column, and one that mixes them, which shows whether the rows stayed together.

    Sorting whole rows would not do: rounding error can reorder rows that tie in one column.
    """
    mixed = np.abs(rows) @ np.sqrt(np.arange(2, 2 + rows.shape[1]))
    return np.sort(np.column_stack([rows, mixed]), axis=0)


def same_rows(given: Sequence[Any], wanted: Sequence[Any], tolerance: float) -> bool:
    """Say whether two lists of columns have the same rows, in any order.

    The tolerance is a share of each wanted column's range, or of its size if it is constant.
    """
    if list(map(len, given)) != list(map(len, wanted)):
        return False
    own, key = np.column_stack(given), np.column_stack(wanted)
    low, spread, size = key.min(axis=0), np.ptp(key, axis=0), np.abs(key).max(axis=0)
    unit = np.where(spread > 1e-9 * size, spread, np.where(size, size, 1))
    with np.errstate(all="ignore"):
        gaps = np.abs(unordered((own - low) / unit) - unordered((key - low) / unit))
    return bool(gaps.max() <= tolerance)


def any_number_mistake(
    given: Sequence[Array | None], keys: Sequence[Array], tolerance: float
) -> Mistake | None:
    """Return the mistake that turns each right result into the one given, if there is one."""

    def explains(change: Any, within: float = tolerance) -> bool:
        return all(agree(own, change(key), within) for own, key in zip(given, keys, strict=True))

    if explains(np.abs):
        return common.SIGN_LOST
    if explains(np.negative):
        return common.SIGN_REVERSED
    if all(((key >= 0) & (key <= 1)).all() for key in keys) and explains(lambda key: 100 * key):
        return common.PERCENTAGE
    # Zero is every small number rounded, and more likely a placeholder than a result.
    not_zero = any(own is not None and own.any() for own in given)
    if not_zero and any(explains(lambda key, d=d: key.round(d), 1e-12) for d in range(9)):
        return common.ROUNDED
    return None
