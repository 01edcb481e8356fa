"""Wrong ways to work with groups: indicators, the one-way F, Tukey's intervals, slopes within."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from autograder.questions.mistakes import common
from autograder.questions.mistakes.mistake import Mistake
from autograder.questions.reference import fit, line


def _indicators(groups: Any, levels: Iterable[str]) -> Any:
    return np.column_stack([np.ones(len(groups)), *(groups == level for level in levels)])


def _others(levels: Iterable[str], reference: str) -> list[str]:
    return [level for level in levels if level != reference]


INDICATOR_MATRIX = (
    Mistake(
        "an indicator for every group",
        "Every level has an indicator, so together they add up to the column of ones, and X′X has "
        "no inverse. The reference level needs none.",
        lambda g, _: _indicators(g, np.unique(g)),
    ),
    Mistake(
        "no intercept column",
        "The indicators are there, but the column of ones that carries the intercept is not.",
        lambda g, reference: _indicators(g, _others(np.unique(g), reference))[:, 1:],
    ),
    Mistake(
        "no intercept column",
        "Every level has an indicator, and there is no column of ones. That is the same model, "
        "but its coefficients are means and not differences from the reference.",
        lambda g, _: _indicators(g, np.unique(g))[:, 1:],
    ),
    Mistake(
        "reference ignored",
        "You always leave out the first level in the alphabet. Leave out the one that is passed "
        "as `reference`.",
        lambda g, _: _indicators(g, np.unique(g)[1:]),
    ),
    Mistake(
        "columns out of order",
        "Your indicators follow the order in which the levels first appear. Sort the levels.",
        lambda g, reference: _indicators(g, _others(pd.unique(g), reference)),
    ),
    Mistake(
        "columns out of order",
        "The column of ones is last. It comes first, before the indicators.",
        lambda g, reference: np.roll(_indicators(g, _others(np.unique(g), reference)), -1, axis=1),
    ),
    Mistake(
        "design matrix transposed",
        "Rows and columns have changed places. A design matrix has one row per observation.",
        lambda g, reference: _indicators(g, _others(np.unique(g), reference)).T,
    ),
)


def _from_fit(result: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda g, y: result(fit("y ~ C(g)", pd.DataFrame({"g": g, "y": y})))


def _between(squares: Callable[[Any, Any, float], Any]) -> Callable[[Any, Any], Any]:
    """F, with its top worked out from the groups' sizes, their means and the overall mean."""

    def result(g: Any, y: Any) -> Any:
        top = np.sum(squares(y.groupby(g).size(), y.groupby(g).mean(), y.mean()))
        return _from_fit(lambda f: top / f.df_model / f.scale)(g, y)

    return result


_WITHIN_DF = "Count the degrees of freedom within the groups again: each group's mean uses one."
ONE_WAY_F = (
    Mistake(
        "group sizes left out",
        "Between the groups, each squared distance is counted once. It belongs to every row of "
        "its group, so a larger group counts for more.",
        _between(lambda _, means, overall: (means - overall) ** 2),
    ),
    Mistake(
        "mean of the means",
        "You measure from the plain average of the groups' means. When the groups differ in size, "
        "that is not the mean of all the rows.",
        _between(lambda sizes, means, _: sizes * (means - means.mean()) ** 2),
    ),
    Mistake(
        "degrees of freedom left out",
        "This is the ratio of the sums of squares. Divide each by its degrees of freedom first.",
        _from_fit(lambda f: f.ess / f.ssr),
    ),
    Mistake(
        "k for k − 1",
        "The variation between the groups is divided by their number. How many coefficients does "
        "the large model add to the small one?",
        _from_fit(lambda f: f.ess / (f.df_model + 1) / f.scale),
    ),
    Mistake(
        "n − 1 for n − k", _WITHIN_DF, _from_fit(lambda f: f.mse_model / (f.ssr / (f.nobs - 1)))
    ),
    Mistake(
        "intercept counted twice",
        _WITHIN_DF,
        _from_fit(lambda f: f.mse_model / (f.ssr / (f.df_resid - 1))),
    ),
    Mistake(
        "variances not pooled",
        "You average the groups' variances as if the groups were equally large. Add up the squared "
        "residuals of all the rows instead.",
        lambda g, y: _from_fit(lambda f: f.mse_model)(g, y) / y.groupby(g).var().mean(),
    ),
    Mistake(
        "total for within",
        "The bottom of your F uses the total sum of squares. The yardstick is the variation "
        "around each group's own mean.",
        _from_fit(lambda f: f.mse_model / (f.centered_tss / f.df_resid)),
    ),
    Mistake(
        common.RATIO_INVERTED.name,
        "Between and within have changed places. F grows as the groups move apart.",
        _from_fit(lambda f: 1 / f.fvalue),
    ),
    Mistake(
        "p-value for F", "This is the test's p-value, not its F.", _from_fit(lambda f: f.f_pvalue)
    ),
)


def own_f(groups: Any, y: Any, other_groups: Any, full: float) -> list[Mistake]:
    """For the one-way F in the student's own sample. `other_groups` is the factor that tempts."""
    return [
        common.FULL_DATA.gives(full),
        common.WRONG_VARIABLE.gives(lambda: _from_fit(lambda f: f.fvalue)(other_groups, y)),
        # The p-value, which is last, can be too near zero to tell from a placeholder.
        *(slip.gives(lambda slip=slip: slip.result(groups, y)) for slip in ONE_WAY_F[:-1]),
    ]


def tukey(right: Any, other_pairs: Iterable[Any], ordinary: Any) -> list[Mistake]:
    """For the ends of Tukey's interval. `ordinary` is the interval for that pair alone."""
    other_pair = Mistake("other pair", "This is Tukey's interval for another pair of groups.")
    return [
        Mistake(
            "one comparison for many",
            "This is the ordinary interval, for a single comparison chosen in advance. Tukey's "
            "allows for all the pairs, and is wider.",
            ordinary,
        ),
        Mistake(
            "comparison reversed",
            "This is the interval for the difference taken the other way round.",
            -np.flip(right),
        ),
        Mistake("ends swapped", "The lower end comes first.", np.flip(right)),
        *map(other_pair.gives, other_pairs),
    ]


def slope_within(x: Any, y: Any, groups: Any, full: float) -> list[Mistake]:
    """For the slope that the groups share, in the student's own sample."""
    slopes = np.array([line(x[groups == g], y[groups == g]).params[1] for g in np.unique(groups)])
    one_group = Mistake(
        "one group's slope",
        "This is the slope in one group alone, as a model with an interaction gives it. For one "
        "slope that all the groups share, add the factor with `+`.",
    )
    level = Mistake(
        "a level's coefficient for the slope",
        "This is the coefficient of one of the groups. A formula lists a factor first, wherever "
        "you wrote it, so take the slope out by name.",
    )
    steps = fit("y ~ C(g) + x", pd.DataFrame({"g": groups, "x": x, "y": y})).params.iloc[1:-1]
    centered_x, centered_y = (v - v.groupby(groups).transform("mean") for v in (x, y))
    return [
        common.FULL_DATA.gives(full),
        Mistake(
            "groups pooled",
            "This is the pooled slope, which also compares rows of different groups. Put the "
            "factor into the model.",
            line(x, y).params[1],
        ),
        *map(one_group.gives, slopes),
        *map(level.gives, steps),
        Mistake(
            "mean of the slopes",
            "This is the plain average of the groups' own slopes. One model with the factor in it "
            "gives more weight to the groups that say more about the slope.",
            slopes.mean(),
        ),
        common.SWAPPED.gives(line(centered_y, centered_x).params[1]),
    ]
