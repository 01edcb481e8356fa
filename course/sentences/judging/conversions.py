"""Notice a sentence that is true but not as asked: for another step, or on another scale."""

import math
from collections.abc import Iterator, Sequence

from course.sentences.judging import digits
from course.sentences.judging.wanted import Wanted
from course.sentences.meanings import Term
from course.sentences.reading import Reading


def converted_blanks(readings: Sequence[Reading], blanks: Sequence[Wanted]) -> set[int]:
    """Return the places of blanks that are each wrong alone, but may be right together."""
    return (
        _for_another_step(readings, blanks)
        | _for_a_compounded_step(readings, blanks)
        | _on_another_scale(readings, blanks)
    )


def _for_a_compounded_step(readings: Sequence[Reading], blanks: Sequence[Wanted]) -> set[int]:
    """With logarithms there are many right numbers for "10 percent", so none is called wrong."""
    for step, asked in enumerate(blanks):
        unit = next((own.id for own in asked.own if own.kind == "unit"), "")
        if not unit or not _is_another_step(readings[step].terms, unit, asked):
            continue
        for place, wanted in enumerate(blanks):
            form, value = wanted.slot.form, wanted.slot.value or 0.0
            if form == "ratio" or (unit == "percent" and form in ("size", "amount")):
                as_asked = [value, 100 * wanted.slot.change] if form == "ratio" else [value]
                if not _gives(readings[place], as_asked):
                    return {step, place}
    return set()


def _is_another_step(terms: Sequence[Term], unit: str, wanted: Wanted) -> bool:
    return any(
        (term.number and "1" not in term.tags)
        or "sd" in term.tags
        or any(wanted.setting.words.size_of(sense.id, unit) for sense in term.senses)
        for term in terms
    )


def _on_another_scale(readings: Sequence[Reading], blanks: Sequence[Wanted]) -> set[int]:
    """ "The log odds rise by 0.41" says what "the odds rise by 50%" does."""
    for named, asked in enumerate(blanks):
        if asked.slot.form != "words" or asked.tags.isdisjoint({"y", "a_statistic"}):
            continue
        logs = {"log", "log_odds"}
        said = {tag for term in readings[named].terms for tag in term.tags}
        logged = bool(logs & {*asked.qualifiers, *(own.id for own in asked.own)})
        if logged == bool(logs & said) or "probability" in said:
            continue
        for place, wanted in enumerate(blanks):
            value, tags = wanted.slot.value, {tag for t in readings[place].terms for tag in t.tags}
            if not value or wanted.slot.form not in ("ratio", "size", "amount"):
                continue
            if wanted.slot.form == "ratio" and not logged:
                multiplied = "times" in tags or "multipl" in wanted.frames[0]
                others = [] if multiplied or "percent" in tags else [math.log(value)]
            else:
                ratio = math.exp(min(value, 50))
                others = [ratio, 100 * (ratio - 1)] if logged else []
            if _gives(readings[place], others):
                return {named, place}
    return set()


def _gives(reading: Reading, numbers: Sequence[float]) -> bool:
    typed = [abs(value) for term in reading.terms if term.number for value in term.number.readings]
    return any(digits.agrees(value, abs(number)) for value in typed for number in numbers)


def _for_another_step(readings: Sequence[Reading], blanks: Sequence[Wanted]) -> set[int]:
    """Find a step and a rate such as "10 hours ... 64.3"."""
    found: set[int] = set()
    for place, (reading, wanted) in enumerate(zip(readings, blanks, strict=True)):
        if not (wanted.per and wanted.slot.value) or wanted.slot.form == "direction":
            continue
        rate = abs(wanted.slot.value)
        typed = [
            abs(value) for term in reading.terms if term.number for value in term.number.readings
        ]
        if any(digits.agrees(value, rate) for value in typed):
            continue
        # The step is in the blank that asks for the unit, or follows "per" beside the number.
        steps = {place: [term for term in reading.terms if "under" in term.place]}
        for other, asked in enumerate(blanks):
            if wanted.per in [meaning.id for meaning in asked.own]:
                steps[other] = list(readings[other].terms)
        for other, terms in steps.items():
            if any(
                digits.agrees(value, rate * step)
                for step in _steps(terms, wanted)
                for value in typed
            ):
                found |= {place, other}
    return found


def _steps(terms: Sequence[Term], wanted: Wanted) -> Iterator[float]:
    """Yield the sizes, in the key's own unit, of the step that these terms may name."""
    counts = [float(value) for term in terms if term.number for value in term.number.readings]
    yield from counts  # "$1000" has lost its sign by now
    for sense in (sense for term in terms for sense in term.senses):
        if sense.id == wanted.per:
            sizes = [1.0]
        elif sense.id == "sd":
            sizes = [value for name, value in wanted.setting.quantities if name == "sd-predictor"]
        else:
            size = wanted.setting.words.size_of(sense.id, wanted.per)
            sizes = [size] if size else []
        yield from (count * size for count in counts or [1.0] for size in sizes)
