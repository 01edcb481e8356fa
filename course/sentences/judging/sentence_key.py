"""A sentence's key, as plain data that can be stored as JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

Form = Literal[
    "words", "amount", "share", "size", "ratio", "direction", "mean_of", "holding", "group"
]
Quantity = tuple[str, float]


@dataclass(frozen=True)
class Slot:
    """The key to one blank."""

    form: Form
    words: tuple[str, ...] = ()  # for a group: its column and its label
    value: float | None = None
    unit: str = ""
    per: str = ""
    mistakes: Mapping[str, float] = field(default_factory=dict)
    also: tuple[float, ...] = ()  # other values that are right too
    reference: bool = False  # this group is the one that another is compared with

    @property
    def change(self) -> float:
        """Return the value as a signed change: a ratio below one is a fall."""
        return (self.value or 0.0) - (self.form == "ratio")


@dataclass(frozen=True)
class FitFacts:
    """What judging needs to know of the model that a sentence is about."""

    predictors: tuple[str, ...] = ()  # as the fit names its terms
    responses: tuple[str, ...] = ()
    scale: str = ""  # "log", "odds" or "rate", if the coefficients are logarithms of ratios
    quantities: tuple[Quantity, ...] = ()


@dataclass(frozen=True)
class Key:
    """All that is needed to judge one sentence."""

    template: str
    slots: tuple[Slot, ...]
    fit: FitFacts = FitFacts()
    vocabulary: str = ""  # as `check.sentence` takes it
    kinds: tuple[str, ...] = ()
    entries: Mapping[str, Any] = field(default_factory=dict)  # added to the general catalogue

    def to_plain(self) -> dict[str, Any]:
        slots = [
            {each.name: getattr(slot, each.name) for each in fields(Slot)} for slot in self.slots
        ]
        return vars(self) | {"slots": slots, "fit": asdict(self.fit)}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Key":
        slots = tuple(Slot(**_with_tuples(slot)) for slot in plain["slots"])
        fit = FitFacts(**_with_tuples(plain["fit"]))
        parts = _with_tuples(plain)
        parts.update(slots=slots, fit=fit)
        return cls(**parts)


def _with_tuples(plain: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _tupled(value) for name, value in plain.items()}


def _tupled(value: Any) -> Any:
    return tuple(map(_tupled, value)) if isinstance(value, list) else value
