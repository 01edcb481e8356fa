"""Say what a fitted model is, from its own terms, so that one made from arrays has a formula."""

import re

from course.check.answers import Model

INTERCEPTS = ("Intercept", "const")
_LEVEL = re.compile(r"\[[^\[\]]*\](?=:|$)")  # as in Sex[T.B], Sex[A] and bs(t, df=6)[0]
_KINDS = {
    ("binomial", "logit"): "logistic",
    ("binomial", "probit"): "probit",
    ("linear", "identity"): "linear",
    ("Poisson", "log"): "Poisson",
    ("negative binomial", "log"): "negative binomial",
}


def term_of(column: str) -> str:
    """Return the term of a formula that gave this column of a design matrix."""
    return _LEVEL.sub("", column)


def variables_in(*columns: str) -> set[str]:
    """Return the names in these columns' terms, apart from those of functions and modules."""
    return set(re.findall(r"\b[^\W\d]\w*\b(?![(.])", " ".join(map(term_of, columns))))


def kind_of(model: Model) -> str:
    unusual = f"{model.family} ({model.link} link)" if model.link else model.family
    return _KINDS.get((model.family, model.link), unusual)


def formula_of(model: Model) -> str:
    columns = [name for name in model.estimates if name != "alpha" or name not in model.summary]
    terms = dict.fromkeys(term_of(name) for name in columns if name not in INTERCEPTS)
    # With a column for every level of a factor, the intercept is there under other names.
    all_levels = any(_LEVEL.search(name) and "[T." not in name for name in columns)
    zero = "0 + " * (all_levels and model.estimates.keys().isdisjoint(INTERCEPTS))
    return f"{model.response} ~ {zero}{' + '.join(terms) or 1}"


def model_in_words(model: Model) -> str:
    seen, kind, formula = model.observations, kind_of(model), formula_of(model)
    has = {
        "no intercept": model.estimates.keys().isdisjoint(INTERCEPTS) and "~ 0 +" not in formula,
        "weights": seen and seen.weights,
        "an offset": seen and seen.offset,
        "a penalty": model.penalized,
        f"{model.errors} standard errors": model.errors,
    }
    said = f"`{formula}`" if kind == "linear" else f"the {kind} fit `{formula}`"
    if extras := [name for name, present in has.items() if present]:
        said += f", with {' and '.join(extras)}"
    return f"{said}, fitted to {model.rows} rows" if model.rows else f"{said}, from scikit-learn"
