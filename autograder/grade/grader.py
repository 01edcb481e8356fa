"""From a unit and a notebook to a report."""

import hashlib
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from autograder.grade.findings import Report, graded_notebook
from autograder.grade.first_run import FirstRun
from autograder.grade.policy import decide
from autograder.grade.run import Job, held
from autograder.grade.unseen import Unseen
from autograder.notebook.cell import Cell
from autograder.notebook.identify import choose
from autograder.notebook.inert import with_pictures_apart
from autograder.notebook.ipynb import CannotGradeError
from autograder.notebook.named_files import files_meant
from autograder.notebook.restore import Restored, restore
from autograder.notebook.unit import Unit
from autograder.notebook.written import as_text, cells_by_question
from autograder.questions.reasons import Reason
from autograder.questions.result import Result, Status
from autograder.sandbox.confinement import ConfinementError, can_fork
from autograder.sandbox.launcher import Launcher, LaunchError
from autograder.sandbox.preloader import Preloader
from autograder.sandbox.student_process import UnfinishedError
from autograder.sandbox.test_process import TestProcess
from course.errors import CourseError
from course.own_data import is_only_data
from course.record import ID_CELL

Notebooks = str | Path | Sequence[Path]  # one file, or all that may be the one


def grade(
    unit: Unit, notebook: Notebooks, *, documents: Sequence[Path] = (), confined: bool = True
) -> Report:
    """Grade one notebook. `documents` are the other files that came with it, data too."""
    with Grader(unit, confined=confined) as grader:
        return grader.grade(notebook, documents)


class Grader:
    """Grades one notebook after another, with the libraries loaded once."""

    def __init__(
        self, unit: Unit, *, confined: bool = True, preloader: Preloader | None = None
    ) -> None:
        try:
            self._launcher = Launcher(unit, confined, can_fork(), preloader)
        except OSError as error:
            raise CourseError(f"A scratch folder for grading cannot be set up: {error}") from error
        self.unit, self._tests, self._busy = unit, TestProcess(self._launcher), threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the processes. Grading in another thread returns at once, with its answers held."""
        self._launcher.kill_all()
        with self._busy:
            self._tests.close()
            self._launcher.close()

    def grade(self, notebook: Notebooks, documents: Sequence[Path] = ()) -> Report:
        """Whatever is wrong with the notebook, each question gets a score or waits for a person."""
        paths = [Path(notebook)] if isinstance(notebook, str | Path) else notebook
        try:
            cells, repairs = choose(paths, self.unit)
            with self._busy:
                report = self._report(cells, documents)
            return replace(report, repairs=(*repairs, *report.repairs))
        except CannotGradeError as error:
            return Report.ungraded(self.unit, str(error))
        except ConfinementError:
            raise
        except Exception as error:  # one strange notebook must not stop a class
            problem, fault = (
                "The grader failed on this notebook.",
                f"{type(error).__name__}: {error}",
            )
            return replace(
                Report.ungraded(self.unit, problem, Reason.GRADER_FAILED), faults=(fault,)
            )

    def _report(self, given: Sequence[Cell], files: Sequence[Path]) -> Report:
        unit, draft = self.unit, restore(given, self.unit)
        draft.cells = [
            with_pictures_apart(c) if c.is_added or c.is_answer else c for c in draft.cells
        ]
        written = cells_by_question(draft)
        own_files, documents = _sorted_out(draft, files)
        run = FirstRun(Job(draft, written, self._launcher, self._tests, own_files))
        results, faults = self._results(Unseen(run, given, bool(documents)))
        later = {c.name for c in draft.later} - {n for n, r in results.items() if r.is_right}
        unasked = {e.name: held(e, Reason.ADDED_LATER) for e in unit.entries if e.name in later}
        results = {**results, **unasked}
        draft.cells = [cell for cell in draft.cells if not cell.fills]
        for name, tested in run.tested.items():
            if results[name].status is Status.HELD:  # a person is to judge it, with its helpers
                helpers = {step.cell for step in tested.sources.steps if step.cell.name != ID_CELL}
                own = {*written[name], *(cell for cell in helpers if not cell.is_set_up)}
                written[name] = [cell for cell in draft.cells if cell in own]
        answers = {name: as_text(cells) for name, cells in written.items()}
        if data := list(dict.fromkeys(own_files.values())):  # so that new data reopen a hand score
            version = f"\n(Data: {_named(data)}.)"
            answers |= {name: text + version for name, text in answers.items() if text}
        for name in answers if documents else ():
            # Even an open answer that has words may only point to the document.
            if name not in results or results[name].reason is Reason.DOCUMENT:
                answers[name] = f"{answers[name]}\n(See {_named(documents)}.)".strip()
        scores = {name: None if text else 0.0 for name, text in answers.items()}
        scores |= {name: result.score for name, result in results.items()}
        to_read = {name for name, text in answers.items() if text and name not in results}
        untouched = {cell.name for cell in draft.cells if cell.untouched} - to_read
        notebook = graded_notebook(unit, draft.cells, results, run.outputs, written)
        repairs = (*draft.repairs(), *run.actions)
        faults = [*(each.fault for each in run.tested.values() if each.fault), *faults]
        return Report(scores, results, notebook, answers, untouched, repairs, faults=tuple(faults))

    def _results(self, unseen: Unseen) -> tuple[Mapping[str, Result], list[str]]:
        """Return the results, and what went wrong on our side."""
        run, subject, faults = unseen.run, "", list[str]()
        try:
            run.run()
            if self._launcher.data_problem:
                reason, faults = Reason.BAD_DATA, [self._launcher.data_problem]
            elif step := run.broken_set_up():
                trouble = step.failure or f"needs what is not here ({step.done.unavailable})"
                reason, faults = Reason.SET_UP_FAILED, [f"The cell `{step.cell.name}` {trouble}."]
            else:
                return decide(unseen), []
        except UnfinishedError as error:
            run.actions.append(subject := str(error))
            reason = Reason.UNFINISHED
        except LaunchError as error:
            reason, faults = Reason.GRADER_FAILED, [f"The notebook could not be run: {error}."]
        right = {name: each.result for name, each in run.tested.items() if each.result.is_right}
        entries = run.job.entries.values()
        return {e.name: right.get(e.name) or held(e, reason, subject) for e in entries}, faults


def _sorted_out(draft: Restored, files: Sequence[Path]) -> tuple[dict[str, Path], list[Path]]:
    """Return the data that a report reads, and the documents, which may hold answers."""
    by_name = {str(path): path for path in files}
    meant = files_meant(draft.cells, list(by_name)) if draft.unit.takes_own_data else {}
    own = {name: by_name[path] for name, path in meant.items()}
    rest = (path for path in files if path not in own.values())
    return own, [path for path in rest if not is_only_data(path)]


def _named(documents: Sequence[Path]) -> str:
    """Name the other files that were handed in, in words that change when their contents do."""
    version = hashlib.sha256(b"".join(path.read_bytes() for path in documents)).hexdigest()[:8]
    listed = ", ".join(f"{path.parent.name}/{path.name}" for path in documents)
    return f"{listed} (version {version})"
