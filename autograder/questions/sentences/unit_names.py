"""Read a unit as an instructor types it, such as "lbs", "$1000s" or "mg/dL"."""

import re
from typing import Any

from course.sentences.lexicon import general_vocabulary, unit_called
from course.sentences.tokens import tokens

_SIZES = {"hundred": 100, "thousand": 1000, "million": 10**6}
_MULTIPLE = re.compile(r"(10+|1(?:,000)+|hundred|thousand|million)'?s?(?: of)?(?: (.+))?")


def known_unit(text: str) -> str:
    """Return the id of the shipped unit that is written like this, or ""."""
    return unit_called(general_vocabulary(), _spelled(text))


def names_of_unit(text: str) -> list[str]:
    """Return every way to write the shipped unit that is written like this."""
    known, phrases = known_unit(text), general_vocabulary().phrases
    return [" ".join(phrase) for phrase in phrases if known in phrases[phrase]] if known else []


def is_unit(text: str) -> bool:
    return bool(known_unit(text) or _multiple(text) or re.search(r"/| per ", text))


def unit_name(text: str) -> str:
    """Return the unit as prose and keys should have it."""
    if multiple := _multiple(text):
        size, base = multiple
        count = next((word for word in _SIZES if _SIZES[word] == size), str(size))
        return f"{count} {unit_name(base)}".strip() if base or count.isalpha() else f"{count} units"
    if not tokens(_spelled(text)):
        return ""
    known = known_unit(text)
    return general_vocabulary().meanings[known].name if known else " ".join(text.split())


def unit_entry(name: str) -> dict[str, dict[str, Any]]:
    """Return the vocabulary's entries for a unit, or none if it is shipped."""
    if not name or known_unit(name):
        return {}
    id_ = "_".join(
        ["in", *re.findall(r"\w+", name.lower())]
    )  # patterns call for `head` and `number`
    plain = re.sub(r"[()|]", " ", name)
    if not (multiple := _multiple(name)):
        singular = re.sub(r"(?<=\w\w[^s\W])s\b", "", plain, count=1)
        forms = (form.replace("/", per) for form in (plain, singular) for per in ("/", " per "))
        return {id_: {"name": name, "words": list(dict.fromkeys(forms))}}
    size, base = multiple
    counts = [str(size), f"{size:,}", f"{size} s", *["1 k", "k"] * (size == 1000)]
    counts += [f"(|one |1 ){word}(|s)" for word in _SIZES if _SIZES[word] == size]
    known = known_unit(base)
    bases = names_of_unit(base) or tokens(base)[-1:]
    of_base = f" (|of) (|{'|'.join(dict.fromkeys([*bases, base]))})" if base else ""
    words = [count + of_base for count in dict.fromkeys(counts)]
    entry = {"name": name, "is": ["multiple"], "equals": [size, known or base or "one"]}
    return unit_entry(base) | {id_: entry | {"words": words}}


def _multiple(text: str) -> tuple[int, str] | None:
    """Return (1000, "lbs") for "1000 lbs"."""
    if not (match := _MULTIPLE.fullmatch(_spelled(text).lower())):
        return None
    return _SIZES.get(match[1]) or int(match[1].replace(",", "")), match[2] or ""


def _spelled(text: str) -> str:
    """Tokens drop a dollar sign, since LaTeX uses it."""
    text = re.sub(r"\$\s*(\d[\d,]*'?s?)?", r" \1 dollars ", text.replace("US$", "$"))
    return " ".join(text.split())
