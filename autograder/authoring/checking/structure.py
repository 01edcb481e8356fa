"""Whether the cells' ids, types and points make questions: an answer NAME and a test NAME_test."""

import ast
import keyword
import math
from collections.abc import Iterator, Mapping, Sequence

from autograder.authoring.checking.finding import Finding
from autograder.notebook.cell import TEST_SUFFIX, Cell
from course.names import calls_in
from course.record import ID_CELL, SUMMARY_CELL

_PANEL = "in the Create Assignment panel"


def id_findings(cells: Sequence[Cell]) -> Iterator[Finding]:
    """Nothing else can be judged until every cell has an id of its own, and points that read."""
    first: dict[str, int] = {}
    for number, cell in enumerate(cells, 1):
        if not any(cell.marks.get(kind) for kind in ("grade", "solution", "locked", "task")):
            continue
        points = cell.marks.get("points") if cell.marks.get("grade") else 0
        if not cell.name:
            yield Finding(number, f"It has no id. Give it one {_PANEL}.")
        elif first.setdefault(cell.name, number) != number:
            twin = f"Cell {first[cell.name]} has the same id, as a pasted cell does."
            yield Finding(number, f"{twin} Give one of them another {_PANEL}, or delete it.")
        elif not isinstance(points, int | float) or not 0 <= points < math.inf:
            yield Finding(number, f"Its points are not a number from 0 up. Set them {_PANEL}.")


def question_findings(cells: Sequence[Cell]) -> Iterator[Finding]:
    places = {cell.name: number for number, cell in enumerate(cells, 1) if cell.name}
    paired = {name for name in places if name + TEST_SUFFIX in places}
    for number, cell in enumerate(cells, 1):
        if cell.name in paired:
            after = places[cell.name + TEST_SUFFIX]
            yield from _of_question(cell, number, cells[after - 1], after)
        elif cell.name.removesuffix(TEST_SUFFIX) not in paired:
            yield from _of_stray(cells, number, places)
    if not paired:
        yield Finding(0, "It has no question: an answer cell NAME with a test cell NAME_test.")


def _of_stray(cells: Sequence[Cell], number: int, places: Mapping[str, int]) -> Iterator[Finding]:
    cell = cells[number - 1]
    if cell.marks.get("task"):
        yield Finding(number, "A Manually graded task is not scored. Use a Manually graded answer.")
    elif cell.name == SUMMARY_CELL and not cell.points:
        if any(each.is_answer for each in cells[number:]):
            advice = "This summary stands above a question, which it then leaves out."
            yield Finding(number, f"{advice} Move it to the end.", is_fault=False)
    elif cell.is_test:
        above = next((each for each in reversed(cells[:number]) if each.is_answer), None)
        if above and above.name != ID_CELL and above.name + TEST_SUFFIX not in places:
            wanted = f"`{above.name}{TEST_SUFFIX}`"
            yield Finding(
                number, f"It follows the answer `{above.name}`, so its id must be {wanted}."
            )
        elif cell.points or _declared(cell):
            answer = cell.name.removesuffix(TEST_SUFFIX)
            yield Finding(number, f"It tests nothing: no answer cell has the id `{answer}`.")
    elif cell.is_answer and cell.name != ID_CELL:
        below = next((c for c in cells[number:] if c.is_test or c.is_answer), None)
        tested = below.name.removesuffix(TEST_SUFFIX) if below and below.is_test else cell.name
        if below and below.name != SUMMARY_CELL and (tested not in places or tested == below.name):
            return  # that test's own finding says so
        lacks = f"It has no test cell `{cell.name}{TEST_SUFFIX}`, so it earns nothing."
        yield Finding(number, lacks, is_fault=bool(cell.points))
    elif cell.points:
        yield Finding(number, "It has points, but it is neither an answer nor a test.")


def _of_question(answer: Cell, at: int, test: Cell, test_at: int) -> Iterator[Finding]:
    name, is_open = answer.name, bool(answer.marks.get("grade"))
    if not answer.is_answer:
        yield Finding(at, f"It has a test, but is not an answer cell. Set its type {_PANEL}.")
    elif not test.is_test:
        yield Finding(
            test_at, f"It must be a code cell of the type Autograder tests, set {_PANEL}."
        )
    elif test_at < at:
        yield Finding(test_at, f"It stands above its answer, cell {at}. Move it below.")
    elif is_open and (declared := _declared(test)):
        checks = f"its test checks `{declared[0]}`. Make it an Autograded answer"
        yield Finding(
            at, f"It is marked by a person, but {checks}, or use `check.open_question()`."
        )
    elif is_open and test.points:
        yield Finding(test_at, "An open question's points go on its answer. Give this cell 0.")
    elif is_open:
        return
    elif not answer.is_code:
        yield Finding(at, "An Autograded answer must be a code cell.")
    elif not name.isidentifier() or keyword.iskeyword(name):
        bound = sorted(answer.names.binds)
        instead = f", such as `{bound[0]}`" if bound else ""
        yield Finding(at, f"Its id must be the Python name that holds the answer{instead}.")
    elif other := next((each for each in _declared(test) if each != name), ""):
        still = f"It checks `{other}`, and belongs to `{name}`."
        yield Finding(test_at, f"{still} If it was copied, change the name and the hidden test.")
    elif not test.points:
        yield Finding(test_at, "It is worth no points.", is_fault=False)


def _declared(test: Cell) -> list[str]:
    """Return the answers that its self-checks name."""
    calls = (call for called, call in calls_in(test.source) if called.startswith("check."))
    firsts = (call.args[0] for call in calls if call.args)
    return [str(each.value) for each in firsts if isinstance(each, ast.Constant)]
