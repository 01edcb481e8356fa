"""One model passes however it was coded and computed, and no other model does."""

import pytest

from autograder import hidden
from autograder.questions.reasons import Reason
from autograder.sandbox.packing import pack_answer, unpack_answer
from course.check.describe import describe
from course.errors import CourseError
from tests.questions.penguins import Notebook, outcome, penguins

MASS = "body_mass_g ~ flipper_length_mm + species"
SEX = "male ~ bill_depth_mm"
DIVES = "dives ~ bill_depth_mm"
GENTOO = "body_mass_g ~ flipper_length_mm + C(species, Treatment('Gentoo'))"
DUMMIES = "pd.get_dummies(p[['flipper_length_mm', 'species']], drop_first=True, dtype=float)"
LEARN = "__import__('sklearn.linear_model').linear_model"
LOGS = "np.log(p[['flipper_length_mm']]), np.log(p.body_mass_g)"
X = "sm.add_constant(p[['bill_depth_mm']])"


def ols(formula, rows="p", fit=""):
    return f'smf.ols("{formula}", {rows}).fit({fit})'


def glm(formula, family, extra="", rows="p", fit=""):
    return f'smf.glm("{formula}", {rows}, family=sm.families.{family}, {extra}).fit({fit})'


ANSWERS = {
    f"'{MASS}', p": [
        (ols(GENTOO), "right"),
        (ols("body_mass_g ~ 0 + species + flipper_length_mm"), "right"),
        (ols("body_mass_g ~ standardize(flipper_length_mm) + C(species, Sum)"), "right"),
        (ols(MASS, "p.sample(frac=1, random_state=1)"), "right"),
        (ols(MASS, fit="cov_type='HC3'"), "right"),
        (glm(MASS, "Gaussian()"), "right"),
        (f"smf.wls('{MASS}', p, weights=np.full(333, 7)).fit()", "right"),
        (f"sm.OLS(p.body_mass_g.values, sm.add_constant({DUMMIES}).values).fit()", "right"),
        (f"{LEARN}.LinearRegression().fit({DUMMIES}, p.body_mass_g)", "right"),
        (f"{LEARN}.LinearRegression().fit({DUMMIES}.values, p.body_mass_g)", "held"),
        (f"{LEARN}.LinearRegression().fit({DUMMIES}[9:], p.body_mass_g[9:])", "held"),
        (
            f"{LEARN}.LinearRegression().fit(p[['flipper_length_mm']], p.body_mass_g)",
            "term missing",
        ),
        (f"{LEARN}.Ridge().fit({DUMMIES}, p.body_mass_g)", "penalized fit"),
        (f"smf.ols('{MASS}', p).fit_regularized(alpha=1, L1_wt=0)", "penalized fit"),
        (ols("body_mass_g ~ flipper_length_mm"), "term missing"),
        (ols("body_mass_g ~ species", "p.sort_values('sex')"), "term missing"),
        (ols(f"{MASS} + sex"), "extra term"),
        (ols("body_mass_g ~ flipper_length_mm * species"), "extra term"),
        (ols(f"{MASS} + sex + island"), "other model"),
        (ols(MASS, "p.assign(species=pd.factorize(p.species)[0])"), "factor as a number"),
        (ols("body_mass_g ~ flipper_length_mm + island"), "wrong variable"),
        (ols("body_mass_g ~ np.log(flipper_length_mm) + species"), "needless log"),
        (ols("flipper_length_mm ~ body_mass_g + species"), "x and y swapped"),
        (ols(MASS, "p[1:]"), "wrong rows"),
        (ols(MASS, "pd.concat([p, p])"), "wrong rows"),
        (ols(MASS, "p.assign(body_mass_g=p.body_mass_g / 1000)"), "response rescaled"),
        (ols(MASS, "p.assign(body_mass_g=p.body_mass_g.values[::-1])"), "other model"),
        (ols("bill_length_mm ~ flipper_length_mm + species"), "wrong response"),
        (f"smf.wls('{MASS}', p, weights=p.hours).fit()", "wrong weights"),
        (f"smf.rlm('{MASS}', p).fit()", "wrong family"),
        (f"smf.quantreg('{MASS}', p).fit()", "wrong family"),
        (f"smf.mixedlm('{MASS}', p, groups=p.island).fit()", "wrong family"),
        (f"smf.ols('{MASS}', p)", "wrong kind of answer"),
    ],
    "'np.log(body_mass_g) ~ np.log(flipper_length_mm)', p": [
        (ols("m ~ np.log2(flipper_length_mm)", "p.assign(m=np.log(p.body_mass_g))"), "right"),
        (
            f"{LEARN}.LinearRegression().fit({LOGS})",
            "right",
        ),
        (ols("body_mass_g ~ np.log(flipper_length_mm)"), "log forgotten"),
        (ols("np.log(body_mass_g) ~ flipper_length_mm"), "log forgotten"),
        (ols("np.log10(body_mass_g) ~ np.log10(flipper_length_mm)"), "response rescaled"),
        (ols("np.log(body_mass_g) ~ np.log(flipper_length_mm) - 1"), "no intercept"),
    ],
    "'body_mass_g ~ flipper_length_mm + I(flipper_length_mm**2)', p": [
        (ols("body_mass_g ~ bs(flipper_length_mm, df=2, degree=2)"), "right"),
        (ols("body_mass_g ~ flipper_length_mm + flipper_length_mm**2"), "term missing"),
    ],
    "'body_mass_g ~ species * sex', p": [
        (ols("body_mass_g ~ 0 + species:sex"), "right"),
        (ols("body_mass_g ~ species + male"), "term missing"),
    ],
    "'body_mass_g ~ C(year)', p": [(ols("body_mass_g ~ year"), "factor as a number")],
    "'body_mass_g ~ year', p": [(ols("body_mass_g ~ C(year)"), "number as a factor")],
    f"'{MASS}', p, weights='1 / hours**2'": [
        (f'smf.wls("{GENTOO}", p, weights=9 / p.hours**2).fit()', "right"),
        (f"smf.gls('{MASS}', p, sigma=p.hours**2).fit()", "right"),
        (glm(MASS, "Gaussian()", "var_weights=p.hours**-2"), "right"),
        (f"smf.wls('{MASS}', p, weights=1 / p.hours).fit()", "wrong weights"),
        (ols(MASS), "wrong weights"),
    ],
    f"'{MASS}', p, cov_type='HC3'": [
        (ols(GENTOO, fit="cov_type='HC3'"), "right"),
        (ols(MASS) + ".get_robustcov_results('HC3')", "right"),
        (ols(MASS, fit="cov_type='HC1'"), "wrong standard errors"),
        (ols(MASS), "wrong standard errors"),
    ],
    f"'{SEX}', p.astype({{'male': bool}}), 'logistic'": [
        (f"smf.logit('{SEX}', p).fit()", "right"),
        (f"smf.logit('{SEX}', p).fit(method='bfgs')", "right"),
        (f"sm.Logit(p.sex == 'male', {X}).fit()", "right"),
        (glm("male ~ center(bill_depth_mm)", "Binomial()"), "right"),
        (f"{LEARN}.LogisticRegression(C=np.inf).fit(p[['bill_depth_mm']], p.sex)", "right"),
        (f"{LEARN}.LogisticRegression().fit(p[['bill_depth_mm']], p.sex)", "penalized fit"),
        (f"smf.logit('{SEX}', p).fit(maxiter=1, method='bfgs')", "held"),
        (glm("sex ~ bill_depth_mm", "Binomial()"), "other level of the outcome"),
        (f"sm.Logit(1 - p.male, {X}).fit()", "other level of the outcome"),
        (ols(SEX), "wrong family"),
        (f"smf.glm('{SEX}', p).fit()", "wrong family"),
        (f"smf.probit('{SEX}', p).fit()", "wrong family"),
        (f"smf.mnlogit('{SEX}', p).fit()", "wrong family"),
        (f"smf.logit('{SEX} + species', p).fit()", "extra term"),
        (
            glm(
                "sum + I(size - sum) ~ bill_depth_mm",
                "Binomial()",
                rows="p.groupby('bill_depth_mm').male.agg(['sum', 'size']).reset_index()",
            ),
            "held",
        ),
    ],
    # One factor alone has the same fitted values in every family.
    "'male ~ species', p, 'logistic'": [
        (ols("male ~ species"), "wrong family"),
        ("smf.poisson('male ~ species', p).fit()", "wrong family"),
    ],
    f"'{DIVES}', p, 'poisson', offset='np.log(hours)'": [
        (f"smf.poisson('{DIVES}', p, exposure=p.hours).fit()", "right"),
        (glm(DIVES, "Poisson()", "exposure=60 * p.hours"), "right"),
        (glm(DIVES, "Poisson()", "offset=np.log(p.hours)", fit="scale='X2'"), "right"),
        (glm("I(dives / hours) ~ bill_depth_mm", "Poisson()", "var_weights=p.hours"), "held"),
        (glm(DIVES, "Poisson()", "offset=p.hours"), "wrong offset"),
        (glm(DIVES, "Poisson()"), "wrong offset"),
    ],
    f"'{DIVES}', p, 'quasi-poisson'": [
        (glm(DIVES, "Poisson()", fit="scale='X2'"), "right"),
        (glm(DIVES, "Poisson()"), "wrong standard errors"),
    ],
    f"'{DIVES}', p, 'negative binomial'": [
        (f"smf.negativebinomial('{DIVES}', p).fit()", "right"),
        (f"sm.NegativeBinomialP(p.dives, {X}).fit()", "right"),
        (
            glm(
                DIVES,
                f"NegativeBinomial(alpha=sm.NegativeBinomial(p.dives, {X}).fit().params.alpha)",
            ),
            "right",
        ),
        (glm(DIVES, "NegativeBinomial()"), "wrong alpha"),
        (f"smf.negativebinomial('{DIVES}', p, loglike_method='nb1').fit()", "wrong family"),
        (f"smf.poisson('{DIVES}', p).fit()", "wrong family"),
    ],
}


