import pytest

from autograder.questions.sentences.decisions import list_decisions
from autograder.store.gradebook import standings
from tests.marking.small_class import UNIT, mark, on_page, review


def test_one_decision_settles_a_group_and_can_be_undone_later(folder):
    shown = review("= residuals", "w", "q").output
    assert shown.index("squared [flumphs]") < shown.index("squared [zorbles]")
    assert shown.count("Grading") == 1
    statuses = [mark(folder, who, "criterion").result.status for who in ("ann", "bo", "cy")]
    assert statuses == ["partly right", "right", "right"]
    assert on_page(folder, "cy", "#q-criterion .tag").startswith("Right")

    review("2", options=["--undo"])
    assert [each.words for each in list_decisions(folder.root)] == ["flumphs"]
    assert on_page(folder, "ann", "#q-criterion .tag").startswith("Awaiting review")


def test_a_decision_is_applied_when_the_review_ends_straight_after_it(folder):
    review("r")
    assert on_page(folder, "bo", "#q-criterion .tag").startswith("Right")
    assert not any(each.stale for each in standings(folder, UNIT))


def test_undo_removes_the_decision(folder):
    assert "Grading" not in review("r", "u").output
    assert list_decisions(folder.root) == []
    assert mark(folder, "bo", "criterion").awaiting


def test_a_sentence_can_be_scored_by_hand_instead(folder):
    review("h", "", "1")
    assert [mark(folder, who, "criterion").score for who in ("ann", "bo", "cy")] == [None, 1, 1]
    assert list_decisions(folder.root) == []


@pytest.mark.parametrize("reply", ["= snarfles", "=", "residuals", "2"])
def test_a_reply_that_decides_nothing_saves_nothing(folder, reply):
    review(reply, fails=True)
    assert list_decisions(folder.root) == []
