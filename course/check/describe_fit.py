"""Read a fitted regression, from statsmodels or scikit-learn, without importing either."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.check.answers import Model, Observations

# Each class's family and link. A GLM is looked up by its family's class, and has its own link.
_FAMILIES = {
    **dict.fromkeys(("OLS", "WLS", "GLS", "Gaussian", "LinearRegression"), ("linear", "identity")),
    **dict.fromkeys(("Ridge", "Lasso", "ElasticNet"), ("linear", "identity")),
    **dict.fromkeys(("Logit", "Binomial", "LogisticRegression"), ("binomial", "logit")),
    **dict.fromkeys(("Poisson", "PoissonRegressor"), ("Poisson", "log")),
    **dict.fromkeys(("NegativeBinomial", "NegativeBinomialP"), ("negative binomial", "log")),
    "Probit": ("binomial", "probit"),
}
# With columns of length 1, a direction this much weaker than the strongest is rounding error.
_NEGLIGIBLE = 1e-11


def is_fit(value: object) -> bool:
    """Say whether this is a statsmodels result."""
    return type(value).__module__.startswith("statsmodels") and hasattr(value, "params")


def describe_fit(value: Any) -> Model | None:
    # In plain nbgrader a warning scores 0.
    with warnings.catch_warnings(action="ignore"):
        if is_fit(value) and _has_data(getattr(value, "model", None)):
            return _from_statsmodels(value)
        if type(value).__module__.startswith("sklearn") and hasattr(value, "coef_"):
            return _from_scikit_learn(value)
    return None


def basis_of(design: Any) -> NDArray[np.float64]:
    """Return orthonormal columns that span the design's, however those are coded."""
    columns = np.asarray(design, dtype=float)
    lengths = np.linalg.norm(columns, axis=0)
    basis, strengths, _ = np.linalg.svd(columns / np.where(lengths, lengths, 1), False)
    return basis[:, strengths > _NEGLIGIBLE * strengths.max(initial=0)]


def _has_data(model: Any) -> bool:
    return hasattr(model, "exog_names") and getattr(model, "endog", None) is not None


def _from_statsmodels(fit: Any) -> Model:
    model = fit.model
    estimates = zip(model.exog_names or (), np.ravel(fit.params).tolist(), strict=False)
    family, link = _family(model)
    summary = {name: float(getattr(fit, name, np.nan)) for name in ("rsquared", "scale")}
    summary["mean"] = float(np.mean(model.endog))
    if family == "negative binomial":
        fixed = hasattr(model, "family")
        summary["alpha"] = float(model.family.alpha if fixed else np.ravel(fit.params)[-1])
    # Penalized fits have no covariance, and models of other kinds may lack any of this.
    seen = None
    with suppress(AttributeError, TypeError, ValueError, NotImplementedError):
        seen = _observations(fit)
        if family == "Poisson":
            mean = np.asarray(seen.fitted)
            summary["dispersion"] = float(np.sum((model.endog - mean) ** 2 / mean) / fit.df_resid)
        width = model.exog.shape[1]
        covariance = np.asarray(fit.cov_params())[:width, :width]
        summary["uncertainty"] = float(np.sum(model.exog @ covariance * model.exog))
    names = model.endog_names
    return Model(
        str(names[0] if isinstance(names, list) else names),
        {str(term): estimate for term, estimate in estimates},
        len(model.endog),
        summary,
        family,
        link,
        errors=_errors(fit, family),
        penalized=type(fit).__name__.startswith(("Regularized", "L1")),
        observations=seen,
    )


def _family(model: Any) -> tuple[str, str]:
    name = type(getattr(model, "family", model)).__name__
    family, link = _FAMILIES.get(name, (name, ""))
    if hasattr(model, "family"):
        return family, type(model.family.link).__name__.lower()
    if getattr(model, "loglike_method", "nb2") != "nb2" and name == "NegativeBinomial":
        return f"{family} ({model.loglike_method})", link
    if getattr(model, "parameterization", 2) != 2 and name == "NegativeBinomialP":
        return f"{family} (nb{model.parameterization})", link
    return family, link


def _errors(fit: Any, family: str) -> str:
    if (kind := str(getattr(fit, "cov_type", "nonrobust"))) != "nonrobust":
        return kind
    return "scaled" if family in ("binomial", "Poisson") and getattr(fit, "scale", 1) != 1 else ""


def _observations(fit: Any) -> Observations:
    model = fit.model
    response = np.asarray(model.endog, dtype=float).reshape(len(model.endog))
    basis = basis_of(model.exog)
    weights = np.ones(len(response))
    for name in ("weights", "var_weights", "freq_weights", "n_trials"):
        # A GLM keeps its last working weights under the name that WLS has for the real ones.
        is_working = name == "weights" and hasattr(model, "family")
        if not is_working and (factor := getattr(model, name, None)) is not None:
            weights = weights * np.asarray(factor, dtype=float)
    if np.ndim(getattr(model, "sigma", 0)) == 1:
        weights = weights / model.sigma
    parts = (getattr(model, name, None) for name in ("offset", "exposure"))  # that one is logged
    offset = sum((np.asarray(p, dtype=float) for p in parts if p is not None), 0 * response)
    fitted = np.asarray(model.predict(np.asarray(fit.params)), dtype=float)
    return observations(response, basis, fitted.reshape(len(response)), weights, offset)


def observations(response: Any, basis: Any, fitted: Any, weights: Any, offset: Any) -> Observations:
    return Observations(
        response.tolist(),
        fitted.tolist(),
        (basis @ (basis.T @ response)).tolist(),
        np.sum(basis**2, axis=1).tolist(),
        (weights / weights.mean()).tolist() if np.ptp(weights) else [],
        offset.tolist() if np.ptp(offset) else [],
    )


def _from_scikit_learn(fit: Any) -> Model:
    slopes = np.ravel(fit.coef_).tolist()
    numbered = [f"x{place}" for place in range(1, len(slopes) + 1)]
    names = [str(name) for name in getattr(fit, "feature_names_in_", numbered)]
    estimates = dict(zip(names, slopes, strict=False))
    if getattr(fit, "fit_intercept", True):
        estimates = {"Intercept": float(np.ravel(fit.intercept_)[0]), **estimates}
    kind = type(fit).__name__
    family, link = _FAMILIES.get(kind, (kind, "")) if len(names) == len(slopes) else (kind, "")
    # A huge C is the customary way to switch the penalty off.
    has_c = getattr(fit, "penalty", "") is not None and getattr(fit, "C", np.inf) < 1e4
    penalized = bool(has_c or np.any(getattr(fit, "alpha", 0)))
    return Model("y", estimates, 0, {}, family, link, penalized=penalized)
