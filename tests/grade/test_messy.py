"""Whole notebooks of invented students, played in a kernel and model-labelled before grading."""

from pathlib import Path

import pytest

from benchmarks.messy import judged, read_set

SETS = sorted(Path(__file__).parents[1].glob("answers/messy-*.toml"))


@pytest.mark.real_data
@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_no_score_is_wrong_and_few_code_answers_are_held(path):
    answers = list(judged(read_set(path)))
    assert [each for each in answers if each.is_wrong] == []
    code = [each for each in answers if each.is_code]
    assert sum(each.result.score is None for each in code) <= 0.03 * len(code)  # see accuracy.md
