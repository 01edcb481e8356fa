"""When a typed number is the true one, and how it missed when it is not."""

import math
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

MIN_DIGITS = 2
MAX_DIGITS = 8
_ROUNDING_NOISE = Decimal("1e-6")  # what an f-string may print for a sum that is zero


def agrees(typed: Decimal, truth: float, fewest: int = MIN_DIGITS) -> bool:
    """Say whether this is the truth, rounded or cut off at the digits that were given."""
    if not math.isfinite(truth):
        return False
    if truth == 0:
        return abs(typed) < _ROUNDING_NOISE
    exact = Decimal(f"{truth:.12g}")
    if Decimal(f"{typed:.12g}") == exact:  # both tidied, so that 0.59999999999999998 is 0.6
        return True
    if not typed or (typed < 0) != (exact < 0):
        return False
    if len(typed.as_tuple().digits) > MAX_DIGITS:
        typed = _at(typed, typed.adjusted() - MAX_DIGITS + 1, ROUND_DOWN)
    return any(
        _at(exact, place, way) == typed
        for place in _last_places(typed, fewest)
        if abs(place - exact.adjusted()) <= MAX_DIGITS
        for way in (ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN)
    )


def given(typed: Decimal) -> int:
    """Count the digits that are surely significant."""
    return typed.adjusted() - max(_last_places(typed, 1), default=typed.adjusted()) + 1


def just_misses(typed: Decimal, truth: float) -> bool:
    """Say whether only the last digit is off, by a little."""
    places = _last_places(typed, MIN_DIGITS)
    if not typed or not places or not truth:
        return False
    miss = abs(float(typed) - truth)
    return miss < 2 * float(Decimal(1).scaleb(max(places))) and miss < 0.06 * abs(truth)


def point_misplaced(typed: Decimal, truth: float) -> bool:
    return bool(truth) and any(agrees(typed.scaleb(by), truth) for by in (-3, -2, -1, 1, 2, 3))


def digits_swapped(typed: Decimal, truth: float) -> bool:
    sign, digits, exponent = typed.as_tuple()
    swaps = [
        (*digits[:i], digits[i + 1], digits[i], *digits[i + 2 :])
        for i in range(7)
        if digits[i + 1 :]
    ]
    return len(digits) > 2 and any(
        agrees(Decimal((sign, swapped, int(exponent))), truth) for swapped in swaps
    )


def _last_places(typed: Decimal, fewest: int) -> range:
    """Return the powers of ten at which the number may have been rounded.

    The zeros that end a whole number may or may not be significant.
    """
    _, digits, exponent = typed.as_tuple()
    last = int(exponent)
    zeros = len(digits) - len("".join(map(str, digits)).rstrip("0")) if last >= 0 else 0
    return range(last, min(last + zeros, typed.adjusted() - fewest + 1) + 1)


def _at(value: Decimal, place: int, way: str) -> Decimal:
    return value.quantize(Decimal(1).scaleb(place), rounding=way)
