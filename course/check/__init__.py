"""Self-checks: what the visible part of a test cell calls. They hold no answer key."""

from course.check.hand_in import summary
from course.check.own_report import report
from course.check.self_checks import (
    function,
    model,
    number,
    numbers,
    open_question,
    plot,
    random_function,
    table,
)
from course.check.sentences import sentence

__all__ = [
    "function",
    "model",
    "number",
    "numbers",
    "open_question",
    "plot",
    "random_function",
    "report",
    "sentence",
    "summary",
    "table",
]
