"""What becomes of marks when the rubric changes, on the page or in the source."""

import json
import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook

from autograder.store.folder import CourseFolder
from autograder.store.gradebook import Marker, Seen, give, standings
from autograder.store.gradebook.by_hand import Edit, Score, save_edits
from autograder.store.gradebook.database import transaction
from autograder.store.gradebook.history import latest
from tests.marking.small_class import TO_OPEN, UNIT, mark, on_page, review
from tests.support import unpack_first_release
from tests.web.client import Served


def given(folder):
    marks = [mark(folder, who, "why_qr") for who in ("ann", "bo", "cy")]
    return ["held" if each.awaiting else each.score for each in marks]


def edit_source(served, old, new):
    path = served.folder.source(UNIT)
    text = json.dumps(json.loads(path.read_text("utf-8")))
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")
    served.grade()


def test_every_answer_and_page_follows_an_item(served, folder, kim, lee):
    lee.queue().give(1).give(2)
    kim.answer("bo").change_item(1, points="0,5", students="Names the $trouble$.")
    assert "2 scores changed" in kim.text("#said")
    assert given(folder) == [1, 0.5, 0.5]
    assert mark(folder, "bo", "why_qr").signed.marker == "lee"
    served.write_pages()
    assert "Names the trouble. +0.5" in on_page(folder, "cy", ".rubric")
    kim.change_item(1, students="Reworded.")
    served.write_pages()
    assert "Reworded. +0.5" in on_page(folder, "cy", ".rubric")
    lee.press("u").press("u")
    assert given(folder) == ["held"] * 3


def test_a_save_by_an_old_rubric_is_refused_and_so_is_an_edit_of_one(folder, kim, lee):
    lee.queue()
    kim.queue().change_item(1, points="2")
    earlier = lee.page
    assert "rubric has changed" in lee.give(1).refusal
    assert given(folder) == ["held"] * 3
    lee.give(1)
    assert given(folder) == ["held", 2, 2]
    lee.page = earlier
    assert "changed this rubric" in lee.change_item(2, text="Other words").refusal
    assert [item.points for item in mark(folder, "bo", "why_qr").rubric] == [2, 1]


def test_a_score_stops_at_both_ends_and_everyone_is_told(served, folder, kim):
    kim.queue().change_item(0, points="-1", text="Rambles")
    kim.give(1, 2).give(3)
    kim.answer("bo").change_item(1, points="2")
    assert "In 3 answers the items add up to more than 2 or less than 0" in kim.text("#said")
    assert given(folder) == [0, 2, 2]
    served.write_pages()
    assert "kept between 0 and 2. −1" in on_page(folder, "bo", ".rubric")
    assert "Rambles" not in on_page(folder, "ann", "main")
    assert "Other points, given or taken by hand. −1" in on_page(folder, "ann", ".rubric")


def test_answers_marked_before_an_item_was_added_are_listed_and_not_blamed(served, folder, kim):
    kim.queue().give(1).change_item(0, points="1", text="Gives an example", students="An example.")
    kim.give(1)
    assert "before item 3 was added2" in kim.open(f"/{UNIT}/question/why_qr").text(".check")
    served.write_pages()
    assert ["An example" in on_page(folder, who, ".rubric") for who in ("ann", "bo")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"points": "many"}, "Give each item its points"),
        ({"points": "3"}, "from -2 to 2"),
        ({"text": " "}, "needs its wording"),
        ({"remove": "on"}, "as 2 do"),
    ],
)
def test_a_bad_change_changes_nothing(folder, kim, change, why):
    kim.queue().give(1)
    before = standings(folder, UNIT)
    assert why in kim.change_item(1, **change).refusal
    assert standings(folder, UNIT) == before


