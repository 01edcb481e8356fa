"""`regcourse try`, the library call behind it, and what they are given."""

import base64
import json
import re
import shutil
import zipfile
from pathlib import Path
from urllib.request import url2pathname

import pytest
from nbconvert import HTMLExporter
from nbgrader.server_extensions.formgrader import handlers

from autograder.batch.grade_unit import grade_unit
from autograder.store.folder import SHIPPED
from tests import support
from tests.batch import small
from tests.batch.small import FULL, SLOPE, UNIT, WRONG_SLOPE
from tests.pages.made_up import PIXEL, soup, words


def test_try_shows_the_verdicts_and_a_page_and_stores_nothing(fresh, tmp_path):
    small.write(tmp_path / "ann.ipynb", small.work(fresh, slope=WRONG_SLOPE, why_qr="Digits."))
    fresh.source(UNIT).write_text(
        fresh.source(UNIT).read_text("utf-8").replace("Write", "Now write"), "utf-8"
    )
    before = small.files(fresh, ".")
    arguments = ("regcourse", "try", UNIT, tmp_path / "ann.ipynb")
    said = support.command(*arguments, cwd=fresh.root, env={"TMPDIR": str(tmp_path)}).stdout
    assert re.search(r"0 of 2  2\. .*\n +.*x and y", said)
    assert f"Total: {FULL - 2} of 8 so far." in said
    page = Path(url2pathname(said.split("file://")[1].strip())).read_text("utf-8")
    assert "x and y swapped" in words(page, "#q-slope") and "Now write" in words(page)
    assert small.files(fresh, ".") == before


def test_try_keeps_its_page_where_asked_and_replaces_no_file(fresh, tmp_path):
    small.write(notebook := tmp_path / "ann.ipynb", small.work(fresh, slope=WRONG_SLOPE))
    handed_in, arguments = notebook.read_bytes(), ("regcourse", "try", UNIT, notebook, "--page")
    support.command(*arguments, tmp_path / "ann.html", cwd=fresh.root)
    assert "x and y swapped" in words((tmp_path / "ann.html").read_text("utf-8"), "#q-slope")
    refused = support.command(*arguments, notebook, cwd=fresh.root, check=False)
    assert "needs a new file" in refused.stderr and notebook.read_bytes() == handed_in


def test_the_documented_call_needs_no_course(tmp_path, monkeypatch, capsys):
    unit = "01-simple-regression"
    support.new_course(tmp_path / "c", unit)
    for name in ("source", "course-data"):
        shutil.move(tmp_path / "c" / name, tmp_path)
    small.write(tmp_path / "ann.ipynb", support.solved(unit, why_intercept=None, rss=None))
    monkeypatch.chdir(tmp_path)
    [code] = re.findall(
        r"```python\n(.*?)```", (SHIPPED / "docs/python.md").read_text("utf-8"), re.S
    )
    exec(code, {})
    assert capsys.readouterr().out.startswith("15.0\n")


def test_a_course_on_other_data_needs_none_of_ours(fresh):
    shutil.rmtree(fresh.data)
    fresh.data.mkdir()
    for name in ("trees.csv", "key.csv", "final_exam.csv"):
        (fresh.data / name).write_text("x,y\n1,2\n2,5\n4,6\n")
    source = small.source(["slope"])
    small.edit(source, "setup", source="from course import data\ndata.path('trees.csv')")
    test = small.cell(source, "slope_test")
    for old, new in (('"air"', '"key.csv"'), ("avg_wind", "x"), ("daily_aqi", "y")):
        test["source"] = test["source"].replace(old, new)
    small.write(fresh.source(UNIT), source)
    support.command("regcourse", "kit", "kit.zip", cwd=fresh.root)
    with zipfile.ZipFile(fresh.root / "kit.zip") as kit:
        assert [Path(n).name for n in kit.namelist() if n.endswith(".csv")] == ["trees.csv"]
    look = "import os\nprint(os.listdir('../course-data'))"
    small.hand_in(fresh, "ann", slope=f"{SLOPE}\n{look}")
    assert grade_unit(fresh, UNIT, jobs=1).standings[0].score == 2
    assert "['trees.csv']" in words(fresh.feedback("ann", UNIT).read_text("utf-8"))


def test_a_question_may_allow_ready_made_routines(course):
    small.hand_in(course, "ann", slope="def slope(x, y):\n    return np.polyfit(x, y, 1)[0]")
    assert grade_unit(course, UNIT, jobs=1).standings[0].score == FULL - 2
    source = small.source()
    test = small.cell(source, "slope_test")
    test["source"] = test["source"].replace("gives=3,", "gives=3, ready_made=True,")
    small.write(course.source(UNIT), source)
    assert grade_unit(course, UNIT, jobs=1).standings[0].score == FULL


@pytest.mark.parametrize(
    "pasted",
    [
        {"source": "![](attachment:a%20b.png)", "attachments": {"a b.png": {"image/png": PIXEL}}},
        {"source": f"![plot](data:image/png;base64,{PIXEL})"},
        {"source": f'<img width=9 src="data:image/png;base64,{PIXEL}" onerror="alert(1)">'},
    ],
)
def test_the_marker_sees_a_pasted_picture(course, pasted):
    small.hand_in(course, "ann", small.edit(small.work(course), "why_qr", **pasted))
    mark = grade_unit(course, UNIT, jobs=1).standings[0].marks[-1]
    assert mark.awaiting and re.fullmatch(r"\(picture \w{8}\)", mark.answer)
    exporter = HTMLExporter(
        template_name="formgrade", extra_template_basedirs=[handlers.template_path]
    )
    formgrader, _ = exporter.from_filename(course.autograded("ann", UNIT), {"index": 0, "total": 1})
    for page in (formgrader, course.feedback("ann", UNIT).read_text("utf-8")):
        assert f"data:image/png;base64,{PIXEL}" in [img["src"] for img in soup(page).select("img")]
        assert "alert(1)" not in page


def test_a_picture_that_could_run_a_script_is_named_and_not_shown(course):
    svg = base64.b64encode(b"<svg onload='alert(1)'/>").decode()
    small.hand_in(course, "ann", why_qr=f"![](data:image/svg+xml;base64,{svg})")
    assert "cannot be shown" in grade_unit(course, UNIT, jobs=1).standings[0].marks[-1].answer
    assert svg not in course.autograded("ann", UNIT).read_text("utf-8")


def test_a_merge_conflict_is_called_that(course):
    lines = json.dumps(small.work(course), indent=1).splitlines()
    lines[9:10] = ["<<<<<<< HEAD", lines[9], "=======", lines[9], ">>>>>>> theirs"]
    small.hand_in(course, "ann", "\n".join(lines).encode())
    assert "conflict markers" in grade_unit(course, UNIT, jobs=1).standings[0].problem
