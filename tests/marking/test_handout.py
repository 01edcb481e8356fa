import threading
import time

import numpy as np

from autograder.invented.prose import phrases
from autograder.marking import likeness
from autograder.marking.board import Board
from autograder.marking.handout import LEASE_SECONDS, Handout
from autograder.marking.likeness import Likeness, out_of_line
from autograder.store.files import course_lock, short_turn
from autograder.store.gradebook import Marker, give, standings
from tests import support
from tests.marking.small_class import UNIT, mark

KIM, LEE = Marker("kim"), Marker("lee")


def test_an_answer_left_open_returns_to_the_queue(small_class):
    now = [0.0]
    handout = Handout(Board(small_class, UNIT), lambda: now[0])
    handout.board.catch_up()
    key = handout.next_key(KIM, "intercept")
    now[0] += LEASE_SECONDS - 1
    handout.renew(KIM, "intercept")
    now[0] += LEASE_SECONDS - 1
    assert handout.next_key(LEE, "intercept") is None
    now[0] += 2
    assert handout.next_key(LEE, "intercept") == key
    assert handout.renew(KIM, "intercept") == LEE
    assert handout.next_key(KIM, "intercept") is None


def test_the_next_answer_is_the_likest_to_the_last(small_class):
    handout = Handout(Board(small_class, UNIT))
    handout.board.catch_up()
    handout.seat(KIM, "why_qr").last_text = "Red squares"
    assert list(handout.board.groups["why_qr"][handout.next_key(KIM, "why_qr")].students) == ["ann"]


def test_the_board_catches_up_with_the_gradebook_and_the_files(small_class):
    board = Board(small_class, UNIT)
    board.catch_up()
    give(small_class, UNIT, ["bo"], mark(small_class, "bo", "why_qr").entry, 1, "Hm.")
    for student in ("ann", "di"):
        support.submit(small_class, student, UNIT, support.solved(UNIT))
    board.catch_up(all_files=True)
    assert sorted(board.standings.values(), key=lambda s: s.student) == standings(small_class, UNIT)
    assert [list(group.students) for group in board.groups["why_qr"].values()] == [["cy"]]
    assert board.comments("why_qr") == {"Hm.": 1}


def test_a_command_waits_while_the_page_writes_feedback(small_class):
    writing, order = threading.Event(), []

    def write():
        with short_turn(small_class), course_lock(small_class):
            writing.set()
            time.sleep(0.2)
            order.append("page")

    threading.Thread(target=write).start()
    writing.wait()
    with course_lock(small_class):
        order.append("command")
    assert order == ["page", "command"]


def test_flipped_scores_are_listed_for_a_second_look(monkeypatch):
    monkeypatch.setattr(likeness, "_BLOCK", 100)
    parts = phrases("why_intercept")
    texts = parts.distinct(180)
    scores = np.array([len(parts.earned(text)) for text in texts])
    slips = np.flatnonzero(scores == 2)[[0, 11, 30]]
    scores[slips] = 0
    listed = [place for place, _ in out_of_line(texts, list(scores), 2)]
    assert set(slips) <= set(listed) and len(listed) <= 9
    assert out_of_line(texts, [2] * 180, 2) == []


def test_likeness_takes_blank_texts_and_later_ones():
    found = Likeness(["", " "])
    assert found.to("a red fox", ["", "blue whales", "the red fox"]).argmax() == 2
    assert found.to("blue whale", ["a red fox", "blue whales"]).argmax() == 1
