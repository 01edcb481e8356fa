"""The mark of an exam, which keeps a unit out of every kit but its own."""

from collections.abc import Mapping
from typing import Any

EXAM_METADATA = {"regcourse": {"exam": True}}


def is_exam(notebook: Mapping[str, Any]) -> bool:
    ours = notebook.get("metadata", {}).get("regcourse")
    return isinstance(ours, Mapping) and bool(ours.get("exam"))
