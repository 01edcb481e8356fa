"""Invented, model-labelled values, models, plots, tables and later functions, each in its unit."""

import json
from pathlib import Path

import pytest

from autograder.questions.result import Status
from tests.support import UNITS, run_here, solved

FILES = sorted((Path(__file__).parents[1] / "answers").glob("values*.jsonl"))
ROWS = [json.loads(line) for file in FILES for line in file.read_text("utf-8").splitlines()]


def verdict(row):
    unit, name = row["unit"], row["question"]
    status = run_here(unit, solved(unit, **{name: row["code"]}), [name])[name].status
    return status.value if status in (Status.RIGHT, Status.HELD) else "wrong"


# Some rows have numbers typed in, and the data of the first six units may be the stand-in.
@pytest.mark.parametrize(
    "unit", [*(pytest.param(unit, marks=pytest.mark.real_data) for unit in UNITS[:6]), *UNITS[6:]]
)
def test_no_verdict_is_wrong_and_few_are_held(unit):
    verdicts = [(row, verdict(row)) for row in ROWS if row["unit"] == unit]
    assert [row for row, found in verdicts if found not in (row["label"], "held")] == []
    assert sum(found == "held" for _, found in verdicts) <= 0.03 * len(verdicts)
