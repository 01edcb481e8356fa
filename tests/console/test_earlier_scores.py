import re

import pytest

from autograder.store.gradebook.database import transaction
from tests import support
from tests.marking.small_class import ANSWERS, TO_OPEN, UNIT, mark, on_page, review

BO = ["--again", "why_qr", "--student", "bo"]


def line_of(words):
    shown = review(options=["--history", *BO]).output
    return re.search(rf"(?m)^ *(\d+) .*{words}", shown)[1]


def test_an_earlier_score_is_listed_and_put_back_with_its_comment(folder):
    review(*TO_OPEN, "1.5 Nearly.")
    review("0 Wrong.", options=BO)
    with transaction(folder, writing=True) as db:
        db.execute("UPDATE grade SET extra_credit = 1 WHERE manual_score = 0")
    review(options=["--restore", line_of("gave 1.5")])
    back = mark(folder, "bo", "why_qr")
    assert (back.score, back.comment, back.awaiting) == (1.5, "Nearly.", False)
    assert on_page(folder, "bo", ".comment p") == "Nearly."
    review(options=["--restore", line_of("gave 0 and 1 extra")])
    assert mark(folder, "bo", "why_qr").score == 1


def test_a_score_for_an_earlier_answer_comes_back_held(folder):
    review(*TO_OPEN, "1.5")
    support.submit(folder, "bo", UNIT, support.solved(UNIT, **ANSWERS["bo"] | {"why_qr": "No."}))
    review("0", options=BO)
    assert "It loses digits." in review(options=["--history"]).output
    assert "held until you confirm" in review(options=["--restore", line_of("gave 1.5")]).output
    back = mark(folder, "bo", "why_qr")
    assert (back.hand_score, back.awaiting) == (1.5, True)


@pytest.mark.parametrize(
    "options", [["--restore", "99"], ["--restore", "1", "--history"], ["--history", "--again", "x"]]
)
def test_what_names_no_score_is_refused(folder, options):
    assert review(options=options, fails=True).exception.args
    assert "has been given by hand" in review(options=["--history"]).output
