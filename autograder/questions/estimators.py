"""Estimator questions: the student's function against statsmodels, on several data sets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from autograder.questions.cases import Case, Cases, own_cases
from autograder.questions.compare import agree, any_number_mistake, array
from autograder.questions.mistakes import Mistake
from autograder.questions.mistakes.mistake import quietly
from autograder.questions.reasons import Reason
from autograder.questions.result import Note, listed
from autograder.questions.scoring import RIGHT, Verdict, not_attempted, score, wrong
from course.check import shapes, troubles, workspace
from course.check.answers import Outcome
from course.check.question import Question

TOLERANCE = 1e-6
_NEARLY = 0.05
_DIVERGES = Note(
    "Your function converges on every data set but the assignment's own. Your instructor will "
    "read it."
)
_STOPS_EARLY = Note(
    "Your results are near the right ones, but not at them. Does the iteration stop too soon? Go "
    "on until a step changes the coefficients by less than, say, 1e-8.",
    "not converged",
)


@dataclass(frozen=True)
class Trial:
    """One call of the student's function, beside the right result."""

    case: Case
    outcome: Outcome
    given: shapes.Array | None
    key: shapes.Array
    iterative: bool

    def gives(self, result: Any) -> bool:
        close = self.iterative and shapes.converged(self.given, array(result))
        return close or agree(self.given, result, TOLERANCE)

    @property
    def passed(self) -> bool:
        return self.gives(self.key)


def estimator(
    question: Question,
    points: float,
    right: Callable[..., Any],
    cases: Cases | Mapping[str, Sequence[Any]],
    mistakes: Sequence[Mistake] = (),
) -> float:
    """Score a function. `right` takes the same arguments, and works from a statsmodels fit.

    `cases` may be a dict from a description of each data set to the arguments.
    """
    tried = cases if isinstance(cases, Cases) else own_cases(cases)

    def trial_of(case: Case, outcome: Outcome) -> Trial:
        key = array(quietly(right, case.arguments))
        return Trial(case, outcome, shapes.as_array(outcome.value), key, question.iterative)

    def on_lecture() -> Trial:
        return trial_of(tried.lecture, question.call(tried.lecture.arguments))

    def judge(_: object) -> Verdict:
        outcomes = question.call_on_each([case.arguments for case in tried.scored])
        trials = list(map(trial_of, tried.scored, outcomes))
        if all(trial.passed and not trial.outcome.routine for trial in trials):
            return RIGHT
        if verdict := failed_call(question, outcomes):
            return verdict
        # The simulated sets suit any starting point, which nobody has promised of the first.
        if question.iterative and trials[1:] and all(trial.passed for trial in trials[1:]):
            return Verdict(None, (_DIVERGES,))
        return wrong(_diagnose(trials, mistakes, on_lecture))

    return score(question, points, judge)


def failed_call(question: Question, outcomes: Sequence[Outcome]) -> Verdict | None:
    """Judge a function that is not right, if its results are not what is at fault."""
    if all(map(troubles.is_unwritten, outcomes)):
        return not_attempted(f"`{question.name}` has no answer yet.")
    called = {name for outcome in outcomes for name in outcome.answers_called}
    if at_fault := sorted(called & workspace.current().not_right):
        said = Note(f"Your function calls {listed(at_fault)}, so it cannot be judged as it ran.")
        return Verdict(None, (said,), reason=Reason.CALLS_WRONG_ANSWER)
    found = [troubles.trouble(outcome) for outcome in outcomes]
    for outcome, trouble in zip(outcomes, found, strict=True):
        if trouble and (all(found) or outcome.routine or outcome.stopped):
            name, message = trouble
            crashed = bool(outcome.error) and not outcome.routine
            return replace(wrong(Note(message, name)), crashed=crashed)
    return None


def _diagnose(
    trials: Sequence[Trial], mistakes: Sequence[Mistake], on_lecture: Callable[[], Trial]
) -> Note:
    """Return the most particular thing that is true of all the results."""
    for mistake in mistakes:
        if all(trial.gives(mistake.result_on(trial.case.arguments)) for trial in trials):
            return mistake.note
    given, keys = [trial.given for trial in trials], [trial.key for trial in trials]
    if general := any_number_mistake(given, keys, TOLERANCE):
        return general.note
    first = trials[0].outcome
    if first.notebook_data:
        return Note(troubles.reads_notebook(first.notebook_data), "uses the notebook's data")
    failed = next(trial for trial in trials if not trial.passed)
    if problem := _result_problem(failed, trials):
        return problem
    near = [t for t in trials if t.iterative and shapes.converged(t.given, t.key, _NEARLY)]
    if len(near) > len(trials) / 2 and not all(trial.passed for trial in near):
        return _STOPS_EARLY
    constant = all(trial.outcome.value == first.value for trial in trials)
    if constant and not first.notebook_numbers:
        return Note(
            "Your function gives the same result whatever data it is given. Compute it from the "
            "arguments.",
            "hard-coded result",
        )
    if passed := [trial for trial in trials if trial.passed]:
        return Note(
            f"Your function is right on {passed[0].case.description}, but not on "
            f"{failed.case.description}. What does it assume about the data?",
            "right only on some data",
        )
    if constant or on_lecture().passed:
        if first.notebook_numbers:
            return Note(troubles.reads_notebook(first.notebook_numbers), "uses the notebook's data")
        return Note(
            "Your function is right on the assignment's whole table and on no other data. Is a "
            "number from that table typed into it, such as its size, a mean or a slope?",
            "number typed in",
        )
    if first.typed_numbers:
        return Note(
            f"Your function has the number {first.typed_numbers[0]} typed into it. On other data "
            "that number would differ, so compute it from the arguments.",
            "number typed in",
        )
    return Note(f"Your result is {_direction(trials)}. Go through the formula term by term.")


def _result_problem(failed: Trial, trials: Sequence[Trial]) -> Note | None:
    where = f"On {failed.case.description}:"
    if trouble := troubles.trouble(failed.outcome):
        return Note(f"{where} {trouble[1]}", trouble[0])
    problem = shapes.numbers(failed.outcome.value, failed.key.shape)
    if not problem:
        return None
    name = "result is NaN" if problem == shapes.NOT_FINITE else "wrong kind of answer"
    subject = f"{where} look" if any(trial.passed for trial in trials) else "Look"
    return Note(f"{subject} at what your function returns. {problem}", name)


def _direction(trials: Sequence[Trial]) -> str:
    if all(t.given is not None and t.given.ndim == t.key.ndim == 0 for t in trials):
        too_large = {bool(t.given > t.key) for t in trials if t.given is not None}
        if len(too_large) == 1:
            return f"too {'large' if too_large.pop() else 'small'} on every data set"
    return "not the right one on any of the data sets"
