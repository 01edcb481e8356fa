"""Other words that a student may use for a word in a column's name."""

import itertools
from collections.abc import Sequence
from functools import cache

from autograder.questions.sentences.column_names import is_common, knowledge
from course.sentences.lexicon import general_vocabulary
from course.sentences.spelling import english
from course.sentences.tokens import tokens

_MOST_GUESSES = 5


def spelled_out(word: str, name: str = "") -> list[str]:
    """The column's name settles a short word: for "life expectancy", `exp` is no expenditure."""
    meanings = [each.lower() for each in knowledge()["abbreviations"].get(word, ())]
    forms = [word, *([each for each in meanings if each in name.lower()] or meanings)]
    singulars = [form[:-1] for form in forms if form.endswith("s") and form[:-1] in english()]
    return [*forms, *(form for form in singulars if len(form) > 3)]


def alike(word: str, name: str = "") -> list[str]:
    forms = spelled_out(word, name)
    sorts = [words for words in knowledge()["sorts"].values() if set(words) & set(forms)]
    return list(dict.fromkeys([*forms, *itertools.chain(*sorts), *_relatives(word)]))


@cache
def _relatives(word: str) -> list[str]:
    """Guess "glucose" for `glu`, "stop" for `stopping` and "air flow" for `airflow`.

    A poor guess does no harm, since no student will write it.
    """
    if word in knowledge()["abbreviations"] or len(word) < 3 or not word.isalpha():
        return []
    found = [f"{word[:at]} {word[at:]}" for at in range(3, len(word) - 2)]
    found = [pair for pair in found if all(map(is_common, pair.split()))]
    if word.endswith("ing"):
        found += filter(is_common, (word[:-3], word[:-4], f"{word[:-3]}e"))
    elif word not in english() or (len(word) < 5 and not is_common(word)):
        longer = [other for other in english() if other.startswith(word) and other.isalpha()]
        found += sorted(longer, key=lambda other: -english()[other])[:_MOST_GUESSES]
    if could_hint(word):  # "number" is not one who numbs
        found += derived(word)
    return [form for form in found if could_hint(form) and form != f"{word}s"]


def shortened(words: Sequence[str]) -> list[str]:
    """Return "bp" for a name that has "blood pressure" in it."""
    name = f" {' '.join(words)} "
    return [
        short
        for short, meanings in knowledge()["abbreviations"].items()
        if any(" " in each and f" {each} " in name for each in meanings)
    ]


def could_hint(form: str) -> bool:
    """A word that already means something, as "total" and "body" do, keeps just that meaning."""
    meanings = general_vocabulary().phrases.get(tuple(tokens(form)), ())
    return len(form) > 2 and not form.isdigit() and set(meanings) <= {"width"}


def derived(name: str) -> list[str]:
    """Return "smoker" and "smoking" for "smoke"."""
    stem = next(
        (name.removesuffix(end) for end in ("ing", "er", "ed", "e") if name.endswith(end)), name
    )
    forms = [stem + end for end in ("e", "er", "ing", "ed")]
    return [form for form in forms if len(stem) > 3 and form in english()]
