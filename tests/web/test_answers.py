import base64
import json

import pytest

from autograder.marking.board import FILES, WORDS, handle
from autograder.questions.sentences.decisions import list_decisions
from autograder.store.gradebook import State, give, standing, standings
from tests import support
from tests.batch import small
from tests.marking.small_class import ANSWERS, UNIT, mark, on_page
from tests.pages.made_up import PIXEL


def hand_in(folder, student, text):
    notebook = support.solved(UNIT, **ANSWERS.get(student, {}) | {"why_qr": text})
    return support.submit(folder, student, UNIT, notebook)


def scores(folder, question="why_qr"):
    return [mark(folder, who, question).score for who in ("ann", "bo", "cy")]


def test_the_first_page_says_what_waits_and_who_is_on_it(kim, lee):
    lee.queue()
    rows = [" ".join(row.get_text().split()) for row in kim.open("/").page.select(".topic")]
    assert len(rows) == 4
    assert "3 students waiting, in 2 decisions lee is on it" in rows[2]
    lee.open("/")
    assert "is on it" not in kim.open("/").text()


def test_identical_answers_are_marked_once_and_signed(served, folder, lee):
    assert "2 identical answers" in lee.queue().text()
    lee.give(1, comment="Say *when*.")
    assert scores(folder) == [None, 1, 1]
    assert mark(folder, "cy", "why_qr").signed.marker == "lee"
    assert lee.text(".shared span") == "Say *when*."
    served.write_pages()
    shown = on_page(folder, "cy", "#q-why_qr")
    assert "Says what goes wrong when a computer follows the formula. +1" in shown
    assert "Names the kind of data for which it matters. 0 of 1" in shown
    assert not any(item.text[:25] in shown for item in mark(folder, "cy", "why_qr").rubric)


def test_they_can_be_marked_apart(folder, lee):
    lee.queue().press("e").give(1, 2).give(0)
    assert scores(folder) == [None, 2, 0]


def test_a_late_twin_starts_from_the_marks_of_the_others(served, folder, lee):
    lee.queue().give(2).give(0)
    hand_in(folder, "di", "It loses digits.")
    served.grade()
    assert "Filled in from an identical answer: lee" in lee.queue().text()
    lee.submit("#answer")
    assert mark(folder, "di", "why_qr").ticks == mark(folder, "bo", "why_qr").ticks


def test_two_markers_never_get_the_same_answer(served, kim, lee):
    assert kim.queue().text("#written") != lee.queue().text("#written")
    third = served.marker("mo").queue()
    assert "The rest is open with kim, lee" in third.text()
    assert "kim has this answer open" in third.answer("bo").text()
    kim.submit("#page .ways [data-key=ArrowRight]")
    assert "It loses digits" in third.queue().text("#written")


def test_enter_alone_gives_no_zero(folder, lee):
    assert "Choose the items" in lee.queue().give().refusal
    assert scores(folder) == [None] * 3


def test_undo_and_going_back(folder, lee):
    before = standings(folder, UNIT)
    lee.queue().give(1, comment="One").give(2)
    lee.follow("[data-key=ArrowLeft]").follow("[data-key=ArrowLeft]")
    assert len(lee.page.select("[name=item][checked]")) == 1
    lee.give(1, 2)
    assert scores(folder) == [1, 2, 2]
    lee.press("u")
    assert (scores(folder), mark(folder, "bo", "why_qr").comment) == ([1, 1, 1], "One")
    assert "2 identical answers" in lee.press("u").press("u").text()
    assert standings(folder, UNIT) == before


def test_a_score_given_elsewhere_is_not_overwritten_unseen(folder, lee):
    lee.queue()
    give(folder, UNIT, ["cy"], mark(folder, "cy", "why_qr").entry, 0.5)
    assert "Saved 2 of 2 for 1 student. Not saved for 1" in lee.give(1, 2).refusal
    assert scores(folder) == [None, 2, 0.5]
    assert "Has 0.5 of 2, without the rubric" in lee.text("#answer")
    lee.give(1, 2)
    assert scores(folder) == [None, 2, 2]