def graded(key, code, options=""):
    test = f"hidden.model(check.model('fit'), 2, hidden.fit({key}), {options})"
    return Notebook().answer(f"fit = {code}").graded(test)


@pytest.mark.parametrize(
    ("key", "code", "expected"), [(key, *each) for key in ANSWERS for each in ANSWERS[key]]
)
def test_a_fit_is_judged_by_what_it_is(key, code, expected):
    assert outcome(graded(key, code)) == expected


def test_equal_estimates_or_fitted_values_do_not_make_two_models_one():
    # Standardized, x on y has the estimates of y on x.
    x, y = "standardize(body_mass_g)", "standardize(flipper_length_mm)"
    assert outcome(graded(f"'{y} ~ {x}', p", ols(f"{x} ~ {y}"))) == "x and y swapped"
    # A column that is orthogonal to the residuals gets a coefficient of exactly 0.
    idle = ols("hours ~ e", f"p.assign(e={ols(MASS)}.resid)") + ".resid"
    assert graded(f"'{MASS}', p", ols(f"{MASS} + z", f"p.assign(z={idle})")).score == 0


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("body_mass_g ~ C(species) + flipper_length_mm", "right"), (GENTOO, "other coding")],
)
def test_a_question_may_ask_for_a_coding(formula, expected):
    assert outcome(graded(f"'{MASS}', p", ols(formula), "coding=True")) == expected


