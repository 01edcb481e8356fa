"""The last cell of an assignment: is the whole notebook ready to hand in?"""

import re
from dataclasses import dataclass, replace

from course.check import verdicts
from course.check.outdated import outdated
from course.check.own_report import to_hand_in
from course.check.question import typed_id
from course.check.run_order import out_of_order
from course.check.saved import SavedNotebook, SavedQuestion, carried_questions, saved_notebook
from course.check.say import CheckState, Said, markup, show
from course.colab import menus
from course.errors import CourseError, grading, validating
from course.journal import Journal
from course.journal import current as current_journal
from course.record import ID_CELL

_CELL = "padding: 0.25em 0.4em; text-align: left; vertical-align: top"
_ORDER = "The order of running"
_ONLY_FORM = "Whether the answers are right is decided in grading."


@dataclass(frozen=True)
class _Row:
    label: str
    state: CheckState
    word: str  # for the state
    advice: str = ""


def summary() -> None:
    """Show the id, each question's state, the cells that failed, and how the notebook was run."""
    if grading():
        return
    if (journal := current_journal()) is None:
        raise CourseError("The summary needs a running notebook.")
    saved = saved_notebook(journal.namespace)
    rows = [
        *_id(journal, saved),
        *_questions(journal, saved),
        *_failures(journal),
        _order(journal, saved),
    ]
    # The verdict comes first, because Run All leaves only the top of the output in the window.
    state, heading, message = _verdict(rows, saw_all=bool(saved) or validating())
    lines = (f"  {_sign(r)} {r.label}: {r.word}. {r.advice}".rstrip() for r in rows)
    page = f"<p><strong>{heading}.</strong> {markup(message)}</p>{_table(rows)}"
    show(state, "\n".join([f"{heading}. {message}", *lines]), page)


def _verdict(rows: list[_Row], *, saw_all: bool) -> tuple[CheckState, str, str]:
    labels = (row.label for row in rows if not row.state.passes)
    if to_do := [re.sub(r"^(\d+)\. .*", r"question \1", label) for label in labels]:
        listed = ", ".join(label[0].lower() + label[1:] for label in to_do)
        step = f"See to {listed}." if len(to_do) <= 5 else "See to the lines marked ✗."
        if to_do == [_ORDER]:
            step = f"One step is left: choose {_run_all()}."
        return CheckState.PROBLEM, "Not ready to hand in", step
    data = f" together with {', '.join(to_hand_in)}" if to_hand_in else ""
    if menus.in_colab():
        step = (
            "Colab does not show this cell what you wrote in text cells, or edited and did not "
            f"run. Look over your written work, and choose {_run_all()} if you have not just done "
            f"so. Then choose {menus.DOWNLOAD}, and hand in that file{data}. {_ONLY_FORM}"
        )
        return CheckState.NOTE, "Nothing amiss so far", step
    if not saw_all:
        step = (
            "The notebook's file cannot be read from here, so this lists only the self-checks "
            "that have run. Restart and run all cells, and look over your written answer."
        )
        return CheckState.NOTE, "Nothing amiss so far", step
    step = f"Save the notebook, and hand in that file{data}. {_ONLY_FORM}"
    return CheckState.FINE, "Ready to hand in", step


def _run_all() -> str:
    return menus.here(menus.RESTART_AND_RUN)


def _id(journal: Journal, saved: SavedNotebook | None) -> list[_Row]:
    if typed := typed_id():
        return [_Row("Your id", CheckState.FINE, f"`{typed}`")]
    if ID_CELL in journal.namespace:
        return [
            _Row("Your id", CheckState.PROBLEM, "Missing", "Type it at the top, and run that cell.")
        ]
    if saved and any(cell.name == ID_CELL for cell in saved.cells):
        return [_Row("Your id", CheckState.UNCHECKED, "Not checked", "Run its cell, at the top.")]
    return []


