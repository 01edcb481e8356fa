"""What blanks expect and the known mistakes: the general files, and the entries of a key."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from course.sentences.patterns import Pattern, Tags


@dataclass(frozen=True)
class Expectation:
    """An entry of expectations.toml."""

    right: Pattern
    beside: Pattern
    unsure: Pattern
    holds: Pattern
    remark_on: Pattern
    remark: str
    hint: str


@dataclass(frozen=True)
class WordMistake:
    """An entry of mistakes.toml that is recognized by its words."""

    name: str
    message: str
    found: Pattern
    despite: Pattern
    spoils: bool


@dataclass(frozen=True)
class Catalogue:
    """The tables "expectations", "words", "confusions", "titles", "general" and "quantities"."""

    tables: Mapping[str, Any]

    def with_entries(self, entries: Mapping[str, Any]) -> "Catalogue":
        """Add entries. They take the place of those with their names, and are tried first."""
        added = {
            name: [*table, *self.tables[name]] if name == "words" else self.tables[name] | table
            for name, table in entries.items()
        }
        return Catalogue({**self.tables, **added})

    def section(self, name: str) -> Mapping[str, Any]:
        table: Mapping[str, Any] = self.tables[name]
        return table

    def expectation(self, *names: str) -> Expectation:
        """Return what these entries expect between them."""
        entries = [self.section("expectations")[name] for name in names]
        right, beside, unsure, holds, remark_on = (
            pattern(" ".join(entry.get(part, "") for entry in entries))
            for part in ("right", "beside", "unsure", "holds", "remark_on")
        )
        remark = "".join(entry.get("remark", "") for entry in entries)
        hint = next((entry["hint"] for entry in reversed(entries) if "hint" in entry), "")
        return Expectation(right, beside, unsure, holds, remark_on, remark, hint)

    def word_mistakes(self, key: Tags) -> tuple[WordMistake, ...]:
        """Return the mistakes that can be made in a blank whose key has these tags."""
        return tuple(
            WordMistake(
                entry["name"],
                entry["message"],
                pattern(entry["found"]),
                pattern(entry.get("despite", "")),
                entry.get("spoils", False),
            )
            for entry in self.tables["words"]
            if can_be_made(entry, key)
        )

    def confusion(self, pair: str) -> tuple[str, str] | None:
        """Return the message and the name for one number given in place of another."""
        for name, entry in self.section("confusions").items():
            if pair == name or pair in entry.get("pairs", "").split():
                return entry["message"], entry.get("name", name)
        return None

    def title(self, mistake: str) -> str:
        """Return a mistake's name in plain words."""
        if mistake in self.section("titles"):
            return str(self.section("titles")[mistake])
        described = self.section("quantities")
        parts = [described.get(part, {}).get("is") for part in mistake.split("-for-")]
        if len(parts) == 2 and all(parts) and mistake not in self.section("confusions"):
            return " for ".join(parts)
        return mistake.replace("r-squared", "R²").replace("-", " ")


pattern = cache(Pattern.parse)


def can_be_made(mistake: Mapping[str, Any], key: Tags) -> bool:
    return pattern(mistake["key"]).matches(key, [key])


@cache
def general() -> Catalogue:
    expectations, mistakes = (
        tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
        for name in ("expectations.toml", "mistakes.toml")
    )
    return Catalogue(mistakes | {"expectations": expectations})
