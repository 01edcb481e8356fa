"""The text at the top of a generated notebook."""

from collections.abc import Sequence

from autograder.bank.dialect import Speaker
from autograder.bank.study import Study, Variable
from autograder.bank.tasks import FunctionTask, Posed, SentenceTask
from autograder.bank.wording import (
    capital,
    in_series,
    in_units,
    is_english,
    level_text,
    span_of,
    spoken,
    the_outcome,
)

_VALUES = (
    "**Values.** Compute them, and leave them unrounded. A number that you type needs four "
    "significant digits or more."
)
_RULES = {
    FunctionTask: "**Functions.** Write each from its formula, so that it works on any data passed "
    "to it, and return the result unrounded. Sums, means, variances and matrix algebra (`@`, "
    "`inv`, `solve`) are allowed. Ready-made routines (anything from statsmodels or scikit-learn, "
    "`polyfit`, `linregress`, `lstsq` and their like) are not.",
    SentenceTask: "**Sentences.** Type over the underscores in your own words, and keep the square "
    "brackets. Give two significant digits or more, rounded or cut off: 4.0, and not 4. You may "
    "leave a unit out, but a wrong unit is wrong. Each blank earns its share of the points. The "
    "sentence may be an f-string.",
}


def introduction(title: str, speaker: Speaker, about: str, tasks: Sequence[Posed]) -> str:
    study = speaker.study
    predictors = in_series(map(spoken, study.predictors))
    question = f"How does {the_outcome(study)} vary with {predictors}?"
    if study.is_linear:
        question = f"What can {predictors} tell us about {spoken(study.response)}?"
    total = sum(task.points for task in tasks)
    work = (
        f"You will fit a model and put it to work, in {len(tasks)} questions worth {total} points."
    )
    rows = f"The table `{speaker.table}` has {len(study.rows)} {study.nouns}, one to a row."
    if study.left_out:
        more = "One more was" if study.left_out == 1 else f"Another {study.left_out} were"
        rows += f" {more} left out for a missing value."
    columns = [f"| `{each.column}` | {what_it_holds(each, study)} |" for each in study.variables]
    table = "\n".join(["| Column | Holds |", "| :-- | :-- |", *columns])
    return "\n\n".join([f"# {title}", f"{question} {work}", f"{rows} {about}".strip(), table])


def what_it_holds(variable: Variable, study: Study) -> str:
    words = capital(variable.words) if is_english(variable.words) else variable.words
    if variable == study.response and study.event:
        return f"{words}: {study.event.coding}"
    if variable.levels:
        levels = in_series(map(level_text, variable.levels), "or").replace("|", "\\|")
        return f"{words}: {levels}"
    values = study.rows[variable.column]
    return f"{words}{in_units(variable)}: {span_of(values)}"


def how_it_works(tasks: Sequence[Posed], sample_size: int) -> str:
    kinds = {type(task) for task in tasks}
    rules = [_VALUES, *(rule for kind, rule in _RULES.items() if kind in kinds)]
    paragraphs = [
        "## How this notebook works",
        "Write each answer in the cell under its question, in place of the `...` or the blanks. "
        "Then run the self-check below it. A self-check looks at the form of your answer and "
        "catches common slips; the score and a full diagnosis come with your feedback. Add cells "
        "of your own wherever you like.",
        "\n".join(f"- {rule}" for rule in rules),
        "Before you hand in, choose **Kernel → Restart Kernel and Run All Cells**, read the "
        "summary at the very end, and save.",
    ]
    if sample_size:
        paragraphs += [
            "## Your id",
            "Type your student id between the quotes. It draws `mine`, a sample of "
            f"{sample_size} rows that is yours alone.",
        ]
    return "\n\n".join(paragraphs)
