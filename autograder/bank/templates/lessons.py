"""Where each idea is taught. The same question belongs to another lecture in another family."""

from collections.abc import Callable

from autograder.bank.study import ModelFamily, Study

Lesson = tuple[int, str]


def taught(
    simple: Lesson,
    *,
    several: Lesson | None = None,
    logs: Lesson | None = None,
    logistic: str = "odds ratio",
    poisson: str = "rate ratio",
) -> Callable[[Study], Lesson]:
    def lesson(study: Study) -> Lesson:
        if study.family is ModelFamily.LOGISTIC:
            return 10, logistic
        if study.family is ModelFamily.POISSON:
            return 11, poisson
        if logs and any(each.logged for each in study.variables):
            return logs
        return several if several and len(study.terms) > 1 else simple

    return lesson


def always(unit: int, heading: str) -> Callable[[Study], Lesson]:
    return lambda _: (unit, heading)