def test_an_authors_mistake_is_known_in_any_coding():
    full = f"[hidden.common.FULL_DATA.gives(hidden.fit('{MASS}', p))]"
    assert outcome(graded(f"'{MASS}', p[::3]", ols(GENTOO), full)) == "full data for own sample"


FIT = f"hidden.model(check.model('fit'), 1, hidden.fit('{MASS}', p))"
GAP = f"""
b = hidden.fit('{MASS}', p).params
follows = [lambda fit: fit['species[T.Gentoo]'], lambda fit: fit[2]]
hidden.value(check.number('gap'), 1, b['species[T.Gentoo]'], follows=follows)"""


def test_a_number_read_off_another_coding_is_held_and_a_converted_one_is_right():
    notebook = Notebook().answer(f"fit = {ols(GENTOO)}")
    assert notebook.graded(FIT).is_right
    assert notebook.answer("gap = -fit.params.iloc[1]").graded(GAP).is_right
    assert notebook.answer("gap = fit.params.iloc[2]").graded(GAP).reason is Reason.OTHER_CODING
    assert notebook.answer("gap = fit.params.iloc[0]").graded(GAP).score == 0


def test_a_right_fit_is_followed_in_the_keys_coding():
    notebook = Notebook().answer(f"fit = {ols(GENTOO)}\ngap = 5.0")
    assert [notebook.graded(test).score for test in (FIT, GAP)] == [1, 0]
    at_200 = f"""
right = hidden.fit('{MASS}', p).params @ [1, 0, 1, 200]
follows = [lambda fit, gap: fit['Intercept'] + gap + 200 * fit['flipper_length_mm']]
hidden.value(check.number('gentoo'), 1, right, follows=follows)"""
    adelie = "fit.predict({'species': ['Adelie'], 'flipper_length_mm': [200]})"
    assert notebook.answer(f"gentoo = {adelie} + gap").graded(at_200).is_right


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (ols(MASS), "is `body_mass_g ~ species + flipper_length_mm`, fitted to 333 rows"),
        (ols("body_mass_g ~ 0 + species"), "`body_mass_g ~ 0 + species`, fitted"),
        (glm("sex ~ year", "Binomial()"), "the logistic fit `sex[female] ~ year`"),
        (f"smf.poisson('{DIVES}', p, exposure=p.hours).fit()", f"`{DIVES}`, with an offset"),
        (f"smf.negativebinomial('{DIVES}', p).fit()", f"negative binomial fit `{DIVES}`,"),
        (f"smf.wls('{SEX}', p, weights=p.hours).fit(cov_type='HC3')", "weights and HC3 standard"),
        (f"{LEARN}.LogisticRegression().fit(p[['year']], p.sex)", "a penalty, from scikit-learn"),
        (f"smf.logit('{SEX}', p)", "Add `.fit()`"),
    ],
)
def test_the_self_check_says_what_was_fitted(code, words):
    assert words in Notebook().answer(f"fit = {code}").checked("check.model('fit')")


def test_a_fit_crosses_to_the_grader_whole_or_not_at_all():
    answer = describe(hidden.fit(MASS, penguins(), weights="hours"))
    assert unpack_answer(pack_answer(answer)) == answer
    answer.observations.leverages.pop()
    with pytest.raises(ValueError, match="sizes disagree"):
        unpack_answer(pack_answer(answer))


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("sex ~ year", {"family": "logistic"}, "column of 0 and 1"),
        (SEX, {"family": "logit"}, "not one of"),
        (MASS, {"offset": "hours"}, "no offset"),
    ],
)
def test_a_key_that_cannot_be_meant_is_refused(formula, options, message):
    with pytest.raises(CourseError, match=message):
        hidden.fit(formula, penguins(), **options)
