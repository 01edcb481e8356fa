"""Run the sentence questions' real test cells, out of solutions/, on typed answers."""

import ast
import functools
import json
import os
from pathlib import Path
from unittest import mock

from autograder import hidden
from autograder.notebook.cell import BEGIN_HIDDEN, TEST_SUFFIX, cell_id
from autograder.questions.sentences.entries import entries_for
from course.check.workspace import using
from course.sentences.alignment import BLANK, align
from course.sentences.judging import catalogue
from course.sentences.lexicon import vocabulary
from tests import support
from tests.support import result_in

ANSWERS = Path(__file__).with_name("answers")
CATALOGUE = catalogue.general().with_entries(entries_for())


@functools.cache
def sentence_cells():
    cells = (cell for unit in support.UNITS for cell in support.source(unit).cells)
    return {
        cell_id(cell).removesuffix(TEST_SUFFIX): cell.source
        for cell in cells
        if "check.sentence(" in cell.source
    }


@functools.cache
def _hidden_call(name):
    """Run a test cell once and keep its call to hidden.sentence, so that its fits are made once."""
    with (
        mock.patch("autograder.hidden.sentence") as call,
        mock.patch.dict(os.environ, NBGRADER_EXECUTION="autograde"),
    ):
        exec(sentence_cells()[name], {})
    return call.call_args


def template(name):
    return _hidden_call(name).args[0].template


def declared(name):
    """The arguments that the released self-check is given by name, such as `kinds`."""
    tree = ast.parse(sentence_cells()[name].partition(BEGIN_HIDDEN)[0])
    named = (node for node in ast.walk(tree) if isinstance(node, ast.keyword))
    return {node.arg: ast.literal_eval(node.value) for node in named}


def typed(name, *blanks):
    frames = template(name).split(BLANK)
    return frames[0] + "".join(
        f"[{blank}]{frame}" for blank, frame in zip(blanks, frames[1:], strict=True)
    )


def grade_text(name, text):
    call, workspace = _hidden_call(name), support.Recorded()
    workspace.namespace[name] = text
    with using(workspace):
        hidden.sentence(*call.args, **call.kwargs)
    return result_in({"outputs": [{"data": workspace.shown[-1]}]})


def grade(name, *blanks):
    return grade_text(name, typed(name, *blanks))


@functools.cache
def model_answer(name):
    """The blanks of the solution."""
    code = next(
        filter(None, (support.solutions(support.source(u)).get(name) for u in support.UNITS))
    )
    namespace = {}
    exec(code, namespace)
    return align(template(name), namespace[name], vocabulary()).blanks


def grade_with(name, **changed):
    """Grade the solution with some blanks changed, as in `grade_with("air_slope", b4="rises")`."""
    blanks = enumerate(model_answer(name), 1)
    return grade(name, *(changed.get(f"b{number}", text) for number, text in blanks))


def self_check(name, text, execution=""):
    workspace = support.Recorded()
    workspace.namespace[name] = text
    code = sentence_cells()[name].partition(BEGIN_HIDDEN)[0]
    return workspace.test(code, execution)["text/plain"]


def verdict_of_check(name, blanks):
    """The self-check's heading, such as "Looks fine"."""
    return self_check(name, typed(name, *blanks)).partition(".")[0]


def label_of(result):
    return {"right": "right", "held": "held"}.get(result.status.value, "wrong")


def mistakes_in(result):
    """The catalogue's names for a result's mistakes, which the result itself has as titles."""
    names = {title: name for name, title in CATALOGUE.section("titles").items()}
    titles = [note.mistake for note in result.notes if note.mistake]
    return [names.get(title, title.replace(" ", "-")) for title in titles]


def rows(path):
    return [
        json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines() if line
    ]
