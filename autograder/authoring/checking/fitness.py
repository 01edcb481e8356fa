"""Check a course's units side by side, and remember which have passed."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from autograder.authoring.checking.finding import Finding
from autograder.authoring.checking.markers import marker_findings
from autograder.authoring.checking.prompts import prompt_findings
from autograder.authoring.checking.structure import id_findings, question_findings
from autograder.authoring.release import is_released
from autograder.notebook.cell import Cell, cells_of
from autograder.notebook.ipynb import read_course_notebook
from autograder.notebook.outline import Entry, outline
from autograder.notebook.unit import Unit
from autograder.sandbox.confinement import can_fork, confinement_problem
from autograder.sandbox.launcher import Launcher
from autograder.sandbox.preloader import preloading
from autograder.store.files import WORK_FOLDER, write_whole
from autograder.store.folder import CourseFolder
from autograder.store.inputs import Inputs, digest
from course.errors import CourseError

_LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "matplotlib", "scikit-learn")


@dataclass(frozen=True)
class Fitness:
    unit: str
    cells: Sequence[Cell] = ()
    findings: Sequence[Finding] = ()
    entries: Sequence[Entry] = ()
    was_run: bool = False
    mistakes: int = 0  # how many named mistakes were tried
    samples: int = 0  # on how many students' samples

    @property
    def faults(self) -> list[Finding]:
        return [each for each in self.findings if each.is_fault]


def check_units(
    folder: CourseFolder, units: Sequence[str], *, jobs: int, trust_passes: bool = False
) -> Iterator[Fitness]:
    """Yield each unit's fitness in order. A pass that is trusted spares the runs and no more."""
    read = [_read(folder, unit) for unit in units]
    # One at a time and before any thread starts, because nbgrader changes the working directory.
    prepared = [_prepared(folder, each, trust_passes) for each in read]
    launchers: list[Launcher] = []

    def finished(fitness: Fitness, unit: Unit | None, stamp: str) -> Fitness:
        if unit is None:
            return fitness
        from autograder.authoring.checking.trial import try_unit

        with closing(Launcher(unit, not confinement_problem(), can_fork(), preloader)) as launcher:
            launchers.append(launcher)
            trial = try_unit(unit, launcher)
        findings = sorted([*fitness.findings, *trial.findings], key=lambda each: each.cell)
        fitness = replace(fitness, findings=findings, was_run=True)
        with suppress(CourseError):  # in a folder that is read-only, only time is lost
            write_whole(_pass_file(folder, unit.name), b"" if fitness.faults else stamp.encode())
        return replace(fitness, mistakes=trial.mistakes, samples=trial.samples)

    with ExitStack() as stack:
        several = sum(unit is not None for _, unit, _ in prepared) > 1
        preloader = stack.enter_context(preloading()) if several else None
        threads = stack.enter_context(ThreadPoolExecutor(jobs))
        stack.callback(_kill, launchers)  # so that Ctrl-C does not wait for them
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        yield from threads.map(lambda each: finished(*each), prepared)


def _kill(launchers: Sequence[Launcher]) -> None:
    for launcher in launchers:
        launcher.kill_all()


def _read(folder: CourseFolder, unit: str) -> Fitness:
    """Find what shows without running anything."""
    source = read_course_notebook(folder.source(unit))
    try:
        cells = cells_of(source)
        findings = list(id_findings(cells))
    except (KeyError, AttributeError) as error:
        raise CourseError(f"{folder.source(unit)} has a damaged cell: {error!r}.") from error
    ids_are_sound = not findings
    findings += marker_findings(cells)
    entries = outline(source) if ids_are_sound else []
    if ids_are_sound:
        told = {each.cell for each in findings if each.is_fault}
        findings += [each for each in question_findings(cells) if each.cell not in told]
    if not any(each.is_fault for each in findings):
        lectures = {path.name for path in folder.lecture(unit).parent.glob("*")}
        findings += prompt_findings(cells, entries, lectures)
    return Fitness(unit, cells, sorted(findings, key=lambda each: each.cell), entries)


def _prepared(
    folder: CourseFolder, fitness: Fitness, trust_passes: bool
) -> tuple[Fitness, Unit | None, str]:
    """Return the unit to run, if it is to be run, and a digest of all that the runs depend on."""
    if fitness.faults:
        return fitness, None, ""
    inputs = Inputs.of(folder, fitness.unit)
    unit = inputs.assignment
    stamp = digest(inputs.course, unit.decisions, [version(each) for each in _LIBRARIES])
    passed = _pass_file(folder, unit.name)
    if trust_passes and passed.is_file() and passed.read_bytes() == stamp.encode():
        return fitness, None, stamp
    if not is_released(folder, unit.name):
        from autograder.authoring.generate import rehearse  # imports nbgrader, which takes seconds

        try:
            unit = replace(unit, release=json.loads(rehearse(folder, unit.name)))
        except CourseError as error:
            refusal = Finding(0, f"nbgrader refuses it: {error.__cause__ or error}")
            return replace(fitness, findings=[refusal, *fitness.findings]), None, stamp
    return fitness, unit, stamp


def _pass_file(folder: CourseFolder, unit: str) -> Path:
    return folder.root / WORK_FOLDER / "checked" / unit
