"""Work out what a wrong number is."""

from collections.abc import Iterator
from decimal import Decimal

from course.sentences.judging import digits
from course.sentences.judging.tagging import Tagged
from course.sentences.judging.verdict import BlankVerdict, wrong
from course.sentences.judging.wanted import Wanted

_TELLING = 3  # with fewer digits than this, a near miss is likelier than another quantity


def wrong_number(number: Tagged, wanted: Wanted) -> BlankVerdict:
    """Return the likeliest account of the number that is true of it."""
    return next(_accounts(number, wanted), None) or wrong("wrong-number")


def _accounts(number: Tagged, wanted: Wanted) -> Iterator[BlankVerdict]:
    truth, values = number.truth or wanted.slot.value or 0.0, number.values
    if number.has("opposite"):
        yield wrong("sign-lost" if truth < 0 else "wrong-sign")
    for value in values:
        if digits.given(value) >= _TELLING:
            yield from _other_quantities(value, wanted)
    if number.has("coarse"):
        yield wrong("too-few-digits")
    if any(digits.just_misses(value, truth) for value in values):
        yield wrong("wrong-rounding")
    for value in values:
        yield from _other_quantities(value, wanted)
    if any(digits.point_misplaced(value, truth) for value in values):
        yield wrong("percent-scale" if wanted.slot.form == "share" else "misplaced-point")
    if any(digits.digits_swapped(value, truth) for value in values):
        yield wrong("digit-slip")


def _other_quantities(value: Decimal, wanted: Wanted) -> Iterator[BlankVerdict]:
    catalogue = wanted.setting.catalogue
    described = catalogue.section("quantities")
    for name, other in (*wanted.slot.mistakes.items(), *wanted.setting.quantities):
        if not other or not digits.agrees(abs(value), abs(other)):
            continue
        pair, _ = wanted.names_for(name)
        if known := catalogue.confusion(pair) or catalogue.confusion(name):
            yield BlankVerdict("wrong", *known)
        else:
            what = described.get(name, {}).get("is", name)
            general = catalogue.section("general")["other-quantity"].format(found=what)
            yield BlankVerdict("wrong", general, "-".join(pair.lower().split()))
