"""One mistake costs once. Each invented student's notebook is run in a kernel, and then graded."""

import json
from contextlib import ExitStack

import pytest

from autograder import hidden
from autograder.grade import Grader, Unit
from autograder.pages.feedback import feedback_page
from autograder.questions.reasons import Reason
from autograder.questions.result import IN_THE_FIT
from autograder.sandbox import launcher
from autograder.store.gradebook import Mark
from benchmarks.messy import Added, Messy, play
from course.data_files import find_folder
from tests import support

ON_HEIGHT = 'chest_fit = smf.ols("Mass ~ Height", data=elephants).fit()'
LABELS = 'xlabel="Chest girth (cm)", ylabel="Mass (kg)"'
FILTER = "elephants = elephants[elephants.Mass < 4000]"
WRONG_SLOPE = "def slope(x, y):\n    return x.cov(y) / y.var()"
HEIGHT_B0, HEIGHT_B1 = hidden.fit("Mass ~ Height", "elephants").params
MAX_WIND = hidden.fit("daily_aqi ~ max_wind", "air")
STUDENTS, OUTCOMES = {}, {}


def student(name, unit, outcome, *cells, run=("*",), deleted=(), edited=None, **answers):
    """`outcome` has the score, or the reason for a hold, of each answer short of full marks."""
    added = [Added(f"own{n}", after, code) for n, (after, code) in enumerate(cells)]
    STUDENTS[name] = Messy(name, unit, "", answers, added, run, edited or {}, list(deleted))
    OUTCOMES[name] = outcome


def plot(line, points="elephants"):
    drawn = f"ax.scatter({points}.Chest, {points}.Mass)\nax.plot({points}.Chest, {line})"
    return f"fig, ax = plt.subplots()\n{drawn}\nax.set({LABELS})\nchest_plot = ax"


def slope_sentence(number, unit="cm"):
    return (
        f'chest_slope = f"""Two elephants whose [girth] differs by one [{unit}] are expected to '
        f'differ in [mass] by about [{number} kg]."""'
    )


