"""What `regcourse grade` ends on: one table of scores, and what needs the instructor's eye."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.cells import cell_len

from autograder.batch.grade_unit import ClassRun
from autograder.copying.matches import CloseWork
from autograder.questions.result import Status
from autograder.store.gradebook.records import Mark, Standing, State
from autograder.terminal import printable

_MOST_NAMES = 12
_MOST_LETTERS = 300
_CLOSE = "Close to the solutions (no score changes; `regcourse report` sets them side by side)"


def summary(unit: str, run: ClassRun, close: Sequence[CloseWork] = ()) -> str:
    """Return plain text, which is quick for 600 rows and reads the same in a log."""
    standings = run.standings
    handed_in = [each for each in standings if each.state is not State.MISSING]
    if not handed_in:
        return f"Nobody has handed in {unit} yet. `regcourse collect` fills submitted/."
    repairs = _grouped((repair, each.student) for each in standings for repair in each.repairs)
    samples = _grouped((sample, each.student) for each in standings for sample in each.sample_ids)
    shared = {f"The id {sample!r}": who for sample, who in samples.items() if len(who) > 1}
    sections = [
        list(_table(standings)),
        _section("Repaired, on a copy", repairs),
        _section("Held", _grouped(_holds(standings))),
        _section("Changed after it was marked by hand", _grouped(_flags(standings))),
        _section("Sharing a sample id", shared),
        _section(_CLOSE, _grouped(_likenesses(close))),
        _section("Faults in the tests or the grader", run.faults),
        list(_closing(unit, run, handed_in)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def verdicts(marks: Sequence[Mark]) -> list[str]:
    """Return one notebook's score on each question, with what its feedback says."""
    lines = []
    for mark in marks:
        score = (
            "held" if mark.score is None else f"{round(mark.score, 2):g} of {mark.entry.points:g}"
        )
        notes = [note.message for note in mark.result.notes] if mark.result else []
        lines.append(f"{score:>10}  {_line(mark.entry.title)}")
        lines += [f"{'':12}{_line(said)}" for said in dict.fromkeys([mark.cause, *notes]) if said]
    total, points = sum(m.score or 0 for m in marks), sum(m.entry.points for m in marks)
    so_far = " so far" * any(mark.awaiting for mark in marks)
    return [*lines, f"\nTotal: {round(total, 2):g} of {points:g}{so_far}."]


def _table(standings: Sequence[Standing]) -> Iterator[str]:
    out_of = f"Score of {standings[0].max_score:g}"
    rows = [("Student", "Name", out_of, "Status")]
    rows += [(_line(s.student), _line(s.name), _score(s), _status(s)) for s in standings]
    widths = [max(cell_len(row[column]) for row in rows) for column in range(3)]
    named = any(each.name for each in standings)
    for student, name, score, status in rows:
        name = _padded(name, widths[1]) if named else ""
        yield f"{_padded(student, widths[0])}{name}{score:>{widths[2]}}  {status}"


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text) + 2)


def _score(standing: Standing) -> str:
    if standing.score is not None:
        return f"{round(standing.score, 2):g}"
    return f"{round(standing.score_so_far, 2):g} so far" if _has_scores(standing) else ""


def _has_scores(standing: Standing) -> bool:
    return bool(standing.marks) and not standing.problem


def _status(standing: Standing) -> str:
    if standing.state is State.HELD and _has_scores(standing):
        waiting = [mark.entry.name for mark in standing.marks if mark.awaiting]
        return f"held: {', '.join(waiting) if len(waiting) <= 3 else f'{len(waiting)} answers'}"
    if standing.state is State.GRADED and all(map(_is_blank, standing.marks)):
        return "graded: not attempted"
    return standing.state.value


def _is_blank(mark: Mark) -> bool:
    blank = mark.result.status is Status.NOT_ATTEMPTED if mark.result else not mark.answer
    return blank and mark.hand_score is None


def _holds(standings: Sequence[Standing]) -> Iterator[tuple[str, str]]:
    for standing in standings:
        if standing.problem:
            yield standing.problem, standing.student
            continue
        for mark in standing.marks:
            if mark.awaiting and not mark.flagged:
                yield f"{mark.entry.name}: {mark.cause}", standing.student


def _flags(standings: Sequence[Standing]) -> Iterator[tuple[str, str]]:
    for standing in standings:
        yield from ((m.entry.name, standing.student) for m in standing.marks if m.flagged)


def _likenesses(close: Sequence[CloseWork]) -> Iterator[tuple[str, str]]:
    for work in close:
        for each in work.answers:
            what = "wording" if each.entry.is_open else "code"
            yield f"{each.entry.name}: much the same {what}", work.student
        if work.has_markers:
            yield "A line that marks a solution, such as ### BEGIN SOLUTION", work.student
        if work.solutions_id:
            yield f"The id {work.solutions_id!r}, which the solutions use", work.student


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for what, student in pairs:
        groups[what].append(student)
    return groups


def _section(heading: str, groups: Mapping[str, Sequence[str]]) -> list[str]:
    lines = []
    for what, students in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        more = f" and {len(students) - _MOST_NAMES} more" if len(students) > _MOST_NAMES else ""
        names = ", ".join(map(_line, sorted(students)[:_MOST_NAMES]))
        lines += [f"  {_line(what)}", f"      {names}{more}"]
    return [heading, *lines] if lines else []


def _closing(unit: str, run: ClassRun, handed_in: Sequence[Standing]) -> Iterator[str]:
    counts = Counter(each.state for each in run.standings)
    states = ", ".join(f"{counts[state]} {state.value}" for state in State if counts[state])
    unchanged = len(handed_in) - len(run.graded)
    yield f"{unit}: {states}. This run graded {len(run.graded)}; {unchanged} had not changed."
    if run.unconfined and run.graded:
        yield "Students' code ran unconfined."
    step = f"mark {unit}" if counts[State.HELD] else f"export {unit} {unit}-scores.csv"
    yield f"The feedback pages are in feedback/. Next: regcourse {step}"


def _line(text: str) -> str:
    """Return a student's text so that it can neither act on the terminal nor forge a row."""
    cut = text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…"
    return printable(" ".join(cut.split()))
