"""A problem, a reply and a student's progress, as HTML."""

from collections.abc import Sequence
from html import escape
from string import ascii_uppercase

from course.check.say import markup
from course.practice.problems import Problem
from course.practice.replies import Reply
from course.practice.turn_taking import IN_A_ROW, KindRecord
from course.sentences.alignment import BLANK

_TONES = {
    "right": ("Right.", "#009e73"),
    "wrong": ("Not yet.", "#d55e00"),
    "open": ("Not judged.", "#0072b2"),
}
_ENDS = ("Lower end", "Upper end")
# What an empty blank says that it takes, where the name of its kind would puzzle a student.
_TAKES = {
    "step": "unit",
    "comparison": "direction",
    "ratio": "how much",
    "level": "value",
    "term": "a word or two",
    "description": "a word",
    "scale": "a word",
}


def aside(body: str, colour: str = "#999999") -> str:
    style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em; margin: 0.7em 0"
    return f'<div style="{style}">{body}</div>'


def problem_page(problem: Problem, *, came_back: bool) -> str:
    back = " <small>· back for another try</small>" * came_back
    return f"<h4>{escape(problem.kind)}{back}</h4>{problem.prompt}"


def boxes(problem: Problem) -> str:
    """Return the places to answer in, for the panel."""
    if problem.options:
        return "".join(
            f'<label class="option"><input type="radio" name="option" value="{letter}"> '
            f"<span>{markup(option)}</span></label>"
            for letter, option in zip(ascii_uppercase, problem.options, strict=False)
        )
    if not problem.sentence:
        labels = _ENDS if len(problem.values) > 1 else ("Your answer",)
        return "".join(
            f'<label class="number"><span>{label}</span>{_box(label, "a number, or a sum")}</label>'
            for label in labels
        )
    first, *rest = map(escape, problem.sentence["template"].split(BLANK))
    parts = enumerate(zip(_blanks_take(problem), rest, strict=True), 1)
    filled = "".join(
        f"<span><sup>{n}</sup>{_box(f'Blank {n}', kind)}</span>{words}"
        for n, (kind, words) in parts
    )
    return f'<p class="sentence">{first}{filled}</p>'


def _blanks_take(problem: Problem) -> list[str]:
    return [_TAKES.get(kind, kind) for kind in problem.sentence["kinds"]]


def _box(label: str, placeholder: str) -> str:
    return (
        f'<input type="text" aria-label="{label}" placeholder="{escape(placeholder)}" '
        'autocomplete="off" autocapitalize="off">'
    )


def how_to_answer(problem: Problem) -> str:
    """Return what stands in for the boxes in a plain cell."""
    if problem.options:
        pairs = zip(ascii_uppercase, problem.options, strict=False)
        shown, example = "".join(f"<p><b>{a}.</b> {markup(b)}</p>" for a, b in pairs), '"A"'
    elif problem.sentence:
        shown = f"<p><i>{escape(problem.sentence['template'])}</i></p>"
        example = ", ".join(f'"{kind}"' for kind in _blanks_take(problem))
    else:
        shown, example = "", "lower, upper" if len(problem.values) > 1 else "number"
    return f"{shown}<p>Answer in this form: <code>practice.answer({escape(example)})</code></p>"


def reply_page(reply: Reply) -> str:
    heading, colour = _TONES[reply.state]
    notes = [
        (f"<b>Mistake: {markup(name)}.</b> " if name and reply.state != "right" else "")
        + markup(message)
        for message, name in reply.notes
    ]
    if "open" in reply.boxes:
        heading = "Some of this could not be read."
        notes.append("This does not count as a miss. Reword it, or compare with the worked answer.")
    elif reply.state == "open" and "close" in reply.boxes:
        heading = "Nearly."
    joint = "<br>" if len(notes) > 1 else " "
    return aside(joint.join([f"<b>{heading}</b>", *notes]), colour)


def tally(records: Sequence[KindRecord]) -> str:
    tried, right = sum(each.tried for each in records), sum(each.right for each in records)
    if not tried:
        return f"{len(records)} kinds of problem. None tried yet."
    learned = sum(each.learned for each in records)
    return f"{learned} of {len(records)} kinds learned. {right} of {tried} right at the first try."


def progress_table(records: Sequence[KindRecord]) -> str:
    def line(*cells: str, tag: str = "td") -> str:
        inside = (f'<{tag} style="text-align: left">{markup(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(inside)}</tr>"

    rows = (
        line(each.kind, f"{each.right} of {each.tried}" if each.tried else "", _standing(each))
        for each in records
    )
    return (
        f"<table>{line('Kind', 'Right', 'Where you stand', tag='th')}{''.join(rows)}</table>"
        f"<p>A kind counts as learned after {IN_A_ROW} in a row, right at the first try.</p>"
    )


def _standing(record: KindRecord) -> str:
    if record.owed:
        return "Will come back" + f": {'; '.join(record.mistakes)}" * bool(record.mistakes)
    return "✓ Learned" if record.learned else "Begun" if record.tried else "Not tried"
