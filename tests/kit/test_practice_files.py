"""Practice in a kit: what goes in, what stays out, and what a later kit leaves alone."""

import gzip
import io
import json
import zipfile

import nbformat
import pytest

from autograder.bank import new_unit
from autograder.bank.intake import study_of_table
from autograder.kit import practice_files, start
from autograder.kit.contents import kit_files
from course.practice import load
from tests.bank.tables import plants
from tests.kit.student import unpack
from tests.kit.test_kit import FRIDAY, MONDAY, contents
from tests.lms.week import UNIT

NOTEBOOK, POOL = f"practice/practice-{UNIT}.ipynb", f"practice/pools/{UNIT}.json.gz"


def add_unit(folder, name, **options):
    study = study_of_table(plants(), "height ~ water + soil")
    new_unit.add(folder, new_unit.assignment_on(folder, name, study, called="plants", **options))


def ask_for(folder, practice):
    source = nbformat.read(folder.source(UNIT), 4)
    source.metadata["regcourse"] = {"practice": practice}
    nbformat.write(source, folder.source(UNIT))


def test_no_template_or_drill_is_in_a_kit(week):
    files = contents(week.folder, [UNIT])
    nbformat.validate(nbformat.reads(files[NOTEBOOK].decode(), 4))
    [wheel] = [name for name in files if name.endswith(".whl")]
    with zipfile.ZipFile(io.BytesIO(files[wheel])) as packed:
        shipped = [packed.read(name) for name in packed.namelist()]
    pool = gzip.decompress(files[POOL])
    for content in (*shipped, pool, files[NOTEBOOK]):
        assert not any(mark in content for mark in (b"@drill", b"Task(", b"import hidden"))
    assert not any(mark in pool for mark in (b"hidden.", b"def ", b"fit.params"))
    prose = " ".join(p["prompt"] + p["worked"] for p in json.loads(pool)["problems"]).lower()
    assert not any(word in prose for word in ("elephant", "chest", "aqi", "wind"))


def test_a_new_unit_has_practice_on_other_data_and_an_exam_has_none(week):
    add_unit(week.folder, "homework")
    add_unit(week.folder, "final", seed=1)
    pool = json.loads(gzip.decompress(practice_files.pool_file(week.folder, "homework")))
    assert "Two groups in words" in {problem["kind"] for problem in pool["problems"]}
    assert not any("<code>water</code>" in problem["prompt"] for problem in pool["problems"])
    assert not [name for name in contents(week.folder, ["final"]) if name.startswith("practice")]


def test_an_instructor_can_borrow_a_units_practice_or_do_without(week):
    ask_for(week.folder, "03-least-squares")
    assert b"The matrix formula" in gzip.decompress(practice_files.pool_file(week.folder, UNIT))
    ask_for(week.folder, False)
    assert NOTEBOOK not in contents(week.folder, [UNIT])


def test_a_pool_is_filled_once_and_mended_if_damaged(week, monkeypatch):
    first = practice_files.pool_file(week.folder, UNIT)
    (week.folder.root / POOL).write_text("damaged")
    assert practice_files.pool_file(week.folder, UNIT) == first
    monkeypatch.setattr(practice_files, "filled", lambda *_: pytest.fail("filled again"))
    assert practice_files.pool_file(week.folder, UNIT) == first


def test_a_later_kit_renews_the_pool_and_keeps_progress_and_notebook(week):
    home = week.scratch / "regression"

    def install(now):
        kit = kit_files(week.folder, [UNIT], stand_in=True, now=now)
        start.join(unpack(kit, week.scratch / "Downloads"), home)
        return load(home / POOL)

    practice = install(MONDAY)
    practice.deal("The slope in words")
    practice.answer("zorblat", *practice.problem.answer[1:])
    practice.worked()  # to compare words that could not be read is no miss
    practice.deal("The slope in words")
    practice.answer(*practice.problem.answer)
    (home / NOTEBOOK).write_text("worked in")
    ask_for(week.folder, "03-least-squares")
    practice = install(FRIDAY)
    assert "The matrix formula" in practice.pool.kinds
    assert "1 of 1 right" in repr(practice.progress())
    assert [path.read_text("utf-8") for path in home.glob("practice/*.ipynb")] == ["worked in"]
