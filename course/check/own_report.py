"""The self-check of a report on the student's own data."""

from pathlib import Path

from course.check import shapes, verdicts
from course.check.answers import Answer
from course.check.question import Question
from course.check.say import CheckState, Said
from course.colab.menus import in_colab
from course.journal import current as current_journal
from course.own_data import files_named, is_near

to_hand_in: list[str] = []  # the data files that the last self-check found, for the summary


def report(name: str) -> Question:
    """The answer is the student's own table, and the whole notebook should run on it elsewhere."""
    question = Question(name, lambda _: "")
    verdicts.run(question, lambda answer: _look(name, answer))
    return question


def _look(name: str, answer: Answer) -> Said:
    journal = current_journal()
    named = files_named(run.source for run in journal.latest.values()) if journal else []
    if far := [path for path in named if not is_near(path)]:
        put = "Upload the file" if in_colab() else "Put the file in this notebook's folder"
        return Said(
            CheckState.PROBLEM,
            f"Grading runs on another computer, with no internet, where `{far[0]}` does not exist. "
            f"{put}, and read it by its name alone.",
        )
    to_hand_in[:] = there = [f"`{path}`" for path in named if Path(path).is_file()]
    files = f"Hand in {', '.join(there)} with" if there else "No data file is named in"
    return Said(CheckState.FINE, f"`{name}` is {shapes.in_words(answer)}. {files} this notebook.")
