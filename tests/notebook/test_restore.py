"""Whatever is done to a notebook's cells, repair gives a whole one and loses no answer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert.filters import markdown2html
from nbgrader.utils import compute_checksum, is_locked

from autograder.notebook.cell import TEST_SUFFIX, Cell, cells_of
from autograder.notebook.inert import inert
from autograder.notebook.restore import restore
from autograder.notebook.unit import Unit
from autograder.notebook.written import as_text, cells_by_question
from autograder.store.inputs import load_unit
from tests import support
from tests.batch import small

ACCIDENTS = st.lists(
    st.tuples(
        st.sampled_from(["delete", "copy", "move", "unlabel", "retype", "add"]),
        st.integers(0, 99),
        st.integers(0, 99),
    ),
    max_size=8,
)


@pytest.fixture(scope="module")
def sound(released):
    notebook = small.work(released, why_qr=small.REASON, slope=small.SLOPE)
    return load_unit(released, small.UNIT), notebook["cells"]


@pytest.mark.parametrize("name", [*support.UNITS, support.PROJECT])
def test_a_notebook_that_only_lost_its_labels_needs_no_repair(name):
    cells = cells_of(support.assignment(name))
    bare = [Cell(cell.kind, cell.source) for cell in cells]
    draft = restore(bare, Unit(name, support.source(name)))
    assert draft.repairs() == [] and len(draft.cells) == len(cells)


@settings(max_examples=200)
@given(ACCIDENTS)
def test_any_accidents_leave_each_cell_once_and_each_test_below_its_answer(sound, accidents):
    unit, cells = sound[0], list(sound[1])
    for accident, one, other in accidents:
        one, other = one % len(cells), other % len(cells)
        if accident in ("copy", "move"):
            cells.insert(other, cells.pop(one) if accident == "move" else cells[one])
        elif accident == "delete":
            del cells[one]
        elif accident == "add":
            cells.insert(one, Cell("code", "print(1)").stored())
        elif accident == "unlabel":
            cells[one] = cells[one] | {"metadata": {}}
        else:
            kind = "markdown" if cells[one]["cell_type"] == "code" else "code"
            cells[one] = cells[one] | {"cell_type": kind}
    draft = restore(cells_of({"cells": cells}), unit)
    ids = [cell.name for cell in draft.cells]
    assert sorted(filter(None, ids)) == sorted(unit.by_name)
    for name in small.POINTS:
        assert ids.index(name) < ids.index(name + TEST_SUFFIX)
    answers = {name: as_text(own) for name, own in cells_by_question(draft).items()}
    given_text = [cell["source"] for cell in cells]
    assert (small.SLOPE in answers["slope"]) == (small.SLOPE in given_text)
    if small.REASON in given_text:
        assert small.REASON in answers["why_qr"]


@pytest.mark.parametrize("unit", support.UNITS)
def test_our_checksum_is_nbgraders(unit):
    for cell in support.assignment(unit).cells:
        if is_locked(cell) or cell.metadata.get("nbgrader", {}).get("solution"):
            assert cell.metadata.nbgrader.checksum == compute_checksum(cell)
            assert Cell.from_stored(cell).is_as_released
            assert not Cell.from_stored({**cell, "source": cell.source + "x"}).is_as_released


@pytest.mark.parametrize("unit", support.UNITS)
def test_a_unit_without_a_release_cuts_its_source_as_nbgrader_does(unit):
    cut = [cell.text for cell in Unit(unit, support.source(unit)).cells]
    assert cut == [cell.text for cell in cells_of(support.assignment(unit))]


PIECES = ["<b>", "<", "b>", "`", "```", "~~~", "\n", "\r", "$", "$$", "[a]", "(b)", "    ", "\\"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_prose_never_becomes_a_tag_or_a_link(text):
    html = markdown2html(inert(Cell("markdown", text)).source)
    assert "<b>" not in html
    assert "<a " not in html


def test_ordinary_prose_and_mathematics_are_left_alone():
    cell = Cell("markdown", r"**QR** keeps $\hat\beta$ when $p < 0.05$ or n <= 3.")
    assert inert(cell).source == cell.source
