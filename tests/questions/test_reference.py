"""Keys come from any of a course's data files, read as the set-up cell reads them."""

import pandas as pd
import pytest

from autograder import hidden
from course import data
from course.check.workspace import using
from course.sample import own_sample
from tests.support import Recorded

INVENTED = pd.DataFrame({"x": range(30), "y": [n % 7 + 0.5 for n in range(30)]})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(data, "path", tmp_path.joinpath)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "written", "options"),
    [
        ("a.CSV", {"encoding": "utf-8-sig", "lineterminator": "\r\n"}, {}),
        ("a.tsv", {"sep": "\t"}, {}),
        ("a.csv.gz", {}, {}),
        ("a.txt", {"sep": ";", "decimal": ","}, {"sep": ";", "decimal": ","}),
    ],
)
def test_a_text_file_is_read_whole(folder, name, written, options):
    INVENTED.to_csv(folder / name, index=False, **written)
    assert hidden.table(name, **options).equals(INVENTED)


def test_a_small_spreadsheet_gives_each_student_a_smaller_sample(folder):
    INVENTED.to_excel(folder / "a.xlsx", index=False)
    workspace = Recorded()
    workspace.namespace["student_id"] = "S1001"
    with using(workspace):
        mine = hidden.sample("a.xlsx", 12)
    assert len(mine) == 12
    assert mine.equals(own_sample(INVENTED, "s1001", 12))