def test_one_of_a_group_who_hands_in_again_is_left_out(folder, lee):
    lee.queue()
    hand_in(folder, "cy", "Something else.")
    assert "for 1 student. 1 handed in again" in lee.give(1).text("#said")
    assert mark(folder, "bo", "why_qr").score == 1


def test_a_resubmission_is_never_scored_unseen_and_holds_an_earlier_score(served, folder, lee):
    lee.queue().give(1, comment="Short.")
    for student in ("ann", "bo"):
        hand_in(folder, student, f"{student} says more.")
    assert "handed in again" in lee.give(0).refusal
    served.grade()
    assert "handed in another answer" in lee.give(0).refusal
    assert "ann says more" in lee.text("#written")
    assert [mark(folder, who, "why_qr").awaiting for who in ("ann", "bo")] == [True, True]
    lee.give(0)
    assert lee.text(".earlier") == "It loses digits. Short."
    assert "Choose the items" in lee.submit("#answer").refusal
    lee.press("k")
    kept = mark(folder, "bo", "why_qr")
    assert (kept.awaiting, kept.comment, kept.ticks) == (
        False,
        "Short.",
        mark(folder, "cy", "why_qr").ticks,
    )


@pytest.mark.parametrize("typed", ["", "2.5", "-1", "nan", "1/2", "good"])
def test_what_is_not_surely_a_score_is_refused(folder, lee, typed):
    assert (
        "Type a score from 0 to 2" in lee.queue("intercept").submit("#answer", score=typed).refusal
    )
    assert mark(folder, "bo", "intercept").awaiting


def test_held_code_shows_why_and_the_key(folder, lee):
    shown = lee.queue("intercept").text()
    for part in ("Why it is held", "No module named 'my'", "return x.corr(y)", "hidden.estimator"):
        assert part in shown
    lee.submit("#answer", score="1,5")
    assert scores(folder, "intercept")[1:] == [1.5, 1.5]


def test_an_appeal_changes_one_students_score_and_can_be_put_back(folder, lee):
    lee.open(f"/{UNIT}/student?q=BO").follow('a[href*="/answer/slope/"]')
    lee.submit("#answer", score="1", comment="On appeal.")
    assert scores(folder, "slope")[1:] == [1, 0]
    lee.follow('a[href*="/answer/slope/"]').press("t")
    assert mark(folder, "bo", "slope").hand_score is None
    lee.answer("bo", "slope").submit("#history button")
    assert mark(folder, "bo", "slope").score == 1


def test_words_are_decided_once_and_can_be_undone(served, folder, kim, lee):
    assert [each["aria-label"] for each in lee.queue(WORDS).page.select(".blank b")] == [
        "right",
        "held",
        "right",
    ]
    assert "does not know" in lee.submit("#words", reading="snarfles").refusal
    earlier = lee.page
    lee.submit("#words", reading="residuals")
    lee.page = earlier
    assert "Someone has decided" in lee.press("2").refusal
    assert UNIT in served.office.to_grade
    served.grade()
    assert mark(folder, "cy", "criterion").result.is_right
    kim.open("/").submit("[name=decision]")
    assert list_decisions(folder.root) == []


def test_words_can_be_scored_by_hand(folder, lee):
    lee.queue(WORDS).press("h").queue("criterion").submit("#answer", score="0.5")
    assert scores(folder, "criterion") == [None, 0.5, 0.5]


def test_a_held_file_is_opened_and_settled(folder, lee):
    link = lee.queue(FILES).page.select_one(".files a")["href"]
    with lee.client.get(link) as sent:
        assert (sent.mimetype, sent.data) == ("application/pdf", b"%PDF-1.4")
    lee.press("z")
    assert standing(folder, UNIT, "pat").score == 0
    lee.press("u")
    assert standing(folder, UNIT, "pat").state is State.HELD
    lee.follow("[data-key=h]")
    while lee.page.select("[data-focus]"):
        lee.follow("[data-focus]")
        lee.give(1) if lee.items() else lee.submit("#answer", score="1")
    assert standing(folder, UNIT, "pat").score == len(standing(folder, UNIT, "pat").marks)