def _questions(journal: Journal, saved: SavedNotebook | None) -> list[_Row]:
    rows = []
    questions = (saved and saved.questions) or _as_carried() or _as_checked()
    for number, question in enumerate(questions, start=1):
        said = _state(journal, question)
        named = f"`{question.name}`" if question.name.isidentifier() else "Written answer"
        label = question.title or f"{number}. {named}"
        advice = "" if said.state is CheckState.FINE else said.message
        rows.append(_Row(label, said.state, said.state.heading, advice))
    return rows


def _as_carried() -> list[SavedQuestion]:
    """What a student has written cannot be seen, so it is not called missing."""
    return [replace(question, is_written=True) for question in carried_questions()]


def _as_checked() -> list[SavedQuestion]:
    """Without the file, the questions are those whose self-checks have run."""
    return [SavedQuestion(name, "", False, False) for name in verdicts.checked]


def _state(journal: Journal, question: SavedQuestion) -> Said:
    if question.is_open:
        if question.is_written:
            return Said(CheckState.NOTE, "")
        step = "The saved file has no answer. If you wrote one, save, and run this cell again."
        return Said(CheckState.WAITING, step)
    if (last := verdicts.checked.get(question.name)) is None:
        return Said(CheckState.UNCHECKED, "Run its cell and its self-check.")
    since = (run for run in journal.runs[last.after :] if question.name in run.names.binds)
    origin = last.origin if last.said.state.passes else None
    # Another cell may use the name of a finished answer again, at no cost.
    if (origin and not journal.is_current(origin.run)) or (not origin and any(since)):
        return Said(CheckState.UNCHECKED, "Its cell has run since. Run its self-check again.")
    if not last.said.state.passes and any(run.is_set_up for run in journal.runs[last.after :]):
        return Said(CheckState.UNCHECKED, "The set-up cell has run since. Run this question again.")
    if origin and (step := outdated(journal, origin)):
        return Said(CheckState.PROBLEM, step)
    if last.said.state is CheckState.UNCLEAR or last.said.details:
        return Said(last.said.state, "See its self-check.")
    return last.said


def _failures(journal: Journal) -> list[_Row]:
    # Colab does not tell the kernel that a cell has been deleted.
    gone = f" If you have deleted it, choose {_run_all()}." * menus.in_colab()
    rows = [
        _Row(
            f"Cell [{run.count}]",
            CheckState.PROBLEM,
            "Failed",
            f"It begins `{_first_line(run.source)}`, and stopped with `{run.failure.error}`.{gone}",
        )
        for run in journal.latest.values()
        if run.failure and not run.checks
    ]
    return rows or [_Row("Errors", CheckState.FINE, "None")]


def _order(journal: Journal, saved: SavedNotebook | None) -> _Row:
    if sign := out_of_order(journal, saved):
        return _Row(_ORDER, CheckState.PROBLEM, "Not in order", f"{sign} Choose {_run_all()}.")
    if saved is None and not validating():
        return _Row(_ORDER, CheckState.NOTE, "Not known")
    return _Row(_ORDER, CheckState.FINE, "Once, from the top")


def _first_line(source: str) -> str:
    line = source.strip().partition("\n")[0].replace("`", "'")
    return line if len(line) <= 50 else f"{line[:49]}…"


def _sign(row: _Row) -> str:
    return "✓" if row.state is CheckState.FINE else "•" if row.state.passes else "✗"


def _table(rows: list[_Row]) -> str:
    lines = (
        f'<tr><td style="{_CELL}; color: {row.state.colour}">{_sign(row)}</td>'
        f'<th scope="row" style="{_CELL}; font-weight: normal; white-space: nowrap">'
        f'{markup(row.label)}</th><td style="{_CELL}">{_standing(row)}</td></tr>'
        for row in rows
    )
    style = "margin: 0 0 0.3em; font-size: inherit; table-layout: auto"
    return f'<table style="{style}">{"".join(lines)}</table>'


def _standing(row: _Row) -> str:
    word = markup(f"{row.word}." if row.advice else row.word)
    return f"{word if row.state.passes else f'<strong>{word}</strong>'} {markup(row.advice)}"
