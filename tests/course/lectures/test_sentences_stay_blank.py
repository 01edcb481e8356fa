"""No lecture fills in a sentence that an assignment asks for."""

import re

import nbformat
import pytest

from tests.course.lectures import stored

ASSIGNMENTS = [stored.FOLDER.parent / "assignments" / f"{unit}.ipynb" for unit in stored.UNITS]


@pytest.mark.parametrize("path", ASSIGNMENTS, ids=lambda path: path.stem)
def test_no_lecture_fills_in_its_sentences(path):
    cells = nbformat.read(path, as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    sentences = [text for text in re.findall(r'"""(.*?)"""', code, re.DOTALL) if "[____]" in text]
    assert sentences
    lectures = " ".join(" ".join(map(stored.prose, stored.UNITS)).replace("*", "").split())
    for sentence in sentences:
        fixed_parts = " ".join(sentence.split()).split("[____]")
        assert not re.search(".{1,60}".join(map(re.escape, fixed_parts)), lectures, re.IGNORECASE)
