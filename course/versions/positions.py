"""Find `fit.params[0]` in code that has run, where the student's pandas still allows it."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce

import pandas as pd

from course.names import statements
from course.versions.one_sided import counts_as_position


def picking_by_position(code: str, namespace: Mapping[str, object]) -> str:
    """Return advice on the first such place, or ""."""
    if not pd.__version__.startswith("2."):
        return ""
    nodes = (node for statement in statements(code) for node in ast.walk(statement))
    for node in (node for node in nodes if isinstance(node, ast.Subscript)):
        first, *rest = (owner := ast.unparse(node.value)).split(".")
        with suppress(Exception):  # most are no plain name with a plain number
            place = ast.literal_eval(node.slice)
            if counts_as_position(reduce(getattr, rest, namespace[first]), place):
                return (
                    f"`{owner}[{place}]` works here, but not in the newer pandas that grading may "
                    f"use. Write `{owner}.iloc[{place}]`."
                )
    return ""
