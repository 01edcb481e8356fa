"""Every kind of practice problem: its worked answer passes, and each mistake fails by name."""

import re

import numpy as np
import pandas as pd
import pytest

from autograder.authoring.new_course import shipped_units
from autograder.bank import plan
from autograder.bank.drills import DRILLS
from autograder.bank.drills.draw import Draw
from autograder.bank.drills.stories import model_of
from autograder.bank.filling import filled, problems_of
from autograder.bank.intake import study_of_table
from autograder.bank.templates import TEMPLATES
from autograder.notebook.curriculum import PracticeKind, practice_kinds, shipped_practice
from autograder.notebook.outline import outline
from course.errors import CourseError
from course.practice.dealer import CellPage
from course.practice.replies import reply_to
from tests import support

UNITS = shipped_practice()
SENTENCES_TRIED = 6  # of a kind: one in each story. Every other problem is tried.


def pool_of(unit):
    return filled(unit, practice_kinds(unit, {}))


def kinds_for(model):
    return practice_kinds("own", {"metadata": {"regcourse": {"practice": model}}})


def assert_sound(problem):
    assert reply_to(problem, problem.answer).state == "right", problem
    worked = repr(CellPage(problem.worked)).replace("−", "-")
    if problem.values:
        # What the student reads at the end of the working passes too.
        ends = [re.findall(r"-?\d+\.?\d*", line)[-1:] for line in worked.splitlines()]
        typed = [end[0] for end in ends[-len(problem.values) :]]
        assert reply_to(problem, typed).state == "right", problem
    assert problem.sentence or problem.mistakes
    for mistake in problem.mistakes:
        typed = [mistake["gives"]] if problem.options else [f"{v:.5g}" for v in mistake["gives"]]
        reply = reply_to(problem, typed)
        assert (reply.state, reply.mistakes) == ("wrong", [mistake["name"]]), problem


@pytest.mark.parametrize("unit", UNITS)
def test_worked_answers_pass_and_mistakes_are_named(unit):
    pool = pool_of(unit)
    assert pool.kinds == [kind.title for kind in practice_kinds(unit, {})]
    assert len(pool.kinds) >= 5
    assert len({problem.id for problem in pool.problems}) >= 270
    for kind in pool.kinds:
        problems = [problem for problem in pool.problems if problem.kind == kind]
        assert len(problems) >= 15
        for problem in problems[: SENTENCES_TRIED if problems[0].sentence else None]:
            assert "simulated" in problem.prompt
            assert_sound(problem)


@pytest.mark.parametrize(
    ("drill", "model", "blank", "typed", "mistake"),
    [
        ("slope-sentence", "y ~ x", 3, "falls", "direction"),
        ("slope-sentence", "y ~ x", 0, "dollar", "unit"),
        ("slope-sentence", "y ~ x", 4, "{0:.4g}", "intercept"),
        ("slope-sentence", "y ~ x + z", 5, "ignoring the others", "held|fixed|hold"),
        ("slope-sentence", "yes ~ x", 2, "probability", "odds"),
        ("slope-sentence", "yes ~ x", 3, "{1:.4g}", "log"),
        ("slope-sentence", "count ~ x", 3, "falls", "direction"),
        ("slope-sentence", "log(y) ~ log(x)", 1, "percentage point", "percent"),
        ("intercept-sentence", "y ~ x", 0, "{1:.4g}", "slope"),
        ("r-squared-sentence", "y ~ x", 2, "floor area", "swap|predictor|response"),
        ("sigma-sentence", "y ~ x", 1, "{scale:.5g}", "variance"),
        ("sigma-sentence", "y ~ x", 1, "{spread:.4g}", "spread of the response"),
        ("group-sentence", "y ~ x + h", 2, "{wrong_way}", "direction"),
        ("interaction-sentence", "y ~ x + h + x:h", 2, "{3:.4g}", "interaction"),
        ("confidence-sentence", "y ~ x", 1, "sample slope", "estimate|sample"),
        ("probability-sentence", "yes ~ x", 1, "{first}", "odds"),
    ],
)
def test_a_classic_misreading_is_named(drill, model, blank, typed, mistake):
    [problem] = problems_of(PracticeKind("A sentence", drill, (model,), ()), 1)
    fit, answer = Draw("", model, 0).study.fit, list(problem.answer)
    wrong_way = "lower" if "higher" in answer else "higher"
    named = {"scale": fit.scale, "spread": fit.model.endog.std(ddof=1), "first": answer[0]}
    answer[blank] = typed.format(*fit.params, wrong_way=wrong_way, **named)
    reply = reply_to(problem, answer)
    assert reply.state == "wrong"
    assert re.search(mistake, " ".join(reply.mistakes), re.IGNORECASE), reply


def test_a_sentence_takes_a_sum_or_all_the_digits_that_the_printed_output_gives():
    for problem in problems_of(PracticeKind("Odds", "slope-sentence", ("yes ~ x",), ()), 6):
        if "each extra" in problem.sentence["template"]:  # others take a longer step
            b = re.findall(r">(-?[\d.]+)</td>", problem.prompt)[-1]
            for typed in (f"exp({b})", str(np.exp(float(b)))):
                assert reply_to(problem, [*problem.answer[:-1], typed]).state == "right"
            assert reply_to(problem, [*problem.answer[:-1], f"exp(3 * {b})"]).state == "wrong"


