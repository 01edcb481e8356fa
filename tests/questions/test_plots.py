"""Plots of groups, curves and quantiles, as matplotlib, seaborn and statsmodels draw them."""

import matplotlib.pyplot as plt
import pytest

from autograder.questions.labels import Axis, label_faults
from autograder.questions.sentences.drafting import vocabulary_for
from course.check.axis_units import lacks_its_unit
from course.sentences.lexicon import vocabulary
from tests.questions.penguins import Notebook, outcome, penguins

START = """
import matplotlib.pyplot as plt, seaborn as sns
from scipy import stats
fig, ax = plt.subplots()
x, y = 'flipper_length_mm', 'body_mass_g'
def fitted(formula): return smf.ols(formula, p).fit().fittedvalues
def by_group(heights, names=p.species.unique()):
    ax.scatter(p[x], p[y])
    ax.set(xlabel='Flipper length (mm)', ylabel='Body mass (g)')
    for name in names:
        ax.plot(p[x][p.species == name], heights[p.species == name])
def curve(across, up, model, grid):
    ax.scatter(p[across], p[up])
    ax.plot(grid, model.fit().predict({across: grid}))
    ax.set(xlabel=across, ylabel=up)
line = smf.ols('body_mass_g ~ flipper_length_mm', p).fit()
"""
AXES = (
    "hidden.Axis(p.flipper_length_mm, 'flipper_length_mm', 'mm'), "
    "hidden.Axis(p.body_mass_g, 'body_mass_g', 'grams')"
)
PLOT = "hidden.plot(check.plot('ax'), 3, "
PARALLEL, CROSSED = (f"'body_mass_g ~ flipper_length_mm {sign} species'" for sign in "+*")
SQUARE = "'body_mass_g ~ flipper_length_mm + I(flipper_length_mm**2)'"
SEX = "'male ~ bill_depth_mm'"
LOG_LOG = "by_group(np.exp(fitted(f'np.log({y}) ~ np.log({x})')))"
ANSWERS = {
    f"{PLOT}{AXES}, groups=p.species)": [
        (f"by_group(fitted({CROSSED}))", "right"),
        ("ax = sns.lmplot(p, x=x, y=y, hue='species', ci=None)", "right"),
        ("ax = sns.lmplot(p, x=x, y=y, col='species', ci=None)", "right"),
        (f"by_group(fitted({PARALLEL}))", "wrong line"),
        ("sns.regplot(p, x=x, y=y, ci=None)", "a group has no line"),
        ("sns.scatterplot(p, x=x, y=y, hue='species')", "no line"),
    ],
    f"{PLOT}{AXES}, fitted=hidden.fit({PARALLEL}, p).fittedvalues, groups=p.species)": [
        (
            "sns.scatterplot(p, x=x, y=y, hue='species')\n"
            f"sns.lineplot(p, x=x, y=fitted({PARALLEL}), hue='species', errorbar=None)",
            "right",
        ),
        (f"by_group(fitted({PARALLEL}), ['Adelie', 'Gentoo'])", "a group has no line"),
        ("ax = sns.lmplot(p, x=x, y=y, hue='species', ci=None)", "wrong line"),
    ],
    f"{PLOT}{AXES}, fitted=hidden.fit({SQUARE}, p).fittedvalues)": [
        ("sns.regplot(p, x=x, y=y, order=2, ci=None)", "right"),
        (f"curve(x, y, smf.ols({SQUARE}, p), np.linspace(160, 240, 9))", "right"),
        (f"curve(x, y, smf.ols({SQUARE}, p), p[x])", "curve not sorted"),
        (f"curve(x, y, smf.ols({SQUARE}, p), np.linspace(190, 200))", "wrong line"),
        ("sns.regplot(p, x=x, y=y, ci=None)", "wrong line"),
        ("sns.regplot(p, x=y, y=x, order=2, ci=None)", "held"),
    ],
    f"{PLOT}hidden.Axis(p.bill_depth_mm, 'bill_depth_mm', 'mm'), hidden.Axis(p.male, 'male'), "
    f"fitted=hidden.fit({SEX}, p, 'logistic').fittedvalues)": [
        (
            "sns.regplot(p, x='bill_depth_mm', y='male', logistic=True, y_jitter=0.1, ci=None)",
            "right",
        ),
        (f"curve('bill_depth_mm', 'male', smf.logit({SEX}, p), np.arange(13, 23))", "right"),
        ("sns.regplot(p, x='bill_depth_mm', y='male', ci=None)", "wrong line"),
    ],
    f"hidden.plot(check.plot('ax', line=False), 2, {AXES})": [
        ("p.plot.scatter(x, y, ax=ax)", "right"),
        ("p.assign(body_mass_g=p[y].round(-2)).plot.scatter(x, y, ax=ax)", "held"),
        ("p[::2].plot.scatter(x, y, ax=ax)", "wrong points"),
    ],
    f"{PLOT}{AXES})": [
        (
            "p.plot.scatter(x, y, ax=ax); sm.graphics.abline_plot(model_results=line, ax=ax)",
            "right",
        ),
        ("ax = sns.jointplot(p, x=x, y=y, kind='reg', ci=None)", "right"),
    ],
    f"{PLOT}hidden.Axis(np.log(p.flipper_length_mm), 'log flipper length'), "
    "hidden.Axis(np.log(p.body_mass_g), 'log body mass'))": [
        (f"{LOG_LOG}; ax.set(xscale='log', yscale='log')", "right"),
        (
            "sns.regplot(x=np.log(p[x]), y=np.log(p[y])).set(xlabel='ln ' + x, ylabel='ln ' + y)",
            "right",
        ),
        ("sns.regplot(p, x=x, y=y, ci=None)", "held"),
    ],
    "hidden.qq_plot(check.plot('ax'), 3, hidden.fit('body_mass_g ~ bill_depth_mm', p[:12]))": [
        (
            f"ax = sm.qqplot(smf.ols(y + '~ bill_depth_mm', p[:12]).fit().resid, line='{kind}')",
            "right",
        )
        for kind in "sqr"
    ],
    "hidden.qq_plot(check.plot('ax'), 3, hidden.fit('body_mass_g ~ flipper_length_mm', p))": [
        *((f"ax = sm.qqplot(line.resid, line='{kind}')", "right") for kind in "sqr"),
        ("ax = sm.qqplot(line.resid, fit=True, line='45')", "right"),
        ("ax = sm.qqplot(line.get_influence().resid_studentized_external, line='45')", "right"),
        ("ax = sm.ProbPlot(line.resid).qqplot(line='r', swap=True)", "right"),
        ("stats.probplot(line.resid, plot=ax)", "right"),
        ("ax = sm.qqplot(line.resid, line='45')", "wrong line"),
        ("ax.plot(stats.norm.ppf(np.linspace(0.01, 0.99, 333)), sorted(line.resid), 'o')", "held"),
        ("ax = sm.qqplot(line.resid)", "no line"),
        ("ax = sm.qqplot(p[y], line='s')", "wrong points"),
        ("stats.probplot(line.resid, dist='uniform', plot=ax)", "wrong points"),
        ("stats.probplot(line.resid, plot=ax); ax.set_xlabel('')", "axis not labelled"),
    ],
}


