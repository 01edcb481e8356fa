"""The program that runs on Gradescope: `python -m autograder.gradescope.container JOB /autograder`.

It rewrites results.json after each step, so the file is valid and true wherever it is killed.
What it prints is for the instructor alone.
"""

import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from autograder.grade import Report, Unit, grade
from autograder.gradescope.first_look import as_handed_out, first_look, refused
from autograder.gradescope.packed_unit import unpack_unit
from autograder.gradescope.results_file import Known, results_json
from autograder.gradescope.terms import TERMS_FILE, Terms
from autograder.gradescope.tries import tries_used
from autograder.lms.archive import ArchiveError, open_download
from autograder.lms.documents import add_documents
from autograder.lms.sorting import Choice, choose
from autograder.sandbox.confinement import ConfinementError
from autograder.store.files import write_whole
from autograder.store.submitted import other_files
from autograder.terminal import printable
from course.errors import CourseError


def grade_upload(root: Path) -> None:
    terms, unit = _load(root)
    for known in _steps(root, unit):
        write_whole(root / "results" / "results.json", results_json(unit, terms, known))


def prove(root: Path) -> None:
    """Fail the build unless the model solution earns here what it earns in the course."""
    _, unit = _load(root)
    with tempfile.TemporaryDirectory(dir=root) as place:
        solution = Path(place, f"{unit.name}.ipynb")
        solution.write_bytes(msgspec.json.encode(unit.source))
        report = grade(unit, solution)
    wrong = [f"{name}: {r.cause}" for name, r in report.results.items() if not r.is_right]
    if report.problem or wrong:
        found = "\n".join([*report.faults, *report.troubles, *wrong])
        raise CourseError(f"The model solution does not earn full marks here.\n{found}")
    print(f"The model solution of {unit.name} earns full marks here, with its code confined.")


def _load(root: Path) -> tuple[Terms, Unit]:
    terms = msgspec.json.decode((root / "source" / TERMS_FILE).read_bytes(), type=Terms)
    return terms, replace(unpack_unit(root / "source", terms.unit), limits=terms.limits, home=root)


def _steps(root: Path, unit: Unit) -> Iterator[Known]:
    try:
        known = Known(tries_used((root / "submission_metadata.json").read_bytes()))
    except Exception:  # its form is not promised to last, and only the tries depend on it
        traceback.print_exc()
        known = Known()
    yield known
    # Under the root, which students' code cannot read.
    with tempfile.TemporaryDirectory(dir=root) as place:
        try:
            file, run = _take_upload(root / "submission", unit, Path(place))
        except ArchiveError as error:
            yield replace(known, look=refused(str(error)))
            return
        yield (known := replace(known, look=first_look(unit, run(as_handed_out(unit)), file)))
        if known.look and known.look.unusable:
            return
        report = run(unit)
    print(printable("\n".join(report.faults)))
    yield replace(known, report=report)


def _take_upload(upload: Path, unit: Unit, place: Path) -> tuple[str, Callable[[Unit], Report]]:
    """Choose among the files as `collect` will. Return the notebook's name, and how to grade it."""
    with open_download(upload) as files:
        choice = choose(files, unit) if files else Choice([], "The upload holds no file.")
    if choice.cause:
        raise ArchiveError(choice.cause)
    notebook = place / f"{unit.name}.ipynb"
    notebook.write_bytes(choice.candidates[0].content)
    add_documents(place, choice.documents)
    documents = other_files(place)
    return choice.candidates[0].file.name, lambda unit: grade(unit, notebook, documents=documents)


if __name__ == "__main__":
    job, top = sys.argv[1:]
    try:
        {"grade": grade_upload, "prove": prove}[job](Path(top))
    except ConfinementError as error:  # whose own advice is for a course folder
        sys.exit(f"regcourse: Students' code cannot be confined here: {error.problem}.")
    except CourseError as error:
        sys.exit(f"regcourse: {printable(str(error))}")