def test_rounding_in_a_sentence_is_no_miss():
    [problem] = problems_of(PracticeKind("Logs", "slope-sentence", ("log(y) ~ x",), ()), 1)
    b = Draw("", "log(y) ~ x", 0).study.fit.params.iloc[1]
    change, words = 100 * np.expm1(b), problem.answer[:-1]
    assert reply_to(problem, [*words, f"100(e^{b:.4g} - 1)%"]).state == "right"
    for typed in (f"{change:.1g}%", f"{change * 1.002:.5g}%", f"{change:.3g}"):
        reply = reply_to(problem, [*words, typed])
        assert (reply.state, reply.mistakes, reply.boxes[-1]) == ("open", [], "close")
        assert reply_to(problem, [*words[:-1], "falls", typed]).mistakes == ["wrong direction"]


def test_a_faster_trip_takes_less_time():
    problems = problems_of(PracticeKind("Gap", "group-sentence", ("y ~ h",), ()), 6)
    timed = [problem for problem in problems if problem.answer[0].endswith("time")]
    assert timed
    for problem in timed:
        *start, way = problem.answer
        states = [reply_to(problem, [*start, word]).state for word in ("faster", "slower")]
        assert states == (["right", "wrong"] if way == "lower" else ["wrong", "right"])


def test_words_that_cannot_be_read_are_never_called_wrong():
    for problem in {p.kind: p for p in pool_of(UNITS[1]).problems if p.sentence}.values():
        for place in range(len(problem.answer)):
            typed = [*problem.answer[:place], "zorblat quux", *problem.answer[place + 1 :]]
            reply = reply_to(problem, typed)
            assert (reply.state, reply.mistakes) == ("open", [])


def test_every_drill_is_used():
    used = {kind.drill for unit in UNITS for kind in practice_kinds(unit, {})}
    assert set(DRILLS) - set(TEMPLATES) <= used


@pytest.mark.parametrize("unit", shipped_units())
def test_feedback_can_point_nearly_every_question_to_a_kind(unit):
    pointed = [name for kind in practice_kinds(unit, {}) for name in kind.questions]
    entries = outline(support.source(unit))
    assert len(pointed) == len(set(pointed))
    assert set(pointed) <= {entry.name for entry in entries}
    assert len([e for e in entries if not e.is_open and e.name not in pointed]) <= 1


def words_in(text):
    return re.findall(r"[\w.]+", text.lower())


def runs_of(words, length=12):
    return {tuple(words[start : start + length]) for start in range(len(words) - length + 1)}


def test_no_pool_gives_away_an_assignment():
    """No model sentence is in a pool, nor any stretch of a solution or a rubric."""
    problems = [problem for unit in UNITS for problem in pool_of(unit).problems]
    texts = {repr(CellPage(text)) for p in problems for text in (p.prompt, p.hint, p.worked)}
    texts |= {str(part) for p in problems for part in (*p.options, *p.mistakes)}
    told = words_in(" ".join(texts))
    stretches, answers = runs_of(told), {tuple(words_in(" ".join(p.answer))) for p in problems}
    sentences = 0
    for cell in (cell for unit in shipped_units() for cell in support.source(unit).cells):
        solution = cell.source.partition("BEGIN SOLUTION")[2].partition("END SOLUTION")[0]
        if "[____]" in cell.source and solution:
            sentences += 1
            assert tuple(words_in(" ".join(re.findall(r"\[(.*?)\]", solution)))) not in answers
            assert " ".join(words_in(solution.split('"""')[1])) not in " ".join(told), cell.id
        else:
            rubric = re.findall(r"# \d+ points?: (.*)", cell.source)
            assert not runs_of(words_in(" ".join([solution, *rubric]))) & stretches, cell.id
    assert sentences >= 20


@pytest.mark.parametrize(
    ("formula", "family", "model"),
    [
        ("size ~ a", "linear", "y ~ x"),
        ("size ~ three", "linear", "y ~ g"),
        ("size ~ two * three", "linear", "y ~ h + g + h:g"),
        ("size ~ a * b + c + d", "linear", "y ~ x + z + w + x:z"),
        ("log(size) ~ log(a) + two", "linear", "log(y) ~ log(x) + h"),
        ("size ~ a + I(a**2)", "linear", "y ~ x + x^2"),
        ("won ~ a * three", "logistic", "yes ~ x + g + x:g"),
        ("calls ~ a + offset(log(b))", "poisson", "rate ~ x"),
    ],
)
def test_an_instructors_model_gets_practice_that_suits_it(formula, family, model):
    rng = np.random.default_rng(1)
    rows = pd.DataFrame(rng.uniform(1, 9, (300, 5)).round(1), columns=["size", *"abcd"])
    rows = rows.assign(two=rng.choice(["old", "new"], 300), won=rng.integers(0, 2, 300))
    rows = rows.assign(three=rng.choice(["red", "tan", "blue"], 300), calls=rng.poisson(4, 300))
    study = study_of_table(rows, formula, family)
    assert model_of(study) == model
    asked = {task.name for task in plan.suitable(study).values()}
    dealt = {kind: problems_of(kind, 2) for kind in kinds_for(model)}
    assert sum(map(bool, dealt.values())) >= 5
    for kind, problems in dealt.items():
        assert problems or asked.isdisjoint(kind.questions), f"feedback would point to {kind}"
        for problem in problems:
            assert_sound(problem)


@pytest.mark.parametrize("model", ["mass ~ height", "y ~ x:g", "y ~ x + log(x)", "07-grups", "7"])
def test_a_mistyped_model_is_named(model):
    with pytest.raises(CourseError, match="Practice cannot be made for"):
        filled("own", kinds_for(model))