@pytest.mark.parametrize(
    ("test", "code", "expected"), [(test, *each) for test in ANSWERS for each in ANSWERS[test]]
)
def test_a_plot_is_judged_by_what_it_shows(test, code, expected):
    result = Notebook().answer(START + code).graded(test)
    plt.close("all")
    assert outcome(result) == expected


@pytest.mark.parametrize(
    ("variable", "unit", "label", "expected"),
    [
        *(("body_mass_g", unit, "Body mass (g)", None) for unit in ("grams", "gram", "g")),
        ("body_mass_g", "g", "Weight in grams", None),
        ("body_mass_g", "g", "body_mass_g", None),
        ("body_mass_g", "g", "Body mass", "unit missing from label"),
        ("body_mass_g", "g", "Body mass (kg)", "wrong unit"),
        ("body_mass_g", "g", "Body mass (Gramm)", None),
        ("body_mass_g", "g", "Körpergewicht (g)", ""),
        ("body_mass_g", "g", "Log body mass (g)", ""),
        ("flipper_length_mm", "millimetres", "Length of the flipper, mm", None),
        ("flipper_length_mm", "mm", "Bill length (mm)", ""),
        ("flipper_length_mm", "mm", "Flipper (mm)", ""),
        ("foodexp", "francs", "foodexp (Belgian franc)", None),
        (["foodexp", "food"], "francs", "Spending on food (francs)", None),
        ("income", "francs", "Income (BEF)", ""),
        ("income", "francs", "Income", "unit missing from label"),
        ("income", "dollars", "Income ($)", None),
        ("co2", "ppm", "CO₂ (ppm)", None),
        ("co2", "ppm", "CO2 (parts per million)", ""),
        ("co2", "ppm", "CO2 (ppb)", ""),
        ("year", "years", "Year", None),
        ("year", "years", "Date", ""),
        ("log income", "", "ln(income)", None),
        ("log income", "", "Income", ""),
        ("mass", "kg", "Height (cm)", "wrong label"),
        ("mass", "kg", "y", "axis not labelled"),
    ],
)
def test_a_label_is_right_wrong_or_held(variable, unit, label, expected):
    faults = label_faults(["Depth", label], [Axis((), "depth"), Axis((), variable, unit)])
    assert [note.mistake for note in faults] == [expected] * (expected is not None)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Flipper (mm)", "right"),
        ("Length of flipper in millimetres", "right"),
        ("Bill length (mm)", "wrong label"),
        ("Flipper length (cm)", "wrong unit"),
        ("Flipper length", "unit missing from label"),
        ("Height (mm)", "held"),
        ("Flipper depth (mm)", "held"),
    ],
)
def test_a_units_own_vocabulary_settles_more_labels(label, expected):
    declared = f"check.plot('ax', line=False, vocabulary={vocabulary_for(penguins())!r})"
    notebook = Notebook().answer(f"{START}p.plot.scatter(x, y, ax=ax, xlabel={label!r})")
    assert outcome(notebook.graded(f"hidden.plot({declared}, 2, {AXES})")) == expected
    assert ("Add the unit" in notebook.checked(declared)) == ("missing" in expected)
    plt.close("all")


def test_the_self_check_asks_for_no_unit_on_a_logarithm():
    words = vocabulary(vocabulary_for(penguins()))
    assert not lacks_its_unit("Log of body mass", words)
    assert lacks_its_unit("Body mass, log scale", words)
