from dataclasses import replace

import pytest

from autograder.notebook.outline import outline
from autograder.notebook.unit import Unit
from autograder.pages.feedback import feedback_page, question_asked
from autograder.questions.reasons import Reason
from autograder.questions.result import Note, Result, Status
from autograder.store.gradebook import Mark
from tests import support
from tests.pages.made_up import (
    HELD,
    PIXEL,
    RIGHT,
    SECRETS,
    SOURCE,
    SWAPPED,
    cell,
    graded,
    html,
    marked,
    shown,
    soup,
    words,
)


def test_starts_with_the_score_and_what_to_look_at_again():
    page = html(graded(SWAPPED), slope=marked(0))
    assert words(page, ".score") == "2 of 5 points"
    assert words(page, ".again") == "1. The slope: x and y swapped Lecture 3, A 0 of 3"
    assert soup(page).select_one(soup(page).select_one(".again a")["href"])


def test_a_question_shows_prompt_answer_points_mistake_comment_and_lecture():
    page = html(graded(SWAPPED, "slope = 1 / b"), slope=marked(0, comment="See me."))
    question = words(page, "#q-slope")
    for part in ("Find", "slope = 1 / b", "0 of 3", "x and y swapped", "See me.", "lecture 3, A"):
        assert part in question
    assert soup(page).select_one("#q-slope .asked mfrac")
    assert words(page, "#q-slope .verdict code") == "x"
    assert "THE HINT" not in page
    assert "../lectures" not in page


def test_shows_no_test_key_or_rubric_even_from_a_copied_test_cell():
    copied = cell("code", "other()\n### BEGIN HIDDEN TESTS\nTHE_HIDDEN_TEST\n### END HIDDEN TESTS")
    notebook = graded(added=[("slope", copied)])
    traceback = {"output_type": "error", "ename": "KeyError", "evalue": "THE_KEY"}
    notebook["cells"][4]["outputs"].append(traceback)
    page = html(notebook)
    assert not [secret for secret in (*SECRETS, "COURSE_SET_UP") if secret in page]


def test_a_fault_of_the_grader_is_not_blamed_on_the_student():
    page = html(graded(replace(HELD, reason=Reason.TEST_FAILED)), slope=marked(None))
    assert "answer that is wrong" not in page
    assert "no fault of yours" in words(page, "#q-slope")


@pytest.mark.parametrize("held", [{"why": marked(None)}, {"slope": marked(None)}])
def test_no_total_looks_final_while_an_answer_waits(held):
    page = html(graded(HELD if "slope" in held else RIGHT), **held)
    assert words(page, ".score") == "Awaiting review"
    assert "of 5" not in words(page)
    assert "Awaiting review" in words(page, f"#q-{next(iter(held))}")


def test_a_held_submission_has_its_cause_and_no_points():
    page = feedback_page(Unit("03", SOURCE), None, [], "Ann", held="It is a PDF.")
    assert words(page, ".score") == "Awaiting review"
    assert "It is a PDF." in words(page)
    assert "points" not in words(page)


@pytest.mark.parametrize(
    ("result", "score", "gone"),
    [(SWAPPED, 3, "swapped"), (RIGHT, 1, "Right"), (HELD, 2, "answer that is wrong")],
)
def test_a_hand_score_replaces_a_verdict_that_disagrees(result, score, gone):
    page = html(graded(result), slope=marked(score, by_hand=True))
    assert words(page, "#q-slope .tag") == f"Marked by hand · {score} of 3"
    assert words(page, ".score") == f"{score + 2} of 5 points"
    assert gone not in words(page)


def test_a_hand_score_that_agrees_keeps_the_diagnosis():
    assert "x and y swapped" in words(html(graded(SWAPPED), slope=marked(0, by_hand=True)))


def test_a_note_on_a_right_answer_is_shown_but_not_called_a_mistake():
    noted = replace(RIGHT, notes=(Note("Your method is right.", "follows"),))
    assert words(html(graded(noted)), "#q-slope .verdict") == "Your method is right."