ON_THE_LINE = {
    "chest_b1": "chest_b1 = chest_fit.params.iloc[1]",
    "chest_plot": plot("chest_b0 + chest_b1 * elephants.Chest"),
    "chest_slope": slope_sentence("{chest_b1:.2f}"),
}
# An earlier answer is the cause.
student("wrong-column", 1, {"chest_fit": 0}, chest_fit=ON_HEIGHT, **ON_THE_LINE)
student("blank-fit", 1, {"chest_fit": 0}, chest_fit="", **ON_THE_LINE)
student(
    "own-mistakes-too",
    1,
    {"chest_fit": 0, "chest_prediction": 0, "chest_slope": 1.5},
    chest_fit=ON_HEIGHT,
    chest_prediction="chest_prediction = chest_b1 * 350",
    **ON_THE_LINE | {"chest_slope": slope_sentence("{chest_b1:.2f}", "inch")},
)
student(
    "typed-from-the-output",
    1,
    {"chest_fit": 0},
    chest_fit=ON_HEIGHT,
    chest_b1=ON_THE_LINE["chest_b1"],
    chest_plot=plot(f"{HEIGHT_B0:.1f} + {HEIGHT_B1:.3f} * elephants.Chest"),
    chest_slope=slope_sentence(f"{HEIGHT_B1:.1f}"),
)
student(
    "typed-from-nowhere", 1, {"chest_slope": 1.5}, chest_slope=slope_sentence(f"{HEIGHT_B1:.1f}")
)
student(
    "typed-share",
    2,
    {"air_fit": 0},
    air_fit='air_fit = smf.ols("daily_aqi ~ max_wind", air).fit()',
    air_r_squared=(
        f'air_r_squared = "About [{MAX_WIND.rsquared:.2%}] of the [variation] in [AQI] is '
        'accounted for by its linear relationship with [wind speed]."'
    ),
)
student(
    "other-name-for-the-fit",
    1,
    {"chest_fit": 0},
    chest_fit='fit = smf.ols("Mass ~ Chest - 1", elephants).fit()\nchest_fit = fit',
    chest_b0="chest_b0 = fit.params.iloc[0]",
    chest_b1="chest_b1 = fit.params.iloc[1]",
    chest_plot=plot("fit.fittedvalues"),
)
student("wrong-function", 3, {"slope": 0}, slope=WRONG_SLOPE)
student(
    "two-wrong-functions",
    3,
    {"slope": 0, "intercept": 0},
    slope=WRONG_SLOPE,
    intercept="def intercept(x, y):\n    return y.mean() + slope(x, y) * x.mean()",
)
student(
    "one-wrong-fit-read-twice",
    1,
    {"my_slope": 0},
    my_slope='my_fit = smf.ols("Mass ~ Chest", elephants).fit()\nmy_slope = my_fit.params.iloc[1]',
)
# Rows in another order, and names used again.
RESIDUAL = "first_residual = chest_fit.resid.iloc[0]"
student(
    "sorted",
    1,
    {},
    ("setup", 'elephants = elephants.sort_values("Chest")'),
    first_residual=RESIDUAL,
)
student(
    "sorted-with-a-column",
    6,
    {},
    ("setup", 'mine = mine.sort_values("Age", ignore_index=True)\nmine["B"] = mine.Sex == "B"'),
    my_design='my_design = np.column_stack([np.ones(100), mine[["Chest", "Age", "B"]] * 1])',
)
student("name-reused", 3, {}, ("slope_test", "slope = slope(air.avg_wind, air.daily_aqi)"))
student(
    "shadowed",
    3,
    {},
    slope=WRONG_SLOPE.replace("y.var", "x.var") + "\nslope = slope(air.avg_wind, air.daily_aqi)",
)
# A changed table.
student("filtered", 1, {"chest_fit": 0}, ("setup", FILTER), **ON_THE_LINE)
student(
    "filtered-by-the-answer",
    1,
    {"chest_fit": 0},
    chest_fit=f"{FILTER}\n{ON_HEIGHT.replace('Height', 'Chest')}",
)
student("tonnes", 1, {"my_slope": 0}, ("part_four", 'mine["Mass"] = mine["Mass"] / 1000'))
student("tonnes-by-alias", 1, {"my_slope": 0}, ("part_four", 'rows = mine\nrows["Mass"] /= 1000'))
for way, code in {
    "plainly": "air = air.head(500)",
    "in-an-if": "if len(air) > 500:\n    air = air.head(500)",
    "after-a-semicolon": "n = 500; air = air.head(n)",
    "annotated": "air: pd.DataFrame = air.head(500)",
    "in-a-function": "def shorten():\n    global air\n    air = air.head(500)\nshorten()",
}.items():
    student(f"cut-{way}", 2, {"centered_intercept": 0}, ("centered_intercept_prompt", code))
