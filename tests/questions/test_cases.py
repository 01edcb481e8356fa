"""Functions for logistic, count, weighted and grouped data: any right method passes."""

import numpy as np
import pytest

from autograder import hidden
from course.errors import CourseError
from tests.questions.penguins import Notebook, outcome, penguins

CHECK = "question = check.function('f', (), gives=0, iterative=True)\n"
DESIGN = "hidden.design(p, 'bill_depth_mm', 'body_mass_g')"
LOGISTIC = f"""{CHECK}cases = hidden.designs({DESIGN}, p.male, family='logistic')
hidden.estimator(question, 1, lambda X, y: hidden.matrix_fit(X, y, 'logistic').params, cases)"""
POISSON = f"""{CHECK}
cases = hidden.designs({DESIGN}, p.dives, family='poisson', offset=np.log(p.hours))
right = lambda X, y, o: hidden.matrix_fit(X, y, 'poisson', offset=o).params
hidden.estimator(question, 1, right, cases)"""
WEIGHTED = f"""cases = hidden.designs({DESIGN}, p.bill_length_mm, weights=p.hours)
right = lambda X, y, w: hidden.matrix_fit(X, y, weights=w).params
hidden.estimator(check.function('f', (), gives=0), 1, right, cases)"""
GROUPED = """import pandas as pd
right = lambda g, y: hidden.fit('y ~ g', pd.DataFrame({'g': g, 'y': y})).fvalue
hidden.estimator(check.function('f', (), gives=0), 1, right, hidden.groups(p.species, p.year))"""
OWN = """cases = {'the penguins': (p.hours, 2), 'three rows': (p.hours[:3], 3)}
hidden.estimator(check.function('f', (), gives=0), 1, lambda x, k: x.sum() / k, cases)"""


def newton(steps=50, stop=1e-8, weight="m * (1 - m)", mean="1 / (1 + np.exp(-X @ b))", start="0"):
    return f"""
def f(X, y, o=0):
    b = np.zeros(X.shape[1])
    b[0] = {start}
    for _ in range({steps}):
        m = {mean}
        step = np.linalg.inv(X.T @ np.diag({weight}) @ X) @ X.T @ (y - m)
        b += step
        if np.abs(step).max() < {stop}:
            break
    return b"""


def one_way(between):
    return f"""
def f(g, y):
    means, k = y.groupby(g).transform('mean'), g.nunique()
    return {between} / (k - 1) / (((y - means) ** 2).sum() / (len(y) - k))"""


COUNTS = {"weight": "m", "mean": "np.exp(X @ b + o)"}
SOLVE = "f = lambda X, y, w: np.linalg.solve(X.T * {0} @ X, X.T * {0} @ y)"


@pytest.mark.parametrize(
    ("test", "code", "expected"),
    [
        (LOGISTIC, newton(), "right"),
        (LOGISTIC, newton(steps=10, stop=0), "right"),
        (LOGISTIC, newton(stop=1e-3), "right"),
        (LOGISTIC, newton(2000, 1e-6, weight="0 * m + 0.25"), "right"),
        (LOGISTIC, newton(steps=1), ""),
        (LOGISTIC, newton(steps=3), "not converged"),
        (LOGISTIC, newton(mean="1 / (1 + np.exp(X @ b))", steps=2), ""),
        (POISSON, newton(**COUNTS), "right"),
        (POISSON, newton(10, 0, start="np.log(y.mean())", **COUNTS), "right"),
        (POISSON, newton(weight="m", mean="np.exp(X @ b)"), ""),
        (WEIGHTED, SOLVE.format("w"), "right"),
        (WEIGHTED, SOLVE.format("w**2"), ""),
        (GROUPED, one_way("((means - y.mean()) ** 2).sum()"), "right"),
        (
            GROUPED,
            one_way("y.groupby(g).mean().var() * (k - 1) * len(y) / k"),
            "right only on some data",
        ),
        (OWN, "f = lambda x, k: sum(x) / k", "right"),
        (OWN, "f = lambda x, k: sum(x) / 2", "right only on some data"),
    ],
)
def test_a_function_is_judged_by_its_results(test, code, expected):
    assert outcome(Notebook().answer(code).graded(test)) == expected


@pytest.mark.parametrize("family", ["logistic", "poisson"])
@pytest.mark.parametrize("offset", [None, np.zeros(333)])
def test_newtons_method_converges_from_zero_on_every_simulated_set(family, offset):
    rows, notebook = penguins(), Notebook()
    f = notebook.answer(
        newton(10, 0, **COUNTS if family == "poisson" else {"mean": "1 / (1 + np.exp(-X @ b - o))"})
    ).workspace.namespace["f"]
    options = {"family": family, "offset": offset}
    several = hidden.designs(hidden.design(rows, "hours"), rows.male, **options)
    single = hidden.pairs(
        rows.hours, rows.male, lambda x, *rest: (np.c_[x**0, x], *map(np.array, rest)), **options
    )
    for case in (*several.scored, *single.scored):
        X, y, *o = case.arguments
        wanted = hidden.matrix_fit(X, y, family, offset=next(iter(o), None)).params
        assert f(*case.arguments) == pytest.approx(wanted, 1e-6), case.description


def test_more_rows_are_taken_where_a_few_would_separate_the_outcomes():
    x = np.arange(600.0)
    y = (x > 300) ^ np.isin(x, (281, 319))
    some = hidden.pairs(x, y, family="logistic").scored[0].arguments
    assert some[0][some[1] == 1].min() < some[0][some[1] == 0].max()


def test_missing_values_are_refused():
    with pytest.raises(CourseError, match="missing values"):
        hidden.pairs([1, 2, np.nan], [1, 2, 3])
