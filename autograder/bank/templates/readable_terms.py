"""What the templates share about coefficients: which can be read, and code for comparisons."""

from autograder.bank.dialect import estimate
from autograder.bank.study import Level, Study, Variable


def plain_slopes(study: Study) -> list[Variable]:
    """Return the numeric predictors that have one slope each."""
    return [each for each in study.numeric if study.stands_alone(each)]


def plain_factors(study: Study) -> list[Variable]:
    return [each for each in study.factors if study.stands_alone(each)]


def plain_pairs(study: Study) -> list[tuple[Variable, Variable]]:
    """Return each predictor whose coefficient depends on just one other, with that other."""

    def simple(variable: Variable) -> bool:
        return not variable.squared and sum(variable in term for term in study.interactions) == 1

    pairs = [(term[0], term[1]) for term in study.interactions if len(term) == 2]
    return [(a, b) for a, b in pairs + [pair[::-1] for pair in pairs] if simple(a)]


def crossed(study: Study, levels: dict[Variable, Level | None]) -> str:
    """Return code for the coefficient of an interaction, whichever predictor is named first."""
    parts = {variable.coefficient(level) for variable, level in levels.items()}
    names = study.fit.params.index
    a, b = parts
    return estimate(next(name for name in (f"{a}:{b}", f"{b}:{a}") if name in names))


def signed(text: str) -> str:
    """Bracket a negative number that follows a sign."""
    return f"({text})" if text.startswith("-") else text
