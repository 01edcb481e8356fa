"""Add a generated unit to a course: its notebook, its data and its vocabulary, or nothing."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from autograder.bank import plan
from autograder.bank.dialect import Speaker
from autograder.bank.intake import Labels, csv_of, study_of_table, vocabulary_of
from autograder.bank.source_layout import Layout, source_notebook
from autograder.bank.study import Study
from autograder.bank.subsets import exam_version
from autograder.bank.tasks import Posed
from autograder.bank.templates import TEMPLATES
from autograder.bank.wording import capital
from autograder.notebook.cell import cells_of
from autograder.notebook.data_use import files_used
from autograder.notebook.ipynb import read_course_notebook
from autograder.store.files import course_lock, write_whole
from autograder.store.folder import CourseFolder
from course import data
from course.errors import CourseError

# What the notebook's own code calls things, and what a student is likely to.
_IN_USE = (
    "data check question hidden mine my student_id np pd plt sm smf stats fig ax new seen smaller "
    "ordered part level fit x y own_sample prediction residual interval dispersion"
)
_LONGEST_NAME = 20


@dataclass(frozen=True)
class NewUnit:
    files: Mapping[Path, bytes]  # the notebook last
    tasks: Mapping[str, Posed]


def check_free(folder: CourseFolder, unit: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", unit) or unit == "all":
        raise CourseError(
            f"{unit!r} cannot be a unit's name. Use up to 40 letters, digits and hyphens, as in "
            "homework-3."
        )
    for place in (folder.root / "source", folder.root / "release"):
        _refuse_existing(place / unit)


def assignment_on(
    folder: CourseFolder,
    unit: str,
    study: Study,
    *,
    called: str,
    questions: Sequence[str] = (),
    seed: int | None = None,
    about: str = "",
) -> NewUnit:
    """`called` suggests a name for the table. A seed makes the unit an exam."""
    # Every version of an exam chooses on the same rows, so that all ask the same questions.
    typical = study if seed is None else exam_version(study, 0)
    chosen = plan.checked_choice(study, questions) if questions else plan.usual_choice(typical)
    if seed is not None:
        study = exam_version(study, seed)
    rows = folder.data / f"{unit}.csv"
    speaker = Speaker(study, _table_name(called), rows.name, f"{unit}-words.toml")
    made = _unit(folder, unit, chosen, speaker, about, seed)
    return replace(made, files={rows: csv_of(study.rows), **made.files})


def starter(folder: CourseFolder, unit: str) -> NewUnit:
    """One question of each kind, on the elephants that every course has."""
    labels = Labels({"Chest": "cm", "Height": "cm"}, {"Chest": "chest girth"}, "elephant")
    study = study_of_table(data.table("elephants"), "Height ~ Chest", labels=labels)
    speaker = Speaker(study, "elephants", "elephants", f"{unit}-words.toml")
    about = "They are those of lecture 1, where one animal may be counted at several ages."
    return _unit(folder, unit, plan.STARTER, speaker, about, None)


def add(folder: CourseFolder, new: NewUnit) -> None:
    """Write every file or none, and never over one that is there."""
    with course_lock(folder):
        for path in new.files:
            _refuse_existing(path)
        _refuse_shared(
            folder, {path.name: path for path in new.files if path.parent == folder.data}
        )
        try:
            for path, content in new.files.items():
                write_whole(path, content)
        except BaseException:
            for path in new.files:
                with suppress(OSError):
                    path.unlink()
            with suppress(OSError):
                [*new.files][-1].parent.rmdir()
            raise


def _unit(
    folder: CourseFolder,
    unit: str,
    chosen: Sequence[str],
    speaker: Speaker,
    about: str,
    seed: int | None,
) -> NewUnit:
    study, table, tasks = speaker.study, speaker.table, {}
    for name in (name for name in TEMPLATES if name in chosen):
        task = plan.write(TEMPLATES[name], study, "" if seed is None else str(seed), table)
        if task is None:
            raise CourseError(
                f"The question {name} does not suit the rows that seed {seed} draws. Try another "
                "seed, or choose the questions with --questions."
            )
        tasks[name] = task
    layout = Layout(_title(unit), speaker, about, seed is not None, partial(_link, folder))
    files = {
        folder.data / speaker.vocabulary: vocabulary_of(study),
        folder.source(unit): source_notebook(tasks, layout),
    }
    return NewUnit({path: text.encode() for path, text in files.items()}, tasks)


def _title(unit: str) -> str:
    first, *rest = re.split(r"[-_]+", unit)
    if first.isdigit() and rest:
        return f"Assignment {int(first)}: {capital(' '.join(rest))}"
    return capital(" ".join([first, *rest]))


def _table_name(suggested: str) -> str:
    plain = unicodedata.normalize("NFKD", suggested).encode("ascii", "ignore").decode().lower()
    name = "_".join(re.findall(r"[a-z0-9]+", plain)).lstrip("0123456789_")
    taken = name in _IN_USE.split() or keyword.iskeyword(name) or hasattr(builtins, name)
    return name if 0 < len(name) <= _LONGEST_NAME and not taken else "table"


def _link(folder: CourseFolder, number: int, heading: str) -> str:
    """Link to the first section whose heading fits, if the course has that lecture."""
    lectures = (folder.lecture(unit) for unit in folder.units() if unit.startswith(f"{number:02}-"))
    for lecture in (path for path in lectures if path.is_file()):
        for cell in read_course_notebook(lecture)["cells"]:
            found = re.match(r"## (\d+)\. (.*)", "".join(cell["source"]))
            if found and cell.get("id") and re.search(heading, found[2], re.IGNORECASE):
                target = f"../lectures/{lecture.name}#cell-id={cell['id']}"
                return f"[lecture {number}, section {found[1]}: {found[2]}]({target})"
    return ""


def _refuse_existing(path: Path) -> None:
    """Capitals aside, since the course may move to a disk that cannot tell them apart."""
    beside: Iterable[Path] = path.parent.iterdir() if path.parent.is_dir() else ()
    for other in (each for each in beside if each.name.casefold() == path.name.casefold()):
        raise CourseError(
            f"{other} is there already, and nothing was written. Give the unit another name, or "
            "move that away first."
        )


def _refuse_shared(folder: CourseFolder, files: Mapping[str, Path]) -> None:
    """A kit carries each file that its notebooks name, even if they mean another by that name."""
    for unit in folder.units():
        for notebook in (p for p in (folder.source(unit), folder.lecture(unit)) if p.is_file()):
            for name in files_used(cells_of(read_course_notebook(notebook)), files):
                raise CourseError(
                    f"{notebook.name} mentions {name}, so that unit's kit would carry the new "
                    "unit's file. Give the new unit another name."
                )
