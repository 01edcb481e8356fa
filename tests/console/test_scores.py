from dataclasses import replace

import pytest

from autograder.console.desk import ReplyError
from autograder.console.scores import read_score
from autograder.console.screen import Screen
from autograder.marking.pending import alike
from autograder.store.gradebook import State, give, standing, standings
from tests import support
from tests.marking.small_class import ANSWERS, TO_FILE, TO_OPEN, UNIT, mark, on_page, review


def typing(monkeypatch, *replies):
    """Reply as a person at a terminal does. A function is called first, and gives the reply."""
    remaining = iter(replies)

    def ask(screen):
        screen.scripted = False
        reply = next(remaining)
        return reply() if callable(reply) else reply

    monkeypatch.setattr(Screen, "ask", ask)


@pytest.mark.parametrize(
    ("reply", "read"),
    [
        ("2", (2, "")),
        ("1,5 Close, but why?", (1.5, "Close, but why?")),
        (".5", (0.5, "")),
        ("1/2 Half", (1, "Half")),
        ("1, 2 reasons were asked for", (1, "2 reasons were asked for")),
        ("0 #1", (0, "Said before")),
    ],
)
def test_scores_as_people_type_them(reply, read):
    assert read_score(reply, 2, ["Said before"]) == read


@pytest.mark.parametrize(
    "reply", ["2.1", "-1", "nan", "1e0", "1/3", "50%", "good", "1.5.2", "1 #2", "1 #0", "1 1/2"]
)
def test_what_is_not_surely_a_score_is_refused(reply):
    with pytest.raises(ReplyError):
        read_score(reply, 2, ["Said before"])


def test_listing_and_skipping_change_nothing(folder):
    before = standings(folder, UNIT)
    assert "6 decisions to make" in review(options=["--list"]).output
    assert "That was the last" in review(*[""] * 6).output
    assert standings(folder, UNIT) == before


def test_identical_open_answers_are_asked_once_with_the_rubric(folder):
    shown = review(*TO_OPEN, "1,5 Say *why*.").output
    assert "2 identical answers: bo, cy" in shown
    assert mark(folder, "bo", "why_qr").entry.rubric[:40] in shown
    for student in ("bo", "cy"):
        assert on_page(folder, student, "#q-why_qr .tag").startswith("Marked by hand · 1.5 of")
        assert on_page(folder, student, ".comment em") == "why"
    assert mark(folder, "ann", "why_qr").awaiting
    assert "5 decisions to make" in review("q").output


def test_answers_that_only_look_the_same_in_a_terminal_are_asked_apart(folder):
    pictured = replace(mark(folder, "bo", "why_qr"), answer="(picture 0a1b2c3d)")
    assert len(alike((standing(folder, UNIT, who), pictured) for who in ("bo", "cy"))) == 2


def test_held_code_is_shown_with_its_cause_and_can_be_scored_separately(folder):
    cause = mark(folder, "bo", "intercept").cause
    shown = review("n", "e", "1 Fine in itself.", "0 #1", "q").output
    assert "return y.mean() - slope(x, y)" in shown
    assert "return x.corr(y)" in shown
    assert cause in " ".join(shown.split())
    marks = [mark(folder, student, "intercept") for student in ("bo", "cy")]
    assert [(m.score, m.comment) for m in marks] == [(1, "Fine in itself."), (0, "Fine in itself.")]


def test_undo_goes_back_through_scores_splits_and_skips(folder):
    before = standings(folder, UNIT)
    review("n", "e", "1 One", "", "2 Two", *["u"] * 4)
    assert standings(folder, UNIT) == before
    review("n", "e", "u", "", "u", "1")
    assert [mark(folder, student, "intercept").score for student in ("bo", "cy")] == [1, 1]


def test_a_students_text_cannot_drive_the_terminal(folder):
    shown = review(*TO_OPEN, "").output
    assert r"\x1b[2J[red]Squares\u202e" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_a_script_stops_at_a_bad_line_rather_than_shift_the_rest(folder):
    done = review("n", "1", "99", "2", fails=True)
    assert "Stopped at the reply '99'" in str(done.exception)
    assert "by hand" in on_page(folder, "bo", "#q-intercept .tag")
    assert mark(folder, "bo", "why_qr").awaiting


def test_a_person_is_asked_again_and_ctrl_c_leaves_the_pages_in_step(folder, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    typing(monkeypatch, *TO_OPEN, "99", "1 Saved", interrupt)
    assert review(fails=True).exit_code == 130
    assert on_page(folder, "bo", ".comment p") == "Saved"


def test_a_score_given_elsewhere_meanwhile_is_not_overwritten(folder, monkeypatch):
    def elsewhere():
        give(folder, UNIT, ["cy"], mark(folder, "cy", "why_qr").entry, 0.5)
        return "2"

    typing(monkeypatch, *TO_OPEN, elsewhere, "q")
    assert "Not saved for cy" in review().output
    assert [mark(folder, student, "why_qr").score for student in ("bo", "cy")] == [2, 0.5]


def test_an_answer_that_changed_under_a_hand_score_is_asked_again(folder):
    review(*TO_OPEN, "0 Too short.")
    for student in ("bo", "cy"):
        changed = ANSWERS[student] | {"why_qr": f"{student} says more."}
        support.submit(folder, student, UNIT, support.solved(UNIT, **changed))
    shown = review(*TO_OPEN, "", "k", "2").output
    assert "bo says more." in shown
    assert "Given by hand before: 0." in shown
    marks = [mark(folder, student, "why_qr") for student in ("bo", "cy")]
    assert [(m.score, m.comment, m.awaiting) for m in marks] == [
        (0, "Too short.", False),
        (2, "", False),
    ]


def test_a_test_score_can_be_overridden_and_restored(folder):
    options = ["--again", "slope", "--student", "bo"]
    review("1", options=options)
    assert [mark(folder, student, "slope").score for student in ("bo", "cy")] == [1, 0]
    assert "Mistake" not in on_page(folder, "bo", "#q-slope")
    review("t", options=options)
    assert "Mistake" in on_page(folder, "bo", "#q-slope")


@pytest.mark.parametrize("options", [["--again", "nothing"], ["--student", "nobody"]])
def test_an_unknown_question_or_student_is_named(folder, options):
    assert options[1] in str(review(options=options, fails=True).exception)


def test_an_unreadable_file_is_shown_once_and_can_be_settled(folder):
    shown = review(*TO_FILE, "z", "u").output
    assert "is a PDF, not a notebook" in shown
    assert str(folder.submitted("pat", UNIT)) in shown
    assert standing(folder, UNIT, "pat").state is State.HELD
    questions = len(standing(folder, UNIT, "pat").marks)
    review(*TO_FILE, "h", *["0.5"] * questions)
    assert standing(folder, UNIT, "pat").score == questions / 2
    assert on_page(folder, "pat", ".score strong") == f"{questions / 2:g}"
