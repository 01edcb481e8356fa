"""Numbers, spelling and labels, before any key is involved."""

import tomllib
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import course.sentences
from autograder.questions.sentences.entries import _UNITS, entries_for
from course.sentences import meanings_in
from course.sentences.judging import catalogue, digits
from course.sentences.lexicon import general_vocabulary, vocabulary
from course.sentences.reading import read
from course.sentences.tokens import tokens


def terms(text):
    return read(text, vocabulary()).terms


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("−2,917", ["-2917", "-2.917"]),
        ("16,5", ["16.5"]),
        ("0,085", ["0.085"]),
        ("-2 917,27", ["-2917.27"]),
        ("2.917,27", ["2917.27"]),
        ("negative 2.2", ["-2.2"]),
        ("about - 48", ["-48"]),
        (".29", ["0.29"]),
        (r"$-2.9 \times 10^3$", ["-2.9e3"]),
        ("minus two thousand nine hundred and seventeen", ["-2917"]),
        ("eighteen point oh five", ["18.05"]),
        ("thirty-eight point seventy-nine", ["38.79"]),
        ("8½", ["8.5"]),
        ("np.float64(16.49)", ["16.49"]),
    ],
)
def test_numbers_as_people_type_them(text, readings):
    (term,) = terms(text)
    assert term.number.readings == tuple(map(Decimal, readings))


@pytest.mark.parametrize(
    ("typed", "truth", "right"),
    [
        ("-2900", -2917.27, True),
        ("-2910", -2917.27, True),
        ("-3000", -2917.27, False),
        ("40", 40.2, True),
        ("40", 38.8, False),
        ("18.0", 18.05479, True),
        ("18.06", 18.05479, False),
        ("16.50", 16.49285, False),
        ("1", 1.017, False),
        ("1.0", 1.017, True),
        ("10", 9.97, True),
        ("2", 2.0, True),
        ("16.49284799999", 16.4928478, True),
        ("16.492857", 16.4928478, False),
        ("1e999", 16.5, False),
    ],
)
def test_rounding_rule(typed, truth, right):
    assert digits.agrees(Decimal(typed), truth) is right


@given(
    st.lists(st.sampled_from([*"abekxy \n", "bar", "exp", "log", "sqrt", "dollar", "ca", "beta"]))
)
@example(["\n", "x", "bar"])
def test_plain_words_are_read_alike_in_either_letter_case(pieces):
    """Capitals go through every rewrite, and plain small letters take a short cut."""
    assert tokens("".join(pieces)) == tokens("".join(pieces).upper())


@given(st.floats(1e-6, 1e9), st.sampled_from([-1, 1]), st.integers(2, 17))
@example(1.4429999999999996, -1, 17)
@example(0.6, -1, 17)
def test_any_correct_rounding_agrees_and_its_opposite_does_not(size, sign, places):
    typed = Decimal(f"{sign * size:.{places - 1}e}")
    assert digits.agrees(typed, sign * size)
    assert not digits.agrees(-typed, sign * size)
    assert not digits.agrees(typed, sign * size * 1.25)


@pytest.mark.parametrize(
    ("typo", "meaning"),
    [
        ("wieght", "mass"),
        ("circumfrence", "chest"),
        ("incraeses", "rise"),
        ("dicreases", "fall"),
        ("elefant", "elephant"),
        ("windspeed", "avg_wind"),
        ("predicton", "predicted"),
        ("centimètre", "cm"),
    ],
)
def test_typos_are_mended(typo, meaning):
    assert meaning in meanings_in(typo)


@pytest.mark.parametrize("word", ["casual", "decease", "meridian", "lager", "unlower", "nonslope"])
def test_another_word_is_not_taken_for_a_typo(word):
    assert read(word, vocabulary()).unknown == [word]


@pytest.mark.parametrize(
    ("label", "present", "absent"),
    [
        ("Chest girth (cm)", {"chest", "cm"}, {"mass"}),
        ("Fitted mass, kg", {"fitted", "mass", "kg"}, {"residual"}),
        ("Residuals", {"residual"}, {"fitted"}),
        ("Max. wind speed in Zanzibar", {"max_wind"}, {"avg_wind"}),
        ("PM2.5 (µg/m³)", {"pm25", "microgram"}, {"meter"}),
    ],
)
def test_meanings_in_a_label(label, present, absent):
    assert present <= meanings_in(label)
    assert not absent & meanings_in(label)


def test_every_phrase_of_the_vocabulary_is_understood():
    words = vocabulary()
    assert [phrase for phrase in words.phrases if read(" ".join(phrase), words).unknown] == []


def tags_of(unit=""):
    every = (vocabulary(), general_vocabulary(), vocabulary(unit))
    return {tag for words in every for meaning in words.meanings.values() for tag in meaning.tags}


def test_no_meaning_has_the_name_of_a_tag_that_the_judge_gives():
    """A unit with the id `other_unit` was always the wrong one."""
    header = Path(catalogue.__file__).with_name("expectations.toml").read_text("utf-8")
    listed = " ".join(
        line[4:38] for line in header.partition("meanings.py")[2].split("\n\n")[0].splitlines()[2:]
    )
    assert "own_unit" in listed
    assert set(listed.replace(",", " ").split()) & tags_of() == set()


def test_no_phrase_hides_a_number():
    """Tokens drop articles and marks, so a careless entry such as "$2" would take over "2"."""
    assert [phrase for phrase in vocabulary().phrases if "".join(phrase).isdigit()] == []


@pytest.mark.parametrize("unit", ["", *sorted(path.stem for path in _UNITS.glob("*.toml"))])
def test_the_judges_patterns_name_only_tags_that_exist(unit):
    """A misspelled tag would never match, and nothing else would say so."""
    mistakes = catalogue.general().with_entries(entries_for(unit)).tables
    expectations = mistakes["expectations"]
    known = {"number", "head", "tight", "aside", "reason", "under", "denied"} | tags_of(unit)
    documented = Path(catalogue.__file__).with_name("expectations.toml").read_text("utf-8")
    known |= set(documented.partition("[rivals]")[0].replace(",", " ").split())
    patterns = [
        entry.get(part, "")
        for entry in (*expectations.values(), *mistakes["words"])
        for part in ("right", "beside", "unsure", "holds", "remark_on", "found", "despite")
    ]
    used = set(" ".join(patterns).translate(str.maketrans("&+!", "   ")).split())
    assert {tag for tag in used - known if not tag.isdigit()} == set()


def test_the_kinds_patterns_name_only_tags_that_exist():
    kinds = tomllib.loads(
        Path(course.sentences.__file__).with_name("kinds.toml").read_text("utf-8")
    )
    known = tags_of() | {"level"}
    known |= {
        "term",
        "number",
        "short",
        "long",
        "whole",
        "head",
        "aside",
        "reason",
        "under",
        "denied",
    }
    known |= {"main", "oblique", "counted", "apart"}
    patterns = [
        pattern
        for kind in kinds.values()
        for part in ("names", "beside", "rounded")
        for pattern in (kind.get(part, ""), *kind.get("vague", ()))
    ]
    used = set(" ".join(patterns).translate(str.maketrans("&+!", "   ")).split())
    assert {tag for tag in used - known if not tag.isdigit()} == set()