def test_a_long_answer_shows_its_cells_plots_and_saved_outputs(served, folder, lee):
    notebook = json.loads(json.dumps(support.solved(UNIT, why_qr="Before ![](attachment:a) after")))
    small.cell(notebook, "why_qr")["attachments"] = {"a": {"image/png": PIXEL}}
    for number in range(15):
        small.add(notebook, "why_qr", f"step = {number}")
    small.add(notebook, "why_qr", "import matplotlib.pyplot as plt\nplt.plot([1, 2])")
    small.add(notebook, "why_qr", "open('mine.csv').read()")
    saved = [{"output_type": "stream", "text": ["my own ", "numbers"]}, {"data": 3, "text": [1]}, 7]
    notebook["cells"][small.place(notebook, "why_qr") + 1]["outputs"] = saved
    support.submit(folder, "di", UNIT, json.dumps(notebook).encode())
    served.grade()
    parts = [each.name for each in lee.answer("di").page.select("#written .work > *")]
    assert parts[:3] == ["div", "figure", "div"]
    assert len(lee.page.select("#written img")) == 2
    assert base64.b64decode(lee.page.select("#written img")[1]["src"].split(",")[1])[1:4] == b"PNG"
    for part in ("step = 0", "step = 14", "FileNotFoundError", "my own numbers"):
        assert part in lee.text("#written")
    assert "my own numbers" in lee.follow("[data-key=w]").text()
    assert "student_id =" not in lee.text()
    assert "my own numbers" not in lee.follow(".tabs a + a").text()
    assert "HIDDEN" not in lee.text()


def test_names_are_hidden_until_asked_for(served, folder, lee):
    place = hand_in(folder, "zebedee", "See my file.").parent
    (place / "other-files").mkdir()
    (place / "other-files" / "zebedee.pdf").write_bytes(b"%PDF-1.4")
    served.grade()
    addresses = [f"/{UNIT}/question/why_qr", f"/{UNIT}/student/{handle('zebedee')}"]
    addresses.append(f"/{UNIT}/answer/why_qr/{handle('zebedee')}")
    assert [each for each in addresses if "zebedee" in str(lee.open(each).page)] == []
    lee.press("n")
    assert all("zebedee" in lee.open(each).text() for each in addresses)


def test_the_instructor_sees_each_markers_count_mean_and_answers(kim, lee):
    lee.queue().give(1).open("/")
    kim.queue().give(1, 2)
    assert kim.open("/markers").text(".tally") == "kim1 answer mean 2.00 lee2 answers mean 1.00"
    assert kim.follow('.tally[href*="lee"]').text(".excerpt") == "It loses digits."
    kim.open(f"/{UNIT}/question/why_qr").follow(".choice + .label + .choice + .choice")
    assert "Squares" in kim.text(".excerpt") and "digits" not in kim.text(".excerpt")
    assert lee.open(f"/{UNIT}/question/why_qr?by=kim").status == 403


def test_a_save_from_a_tab_that_was_left_open_is_refused(folder, kim):
    left_open = kim.answer("ann").page
    kim.answer("ann").give(1, 2)
    kim.page = left_open
    assert "kim gave 2" in kim.give(0).refusal
    assert mark(folder, "ann", "why_qr").score == 2
    assert not kim.give(0).refusal
    kim.press("u").press("u")
    assert mark(folder, "ann", "why_qr").awaiting


def test_undo_leaves_the_comment_in_its_box(folder, kim):
    kim.answer("ann").give(1, comment="Typed with care.").press("u")
    assert kim.text("#comment") == "Typed with care."
    assert mark(folder, "ann", "why_qr").comment == ""


def test_an_appeal_can_be_undone_and_stays_one_students(folder, kim):
    kim.queue().give(1)
    kim.open(f"/{kim.unit}/student?q=bo").follow("a.row[href*=why_qr]").give(1, 2).press("u")
    assert mark(folder, "bo", "why_qr").score == 1
    kim.give(0)
    assert [mark(folder, who, "why_qr").score for who in ("bo", "cy")] == [0, 1]


def test_a_page_that_refreshes_itself_leaves_the_notice_for_the_other_tab(kim):
    kim.client.post("/names", data={"token": kim.page.select_one("[name=token]")["value"]})
    kim.client.get("/", headers={"X-Refresh": "1"})
    assert kim.queue().page.select_one("#page")["data-keep"] == "answer"