def test_not_attempted_is_its_own_calm_state():
    page = html(graded(Result("slope", Status.NOT_ATTEMPTED, 0, 3)), slope=marked(0))
    assert words(page, "#q-slope .tag") == "Not attempted · 0 of 3"
    assert not soup(page).select(".again")
    assert "Well done" not in page


def test_an_unwritten_open_answer_is_not_attempted():
    page = html(graded(prose="YOUR ANSWER HERE"), why=marked(0))
    assert words(page, "#q-why .tag") == "Not attempted · 0 of 2"


def test_a_comment_on_an_answer_that_has_since_changed_is_not_shown():
    assert "Too short" not in html(why=marked(None, by_hand=True, comment="Too short"))


def test_a_sentence_is_shown_blank_by_blank_and_unjudged_under_a_hand_score():
    blanks = [{"text": "AQI", "verdict": "right"}, {"text": "<b>rises", "verdict": "wrong"}]
    details = {"frames": ["The ", " then ", "."], "blanks": blanks}
    notebook = graded(Result("slope", Status.PARTLY_RIGHT, 1.5, 3, details=details))
    assert words(html(notebook, marked(1.5)), ".sentence") == "The 1AQI ✓ then 2<b>rises ✗."
    assert words(html(notebook, marked(3, by_hand=True)), ".sentence") == "The 1AQI then 2<b>rises."


def test_shows_output_errors_and_plots():
    outputs = [
        {"output_type": "stream", "text": ["one\n", "two"]},
        shown({"image/png": PIXEL + "\n", "text/plain": "<Figure>"}),
        {"output_type": "error", "ename": "NameError", "evalue": "\x1b[31mno b\x1b[0m"},
    ]
    page = html(graded(outputs=outputs))
    assert words(page, ".output") == "one two"
    assert words(page, ".error") == "NameError: no b"
    assert soup(page).img["src"] == f"data:image/png;base64,{PIXEL}"


def test_repairs_and_lateness_are_told():
    summary = words(html(repairs=["A test cell was put back."], late=True), ".summary")
    assert "A test cell was put back." in summary
    assert "before any late penalty" in summary


def test_a_huge_answer_makes_a_page_of_bounded_size():
    flood = [{"output_type": "stream", "text": "line\n" * 100_000}] * 50
    many = [("slope", cell("code", "x = 1\n" * 10_000, outputs=flood))] * 100
    page = html(graded(prose="$x$ " * 100_000, added=many))
    assert len(page) < 600_000
    assert "cut short" in page


def test_half_a_surrogate_pair_can_be_saved():
    page = html(graded(prose="a\ud800b $\\unicode{xD800}$"), why=marked(2, comment="\ud800"))
    assert "a?b" in page.encode().decode()


@pytest.mark.parametrize("unit", support.UNITS)
def test_every_shipped_prompt_is_set_in_full(unit):
    source = support.source(unit)
    marks = [Mark(entry, None, "", None) for entry in outline(source)]
    page = feedback_page(Unit(unit, source), support.assignment(unit), marks, "Ann")
    for entry in outline(source):
        asked = soup(page).select_one(f"#q-{entry.name} .asked")
        assert len(asked.get_text()) > 20
        assert not {"$", "\\"} & set(asked.get_text())
        assert "../lectures" not in question_asked(entry)


@pytest.mark.parametrize(
    ("ours", "pointer"),
    [
        ({"practice": "03-least-squares"}, "practice/practice-03.ipynb in your course folder"),
        ({"practice": "03-least-squares"}, "choose “The slope by hand”"),
        ({"practice": "03-least-squares", "exam": True}, ""),
        ({}, ""),
    ],
)
def test_a_mistake_points_to_its_practice_if_there_is_any(monkeypatch, ours, pointer):
    monkeypatch.setitem(SOURCE, "metadata", {"regcourse": ours})
    question = words(html(graded(SWAPPED), slope=marked(0)), "#q-slope")
    assert pointer in question
    assert ("To practice" in question) == bool(pointer)
    assert "To practice" not in html()
