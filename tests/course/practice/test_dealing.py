"""Practice as a student meets it in plain cells, on a small pool made here."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course.errors import CourseError
from course.practice import load
from course.practice.problems import Pool, Problem
from course.practice.replies import reply_to

KINDS = ["Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta"]
DOUBLED = {"name": "doubled", "message": "Halve it.", "gives": [2501.0]}
PROBLEM = Problem("", "", "<p>Ask</p>", "<p>Nudge</p>", "<p>Work</p>", ["1250.5"], [1250.5])
PROBLEM = replace(PROBLEM, mistakes=[DOUBLED])


def write_pool(path, version=""):
    problems = [replace(PROBLEM, id=f"{version}{k}{n}", kind=k) for k in KINDS for n in range(3)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(Pool("unit", problems).to_bytes())


@pytest.fixture
def practice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_pool(tmp_path / "unit.json.gz")
    return load("unit")


def play(practice, turns, missing=()):
    dealt = []
    for _ in range(turns):
        practice.deal()
        dealt.append(practice.problem.kind)
        practice.answer(2501 if dealt[-1] in missing else 1250.5)
    return dealt


@pytest.mark.parametrize(
    ("state", "typings"),
    [
        ("right", ["1250.5", "1,250.5", "1250,5", "1250.5 kg", "$1251", "1.25e3", "= 1250."]),
        ("right", ["2501 / 2", "2 x 625.25", "√1563750", "np.exp(7.1313)", "35.362²", "50^2/2"]),
        ("right", ["about 1250.5", "t = 1250.5", "2501/2 = 1250.5", "±1250.5", "1250.5 min."]),
        ("right", ["e^7.1313", "2e^6.4382", "0.5+125(10)", "2x625.25", "2,501 / 2", "1 250"]),
        ("right", ["543.09 ln 10", "(2)(625.25)", "625,25 * 2", "2√390937"]),
        ("open", ["1200", "1250.5 e", "log10(1e1250)", "1e9999999999"]),
        ("open", ["", "soon", "1240", "1300", "1/0", "sqrt(-1)", "9**9**9", "nan", "1e999"]),
        ("open", ["1250.5 lower", "1.25 thousand", "print(1)", "1250.5 or 2501", "...", "(1"]),
        ("wrong", ["1400", "-1250.5", "0", "2500", "1250.5%"]),
    ],
)
def test_numbers_as_people_type_them(state, typings):
    assert {text: reply_to(PROBLEM, [text]).state for text in typings} == dict.fromkeys(
        typings, state
    )


def test_a_percent_sign_means_what_the_problem_asks():
    share = replace(PROBLEM, values=[0.456])
    assert [reply_to(share, [t]).state for t in ("45.6%", "45.6", "0.456%", ".46", "0.5")] == [
        *("right", "open", "wrong", "open", "open")
    ]
    percent = replace(PROBLEM, values=[45.6], percent=True)
    assert [reply_to(percent, [t]).state for t in ("45.6 %", "0.456")] == ["right", "open"]


@given(st.text("0123456789+-*/^().,e% √²ab<", max_size=30) | st.text(max_size=10))
def test_no_typing_crashes(text):
    assert reply_to(PROBLEM, [text]).state in ("right", "wrong", "open")


def test_a_round_in_plain_cells(practice):
    with pytest.raises(CourseError, match="deal"):
        practice.answer(1)
    assert "practice.answer(number)" in repr(practice.deal("gam"))
    assert repr(practice.answer(2501)) == "Not yet. Mistake: doubled. Halve it."
    assert "Nudge" in repr(practice.hint())
    assert "Work" in practice.worked()._repr_html_()
    assert repr(practice.answer(np.array([1250.5]))) == "Right."
    assert "takes 1 answer" in repr(practice.answer(1, 2))
    assert "Gamma  0 of 1  Will come back: doubled" in repr(practice.progress())
    with pytest.raises(CourseError, match="Alpha; Beta"):
        practice.deal("omega")


def test_a_missed_kind_comes_back_soon_and_does_not_crowd_out_the_rest(practice):
    assert play(practice, 4, missing=["Alpha"]) == ["Alpha", "Beta", "Gamma", "Alpha"]
    assert set(play(practice, 12, missing=KINDS)) == set(KINDS)


def test_learned_kinds_make_way_and_no_problem_repeats_early(practice):
    assert play(practice, 12) == KINDS * 2
    assert "6 of 6 kinds learned" in repr(practice.progress())
    seen = set()
    for _ in range(3):
        practice.deal("Alpha")
        seen.add(practice.problem.id)
    assert len(seen) == 3


def test_looking_first_is_a_miss_but_an_unread_answer_is_not(practice):
    practice.deal("Alpha")
    practice.answer("soon")
    practice.answer(1250.5)
    practice.deal("Beta")
    practice.worked()
    practice.answer(1250.5)
    assert [(each.right, each.tried) for each in practice.records()[:2]] == [(1, 1), (0, 1)]


def test_a_close_number_may_be_compared_with_the_worked_answer(practice):
    practice.deal("Alpha")
    assert repr(practice.answer(1240)).startswith("Nearly.")
    practice.worked()
    assert practice.records()[0].tried == 0


def test_progress_outlasts_a_new_pool_a_cut_line_and_a_second_notebook(practice, tmp_path):
    other = load("unit")
    play(practice, 1, missing=["Alpha"])
    with (tmp_path / "my-progress" / "unit.jsonl").open("ab") as file:
        file.write(b'\n{"kind": "Be\xff')
    play(other, 2)
    write_pool(tmp_path / "unit.json.gz", "new")
    assert "back for another try" in repr(load("unit").deal())


def test_practice_goes_on_where_nothing_can_be_saved(practice, tmp_path):
    (tmp_path / "my-progress").write_text("a file in the folder's place")
    practice.deal()
    assert "cannot be written" in repr(practice.answer(1250.5))
    assert "1 of 1 right" in repr(practice.progress())


def test_a_moved_notebook_finds_its_pool_and_a_lost_one_is_explained(tmp_path, monkeypatch):
    write_pool(pool := tmp_path / "practice" / "pools" / "unit.json.gz")
    (tmp_path / "mine").mkdir()
    monkeypatch.chdir(tmp_path / "mine")
    play(load("unit"), 1)
    assert (tmp_path / "practice" / "my-progress" / "unit.jsonl").is_file()
    pool.write_bytes(pool.read_bytes()[:50])
    with pytest.raises(CourseError, match="cannot be read"):
        load("unit")
    with pytest.raises(CourseError, match="not found"):
        load("other")


def test_the_panel_ignores_a_second_click_meant_for_the_last_problem(practice):
    panel = practice.panel()
    panel.press("next", [""], "", 1)
    panel.press("worked", [""], "", 1)
    assert (panel.view["turn"], panel.view["help"]) == (2, "")
    panel.press("check", ["2501"], "", 2)
    assert "doubled" in panel.view["reply"]
