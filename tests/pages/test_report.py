import numpy as np
import pytest

from autograder.notebook.outline import outline
from autograder.pages import tally
from autograder.pages.class_report import Unscored, report_page
from autograder.pages.feedback import status_of
from autograder.pages.tally import Marked, Paper
from autograder.pages.work import Piece
from autograder.questions.result import Note
from tests.pages.made_up import SECRETS, SOURCE, soup, words

ENTRIES = outline(SOURCE)


def paper(number, slope, why, *, notes=(), code="slope = 1", sample_id="", written=True):
    answers = {
        "slope": Marked(
            slope, status_of(slope, 3, None, written), notes, (Piece("code", code),), sample_id
        ),
        "why": Marked(why, status_of(why, 2, None, written)),
    }
    return Paper(f"id{number:03}", f"Zed{number} Quux", answers)


def papers(*scores):
    return [paper(number, *pair) for number, pair in enumerate(scores)]


def report(class_, **people):
    return report_page(SOURCE, class_, unit="03", graded=len(class_), private=True, **people)


def test_difficulty_and_correlation_agree_with_numpy():
    scores = np.array([(3, 2), (3, 1), (0, 1), (1.5, 0), (3, 2), (0, 0.5)])
    slope, why = tally.items(papers(*scores.tolist()), ENTRIES)
    assert [slope.earned, why.earned] == pytest.approx(scores.mean(axis=0) / [3, 2])
    assert slope.correlation == pytest.approx(np.corrcoef(scores.T)[0, 1])


def test_blank_notebooks_and_held_answers_do_not_move_the_correlation():
    class_ = papers((3, 0), (3, 1), (0, 2), (0, 1), (3, 0.5))
    more = [paper(7, 0, 0, written=False), paper(8, None, 2)]
    before, after = (tally.items(each, ENTRIES)[0] for each in (class_, class_ + more))
    assert after.correlation == before.correlation < 0
    assert after.earned == pytest.approx(0.5)


@pytest.mark.parametrize("scores", [[(3, 2), (0, 0)], [(3, why) for why in (0, 1, 2, 0, 1)]])
def test_no_correlation_from_too_few_or_unvarying_scores(scores):
    assert tally.items(papers(*scores), ENTRIES)[0].correlation is None


def test_the_distribution_keeps_provisional_scores_apart():
    class_ = papers((3, 2), (3, 0.5), (0, 0), (3, None), (None, None), (3, 4))
    bars = tally.distribution(class_, ENTRIES).bars
    found = {bar.low: (bar.final, bar.provisional) for bar in bars if bar.count}
    assert found == {0: (1, 0), 70: (1, 0), 90: (2, 1)}
    assert "provisional: for 1 student" in words(report(class_), "#scores")


def test_the_weakest_section_is_first_and_a_well_learned_one_is_left_out():
    assert words(report(papers((0, 2), (3, 0), (0, 2))), "#teach-again h3") == "Lecture 3, A"
    assert "Lecture 3, A" not in words(report(papers((3, 0), (3, 1))), "#teach-again")
    assert "Nothing stands out" in words(report(papers((3, 2))), "#teach-again")


def test_mistakes_are_counted_by_student_with_the_commonest_example():
    swapped, rounded = Note("Swap them.", "x-y-swapped"), Note("Round later.", "rounded")
    class_ = [
        paper(1, 0, 2, notes=(rounded,)),
        paper(2, 0, 2, notes=(swapped, swapped), code="rare"),
        *(paper(number, 0, 2, notes=(swapped,), code="the usual way") for number in (3, 4)),
        paper(5, 0, 2),
    ]
    page = report(class_)
    assert words(page, "#mistakes li") == "3of 5 x y swapped 1. The slope Swap them."
    assert words(page, "#examples pre") == "the usual way"
    assert "rounded (1) · no named mistake (1)" in words(page, "#every-mistake")


@pytest.mark.parametrize(
    ("message", "students"),
    [
        ("The label `Nickname` has no unit.", 1),
        ("Your cell stopped with FileNotFoundError: C:/Users/aquux/data.csv", 3),
        ("The label `made by id000` has no unit.", 3),
        ("Zed1 Quux is not a variable.", 3),
    ],
)
def test_the_part_for_the_class_names_nobody(message, students):
    notes = (Note(message, "a slip"),)
    class_ = [
        paper(number, 0, 2, notes=notes, code="# Zed0 Quux", sample_id="id000")
        for number in range(students)
    ]
    page = report(
        class_, held=[Unscored("id900", "Hal", "A PDF.")], missing=[Unscored("id901", "Mia")]
    )
    shown = str(soup(page).select_one("#for-class")).casefold()
    assert "a slip" in shown
    assert not [word for word in ("zed", "quux", "id0", "id9", "mia", "nickname") if word in shown]
    assert message.replace("`", "") in words(page, "#for-instructor")
    assert not soup(page).details.has_attr("open")
    assert not [secret for secret in SECRETS if secret in page]


def test_the_instructor_sees_who_is_held_missing_or_shares_an_id():
    class_ = [paper(n, 3, 2, sample_id=typed) for n, typed in enumerate(["a", "b", "a", "", ""])]
    page = report(
        class_, held=[Unscored("id900", "Hal", "A PDF.")], missing=[Unscored("id901", "")]
    )
    assert words(page, "#held").endswith("A PDF. Hal id900")
    assert words(page, "#missing") == "Missing (1) id901"
    assert words(page, "#shared").endswith("score. a Zed0 Quux id000 Zed2 Quux id002")


def test_nothing_graded():
    page = report([], held=[Unscored("id900", "Hal", "A PDF.")])
    assert "Nothing has been graded yet" in words(page, "#for-class")
    assert "Hal" in words(page, "#held")


def test_one_student():
    page = report(papers((3, 1)))
    assert words(page, ".figures") == "median80% mean80% middle half80% to 80%"
    assert "could work out each student's score" in words(page, "#for-instructor")


def test_six_hundred_students_make_a_small_page():
    page = report(papers(*((3 * (number % 3 > 0), number % 2) for number in range(600))))
    assert sum(int(count.text) for count in soup(page).select(".histogram .count")) == 600
    assert len(page) < 40_000
