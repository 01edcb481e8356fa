"""Show how two versions of a notebook differ, through nbdime."""

import io
import re
from typing import Any

import nbformat
from nbdime import diff_notebooks
from nbdime.prettyprint import PrettyPrintConfig, pretty_print_diff

from autograder.authoring.updating.lecture_links import with_plain_links
from autograder.notebook.cell import Notebook

_PLACE = re.compile(r"^(## [a-z ]+)/cells/(\d+)(?:-(\d+))?(?:/source)?", re.MULTILINE)


def differences(before: Notebook, after: Notebook) -> str:
    old, new, out = _for_nbdime(before), _for_nbdime(after), io.StringIO()
    config = PrettyPrintConfig(out, use_git=False, use_diff=False, use_color=False)
    pretty_print_diff(old, diff_notebooks(old, new), "", config)
    return _PLACE.sub(_in_words, out.getvalue()).strip()


def _in_words(place: re.Match[str]) -> str:
    """nbdime counts from 0, and JupyterLab from 1."""
    last = f" to {int(place[3]) + 1}" if place[3] else ""
    return f"{place[1]}cell {int(place[2]) + 1}{last}"


def _for_nbdime(notebook: Notebook) -> Any:
    """Leave out the lectures' change of name, which is nobody's edit."""
    cells = [
        cell
        | {"source": _by_sentence(cell)}
        | ({"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {})
        for cell in notebook["cells"]
    ]
    return nbformat.from_dict({"cells": cells, "metadata": {}})  # type: ignore[no-untyped-call]


def _by_sentence(cell: dict[str, Any]) -> str:
    """A paragraph is one long line, in which one changed word would be hard to find."""
    text = with_plain_links(cell["source"]) + "\n"
    return text if cell["cell_type"] == "code" else re.sub(r"(?<=[a-z)][.?]) +", "\n", text)
