"""Hand each named mistake to its hidden test as if it were the answer, and see what it earns.

This runs in the tests' process. It needs no knowledge of any one kind of question: a test ends on a
call, the mistakes are among that call's arguments, and the call reports a result.
"""

import ast
import inspect
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from unittest import mock

from autograder.questions.mistakes import Mistake
from autograder.questions.result import MIME, Result
from course.check import workspace
from course.check.answers import Answer, Function, Outcome
from course.check.describe import describe

TRIED = "application/vnd.regcourse.tried+json"
_SAME_TYPED = 5e-4  # two numbers this close are alike in the digits that a sentence gives


class _Mistaken(workspace.Workspace):
    """The model answers, but for one that has this mistake in it."""

    def __init__(self, model: workspace.Workspace, name: str, mistake: Mistake) -> None:
        super().__init__()
        self.accepted = dict(model.accepted)
        self.results: list[Result] = []
        self._model, self._name, self._mistake = model, name, mistake

    def fetch(self, name: str) -> Answer:
        answer = self._model.fetch(name)
        if name != self._name or isinstance(answer, Function):
            return answer
        return describe(self._mistake.result_on())

    def call(self, name: str, arguments: Sequence[object]) -> Outcome:
        if name != self._name:
            return self._model.call(name, arguments)
        return Outcome(describe(self._mistake.result_on(arguments)))

    def show(self, bundle: Mapping[str, Any], metadata: object = None) -> None:
        if MIME in bundle:
            self.results.append(Result.from_stored(bundle[MIME]))


def try_mistakes(name: str, test: str, namespace: dict[str, Any]) -> None:
    """Run the test on the model answer. Then show the mistakes that pass it, and that break it."""
    *lead, last = ast.parse(test).body
    if not (isinstance(last, ast.Expr) and isinstance(last.value, ast.Call)):
        exec(test, namespace)
        return
    given = ast.Call(ast.Name("_given", ast.Load()), last.value.args, last.value.keywords)
    exec(compile(ast.Module(lead, []), "<test cell>", "exec"), namespace)
    score = eval(ast.unparse(last.value.func), namespace)
    arguments, options = eval(ast.unparse(given), namespace | {"_given": lambda *a, **k: (a, k)})
    score(*arguments, **options)

    model, passing, breaking = workspace.current(), list[str](), dict[str, str]()
    parts = list(_parts([arguments, options]))
    mistakes = [part for part in parts if isinstance(part, Mistake) and part.result is not None]
    for mistake in mistakes:
        try:
            if _passes(_Mistaken(model, name, mistake), lambda: score(*arguments, **options)):
                passing.append(mistake.name)
        except Exception as error:  # a mistake's result is worked out only for a wrong answer
            breaking[mistake.name] = f"{type(error).__name__}: {error}"[:300]
    numbers = [pair for part in parts for pair in _wrong_numbers(part)]
    passing += [mistake for mistake, is_alike in numbers if is_alike]
    named = [*(mistake.name for mistake in mistakes), *(mistake for mistake, _ in numbers)]
    idle = [part.name for part in parts if isinstance(part, Mistake) and part.result is None]
    tried = {"named": named, "passing": passing, "breaking": breaking, "idle": idle}
    model.show({TRIED: tried | {"followed": _followed(parts, options)}})


def self_check(code: str) -> None:
    """Run a test's visible part as a student's kernel would, where it does not stay silent."""
    with mock.patch.dict(os.environ, NBGRADER_EXECUTION=""):
        exec(compile(code, "<test cell>", "exec"), {})


def _followed(parts: Sequence[object], options: Mapping[str, object]) -> list[str]:
    """Return the names that the test's `follows` ask for, and those of a sentence's blanks."""
    methods = _parts([options.get("follows"), *(getattr(part, "follows", ()) for part in parts)])
    return [
        name for each in filter(callable, methods) for name in inspect.signature(each).parameters
    ]


def _passes(mistaken: _Mistaken, test: Callable[[], object]) -> bool:
    with workspace.using(mistaken):
        test()
    return any(result.is_right for result in mistaken.results)


def _parts(given: object) -> Iterator[object]:
    if isinstance(given, list | tuple | dict):
        for each in given.values() if isinstance(given, dict) else given:
            yield from _parts(each)
    else:
        yield given


def _wrong_numbers(part: object) -> Iterator[tuple[str, bool]]:
    """A blank's mistakes are numbers, which a student would round. Say if each is the key's."""
    mistakes, right = getattr(part, "mistakes", None), getattr(part, "value", None)
    if isinstance(mistakes, Mapping) and isinstance(right, float):
        for name, wrong in mistakes.items():
            yield name, math.isclose(wrong, right, rel_tol=_SAME_TYPED)
