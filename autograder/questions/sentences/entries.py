"""The expectations and mistakes that students do not get, since they give a sentence away."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from course.sentences.judging.catalogue import Catalogue, can_be_made
from course.sentences.judging.wanted import Wanted

_SHARED = Path(__file__).with_name("assignments.toml")
_UNITS = Path(__file__).with_name("units")
_EMPTY = Catalogue({"expectations": {}, "titles": {}, "confusions": {}, "words": []})


@cache
def entries_for(vocabulary: str = "") -> dict[str, Any]:
    """Return the shared entries, and those of the shipped unit whose vocabulary this is."""
    own = [path for path in _UNITS.glob("*.toml") if path.stem == vocabulary]
    catalogue = _EMPTY
    for path in (_SHARED, *own):
        catalogue = catalogue.with_entries(tomllib.loads(path.read_text(encoding="utf-8")))
    return dict(catalogue.tables)


def needed_by(blanks: Sequence[Wanted], entries: dict[str, Any]) -> dict[str, Any]:
    """Keep the entries that these blanks can use, so that a key gives away no other sentence."""
    words = [m for m in entries["words"] if any(can_be_made(m, blank.tags) for blank in blanks)]
    pairs = {pair for blank in blanks for pair in _pairs(blank)}
    confusions = {
        name: entry
        for name, entry in entries["confusions"].items()
        if not pairs.isdisjoint([name, *entry.get("pairs", "").split()])
    }
    expected = {name for blank in blanks for name in blank.entries}
    named = {mistake["name"] for mistake in words}
    named |= {entry.get("name", name) for name, entry in confusions.items()}
    return {
        "expectations": {k: v for k, v in entries["expectations"].items() if k in expected},
        "titles": {name: title for name, title in entries["titles"].items() if name in named},
        "confusions": confusions,
        "words": words,
    }


def _pairs(blank: Wanted) -> Iterator[str]:
    for name, _ in (*blank.slot.mistakes.items(), *blank.setting.quantities):
        yield from blank.names_for(name)
