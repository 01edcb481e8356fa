"""`regcourse new`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.store.folder import CourseFolder
from autograder.terminal import printable
from course.errors import CourseError

if TYPE_CHECKING:
    from autograder.bank.study import Study
    from autograder.bank.tasks import Posed


def new(
    unit: Annotated[str, typer.Argument(metavar="UNIT", help="Its name, such as homework-3.")],
    data: Annotated[Path | None, typer.Option(metavar="FILE", help="CSV or Excel.")] = None,
    model: Annotated[str, typer.Option(metavar="FORMULA", help='Such as "y ~ x + group".')] = "",
    family: Annotated[str, typer.Option(metavar="KIND", help="logistic or poisson.")] = "",
    units: Annotated[
        list[str] | None, typer.Option("--unit", metavar="COLUMN=UNIT", help="A column's unit.")
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--name", metavar="COLUMN=WORDS", help="What to call it.")
    ] = None,
    row: Annotated[str, typer.Option(metavar="NOUN", help="What a row is, such as car.")] = "",
    about: Annotated[str, typer.Option(metavar="TEXT", help="Where the data come from.")] = "",
    sheet: Annotated[str, typer.Option(metavar="NAME", help="Which sheet of a workbook.")] = "",
    questions: Annotated[str, typer.Option(metavar="ID,ID...", help="Ask just these.")] = "",
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Make an exam. Each seed gives a version.")
    ] = None,
    listing: Annotated[
        bool, typer.Option("--list", help="Show the questions that suit, and write nothing.")
    ] = False,
) -> None:
    """Write an assignment or an exam on your own data or, with no data, a small one to edit."""
    from autograder.bank import new_unit, plan
    from autograder.bank.intake import Labels, family_called, study_of
    from autograder.bank.spreadsheet import read_grid

    folder = CourseFolder.here()
    if not listing:
        new_unit.check_free(folder, unit)
    if data is None or not model:
        options = (data, model, family, units, names, row, about, sheet, questions, listing)
        if any(options) or seed is not None:
            raise CourseError('Give both --data FILE and --model "response ~ predictor".')
        made = new_unit.starter(folder, unit)
    else:
        labels = Labels(_pairs("--unit", units), _pairs("--name", names), row, data.stem)
        grid = read_grid(data, model, sheet)
        study = study_of(grid, model, family_called(family), labels)
        _say([*grid.notes, *_as_read(study)])
        if listing:
            _say(_listed(plan.suitable(study), plan.usual_choice(study)))
            return
        called, chosen = study.nouns if row else data.stem, questions.replace(",", " ").split()
        made = new_unit.assignment_on(
            folder, unit, study, called=called, questions=chosen, seed=seed, about=about
        )
    new_unit.add(folder, made)
    *beside, notebook = (path.relative_to(folder.root).as_posix() for path in made.files)
    points = sum(task.points for task in made.tasks.values())
    _say([f"Wrote {notebook}: {len(made.tasks)} questions, {points} points."])
    _say([f"Wrote {' and '.join(beside)}."] if beside else [])
    if seed is not None:
        _say(["It is an exam: it has no hints, and is only ever in a kit of its own."])
        same = f"--questions {','.join(made.tasks)}"
        _say([f"For a second version at the same sitting, give another name and seed, and {same}"])
    _say([f"Read it in JupyterLab, edit what you like, and run `regcourse check {unit}`."])


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(printable(line))


def _pairs(option: str, given: Sequence[str] | None) -> dict[str, str]:
    pairs = [[side.strip() for side in each.rpartition("=")[::2]] for each in given or ()]
    for text, pair in zip(given or (), pairs, strict=True):
        if not all(pair):
            raise CourseError(f"{option} takes a column, an = and words, and {text!r} is not that.")
    return dict(pairs)


def _as_read(study: "Study") -> list[str]:
    """Show every guess, so that a wrong one is seen before students see it."""
    from autograder.bank.opening import what_it_holds

    left_out = f", after leaving out {study.left_out} with a missing value" * bool(study.left_out)
    width = max(len(each.column) for each in study.variables)
    offset = f", offset {study.offset}" if study.offset else ""
    lines = [f"{study.formula} ({study.family}{offset}), on {len(study.rows)} rows{left_out}."]
    lines += [f"  {each.column:{width}}  {what_it_holds(each, study)}" for each in study.variables]
    return [*lines, "The questions use those words. --name, --unit and --row give better ones."]


def _listed(tasks: Mapping[str, "Posed"], usual: Sequence[str]) -> list[str]:
    width = max(map(len, tasks))
    lines = [
        f"{'*' if name in usual else ' '} {name:{width}}  {task.points}  {task.title}"
        for name, task in tasks.items()
    ]
    return ["", "The questions that suit it, with their points. * marks the usual choice.", *lines]
