"""The model-labelled answer sets: no wrong verdict, few holds, and the mistakes named."""

import functools

import pytest

from tests.questions.sentences import cells

SETS = sorted(path.name for path in cells.ANSWERS.glob("*.jsonl"))
# Where the set's name for a mistake is not the catalogue's, these are its true descriptions.
SAME_MISTAKE = {
    "digit-slip": {"misplaced-point", "percent-scale"},
    "mean-wind-for-intercept": {"mean-predictor-for-mean-response"},
    "intercept-for-mean-wind": {"mean-response-for-mean-predictor"},
    "near-spelling": {
        *("wrong-direction", "negation", "no-exact-value", "not-variation", "not-typical"),
        *("slope-changes", "other-summary-for-mean", "wrong-unit"),
    },
}


@functools.cache
def graded(name):
    rows = cells.rows(cells.ANSWERS / name)
    return [(row, cells.grade(row["question"], *row["blanks"])) for row in rows]


def wordings(name):
    for line in (cells.ANSWERS / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("@"):
            question, numbers = line[1:].split()
            blanks = [f"b{number}" for number in numbers.split(",")]
            continue
        for wording in line[1:].split(" ;; "):
            changed = dict(zip(blanks, wording.split("|", len(blanks) - 1), strict=True))
            row = {"label": "right" if line[0] == "+" else "wrong", "question": question} | changed
            yield row, cells.grade_with(question, **changed)


def check_verdicts(results, held_at_most):
    verdicts = [(row, cells.label_of(result)) for row, result in results]
    assert [row for row, verdict in verdicts if verdict not in (row["label"], "held")] == []
    held = [row for row, verdict in verdicts if verdict == "held"]
    assert len(held) <= held_at_most * len(verdicts), held


@pytest.mark.parametrize("name", SETS)
def test_no_verdict_is_wrong_and_few_are_held(name):
    check_verdicts(graded(name), held_at_most=0.05)


@pytest.mark.parametrize("name", SETS)
def test_the_self_check_passes_most_answers_and_those_are_seldom_held(name):
    passed = [
        (row, result)
        for row, result in graded(name)
        if cells.verdict_of_check(row["question"], row["blanks"]) == "Looks fine"
    ]
    assert len(passed) >= 0.85 * len(graded(name))
    check_verdicts(passed, held_at_most=0.02)


@pytest.mark.parametrize(
    ("name", "most"), [("everyday", 0.05), ("textbook", 0.07), ("groups-and-curves", 0.07)]
)
def test_single_wordings(name, most):
    check_verdicts(wordings(f"{name}-wordings.txt"), held_at_most=most)


def test_wordings_on_selection_and_cause():
    check_verdicts(wordings("units-9-and-12-wordings.txt"), held_at_most=0.1)


def test_awkward_wordings_are_held_rather_than_misjudged():
    check_verdicts(wordings("awkward-wordings.txt"), held_at_most=0.2)


@pytest.mark.parametrize(
    ("question", "changed", "verdict"),
    [
        ("flipper_means", {"b3": "217.2 mm (190.1 + 27.1)"}, "right"),
        ("flipper_means", {"b3": "27.1 (217.2 - 190.1)"}, "wrong"),
        ("flipper_means", {"b3": "190.1 + 27.1"}, "held"),
        ("flipper_means", {"b3": "b0 + b2 = 217.2 mm long"}, "right"),
        ("flipper_means", {"b3": "species[T.Gentoo] = 27.13"}, "wrong"),
        ("flipper_sexes", {"b1": "sex[T.male] = 4.62"}, "right"),
        ("flipper_level", {"b1": "species[T.Chinstrap] = 1"}, "right"),
        ("flipper_level", {"b4": "more long"}, "right"),
        ("flipper_level", {"b4": "less long"}, "wrong"),
        ("bmi_log_slope", {"b1": "progression of the disease a year later"}, "right"),
        ("hdl_points", {"b2": "percentage units"}, "right"),
        ("hdl_points", {"b2": "percent units"}, "held"),
        ("age_bias", {"b1": "more young"}, "wrong"),
    ],
)
def test_working_labels_and_second_language_wordings(question, changed, verdict):
    assert cells.label_of(cells.grade_with(question, **changed)) == verdict


def test_wordings_made_to_mislead_are_held_rather_than_misjudged():
    check_verdicts(wordings("misleading-wordings.txt"), held_at_most=0.5)


def test_wrong_answers_are_told_their_own_mistake():
    wrong = [pair for pair in graded("named-mistakes.jsonl") if pair[0]["label"] == "wrong"]
    missed = [
        row
        for row, result in wrong
        if not {row["mistake"], *SAME_MISTAKE.get(row["mistake"], ())}
        & set(cells.mistakes_in(result))
    ]
    assert len(missed) <= 0.05 * len(wrong), missed


def test_no_message_holds_a_number_of_the_key():
    for name in ("named-mistakes.jsonl", "units-3-to-6.jsonl"):
        for row, result in graded(name):
            said = " ".join(note.message for note in result.notes)
            numbers = [
                word for blank in cells.model_answer(row["question"]) for word in blank.split()
            ]
            keys = [word.lstrip("-")[:3] for word in numbers if word.lstrip("-")[:1].isdigit()]
            assert not [key for key in keys if len(key) == 3 and key in said], (row, said)


@pytest.mark.parametrize("name", cells.sentence_cells())
def test_each_blank_of_a_solution_earns_its_share(name):
    blanks = cells.model_answer(name)
    whole = cells.grade(name, *blanks)
    assert (whole.score, whole.notes) == (whole.points, ())
    one_empty = cells.grade_with(name, b1="____")
    assert one_empty.score == pytest.approx(whole.points * (1 - 1 / len(blanks)), abs=1e-3)
    assert [blank["verdict"] for blank in one_empty.details["blanks"]][:2] == ["wrong", "right"]
