"""What `collect` and `export` tell the instructor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from autograder.lms.adapters import PLAIN
from autograder.lms.collecting import Collected, no_file_came
from autograder.lms.deadlines import describe_due
from autograder.lms.exporting import Exported, zip_beside
from autograder.lms.grades import FinalGrade, late_students
from autograder.lms.people import given_name_first, names_agree
from autograder.lms.sorting import CLUTTER, Fate
from autograder.lms.upload import RowFate, Upload
from autograder.store.clock import shown
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import State
from autograder.store.gradebook.due_dates import course_zone, due_date
from autograder.store.submitted import submitters

_SHOWN = 25


def _who(student: str, name: str) -> str:
    return f"{given_name_first(name)} ({student})" if name else student


def _listed(label: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        more = f"; and {len(items) - _SHOWN} more" if len(items) > _SHOWN else ""
        yield f"{label} ({len(items)}): {'; '.join(items[:_SHOWN])}{more}"


def collected_summary(folder: CourseFolder, unit: str, done: Collected) -> Iterator[str]:
    record, students = done.record, done.students

    def listed(label: str, ids: Sequence[str]) -> Iterator[str]:
        return _listed(label, [_who(student, done.known[student].name) for student in ids])

    source = "named files" if done.lms is PLAIN else f"a {done.lms.name} download"
    fates = Counter(line.fate for line in done.lines)
    yield (
        f"Submissions of {unit} in {source}: {len(students)} "
        f"({len(done.new)} new, {len(done.replaced)} replaced, {len(done.unchanged)} unchanged)."
    )
    counts = ", ".join(f"{fates[fate]} {fate}" for fate in Fate)
    yield f"Files: {counts}. Each is listed in collected/{unit}/files.csv."
    ignored = [line for line in done.lines if line.fate is Fate.IGNORED and line.why != CLUTTER]
    yield from (f"  ignored {line.path}: {line.why}" for line in ignored[:10])
    if rest := fates[Fate.IGNORED] - len(ignored[:10]):
        yield f"  ignored {rest} more" + ("" if len(ignored) > 10 else f", {CLUTTER}")

    yield from listed(f"Replaced, and kept in collected/{unit}/earlier", done.replaced)
    moves = [f"{old} is {new}" for old, new in done.moved.items()]
    yield from _listed("Identified, with their scores kept", moves)
    stated = {student: record.receipts[student].stated for student in students}
    yield from listed("Late", late_students(folder, unit, stated))
    yield from listed("Drafts, held at export", [s for s in students if stated[s].draft])
    members = defaultdict(list)
    for member, group in record.groups.items():
        members[group].append(given_name_first(done.known[member].name) or member)
    groups = [f"{done.known[s].name} is {', '.join(members[s])}" for s in students if s in members]
    yield from _listed("Groups", groups)
    vague = [s for s in students if done.known[s].one_unit and s not in members]
    if vague:
        named = [student for student in vague if done.known[student].name]
        yield from listed("Namesakes or groups, kept under ids for this unit only", named)
        if len(named) < len(vague):
            yield f"Anonymous ({len(vague) - len(named)}): collect again once the LMS shows names."
    if record.roster:
        expected = {*record.roster, *record.groups.values()}
        strays = [s for s in (*students, *record.groups) if s not in expected]
        yield from listed("Not on the roster", list(dict.fromkeys(strays)))
        there = {*submitters(folder, unit), *record.groups, *done.awaited}
        missing = [s for s in record.roster if s not in there and s in done.known]
        yield from listed("Missing", missing) if missing else ["Nobody is missing."]
        if strays and missing and done.lms.strays_step:
            yield f"  If someone is on both lists, {done.lms.strays_step}."
    else:
        yield "With --roster, this would say who is missing."
    if done.lms.groups_step:
        odd = [s for s in students if not names_agree(record.receipts[s].name, done.known[s].name)]
        if odd := [student for student in odd if student not in members]:
            yield from listed("Under another name, perhaps a group's", odd)
            yield f"  Only they get the grade. For each member to get it, {done.lms.groups_step}."
    yield from done.notes

    held = [line for line in done.lines if line.fate is Fate.HELD]
    yield from (f"Held: {line.path} {line.why}" for line in held if not line.student)
    for student in done.awaited:
        yield f"Held: {_who(student, done.known[student].name)}. {no_file_came(done.lms)}"
    waiting = [s for s in students if not folder.submitted(s, unit).is_file()]
    for student in waiting:
        yield f"Held: {_who(student, done.known[student].name)}. {done.causes.get(student, '')}"
    if waiting:
        yield (
            f"To settle one: regcourse collect {unit} NOTEBOOK --student ID. Any candidates are in "
            f"submitted/ID/{unit}/candidates."
        )
    yield f"Next: regcourse grade {unit}"


def exported_summary(folder: CourseFolder, unit: str, done: Exported, out: Path) -> Iterator[str]:
    yield f"Wrote {out}: {_counted(done.grades)}."
    if done.upload:
        yield from _upload_summary(done.upload, done.grades[0].max_score)
        yield from _named("NOT FILLED IN: no row is surely theirs", done.without_row)
    yield from _unscored(done.grades)
    yield from _lateness(folder, unit, done.grades)

    feedback, zip_name = done.feedback, zip_beside(out).name
    if feedback.pages:
        yield f"Wrote {zip_beside(out)}: feedback for {len(feedback.pages)}."
    yield from _named("Not in a zip; send their pages from feedback/", feedback.without_place)
    if done.upload and done.upload.filled:
        yield f"In {done.upload.lms.name}, upload {out.name} with: {done.upload.lms.grades_step}."
    elif done.upload:
        yield f"{out.name} holds no new grade, so it need not be uploaded."
    elif feedback.lms.grades_step:
        yield f"For a file that {feedback.lms.name} takes, add --into with its export of grades."
    if feedback.pages and feedback.lms.feedback_step:
        yield f"In {feedback.lms.name}, upload {zip_name} with: {feedback.lms.feedback_step}."
    elif feedback.pages and feedback.lms is not PLAIN:
        yield f"{feedback.lms.name} takes no zip of feedback. {zip_name} has a folder for each."


def term_summary(units: Mapping[str, Sequence[FinalGrade]], out: Path) -> Iterator[str]:
    yield f"Wrote {out}, with a column for each unit that was handed in."
    for unit, grades in units.items():
        yield f"  {unit}: {_counted(grades)}"
        yield from (f"    {line}" for line in _untimed(grades))
    yield "Scores are after any late penalty. Missing work adds 0, and held work leaves no total."


def _named(label: str, grades: Sequence[FinalGrade]) -> Iterator[str]:
    return _listed(label, [_who(grade.student, grade.name) for grade in grades])


def _counted(grades: Sequence[FinalGrade]) -> str:
    states = Counter(grade.status for grade in grades)
    return ", ".join(f"{states[state]} {state}" for state in State)


def _upload_summary(upload: Upload, points: float) -> Iterator[str]:
    maximum = " or ".join(f"{each:g}" for each in sorted(upload.maximums))
    scaling = f", scaled from {points:g} points to its maximum of {maximum}" if maximum else ""
    yield f'Grades filled into the column "{upload.column.heading}": {upload.filled}{scaling}.'
    for remark, grades in upload.remarks.items():
        if remark is RowFate.SAME:
            yield f"{remark}: {len(grades)}."
        elif remark is not RowFate.FILLED:
            yield from _named(remark, grades)


def _unscored(grades: Sequence[FinalGrade]) -> Iterator[str]:
    by_cause = defaultdict(list)
    for grade in grades:
        if grade.status is State.HELD:
            by_cause[grade.headline].append(grade)
    for cause, theirs in by_cause.items():
        yield from _named("Held, with no score", theirs)
        yield f"  {cause}"
    yield from _named("Missing, with no score", [g for g in grades if g.status is State.MISSING])


def _lateness(folder: CourseFolder, unit: str, grades: Sequence[FinalGrade]) -> Iterator[str]:
    due, zone = due_date(folder, unit), course_zone(folder)
    if due:
        yield from describe_due(folder, unit)
    if penalized := [grade for grade in grades if grade.penalty]:
        yield f"Late, with a penalty ({len(penalized)}):"
    for grade in penalized:
        assert due and grade.time and grade.own_due
        own = f", due on {shown(grade.own_due, zone)}" * (grade.own_due != due.time)
        cost = f"{round(grade.penalty, 2):g} points off"
        yield f"  {_who(grade.student, grade.name)}: {shown(grade.time, zone)}{own}; {cost}"
    free = [g for g in grades if g.late and g.score is not None and not g.penalty]
    yield from _named("Late, with no penalty", free)
    yield from _untimed(grades)


def _untimed(grades: Sequence[FinalGrade]) -> Iterator[str]:
    if untimed := sum(grade.untimed for grade in grades):
        yield f"No submission time is known for {untimed}, so no penalty was applied to them."