student(
    "harmless-change",
    3,
    {"ols": 0},
    ("setup", 'mine["cbsa_name"] = mine["cbsa_name"].str.upper()'),
    ols="def ols(X, y):\n    return X.T @ y",
    my_coefficients="my_coefficients = ols(my_design, mine.daily_aqi.values).round(9) * 1",
)
LIGHT = hidden.fit("Mass ~ Chest + Age + Sex", hidden.table("elephants").query("Mass < 4000"))
GAP = (
    'sex_gap = "Comparing elephants with [the same] chest girth and age, those of sex B are '
    f'expected to be about [{LIGHT.params["Sex[T.B]"]:.1f} kg] [heavier] than those of sex A."'
)
SHOW_GAP = "sex_gap_prompt", 'smf.ols("Mass ~ Chest + Age + Sex", elephants).fit().summary()'
student("copied-from-a-filtered-fit", 6, {"age_fit": 0}, ("setup", FILTER), SHOW_GAP, sex_gap=GAP)
student(
    "copied-and-first-to-pay",
    6,
    {"sex_gap": 1.3333},
    SHOW_GAP,
    ("sex_gap_prompt", FILTER),
    sex_gap=GAP,
)
student(
    "copied-from-nowhere",
    6,
    {"age_fit": 0, "sex_gap": Reason.CHANGED_INPUT},
    ("setup", FILTER),
    sex_gap=GAP,
)
student(
    "two-tables-in-one-cell",
    1,
    {"first_residual": 0},
    ("chest_plot_test", 'elephants["Chest"] /= 100\nmine["Chest"] /= 100'),
)
student("library-overwritten", 4, {"mean_interval": 0}, ("setup", "stats = mine.describe()"))
student(
    "misspelt",
    1,
    {},
    chest_fit=ON_HEIGHT.replace("Height", "Chest").replace("chest_fit", "chest_fti"),
)
student(
    "copied-from-below",
    6,
    {"age_fit": 0},
    ("setup", FILTER),
    ("sex_gap_test", SHOW_GAP[1]),
    sex_gap=GAP,
)
student(
    "a-second-change",
    1,
    {"chest_fit": 0, "first_residual": Reason.CHANGED_INPUT},
    ("setup", FILTER),
    ("chest_prediction_test", 'elephants["Mass"] *= 2.2'),
)
student(
    "drawn-again",
    1,
    {"chest_fit": 0},
    ("setup", FILTER),
    ("part_four", "mine = own_sample(elephants, student_id)"),
)
student(
    "two-slips-on-a-right-fit",
    4,
    {"my_slope_se": 0, "my_interval": 0},
    my_slope_se='fit = smf.ols("Mass ~ Chest", mine).fit()\nmy_slope_se = fit.bse["Intercept"]',
    my_interval='my_interval = fit.conf_int(0.95).loc["Chest"]',
)
student(
    "predicts-with-a-predictor-that-only-the-wrong-fit-has",
    1,
    {"chest_fit": 0, "chest_prediction": Reason.NEEDS_OWN_INPUT},
    chest_fit='chest_fit = smf.ols("Mass ~ Chest + Age", elephants).fit()',
    chest_prediction="chest_prediction = chest_fit.predict(dict(Chest=[300], Age=[30])).iloc[0]",
)
student(
    "a-wrong-formula-that-gave-one-right-value",
    1,
    {"chest_fit": 0, "my_slope": Reason.SHARED_WORKING},
    chest_fit='formula = "Mass ~ Height"\nchest_fit = smf.ols(formula, elephants).fit()',
    chest_b0='chest_b0 = smf.ols(formula[:7] + "Chest", elephants).fit().params.iloc[0]',
    my_slope="my_slope = smf.ols(formula, mine).fit().params.iloc[1] / 2",
    my_prediction='my_prediction = smf.ols("Mass ~ Chest", mine).fit().params @ [1, 350]',
)
student(
    "one-line-for-two-answers",
    1,
    {"chest_b0": 0, "chest_b1": Reason.SHARED_WORKING},
    chest_b0="chest_b1, chest_b0 = chest_fit.params",
    chest_b1="",
)
student(
    "wrong-table-kept-to",
    2,
    {"my_slope": 0, "my_standardized_slope": Reason.NEEDS_OWN_INPUT},
    my_slope="my_slope = air_fit.params.iloc[1]",
    my_standardized_slope="sd = air.std(numeric_only=True)\n"
    "my_standardized_slope = my_slope * sd.avg_wind / sd.daily_aqi",
)
student(
    "recoded",
    6,
    {"slope_for_b": 0, "my_design": 0},
    ("setup", 'for rows in (elephants, mine):\n    rows["Sex"] = 1 * (rows["Sex"] == "B")'),
    slope_for_b='slope_for_b = smf.ols("Mass ~ Chest * Sex", elephants).fit().params["Chest:Sex"]',
)
student("no-id", 3, {"my_design": 0, "my_coefficients": 0}, student_id='student_id = ""')
# Something unseen.
student(
    "run-later",
    2,
    {"centered_intercept": Reason.RUN_ORDER},
    ("centered_intercept_prompt", 'air["avg_wind"] -= air["avg_wind"].mean()'),
    run=("..centered_intercept_prompt", "centered_intercept", "air_centered..", "own0"),
)
student(
    "deleted-cell",
    1,
    {"chest_fit": Reason.RAN_THERE},
    ("setup", 'model = smf.ols("Mass ~ Chest", elephants)'),
    deleted=["own0"],
    chest_fit="chest_fit = model.fit()",
)
student(
    "edited-after-running",
    1,
    {"chest_prediction": Reason.OTHER_VALUE},
    edited={"chest_prediction": "chest_prediction = chest_b0 + chest_b1 * 35"},
)
student(
    "earlier-answer-mended-and-not-run",
    3,
    {"my_coefficients": 0},
    edited={"ols": "def ols(X, y):\n    return np.linalg.solve(X.T @ X, X.T @ y)"},
    ols="def ols(X, y):\n    return -np.linalg.solve(X.T @ X, X.T @ y)",
    my_coefficients=(
        "X = np.column_stack([np.ones(len(air)), air.avg_wind, air.max_wind])\n"
        "my_coefficients = ols(X, air.daily_aqi.to_numpy())"
    ),
)
student(
    "their-own-file",
    1,
    {"chest_fit": Reason.UNAVAILABLE},
    run=(),
    chest_fit='rows = pd.read_csv("mine.csv")\nchest_fit = smf.ols("Mass ~ Chest", rows).fit()',
)
student(
    "two-typos",
    2,
    {"centered_intercept": 0, "my_standardized_slope": 0},
    ("setup", "import a_library_of_their_own"),
    run=(),
    centered_intercept="centered_intercept = air_fti.params @ [1, 6]",
    my_standardized_slope='my_standardized_slope = my_slope * mine["wind"].std()',
)
student(
    "skipped-beside-scratch",
    1,
    {"first_residual": 0},
    ("first_residual", "elephants.head()\nprint(chest_b0)\n# come back to this"),
    first_residual="",
)
student(
    "their-own-library",
    4,
    {"bootstrap_slopes": Reason.UNAVAILABLE},
    run=(),
    bootstrap_slopes="def bootstrap_slopes(x, y, repeats):\n    import my\n    return my.go()",
    my_interval="import bars\nbars.show()\n"
    "my_interval = smf.ols('Mass ~ Chest', mine).fit().conf_int().iloc[1]",
)
student(
    "one-known-mistake-in-a-helper",
    4,
    {"slope_se": 0, "mean_interval": Reason.SHARED_WORKING},
    ("setup", "def s(x, y):\n    return (y - x.cov(y) / x.var() * x).std(ddof=0)"),
    slope_se="def slope_se(x, y):\n    return s(x, y) / np.sqrt(x.var() * (len(x) - 1))",
    mean_interval=(
        "def mean_interval(x, y, x0):\n    n, d = len(x), x0 - x.mean()\n"
        "    half = stats.t.ppf(0.975, n - 2) * s(x, y)\n"
        "    half *= (1 / n + d**2 / x.var() / (n - 1)) ** 0.5\n"
        "    return y.mean() + x.cov(y) / x.var() * d + np.array([-half, half])"
    ),
)
student(
    "one-wrong-helper",
    3,
    {"r_squared": 0, "sigma": Reason.SHARED_WORKING},
    ("setup", "def rss(x, y):\n    return ((y - intercept(x, y) + slope(x, y) * x) ** 2).sum()"),
    r_squared="def r_squared(x, y):\n    return 1 - rss(x, y) / y.var() / (len(y) - 1)",
    sigma="def sigma(x, y):\n    return (rss(x, y) / (len(y) - 2)) ** 0.5",
)
# Other ways to draw and to fit.
SEABORN = "import seaborn as sns\nsns.set_theme()\n"
WITH = "data=elephants, x='Chest', y='Mass', ci=None"
student(
    "regplot",
    1,
    {},
    chest_plot=f"{SEABORN}chest_plot = sns.regplot({WITH})\nchest_plot.set({LABELS})",
)
student("lmplot", 1, {}, chest_plot=f"{SEABORN}chest_plot = sns.lmplot({WITH}).set({LABELS})")
student(
    "seaborn-objects",
    1,
    {},
    chest_plot="import seaborn.objects as so\nchest_plot = so.Plot(elephants, x='Chest', y='Mass')"
    ".add(so.Dot()).add(so.Line(), so.PolyFit(1)).label(x='Chest (cm)', y='Mass (kg)')",
)
student(
    "shown-first",
    1,
    {},
    chest_plot=plot("chest_fit.predict()").replace(
        "chest_plot = ax", "plt.show()\nchest_plot = plt.gca()"
    ),
)
student("never-named", 1, {}, chest_plot=plot("chest_fit.predict()").replace("chest_plot = ax", ""))
student("pandas-plot", 3, {}, ("setup", "air.plot.scatter('avg_wind', 'daily_aqi')"))
SKLEARN = "from sklearn.linear_model import LinearRegression as Line\n"
student(
    "scikit-learn",
    2,
    {},
    my_slope=f"{SKLEARN}my_slope = Line().fit(mine[['avg_wind']], mine.daily_aqi).coef_[0]",
)
student(
    "ready-made",
    3,
    {"slope": 0},
    slope=f"{SKLEARN}def slope(x, y):\n    return Line().fit(x.to_frame(), y).coef_[0]",
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    for each, content in play(list(STUDENTS.values())):
        (folder / each.name).mkdir()
        (folder / each.name / each.source.name).write_bytes(content)
    return {name: folder / name / each.source.name for name, each in STUDENTS.items()}


@pytest.fixture(scope="module")
def graders():
    sources = {each.unit: each.source for each in STUDENTS.values()}
    with ExitStack() as stack:
        yield {
            number: stack.enter_context(Grader(Unit.read(source, find_folder())))
            for number, source in sources.items()
        }


@pytest.fixture(scope="module")
def reports(saved, graders):
    return {name: graders[STUDENTS[name].unit].grade(path) for name, path in saved.items()}


def outcome(report):
    lost = (result for result in report.results.values() if not result.is_right)
    return {r.question: r.reason if r.score is None else r.score for r in lost}


@pytest.mark.parametrize("name", STUDENTS)
def test_each_student_loses_only_what_they_should(reports, name):
    assert (outcome(reports[name]), reports[name].faults) == (OUTCOMES[name], ())


def without_records(path, copy):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        for output in cell.get("outputs", ()):
            output.get("metadata", {}).pop("regcourse", None)
    copy.write_text(json.dumps(notebook))
    return copy


@pytest.mark.parametrize("name", ["run-later", "deleted-cell", "edited-after-running", "filtered"])
def test_a_notebook_of_the_first_kit_fares_the_same(saved, graders, tmp_path, name):
    old = without_records(saved[name], tmp_path / saved[name].name)
    assert old.read_bytes().count(b'"passed"') == 0 < saved[name].read_bytes().count(b'"passed"')
    assert outcome(graders[STUDENTS[name].unit].grade(old)) == OUTCOMES[name]


@pytest.mark.parametrize(
    ("name", "question", "cause"),
    [
        ("wrong-column", "chest_plot", "builds on `chest_fit`,"),
        ("wrong-function", "sigma", "builds on `slope`,"),
        ("sorted", "first_residual", 'sort_values("Chest")` put the rows of `elephants`'),
        ("name-reused", "intercept", "gave the name `slope` to something else"),
        ("filtered", "chest_fit", f"`{FILTER}` changed `elephants`"),
        ("cut-in-an-if", "centered_intercept", "changed `air`"),
        ("two-typos", "centered_intercept", "name 'air_fti'"),
        ("no-id", "my_coefficients", "Type your id"),
        ("two-wrong-functions", "intercept", "Mend `slope` first"),
    ],
)
def test_the_note_names_the_real_cause(reports, name, question, cause):
    assert cause in " ".join(note.message for note in reports[name].results[question].notes)


def test_there_is_no_second_run_when_nothing_was_spoiled(saved, graders, monkeypatch):
    started, start = [], launcher.Launcher.student
    monkeypatch.setattr(launcher.Launcher, "student", lambda *a: started.append(1) or start(*a))
    for name, processes in (("two-typos", 1), ("regplot", 1), ("wrong-function", 2)):
        started.clear()
        graders[STUDENTS[name].unit].grade(saved[name])
        assert len(started) == processes, name


def test_the_mistakes_in_a_fit_are_in_the_catalogue():
    assert {getattr(each, "name", "") for each in vars(hidden.common).values()} >= IN_THE_FIT


def test_nothing_of_a_model_answer_reaches_a_page_a_notebook_or_a_later_run(graders, tmp_path):
    """The student prints, raises, draws, saves and submits whatever stands in `chest_fit`."""
    grader, unit = graders[1], support.UNITS[0]
    key = f"{hidden.fit('Mass ~ Chest', 'elephants').params['Chest']:.4f}"
    spill = (
        "seen = f'{chest_fit.params.iloc[1]:.4f}'\nprint(seen)\nplt.title(seen)\n"
        "open(seen, 'w').write(seen)\nnp.left = seen\n"
    )
    prying = support.solved(
        unit,
        chest_fit=ON_HEIGHT,
        chest_b0=f"{spill}raise ValueError(seen)",
        chest_b1=f"{spill}chest_b1 = float(seen) * 1000",
        chest_plot=plot("chest_fit.predict()").replace('"Mass (kg)"', "seen"),
        chest_slope=slope_sentence("{seen}", "{seen}"),
        chest_intercept="chest_intercept = seen",
        why_intercept=None,
    )
    later = "import os\nprint(os.listdir(), getattr(np, 'left', None), globals().get('seen'))"
    shown = []
    for notebook in (prying, support.solved(unit, chest_b0=later, why_intercept=None)):
        (path := tmp_path / f"{unit}.ipynb").write_text(json.dumps(notebook))
        report = grader.grade(path)
        marks = [
            Mark(e, report.results.get(e.name), "", report.scores[e.name])
            for e in grader.unit.entries
        ]
        shown += [report, feedback_page(grader.unit, report.notebook, marks, "Ann")]
    assert all(shown[0].results[n].second_run for n in ("chest_b0", "chest_plot", "chest_slope"))
    assert f"{HEIGHT_B1:.4f}" in shown[1]
    assert key not in repr(shown[:2]) and key.replace(".", "")[:5] not in repr(shown[0].results)
    assert "[] None None" in shown[3]


def test_a_second_run_gets_no_model_answer_of_its_own_or_a_later_question(graders, tmp_path):
    unit = support.UNITS[2]
    answers = {"slope": WRONG_SLOPE}
    answers["intercept"] = (
        "def intercept(x, y):\n    model = slope.__globals__\n"
        "    return 0.0 if model is globals() else model['intercept'](x, y)"
    )
    (path := tmp_path / f"{unit}.ipynb").write_text(json.dumps(support.solved(unit, **answers)))
    result = graders[3].grade(path).results["intercept"]
    assert result.second_run and not result.score
