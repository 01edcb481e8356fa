"""What a student is told of the rubric: only the wording that was written for students."""

from dataclasses import dataclass

from autograder.store.gradebook import Mark


@dataclass(frozen=True)
class RubricLine:
    tone: str  # "right", "wrong" or "other"
    words: str
    points: str


def rubric_lines(mark: Mark) -> list[RubricLine]:
    """Return lines that add up to the hand score, or none if no item has wording for students."""
    ticks, score = mark.ticks, mark.hand_score
    if ticks is None or score is None or mark.awaiting:
        return []
    lines, told = [], 0.0
    for item in (each for each in mark.rubric if each.for_students):
        # An item that was added later is one that nobody looked for in this answer.
        looked_for = mark.signed is not None and item.since < mark.signed.number
        if item.id in ticks.items:
            tone = "right" if item.points > 0 else "wrong" if item.points else "other"
            lines.append(RubricLine(tone, item.for_students, _signed(item.points)))
            told += item.points
        elif looked_for and item.points > 0 and score < mark.entry.points:
            lines.append(RubricLine("wrong", item.for_students, f"0 of {item.points:g}"))
    if not lines:
        return []
    total = ticks.total(mark.rubric)
    if rest := round(total - told, 6):
        lines.append(RubricLine("other", "Other points, given or taken by hand.", _signed(rest)))
    if total != score:
        limit = f"A score on this question is kept between 0 and {mark.entry.points:g}."
        lines.append(RubricLine("other", limit, _signed(score - total)))
    return lines


def _signed(points: float) -> str:
    return f"{round(points, 6):+g}".replace("-", "−") if points else "0"
