"""Lay questions out as a source notebook."""

import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import nbformat
from nbformat import v4
from ruff import find_ruff_bin

from autograder.bank.dialect import MODEL_STUDENT, Speaker, literal
from autograder.bank.drills.stories import model_of
from autograder.bank.opening import how_it_works, introduction
from autograder.bank.question_cells import Written, written
from autograder.bank.tasks import OpenTask, Posed, ValueTask
from autograder.bank.templates import SECTIONS, TEMPLATES
from autograder.notebook.cell import TEST_SUFFIX
from autograder.notebook.exams import EXAM_METADATA

_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_LIBRARIES = {
    "plt": "matplotlib.pyplot",
    "np": "numpy",
    "pd": "pandas",
    "sm": "statsmodels.api",
    "smf": "statsmodels.formula.api",
}


@dataclass(frozen=True)
class Layout:
    """All that goes into a notebook besides its questions."""

    title: str
    speaker: Speaker
    about: str = ""  # Markdown on where the data come from
    exam: bool = False
    link: Callable[[int, str], str] = lambda unit, heading: ""  # to a lecture's section


def source_notebook(tasks: Mapping[str, Posed], layout: Layout) -> str:
    """Return the notebook's text. `tasks` has each question under the id of its template."""
    sizes = (task.sample_size for task in tasks.values() if isinstance(task, ValueTask))
    size, study = max(sizes, default=0), layout.speaker.study
    questions, number = [], 0
    for heading, templates in SECTIONS.items():
        if here := [template.id for template in templates if template.id in tasks]:
            own = getattr(tasks[here[0]], "sample_size", 0)
            drawn = f"\n\n`mine` holds {size} rows of `{layout.speaker.table}`, drawn for you."
            questions.append(_text(f"part_{number + 1}", f"## {heading}{drawn if own else ''}"))
        for name in here:
            number += 1
            link = layout.link(*TEMPLATES[name].lesson(study))
            questions += _question(number, tasks[name], link, layout)
    cells = [
        _text("title", introduction(layout.title, layout.speaker, layout.about, [*tasks.values()])),
        _text("how_it_works", how_it_works([*tasks.values()], size)),
        *([_id_cell()] if size else []),
        _cell("code", "setup", _setup(layout.speaker, size), locked=True),
        *questions,
        _test_cell("hand_in", _HAND_IN, 0),
    ]
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    ours = EXAM_METADATA if layout.exam else {"regcourse": {"practice": model_of(study)}}
    notebook = v4.new_notebook(cells=cells, metadata=metadata | ours)  # type: ignore[no-untyped-call]
    return _formatted(nbformat.writes(notebook)) + "\n"  # type: ignore[no-untyped-call]


_HAND_IN = "# Ready to hand in? Run this cell last.\nfrom course import check\n\ncheck.summary()"


def _question(number: int, task: Posed, link: str, layout: Layout) -> list[Any]:
    cells = written(task, layout.speaker)
    points = f"{task.points} point{'s' * (task.points != 1)}"
    prompt = [f"### {number}. {task.title} ({points})", _asked(task, cells, layout.exam)]
    if not layout.exam:
        prompt += [f"Taught in {link}."] if link else []
        prompt.append(f"<details>\n<summary>Show a hint</summary>\n\n{task.hint}\n\n</details>")
    is_open = isinstance(task, OpenTask)
    marks = {"grade": True, "points": task.points} if is_open else {}
    return [
        _text(f"{task.name}_prompt", "\n\n".join(prompt)),
        _cell("markdown" if is_open else "code", task.name, cells.answer, solution=True, **marks),
        _test_cell(task.name, cells.test, 0 if is_open else task.points),
    ]


def _asked(task: Posed, cells: Written, exam: bool) -> str:
    aside = f"To think about: {task.aside}" if task.aside and not exam else ""
    return " ".join(filter(None, [task.ask, cells.where, aside]))


def _setup(speaker: Speaker, size: int) -> str:
    table, file = speaker.table, speaker.file
    unneeded = {"sm"} if speaker.study.family != "poisson" else set()
    lines = [
        f"import {full} as {name}" for name, full in _LIBRARIES.items() if name not in unneeded
    ]
    lines += ["", "from course import data", *["from course.sample import own_sample"] * bool(size)]
    loaded = f"pd.read_csv(data.path({literal(file)}))" if "." in file else f"data.{file}()"
    lines += ["", f"{table} = {loaded}"]
    lines += [f"mine = own_sample({table}, student_id, {size})"] if size else []
    return "\n".join([*lines, f"{table}.head()"])


def _id_cell() -> Any:
    source = (
        f'student_id = ""\n### BEGIN SOLUTION\nstudent_id = "{MODEL_STUDENT}"\n### END SOLUTION'
    )
    return _cell("code", "student_id", source, solution=True)


def _text(name: str, source: str) -> Any:
    return _cell("markdown", name, source, locked=True)


def _test_cell(question: str, source: str, points: int) -> Any:
    cell = _cell("code", question + TEST_SUFFIX, source, grade=True, locked=True, points=points)
    cell.metadata["jupyter"] = {"source_hidden": True}
    return cell


def _cell(kind: str, name: str, source: str, **marks: object) -> Any:
    usual = dict.fromkeys(["grade", "locked", "solution", "task"], False)
    nbgrader = usual | {"grade_id": name, "schema_version": 3} | marks
    make: Any = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    return make(source, id=name.replace("_", "-"), metadata={"nbgrader": nbgrader})


def _formatted(notebook: str) -> str:
    """Lay the code out as a person would, whatever the length of the data's names."""
    command = [
        find_ruff_bin(),
        "format",
        "--isolated",
        "--line-length=100",
        "--stdin-filename=a.ipynb",
    ]
    done = subprocess.run(
        command, input=notebook, capture_output=True, check=True, encoding="utf-8"
    )
    return done.stdout.rstrip()