def test_the_source_rewords_freely_and_holds_on_any_other_change(served, folder, kim):
    kim.queue().give(1).give(2)
    kim.answer("bo").change_item(1, points="0.5").change_item(0, points="1", text="From the page")
    edit_source(served, "loses digits to rounding", "loses many digits to rounding")
    assert given(folder) == [1, 0.5, 0.5]
    rubric = mark(folder, "bo", "why_qr").rubric
    assert [("many digits" in item.text, item.points) for item in rubric] == [
        (True, 0.5),
        (False, 1),
        (False, 1),
    ]

    edit_source(
        served,
        "it matters when predictors are highly correlated, or on very different scales",
        "names Longley",
    )
    assert given(folder) == ["held"] * 3
    assert "rubric changed in the source" in kim.answer("bo").text()
    kim.press("k").answer("ann").give(3)
    assert given(folder) == [1, 0.5, "held"]
    assert mark(folder, "bo", "why_qr").ticks.items == {rubric[0].id}


def test_a_score_from_elsewhere_replaces_the_items_and_a_comment_does_not(folder, kim):
    kim.queue().give(1).give(1)
    with Gradebook(folder.gradebook_url) as book:
        book.find_grade("why_qr", UNIT, UNIT, "ann").manual_score = 1.5
        book.find_comment("why_qr", UNIT, UNIT, "cy").manual_comment = "From a script."
        book.db.commit()
    review("0.25", options=["--again", "why_qr", "--student", "bo"])
    as_formgrader = [
        Edit("cy", "why_qr", comment="Hm."),
        Edit("cy", "why_qr", [Score("why_qr", 1, 0)]),
    ]
    save_edits(folder, UNIT, as_formgrader, None)
    kim.answer("bo").change_item(1, points="2")
    assert given(folder) == [1.5, 0.25, 2]
    kim.submit("#history button")  # the score by rubric comes back, at today's points
    assert given(folder) == [1.5, 2, 2]


def test_a_page_that_shows_a_score_from_before_the_change_cannot_save_it(folder, kim):
    kim.queue().give(1)
    with transaction(folder) as db:
        seen = Seen(Marker("formgrader"), latest(db))
    kim.change_item(1, points="0.5")
    with pytest.raises(Exception, match="kim changed the rubric, which made it 0.5"):
        give(folder, UNIT, ["bo"], mark(folder, "bo", "why_qr").entry, 1, seen=seen)
    assert "0.5 points: forming" in review(*TO_OPEN, "q").output


def test_a_gradebook_without_the_new_tables_opens_whole(folder):
    review(*TO_OPEN, "1.5 Nearly.")
    with closing(sqlite3.connect(folder.gradebook_file)) as db:
        for table in ("item", "ticks", "link"):
            db.execute(f"DROP TABLE regcourse_{table}")
    kim = Served(folder).marker("kim").queue().give(2)
    assert given(folder) == [1, 1.5, 1.5]
    assert "Has 1.5 of 2, without the rubric" in kim.answer("bo").text("#answer")
    assert kim.text("#comment") == "Nearly."


def test_a_course_of_the_first_release_is_marked_with_its_scores_kept(tmp_path):
    unpack_first_release(tmp_path)
    served = Served(CourseFolder(tmp_path / "course"), "01-simple-regression")
    kim = served.marker("kim", instructor=True)
    assert "are new or changed" in kim.text()
    served.grade()

    def by_hand():
        everyone = standings(served.folder, served.unit)
        marks = [(each.student, mark) for each in everyone for mark in each.marks]
        return {(who, m.entry.name): m.hand_score for who, m in marks if m.hand_score is not None}

    before = by_hand()
    kim.answer("1003", "why_intercept").give(1, 2)
    assert len(before) == 4
    assert by_hand() == before | {("1003", "why_intercept"): 2}
    assert "Not recorded" in kim.open("/markers").text()


def test_answers_marked_before_a_new_item_are_pointed_out_until_they_are_looked_at(kim):
    kim.queue().give(1).change_item(0, points="0.5", text="Names a remedy.")
    assert "2 answers marked before" in kim.text("#said")
    assert "2 answers were marked before" in kim.give(3).text()
    kim.follow(".aside a").follow("a.row").give(1, 3)
    assert "marked before" not in kim.queue().text()
