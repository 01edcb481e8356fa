"""An instructor's decisions settle held blanks, and nothing else."""

import pytest

from autograder.questions.result import Status
from autograder.questions.sentences.decisions import (
    Decision,
    add_decision,
    list_decisions,
    undo_decision,
)
from autograder.questions.sentences.holds import grouped, holds_in
from course.errors import CourseError
from tests.questions.sentences import cells


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def slope(**blanks):
    return cells.grade_with("air_slope", **blanks)


def decide(root, result, reading):
    (hold,) = holds_in(result)
    add_decision(root, decision := hold.decide(reading))
    return decision


def test_holds_are_grouped_by_their_words_commonest_first():
    answers = ["swoops", "nosedives", "Nosedives.", "really nosedives on average", "falls"]
    groups = grouped((f"s{number}", slope(b4=text)) for number, text in enumerate(answers))
    assert [(hold.blank, hold.unknown, len(members)) for hold, members in groups] == [
        (4, "nosedives", 3),
        (4, "swoops", 1),
    ]


def test_a_decision_settles_its_words_until_it_is_undone(root):
    decision = decide(root, slope(b4="nosedives"), "right")
    assert list_decisions(root) == [Decision("air_slope", 4, "nosedives", "right")]
    settled = slope(b4="will really nosedives")
    assert settled.status is Status.RIGHT
    assert [4, "nosedives"] in settled.details["consulted"]
    undo_decision(root, decision)
    assert slope(b4="nosedives").status is Status.HELD


def test_a_decision_reaches_no_other_answer(root):
    decide(root, slope(b4="nosedives"), "right")
    assert slope(b4="never nosedives").status is Status.HELD
    assert slope(b4="nosedives", b5="-2.2").status is Status.HELD
    assert slope(b3="nosedives").status is Status.HELD
    assert slope(b4="nosedives", b5="9.9").status is Status.PARTLY_RIGHT
    assert cells.grade_with("pm_slope", b4="nosedives").status is Status.HELD


def test_a_decision_cannot_overturn_a_verdict(root):
    add_decision(root, Decision("air_slope", 4, "rise", "right"))
    add_decision(root, Decision("air_slope", 4, "fall", "wrong"))
    assert slope(b4="rise").status is Status.PARTLY_RIGHT
    assert slope(b4="fall").status is Status.RIGHT


def test_a_decision_on_words_beside_a_number_still_checks_the_number(root):
    decide(root, slope(b5="2.2 notches-ish whatnots"), "right")
    assert slope(b5="2.21 notches-ish whatnots").status is Status.RIGHT
    assert slope(b5="9.9 notches-ish whatnots").status is Status.HELD


def test_filler_and_rewording_are_judged_again(root):
    decide(root, slope(b4="gently falls"), "filler")
    decide(root, slope(b4="nosedives"), "falls")
    assert slope(b4="gently falls").status is Status.RIGHT
    assert cells.mistakes_in(slope(b4="gently rises")) == ["wrong-direction"]
    assert cells.mistakes_in(slope(b4="never nosedives")) == ["negation"]
    assert cells.mistakes_in(slope(b4="nosedives", b5="-2.2")) == ["double-negative"]


def test_known_words_that_are_unclear_together(root):
    held = slope(b3="pollution")
    assert [reading for _, reading in holds_in(held)[0].choices()] == ["right", "wrong"]
    decide(root, held, "wrong")
    assert cells.mistakes_in(slope(b3="the pollution level")) == ["marked-wrong"]


def test_a_sentence_that_cannot_be_aligned_can_be_retyped_for_partial_credit(root):
    text = "More wind, less AQI: 9.9 for a knot."
    decide(root, cells.grade_text("air_slope", text), "[knot] [wind] [AQI] [falls] [9.9]")
    result = cells.grade_text("air_slope", text)
    assert result.score == pytest.approx(0.8 * result.points)


def test_a_blank_that_is_too_long_can_be_decided(root):
    decide(root, slope(b4="falls " * 100), "right")
    assert slope(b4="falls " * 100).status is Status.RIGHT
    assert slope(b4="falls " * 100 + "not").status is Status.HELD


def test_a_rewording_that_is_not_understood_is_refused():
    with pytest.raises(CourseError, match="swoops"):
        holds_in(slope(b4="nosedives"))[0].decide("swoops")


def test_a_file_edited_by_hand_keeps_its_comments_and_is_found_from_below(root, monkeypatch):
    text = '# ask Sam\nversion = 1\n[[decision]]\nquestion = "air_slope"\nblank = 4\n'
    text += 'words = "swoops"\nreading = "Right"\n'
    (root / "decisions.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    decide(root, slope(b4="nosedives"), "wrong")
    add_decision(root, Decision("air_slope", 4, "nosedives", "right"))
    assert [each.reading for each in list_decisions(root)] == ["right", "right"]
    assert "# ask Sam" in (root / "decisions.toml").read_text("utf-8")
    (root / "below").mkdir()
    monkeypatch.chdir(root / "below")
    assert slope(b4="swoops").status is Status.RIGHT


@pytest.mark.parametrize("text", ["[[decision", "version = 2", "[[decision]]\nblank = 1", "x = 1"])
def test_a_broken_file_is_a_clear_error_and_is_left_alone(root, text):
    (root / "decisions.toml").write_text(text, "utf-8")
    with pytest.raises(CourseError, match="decisions.toml"):
        slope()
    with pytest.raises(CourseError, match="decisions.toml"):
        add_decision(root, Decision("air_slope", 4, "swoops", "right"))
    assert (root / "decisions.toml").read_text("utf-8") == text
