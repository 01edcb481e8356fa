"""What holds for every lecture, whatever it teaches."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from course.data import STAND_IN_NOTICE
from tests.course.lectures import stored
from tests.course.lectures.sections import overwritten
from tests.support import UNITS, assignment

pytestmark = pytest.mark.parametrize("unit", stored.UNITS)


def outputs(unit):
    return [output for cell in stored.cells(unit, "code") for output in cell.outputs]


def test_every_number_in_the_prose_is_backed_by_an_output(unit):
    assert stored.unbacked_numbers(stored.lecture(unit)) == []


def test_it_was_run_once_from_top_to_bottom_on_the_real_data(unit):
    code = stored.cells(unit, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not [out for out in outputs(unit) if out.output_type == "error"]
    assert not [out for out in outputs(unit) if out.get("name") == "stderr"]
    assert not [cell for cell in code if STAND_IN_NOTICE in stored.printed(cell)]


def test_it_keeps_nothing_of_the_machine_or_the_kernel(unit):
    notebook = stored.lecture(unit)
    assert notebook.metadata.kernelspec.name == "python3"
    assert set(notebook.metadata) <= {"kernelspec", "language_info"}
    assert not [cell for cell in notebook.cells if "execution" in cell.metadata]
    assert "vnd.jupyter.widget" not in json.dumps(notebook)
    text = "\n".join(stored.printed(cell) for cell in notebook.cells)
    assert not re.search(r" at 0x|site-packages|np\.float64", text)


def test_it_has_a_figure_to_play_with_and_its_still_picture(unit):
    assert [out for out in outputs(unit) if "get the sliders" in str(out.get("data"))]


def test_every_figure_has_a_description_written_for_it(unit):
    figures = [out.data for out in outputs(unit) if "image/png" in out.get("data", {})]
    described = [BeautifulSoup(forms["text/html"], "html.parser").img["alt"] for forms in figures]
    assert len(set(described)) == len(figures) > 3
    assert not [words for words in described if words.startswith("A plot of")]


def test_any_section_can_be_run_again(unit):
    assert overwritten(stored.lecture(unit)) == []


def test_a_section_has_the_cell_id_that_links_use(unit):
    for cell in stored.cells(unit, "markdown"):
        for number in re.findall(r"^## (\d+)\. ", cell.source, re.MULTILINE):
            assert cell.id == f"section-{number}"


def test_every_heading_begins_a_slide(unit):
    for cell in stored.cells(unit, "markdown"):
        if re.search("^#+ ", cell.source, re.MULTILINE):
            assert cell.source.startswith("#") and cell.metadata.slideshow.slide_type == "slide"


def test_it_links_to_the_start_page_and_the_next_unit_at_both_ends(unit):
    following = [name for name in stored.UNITS if int(name[:2]) == int(unit[:2]) + 1]
    recap = stored.prose(unit).partition("## Recap")[2]
    for target in ["../START.md", *(f"lecture-{name}.ipynb" for name in following)]:
        assert f"]({target})" in stored.lecture(unit).cells[0].source
        assert f"]({target})" in recap


def test_sections_are_numbered_in_order_and_end_on_the_recap_and_credits(unit):
    *numbered, recap, credits = re.findall(r"^## (.*)", stored.prose(unit), re.MULTILINE)
    assert [title.split(". ")[0] for title in numbered] == [
        str(number) for number in range(1, len(numbered) + 1)
    ]
    assert (recap, credits) == ("Recap", "Credits")


def test_it_pauses_to_think_and_links_to_its_assignment(unit):
    text = stored.prose(unit)
    assert text.count("**Think first.**") == text.count("<details>") == text.count("</details>")
    assert text.count("<details>") >= 3
    assert f"](../assignments/{unit}.ipynb)" in text


def test_cells_and_tables_are_small(unit):
    for cell in stored.cells(unit, "code"):
        assert len(cell.source.splitlines()) <= 12, cell.source
        assert not re.search(r"\.(head|tail)\((\d\d|[7-9])", cell.source)


def test_it_defines_no_function_that_an_assignment_asks_for(unit):
    tests = "\n".join(cell.source for name in UNITS for cell in assignment(name).cells)
    asked = "|".join(re.findall(r'check\.function\(\s*"(\w+)"', tests))
    assert "r_squared" in asked
    for cell in stored.cells(unit, "code"):
        assert not re.search(rf"def ({asked})\(|\b({asked}) = lambda", cell.source)
