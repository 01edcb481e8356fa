"""Turn the error of a cell that an instructor wrote into the step that mends it."""

import re
from difflib import get_close_matches
from importlib import import_module

_OUR_MODULES = r"autograder\.hidden|course\.check|autograder\.questions\.mistakes\.common"
# The first pattern that the error holds gives the advice.
_ADVICE = (
    (r"name 'hidden' is not", "Begin the hidden test with `from autograder import hidden`."),
    (r"name 'check' is not", "Begin the cell with `from course import check`."),
    (r"evaluating factor.*name '(\w+)'", r"The table has no column `\1`. Letter case counts."),
    (
        r"^The test.*NameError",
        "A hidden test cannot use the notebook's names: it makes its own. A self-check takes the "
        "answer's name in quotes.",
    ),
    (
        r"KeyError[^:]*: '([^']+)'",
        r"No column, coefficient or table has the name `\1`. A file's name needs its ending.",
    ),
    (r"FileNotFoundError", 'Put the file in course-data/, and open it as `data.path("NAME")`.'),
    (r"argument: 'right'", "A hidden test takes `question`, the points, and then the key."),
    (r"'Mistake' object is not iterable", "Put the mistakes in a list, even if there is only one."),
    (r"reported no results", "It must end on a call such as `hidden.value(question, …)`."),
)


def explained(fault: str) -> str:
    # The run's copy of the data folder is gone by now, and a caret points nowhere in a paragraph.
    fault = re.sub(r"(is missing from ).*course-data\.?", r"\1course-data/", fault)
    fault = re.sub(r"\s+\^+", "", fault).replace(": CourseError on", " on")
    if found := re.search(rf"module '({_OUR_MODULES})' has no attribute '(\w+)'", fault):
        alike = get_close_matches(found[2], dir(import_module(found[1])), n=1, cutoff=0.75)
        advice = f"Did you mean `{alike[0]}`?" if alike else "docs/questions.md lists the names."
        return f"{fault} {advice}"
    for pattern, advice in _ADVICE:
        if found := re.search(pattern, fault, re.DOTALL):
            return f"{fault} {found.expand(advice)}"
    return fault
